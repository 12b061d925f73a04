package store

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"
)

// Orphans returns up to 100 calls of the last three hours that have no end, and no step since a time.
func (s *Store) Orphans(ctx context.Context, silentSince time.Time) ([]string, error) {
	rows, _ := s.pool.Query(ctx, `
		SELECT c.id FROM branches b, LATERAL (
			SELECT * FROM calls WHERE branch_id = b.id AND started_at > $1::timestamptz - interval '3 hours' AND started_at < $1 OFFSET 0) c
		WHERE c.ended_at IS NULL AND (SELECT at FROM call_records WHERE call_id = c.id AND seq = c.last_seq) < $1 LIMIT 100`, silentSince) // the rows hold the error
	return pgx.CollectRows(rows, pgx.RowTo[string])
}
