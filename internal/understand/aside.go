package understand

import (
	"slices"
	"strings"

	"voiced/order"
)

// asideEnd returns the end of a clause about another time or to another person, if one begins at a chunk.
func (r *reader) asideEnd(at int, asides hits) int {
	c := r.chunk(at)
	if reasons.has(c.word) {
		return r.reasonEnd(at)
	}
	opensMarked := some(asides, func(h hit) bool { return h.from == c.from })
	if len(asides) == 0 || !opensMarked && !subjects.has(c.word) && !r.opensClause(at) {
		return at
	}
	end := r.clauseEnd(at, asides)
	i := slices.IndexFunc(asides, func(h hit) bool { return h.overlaps(span{c.from, r.chunk(end - 1).to}) })
	if i < 0 || asides[i].from > 0 && comparisons.has(r.tokens[asides[i].from-1].Text) { // "Like last time."
		return at
	}
	ordersFirst := some(r.chunks[at:end], func(k chunk) bool { return k.is(cueWant, cueAlso, cueA, cueNumber, cueNo) && k.to <= asides[i].from })
	if ordersFirst && asides[i].detail != "unreal" && !subjects.has(c.word) {
		return at
	}
	return end
}

// reasonEnd returns the end of "because I skipped lunch", unless it speaks of the menu or of a change.
func (r *reader) reasonEnd(at int) int {
	end := at + 1
	for end < len(r.chunks) && !r.chunk(end).paused() && !r.chunk(end).is(cueAnd, cueBut) {
		end++
	}
	if some(r.chunks[at:end], func(c chunk) bool {
		return c.is(cueMenu, cueChange, cueWithout, cueNo, cueRemove, cueDeny, cueCancel, cueTopic)
	}) {
		return at
	}
	return end
}

// clauseEnd returns where the clause that begins at a chunk ends, even with no punctuation.
func (r *reader) clauseEnd(at int, asides hits) int {
	holdsMarker := func(s span) bool { return some(asides, func(h hit) bool { return h.overlaps(s) }) }
	for end := at + 1; ; end++ {
		next := r.chunk(end)
		marked := holdsMarker(span{r.chunk(at).from, next.from})
		orders := next.is(cueWant, cueAlso, cueChat) || r.chunk(end+1).is(cueWant, cueOnly)
		switch {
		case next.is(cueBut) && some(asides, func(h hit) bool { return h.detail == "unreal" && h.from >= r.chunk(at).from && h.to <= next.from }):
			end++ // The excuse goes with it.
		case next.is(cueEdge, cueBut), next.word == "so" && !holdsMarker(next.span), marked && (next.word == "today" || next.word == "tonight"):
			return min(end, len(r.chunks))
		case next.paused() && (end > at+1 || !marked): // "Last time, I had…" goes on.
			return end
		case marked && r.word(next.from-2) == "next" && r.word(next.from-1) == "time" && !some(r.chunks[at:end], chunk.wholeItem): // "Next time I'll try…"
		case requests.has(next.word) && (!marked || orders && !holdsMarker(next.span)):
			return end
		}
	}
}

// asides finds the words that mark a clause as talk. Some do so only in the right setting.
func (r *reader) asides() hits {
	return keep(signals.all(r.tokens).of("aside"), func(h hit) bool {
		switch h.detail {
		case "past": // To a read-back, "I had two" is a correction.
			return !r.asked(order.AskConfirm, order.AskChange) && (len(r.Cart) == 0 || !repairs.has(r.word(h.from-1)) && !r.namesCart(h.to))
		case "unreal":
			return r.excused(h.to)
		}
		return true
	})
}

// namesCart reports whether the first name from a token on is of something in the cart.
func (r *reader) namesCart(from int) bool {
	names := keep(r.chunks, func(c chunk) bool { return c.from >= from && len(c.items) > 0 })
	return len(names) == 0 || len(r.named(&names[0])) > 0
}

// excused tells "I'd get the wings, but I'm full" from "I'd get the wings, but with no sauce".
func (r *reader) excused(from int) bool {
	but := slices.IndexFunc(r.chunks, func(c chunk) bool { return c.from >= from && (c.is(cueBut) || c.stopped()) })
	if but < 0 || !r.chunk(but).is(cueBut) {
		return false
	}
	end := but + 2
	for !r.chunk(end).paused() && r.chunk(end).word != "so" {
		end++
	}
	excuse := r.chunks[but+1 : min(end, len(r.chunks))]
	first := r.chunk(but + 1).word
	return (subjects.has(first) || pronouns.has(first)) && !some(excuse, func(c chunk) bool {
		return c.is(cueMenu, cueKind, cueWant, cueTopic, cueSize, cueNumber, cueDone)
	})
}

// recall keeps the item of an aside in mind: "the soup was lovely, I'll have that again".
func (r *reader) recall(aside []chunk) {
	if names := keep(aside, func(c chunk) bool { return len(tied(c.items)) == 1 && !c.items[0].Headless }); len(names) == 1 {
		r.mentioned = []string{names[0].items[0].entry.SKU}
	}
}

// narrated reports an item in a clause that tells of something and asks for
// nothing: "we shared the nachos". It may be an order still, so it is offered.
func (r *reader) narrated(m *mention) bool {
	if r.aboutOthers(m) {
		return true
	}
	tells := false
	for at := m.first - 1; at >= 0 && r.chunk(at).is(cueOrdinary, cueThe, cueBe) && !r.chunk(at+1).paused(); at-- {
		c := r.chunk(at)
		tells = tells || c.is(cueOrdinary) && (strings.HasSuffix(c.word, "ed") || narrating.has(c.word))
		if tells && subjects.has(c.word) {
			return true
		}
	}
	return false
}

// aboutOthers reports an item in a clause about other people or things that has
// no verb of ordering: "he spilled his tea", "I saw a show about pizza".
func (r *reader) aboutOthers(m *mention) bool {
	head := slices.IndexFunc(r.chunks, func(c chunk) bool { return c.from == m.head.from })
	from := head
	for from > 0 && !r.chunk(from).paused() && r.chunk(from-1).is(cueOrdinary, cueUnknown, cueThe, cueThem, cueA, cueBe, cueWith, cueOn, cueOf, cueTo, cueOnly) {
		from--
	}
	if head-from < 2 || !r.opensClause(from) {
		return false
	}
	subject, rest := r.chunk(from), r.chunks[from+1:head]
	if some(rest, func(c chunk) bool { return orderingWords.has(c.word) }) {
		return false
	}
	words := len(keep(rest, func(c chunk) bool { return c.is(cueOrdinary, cueUnknown) }))
	last := lastOf(rest)
	switch {
	case last.word == "about" && words > 1:
		return subjects.has(subject.word) || subject.is(cueThe)
	case m.counted():
		return false
	case subject.is(cueThe): // "My wife the salad" and "your famous fresh soup" have no verb.
		return words > 1 && last.is(cueThe)
	}
	return words > 0 && thirdParties.has(subject.word)
}
