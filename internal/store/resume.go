package store

import (
	"context"
	"time"

	"voiced/order"
)

// Standing is what decides whether a call can go on.
type Standing struct {
	ID, Branch string
	Ending     order.Ending
	// Taken is true once a person has taken the call.
	Taken bool
	// LastAt is the time of the call's last step.
	LastAt time.Time
}

// Standing finds a call by its carrier's name for it, or returns ErrNoCall.
func (s *Store) Standing(ctx context.Context, line, carrierID string) (Standing, error) {
	var c Standing
	err := s.pool.QueryRow(ctx, `
		SELECT id, branch_id, coalesce(ending, ''), taken_at IS NOT NULL,
			coalesce((SELECT at FROM call_records WHERE call_id = c.id AND seq = c.last_seq), started_at)
		FROM calls c WHERE line = $1 AND carrier_id = $2`, line, cleanText(carrierID)).Scan(&c.ID, &c.Branch, &c.Ending, &c.Taken, &c.LastAt)
	if err != nil {
		return Standing{}, callError(carrierID, err)
	}
	return c, nil
}

// MarkTaken notes that a person has taken a call, if there is such a call.
func (s *Store) MarkTaken(ctx context.Context, line, carrierID string) error {
	_, err := s.pool.Exec(ctx, `UPDATE calls SET taken_at = now() WHERE line = $1 AND carrier_id = $2 AND taken_at IS NULL`, line, cleanText(carrierID))
	return err
}

// Fenced reports whether the call has been taken over.
func (l *CallLog) Fenced(ctx context.Context) (fenced bool, err error) {
	err = l.store.pool.QueryRow(ctx, `SELECT epoch <> $2 FROM calls WHERE id = $1`, l.callID, l.epoch).Scan(&fenced)
	return fenced, err
}
