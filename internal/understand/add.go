package understand

import (
	"slices"
	"strconv"
	"strings"

	"voiced/internal/english"
	"voiced/menu"
	"voiced/order"
)

// add puts a mention's item in the draft, and returns its row, or nil if the menu lacks it.
func (r *reader) add(m *mention) *row {
	fits, wishes, hints := r.narrowed(m)
	if w, next := r.current(), r.chunk(m.next); w != nil && next.word == "1" && !next.paused() && r.at == m.next && m.marked(cueA) &&
		!m.head.wholeItem() && r.chunk(m.next+1).is(cueEdge, cueChat, cueAnd) && len(r.variants(w, *m.head)) > 0 { // "And a chicken one."
		fits, r.at = r.variants(w, *m.head), r.at+1
	}
	sure := len(wishes)+len(hints) < len(m.wishes)+len(m.hints) || m.vessel != nil && m.vessel.namesItem(fits[0].entry.SKU)
	fits = prefer(fits, func(f fit[*menu.Item]) bool { return !f.Headless })
	if asked := keep(fits, func(f fit[*menu.Item]) bool { return slices.Contains(r.mentioned, f.entry.SKU) }); len(asked) > 0 {
		fits, sure = asked, true
	}
	if m.definite() || m.marked(cueAnother) {
		fits = prefer(fits, func(f fit[*menu.Item]) bool {
			return some(r.live(), func(w *row) bool { return !w.fresh && r.item(w) == f.entry && !m.marked(cueOther) })
		})
	}
	fits = r.likeliest(m, fits)
	m.wishes, m.hints = wishes, hints
	if s, ok := r.strange(m, fits[0]); ok {
		r.offMenu(m, s)
		return nil
	}
	if w := r.narrowRow(m, fits); w != nil {
		return w
	}
	said := *m
	fits, otherQuantity := r.countPacks(m, fits)
	w := &row{words: r.text(m.head.span)}
	var items []*menu.Item
	for _, f := range fits {
		w.lines, items = append(w.lines, order.Line{SKU: f.entry.SKU}), append(items, f.entry)
	}
	w.offered = len(fits) == 1 && (!sure && r.tooLoose(m, fits[0]) || r.lighterUnsaid(m, fits[0])) || r.lost && r.replacing || r.narrated(m)
	w.guessed = len(fits) == 1 && fits[0].doubtful()
	r.reportUnused(m)
	if m.marked(cueA) && strings.HasPrefix(strings.TrimPrefix(fits[0].entry.Name, "#"), strconv.Itoa(m.quantity)) {
		m.quantity = 0 // "A 12" is its number on the menu.
	}
	r.countPieces(m, items[0], items[1:]...)
	if last := r.current(); last != nil && m.marked(cueSame) && r.word(m.head.from-1) == "of" {
		m.quantity = last.quantity() // "The same number of."
	}
	w.accompanies = r.link == cueWith || r.link == cueEdge && len(m.marks) == 0 && r.scopeIsFresh() && r.menu.Notes && r.isCondiment(items[0])
	r.open(w, m)
	if len(fits) > 1 && said.quantity > 1 {
		r.countEachPack(w, said)
	}
	w.doubtQuantity(otherQuantity)
	if m.quantity == 8 && !m.several() && m.head.oneWord() && m.vessel == nil && len(w.lines) == 1 && !english.Plural(fits[0].entry.Name) {
		// "Eight latte" is more likely "a latte" misheard.
		w.lines = append(copyOf(w, 1).lines, w.lines...)
	}
	return w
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

// reportUnused tells the caller of the words before a head that described nothing on the menu.
func (r *reader) reportUnused(m *mention) {
	for _, s := range joinSpans(m.unknown) {
		if i := slices.IndexFunc(r.chunks, func(c chunk) bool { return c.from == s.to && c.is(cueMenu) }); i >= 0 {
			s.to = r.chunks[i].to
		}
		r.report(order.IntentOffMenu, s)
	}
	for _, c := range m.hints {
		if !c.is(cueExtra) || !m.counted() && !r.isCondiment(m.head.items[0].entry) {
			r.report(order.IntentOffMenu, span{c.from, m.head.to})
		}
	}
	if next := r.chunk(m.next); next.runsOn(cueAll) && next.word == "each" && (r.chunk(m.next+1).is(cueFor, cueChat) || r.chunk(m.next+1).paused()) {
		r.report(order.IntentUnclear, span{m.from, next.to}) // "A cola each" does not say how many.
	}
	if m.marked(cueAll) && m.quantity == 0 {
		r.report(order.IntentUnclear, m.span)
	}
}

// narrowRow lets a name settle a row that could still be several things: "a sandwich, the tuna".
func (r *reader) narrowRow(m *mention, fits []fit[*menu.Item]) *row {
	rows := r.inScope()
	if len(rows) != 1 || len(rows[0].lines) < 2 || m.quantity > 0 || r.link == cueAnd || r.link == cueWant && m.counted() {
		return nil
	}
	w := rows[0]
	lines := keep(w.lines, func(l order.Line) bool {
		return some(fits, func(f fit[*menu.Item]) bool { return f.entry.SKU == l.SKU })
	})
	if len(lines) == 0 || len(lines) == len(w.lines) || m.counted() && w.quantity() > 1 {
		return nil
	}
	w.lines = lines
	r.pending = append(r.pending, m.wishes...)
	return w
}

// again adds more of rows as they are: "another one", "same again".
func (r *reader) again(m *mention, rows []*row) {
	for _, old := range rows {
		w := copyOf(old, 1)
		w.origin, w.picked, w.unnamed = 0, false, m.head == nil
		with := *m
		if m.quantity == 0 && !m.marked(cueAnother, cueA) {
			with.quantity = old.quantity()
		}
		with.wishes = slices.Clone(m.wishes)
		if m.vessel != nil && m.vessel.wholeOption() && r.takes(w, m.vesselWish()) { // "A bowl of the same."
			with.wishes = append(with.wishes, m.vesselWish())
		}
		r.open(w, &with)
	}
}

// actAgain deals with "another" and "the same".
func (r *reader) actAgain(m *mention) {
	r.flush()
	rows, next := r.inScope(), r.chunk(m.next)
	justSame := m.marked(cueSame) && !m.counted() && len(m.wishes) == 0
	switch {
	case next.is(cueOrdinary) && mayDescribe(next): // "Another thing."
	case m.marked(cueIt, cueThem) && r.meansMentioned(m):
		r.addMentioned(m)
	case r.chunk(m.first).word == "again" && (r.understood || len(rows) == 0):
	case len(rows) == 0:
		r.actCounted(m)
	case justSame && next.is(cueOn, cueFor) && r.chunk(m.next+1).is(cueThe) && r.latest != nil: // "The same on the salad."
		r.pending = append(r.pending, *r.latest)
	case justSame && !rows[0].fresh && next.is(cueEdge, cueChat), m.marked(cueAll, cueBoth):
		r.again(m, rows)
	case next.is(cueWith) && lastOf(rows).accompanies: // "A curry with rice, and another with naan."
		r.again(m, onlyLast(prefer(r.live(), func(w *row) bool { return w.fresh && !w.accompanies })))
	default:
		r.again(m, onlyLast(rows))
	}
}

// addMentioned reads "I'll take one" after a question about an item.
func (r *reader) addMentioned(m *mention) {
	r.flush()
	w := &row{words: r.text(m.span)}
	for _, sku := range r.mentioned {
		if r.menu.Item(sku) != nil {
			w.lines = append(w.lines, order.Line{SKU: sku})
		}
	}
	if r.mentioned = nil; len(w.lines) > 0 {
		r.countPieces(m, r.item(w))
		r.open(w, m)
	}
}

// addElided adds an item whose name was left out: it is that of the next mention ("one small
// and one large cola"), of the last, or the one that the options imply. It reports whether there is one.
func (r *reader) addElided(m *mention, wishes []wish) bool {
	if len(wishes) == 0 || m.marked(cueSideOf) || wishes[0].amount != "" || !wishes[0].is(cueMenu, cueSize, cuePlain) {
		return false
	}
	r.flush()
	w := &row{words: r.text(m.span), unnamed: true}
	later, last, implied := r.laterItem(m), r.current(), r.implied(wishes)
	switch {
	case later != nil && offersAll(later, wishes):
		w.lines = []order.Line{{SKU: later.SKU}}
	case last != nil && offersAll(r.item(last), wishes) && (last.fresh || r.adding || r.link == cueAnd):
		sameSize := keep(last.line().Clone().Modifiers, func(mod order.Modifier) bool {
			o := r.item(last).Groups.Option(mod.ID)
			return len(m.wishes) == 0 && o != nil && sizes(o.Group)
		})
		w.lines = []order.Line{{SKU: last.line().SKU, Modifiers: sameSize}}
	case implied != nil && (len(wishes) > 1 || !r.anyTakes(wishes[0])):
		w.lines, w.offered = []order.Line{{SKU: implied.SKU}}, len(wishes) == 1
		r.cost += costStray
	default:
		return false
	}
	r.countPieces(m, r.item(w))
	r.open(w, m)
	return true
}

// implied returns the item that some wishes belong to, when none was named.
func (r *reader) implied(wishes []wish) *menu.Item {
	for _, x := range wishes {
		for _, f := range tied(x.options) {
			if item := r.owners[f.entry.Group]; item != nil && offersAll(item, wishes) {
				return item
			}
		}
	}
	return nil
}

// eitherOr reads "a cola or a lemonade" as a question for the caller.
func (r *reader) eitherOr() {
	rows := r.inScope()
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
