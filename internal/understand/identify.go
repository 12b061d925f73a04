package understand

import (
	"slices"

	"voiced/internal/english"
	"voiced/internal/linenote"
	"voiced/menu"
	"voiced/order"
)

// narrowed returns the fits of a mention's head, narrowed by the words before
// it, and the wishes and hints that were not parts of the name.
func (r *reader) narrowed(m *mention) (items []fit[*menu.Item], wishes []wish, hints []chunk) {
	items, best := m.head.items, tied(m.head.items)
	narrow := func(c chunk) bool {
		both := r.combined(items, *m.head, c)
		if len(both) > 0 {
			items, best = both, both
		}
		return len(both) > 0
	}
	// A "hot" one is the plain item, if the menu also has it iced.
	iced := func(s span) bool {
		return r.tokens[s.from].Text == "hot" && some(items[1:], func(f fit[*menu.Item]) bool { return coldWords.in(r.names[f.entry]) })
	}
	m.unknown = slices.DeleteFunc(m.unknown, iced)
	for _, c := range m.hints {
		if !narrow(c) && !iced(c.span) {
			hints = append(hints, c)
		}
	}
	if v := m.vessel; v != nil && best[0].whole() { // "A can of cola" is "Cola (Can)".
		best = prefer(best, func(f fit[*menu.Item]) bool { return v.namesItem(f.entry.SKU) })
	}
	if v := m.vessel; v != nil && !narrow(*v) && v.wholeOption() && r.offeredBy(*m.head, *v) {
		x := wish{chunk: *v}
		x.cue = cueMenu
		wishes = append(wishes, x)
	}
	for _, x := range m.wishes {
		taken := some(best, func(f fit[*menu.Item]) bool { return offers(f.entry.Groups, x.options) })
		if taken && best[0].whole() || x.amount != "" || !narrow(x.chunk) {
			wishes = append(wishes, x)
		}
	}
	return best, wishes, hints
}

// candidates are the items that a mention with a head could be.
func (r *reader) candidates(m *mention) []*menu.Item {
	fits, _, _ := r.narrowed(m)
	var items []*menu.Item
	for _, f := range fits {
		items = append(items, f.entry)
	}
	return items
}

// combined returns the items whose names hold the words of both chunks.
func (r *reader) combined(items []fit[*menu.Item], head, other chunk) []fit[*menu.Item] {
	both := keep(items, func(f fit[*menu.Item]) bool { return !f.whole() && other.namesItem(f.entry.SKU) })
	if shared(r.stemsOf(head.span), r.stemsOf(other.span)) > 0 {
		return nil
	}
	said := append(r.stemsOf(head.span), r.stemsOf(other.span)...)
	return prefer(both, func(f fit[*menu.Item]) bool { return shared(r.names[f.entry], said) == len(r.names[f.entry]) })
}

// likeliest narrows the items that a name could be, and puts them in the menu's order.
func (r *reader) likeliest(m *mention, fits []fit[*menu.Item]) []fit[*menu.Item] {
	if len(fits) == 1 {
		return fits
	}
	if m.marked(cueSideOf) {
		fits = prefer(fits, func(f fit[*menu.Item]) bool { return isSide(f.entry) })
	}
	if !fits[0].whole() {
		// "A burger" is not a combo, and "a cola" is not a diet cola, when there is the plain one.
		fits = keep(fits, func(f fit[*menu.Item]) bool { return !r.extendsAny(f.entry, fits) })
		fits = prefer(fits, func(f fit[*menu.Item]) bool { return !r.lighterUnsaid(m, f) })
	}
	return slices.SortedStableFunc(slices.Values(r.likeNeighbour(m, fits)), func(a, b fit[*menu.Item]) int {
		return r.position[a.entry] - r.position[b.entry]
	})
}

// lighterUnsaid reports a diet drink or the like that the caller did not ask for as one.
func (r *reader) lighterUnsaid(m *mention, f fit[*menu.Item]) bool {
	return !f.whole() && !m.definite() && !slices.Contains(r.mentioned, f.entry.SKU) && lighterWords.in(r.names[f.entry]) && !lighterWords.in(r.stemsOf(m.span))
}

