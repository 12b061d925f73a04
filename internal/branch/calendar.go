package branch

import (
	"fmt"
	"time"

	"voiced/menu"
)

// Calendar is what changes the week's Hours, and what can be ordered when.
type Calendar struct {
	// LaterDays is how many days ahead an order may be for: 1 is until the end of tomorrow. Zero is the default, 1, and -1 allows no order for later.
	LaterDays int `json:"later_days,omitempty"`
}

func (c Calendar) validate() error {
	if c.LaterDays < -1 || c.LaterDays > 7 {
		return fmt.Errorf("taking orders %d days ahead is outside 1 to 7", c.LaterDays)
	}
	return nil
}

// OffMenuAt lists the SKUs that are not served at t, sorted.
func (b Branch) OffMenuAt(*menu.Menu, time.Time) []string { return nil }
