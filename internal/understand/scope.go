package understand

import (
	"slices"

	"voiced/internal/english"
	"voiced/menu"
	"voiced/order"
)

// hear takes in a wish, under the clause that it stands in.
func (r *reader) hear(x wish) {
	r.understood = true
	if r.negated && r.link != cueWithout && r.link != cueOr && r.endsRefusal(x) {
		r.endRun()
		r.negated = false
	}
	if x.part == "" {
		x.part = r.part
	}
	x.without, x.undone, x.only = x.without || r.negated, r.verb == cueRemove, r.only && x.amount == ""
	x.firm = r.replacing || r.verb == cueChange || r.restating
	switch {
	case r.verb == cueInsteadOf:
		r.insteadOfOption(x)
		return
	case r.swap != nil:
		r.swapFor(x)
		return
	case r.verb == cueChange && !r.replacing && r.aimAtOption(x):
		return
	case r.replacing && r.verb != cueChange && r.latest != nil && rivals(*r.latest, x) && x.amount == "":
		r.flush()
		r.undo(*r.latest)
	}
	if r.verb != cueChange {
		r.replacing = false
	}
	if r.unspent = false; r.link == cueWithout {
		r.link = cueEdge
	}
	r.pending, r.lastSaid = append(r.pending, x), &x
	if !x.without {
		r.latest = &x
	}
}

// endsRefusal reports a wish that "no" does not reach: "no onions and extra cheese".
func (r *reader) endsRefusal(x wish) bool {
	if len(r.pending) == 0 {
		return false
	}
	last := r.pending[len(r.pending)-1]
	if x.amount != "" || x.count > 0 || len(x.options) == 0 || r.tokens[x.from-1].Text == "a" || r.tokens[x.from-1].Text == "some" {
		return true
	}
	had := func(x wish) bool { return slices.ContainsFunc(r.live(), func(w *row) bool { return r.has(w, x) }) }
	if r.link == cueAnd && had(last) && !had(x) && x.options[0].entry.Price > 0 && r.tokens[last.from-1].Text == "no" {
		return r.pick(2) == 0 // "No pickles and bacon" could be either, as bacon would not have come anyway.
	}
	return !had(x) && !slices.ContainsFunc(tied(x.options), func(f fit[*menu.Option]) bool { return f.entry.Group.Max != 1 }) ||
		!had(x) && r.link != cueAnd && !rivals(last, x)
}

// rivals reports two wishes that could be for options of one group.
func rivals(a, b wish) bool {
	return slices.ContainsFunc(tied(a.options), func(f fit[*menu.Option]) bool {
		return slices.ContainsFunc(tied(b.options), func(g fit[*menu.Option]) bool { return f.entry.Group == g.entry.Group })
	})
}

// undo takes an option off the rows in scope that have it.
func (r *reader) undo(x wish) {
	x = wish{chunk: x.chunk, undone: true}
	for _, w := range alive(r.scope) {
		if r.has(w, x) {
			r.grant(w, x)
		}
	}
}

// aimAtOption reads the first half of "swap the ham for bacon" and "make the fries large".
func (r *reader) aimAtOption(x wish) bool {
	next := r.chunk(r.at)
	rows := keep(r.live(), func(w *row) bool { return r.has(w, x) })
	if len(rows) == 0 || x.amount != "" || x.without {
		if next.is(cueFor) && len(r.chunk(r.at+1).options)+len(r.chunk(r.at+2).options) > 0 {
			// "Sub bacon for the ham" names the new one first.
			r.pending, r.latest, r.verb = append(r.pending, x), &x, cueInsteadOf
			r.at++
			return true
		}
		return false
	}
	r.point(r.oneOf(prefer(rows, func(w *row) bool { return slices.Contains(r.scope, w) }), false))
	r.swap, r.replacing = &x, true
	return true
}

// swapFor puts a wish in the place of the option aimed at, or on that option.
func (r *reader) swapFor(x wish) {
	old := *r.swap
	for _, w := range alive(r.scope) {
		if !r.has(w, old) {
			continue
		}
		places := r.bestPlaces(w, w.line(), old)
		if offers(places[0].entry.Groups, x.options) && len(x.nested) == 0 {
			r.under = append(slices.Clip(places[0].path), places[0].entry.ID)
		} else if r.takes(w, x) && places[0].entry.Group.Max != 1 {
			r.grant(w, wish{chunk: old.chunk, undone: true})
		}
	}
	r.swap, r.replacing = nil, false
	r.pending = append(r.pending, x)
	r.flush()
}

