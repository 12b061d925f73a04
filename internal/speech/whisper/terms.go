package whisper

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Terms are the words and phrases that recognition should favour.
type Terms struct {
	root *letter
}

// letter is a node in a trie of the terms' spellings. Letters, rather than tokens, match however Whisper
// capitalises, hyphenates or splits a term.
type letter struct {
	next map[rune]*letter
	// ends is set where a term ends.
	ends bool
}

// NewTerms prepares key terms for Transcribe.
func NewTerms(terms []string) *Terms {
	t := &Terms{root: &letter{}}
	for _, term := range terms {
		words := strings.Fields(fold(term))
		t.root.insert(strings.Join(words, " "))
		for _, w := range words {
			if P["words"] > 0 && len(w) >= int(P["words"]) {
				t.root.insert(w)
			}
		}
	}
	return t
}

func (l *letter) insert(term string) {
	for _, r := range term {
		if l.next[r] == nil {
			if l.next == nil {
				l.next = map[rune]*letter{}
			}
			l.next[r] = &letter{}
		}
		l = l.next[r]
	}
	l.ends = term != ""
}

// fold keeps lower-case letters and digits, drops accents and apostrophes, and turns the rest into spaces.
func fold(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == '\'' || r == '’' || unicode.Is(unicode.Mn, r):
			return -1
		case unicode.IsLetter(r) || unicode.IsDigit(r):
			return unicode.ToLower(r)
		}
		return ' '
	}, norm.NFD.String(text))
}

// match is how far a hypothesis has come through the terms.
type match struct {
	at             *letter // nil outside a term
	inWord, plural bool
	// earned is for whole terms. lent is for the term in progress, and is taken back if it is not finished.
	earned, lent float64
	// found lists the terms that have earned. Each does so once, or saying it over and over would pay.
	found []*letter
}

func (m match) bonus() float64 { return m.earned + m.lent }

// advance follows folded text through the terms.
func (t *Terms) advance(m match, text string) match {
	if t == nil {
		return m
	}
	for _, r := range text {
		switch {
		case r == ' ':
			m.endWord()
		case m.at != nil && !m.plural && m.at.next[r] != nil:
			if !m.inWord {
				m.lent += P["word"]
			}
			m.at, m.inWord = m.at.next[r], true
			m.lent += P["letter"]
		case m.inWord && r == 's' && m.at != nil && m.at.ends && !m.plural:
			m.plural = true
		case m.inWord:
			m.at, m.lent = nil, 0
		default:
			m.at, m.lent, m.inWord = t.root.next[r], 0, true
			if m.at != nil {
				m.lent = P["term"] + P["letter"]
			}
		}
	}
	return m
}

func (m *match) endWord() {
	if m.inWord && m.at != nil {
		if m.at.ends {
			if !slices.Contains(m.found, m.at) {
				m.earned, m.found = m.bonus(), append(slices.Clip(m.found), m.at)
			}
			m.lent = 0
		}
		if m.at = m.at.next[' ']; m.at == nil {
			m.lent = 0
		}
	}
	m.inWord, m.plural = false, false
}

// finish is the match at the end of the speech.
func (m match) finish() match {
	m.endWord()
	m.at, m.lent = nil, 0
	return m
}
