package store

import (
	"context"
	"time"
)

// screenLife outlasts two of a kitchen screen's reports.
const screenLife = time.Minute

// NoteScreen records that a kitchen screen is showing a branch's tickets, and whether someone has just touched it.
func (s *Store) NoteScreen(ctx context.Context, branchID string, touched bool, now time.Time) error {
	_, err := s.pool.Exec(ctx, `
		INSERT INTO screens (branch_id, alive_at, touched_at) VALUES ($1, $2, CASE WHEN $3 THEN $2::timestamptz END)
		ON CONFLICT (branch_id) DO UPDATE SET alive_at = greatest(screens.alive_at, $2), touched_at = greatest(screens.touched_at, excluded.touched_at)`,
		branchID, now, touched)
	return err
}

// KitchenAlive reports whether a ticket would reach someone: a screen is showing, a print relay says that it is ready,
// or another receiver has no ticket that it is failing to take, or that waits for a person because it did not.
func (s *Store) KitchenAlive(ctx context.Context, branchID string, now time.Time) (alive bool, err error) {
	err = s.pool.QueryRow(ctx, `
		SELECT EXISTS (SELECT FROM screens WHERE branch_id = $1 AND alive_at > $2) OR EXISTS (
			SELECT FROM receivers r WHERE branch_id = $1 AND sealed IS NOT NULL AND kind <> 'sms' AND coalesce(
				(SELECT ready AND seen_at > $3 FROM print_relays WHERE receiver_id = r.id),
				NOT EXISTS (SELECT FROM tasks WHERE branch_id = $1 AND state IN ('open', 'taken') AND receiver_id = r.id)
				AND NOT EXISTS (
					SELECT FROM timers t JOIN deliveries d ON d.order_id = t.order_id AND d.receiver_id = t.part
					WHERE t.kind = 'delivery' AND t.part = r.id AND d.state IN ('waiting', 'sending', 'asking') AND d.attempts > 1)))`,
		branchID, now.Add(-screenLife), now.Add(-RelayPatience)).Scan(&alive)
	return alive, err
}