// insteadOfOption reads the second half of "bacon instead of ham", or the first of "instead of ham, bacon".
func (r *reader) insteadOfOption(x wish) {
	rows := keep(r.live(), func(w *row) bool { return r.has(w, x) })
	if len(rows) > 0 && !r.pointed && !slices.ContainsFunc(r.scope, func(w *row) bool { return w.fresh }) {
		r.scope, r.pointed = r.oneOf(prefer(rows, func(w *row) bool { return slices.Contains(r.scope, w) }), false), true
	}
	r.undo(x)
	r.flush()
	r.verb = cueEdge
}

// endRun applies the wishes so far if it is plain whose they are, so that a
// later "on the other one" cannot take them too.
func (r *reader) endRun() {
	if r.lost || r.pointed || slices.ContainsFunc(r.scope, func(w *row) bool { return w.fresh }) {
		if !r.chunk(r.at - 1).is(cueInsteadOf) {
			r.flush()
		}
	}
}

// point makes rows the ones being spoken of.
func (r *reader) point(rows []*row) {
	r.scope, r.pointed, r.vague, r.lost, r.under, r.understood = rows, true, false, false, nil, true
	for _, w := range rows {
		w.touched = true
	}
}

// flush applies the pending wishes.
func (r *reader) flush() {
	wishes := r.pending
	r.pending = nil
	for _, x := range wishes {
		if r.lost {
			r.dressSubstitute(x)
			continue
		}
		rows := r.ownersOf(x)
		if len(rows) == 0 {
			r.deferred = append(r.deferred, deferral{alive(r.scope), x})
		}
		for _, w := range rows {
			w = r.apportion(w, x)
			r.grant(w, x)
			w.dressed = w.dressed || !x.without
		}
	}
}

// ownersOf finds the rows that a wish is for: those in scope, or else the likeliest that can take it.
func (r *reader) ownersOf(x wish) []*row {
	takes := func(w *row) bool { return r.takes(w, x) }
	rows := keep(alive(r.scope), takes)
	if r.pointed && len(rows) == 0 && r.vague {
		rows = keep(r.withIDs(r.Focus...), takes)
		return rows[max(0, len(rows)-1):]
	}
	if r.pointed {
		return rows
	}
	if having := keep(r.live(), func(w *row) bool { return r.has(w, x) }); (x.without || x.undone) && len(having) > 0 &&
		!slices.ContainsFunc(rows, func(w *row) bool { return w.fresh || r.has(w, x) }) {
		rows = having
	}
	if len(rows) == 0 {
		fresh := slices.ContainsFunc(alive(r.scope), func(w *row) bool { return w.fresh })
		if fresh && (x.is(cueSize) || !x.without && (x.otherwise == cueSize || slices.ContainsFunc(alive(r.scope), func(w *row) bool { return offers(r.menu.Item(w.line().SKU).Groups, x.options) }))) {
			return nil
		}
		rows = prefer(keep(r.live(), takes), func(w *row) bool { return w.fresh })
		if fresh {
			r.cost += costStray
		}
	}
	if len(rows) > 1 && rows[len(rows)-1].fresh {
		return rows[len(rows)-1:]
	}
	if needy := keep(rows, func(w *row) bool { return r.needs(w, x) }); len(needy) > 0 {
		return needy[:1]
	}
	if x.without || x.undone {
		rows = prefer(rows, func(w *row) bool { return r.has(w, x) })
	}
	rows = r.oneOf(rows, false)
	if len(rows) > 0 && !r.asked(order.AskChoice) && !slices.ContainsFunc(r.scope, func(w *row) bool { return w.fresh }) {
		r.scope = rows
	}
	return rows
}

// needs reports whether a wish makes a required choice that a row lacks.
func (r *reader) needs(w *row, x wish) bool {
	return slices.ContainsFunc(r.places(w.line(), x.options), func(at place) bool { return at.needed })
}

// apportion finds whose a second answer to one question is: "small and large"
// is one of each for two drinks, or the second is for the next line that lacks a size.
func (r *reader) apportion(w *row, x wish) *row {
	if x.without || x.undone || x.firm || len(x.options) == 0 || w.fresh || !r.asked(order.AskChoice) {
		return w
	}
	places := r.places(w.line(), x.options)
	if slices.ContainsFunc(places, func(at place) bool { return !at.full || at.present }) ||
		!slices.ContainsFunc(w.chosen, func(o *menu.Option) bool { return o.Group == places[0].entry.Group }) {
		return w
	}
	if w.quantity() == 2 {
		r.split(w, 1)
		w.chosen = nil
	} else if needy := keep(r.live(), func(other *row) bool { return r.needs(other, x) }); len(needy) > 0 {
		return needy[0]
	}
	return w
}

func (r *reader) grantOrDefer(w *row, x wish) {
	if r.takes(w, x) {
		r.grant(w, x)
	} else {
		r.deferred = append(r.deferred, deferral{[]*row{w}, x})
	}
}

