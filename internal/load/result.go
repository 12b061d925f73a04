package load

import (
	"fmt"
	"math"
	"slices"
	"syscall"
	"time"

	"voiced/internal/audio"
	"voiced/internal/load/guest"
)

// The figures that callers measure, besides one for each guest.Kind, which is its gap to content.
const (
	// Sound and Content are the gaps of ordinary turns: items and answers.
	Sound    = "sound"
	Content  = "content"
	Silence  = "silence"
	Stop     = "stop"
	Greeting = "greeting"
)

// Stages are the figures that the server measures, in their order in a turn.
var Stages = []string{"recognise", "wait", "dialog", "voice"}

// Figures names all of them, in the order that they are shown.
var Figures = slices.Concat([]string{
	Sound, Content, string(guest.Item), string(guest.Answer), string(guest.Model), string(guest.Search), string(guest.Paused), Silence, Stop, Greeting,
}, Stages)

// Spread sums up some times, in milliseconds.
type Spread struct {
	N   int     `json:"n"`
	P50 float64 `json:"p50"`
	P95 float64 `json:"p95"`
	P99 float64 `json:"p99"`
	Max float64 `json:"max"`
}

func spreadOf(times []time.Duration) Spread {
	slices.Sort(times)
	rank := func(share float64) float64 {
		return millis(times[int(math.Ceil(share*float64(len(times))))-1])
	}
	return Spread{len(times), rank(0.5), rank(0.95), rank(0.99), rank(1)}
}

func millis(d time.Duration) float64 { return math.Round(d.Seconds()*1e4) / 10 }
func megabytes(bytes int64) float64  { return float64(bytes) / 1e6 }

// Share is so many of so many.
type Share struct {
	Count int `json:"count"`
	Of    int `json:"of"`
}

func (s *Share) add(counts bool) {
	if s.Of++; counts {
		s.Count++
	}
}

func (s Share) String() string { return fmt.Sprintf("%d of %d", s.Count, s.Of) }

// Sample is one second of a run.
type Sample struct {
	Seconds float64 `json:"seconds"`
	Calls   int     `json:"calls"`
	// CPUSeconds is the server's since the run began, and MB its memory. StoreMB is that of its PostgreSQL and Redis, if known.
	CPUSeconds float64 `json:"cpu_seconds"`
	MB         float64 `json:"mb"`
	StoreMB    float64 `json:"store_mb,omitempty"`

	measured bool
	own      time.Duration
}

// Cost is what the server used while turns were measured.
type Cost struct {
	Cores float64 `json:"cores"`
	// CallsPerCore is call-seconds a CPU-second.
	CallsPerCore float64 `json:"calls_per_core"`
	Memory
	// Stores is the memory of its PostgreSQL and Redis, if they were watched.
	Stores *Memory `json:"stores,omitempty"`
}

// Memory is what some processes held.
type Memory struct {
	IdleMB float64 `json:"idle_mb"`
	// MBPerCall is the mean memory above IdleMB, over the mean calls.
	MBPerCall float64 `json:"mb_per_call"`
	// GrowthMB is the mean memory of the run's last quarter, less that of its second.
	GrowthMB float64 `json:"growth_mb"`
}

// Describe puts it in words.
func (m Memory) Describe() string {
	return fmt.Sprintf("%.2f MB a call above %.0f MB idle, %+.1f MB from the second quarter to the last", m.MBPerCall, m.IdleMB, m.GrowthMB)
}

// Instrument is how well the load test itself kept up.
type Instrument struct {
	FrameLateP99 float64 `json:"frame_late_p99_ms"`
	FrameLateMax float64 `json:"frame_late_max_ms"`
	CallLateMax  float64 `json:"call_late_max_ms"`
	Cores        float64 `json:"cores"`
}

// Fault is a call that went wrong.
type Fault struct {
	From       string   `json:"from"`
	What       string   `json:"what"`
	Transcript []string `json:"transcript"`
}

// Result is what a run measured.
type Result struct {
	// Server is a name for the target, if several are compared.
	Server string `json:"server,omitempty"`
	// Calls were asked for, and MeanCalls were in progress while turns were measured.
	Calls     int     `json:"calls"`
	MeanCalls float64 `json:"mean_calls"`
	Seconds   float64 `json:"seconds"`
	// Figures lacks any that had no sample.
	Figures map[string]Spread `json:"figures"`
	// CutOffInPause is of the turns with a pause in mid-sentence, and CutOff of the others.
	CutOffInPause Share           `json:"cut_off_in_pause"`
	CutOff        Share           `json:"cut_off"`
	Unanswered    int             `json:"unanswered"`
	Outcomes      map[Outcome]int `json:"outcomes"`
	// Tickets is nil for a bare server, and Cost if the server's use is not known.
	Tickets    *Tickets   `json:"tickets"`
	Cost       *Cost      `json:"cost"`
	Instrument Instrument `json:"instrument"`
	// Spoiled, if set, says why the times are not to be trusted.
	Spoiled string `json:"spoiled,omitempty"`
	// Faults holds the first few.
	Faults   []Fault  `json:"faults,omitempty"`
	Timeline []Sample `json:"timeline"`
}

