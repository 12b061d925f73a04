package sim

import (
	"iter"
	"slices"
	"time"
)

// clock runs actors one at a time, in the order of a time that it makes up.
type clock struct {
	now     time.Time
	actors  []*actor
	current *actor
}

// actor is a thread of work: a guest, a turn, a job.
type actor struct {
	// node is where it runs, or nil for one outside the servers. life is the node's when it began.
	node *node
	life int
	due  time.Time
	// began is when its last transaction did.
	began time.Time

	resume func() (struct{}, bool)
	yield  func(struct{}) bool
}

// node is a server process.
type node struct {
	// life rises at each crash.
	life        int
	pausedUntil time.Time
}

// crash unwinds an actor whose node has died.
type crash struct{}

// spawn starts work after a wait. died, if set, runs in place of the rest if the node crashes.
func (c *clock) spawn(n *node, after time.Duration, work, died func()) {
	a := &actor{node: n, due: c.now.Add(after)}
	if n != nil {
		a.life = n.life
	}
	a.resume, _ = iter.Pull(func(yield func(struct{}) bool) {
		defer func() {
			if r := recover(); r != nil && r != (crash{}) {
				panic(r)
			} else if r != nil && died != nil {
				died()
			}
		}()
		a.yield = yield
		a.checkAlive()
		work()
	})
	c.actors = append(c.actors, a)
}

func (a *actor) checkAlive() {
	if a.node != nil && a.node.life != a.life {
		panic(crash{})
	}
}

// sleep lets the others run. An actor is woken early by setting its due time.
func (c *clock) sleep(d time.Duration) {
	a := c.current
	a.due = c.now.Add((d + time.Millisecond - 1).Truncate(time.Millisecond))
	a.yield(struct{}{})
	a.checkAlive()
}

// run reports whether every actor finished within a time.
func (c *clock) run(limit time.Duration) bool {
	for end := c.now.Add(limit); len(c.actors) > 0; {
		a := slices.MinFunc(c.actors, func(a, b *actor) int { return a.due.Compare(b.due) })
		if a.due.After(end) {
			return false
		} else if a.due.After(c.now) {
			c.now = a.due
		}
		if a.node != nil && a.node.pausedUntil.After(c.now) {
			a.due = a.node.pausedUntil
			continue
		}
		c.current = a
		if _, more := a.resume(); !more {
			c.actors = slices.DeleteFunc(c.actors, func(other *actor) bool { return other == a })
		}
	}
	return true
}
