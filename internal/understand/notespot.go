package understand

import (
	_ "embed"
	"slices"
	"strings"

	"voiced/internal/english"
	"voiced/internal/linenote"
	"voiced/menu"
	"voiced/order"
	"voiced/retrieval"
)

var (
	//go:embed data/notes.txt
	noteText     string
	notePatterns = readPatterns(noteText)

	// The words that may stand beside a note. Any other makes it talk: "it is hot", "no salt at home".
	beforeFood   = class(strings.Fields("the any some of all your more"))
	beforeManner = class(strings.Fields("it that them those these both all other others ones each rest a an the and but with be made make just actually no sorry mean said please yes yeah also maybe do you not first second last"))
	afterNote    = class(strings.Fields("and or but please thanks thank on for with without no not extra light easy hold add put make leave minus cut also too then instead if as either that though actually sorry wait plus ones a the"))
	afterFood    = class(strings.Fields("in to from off out inside whatsoever anywhere because"))
	cancelling   = class(strings.Fields("cancel scratch forget drop delete skip"))
	// doubtfulManners begin manners that are everyday remarks too.
	doubtfulManners = class(strings.Fields("hot cold soft rare plain medium warm well"))
)

// spottedNote is some words that make a note.
type spottedNote struct {
	span
	note order.Note
	// back is true if they take back the notes on its topic, or all notes if it is empty.
	back bool
}

// spotter finds the notes in a turn. Words make one only in a frame that says
// so, and only if the menu has no better use for them.
type spotter struct {
	*turn
	// matches are the names in the turn, as they stand on the menu.
	matches []retrieval.Match
	// items are those in the cart or named in the turn.
	items []*menu.Item
	notes []spottedNote
}

func (t *turn) spotNotes(matches []retrieval.Match, talkedOf []span) []spottedNote {
	if !t.menu.Notes {
		return nil
	}
	s := &spotter{turn: t, matches: matches}
	for _, line := range t.knownLines() {
		if item := t.menu.Item(line.SKU); item != nil {
			s.items = append(s.items, item)
		}
	}
	for at := 0; at < len(t.tokens); {
		at = s.spot(at)
	}
	return keep(s.notes, func(n spottedNote) bool { return !slices.Contains(talkedOf, n.span) })
}

// spot reads what begins at a token, and returns where to go on.
func (s *spotter) spot(at int) int {
	found := hits(notePatterns.at(s.tokens, at))
	if h := longestHit(found, "telling"); h.pattern != nil {
		return h.to
	}
	if h := longestHit(found, "usual"); h.pattern != nil {
		s.notes = append(s.notes, spottedNote{h.span, map[string]order.Note{"heat": "mild"}[h.detail], true})
		return h.to
	}
	if h := longestHit(found, "compared"); h.pattern != nil && s.compares(h) {
		s.notes = append(s.notes, spottedNote{span: h.span, note: order.Note(h.detail)})
		return h.to
	}
	if h := longestHit(found, "manner", "leading"); h.pattern != nil && s.isManner(h) {
		s.notes = append(s.notes, spottedNote{span: h.span, note: order.Note(h.detail)})
		return h.to
	}
	if longestHit(found, "around").pattern != nil && s.spotAround(at) {
		return s.spot(at)
	}
	if h := longestHit(found, "swap"); h.pattern != nil && s.spotSwap(h.span) {
		return lastOf(s.notes).to
	}
	if end := s.spotFoods(at, found); end > at {
		return end
	}
	// The "with" of "I'll go with" leads to no note.
	if h := longestHit(cues.at(s.tokens, at), string(cueWant), string(cueWillHave), string(cueChat)); h.pattern != nil && h.to > at+1 && s.word(h.to-1) == "with" {
		return h.to
	}
	return at + 1
}

func longestHit(found []hit, kinds ...string) (best hit) {
	for _, h := range found {
		if slices.Contains(kinds, h.kind) && h.to > best.to {
			best = h
		}
	}
	return best
}

