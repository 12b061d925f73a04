package understand

import (
	"slices"

	"voiced/internal/english"
	"voiced/menu"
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
	return slices.ContainsFunc(m.marks, func(c cue) bool { return slices.Contains(kinds, c) })
}

// definite reports a mention of something that is already known.
func (m *mention) definite() bool {
	return m.marked(cueThe, cueIt, cueThem, cueBoth, cueAll, cueOther, cueOrdinal, cuePicked)
}

// counted reports a mention that says how many, if only by "a".
func (m *mention) counted() bool { return m.quantity != 0 || m.marked(cueA, cueAnother) }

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
		c := r.chunk(at)
		opened := len(m.marks) > 0
		switch {
		case opened && r.endsOpening(m, at):
			return at
		case c.is(cueNumber) && r.isProWord(m, at):
			m.marks = append(m.marks, cueIt)
			continue
		case c.is(cueNumber):
			if m.quantity = c.number; c.number == 0 {
				m.quantity = -1
			}
		case c.is(cueOrdinal):
			m.ordinal = c.number
		case c.is(cuePortion):
			m.vessel = &c
		case c.is(openings...), opened && c.is(cueOf):
		case m.quantity > 0 && (r.tokens[min(c.from, len(r.tokens)-1)].Text == "less" || r.tokens[min(c.from, len(r.tokens)-1)].Text == "fewer") && c.is(cueLight):
			m.fewer = true
			continue
		case opened && c.is(cueExtra) && r.meansAnother(m, at):
			c.cue = cueAnother
		case opened && c.is(cueOnly, cuePraise) && len(c.options) == 0:
			continue
		case m.counted() && !m.definite() && r.repairAt(at) > at && r.chunk(r.repairAt(at)).is(cueNumber, cueA):
			at = r.repairAt(at) - 1
			m.quantity, m.marks = 0, m.marks[:0]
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
	case c.pause == english.Stop, last == cuePicked && !c.is(cueOf):
		return true
	case last == cueIt || last == cueThem:
		return !c.is(cueAll, cueBoth, cueOrdinal, cueOther, cueSame) && !r.isProWord(m, at)
	case c.is(cueA) || c.is(cueNumber) && c.pause != english.NoPause:
		return m.definite() || r.negated || c.is(cueA) && last == cueNumber && r.verb == cueChange
	}
	return false
}

// isProWord reports the "one" of "the second one", which counts nothing.
func (r *reader) isProWord(m *mention, at int) bool {
	c := r.chunk(at)
	return c.is(cueNumber) && c.pause == english.NoPause && r.tokens[c.from].Text == "1" && !r.chunk(at+1).is(cueOf) &&
		m.marked(cueThe, cueOrdinal, cueOther, cueSame, cueAnother) ||
		c.is(cueNumber) && c.number == 1 && c.pause == english.NoPause && slices.Equal(m.marks, []cue{cueIt}) && r.tokens[c.from-1].Text != "it" &&
			(r.verb != cueChange || r.chunk(at+1).is(cueA, cueTo, cueWith, cueWithout, cueNo, cueFor) || r.chunk(at+1).is(cueMenu) && len(r.chunk(at+1).items) == 0)
}

// meansAnother tells "two more" and "an extra cola" from "an extra cheese pizza".
func (r *reader) meansAnother(m *mention, at int) bool {
	if !m.counted() {
		return false
	}
	next := r.chunk(at + 1)
	return r.tokens[r.chunk(at).from].Text == "more" || next.is(cuePortion, cueSideOf) && len(r.chunk(at+2).items) > 0 || next.is(cueMenu) && len(next.options) == 0
}

// repairAt returns the place after "no, wait, make that", or at if there is no such thing.
func (r *reader) repairAt(at int) int {
	if !r.chunk(at).is(cueRepair, cueNo, cueRethink, cueWait, cueUndo) && (!r.chunk(at).is(cueChange) || !r.chunk(at+1).is(cueIt)) {
		return at
	}
	for r.chunk(at).is(cueRepair, cueNo, cueRethink, cueWait, cueUndo, cueChange, cueOrdinary) || r.chunk(at).is(cueIt) && r.chunk(at-1).is(cueChange) {
		at++
	}
	return at
}

