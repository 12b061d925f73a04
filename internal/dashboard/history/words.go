package history

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"voiced/internal/store"
	"voiced/menu"
	"voiced/order"
)

type apiDecision struct {
	Kind    order.EventKind `json:"kind"`
	Text    string          `json:"text" jsonschema_description:"For a person: the wording may change."`
	Refused bool            `json:"refused"`
}

var plainEvents = map[order.EventKind]string{
	order.EventUndone:    "Took back the last change",
	order.EventCleared:   "Emptied the order",
	order.EventReverted:  "Dropped the changes made since the order was placed",
	order.EventFinished:  "The caller has finished ordering",
	order.EventNamed:     "Noted the name",
	order.EventPhoned:    "Noted the phone number",
	order.EventWaited:    "Waited for the caller",
	order.EventSilent:    "The caller said nothing",
	order.EventRetracted: "The caller had not finished, so this replaces the last turn",
	order.EventReminded:  "Warned that nothing has been ordered yet",
	order.EventStalled:   "This did not answer the question",
	order.EventResumed:   "The line broke, and the call went on",
	order.EventReturned:  "Nobody on the staff picked up, so the agent took the call back",
	order.EventMessage:   "Took a message for the staff",
	order.EventTold:      "Said how the earlier order stands",
	order.EventDisowned:  "The details did not match an order",
	order.EventAdopted:   "Went on with the order from an earlier call",
	order.EventReadBack:  "Read the order back",
	order.EventConfirmed: "The caller confirmed the order",
	order.EventWithdrawn: "The caller confirmed the cancellation",
}

var refusals = map[order.RefusalReason]string{
	order.RefusedInvalid:   "Could not be carried out",
	order.RefusedSKU:       "No such item",
	order.RefusedModifier:  "Not an option for this item",
	order.RefusedHalf:      "Cannot go on one half",
	order.RefusedGroupMax:  "Too many options",
	order.RefusedQuantity:  "More than can be ordered by phone",
	order.RefusedCartFull:  "The order is full",
	order.RefusedNoLine:    "Not in the order",
	order.RefusedOffMenu:   "Not on the menu",
	order.RefusedForbidden: "A caller cannot set prices or rules",
	order.RefusedUnclear:   "Not understood",
	order.RefusedTooLong:   "Too much was said at once",
	order.RefusedPhone:     "Not a whole phone number",
	order.RefusedCard:      "A card number was dropped, and not stored",
	order.RefusedNoUndo:    "There was nothing to take back",
	order.RefusedNotHeard:  "A yes came before the order had been read back",
	order.RefusedStep:      "This came at the wrong moment",
	order.RefusedSoldOut:   "Sold out",
	order.RefusedClosed:    "The branch was not taking orders",
	order.RefusedNoOrder:   "No order matches",
	order.RefusedNotYours:  "This caller's number has no order",
	order.RefusedUnstaffed: "No member of staff could be reached",
	order.RefusedStarted:   "The kitchen had already started the order",
	order.RefusedElsewhere: "The order had been changed elsewhere",

	order.RefusedNoDelivery: "The branch does not deliver",
	order.RefusedZone:       "The postcode is in no delivery zone",
	order.RefusedMinimum:    "The order was below the delivery minimum",
	order.RefusedTooSoon:    "The time was too soon",
	order.RefusedHours:      "The time was outside the hours",
	order.RefusedTooFar:     "The time was too far ahead",
	order.RefusedNoLater:    "The branch takes no orders for later",
	order.RefusedNotServed:  "Not served at that time",
	order.RefusedRepriced:   "The total changed after the read-back",
	order.RefusedNoUsual:    "The number has no earlier order",
	order.RefusedNoAddress:  "The number has no saved address",
	order.RefusedLongNote:   "The note was too long",
	order.RefusedNoTexts:    "The number could not be texted",
	order.RefusedNoLink:     "No payment link could be texted",
	order.RefusedTooMany:    "The number has too many open orders",
}

var handoffs = map[order.HandoffReason]string{
	order.HandoffAsked:     "asked for a person",
	order.HandoffComplaint: "a complaint",
	order.HandoffRefund:    "a refund",
	order.HandoffReaction:  "an allergic reaction",
	order.HandoffDriver:    "a driver",
	order.HandoffSupplier:  "a supplier",
	order.HandoffTable:     "a table booking",
	order.HandoffCatering:  "catering",
	order.HandoffAllergy:   "an allergy question",
	order.HandoffStuck:     "not understood",
	order.HandoffOrder:     "too late to change an order",
	order.HandoffLate:      "a late order",
	order.HandoffUncertain: "an order in doubt",
	order.HandoffDelivery:  "wanted a delivery",
	order.HandoffPayment:   "no payment link could be sent",
	order.HandoffTaken:     "staff took the call",
	order.HandoffPaused:    "ordering was paused",
}

