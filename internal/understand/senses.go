package understand

import (
	"cmp"
	"slices"

	"voiced/internal/english"
	"voiced/menu"
	"voiced/retrieval"
)

// spellOut fills in all that a chunk's words could mean.
func (l *lattice) spellOut(c chunk) chunk {
	c.pause = l.tokens[c.from].Pause
	c.word, c.lastWord = l.tokens[c.from].Text, l.tokens[c.to-1].Text
	c.plural = english.Plural(c.lastWord)
	matches := l.matches[c.span]
	switch c.cue {
	case cuePortion: // The "bowl" of "a bowl of" may be a size, or a part of a name.
		matches = l.matches[span{c.from, c.to - 1}]
	case cueMenu, cueSize, cueDouble, cueTriple, cueLight, cueExtra, cuePraise, cueKind, cueCombo, cuePlain:
	default:
		return c
	}
	slices.SortStableFunc(matches, func(a, b *retrieval.Match) int { return cmp.Compare(flaws(a), flaws(b)) })
	seen := map[retrieval.Entry]bool{}
	plainly := !c.oneWord() && some(matches, func(m *retrieval.Match) bool {
		return m.Misheard == 0 && !m.Reordered && m.Missing < 0.4 && m.Entries[0].Item != nil
	})
	for _, m := range matches {
		// A guess at the sounds is no rival to words that are on the menu as they stand.
		if m.Misheard > 0 && (c.cue != cueMenu || plainly && m.Entries[0].Item != nil || matches[0].Misheard == 0 && (m.Misheard > 0.1 || m.Missing > 0)) {
			continue
		}
		for _, e := range m.Entries {
			switch {
			case seen[e]:
			case e.Item != nil:
				c.items = append(c.items, fit[*menu.Item]{e.Item, m})
			default:
				c.options = append(c.options, fit[*menu.Option]{e.Option, m})
			}
			seen[e] = true
		}
	}
	if c.wholeOption() { // "Ice" is ice, and so no part of "iced tea".
		c.options = keep(c.options, func(f fit[*menu.Option]) bool { return !f.Headless || f.entry.Group.ID == l.Asked.Group })
	}
	l.addKin(&c)
	for _, other := range l.edges[c.from] {
		weak := c.otherwise != cueEdge && other.is(cueOrdinary, cueKind)
		if c.is(cueMenu) && other.span == c.span && !other.is(cueMenu, cueUnknown, cueEcho) && !weak {
			c.otherwise, c.number = other.cue, other.number
		}
	}
	return c
}

// addKin adds what a word means on this menu though no name holds it: "burger"
// is a cheeseburger too, and "regular" is the usual size.
func (l *lattice) addKin(c *chunk) {
	if c.to-c.from > 1 {
		return
	}
	stem := english.Stem(c.word)
	if stem == "regular" {
		for _, g := range l.menu.Groups {
			if o := usualSize(g); l.inPlay[g] && o != nil && !offers(menu.Groups{g}, c.options) {
				c.options = append(c.options, fit[*menu.Option]{o, &retrieval.Match{Reworded: true}})
			}
		}
	}
	if stem == "big" {
		stem = "large"
	}
	if stem == "small" || stem == "medium" || stem == "large" {
		for _, g := range l.menu.Groups {
			if !l.inPlay[g] || offers(menu.Groups{g}, c.options) {
				continue
			}
			if o := sizeByRank(g, stem); o != nil {
				c.options = append(c.options, fit[*menu.Option]{o, &retrieval.Match{Reworded: true}})
			}
		}
	}
	if len(c.items) == 0 || c.items[0].whole() || c.items[0].Misheard > 0 {
		return
	}
	for _, item := range l.compounds[stem] {
		if !c.namesItem(item.SKU) {
			c.items = append(c.items, fit[*menu.Item]{item, &retrieval.Match{Missing: 0.5}})
		}
	}
}

// shareNoun reads the "green" of "green and red peppers" as green peppers.
func (l *lattice) shareNoun(c *chunk, next chunk) {
	if !c.is(cueMenu) || !next.is(cueMenu) || next.to-next.from < 2 {
		return
	}
	noun := l.stemsOf(span{next.to - 1, next.to})
	if len(c.options) > 0 && !c.options[0].whole() {
		c.options = prefer(c.options, func(f fit[*menu.Option]) bool { return shared(noun, stems(f.entry.Name)) > 0 })
	}
	if len(c.items) > 0 && !c.items[0].whole() {
		c.items = prefer(c.items, func(f fit[*menu.Item]) bool { return shared(noun, l.names[f.entry]) > 0 })
	}
}

// checkAdjective keeps the first word of "black beans" and "almond milk" from
// standing for black olives or an almond croissant.
func (l *lattice) checkAdjective(c *chunk, next chunk) {
	// "White meat chicken" is about the chicken.
	if next.runsOn(cueKind) && c.onlyOption() && !c.wholeOption() && english.Adjective(c.lastWord) &&
		!labelled(c.group().Name, l.stemsOf(next.span)) && !l.breaksAt(next.to) && l.distinctive[next.to] {
		c.cue, c.options = cueUnknown, nil
	}
	if !c.is(cueMenu) || !next.is(cueMenu) || next.paused() || len(next.options) == 0 || c.cost < costCue+costIdle {
		return
	}
	if c.wholeOption() || len(c.items) > 0 && !c.items[0].Headless {
		return
	}
	describes := english.Adjective(c.lastWord) || !next.options[0].whole() && !next.options[0].Headless
	if !describes {
		return
	}
	c.options = nil
	if !some(c.items, func(f fit[*menu.Item]) bool { return offers(f.entry.Groups, next.options) }) {
		c.cue, c.items = cueUnknown, nil
	}
}

// shortNames reads "a classic" and "the brisket combo" as the items that they
// are short for, though their words are cheaper taken one by one.
func (l *lattice) shortNames(path []chunk) []chunk {
	for i := 0; i < len(path); i++ {
		c, next := &path[i], chunk{}
		if len(c.items) == 0 || c.wholeItem() || !c.is(cueMenu, cuePraise) {
			continue
		}
		if i+1 < len(path) {
			next = path[i+1]
		}
		both := span{c.from, next.to}
		switch {
		case next.runsOn(cueCombo) && len(l.matches[both]) > 0:
			path = slices.Replace(path, i, i+2, l.spellOut(chunk{span: both, cue: cueMenu, cost: c.cost + next.cost}))
		case c.is(cuePraise) && i > 0 && (path[i-1].is(cueA, cueNumber, cueThe) || path[i-1].isSize() && !c.paused()) && len(c.options) == 0 &&
			!next.runsOn(cueMenu, cueSize, cueUnknown, cuePraise, cueKind, cueOrdinary, cueExtra, cuePortion) && !next.onlyItem():
			c.cue = cueMenu
		}
	}
	return path
}