// followPart reads "half" and "on the side", which may come before or after their options.
func (r *reader) followPart(c chunk) {
	before := r.at - 2
	for r.chunk(before).is(cueThe, cueOnly, cueOrdinary, cueA) {
		before--
	}
	unplaced := len(r.pending)
	for unplaced > 0 && r.pending[unplaced-1].part == "" {
		unplaced--
	}
	trails := unplaced < len(r.pending) && (c.is(cueSide, cueWhole) && !r.chunk(before).is(cueAnd) || r.chunk(before).is(cueOn, cueFor) && !r.chunk(before-1).is(cueAnd, cueBut) && r.chunk(before).pause == english.NoPause)
	switch {
	case c.is(cueWhole) && len(r.pending) > 0 && r.pending[len(r.pending)-1].part != "" && !r.chunk(before).is(cueAnd):
		r.pending[len(r.pending)-1].part, r.part = "", ""
		r.flush()
	case c.is(cueWhole):
		r.flush()
		r.part = ""
	case c.is(cueSide) && trails:
		r.pending[len(r.pending)-1].part = order.Side
	case c.is(cueSide):
		if r.swap != nil {
			r.pending, r.swap = append(r.pending, wish{chunk: r.swap.chunk, part: order.Side}), nil
		}
	case trails:
		half := r.nextHalf(c)
		for i := unplaced; i < len(r.pending); i++ {
			r.pending[i].part = half
		}
		r.part = ""
	default:
		r.flush()
		r.part, r.negated = r.nextHalf(c), false
		if !slices.ContainsFunc(r.chunks[r.at:min(r.at+6, len(r.chunks))], func(c chunk) bool { return len(c.options) > 0 || c.is(cuePlain) }) {
			r.report(order.IntentUnclear, span{c.from, max(c.to, min(r.chunk(r.at).to, c.to+3))})
			if r.chunk(r.at).is(cueMenu) {
				r.at++ // Half of an item is not that item.
			}
		}
	}
	// "Half of it" and "half of the pizza" are still about the scope.
	if r.chunk(r.at).is(cueOf) {
		if m, ok := r.mentionAt(r.at + 1); ok && m.definite() && len(m.wishes) == 0 {
			r.at = m.next
		}
	}
}

func (r *reader) nextHalf(c chunk) order.Part {
	rows := alive(r.scope)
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
	amount := order.Extra
	if c.is(cueLight) {
		amount = order.Light
	}
	if r.chunk(r.at).is(cueThe) && r.chunk(r.at+1).is(cueKind) {
		r.at++
	}
	switch next := r.chunk(r.at); {
	case next.is(cueUnknown) && next.pause == english.NoPause:
	case c.is(cueDouble) && r.multiply(2), c.is(cueTriple) && r.multiply(3):
	case r.swap != nil:
		r.pending, r.swap = append(r.pending, wish{chunk: r.swap.chunk, amount: amount}), nil
	case len(r.pending) > 0 && (next.pause != english.NoPause || next.is(cueChat, cueAnd)) && r.link != cueAnd:
		r.pending[len(r.pending)-1].amount = amount
	case next.is(cueKind) && next.pause == english.NoPause:
		r.at++
		r.amountOfKind(amount, span{c.from, next.to}, next)
	case next.is(cueOrdinary) && next.pause == english.NoPause, r.negated && r.tokens[c.from].Text == "more":
	default:
		r.report(order.IntentUnclear, c.span)
	}
}

// amountOfKind reads "extra dressing" as more of the dressing that the row has.
func (r *reader) amountOfKind(amount order.Amount, said span, kind chunk) {
	r.flush()
	for _, w := range alive(r.scope) {
		for _, choice := range w.line().Choices(r.menu) {
			if !choice.Without && labelled(choice.Option.Group.Name, r.stemsOf(kind.span)) {
				kind.cue, kind.options = cueMenu, []fit[*menu.Option]{exactly(choice.Option)}
				r.grant(w, wish{chunk: kind, amount: amount})
				r.understood = true
				return
			}
		}
	}
	r.report(order.IntentUnclear, said)
}

// isVariety reports an option that an unknown word before it turns into something
// else: there is no "oat milk" among "milk", "soy milk" and "skim milk".
func (r *reader) isVariety(x wish) bool {
	best := x.options[0]
	if !best.whole() || len(tied(x.options)) > 1 && tied(x.options)[1].entry.Group == best.entry.Group {
		return true
	}
	return best.entry.Group.Max == 1 && slices.ContainsFunc(x.options[1:], func(f fit[*menu.Option]) bool { return f.entry.Group == best.entry.Group })
}
