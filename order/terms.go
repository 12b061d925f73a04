package order

import (
	"time"

	"voiced/menu"
)

// Terms are a branch's rules as they bear on one call's order: at its time, and
// for its address and number. A branch with no such rules has the zero Terms.
type Terms struct {
	Delivers bool `json:"delivers,omitempty"`
	// Zone is that of the Plan's postcode, or nil if no zone has it.
	Zone *Zone `json:"zone,omitempty"`
	// Address is the Plan's street and postcode as one text for the ticket, and Note its notes, if it has a saved one.
	Address Private `json:"address,omitzero"`
	Note    Private `json:"note,omitzero"`

	// Opens is set while the branch is closed, to the earliest time that an order can be for.
	Opens time.Time `json:"opens,omitzero"`
	// OffMenu holds the SKUs that are not served at the order's time.
	OffMenu []string `json:"off_menu,omitempty"`
	Tariff  Tariff   `json:"tariff,omitzero"`
	Upsells []Upsell `json:"upsells,omitempty"`

	// Capped is true if the number that called has as many open orders as it may.
	Capped bool `json:"capped,omitempty"`

	// CanText is true if the branch can send a text message to the order's number.
	CanText bool `json:"can_text,omitempty"`
	// LinkFrom, unless it is zero, is the least total that must be paid by a texted link.
	LinkFrom menu.Money `json:"link_from,omitempty"`
}

// Zone is what a delivery to one postcode costs, and the least that its food must come to.
type Zone struct {
	Fee     menu.Money `json:"fee,omitempty"`
	Minimum menu.Money `json:"minimum,omitempty"`
}

// Upsell offers the item SKU to a cart that lacks anything of that item's category.
type Upsell struct {
	SKU string `json:"sku"`
	// With, if set, holds the SKUs and categories of which the cart must have one.
	With []string `json:"with,omitempty"`
}

// Slot is what the branch's hours make of the time that an order is wanted for.
type Slot struct {
	// At is that time, or with a Miss the nearest that can be had. Zero is as soon as possible.
	At time.Time `json:"at,omitzero"`
	// Miss says why the time that was wanted cannot be had.
	Miss RefusalReason `json:"miss,omitempty"`
}
