// Package linetest is the suite that every telephony.Line must pass.
package linetest

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"sync"
	"testing"
	"time"

	"voiced/internal/audio"
	"voiced/internal/phone"
	"voiced/telephony"
)

// From is the number that a Dialler calls from.
const From = "+12025550142"

// Patience is how long a test waits for a signal before it fails.
const Patience = 20 * time.Second

// Phone is the caller's side of a call, as phone.Call describes it. Its playback
// is in real time.
type Phone interface {
	Say(ctx context.Context, speech []byte) error
	Press(keys string) error
	Heard() []byte
	Queued(ctx context.Context, mark string) error
	Reply(ctx context.Context) (phone.Reply, error)
	Wait(ctx context.Context) (phone.Ending, error)
	HangUp()
}

// Dialler makes a call on a line that package phone can dial.
type Dialler = func() (*phone.Call, error)

// Server starts a server that runs h, whose context is ctx, and which stops when
// the test ends. It returns the way to call it.
type Server[P Phone] func(ctx context.Context, t *testing.T, h telephony.Handler) func() (P, error)

// Run runs the suite.
func Run[P Phone](t *testing.T, server Server[P]) {
	for _, test := range []struct {
		name string
		run  func(*testing.T, *rig)
	}{
		{"says who called", info},
		{"delivers speech and keys in order", speechAndKeys},
		{"plays audio unchanged, then reports its mark", playback},
		{"never reports a cleared mark", cleared},
		{"does not take a cleared mark for a later one of the same name", reusedName},
		{"closes Events at a hang-up, and leaves the context", callerHangsUp},
		{"hangs up when the handler returns", handlerReturns},
		{"loses nothing while the handler is busy", busyHandler},
		{"is safe for concurrent use", concurrent},
		{"confines a panic to its call", panics},
		{"tells handlers when the server stops", serverStops},
	} {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			test.run(t, newRig(t, server))
		})
	}
}

func info(t *testing.T, r *rig) {
	a, b := r.call().Info(), r.call().Info()
	if a.Kind == "" || a.From != From || a.To == "" && a.Branch == "" || a.ID == "" || a.ID == b.ID {
		t.Errorf("two calls have %+v and %+v", a, b)
	}
}

// pattern is audio with no silence in it, whose bytes show their order.
func pattern(n int) []byte {
	sound := make([]byte, n)
	for i := range sound {
		sound[i] = byte(i % 101)
	}
	return sound
}

func speechAndKeys(t *testing.T, r *rig) {
	c := r.call()
	speech := pattern(5 * audio.FrameBytes)
	must(t, c.phone.Say(r.ctx, speech))
	must(t, c.phone.Press("1*#0"))
	if heard := c.speechUntilKey("1"); !bytes.Equal(heard, speech) {
		t.Errorf("got %d bytes of speech that differ from the %d said", len(heard), len(speech))
	}
	for _, key := range []string{"*", "#", "0"} {
		c.expect(telephony.Key, key)
	}
}

func playback(t *testing.T, r *rig) {
	c := r.call()
	sound := pattern(4321) // Neither one message nor whole frames.
	must(t, c.Mark("idle"))
	must(t, c.Play(sound[:7]))
	must(t, c.Play(nil))
	must(t, c.Play(sound[7:]))
	must(t, c.Mark(`end "<é>#1`))
	c.expect(telephony.Played, "idle")
	c.expect(telephony.Played, `end "<é>#1`)
	if !bytes.Equal(c.phone.Heard(), pattern(len(sound))) || !bytes.Equal(sound, pattern(len(sound))) {
		t.Errorf("at the mark the caller had heard %d bytes, which are not the %d played", len(c.phone.Heard()), len(sound))
	}
}

// interrupt clears a minute of audio, with a mark behind it, that has reached the caller.
func interrupt(t *testing.T, c *call, mark string) {
	must(t, c.Play(pattern(audio.Bytes(time.Minute))))
	must(t, c.Mark(mark))
	must(t, c.phone.Queued(c.rig.ctx, mark))
	must(t, c.Clear())
}

func cleared(t *testing.T, r *rig) {
	c := r.call()
	interrupt(t, c, "dropped")
	must(t, c.Mark("after"))
	c.expect(telephony.Played, "after")
	if heard := audio.Duration(len(c.phone.Heard())); heard >= Patience {
		t.Errorf("the caller heard %v", heard)
	}
}

func reusedName(t *testing.T, r *rig) {
	c := r.call()
	interrupt(t, c, "same")
	again := bytes.Repeat([]byte{200}, audio.Bytes(200*time.Millisecond))
	must(t, c.Play(again))
	must(t, c.Mark("same"))
	must(t, c.Mark("after"))
	c.expect(telephony.Played, "same")
	if !bytes.HasSuffix(c.phone.Heard(), again) {
		t.Error("the mark was reported before its audio had played")
	}
	c.expect(telephony.Played, "after")
}

func callerHangsUp(t *testing.T, r *rig) {
	c := r.call()
	must(t, c.phone.Press("1"))
	c.phone.HangUp()
	c.expect(telephony.Key, "1")
	c.expect(0, "")
	if c.Play(pattern(1)) == nil || c.Mark("m") == nil || c.Clear() == nil {
		t.Error("a line that has ended must say so")
	}
	must(t, c.ctx.Err())
}

func handlerReturns(t *testing.T, r *rig) {
	c := r.call()
	must(t, c.Play(pattern(800)))
	must(t, c.Mark("end"))
	c.expect(telephony.Played, "end")
	c.then(func() {})
	if ending, err := c.phone.Wait(r.ctx); err != nil || ending != (phone.Ending{}) {
		t.Errorf("the call ended with %+v, %v", ending, err)
	}
	if reply, err := c.phone.Reply(r.ctx); err != nil || len(reply.Audio) != 800 {
		t.Errorf("the goodbye had %d bytes, %v", len(reply.Audio), err)
	}
	c.expect(0, "")
}

func busyHandler(t *testing.T, r *rig) {
	c := r.call()
	const presses = 500
	for i := range presses {
		must(t, c.phone.Press(fmt.Sprint(i%10)))
	}
	for i := range presses {
		c.expect(telephony.Key, fmt.Sprint(i%10))
	}
}

func concurrent(t *testing.T, r *rig) {
	c := r.call()
	var wg sync.WaitGroup
	for range 8 {
		wg.Go(func() {
			for range 20 {
				if err := errors.Join(c.Play(pattern(100)), c.Mark("m"), c.Clear()); err != nil {
					t.Error(err)
				}
			}
		})
	}
	wg.Wait()
	must(t, c.Mark("last"))
	for e := c.next(); e.Text != "last"; e = c.next() {
		if e.Kind != telephony.Played {
			t.Fatalf("got %+v", e)
		}
	}
}

func panics(t *testing.T, r *rig) {
	bad, good := r.call(), r.call()
	bad.then(func() { panic("a bug") })
	if ending, err := bad.phone.Wait(r.ctx); r.ctx.Err() != nil || err == nil && ending.Said == "" {
		t.Errorf("the caller was not told of the failure: %+v, %v", ending, err)
	}
	for _, c := range []*call{good, r.call()} {
		must(t, c.Mark("alive"))
		c.expect(telephony.Played, "alive")
	}
}

func serverStops(t *testing.T, r *rig) {
	c := r.call()
	r.stopServer()
	Receive(t, c.ctx.Done())
	// The handler can still say goodbye.
	must(t, c.Play(pattern(160)))
	must(t, c.Mark("end"))
	c.expect(telephony.Played, "end")
}
