// Package audit checks voiced's promise from the outside: from what callers
// heard and said, what receivers took, and what staff can see. It shares no
// logic with the product. It reads English and adds up prices by itself.
package audit

import (
	"time"

	"voiced/kitchen/delivery"
	"voiced/order"
)

// Evidence is all that is known of one branch, once nothing more will happen by itself.
type Evidence struct {
	// Calls holds each caller's calls, one after another, by their phone number.
	Calls map[string][]Moment
	// Receivers holds what each one acted on, by its name. A repeat that it dropped is left out.
	Receivers map[string][]Taken
	// Prices are the price lists that have been in force: cents by item or extra.
	Prices []map[string]int
	// Over is a total, in cents, above which every order needed approval. Zero is none.
	Over      int
	Approvals []Approval
	// Lead is the longest before its time that an order for later may first reach a receiver. Zero is any.
	Lead time.Duration
	// Supplied is how many portions were put on sale, for the items that are counted.
	Supplied map[string]int
	Books
}

// Moment is one thing in a call.
type Moment struct {
	At time.Time
	// Dialled begins a call. Heard has only the sentences that played to their end.
	Dialled     bool
	Heard, Said string
}

// Taken is a message that a receiver acted on.
type Taken struct {
	At time.Time
	delivery.Message
}

// Approval is a manager's yes to one revision.
type Approval struct {
	At       time.Time
	OrderID  string
	Revision int
}

// Books is what the restaurant's own records say.
type Books struct {
	Orders []Order
	// Tasks are those that still wait for a person.
	Tasks []Task
	// Left is the stock of the items that are counted.
	Left map[string]int
}

// Order is an order at its last revision.
type Order struct {
	ID, Phone, Status string
	Number, Revision  int
	Ticket            []order.TicketLine
	// Total is in cents.
	Total int
}

// Task is something that a person has been asked to do.
type Task struct{ Kind, OrderID, Receiver string }

// Finding is one way in which the promise was broken.
type Finding struct {
	Rule   Rule
	Detail string
}

// Rule is a part of the promise.
type Rule string

// The rules.
const (
	Lost       Rule = "lost"
	Doubled    Rule = "doubled"
	NoConsent  Rule = "no consent"
	Unapproved Rule = "unapproved"
	OutOfOrder Rule = "out of order"
	Early      Rule = "early"
	Untold     Rule = "untold"
	WrongTotal Rule = "wrong total"
	WrongStock Rule = "wrong stock"
)
