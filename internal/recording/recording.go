// Package recording mixes both sides of a call into one track, as the caller heard it.
package recording

import (
	"context"
	"math"
	"sync"
	"sync/atomic"
	"time"

	"voiced/internal/audio"
	"voiced/telephony"
)

const (
	// Longest is how much of a call is kept.
	Longest = 15 * time.Minute
	// nodeBytes is the most audio that all of a node's calls hold at once.
	nodeBytes = 256 << 20
)

// Recorder bounds the memory of a node's recordings. Its zero value is ready.
type Recorder struct{ held atomic.Int64 }

// tape takes its time from the caller's audio, which flows whether or not they speak.
type tape struct {
	telephony.Line
	recorder *Recorder
	events   chan telephony.Event

	mu sync.Mutex
	// queued is the agent's audio that has not had its time yet.
	queued, mixed []byte
	full          bool
}

// Record returns a line to use in place of line, which can do all that it can.
// stop gives the audio so far, and must be called.
func (r *Recorder) Record(line telephony.Line) (recorded telephony.Line, stop func() []byte) {
	t := &tape{Line: line, recorder: r, events: make(chan telephony.Event)}
	ctx, cancel := context.WithCancel(context.Background())
	var relay sync.WaitGroup
	relay.Go(func() { t.relay(ctx) })
	return alike(t, line), func() []byte {
		cancel()
		relay.Wait()
		r.held.Add(-int64(len(t.mixed)))
		return t.mixed
	}
}

func (t *tape) Events() <-chan telephony.Event { return t.events }

func (t *tape) Play(sound []byte) error {
	t.mu.Lock()
	// A typed call has no audio to use the queue up.
	if !t.full && len(t.queued) < audio.Bytes(2*time.Minute) {
		t.queued = append(t.queued, sound...)
	}
	t.mu.Unlock()
	return t.Line.Play(sound)
}

func (t *tape) Clear() error {
	t.mu.Lock()
	t.queued = nil
	t.mu.Unlock()
	return t.Line.Clear()
}

func (t *tape) relay(ctx context.Context) {
	defer close(t.events)
	for {
		select {
		case <-ctx.Done():
			return
		case e, open := <-t.Line.Events():
			if !open {
				return
			}
			if e.Kind == telephony.Audio {
				t.mix(e.Audio)
			}
			select {
			case <-ctx.Done():
				return
			case t.events <- e:
			}
		}
	}
}

func (t *tape) mix(caller []byte) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.full = t.full || len(t.mixed)+len(caller) > audio.Bytes(Longest) || t.recorder.held.Load() >= nodeBytes; t.full {
		return
	}
	both := audio.Decode(caller)
	played := min(len(caller), len(t.queued))
	for i, sample := range audio.Decode(t.queued[:played]) {
		both[i] = int16(max(math.MinInt16, min(math.MaxInt16, int(both[i])+int(sample))))
	}
	t.queued, t.mixed = t.queued[played:], append(t.mixed, audio.Encode(both)...)
	t.recorder.held.Add(int64(len(caller)))
}
