// Package delivery is what a receiver of orders implements: a webhook, a
// printer, a point of sale. A receiver makes one try and says how it ended.
// Order, retries, deadlines and alerts are not its concern.
//
// A new kind is a subpackage that exports a Kind, and a line in the server's
// list of kinds.
package delivery

import (
	"context"
	"net"
	"time"
)

// Receiver takes one branch's orders. It must be safe for concurrent use.
type Receiver interface {
	// Send makes one try, and gives up when ctx ends. It must not try again by itself.
	Send(ctx context.Context, m Message) Result
}

// Asker is a Receiver that can tell whether it took a message.
type Asker interface {
	// Ask is Accepted if the message with this key was taken, Refused if it
	// certainly was not, and otherwise Unknown.
	Ask(ctx context.Context, key string) Result
}

// Outcome says how a try ended.
type Outcome string

// The outcomes. Anything else counts as Unknown.
const (
	Accepted Outcome = "accepted"
	// Refused is for a message that certainly had no effect.
	Refused Outcome = "refused"
	// Unknown is for one that may have had.
	Unknown Outcome = "unknown"
)

// Result is a receiver's answer.
type Result struct {
	Outcome Outcome
	// Final marks a refusal of the order itself, which no retry would change.
	// A fault or a wrong setting is never Final: it may cancel the order.
	Final bool
	// RetryAfter is the least time before another try. Past the message's
	// deadline, as Never is, a person is told at once.
	RetryAfter time.Duration
	// Detail is shown to staff and kept for ever, so it holds no secret, no
	// personal data, and nothing that the other side wrote.
	Detail string
}

// Never is the RetryAfter of a fault that only a person can mend.
const Never = 365 * 24 * time.Hour

// Kind makes the receivers of one protocol.
type Kind struct {
	// Name is stored with each receiver, so it must never change.
	Name string
	// Open checks the settings and connects to nothing. Its error quotes
	// neither the address nor the secret.
	Open func(Settings) (Receiver, error)
	// NewSecret, if set, makes a secret for an owner who gave none.
	NewSecret func() string
	// Deduplicates is true if the protocol makes one ticket however often a key is sent, so that no owner need say so.
	Deduplicates bool
}

// Settings are what an owner gave for one receiver. They are encrypted at rest.
type Settings struct {
	Address string
	Secret  string
	// Options are the kind's own.
	Options map[string]string
	// Dial is the only way by which a receiver may connect: it keeps an
	// owner's address out of the operator's private network.
	Dial func(ctx context.Context, network, address string) (net.Conn, error)
}
