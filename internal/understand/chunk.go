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

	// word and lastWord are its first and last tokens, and pause is the one before it.
	word, lastWord string
	pause          english.Pause
	plural         bool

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
	case m.Missing > 0 || m.Denied:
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

func (f fit[T]) whole() bool { return f.Missing == 0 && !f.Denied }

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

func (c chunk) namesItem(sku string) bool {
	return some(c.items, func(f fit[*menu.Item]) bool { return f.entry.SKU == sku })
}

// isSize reports a word such as "large", whether or not the menu has it.
func (c chunk) isSize() bool { return c.is(cueSize) || c.otherwise == cueSize }

func exactly[T any](entry T) fit[T] { return fit[T]{entry, &retrieval.Match{}} }

func (c chunk) paused() bool { return c.pause != english.NoPause }

func (c chunk) stopped() bool { return c.pause == english.Stop }

func (c chunk) oneWord() bool { return c.to-c.from == 1 }

// runsOn reports a chunk of one of the kinds with no pause before it.
func (c chunk) runsOn(kinds ...cue) bool { return !c.paused() && c.is(kinds...) }

func (c chunk) wholeItem() bool { return len(c.items) > 0 && c.items[0].whole() }

func (c chunk) wholeOption() bool { return len(c.options) > 0 && c.options[0].whole() }

func (c chunk) onlyItem() bool { return c.is(cueMenu) && len(c.options) == 0 }

func (c chunk) onlyOption() bool { return c.is(cueMenu) && len(c.items) == 0 }

// group is that of the option that the chunk best names, or nil.
func (c chunk) group() *menu.Group {
	if len(c.options) == 0 {
		return nil
	}
	return c.options[0].entry.Group
}

// isChoice reports a name in a group of which only one can be had.
func (c chunk) isChoice() bool { return c.group() != nil && c.group().Max == 1 }

// naming returns the chunk as a name of just these options.
func (c chunk) naming(options ...*menu.Option) chunk {
	c.cue, c.options = cueMenu, nil
	for _, o := range options {
		c.options = append(c.options, exactly(o))
	}
	return c
}
