package understand

import (
	"cmp"
	"slices"

	"voiced/order"
)

// mention is a phrase that stands for items, new or in the cart:
//
//	mention = opening* (wish | unknown word | "and")* head? kind*
//	opening = "a" | "the" | "it" | "both" | "another" | number | ordinal | "order of" | …
//
// It has no head in "a large", "the second one" and "two of those".
type mention struct {
	span
	// first and next are the places of its first chunk and of the one after its last.
	first, next int
	// marks are the cues of its opening.
	marks []cue
	// quantity is 0 if none was said, and -1 for "zero".
	quantity, ordinal int
	// outer is the first number of "three orders of six", and ofOrders is true for "three orders".
	outer    int
	ofOrders bool
	// fewer is true for "one less".
	fewer  bool
	wishes []wish
	// hints are parts of item names before the head: "iced" in "iced oat milk latte".
	hints   []chunk
	unknown []span
	// vessel is the "bowl of" in "a bowl of soup".
	vessel *chunk
	head   *chunk
	// label is a word for a kind of thing, when there is no head: "the drink".
	label *chunk
}

func (m *mention) marked(kinds ...cue) bool {
	return some(m.marks, func(c cue) bool { return slices.Contains(kinds, c) })
}

// definite reports a mention of something that is already known.
func (m *mention) definite() bool {
	return m.marked(cueThe, cueIt, cueThem, cueBoth, cueAll, cueOther, cueOrdinal, cuePicked)
}

// counted reports a mention that says how many, if only by "a".
func (m *mention) counted() bool { return m.quantity != 0 || m.marked(cueA, cueAnother) }

// several reports a mention whose head is plural.
func (m *mention) several() bool { return m.head != nil && m.head.plural }

// isPronoun reports a mention that points without describing: "it", "both".
func (m *mention) isPronoun() bool { return m.label == nil && !m.marked(cueOther, cueOrdinal, cueThe) }

// longestMention bounds the look ahead for a head, in chunks.
const longestMention = 20

// mentionAt reads a mention that begins at a chunk.
func (r *reader) mentionAt(at int) (*mention, bool) {
	m := &mention{first: at}
	at = r.readOpening(m, at)
	opened := len(m.marks) > 0
	bare := *m
	bare.next = at
	if r.readBody(m, at, opened) && (opened || r.leadsItsHead(m)) {
		return r.finish(m), true
	}
	if !opened {
		return nil, false
	}
	m = &bare
	r.readHeadless(m)
	return r.finish(m), true
}

func (r *reader) finish(m *mention) *mention {
	m.span = span{r.chunk(m.first).from, r.chunk(m.next - 1).to}
	return m
}

var openings = []cue{
	cueA, cueSome, cueThe, cueIt, cueThem, cueBoth, cueAll, cueOther, cueAnother, cueSame, cueOrdinal, cueNumber, cueVague,
	cuePortion, cueSideOf, cuePicked,
}

func (r *reader) readOpening(m *mention, at int) int {
	for ; ; at++ {
		c, opened := r.chunk(at), len(m.marks) > 0
		switch repaired := r.repairAt(at); {
		case opened && r.endsOpening(m, at):
			return at
		case lastOf(m.marks) == cueAll && r.allBut(at) > 0:
			m.quantity, m.marks = r.allBut(at), []cue{cueNumber}
			at++
			continue
		case r.isProWord(m, at):
			c.cue = cueIt
		case c.is(cueNumber):
			m.outer, m.quantity = m.quantity, cmp.Or(c.number, -1)
			m.ofOrders = false
		case c.is(cueOrdinal) && c.number > 1 && m.marked(cueA): // "A second one."
			c.cue = cueAnother
		case c.is(cueOrdinal):
			m.ordinal = c.number
		case c.is(cuePortion):
			m.vessel, m.ofOrders = &c, c.word != "pieces" && c.word != "strips"
		case c.is(openings...), opened && c.is(cueOf):
		case m.quantity > 0 && c.is(cueLight) && (c.word == "less" || c.word == "fewer" || c.word == "too"):
			m.fewer = true
			continue
		case c.is(cueExtra) && r.meansAnother(m, at):
			c.cue = cueAnother
		case opened && c.is(cueOnly, cuePraise) && len(c.options) == 0:
			continue
		case m.counted() && !m.definite() && repaired > at && r.chunk(repaired).is(cueNumber, cueA): // "Two, no, three."
			at, m.quantity, m.marks = repaired-1, 0, nil
			continue
		default:
			return at
		}
		m.marks = append(m.marks, c.cue)
	}
}

// endsOpening divides "make that | a large" and "on both | the pizzas".
func (r *reader) endsOpening(m *mention, at int) bool {
	c, last := r.chunk(at), m.marks[len(m.marks)-1]
	switch {
	case c.stopped(), last == cuePicked && !c.is(cueOf):
		return true
	case last == cueIt || last == cueThem:
		return !c.is(cueAll, cueBoth, cueOrdinal, cueOther, cueSame) && !r.isProWord(m, at)
	case c.is(cueA) || c.is(cueNumber) && c.paused():
		return m.definite() || r.negated || c.is(cueA) && last == cueNumber && r.verb == cueChange
	}
	return false
}

