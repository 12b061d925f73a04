package kitchen

import (
	"context"
	"fmt"

	"voiced/internal/orderbook"
	"voiced/internal/store"
	"voiced/order"
)

// Settle finds out whether a placement that gave ErrUnknown was committed, and
// raises a task that says which. It never places the order: by now the caller
// may have given it to a person. It is safe to repeat.
func (k *Kitchen) Settle(ctx context.Context, p order.Placement) error {
	return k.book.Transact(ctx, func(tx orderbook.Tx) error {
		// The commit in doubt held this lock until it ended, so the look is final.
		if err := tx.LockOrder(ctx, p.OrderID); err != nil {
			return err
		}
		first, found, err := tx.Answer(ctx, keyOf(p.OrderID, p.Revision))
		if err != nil {
			return err
		}
		task := store.Task{
			Key: fmt.Sprintf("uncertain/%s/%d/%s", p.OrderID, p.Revision, p.CallID), Branch: p.Branch, Kind: store.TaskUncertain,
			Reason: store.ReasonNotCommitted, Detail: "the order", OrderID: p.OrderID, Revision: p.Revision, CallID: p.CallID,
		}
		if found && first.Digest == p.Digest {
			task.Reason = store.ReasonCommitted
		}
		if p.Cancel {
			task.Detail = "the cancellation"
		} else if p.Revision > 1 {
			task.Detail = "the change"
		}
		return tx.Raise(ctx, task)
	})
}
