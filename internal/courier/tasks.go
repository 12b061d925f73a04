package courier

import (
	"context"
	"errors"
	"time"

	"voiced/internal/orderbook"
	"voiced/internal/store"
)

// ErrWrongAction is for a task that cannot be closed in the way that was asked.
var ErrWrongAction = errors.New("an approval is approved or rejected, a stuck delivery is retried or resolved, and any other task is resolved")

// Retry sends a dead letter, or a ticket that needs checking, again under its key.
func (d Desk) Retry(ctx context.Context, branchID string, taskID int64, actor string) error {
	return d.closeTask(ctx, branchID, taskID, actor, "retry", (*store.Route).Retry)
}

// Resolve closes a task that actor has seen to. An approval needs a decision instead.
func (d Desk) Resolve(ctx context.Context, branchID string, taskID int64, actor string) error {
	return d.closeTask(ctx, branchID, taskID, actor, "resolve", func(r *store.Route, key string, _ time.Time) error {
		r.Handle(key)
		return nil
	})
}

func (d Desk) closeTask(ctx context.Context, branchID string, taskID int64, actor, action string, unstick func(r *store.Route, key string, now time.Time) error) error {
	return d.Orders.Transact(ctx, func(tx orderbook.Tx) error {
		task, err := tx.LockTask(ctx, branchID, taskID)
		if err != nil {
			return err
		}
		if task.Kind == store.TaskApproval || action == "retry" && task.DeliveryKey == "" {
			return ErrWrongAction
		}
		if err := task.Free(actor); err != nil {
			return err
		}
		if err := tx.Log(ctx, task.Action(actor, action)); err != nil {
			return err
		}
		if err := tx.Resolve(ctx, taskID, actor); err != nil || task.DeliveryKey == "" {
			return err
		}
		o, err := tx.OrderState(ctx, task.OrderID)
		if err != nil {
			return err
		}
		return orderbook.Reroute(ctx, tx, o, func(r *store.Route) error {
			if r.ReceiverID != task.ReceiverID {
				return nil
			}
			return unstick(r, task.DeliveryKey, tx.Now())
		})
	})
}
