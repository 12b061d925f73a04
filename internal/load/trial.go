package load

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"
)

// ErrVendors is for a server that does not seem to use the stand-in vendors.
var ErrVendors = errors.New("the stand-in's voice was not heard")

// legible matches the start of a greeting, and not the stray tags that real speech has.
var legible = regexp.MustCompile(`^[A-Za-z,.']+ [A-Za-z]`)

// trial makes one call that says nothing, and checks that it reached the test
// branch, and the voice that the callers can read. A server's settings can send
// a line's calls to a real branch, whatever number is dialled.
func (r *run) trial(ctx context.Context) error {
	alone := &run{cfg: r.cfg, site: r.site, crowd: r.crowd, speech: r.speech}
	alone.clock.epoch = time.Now()
	alone.closing.Store(true)
	calling, stop := context.WithTimeout(ctx, drainLimit)
	defer stop()
	go alone.clock.run(calling, span{})

	b := r.site.branches[0]
	c := alone.newCall(arrival{}, callerNumber(rand.IntN(callerNumbers)), b)
	c.make(calling)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	switch outcome, why := c.outcome(); {
	case c.refused:
		return errors.New("it was turned away")
	case c.err == nil && r.speech == nil && !legible.MatchString(strings.Join(c.transcript, "")):
		return ErrVendors
	case outcome != CutShort:
		return errors.New(cmp.Or(why, "it was put through to staff"))
	case r.cfg.Target.Bare:
		return nil
	}
	calls, err := r.site.calls(ctx, b, 50)
	if err == nil && !slices.ContainsFunc(calls, func(listed listedCall) bool { return listed.Phone == c.from }) {
		return fmt.Errorf("it did not reach the branch %s, so no load is sent", b.id)
	}
	return err
}

type listedCall struct{ ID, Phone string }

// calls returns a branch's latest.
func (s *site) calls(ctx context.Context, b testBranch, n int) ([]listedCall, error) {
	var page struct{ Calls []listedCall }
	err := s.do(ctx, http.MethodGet, fmt.Sprintf("%s/calls?limit=%d", b.path(), n), nil, &page)
	return page.Calls, err
}
