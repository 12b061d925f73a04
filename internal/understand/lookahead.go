package understand

import (
	"voiced/menu"
)

// endsPhrase reports a chunk that does not go on with the words before it.
func (r *reader) endsPhrase(at int) bool {
	return !r.chunk(at).runsOn(cueMenu, cueSize, cueOf, cuePortion, cueWith, cueWithout, cueNo)
}

func (r *reader) endsInOne(m *mention) bool {
	last := r.tokens[m.to-1].Text
	return (last == "1" || last == "ones") && m.to-m.from > 1
}

// ahead finds the first of some cues before the next item or the sentence's end.
func (r *reader) ahead(m *mention, kinds ...cue) (at int, found bool) {
	for at = m.next; at < m.next+longestMention/2; at++ {
		c := r.chunk(at)
		if c.stopped() || c.is(cueAnd, cueWant, cueChange) || c.onlyItem() {
			break
		}
		if c.is(kinds...) {
			return at, true
		}
	}
	return 0, false
}

// insteadFollows reports an "instead" that is about the mention, and not about one of its options.
func (r *reader) insteadFollows(m *mention) bool {
	at, found := r.ahead(m, cueInstead, cueInsteadOf)
	return found && (at == m.next || r.chunk(at).is(cueInstead) && (len(r.Cart) > 0 || !r.chunk(at-1).is(cueMenu)))
}

// alsoFollows reports a "too" that ends the mention's clause.
func (r *reader) alsoFollows(m *mention) bool {
	at, found := r.ahead(m, cueAlso)
	return found && r.endsPhrase(at+1) && !r.chunk(at+1).is(cueA, cueWant, cueNumber)
}

// describedAfter reports whether options follow a mention.
func (r *reader) describedAfter(m *mention) bool {
	at := m.next
	for r.chunk(at).is(cueBe, cueTo, cueWant, cueOrdinary) && !r.chunk(at).stopped() {
		at++
	}
	c := r.chunk(at)
	described := c.onlyOption() || c.is(cueWith, cueOn, cueWithout, cueNo, cueExtra, cueLight, cuePlain, cueSize, cueCombo)
	return len(m.wishes) > 0 || described && !c.stopped()
}

// betweenWishes are the cues that may stand among an item's options.
var betweenWishes = []cue{
	cueWith, cueOn, cueBe, cueExtra, cueLight, cueHalf, cueOnly, cueThe, cueDouble, cueSome, cueKind, cueTo, cueAlso, cueWant, cueOrdinary,
}

// wishesAfter looks ahead for the options that follow a mention.
func (r *reader) wishesAfter(m *mention) []wish {
	var wishes []wish
	without := false
	for at := m.next; at < m.next+longestMention; at++ {
		switch c := r.chunk(at); {
		case c.stopped() || c.onlyItem():
			return wishes
		case c.is(cueMenu, cuePlain, cueCombo):
			wishes = append(wishes, wish{chunk: c, without: without})
		case (c.word == "without" || c.word == "not" && c.oneWord() && r.chunk(at+1).is(cueEdge, cueChat, cueAnd)) && len(wishes) == 0 && r.latest != nil && !r.chunk(at+1).is(cueMenu, cueThe, cueSome):
			return []wish{{chunk: r.latest.chunk, without: true}}
		case c.is(cueWithout, cueNo):
			without = true
		case c.is(betweenWishes...):
		case c.is(cueAnd) && len(wishes)+len(m.wishes) > 0:
		case c.is(cueA) && r.chunk(at-1).is(cueWith, cueBe, cueOn):
		default:
			return wishes
		}
	}
	return wishes
}

// itemFollows reports "a drink, a cola" and "two sides: fries and rice".
func (r *reader) itemFollows(m *mention) bool {
	i := m.next
	for r.chunk(i).is(cueA, cueNumber, cueThe, cueWith, cueOf, cueSize) {
		i++
	}
	return len(r.chunk(i).items) > 0
}

// restFollows reports "…and the other" after a mention.
func (r *reader) restFollows(m *mention) bool {
	return some(r.chunks[m.next:min(m.next+6, len(r.chunks))], func(c chunk) bool { return c.is(cueOther) })
}

// laterItem returns the item of "…and two large colas", which follows a mention with none.
func (r *reader) laterItem(m *mention) *menu.Item {
	at := m.next
	for range 3 {
		if r.chunk(at).is(cueAnd) {
			at++
		}
		later, ok := r.mentionAt(at)
		if !ok || !later.counted() || len(later.wishes) == 0 || len(m.wishes) == 0 || !rivals(m.wishes[0], later.wishes[0]) {
			return nil
		}
		if later.head != nil {
			return r.candidates(later)[0]
		}
		at = later.next
	}
	return nil
}

// namesPart reports a bare "one" or "the other" at a chunk.
func (r *reader) namesPart(at int) bool {
	if r.chunk(at).is(cueThe) && r.chunk(at+1).is(cueOther) {
		return r.endsPhrase(at + 2)
	}
	return r.chunk(at).is(cueNumber) && (r.chunk(at+1).paused() || r.chunk(at+1).is(cueAnd))
}
