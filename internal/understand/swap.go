package understand

import (
	"slices"

	"voiced/menu"
	"voiced/order"
)

// undo takes an option off the rows in scope that have it.
func (r *reader) undo(x wish) {
	x = wish{chunk: x.chunk, undone: true}
	for _, w := range r.inScope() {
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

func (r *reader) swapping(x wish) bool { return r.swap != nil && r.swap.span == x.span }

// swapFor puts a wish in the place of the option aimed at, or on that option.
func (r *reader) swapFor(x wish) {
	old := *r.swap
	for _, w := range r.inScope() {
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

// restyleSwap ends "make the sauce…" with an amount or a part, and reports whether an option was aimed at.
func (r *reader) restyleSwap(x wish) bool {
	if r.swap == nil {
		return false
	}
	x.chunk, r.swap = r.swap.chunk, nil
	r.pending = append(r.pending, x)
	return true
}

// insteadOfOption reads the second half of "bacon instead of ham", or the first of "instead of ham, bacon".
func (r *reader) insteadOfOption(x wish) {
	rows := keep(r.live(), func(w *row) bool { return r.has(w, x) })
	if len(rows) > 0 && !r.pointed && !r.scopeIsFresh() {
		r.scope, r.pointed = r.oneOf(prefer(rows, func(w *row) bool { return slices.Contains(r.scope, w) }), false), true
	}
	r.undo(x)
	r.flush()
	r.verb = cueEdge
}

// undoSoleRival reads "make that sausage" as in place of the one topping that was asked for.
func (r *reader) undoSoleRival(x wish) {
	r.flush()
	w := r.current()
	if w == nil || len(w.chosen) > 0 && !w.fresh || r.has(w, x) {
		return
	}
	rivals := keep(w.line().Choices(r.menu), func(c order.Choice) bool {
		return c.Named && !c.Without && !c.Included && offers(menu.Groups{c.Option.Group}, tied(x.options))
	})
	// What is free is more often a manner, which adds to the rest: "make it spicy".
	if len(rivals) == 1 && rivals[0].Option.Price > 0 && x.options[0].entry.Price > 0 {
		r.undo(wish{chunk: x.naming(rivals[0].Option)})
		r.vague = false
	}
}
