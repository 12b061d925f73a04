package store

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5"

	"voiced/order"
)

// Habits are what a number's own orders at a branch tell of its caller.
type Habits struct {
	// Lines and Ticket are those of the last order that was not cancelled.
	Lines  []order.Line
	Ticket []order.TicketLine
	// Address is that of the last delivery among the recent ones, unless it is erased.
	Address string
	// Open counts those that the kitchen has and has not finished.
	Open int
}

// Habits looks through the orders of a number's last twenty calls that placed one.
func (s *Store) Habits(ctx context.Context, branchID, number string) (h Habits, err error) {
	// OFFSET 0 makes it start from the caller's calls, and not from the branch's.
	err = s.pool.QueryRow(ctx, `
		WITH own AS MATERIALIZED (
			SELECT o.position, o.status, r.lines, r.ticket, r.address_ref FROM (
				SELECT o.* FROM private_texts p, LATERAL (SELECT * FROM orders WHERE call_id = p.call_id OFFSET 0) o
				WHERE `+byCaller+` AND o.branch_id = $1 AND o.status NOT IN ('pending', 'cancelled')
				ORDER BY o.position DESC LIMIT 20
			) o, LATERAL (SELECT * FROM order_revisions WHERE order_id = o.id AND revision = o.revision OFFSET 0) r)
		SELECT lines, ticket, coalesce((
			SELECT text FROM private_texts WHERE ref = (SELECT address_ref FROM own WHERE address_ref <> '' ORDER BY position DESC LIMIT 1)), ''),
			(SELECT count(*) FROM own WHERE status IN ('new', 'preparing', 'ready'))
		FROM own ORDER BY position DESC LIMIT 1`, branchID, number).Scan(&h.Lines, &h.Ticket, &h.Address, &h.Open)
	if errors.Is(err, pgx.ErrNoRows) {
		err = nil
	}
	return h, err
}

// callerOf selects the number that the call whose id is in a column came from.
func callerOf(column string) string {
	return `coalesce((SELECT text FROM private_texts WHERE ref = (
		SELECT step->'input'->'phone'->>'ref' FROM call_records WHERE call_id = ` + column + ` AND seq = 1)), '')`
}

// OpenNumbers returns the number that a call came from, and for each of a branch's
// unfinished orders the number on it and the one that its call came from. Any may be empty.
func (t *Tx) OpenNumbers(ctx context.Context, branchID, callID string) (caller string, open [][]string, err error) {
	// The statuses are asked for apart, as each has its own index.
	err = t.tx.QueryRow(ctx, `
		SELECT `+callerOf("$2")+`, coalesce(json_agg(ARRAY[coalesce((SELECT text FROM private_texts WHERE ref = r.phone_ref), ''), `+callerOf("o.call_id")+`]), '[]')
		FROM (
			SELECT id, revision, call_id FROM orders WHERE branch_id = $1 AND status IN ('new', 'preparing', 'ready')
			UNION ALL SELECT id, revision, call_id FROM orders WHERE branch_id = $1 AND status = 'pending'
		) o JOIN order_revisions r ON r.order_id = o.id AND r.revision = o.revision`, branchID, callID).Scan(&caller, &open)
	return caller, open, err
}
