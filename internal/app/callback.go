package app

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"time"

	"voiced/internal/branch"
	"voiced/internal/dialog"
	"voiced/internal/store"
	"voiced/kitchen"
	"voiced/order"
	"voiced/telephony"
)

const (
	// cartLife is how long an open cart is offered again.
	cartLife      = 15 * time.Minute
	lookUpTimeout = time.Second
)

var stages = map[store.Status]order.Stage{
	store.StatusPending: order.StagePending, store.StatusNew: order.StagePlaced, store.StatusPreparing: order.StagePreparing,
	store.StatusReady: order.StageReady, store.StatusDone: order.StageDone, store.StatusCancelled: order.StageCancelled,
}

// earlier returns what a caller left behind, or nil. A call goes on without it.
func (a *App) earlier(ctx context.Context, b branch.Branch, info telephony.Info, log *slog.Logger) *order.Earlier {
	// A forwarder may put its own number in place of the caller's.
	if !b.Personal(info.From) || branch.SameNumber(info.From, info.To) || branch.SameNumber(info.From, info.ForwardedFrom) {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, lookUpTimeout)
	defer cancel()
	past, err := a.store.Past(ctx, b.ID, info.From, time.Now().Add(-cartLife))
	switch {
	case err != nil:
		log.Warn("the caller's earlier order could not be looked up", "error", err)
		return nil
	case past.Order == nil:
		return a.openCart(ctx, past.Recent)
	}
	e := earlierOf(*past.Order)
	stated := dialog.Fold(past.OrderLog).Allergies // which alone name each allergen
	for _, words := range past.Order.Allergies {
		before := len(e.Allergies)
		for _, allergy := range stated {
			if allergy.Words.Text == words {
				e.Allergies = append(e.Allergies, allergy)
			}
		}
		if len(e.Allergies) == before {
			e.Allergies = append(e.Allergies, order.Allergy{Words: order.Private{Text: words}})
		}
	}
	return e
}

func earlierOf(o store.Order) *order.Earlier {
	return &order.Earlier{
		OrderID: o.ID, Stage: stages[o.Status], Revision: o.Revision, Number: o.Number, ReadyAt: o.ReadyAt,
		Lines: o.Lines, Name: order.Private{Text: o.Name}, Phone: order.Private{Text: o.Phone},
	}
}

// openCart looks back through a caller's recent calls, past any in which
// nothing happened, for a cart that nobody has dealt with.
func (a *App) openCart(ctx context.Context, recent []store.PastCall) *order.Earlier {
	for _, c := range recent {
		s := dialog.Fold(c.Records)
		switch {
		case c.Taken || c.Ordered || s.Placed != nil || s.Ending == order.EndHandoff || s.Handoff == order.HandoffUncertain:
			return nil
		case len(s.Cart) == 0 && settled(c.Records):
			return nil
		case len(s.Cart) == 0:
			continue
		case s.Ending == "" && a.leases.Holder(ctx, callLease(c.ID)) != "":
			return nil // that call is still going on
		case slices.ContainsFunc(recent, func(o store.PastCall) bool { return o.Ordered && dialog.Fold(o.Records).OrderID == s.OrderID }):
			return nil
		}
		return &order.Earlier{OrderID: s.OrderID, Stage: order.StageCart, Lines: s.Cart.Lines(), Name: s.Name, Phone: s.Phone, Allergies: s.Allergies}
	}
	return nil
}

// settled reports whether a call took up or turned down what it was offered.
func settled(records []order.Record) bool {
	return slices.ContainsFunc(records, func(r order.Record) bool {
		return slices.ContainsFunc(r.Events, func(e order.Event) bool { return e.Kind == order.EventPassed || e.Kind == order.EventAdopted })
	})
}

// finder looks orders up by their tickets' numbers.
func (a *App) finder(branchID string, log *slog.Logger) func(context.Context, int) *order.Earlier {
	return func(ctx context.Context, number int) *order.Earlier {
		ctx, cancel := context.WithTimeout(ctx, lookUpTimeout)
		defer cancel()
		o, err := a.store.OrderByNumber(ctx, branchID, number)
		if err == nil {
			return earlierOf(o)
		} else if !errors.Is(err, store.ErrNoOrder) {
			log.Warn("an order could not be looked up by its number", "error", err)
		}
		return nil
	}
}

// contested is the ledger of a call that others may get ahead of: another node
// with the call itself, or another call with its order.
type contested struct{ dialog.Ledger }

func (l contested) Append(ctx context.Context, records ...order.Record) error {
	err := l.Ledger.Append(ctx, records...)
	if errors.Is(err, store.ErrFenced) && records[0].Input.Kind == order.InputEnd {
		return nil // the call has not ended after all
	}
	return err
}

func (l contested) Place(ctx context.Context, p order.Placement, records func(order.Outcome) []order.Record) (order.Outcome, error) {
	outcome, err := l.Ledger.Place(ctx, p, records)
	if errors.Is(err, kitchen.ErrConflict) {
		outcome = order.Outcome{Status: order.OutcomeRefused, Refusal: order.Refusal{Reason: order.RefusedElsewhere}}
		err = l.Ledger.Append(ctx, records(outcome)...)
	}
	return outcome, err
}
