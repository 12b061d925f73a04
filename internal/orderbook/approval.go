package orderbook

import (
	"context"
	"fmt"
	"slices"

	"voiced/internal/branch"
	"voiced/internal/dispatch"
	"voiced/internal/store"
)

// AskApproval raises task for the order as it stands, and starts its timer.
func AskApproval(ctx context.Context, tx Tx, o store.OrderState, rules branch.Approval, task store.Task) error {
	task.Branch, task.Kind, task.Rules = o.Branch, store.TaskApproval, rules.Version()
	task.OrderID, task.Revision, task.CallID = o.ID, o.Revision, o.CallID
	if err := tx.Raise(ctx, task); err != nil {
		return err
	}
	return tx.Wake(ctx, store.Timer{What: store.TimerApproval, OrderID: o.ID})
}

// Recall puts an approved order back to the managers if the rules have changed
// since, it needs approval under the new ones, and nobody has acted on it yet.
// It reports whether it did, which leaves routes out of date.
func Recall(ctx context.Context, tx Tx, o store.OrderState, routes []*store.Route) (bool, error) {
	if o.Status != store.StatusNew || slices.ContainsFunc(routes, func(r *store.Route) bool {
		return slices.ContainsFunc(r.Parcels, func(p dispatch.Parcel) bool { return p.Revision == o.Revision && !p.Unsent() })
	}) {
		return false, nil
	}
	approved, found, err := tx.Approved(ctx, o)
	if err != nil || !found {
		return false, err
	}
	b, err := tx.Snapshot(ctx, o.Branch)
	if err != nil || b.Approval.Version() == approved.Rules || !b.Approval.Needed(approved.Total) {
		return false, err
	}
	o.Status = store.StatusPending
	if err := Change(ctx, tx, &o, "system", tx.Now()); err != nil {
		return false, err
	}
	ask := store.Task{Key: fmt.Sprintf("approval/%s/recalled/%d", o.ID, o.Version), Digest: approved.Digest, DueAt: tx.Now().Add(b.Approval.Within())}
	if err := AskApproval(ctx, tx, o, b.Approval, ask); err != nil {
		return false, err
	}
	return true, TellCaller(ctx, tx, o, store.ReasonUndecided)
}
