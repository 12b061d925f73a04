package branch

import (
	"fmt"
	"slices"
	"time"
)

// Hours are a week's opening times. With none, a branch is always open.
type Hours []Span

// Span is one opening, in minutes after the midnight that starts Day. Close is
// past 1440 when the branch closes after the next midnight.
type Span struct {
	Day   time.Weekday `json:"day"`
	Open  int          `json:"open"`
	Close int          `json:"close"`
}

const minutesADay = 24 * 60

func (h Hours) validate() error {
	for _, s := range h {
		if s.Day < time.Sunday || s.Day > time.Saturday || s.Open < 0 || s.Open >= minutesADay || s.Close <= s.Open || s.Close > s.Open+minutesADay {
			return fmt.Errorf("the hours from minute %d to %d of weekday %d are not a span of at most a day", s.Open, s.Close, s.Day)
		}
	}
	return nil
}

// At reports whether the branch is open at t, a time on its own clock, and
// when that next changes. The change is zero for a branch that never closes.
func (h Hours) At(t time.Time) (open bool, change time.Time) {
	if len(h) == 0 {
		return true, time.Time{}
	}
	type opening struct{ from, to time.Time }
	var openings []opening
	for offset := -1; offset <= 8; offset++ {
		// time.Date keeps the wall clock right across a clock change.
		at := func(minute int) time.Time {
			return time.Date(t.Year(), t.Month(), t.Day()+offset, 0, minute, 0, 0, t.Location())
		}
		for _, s := range h {
			if s.Day == at(minutesADay/2).Weekday() {
				openings = append(openings, opening{at(s.Open), at(s.Close)})
			}
		}
	}
	slices.SortFunc(openings, func(a, b opening) int { return a.from.Compare(b.from) })
	change = t
	for _, o := range openings {
		switch {
		case !o.to.After(change):
		case !o.from.After(change):
			open, change = true, o.to
		case open:
			return true, change
		default:
			return false, o.from
		}
	}
	return open, time.Time{}
}
