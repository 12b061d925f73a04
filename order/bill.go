package order

import "voiced/menu"

// Bill is what an order comes to. Total is Subtotal plus every charge that is not ChargeTaxIncluded.
type Bill struct {
	Subtotal menu.Money `json:"subtotal"`
	Charges  []Charge   `json:"charges,omitempty"`
	Total    menu.Money `json:"total"`
}

// Charge is a row of a Bill below the food. A discount's Amount is negative.
type Charge struct {
	Kind   ChargeKind `json:"kind"`
	Name   string     `json:"name"`
	Amount menu.Money `json:"amount"`
}

// ChargeKind says what a Charge is.
type ChargeKind string

// The kinds, in the order in which a Bill lists them.
const (
	ChargeDiscount ChargeKind = "discount"
	ChargeDelivery ChargeKind = "delivery"
	ChargeFee      ChargeKind = "fee"
	ChargeTax      ChargeKind = "tax"
	// ChargeTaxIncluded is already in the prices, and is shown but not added.
	ChargeTaxIncluded ChargeKind = "tax_included"
)

// Tariff is a branch's taxes, fees and promotions as they stand at one time.
// With the zero Tariff, an order costs what the menu says.
type Tariff struct{}

// Bill prices an order. The fee is that of a delivery's zone.
func (t Tariff) Bill(m *menu.Menu, lines []Line, delivery bool, fee menu.Money) Bill {
	b := Bill{Subtotal: Total(m, lines)}
	b.Total = b.Subtotal
	if delivery && fee > 0 {
		b.Charges = append(b.Charges, Charge{ChargeDelivery, "Delivery", fee})
		b.Total += fee
	}
	return b
}
