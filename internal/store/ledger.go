package store

import (
	"context"
	"crypto/sha256"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype/zeronull"

	"voiced/internal/branch"
	"voiced/order"
)

// OrderState is the part of an order that changes. Each Version of it is kept in order_events.
type OrderState struct {
	ID       string
	Branch   string
	CallID   string
	Version  int
	Revision int
	Status   Status
	// Day, as 2006-01-02, is the business day that Number is of.
	Day     string
	Number  int
	ReadyAt time.Time
	// Holds is by stock entry.
	Holds map[string]Hold
	// WantedAt is zero for as soon as possible. Journey is the part of the time until ReadyAt that a delivery is on the road.
	WantedAt time.Time
	Journey  time.Duration
	// Upcoming keeps an order from the kitchen until its time. SentAt is when the kitchen last got it, if that is known.
	Upcoming bool
	SentAt   time.Time
}

// SendAt is when an upcoming order is to go to the kitchen, as busy as that is now.
func (o OrderState) SendAt(b branch.Snapshot) time.Time {
	return o.ReadyAt.Add(-o.Journey - b.Quote())
}

// optional reads and writes a time that is NULL when it is zero.
func optional(t *time.Time) *zeronull.Timestamptz { return (*zeronull.Timestamptz)(t) }

// Hold is an order's claim on one stock entry.
type Hold struct {
	Portions int `json:"portions"`
	// Counted is how many of them came off a count, and so can go back to one.
	Counted int `json:"counted,omitempty"`
}

// Key is the idempotency key of an order's revision.
type Key [sha256.Size]byte

// Answer is what a Key was first answered.
type Answer struct {
	Branch  string
	Digest  string
	Outcome order.Outcome
}

// Answer looks a key up.
func (t *Tx) Answer(ctx context.Context, key Key) (a Answer, found bool, err error) {
	err = t.tx.QueryRow(ctx, `SELECT o.branch_id, r.digest, r.outcome FROM order_revisions r JOIN orders o ON o.id = r.order_id WHERE r.key = $1`,
		key[:]).Scan(&a.Branch, &a.Digest, &a.Outcome)
	if errors.Is(err, pgx.ErrNoRows) {
		return a, false, nil
	}
	return a, err == nil, err
}

// OrderState returns how an order stands, or ErrNoOrder.
func (t *Tx) OrderState(ctx context.Context, orderID string) (OrderState, error) {
	var o OrderState
	err := t.tx.QueryRow(ctx, `
		SELECT id, branch_id, coalesce(call_id, ''), version, revision, status, to_char(day, 'YYYY-MM-DD'), number, ready_at, holds, wanted_at, journey, upcoming, sent_at
		FROM orders WHERE id = $1`, cleanText(orderID),
	).Scan(&o.ID, &o.Branch, &o.CallID, &o.Version, &o.Revision, &o.Status, &o.Day, &o.Number, &o.ReadyAt, &o.Holds,
		optional(&o.WantedAt), &o.Journey, &o.Upcoming, optional(&o.SentAt))
	if errors.Is(err, pgx.ErrNoRows) {
		return o, ErrNoOrder
	}
	return o, err
}

// NextNumber gives out a ticket number for a day, written as 2006-01-02. It passes over those of other
// days' open orders, so that no two can meet in the kitchen, however they are moved. It needs the branch's lock.
func (t *Tx) NextNumber(ctx context.Context, branchID, day string) (number int, err error) {
	err = t.tx.QueryRow(ctx, `
		WITH RECURSIVE tried (n) AS (
			SELECT coalesce((SELECT last FROM ticket_counters WHERE branch_id = $1 AND day = $2), 0) + 1
			UNION ALL
			SELECT n + 1 FROM tried WHERE EXISTS (
				SELECT FROM orders WHERE branch_id = $1 AND number = n AND status IN ('pending', 'new', 'preparing', 'ready') OFFSET 0))
		INSERT INTO ticket_counters (branch_id, day, last) SELECT $1, $2, max(n) FROM tried
		ON CONFLICT (branch_id, day) DO UPDATE SET last = excluded.last RETURNING last`, branchID, day).Scan(&number)
	return number, err
}

