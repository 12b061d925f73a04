// Package dispatch decides what to send to a receiver, and when. It is pure:
// it is given the time and each result, and knows nothing of SQL, River or the
// network, so that a seeded simulation can drive this same code with its
// routes held in memory. Package courier carries its decisions out.
//
// A Route is all that one receiver is told of one order. Whoever keeps routes
// must change each one at a time, commit a change together with its Effects,
// and commit before acting on what Next returns.
package dispatch

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"time"

	"voiced/kitchen/delivery"
)

// Route is the parcels of one order for one receiver, oldest first.
type Route struct {
	OrderID, ReceiverID string
	Policy              Policy
	// Started is true once the kitchen has begun on the order, or closed it.
	Started bool
	Parcels []Parcel
	// Effects are what the changes since the route was loaded call for.
	Effects []Effect
}

// Policy is what the owner set for a receiver.
type Policy struct {
	// Deduplicates says that a key sent twice makes one ticket.
	Deduplicates bool
	// CancelOnRefusal lets a final refusal cancel the order.
	CancelOnRefusal bool
	// MaxAttempts counts sends and asks.
	MaxAttempts int
	Deadline    time.Duration
}

// Parcel is one revision of an order, or its void.
type Parcel struct {
	Key      string
	Revision int
	Void     bool
	State    State
	// Type is fixed at the first attempt, so that a key always names one message.
	Type delivery.Type
	// At is when it was queued. Since is too, until a person retries it: the limits count from then.
	At, Since time.Time
	// Due is when the open attempt lapses, a backoff ends, or a Delay does.
	Due time.Time
	// Attempts counts all that were begun, and Spent those before Since.
	Attempts, Spent int
	// Doubt is an unknown outcome that is not yet settled. Reached is true if
	// the receiver has the parcel or may have.
	Doubt, Reached bool
	// Detail is the last result's.
	Detail string
}

// State is where a Parcel stands.
type State string

// The states. They are stored, so none may be renamed.
const (
	// Held waits for a manager's approval.
	Held    State = "held"
	Waiting State = "waiting"
	Sending State = "sending"
	Asking  State = "asking"

	Accepted State = "accepted"
	// Skipped was overtaken by a later parcel, or is a void with nothing to withdraw.
	Skipped State = "skipped"
	// Declined was refused for good, which cancelled the order.
	Declined State = "declined"
	// Dead did not arrive, and Unsure may have. Both wait for a person.
	Dead   State = "dead"
	Unsure State = "unsure"
	// Handled was seen to by a person.
	Handled State = "handled"
)

// Effect is something that must commit with a change to a route.
type Effect struct {
	Kind   EffectKind
	Parcel Parcel
}

// EffectKind says what an Effect is.
type EffectKind int

// The effects.
const (
	// Alert tells staff of a parcel that is Dead or Unsure, and Clear takes that back.
	Alert EffectKind = iota + 1
	Clear
	// Cancel cancels the order, which adds a void to each of its routes.
	Cancel
)

// The errors of Retry.
var (
	ErrNotStuck  = errors.New("the delivery is not waiting for a person")
	ErrOvertaken = errors.New("the order has changed since, so this ticket is out of date")
)

// key must never change: receivers remember the keys made with it.
func (r *Route) key(revision int, void bool) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "delivery:%q:%q:%d:%t", r.OrderID, r.ReceiverID, revision, void))
	return hex.EncodeToString(sum[:20])
}

// Queue adds a revision that is to be sent, or releases one that was held.
// Like Hold and Void, it is safe to repeat.
func (r *Route) Queue(revision int, at time.Time) { r.add(revision, false, Waiting, at) }

// Hold adds a revision that is not to be sent yet, or takes back one that is
// Unsent. Those before it never will be sent.
func (r *Route) Hold(revision int, at time.Time) { r.add(revision, false, Held, at) }

// Void withdraws the order, which is at the given revision.
func (r *Route) Void(revision int, at time.Time) { r.add(revision, true, Waiting, at) }

func (r *Route) add(revision int, void bool, state State, at time.Time) {
	next := Parcel{Key: r.key(revision, void), Revision: revision, Void: void, State: state, At: at, Since: at}
	if p := r.find(next.Key); p == nil {
		r.Parcels = append(r.Parcels, next)
	} else if p.State == Held || state == Held && p.Unsent() {
		*p = next
	}
	r.prune()
}

// prune skips the parcels that later ones have made pointless. One in doubt is
// still settled before a revision, but never sent again once the order is void.
func (r *Route) prune() {
	for i := range r.Parcels {
		p, last := &r.Parcels[i], r.Parcels[len(r.Parcels)-1]
		switch {
		case !slices.Contains([]State{Held, Waiting, Dead, Unsure}, p.State):
		case p.Void:
			if !r.reached(i) && !slices.ContainsFunc(r.Parcels, Parcel.open) {
				r.move(p, Skipped)
			}
		case p.Key != last.Key && (last.Void || !p.Doubt):
			r.move(p, Skipped)
		}
	}
}

// Delay keeps what has not been tried from going before until, in place of any
// earlier Delay. Next bounds it.
func (r *Route) Delay(until time.Time) {
	for i := range r.Parcels {
		if p := &r.Parcels[i]; p.State == Waiting && p.Attempts == 0 && !p.Void {
			p.Due = until
		}
	}
}

// Retry sends a stuck parcel again, under its key and with fresh limits, for a
// person who knows that the receiver does not have it.
func (r *Route) Retry(key string, now time.Time) error {
	p := r.find(key)
	switch {
	case p == nil || !p.stuck():
		return ErrNotStuck
	case key != r.Parcels[len(r.Parcels)-1].Key:
		return ErrOvertaken
	}
	p.Since, p.Due, p.Spent, p.Doubt = now, now, p.Attempts, false
	r.move(p, Waiting)
	return nil
}

// Handle closes a stuck parcel that a person saw to. They may have keyed the
// ticket in, so what follows is sent as a change to it.
func (r *Route) Handle(key string) {
	if p := r.find(key); p != nil && p.stuck() {
		p.Doubt, p.Reached = false, true
		r.move(p, Handled)
	}
}

func (r *Route) move(p *Parcel, to State) {
	if p.stuck() {
		r.Effects = append(r.Effects, Effect{Clear, *p})
	}
	if p.State = to; p.stuck() {
		r.Effects = append(r.Effects, Effect{Alert, *p})
	}
}

func (r *Route) find(key string) *Parcel {
	if i := slices.IndexFunc(r.Parcels, func(p Parcel) bool { return p.Key == key }); i >= 0 {
		return &r.Parcels[i]
	}
	return nil
}

// reached reports whether the receiver may have any of the first n parcels.
func (r *Route) reached(n int) bool {
	return slices.ContainsFunc(r.Parcels[:n], func(p Parcel) bool { return p.Reached })
}

// Busy reports whether Next has anything left to do, now or later.
func (r *Route) Busy() bool { return slices.ContainsFunc(r.Parcels, Parcel.live) }

// Unsent reports whether the parcel waits its turn, and the receiver certainly does not have it.
func (p Parcel) Unsent() bool { return p.State == Waiting && !p.Reached }

func (p Parcel) open() bool  { return p.State == Sending || p.State == Asking }
func (p Parcel) live() bool  { return p.State == Waiting || p.open() }
func (p Parcel) stuck() bool { return p.State == Dead || p.State == Unsure }
