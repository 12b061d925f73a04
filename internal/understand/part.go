package understand

import (
	"voiced/menu"
	"voiced/order"
)

// followPart reads "half" and "on the side", which may come before or after their options.
func (r *reader) followPart(c chunk) {
	at := r.at - 2
	for r.chunk(at).is(cueThe, cueOnly, cueOrdinary, cueA) {
		at--
	}
	before, last := r.chunk(at), len(r.pending)-1
	afterOption := last >= 0 && !before.is(cueAnd)
	switch {
	case c.is(cueWhole):
		if afterOption {
			r.pending[last].part = ""
		}
		r.flush()
		r.part = ""
	case c.is(cueSide) && afterOption && r.pending[last].part == "" && !r.standsApart(r.at-2):
		r.pending[last].part = order.Side
	case c.is(cueSide):
		if kind := r.chunk(r.at - 2); !r.restyleSwap(wish{part: order.Side}) && kind.is(cueKind) && !courseWords.in(r.stemsOf(kind.span)) && (!r.chunk(r.at-3).is(cueMenu) || r.standsApart(r.at-2)) {
			r.wishOfKind(kind, wish{part: order.Side}, span{kind.from, c.to})
		}
	case afterOption && r.pending[last].part == "" && before.runsOn(cueOn, cueFor) && !r.chunk(at-1).is(cueAnd, cueBut):
		half := r.nextHalf(c)
		for ; last >= 0 && r.pending[last].part == ""; last-- {
			r.pending[last].part = half
		}
		r.part = ""
	default:
		r.openHalf(c)
	}
	// "Half of it" and "half of the pizza" are still about the scope.
	if r.chunk(r.at).is(cueOf) {
		if m, ok := r.mentionAt(r.at + 1); ok && m.definite() && len(m.wishes) == 0 {
			r.at = m.next
		}
	}
}

// openHalf puts the options to come on a half.
func (r *reader) openHalf(c chunk) {
	r.flush()
	r.part, r.negated = r.nextHalf(c), false
	const reach = 6
	if some(r.chunks[r.at:min(r.at+reach, len(r.chunks))], func(c chunk) bool { return c.is(cuePlain) || c.is(cueMenu) && r.usable(c) || c.onlyOption() }) {
		return
	}
	if next := r.chunk(r.at); next.is(cueMenu) {
		c.to = next.to // Half of an item is not that item.
		r.at++
	}
	r.report(order.IntentUnclear, c.span)
}

func (r *reader) nextHalf(c chunk) order.Part {
	rows := r.inScope()
	if len(rows) == 0 {
		return order.FirstHalf
	}
	w := rows[len(rows)-1]
	w.halves++
	if c.is(cueOtherHalf) && (w.halves > 1 || !w.fresh) || w.halves == 2 {
		return order.SecondHalf
	}
	return order.FirstHalf
}

// strayAmount reads an amount that comes after its option ("cheese, extra"), or with none.
func (r *reader) strayAmount(c chunk) {
	if r.chunk(r.at).is(cueThe) && r.chunk(r.at+1).is(cueKind) {
		r.at++
	}
	switch next := r.chunk(r.at); {
	case next.runsOn(cueUnknown):
	case c.is(cueDouble) && r.multiply(2), c.is(cueTriple) && r.multiply(3):
	case r.restyleSwap(wish{amount: amountOf(c)}):
	case len(r.pending) > 0 && (next.paused() || next.is(cueChat, cueAnd)) && r.link != cueAnd:
		r.pending[len(r.pending)-1].amount = amountOf(c)
	case next.runsOn(cueKind):
		r.at++
		r.wishOfKind(next, wish{amount: amountOf(c)}, span{c.from, next.to})
	case next.runsOn(cueOn) && r.lastSaid != nil: // "No onions on the first, extra on the second."
		r.flush()
		r.negated = false
		r.hear(wish{chunk: r.lastSaid.chunk, amount: amountOf(c)})
	case next.runsOn(cueOrdinary), r.negated && c.word == "more": // "A little later", "no more".
	default:
		r.report(order.IntentUnclear, c.span)
	}
}

// standsApart reports the "dressing" of "with chicken, dressing on the side", which is not about the chicken.
func (r *reader) standsApart(at int) bool {
	kind, words := r.chunk(at), r.stemsOf(r.chunk(at).span)
	ownKind := func(f fit[*menu.Option]) bool { return labelled(f.entry.Group.Name, words) }
	return kind.is(cueKind) && r.hasGroup(words) && !some(lastOf(r.pending).options, ownKind)
}
