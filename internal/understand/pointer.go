package understand

import (
	"slices"

	"voiced/menu"
	"voiced/order"
)

// actPointer deals with a mention of rows by a pronoun, a place in the order or a description.
func (r *reader) actPointer(m *mention) {
	if r.chooseByPlace(m) {
		return
	}
	if r.meansMentioned(m) {
		if !m.counted() && r.link == cueAdd && some(r.live(), func(w *row) bool { return slices.Contains(r.mentioned, w.line().SKU) }) {
			r.report(order.IntentUnclear, m.span) // The talk was of something to go on it.
			return
		}
		r.addMentioned(m)
		return
	}
	aims := r.aiming() || r.takesObject(m)
	if !aims && r.verb != cueInsteadOf {
		r.flush()
	}
	if m.label != nil && r.aimAtGroup(m) {
		return
	}
	rows := r.referents(m)
	if r.word(m.from) == "neither" && len(rows) > 0 {
		r.refuseFor(rows)
		return
	}
	switch {
	case len(rows) == 0:
		r.pointsAtNothing(m)
	case aims && !r.replacing:
		r.aim(m, rows)
		r.hearEach(m.wishes)
	case r.notThat(m):
		r.removePointed(m, prefer(rows, func(w *row) bool { return !w.fresh }))
	case r.verb == cueRemove || r.unwanted(m):
		r.removePointed(m, rows)
	case r.verb == cueInsteadOf:
		r.insteadOfItem(m, rows)
	case r.seekingTarget():
		r.pointAt(m, rows)
		r.replacing, r.pointed, r.vague = true, true, m.isPronoun() && m.marked(cueIt)
		r.hearEach(m.wishes)
	case m.quantity == 1 && r.word(m.to-1) == "each" && len(rows) == 1 && r.chunk(m.next).is(cueMenu): // The list that follows divides them.
	case m.quantity > 0 && r.word(m.to-1) == "each" && len(rows) > 1 && !r.describedAfter(m): // "Two of each."
		r.point(rows)
		for _, w := range rows {
			w.setQuantity(m.quantity)
		}
	case m.quantity > 0 && m.marked(cueOf) && r.countThem(m, rows):
	case m.isPronoun() && !m.marked(cueBoth, cueAll, cueOf) && !r.describedAfter(m) && !r.chunk(m.next).is(cueA, cueNumber):
		// "That" and "it" are most often just talk.
	default:
		r.pointAt(m, rows)
		r.hearEach(m.wishes)
	}
}

// takesObject reads "toast both", where the last option is used as a verb.
func (r *reader) takesObject(m *mention) bool {
	last := lastOf(r.pending)
	if len(r.pending) == 0 || last.to != m.from || !r.chunk(m.first).runsOn(cueBoth, cueAll) || r.describedAfter(m) {
		return false
	}
	r.pending = r.pending[:len(r.pending)-1]
	r.flush()
	r.pending = []wish{last}
	return true
}

func (r *reader) pointsAtNothing(m *mention) {
	changing := r.verb == cueChange && (m.label != nil || m.marked(cueOrdinal))
	switch {
	case len(m.wishes) > 0:
		r.hearAll(m)
	case r.lost:
	case r.verb == cueRemove && m.label != nil && r.refuseKind(*m.label): // "Take the syrup out."
	case r.verb == cueRemove || changing:
		r.missing(m)
	case m.counted() && m.marked(cueOf):
		r.report(order.IntentUnclear, m.span)
	}
}

func (r *reader) removePointed(m *mention, rows []*row) {
	switch {
	case m.isPronoun() && r.lastSaid != nil: // "I hate onions, so leave those off."
		if !r.lastSaid.without {
			r.hear(wish{chunk: r.lastSaid.chunk})
		}
		r.clause = clause{}
	case r.Placed && r.chunk(m.first-1).word == "cancel" && r.chunk(m.first).word == "it":
		r.note(cueCancel)
	default:
		m.marks = append(m.marks, cueAll)
		r.remove(m, rows)
	}
}

// pointAt makes the scope the rows, or as many of them as the mention counts.
func (r *reader) pointAt(m *mention, rows []*row) {
	if m.marked(cueOf, cueOther) {
		if m.quantity > 0 {
			rows = r.someOf(rows, m.quantity)
		}
		r.parts++
	}
	r.point(rows)
	// "It", just after an item was ordered, says no more than was plain.
	plain := m.isPronoun() && len(rows) == 1 && rows[0].fresh
	r.pointed, r.vague = !plain, !plain && m.isPronoun() && m.marked(cueIt)
}

// countThem reads "three of them" as a quantity, and reports whether it was one.
func (r *reader) countThem(m *mention, rows []*row) bool {
	switch w := rows[0]; {
	case len(rows) == 1 && (r.replacing || r.chunk(m.next).word == "not" && r.chunk(m.next+1).is(cueNumber) || w.fresh && !w.numbered && w.quantity() < m.quantity):
		r.point(rows)
		r.amend(m)
	case r.describedAfter(m):
		return false
	case len(rows) == 1 && !w.fresh && (r.restating || r.insteadFollows(m) || r.chunk(m.next).is(cueRethink)) && !r.adding: // "Just one of those."
		r.point(rows)
		r.amend(m)
	case r.verb == cueWant && !r.understood && !r.adding && !r.alsoFollows(m) && !m.marked(cueAnother) && m.quantity > 1 &&
		len(r.inScope()) == 1 && r.current() == lastOf(rows) && r.current().quantity() == 1:
		r.point(r.inScope()) // "A cola." "Can I have two of those?"
		r.amend(m)
	case r.verb == cueWant, r.alsoFollows(m):
		r.again(m, onlyLast(rows))
	case len(rows) == 1 && !r.understood && r.verb == cueEdge && !r.adding && m.quantity > w.quantity():
		r.point(rows)
		r.amend(m)
	default:
		return false
	}
	return true
}

// chooseByPlace reads "the first one", said alone, as the first of the options that were listed.
func (r *reader) chooseByPlace(m *mention) bool {
	alone := !r.understood && len(m.wishes) == 0 && r.link != cueFor && !r.orderFollows()
	at := slices.IndexFunc(r.menu.Groups, func(g *menu.Group) bool { return g.ID == r.Asked.Group })
	if at < 0 || m.ordinal == 0 || !alone || r.verb == cueRemove || r.verb == cueChange {
		return false
	}
	options, n := r.menu.Groups[at].Options, m.ordinal
	if n < 0 {
		n = len(options)
	}
	if n <= len(options) {
		r.hear(wish{chunk: chunk{span: m.span}.naming(options[n-1])})
	}
	return n <= len(options)
}

// meansMentioned reports "I'll take it" and "and two of those" after talk of an item.
func (r *reader) meansMentioned(m *mention) bool {
	ordered := some(r.live(), func(w *row) bool { return w.fresh && slices.Contains(r.mentioned, w.line().SKU) })
	switch w := r.current(); {
	case len(r.mentioned) == 0 || ordered || !m.isPronoun() || r.takingAway() || r.linked(cueOn, cueTo):
		return false
	case r.verb == cueWant && !r.understood:
		return true
	case !m.counted() || !m.marked(cueOf, cuePortion) || r.verb == cueChange && w != nil || w != nil && w.quantity() > m.quantity && r.describedAfter(m):
		return false
	}
	return !r.understood || r.linked(cueAnd, cueWant, cueAdd) || r.adding
}
