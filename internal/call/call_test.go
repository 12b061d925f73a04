package call

import (
	"bytes"
	"log/slog"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"voiced/internal/voice"
	"voiced/order"
	"voiced/telephony"
)

// captions ends each partial one with an ellipsis.
func (r *rig) captions() (texts []string) {
	r.line.with(func() {
		for _, u := range r.line.updates {
			switch {
			case u.Cart != nil:
				texts = append(texts, "cart "+u.Cart.Total)
			case u.Caption.Partial:
				texts = append(texts, u.Caption.Text+"…")
			default:
				texts = append(texts, u.Caption.Text)
			}
		}
	})
	return texts
}

func (l *fakeLine) playedApology(transfer bool) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	clip := voice.Apology(transfer).Audio
	return len(clip) > 8000 && bytes.Contains(bytes.Join(l.out, nil), clip[:len(clip)/160*160])
}

func TestTypedTurnsNeedNoAudioOrRecogniser(t *testing.T) {
	simulate(t, func(r *rig) {
		r.full, r.line.stalled, r.stt.down = true, true, true
		r.answer()
		time.Sleep(30 * time.Second)
		r.write(" fries ")
		r.awaitReply()
		want := []string{greeting, "cart ", "fries", "Okay. I have added that to your order. Anything else?", "cart 1"}
		if got := r.captions(); !slices.Equal(got, want) {
			r.Errorf("shown %q, want %q", got, want)
		}
		r.write("that's all")
		r.awaitWord("pickles")
		r.write("yes")
		r.awaitReply()
		r.write("yes")
		r.awaitReply()
		r.wantTurns("fries", "that's all", "yes", "yes/v")
	})
}

func TestKeys(t *testing.T) {
	simulate(t, func(r *rig) {
		r.answer()
		r.press("#*")
		r.say("delivery")
		r.awaitWord("your")
		r.press("99*4155550123#")
		r.awaitReply()
		r.say("delivery")
		r.awaitReply()
		r.press("5550123")
		r.awaitReply()
		r.press("2")
		r.wantTurns("delivery", "4155550123", "delivery", "5550123", "2")
	})
}

func TestSilence(t *testing.T) {
	simulate(t, func(r *rig) {
		r.answer()
		r.say("hold on")
		r.awaitReply()
		time.Sleep(30 * time.Second)
		r.cough()
		time.Sleep(29 * time.Second)
		r.wantPlayed("Take your time.")
		r.wantEnding(25*time.Second, order.EndSilence)
		r.wantPlayed("Are you still there? Are you still there? " + goodbye)
		r.wantTurns("hold on")
	})
}

func TestAnAnswerWithNoWordsIsAskedForAgainSoon(t *testing.T) {
	simulate(t, func(r *rig) {
		mumble := func() { r.utter(r.sounds.make("", -18, 600*ms)) }
		prompts := func() int { return strings.Count(r.played(), "still there") }
		r.answer()
		time.Sleep(500 * ms)
		r.cough()
		time.Sleep(3 * time.Second)
		if prompts() != 0 {
			r.Errorf("a cough got %q", r.played())
		}
		r.say("fries")
		r.awaitReply()
		time.Sleep(500 * ms)
		mumble()
		time.Sleep(3500 * ms)
		if prompts() != 1 {
			r.Errorf("a mumble got %q", r.played())
		}
		mumble()
		time.Sleep(3500 * ms)
		if prompts() != 1 {
			r.Errorf("the second prompt came early: %q", r.played())
		}
		r.wantTurns("fries")
	})
}

func TestTransfer(t *testing.T) {
	for _, refuse := range []bool{false, true} {
		simulate(t, func(r *rig) {
			r.full, r.line.refuse = true, refuse
			r.answer()
			r.press("0")
			r.wantEnding(10*time.Second, order.EndHandoff)
			if refuse {
				r.wantPlayed("Putting you through. " + textNoTransfer)
			} else if !slices.Equal(r.line.transfers, []string{"+15550100"}) {
				r.Errorf("transfers %q", r.line.transfers)
			}
		})
	}
}

