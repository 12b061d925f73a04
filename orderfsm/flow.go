package orderfsm

import "voiced/order"

// Next returns the question that the order needs answered next. While a person
// is on offer, it is the one that the call goes back to.
func (m *Machine) Next(s State) order.Question {
	switch kind, open := claimQuestion(s); {
	case s.dictating:
		return order.Question{Kind: order.AskMessage}
	case s.messaged && s.Phone.IsZero():
		return order.Question{Kind: order.AskPhone}
	case open:
		return order.Question{Kind: kind}
	case len(s.doubts) > 0:
		return order.Question{Kind: order.AskWhich, Readings: s.doubts[0].readings}
	}
	for _, entry := range s.Cart {
		if gaps := entry.Gaps(m.menu); len(gaps) > 0 {
			return order.Question{Kind: order.AskChoice, Line: entry.ID, Path: gaps[0].Path, Group: gaps[0].Group.ID}
		}
	}
	if q, urgent := s.urgentQuestion(); urgent && (len(s.Cart) > 0 || s.Placed == nil) {
		return q
	}
	kind := order.AskConfirm
	switch handover := m.handoverQuestion(s); {
	case m.Stands(s):
		kind = order.AskAfter
	case len(s.Cart) == 0 && s.Placed != nil:
		kind = order.AskCancel
	case len(s.Cart) == 0 && handover == order.AskAddress:
		kind = handover // so that a caller outside the zones hears that before they order
	case len(s.Cart) == 0:
		kind = order.AskOrder
	case !s.finished:
		kind = order.AskMore
	case handover != "":
		kind = handover
	case s.Name.IsZero():
		kind = order.AskName
	case s.Phone.IsZero():
		kind = order.AskPhone
	case m.asksTexts(s):
		kind = order.AskTexts
	}
	return order.Question{Kind: kind}
}

func (st *step) askNext() { st.ask(st.Next(st.State)) }

func (st *step) ask(q order.Question) {
	afresh := !st.did(order.EventWaited, order.EventSilent)
	if q.Kind == order.AskPickup && afresh && !st.did(order.EventRepeated) {
		st.explainPickup()
	}
	if q.Kind == order.AskConfirm && afresh && st.planOpen(st.State) {
		if q = st.Next(st.State); q.Kind == order.AskConfirm {
			q = st.withoutLink()
		}
	}
	if q.Kind == order.AskConfirm && afresh {
		// Read the order out unless the caller has just heard this very one.
		digest := st.digest()
		if digest != st.Digest || digest != st.in.Heard || st.before.Asked.Kind == order.AskChange || st.did(order.EventRepeated, order.EventRecapped) {
			st.emit(order.Event{Kind: order.EventReadBack, Digest: digest})
		}
	}
	st.emit(order.Event{Kind: order.EventAsked, Question: q})
}

// conclude ends a turn that left the call open, with the question to ask.
func (st *step) conclude(warned bool) {
	if st.failed() {
		st.note(order.EventStalled)
	}
	offer := func(why order.HandoffReason) { st.ask(order.Question{Kind: order.AskPerson, Reason: why}) }
	was, unchanged := st.before.Asked.Kind, st.content(st.State) == st.content(st.before) && !st.did(order.EventDoubted) && st.Plan == st.before.Plan
	switch {
	case st.stalls >= giveUpAfter || st.turns >= maxTurns:
		st.giveUp(order.HandoffStuck, order.EndLimit)
	case warned && !st.in.Unstaffed:
		offer(order.HandoffAllergy)
	case st.refused(order.RefusedNotYours) && !st.in.Unstaffed:
		offer(order.HandoffOrder)
	case st.did(order.EventStalled) && st.stalls >= offerAfter && !st.in.Unstaffed && was != order.AskPerson:
		offer(order.HandoffStuck)
	case st.did(order.EventRepeated, order.EventWaited) && unchanged:
		st.ask(st.before.Asked)
	case was == order.AskConfirm && st.said(order.IntentNo) && unchanged && !st.did(order.EventRefused),
		st.said(order.IntentEarlier) && unchanged && len(st.Cart) > 0 && !st.did(order.EventClaimed):
		st.ask(order.Question{Kind: order.AskChange})
	case was == order.AskChange && unchanged && !st.said(order.IntentYes, order.IntentNo, order.IntentDone, order.IntentRecap, order.IntentGoodbye):
		st.ask(st.before.Asked)
	default:
		st.ask(st.orOffer(st.Next(st.State)))
	}
}

// orOffer puts an offer that is made only once in the place of a question that can wait.
func (st *step) orOffer(q order.Question) order.Question {
	if st.refused(order.RefusedNoDelivery) && q.Kind != order.AskChoice && q.Kind != order.AskWhich && q.Kind != order.AskAfter {
		return order.Question{Kind: order.AskPickup}
	}
	if q.Kind == order.AskMore {
		if offer, ok := st.upsell(); ok {
			return offer
		}
	}
	return q
}

// failed reports a turn that got the call nowhere.
func (st *step) failed() bool {
	if st.did(order.EventCheckpoint, order.EventUndone, order.EventReverted, order.EventDoubted, order.EventSettled, order.EventFinished,
		order.EventNamed, order.EventPhoned, order.EventAllergy, order.EventInquired, order.EventRepeated, order.EventRecapped,
		order.EventWaited, order.EventInvited, order.EventReminded, order.EventHandedOff,
		order.EventClaimed, order.EventPassed, order.EventAdopted, order.EventTold, order.EventDictating, order.EventMessage,
		order.EventPlanned, order.EventReopened) {
		return false
	}
	if st.did(order.EventRefused) { // a refusal that the caller can act on is an answer
		return st.refused(order.RefusedUnclear, order.RefusedTooLong, order.RefusedPhone, order.RefusedOffMenu, order.RefusedInvalid, order.RefusedSKU)
	}
	switch st.before.Asked.Kind {
	case order.AskChoice, order.AskWhich, order.AskName, order.AskPhone, order.AskTicket, order.AskOwner, order.AskResume,
		order.AskHandover, order.AskAddress, order.AskPostcode, order.AskAddressRight, order.AskTime, order.AskLater, order.AskTexts:
		return !st.only(order.IntentChat)
	}
	return len(st.in.Intents) == 0
}
