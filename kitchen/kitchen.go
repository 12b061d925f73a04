// Package kitchen holds an order's transactions: placing, revising and
// cancelling it for a caller, approving it and moving it along for staff, and sending
// and closing it by the clock.
// Each commits whole or not at all, with the jobs that deliver it, and a
// placement commits once however often it is sent.
package kitchen

import (
	"context"
	"errors"
	"fmt"
	"time"

	"voiced/internal/orderbook"
	"voiced/internal/store"
)

var (
	// ErrUnknown is for a placement that may have been committed. Placing it
	// again settles the matter. A Place that gives any other error committed no order.
	ErrUnknown = errors.New("the order may or may not have gone through")
	// ErrConflict is for a change that was made to an order as it no longer is,
	// and for a revision that was already placed with other content.
	ErrConflict = errors.New("the order has changed")
)

// Kitchen takes orders. It is safe for concurrent use, on any number of nodes.
type Kitchen struct {
	book orderbook.Book
	// deadline bounds one Place, with its retries.
	deadline time.Duration
}

// New returns a Kitchen that keeps its orders in s.
func New(s *store.Store) *Kitchen { return On(orderbook.In(s)) }

// On returns a Kitchen that keeps its orders in any book.
func On(book orderbook.Book) *Kitchen { return &Kitchen{book: book, deadline: 10 * time.Second} }

// Advance gives an order another status for a member of staff, who saw it at
// version. It may go back, to undo a slip, but a cancelled order stays
// cancelled. The actor is logged for ever, so it is an id and not a name.
func (k *Kitchen) Advance(ctx context.Context, branchID, orderID string, version int, status store.Status, actor string) error {
	if !status.Valid() {
		return fmt.Errorf("%.40q is not a status: use new, preparing, ready, done or cancelled", status)
	}
	if actor == "" {
		return errors.New("a change of status needs an actor")
	}
	return k.book.Transact(ctx, func(tx orderbook.Tx) error {
		o, err := lockSeen(ctx, tx, branchID, orderID, version)
		switch {
		case err != nil:
			return err
		case o.Status == status:
			return nil
		case o.Status == store.StatusCancelled:
			return fmt.Errorf("%w: it was cancelled", ErrConflict)
		}
		if status == store.StatusCancelled {
			return orderbook.Cancel(ctx, tx, o, actor, store.ReasonCancelled, tx.Now())
		}
		if o.Status = status; o.Upcoming { // whoever starts it needs its ticket
			return sendNow(ctx, tx, o, actor)
		}
		return orderbook.Save(ctx, tx, &o, actor, tx.Now())
	})
}
