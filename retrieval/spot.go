package retrieval

import (
	"math/bits"
	"slices"

	"voiced/internal/english"
)

// Match is some words that could name Entries, which share a name or an alias.
type Match struct {
	// The words are those from Start up to End.
	Start, End int
	Entries    []Entry
	// Missing is the share of the name's words that were not said.
	Missing float64
	// Misheard is 0 for the name's own words, and otherwise about the share of their sounds that differ.
	Misheard float64
	// Headless is true if the name's last word, a measure aside, was not said.
	Headless bool
	// Denied is true if the name is of an option such as "no onions", and its "no" was not among the words.
	Denied bool
	// Reordered and Reworded are true if the words' order differs from the
	// name's, or their form: a plural, a short form, a part in brackets left out.
	Reordered, Reworded bool
}

// Spot finds every run of words that could be a name, a part of one, or one
// misheard. The words are in lower case, with numbers in digits. Matches
// overlap, and come in order of Start.
func (x *Index) Spot(words []string) []Match {
	s := spotter{Index: x, words: words, hearings: make([][]hearing, len(words))}
	for i := range words {
		s.hearings[i] = x.hear(words[i:])
	}
	for s.start = range words {
		for _, h := range s.hearings[s.start] {
			for _, n := range x.byStem[h.stems[0]] {
				s.extend(n, trail{end: s.start, last: -1}, h)
			}
		}
	}
	return s.matches
}

type spotter struct {
	*Index
	words    []string
	hearings [][]hearing
	start    int
	matches  []Match
}

// trail is how far the words have gone through one name.
type trail struct {
	end int
	// said has a bit for each word of the name, and last is the place of the latest.
	said     uint64
	last     int
	guesses  int
	distance float64
	sounds   int
	// anchored is true once a word that is not an everyday one has been heard.
	anchored            bool
	reordered, reworded bool
	// dangling is true after a word that cannot end a match.
	dangling bool
}

const (
	mostGuesses  = 2
	mostMisheard = 0.3
	// guessCost keeps a word that sounds just the same behind one that is spelled the same.
	guessCost = 0.01
)

func (s *spotter) extend(n *name, t trail, h hearing) {
	for _, stem := range h.stems {
		if !t.step(n, stem) {
			return
		}
	}
	spoken := s.words[t.end : t.end+h.length]
	t.end += h.length
	t.distance += h.distance
	t.sounds += len(h.sound)
	t.reworded = t.reworded || spoken[len(spoken)-1] != n.words[t.last]
	if h.guessed {
		t.guesses++
		t.anchored = t.anchored || h.length > 1 && len(h.sound) > 3 || !english.Ordinary(spoken[0])
	} else {
		t.anchored = true
	}
	if t.guesses > mostGuesses {
		return
	}
	s.record(n, t)
	// "Sauce on the side" is "sauce on side".
	if t.dangling && t.end < len(s.words) && s.words[t.end] == "the" && !slices.Contains(n.stems, "the") {
		t.end++
	}
	if t.end < len(s.words) {
		for _, next := range s.hearings[t.end] {
			s.extend(n, t, next)
		}
	}
}

// step takes one more of the name's words, if it may come next. A number or
// a link counts only beside its neighbour in the name, so that the "two" of
// "two kebabs" is not that of "Kebab (2 pieces)".
func (t *trail) step(n *name, stem string) bool {
	if next := t.last + 1; t.said != 0 && next < len(n.stems) && joins(stem) && joins(n.stems[next]) {
		stem = n.stems[next] // "Beef and broccoli" is beef with broccoli.
	}
	at := -1
	for i, s := range n.stems {
		if s == stem && t.said&(1<<i) == 0 && (at < 0 || at < t.last) {
			at = i
		}
	}
	follows := t.said != 0 && at == t.last+1
	if at < 0 || t.dangling && !follows && (isNumber(n.stems[t.last]) || at < t.last) || links[stem] && t.said == 0 && at > 0 {
		return false
	}
	t.reordered = t.reordered || at < t.last
	t.dangling = len(n.stems) > 1 && (links[stem] && at+1 < len(n.stems) || isNumber(stem) && !follows)
	t.said, t.last = t.said|1<<at, at
	return true
}

func joins(word string) bool { return word == "and" || word == "with" }

// denials turn a name's meaning round, so "beans" is no part of "no beans".
var denials = []string{"no", "non", "not", "without", "free"}

func (s *spotter) record(n *name, t trail) {
	unsaid := n.needed &^ t.said
	loneNumber := t.said == 1 && isNumber(n.stems[0])
	if t.dangling && !loneNumber || !t.anchored || t.said&n.needed == 0 && (t.guesses > 0 || slices.Contains(n.words, "instead")) {
		return
	}
	// A synonym counts if it was said, and with the word for the kind of thing: "vegetarian" alone names no dish.
	if n.swapped != 0 && (n.swapped&^t.said != 0 || unsaid&n.heads != 0 || t.guesses > 0 && unsaid != 0) {
		return
	}
	denied := unsaid == 1 && n.stems[0] == "no" && n.entries[0].Option != nil
	if denied {
		unsaid = 0
	}
	for i, stem := range n.stems {
		beside := i > 0 && t.said&(1<<(i-1)) != 0
		if stem != "free" {
			beside = t.said&(1<<(i+1)) != 0
		}
		if unsaid&(1<<i) != 0 && beside && slices.Contains(denials, stem) {
			return
		}
	}
	m := Match{
		Start: s.start, End: t.end, Entries: n.entries,
		Missing:   float64(bits.OnesCount64(unsaid)) / float64(bits.OnesCount64(n.needed)),
		Headless:  unsaid&n.heads != 0,
		Denied:    denied,
		Reordered: t.reordered,
		Reworded:  t.reworded || unsaid == 0 && bits.OnesCount64(t.said) < len(n.stems),
	}
	if t.guesses > 0 {
		// A short word is more easily another word: "cake" is not "Coke".
		m.Misheard = guessCost + t.distance/max(1, min(float64(t.sounds), 1.25*float64(t.sounds-2)+0.75))
	}
	if m.Misheard <= mostMisheard && (unsaid == 0 || m.Misheard <= mostMisheard/2) {
		s.matches = append(s.matches, m)
	}
}
