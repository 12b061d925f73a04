package understand

import (
	"slices"

	"voiced/internal/english"
	"voiced/menu"
	"voiced/order"
)

// act carries out what the clause says of a mention.
func (r *reader) act(m *mention) {
	if m.fewer {
		r.clause = clause{verb: cueRemove, link: cueRemove}
	}
	if m.head != nil && r.meansOption(m) {
		m.wishes = []wish{{chunk: *m.head, nested: keep(m.wishes, func(x wish) bool { return x.is(cueMenu, cueSize) })}}
		if v := m.vessel; v != nil && len(v.options) > 0 && offers(m.head.options[0].entry.Groups, v.options) {
			x := wish{chunk: *v}
			x.cue = cueMenu
			m.wishes[0].nested = append(m.wishes[0].nested, x)
		}
		for _, hint := range m.hints {
			if hint.is(cueExtra, cueDouble) {
				m.wishes[0].amount = order.Extra
			} else if hint.is(cueLight) {
				m.wishes[0].amount = order.Light
			}
		}
		m.head, m.hints = nil, nil
		m.marks = slices.DeleteFunc(m.marks, func(c cue) bool { return c == cueSideOf && m.wishes[0].options[0].entry.Group.Max == 1 })
	}
	if m.marked(cueVague) && m.head != nil {
		r.report(order.IntentUnclear, m.span)
	}
	if m.head == nil {
		r.actHeadless(m)
	} else {
		r.actOnItem(m)
	}
}

// meansOption decides whether a name that is both an item's and an option's is the option here.
func (r *reader) meansOption(m *mention) bool {
	x := wish{chunk: *m.head}
	if len(x.options) == 0 || r.lost && !m.counted() && !x.items[0].whole() {
		return len(x.options) > 0
	}
	if r.verb != cueInsteadOf && r.swap == nil && (!m.definite() || r.link != cueOn && r.link != cueFor) {
		r.flushChoices()
	}
	worse := func(at place) bool { return at.flaws() > x.items[0].flaws()+costReordered/2 && !at.needed }
	placesOn := func(rows []*row) (all []place) {
		for _, w := range rows {
			all = append(all, slices.DeleteFunc(r.places(w.line(), x.options), worse)...)
		}
		return all
	}
	anywhere, here := placesOn(r.live()), placesOn(alive(r.scope))
	some := func(places []place, test func(place) bool) bool { return slices.ContainsFunc(places, test) }
	isLine := len(r.named(m.head)) > 0 && x.items[0].whole()
	next := r.chunk(m.next)
	switch {
	case len(anywhere) == 0 || m.marked(cueAnother):
		return false
	case r.negated || r.verb == cueRemove || r.verb == cueInsteadOf || r.verb == cueChange && !r.replacing:
		return !isLine || some(here, func(at place) bool { return at.present }) && r.negated || next.is(cueOn)
	case r.swap != nil:
		return true
	case m.definite() && isLine:
		return false
	case m.marked(cueSideOf) && r.link != cueWith && x.items[0].whole() && !some(anywhere, func(at place) bool { return at.needed && labelled(at.entry.Group.Name, stems("side")) }):
		return false
	case some(anywhere, func(at place) bool { return at.needed }):
		return m.quantity <= 1 || slices.ContainsFunc(r.live(), func(w *row) bool { return r.needs(w, x) && w.quantity() >= m.quantity })
	case (r.replacing || r.insteadFollows(m)) && some(anywhere, func(at place) bool { return at.full }):
		return !slices.ContainsFunc(alive(r.scope), func(w *row) bool { return len(r.places(w.line(), x.options)) == 0 && w.fresh })
	case m.definite() && some(anywhere, func(at place) bool { return at.present }), next.is(cueOn) && r.chunk(m.next+1).is(cueThe, cueIt, cueThem, cueBoth, cueAll):
		return true
	case !x.items[0].whole() && x.options[0].whole():
		return !m.counted() || r.link == cueWith || r.link == cueAdd || r.pool != nil && m.quantity > 0
	case !some(here, func(at place) bool { return !at.full }) || m.marked(cueSideOf, cuePortion) || next.is(cueSide):
		return false
	case m.counted():
		return r.link == cueWith && m.quantity <= 1
	}
	return r.link == cueWith || r.link == cueAdd || len(m.hints) > 0 || slices.ContainsFunc(r.scope, func(w *row) bool { return w.fresh || r.pointed })
}

