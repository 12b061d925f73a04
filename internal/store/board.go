package store

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"

	"voiced/order"
)

// maxJustDone is the most orders that JustDone returns.
const maxJustDone = 12

// JustDone returns the last few orders that were finished in the past hour, the highest ticket first.
func (s *Store) JustDone(ctx context.Context, branchID string) ([]Order, error) {
	return queryOrders(ctx, s.pool, `SELECT * FROM orders WHERE branch_id = $1 AND status = 'done' AND changed_at > $2 ORDER BY changed_at DESC LIMIT $3`,
		"DESC", branchID, time.Now().Add(-time.Hour), maxJustDone)
}

// OrdersByID returns those of some orders that are a branch's, even if they wait for approval.
func (s *Store) OrdersByID(ctx context.Context, branchID string, ids ...string) ([]Order, error) {
	return queryOrders(ctx, s.pool, `SELECT * FROM orders WHERE branch_id = $1 AND id = ANY($2)`, "ASC", branchID, cleanTexts(ids))
}

// EarlierTickets returns, by order, the tickets of up to ten revisions before
// the one given, oldest first. One that the kitchen never had is left out.
func (s *Store) EarlierTickets(ctx context.Context, orders []Order) (map[string][][]order.TicketLine, error) {
	var ids []string
	var revisions []int
	for _, o := range orders {
		if o.Revision > 1 {
			ids, revisions = append(ids, o.ID), append(revisions, o.Revision)
		}
	}
	tickets := map[string][][]order.TicketLine{}
	if len(ids) == 0 {
		return tickets, nil
	}
	rows, _ := s.pool.Query(ctx, `
		SELECT o.id, r.ticket FROM unnest($1::text[], $2::integer[]) o (id, revision), LATERAL (
			SELECT * FROM order_revisions r WHERE order_id = o.id AND revision BETWEEN o.revision - 10 AND o.revision - 1
				AND EXISTS (SELECT FROM order_events WHERE order_id = o.id AND revision = r.revision AND status <> 'pending' AND NOT upcoming) OFFSET 0) r
		ORDER BY r.revision`, ids, revisions) // the rows hold the error
	var id string
	var ticket []order.TicketLine
	_, err := pgx.ForEachRow(rows, []any{&id, &ticket}, func() error {
		tickets[id], ticket = append(tickets[id], ticket), nil
		return nil
	})
	return tickets, err
}
