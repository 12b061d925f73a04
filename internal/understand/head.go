package understand

import (
	"slices"

	"voiced/menu"
)

// heads reports whether a chunk is an item's name here, and not an option or a word about the item that follows.
func (r *reader) heads(at int) bool {
	c := r.chunk(at)
	switch w := r.current(); {
	case !c.is(cueMenu) || len(c.items) == 0 || r.describesLater(at):
		return false
	case len(c.options) == 0 || c.items[0].flaws() <= c.options[0].flaws()+costReworded || !r.usable(c):
		return true
	case r.namesLine(at), r.namesSide(at), r.renames(c), r.outranksOption(at):
		return true
	default: // "Two almond croissants and one butter."
		return w != nil && r.chunk(at-1).is(cueA, cueNumber) && !r.anyTakes(wish{chunk: c}) && len(r.variants(w, c)) > 0
	}
}

// describesLater reports a chunk that is an option of an item named soon after, or a part of its name.
func (r *reader) describesLater(at int) bool {
	c, joined := r.chunk(at), true
	for i := at + 1; i < at+longestMention/2; i++ {
		next := r.chunk(i)
		if next.stopped() || !next.is(cueMenu, cueAnd, cueExtra, cuePraise, cueSize) {
			break
		}
		joined = joined && !next.is(cueAnd) && !next.paused()
		switch {
		case !next.is(cueMenu) || len(next.items) == 0:
		case r.offeredBy(next, c) && !next.items[0].Headless && (next.wholeItem() || !r.usable(next)):
			return true
		case joined && (i == at+1 && r.qualifies(c, next) || !c.wholeItem() && len(r.combined(next.items, next, c)) > 0):
			return true
		case next.onlyItem():
			return false
		}
	}
	return false
}

// qualifies reports the "diet" of "diet root beer": a scrap of one name, straight before another.
func (r *reader) qualifies(c, next chunk) bool {
	best := c.items[0]
	scrap := !best.whole() && !labelled(best.entry.Category, r.stemsOf(c.span)) || best.Misheard > 0.1
	sameItem := next.namesItem(best.entry.SKU) || labelled(best.entry.Category, r.stemsOf(next.span))
	return scrap && !sameItem && !c.plural && !r.playing(c)
}

// afterHead passes over words that only say what kind of thing a head is: "a tuna sandwich".
func (r *reader) afterHead(at int) int {
	head := r.chunk(at)
	best := head.items[0]
	for at++; ; at++ {
		c := r.chunk(at)
		ownWord := c.namesItem(best.entry.SKU) && (!c.wholeItem() || !head.plural && c.word != head.lastWord)
		category := labelled(best.entry.Category, r.stemsOf(c.span)) && (!c.wholeItem() || best.Headless)
		saysKind := c.is(cueMenu) && c.oneWord() && !r.offeredBy(head, c) && (c.otherwise == cueKind || ownWord || category)
		if c.paused() || !c.is(cueKind) && !saysKind && (c.word != "sub" || !c.oneWord()) {
			return at
		}
	}
}

// leadsItsHead decides, for a mention with no opening, whether the options
// before the head are the head's or the last of a list for the item before.
func (r *reader) leadsItsHead(m *mention) bool {
	if len(m.wishes) == 0 {
		return true
	}
	suits := func(x wish) bool {
		return !x.is(cueMenu) || x.isSize() || r.offeredBy(*m.head, x.chunk) || len(r.combined(m.head.items, *m.head, x.chunk)) > 0
	}
	first := m.wishes[0]
	// "Chicken burrito with rice steak burrito" names each item the same way.
	parallel := func(w *row) bool { return slices.Contains(w.leading, first.group()) && m.head.namesItem(w.line().SKU) }
	switch {
	case !every(m.wishes, suits):
		return false
	case !some(r.taking(r.inScope(), first), func(w *row) bool { return w.touched }):
		return !r.negated
	case len(m.wishes) == 1 && some(r.inScope(), parallel):
		return true
	case some(r.chunks[m.first:m.next], func(c chunk) bool { return c.is(cueAnd) }):
		return false
	}
	sized := first.is(cueSize) || first.group() != nil && sizes(first.group())
	return sized && !r.chunk(m.first-1).is(cueOn) || !r.negated && (r.linked(cueAnd, cueWant) || r.chunk(m.first).paused())
}

