package understand

import (
	"slices"

	"voiced/internal/english"
	"voiced/menu"
	"voiced/retrieval"
)

// chunk is a run of tokens that plays one part.
type chunk struct {
	span
	cue cue
	// otherwise is the cue that a name would be, if the menu lacked it: "on the side".
	otherwise cue
	// detail is from the cue's heading, and number is a number's or an ordinal's value.
	detail string
	number int
	pause  english.Pause
	plural bool

	// items and options are what the words could name, the best fits first.
	items   []fit[*menu.Item]
	options []fit[*menu.Option]
	cost    float64
}

func (c chunk) is(kinds ...cue) bool { return slices.Contains(kinds, c.cue) }

// fit is how well some words name an entry.
type fit[T any] struct {
	entry T
	*retrieval.Match
}

// What each flaw of a match costs. A chunk with none costs less than a cue,
// and a part of a name costs more than two whole names.
const (
	costName      = 0.9
	costCue       = 1.0
	costOrdinary  = 1.05
	costUnknown   = 4.2
	costEcho      = 0.5
	costReworded  = 0.02
	costReordered = 0.95
	costPartial   = 1.05
	costMissing   = 0.5
	costGuess     = 0.85
	costMisheard  = 6.0
	costIdle      = 0.3 // an option of nothing in the order
	costPause     = 1.2 // punctuation inside a name
)

func flaws(m *retrieval.Match) float64 {
	var cost float64
	switch {
	case m.Missing > 0:
		cost += costPartial + costMissing*m.Missing
	case m.Reordered:
		cost += costReordered
	}
	if m.Misheard > 0 {
		cost += costGuess + costMisheard*m.Misheard
	} else if m.Reworded {
		cost += costReworded
	}
	return cost
}

func (f fit[T]) flaws() float64 { return flaws(f.Match) }
func (f fit[T]) whole() bool    { return f.Missing == 0 }

// doubtful reports a guess at the sounds that the caller should be asked about.
func (f fit[T]) doubtful() bool { return f.Misheard > 0.19 }

// tied returns the best of some fits, and those that are as good. Parts of
// names are all as good: "burger" is no more a short name than a long one.
func tied[T any](fits []fit[T]) []fit[T] {
	const margin = 0.01
	for i, f := range fits {
		best := fits[0]
		if f.flaws() > best.flaws()+margin && (best.whole() || f.Misheard > best.Misheard) {
			return fits[:i]
		}
	}
	return fits
}

func keep[T any](all []T, wanted func(T) bool) []T {
	var kept []T
	for _, x := range all {
		if wanted(x) {
			kept = append(kept, x)
		}
	}
	return kept
}

// prefer keeps the wanted ones, unless there are none.
func prefer[T any](all []T, wanted func(T) bool) []T {
	if kept := keep(all, wanted); len(kept) > 0 {
		return kept
	}
	return all
}

func (c chunk) namesItem(sku string) bool {
	return slices.ContainsFunc(c.items, func(f fit[*menu.Item]) bool { return f.entry.SKU == sku })
}

// isSize reports a word such as "large", whether or not the menu has it.
func (c chunk) isSize() bool { return c.is(cueSize) || c.otherwise == cueSize }