// flushChoices applies pending wishes that fill a choice, as the next words may depend on it.
func (r *reader) flushChoices() {
	if slices.ContainsFunc(r.pending, func(x wish) bool { return x.is(cueCombo) || len(x.options) > 0 && x.options[0].entry.Group.Max == 1 }) {
		r.flush()
	}
}

func (r *reader) actOnItem(m *mention) {
	r.lastSaid = nil
	rows := r.referents(m)
	known := len(rows) > 0
	aims := (r.link == cueOn || r.link == cueFor || r.link == cueTo && r.verb != cueChange) && !r.replacing && (m.definite() || len(r.pending) > 0 && !m.counted())
	if known && aims {
		r.aim(m, r.oneOf(rows, m.head.plural))
		return
	}
	if aims && m.definite() && len(r.pending) > 0 && !slices.ContainsFunc(r.scope, func(w *row) bool { return w.fresh }) {
		r.pending = nil
		r.missing(m)
		return
	}
	leading := r.leadingWishes(m)
	r.flush()
	if r.negated && r.link != cueWithout && r.link != cueOr && (m.counted() || !m.definite() && !known) {
		r.negated = false
	}
	if r.verb == cueRemove && r.link != cueRemove && m.counted() && !known {
		r.verb = cueEdge
	}
	instead := r.insteadFollows(m)
	switch {
	case r.negated || r.verb == cueRemove:
		r.remove(m, rows)
	case m.marked(cueAll) && r.link == cueWith:
		r.report(order.IntentUnclear, m.span)
	case r.verb == cueInsteadOf:
		r.insteadOfItem(m, rows)
	case r.verb == cueChange && !r.replacing && known:
		r.aimChange(m, rows)
	case r.verb == cueChange && !r.replacing && m.definite() && len(r.live()) > 0:
		r.missing(m)
	case known && !m.marked(cueAnother) && r.restates(m, rows, instead):
		r.restate(m, rows)
	case r.replacing && len(r.scope) > 0 && !m.marked(cueAnother) && !r.alsoFollows(m) || instead && r.chunk(m.next).cue != cueInsteadOf && len(r.scope) > 0:
		r.replace(m)
	case r.corrective(m):
		r.replace(m)
	case known && m.marked(cueAnother, cueSame) && !m.marked(cuePortion) && (len(m.wishes) == 0 || m.marked(cueSame)):
		r.again(m, rows[len(rows)-1:])
	case r.divides(m):
		r.takePart(m)
	default:
		m.wishes = append(m.wishes, leading...)
		r.add(m)
	}
	if r.verb != cueChange {
		r.replacing = r.replacing && r.verb == cueInsteadOf
	}
	r.link, r.unspent = cueEdge, false
}

// corrective reports "no, a cappuccino" after a latte: the caller was misheard.
// "No, can I get a cappuccino" could be either, and is read both ways.
func (r *reader) corrective(m *mention) bool {
	if !r.correcting || r.adding || r.understood || m.marked(cueAnother) || r.alsoFollows(m) {
		return false
	}
	rows := keep(r.live(), func(w *row) bool {
		own := r.menu.Item(w.line().SKU)
		return slices.ContainsFunc(r.candidates(m), func(item *menu.Item) bool {
			return own.Category == item.Category && item.Category != "" || shared(r.names[own], r.names[item]) > 0
		})
	})
	if len(rows) == 0 || r.verb == cueWant && r.tokens[m.from-1].Text != "wanted" && r.pick(2) == 1 {
		return false
	}
	r.scope = prefer(rows, func(w *row) bool { return slices.Contains(r.scope, w) && r.asked(order.AskMore) })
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
	if len(alive(r.scope)) == 0 && !r.lost {
		r.deferred = slices.DeleteFunc(r.deferred, func(d deferral) bool { return len(d.rows) == 0 && mine(d.wish) })
		r.pending = slices.DeleteFunc(r.pending, mine)
	}
	return taken
}

// ahead returns the first of some cues before the next item or the sentence's end.
func (r *reader) ahead(m *mention, kinds ...cue) bool {
	for i := m.next; i < m.next+longestMention/2; i++ {
		c := r.chunk(i)
		if c.pause == english.Stop || c.is(cueAnd, cueWant, cueChange) || c.is(cueMenu) && len(c.options) == 0 {
			return false
		}
		if c.is(kinds...) {
			return c.is(cueAlso) && r.endsPhrase(i+1) && !r.chunk(i+1).is(cueA, cueWant, cueNumber) || c.is(cueInstead) && !r.chunk(i-1).is(cueMenu) || i == m.next && !c.is(cueAlso) || c.is(cueInstead) && len(r.Cart) > 0
		}
	}
	return false
}

