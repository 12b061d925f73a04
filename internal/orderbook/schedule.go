package orderbook

import (
	"context"
	"slices"
	"time"

	"voiced/internal/branch"
	"voiced/internal/dispatch"
	"voiced/internal/store"
)

// squeeze is how far the quote may have outgrown a time that a caller was read back, and the time still stand.
const squeeze = 10 * time.Minute

// Schedule gives an order its due time by its WantedAt and Journey, says whether
// it is upcoming, and gives it a ticket number if it has none. It saves nothing,
// and needs the branch's lock.
func Schedule(ctx context.Context, tx Tx, o *store.OrderState, b branch.Snapshot, at time.Time) (err error) {
	load := b.Load
	if o.Version > 0 && !o.SentAt.IsZero() && !o.Upcoming { // it does not wait behind itself
		load = max(load-1, 0)
	}
	soonest := at.Add(b.WaitUnder(load) + o.Journey)
	o.ReadyAt, o.Upcoming = soonest, o.WantedAt.After(soonest)
	if o.WantedAt.After(soonest.Add(-squeeze)) && o.WantedAt.After(at) {
		o.ReadyAt = o.WantedAt
	}
	o.ReadyAt = o.ReadyAt.UTC().Truncate(time.Microsecond) // as PostgreSQL keeps it
	if o.Number == 0 {
		if o.Upcoming { // it is numbered with the day on which it is made
			at = o.ReadyAt.Add(-o.Journey)
		}
		day, _ := b.BusinessDay(at)
		o.Day = day.Format(time.DateOnly)
		o.Number, err = tx.NextNumber(ctx, o.Branch, o.Day)
	}
	return err
}

// Admit places an order that was pending: it is timed from now, and sent or kept for later. It needs the branch's lock.
func Admit(ctx context.Context, tx Tx, o *store.OrderState, b branch.Snapshot, actor string, now time.Time) error {
	if err := Schedule(ctx, tx, o, b, now); err != nil {
		return err
	}
	o.Status = store.StatusNew
	return Enter(ctx, tx, o, b.Branch, actor, now)
}

// Enter is Change for an order that was just scheduled or sent. It starts the timer that moves it on by the clock, if any does.
func Enter(ctx context.Context, tx Tx, o *store.OrderState, b branch.Branch, actor string, at time.Time) error {
	if o.Status == store.StatusNew && !o.Upcoming && o.SentAt.IsZero() {
		o.SentAt = at.UTC().Truncate(time.Microsecond)
	}
	if err := Change(ctx, tx, o, actor, at); err != nil {
		return err
	}
	if o.Status == store.StatusPending || o.Status == store.StatusCancelled || !o.Upcoming && !b.Paper.On() {
		return nil
	}
	return tx.Wake(ctx, store.Timer{What: store.TimerClock, OrderID: o.ID})
}

// Send gives an upcoming order to the kitchen.
func Send(ctx context.Context, tx Tx, o *store.OrderState, b branch.Branch, actor string, now time.Time) error {
	o.Upcoming, o.SentAt = false, now.UTC().Truncate(time.Microsecond)
	return Enter(ctx, tx, o, b, actor, now)
}

// Withhold takes back the ticket of an upcoming order from a receiver that
// seemed to have an earlier one when the time was changed, and turns out not to.
func Withhold(o store.OrderState, r *store.Route, now time.Time) {
	unsent := func(p dispatch.Parcel) bool { return p.Revision == o.Revision && p.Unsent() }
	if o.Upcoming && o.Status == store.StatusNew && !mayHave(r) && slices.ContainsFunc(r.Parcels, unsent) {
		r.Hold(o.Revision, now)
	}
}

// mayHave reports whether the receiver has a ticket, or may be getting one.
func mayHave(r *store.Route) bool {
	return slices.ContainsFunc(r.Parcels, func(p dispatch.Parcel) bool {
		return p.Reached || p.State == dispatch.Sending || p.State == dispatch.Asking
	})
}

// Delivered reports whether some receiver has the order's latest revision, and
// whether any still lacks it. A ticket that a person has seen to counts as had.
func Delivered(ctx context.Context, tx Tx, o store.OrderState) (some, lacking bool, err error) {
	routes, err := tx.Routes(ctx, o)
	for _, r := range routes {
		for _, p := range r.Parcels {
			switch {
			case p.Revision != o.Revision:
			case p.State == dispatch.Accepted || p.State == dispatch.Handled:
				some = true
			default:
				lacking = true
			}
		}
	}
	return some, lacking, err
}
