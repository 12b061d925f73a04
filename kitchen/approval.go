package kitchen

import (
	"context"
	"errors"
	"fmt"

	"voiced/internal/branch"
	"voiced/internal/orderbook"
	"voiced/internal/store"
)

// ErrForbidden is for a decision by someone who is not one of the branch's managers.
var ErrForbidden = errors.New("only one of the branch's managers can decide")

// Approve places the order that an approval task is for, or has its payment link sent.
//
// A task binds one cart and one version of the rules. If either has changed,
// the answer is ErrConflict, and an order that still waits has a new task. That
// and ErrForbidden are logged as refusals. The same decision again changes nothing.
func (k *Kitchen) Approve(ctx context.Context, branchID string, taskID int64, manager string) error {
	return k.decide(ctx, branchID, taskID, manager, true)
}

// Reject cancels the order that an approval task is for, on Approve's terms.
func (k *Kitchen) Reject(ctx context.Context, branchID string, taskID int64, manager string) error {
	return k.decide(ctx, branchID, taskID, manager, false)
}

func (k *Kitchen) decide(ctx context.Context, branchID string, taskID int64, manager string, approve bool) error {
	var refusal error // which must commit, so the transaction does not return it
	err := k.book.Transact(ctx, func(tx orderbook.Tx) error {
		task, err := tx.LockTask(ctx, branchID, taskID)
		if err != nil {
			return err
		}
		if task.Kind != store.TaskApproval {
			return fmt.Errorf("%w: task %d is not an approval", ErrConflict, taskID)
		}
		if err := tx.LockBranch(ctx, branchID); err != nil { // so that the rules hold until the commit
			return err
		}
		b, err := tx.Snapshot(ctx, branchID)
		if err != nil {
			return err
		}
		o, err := tx.OrderState(ctx, task.OrderID)
		if err != nil {
			return err
		}

		entry := task.Action(manager, "reject")
		if approve {
			entry.Action = "approve"
		}
		entry.Detail = fmt.Sprintf("order %s revision %d digest %s rules %q", o.ID, task.Revision, task.Digest, task.Rules)
		switch {
		case !b.Approval.MayDecide(manager):
			entry.Refusal, refusal = "not_a_manager", ErrForbidden
		case o.Revision != task.Revision:
			entry.Refusal, refusal = "cart_changed", fmt.Errorf("%w: the caller has changed or cancelled it", ErrConflict)
		case task.State == store.TaskResolved && task.TakenBy == manager && approve == (o.Status != store.StatusCancelled):
			return nil
		case o.Status != store.StatusPending || task.State == store.TaskResolved:
			entry.Refusal, refusal = "already_decided", fmt.Errorf("%w: it has already been decided", ErrConflict)
		case task.Rules != b.Approval.Version() || !task.Waiting():
			entry.Refusal, refusal = "rules_changed", fmt.Errorf("%w: the rules for approval are new, so it has a new task", ErrConflict)
			err = askAgain(ctx, tx, o, b.Approval, task)
		default:
			err = conclude(ctx, tx, o, b, task, manager, approve)
		}
		if err != nil {
			return err
		}
		return tx.Log(ctx, entry)
	})
	if err != nil {
		return err
	}
	return refusal
}

func conclude(ctx context.Context, tx orderbook.Tx, o store.OrderState, b branch.Snapshot, task store.Task, manager string, approve bool) error {
	if err := tx.Resolve(ctx, task.ID, manager); err != nil {
		return err
	}
	now := tx.Now()
	if !approve {
		return orderbook.Cancel(ctx, tx, o, manager, store.ReasonRejected, now)
	}
	terms, err := orderbook.TermsOf(ctx, tx, o, b, orderbook.Sale{Total: task.Total, HasPhone: task.Phone != "", ByStaff: task.Reason == reasonStaffOrder})
	if err != nil {
		return err
	} else if terms == orderbook.ByLink { // whose text is the caller's news
		if err := tx.Withdraw(ctx, o.ID, store.TaskTellCaller); err != nil {
			return err
		}
		return tx.AwaitPayment(ctx, o, now, now.Add(b.Payment.Within()))
	}
	if err := orderbook.Admit(ctx, tx, &o, b, manager, now); err != nil {
		return err
	}
	return orderbook.TellCaller(ctx, tx, o, store.ReasonApproved)
}

// askAgain replaces a task with one under the new rules. The caller was promised the same time.
func askAgain(ctx context.Context, tx orderbook.Tx, o store.OrderState, rules branch.Approval, old store.Task) error {
	if !old.Waiting() {
		return nil
	}
	if err := tx.Withdraw(ctx, o.ID, store.TaskApproval); err != nil {
		return err
	}
	return orderbook.AskApproval(ctx, tx, o, rules, store.Task{
		Key: fmt.Sprintf("approval/%s/after/%d", o.ID, old.ID), Digest: old.Digest, DueAt: old.DueAt, Escalated: old.Escalated,
		Reason: old.Reason, Detail: old.Detail,
	})
}
