package branch

import (
	"fmt"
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

const (
	minutesADay = 24 * 60
	week        = 7
)

func (h Hours) validate() error {
	for _, s := range h {
		if s.Day < time.Sunday || s.Day > time.Saturday || !(Window{s.Open, s.Close}).valid() {
			return fmt.Errorf("the hours from minute %d to %d of weekday %d are not a span of at most a day", s.Open, s.Close, s.Day)
		}
	}
	return nil
}

// At reports whether t, a time on the branch's clock, is within the hours, and
// when that next changes. The change is zero for hours that never end.
// It knows nothing of holidays: see Branch.DoorsAt.
func (h Hours) At(t time.Time) (open bool, change time.Time) {
	if len(h) == 0 {
		return true, time.Time{}
	}
	return standing(periods(h.on, t, week+1), t)
}

// on is the openings that begin on a date.
func (h Hours) on(date time.Time) []Window {
	if len(h) == 0 {
		return []Window{{0, minutesADay}}
	}
	var windows []Window
	for _, s := range h {
		if s.Day == date.Weekday() {
			windows = append(windows, Window{s.Open, s.Close})
		}
	}
	return windows
}

// Window is an opening on a day that is named elsewhere. Its minutes are as in a Span.
type Window struct {
	Open  int `json:"open"`
	Close int `json:"close"`
}

func (w Window) valid() bool {
	return w.Open >= 0 && w.Open < minutesADay && w.Close > w.Open && w.Close <= w.Open+minutesADay
}