func (r *reader) insteadFollows(m *mention) bool { return r.ahead(m, cueInstead, cueInsteadOf) }
func (r *reader) alsoFollows(m *mention) bool    { return r.ahead(m, cueAlso) }

// restates decides whether a mention of something in the draft is that line, and not one more.
func (r *reader) restates(m *mention, rows []*row, instead bool) bool {
	last, next := rows[len(rows)-1], r.chunk(m.next)
	// A part of a name fits the cart's line, but its other words may not.
	if len(m.hints)+len(m.unknown) > 0 || !slices.ContainsFunc(r.candidates(m), func(item *menu.Item) bool { return item.SKU == last.line().SKU }) && !m.definite() {
		return false
	}
	described := next.is(cueWith, cueWithout, cueNo, cueBe, cueTo, cueOn, cueExtra, cueLight, cueCombo, cueA, cueSize) || next.is(cueMenu) && len(next.items) == 0
	switch {
	case r.replacing || instead || r.ahead(m, cueRestate):
		return true
	case r.chunk(m.next).is(cueWithout) && r.chunk(m.next+1).is(cueNumber) && !last.fresh:
		return true // "Two, not one."
	case m.definite() && (r.verb != cueWant || last.fresh && !m.counted() && len(m.wishes) == 0):
		return described || len(m.wishes) > 0 || last.fresh || r.restating || r.asked(order.AskChoice) || !r.adding && m.quantity == 0
	case r.adding || r.alsoFollows(m):
		return false
	case last.fresh:
		// A name said again inside its own list of options.
		return len(m.marks) == 0 && slices.Contains(r.scope, last) && !next.is(cueWith) && (!next.is(cueMenu) || !last.dressed) && (len(last.leading) < 2 && len(m.wishes) == 0 || r.continues(m, last))
	case m.definite():
		return described || r.restating
	case r.asked(order.AskChoice) && (last.origin == r.Asked.Line || slices.ContainsFunc(m.wishes, func(x wish) bool { return r.needs(last, x) })):
		return m.quantity <= 1 || m.quantity == last.quantity() || r.pieceOption(r.menu.Item(last.line().SKU), m.quantity) != nil
	}
	return r.restating && !last.touched
}

// continues reports "…with pesto and ham pizza", where the name only closes the list.
func (r *reader) continues(m *mention, w *row) bool {
	return w.dressed && !slices.ContainsFunc(m.wishes, func(x wish) bool {
		return len(x.options) == 0 || x.options[0].entry.Group.Max == 1 || slices.Contains(w.leading, x.options[0].entry.Group)
	})
}

