package understand

import (
	"slices"

	"voiced/order"
)

// act carries out what the clause says of a mention.
func (r *reader) act(m *mention) {
	if m.fewer || m.quantity > 0 && len(m.wishes) == 0 && r.word(m.from-1) == "minus" || m.definite() && r.chunk(m.next).is(cueGone) {
		r.clause = clause{verb: cueRemove, link: cueRemove}
	}
	if m.marked(cueAnother) && r.verb == cueRemove && r.link == cueAnd { // "One less soup and one more salad."
		r.clause = clause{verb: cueWant, link: cueAnd, adding: true}
	}
	if m.head != nil && r.meansOption(m) {
		m.demote()
	}
	if m.head == nil {
		r.actHeadless(m)
		return
	}
	if m.marked(cueVague) {
		r.report(order.IntentUnclear, m.span)
	}
	r.actOnItem(m)
}

// actOnItem carries out a mention that names an item.
func (r *reader) actOnItem(m *mention) {
	r.lastSaid = nil
	rows := r.referents(m)
	known := len(rows) > 0
	if r.aiming() && !r.replacing && r.aimAtItem(m, rows) {
		return
	}
	leading := r.leadingWishes(m)
	r.flush()
	// "No onions and a cola" and "drop the soup, a salad" go on to order.
	r.negated = r.negated && (r.linked(cueWithout, cueOr) || !m.counted() && (m.definite() || known))
	if r.negated && !r.unspent && r.link == cueEdge && !known && r.current() == nil && len(r.scope) > 0 {
		r.negated = false // "Not the soup the salad."
	}
	if r.verb == cueRemove && r.link != cueRemove && (m.counted() || !m.definite() && r.chunk(m.first).paused()) && !known {
		r.verb = cueEdge
	}
	another := m.marked(cueAnother)
	switch {
	case r.negated && r.refusesIngredient(m, rows):
		r.report(order.IntentUnclear, span{r.chunk(m.first - 1).from, m.to})
	case r.takingAway():
		r.remove(m, rows)
	case m.marked(cueAll) && r.link == cueWith:
		r.report(order.IntentUnclear, m.span)
	case r.verb == cueInsteadOf:
		r.insteadOfItem(m, rows)
	case r.seekingTarget() && known:
		r.aimChange(m, rows)
	case r.seekingTarget() && m.definite() && len(r.live()) > 0:
		r.missing(m)
	case known && !another && r.restates(m, lastOf(rows)):
		r.restate(m, rows)
	case r.replaces(m), r.corrective(m):
		r.replace(m)
	case known && !m.marked(cuePortion) && (another && !r.describedAfter(m) && !r.chunk(m.next).isSize() || m.marked(cueSame)):
		r.again(m, onlyLast(rows))
	case r.divides(m):
		r.takePart(m)
	case r.current() != nil && r.current().unnamed && r.link == cueWith && r.isIngredient(m) && len(r.variants(r.current(), *m.head)) > 0:
		r.replace(m) // "And a small one with shrimp", after a chicken lo mein.
	case r.isIngredient(m):
		r.hearEach(m.wishes)
		if m.head.wholeItem() {
			r.report(order.IntentUnclear, span{m.head.from, r.chunk(m.next + 1).to})
		} else {
			r.report(order.IntentOffMenu, m.head.span)
		}
	default:
		m.wishes = append(m.wishes, leading...)
		r.add(m)
	}
	r.replacing = r.replacing && (r.verb == cueChange || r.verb == cueInsteadOf)
	r.spend()
}

// actHeadless carries out a mention that names no item: "it", "a large", "one with cheese", "the drink".
func (r *reader) actHeadless(m *mention) {
	r.negated = r.negated && (r.unspent || !m.counted() || r.linked(cueOr, cueOn))
	switch {
	case m.marked(cuePicked):
		r.countPicked(m)
	case r.aiming() && m.marked(cueThe) && len(m.wishes) == 1 && len(r.pending) > 0 && r.aimUnder(m.wishes[0]):
	case m.marked(cueBoth, cueAll) && len(m.wishes) == 1 && r.everyKind(m.wishes[0]):
	case len(m.unknown) > 0:
		r.actUnknown(m)
	case m.marked(cueAnother) && len(r.toldApart(m)) > 0: // "Another lamb."
		r.again(m, onlyLast(r.toldApart(m)))
	case m.marked(cueThe) && r.verb == cueRemove && !r.chunk(m.next).is(cueOn) && len(r.toldApart(m)) > 0: // "Cancel the lamb."
		r.remove(m, r.toldApart(m))
	case m.marked(cueSame), m.marked(cueAnother) && (len(m.wishes) == 0 || r.endsInOne(m) || m.wishes[0].isSize()):
		r.actAgain(m)
	case m.marked(cueIt, cueThem, cueBoth, cueAll, cueOther, cueOrdinal), m.marked(cueThe) && (m.label != nil || r.endsInOne(m)):
		r.actPointer(m)
	case m.label != nil:
		r.actLabel(m)
	case m.counted() && (!r.negated || r.link == cueOn) && r.verb != cueInsteadOf:
		r.actCounted(m)
	case r.verb == cueInsteadOf && len(m.wishes) == 0: // "Three instead of two."
		r.verb = cueEdge
	default:
		r.hearAll(m)
	}
}

