package callback

import (
	"context"
	"errors"

	"voiced/internal/dialog"
	"voiced/internal/store"
	"voiced/kitchen"
	"voiced/order"
)

// Contested is the ledger of a call that others may get ahead of: another node
// with the call itself, or another call with its order.
type Contested struct{ dialog.Ledger }

// Append takes a fenced end for no fault.
func (l Contested) Append(ctx context.Context, records ...order.Record) error {
	err := l.Ledger.Append(ctx, records...)
	if errors.Is(err, store.ErrFenced) && records[0].Input.Kind == order.InputEnd {
		return nil // the call has not ended after all
	}
	return err
}

// Place turns a conflict into a refusal, which the caller is told.
func (l Contested) Place(ctx context.Context, p order.Placement, records func(order.Outcome) []order.Record) (order.Outcome, error) {
	outcome, err := l.Ledger.Place(ctx, p, records)
	if errors.Is(err, kitchen.ErrConflict) {
		outcome = order.Outcome{Status: order.OutcomeRefused, Refusal: order.Refusal{Reason: order.RefusedElsewhere}}
		err = l.Ledger.Append(ctx, records(outcome)...)
	}
	return outcome, err
}
