package order

import "time"

// Input is all that the state machine learns in one step. Time, ids, stock and
// what a model made of the caller's words enter here and nowhere else.
type Input struct {
	Kind InputKind `json:"kind"`
	At   time.Time `json:"at"`
	// OrderID is the id that an InputStart reserves for the call's order.
	OrderID string `json:"order_id,omitempty"`
	// Phone is an InputStart's caller id, unless it was withheld.
	Phone Private `json:"phone,omitzero"`
	// Earlier is what an InputStart's caller left behind, or the order whose
	// number and name an InputTurn's caller gave.
	Earlier *Earlier `json:"earlier,omitempty"`

	// Words and Intents are an InputTurn's. It has none if nothing was heard.
	Words   Private  `json:"words,omitzero"`
	Intents []Intent `json:"intents,omitempty"`
	// Model is set if a language model was asked for the Intents.
	Model ModelResult `json:"model,omitzero"`
	// Heard is the digest of the read-back that had played, up to its total,
	// before the turn's speech began.
	Heard string `json:"heard,omitempty"`
	// Replaces says that the caller had not finished their last turn. This one
	// holds both parts, and takes its place.
	Replaces bool `json:"replaces,omitempty"`

	// Closed and SoldOut are the branch's state at the time. SoldOut holds
	// SKUs, and options as "group id/option id".
	Closed  bool     `json:"closed,omitempty"`
	SoldOut []string `json:"sold_out,omitempty"`
	// Rules is the version of the branch's approval rules.
	Rules string `json:"rules,omitempty"`
	// Terms are set only when they differ from the last that the call was given.
	Terms *Terms `json:"terms,omitempty"`
	// Slot answers an InputTurn's IntentTime, or says that the order's own time can no longer be had.
	Slot *Slot `json:"slot,omitempty"`
	// Saved has the address that an InputTurn's IntentSameAddress means, if there is one.
	Saved *Plan `json:"saved,omitempty"`
	// Unstaffed is true when the call cannot be put through to a person.
	Unstaffed bool `json:"unstaffed,omitempty"`
	// Diverted is true while ordering is paused and callers are to go to staff.
	Diverted bool `json:"diverted,omitempty"`
	// Staff is the id of whoever an InputTake is by.
	Staff string `json:"staff,omitempty"`

	Outcome Outcome `json:"outcome,omitzero"`
	// Ending is an InputEnd's cause.
	Ending Ending `json:"ending,omitempty"`
}

// ModelResult is how a request to a language model went.
type ModelResult struct {
	Name string `json:"name"`
	// Failure says why its answer was not used, such as "timeout".
	Failure string `json:"failure,omitempty"`
}

// InputKind says what an Input is.
type InputKind string

// The inputs.
const (
	InputStart InputKind = "start"
	InputTurn  InputKind = "turn"
	// InputSilence is a long wait with no speech.
	InputSilence InputKind = "silence"
	// InputOutcome is the kitchen's answer.
	InputOutcome InputKind = "outcome"
	// InputResume is a new stream for a call whose last one broke.
	InputResume InputKind = "resume"
	// InputReturn is a caller back from a transfer that nobody answered.
	InputReturn InputKind = "return"
	// InputTake is a member of staff asking for the call.
	InputTake InputKind = "take"
	// InputEnd is the line closing.
	InputEnd InputKind = "end"
)

// Ending is why a call ended.
type Ending string

// The endings.
const (
	EndGoodbye Ending = "goodbye"
	EndHangup  Ending = "hangup"
	EndSilence Ending = "silence"
	EndHandoff Ending = "handoff"
	// EndLimit is a call that ran too long.
	EndLimit Ending = "limit"
	// EndFault is a failure on our side.
	EndFault Ending = "fault"
)

// Event is one thing that the state machine decided. A call's state is the
// fold of its events.
type Event struct {
	Kind EventKind `json:"kind"`
	// Target is the line that an EventEdited replaces with Entries.
	Target   LineID        `json:"target,omitempty"`
	Entries  []Entry       `json:"entries,omitempty"`
	Readings []Edit        `json:"readings,omitempty"`
	Question Question      `json:"question,omitzero"`
	Inquiry  Inquiry       `json:"inquiry,omitzero"`
	Refusal  Refusal       `json:"refusal,omitzero"`
	Outcome  Outcome       `json:"outcome,omitzero"`
	Words    Private       `json:"words,omitzero"`
	Allergen string        `json:"allergen,omitempty"`
	OrderID  string        `json:"order_id,omitempty"`
	Digest   string        `json:"digest,omitempty"`
	Reason   HandoffReason `json:"reason,omitempty"`
	Ending   Ending        `json:"ending,omitempty"`
	Earlier  *Earlier      `json:"earlier,omitempty"`
	Wish     IntentKind    `json:"wish,omitempty"`
	Number   int           `json:"number,omitempty"`
	Plan     *Plan         `json:"plan,omitempty"`
	Terms    *Terms        `json:"terms,omitempty"`
	Bill     *Bill         `json:"bill,omitempty"`
}

