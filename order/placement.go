package order

import (
	"time"

	"voiced/menu"
)

// Placement is one revision of an order, to which the caller has said yes.
type Placement struct {
	// OrderID and Revision, which starts at 1, make the idempotency key.
	OrderID  string
	Revision int
	// Cancel makes this revision withdraw the order.
	Cancel bool
	// Digest names what the caller agreed to. The same key with another
	// digest is a conflict.
	Digest string

	Branch      string
	CallID      string
	MenuVersion string
	At          time.Time

	Lines       []Line
	Ticket      []TicketLine
	Total       menu.Money
	Currency    menu.Currency
	Name, Phone Private
	Allergies   []Private
}

// Outcome is the kitchen's answer to a Placement.
type Outcome struct {
	Status OutcomeStatus `json:"status"`
	// Number is the ticket's. It starts again each day at each branch.
	Number int `json:"number,omitempty"`
	// ReadyAt is when the food is due.
	ReadyAt time.Time `json:"ready_at,omitzero"`
	// Refusal says why, for OutcomeRefused.
	Refusal Refusal `json:"refusal,omitzero"`
}

// OutcomeStatus says how a Placement ended.
type OutcomeStatus string

// The outcomes.
const (
	OutcomePlaced    OutcomeStatus = "placed"
	OutcomeCancelled OutcomeStatus = "cancelled"
	OutcomeRefused   OutcomeStatus = "refused"
	// OutcomeUnknown is a commit that got no reply: it may have gone through.
	OutcomeUnknown OutcomeStatus = "unknown"
)
