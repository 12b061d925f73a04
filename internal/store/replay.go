package store

import (
	"context"

	"github.com/jackc/pgx/v5"
)

// CallIDs returns the next page of every call's id, in order, after the given one.
func (s *Store) CallIDs(ctx context.Context, after string) ([]string, error) {
	rows, _ := s.pool.Query(ctx, `SELECT id FROM calls WHERE id > $1 ORDER BY id LIMIT 1000`, after)
	return pgx.CollectRows(rows, pgx.RowTo[string])
}
