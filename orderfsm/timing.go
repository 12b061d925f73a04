package orderfsm

import (
	"slices"
	"time"

	"voiced/menu"
	"voiced/order"
)

// needsTime reports an order that can only be for later, and has no time yet.
func (s State) needsTime() bool {
	return !s.Terms.Opens.IsZero() && s.Plan.At.IsZero() && s.Placed == nil
}

// takeSlot takes a time that can be had, and offers the nearest to one that
// cannot. One that is only too soon needs no question: the caller is told.
func (st *step) takeSlot(plan *order.Plan, slot order.Slot) {
	if slot.Miss != "" {
		st.refuse(order.Refusal{Reason: slot.Miss})
	}
	switch slot.Miss {
	case order.RefusedClosed: // no time at all can be had
	case "", order.RefusedTooSoon:
		settleTime(plan, slot.At)
	default:
		plan.Offer, plan.Untimed, plan.Day = slot, false, ""
	}
}

func settleTime(plan *order.Plan, at time.Time) {
	plan.At, plan.Offer, plan.Untimed, plan.Day = at, order.Slot{}, false, ""
}

// unserved reports an item that is off the menu at the order's time. While that
// time is in question, none is.
func (st *step) unserved(sku string) bool {
	return slices.Contains(st.Terms.OffMenu, sku) && st.Plan.Offer.Miss == "" && !st.Plan.Untimed && !st.needsTime()
}

// dropUnserved takes out of the cart what is not served at the order's time. What
// the kitchen has already taken for that time stays.
func (st *step) dropUnserved() {
	if len(st.Terms.OffMenu) == 0 {
		return
	}
	st.drop(order.RefusedNotServed, func(sku string) bool {
		p := st.Placed
		return st.unserved(sku) && (p == nil || !p.plan.At.Equal(st.Plan.At) || !slices.Contains(items(p.cart.Lines()), sku))
	}, func(*menu.Option) bool { return false })
}

// KeepsHandover reports a placed order that is still for the time and the place that the kitchen has.
func (s State) KeepsHandover() bool {
	p := s.Placed
	return p != nil && p.plan.At.Equal(s.Plan.At) && p.plan.Delivery() == s.Plan.Delivery() && p.plan.Postcode.Ref == s.Plan.Postcode.Ref
}