// isProWord reports the "one" of "the second one" and "that one", which counts nothing.
func (r *reader) isProWord(m *mention, at int) bool {
	c, next := r.chunk(at), r.chunk(at+1)
	switch {
	case !c.runsOn(cueNumber) || c.word != "1":
		return false
	case slices.Equal(m.marks, []cue{cueThe}) && next.runsOn(cueMenu) && next.wholeItem() && r.restating: // "Only the one soup."
		return false
	case slices.Equal(m.marks, []cue{cueIt}): // But "make that one" may be a quantity.
		described := next.is(cueA, cueTo, cueWith, cueWithout, cueNo, cueFor) || next.onlyOption()
		return r.chunk(at-1).word != "it" && (r.verb != cueChange || described)
	}
	return m.marked(cueThe, cueOrdinal, cueOther, cueSame, cueAnother, cueBoth) && !next.is(cueOf)
}

// meansAnother tells "two more" and "an extra cola" from "an extra cheese pizza".
func (r *reader) meansAnother(m *mention, at int) bool {
	next := r.chunk(at + 1)
	return m.counted() && (r.chunk(at).word == "more" || next.onlyItem() || next.is(cuePortion, cueSideOf) && len(r.chunk(at+2).items) > 0)
}

// readBody reads up to a head, and reports whether there is one.
func (r *reader) readBody(m *mention, at int, opened bool) bool {
	if m.marked(cuePicked) || opened && r.standsAlone(m, at) {
		return false
	}
	var half order.Part
	for start := at; at < start+longestMention; {
		c, begun := r.chunk(at), opened || at > start
		if c.stopped() && begun && !r.brokenOff(m, at) {
			return false
		}
		if r.heads(at) {
			// "Make it a combo, fries and a cola."
			if x := lastOf(m.wishes); x.is(cueCombo) || x.is(cueMenu) && c.paused() && !x.isSize() && !r.offeredBy(c, x.chunk) || !r.noteLeads(m, at) {
				return false
			}
			m.head, m.next = &c, r.afterHead(at)
			return half == "" || len(m.wishes) > 0
		}
		if x, next, ok := r.wishAt(at); ok && (next == at+1 || !r.heads(next-1)) {
			x.part, x.without = half, at == start+1 && r.chunk(start).is(cueNo)
			m.wishes, at = append(m.wishes, x), next
			continue
		}
		switch repaired := r.repairAt(at); {
		case c.is(cueMenu, cueDouble, cueTriple, cueLight, cueExtra):
			m.hints = append(m.hints, c)
		case c.is(cueUnknown), c.is(cueOrdinary) && m.counted() && portionWords.has(c.word):
			m.unknown = append(m.unknown, c.span)
		case c.is(cueHalf, cueOtherHalf) && opened && half == "":
			half = order.FirstHalf
		case c.is(cueHalf, cueOtherHalf) && opened:
			half = order.SecondHalf
		case c.runsOn(cueNo) && opened && at == start && r.optionFollows(at+1): // "A no onion burger."
		case repaired > at && len(m.wishes) > 0 && r.corrects(m, repaired):
			at = r.takeBack(m, repaired)
			continue
		case c.is(cuePortion) && begun:
			m.vessel = &c
		case begun && (c.is(cuePraise, cueKind, cueOkay) || c.is(cueOrdinary, cueOf) && mayDescribe(c)):
		case c.is(cueAnd) && r.link == cueWith && len(m.wishes) > 0 && len(r.needing(r.inScope(), m.wishes[0])) > 0:
			return false // "With the soup, and…" has made a choice for the item before.
		case c.is(cueAnd) && len(m.wishes) > 0 && r.chunk(at+1).is(cueMenu, cueExtra, cueLight, cueHalf):
		default:
			return false
		}
		at++
	}
	return false
}

// standsAlone reports a pronoun, which no name follows: "put that | cheese on top".
func (r *reader) standsAlone(m *mention, at int) bool {
	word, mark := r.chunk(at-1).lastWord, lastOf(m.marks)
	if lonePronouns.has(word) || mark == cueIt && word == "1" {
		return true
	}
	return (mark == cueIt || mark == cueThem) && !some(r.live(), func(w *row) bool { return r.chunk(at).namesItem(w.line().SKU) })
}

// brokenOff reports a full stop that a recogniser put in the middle of "a large. Latte".
func (r *reader) brokenOff(m *mention, at int) bool {
	return m.marked(cueA, cueNumber) && !m.definite() && r.chunk(at).is(cueMenu) && len(r.live()) == 0
}

// mayDescribe reports an everyday word that could stand inside a mention: "a nice big one".
func mayDescribe(c chunk) bool { return !c.paused() && !undescriptive.has(c.word) }

// readHeadless reads the options straight after an opening: "a large", "the spicy one".
func (r *reader) readHeadless(m *mention) {
	if r.chunk(m.next-1).is(cueIt, cueThem, cuePicked) {
		return
	}
	for !r.chunk(m.next).paused() {
		c := r.chunk(m.next)
		if x, next, ok := r.wishAt(m.next); ok && (len(m.wishes) == 0 || !r.heads(m.next)) {
			m.wishes, m.next = append(m.wishes, x), next
			continue
		}
		switch {
		case c.is(cueUnknown):
			m.unknown = append(m.unknown, c.span)
		case c.is(cueKind) && m.label == nil:
			m.label = &c
		case c.is(cuePraise), c.is(cueOrdinary, cueOkay) && mayDescribe(c) && r.chunk(m.next+1).is(cueUnknown):
		case c.word == "ones", c.word == "1" && len(m.wishes)+len(m.unknown) > 0 && (m.marked(cueThe, cueA) || r.endsPhrase(m.next+1)):
			m.next++
			return
		default:
			return
		}
		m.next++
	}
}
