package dialog

import (
	"strings"

	"voiced/internal/phrase"
	"voiced/internal/understand"
	"voiced/order"
)

// Turn is what a caller said or keyed, once they have finished.
type Turn struct {
	// Words is empty for a sound with no words in it.
	Words string
	// Keys are digits pressed in place of speech.
	Keys string
	// Heard is the ReadBack of the last phrase with one that had played in
	// full before the turn began. A new read-back starting to play clears it.
	Heard string
	// Continues says that the caller went on from their last turn before they
	// had heard its reply. The two are then read as one, where that is safe.
	Continues bool
	// Clipped says that the caller said more than Words, and the rest was lost.
	Clipped bool
	// TakenBy is set, alone, when a member of staff asks for the call. It is their id.
	TakenBy string
}

// Reply is what the agent says, and what the call does once it has been heard.
type Reply struct {
	Phrases []Phrase
	Then    Action
	// Asked is the question that the reply leaves open.
	Asked order.QuestionKind
	// StaffNumber is where to Transfer.
	StaffNumber string
	// Unsure is true when the reply asks about, or says that it could not use,
	// something that the caller said.
	Unsure bool
	// Joined says that the turn was read as one with the last, whose reply is void.
	Joined bool
	Cart   Cart
}

// Phrase is a piece of a Reply.
type Phrase = phrase.Phrase

// Action is what follows a Reply.
type Action uint8

// The actions.
const (
	Listen Action = iota
	// Hold listens, with patience for a caller who said "hold on".
	Hold
	HangUp
	Transfer
)

// Cart is the order so far, for a screen.
type Cart struct {
	Lines    []order.TicketLine
	Charges  []order.Charge
	Total    string
	Currency string
	// Number is the ticket's, while these lines are what is placed.
	Number int
	// Pending is true while these lines wait for a manager's approval.
	Pending bool
}

// Text is the whole reply.
func (r Reply) Text() string {
	texts := make([]string, len(r.Phrases))
	for i, p := range r.Phrases {
		texts[i] = p.Text
	}
	return strings.Join(texts, " ")
}

// Completeness is how finished a turn's words sound, given the open question.
type Completeness = understand.Completeness

// The degrees of completeness.
const (
	// Open words could be a whole turn, or the start of one.
	Open = understand.Open
	// Complete words answer the question or make a whole order.
	Complete = understand.Complete
	// Unfinished words cannot end a turn: "a large pizza with".
	Unfinished = understand.Unfinished
	// Backchannel words only show that the caller is listening: "mm-hm", "okay".
	// While the agent speaks they are no interruption; after it, they are Complete.
	Backchannel = understand.Backchannel
	// Unplaced words end as an order does, but name something that the parser cannot place.
	Unplaced = understand.Unplaced
)
