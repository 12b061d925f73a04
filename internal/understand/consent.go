package understand

import (
	"slices"

	"voiced/order"
)

// plainActs are the cues that stand for an intent whatever else is said.
var plainActs = []struct {
	cue
	order.IntentKind
}{
	{cueStartOver, order.IntentStartOver}, {cueCancel, order.IntentCancel}, {cueUndo, order.IntentUndo},
	{cueRecap, order.IntentRecap}, {cueGoodbye, order.IntentGoodbye},
}

func (r *reader) said(kinds ...cue) bool {
	return some(r.acts, func(c cue) bool { return slices.Contains(kinds, c) })
}

// conclude puts together all that the turn means.
func (r *reader) conclude() []order.Intent {
	var all []order.Intent
	for _, act := range plainActs {
		if r.said(act.cue) {
			all = append(all, order.Intent{Kind: act.IntentKind})
		}
	}
	all = slices.Concat(all, r.edits, r.found, r.remarks)
	if len(r.picked) > 1 && !some(all, func(i order.Intent) bool { return i.Kind == order.IntentPick }) {
		// The old question is closed, as a narrower one takes its place.
		all = append(all, order.Intent{Kind: order.IntentNo})
	}
	if answer, ok := r.answer(all); ok {
		if answer == order.IntentNo && len(all) == 0 && !r.understood && r.guessedItem() {
			all = append(all, order.Intent{Kind: order.IntentEdit, Edit: order.Edit{Target: r.Asked.Readings[0].Target}})
		}
		all = append(all, order.Intent{Kind: answer})
	}
	busy := len(r.edits)+len(r.remarks) > 0
	switch {
	case r.said(cueDone) && r.asked(order.AskName) && !busy && len(r.found) == 0 && every(all, func(i order.Intent) bool { return i.Kind == order.IntentNo }):
		return []order.Intent{{Kind: order.IntentChat}} // It is known already, and the name is asked again.
	case r.said(cueDone) && (!busy || r.doneLast()):
		all = append(all, order.Intent{Kind: order.IntentDone})
	case r.said(cueRepeat) && !busy:
		all = append(all, order.Intent{Kind: order.IntentRepeat})
	case r.holdsOn(busy):
		all = append(all, order.Intent{Kind: order.IntentWait})
	}
	return r.orFallback(all)
}

// doneLast is false for "I'm all set, I need a pizza".
func (r *reader) doneLast() bool {
	at := slices.IndexFunc(r.chunks, func(c chunk) bool { return c.is(cueDone) })
	return !some(r.chunks[at:], func(c chunk) bool { return c.is(cueMenu) })
}

func (r *reader) answeredAfter(c cue) bool {
	return some(r.acts[slices.Index(r.acts, c):], func(c cue) bool { return c == cueAffirm || c == cueDone || c == cueYes })
}

// orFallback makes sure that a turn means something, and that words which were not understood are not echoed at length.
func (r *reader) orFallback(all []order.Intent) []order.Intent {
	switch {
	case len(all) == 0 && !r.retracted && r.cameToNothing():
		return []order.Intent{{Kind: order.IntentUnclear}}
	case len(all) == 0 && r.onlyTalk():
		return []order.Intent{{Kind: order.IntentChat}}
	case len(all) > 0 && r.understood, some(all, func(i order.Intent) bool { return i.Kind != order.IntentUnclear }):
		return all
	}
	if question, ok := r.wholeTurnQuestion(); ok && !r.asked(order.AskConfirm) {
		return []order.Intent{question}
	}
	return []order.Intent{{Kind: order.IntentUnclear}}
}

// answer says what the turn's yes or no comes to. A yes counts only if it is
// clear and unconditional, since it may place an order.
func (r *reader) answer(others []order.Intent) (order.IntentKind, bool) {
	yes := r.said(cueYes, cueAffirm) || r.said(cueOkay) && !r.Held && !r.said(cueWait)
	no := r.said(cueDeny) || r.said(cueNo) && !r.affirmedAfterNo()
	changed := len(r.edits) > 0
	switch {
	case r.settledByHandover():
		return "", false
	case r.asked(order.AskAddressRight, order.AskPickup, order.AskLater, order.AskTexts):
		return r.plainAnswer(yes, no)
	case r.asked(order.AskWhich):
		restated := r.understood && len(others) == 0 && r.guessStands()
		return order.IntentNo, len(r.picked) == 0 && (no || restated || r.replacesOffer())
	case r.asked(order.AskResume) && yes != no:
		if no {
			return order.IntentNo, true
		}
		return order.IntentYes, !r.said(cueOkay) || !changed
	case changed:
		return "", false
	case no:
		return order.IntentNo, !r.said(cueWait) && (!r.understood || r.asked(order.AskConfirm) || len(others) == 0 && r.asked(order.AskMore))
	case !yes:
		return "", false
	case r.asked(order.AskConfirm, order.AskCancel):
		if r.said(cueHedge, cueBut, cueRepeat) || r.said(cueWait) && !r.answeredAfter(cueWait) || r.trailsOff() || r.wavers() {
			return order.IntentUnclear, !r.said(cueWait, cueRepeat) && !r.demurs() && len(others) == 0
		}
		return order.IntentYes, true
	case r.asked(order.AskMore) && r.said(cueAffirm) && !r.said(cueYes):
		return order.IntentDone, len(others) == 0
	}
	return order.IntentYes, len(others) == 0 && !r.said(cueDone) && (r.said(cueYes, cueAffirm) || r.asked(order.AskPerson))
}