// spotAround reads "cut the wrap in half" as "make the wrap cut in half", and reports whether it did.
func (s *spotter) spotAround(verb int) bool {
	for at := verb + 2; at < min(verb+2+longestName, len(s.tokens)) && !s.breaksAt(at); at++ {
		cut := english.Token{Text: "cut", Number: -1}
		h := longestHit(notePatterns.at(append([]english.Token{cut}, s.tokens[at:]...), 0), "manner")
		if h.pattern != nil && s.endsNote(at+h.to-1) {
			s.tokens[verb].Text = "make"
			s.notes = append(s.notes, spottedNote{span: span{at, at + h.to - 1}, note: order.Note(h.detail)})
			return true
		}
	}
	return false
}

// isManner tells "make it hot" from "it is hot" and "a hot dog".
func (s *spotter) isManner(h hit) bool {
	afterName := s.nameEndsAt(h.from) || lastOf(s.notes).to == h.from && h.from > 0
	opens := h.from == 0 || s.breaksAt(h.from) || afterName || beforeManner.has(s.word(h.from-1)) || s.tokens[h.from-1].Number > 0 || s.assured(h.from)
	closes := s.endsNote(h.to) || strings.Contains(h.detail, "sugar") && s.word(h.to) == "in" || s.nameBeginsAt(h.to) && (afterName || h.kind == "leading")
	if !opens || !closes || s.claimed(h.span, h.span) || s.isOption(h.span) {
		return false
	}
	named := s.itemsBeside(h.span)
	switch word := s.word(h.from); {
	case h.to == h.from+1 && (s.namesSibling(word, named) || s.word(h.from-1) == "piece" && s.nameBeginsAt(h.from)):
		return false
	case h.detail == "medium" && some(named, func(i *menu.Item) bool { return some(i.Groups, sizes) }),
		h.detail == "plain" && some(named, func(i *menu.Item) bool { return len(i.Includes) > 0 }):
		return false
	case doubtfulManners.has(word) && (h.from == 0 || s.breaksAt(h.from)) && !s.nameEndsAt(h.from) && len(s.itemsBefore(h.from)) == len(s.items):
		// "Well done!" may be praise, unless an item has just been ordered or is named next.
		return s.asked(order.AskMore, order.AskChoice, order.AskChange) || s.nameBeginsAt(h.to) || s.word(h.to) == "on" || s.word(h.to) == "for"
	}
	return true
}

// compares tells "a balti, madras hot" from "and a madras, hot" and "a lamb madras, hot".
func (s *spotter) compares(h hit) bool {
	inName := some(s.matches, func(m retrieval.Match) bool {
		return m.Start < h.from && m.End > h.from && m.Missing == 0 && m.Misheard < 0.1 && !s.breaksAt(h.from)
	})
	before := s.word(h.from - 1)
	opens := s.breaksAt(h.from) || s.nameEndsAt(h.from) || before == "but" || before == "made" || pronouns.has(before) || before == "them"
	return h.from > 0 && opens && !inName && s.endsNote(h.to) && len(s.itemsBefore(h.from)) > 0
}

// assured reports the "is" of "make sure that the soup is hot", which states nothing.
func (s *spotter) assured(at int) bool {
	if s.word(at-1) != "is" && s.word(at-1) != "are" {
		return false
	}
	for ; at > 0 && !s.breaksAt(at); at-- {
		if s.word(at-1) == "sure" {
			return true
		}
	}
	return false
}

// namesSibling reports the "spicy" of "a plain cracker and a spicy", where the menu has a spicy cracker.
func (s *spotter) namesSibling(word string, named []*menu.Item) bool {
	return some(s.matches, func(m retrieval.Match) bool {
		return m.Misheard == 0 && m.End == m.Start+1 && s.word(m.Start) == word && some(m.Entries, func(e retrieval.Entry) bool {
			return e.Item != nil && some(named, func(i *menu.Item) bool { return lastOf(s.names[i]) == lastOf(s.names[e.Item]) })
		})
	})
}

// itemsBefore are the items in the cart, and those that the turn names before a token.
func (s *spotter) itemsBefore(at int) []*menu.Item { return s.itemsBeside(span{at, len(s.tokens)}) }

