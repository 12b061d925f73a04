package sim

import (
	"fmt"
	"time"
)

// LaterSeeds is the first seed of the evenings on which guests also order for later.
const LaterSeeds = 1_000_000

// wait is the diner's, which is the default.
const wait = 15 * time.Minute

// planAhead has most guests name a time, and some change it once they have an order.
func (c *caller) planAhead() {
	aTime := func() string { return fmt.Sprintf("make it for 12:%d PM", 20+c.rand.IntN(20)) }
	if c.rand.IntN(4) > 0 {
		c.Meal = append(c.Meal, aTime())
	}
	switch c.rand.IntN(4) {
	case 0:
		c.Wishes = append(c.Wishes, aTime())
	case 1:
		c.Wishes = append(c.Wishes, "I need it as soon as possible")
	}
}
