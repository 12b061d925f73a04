// Package telephony defines the Line that a call talks on. Its subpackages
// implement it, one for each way that a call can arrive.
//
// All audio is 8 kHz mu-law, with no header.
package telephony

import (
	"context"
	"errors"
	"time"

	"voiced/order"
)

// Handler runs one call. Returning from it hangs up, so it first waits for the
// mark after its last words. Its context ends when the server stops, and not
// when the caller hangs up, which must not cancel an order being placed.
type Handler func(ctx context.Context, line Line)

// How an application turns a call away.
var (
	// ErrNoBranch is for a number or a branch that it does not know.
	ErrNoBranch = errors.New("no such branch")
	// ErrFull is from a node that has all the calls that it may take.
	ErrFull = errors.New("this node takes no more calls")
	// ErrDraining is from a node that is stopping. Another may take the call.
	ErrDraining = errors.New("this node is stopping")
	// ErrLoop is for a transfer of ours that was forwarded back. It gets busy.
	ErrLoop = errors.New("the call is our own transfer")
	// ErrBlocked is for a caller whom the branch refuses. The call is declined, unanswered.
	ErrBlocked = errors.New("the caller's number is blocked")
)

// ErrNoAnswer is for a transfer that was busy, rang out or was refused.
var ErrNoAnswer = errors.New("nobody took the call")

// RingTime is how long a transfer rings.
const RingTime = 20 * time.Second

// Line is one caller's connection. Its methods are safe for concurrent use,
// and never wait for audio to play. Once the line has ended, they fail.
type Line interface {
	Info() Info
	// Events delivers what the caller's side does, in order. It is closed when
	// the caller hangs up or the connection fails.
	Events() <-chan Event
	// Play queues audio behind what is already queued. It may keep the slice,
	// and does not change it.
	Play(audio []byte) error
	// Mark asks for a Played event once all that is queued has played.
	Mark(name string) error
	// Clear drops what is queued. A mark that it drops is never reported.
	Clear() error
}

// Info says who called whom.
type Info struct {
	// Kind names the implementation, such as "twilio".
	Kind string
	// ID is the carrier's id for the call.
	ID string
	// From is the caller's number, or empty if it was withheld.
	From string
	// To is the dialled number, which picks the branch.
	To string
	// Branch names the branch outright, on a line with no dialled number.
	Branch string
	// ForwardedFrom is the number that forwarded the call, if the carrier says.
	ForwardedFrom string
	// Again is set if the call with this ID may have begun on an earlier Line.
	Again bool
}

// Event is one thing from the caller's side.
type Event struct {
	Kind EventKind
	// Audio belongs to the receiver. It is usually, not always, 20 ms long.
	Audio []byte
	// Text is the key, the mark's name or the typed words.
	Text string
}

// EventKind says what an Event is.
type EventKind uint8

// The events.
const (
	Audio EventKind = iota + 1
	// Key is one of 0-9, * and #.
	Key
	// Played is a mark that playback has reached.
	Played
	// Typed is a whole turn, written in place of speech.
	Typed
	// Held says that the caller has put the call on hold, and hears nothing until Retrieved.
	Held
	Retrieved
)

// Transferer is a Line that can put the caller through to a phone number.
type Transferer interface {
	// Transfer hands the call over. After a nil error the Handler must return.
	//
	// A line that keeps the caller while the number rings waits up to RingTime,
	// and drops their audio meanwhile. If nobody answers it returns ErrNoAnswer,
	// and works as before. A line that cannot keep them returns nil at once, and
	// brings an unanswered call back as a new Line, with Info.Again.
	Transfer(ctx context.Context, number string) error
}

// Releaser is a Line whose call can go on over another, on any node.
type Releaser interface {
	// Release ends the line but not the call, which comes back with Info.Again.
	Release()
}

// Display is a Line with a screen.
type Display interface {
	Show(Update) error
}

// Update is news for a Display. One of its fields is set.
type Update struct {
	Caption *Caption `json:"caption,omitempty"`
	Cart    *Cart    `json:"cart,omitempty"`
}

// Caption is words of the call.
type Caption struct {
	// Agent is false for the caller's words.
	Agent bool   `json:"agent"`
	Text  string `json:"text"`
	// Partial marks a guess, which the caller's next caption replaces.
	Partial bool `json:"partial,omitempty"`
}

// Cart is the order so far.
type Cart struct {
	Lines    []order.TicketLine `json:"lines"`
	Total    string             `json:"total"`
	Currency string             `json:"currency"`
	// Number is the ticket's, while these lines are what is placed.
	Number int `json:"number,omitempty"`
	// Pending is true while these lines wait for a manager's approval.
	Pending bool `json:"pending,omitempty"`
	// Charges and Lines add up to Total.
	Charges []Charge `json:"charges,omitempty"`
}

// Charge is a fee, an added tax or, with a negative Amount, a discount.
type Charge struct {
	Name   string `json:"name"`
	Amount string `json:"amount"`
}
