// Package callback joins a call to what came before it: it finds what the
// caller's earlier calls left behind, and settles two calls' claims to one order.
package callback

import (
	"context"
	"slices"
	"time"

	"voiced/internal/dialog"
	"voiced/internal/store"
	"voiced/order"
)

// cartLife is how long an open cart is offered again.
const cartLife = 15 * time.Minute

// Calls knows of the calls that have been made.
type Calls interface {
	Past(ctx context.Context, branchID, number string, since time.Time) (store.Past, error)
	// Live reports whether a node shows signs of holding a call.
	Live(ctx context.Context, callID string) bool
	// Fence makes the writes of whichever node had a call fail.
	Fence(ctx context.Context, callID string) error
}

var stages = map[store.Status]order.Stage{
	store.StatusPending: order.StagePending, store.StatusNew: order.StagePlaced, store.StatusPreparing: order.StagePreparing,
	store.StatusReady: order.StageReady, store.StatusDone: order.StageDone, store.StatusCancelled: order.StageCancelled,
}

// Earlier returns what a number's calls have left behind, or nil.
func Earlier(ctx context.Context, calls Calls, branchID, number string, now time.Time) (*order.Earlier, error) {
	past, err := calls.Past(ctx, branchID, number, now.Add(-cartLife))
	if err != nil {
		return nil, err
	}
	// A frozen node may still hold a yes. It must not place it once the caller has been told how things stand.
	for _, c := range past.Recent {
		if awaitsYes(c) && !calls.Live(ctx, c.ID) {
			if err := calls.Fence(ctx, c.ID); err != nil {
				return nil, err
			}
			if past, err = calls.Past(ctx, branchID, number, now.Add(-cartLife)); err != nil {
				return nil, err
			}
		}
	}
	if past.Order == nil {
		return openCart(ctx, calls, past.Recent), nil
	}
	return unfinished(past), nil
}

func awaitsYes(c store.PastCall) bool {
	s := dialog.Fold(c.Records)
	return s.Ending == "" && slices.Contains([]order.QuestionKind{order.AskConfirm, order.AskSecond, order.AskCancel}, s.Asked.Kind)
}

func unfinished(past store.Past) *order.Earlier {
	e := Of(*past.Order)
	call := dialog.Fold(past.OrderLog)
	if p := call.Placed; p != nil && e.Stage == order.StagePending && p.Outcome.DecideBy.IsZero() {
		e.PayBy = p.Outcome.PayBy
	}
	stated := call.Allergies // which alone name each allergen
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

// Of returns an order as a call is told of it.
func Of(o store.Order) *order.Earlier {
	e := &order.Earlier{
		OrderID: o.ID, Stage: stages[o.Status], Revision: o.Revision, Number: o.Number, ReadyAt: o.ReadyAt,
		Lines: o.Lines, Name: order.Private{Text: o.Name}, Phone: order.Private{Text: o.Phone},
	}
	if o.Delivery {
		e.Plan = dialog.SavedAddress(o.Address)
	}
	e.Plan.At, e.Plan.SavedNote = o.WantedAt, order.Private{Text: o.Note}
	if o.Texts {
		e.Plan.Texts = order.ConsentGiven
	}
	if len(o.Charges) > 0 {
		e.Bill = &order.Bill{Subtotal: o.Total, Charges: o.Charges, Total: o.Total}
		for _, c := range o.Charges {
			if c.Kind != order.ChargeTaxIncluded {
				e.Bill.Subtotal -= c.Amount
			}
		}
	}
	return e
}

// carried is what a later call takes over of a cart's plan: only what was settled, and nothing to be said aloud.
func carried(p order.Plan) order.Plan {
	kept := order.Plan{Way: p.Way, At: p.At, SavedNote: order.Private{Text: dialog.Notes(p)}, Texts: p.Texts}
	if p.Checked && p.Street.Text != "" {
		kept.Street, kept.Postcode, kept.Checked, kept.SavedAddress = p.Street, p.Postcode, true, true
	}
	return kept
}

// openCart looks back through a caller's recent calls, past any in which
// nothing happened, for a cart that nobody has dealt with.
func openCart(ctx context.Context, calls Calls, recent []store.PastCall) *order.Earlier {
	for _, c := range recent {
		s := dialog.Fold(c.Records)
		switch {
		case c.Taken || c.Ordered || s.Placed != nil || s.Ending == order.EndHandoff || s.Handoff == order.HandoffUncertain:
			return nil
		case len(s.Cart) == 0 && settled(c.Records):
			return nil
		case len(s.Cart) == 0:
			continue
		case s.Ending == "" && calls.Live(ctx, c.ID):
			return nil // that call is still going on
		case slices.ContainsFunc(recent, func(o store.PastCall) bool { return o.Ordered && dialog.Fold(o.Records).OrderID == s.OrderID }):
			return nil
		}
		return &order.Earlier{OrderID: s.OrderID, Stage: order.StageCart, Lines: s.Cart.Lines(), Name: s.Name, Phone: s.Phone, Allergies: s.Allergies, Plan: carried(s.Plan)}
	}
	return nil
}

// settled reports whether a call took up or turned down what it was offered.
func settled(records []order.Record) bool {
	return slices.ContainsFunc(records, func(r order.Record) bool {
		return slices.ContainsFunc(r.Events, func(e order.Event) bool { return e.Kind == order.EventPassed || e.Kind == order.EventAdopted })
	})
}