var endings = map[order.Ending]string{
	order.EndGoodbye: "Ended with a goodbye",
	order.EndHangup:  "The caller hung up",
	order.EndSilence: "Ended in silence",
	order.EndHandoff: "Left with the staff",
	order.EndLimit:   "Ran past the time limit",
	order.EndFault:   "Ended by a fault on our side",
}

// worded falls back on the value's own name, for one that a later release wrote.
func worded[T ~string](words map[T]string, value T) string {
	return cmp.Or(words[value], strings.ReplaceAll(string(value), "_", " "))
}

// Handoff puts the reason for a hand-off into words.
func Handoff(reason order.HandoffReason) string { return worded(handoffs, reason) }

// describe says what an event did to the cart before it. It is empty for one that the reply already shows.
func describe(m *menu.Menu, cart order.Cart, e order.Event) string {
	switch e.Kind {
	case order.EventEdited:
		now, i := food(m, order.Cart(e.Entries).Lines()), cart.Index(e.Target)
		if i < 0 {
			return "Added " + now
		}
		was := food(m, cart[i:i+1].Lines())
		if now == "" {
			return "Removed " + was
		}
		return "Changed " + was + " to " + now
	case order.EventDoubted:
		var readings []string
		for _, r := range e.Readings {
			readings = append(readings, cmp.Or(food(m, r.Lines), "removing an item"))
		}
		return "Was not sure, and asked about " + strings.Join(readings, " or ")
	case order.EventRefused:
		return refusal(m, e.Refusal)
	case order.EventAllergy:
		return "Noted an allergy" + about(cmp.Or(e.Words.Text, e.Allergen))
	case order.EventWarned:
		return "Warned of " + cmp.Or(e.Allergen, "an allergen") + " in " + food(m, order.Cart(e.Entries).Lines())
	case order.EventInquired:
		return "Answered a question" + about(string(e.Inquiry.Topic))
	case order.EventHandedOff:
		return "Passed to staff" + about(Handoff(e.Reason))
	case order.EventEnded:
		return worded(endings, e.Ending)
	case order.EventDecided:
		return outcome(m, e.Outcome)
	}
	return plainEvents[e.Kind]
}

func about(what string) string {
	if what == "" {
		return ""
	}
	return ": " + what
}

func food(m *menu.Menu, lines []order.Line) string {
	var all []string
	for _, l := range order.Ticket(m, lines) {
		text := fmt.Sprintf("%d × %s", l.Quantity, l.Name)
		var details []string
		for _, d := range l.Details {
			details = append(details, d.Text)
		}
		if len(details) > 0 {
			text += " (" + strings.Join(details, ", ") + ")"
		}
		all = append(all, text)
	}
	return strings.Join(all, " and ")
}

func refusal(m *menu.Menu, r order.Refusal) string {
	var subjects []string
	if r.Words.Text != "" {
		subjects = append(subjects, "“"+r.Words.Text+"”")
	}
	if r.Option != "" {
		name := strings.ReplaceAll(r.Option, "_", " ")
		for _, g := range m.Groups {
			if o := (menu.Groups{g}).Option(r.Option); o != nil && (r.Group == "" || r.Group == g.ID) {
				name = o.Name
			}
		}
		subjects = append(subjects, name)
	}
	if item := m.Item(r.SKU); item != nil {
		subjects = append(subjects, item.Name)
	}
	return worded(refusals, r.Reason) + about(strings.Join(subjects, ", "))
}

func outcome(m *menu.Menu, o order.Outcome) string {
	switch o.Status {
	case order.OutcomePlaced:
		return fmt.Sprintf("Sent to the kitchen as ticket %d", o.Number)
	case order.OutcomeCancelled:
		return "Cancelled the order"
	case order.OutcomePending:
		if o.DecideBy.IsZero() && !o.PayBy.IsZero() {
			return "Held until its link is paid"
		}
		return "Held for a manager's approval"
	case order.OutcomeRefused:
		return "Not placed. " + refusal(m, o.Refusal)
	}
	return "The order may or may not have gone through"
}

// Outcome says how the call went, apart from its order.
func (c apiCall) Outcome() string {
	switch {
	case c.Line == store.LineStaff:
		return "Typed in by staff"
	case c.Handoff != "":
		return "To staff: " + Handoff(c.Handoff)
	case c.Ending == "":
		return "Not ended"
	}
	return worded(endings, c.Ending)
}

// Length is the call's, as minutes and seconds.
func (c apiCall) Length() string {
	if c.EndedAt == nil {
		return ""
	}
	return c.Into(*c.EndedAt)
}

// Into is how far into the call a time is.
func (c apiCall) Into(at time.Time) string {
	seconds := max(0, int(at.Sub(c.StartedAt).Seconds()))
	return fmt.Sprintf("%d:%02d", seconds/60, seconds%60)
}
