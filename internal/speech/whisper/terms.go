package whisper

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Bonuses are in nats, like the log probabilities that they are added to.
const (
	everyday           = 5.5 // the surprise of a word that needs no help
	minWorth, maxWorth = 0.5, 8.0
	pairShare          = 0.5 // of the lesser word's worth, for two words in a term's order
	answerWorth        = 3.0 // for a term that is the whole answer
)

// Terms are the words and phrases that recognition should favour.
type Terms struct {
	root *letter
	// pairs holds the words that stand side by side in a term.
	pairs map[[2]*letter]bool
}

// letter is a node in a trie of the terms' words. Letters, rather than tokens, match however Whisper
// capitalises, hyphenates or splits a word.
type letter struct {
	next map[rune]*letter
	// worth is the bonus for the word that ends here, if one does.
	worth float64
	// promise is a share of the worth of the best word ahead. It keeps a rare word in the beam until it is whole.
	promise float64
	// alone is set if the word that ends here is a term by itself.
	alone bool
}

// Terms prepares key terms for Transcribe.
func (m *Model) Terms(terms []string) *Terms {
	t := &Terms{root: &letter{}, pairs: map[[2]*letter]bool{}}
	for _, term := range terms {
		var before *letter
		words := strings.Fields(fold(term))
		for _, word := range words {
			// "That's" is as common as "that".
			stem := word
			if s := strings.TrimSuffix(word, "s"); strings.Contains(strings.ToLower(strings.ReplaceAll(term, "’", "'")), s+"'s") {
				stem = s
			}
			end := t.root.insert(word, worth(m.vocabulary.surprise(stem)))
			if before != nil {
				t.pairs[[2]*letter{before, end}] = true
			}
			before, end.alone = end, end.alone || len(words) == 1
		}
	}
	return t
}

// worth is the bonus for a word. Whisper holds a word's rarity in general speech against it, so that is what a
// key term gets back. A common word needs little help, and with more would be heard where it was not said.
func worth(surprise float64) float64 {
	return min(maxWorth, max(minWorth, surprise-everyday))
}

func (l *letter) insert(word string, worth float64) *letter {
	letters := []rune(word)
	for i, r := range letters {
		if l.next[r] == nil {
			if l.next == nil {
				l.next = map[rune]*letter{}
			}
			l.next[r] = &letter{}
		}
		l = l.next[r]
		l.promise = max(l.promise, worth*float64(i+1)/float64(len(letters)))
	}
	l.worth = worth
	return l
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
	// at is the word in progress, and before the previous word. Each is nil if it is in no term.
	at, before     *letter
	inWord, plural bool
	words          int
	earned         float64
	// found lists the words that have earned. Each does so once, or saying it over and over would pay.
	found []*letter
}

func (m match) bonus() float64 {
	if m.at == nil || slices.Contains(m.found, m.at) {
		return m.earned
	}
	return m.earned + m.at.promise
}

// advance follows folded text through the terms.
func (t *Terms) advance(m match, text string) match {
	if t == nil {
		return m
	}
	for _, r := range text {
		switch {
		case r == ' ':
			m = t.endWord(m)
		case !m.inWord:
			m.at, m.inWord, m.words = t.root.next[r], true, m.words+1
		case m.at == nil || m.plural:
			m.at = nil
		case r == 's' && m.at.next[r] == nil && m.at.worth > 0:
			m.plural = true
		default:
			m.at = m.at.next[r]
		}
	}
	return m
}

func (t *Terms) endWord(m match) match {
	if !m.inWord {
		return m
	}
	if m.at != nil && m.at.worth > 0 && !slices.Contains(m.found, m.at) {
		m.earned, m.found = m.earned+m.at.worth, append(slices.Clip(m.found), m.at)
		if t.pairs[[2]*letter{m.before, m.at}] {
			m.earned += pairShare * min(m.before.worth, m.at.worth)
		}
	}
	m.at, m.before, m.inWord, m.plural = nil, m.at, false, false
	return m
}

// finish is the match at the end of the speech. A one-word answer has no context to go by, so a term gets more help.
func (t *Terms) finish(m match) match {
	if m = t.endWord(m); m.words == 1 && m.before != nil && m.before.alone {
		m.earned = max(m.earned, answerWorth)
	}
	return m
}
