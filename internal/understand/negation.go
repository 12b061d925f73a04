package understand

import (
	"voiced/menu"
	"voiced/order"
)

// negate begins the reach of a "no" or a "without".
func (r *reader) negate() {
	r.endRun()
	r.negated, r.unspent, r.listed, r.link, r.replacing, r.only = true, true, false, cueWithout, false, false
	r.part = r.partAhead()
	next := r.chunk(r.at)
	if r.latest == nil || !next.paused() && !next.is(cueAnd, cueChat, cueIt, cueDone) {
		return
	}
	subject := r.at - 2
	for r.chunk(subject).runsOn(cueOrdinary, cueBe) {
		subject--
	}
	switch {
	case r.parts > 0 && (r.chunk(r.at-1).word == "without" || r.word(next.from-2) == "1"): // "One with bacon and one without."
		r.hear(wish{chunk: r.latest.chunk})
		r.flush()
		r.negated = false
	case subject < r.at-2 && r.chunk(subject).span == r.latest.span && !next.runsOn(cueIt, cueAnd): // "Onions I don't want."
		r.hear(wish{chunk: r.latest.chunk})
	}
}

// followNo tells a refusal ("no onions") from a repair ("no, a large") and from an answer.
func (r *reader) followNo(c chunk) {
	next := r.chunk(r.at)
	switch {
	case c.oneWord() && c.word == "no" && r.refusable(next):
		r.negate()
	case !r.understood:
		r.note(cueNo)
		if !r.asked(order.AskWhich) && !next.is(cueOnly) {
			r.restating, r.correcting = true, c.oneWord() && !r.said(cueYes)
		}
	case c.oneWord():
		r.flush()
		r.clause = clause{replacing: true, restating: true}
	}
}

// refusable reports whether a "no" straight before a chunk refuses it.
func (r *reader) refusable(c chunk) bool {
	switch {
	case c.paused():
		// "No, onions" cannot be a wish for onions that come on it anyway.
		alone := !c.stopped() && !c.wholeItem() && r.chunk(r.at+1).is(cueEdge, cueChat) && !r.asked(order.AskChoice)
		return alone && some(r.placesOn(r.inScope(), tied(c.options)), func(at place) bool { return at.included && at.present })
	case !c.is(cueMenu):
		return c.is(cueUnknown, cueKind, cueExtra, cueSideOf, cuePraise, cueCombo, cueDouble)
	case c.onlyItem():
		// To a read-back without it, "no cappuccino" is "no, cappuccino".
		return !r.asked(order.AskConfirm, order.AskChange) || len(r.named(&c)) > 0
	case len(c.items) > 0:
		return true
	}
	// In "small no large" a choice is not refused, but made.
	r.flush()
	places := r.placesOn(r.live(), tied(c.options))
	return len(places) == 0 || some(places, func(at place) bool {
		g := at.entry.Group
		return at.present || g.Max != 1 || g.Min == 0 && !sizes(g)
	})
}

// listGoesOn tells "no onions, pickles or mustard" from "no onions, bacon".
func (r *reader) listGoesOn() bool {
	if r.unspent && r.chunk(r.at-1).is(cueWithout, cueNo, cueThe, cueSome) || r.chunk(r.at).is(cueOr) {
		return true
	}
	if r.chunk(r.skip(r.at, cueAnd, cueThe) + 1).runsOn(cueSide) {
		return false
	}
	for i := r.at; r.chunk(i).is(cueMenu, cueOr, cueAnd) && len(r.chunk(i).items) == 0; i++ {
		if r.chunk(i).is(cueOr) {
			return true
		}
	}
	w := wish{chunk: r.chunk(r.at)}
	if w.is(cueAnd) {
		w.chunk = r.chunk(r.at + 1)
	}
	return some(w.options, isDenial) || len(r.holding(r.inScope(), w)) > 0
}

// endsRefusal reports a wish that "no" does not reach: "no onions and extra cheese".
func (r *reader) endsRefusal(x wish) bool {
	if len(r.pending) == 0 {
		return false
	}
	last, before := lastOf(r.pending), r.tokens[max(0, x.from-1)].Text
	had := func(x wish) bool { return len(r.holding(r.live(), x)) > 0 }
	switch {
	case x.amount != "" || x.count > 0 || len(x.options) == 0 || before == "a" || before == "some" || r.chunk(r.at).runsOn(cueSide):
		return true
	case had(x) || some(x.options, isDenial):
		return false
	case r.link == cueAnd && had(last) && x.options[0].entry.Price > 0 && r.tokens[max(0, last.from-1)].Text == "no":
		return r.pick(2) == 0 // "No pickles and bacon" could be either, as bacon would not have come anyway.
	}
	return every(tied(x.options), func(f fit[*menu.Option]) bool { return f.entry.Group.Max == 1 }) || r.link != cueAnd && !rivals(last, x)
}

// unwanted tells "I don't want it" from "I don't want it with onions".
func (r *reader) unwanted(m *mention) bool {
	return r.negated && r.unspent && !r.chunk(m.first-1).oneWord() && !r.chunk(m.next).is(cueOn, cueWith, cueMenu, cueTo, cueBe, cueSize)
}

// notThat reports the start of "not that, a salad", and "not the drink".
func (r *reader) notThat(m *mention) bool {
	if !r.negated || !r.unspent || r.word(m.from-1) != "not" || !r.chunk(m.first-1).oneWord() || r.asked(order.AskWhich) {
		return false
	}
	if next, ok := r.mentionAt(m.next); m.label == nil {
		return !r.understood && m.marked(cueIt) && ok && next.head != nil && next.counted()
	}
	return m.marked(cueThe) && r.endsPhrase(m.next)
}

// refusesIngredient reports "no garlic" and "without the chips", where the
// word is a part of some item's name but is not meant as that item.
func (r *reader) refusesIngredient(m *mention, rows []*row) bool {
	best, before := m.head.items[0], r.chunk(m.first-1)
	onItem := before.word == "without" || r.chunk(m.first-2).is(cueWith)
	switch {
	case len(r.live()) == 0 || labelled(best.entry.Category, r.stemsOf(m.head.span)):
		return false
	case best.whole():
		return onItem && len(rows) == 0
	case !onItem && !best.Headless && len(rows) > 0:
		return false
	case onItem || before.word == "hold":
		return true
	}
	return !m.definite() && (best.Headless || some(rows, func(w *row) bool { return w.fresh }) || len(rows) == 0 && r.scopeIsFresh())
}

// refuseFor reads "mayo on neither" and "neither needs mayo".
func (r *reader) refuseFor(rows []*row) {
	for i := range r.pending {
		r.pending[i].without = true
	}
	trailing := len(r.pending) > 0
	r.point(rows)
	r.flush()
	r.at = r.skip(r.at, cueWant, cueBe, cueWith, cueAdd)
	r.clause = clause{negated: !trailing, unspent: !trailing, link: cueWithout}
}