// aim makes the pending wishes, and those to come, about some rows.
func (r *reader) aim(m *mention, rows []*row) {
	if n := m.quantity; n > 0 && len(rows) > 0 && (len(rows) > 1 || rows[0].quantity() > n) {
		rows = r.someOf(rows, n)
	}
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
	if r.pointed && r.replacing {
		rows = prefer(rows, func(w *row) bool { return slices.Contains(r.scope, w) })
	}
	if r.asked(order.AskChoice) {
		rows = prefer(rows, func(w *row) bool { return w.origin == r.Asked.Line })
	}
	if r.replacing {
		rows = prefer(rows, func(w *row) bool { return w.fresh })
	}
	whole := r.pointed && r.replacing && m.quantity == 0
	rows = r.oneOf(rows, m.head.plural && m.quantity == 0)
	r.point(rows)
	r.countPieces(m, r.menu.Item(rows[0].line().SKU))
	switch {
	case m.marked(cueOf) && m.quantity > 0:
		r.point(r.someOf(rows, m.quantity))
	case m.quantity != 0:
		r.recount(rows, max(0, m.quantity))
	case m.marked(cueA) && !whole && !r.asked(order.AskChoice) && rows[0].quantity() > 1 && len(m.wishes) == 0 && r.chunk(m.first-1).is(cueOnly, cueRepair, cueRestate):
		r.recount(rows, 1)
	}
	for _, x := range m.wishes {
		x.firm = true
		r.pending = append(r.pending, x)
	}
	r.flush()
	r.pointed = m.definite()
	if r.chunk(m.first-1).is(cueOnly) || r.chunk(m.first-2).is(cueOnly) && r.chunk(m.first-1).is(cueWant) {
		r.justThat(m, rows)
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
	for _, w := range rows {
		w.gone = true
	}
	r.point(rows)
	r.pointed = false
	r.link, r.unspent = cueEdge, false
}

// missing reports a mention of something that the cart lacks.
func (r *reader) missing(m *mention) {
	s := m.span
	if m.head != nil {
		s = m.head.span
	} else if len(m.unknown) > 0 {
		s = span{m.unknown[0].from, m.to}
	}
	r.report(order.IntentNotInCart, s)
	r.cost += costStray
	r.scope, r.substitute, r.lost, r.understood = nil, nil, true, true
	r.replacing = r.verb == cueChange && m.head != nil
}

// insteadOfItem reads the second half of "a salad instead of the soup", or the first of "instead of the soup…".
func (r *reader) insteadOfItem(m *mention, rows []*row) {
	added := keep(alive(r.scope), func(w *row) bool { return w.touched })
	rows = keep(rows, func(w *row) bool { return !slices.Contains(added, w) })
	switch {
	case r.lost:
	case len(rows) == 0 && len(added) > 0:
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

// succeed puts a new row in the place of old ones.
func (r *reader) succeed(w *row, old []*row) {
	total := 0
	for _, o := range old {
		total += o.quantity()
		o.gone = true
	}
	if !w.numbered {
		w.setQuantity(total)
	}
	if w.origin == 0 {
		w.origin = old[0].origin
	}
	w.picked = w.picked || old[0].picked
	if len(old) > 1 {
		return
	}
	for i, l := range w.lines {
		item := r.menu.Item(l.SKU)
		kept := keep(r.moved(old[0].line(), item).Modifiers, func(mod order.Modifier) bool {
			g := item.Groups.Option(mod.ID).Group
			return !slices.ContainsFunc(l.Modifiers, func(own order.Modifier) bool {
				return own.ID == mod.ID || (g.Max == 1 || slices.Contains(w.leading, g) && !mod.Without) && menu.Groups{g}.Option(own.ID) != nil
			})
		})
		w.lines[i].Modifiers = append(kept, l.Modifiers...)
	}
}

// replace puts the mention's item in the place of the scope, or of its likeliest row.
func (r *reader) replace(m *mention) {
	old := r.scope
	if varied := keep(r.live(), func(w *row) bool { return len(r.variants(w, *m.head)) > 0 }); r.vague && !m.head.items[0].whole() && len(varied) > 0 {
		old = varied[len(varied)-1:]
	}
	if variants := r.variants(old[len(old)-1], *m.head); len(variants) > 0 && !m.head.items[0].whole() {
		head := *m.head
		head.items = variants
		m.head = &head
	}
	if !r.pointed && len(alive(old)) > 0 {
		category := m.head.items[0].entry.Category
		alike := func(w *row) bool { return r.menu.Item(w.line().SKU).Category == category }
		if !old[len(old)-1].fresh && !slices.ContainsFunc(old, alike) && slices.ContainsFunc(r.live(), alike) {
			old = r.live()
		}
		old = r.oneOf(prefer(alive(old), alike), false)
	}
	pointed := r.pointed
	if w := r.add(m); w != nil {
		w.numbered = w.numbered || m.marked(cueA) && !pointed
		r.succeed(w, old)
	}
	r.replacing = false
}

// variants returns the items that are a row's item but for the words of c: "make it lamb".
func (r *reader) variants(w *row, c chunk) []fit[*menu.Item] {
	own, said := r.names[r.menu.Item(w.line().SKU)], r.stemsOf(c.span)
	var best []fit[*menu.Item]
	bestScore := 0
	for _, f := range c.items {
		name := r.names[f.entry]
		score := 3*shared(name, own) - (len(name) - shared(name, own) - shared(name, said))
		if f.entry.SKU == w.line().SKU || shared(name, own) == 0 || score < bestScore {
			continue
		}
		if score > bestScore {
			best, bestScore = nil, score
		}
		best = append(best, exactly(f.entry))
	}
	return best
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

// justThat reads "just the soup" when the cart has more. Said alone it may only mean "nothing else".
func (r *reader) justThat(m *mention, rows []*row) {
	others := keep(r.live(), func(w *row) bool { return !slices.Contains(rows, w) })
	switch {
	case len(others) == 0 || !m.marked(cueThe) || m.quantity != 0 || !r.chunk(m.next).is(cueEdge, cueChat, cueDone):
	case r.verb == cueWant || r.asked(order.AskConfirm, order.AskChange) || slices.ContainsFunc(r.chunks[:m.first], func(c chunk) bool { return c.is(cueRethink, cueRepair) }):
		r.removeAllBut(rows)
	default:
		r.report(order.IntentUnclear, span{m.from - 1, m.to})
	}
}
