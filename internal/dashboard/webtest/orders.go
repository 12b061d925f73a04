package webtest

import (
	"crypto/rand"
	"time"

	"voiced/internal/store"
	"voiced/order"
)

const grill = `{"name": "Quay Grill", "currency": "USD",
 "modifier_groups": [
  {"id": "top", "name": "toppings", "options": [{"id": "onions", "name": "onions"}, {"id": "bacon", "name": "bacon", "price": "2.00"}]},
  {"id": "size", "name": "size", "max": 1, "options": [{"id": "large", "name": "large", "price": "0.50"}]},
  {"id": "drink", "name": "drink", "max": 1, "options": [{"id": "cola", "name": "cola", "modifier_groups": ["size"]}]}],
 "items": [
  {"sku": "BURGER", "name": "burger", "category": "grill", "base_price": "9.50", "modifier_groups": ["top", "drink"]},
  {"sku": "FRIES", "name": "fries", "category": "sides", "base_price": "3.00"},
  {"sku": "ODD", "name": "<i class=leak>soup</i>", "base_price": "4.00"}]}`

// Lines of the site's menu, at 3.00 and 28.00.
var (
	Fries   = order.Line{SKU: "FRIES", Quantity: 1}
	Burgers = order.Line{SKU: "BURGER", Quantity: 2, Modifiers: []order.Modifier{
		{ID: "onions", Without: true},
		{ID: "bacon", Amount: order.Extra},
		{ID: "cola", Modifiers: []order.Modifier{{ID: "large"}}},
	}}
)

// Placed is an order that a test can go on to revise.
type Placed struct {
	order.Placement
	Log *store.CallLog
}

// Private gives a text a reference.
func Private(text string) order.Private { return order.Private{Ref: rand.Text(), Text: text} }

// Draft begins a call to "quay". Revise places its order.
func (s *Site) Draft(name string) *Placed {
	id := rand.Text()
	return &Placed{
		order.Placement{
			OrderID: id + "/1", Branch: "quay", CallID: id, MenuVersion: s.Menu.Version(), At: time.Now(),
			Currency: s.Menu.Currency, Name: Private(name), Phone: Private("+13125550142"),
		},
		Must(s.Store.BeginCall(s.t.Context(), store.Call{ID: id, Branch: "quay", Line: "test", At: time.Now()})),
	}
}

// Place places an order at "quay".
func (s *Site) Place(name string, lines ...order.Line) *Placed {
	return s.Revise(s.Draft(name), lines...)
}

// Revise commits an order's next revision. With no lines it cancels the order.
func (s *Site) Revise(p *Placed, lines ...order.Line) *Placed {
	p.Revision++
	p.Digest, p.Cancel, p.Lines, p.Ticket, p.Total = rand.Text(), len(lines) == 0, lines, order.Ticket(s.Menu, lines), 0
	for _, l := range lines {
		p.Total += l.Price(s.Menu)
	}
	for _, c := range p.Charges {
		if c.Kind != order.ChargeTaxIncluded {
			p.Total += c.Amount
		}
	}
	outcome := Must(s.Kitchen.Place(s.t.Context(), p.Log, p.Placement, func(order.Outcome) []order.Record { return nil }))
	if outcome.Status == order.OutcomeRefused {
		s.t.Fatalf("refused: %+v", outcome)
	}
	return p
}
