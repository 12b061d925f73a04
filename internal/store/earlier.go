package store

import (
	"context"
	"errors"
	"reflect"
	"time"

	"github.com/jackc/pgx/v5"

	"voiced/order"
)

// Past is what a number's calls to a branch have left behind.
type Past struct {
	// Order is the latest that is unfinished, or nil. It has no Ticket or Total.
	Order *Order
	// OrderLog is that of the call that made Order's latest revision.
	OrderLog []order.Record
	// Recent holds the last few calls, newest first.
	Recent []PastCall
}

// PastCall is a recent call. Its records have only their Input, Events and Reply.
type PastCall struct {
	ID      string
	Records []order.Record
	// Taken is true if a person took the call.
	Taken bool
	// Ordered is true if the call placed an order.
	Ordered bool
}

// byCaller joins the texts p that are the number $2 to the calls that came from it.
// The pattern is that of the index.
const byCaller = `p.text = $2 AND p.text ~ '^\+?[0-9]{7,15}$'
	AND p.ref = (SELECT step->'input'->'phone'->>'ref' FROM call_records WHERE call_id = p.call_id AND seq = 1)`

// logOf selects the steps and the texts of the call whose id is in a column.
func logOf(column string) string {
	return `(SELECT json_agg(step ORDER BY seq) FROM call_records WHERE call_id = ` + column + `),
		(SELECT json_object_agg(ref, text) FROM private_texts WHERE call_id = ` + column + ` AND text IS NOT NULL)`
}

// Past looks a caller up, in one round trip. A call is recent if its last step
// came after since. A call whose texts are erased is not found.
func (s *Store) Past(ctx context.Context, branchID, number string, since time.Time) (Past, error) {
	var past Past
	var batch pgx.Batch
	// OFFSET 0 makes each start from the caller's calls, and not from the branch's.
	batch.Queue(`
		SELECT o.id, o.number, o.revision, o.status, o.ready_at, r.lines, o.journey, o.upcoming, r.delivery, r.wanted_at, r.charges, r.total, r.texts,
			coalesce((SELECT text FROM private_texts WHERE ref = r.address_ref), ''),
			coalesce((SELECT text FROM private_texts WHERE ref = r.note_ref), ''),
			coalesce((SELECT text FROM private_texts WHERE ref = r.name_ref), ''),
			coalesce((SELECT text FROM private_texts WHERE ref = r.phone_ref), ''),
			ARRAY(SELECT text FROM private_texts WHERE ref = ANY (r.allergy_refs) AND text IS NOT NULL ORDER BY array_position(r.allergy_refs, ref)),
			`+logOf("r.call_id")+`
		FROM (
			SELECT o.* FROM private_texts p, LATERAL (SELECT * FROM orders WHERE call_id = p.call_id OFFSET 0) o
			WHERE `+byCaller+` AND o.branch_id = $1 AND o.status NOT IN ('done', 'cancelled')
			ORDER BY p.saved_at DESC LIMIT 1
		) o, LATERAL (SELECT * FROM order_revisions WHERE order_id = o.id AND revision = o.revision OFFSET 0) r`,
		branchID, number).QueryRow(func(row pgx.Row) error {
		var o Order
		var log packedLog
		err := row.Scan(&o.ID, &o.Number, &o.Revision, &o.Status, &o.ReadyAt, &o.Lines, &o.Journey, &o.Upcoming, &o.Delivery, optional(&o.WantedAt), &o.Charges, &o.Total, &o.Texts,
			&o.Address, &o.Note, &o.Name, &o.Phone, &o.Allergies, &log.steps, &log.texts)
		if errors.Is(err, pgx.ErrNoRows) {
			return nil
		}
		o.ReadyAt, o.WantedAt = o.ReadyAt.UTC(), o.WantedAt.UTC()
		past.Order, past.OrderLog = &o, log.records()
		return err
	})
	batch.Queue(`
		SELECT c.id, c.taken_at IS NOT NULL, EXISTS (SELECT FROM orders WHERE call_id = c.id), `+logOf("c.id")+`
		FROM (
			SELECT c.*, p.saved_at FROM private_texts p, LATERAL (SELECT * FROM calls WHERE id = p.call_id OFFSET 0) c
			WHERE `+byCaller+` AND p.saved_at > $3::timestamptz - interval '3 hours' AND c.branch_id = $1
				AND (SELECT at FROM call_records WHERE call_id = c.id AND seq = c.last_seq) > $3
			ORDER BY p.saved_at DESC LIMIT 3
		) c ORDER BY c.saved_at DESC`, branchID, number, since).Query(func(rows pgx.Rows) (err error) {
		past.Recent, err = pgx.CollectRows(rows, func(row pgx.CollectableRow) (c PastCall, err error) {
			var log packedLog
			err = row.Scan(&c.ID, &c.Taken, &c.Ordered, &log.steps, &log.texts)
			c.Records = log.records()
			return c, err
		})
		return err
	})
	if err := s.pool.SendBatch(ctx, &batch).Close(); err != nil {
		return Past{}, err
	}
	return past, nil
}

// packedLog is what logOf selects.
type packedLog struct {
	steps []step
	texts map[string]string
}

func (l packedLog) records() []order.Record {
	records := make([]order.Record, len(l.steps))
	for i, s := range l.steps {
		records[i] = order.Record{Input: s.Input, Events: s.Events, Reply: s.Reply}
	}
	eachPrivate(reflect.ValueOf(records), func(p *order.Private) { p.Text = l.texts[p.Ref] })
	return records
}

// OrderByNumber returns the branch's latest order with a ticket number, or ErrNoOrder.
// One that the kitchen is at work on comes before one for a later day.
func (s *Store) OrderByNumber(ctx context.Context, branchID string, number int) (Order, error) {
	found, err := queryOrders(ctx, s.pool, `
		SELECT * FROM (SELECT * FROM orders WHERE branch_id = $1 AND number = $2::bigint ORDER BY day DESC LIMIT 9) recent
		ORDER BY CASE WHEN NOT upcoming AND status NOT IN ('done', 'cancelled') AND ready_at > now() - interval '3 hours' THEN 0
			WHEN upcoming AND status = 'cancelled' THEN 2 ELSE 1 END, day DESC LIMIT 1`, "ASC", branchID, number)
	if err != nil {
		return Order{}, err
	}
	if len(found) == 0 {
		return Order{}, ErrNoOrder
	}
	return found[0], nil
}