// aimAtItem reads "…on the burger", and reports whether that is what the mention was.
func (r *reader) aimAtItem(m *mention, rows []*row) bool {
	waiting := len(r.pending) > 0
	switch {
	case len(rows) > 0 && (m.definite() || waiting && !m.counted()):
		r.aim(m, r.oneOf(rows, m.several()))
	case r.link == cueFor && len(rows) == 0 && len(m.marks) == 0 && r.current() != nil && r.chunk(m.next).is(cueWant):
		r.spend() // "For veggies I want…" is only a heading.
	case m.definite() && waiting && !r.scopeIsFresh():
		r.pending = nil
		r.missing(m)
	default:
		return false
	}
	return true
}

// leadingWishes hands over the options said before any item: "olives and ham on a pizza".
func (r *reader) leadingWishes(m *mention) []wish {
	var taken []wish
	mine := func(x wish) bool {
		if r.anyTakes(x) || !r.offeredBy(*m.head, x.chunk) {
			return false
		}
		taken = append(taken, x)
		return true
	}
	if len(r.inScope()) == 0 && !r.lost {
		r.deferred = slices.DeleteFunc(r.deferred, func(d deferral) bool { return len(d.rows) == 0 && mine(d.wish) })
		r.pending = slices.DeleteFunc(r.pending, mine)
	}
	return taken
}

// replaces reports an item that is to take the place of the scope.
func (r *reader) replaces(m *mention) bool {
	repaired := r.replacing && !m.marked(cueAnother) && !r.alsoFollows(m)
	return len(r.scope) > 0 && (repaired || r.repairFollows(m) || r.insteadFollows(m) && !r.chunk(m.next).is(cueInsteadOf))
}

// restates decides whether a mention of a row's item is that row, and not one more.
func (r *reader) restates(m *mention, w *row) bool {
	if len(m.hints)+len(m.unknown) > 0 || !m.definite() && !slices.Contains(r.candidates(m), r.item(w)) {
		return false
	}
	next := r.chunk(m.next)
	described := next.onlyOption() || next.is(cueWith, cueWithout, cueNo, cueBe, cueTo, cueOn, cueExtra, cueLight, cueCombo, cueA, cueSize)
	choosing := r.asked(order.AskChoice)
	switch {
	case r.replacing || r.insteadFollows(m) || next.is(cueRestate) || next.word == "times" && !r.adding:
		return true
	case next.is(cueWithout) && r.chunk(m.next+1).is(cueNumber) && !w.fresh: // "Two, not one."
		return true
	case m.definite() && (r.verb != cueWant || w.fresh && !m.counted() && len(m.wishes) == 0):
		return described || len(m.wishes) > 0 || w.fresh || r.restating || choosing || !r.adding && m.quantity == 0
	case r.adding || r.alsoFollows(m):
		return false
	case w.fresh:
		return r.closesList(m, w) || r.recounts(m, w)
	case m.definite():
		return described || r.restating || m.quantity > w.quantity()
	case choosing && (w.origin == r.Asked.Line || some(m.wishes, func(x wish) bool { return r.needs(w, x) })):
		return m.quantity <= 1 || m.quantity == w.quantity() || pieceOption(r.item(w), m.quantity) != nil
	}
	return r.restating && !w.touched
}

// closesList reports a name said again at the end of its own options: "a pizza with pesto and ham pizza".
func (r *reader) closesList(m *mention, w *row) bool {
	next := r.chunk(m.next)
	if len(m.marks) > 0 || !slices.Contains(r.scope, w) || next.is(cueWith) || next.is(cueMenu) && w.dressed {
		return false
	}
	trailing := func(x wish) bool { return x.group() != nil && !x.isChoice() && !slices.Contains(w.leading, x.group()) }
	return len(w.leading) < 2 && len(m.wishes) == 0 || w.dressed && every(m.wishes, trailing)
}