// replacesOffer reports an order for something else in answer to "this or that?".
func (r *reader) replacesOffer() bool {
	return some(r.chunks, func(c chunk) bool { return c.is(cueInstead, cueRethink, cueOnly, cueRemove) }) && len(r.edits) > 0
}

// guessStands reports that the question was about a best guess, which is in the cart.
func (r *reader) guessStands() bool {
	return some(r.Asked.Readings, func(e order.Edit) bool {
		i := r.Cart.Index(e.Target)
		return i >= 0 && len(e.Lines) == 1 && sameLine(e.Lines[0], r.Cart[i].Line)
	})
}

// guessedItem reports that the question was whether an item was heard right, so that a no takes it off.
func (r *reader) guessedItem() bool {
	readings := r.Asked.Readings
	return r.asked(order.AskWhich) && len(readings) == 1 && r.guessStands() && len(readings[0].Lines[0].Modifiers) == 0
}

// affirmedAfterNo reports "no, that's right".
func (r *reader) affirmedAfterNo() bool {
	for _, c := range slices.Backward(r.acts) {
		if c == cueAffirm || c == cueNo {
			return c == cueAffirm && r.asked(order.AskConfirm)
		}
	}
	return false
}

// wavers reports words beside a yes that begin to take it back or to add to it.
// A mere "okay" or "right" also opens other talk, so only words of assent may stand beside it.
func (r *reader) wavers() bool {
	talks := func(c chunk) bool { return c.is(cueOrdinary) && !assenting.has(c.word) }
	if r.demurs() || r.acknowledges() || r.turnedAside || !r.said(cueYes, cueAffirm) && some(r.chunks, talks) {
		return true
	}
	return some(r.chunks, func(c chunk) bool {
		edits := c.is(cueWithout, cueRemove, cueChange, cueRepair, cueRethink, cueInstead, cueInsteadOf, cueAdd, cueAlso, cueOr, cueAnother)
		return edits && c.word != "then" || c.is(cueOrdinary, cueChat) && misgivings.has(c.lastWord) && c.word != "no"
	})
}

// trailsOff reports a turn whose last word needs another after it.
func (r *reader) trailsOff() bool {
	last, before := r.chunk(len(r.chunks)-1), r.chunk(len(r.chunks)-2)
	if last.to != len(r.tokens) {
		return false
	}
	switch last.cue {
	case cueAnd, cueOr, cueFor, cueOf, cueTo, cueA, cueThe, cueSome, cueInsteadOf, cueChange:
		return true
	case cueRethink: // But not "just one, actually".
		return !r.understood || r.scopeIsFresh()
	case cueWith, cueAdd, cueBut, cuePortion, cueWithout: // But not "as toppings" or "though".
		return danglers.has(last.lastWord) && r.parts == 0
	case cueWant:
		return last.lastWord != "order" && !r.said(cueAffirm, cueDone) && (!r.understood || before.is(cueAnd, cueOrdinary))
	case cueAlso:
		return last.word == "plus" || before.is(cueAnd)
	}
	return false
}

// holdsOn reports a turn that asks for time, or breaks off.
func (r *reader) holdsOn(busy bool) bool {
	if r.asked(order.AskConfirm) && !busy && !r.said(cueNo, cueDeny, cueWait) && r.demurs() {
		return true
	}
	if r.said(cueWait) {
		nothingElse := !busy && !r.understood && !r.said(cueNo) && !r.answeredAfter(cueWait)
		return nothingElse || lastOf(r.chunks).is(cueWait)
	}
	if len(r.found) > 0 && lastOf(r.chunks).is(cueBut) {
		return false // What followed the "but" was taken out, as an allergy is.
	}
	return r.trailsOff() && len(r.remarks) == 0 && !r.asked(order.AskConfirm)
}

// onlyTalk reports a turn that asked for nothing, and needs no "sorry?".
func (r *reader) onlyTalk() bool {
	if r.asked(order.AskChoice, order.AskWhich, order.AskName, order.AskPhone, order.AskAddress, order.AskPostcode, order.AskTime) && !r.Held && !r.said(cueChat) {
		return false
	}
	wishesNothing := r.verb == cueWant || r.negated && r.asked(order.AskMore)
	return r.understood || r.said(cueChat, cueOkay, cueYes) || wishesNothing && !r.said(cueHedge)
}

// cameToNothing reports a turn that changed nothing, though it spoke of taking something off, or of how many.
func (r *reader) cameToNothing() bool {
	divided := some(r.rows, func(w *row) bool { return len(r.withIDs(w.origin)) > 1 })
	recounts := r.understood && r.asked(order.AskMore) && r.anyFrom(0, cueNumber, cueOrdinal, cueAnother) && !r.anyFrom(0, cueRestate, cueKeep, cueOnly, cueChange)
	both := r.asked(order.AskMore) && len(r.live()) == 1 && r.live()[0].quantity() == 1 && r.anyFrom(0, cueBoth) // The other was replaced.
	left := len(r.chunks) > 2 && r.chunk(len(r.chunks)-3).word == "leave" && lastOf(r.chunks).is(cueMenu)        // "Leave the cola" is said both ways.
	return divided || both || left || len(r.Cart) > 0 && (recounts || r.anyFrom(0, cueRemove, cueGone, cueInsteadOf))
}

// demurs reports "I'll think about it" and the like, unless a clear answer comes after.
func (r *reader) demurs() bool {
	found := signals.all(r.tokens).of("demur")
	return len(found) > 0 && !some(r.chunks, func(c chunk) bool { return c.is(cueYes, cueAffirm) && c.from >= lastOf(found).to })
}
