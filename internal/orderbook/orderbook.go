// Package orderbook writes a change to an order together with all that must
// commit with it: its stock, its deliveries and its tasks. Each function needs
// the order's lock.
package orderbook

import (
	"context"
	"fmt"
	"time"

	"voiced/internal/store"
)

// Save writes an order's next version, for a change that receivers do not hear of.
func Save(ctx context.Context, tx Tx, o *store.OrderState, actor string, at time.Time) error {
	o.Version++
	return tx.SaveOrder(ctx, *o, actor, at)
}

// Change is Save for a new revision, an approval or a cancel. It queues what
// each receiver is to be told.
func Change(ctx context.Context, tx Tx, o *store.OrderState, actor string, at time.Time) error {
	if err := Save(ctx, tx, o, actor, at); err != nil {
		return err
	}
	if o.Version > 1 { // A first version has no link yet.
		if err := tx.ReviewPayment(ctx, o.ID); err != nil {
			return err
		}
	}
	now := tx.Now() // not at: a commit can come seconds after its yes
	return Reroute(ctx, tx, *o, func(r *store.Route) error {
		switch {
		case o.Status == store.StatusCancelled:
			r.Void(o.Revision, now)
		case o.Status == store.StatusPending, o.Upcoming && !mayHave(r): // one that has the ticket must hear of its new time
			r.Hold(o.Revision, now)
		default:
			r.Queue(o.Revision, now)
		}
		return nil
	})
}

// Reroute changes an order's routes, and wakes those that it leaves with work to do.
func Reroute(ctx context.Context, tx Tx, o store.OrderState, change func(*store.Route) error) error {
	routes, err := tx.Routes(ctx, o)
	if err != nil {
		return err
	}
	for _, r := range routes {
		if err := change(r); err != nil {
			return err
		}
		if r.Changed() && r.Busy() {
			if err := tx.Wake(ctx, store.Timer{What: store.TimerDelivery, OrderID: o.ID, Part: r.ReceiverID}); err != nil {
				return err
			}
		}
		if err := tx.SaveRoute(ctx, o, r); err != nil {
			return err
		}
	}
	return nil
}

// Cancel undoes an order without its caller: it gives the stock back, voids
// the tickets, and flags the caller to be told the reason. A repeat changes nothing.
func Cancel(ctx context.Context, tx Tx, o store.OrderState, actor, reason string, at time.Time) error {
	if o.Status == store.StatusCancelled {
		return nil
	}
	if err := tx.LockBranch(ctx, o.Branch); err != nil {
		return err
	}
	if _, err := Hold(ctx, tx, &o, nil, o.WantedAt, at); err != nil {
		return err
	}
	o.Status = store.StatusCancelled
	if err := Change(ctx, tx, &o, actor, at); err != nil {
		return err
	}
	return TellCaller(ctx, tx, o, reason)
}

// TellCaller flags an order's caller to be told, in place of any older news.
func TellCaller(ctx context.Context, tx Tx, o store.OrderState, reason string) error {
	if err := tx.Withdraw(ctx, o.ID, store.TaskTellCaller); err != nil {
		return err
	}
	return tx.Raise(ctx, store.Task{
		Key: fmt.Sprintf("tell/%s/%d/%s", o.ID, o.Version, reason), Branch: o.Branch, Kind: store.TaskTellCaller, Reason: reason,
		OrderID: o.ID, Revision: o.Revision, CallID: o.CallID,
	})
}
