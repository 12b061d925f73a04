package orderfsm

import (
	"slices"

	"voiced/order"
)

// refusals are the intents that only report words which could not be used.
var refusals = map[order.IntentKind]order.RefusalReason{
	order.IntentOffMenu:   order.RefusedOffMenu,
	order.IntentNotInCart: order.RefusedNoLine,
	order.IntentForbidden: order.RefusedForbidden,
	order.IntentUnclear:   order.RefusedUnclear,
	order.IntentTooLong:   order.RefusedTooLong,
	order.IntentLongNote:  order.RefusedLongNote,
	order.IntentCard:      order.RefusedCard,
	order.IntentBadPhone:  order.RefusedPhone,
}

// turn applies what the caller said: first to the cart, then to the rest of the
// order, and last to the course of the call.
func (st *step) turn() {
	st.note(order.EventSpoke)
	st.takeTerms()
	st.admitIntents()
	st.dropSoldOut()
	st.messageTurn()
	if st.earlierTurn() {
		return
	}
	st.planTurn()
	st.editCart()
	st.dropUnserved()
	if st.Terms.Capped && st.Placed == nil && st.claim.wish == "" && len(st.Cart) > 0 { // before they go through a whole order
		st.refuse(order.Refusal{Reason: order.RefusedTooMany})
		st.giveUp(order.HandoffOrder, order.EndGoodbye)
		return
	}
	if st.refused(order.RefusedClosed) && st.divert() {
		return
	}
	for _, intent := range st.in.Intents {
		st.record(intent)
	}
	warned := st.checkAllergies()
	if !st.steer() {
		st.conclude(warned)
	}
}

// admitIntents keeps the intents that pass the guard, and refuses the others.
func (st *step) admitIntents() {
	proposed := st.in.Intents
	st.in.Intents = nil
	for i, intent := range proposed {
		if i == maxIntents {
			st.refuse(order.Refusal{Reason: order.RefusedTooLong})
			return
		}
		if wellFormed(intent) {
			st.in.Intents = append(st.in.Intents, intent)
		} else {
			st.refuse(order.Refusal{Reason: order.RefusedInvalid})
		}
	}
}

func (st *step) record(intent order.Intent) {
	switch intent.Kind {
	case order.IntentName:
		if intent.Words.Ref != st.Name.Ref {
			st.emit(order.Event{Kind: order.EventNamed, Words: intent.Words})
		}
	case order.IntentPhone:
		if intent.Words.Ref != st.Phone.Ref {
			st.emit(order.Event{Kind: order.EventPhoned, Words: intent.Words})
		}
	case order.IntentAllergy:
		st.addAllergy(intent)
	case order.IntentAsk:
		st.emit(order.Event{Kind: order.EventInquired, Inquiry: intent.Inquiry, Words: intent.Words})
	case order.IntentRepeat:
		st.note(order.EventRepeated)
	case order.IntentRecap:
		st.note(order.EventRecapped)
	case order.IntentClarify:
		st.doubt(intent)
	default:
		if reason, refused := refusals[intent.Kind]; refused {
			st.refuse(order.Refusal{Reason: reason, Words: intent.Words})
		}
	}
}