// SaveOrder logs a new version of an order, and makes it the current one.
func (t *Tx) SaveOrder(_ context.Context, o OrderState, actor string, at time.Time) error {
	if o.Holds == nil {
		o.Holds = map[string]Hold{}
	}
	t.tx.later(`
		INSERT INTO orders (id, branch_id, call_id, day, number, placed_at, version, revision, status, ready_at, holds, changed_at, released,
			wanted_at, journey, upcoming, sent_at)
		VALUES ($1, $2, nullif($3, ''), $4, $5, $6, $7, $8, $9, $10, $11, $6, $9 <> 'pending', $12, $13, $14, $15)
		ON CONFLICT (id) DO UPDATE SET version = $7, revision = $8, status = $9, ready_at = $10, holds = $11, changed_at = $6,
			released = orders.released OR $9 NOT IN ('pending', 'cancelled'), wanted_at = $12, journey = $13, upcoming = $14, sent_at = $15`,
		o.ID, o.Branch, o.CallID, o.Day, o.Number, at, o.Version, o.Revision, o.Status, o.ReadyAt, o.Holds,
		optional(&o.WantedAt), o.Journey, o.Upcoming, optional(&o.SentAt))
	t.tx.later(`
		INSERT INTO order_events (order_id, version, branch_id, actor, at, policy_version, revision, status, day, number, ready_at, holds,
			wanted_at, journey, upcoming, sent_at)
		SELECT o.id, o.version, o.branch_id, $2, o.changed_at, b.policy_version, o.revision, o.status, o.day, o.number, o.ready_at, o.holds,
			o.wanted_at, o.journey, o.upcoming, o.sent_at
		FROM orders o JOIN branches b ON b.id = o.branch_id WHERE o.id = $1`, o.ID, actor)
	return nil
}

// SaveRevision stores a placement of a saved order under its key, with its
// answer. One that cancels keeps the content of the revision before it.
func (t *Tx) SaveRevision(ctx context.Context, key Key, p order.Placement, outcome order.Outcome) error {
	const content = `menu_version, lines, ticket, total, currency, name_ref, phone_ref, allergy_refs, delivery, address_ref, wanted_at, charges, note_ref, texts`
	const insert = `INSERT INTO order_revisions (key, order_id, revision, digest, outcome, call_id, ` + content + `) `
	args := []any{key[:], p.OrderID, p.Revision, p.Digest, outcome, p.CallID}
	if p.Cancel {
		_, err := t.tx.Exec(ctx, insert+`
			SELECT $1, order_id, $3, $4, $5, $6, `+content+`
			FROM order_revisions WHERE order_id = $2 ORDER BY revision DESC LIMIT 1`, args...)
		return err
	}
	allergies := make([]string, len(p.Allergies))
	for i, allergy := range p.Allergies {
		allergies[i] = allergy.Ref
	}
	var batch pgx.Batch
	batch.Queue(insert+`VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17, $18, $19, $20)`,
		append(args, p.MenuVersion, p.Lines, p.Ticket, p.Total, p.Currency, p.Name.Ref, p.Phone.Ref, allergies,
			p.Handover.Delivery, p.Handover.Address.Ref, optional(&p.Handover.At), p.Charges, p.Note.Ref, p.Texts)...)
	if err := queueTexts(&batch, p.CallID, append([]order.Private{p.Name, p.Phone, p.Handover.Address, p.Note}, p.Allergies...)); err != nil {
		return err
	}
	queueSearchable(&batch, p.Name.Ref, p.Phone.Ref)
	t.tx.putOff(batch.QueuedQueries...)
	return nil
}
