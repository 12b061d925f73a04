package store

import (
	"context"
	"fmt"
	"strconv"
	"time"

	"github.com/jackc/pgx/v5"

	"voiced/menu"
	"voiced/order"
)

// Order is an order at its latest revision.
type Order struct {
	ID     string
	CallID string
	// Number is the ticket's. It starts again each day at each branch.
	Number int
	// Revision counts the caller's changes, and Version every change, staff's too.
	Revision int
	Version  int
	Status   Status
	Lines    []order.Line
	Ticket   []order.TicketLine
	Total    menu.Money
	Currency menu.Currency
	// Name, Phone and Allergies are empty once they have been erased.
	Name      string
	Phone     string
	Allergies []string
	PlacedAt  time.Time
	// ReadyAt is when the caller is to have it: at their door, for a delivery, which is Journey on the road.
	ReadyAt time.Time
	Journey time.Duration

	MenuVersion string
	Delivery    bool
	// Address and Note are empty once they have been erased.
	Address, Note string
	// WantedAt is zero for as soon as possible.
	WantedAt time.Time
	// Charges are what makes Total differ from the sum of the lines.
	Charges []order.Charge
	// Paid is what has been paid, less refunds.
	Paid menu.Money
	// Texts is true if the caller agreed to text messages.
	Texts bool
	// Upcoming keeps an order from the kitchen until its time. SentAt is when the kitchen last got it, if that is known.
	Upcoming bool
	SentAt   time.Time

	position int64
}

// Balance is what is left to collect.
func (o Order) Balance() menu.Money { return max(o.Total-o.Paid, 0) }

// Status is how far the kitchen is with an order.
type Status string

// The statuses.
const (
	StatusNew       Status = "new"
	StatusPreparing Status = "preparing"
	StatusReady     Status = "ready"
	StatusDone      Status = "done"
	StatusCancelled Status = "cancelled"
)

// StatusPending waits for a manager's approval, or for payment. Such an order is not the
// kitchen's, so Orders, OpenOrders and Order leave it out, and do if it ends there.
const StatusPending Status = "pending"

const confirmed = ` AND released AND status <> 'pending' `

// Valid reports whether s is one of the statuses that staff can give.
func (s Status) Valid() bool {
	return s == StatusNew || s == StatusPreparing || s == StatusReady || s == StatusDone || s == StatusCancelled
}

const (
	// MaxPage is the most orders in one page.
	MaxPage = 200
	// MaxOpen is the most open orders that OpenOrders returns, and the most cancelled ones.
	MaxOpen = 500
	// CancelledFor is how long OpenOrders still returns a cancelled order.
	CancelledFor = 15 * time.Minute
)

// Orders returns a page of a branch's orders, newest first, and the cursor of
// the next page, which is empty after the last. The first page has no cursor.
func (s *Store) Orders(ctx context.Context, branchID, cursor string, limit int) (page []Order, next string, err error) {
	if limit < 1 || limit > MaxPage {
		return nil, "", fmt.Errorf("a page of %d orders is outside 1 to %d", limit, MaxPage)
	}
	before := int64(1<<63 - 1)
	if cursor != "" {
		if before, err = strconv.ParseInt(cursor, 10, 64); err != nil || before < 1 {
			return nil, "", ErrBadCursor
		}
	}
	page, err = s.readOrders(ctx, `SELECT * FROM orders WHERE branch_id = $1 AND position < $2`+confirmed+`ORDER BY position DESC LIMIT $3`, "DESC", branchID, before, limit+1)
	if len(page) > limit {
		page = page[:limit]
		next = strconv.FormatInt(page[limit-1].position, 10)
	}
	return page, next, err
}

