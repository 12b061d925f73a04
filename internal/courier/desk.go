package courier

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"time"

	"voiced/internal/dispatch"
	"voiced/internal/orderbook"
	"voiced/internal/store"
	"voiced/kitchen/delivery"
)

// Desk holds the transactions on routes and tasks, wherever orders are kept.
type Desk struct {
	Orders orderbook.Book
	Log    *slog.Logger
}

// Change is Book's.
func (d Desk) Change(ctx context.Context, orderID, receiverID string, change func(*dispatch.Route) int) (contents delivery.Order, err error) {
	var effects []dispatch.Effect
	err = d.onOrder(ctx, orderID, func(tx orderbook.Tx, o store.OrderState) error {
		routes, err := tx.Routes(ctx, o)
		if err != nil {
			return err
		}
		if recalled, err := orderbook.Recall(ctx, tx, o, routes); err != nil {
			return err
		} else if recalled {
			if o, err = tx.OrderState(ctx, orderID); err != nil {
				return err
			}
			if routes, err = tx.Routes(ctx, o); err != nil {
				return err
			}
		}
		i := slices.IndexFunc(routes, func(r *store.Route) bool { return r.ReceiverID == receiverID })
		if i < 0 {
			return store.ErrNoReceiver
		}
		orderbook.Withhold(o, routes[i], tx.Now())
		if revision := change(&routes[i].Route); revision != 0 {
			if contents, err = tx.Contents(ctx, o, revision); err != nil {
				return err
			}
		}
		if err := tx.SaveRoute(ctx, o, routes[i]); err != nil {
			return err
		}
		effects = routes[i].Effects
		if slices.ContainsFunc(effects, func(e dispatch.Effect) bool { return e.Kind == dispatch.Cancel }) {
			return orderbook.Cancel(ctx, tx, o, "receiver:"+receiverID, store.ReasonRefused, tx.Now())
		}
		return nil
	})
	for _, e := range effects {
		if err == nil && e.Kind != dispatch.Clear {
			d.Log.Error("a delivery needs a person", "order", orderID, "receiver", receiverID, "state", e.Parcel.State, "detail", e.Parcel.Detail)
		}
	}
	return contents, err
}

// Delay keeps an order's tickets that have not been tried from going for wait, in
// place of any earlier Delay, so zero lets them go. Timing.MaxDelay bounds the
// total. It reports whether there were any.
func (d Desk) Delay(ctx context.Context, orderID string, wait time.Duration) (unsent bool, err error) {
	err = d.onOrder(ctx, orderID, func(tx orderbook.Tx, o store.OrderState) error {
		return orderbook.Reroute(ctx, tx, o, func(r *store.Route) error {
			r.Delay(tx.Now().Add(wait))
			unsent = unsent || r.Changed()
			return nil
		})
	})
	return unsent, err
}

// Escalate marks an approval that is overdue, and has its caller told so. It decides nothing.
func (d Desk) Escalate(ctx context.Context, timer store.Timer) (next time.Time, err error) {
	err = d.onOrder(ctx, timer.OrderID, func(tx orderbook.Tx, o store.OrderState) error {
		task, err := tx.Approval(ctx, o.ID)
		switch {
		case errors.Is(err, store.ErrNoTask) || task.Escalated:
			return nil
		case err != nil:
			return err
		case tx.Now().Before(task.DueAt):
			next = task.DueAt
			return nil
		}
		d.Log.Warn("an approval is overdue", "order", o.ID, "task", task.ID)
		if err := tx.Escalate(ctx, task.ID); err != nil {
			return err
		}
		return orderbook.TellCaller(ctx, tx, o, store.ReasonUndecided)
	})
	return next, err
}

// transactionTimeout frees a worker from a database that has gone silent.
const transactionTimeout = 5 * time.Second

func (d Desk) onOrder(ctx context.Context, orderID string, work func(orderbook.Tx, store.OrderState) error) error {
	ctx, cancel := context.WithTimeout(ctx, transactionTimeout)
	defer cancel()
	return d.Orders.Transact(ctx, func(tx orderbook.Tx) error {
		if err := tx.LockOrder(ctx, orderID); err != nil {
			return err
		}
		o, err := tx.OrderState(ctx, orderID)
		if err != nil {
			return err
		}
		return work(tx, o)
	})
}
