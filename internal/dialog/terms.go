package dialog

import (
	"cmp"
	"reflect"
	"slices"
	"time"

	"voiced/internal/branch"
	"voiced/order"
	"voiced/orderfsm"
)

// decide runs an input through the machine, under the branch's terms for the
// order that the input leads to. A turn may itself give the time or the postcode
// that those depend on, and is then run again: the machine has no effects.
func (d *Dialog) decide(s *step, in order.Input) {
	run := func() {
		s.record.Input = in
		s.after.state, s.record.Events, s.effects = d.cfg.Agent.machine.Step(s.from, in)
	}
	if in.Kind != order.InputStart && in.Kind != order.InputTurn && in.Kind != order.InputResume {
		run()
		return
	}
	before := s.before.state
	// retake puts the terms for a state in the input, and reports whether they differ from what it had.
	retake := func(state orderfsm.State) bool {
		terms := d.terms(s, state, in)
		if reflect.DeepEqual(&terms, cmp.Or(in.Terms, &before.Terms)) {
			return false
		}
		if in.Terms = &terms; reflect.DeepEqual(terms, before.Terms) {
			in.Terms = nil
		}
		return true
	}
	moved := func(from orderfsm.State) bool {
		now := s.after.state
		gone := in.SoldOut
		in.SoldOut = d.soldOut(now, in.At)
		return (now.Plan != from.Plan || now.Phone != from.Phone) && retake(now) || !slices.Equal(gone, in.SoldOut)
	}
	retake(before)
	run()
	if in.Kind == order.InputTurn {
		in.Slot = d.slot(before, s.after.state, in)
	}
	if first := s.after.state; moved(before) || in.Slot != nil {
		if run(); moved(first) {
			run()
		}
	}
}

// terms are the branch's rules for an order as it stands in state.
func (d *Dialog) terms(s *step, state orderfsm.State, in order.Input) order.Terms {
	b, plan, before := &d.branch, state.Plan, s.before.state
	at := cmp.Or(plan.At, in.At)
	t := order.Terms{
		Delivers: b.Delivery.Offered(), OffMenu: b.OffMenuAt(d.cfg.Agent.menu, at), Tariff: b.TariffAt(at),
		CanText: b.CanText && (state.Phone.IsZero() || b.Personal(state.Phone.Text)),
	}
	if plan.At.IsZero() && len(t.OffMenu) > 0 && len(before.Cart) > 0 {
		t.OffMenu = d.spareBegun(t.OffMenu, before.Cart, in.At)
	}
	if len(b.Counter.Upsells) > 0 {
		t.Upsells = b.Counter.Upsells
	}
	// The look-up has had the greeting to finish in, and only a turn with food in it waits for it.
	if b.Counter.MaxOpen > 0 && (before.Terms.Capped || slices.ContainsFunc(in.Intents, ordersFood)) {
		t.Capped = d.regular().Open >= b.Counter.MaxOpen
	}
	if b.Payment.Always {
		t.LinkFrom = 1
	} else if b.Payment.Over > 0 {
		t.LinkFrom = b.Payment.Over + 1
	}
	if zone, ok := d.zone(plan); ok {
		t.Zone = &order.Zone{Fee: zone.Fee, Minimum: zone.Minimum}
	}
	if plan.Delivery() && !plan.Street.IsZero() {
		t.Address = s.seal(joinAddress(plan.Street.Text, plan.Postcode.Text))
	}
	if !plan.SavedNote.IsZero() {
		t.Note = s.seal(Notes(plan))
	}
	// An order that was begun before closing is finished as one for now.
	if in.Closed && !b.PausedAt(in.At) && (len(before.Cart) == 0 || !before.Terms.Opens.IsZero()) {
		t.Opens = b.Resolve(order.When{Opening: true}, in.At, d.lead(plan)).At.UTC()
	}
	return t
}

// spareBegun takes out of off the cart's items whose mealtime has only just ended. The kitchen still takes those.
func (d *Dialog) spareBegun(off []string, cart order.Cart, now time.Time) (still []string) {
	offBefore := d.branch.OffMenuAt(d.cfg.Agent.menu, now.Add(-branch.FinishWithin))
	for _, sku := range off {
		if slices.Contains(offBefore, sku) || !slices.ContainsFunc(cart, func(e order.Entry) bool { return e.SKU == sku }) {
			still = append(still, sku)
		}
	}
	return still
}

