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
	// Rules is the version of the approval rules under which they agreed.
	Rules string

	Branch      string
	CallID      string
	MenuVersion string
	At          time.Time

	Lines       []Line
	Ticket      []TicketLine
	Total       menu.Money
	Currency    menu.Currency
	Name, Phone Private
	// Allergies are the caller's words for them, each once.
	Allergies []Private

	Handover Handover
	// Journey is how long a delivery takes to reach its zone.
	Journey time.Duration
	// Charges are what makes Total differ from the sum of the lines.
	Charges []Charge
	// Note is for the kitchen, about the whole order.
	Note Private
	// Texts is true if the caller agreed to text messages about this order.
	Texts bool
}

// Outcome is the kitchen's answer to a Placement.
type Outcome struct {
	Status OutcomeStatus `json:"status"`
	// Number is the ticket's. It starts again each day at each branch.
	Number int `json:"number,omitempty"`
	// ReadyAt is when the caller is to have the food: at their door, for a delivery.
	ReadyAt time.Time `json:"ready_at,omitzero"`
	// DecideBy is when an OutcomePending's caller is to hear, and ByText that
	// they will by text message rather than by a call.
	DecideBy time.Time `json:"decide_by,omitzero"`
	ByText   bool      `json:"by_text,omitempty"`
	// PayBy is set if an OutcomePending waits for payment by a texted link, and is when that lapses.
	PayBy time.Time `json:"pay_by,omitzero"`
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
	// OutcomePending is not yet placed: it waits for a manager's approval.
	OutcomePending OutcomeStatus = "pending"
	// OutcomeUnknown is a commit that got no reply: it may have gone through.
	OutcomeUnknown OutcomeStatus = "unknown"
)
