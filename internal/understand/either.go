package understand

import (
	"voiced/internal/english"
	"voiced/menu"
)

// These tests favour the item, for words that are a part of an item's name and also an option.

// namesLine reports "the salad" when the cart has a seaweed salad, and salad as an option on nothing.
func (r *reader) namesLine(at int) bool {
	c := r.chunk(at)
	inCart := func(f fit[*menu.Item]) bool {
		return !f.Headless && some(r.live(), func(w *row) bool { return r.item(w) == f.entry })
	}
	if r.chunk(at-1).word != "the" || !some(c.items, inCart) {
		return false
	}
	x := wish{chunk: c}
	return len(r.holding(r.live(), x))+len(r.needing(r.live(), x)) == 0
}

// namesSide reports "an order of rice", and "a side of rice" when the menu's sides have a rice.
func (r *reader) namesSide(at int) bool {
	c := r.chunk(at)
	isSide := func(f fit[*menu.Item]) bool { return !f.Headless && labelled(f.entry.Category, []string{"side"}) }
	before := r.chunk(at - 1)
	anOrder := before.is(cuePortion) && english.Stem(before.word) == "order" && len(c.items) > 0 && !c.items[0].Headless
	return (anOrder || before.is(cueSideOf) && some(tied(c.items), isSide)) && len(r.needing(r.live(), wish{chunk: c})) == 0
}

// renames reports "I meant green" after a red curry, though there are green onions too.
func (r *reader) renames(c chunk) bool {
	w := r.current()
	return w != nil && r.replacing && !c.wholeOption() && c.options[0].Headless && len(r.variants(w, c)) > 0
}

// outranksOption reports most of an item's name that is also an option which
// nothing awaits: "a croissant" is one of the croissants, not a sandwich on one.
func (r *reader) outranksOption(at int) bool {
	c, before := r.chunk(at), r.chunk(at-1)
	best, x := c.items[0], wish{chunk: c}
	counted := before.is(cueA, cueNumber) || before.isSize() && r.chunk(at-2).is(cueA, cueNumber)
	switch {
	case best.Misheard > 0 || before.is(cueOn, cueWith) || c.oneWord() && (best.Headless || !c.isChoice()):
		return false
	case !r.anyTakes(x):
		return counted || c.isChoice() && !best.Headless
	}
	another := counted && r.linked(cueAnd, cueWant) && !r.replacing && r.word(c.to) != "on" && (before.word != "1" || r.pool == nil)
	return another && !best.Headless && len(r.needing(r.live(), x)) == 0
}