// itemsBeside are the items in the cart, and those that the turn names outside some words.
func (s *spotter) itemsBeside(words span) []*menu.Item {
	items := slices.Clone(s.items)
	names := keep(s.matches, func(m retrieval.Match) bool {
		return !m.Headless && m.Misheard < 0.2 && !words.overlaps(span{m.Start, m.End}) && m.Entries[0].Item != nil
	})
	for _, m := range names {
		if some(names, func(o retrieval.Match) bool {
			return o.Start <= m.Start && m.End <= o.End && o.End-o.Start > m.End-m.Start && o.Misheard <= m.Misheard
		}) {
			continue
		}
		for _, e := range m.Entries {
			if e.Item != nil {
				items = append(items, e.Item)
			}
		}
	}
	return items
}

func (s *spotter) nameEndsAt(at int) bool {
	return some(s.matches, func(m retrieval.Match) bool { return m.End == at && m.Misheard < 0.2 })
}

func (s *spotter) nameBeginsAt(at int) bool {
	return some(s.matches, func(m retrieval.Match) bool { return m.Start == at && m.Misheard == 0 })
}

// endsNote reports a token before which a note can end.
func (s *spotter) endsNote(at int) bool {
	if s.breaksAt(at) || s.tokens[at].Number > 0 {
		return true
	}
	if word := s.word(at); word == "at" {
		return s.word(at+1) == "all"
	}
	return afterNote.has(s.word(at)) || requests.has(s.word(at)) || longestHit(notePatterns.at(s.tokens, at), "manner", "leading").pattern != nil
}

// claimed reports a name that takes in some of the words, and more than the inner ones: "no onion rings", "hot and sour soup".
func (s *spotter) claimed(words, inner span) bool {
	inUse := func(e retrieval.Entry) bool { return e.Item != nil || s.offered(e.Option, words) }
	return some(s.matches, func(m retrieval.Match) bool {
		name := span{m.Start, m.End}
		within := inner.from <= m.Start && m.End <= inner.to
		if m.Misheard > 0.1 || !name.overlaps(words) || within && (m.Missing > 0 || words != inner) || !some(m.Entries, inUse) {
			return false
		}
		parted := m.End > words.to && (s.breaksAt(words.to) || m.Reworded && english.Plural(s.word(words.to-1)))
		loose := m.Missing > 0 && (m.Misheard > 0 || m.Reordered || m.End <= words.to)
		// In "tikka masala sauce on the side", the masala is spoken for.
		borrowed := m.Start < words.from && (s.breaksAt(words.from) && !m.Reordered || some(s.matches, func(other retrieval.Match) bool {
			return other.Start < m.Start && other.End == words.from && other.Missing == 0
		}))
		return !parted && !loose && !borrowed
	})
}

// offered reports an option of an item that is in the cart, or is named beside some words.
func (s *spotter) offered(o *menu.Option, words span) bool {
	if o == nil || !s.inPlay[o.Group] && s.owners[o.Group] == nil {
		return false
	}
	items := s.itemsBeside(words) // With none, an option may stand for its item: "a large with olives".
	return len(items) == 0 || some(items, func(i *menu.Item) bool { return offers(i.Groups, []fit[*menu.Option]{exactly(o)}) })
}

// isOption reports words that end in the name of an option of something in the order.
func (s *spotter) isOption(words span) bool {
	return some(s.matches, func(m retrieval.Match) bool {
		return m.Misheard == 0 && m.End == words.to && m.Start >= words.from && (m.Start == words.from || m.Missing == 0) &&
			some(m.Entries, func(e retrieval.Entry) bool { return s.offered(e.Option, words) })
	})
}

// foodAt returns the longest food that begins at a token.
func (s *spotter) foodAt(at int) (food span, class linenote.Class) {
	for to := at + 1; to <= min(at+linenote.LongestFood, len(s.tokens)) && (to == at+1 || !s.breaksAt(to-1)); to++ {
		if c := s.book.Food(english.Texts(s.tokens[at:to])); c != 0 {
			food, class = span{at, to}, c
		}
	}
	return food, class
}

func (s *spotter) words(of span) string {
	return strings.Join(english.Texts(s.tokens[of.from:of.to]), " ")
}
