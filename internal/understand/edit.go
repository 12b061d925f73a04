package understand

import (
	"cmp"
	"slices"

	"voiced/menu"
	"voiced/order"
)

// aimChange reads the first half of "change the burger to…".
func (r *reader) aimChange(m *mention, rows []*row) {
	if !m.definite() && !r.chunk(m.next).is(cueTo, cueFor, cueOn, cueA, cueWith, cueMenu, cueNo, cueWithout) {
		r.restate(m, rows)
		return
	}
	rows = r.oneOf(rows, m.head != nil && m.head.plural)
	if m.quantity > 0 {
		rows = r.someOf(rows, m.quantity)
	}
	r.point(rows)
	r.replacing = true
	for _, x := range m.wishes {
		r.hear(x)
	}
}

// restate makes a line what the mention says it is.
func (r *reader) restate(m *mention, rows []*row) {
	aimed := r.pointed && r.replacing
	if aimed {
		rows = r.preferScope(rows)
	}
	if r.asked(order.AskChoice) {
		rows = prefer(rows, func(w *row) bool { return w.origin == r.Asked.Line })
	}
	if r.replacing {
		rows = prefer(rows, isFresh)
	}
	rows = r.oneOf(rows, m.several() && m.quantity == 0)
	r.point(rows)
	r.countPieces(m, r.item(rows[0]))
	r.recountPacks(m, rows[0])
	before := r.chunk(m.first - 1)
	only := before.is(cueOnly) || before.is(cueWant) && r.chunk(m.first-2).is(cueOnly)
	switch {
	case m.marked(cueOf) && m.quantity > 0 && m.quantity < rows[0].quantity() && (!only || r.describedAfter(m)):
		r.point(r.someOf(rows, m.quantity))
	case m.quantity != 0:
		r.recount(rows, max(0, m.quantity))
	case m.marked(cueA) && len(m.wishes) == 0 && before.is(cueOnly, cueRepair, cueRestate) && !aimed && !r.asked(order.AskChoice):
		r.recount(rows, 1) // "Just a cola."
	}
	for _, x := range m.wishes {
		x.firm = true
		r.pending = append(r.pending, x)
	}
	r.flush()
	r.pointed = m.definite()
	if only {
		r.justThat(m, rows)
	}
}

// justThat reads "just the soup" when the cart has more. Said alone it may only mean "nothing else".
func (r *reader) justThat(m *mention, rows []*row) {
	single := wish{chunk: chunk{span: m.span, cue: cueCombo}, undone: true}
	rethought := some(r.chunks[:m.first], func(c chunk) bool { return c.is(cueRethink, cueRepair) })
	if w := rows[0]; rethought && comboWords.in(r.names[r.item(w)]) && !comboWords.in(r.stemsOf(m.span)) && m.quantity == 0 {
		r.grant(w, single) // "Actually, just the burger", and not its combo.
		return
	}
	next := m.next
	if r.chunk(next).word == "then" {
		next, rethought = next+1, true
	}
	if len(rows) >= len(r.live()) || !m.marked(cueThe) || m.quantity != 0 || !r.chunk(next).is(cueEdge, cueChat, cueDone) {
		return
	}
	if rethought || r.verb == cueWant || r.asked(order.AskConfirm, order.AskChange) {
		r.removeAllBut(rows)
	} else {
		r.report(order.IntentUnclear, span{r.chunk(m.first - 1).from, m.to})
	}
}

// recount makes rows, and any others of the same food, add up to n.
func (r *reader) recount(rows []*row, n int) {
	last := rows[len(rows)-1]
	for _, w := range r.live() {
		twin := !w.touched && !last.fresh && w.origin != last.origin && w.line().Key(r.menu) == last.line().Key(r.menu)
		w.gone = twin || slices.Contains(rows, w)
	}
	last.setQuantity(n)
	r.understood = true
}

// multiply reads "double the fries", and reports whether a mention of rows followed.
func (r *reader) multiply(times int) bool {
	m, ok := r.mentionAt(r.at)
	if !ok || !m.definite() || len(m.wishes) > 0 {
		return false
	}
	rows := r.oneOf(r.referents(m), m.head != nil && m.head.plural)
	for _, w := range rows {
		w.setQuantity(w.quantity() * times)
		r.at = m.next
		r.point(rows)
	}
	return len(rows) > 0
}

func (r *reader) remove(m *mention, rows []*row) {
	if len(rows) == 0 {
		if r.verb == cueRemove {
			r.missing(m)
		}
		r.acts, r.link, r.unspent = append(r.acts, cueChat), cueEdge, false
		return
	}
	all := m.marked(cueAll, cueBoth, cueThem) || m.head != nil && m.head.plural && m.quantity == 0
	rows = r.oneOf(rows, all)
	n := m.quantity
	if n == 0 && m.marked(cueA) {
		n = 1
	}
	if r.negated && n > 0 && !m.marked(cueOf) && r.understood {
		return // "Three, not two."
	}
	if n > 0 {
		rows = r.someOf(rows, n)
	}
	if w := r.current(); w != nil && w.fresh && !rows[0].fresh && r.word(m.from-1) == "not" && r.item(w).Category == r.item(rows[0]).Category {
		r.succeed(w, rows) // "The ham, not the turkey" keeps its bread.
	}
	for _, w := range rows {
		w.gone = true
	}
	r.point(rows)
	r.pointed = false
	r.link, r.unspent = cueEdge, false
}

