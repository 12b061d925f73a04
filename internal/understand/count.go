package understand

import (
	"fmt"
	"slices"
	"strings"

	"voiced/menu"
	"voiced/order"
)

// actCounted deals with a number or "a" that has no item after it.
func (r *reader) actCounted(m *mention) {
	w, next := r.current(), r.chunk(m.next)
	wishes := slices.Concat(m.wishes, r.wishesAfter(m))
	bare := len(m.wishes) == 0
	switch {
	case bare && m.quantity == 0 && !m.marked(cueAnother): // "A", and then nothing that it could count.
	case r.falseStart(m):
	case w != nil && r.answersPieces(m, w):
		r.amend(m)
	case w != nil && bare && r.verb == cueRemove:
		r.remove(m, []*row{w})
	case w != nil && bare && r.linked(cueOn, cueFor) && len(r.pending) > 0 && r.verb != cueChange: // "Bacon on one."
		r.aim(m, r.inScope())
	case len(wishes) == 0 && r.countsNoFood(m):
		if r.note(cueChat); r.asked(order.AskConfirm) { // A time beside a yes may be a condition.
			r.report(order.IntentUnclear, span{r.chunk(m.first - 1).from, m.to})
		}
	case r.countsMentioned(wishes):
		r.addMentioned(m)
	case len(wishes) == 0 && next.is(cueOrdinary) && mayDescribe(next) && r.endsPhrase(m.next+1): // "Two people."
	case w != nil && r.seekingTarget() && 0 < m.quantity && m.quantity < w.quantity() && (len(wishes) > 0 || next.is(cueA, cueTo, cueFor)):
		r.flush() // "Make one a large."
		r.point([]*row{r.split(w, m.quantity)})
		r.replacing = true
		r.hearEach(m.wishes)
	case w != nil && r.amends(m, wishes):
		r.amend(m)
	case r.divides(m):
		r.takePart(m)
	case !bare && r.countsOption(m):
		r.hearAll(m)
	case r.addElided(m, wishes):
	case !bare:
		r.hearEach(m.wishes)
	default:
		r.loneNumber(m)
	}
}

// answersPieces reports "a dozen" in answer to "how many pieces?".
func (r *reader) answersPieces(m *mention, w *row) bool {
	return r.asked(order.AskChoice) && !r.understood && r.verb != cueChange && pieceOption(r.item(w), m.quantity) != nil
}

// amends reports a mention that says anew what the scope is: "make it two", "no, a large".
func (r *reader) amends(m *mention, wishes []wish) bool {
	recounts := len(wishes) == 0 && (r.restating || r.insteadFollows(m))
	return r.swap == nil && (recounts || r.replacing || r.verb == cueChange || r.link == cueBe)
}

// amend sets the quantity and the options of what is being spoken of: "make it two large".
func (r *reader) amend(m *mention) {
	rows := r.inScope()
	r.flush()
	if len(m.wishes) > 0 {
		if others := r.taking(r.live(), m.wishes[0]); r.vague && len(others) > 0 && !r.takes(rows[0], m.wishes[0]) {
			rows = onlyLast(others)
			r.point(rows)
		}
		if m.quantity > 1 && r.countsOption(m) {
			r.hearAll(m)
			return
		}
	}
	r.countPieces(m, r.item(lastOf(rows)))
	r.recountPacks(m, lastOf(rows))
	if m.quantity != 0 {
		r.scope = onlyLast(r.oneOf(rows, r.pointed))
		r.recount(r.scope, max(0, m.quantity))
		r.replacing = r.replacing && len(m.wishes) > 0
	}
	r.hearEach(m.wishes)
}

// loneNumber deals with a number that nothing around it explains.
func (r *reader) loneNumber(m *mention) {
	w, next := r.current(), r.chunk(m.next)
	uncounted := w != nil && w.fresh && !w.numbered
	onlyRow := len(r.inScope()) == 1
	ends := next.is(cueEdge, cueChat, cueDone, cueRestate) && r.link != cueAnd && !r.adding
	switch {
	case w != nil && (!w.fresh || w.quantity() == 1 && r.verb == cueWant) && r.alsoFollows(m): // "My wife wants one too."
		r.again(m, []*row{w})
	case ends && (uncounted || onlyRow && !r.understood) && !r.asked(order.AskChoice, order.AskName, order.AskPhone),
		uncounted && r.link == cueWant && m.quantity > 1 && next.is(cueEdge, cueChat),
		(uncounted || w != nil && w.touched && !w.fresh) && m.vessel != nil && r.link == cueEdge: // "Fries, two", "fries times two".
		r.amend(m)
	case m.quantity == 1 && (r.lost || onlyRow && w.fresh && r.link == cueWant): // "I'll have one" of what was just named.
	case next.is(cueBe) && r.chunk(m.next+1).is(cueA, cueThe): // "One is a latte."
	case r.pool != nil && next.word == "for": // "One for me."
		r.parts++
	default:
		r.report(order.IntentUnclear, m.span)
	}
}

