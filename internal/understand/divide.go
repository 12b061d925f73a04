package understand

import (
	"slices"

	"voiced/menu"
	"voiced/order"
)

// divides reports a mention of some of the items just ordered: "three, one without cheese".
func (r *reader) divides(m *mention) bool {
	if r.parts > 0 {
		r.flushChoices()
	}
	pool, n := r.pool, max(1, m.quantity)
	if pool == nil && !r.understood && m.head == nil && !r.adding {
		pool = r.current()
	}
	if pool == nil || pool.gone || n > pool.quantity() || n == pool.quantity() && r.parts == 0 {
		return false
	}
	// "With a cola" completes the part before it.
	if m.quantity == 0 && (r.link == cueWith || r.parts > 0 && len(m.wishes) > 0 && len(r.needing(r.inScope(), m.wishes[0])) > 0) {
		return false
	}
	if m.head != nil {
		return r.dividesByName(m, pool)
	}
	if !r.dividesByOption(m, pool) {
		return false
	}
	r.pool = pool
	return true
}

// dividesByName reports "two pizzas, one Hawaiian and one garden".
func (r *reader) dividesByName(m *mention, pool *row) bool {
	bare := !pool.dressed && len(r.pending) == 0 && every(pool.leading, sizes)
	resized := len(pool.leading) > 0 && some(m.wishes, wish.isSize)
	begins := bare && r.link == cueEdge && r.partsAddUp(m, pool)
	return pool.fresh && !resized && (r.parts > 0 || begins) && len(r.kindsOf(pool, m)) > 0
}

func (r *reader) dividesByOption(m *mention, pool *row) bool {
	wishes := slices.Concat(m.wishes, r.wishesAfter(m))
	resizes := func(x wish) bool {
		places := r.places(pool.line(), x.options)
		return len(places) > 0 && !x.without && places[0].full && !places[0].present && sizes(places[0].entry.Group)
	}
	switch {
	case pool.fresh && some(wishes, resizes): // "Two large and one small" is three.
		return false
	case !some(wishes, func(x wish) bool { return r.takes(pool, x) || x.word == "regular" }):
		return false
	case m.quantity == 0 && (len(m.wishes) == 0 || r.parts == 0 && (r.link == cueAnd || !r.partsAddUp(m, pool))):
		return false // "A" counts only in a list that makes up the whole: "two lattes, a small and a large".
	case r.parts > 0 || !pool.fresh:
		return true
	case r.link == cueWith:
		return len(m.wishes) == 0 || !r.countsOption(m) || r.restFollows(m)
	}
	// "Two with ham and one with olives" is three.
	dressed := pool.dressed || some(r.pending, func(x wish) bool { return !x.without }) ||
		some(pool.leading, func(g *menu.Group) bool { return g.Max != 1 })
	return !dressed || r.link != cueAnd || wishes[0].without
}

// partsAddUp reports whether the numbers from a mention on come to the pool's.
func (r *reader) partsAddUp(m *mention, pool *row) bool {
	total := 0
	for _, c := range r.chunks[m.first:] {
		if c.is(cueNumber, cueA) && total < pool.quantity() {
			total += max(1, c.number)
		}
	}
	return total == pool.quantity()
}

// kindsOf returns those of a mention's items that are a row's item or a kind of it: a garden pizza is a pizza.
func (r *reader) kindsOf(w *row, m *mention) []*menu.Item {
	if len(w.lines) == 1 && !m.head.wholeItem() { // "Two kormas, one chicken and one lamb."
		if item := r.itemNamed(slices.Concat(r.names[r.item(w)], r.stemsOf(m.head.span))); item != nil {
			return []*menu.Item{item}
		}
	}
	return keep(r.candidates(m), func(item *menu.Item) bool {
		return some(w.lines, func(l order.Line) bool {
			own := r.menu.Item(l.SKU)
			return own == item || r.parts > 0 && shared(r.names[own], r.names[item]) == len(r.names[own]) || labelled(own.Category, r.names[own]) && own.Category == item.Category
		})
	})
}

func (r *reader) takePart(m *mention) {
	r.flush()
	part := r.split(r.pool, max(1, m.quantity))
	if part == r.pool {
		r.pool = nil
	}
	r.point([]*row{part})
	r.pointed, r.negated, r.part = !part.fresh, false, ""
	r.parts++
	if m.head != nil {
		kinds, line := r.kindsOf(part, m), part.line()
		part.lines, part.offered = nil, false
		for _, item := range kinds {
			part.lines = append(part.lines, r.moved(line, item))
		}
	}
	for _, x := range m.wishes {
		x.firm = true
		r.hear(x)
	}
}

// apportion finds whose a second answer to one question is: "small and large"
// is one of each for two drinks, or the second is for the next line that lacks a size.
func (r *reader) apportion(w *row, x wish) *row {
	if x.negative() || x.firm || len(x.options) == 0 || !w.fresh && !r.asked(order.AskChoice) {
		return w
	}
	places := r.places(w.line(), x.options)
	if len(places) == 0 || some(places, func(at place) bool { return !at.full || at.present }) {
		return w
	}
	g := places[0].entry.Group
	if !some(w.chosen, func(o *menu.Option) bool { return o.Group == g }) || slices.Contains(w.leading, g) {
		return w
	}
	toCome := keep(r.chunks, func(c chunk) bool { return c.from >= x.to && c.is(cueMenu) && offers(menu.Groups{g}, tied(c.options)) })
	if w.quantity() == 2 || w.quantity() == len(toCome)+2 {
		r.split(w, 1)
		w.chosen = nil
	} else if needy := keep(r.live(), func(other *row) bool { return r.needs(other, x) }); len(needy) > 0 && !w.fresh {
		return needy[0]
	}
	return w
}

// halve reads "a dozen, half glazed and half maple" as six of each, where one item cannot be both.
func (r *reader) halve(w *row, x wish) (*row, wish) {
	if !x.part.IsHalf() || w.quantity() < 2 && r.parts == 0 || some(r.places(w.line(), x.options), func(at place) bool { return at.entry.Group.Halves }) {
		return w, x
	}
	switch {
	case x.part == order.FirstHalf && w.quantity()%2 == 0:
		w = r.split(w, w.quantity()/2)
		r.parts++
	case r.parts == 0:
		return w, x
	}
	x.part = ""
	return w, x
}

// allBut returns how many "all but one" leaves of the current row, given the place of its "but", or else 0.
func (r *reader) allBut(at int) int {
	w, c, n := r.current(), r.chunk(at), r.chunk(at+1)
	if w == nil || !c.runsOn(cueBut) && c.word != "except" || !n.runsOn(cueNumber) || r.verb == cueRemove {
		return 0
	}
	return max(0, w.quantity()-n.number)
}
