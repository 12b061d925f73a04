package delivery

import (
	"time"

	"voiced/order"
)

// Message is one thing that a receiver is told of an order.
type Message struct {
	// Key is the same on every try, and differs by order, revision, receiver
	// and void. It is 40 hexadecimal digits.
	Key  string
	Type Type
	// At is when it happened, not when it is sent.
	At    time.Time
	Order Order
	// Again is true if an earlier try may have reached the receiver, or a person has had it sent again.
	Again bool
	// Before is the revision that a Revised message replaces, if the receiver
	// certainly has it. Only a receiver with a method ShowsChanges() is given it.
	Before *Order
}

// Type says what a Message asks of the kitchen.
type Type string

// The types.
const (
	// Placed is the first that a receiver hears of an order, at whatever revision.
	Placed Type = "order.placed"
	// Revised replaces a ticket that the receiver has, or may have.
	Revised Type = "order.revised"
	// Voided withdraws one. Nothing follows it.
	Voided Type = "order.voided"
	// Test checks the link. Nothing is to be cooked.
	Test Type = "receiver.test"
)

// Order is the whole of an order at one revision.
type Order struct {
	ID     string `json:"id"`
	Branch string `json:"branch"`
	// Number is the ticket's. It starts again each day at each branch.
	Number   int                `json:"number"`
	Revision int                `json:"revision"`
	Lines    []order.Line       `json:"lines"`
	Ticket   []order.TicketLine `json:"ticket"`
	// Total is a decimal, such as "12.50".
	Total    string `json:"total"`
	Currency string `json:"currency"`
	// Name, Phone and Allergies are empty once they have been erased.
	Name      string   `json:"name"`
	Phone     string   `json:"phone"`
	Allergies []string `json:"allergies"`
	// Times are on the branch's clock. ReadyAt is when the caller is to have the food: at their door, for a delivery.
	PlacedAt time.Time `json:"placed_at"`
	ReadyAt  time.Time `json:"ready_at"`

	// MenuVersion is that of the time of the order.
	BranchName  string `json:"branch_name,omitempty"`
	MenuVersion string `json:"menu_version,omitempty"`
	Delivery    bool   `json:"delivery,omitempty"`
	// LeaveAt is when a delivery must leave the kitchen.
	LeaveAt time.Time `json:"leave_at,omitzero"`
	// Address and Note are empty once they have been erased.
	Address string `json:"address,omitempty"`
	Note    string `json:"note,omitempty"`
	// WantedAt is the time that the caller asked to have it, or zero for as soon as possible.
	WantedAt time.Time `json:"wanted_at,omitzero"`
	// Charges are what makes Total differ from the sum of the lines.
	Charges []Charge `json:"charges,omitempty"`
	// Paid is what has been paid, less refunds, and Balance what is left to
	// collect. Both are decimals, and both are empty if nothing was paid.
	Paid    string `json:"paid,omitempty"`
	Balance string `json:"balance,omitempty"`
}

// Charge is a discount, a fee or a tax. Its Amount is a decimal, negative for a discount.
type Charge struct {
	Kind   order.ChargeKind `json:"kind"`
	Name   string           `json:"name"`
	Amount string           `json:"amount"`
}
