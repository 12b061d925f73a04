package understand

import (
	"reflect"
	"slices"

	"voiced/order"
)

// What strains in a reading cost, beside its chunks.
const (
	costReport = 2.5 // words that were of no use
	costStray  = 0.4 // an option that is not for the item beside it
	costDoubt  = 0.3 // a question for the caller
)

// mostRetries bounds the readings that are tried after the first.
const mostRetries = 4

// bestReading reads the cheapest path through the lattice. If that strains, it
// also reads the paths that do without one of its names, and keeps the best.
func (t *turn) bestReading(talkedOf ...span) *reader {
	l := t.newLattice(talkedOf)
	read := func(avoid span) (*reader, []chunk, float64) {
		path, cost := l.cheapest(avoid)
		r := t.read(slices.Clone(path), 0)
		for _, w := range r.live() {
			if len(w.lines) > 1 || w.offered {
				r.cost += costDoubt
			}
		}
		return r, path, cost + r.cost
	}
	best, bestPath, bestCost := read(span{})
	if more := best.notesTalkedOf(bestPath); len(more) > 0 && len(talkedOf) == 0 {
		return t.bestReading(more...)
	}
	if best.cost > 0 {
		names := keep(bestPath, func(c chunk) bool {
			return c.is(cueMenu) && !c.isNote() && (!c.oneWord() || c.cost > costCue+costIdle || best.cost >= costReport && l.beginsLongerName(c))
		})
		slices.SortStableFunc(names, func(a, b chunk) int { return int(100 * (b.cost - a.cost)) })
		for _, c := range names[:min(len(names), mostRetries)] {
			r, path, cost := read(c.span)
			// A name that was plainly said may be read another way, but not explained away.
			renamed := some(path, func(k chunk) bool { return k.is(cueMenu) && k.overlaps(c.span) })
			if cost < bestCost && (renamed || c.cost > costCue+costIdle) {
				best, bestPath, bestCost = r, path, cost
			}
		}
	}
	best.edits = best.intents(t.Cart)
	if best.choices > 1 {
		best.askWhichRow(bestPath)
	}
	return best
}

// fork lets one turn be read once for each row that a mention could mean.
type fork struct {
	// choice is the one that this reading takes, of choices.
	choice, choices int
	// edits are the reading's changes to the cart.
	edits []order.Intent
}

// pick chooses among n at the first doubt, and the same way at any later one.
func (f *fork) pick(n int) int {
	if f.choices < 2 {
		f.choices = n
	}
	return min(f.choice, n-1)
}

// askWhichRow keeps the edits that every choice agrees on, and asks about the rest.
func (r *reader) askWhichRow(path []chunk) {
	all := [][]order.Intent{r.edits}
	for choice := 1; choice < min(r.choices, mostReadings); choice++ {
		other := r.read(slices.Clone(path), choice)
		all = append(all, other.intents(r.Cart))
	}
	agreed := func(i order.Intent) bool {
		return !some(all, func(edits []order.Intent) bool {
			return !some(edits, func(j order.Intent) bool { return reflect.DeepEqual(i, j) })
		})
	}
	question := order.Intent{Kind: order.IntentClarify}
	for _, edits := range all {
		own := keep(edits, func(i order.Intent) bool { return !agreed(i) })
		switch {
		case len(own) == 1 && own[0].Kind == order.IntentEdit:
			question.Readings = append(question.Readings, own[0].Edit)
		case len(own) > 0:
			question.Kind = order.IntentUnclear
		}
	}
	r.edits = keep(r.edits, agreed)
	switch {
	case question.Kind == order.IntentUnclear:
		r.edits = append(r.edits, order.Intent{Kind: order.IntentUnclear})
	case len(question.Readings) == 1:
		r.edits = append(r.edits, order.Intent{Kind: order.IntentEdit, Edit: question.Readings[0]})
	case len(question.Readings) > 1:
		first := question.Readings[0]
		if !some(question.Readings, func(e order.Edit) bool {
			return e.Target != first.Target || len(e.Lines) != 1 || e.Lines[0].SKU != first.Lines[0].SKU
		}) {
			question.Edit = first // Only a detail is in doubt.
		}
		r.edits = append(r.edits, question)
	}
}