// EventKind says what an Event is, and so which of its fields are set.
type EventKind string

// Events of the cart.
const (
	// EventCheckpoint comes before a turn's first edit; an undo goes back to it.
	EventCheckpoint EventKind = "checkpoint"
	EventEdited     EventKind = "edited"
	EventUndone     EventKind = "undone"
	EventCleared    EventKind = "cleared"
	// EventReverted drops changes made since the order was placed.
	EventReverted EventKind = "reverted"
	// EventDoubted queues Readings to ask about, with a Target if that line is
	// in the cart as a best guess. EventSettled drops the oldest.
	EventDoubted EventKind = "doubted"
	EventSettled EventKind = "settled"
	// EventFinished is "that's all".
	EventFinished EventKind = "finished"
	// EventReopened takes that back, for a caller who is to add something.
	EventReopened EventKind = "reopened"
	EventRefused  EventKind = "refused"
)

// Events of handover and the branch's rules.
const (
	// EventPlanned has the whole Plan, as a turn left it. Its Wish is IntentUndo if it takes a change back.
	EventPlanned EventKind = "planned"
	// EventTerms has the Terms that hold from here on.
	EventTerms EventKind = "terms"
)

// Events of the conversation.
const (
	EventStarted EventKind = "started"
	// EventSpoke opens each of the caller's turns.
	EventSpoke    EventKind = "spoke"
	EventNamed    EventKind = "named"
	EventPhoned   EventKind = "phoned"
	EventAllergy  EventKind = "allergy"
	EventInquired EventKind = "inquired"
	EventRepeated EventKind = "repeated"
	EventRecapped EventKind = "recapped"
	EventWaited   EventKind = "waited"
	EventSilent   EventKind = "silent"
	// EventRetracted takes back all that the last turn did, for one that replaces it.
	EventRetracted EventKind = "retracted"
	// EventInvited is a yes to "anything else?": the caller is to go ahead.
	EventInvited EventKind = "invited"
	// EventWarned has Entries that hold an Allergen, or are not known not to.
	EventWarned EventKind = "warned"
	// EventReminded stops a caller from leaving in the belief that they ordered.
	EventReminded EventKind = "reminded"
	// EventStalled is a turn that failed to answer the open question.
	EventStalled   EventKind = "stalled"
	EventAsked     EventKind = "asked"
	EventHandedOff EventKind = "handed_off"
	EventEnded     EventKind = "ended"
)

// Events of a call that comes back.
const (
	// EventResumed and EventReturned open a call again, even one that had ended.
	EventResumed  EventKind = "resumed"
	EventReturned EventKind = "returned"
	// EventDictating accepts the offer of a message, and EventMessage has its Words.
	EventDictating EventKind = "dictating"
	EventMessage   EventKind = "message"
	// EventTold says how an Earlier order stands.
	EventTold EventKind = "told"
	// EventClaimed is a Wish about an earlier order, which waits for its Number
	// or name. EventDisowned is a wrong one.
	EventClaimed  EventKind = "claimed"
	EventDisowned EventKind = "disowned"
	// EventAdopted makes the earlier order or cart this call's own.
	EventAdopted EventKind = "adopted"
	// EventPassed lets an offer or a claim go.
	EventPassed EventKind = "passed"
)

// Events of placing.
const (
	// EventReadBack has the Digest of the order that is being read out.
	EventReadBack EventKind = "read_back"
	// EventConfirmed is consent to Digest, with the Bill if that has charges. EventWithdrawn is consent to cancelling.
	EventConfirmed EventKind = "confirmed"
	EventWithdrawn EventKind = "withdrawn"
	// EventDecided has the kitchen's Outcome.
	EventDecided EventKind = "decided"
)

// Refusal is why something was not done.
type Refusal struct {
	Reason RefusalReason `json:"reason"`
	SKU    string        `json:"sku,omitempty"`
	// Option is the id of the refused option, and Group that of its group.
	Option string  `json:"option,omitempty"`
	Group  string  `json:"group,omitempty"`
	Words  Private `json:"words,omitzero"`
	// Left is how many portions the order can still have, for RefusedSoldOut.
	Left int `json:"left,omitempty"`
	// Note is one that could not be had.
	Note Note `json:"note,omitempty"`
}