func TestFailuresEndInTheApology(t *testing.T) {
	for name, fail := range map[string]func(*rig){
		"dialog error": func(r *rig) { r.answer(); r.say("fail") },
		"dialog panic": func(r *rig) { r.answer(); r.say("panic") },
		"Weigh panic":  func(r *rig) { r.answer(); r.say("explode") },
		"dialog stuck": func(r *rig) { r.script.delay = time.Hour; r.dial() },
		"no voice":     func(r *rig) { r.voice.failures = 100; r.dial() },
		"mute voice":   func(r *rig) { r.voice.hangs = true; r.dial() },
		"no ear":       func(r *rig) { r.stt.down = true; r.dial() },
		"server stops": func(r *rig) { r.answer(); r.stop() },
		"mute ear": func(r *rig) {
			r.stt.mute = true
			r.answer()
			r.say("a shake")
			r.awaitReply()
			r.say("a shake")
		},
	} {
		for _, staffed := range []bool{false, true} {
			t.Run(name, func(t *testing.T) {
				simulate(t, func(r *rig) {
					r.full, r.cfg.StaffNumber = staffed, "+15550199"
					fail(r)
					r.wantEnding(30*time.Second, order.EndFault)
					if !r.line.playedApology(staffed) || slices.Equal(r.line.transfers, []string{"+15550199"}) != staffed {
						r.Errorf("apology %v, transfers %q", r.line.playedApology(staffed), r.line.transfers)
					}
				})
			})
		}
	}
}

func TestApologiseWhenTheTransferFails(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		line := &fakeLine{sounds: newSounds(), events: make(chan telephony.Event, 100), refuse: true}
		go line.run()
		Apologise(t.Context(), fullLine{line}, Config{StaffNumber: "+15550199", Log: slog.New(slog.DiscardHandler)})
		line.hangUp()
		time.Sleep(time.Second)
		if !line.playedApology(true) || !line.playedApology(false) {
			t.Error("want the caller asked to hold, and then to call again")
		}
	})
}

func TestAPhraseThatBreaksOffIsSaidAgain(t *testing.T) {
	simulate(t, func(r *rig) {
		r.voice.failures = 1
		r.answer()
		r.wantPlayed("assistant at the " + greeting)
	})
}

func TestASlowDialogIsNotSilence(t *testing.T) {
	simulate(t, func(r *rig) {
		r.answer()
		r.script.mu.Lock()
		r.script.delay = 5 * time.Second
		r.script.mu.Unlock()
		r.say("fries")
		r.awaitReply()
		r.wantPlayed(textWait + " Okay. I have added that to your order. Anything else?")
	})
}

func TestALineThatReportsNoMarks(t *testing.T) {
	simulate(t, func(r *rig) {
		r.line.noMarks = true
		r.toReadBack()
		r.awaitReply()
		time.Sleep(4 * time.Second)
		r.say("bye")
		r.wantEnding(7*time.Second, order.EndGoodbye)
		r.wantTurns("that's all", "bye")
	})
}

func TestACallIsBounded(t *testing.T) {
	simulate(t, func(r *rig) {
		r.cfg.MaxLength = 8 * time.Second
		r.toReadBack()
		r.wantEnding(20*time.Second, order.EndLimit)
		r.wantPlayed(wholeReadBack + " " + textTooLong)
	})
}

func TestHooks(t *testing.T) {
	simulate(t, func(r *rig) {
		timings, speech := make(chan Timing, 10), make(chan time.Time, 10)
		r.cfg.OnTurn = func(t Timing) { timings <- t }
		r.cfg.OnSpeech = func() { speech <- time.Now() }
		r.answer()
		began := time.Now()
		r.say("fries maybe")
		r.awaitReply()
		if len(timings) != 1 || len(speech) != 2 {
			r.Fatalf("%d timings and %d reports of speech, want 1 and 2", len(timings), len(speech))
		}
		if took := (<-speech).Sub(began); took > 100*ms {
			r.Errorf("speech was reported after %v", took)
		}
		want := Timing{Spoken: true, Recognise: flushAfter + sttDelay, Wait: waitOpen - flushAfter - sttDelay, Dialog: 10 * ms}
		if got := <-timings; got != want {
			r.Errorf("timing %+v, want %+v", got, want)
		}
		r.line.with(func() {
			if gap := r.line.starts[len(r.line.starts)-1].Sub(r.spokeAt); (gap - want.Gap()).Abs() > 40*ms {
				r.Errorf("the caller's gap was %v, and the reported one %v", gap, want.Gap())
			}
		})
	})
}
