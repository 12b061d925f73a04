package understand

import (
	"fmt"
	"slices"
	"strings"

	"voiced/internal/english"
	"voiced/menu"
	"voiced/order"
	"voiced/retrieval"
)

func exactly[T any](entry T) fit[T] { return fit[T]{entry, &retrieval.Match{}} }

var coldWords = stems("iced cold frozen")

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
		return r.tokens[s.from].Text == "hot" && slices.ContainsFunc(items[1:], func(f fit[*menu.Item]) bool { return shared(r.names[f.entry], coldWords) > 0 })
	}
	m.unknown = slices.DeleteFunc(m.unknown, iced)
	for _, c := range m.hints {
		if !narrow(c) && !iced(c.span) {
			hints = append(hints, c)
		}
	}
	if v := m.vessel; v != nil && !narrow(*v) && len(v.options) > 0 && v.options[0].whole() && r.offeredBy(*m.head, *v) {
		x := wish{chunk: *v}
		x.cue = cueMenu
		wishes = append(wishes, x)
	}
	for _, x := range m.wishes {
		taken := slices.ContainsFunc(best, func(f fit[*menu.Item]) bool { return offers(f.entry.Groups, x.options) })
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

// add puts a mention's item in the draft, and returns its row, or nil if the menu lacks it.
func (r *reader) add(m *mention) *row {
	fits, wishes, hints := r.narrowed(m)
	joined := len(wishes)+len(hints) < len(m.wishes)+len(m.hints)
	fits = prefer(fits, func(f fit[*menu.Item]) bool { return !f.Headless })
	if asked := keep(fits, func(f fit[*menu.Item]) bool { return slices.Contains(r.mentioned, f.entry.SKU) }); len(asked) > 0 {
		fits, joined = asked, true
	}
	if len(fits) > 1 && !fits[0].whole() {
		// "A burger" is not a combo, and "a cola" is not a diet cola, when there is the plain one.
		fits = keep(fits, func(f fit[*menu.Item]) bool { return !r.extendsAny(f.entry, fits) })
	}
	if len(fits) > 1 {
		fits = r.likeNeighbour(m, fits)
		slices.SortStableFunc(fits, func(a, b fit[*menu.Item]) int { return r.position[a.entry] - r.position[b.entry] })
	}
	if s, ok := r.strange(m, wishes, fits[0]); ok {
		r.offMenu(m, s)
		return nil
	}
	if w := r.narrowRow(m, fits); w != nil {
		return w
	}
	w := &row{words: r.text(m.head.span)}
	for _, f := range fits {
		w.lines = append(w.lines, order.Line{SKU: f.entry.SKU})
	}
	w.offered = len(fits) == 1 && !joined && r.tooLoose(m, fits[0]) || r.lost && r.replacing
	w.guessed = len(fits) == 1 && fits[0].doubtful()
	for _, s := range joinSpans(m.unknown) {
		if i := slices.IndexFunc(r.chunks, func(c chunk) bool { return c.from == s.to && c.is(cueMenu) }); i >= 0 {
			s.to = r.chunks[i].to
		}
		r.report(order.IntentOffMenu, s)
	}
	for _, c := range hints {
		if !c.is(cueExtra) || !m.counted() {
			r.report(order.IntentOffMenu, span{c.from, m.head.to})
		}
	}
	if m.marked(cueAll) && m.quantity == 0 {
		r.report(order.IntentUnclear, m.span)
	}
	m.wishes = wishes
	if m.marked(cueA) && strings.HasPrefix(strings.TrimPrefix(fits[0].entry.Name, "#"), fmt.Sprint(m.quantity)) {
		m.quantity = 0 // "A 12" is its number on the menu.
	}
	r.countPieces(m, fits[0].entry)
	r.open(w, m)
	return w
}

// extendsAny reports an item whose name is another's and more. A name's measure ("1.5 ltr") is not more.
func (r *reader) extendsAny(item *menu.Item, others []fit[*menu.Item]) bool {
	if len(others) > 4*mostReadings {
		return false
	}
	return slices.ContainsFunc(others, func(f fit[*menu.Item]) bool {
		short, long := r.names[f.entry], r.names[item]
		return f.entry.Combo == item || len(short) < len(long) && shared(short, long) == len(short) && shared(long, sizeWords) == shared(short, sizeWords)
	})
}

// open adds a row with a mention's quantity and leading options, and makes it the scope.
func (r *reader) open(w *row, m *mention) {
	if m.quantity < 0 {
		r.acts = append(r.acts, cueChat)
		return
	}
	w.fresh, w.touched, w.numbered = true, true, m.quantity > 0
	w.setQuantity(max(1, m.quantity))
	r.rows = append(r.rows, w)
	r.point([]*row{w})
	r.pointed, r.pool, r.parts, r.latest = false, w, 0, nil
	r.part, r.only, r.adding = "", false, false
	for _, x := range m.wishes {
		if x.part.IsHalf() {
			w.halves = 2
		}
		r.grantOrDefer(w, x)
	}
	for _, o := range w.chosen {
		w.leading = append(w.leading, o.Group)
	}
	r.under = nil
}

// strange finds the words of a mention that make it something which the menu
// lacks: an unknown word before a part of a name, or one that ends the phrase.
func (r *reader) strange(m *mention, wishes []wish, best fit[*menu.Item]) (span, bool) {
	s := m.head.span
	if n := len(wishes) - 1; n >= 0 && !best.whole() && wishes[n].to == s.from && !wishes[n].isSize() && wishes[n].is(cueMenu) && !r.offeredBy(*m.head, wishes[n].chunk) {
		s.from = wishes[n].from
	}
	// If the menu has several kinds of it, an unknown word before it is one more kind.
	varied := !best.whole() || best.doubtful() || slices.ContainsFunc(m.head.items[1:], func(f fit[*menu.Item]) bool { return !f.Headless && f.entry != best.entry.Combo })
	if n := len(m.hints) - 1; n >= 0 && varied && m.hints[n].to == s.from && m.hints[n].is(cueMenu) && !m.hints[n].namesItem(best.entry.SKU) {
		s.from = m.hints[n].from
	}
	if n := len(m.unknown); n > 0 && m.unknown[n-1].to == s.from && varied {
		s.from = m.unknown[0].from
	}
	if v := m.vessel; v != nil && english.Stem(r.tokens[v.from].Text) == "slice" && len(v.items)+len(v.options) == 0 && slices.ContainsFunc(best.entry.Groups, isSize) {
		s.from = v.from // It is sold whole.
	}
	next, after := r.chunk(m.next), r.chunk(m.next+1)
	ends := after.pause != english.NoPause || !after.is(cueMenu, cueUnknown, cueKind, cueA, cueSome, cueLight, cueExtra)
	if next.is(cueUnknown) && next.pause == english.NoPause && next.from == s.to && (!best.whole() || ends && !m.head.plural && len(m.wishes) == 0) {
		s.to = next.to
		r.at++
	}
	return s, s != m.head.span
}

// tooLoose reports a part of a name that may well be something else: "a beer" for root beer.
func (r *reader) tooLoose(m *mention, f fit[*menu.Item]) bool {
	if f.whole() {
		return f.doubtful() && f.End-f.Start == 1
	}
	said := r.stemsOf(m.head.span)
	// "Lamb tikka" may not be lamb tikka masala, where there is also a chicken tikka.
	if f.Misheard > 0 || len(said) > 1 && f.Headless && r.endings[said[len(said)-1]] {
		return true
	}
	if len(said) > 1 || m.next > 0 && r.chunk(m.next-1).span != m.head.span {
		return f.Missing > 0.6 && len(said) > 1
	}
	return !f.Headless && !labelled(f.entry.Category, said) && !m.definite() || f.Missing > 0.7 || len(m.marks) == 0 && !r.understood && r.verb == cueEdge && r.asked(order.AskChoice)
}

// narrowRow lets a name settle a row that could still be several things: "a sandwich, the tuna".
func (r *reader) narrowRow(m *mention, fits []fit[*menu.Item]) *row {
	rows := alive(r.scope)
	if len(rows) != 1 || len(rows[0].lines) < 2 || m.quantity > 0 || r.link == cueAnd || r.link == cueWant && m.counted() {
		return nil
	}
	w := rows[0]
	lines := keep(w.lines, func(l order.Line) bool {
		return slices.ContainsFunc(fits, func(f fit[*menu.Item]) bool { return f.entry.SKU == l.SKU })
	})
	if len(lines) == 0 || len(lines) == len(w.lines) || m.counted() && w.quantity() > 1 {
		return nil
	}
	w.lines = lines
	r.pending = append(r.pending, m.wishes...)
	return w
}

// pieceOption returns the option that makes an item n pieces, if it has one.
func (r *reader) pieceOption(item *menu.Item, n int) *menu.Option {
	for _, g := range item.Groups {
		for _, o := range g.Options {
			if n > 0 && g.Max == 1 && pieces(o) == n {
				return o
			}
		}
	}
	return nil
}

// countPieces reads the number of "twelve wings" as the size of one order, if they come so.
func (r *reader) countPieces(m *mention, item *menu.Item) {
	at := slices.IndexFunc(item.Groups, func(g *menu.Group) bool { return g.Max == 1 && pieces(g.Options[0]) > 0 })
	if at < 0 || m.quantity < 2 || m.marked(cuePortion) && r.tokens[m.from+1].Text != "pieces" {
		return
	}
	g := item.Groups[at]
	sized := func(c chunk) bool { return offers(menu.Groups{g}, tied(c.options)) }
	if slices.ContainsFunc(r.chunks[m.first:min(m.next+3, len(r.chunks))], sized) {
		return
	}
	if o := r.pieceOption(item, m.quantity); o != nil {
		m.wishes = append(m.wishes, wish{chunk: chunk{span: m.span, cue: cueMenu, options: []fit[*menu.Option]{exactly(o)}}})
		m.quantity = 0
	} else if m.quantity > pieces(g.Options[0]) || m.quantity > 4 {
		r.remarks = append(r.remarks, saying(order.IntentOffMenu, fmt.Sprintf("%d piece", m.quantity)))
		m.quantity = 0
	}
}

// offMenu says that the menu lacks something, and offers the nearest item if one is near.
func (r *reader) offMenu(m *mention, s span) {
	r.flush()
	r.report(order.IntentOffMenu, s)
	r.substitute = nil
	offer := order.Edit{}
	if rows := alive(r.scope); r.replacing && len(rows) == 1 {
		offer.Target = rows[0].origin
	}
	item := r.nearest(s)
	if m.head != nil && m.head.items[0].whole() && m.head.to == s.to {
		item = m.head.items[0].entry
	}
	if item != nil && !r.negated {
		offer.Lines = []order.Line{{SKU: item.SKU, Quantity: max(1, m.quantity)}}
		intent := saying(order.IntentClarify, r.text(s))
		intent.Readings = []order.Edit{offer}
		r.remarks = append(r.remarks, intent)
		r.substitute = &offer.Lines[0]
		for _, x := range m.wishes {
			r.dressSubstitute(x)
		}
	}
	r.scope, r.pool, r.lost, r.understood, r.replacing, r.link = nil, nil, true, true, false, cueEdge
}

// dressSubstitute puts on the offered item what was asked for on the missing one.
func (r *reader) dressSubstitute(x wish) {
	if r.substitute == nil {
		return
	}
	if w := (&row{lines: []order.Line{*r.substitute}}); r.takes(w, x) {
		x.nested = nil
		r.grant(w, x)
		*r.substitute = w.line()
	}
}

// nearest returns an item of the same kind as a phrase's last word, or one that sounds like the whole.
func (r *reader) nearest(s span) *menu.Item {
	said := r.stemsOf(s)
	if len(said) == 0 {
		return nil
	}
	kind := said[len(said)-1:]
	sound := english.Sound(r.text(s))
	for _, e := range r.index.Search(r.text(s)) {
		item := e.Item
		if item == nil {
			continue
		}
		about := slices.Concat(r.names[item], stems(item.Category))
		for _, alias := range item.Aliases {
			about = append(about, stems(alias)...)
		}
		if shared(kind, about) > 0 || english.Distance(sound, english.Sound(item.Name)) < 0.35*float64(len(sound)) || shared(r.names[item], said) == len(r.names[item]) {
			return item
		}
	}
	return nil
}

// again adds more of rows as they are: "another one", "same again".
func (r *reader) again(m *mention, rows []*row) {
	for _, old := range rows {
		w := copyOf(old, 1)
		w.origin, w.picked = 0, false
		with := *m
		if m.quantity == 0 && !m.marked(cueAnother, cueA) {
			with.quantity = old.quantity()
		}
		with.wishes = slices.Clone(m.wishes)
		r.open(w, &with)
	}
}

// eitherOr reads "a cola or a lemonade" as a question for the caller.
func (r *reader) eitherOr() {
	rows := alive(r.scope)
	m, ok := r.mentionAt(r.at)
	if !ok || m.head == nil || len(rows) != 1 || !rows[0].fresh || len(r.pending) > 0 {
		r.report(order.IntentUnclear, span{r.chunk(r.at - 2).from, r.chunk(r.at).to})
		return
	}
	r.at = m.next
	if other := r.add(m); other != nil && other != rows[0] {
		rows[0].lines, other.gone = append(rows[0].lines, other.lines...), true
		r.scope = rows
	}
}

// settle deals with what is left over when the words end.
func (r *reader) settle() {
	r.under = nil
	for i := 0; i < len(r.deferred); i++ {
		d := r.deferred[i]
		rows := keep(alive(d.rows), func(w *row) bool { return r.takes(w, d.wish) })
		for _, w := range rows {
			r.grant(w, d.wish)
		}
		if len(rows) == 0 {
			r.unplaced(alive(d.rows), d.wish)
		}
	}
	if r.swap != nil {
		r.report(order.IntentUnclear, r.swap.span)
	}
	r.dropSummaries()
}

// unplaced deals with a wish that nothing can take.
func (r *reader) unplaced(rows []*row, x wish) {
	if len(rows) == 0 {
		if x.without || x.is(cuePlain, cueEverything) {
			r.acts = append(r.acts, cueChat)
		} else if len(r.live()) > 0 || x.undone || !x.is(cueMenu) || !r.offerOwner(x) {
			r.report(order.IntentUnclear, x.span)
		}
		return
	}
	w := rows[len(rows)-1]
	item := r.menu.Item(w.line().SKU)
	if variants := r.variants(w, x.chunk); len(variants) > 0 && !x.without && !x.undone && (x.is(cueSize) || x.otherwise == cueSize || x.firm) {
		line := w.line()
		w.lines = nil
		for _, f := range variants {
			w.lines = append(w.lines, r.moved(line, f.entry))
		}
		return
	}
	sized := slices.ContainsFunc(item.Groups, isSize)
	switch {
	case x.is(cuePlain, cueEverything), !x.without && shared(r.stemsOf(x.span), r.names[item]) == len(r.stemsOf(x.span)) && x.amount == "":
	case x.is(cueSize) && x.detail == "" && w.fresh && !sized && len(x.options) == 0, x.isSize() && !sized && r.tokens[x.from].Text == "regular":
		// It comes in one size, so that is the one.
	case x.is(cueMenu, cueSize) && len(x.options) > 0 && x.options[0].whole() && x.options[0].Misheard == 0 && item.Groups.Option(x.options[0].entry.ID) == nil:
		// The machine refuses it, and says why.
		for i := range w.lines {
			w.lines[i].Modifiers = append(w.lines[i].Modifiers, order.Modifier{ID: x.options[0].entry.ID, Without: x.without || x.undone})
		}
		r.cost += costReport
	case x.is(cueMenu) && x.options[0].Misheard > 0 || x.without:
		r.report(order.IntentUnclear, x.span)
	default:
		r.report(order.IntentOffMenu, x.span)
	}
}

// offerOwner asks whether an option named with no item means the item that it belongs to.
func (r *reader) offerOwner(x wish) bool {
	item := r.implied([]wish{x})
	if item == nil {
		return false
	}
	w := &row{lines: []order.Line{{SKU: item.SKU}}, words: r.text(x.span), offered: true}
	r.open(w, &mention{wishes: []wish{x}})
	for i, d := range r.deferred {
		if len(d.rows) == 0 {
			r.deferred[i].rows = r.scope
		}
	}
	return true
}

// implied returns the item that some wishes belong to, when none was named.
func (r *reader) implied(wishes []wish) *menu.Item {
	for _, x := range wishes {
		for _, f := range tied(x.options) {
			item := r.owners[f.entry.Group]
			if item != nil && !slices.ContainsFunc(wishes, func(y wish) bool { return y.is(cueMenu) && !offers(item.Groups, y.options) }) {
				return item
			}
		}
	}
	return nil
}

// dropSummaries takes out "two coffees" when "one latte and one mocha" follow and say which.
func (r *reader) dropSummaries() {
	rows := r.live()
	for i, w := range rows {
		if !w.fresh || w.quantity() < 2 || len(w.line().Modifiers) > 0 || len(w.lines) == 1 && !w.offered {
			continue
		}
		total := 0
		for _, part := range rows[i+1:] {
			kind := r.menu.Item(part.line().SKU).Category
			if total < w.quantity() && slices.ContainsFunc(w.lines, func(l order.Line) bool {
				return l.SKU == part.line().SKU || kind != "" && kind == r.menu.Item(l.SKU).Category
			}) {
				total += part.quantity()
			}
		}
		w.gone = total == w.quantity()
	}
}

// likeNeighbour reads "a lamb and a chicken korma", or "a chicken korma and a lamb", as two kormas.
func (r *reader) likeNeighbour(m *mention, fits []fit[*menu.Item]) []fit[*menu.Item] {
	if rows := alive(r.scope); len(rows) > 0 && rows[len(rows)-1].fresh && fits[0].Headless {
		before := r.names[r.menu.Item(rows[len(rows)-1].line().SKU)]
		fits = prefer(fits, func(f fit[*menu.Item]) bool {
			return len(before) > 1 && shared(before[1:], r.names[f.entry]) == len(before)-1
		})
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
