package understand

import (
	"slices"

	"voiced/order"
)

// attention is what the words so far have been about.
type attention struct {
	// scope is the rows being spoken of. It is pointed if the caller said which,
	// and vague if they said only "it", which may be any row that fits what follows.
	scope          []*row
	pointed, vague bool
	// under is the path of the nested choice being spoken of.
	under []string
	// lost is true while the words are about something that is not in the
	// draft, and substitute is the line offered in its place, if any.
	lost       bool
	substitute *order.Line
	// pool is what is left of "three burgers" after some parts such as "one with cheese".
	pool  *row
	parts int
	// swap is the option that "swap the ham for…" is about to replace. Latest is
	// the last one asked for, and lastSaid the last asked for or refused.
	swap, latest, lastSaid *wish
	// mentioned is the SKUs last asked about.
	mentioned []string
}

func (a *attention) inScope() []*row { return alive(a.scope) }

// current is the last row in scope, or nil.
func (a *attention) current() *row { return lastOf(a.inScope()) }

func (a *attention) scopeIsFresh() bool { return some(a.scope, isFresh) }

// preferScope narrows rows to those in scope, if any are.
func (a *attention) preferScope(rows []*row) []*row {
	return prefer(rows, func(w *row) bool { return slices.Contains(a.scope, w) })
}

func isFresh(w *row) bool { return w.fresh }

// point makes rows the ones being spoken of.
func (r *reader) point(rows []*row) {
	r.scope, r.pointed, r.vague, r.lost, r.under, r.understood = rows, true, false, false, nil, true
	for _, w := range rows {
		w.touched = true
	}
}

// aim makes the pending wishes, and those to come, about some rows.
func (r *reader) aim(m *mention, rows []*row) {
	if n := m.quantity; n > 0 && len(rows) > 0 && (len(rows) > 1 || rows[0].quantity() > n) {
		rows = r.someOf(rows, n)
	}
	r.grantOthers(rows)
	trailing := len(r.pending) > 0
	r.point(rows)
	if trailing {
		r.flush()
		r.pointed, r.negated = false, false
		r.deferOffRows(rows)
	}
	r.link = cueEdge
}

// deferOffRows keeps wishes that some rows could not take from going to any others.
func (r *reader) deferOffRows(rows []*row) {
	for i := range r.deferred {
		if len(r.deferred[i].rows) == 0 {
			r.deferred[i].rows = rows
		}
	}
}

// endRun applies the wishes so far if it is plain whose they are, so that a
// later "on the other one" cannot take them too.
func (r *reader) endRun() {
	if r.lost || r.pointed || r.scopeIsFresh() {
		if !r.chunk(r.at - 1).is(cueInsteadOf) {
			r.flush()
		}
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
			r.deferred = append(r.deferred, deferral{r.inScope(), x})
		}
		for _, w := range rows {
			w, x := r.halve(r.apportion(w, x), x)
			r.grant(w, x)
			w.dressed = w.dressed || !x.without
		}
	}
}

// ownersOf finds the rows that a wish is for: those in scope, or else the likeliest that can take it.
func (r *reader) ownersOf(x wish) []*row {
	rows := r.taking(r.inScope(), x)
	if w := r.current(); w != nil && w.accompanies && x.isNote() && r.isCondiment(r.item(w)) { // "A kebab with chili sauce, no salad."
		if dishes := r.taking(keep(r.live(), func(w *row) bool { return w.fresh && !w.accompanies }), x); len(dishes) > 0 {
			return onlyLast(dishes)
		}
	}
	if r.pointed {
		if len(rows) == 0 && r.vague {
			return onlyLast(r.taking(r.withIDs(r.Focus...), x))
		}
		return rows
	}
	if holders := r.holding(r.live(), x); x.negative() && len(holders) > 0 && !some(rows, isFresh) && len(r.holding(rows, x)) == 0 {
		rows = holders
	}
	if len(rows) == 0 {
		rows = r.ownersElsewhere(x)
	}
	if len(rows) > 1 && lastOf(rows).fresh {
		return onlyLast(rows)
	}
	if needy := r.needing(rows, x); len(needy) > 0 {
		return needy[:1]
	}
	if x.negative() {
		rows = prefer(rows, func(w *row) bool { return r.has(w, x) })
	}
	rows = r.oneOf(rows, false)
	if len(rows) > 0 && !r.asked(order.AskChoice) && !r.scopeIsFresh() {
		r.scope = rows
	}
	return rows
}

// ownersElsewhere finds rows for a wish that the scope cannot take: "a burger and a cola, no onions".
// A size stays with the item just ordered, as does an option that it may yet open or can take as a note.
func (r *reader) ownersElsewhere(x wish) []*row {
	if some(r.inScope(), isFresh) {
		mayOpen := !x.isNote() && some(r.inScope(), func(w *row) bool { return offers(r.item(w).Groups, x.options) })
		if _, noted := r.asNote(r.current(), x); noted || x.is(cueSize) || !x.without && (x.isSize() || mayOpen) {
			return nil
		}
		r.cost += costStray
	}
	return prefer(r.taking(r.live(), x), isFresh)
}

// aimUnder reads "no ice in the cola", where the cola is a choice on a row, and reports whether it is.
func (r *reader) aimUnder(x wish) bool {
	rows := keep(r.holding(r.live(), x), func(w *row) bool { return len(x.items) > 0 && offers(r.item(w).Groups, x.options) })
	if len(rows) == 0 {
		return false
	}
	r.point(r.oneOf(r.preferScope(rows), x.plural))
	if at := keep(r.places(r.current().line(), x.options), isPresent); len(at) > 0 {
		r.under = append(slices.Clip(at[0].path), at[0].entry.ID)
	}
	r.flush()
	r.pointed, r.negated, r.link = false, false, cueEdge
	return true
}

// grantOthers applies the first pending wishes that answer for a row other than
// those aimed at: the size in "medium, and ranch for the salad".
func (r *reader) grantOthers(aimed []*row) {
	for len(r.pending) > 1 {
		x := r.pending[0]
		needy := r.needing(r.live(), x)
		if len(needy) == 0 || len(r.taking(aimed, x)) > 0 {
			return
		}
		r.grant(needy[0], x)
		r.pending = r.pending[1:]
	}
}
