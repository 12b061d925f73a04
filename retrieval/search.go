package retrieval

import (
	"cmp"
	"math"
	"slices"

	"voiced/internal/english"
)

// mostHits is the length of a ranking.
const mostHits = 10

// Search returns the entries nearest to a phrase, the best first. It fuses by
// rank those that share words with it (BM25), those that sound like it, and
// any other rankings that the caller has, such as one by meaning.
func (x *Index) Search(phrase string, others ...[]Entry) []Entry {
	words := english.Words(phrase)
	return fuse(append([][]Entry{x.texts.rank(words), x.rankBySound(words)}, others...))
}

// fuse is reciprocal rank fusion.
func fuse(rankings [][]Entry) []Entry {
	const damping = 60
	var t tally
	for _, ranking := range rankings {
		for place, e := range ranking {
			t.add(e, 1/float64(damping+place+1))
		}
	}
	return t.best()
}

// tally adds up scores. Ties stay in the order in which they were first added.
type tally struct {
	entries []Entry
	scores  map[Entry]float64
}

func (t *tally) add(e Entry, score float64) {
	if t.scores == nil {
		t.scores = map[Entry]float64{}
	}
	if _, seen := t.scores[e]; !seen {
		t.entries = append(t.entries, e)
	}
	t.scores[e] += score
}

func (t *tally) best() []Entry {
	slices.SortStableFunc(t.entries, func(a, b Entry) int { return cmp.Compare(t.scores[b], t.scores[a]) })
	return t.entries[:min(len(t.entries), mostHits)]
}

// rankBySound ranks entries by how much of the phrase sounds like how much of a name.
func (x *Index) rankBySound(words []string) []Entry {
	var t tally
	for _, m := range x.Spot(words) {
		if !slices.ContainsFunc(words[m.Start:m.End], meaningful) {
			continue
		}
		score := float64(m.End-m.Start) * (1 - m.Missing/2) * (1 - 2*m.Misheard)
		for _, e := range m.Entries {
			t.add(e, max(0, score-t.scores[e]))
		}
	}
	return t.best()
}

func meaningful(word string) bool { return !english.Ordinary(word) && !isNumber(word) }

// textIndex holds a short document for each entry: its names, category, tags and description.
type textIndex struct {
	postings       map[string][]posting
	entries, words float64
}

type posting struct {
	entry         Entry
	count, length float64
}

// nameWeight is how many words of a description one word of a name is worth.
const nameWeight = 3

func (x *textIndex) add(e Entry, names, about []string) {
	counts := map[string]float64{}
	for _, text := range names {
		for _, w := range english.Words(text) {
			counts[english.Stem(w)] = nameWeight
		}
	}
	length := nameWeight * float64(len(counts))
	for _, text := range about {
		for _, w := range english.Words(text) {
			counts[english.Stem(w)]++
			length++
		}
	}
	if x.postings == nil {
		x.postings = map[string][]posting{}
	}
	for stem, count := range counts {
		x.postings[stem] = append(x.postings[stem], posting{e, count, length})
	}
	x.entries++
	x.words += length
}

// rank is Okapi BM25.
func (x *textIndex) rank(words []string) []Entry {
	const k1, b = 1.2, 0.75
	var t tally
	for _, w := range words {
		if !meaningful(w) {
			continue
		}
		postings := x.postings[english.Stem(w)]
		n := float64(len(postings))
		idf := math.Log(1 + (x.entries-n+0.5)/(n+0.5))
		for _, p := range postings {
			t.add(p.entry, idf*p.count*(k1+1)/(p.count+k1*(1-b+b*p.length*x.entries/x.words)))
		}
	}
	return t.best()
}