// steer acts on yes, no, goodbye and their like. It reports whether that
// settled the turn, so that no further question is due.
func (st *step) steer() bool {
	asked := st.before.Asked
	for _, intent := range st.in.Intents {
		if intent.Kind == order.IntentPerson {
			if intent.Reason == "" {
				intent.Reason = order.HandoffAsked
			}
			return st.handOff(intent.Reason)
		}
	}
	switch {
	case asked.Kind == order.AskPerson && st.said(order.IntentYes) && !st.said(order.IntentNo):
		return st.handOff(asked.Reason)
	case asked.Kind == order.AskPickup && !st.Terms.Delivers && !st.in.Unstaffed && st.only(order.IntentNo, order.IntentChat) && st.said(order.IntentNo):
		st.ask(order.Question{Kind: order.AskPerson, Reason: order.HandoffDelivery})
		return true
	case st.did(order.EventClaimed, order.EventPassed, order.EventAdopted, order.EventDictating, order.EventMessage) && !st.said(order.IntentDone, order.IntentGoodbye):
	case asked.Kind == order.AskSecond && st.said(order.IntentNo) && st.only(order.IntentNo, order.IntentChat, order.IntentGoodbye):
		st.checkpoint()
		st.note(order.EventCleared)
	case (asked.Kind == order.AskConfirm || asked.Kind == order.AskSecond) && st.clearYes():
		return st.confirm()
	case asked.Kind == order.AskCancel && st.Placed != nil && st.said(order.IntentYes, order.IntentCancel) && st.only(order.IntentYes, order.IntentCancel, order.IntentChat, order.IntentGoodbye):
		st.withdraw()
		return true
	case asked.Kind == order.AskCancel && st.said(order.IntentNo) && len(st.Cart) == 0:
		st.note(order.EventReverted)
	case st.Placed != nil && (st.said(order.IntentCancel) || st.undoesOrder()):
		st.ask(order.Question{Kind: order.AskCancel})
		return true
	case st.leaving():
		return st.leave()
	case st.said(order.IntentWait):
		st.note(order.EventWaited)
	case st.said(order.IntentDone, order.IntentGoodbye), asked.Kind == order.AskMore && st.said(order.IntentNo) && st.only(order.IntentNo, order.IntentChat, order.IntentName, order.IntentPickup, order.IntentDelivery, order.IntentTime):
		st.finish()
	case st.said(order.IntentYes) && st.only(order.IntentYes, order.IntentChat) && slices.Contains([]order.QuestionKind{order.AskOrder, order.AskMore, order.AskAfter}, asked.Kind):
		st.note(order.EventInvited)
	}
	return false
}

func (st *step) finish() {
	if !st.finished && len(st.Cart)+len(st.doubts) > 0 {
		st.note(order.EventFinished)
	}
}

// leaving reports a turn that says nothing but that the call is over.
func (st *step) leaving() bool {
	if st.did(order.EventRefused) || !st.only(order.IntentGoodbye, order.IntentDone, order.IntentNo, order.IntentChat, order.IntentCancel) {
		return false
	}
	switch st.before.Asked.Kind {
	case order.AskAfter:
		return true
	case order.AskOrder, order.AskEarlier: // a no as the first word is more likely misheard
		return st.said(order.IntentGoodbye, order.IntentDone) || st.said(order.IntentNo) && st.turns > 1
	}
	return st.said(order.IntentGoodbye)
}

// leave ends the call, but first tells a caller with an unplaced cart, once.
func (st *step) leave() bool {
	if st.before.Asked.Kind == order.AskCancel && st.Placed != nil && !st.reminded && !st.said(order.IntentNo) {
		st.note(order.EventReminded) // they may think that asking was enough
		st.ask(st.before.Asked)
		return true
	}
	if len(st.Cart) == 0 || st.Stands(st.State) || st.reminded {
		st.hangUp(order.EndGoodbye)
		return true
	}
	st.note(order.EventReminded)
	st.finish()
	return false
}

// forget drops the turn's intents of a kind, once they have been dealt with.
func (st *step) forget(kind order.IntentKind) {
	st.in.Intents = slices.DeleteFunc(st.in.Intents, func(i order.Intent) bool { return i.Kind == kind })
}

// said reports whether the turn has an intent of one of the kinds.
func (st *step) said(kinds ...order.IntentKind) bool {
	return slices.ContainsFunc(st.in.Intents, func(i order.Intent) bool { return slices.Contains(kinds, i.Kind) })
}

// only reports whether the turn has intents, and all are of the kinds.
func (st *step) only(kinds ...order.IntentKind) bool {
	return len(st.in.Intents) > 0 && !slices.ContainsFunc(st.in.Intents, func(i order.Intent) bool { return !slices.Contains(kinds, i.Kind) })
}
