// Package load phones a server with many simulated callers in real time, and
// measures what they hear.
package load

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"voiced/internal/load/guest"
	"voiced/internal/load/standin"
	"voiced/tts"
)

// The limits of a run.
const (
	MaxCalls    = 5000
	MaxBranches = 100
	MaxDuration = 12 * time.Hour
	// drainLimit is how long calls may take to leave once the run is over.
	drainLimit = 25 * time.Second
	// leaveWithin spreads their leaving, since hundreds of hang-ups at once would delay the last measured turns.
	leaveWithin = 5 * time.Second
)

// Config is one run.
type Config struct {
	Target Target
	// Calls is about how many are in progress at once.
	Calls int
	// The first calls arrive over WarmUp. Turns are then measured for Duration.
	WarmUp, Duration time.Duration
	Mix              guest.Mix
	Seed             uint64

	// Vendors are the stand-ins that the server uses, if they are this process's.
	Vendors *standin.Vendors
	// Voice, if set, says the callers' lines, for a server with real speech.
	Voice tts.Synthesizer
	// Probe reads what the server has used. By default it is the server's own metrics.
	Probe func(context.Context) (Usage, error)
	// Measuring, if set, is called when the warm-up ends, and Progress every second.
	Measuring func()
	Progress  func(Progress)

	// whole makes one call a line, and ends the run when they have ended, so that a test need not be timed.
	whole bool
}

// Usage is a server's processor time so far, and its memory now.
type Usage struct {
	CPU   time.Duration
	Bytes int64
	// StoreBytes is the memory of its PostgreSQL and Redis, if they are watched. Their time is then in CPU.
	StoreBytes int64
}

// Progress is how a run stands.
type Progress struct {
	Elapsed, Total   time.Duration
	Connected, Ended int
}

func (p Progress) String() string {
	return fmt.Sprintf("%.0f of %.0f s: %d calls in progress, %d ended", p.Elapsed.Seconds(), p.Total.Seconds(), p.Connected, p.Ended)
}

// Check names the first setting that is out of range.
func (cfg Config) Check() error {
	mix := []float64{cfg.Mix.Model, cfg.Mix.Search, cfg.Mix.Pause, cfg.Mix.Correct, cfg.Mix.Interrupt, cfg.Mix.HangUp}
	switch {
	case cfg.Calls < 1 || cfg.Calls > MaxCalls:
		return fmt.Errorf("the number of calls must be from 1 to %d", MaxCalls)
	case cfg.Duration < time.Second || cfg.Duration > MaxDuration || cfg.WarmUp < 0 || cfg.WarmUp > time.Hour:
		return errors.New("the duration must be from 1s to 12h, and the warm-up from 0s to 1h")
	case !(slices.Min(mix) >= 0 && slices.Max(mix) <= 1):
		return errors.New("each share of callers or turns must be from 0 to 1")
	}
	return cfg.Target.check()
}

type run struct {
	cfg    Config
	site   *site
	crowd  *guest.Crowd
	speech *recordings // nil with stand-in speech
	clock  clock
	// window is when turns are measured.
	window span

	closing          atomic.Bool
	connected, ended atomic.Int64
	frames           atomic.Int64 // sent in the window

	calls      []*call
	lateCall   time.Duration
	idle       Usage
	timeline   []Sample
	probeError error
}

// Run prepares the test branches, makes the calls, and checks their tickets.
// It stops by itself. If ctx ends first, it hangs up and returns ctx's error.
func Run(ctx context.Context, cfg Config) (*Result, error) {
	if err := cfg.Check(); err != nil {
		return nil, err
	}
	r := &run{cfg: cfg, window: span{cfg.WarmUp, cfg.WarmUp + cfg.Duration}}
	if err := r.prepare(ctx); err != nil {
		return nil, err
	}
	if err := r.load(ctx); err != nil {
		return nil, err
	}
	result := r.result()
	if !cfg.Target.Bare {
		if err := r.audit(ctx, result); err != nil {
			return nil, fmt.Errorf("check the tickets: %w", err)
		}
	}
	return result, nil
}

func (r *run) prepare(ctx context.Context) (err error) {
	cfg := &r.cfg
	if cfg.Vendors != nil {
		cfg.Vendors.Hurry(true)
		defer cfg.Vendors.Hurry(false)
	}
	if r.site, err = openSite(ctx, cfg.Target); err != nil {
		return err
	}
	if cfg.Voice != nil || cfg.Target.Bare {
		cfg.Mix.Model, cfg.Mix.Search = 0, 0
	}
	if r.crowd, err = guest.NewCrowd(r.site.menu, cfg.Mix); err != nil {
		return err
	}
	if cfg.Voice != nil {
		if r.speech, err = record(ctx, cfg.Voice, r.crowd, cfg.Seed); err != nil {
			return fmt.Errorf("make the callers' speech: %w", err)
		}
	}
	if err := r.trial(ctx); err != nil {
		return fmt.Errorf("a trial call failed: %w", err)
	}
	if cfg.Vendors != nil {
		cfg.Vendors.Teach(r.crowd.Nicknames())
	}
	if cfg.Probe == nil && !cfg.Target.Bare {
		cfg.Probe = r.site.usage
	}
	r.awaitIdle(ctx)
	return nil
}

