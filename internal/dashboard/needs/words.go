package needs

import (
	"cmp"
	"fmt"

	"voiced/internal/store"
	"voiced/order"
)

var transfers = map[order.HandoffReason]string{
	order.HandoffAsked:     "A caller asked for a person",
	order.HandoffComplaint: "A caller has a complaint",
	order.HandoffRefund:    "A caller wants a refund",
	order.HandoffReaction:  "A caller reported an allergic reaction",
	order.HandoffDriver:    "A driver called",
	order.HandoffSupplier:  "A supplier called",
	order.HandoffTable:     "A caller wants a table",
	order.HandoffCatering:  "A caller asked about catering",
	order.HandoffAllergy:   "A caller has an allergy question",
	order.HandoffStuck:     "A caller could not be understood",
	order.HandoffOrder:     "A caller needs help with an order",
	order.HandoffLate:      "A caller's order is late",
	order.HandoffUncertain: "A caller's order is in doubt",
	order.HandoffDelivery:  "A caller wants a delivery",
	order.HandoffPayment:   "A caller could not be sent a payment link",
	order.HandoffTaken:     "A call was taken by staff",
}

var news = map[string]string{
	store.ReasonApproved:  "was approved",
	store.ReasonRejected:  "was rejected",
	store.ReasonUndecided: "is not decided yet",
	store.ReasonRefused:   "could not be taken",
	store.ReasonUnpaid:    "was not paid in time, and is cancelled",
	store.ReasonCancelled: "was cancelled",
}

var parcels = map[string]string{store.ReasonChange: "the change to ", store.ReasonVoid: "the cancellation of "}

// describe says what has happened, what to do about it, and what the button that resolves it reads.
func describe(t store.Task) (title, advice, done string) {
	switch t.Kind {
	case store.TaskPayment, store.TaskSquare:
		return describeSquare(t)
	case store.TaskApproval:
		if t.Reason == store.ReasonUnpayable {
			return fmt.Sprintf("Order #%d needs approval", t.Number),
				"It ought to be paid first, but a link needs the caller's number, Square and text messages. If you approve it, they pay on collection.", ""
		}
		return fmt.Sprintf("Order #%d needs approval", t.Number), "The kitchen does not see it until a manager approves it.", ""
	case store.TaskDeadLetter:
		return fmt.Sprintf("%s does not have %sticket #%d", t.Receiver, parcels[t.Reason], t.Number),
			"Send it again, or pass it on by hand.", "Passed on by hand"
	case store.TaskCheck:
		return fmt.Sprintf("%s may not have %sticket #%d", t.Receiver, parcels[t.Reason], t.Number),
			"Look first: sending it again could double it.", "It is there"
	case store.TaskTellCaller:
		if t.Reason == store.ReasonNoLink {
			return fmt.Sprintf("The payment link for order #%d may not have arrived", t.Number), "They cannot pay without it (" + t.Detail + "). Call them.", "Called them"
		}
		return fmt.Sprintf("Tell the caller: order #%d %s", t.Number, news[t.Reason]), "They have not heard. Call them.", "Told them"
	case store.TaskMessage:
		return "A caller left a message", "", "Done"
	case store.TaskDropped:
		return "A call ended at the read-back", "What was read back is not placed, but they may think it is. Call them.", "Done"
	case store.TaskUncertain:
		outcome := " did not go through"
		if t.Reason == store.ReasonCommitted {
			outcome = " went through"
		}
		return "Tell the caller: " + t.Detail + outcome, "They heard that it may or may not have.", "Told them"
	default:
		return cmp.Or(transfers[order.HandoffReason(t.Reason)], "A caller needs a person"), "If nobody has spoken to them, call them back.", "Done"
	}
}