// keepsOnly reads the end of "cancel everything except the soup", if that begins at a chunk.
func (r *reader) keepsOnly(at int) bool {
	for r.chunk(at).is(cueOff, cueOrdinary) {
		at++
	}
	if !r.chunk(at).is(cueBut, cueWithout) {
		return false
	}
	var kept []*row
	for ; r.chunk(at).is(cueBut, cueWithout, cueAnd); at = r.at {
		m, ok := r.mentionAt(at + 1)
		if !ok || m.head == nil || len(r.named(m.head)) == 0 {
			break
		}
		r.at = m.next
		kept = append(kept, r.referents(m)...)
	}
	if len(kept) > 0 {
		r.removeAllBut(kept)
	}
	return len(kept) > 0
}

func (r *reader) removeAllBut(kept []*row) {
	for _, w := range r.live() {
		w.gone = !slices.Contains(kept, w)
	}
	r.point(kept)
	r.clause = clause{}
}

// insteadOfItem reads the second half of "a salad instead of the soup", or the first of "instead of the soup…".
func (r *reader) insteadOfItem(m *mention, rows []*row) {
	added := keep(r.inScope(), func(w *row) bool { return w.touched })
	rows = keep(rows, func(w *row) bool { return !slices.Contains(added, w) })
	switch {
	case r.lost:
	case len(rows) == 0 && len(added) > 0:
		r.leaveOut(m, lastOf(added))
	case len(rows) == 0:
		r.missing(m)
		r.lost = false
	case len(added) == 0:
		r.point(r.oneOf(rows, true))
		r.replacing = true
		return
	default:
		rows = r.oneOf(rows, m.head != nil && m.head.plural)
		if m.quantity > 0 {
			rows = r.someOf(rows, m.quantity)
		}
		r.succeed(added[len(added)-1], rows)
	}
	r.verb = cueEdge
}

// replace puts the mention's item in the place of the scope, or of its likeliest row.
func (r *reader) replace(m *mention) {
	old := r.scope
	if !m.head.wholeItem() {
		if varied := keep(r.live(), func(w *row) bool { return len(r.variants(w, *m.head)) > 0 }); r.vague && len(varied) > 0 {
			old = onlyLast(varied)
		}
		if variants := r.variants(lastOf(old), *m.head); len(variants) > 0 {
			m.head.items = variants
		}
	} else if meat := keep(r.names[r.item(lastOf(old))], r.isMeat); len(meat) > 0 && len(m.wishes)+len(m.hints) == 0 {
		// A lamb korma that is changed to a madras is a lamb madras.
		if same := r.itemNamed(slices.Concat(meat, r.names[m.head.items[0].entry])); same != nil {
			m.head.items = []fit[*menu.Item]{exactly(same)}
		}
	}
	pointed := r.pointed
	if !pointed && len(alive(old)) > 0 {
		alike := func(w *row) bool { return r.item(w).Category == m.head.items[0].entry.Category }
		if !lastOf(old).fresh && !some(old, alike) && some(r.live(), alike) {
			old = r.live()
		}
		old = r.oneOf(prefer(alive(old), alike), false)
	}
	if w := r.add(m); w != nil && !slices.Contains(old, w) {
		w.numbered = w.numbered || m.marked(cueA) && !pointed
		r.succeed(w, old)
	}
	r.replacing = false
}

// succeed puts a new row in the place of old ones, with what it can keep of their quantity and options.
func (r *reader) succeed(w *row, old []*row) {
	total := 0
	for _, o := range old {
		total += o.quantity()
		o.gone = true
	}
	if !w.numbered {
		w.setQuantity(total)
	}
	w.origin, w.picked = cmp.Or(w.origin, old[0].origin), w.picked || old[0].picked
	if len(old) > 1 {
		return
	}
	for i, l := range w.lines {
		item := r.menu.Item(l.SKU)
		kept := keep(r.moved(old[0].line(), item).Modifiers, func(mod order.Modifier) bool {
			g := item.Groups.Option(mod.ID).Group
			saidAnew := g.Max == 1 || slices.Contains(w.leading, g) && !mod.Without
			return !some(l.Modifiers, func(own order.Modifier) bool {
				return own.ID == mod.ID || saidAnew && menu.Groups{g}.Option(own.ID) != nil
			})
		})
		w.lines[i].Modifiers = slices.Concat(kept, l.Modifiers)
		w.lines[i].Notes = keptNotes(item, old[0].line().Notes, l.Notes)
	}
}