// awaitIdle waits, for 30 s at most, while the server is making phrases or
// indexing a new menu, and notes what it uses when it is not.
func (r *run) awaitIdle(ctx context.Context) {
	const every, busy = 500 * time.Millisecond, 100 * time.Millisecond
	var phrases int64
	for n := range 60 {
		before, phrasesBefore := r.idle, phrases
		if r.cfg.Probe != nil {
			r.idle, r.probeError = r.cfg.Probe(ctx)
		}
		if r.cfg.Vendors != nil {
			phrases = r.cfg.Vendors.Phrases()
		}
		if n > 0 && (r.cfg.whole || phrases == phrasesBefore && r.idle.CPU-before.CPU < busy) || !sleep(ctx, every) {
			return
		}
	}
}

func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return true
	case <-ctx.Done():
		return false
	}
}

// load runs the calls to their end.
func (r *run) load(ctx context.Context) error {
	arrivals := r.schedule()
	ctx, abort := context.WithCancelCause(ctx)
	defer abort(nil)
	r.clock.epoch = time.Now()
	calling, stopCalls := context.WithTimeout(ctx, r.window.end+drainLimit)
	defer stopCalls()

	var background, calls sync.WaitGroup
	background.Go(func() { r.clock.run(calling, r.window) })
	background.Go(func() { r.watch(calling) })
	background.Go(func() {
		if err := r.site.guard(calling); err != nil {
			abort(err)
		}
	})
	firstNumber := rand.IntN(callerNumbers) // not seeded: a second run must not meet the first one's orders
	for i, a := range arrivals {
		if !sleep(ctx, a.at-r.clock.now()) {
			break
		}
		c := r.newCall(a, callerNumber(firstNumber+i), r.site.branches[i%len(r.site.branches)])
		r.calls, r.lateCall = append(r.calls, c), max(r.lateCall, r.clock.now()-a.at)
		calls.Go(func() {
			c.make(calling)
			r.ended.Add(1)
		})
	}
	if !r.cfg.whole {
		sleep(ctx, r.window.end-r.clock.now())
		r.closing.Store(true)
		sleep(ctx, 50*time.Millisecond) // for the last sample
	}
	calls.Wait()
	stopCalls()
	background.Wait()
	return context.Cause(ctx)
}

func (r *run) newCall(a arrival, from string, to testBranch) *call {
	think := time.Duration(300+a.seed%400) * time.Millisecond
	c := &call{run: r, from: from, to: to.number, caller: newCaller(r.guest(a.seed), a.at, think)}
	c.leaveFrom = r.window.end + time.Duration(a.seed%uint64(leaveWithin))
	if r.speech != nil {
		c.voice, c.ear.deaf = r.speech.say, true
	}
	return c
}

type arrival struct {
	at   time.Duration
	seed uint64
}

// schedule fixes every call's time before the first is made. Each of Calls
// lines has one call after another, spaced by how long they ought to take, so a
// slow server meets more calls at once and never fewer.
func (r *run) schedule() (arrivals []arrival) {
	random := rand.New(rand.NewPCG(r.cfg.Seed, 0))
	for line := range r.cfg.Calls {
		at := time.Duration((float64(line) + random.Float64()) / float64(r.cfg.Calls) * float64(r.cfg.WarmUp))
		for at < r.window.end {
			seed := random.Uint64()
			arrivals = append(arrivals, arrival{at, seed})
			if at += r.guest(seed).Length(); r.cfg.whole {
				break
			}
		}
	}
	slices.SortFunc(arrivals, func(a, b arrival) int { return cmp.Compare(a.at, b.at) })
	return arrivals
}

func (r *run) guest(seed uint64) *guest.Guest {
	if r.speech != nil {
		return r.speech.guest(seed)
	}
	return r.crowd.Guest(rand.New(rand.NewPCG(seed, 0)), r.cfg.Target.Bare)
}

// watch takes a sample each second, on the beat of the window's start.
func (r *run) watch(ctx context.Context) {
	for at := r.window.start % time.Second; sleep(ctx, at-r.clock.now()); at += time.Second {
		if at == r.window.start && r.cfg.Measuring != nil {
			r.cfg.Measuring()
		}
		s := Sample{Calls: int(r.connected.Load()), measured: at >= r.window.start, own: ownCPU()}
		if r.cfg.Progress != nil {
			r.cfg.Progress(Progress{min(at, r.window.end), r.window.end, s.Calls, int(r.ended.Load())})
		}
		if at > r.window.end {
			continue
		}
		if r.cfg.Probe != nil && r.probeError == nil {
			usage, err := r.cfg.Probe(ctx)
			if err != nil {
				continue
			}
			s.CPUSeconds, s.MB, s.StoreMB = (usage.CPU - r.idle.CPU).Seconds(), megabytes(usage.Bytes), megabytes(usage.StoreBytes)
		}
		s.Seconds = r.clock.now().Seconds()
		r.timeline = append(r.timeline, s)
	}
}

var areaCodes = []int{
	201, 202, 203, 205, 206, 207, 208, 209, 210, 212, 213, 214, 215, 216, 217, 218, 219, 301, 302, 303, 304, 305, 307, 308, 309, 310, 312, 313, 314, 315,
	316, 317, 318, 319, 401, 402, 404, 405, 406, 407, 408, 409, 410, 412, 413, 414, 415, 417, 419, 501, 502, 503, 504, 505, 507, 508, 509, 510, 512, 513,
}

var callerNumbers = len(areaCodes) * 10_000

// callerNumber returns a number in the exchange 555, which has no subscribers. It is how a call's ticket is found.
func callerNumber(n int) string {
	n %= callerNumbers
	return fmt.Sprintf("+1%d555%04d", areaCodes[n/10_000], n%10_000)
}
