package call

import (
	"slices"
	"time"
)

// moment is what the agent was doing at a position.
type moment struct {
	// heard is the read-back that had played in full.
	heard string
	// busy says that a reply was being made or played, and was not nearly over.
	busy bool
	// early says that a reply was being made, or had yet to reach its last words.
	early bool
	// audible says that our voice was on the line.
	audible bool
}

// history remembers moments, because words arrive well after they began.
type history struct{ changes []change }

type change struct {
	from time.Duration
	moment
}

const maxChanges = 256

func (h *history) record(pos time.Duration, m moment) {
	n := len(h.changes)
	if n > 0 && h.changes[n-1].moment == m {
		return
	}
	if n == maxChanges {
		h.changes = slices.Delete(h.changes, 0, maxChanges/2)
	}
	h.changes = append(h.changes, change{pos, m})
}

// at returns the moment of the audio that starts at pos. One that is forgotten gives no consent.
func (h *history) at(pos time.Duration) moment {
	for _, c := range slices.Backward(h.changes) {
		if c.from <= pos {
			return c.moment
		}
	}
	return moment{}
}