// likeNeighbour reads "a lamb and a chicken korma", or "a chicken korma and a lamb", as two kormas.
func (r *reader) likeNeighbour(m *mention, fits []fit[*menu.Item]) []fit[*menu.Item] {
	if rows := r.inScope(); len(rows) > 0 && rows[len(rows)-1].fresh && fits[0].Headless {
		before := r.names[r.menu.Item(rows[len(rows)-1].line().SKU)]
		fits = prefer(fits, func(f fit[*menu.Item]) bool {
			return len(before) > 1 && shared(before[1:], r.names[f.entry]) == len(before)-1
		})
		if m.quantity > 0 { // "Two carne asada tacos, one chicken."
			fits = prefer(fits, func(f fit[*menu.Item]) bool { return lastOf(r.names[f.entry]) == lastOf(before) })
		}
	}
	at := m.next
	if r.chunk(at).is(cueAnd) {
		at++
	}
	later, ok := r.mentionAt(at)
	if !ok || later.head == nil || !later.counted() || !m.counted() {
		return fits
	}
	kind := r.stemsOf(span{later.head.from + 1, later.head.to})
	return prefer(fits, func(f fit[*menu.Item]) bool { return len(kind) > 0 && shared(kind, r.names[f.entry]) == len(kind) })
}

// extendsAny reports an item whose name is another's and more. A measure ("1.5 ltr") is not more.
func (r *reader) extendsAny(item *menu.Item, others []fit[*menu.Item]) bool {
	if len(others) > 4*mostReadings {
		return false
	}
	return some(others, func(f fit[*menu.Item]) bool {
		short, long := r.names[f.entry], r.names[item]
		extends := len(short) < len(long) && shared(short, long) == len(short) && sizeWords.in(long) == sizeWords.in(short)
		return extends || f.entry.Combo == item && item.Combo != f.entry
	})
}

// variants returns the items that are a row's item but for the words of c: "make it lamb".
func (r *reader) variants(w *row, c chunk) []fit[*menu.Item] {
	own, said := r.names[r.item(w)], r.stemsOf(c.span)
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

// tooLoose reports a match that may well be something else, and so is only offered.
func (r *reader) tooLoose(m *mention, f fit[*menu.Item]) bool {
	said := r.stemsOf(m.head.span)
	switch {
	case f.Misheard > 0.05 && f.Reordered: // "Lemon chicken" is no chicken lo mein.
		return true
	case f.whole():
		return f.doubtful() && len(keep(r.tokens[m.head.from:m.head.to], distinctive)) <= 1
	case f.Misheard > 0.1 || f.Misheard > 0 && len(said) == 1:
		return true
	case len(said) > 1: // "Lamb tikka" may not be lamb tikka masala, where there is also a chicken tikka.
		return f.Missing > 0.6 || f.Headless && r.endings[lastOf(said)] && !(f.Reordered && f.Missing < 0.4 && containsFold(f.entry.Name, " with "))
	case f.Headless && r.chunk(m.next-1).span == m.head.span && slices.Equal(stems(f.entry.Category), said) && r.hasOthersIn(f.entry):
		return true // Of all that is under "Fish", only the fish cake has the word.
	case f.Missing > 0.7 && len(m.head.items) > 1 && r.book.Food(said).Is(linenote.Costly) && !m.definite():
		return true // "Beef" is no more the crispy shredded chili beef than the beef curry.
	case f.Headless && english.Adjective(m.head.word) && len(m.marks) == 0 && r.link == cueBe: // "It is hot" orders no hot soup.
		return true
	case r.chunk(m.next-1).span != m.head.span: // "A meatball sub" says what kind of thing it is.
		return false
	case !f.Headless && !labelled(f.entry.Category, said) && !m.definite() && alteringWords.in(r.names[f.entry]):
		return true // "A flan" is the caramel flan, but "a beer" is not root beer.
	}
	failedAnswer := len(m.marks) == 0 && !r.understood && r.verb == cueEdge && r.asked(order.AskChoice)
	return f.Missing > 0.7 && (f.Headless || english.Ordinary(m.head.word)) || failedAnswer
}

func (r *reader) hasOthersIn(item *menu.Item) bool {
	return some(r.menu.Items, func(other *menu.Item) bool { return other != item && other.Category == item.Category })
}