// readBody reads up to a head, and reports whether there is one.
func (r *reader) readBody(m *mention, at int, opened bool) bool {
	if m.marked(cuePicked) || opened && r.standsAlone(m, at) {
		return false
	}
	var part order.Part
	for start := at; at < start+longestMention; {
		c := r.chunk(at)
		begun := at > start
		if c.pause == english.Stop && (begun || opened) && !r.brokenOff(m, at) {
			return false
		}
		if r.heads(at) {
			m.head, m.next = &c, r.afterHead(at)
			return part == "" || len(m.wishes) > 0
		}
		if w, next, ok := r.wishAt(at); ok && (next == at+1 || !r.heads(next-1)) {
			w.part, w.without = part, r.chunk(at-1).is(cueNo) && at-1 == start
			m.wishes, at = append(m.wishes, w), next
			continue
		}
		switch after := r.repairAt(at); {
		case c.is(cueMenu):
			m.hints = append(m.hints, c)
		case c.is(cueUnknown):
			m.unknown = append(m.unknown, c.span)
		case c.is(cueHalf, cueOtherHalf) && opened:
			part = map[bool]order.Part{true: order.FirstHalf, false: order.SecondHalf}[part == ""]
		case c.is(cueDouble, cueTriple, cueLight, cueExtra):
			m.hints = append(m.hints, c)
		case c.is(cueNo) && opened && c.pause == english.NoPause && r.optionFollows(at+1) && len(m.wishes) == 0:
		case after > at && len(m.wishes) > 0 && r.corrects(m, after):
			for at = after; r.chunk(at).is(cueA, cueThe, cueNumber); at++ {
				m.quantity = max(r.chunk(at).number, m.quantity*min(1, 1-r.chunk(at).number))
			}
			m.wishes = m.wishes[:len(m.wishes)-1]
			continue
		case c.is(cuePortion) && (opened || begun):
			m.vessel = &c
		case c.is(cuePraise, cueKind, cueOkay) && (opened || begun), c.is(cueOrdinary, cueOf) && (opened || begun) && r.mayDescribe(c):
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
	switch last := r.tokens[r.chunk(at-1).to-1].Text; {
	case last == "it", last == "them", last == "they", last == "ones":
		return true
	case m.marks[len(m.marks)-1] == cueIt && last == "1":
		return true
	case m.marks[len(m.marks)-1] == cueIt, m.marks[len(m.marks)-1] == cueThem:
		return !slices.ContainsFunc(r.live(), func(w *row) bool { return r.chunk(at).namesItem(w.line().SKU) })
	}
	return false
}

// brokenOff reports a full stop that a recogniser put in the middle of "a large. Latte".
func (r *reader) brokenOff(m *mention, at int) bool {
	return m.marked(cueA, cueNumber) && !m.definite() && r.chunk(at).is(cueMenu) && len(r.live()) == 0
}

func (r *reader) mayDescribe(c chunk) bool {
	return c.pause == english.NoPause && !slices.Contains([]string{"i", "we", "you", "me", "at", "so", "do", "oh"}, r.tokens[c.from].Text)
}

// corrects reports whether what follows a repair takes the place of the mention's last wish.
func (r *reader) corrects(m *mention, at int) bool {
	for r.chunk(at).is(cueA, cueThe, cueNumber) {
		at++
	}
	last, c := m.wishes[len(m.wishes)-1], r.chunk(at)
	rivals := slices.ContainsFunc(c.options, func(f fit[*menu.Option]) bool {
		return len(last.options) > 0 && f.entry.Group == last.options[0].entry.Group && (f.entry.Group.Max == 1 || !r.chunk(at-1).is(cueNo))
	})
	return rivals || c.is(cueSize) && last.is(cueSize)
}

// heads reports whether a chunk is an item's name here, and not a word about the item that follows.
func (r *reader) heads(at int) bool {
	c := r.chunk(at)
	if !c.is(cueMenu) || len(c.items) == 0 {
		return false
	}
	for i := at + 1; i < at+longestMention/2; i++ {
		next := r.chunk(i)
		if next.pause == english.Stop || !next.is(cueMenu, cueAnd, cueExtra, cuePraise, cueSize) {
			break
		}
		if len(next.items) == 0 || !next.is(cueMenu) {
			continue
		}
		if r.offeredBy(next, c) && !next.items[0].Headless && (len(next.options) == 0 || next.items[0].whole()) {
			return false
		}
		joined := !slices.ContainsFunc(r.chunks[at+1:i+1], func(c chunk) bool { return c.is(cueAnd) || c.pause != english.NoPause })
		describes := i == at+1 && (!c.items[0].whole() && !labelled(c.items[0].entry.Category, r.stemsOf(c.span)) || c.items[0].Misheard > 0.1) && (len(c.options) == 0 || !r.playing(c)) && !c.plural &&
			!next.namesItem(c.items[0].entry.SKU) && !labelled(c.items[0].entry.Category, r.stemsOf(next.span))
		if joined && (describes || !c.items[0].whole() && len(r.combined(next.items, next, c)) > 0) {
			return false
		}
		if len(next.options) == 0 {
			break
		}
	}
	if rows := alive(r.scope); len(rows) > 0 && r.chunk(at-1).is(cueA, cueNumber) && !r.anyTakes(wish{chunk: c}) && len(r.variants(rows[len(rows)-1], c)) > 0 {
		return true // "Two almond croissants and one butter."
	}
	return len(c.options) == 0 || c.items[0].flaws() <= c.options[0].flaws()+costReworded || !r.playing(c)
}

// afterHead passes over "sandwich" in "a tuna sandwich", and a name's other part said after it.
func (r *reader) afterHead(at int) int {
	head := r.chunk(at)
	for at++; ; at++ {
		c := r.chunk(at)
		word := r.stemsOf(c.span)
		sameKind := c.is(cueMenu) && c.to-c.from == 1 && !r.offeredBy(head, c) && (c.otherwise == cueKind || c.namesItem(head.items[0].entry.SKU) && !c.items[0].whole() ||
			labelled(head.items[0].entry.Category, word) && (len(c.items) == 0 || !c.items[0].whole() || head.items[0].Headless))
		if c.pause != english.NoPause || !c.is(cueKind) && !sameKind && (!c.is(cueChange) || !slices.Equal(word, []string{"sub"})) {
			return at
		}
	}
}

// leadsItsHead decides, for a mention with no opening, whether the options
// before the head are the head's or the last of a list for the item before.
func (r *reader) leadsItsHead(m *mention) bool {
	if len(m.wishes) == 0 {
		return true
	}
	for _, w := range m.wishes {
		if w.is(cueMenu) && !r.offeredBy(*m.head, w.chunk) && w.otherwise != cueSize && len(r.combined(m.head.items, *m.head, w.chunk)) == 0 {
			return false
		}
	}
	first := m.wishes[0]
	if !slices.ContainsFunc(alive(r.scope), func(w *row) bool { return w.touched && r.takes(w, first) }) {
		return !r.negated
	}
	listed := slices.ContainsFunc(r.chunks[m.first:m.next], func(c chunk) bool { return c.is(cueAnd) })
	sized := first.is(cueSize) || len(first.options) > 0 && isSize(first.options[0].entry.Group)
	// "Chicken burrito with rice steak burrito" names each item the same way.
	parallel := len(m.wishes) == 1 && len(first.options) > 0 && slices.ContainsFunc(alive(r.scope), func(w *row) bool {
		return slices.Contains(w.leading, first.options[0].entry.Group) && m.head.namesItem(w.line().SKU)
	})
	return parallel || !listed && (sized && !r.chunk(m.first-1).is(cueOn) || !r.negated && (r.link == cueAnd || r.chunk(m.first).pause != english.NoPause || r.link == cueWant))
}

// readHeadless reads the options straight after an opening: "a large", "the spicy one".
func (r *reader) readHeadless(m *mention) {
	if r.chunk(m.next-1).is(cueIt, cueThem, cuePicked) {
		return
	}
	for {
		c := r.chunk(m.next)
		if c.pause != english.NoPause {
			return
		}
		w, next, ok := r.wishAt(m.next)
		switch {
		case ok && (len(m.wishes) == 0 || !r.heads(m.next)):
			m.wishes, m.next = append(m.wishes, w), next
			continue
		case c.is(cueUnknown):
			m.unknown = append(m.unknown, c.span)
		case c.is(cueKind) && m.label == nil:
			m.label = &c
		case c.is(cuePraise), c.is(cueOrdinary, cueOkay) && r.mayDescribe(c) && r.chunk(m.next+1).is(cueUnknown):
		case c.is(cueThem) && r.tokens[c.from].Text == "ones", c.is(cueNumber) && c.number == 1 && len(m.wishes)+len(m.unknown) > 0 && r.endsPhrase(m.next+1):
			m.next++
			return
		default:
			return
		}
		m.next++
	}
}

// endsPhrase reports a chunk that cannot go on with a count: "the large one | please".
func (r *reader) endsPhrase(at int) bool {
	c := r.chunk(at)
	return c.pause != english.NoPause || !c.is(cueMenu, cueSize, cueOf, cuePortion, cueWith, cueWithout, cueNo) || r.chunk(at-3).is(cueThe, cueA)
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
