package kitchen

import (
	"context"
	"fmt"
	"time"

	"voiced/internal/branch"
	"voiced/internal/orderbook"
	"voiced/internal/store"
	"voiced/order"
)

// PlaceAs is Place for a member of staff, who is logged in place of a caller's
// yes. The call that p names is not written to, and may be going on: whichever
// of the two places a revision second gets ErrConflict.
func (k *Kitchen) PlaceAs(ctx context.Context, actor string, p order.Placement) (order.Outcome, error) {
	if err := branch.CheckStaff(actor); err != nil {
		return order.Outcome{}, err
	}
	return k.Place(ctx, staffLog{actor, p.CallID, p.Branch}, p, func(order.Outcome) []order.Record { return nil })
}

// staffLog stands in the place of a call's log, and is given no records.
type staffLog struct{ actor, callID, branchID string }

func (l staffLog) CallID() string                              { return l.callID }
func (l staffLog) BranchID() string                            { return l.branchID }
func (staffLog) Append(context.Context, ...order.Record) error { return nil }

// actor is who a placement is by.
func (p *placing) actor() string {
	if staff, ok := p.log.(staffLog); ok {
		return staff.actor
	}
	return string(order.ActorCaller)
}

// account writes the outcome to the call's log, or to that of staff actions.
func (p *placing) account(ctx context.Context, tx orderbook.Tx) error {
	if _, ok := p.log.(staffLog); !ok {
		return tx.Append(ctx, p.log, p.record(p.outcome)...)
	}
	return tx.Log(ctx, store.Action{
		Branch: p.Branch, Actor: p.actor(), Action: "place_order", Subject: p.OrderID,
		Detail: fmt.Sprintf("revision %d", p.Revision), Refusal: string(p.outcome.Refusal.Reason),
	})
}

// Postpone makes an order due later, for a member of staff who saw it at
// version. For one that is already late, the time counts from now.
func (k *Kitchen) Postpone(ctx context.Context, branchID, orderID string, version int, by time.Duration, actor string) error {
	if err := branch.CheckStaff(actor); err != nil {
		return err
	}
	if by <= 0 {
		return fmt.Errorf("an order cannot be postponed by %s", by)
	}
	return k.book.Transact(ctx, func(tx orderbook.Tx) error {
		o, err := lockSeen(ctx, tx, branchID, orderID, version)
		if err != nil {
			return err
		}
		if o.Status != store.StatusNew && o.Status != store.StatusPreparing {
			return fmt.Errorf("%w: it is %s", ErrConflict, o.Status)
		}
		now := tx.Now()
		if o.ReadyAt.Before(now) {
			o.ReadyAt = now
		}
		o.ReadyAt = o.ReadyAt.Add(by)
		return orderbook.Save(ctx, tx, &o, actor, now)
	})
}

// SendNow gives an upcoming order to the kitchen before its time, for a member
// of staff who saw it at version. It is due when it was.
func (k *Kitchen) SendNow(ctx context.Context, branchID, orderID string, version int, actor string) error {
	if err := branch.CheckStaff(actor); err != nil {
		return err
	}
	return k.book.Transact(ctx, func(tx orderbook.Tx) error {
		o, err := lockSeen(ctx, tx, branchID, orderID, version)
		if err != nil {
			return err
		}
		if !o.Upcoming || o.Status != store.StatusNew {
			return fmt.Errorf("%w: it is not waiting for its time", ErrConflict)
		}
		return sendNow(ctx, tx, o, actor)
	})
}

func sendNow(ctx context.Context, tx orderbook.Tx, o store.OrderState, actor string) error {
	b, err := tx.Snapshot(ctx, o.Branch)
	if err != nil {
		return err
	}
	return orderbook.Send(ctx, tx, &o, b.Branch, actor, tx.Now())
}

// lockSeen returns an order of the kitchen's, if it is still as someone saw it.
func lockSeen(ctx context.Context, tx orderbook.Tx, branchID, orderID string, version int) (store.OrderState, error) {
	if err := tx.LockOrder(ctx, orderID); err != nil {
		return store.OrderState{}, err
	}
	o, err := tx.OrderState(ctx, orderID)
	switch {
	case err != nil:
	case o.Branch != branchID:
		err = store.ErrNoOrder
	case o.Status == store.StatusPending:
		err = fmt.Errorf("%w: it waits for a manager's approval or for payment", ErrConflict)
	case o.Version != version:
		err = fmt.Errorf("%w: it is at version %d, not %d", ErrConflict, o.Version, version)
	}
	return o, err
}
