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
	return slices.ContainsFunc(r.acts, func(c cue) bool { return slices.Contains(kinds, c) })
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
	if len(r.picked) > 1 && !slices.ContainsFunc(all, func(i order.Intent) bool { return i.Kind == order.IntentPick }) {
		// The old question is closed, as a narrower one takes its place.
		all = append(all, order.Intent{Kind: order.IntentNo})
	}
	if answer, ok := r.answer(all); ok {
		all = append(all, order.Intent{Kind: answer})
	}
	busy := len(r.edits)+len(r.remarks) > 0
	last := r.chunk(len(r.chunks) - 1)
	switch {
	case r.said(cueDone) && (!busy || r.doneLast()):
		all = append(all, order.Intent{Kind: order.IntentDone})
	case r.said(cueRepeat) && !busy:
		all = append(all, order.Intent{Kind: order.IntentRepeat})
	case r.said(cueWait) && (!busy && !r.understood && !r.said(cueNo) && !r.answeredAfter(cueWait) || last.is(cueWait)), r.trailsOff() && len(r.remarks) == 0 && !r.asked(order.AskConfirm):
		all = append(all, order.Intent{Kind: order.IntentWait})
	}
	return r.orFallback(all)
}

// doneLast is false for "I'm all set, I need a pizza".
func (r *reader) doneLast() bool {
	at := slices.IndexFunc(r.chunks, func(c chunk) bool { return c.is(cueDone) })
	return !slices.ContainsFunc(r.chunks[at:], func(c chunk) bool { return c.is(cueMenu) })
}

func (r *reader) answeredAfter(c cue) bool {
	return slices.ContainsFunc(r.acts[slices.Index(r.acts, c):], func(c cue) bool { return c == cueAffirm || c == cueDone || c == cueYes })
}

// orFallback makes sure that a turn means something, and that words which were not understood are not echoed at length.
func (r *reader) orFallback(all []order.Intent) []order.Intent {
	onlyUnclear := !slices.ContainsFunc(all, func(i order.Intent) bool { return i.Kind != order.IntentUnclear })
	switch {
	case !onlyUnclear:
		return all
	case len(all) == 0 && r.asked(order.AskChoice, order.AskWhich, order.AskName, order.AskPhone) && !r.Held && !r.said(cueChat):
	case len(all) == 0 && (r.understood || r.said(cueChat, cueOkay, cueYes) || (r.verb == cueWant || r.negated && r.asked(order.AskMore)) && !r.said(cueHedge)):
		return []order.Intent{{Kind: order.IntentChat}}
	case r.understood:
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
	case r.asked(order.AskWhich):
		return order.IntentNo, len(r.picked) == 0 && (no || r.said(cueUndo) && changed || r.replacesOffer())
	case r.asked(order.AskResume) && yes != no:
		return map[bool]order.IntentKind{true: order.IntentYes, false: order.IntentNo}[yes], !r.said(cueOkay) || !changed
	case changed:
		return "", false
	case no:
		return order.IntentNo, !r.said(cueWait) && (!r.understood || r.asked(order.AskConfirm) || len(others) == 0 && r.asked(order.AskMore))
	case !yes:
		return "", false
	case r.asked(order.AskConfirm, order.AskCancel):
		if r.said(cueHedge, cueBut, cueRepeat) || r.said(cueWait) && !r.answeredAfter(cueWait) || r.trailsOff() || r.wavers() {
			return order.IntentUnclear, !r.said(cueWait, cueRepeat) && len(others) == 0
		}
		return order.IntentYes, true
	case r.asked(order.AskMore) && r.said(cueAffirm) && !r.said(cueYes):
		return order.IntentDone, len(others) == 0
	}
	return order.IntentYes, len(others) == 0 && !r.said(cueDone) && (r.said(cueYes, cueAffirm) || r.asked(order.AskPerson))
}

// replacesOffer reports an order for something else in answer to "this or that?".
func (r *reader) replacesOffer() bool {
	return slices.ContainsFunc(r.chunks, func(c chunk) bool { return c.is(cueInstead, cueRethink, cueOnly, cueRemove) }) && len(r.edits) > 0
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
func (r *reader) wavers() bool {
	return len(r.tokens) > 0 && slices.ContainsFunc(r.chunks, func(c chunk) bool {
		return c.is(cueWithout, cueRemove, cueChange, cueRepair, cueRethink, cueInstead, cueInsteadOf, cueAdd, cueAlso, cueOr, cueAnother) && r.tokens[c.from].Text != "then" ||
			c.is(cueOrdinary) && slices.Contains([]string{"bad", "problem", "question", "later", "first", "before", "until", "different"}, r.tokens[c.from].Text) ||
			c.is(cueChat) && slices.Contains([]string{"change", "thing", "something"}, r.tokens[c.to-1].Text)
	})
}

// trailsOff reports a turn whose last word needs another after it.
func (r *reader) trailsOff() bool {
	last := r.chunk(len(r.chunks) - 1)
	if last.to != len(r.tokens) || len(r.chunks) == 0 {
		return false
	}
	word := r.tokens[last.to-1].Text
	switch last.cue {
	case cueAnd, cueOr, cueWith, cueFor, cueOf, cueTo, cueA, cueThe, cueSome, cueInsteadOf, cueChange, cueAdd, cueRethink:
		return word != "added" && word != "toppings" && word != "topping" && word != "filling"
	case cueBut, cuePortion:
		return word == "but" || word == "of"
	case cueWant:
		return !r.understood && !r.said(cueAffirm, cueDone) && word != "order" || r.chunk(len(r.chunks)-2).is(cueAnd, cueOrdinary) && word != "order" && !r.said(cueAffirm, cueDone)
	case cueAlso:
		return word == "plus" || r.chunk(len(r.chunks)-2).is(cueAnd)
	case cueWithout:
		return r.parts == 0
	}
	return false
}
