// Package orderfsm decides what happens in a call. It is pure: Step takes a
// state and one recorded input, and returns the next state, the events that
// lead to it, and the effects for its caller to carry out. It has no I/O, clock,
// randomness or English, so a call's inputs always replay to the same events.
//
// Store a step's events before you say anything about them. An EffectPlace
// must be answered with an order.InputOutcome.
package orderfsm

import (
	"slices"

	"voiced/menu"
	"voiced/order"
)

// Version rises whenever the same inputs would give other events.
const Version = 1

// The bounds of a call.
const (
	maxLines     = 50
	maxIntents   = 100
	maxDoubts    = 5
	maxAllergies = 20
	maxUndo      = 10
	maxTurns     = 150
	// maxPrompts is how many silences get a prompt before the goodbye.
	maxPrompts = 2
	// A caller is offered a person after offerAfter failures on one question,
	// and given one after giveUpAfter.
	offerAfter  = 2
	giveUpAfter = 5
)

// Machine runs calls on one menu. It is safe for concurrent use.
type Machine struct {
	menu  *menu.Menu
	guard *guard
}

// New returns the machine for a menu.
func New(m *menu.Menu) *Machine { return &Machine{m, newGuard(m)} }

// Effect is something for the machine's caller to do.
type Effect struct {
	Kind EffectKind
	// Placement is an EffectPlace's. Its Branch and CallID are left empty.
	Placement order.Placement
}

// EffectKind says what an Effect is.
type EffectKind uint8

// The effects.
const (
	EffectPlace EffectKind = iota + 1
	EffectTransfer
	EffectHangUp
)

// Step applies one input. It does not change s.
func (m *Machine) Step(s State, in order.Input) (State, []order.Event, []Effect) {
	st := &step{Machine: m, State: s, before: s, in: in}
	started, live := s.OrderID != "", s.Ending == ""
	switch {
	case in.Kind == order.InputStart && !started && in.OrderID != "":
		st.emit(order.Event{Kind: order.EventStarted, OrderID: in.OrderID, Words: in.Phone, Earlier: in.Earlier})
		st.takeTerms()
		if !st.divert() {
			st.askNext()
		}
	case in.Kind == order.InputTake && started && live && !s.placing:
		if !st.handOff(order.HandoffTaken) {
			st.ask(s.Asked)
		}
	case in.Kind == order.InputResume && started && s.Resumable() && !s.placing:
		st.resume()
	case in.Kind == order.InputReturn && s.Ending == order.EndHandoff:
		st.comeBack()
	case in.Kind == order.InputOutcome && s.placing:
		st.decided(in.Outcome)
	case in.Kind == order.InputEnd && started && live:
		st.emit(order.Event{Kind: order.EventEnded, Ending: in.Ending})
	case in.Kind == order.InputTurn && in.Replaces && s.prior != nil:
		st.note(order.EventRetracted)
		st.before = st.State
		st.turn()
	case in.Kind == order.InputTurn && !in.Replaces && started && live && !s.placing:
		st.turn()
	case in.Kind == order.InputSilence && started && live && !s.placing:
		st.silence()
	default:
		st.refuse(order.Refusal{Reason: order.RefusedStep})
	}
	return st.State, st.events, st.effects
}

// step is one Step in progress. Its State changes only through emit.
type step struct {
	*Machine
	State
	before  State
	in      order.Input
	events  []order.Event
	effects []Effect
}

func (st *step) emit(e order.Event) {
	st.events = append(st.events, e)
	st.State = st.Apply(e)
}

func (st *step) note(kind order.EventKind) { st.emit(order.Event{Kind: kind}) }

// refuse records a refusal, once a step.
func (st *step) refuse(r order.Refusal) {
	if !slices.ContainsFunc(st.events, func(e order.Event) bool { return sameRefusal(e.Refusal, r) }) {
		st.emit(order.Event{Kind: order.EventRefused, Refusal: r})
	}
}

// sameRefusal ignores private text, which a replay may no longer have.
func sameRefusal(a, b order.Refusal) bool {
	a.Words.Text, b.Words.Text = "", ""
	return a == b
}

// did reports whether this step has had an event of one of the kinds.
func (st *step) did(kinds ...order.EventKind) bool {
	return slices.ContainsFunc(st.events, func(e order.Event) bool { return slices.Contains(kinds, e.Kind) })
}

// refused reports whether this step has had a refusal for one of the reasons.
func (st *step) refused(reasons ...order.RefusalReason) bool {
	return slices.ContainsFunc(st.events, func(e order.Event) bool { return slices.Contains(reasons, e.Refusal.Reason) })
}

func (st *step) hangUp(why order.Ending) {
	st.emit(order.Event{Kind: order.EventEnded, Ending: why})
	st.effects = append(st.effects, Effect{Kind: EffectHangUp})
}

// handOff gives the call to a person, and reports whether there is one.
func (st *step) handOff(why order.HandoffReason) bool {
	st.emit(order.Event{Kind: order.EventHandedOff, Reason: why})
	if st.in.Unstaffed {
		st.refuse(order.Refusal{Reason: order.RefusedUnstaffed})
		return false
	}
	st.emit(order.Event{Kind: order.EventEnded, Ending: order.EndHandoff})
	st.effects = append(st.effects, Effect{Kind: EffectTransfer})
	return true
}

// divert gives the call to a person if a pause calls for that, and reports whether it did.
func (st *step) divert() bool {
	return st.in.Diverted && !st.in.Unstaffed && st.handOff(order.HandoffPaused)
}

// giveUp ends a call that the agent can take no further.
func (st *step) giveUp(why order.HandoffReason, otherwise order.Ending) {
	if !st.handOff(why) {
		st.hangUp(otherwise)
	}
}

func (st *step) silence() {
	if st.silences >= maxPrompts || st.Asked.Kind == order.AskAfter {
		st.hangUp(order.EndSilence)
		return
	}
	st.note(order.EventSilent)
	st.ask(st.Asked)
}
