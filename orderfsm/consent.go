package orderfsm

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"

	"voiced/menu"
	"voiced/order"
)

// digest names all that a caller agrees to: the order and its charges, under the branch's rules.
func (st *step) digest() string {
	agreed := fmt.Appendf(nil, "%s %q", st.content(st.State), st.in.Rules)
	for _, c := range st.price(st.State).Charges {
		agreed = fmt.Appendf(agreed, " %s %q %d", c.Kind, c.Name, c.Amount)
	}
	if st.PaysByLink(st.State) {
		agreed = append(agreed, " by link"...)
	}
	sum := sha256.Sum256(agreed)
	return hex.EncodeToString(sum[:])
}

// content names an order: the food, its prices, whose it is and its plan.
func (m *Machine) content(s State) string {
	parts := []string{fmt.Sprintf("order %q %s name %q phone %q", s.OrderID, m.menu.Currency, s.Name.Ref, s.Phone.Ref)}
	for _, allergy := range s.Allergies {
		parts = append(parts, fmt.Sprintf("allergy %q", allergy.Words.Ref))
	}
	for _, line := range order.Merge(m.menu, s.Cart.Lines()) {
		parts = append(parts, fmt.Sprintf("line %s %d %d", line.Key(m.menu), line.Quantity, line.Price(m.menu)))
	}
	parts = append(parts, planParts(s.Plan)...)
	slices.Sort(parts)
	sum := sha256.Sum256(fmt.Appendf(nil, "%q", parts))
	return hex.EncodeToString(sum[:])
}

// planParts leaves out what is at its default, so that stored digests keep their meaning.
func planParts(p order.Plan) (parts []string) {
	if p.Delivery() {
		parts = append(parts, fmt.Sprintf("delivery %q %q", p.Street.Ref, p.Postcode.Ref))
	}
	if !p.At.IsZero() {
		parts = append(parts, fmt.Sprintf("at %d", p.At.Unix()))
	}
	if !p.Note.IsZero() || !p.SavedNote.IsZero() {
		parts = append(parts, fmt.Sprintf("note %q %q", p.SavedNote.Ref, p.Note.Ref))
	}
	if p.Texts == order.ConsentGiven {
		parts = append(parts, "texts")
	}
	return parts
}

// Stands reports whether the order is placed, and unchanged since.
func (m *Machine) Stands(s State) bool { return s.Placed != nil && s.Placed.content == m.content(s) }

// clearYes reports a yes with nothing beside it that could be a condition or a change.
func (st *step) clearYes() bool {
	harmless := []order.Topic{order.TopicWait, order.TopicPayment, order.TopicAddress, order.TopicHours, order.TopicNumber}
	return st.said(order.IntentYes) &&
		st.only(order.IntentYes, order.IntentChat, order.IntentDone, order.IntentGoodbye, order.IntentAsk, order.IntentName,
			order.IntentPickup, order.IntentDelivery, order.IntentTime, order.IntentTexts, order.IntentNoTexts) &&
		!slices.ContainsFunc(st.events, func(e order.Event) bool {
			switch e.Kind {
			case order.EventSpoke, order.EventRetracted, order.EventTerms:
				return false
			case order.EventInquired:
				return !slices.Contains(harmless, e.Inquiry.Topic)
			case order.EventPlanned: // "yes, for pickup" only says it again
				return !slices.Equal(planParts(st.Plan), planParts(st.before.Plan))
			}
			return true
		}) && !st.planOpen(st.State)
}

// SecondMark stands for the warning of a second order as Digest does for the
// read-back, so that a yes said twice does not answer both.
func (s State) SecondMark() string { return "second " + s.Digest }

// confirm places the order, if the yes came after this very order was heard.
func (st *step) confirm() bool {
	second := st.before.Asked.Kind == order.AskSecond
	if digest := st.digest(); digest != st.Digest || !second && digest != st.in.Heard {
		why := order.RefusedNotHeard
		if st.in.Heard == st.Digest && st.price(st.State).Total != st.price(st.before).Total {
			why = order.RefusedRepriced
		}
		st.refuse(order.Refusal{Reason: why})
		return false
	}
	if second && st.in.Heard != st.SecondMark() || !second && st.repeats() {
		st.ask(order.Question{Kind: order.AskSecond})
		return true
	}
	yes, bill := order.Event{Kind: order.EventConfirmed, Digest: st.Digest}, st.price(st.State)
	if len(bill.Charges) > 0 {
		yes.Bill = &bill
	}
	st.emit(yes)
	st.place(st.Cart, bill, st.Digest, false)
	return true
}

func (st *step) withdraw() {
	digest := "cancel " + st.Placed.content
	st.emit(order.Event{Kind: order.EventWithdrawn, Digest: digest})
	st.place(st.Placed.cart, st.agreed(st.Placed), digest, true)
}

func (st *step) place(cart order.Cart, bill order.Bill, digest string, cancel bool) {
	lines := order.Merge(st.menu, cart.Lines())
	var allergies []order.Private
	for _, a := range st.Allergies { // "nuts" is two allergens, and one word
		if !slices.ContainsFunc(allergies, func(b order.Private) bool { return a.Words.Ref == b.Ref }) {
			allergies = append(allergies, a.Words)
		}
	}
	st.effects = append(st.effects, Effect{EffectPlace, order.Placement{
		OrderID: st.OrderID, Revision: st.nextRevision(), Cancel: cancel, Digest: digest, Rules: st.in.Rules,
		MenuVersion: st.menu.Version(), At: st.in.At,
		Lines: lines, Ticket: order.Ticket(st.menu, lines), Total: bill.Total, Charges: bill.Charges, Currency: st.menu.Currency,
		Name: st.Name, Phone: st.Phone, Allergies: allergies,
		Handover: st.handover(), Note: cmp.Or(st.Terms.Note, st.Plan.Note), Texts: st.Plan.Texts == order.ConsentGiven && st.Terms.CanText,
	}})
}

// decided acts on the kitchen's answer.
func (st *step) decided(o order.Outcome) {
	st.emit(order.Event{Kind: order.EventDecided, Outcome: o, Digest: st.content(st.State)})
	if st.Ending != "" { // the caller hung up while it was being placed
		return
	}
	switch r := o.Refusal; {
	case o.Status == order.OutcomePlaced || o.Status == order.OutcomePending:
		st.askNext()
	case o.Status == order.OutcomeCancelled:
		st.hangUp(order.EndGoodbye)
	case o.Status != order.OutcomeRefused:
		st.giveUp(order.HandoffUncertain, order.EndFault)
	case st.Placed != nil:
		st.refuse(r)
		st.note(order.EventReverted)
		if r.Reason == order.RefusedSoldOut || !st.handOff(order.HandoffOrder) {
			st.askNext()
		}
	case r.Reason == order.RefusedElsewhere, r.Reason == order.RefusedTooMany:
		st.refuse(r)
		st.giveUp(order.HandoffOrder, order.EndGoodbye)
	case r.Reason == order.RefusedSoldOut && r.Option == "" && r.Left > 0:
		st.trim(r)
		st.askNext()
	case r.Reason == order.RefusedSoldOut:
		st.drop(order.RefusedSoldOut,
			func(sku string) bool { return r.Option == "" && sku == r.SKU },
			func(o *menu.Option) bool { return o.ID == r.Option && (r.Group == "" || o.Group.ID == r.Group) })
		st.askNext()
	default:
		st.refuse(r)
		st.giveUp(order.HandoffOrder, order.EndFault)
	}
}
