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