// countsOption reports a number that counts an option ("with two eggs"), and not more items ("and two large").
func (r *reader) countsOption(m *mention) bool {
	x := m.wishes[0]
	return some(r.taking(r.live(), x), func(w *row) bool {
		places := r.places(w.line(), x.options)
		if len(places) == 0 {
			return false
		}
		switch at, g := places[0], places[0].entry.Group; {
		case r.link == cueWith, m.quantity > 1 && countIn(at.entry) > 0 && !at.whole():
			return true
		case g.Max != 1:
			return r.link == cueAdd || m.marked(cuePortion, cueSideOf) || !slices.Contains(w.leading, g) && !r.chunk(m.next).is(cueWith)
		default:
			changesIt := !w.fresh && !r.adding && r.link != cueAnd
			return m.quantity <= 1 && (r.linked(cueOn, cueAdd) || r.needs(w, x) || !at.full && !sizes(g) || changesIt)
		}
	})
}

// mostOrders is the highest number that is taken for orders of something sold by the piece.
const mostOrders = 4

// countPieces reads the number of "twelve wings" as the size of one order, if they come so.
// The others are items that the words could mean as well.
func (r *reader) countPieces(m *mention, item *menu.Item, others ...*menu.Item) {
	groups := keep(item.Groups, countsPieces)
	if len(groups) == 0 || m.quantity < 2 || m.ofOrders {
		return
	}
	if some(r.chunks[m.first:min(m.next+3, len(r.chunks))], func(c chunk) bool { return c.is(cueMenu) && !c.isNote() && offers(groups, tied(c.options)) }) {
		return // The pieces are given apart.
	}
	var options []*menu.Option
	size := packSize(groups[0], m.quantity)
	for _, item := range append(others, item) {
		if o := pieceOption(item, size); o != nil && !slices.Contains(options, o) {
			options = append(options, o)
		}
	}
	if size > 0 {
		if m.wishes = append(m.wishes, wish{chunk: chunk{span: m.span}.naming(options...)}); size == m.quantity {
			m.quantity = m.outer
		} else {
			m.quantity = m.quantity / size * max(1, m.outer)
		}
	} else if m.quantity > min(mostOrders, pieces(groups[0].Options[0])) {
		r.remarks, m.quantity = append(r.remarks, saying(order.IntentOffMenu, fmt.Sprintf("%d piece", m.quantity))), m.outer
	}
}

// packSize returns the size of order that n pieces are: one on offer, or for more than the largest, the largest that makes them up.
func packSize(g *menu.Group, n int) (size int) {
	beyond := every(g.Options, func(o *menu.Option) bool { return pieces(o) < n })
	for _, o := range g.Options {
		if each := pieces(o); each == n || beyond && each > 1 && n%each == 0 && n/each <= mostOrders {
			size = max(size, each)
		}
	}
	return size
}

// countsMentioned reports "I'll take a large" after talk of an item.
func (r *reader) countsMentioned(wishes []wish) bool {
	suits := func(sku string) bool {
		item := r.menu.Item(sku)
		return item != nil && (offersAll(item, wishes) || len(r.Mentioned) > 0 && !some(wishes, r.anyTakes))
	}
	return !r.understood && r.verb != cueChange && !r.asked(order.AskChoice) && some(r.mentioned, suits)
}

// countsNoFood reports a number that is a time, an age or a head count: "at six", "she's only five", "I called three times".
func (r *reader) countsNoFood(m *mention) bool {
	if r.understood || r.verb == cueChange || r.verb == cueRemove || r.replacing || r.asked(order.AskChoice, order.AskWhich) || r.chunk(m.first).paused() {
		return false
	}
	at := m.first - 1
	for r.chunk(at).is(cueOnly) || r.chunk(at).word == "about" {
		at--
	}
	before, subject := r.chunk(at), r.chunk(at-1).word
	personal := subjects.has(subject) && subject != "they"
	did := r.word(m.to-1) == "times" && strings.HasSuffix(before.lastWord, "ed") && !before.is(cueRestate, cueMenu)
	when := beforeTime.has(before.word) && before.oneWord() && at > 0 && r.chunk(at-1).word != "put"
	return did || r.verb == cueEdge && (when || before.is(cueBe) && before.oneWord() && personal || before.is(cueFor) && r.chunk(at-1).is(cueBe))
}
