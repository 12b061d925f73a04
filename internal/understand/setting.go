package understand

import (
	"cmp"
	"slices"

	"voiced/menu"
)

// settleSense decides what the next words mean, where that depends on the draft.
func (r *reader) settleSense() {
	// "Olives on one half and ham on the other."
	if w, after := r.current(), r.chunk(r.at+2); w != nil && w.halves == 1 && w.quantity() == 1 &&
		r.chunk(r.at).is(cueThe) && r.chunk(r.at+1).is(cueOther) && !after.is(cueNumber) && len(after.items) == 0 {
		r.chunks[r.at+1].cue = cueOtherHalf
	}
	if r.meansAllLines() {
		r.chunks[r.at].cue = cueAll
	}
	if c := &r.chunks[r.at]; c.word == "neither" && r.link == cueOn && len(r.pending) > 0 {
		c.cue = cueBoth
	}
	r.settleRegular()
	if at := r.skip(r.at, cueThe, cueExtra, cueLight, cueSome); (at > r.at || r.negated) && r.namesGroup(at) {
		r.chunks[at].cue = cueKind
	}
	if c := &r.chunks[r.at]; c.is(cueKind) && c.wholeOption() && r.anyTakes(wish{chunk: *c}) && !r.hasGroup(r.stemsOf(c.span)) {
		c.cue, c.otherwise = cueMenu, cueKind // "Syrup" is an option of this item.
	}
	// "On the side" is English again if nothing here has an option of that name.
	c, next := &r.chunks[r.at], r.chunk(r.at+1)
	leads := next.is(cueMenu) && r.offeredBy(next, *c) && c.otherwise != cueSide
	if c.onlyOption() && c.otherwise != cueEdge && !c.isSize() && !leads && !r.anyTakes(wish{chunk: *c}) {
		c.cue = c.otherwise
	}
}

// namesGroup reports a word such as "sauce" that is an option's name elsewhere on the menu, but a group's here.
func (r *reader) namesGroup(at int) bool {
	c := r.chunk(at)
	if !c.is(cueMenu) || c.otherwise != cueKind || c.wholeItem() || r.chunk(at+1).is(cueMenu) {
		return false
	}
	c.options = keep(c.options, fit[*menu.Option].whole)
	return !r.anyTakes(wish{chunk: c}) && r.hasGroup(r.stemsOf(c.span))
}

// meansAllLines tells "everything mild" and "no onions on everything" from "a burger with everything".
func (r *reader) meansAllLines() bool {
	c, next := r.chunk(r.at), r.chunk(r.skip(r.at+1, cueBe))
	if c.word != "anything" && c.word != "everything" || !c.oneWord() || r.link == cueWith || len(r.live()) == 0 {
		return false
	}
	return r.link == cueOn && len(r.pending) > 0 || c.is(cueEverything) && next.onlyOption() && next.isChoice()
}

// settleRegular reads "regular milk" as the usual one of that group, and not as a size.
func (r *reader) settleRegular() {
	c, kind, w := r.chunk(r.at), r.chunk(r.at+1), r.current()
	if c.word != "regular" && c.word != "normal" || !c.oneWord() || w == nil || kind.paused() || kind.wholeItem() || kind.wholeOption() {
		return
	}
	for _, g := range r.item(w).Groups {
		if g.Max != 1 || sizes(g) || !labelled(g.Name, r.stemsOf(kind.span)) || offers(menu.Groups{g}, c.options) {
			continue
		}
		c.to = kind.to
		c.items, c.otherwise = nil, cueEdge
		r.chunks[r.at] = c.naming(cmp.Or(g.Default, g.Options[0]))
		r.chunks = slices.Delete(r.chunks, r.at+1, r.at+2)
		if g.Default == nil {
			w.guessed, w.words = true, r.text(c.span)
		}
		return
	}
}