// OpenOrders returns what a kitchen's board shows, oldest first: orders that
// it has and are not done, and those just cancelled. Past MaxOpen it leaves out
// the oldest, so that a new ticket always shows.
func (s *Store) OpenOrders(ctx context.Context, branchID string) ([]Order, error) {
	return s.readOrders(ctx, `
		(SELECT * FROM orders WHERE branch_id = $1 AND status IN ('new', 'preparing', 'ready') AND NOT upcoming ORDER BY position DESC LIMIT $2)
		UNION ALL
		(SELECT * FROM orders WHERE branch_id = $1 AND status = 'cancelled' AND released AND (NOT upcoming OR sent_at IS NOT NULL) AND changed_at > $3
			ORDER BY changed_at DESC LIMIT $2)`,
		"ASC", branchID, MaxOpen, time.Now().Add(-CancelledFor))
}

// Order returns one of a branch's orders.
func (s *Store) Order(ctx context.Context, branchID, orderID string) (Order, error) {
	found, err := s.readOrders(ctx, `SELECT * FROM orders WHERE branch_id = $1 AND id = $2`+confirmed, "ASC", branchID, cleanText(orderID))
	if err != nil {
		return Order{}, err
	}
	if len(found) == 0 {
		return Order{}, ErrNoOrder
	}
	return found[0], nil
}

func (s *Store) readOrders(ctx context.Context, selection, direction, branchID string, args ...any) ([]Order, error) {
	orders, err := queryOrders(ctx, s.pool, selection, direction, branchID, args...)
	if err == nil && len(orders) == 0 {
		_, err = s.Branch(ctx, branchID)
	}
	return orders, err
}

// queryOrders fills in the rows that selection picks; its $1 is the branch.
// OFFSET 0 keeps the join one index look-up an order, whatever the planner guesses.
func queryOrders(ctx context.Context, q querier, selection, direction, branchID string, args ...any) ([]Order, error) {
	rows, _ := q.Query(ctx, `
		SELECT o.position, o.id, coalesce(o.call_id, ''), o.number, o.revision, o.version, o.status, o.placed_at, o.ready_at,
			r.lines, r.ticket, r.total, r.currency, o.journey, o.upcoming, o.sent_at, r.menu_version, r.delivery, r.wanted_at, r.charges, r.texts,
			`+paidOf+`,
			coalesce((SELECT text FROM private_texts WHERE ref = r.address_ref), ''),
			coalesce((SELECT text FROM private_texts WHERE ref = r.note_ref), ''),
			coalesce((SELECT text FROM private_texts WHERE ref = r.name_ref), ''),
			coalesce((SELECT text FROM private_texts WHERE ref = r.phone_ref), ''),
			nullif(array_remove(ARRAY(
				SELECT (SELECT text FROM private_texts WHERE ref = a.ref) FROM unnest(r.allergy_refs) WITH ORDINALITY a (ref, n) ORDER BY a.n), NULL), '{}')
		FROM (`+selection+`) o, LATERAL (SELECT * FROM order_revisions WHERE order_id = o.id AND revision = o.revision OFFSET 0) r
		ORDER BY o.position `+direction, append([]any{cleanText(branchID)}, args...)...) // the rows hold the error
	return pgx.CollectRows(rows, func(row pgx.CollectableRow) (Order, error) {
		var o Order
		err := row.Scan(&o.position, &o.ID, &o.CallID, &o.Number, &o.Revision, &o.Version, &o.Status, &o.PlacedAt, &o.ReadyAt,
			&o.Lines, &o.Ticket, &o.Total, &o.Currency, &o.Journey, &o.Upcoming, optional(&o.SentAt), &o.MenuVersion, &o.Delivery, optional(&o.WantedAt), &o.Charges, &o.Texts,
			&o.Paid, &o.Address, &o.Note, &o.Name, &o.Phone, &o.Allergies)
		o.PlacedAt, o.ReadyAt, o.WantedAt, o.SentAt = o.PlacedAt.UTC(), o.ReadyAt.UTC(), o.WantedAt.UTC(), o.SentAt.UTC()
		return o, err
	})
}
