package branch

import (
	"cmp"
	"errors"
	"fmt"
	"time"
)

// Pace is how the kitchen's load lengthens the wait: by Minutes for every
// Orders orders that are being made. With the zero Pace the wait is fixed.
type Pace struct {
	Orders  int `json:"orders,omitempty"`
	Minutes int `json:"minutes,omitempty"`
	// MaxMinutes is the longest that the load makes the wait. Zero is the default, 90.
	MaxMinutes int `json:"max_minutes,omitempty"`
}

const (
	defaultLongestWait = 90
	// LongestWait bounds every quote.
	LongestWait = 240 * time.Minute
)

// WaitUnder is how long an order takes while load others are being made.
func (b Branch) WaitUnder(load int) time.Duration {
	p := b.Pace
	if p.Orders == 0 {
		return b.Wait()
	}
	longest := time.Duration(cmp.Or(p.MaxMinutes, defaultLongestWait)) * time.Minute
	return max(b.Wait(), min(b.Wait()+time.Duration(load/p.Orders*p.Minutes)*time.Minute, longest))
}

func (p Pace) validate() error {
	switch {
	case p.Orders < 0 || p.Orders > 100:
		return fmt.Errorf("a pace of %d orders is outside 1 to 100", p.Orders)
	case p.Minutes < 0 || p.Minutes > 60:
		return fmt.Errorf("a pace of %d minutes is outside 1 to 60", p.Minutes)
	case p.MaxMinutes < 0 || p.MaxMinutes > int(LongestWait.Minutes()):
		return fmt.Errorf("a longest wait of %d minutes is outside 1 to %.0f", p.MaxMinutes, LongestWait.Minutes())
	case (p.Orders == 0) != (p.Minutes == 0):
		return errors.New("a pace needs both numbers: how many orders add to the wait, and how many minutes they add")
	}
	return nil
}
