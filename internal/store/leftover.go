package store

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"
)

// OpenOrder is an order that the kitchen has, and has not finished.
type OpenOrder struct {
	ID, Branch string
	ReadyAt    time.Time
}

// Untouched returns every branch's open orders that were due, and last changed, before a time.
func (s *Store) Untouched(ctx context.Context, before time.Time) ([]OpenOrder, error) {
	rows, _ := s.pool.Query(ctx, `
		SELECT id, branch_id, ready_at FROM orders
		WHERE status IN ('new', 'preparing', 'ready') AND NOT upcoming AND ready_at < $1 AND changed_at < $1`, before) // the rows hold the error
	return pgx.CollectRows(rows, pgx.RowToStructByPos[OpenOrder])
}

// UpcomingOrders returns up to MaxOpen of a branch's orders that wait for their time: those due soonest.
func (s *Store) UpcomingOrders(ctx context.Context, branchID string) ([]Order, error) {
	return queryOrders(ctx, s.pool, `SELECT * FROM orders WHERE branch_id = $1 AND status = 'new' AND upcoming ORDER BY ready_at LIMIT $2`,
		"ASC", branchID, MaxOpen)
}
