package load

import (
	"context"
	"errors"
	"sync"
	"time"
)

// line carries a call's audio to the server. Its methods are called with the call's lock held.
type line interface {
	send(now time.Duration, frame []byte) error
	hangUp()
}

// call joins a caller to a line and to the clock.
type call struct {
	run      *run
	from, to string
	// leaveFrom is when the caller may leave a run that is over.
	leaveFrom time.Duration

	mu sync.Mutex
	*caller
	line   line // nil unless connected
	hungUp bool // by the caller

	refused, toStaff bool
	err              error
}

// make dials, and returns when the call is over.
func (c *call) make(ctx context.Context) {
	if c.run.cfg.Target.SIP != "" {
		c.err = c.overSIP(ctx)
	} else {
		c.err = c.overTwilio(ctx)
	}
	if ctx.Err() != nil {
		c.err = errors.New("the call was still going long after the run's end")
	}
}

func (c *call) connect(l line) {
	c.line = l
	c.run.connected.Add(1)
	c.run.clock.add(c)
}

// disconnect ends the caller's part, and says whether it was they who hung up.
func (c *call) disconnect() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.hungUp {
		c.end(c.run.clock.now())
	}
	return c.hungUp
}

func (c *call) end(now time.Duration) {
	c.leave(now)
	c.line, c.speech, c.spoken = nil, nil, 0
	c.run.connected.Add(-1)
}

func (c *call) tick(due time.Duration) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.line == nil {
		return false
	}
	if c.run.window.holds(due) {
		c.run.frames.Add(1)
	}
	frame := c.caller.tick(due, c.run.closing.Load() && due >= c.leaveFrom)
	if frame != nil {
		return c.line.send(due, frame) == nil
	}
	c.hungUp = true
	c.line.hangUp()
	c.end(due)
	return false
}

// Outcome is how a call ended.
type Outcome string

// The outcomes.
const (
	Completed Outcome = "completed"
	// HungUp is a caller who left part-way, as planned, and CutShort one who left because the run was over.
	HungUp   Outcome = "hung_up"
	CutShort Outcome = "cut_short"
	// Refused got a busy signal or a message, and ToStaff was put through to a person.
	Refused Outcome = "refused"
	ToStaff Outcome = "to_staff"
	Failed  Outcome = "failed"
)

// outcome says how a call that is over ended, and why if it Failed.
func (c *call) outcome() (Outcome, string) {
	switch {
	case c.err != nil:
		return Failed, c.err.Error()
	case c.toStaff:
		return ToStaff, ""
	case c.refused:
		return Refused, ""
	case c.ignored:
		return Failed, "the server was silent for " + giveUp.String()
	case c.guest.Finished:
		return Completed, ""
	case c.guest.Left:
		return HungUp, ""
	case c.stopped:
		return CutShort, ""
	case c.hungUp:
		return Failed, "the conversation went round in a circle"
	}
	return Failed, "the server ended the call early"
}
