package understand

import (
	"slices"
	"strings"

	"voiced/internal/english"
	"voiced/menu"
	"voiced/order"
)

// pack is what an item's name says of how many come in one order: "Gyoza (6 pieces)", "Dozen Bagels".
type pack struct {
	// pieces is 1 if the name does not say.
	pieces int
	// food is the rest of the name, which is the same for each pack of it.
	food string
	// whole is true if that names the whole ("Dragon Roll"), and not the pieces ("Garlic Knots").
	whole bool
}

func packOf(name string) pack {
	p := pack{pieces: 1}
	tokens := english.Tokenize(name)
	word := func(at int) string {
		if at < 0 || at >= len(tokens) {
			return ""
		}
		return english.Stem(tokens[at].Text)
	}
	var food []string
	for i := 0; i < len(tokens); i++ {
		switch n := tokens[i].Number; {
		case word(i) == "half" && word(i+1) == "dozen":
			p.pieces, i = 6, i+1
		case word(i) == "dozen":
			p.pieces = 12 * max(1, tokens[max(0, i-1)].Number)
		case n > 0 && word(i+1) == "dozen":
		case n > 0 && packUnits.has(word(i+1)):
			p.pieces, i = n, i+1
		case packWords.has(word(i)) && word(i+1) == "of" && i+2 < len(tokens) && tokens[i+2].Number > 0:
			p.pieces, i = tokens[i+2].Number, i+2
		case n > 2 && i == 0 && len(tokens) > 1 && !sizeWords.has(word(1)) && english.Plural(lastOf(tokens).Text): // "6 Chicken Nuggets".
			p.pieces = n
		default:
			food, p.whole = append(food, word(i)), wholeWords.has(tokens[i].Text)
		}
	}
	p.food = strings.Join(food, " ")
	return p
}

// packs lists, under each item that is sold by the pack or has a twin that is, all the packs of its food, the largest first.
type packs map[*menu.Item][]packed

type packed struct {
	*menu.Item
	pack
}

func newPacks(m *menu.Menu) packs {
	byFood := map[string][]packed{}
	for _, item := range m.Items {
		if !some(item.Groups, countsPieces) {
			p := packOf(item.Name)
			byFood[p.food] = append(byFood[p.food], packed{item, p})
		}
	}
	all := packs{}
	for _, family := range byFood {
		slices.SortStableFunc(family, func(a, b packed) int { return b.pieces - a.pieces })
		for _, p := range family {
			if family[0].pieces > 1 {
				all[p.Item] = family
			}
		}
	}
	return all
}

func countsPieces(g *menu.Group) bool { return g.Max == 1 && pieces(g.Options[0]) > 0 }

// countPacks reads "twelve dumplings" as two orders of six. If the number could as well
// count orders, it returns that other quantity too, for the caller to be asked.
func (r *reader) countPacks(m *mention, fits []fit[*menu.Item]) (_ []fit[*menu.Item], other int) {
	family := r.packs[fits[0].entry]
	if family == nil || m.ofOrders || m.head != nil && (packOf(r.text(m.head.span)).pieces > 1 || r.tokens[m.head.from].Number > 1 || m.head.word == "number") ||
		some(fits, func(f fit[*menu.Item]) bool { return !some(family, func(p packed) bool { return p.Item == f.entry }) }) {
		return fits, 0
	}
	as := func(p packed) []fit[*menu.Item] { return []fit[*menu.Item]{{p.Item, fits[0].Match}} }
	n, smallest := m.quantity, lastOf(family)
	if n < 2 {
		if smallest.pieces == 1 && len(fits) > 1 && !m.several() {
			return as(smallest), 0
		}
		return fits, 0
	}
	// "Four pieces of", "a dozen" and "two boxes of six" leave no doubt.
	byPiece := m.vessel != nil || m.outer > 0 || slices.Contains(r.stemsOf(m.span), "dozen")
	at := slices.IndexFunc(family, func(p packed) bool { return n%p.pieces == 0 })
	if at < 0 {
		if byPiece || !smallest.whole && n > mostOrders {
			m.quantity = (n + smallest.pieces - 1) / smallest.pieces
			return as(smallest), n
		}
		return fits, 0
	}
	p := family[at]
	if at+1 < len(family) && family[at+1].pieces == p.pieces { // Their names do not tell them apart.
		return fits, 0
	}
	m.quantity = n / p.pieces * max(1, m.outer)
	switch {
	case byPiece, len(family) > 1, n > mostOrders && !p.whole:
		return as(p), 0
	case n == 2, p.whole: // "Two samosas" and "eight dragon rolls" are more likely orders.
		m.quantity, other = n, m.quantity
		return as(p), other
	}
	return as(p), n
}

// countEachPack gives each item that a row could be its own number of packs.
func (r *reader) countEachPack(w *row, said mention) {
	for i, l := range w.lines {
		if item, m := r.menu.Item(l.SKU), said; len(r.packs[item]) == 1 {
			r.countPacks(&m, []fit[*menu.Item]{exactly(item)})
			w.lines[i].Quantity = m.quantity
		}
	}
}

// recountPacks reads "make that twelve" of an item that comes in sixes.
func (r *reader) recountPacks(m *mention, w *row) {
	item, counted := r.item(w), *m
	if len(r.packs[item]) != 1 || w.quantity() >= mostOrders {
		return
	}
	if _, other := r.countPacks(&counted, []fit[*menu.Item]{exactly(item)}); other == 0 {
		m.quantity = counted.quantity
	}
}

// pickByQuantity answers "one order, or three?". To say "three pieces", or the first words again, is the lesser.
func (t *turn) pickByQuantity() (span, []order.Edit) {
	readings := t.Asked.Readings
	if len(readings) != 2 || !t.sameTargets() || len(readings[0].Lines) != 1 || len(readings[1].Lines) != 1 {
		return span{}, nil
	}
	first, second := readings[0].Lines[0], readings[1].Lines[0]
	item := t.menu.Item(first.SKU)
	if first.SKU != second.SKU || first.Quantity == second.Quantity || t.packs[item] == nil {
		return span{}, nil
	}
	at := slices.IndexFunc(t.tokens, func(tok english.Token) bool { return tok.Number > 0 })
	if at < 0 || t.word(at-1) == "not" || t.word(at-1) == "the" && t.breaksAt(at+1) || ordinals[t.word(at-1)] > 0 {
		return span{}, nil
	}
	s, n := span{at, at + 1}, t.count(at)
	ofOrders := english.Stem(t.word(s.to)) == "order"
	for !t.breaksAt(s.to) && (slices.Contains([]string{"order", "of", "piece"}, english.Stem(t.word(s.to))) || among(t.tokens[s.to], t.names[item])) {
		s.to++
	}
	if !t.breaksAt(s.to) && distinctive(t.tokens[s.to]) {
		return span{}, nil
	}
	if !ofOrders && s.to > at+1 && n == max(first.Quantity, second.Quantity) {
		n = min(first.Quantity, second.Quantity)
	}
	if i := slices.Index([]int{first.Quantity, second.Quantity}, n); i >= 0 {
		return s, readings[i : i+1]
	}
	return span{}, nil
}

// doubtQuantity has the caller asked whether a row is of its own quantity or another.
func (w *row) doubtQuantity(other int) {
	if other > order.MaxQuantity {
		w.guessed = true
	} else if other > 0 && len(w.lines) == 1 {
		w.lines = append(w.lines, copyOf(w, other).lines...)
	}
}