const (
	maxFaults = 20
	// A run is spoiled if more than one frame in a hundred is later than spoilingFrame, or any call than spoilingCall.
	spoilingFrame = 10 * time.Millisecond
	spoilingCall  = 500 * time.Millisecond
)

func (res *Result) note(c *call, what string) {
	if len(res.Faults) < maxFaults {
		res.Faults = append(res.Faults, Fault{c.from, what, c.transcript})
	}
}

func (res *Result) addFigures(samples map[string][]time.Duration) {
	for name, times := range samples {
		res.Figures[name] = spreadOf(times)
	}
}

func (r *run) result() *Result {
	res := &Result{
		Calls: r.cfg.Calls, Seconds: r.cfg.Duration.Seconds(), Figures: map[string]Spread{}, Outcomes: map[Outcome]int{}, Timeline: r.timeline,
		MeanCalls:  float64(r.frames.Load()) * audio.FrameTime.Seconds() / r.cfg.Duration.Seconds(),
		Instrument: Instrument{FrameLateP99: r.clock.lateness(0.99), FrameLateMax: r.clock.lateness(1), CallLateMax: millis(r.lateCall)},
	}
	samples := map[string][]time.Duration{}
	add := func(name string, d time.Duration) {
		if d != none {
			samples[name] = append(samples[name], d)
		}
	}
	for _, c := range r.calls {
		outcome, why := c.outcome()
		if res.Outcomes[outcome]++; outcome == Failed {
			res.note(c, why)
		}
		add(Greeting, c.greeting)
		for _, t := range c.turns {
			if r.window.holds(t.ended) {
				res.addTurn(t, add)
			}
		}
	}
	res.addFigures(samples)
	r.addCost(res)
	switch late := res.Instrument; {
	case late.FrameLateP99 > millis(spoilingFrame):
		res.Spoiled = fmt.Sprintf("one frame in a hundred left the load test %.0f ms late or more", late.FrameLateP99)
	case r.lateCall > spoilingCall:
		res.Spoiled = fmt.Sprintf("the load test made a call %.0f ms late", late.CallLateMax)
	}
	return res
}

func (res *Result) addTurn(t turn, add func(string, time.Duration)) {
	if t.kind == guest.Item || t.kind == guest.Answer {
		add(Sound, t.sound)
		add(Content, t.content)
	}
	add(string(t.kind), t.content)
	add(Silence, t.silence)
	add(Stop, t.stop)
	if t.kind == guest.Paused {
		res.CutOffInPause.add(t.cutOff)
	} else {
		res.CutOff.add(t.cutOff)
	}
	if t.unanswered {
		res.Unanswered++
	}
}

func (r *run) addCost(res *Result) {
	samples := slices.DeleteFunc(slices.Clone(r.timeline), func(s Sample) bool { return !s.measured })
	n := len(samples)
	if n < 2 {
		return
	}
	first, last := samples[0], samples[n-1]
	seconds := last.Seconds - first.Seconds
	res.Instrument.Cores = (last.own - first.own).Seconds() / seconds
	if last.CPUSeconds <= first.CPUSeconds || res.MeanCalls == 0 {
		return
	}
	memory := func(idle int64, of func(Sample) float64) Memory {
		mean := func(samples []Sample) (mb float64) {
			for _, s := range samples {
				mb += of(s) / float64(len(samples))
			}
			return mb
		}
		return Memory{megabytes(idle), (mean(samples) - megabytes(idle)) / res.MeanCalls, mean(samples[n*3/4:]) - mean(samples[n/4:n/2])}
	}
	cores := (last.CPUSeconds - first.CPUSeconds) / seconds
	res.Cost = &Cost{Cores: cores, CallsPerCore: res.MeanCalls / cores, Memory: memory(r.idle.Bytes, func(s Sample) float64 { return s.MB })}
	if r.idle.StoreBytes > 0 {
		res.Cost.Stores = new(memory(r.idle.StoreBytes, func(s Sample) float64 { return s.StoreMB }))
	}
}

// ownCPU is this process's processor time.
func ownCPU() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // it fails only for bad arguments
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
