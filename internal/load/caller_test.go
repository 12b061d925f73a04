package load

import (
	"bytes"
	"math/rand/v2"
	"testing"
	"time"

	"voiced/internal/audio"
	"voiced/internal/demo"
	"voiced/internal/load/guest"
	"voiced/internal/load/signal"
)

const ms = time.Millisecond

// rig is a caller on a fake clock. The test is their server.
type rig struct {
	*caller
	now  time.Duration
	gone bool
}

// newRig returns a caller who has heard the greeting, and is about to speak.
func newRig(t *testing.T, mix guest.Mix) *rig {
	crowd, err := guest.NewCrowd(demo.Menu(), mix)
	must(t, err)
	for seed := uint64(0); ; seed++ {
		g := crowd.Guest(rand.New(rand.NewPCG(seed, 0)), true)
		first := *g
		if first.Next(""); first.Interrupts() == (mix.Interrupt > 0) {
			r := &rig{caller: newCaller(g, 0, 400*ms)}
			r.reply(0, "What can I get you?")
			return r
		}
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (r *rig) until(done func() bool) {
	for !done() && !r.gone {
		r.now += audio.FrameTime
		r.gone = r.tick(r.now, false) == nil
	}
}

func (r *rig) untilSpeaking() { r.until(func() bool { return r.spoken < len(r.speech) }) }

func (r *rig) untilSaid() {
	r.untilSpeaking()
	r.until(func() bool { return r.spoken == len(r.speech) })
}

// reply has words arrive so long from now.
func (r *rig) reply(after time.Duration, text string) {
	r.ear.play(r.now+after, signal.Voice(nil, text))
}

func length(text string) time.Duration { return audio.Duration(len(signal.Voice(nil, text))) }

func TestGapsAreMeasuredFromTheAudio(t *testing.T) {
	hush := bytes.Repeat([]byte{audio.Silence}, audio.Bytes(100*ms))
	for name, c := range map[string]struct {
		server                  func(*rig)
		sound, content, silence time.Duration
	}{
		"a plain reply":         {func(r *rig) { r.reply(213*ms, "One BLT. Anything else?") }, 213 * ms, 213 * ms, 0},
		"silence is no sound":   {func(r *rig) { r.ear.play(r.now+50*ms, hush); r.reply(60*ms, "What size?") }, 150 * ms, 150 * ms, 0},
		"an opener, and a wait": {func(r *rig) { r.reply(200*ms, "Got it."); r.reply(2000*ms, "What size?") }, 200 * ms, 2000 * ms, 1800*ms - length("Got it.")},
		"content queued behind": {func(r *rig) { r.reply(200*ms, "Okay."); r.reply(210*ms, "What size?") }, 200 * ms, 200*ms + length("Okay."), 0},
		"an opener in a phrase": {func(r *rig) { r.reply(200*ms, "Sure, what size?") }, 200 * ms, 200*ms + 6*60*ms, 0},
		"a plea to wait":        {func(r *rig) { r.reply(0, "One moment, please."); r.reply(3000*ms, "One BLT?") }, 0, 3000 * ms, 3000*ms - length("One moment, please.")},
		"no reply":              {func(*rig) {}, giveUp, giveUp, none},
	} {
		r := newRig(t, guest.Mix{})
		r.untilSaid()
		c.server(r)
		r.untilSpeaking()
		r.leave(r.now)
		if got := r.turns[0]; got.sound != c.sound || got.content != c.content || got.silence != c.silence || got.cutOff || got.unanswered != (name == "no reply") {
			t.Errorf("%s: %+v, want %v, %v and %v", name, got, c.sound, c.content, c.silence)
		}
	}
}

func TestTheTimeToStopEndsWithTheSound(t *testing.T) {
	for _, clears := range []bool{true, false} {
		r := newRig(t, guest.Mix{Interrupt: 1})
		r.untilSaid()
		r.reply(200*ms, "This is a reply that goes on, and on, and on, for much longer than any caller would speak. Anything else?")
		r.untilSpeaking()
		began := r.now
		if clears {
			r.ear.clear(began + 133*ms)
		}
		r.until(func() bool { return r.spoken == len(r.speech) })
		if want := map[bool]time.Duration{true: 133 * ms, false: r.now - began}[clears]; r.current.stop != want || r.current.cutOff {
			t.Errorf("with clear %t: %+v, want a stop of %v", clears, r.current, want)
		}
	}
}

func TestAReplyInAPauseCutsTheCallerOff(t *testing.T) {
	for _, early := range []bool{true, false} {
		r := newRig(t, guest.Mix{Pause: 1})
		r.untilSpeaking()
		if early {
			r.reply(1200*ms, "Sorry?")
		}
		r.untilSaid()
		if r.current.kind != guest.Paused || r.current.cutOff != early {
			t.Errorf("with an early reply %t: %+v", early, r.current)
		}
	}
}

func TestAWordThatBrokeOffIsNoPartOfTheNextReply(t *testing.T) {
	var e ear
	e.play(0, signal.Voice(nil, "Anything")[:10*audio.FrameBytes])
	e.forget(time.Second)
	e.play(2*time.Second, signal.Voice(nil, "One BLT."))
	if at, _ := e.content(); at != 2*time.Second || e.text(time.Hour) != "One BLT." {
		t.Errorf("%q began at %v", e.text(time.Hour), at)
	}
}

func TestMarksReturnWhenPlayedOrCleared(t *testing.T) {
	var e ear
	for _, name := range []string{"first", "second"} {
		e.play(0, make([]byte, audio.Rate))
		e.mark(0, name)
	}
	played := func(at time.Duration) string {
		name, _ := e.played(at)
		return name
	}
	before, at, next := played(999*ms), played(1000*ms), played(1200*ms)
	e.clear(1200 * ms)
	if cleared := played(1200 * ms); before != "" || at != "first" || next != "" || cleared != "second" || e.sounding(1200*ms) {
		t.Errorf("the marks were %q, %q, %q and %q", before, at, next, cleared)
	}
}
