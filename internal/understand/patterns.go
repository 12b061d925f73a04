package understand

import (
	_ "embed"
	"slices"
	"strings"

	"voiced/internal/english"
)

var (
	//go:embed data/cues.txt
	cueText string
	//go:embed data/signals.txt
	signalText string

	cues    = readPatterns(cueText)
	signals = readPatterns(signalText)
)

// pattern is one line of a data file, under a heading "[kind detail]". It is
// a row of slots, written in tokens (so "that is" and "1", not "that's" and "one"):
//
//	a|b+c   "a", or "b c"
//	a?      a slot that may be empty
//	_ # ##  any word; any number; a number of 20 or more
//	^ $     the start and the end of a clause
type pattern struct {
	kind, detail string
	slots        []patternSlot
	// rank is the pattern's place in its file.
	rank int
}

type patternSlot struct {
	choices  [][]string
	optional bool
}

// patterns lists each pattern under the words that it can begin with.
type patterns map[string][]*pattern

func readPatterns(text string) patterns {
	all := patterns{}
	var kind, detail string
	for rank, line := range strings.Split(text, "\n") {
		switch {
		case line == "" || strings.HasPrefix(line, "# ") && strings.ToLower(line) != line:
		case line[0] == '[':
			kind, detail, _ = strings.Cut(strings.Trim(line, "[]"), " ")
		default:
			all.add(&pattern{kind, detail, readSlots(line), rank})
		}
	}
	return all
}

func readSlots(line string) []patternSlot {
	var slots []patternSlot
	for field := range strings.FieldsSeq(line) {
		var s patternSlot
		field, s.optional = strings.CutSuffix(field, "?")
		for choice := range strings.SplitSeq(field, "|") {
			s.choices = append(s.choices, strings.Split(choice, "+"))
		}
		slots = append(slots, s)
	}
	return slots
}

func (ps patterns) add(p *pattern) {
	for _, s := range p.slots {
		if s.choices[0][0] == "^" {
			continue
		}
		for _, choice := range s.choices {
			if !slices.Contains(ps[choice[0]], p) {
				ps[choice[0]] = append(ps[choice[0]], p)
			}
		}
		if !s.optional {
			return
		}
	}
}

// span is the tokens from one index up to another.
type span struct{ from, to int }

func (s span) overlaps(o span) bool { return s.from < o.to && o.from < s.to }

// hit is a place where a pattern matches.
type hit struct {
	*pattern
	span
}

// at returns every match that begins at a token.
func (ps patterns) at(tokens []english.Token, from int) []hit {
	var hits []hit
	try := func(key string) {
		for _, p := range ps[key] {
			walk(p.slots, tokens, from, from, func(to int) { hits = append(hits, hit{p, span{from, to}}) })
		}
	}
	try(tokens[from].Text)
	if tokens[from].Number >= 0 {
		try("#")
	}
	return hits
}

// all returns every match in the tokens, by place.
func (ps patterns) all(tokens []english.Token) hits {
	var found hits
	for i := range tokens {
		found = append(found, ps.at(tokens, i)...)
	}
	return found
}

type hits []hit

// of keeps one kind, and of matches that begin together only the longest.
func (hs hits) of(kind string) hits {
	var kept hits
	for _, h := range hs {
		switch last := len(kept) - 1; {
		case h.kind != kind:
		case last < 0 || kept[last].from != h.from:
			kept = append(kept, h)
		case h.to > kept[last].to:
			kept[last] = h
		}
	}
	return kept
}

// first returns the match of a kind whose pattern comes first in its file.
func (hs hits) first(kind string) (best hit, found bool) {
	for _, h := range hs {
		if h.kind == kind && (!found || h.rank < best.rank) {
			best, found = h, true
		}
	}
	return best, found
}

// walk calls found with the end of each way that the slots match at a token.
func walk(slots []patternSlot, tokens []english.Token, from, at int, found func(to int)) {
	if len(slots) == 0 {
		if at > from {
			found(at)
		}
		return
	}
	for _, choice := range slots[0].choices {
		if to, ok := matchWords(choice, tokens, from, at); ok {
			walk(slots[1:], tokens, from, to, found)
		}
	}
	if slots[0].optional {
		walk(slots[1:], tokens, from, at, found)
	}
}

func matchWords(words []string, tokens []english.Token, from, at int) (to int, ok bool) {
	for _, w := range words {
		ended := at == len(tokens)
		switch {
		case w == "^":
			ok = at == 0 || !ended && tokens[at].Pause != english.NoPause || leadIns.has(tokens[at-1].Text)
		case w == "$":
			ok = ended || tokens[at].Pause != english.NoPause || leadOuts.has(tokens[at].Text)
		case ended || at > from && tokens[at].Pause == english.Stop:
			ok = false
		default:
			t := tokens[at]
			ok = w == t.Text || w == "_" || w == "#" && (t.Number >= 0 || t.Money) || w == "##" && t.Number >= 20
			// Of what a comma divides, only set phrases such as "no, wait" are one.
			ok = ok && (at == from || t.Pause == english.NoPause || leadIns.has(w) || w == "thanks" || w == "thank")
			at++
		}
		if !ok {
			return 0, false
		}
	}
	return at, true
}
