package orders

import (
	"time"

	"voiced/internal/store"
	"voiced/menu"
	"voiced/order"
)

// Terms are how an order is handed over, and what it costs beside its food.
type Terms struct {
	Delivery bool       `json:"delivery"`
	Address  string     `json:"address,omitempty"`
	Note     string     `json:"note,omitempty" jsonschema_description:"For the kitchen or the driver, about the whole order."`
	WantedAt *time.Time `json:"wanted_at,omitempty" jsonschema_description:"The time that was asked for. Absent for as soon as possible."`
	LeaveAt  *time.Time `json:"leave_at,omitempty" jsonschema_description:"When a delivery must leave the kitchen."`
	Upcoming bool       `json:"upcoming" jsonschema_description:"It is for later, and the kitchen does not have it yet."`
	Charges  []Charge   `json:"charges" jsonschema_description:"The total is the ticket's prices plus each of these that is not tax_included."`
	Paid     string     `json:"paid" jsonschema_description:"What has been paid by link, less refunds."`
	Balance  string     `json:"balance" jsonschema_description:"The part of the total that was not paid by link."`
}

// Charge is a discount, a fee or a tax.
type Charge struct {
	Kind   order.ChargeKind `json:"kind"`
	Name   string           `json:"name"`
	Amount string           `json:"amount" jsonschema_description:"Negative for a discount."`
}

// ChargesOf returns charges as the API shows them.
func ChargesOf(currency menu.Currency, charges []order.Charge) []Charge {
	shown := []Charge{}
	for _, c := range charges {
		shown = append(shown, Charge{c.Kind, c.Name, currency.Format(c.Amount)})
	}
	return shown
}

// TermsOf returns an order's terms as the API shows them.
func TermsOf(o store.Order) Terms {
	t := Terms{
		Delivery: o.Delivery, Address: o.Address, Note: o.Note, Upcoming: o.Upcoming && o.Status != store.StatusCancelled,
		Charges: ChargesOf(o.Currency, o.Charges), Paid: o.Currency.Format(o.Paid), Balance: o.Currency.Format(o.Balance()),
	}
	if !o.WantedAt.IsZero() {
		t.WantedAt = &o.WantedAt
	}
	if o.Delivery {
		t.LeaveAt = new(o.ReadyAt.Add(-o.Journey))
	}
	return t
}
