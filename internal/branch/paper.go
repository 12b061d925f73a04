package branch

import (
	"cmp"
	"fmt"
	"time"
)

// Paper is for a kitchen that works from printed tickets or a point of sale, and never taps the board.
type Paper struct {
	// StartMinutes is how long after it is sent an order counts as started. With zero, staff move orders along.
	StartMinutes int `json:"start_minutes,omitempty"`
	// CloseMinutes is how long after its due time it closes. Zero is the default, 30.
	CloseMinutes int `json:"close_minutes,omitempty"`
}

const defaultCloseMinutes = 30

// On reports whether orders move along by the clock.
func (p Paper) On() bool { return p.StartMinutes > 0 }

// Starts is when an order that was sent at a time counts as started.
func (p Paper) Starts(sent time.Time) time.Time {
	return sent.Add(time.Duration(p.StartMinutes) * time.Minute)
}

// Closes is when an order that is due at a time closes.
func (p Paper) Closes(due time.Time) time.Time {
	return due.Add(time.Duration(cmp.Or(p.CloseMinutes, defaultCloseMinutes)) * time.Minute)
}

func (p Paper) validate() error {
	switch {
	case p.StartMinutes < 0 || p.StartMinutes > 60:
		return fmt.Errorf("starting an order after %d minutes is outside 1 to 60", p.StartMinutes)
	case p.CloseMinutes < 0 || p.CloseMinutes > 240:
		return fmt.Errorf("closing an order %d minutes after it is due is outside 1 to 240", p.CloseMinutes)
	}
	return nil
}

// LeftOverAt is when an order that is due at t, and still open, closes by
// itself: at the end of that business day, but an hour after t at the soonest.
func (b Branch) LeftOverAt(t time.Time) time.Time {
	if _, end := b.BusinessDay(t); end.Sub(t) > time.Hour {
		return end
	}
	return t.Add(time.Hour)
}