// soldOut is what will still be sold out at the time that an order is for, or is about to be for.
func (d *Dialog) soldOut(state orderfsm.State, now time.Time) []string {
	if len(d.branch.Back) == 0 {
		return d.branch.SoldOut
	}
	plan := state.Plan
	if plan.Day != "" {
		return d.branch.SoldOutAt(cmp.Or(d.branch.Resolve(order.When{Day: plan.Day}, now, d.lead(plan)).At, now))
	}
	return d.branch.SoldOutAt(cmp.Or(plan.Offer.At, plan.At, state.Terms.Opens, now))
}

func ordersFood(i order.Intent) bool { return len(i.Lines)+len(i.Readings) > 0 }

func (d *Dialog) zone(plan order.Plan) (branch.Zone, bool) {
	if !plan.Delivery() || plan.Postcode.IsZero() {
		return branch.Zone{}, false
	}
	return d.branch.Delivery.ZoneOf(plan.Postcode.Text)
}

// journey is zero for a pickup. Until a delivery's zone is known, it is the shortest.
func (d *Dialog) journey(plan order.Plan) time.Duration {
	zones := d.branch.Delivery.Zones
	if !plan.Delivery() || len(zones) == 0 {
		return 0
	}
	zone, known := d.zone(plan)
	if !known {
		zone = slices.MinFunc(zones, func(a, b branch.Zone) int { return cmp.Compare(a.Journey(), b.Journey()) })
	}
	return zone.Journey()
}

// lead is how long an order would take to reach the caller, if it were placed now.
func (d *Dialog) lead(plan order.Plan) time.Duration { return d.branch.Quote() + d.journey(plan) }

// slack is by how much a time that was accepted may become too soon while the call goes on.
const slack = 5 * time.Minute

var misses = map[branch.Miss]order.RefusalReason{
	branch.MissSoon: order.RefusedTooSoon, branch.MissClosed: order.RefusedHours,
	branch.MissFar: order.RefusedTooFar, branch.MissNoLater: order.RefusedNoLater,
}

// slot fits to the hours the time that a turn asks for, or else the order's own
// if that can no longer be had. It is nil if there is nothing to decide.
func (d *Dialog) slot(before, after orderfsm.State, in order.Input) *order.Slot {
	plan := after.Plan
	var fit branch.Slot
	switch when, asked := d.when(spokenOf(before, after), in); {
	case asked && when.Now && in.Closed && after.Terms.Opens.IsZero() && len(before.Cart) > 0:
		return &order.Slot{} // begun before closing
	case asked:
		if when.Now && !after.Terms.Opens.IsZero() {
			when = order.When{Opening: true, Day: when.Day}
		}
		fit = d.branch.Resolve(when, in.At, d.lead(plan))
	case plan.At.IsZero() || plan.Offer.Miss != "" || plan.Untimed || after.KeepsHandover():
		return nil
	default:
		if d.branch.Fit(plan.At, in.At, max(0, d.lead(plan)-slack)).Miss == "" {
			return nil
		}
		if fit = d.branch.Fit(plan.At, in.At, d.lead(plan)); fit.Miss == "" {
			return nil
		}
	}
	switch {
	case fit.At.IsZero():
		return &order.Slot{Miss: order.RefusedClosed}
	case fit.Now:
		return &order.Slot{Miss: misses[fit.Miss]}
	}
	return &order.Slot{At: fit.At.UTC(), Miss: misses[fit.Miss]}
}

// spokenOf is the plan that a turn's words change: an earlier order's, if they are about that.
func spokenOf(before, after orderfsm.State) order.Plan {
	if e := after.Earlier; e != nil && before.Plan.At.IsZero() && before.Plan.Day == "" && before.OrderID != e.OrderID &&
		(after.OrderID == e.OrderID || after.Asked.Kind == order.AskOwner) {
		return e.Plan
	}
	return before.Plan
}

// when returns the last time that a turn names. One with no day is on the day that is being spoken of.
func (d *Dialog) when(plan order.Plan, in order.Input) (when order.When, ok bool) {
	day := plan.Day
	if at := cmp.Or(plan.Offer.At, plan.At); day == "" && !at.IsZero() {
		today, _ := d.branch.BusinessDay(in.At)
		if then, _ := d.branch.BusinessDay(at); then.After(today) {
			day = then.Format("--01-02")
		}
	}
	for _, intent := range in.Intents {
		if intent.Kind == order.IntentTime {
			when, day = intent.When, cmp.Or(intent.When.Day, day)
		}
	}
	if when.Timed || when.Opening || when.Now && plan.Day != "" {
		when.Day = day
	}
	return when, when != order.When{Day: when.Day}
}
