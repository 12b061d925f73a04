package call

import (
	"context"
	"errors"
	"io"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"voiced/internal/dialog"
	"voiced/internal/failover"
	"voiced/internal/voice"
	"voiced/stt"
	"voiced/tts"
)

func TestTheSecondRecogniserGetsTheUnheardAudio(t *testing.T) {
	for name, fault := range map[string]func(*fakeRecognizer){
		"closed": func(f *fakeRecognizer) { f.streams[0].end(errors.New("close 1011")) },
		"mute":   func(f *fakeRecognizer) { f.mute, f.streams[0].silent = true, true },
	} {
		t.Run(name, func(t *testing.T) {
			simulate(t, func(r *rig) {
				second := &fakeRecognizer{sounds: r.sounds, delay: sttDelay}
				pair := failover.NewRecognizer(r.stt, second, r.cfg.Log)
				defer pair.Close()
				r.cfg.Recognizer = pair
				r.answer()
				time.AfterFunc(600*ms, func() { r.stt.with(func() { fault(r.stt) }) })
				r.say("two large fries and a shake")
				r.awaitReply()
				r.wantTurns("two large fries and a shake")
				second.with(func() {
					if len(second.streams) != 1 {
						r.Errorf("the second recogniser had %d streams", len(second.streams))
					}
				})
			})
		})
	}
}

// hung is a recogniser that takes connections and never answers them, until it is mended.
type hung struct {
	stt.Recognizer
	mended atomic.Bool
}

func (h *hung) Open(ctx context.Context, opts stt.Options) (stt.Stream, error) {
	if h.mended.Load() {
		return h.Recognizer.Open(ctx, opts)
	}
	return nil, sleep(ctx, time.Hour)
}

func TestOnlyOneCallWaitsForADeadRecogniser(t *testing.T) {
	simulate(t, func(r *rig) {
		first, second := &hung{Recognizer: r.stt}, &fakeRecognizer{sounds: r.sounds}
		pair := failover.NewRecognizer(first, second, r.cfg.Log)
		defer pair.Close()
		open := func(wantWait time.Duration, wantOnSecond int) {
			r.Helper()
			began := time.Now()
			s, err := pair.Open(r.Context(), stt.Options{})
			if err != nil || time.Since(began) != wantWait || len(second.streams) != wantOnSecond {
				r.Fatalf("got %v after %v, with %d streams on the second", err, time.Since(began), len(second.streams))
			}
			_ = s.Close()
			time.Sleep(time.Minute)
		}
		open(2*time.Second, 1)
		open(0, 2)
		first.mended.Store(true)
		time.Sleep(time.Minute)
		open(0, 2)
		open(0, 2)
		r.dial()
	})
}

// synthesizer is a fakeVoice as a service.
type synthesizer struct {
	*fakeVoice
	name string
	made atomic.Int32
}

func (s *synthesizer) Voice() string { return s.name }

func (s *synthesizer) Synthesize(ctx context.Context, w io.Writer, req tts.Request) error {
	s.made.Add(1)
	return s.Say(ctx, dialog.Phrase{Text: req.Text}, func(audio []byte) { _, _ = w.Write(audio) })
}

func TestTheSecondVoiceFinishesTheReply(t *testing.T) {
	for name, fault := range map[string]func(*fakeVoice, bool){
		"breaks off": func(v *fakeVoice, on bool) { v.failures = map[bool]int{true: 1000}[on] },
		"hangs":      func(v *fakeVoice, on bool) { v.hangs = on },
	} {
		t.Run(name, func(t *testing.T) {
			simulate(t, func(r *rig) {
				setFault := func(on bool) {
					r.voice.mu.Lock()
					defer r.voice.mu.Unlock()
					fault(r.voice, on)
				}
				spare := &synthesizer{fakeVoice: &fakeVoice{sounds: r.sounds}, name: "second"}
				first, second := voice.New(&synthesizer{fakeVoice: r.voice, name: "first"}, voice.Config{}), voice.New(spare, voice.Config{})
				pair := failover.NewVoice(first, second, r.cfg.Log)
				defer first.Close()
				defer second.Close()
				defer pair.Close()
				r.cfg.Voice = pair
				r.answer()

				setFault(true)
				r.say("that's all")
				r.awaitReply()
				r.wantPlayed(wholeReadBack)
				if first.Cached(total) != nil || second.Cached(total) == nil {
					r.Error("the audio was not kept under the voice that made it")
				}
				r.say("delivery")
				r.awaitWord("What")
				if took := time.Since(r.spokeAt); took > 500*ms {
					r.Errorf("the next reply took %v", took)
				}

				setFault(false)
				r.write("hold on")
				time.Sleep(30 * time.Second)
				made := spare.made.Load()
				r.say("sushi")
				r.awaitReply()
				if spare.made.Load() != made || !slices.Contains(r.turns(), "sushi/v") {
					r.Error("the first voice was not taken back")
				}
			})
		})
	}
}
