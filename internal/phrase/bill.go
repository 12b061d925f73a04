package phrase

import (
	"strings"
	"time"

	"voiced/internal/branch"
	"voiced/menu"
	"voiced/order"
)

// total says the bill's total, after a word on what makes it differ from the menu's prices.
func (w *writer) total(totalIs string) {
	sums := map[order.ChargeKind]menu.Money{}
	for _, c := range w.Bill.Charges {
		sums[c.Kind] += c.Amount
	}
	price := func(kind order.ChargeKind) string { return Price(w.Menu.Currency, max(sums[kind], -sums[kind])) }
	if sums[order.ChargeDiscount] != 0 {
		w.say("Less a discount of " + price(order.ChargeDiscount))
	}
	var added []string
	if sums[order.ChargeTax] > 0 {
		added = append(added, "tax")
	}
	if sums[order.ChargeDelivery] > 0 {
		added = append(added, price(order.ChargeDelivery)+" for delivery")
	}
	if sums[order.ChargeFee] > 0 {
		added = append(added, price(order.ChargeFee)+" in fees")
	}
	if len(added) > 0 {
		w.say("Plus " + List(added, "and"))
	}
	w.say(totalIs + Price(w.Menu.Currency, w.Bill.Total))
}

// PaymentFor tells how to pay for an order that needs no link.
func PaymentFor(delivery bool) string {
	if delivery {
		return payAtDoor
	}
	return Payment
}

// longWait is the longest that is said in minutes, and not by the clock.
const longWait = 90 * time.Minute

// Due tells when the caller of a placed order will have it.
func Due(b branch.Branch, plan order.Plan, at, now time.Time) string {
	return "It'll be " + due(b, plan, at, now) + "."
}

func due(b branch.Branch, plan order.Plan, at, now time.Time) string {
	state := "ready "
	if plan.Delivery() {
		state = "with you "
	}
	if at.After(now) && (!plan.At.IsZero() || at.Sub(now) > longWait) {
		return state + moment(b.Local(at), b.Local(now), "at ")
	}
	return state + "in " + Minutes(at.Sub(now))
}

// pending tells of a wait for a manager, which is also the lot of an order whose payment link cannot be made.
func (w *writer) pending() string {
	if w.Branch.Payment.Needed(w.Bill.Total) && !w.Branch.Approval.Needed(w.Bill.Total) {
		return "I can't send the link, so this order needs a manager's approval, and isn't placed yet."
	}
	return pending
}

// awaited says what an order that is not yet placed waits for.
func (w *writer) awaited(o order.Outcome) {
	if o.DecideBy.IsZero() && !o.PayBy.IsZero() {
		w.say(linkSent, startsWhenPaid, "Please pay within "+strings.TrimPrefix(Minutes(o.PayBy.Sub(w.Now)), "about ")+", or the order is cancelled")
		return
	}
	how := "Someone will call you"
	if o.ByText {
		how = "We'll text you"
	}
	w.say(w.pending(), how+" with the answer within "+Minutes(o.DecideBy.Sub(w.Now)))
	if !o.PayBy.IsZero() {
		w.say(linkFollows, startsWhenPaid)
	}
}
