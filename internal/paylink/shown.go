package paylink

import (
	"context"
	"errors"
	"time"

	"voiced/internal/square"
	"voiced/internal/squarepos"
	"voiced/internal/store"
)

// amend passes on a change to a paid order for later. The receiver hears of it only at the order's time, and Square has it already.
func (w *work) amend(ctx context.Context, link store.PayLink) {
	if o := w.ledger.order; !o.Upcoming || o.Status != store.StatusNew || o.Revision == link.Revision {
		return
	}
	a, err := w.account(ctx)
	if err == nil {
		err = a.Amend(ctx, link.SquareID, w.ledger.contents)
	}
	if err != nil && !lasting(err) && !errors.Is(err, squarepos.ErrClosed) { // Those end with a person when the receiver meets them.
		w.retry("a change to a paid order", w.Now().Add(-time.Minute), err)
	}
}

// keepShown follows up a link's order, which paying puts on Square's screens. One that is not to be made comes off them.
func (w *work) keepShown(ctx context.Context, link store.PayLink) error {
	paid, stands := false, false
	for _, p := range w.ledger.Payments {
		if p.Revision == link.Revision {
			paid, stands = true, stands || p.Use == store.PaymentCounted && w.ledger.order.Status != store.StatusCancelled
		}
	}
	if stands {
		w.amend(ctx, link)
	}
	if !paid || stands || link.Withdrawn || link.Awaited {
		return nil
	}
	a, failed := w.account(ctx)
	if failed == nil {
		failed = a.Cancel(ctx, link.SquareID)
	}
	again := failed != nil && passing(failed) && !errors.Is(failed, squarepos.ErrClosed)
	if since := w.Now().Add(-time.Minute); again {
		if square.Unauthorized(failed) { // which may go on for days
			since = link.Since
		}
		w.retry("the withdrawal of a paid order", since, failed)
	}
	key := "square/withdraw/" + w.key(link)
	return w.change(ctx, w.ledger.order.ID, func(l *ledger) (err error) {
		// The kitchen may be cooking from it, so staff hear at the first failure.
		if failed == nil {
			err = l.tx.WithdrawTask(ctx, key)
		} else if !errors.Is(failed, squarepos.ErrClosed) {
			err = l.tx.Raise(ctx, store.Task{
				Key: key, Branch: l.order.Branch, Kind: store.TaskSquare, Reason: store.ReasonStillShown,
				Detail: "Its payment does not stand, and it could not be cancelled there: " + cause(failed) + ".", OrderID: l.order.ID, Revision: link.Revision, CallID: l.order.CallID,
			})
		}
		if err != nil {
			return err
		}
		now := l.link(link.Revision)
		now.Withdrawn = now.Withdrawn || !again
		return l.tx.SaveLink(ctx, l.order.ID, now)
	})
}
