package store

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"

	"voiced/menu"
)

// TimerPayment sees to an order's links and refunds.
const TimerPayment TimerKind = "payment"

// ActorPayment releases an order that is paid, and cancels one that is not.
const ActorPayment = "system:payment"

// TaskPayment is money that a person must see to. Its Detail has the amount.
const TaskPayment TaskKind = "payment"

// The reasons of tasks about money.
const (
	// ReasonUnpaid is what a caller is told of an order whose link lapsed.
	ReasonUnpaid = "unpaid"
	// ReasonUnpayable marks the approval of an order that ought to be paid by link, and cannot be.
	ReasonUnpayable = "no_link_possible"
	// ReasonRefundFailed is a refund that was not made, and ReasonRefundUnsure one that may have been.
	ReasonRefundFailed = "refund_failed"
	ReasonRefundUnsure = "refund_unsure"
	// ReasonWrongPayment is a payment of another amount or currency than its link's.
	ReasonWrongPayment = "wrong_payment"
	// ReasonRefundedThere is a refund that staff made in Square, of an order that still stands.
	ReasonRefundedThere = "refunded_in_square"
	// ReasonLinkUnchecked is a link that may have been paid, or may still be.
	ReasonLinkUnchecked = "link_unchecked"
)

// PayLink asks for the total of one revision of an order.
type PayLink struct {
	Revision       int
	AskedAt, PayBy time.Time
	// Awaited is true while the order is held for this link, and Waived if a manager let it go unpaid.
	Awaited, Waived bool
	State           LinkState
	Since           time.Time
	// LinkID and SquareID are Square's ids of the link and of the order that it made.
	LinkID, SquareID string
	// Withdrawn is true once that order, though paid, is off Square's screens.
	Withdrawn bool
	// Amount and Currency are the revision's.
	Amount   menu.Money
	Currency menu.Currency
}

// LinkState is where a PayLink stands. It only moves forward.
type LinkState string

// The states.
const (
	LinkWanted LinkState = "wanted"
	LinkOpen   LinkState = "open"
	// LinkClosed is deleted, but a payment that was under way may yet arrive.
	LinkClosed LinkState = "closed"
	LinkDone   LinkState = "done"
)

// Payment is money that came through the link of a Revision.
type Payment struct {
	ID       string
	Revision int
	Amount   menu.Money
	Currency menu.Currency
	Use      PaymentUse
}

// PaymentUse is what became of a Payment.
type PaymentUse string

// The uses.
const (
	// PaymentCounted released the order. An order has at most one.
	PaymentCounted PaymentUse = "counted"
	// PaymentLate came when the order no longer waited for its link, and goes back.
	PaymentLate PaymentUse = "late"
	// PaymentWrong is not what its link asked for, and is left to a person.
	PaymentWrong PaymentUse = "wrong"
)

// Refund is some of a Payment that is the caller's again.
type Refund struct {
	Key       string
	PaymentID string
	Amount    menu.Money
	OwedAt    time.Time
	State     RefundState
	// RefundID is Square's, once it has answered.
	RefundID string
}

// RefundState is where a Refund stands.
type RefundState string

// The states.
const (
	RefundOwed    RefundState = "owed"
	RefundPending RefundState = "pending"
	RefundDone    RefundState = "done"
	// RefundByHand has become a task.
	RefundByHand RefundState = "by_hand"
	// RefundDropped was not made, and counts for nothing: staff made it in Square.
	RefundDropped RefundState = "dropped"
)

// Account is all that an order has to do with money, oldest first.
type Account struct {
	Links    []PayLink
	Payments []Payment
	Refunds  []Refund
}

// paidOf selects what has been paid toward the order o, less refunds.
const paidOf = `coalesce((SELECT p.amount - (SELECT coalesce(sum(amount), 0) FROM refunds WHERE payment_id = p.id AND state <> 'dropped')
	FROM payments p WHERE p.order_id = o.id AND p.use = 'counted'), 0)::bigint`

// unsettled selects the orders that TimerPayment has work for: a link to follow, money to give back, or an order to take off Square's screens.
const unsettled = `
	SELECT order_id FROM payment_links WHERE awaited OR state <> 'done'
	UNION SELECT p.order_id FROM payments p JOIN payment_links l USING (order_id, revision) JOIN orders o ON o.id = p.order_id
		JOIN order_revisions r ON r.order_id = o.id AND r.revision = o.revision,
		LATERAL (SELECT p.use = 'counted' AND o.status <> 'cancelled' AS stands, coalesce(sum(amount), 0) AS back, bool_or(state IN ('owed', 'pending')) AS open
			FROM refunds WHERE payment_id = p.id AND state <> 'dropped') f
	WHERE f.open OR NOT f.stands AND NOT l.withdrawn OR p.use <> 'wrong' AND p.amount - f.back > CASE WHEN f.stands THEN r.total ELSE 0 END`

// Account returns an order's. To change it takes the order's lock.
func (t *Tx) Account(ctx context.Context, orderID string) (a Account, err error) {
	var batch pgx.Batch
	batch.Queue(`
		SELECT revision, asked_at, pay_by, awaited, waived, state, since, link_id, square_id, withdrawn, r.total, r.currency
		FROM payment_links JOIN order_revisions r USING (order_id, revision) WHERE order_id = $1 ORDER BY revision`, orderID).Query(into(&a.Links))
	batch.Queue(`SELECT id, revision, amount, currency, use FROM payments WHERE order_id = $1 ORDER BY seen_at, id`, orderID).Query(into(&a.Payments))
	batch.Queue(`
		SELECT key, payment_id, r.amount, owed_at, state, refund_id FROM refunds r JOIN payments p ON p.id = payment_id
		WHERE p.order_id = $1 ORDER BY owed_at, key`, orderID).Query(into(&a.Refunds))
	err = t.tx.SendBatch(ctx, &batch).Close()
	return a, err
}

