package load

import (
	"context"
	"slices"
	"sync"
	"time"

	"voiced/internal/audio"
)

// slots spreads the calls' frames over the 20 ms, as real calls' are.
const (
	slots    = 20
	slotTime = audio.FrameTime / slots
)

// ticker is a call, to the clock.
type ticker interface {
	// tick sends the frame that is due at a time, and returns false once the call is over.
	tick(due time.Duration) bool
}

// clock paces every call from one goroutine. If it falls behind, it sends the
// frames that it owes, and the callers' times stay those of the schedule.
type clock struct {
	epoch time.Time

	mu      sync.Mutex
	joining []ticker
	// late counts the frames sent so many milliseconds late; the last holds all the rest.
	late [1001]int

	calls [slots][]ticker
	next  int
}

func (c *clock) now() time.Duration { return time.Since(c.epoch) }

func (c *clock) add(t ticker) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.joining = append(c.joining, t)
}

// run ticks until ctx ends, and counts its lateness within a window.
func (c *clock) run(ctx context.Context, window span) {
	for n := 0; ctx.Err() == nil; n++ {
		due, calls := time.Duration(n)*slotTime, &c.calls[n%slots]
		if len(*calls) > 0 || n%slots == 0 {
			time.Sleep(due - c.now())
		}
		sent := len(*calls)
		*calls = slices.DeleteFunc(*calls, func(t ticker) bool { return !t.tick(due) })

		c.mu.Lock()
		if window.holds(due) {
			c.late[min(max(0, int((c.now()-due)/time.Millisecond)), len(c.late)-1)] += sent
		}
		for _, t := range c.joining {
			c.calls[c.next%slots] = append(c.calls[c.next%slots], t)
			c.next++
		}
		c.joining = nil
		c.mu.Unlock()
	}
}

func (s span) holds(t time.Duration) bool { return s.start <= t && t < s.end }

// lateness returns, in whole milliseconds, how late a share of the frames were at most.
func (c *clock) lateness(share float64) float64 {
	c.mu.Lock()
	defer c.mu.Unlock()
	total, seen := 0, 0
	for _, n := range c.late {
		total += n
	}
	for ms, n := range c.late {
		if seen += n; float64(seen) >= share*float64(total) {
			return float64(ms)
		}
	}
	return 0
}