// RefusalReason is the cause of a Refusal.
type RefusalReason string

// Refusals by the guard.
const (
	RefusedInvalid  RefusalReason = "invalid_intent"
	RefusedSKU      RefusalReason = "unknown_sku"
	RefusedModifier RefusalReason = "modifier_not_allowed"
	RefusedHalf     RefusalReason = "no_halves"
	RefusedGroupMax RefusalReason = "too_many_options"
	RefusedQuantity RefusalReason = "quantity"
	RefusedCartFull RefusalReason = "cart_full"
	RefusedNoLine   RefusalReason = "not_in_cart"
)

// Refusals of what the caller said.
const (
	RefusedOffMenu   RefusalReason = "off_menu"
	RefusedForbidden RefusalReason = "forbidden"
	RefusedUnclear   RefusalReason = "unclear"
	RefusedTooLong   RefusalReason = "too_long"
	RefusedLongNote  RefusalReason = "long_note"
	RefusedPhone     RefusalReason = "bad_phone"
	RefusedCard      RefusalReason = "card_number"
	RefusedNoUndo    RefusalReason = "nothing_to_undo"
	// RefusedNotHeard is a yes to a read-back that had not played.
	RefusedNotHeard RefusalReason = "read_back_not_heard"
	// RefusedStep is an input that the call's state has no use for.
	RefusedStep RefusalReason = "out_of_step"
)

// Refusals by the branch or its kitchen.
const (
	RefusedSoldOut RefusalReason = "sold_out"
	RefusedClosed  RefusalReason = "closed"
	// RefusedNoOrder is a name or a number that fits no order.
	RefusedNoOrder RefusalReason = "no_such_order"
	// RefusedNotYours is a wish to change or cancel an order that this caller's number does not have.
	RefusedNotYours RefusalReason = "no_order_for_caller"
	// RefusedUnstaffed is a request for a person on a call that can reach none.
	RefusedUnstaffed RefusalReason = "unstaffed"
	// RefusedStarted is a change to an order that is being cooked, or is closed.
	RefusedStarted RefusalReason = "already_started"
	// RefusedElsewhere is for an order that another call has placed or changed meanwhile.
	RefusedElsewhere RefusalReason = "changed_elsewhere"
)

// Refusals by the branch's rules.
const (
	RefusedNoDelivery RefusalReason = "no_delivery"
	RefusedZone       RefusalReason = "outside_zones"
	RefusedMinimum    RefusalReason = "below_minimum"
	// RefusedTooSoon, RefusedHours, RefusedTooFar and RefusedNoLater are for the time that an order is wanted for.
	RefusedTooSoon RefusalReason = "too_soon"
	RefusedHours   RefusalReason = "outside_hours"
	RefusedTooFar  RefusalReason = "too_far_ahead"
	RefusedNoLater RefusalReason = "no_later_orders"
	// RefusedNotServed is an item that is off the menu at that time.
	RefusedNotServed RefusalReason = "not_served"
	// RefusedRepriced is a yes to a total that changed after it was read back.
	RefusedRepriced RefusalReason = "repriced"
	// RefusedNoUsual and RefusedNoAddress are for a number with no earlier order or delivery to go by.
	RefusedNoUsual   RefusalReason = "no_usual"
	RefusedNoAddress RefusalReason = "no_saved_address"
	RefusedNoTexts   RefusalReason = "cannot_text"
	// RefusedNoLink is an order that must be paid by a link which cannot be texted.
	RefusedNoLink RefusalReason = "no_payment_link"
	// RefusedTooMany is a new order from a number that is at the cap on open ones.
	RefusedTooMany RefusalReason = "too_many_orders"
)

// Record is one step of a call, as the event log keeps it.
type Record struct {
	CallID string
	// Seq counts a call's steps from 1, with no gaps.
	Seq   int
	Actor Actor
	// The versions under which the step was decided.
	MenuVersion    string
	PolicyVersion  int
	MachineVersion int

	Input  Input
	Events []Event
	// Reply is what the agent said.
	Reply Private
	// Private holds each text that this step is the first to refer to.
	Private []Private
}

// Actor is who caused a step.
type Actor string

// The actors.
const (
	ActorCaller  Actor = "caller"
	ActorSystem  Actor = "system"
	ActorKitchen Actor = "kitchen"
)