func into[T any](all *[]T) func(pgx.Rows) error {
	return func(rows pgx.Rows) (err error) {
		*all, err = pgx.CollectRows(rows, pgx.RowToStructByPos[T])
		return err
	}
}

// PaymentStanding is what decides whether a revision of an order is held for payment.
type PaymentStanding struct {
	// Settled is true if the order has been paid, or a manager has waived that.
	Settled bool
	// Awaited is true if it is held for a link.
	Awaited bool
	// HasSquare is true if the branch has an account to make links with.
	HasSquare bool
}

// PaymentStanding returns that of an order, which need not exist yet.
func (t *Tx) PaymentStanding(ctx context.Context, o OrderState) (s PaymentStanding, err error) {
	err = t.tx.QueryRow(ctx, `
		SELECT EXISTS (SELECT FROM payments WHERE order_id = $1 AND use = 'counted') OR EXISTS (SELECT FROM payment_links WHERE order_id = $1 AND waived),
			EXISTS (SELECT FROM payment_links WHERE order_id = $1 AND awaited),
			EXISTS (SELECT FROM receivers WHERE branch_id = $2 AND kind = $3 AND sealed IS NOT NULL)`, o.ID, o.Branch, KindSquare).Scan(&s.Settled, &s.Awaited, &s.HasSquare)
	return s, err
}

// AwaitPayment holds an order's current revision for a link, which is made and texted after the commit.
func (t *Tx) AwaitPayment(ctx context.Context, o OrderState, now, payBy time.Time) error {
	if _, err := t.tx.Exec(ctx, `INSERT INTO payment_links (order_id, revision, asked_at, since, pay_by) VALUES ($1, $2, $3, $3, $4)`, o.ID, o.Revision, now, payBy); err != nil {
		return err
	}
	return t.Wake(ctx, Timer{What: TimerPayment, OrderID: o.ID})
}

// ReviewPayment follows a change to an order: it waits for none of its links any more, and may be owed a refund.
func (t *Tx) ReviewPayment(ctx context.Context, orderID string) error {
	tag, err := t.tx.Exec(ctx, `UPDATE payment_links SET awaited = false WHERE order_id = $1`, orderID)
	if err != nil || tag.RowsAffected() == 0 {
		return err
	}
	return t.Wake(ctx, Timer{What: TimerPayment, OrderID: orderID})
}

// SaveLink stores a link that Account returned, apart from whether it is awaited.
func (t *Tx) SaveLink(ctx context.Context, orderID string, l PayLink) error {
	_, err := t.tx.Exec(ctx, `UPDATE payment_links SET waived = $3, state = $4, since = $5, link_id = $6, square_id = $7, withdrawn = $8 WHERE order_id = $1 AND revision = $2`,
		orderID, l.Revision, l.Waived, l.State, l.Since, cleanText(l.LinkID), cleanText(l.SquareID), l.Withdrawn)
	return err
}

// AddPayment stores a payment that the order's Account lacks.
func (t *Tx) AddPayment(ctx context.Context, orderID string, p Payment) error {
	_, err := t.tx.Exec(ctx, `INSERT INTO payments (id, order_id, revision, amount, currency, use) VALUES ($1, $2, $3, $4, $5, $6)`,
		cleanText(p.ID), orderID, p.Revision, p.Amount, cleanText(string(p.Currency)), p.Use)
	return err
}

// SaveRefund stores a refund, and has the branch's screens read its orders again.
func (t *Tx) SaveRefund(ctx context.Context, branchID string, r Refund) error {
	_, err := t.tx.Exec(ctx, `
		WITH saved AS (
			INSERT INTO refunds (key, payment_id, amount, owed_at, state, refund_id) VALUES ($1, $2, $3, $4, $5, $6)
			ON CONFLICT (key) DO UPDATE SET amount = $3, state = $5, refund_id = $6)
		SELECT pg_notify($7, $8)`, r.Key, r.PaymentID, r.Amount, r.OwedAt, r.State, cleanText(r.RefundID), ordersChannel, branchID)
	return err
}

// LinkedOrder returns the order of a branch's that a link's order in Square, or a payment, is for. Otherwise it gives ErrNoOrder.
func (s *Store) LinkedOrder(ctx context.Context, branchID, squareID, paymentID string) (orderID string, err error) {
	err = s.pool.QueryRow(ctx, `
		SELECT id FROM orders WHERE branch_id = $1 AND id IN (
			SELECT order_id FROM payment_links WHERE square_id = nullif($2, '') UNION SELECT order_id FROM payments WHERE id = $3)`,
		branchID, cleanText(squareID), cleanText(paymentID)).Scan(&orderID)
	if errors.Is(err, pgx.ErrNoRows) {
		err = ErrNoOrder
	}
	return orderID, err
}

// UnpaidOrders returns a branch's orders that are held for a link, oldest first, up to MaxOpen.
func (s *Store) UnpaidOrders(ctx context.Context, branchID string) ([]Order, error) {
	return s.readOrders(ctx, `
		SELECT * FROM orders WHERE branch_id = $1 AND id IN (SELECT order_id FROM payment_links WHERE awaited) ORDER BY position LIMIT $2`, "ASC", branchID, MaxOpen)
}
