package phrase

import "voiced/order"

// sorry is a phrase of its own, so that a refusal starts from cached audio too.
const sorry = "Sorry,"

var plainRefusals = map[order.RefusalReason]string{
	order.RefusedInvalid:   "I couldn't use part of that.",
	order.RefusedStep:      "I couldn't use that.",
	order.RefusedSKU:       "I couldn't find that on the menu.",
	order.RefusedCartFull:  "That's more than I can take in one order.",
	order.RefusedForbidden: "I can't change prices or how orders work.",
	order.RefusedTooLong:   "That was too much for me at once. Please give me a few items at a time.",
	order.RefusedPhone:     "I didn't get a whole phone number.",
	order.RefusedNoUndo:    "There's nothing to undo.",
	order.RefusedNotHeard:  "I need to read the whole order back first.",
	order.RefusedClosed:    "I can't take an order while we're closed.",
	order.RefusedUnstaffed: "I can't put you through to anyone from this line.",
	order.RefusedStarted:   "The kitchen has already started on your order, so I can't change it.",
	order.RefusedElsewhere: "This order has already been placed or changed on another call, so I haven't sent it again.",
	order.RefusedNoOrder:   "That doesn't match an order that I have.",
	order.RefusedNotYours:  "I don't have an order from this phone to change or cancel.",
	order.RefusedNote:      noSuchNote,
	order.RefusedOffMenu:   "We don't have that.",
	order.RefusedNoLine:    "I don't see that in your order.",
	order.RefusedQuantity:  "I can take from one to " + Number(order.MaxQuantity) + " of an item, so I've left that as it was.",

	order.RefusedNoDelivery: "I can only take orders for pickup.",
	order.RefusedHours:      "We aren't taking orders for that time.",
	order.RefusedTooFar:     "I can't take an order that far ahead.",
	order.RefusedNoLater:    "I can't take an order for later.",
	order.RefusedRepriced:   "The total has just changed, so I haven't placed that yet.",
	order.RefusedNoUsual:    "I don't have an earlier order from this phone.",
	order.RefusedNoAddress:  "I don't have an address for this phone.",
	order.RefusedLongNote:   "There's no room on the ticket for that note, so I've left it off.",
	order.RefusedNoTexts:    "I can't send texts to this number.",
	order.RefusedNoLink:     "This order must be paid by a link that I text you, so I can't place it without one.",
	order.RefusedTooMany:    "This number has as many open orders as I can take, so I haven't placed this one.",
}

func (w *writer) refusal(r order.Refusal) {
	words := quoted(r.Words.Text)
	if r.Reason == order.RefusedUnclear && words == "" {
		w.say(didNotCatch)
		return
	}
	if r.Reason == order.RefusedUnstaffed && w.After.Handoff == order.HandoffReaction {
		w.say(emergency)
	}
	if !w.apologised {
		w.say(sorry)
		w.apologised = true
	}
	if w.planRefusal(r) {
		return
	}
	item, option := itemName(w.Menu, r.SKU), "that"
	if o := findOption(w.Menu, r.SKU, r.Option); o != nil {
		option = o.Name
	}
	switch group := findGroup(w.Menu, r.Group); {
	case r.Reason == order.RefusedUnclear:
		w.confide(`I didn't understand "` + words + `"`)
	case r.Reason == order.RefusedOffMenu && words != "":
		w.confide("we don't have " + words)
	case r.Reason == order.RefusedNoLine && words != "":
		w.confide("I don't see " + words + " in your order")
	case r.Reason == order.RefusedClosed && w.After.Handoff == order.HandoffPaused && w.After.Ending != "":
		w.say("I can't take an order myself right now")
	case r.Reason == order.RefusedClosed && w.Branch.PausedAt(w.Now):
		w.say(Hours(w.Branch, w.Now))
	case r.Reason == order.RefusedModifier && option == "that":
		w.say("one of the choices on the " + item + " isn't on the menu now, so I've left it off")
	case r.Reason == order.RefusedModifier:
		w.say("we don't offer " + option + " as an option on the " + item)
	case r.Note != "":
		w.say(refusedNote(r, item))
	case r.Reason == order.RefusedHalf:
		w.say("I can't do " + option + " on just half, so I've left it off")
	case r.Reason == order.RefusedGroupMax && group != nil:
		w.say("the " + item + " takes " + counted(group.Max, "choice", "choices") + " of " + group.Name + " at most, so I've left off " + option)
	case r.Reason == order.RefusedGroupMax:
		w.say("I can't add that much " + option)
	case r.Reason == order.RefusedSoldOut && w.has(order.EventDecided):
		w.shortage(r, item, option)
	case r.Reason == order.RefusedSoldOut && r.Option != "":
		w.say("we're out of " + option)
	case r.Reason == order.RefusedSoldOut:
		w.say("we're sold out of the " + item)
	default:
		w.say(plainRefusals[r.Reason])
	}
}

// shortage tells a caller who said yes that the kitchen has too little of something.
func (w *writer) shortage(r order.Refusal, item, option string) {
	left := 0
	w.each(order.EventDecided, func(e order.Event) { left = e.Outcome.Refusal.Left })
	var said string
	switch {
	case r.Option != "" && left > 0:
		said = "we have only " + counted(left, "portion", "portions") + " of " + option + " left"
	case r.Option != "":
		said = "we've just run out of " + option
	case left > 0:
		said = "we have only " + Line(w.Menu, order.Line{SKU: r.SKU, Quantity: left}) + " left"
	default:
		said = "we've just sold out of the " + item
	}
	if w.After.Placed == nil {
		said += ", so I haven't placed the order"
	}
	w.say(said)
}