// meansOption decides whether a name that is both an item's and an option's is the option here.
func (r *reader) meansOption(m *mention) bool {
	x := wish{chunk: *m.head}
	if len(x.options) == 0 || r.lost && !m.counted() && !x.wholeItem() {
		return len(x.options) > 0
	}
	if r.verb != cueInsteadOf && r.swap == nil && (!m.definite() || !r.linked(cueOn, cueFor)) {
		r.flushChoices()
	}
	fair := func(at place) bool { return at.needed || at.flaws() <= x.items[0].flaws()+costReordered/2 }
	anywhere, here := keep(r.placesOn(r.live(), x.options), fair), keep(r.placesOn(r.inScope(), x.options), fair)
	isLine := x.wholeItem() && len(r.named(m.head)) > 0
	next := r.chunk(m.next)
	rethinks := !r.adding && !r.alsoFollows(m) && (r.correcting || r.chunk(m.first-1).is(cueRethink))
	switch {
	case len(anywhere) == 0: // "No onions" is not about onion rings.
		return r.negated && x.wholeOption() && !x.wholeItem()
	case m.marked(cueAnother), r.renames(x.chunk), r.namesSide(m.next - 1), r.namesLine(m.next-1) && !x.wholeItem() && !next.is(cueOn):
		return false
	case r.aiming() && len(r.pending) > 0 && m.definite():
		return !isLine && some(anywhere, isPresent)
	case r.takingAway() || r.verb == cueInsteadOf || r.seekingTarget(): // Whichever the cart has.
		return !isLine || r.negated && some(here, isPresent) || next.is(cueOn)
	case r.swap != nil:
		return true
	case m.definite() && isLine:
		return false
	case m.marked(cueSideOf) && r.link != cueWith && x.wholeItem() && !some(anywhere, isNeededSide):
		return false
	case some(anywhere, isNeeded): // The drink that a combo lacks.
		return m.quantity <= 1 || some(r.needing(r.live(), x), func(w *row) bool { return w.quantity() >= m.quantity })
	case (r.replacing || rethinks || r.insteadFollows(m)) && some(anywhere, isFull): // Another drink for the combo.
		return every(r.inScope(), func(w *row) bool { return !w.fresh || r.takes(w, x) })
	case m.definite() && some(anywhere, isPresent), next.is(cueOn) && r.chunk(m.next+1).is(cueThe, cueIt, cueThem, cueBoth, cueAll):
		return true
	case !x.wholeItem() && x.wholeOption():
		return !m.counted() || r.linked(cueWith, cueAdd) || r.pool != nil && m.quantity > 0
	case every(here, isFull) || m.marked(cueSideOf, cuePortion) || next.is(cueSide):
		return false
	case m.counted():
		return r.link == cueWith && m.quantity <= 1
	}
	return r.linked(cueWith, cueAdd) || len(m.hints) > 0 || r.pointed || r.scopeIsFresh()
}

// flushChoices applies pending wishes that fill a choice, as the next words may depend on it.
func (r *reader) flushChoices() {
	if some(r.pending, func(x wish) bool { return x.is(cueCombo) || x.isChoice() }) {
		r.flush()
	}
}

// demote makes a mention's head a wish, and what was said of the head wishes under that.
func (m *mention) demote() {
	x := wish{chunk: *m.head, nested: keep(m.wishes, func(x wish) bool { return x.is(cueMenu, cueSize) })}
	if m.vessel != nil && offers(x.options[0].entry.Groups, m.vessel.options) {
		x.nested = append(x.nested, m.vesselWish())
	}
	for _, hint := range m.hints {
		if hint.is(cueExtra, cueDouble, cueLight) {
			x.amount = amountOf(hint)
		}
		if hint.is(cueDouble) {
			x.count = 2
		}
	}
	m.head, m.hints, m.wishes = nil, nil, []wish{x}
	m.marks = slices.DeleteFunc(m.marks, func(c cue) bool { return c == cueSideOf && x.isChoice() })
}

// vesselWish reads the "bowl" of "a bowl of" as an option.
func (m *mention) vesselWish() wish {
	x := wish{chunk: *m.vessel}
	x.cue = cueMenu
	return x
}

// offeredBy reports whether an item that head names has an option that c names.
func (r *reader) offeredBy(head, c chunk) bool {
	return some(tied(head.items), func(f fit[*menu.Item]) bool { return offers(f.entry.Groups, c.options) })
}

// playing reports whether one of a chunk's options could go on something in the order.
func (r *reader) playing(c chunk) bool {
	return some(tied(c.options), func(f fit[*menu.Option]) bool { return r.inPlay[f.entry.Group] || r.owners[f.entry.Group] != nil })
}

// usable reports whether one of a chunk's options has somewhere to go.
func (r *reader) usable(c chunk) bool {
	x := wish{chunk: c}
	x.options = tied(c.options)
	return r.anyTakes(x) || r.implied([]wish{x}) != nil
}

// isIngredient reports words that are in an item's name but here say what to put on another:
// "a burger with swiss" is no Swiss burger, and "with onion rings on it" is no side.
func (r *reader) isIngredient(m *mention) bool {
	w := r.current()
	if w == nil || len(w.lines) > 1 || m.counted() || m.definite() || m.vessel != nil || m.marked(cueSideOf) {
		return false
	}
	if r.link == cueWith && r.chunk(m.next).is(cueOn) && (r.chunk(m.next+1).word == "it" || r.chunk(m.next).word == "inside" && r.chunk(m.next+1).paused()) {
		return true
	}
	fits, _, _ := r.narrowed(m)
	scrap := every(fits, func(f fit[*menu.Item]) bool { return f.Headless })
	return scrap && (r.link == cueWith || m.head.oneWord() && len(m.wishes) == 0 && r.understood && r.link != cueWant)
}
