package orderfsm

import (
	"voiced/menu"
	"voiced/order"
)

// Bill is what the order comes to. One that stands keeps the bill that was
// agreed, though a promotion has since ended.
func (m *Machine) Bill(s State) order.Bill {
	if !m.Stands(s) {
		return m.price(s)
	}
	return m.agreed(s.Placed)
}

func (m *Machine) price(s State) order.Bill {
	var fee menu.Money
	if s.Terms.Zone != nil {
		fee = s.Terms.Zone.Fee
	}
	return s.Terms.Tariff.Bill(m.menu, order.Merge(m.menu, s.Cart.Lines()), s.Plan.Delivery(), fee)
}

func (m *Machine) agreed(p *Placed) order.Bill {
	if p.bill != nil {
		return *p.bill
	}
	total := order.Total(m.menu, p.cart.Lines())
	return order.Bill{Subtotal: total, Total: total}
}

// PaysByLink reports whether a yes would have the caller pay by a texted link
// before the kitchen starts. An order that the kitchen has at such a total has been paid.
func (m *Machine) PaysByLink(s State) bool {
	if s.Terms.LinkFrom == 0 || s.Placed != nil && s.Placed.Outcome.Status == order.OutcomePlaced && m.agreed(s.Placed).Total >= s.Terms.LinkFrom {
		return false
	}
	return m.price(s).Total >= s.Terms.LinkFrom
}

// lacksLink reports an order that needs a link which cannot be sent.
func (m *Machine) lacksLink(s State) bool {
	return (!s.Terms.CanText || s.Plan.Texts != order.ConsentGiven) && m.PaysByLink(s)
}

// withoutLink is what to ask in place of a read-back, when the order cannot be paid for.
func (st *step) withoutLink() order.Question {
	st.refuse(order.Refusal{Reason: order.RefusedNoLink})
	if st.in.Unstaffed || st.before.Asked.Reason == order.HandoffPayment {
		return order.Question{Kind: order.AskChange}
	}
	return order.Question{Kind: order.AskPerson, Reason: order.HandoffPayment}
}
