package call

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"voiced/internal/audio"
	"voiced/order"
)

const wholeReadBack = items + " " + total + " " + question

func TestInterruptionSilencesTheLineAtOnce(t *testing.T) {
	simulate(t, func(r *rig) {
		r.toReadBack()
		time.Sleep(500 * ms)
		began := time.Now()
		r.say("wait make that two shakes")
		r.line.with(func() {
			if took := r.line.soundAt.Sub(began); took > 200*ms {
				r.Errorf("the reply went on for %v", took)
			}
		})
		r.awaitReply()
		r.wantTurns("that's all", "wait make that two shakes")
	})
}

func TestSpeakerphoneEcho(t *testing.T) {
	for _, c := range []struct {
		lag  int
		down float64
		room float64
	}{{8, 15, 0}, {8, 15, -50}, {2, 20, 0}, {25, 12, 0}} {
		t.Run(fmt.Sprint(c), func(t *testing.T) {
			simulate(t, func(r *rig) {
				r.line.echoLag, r.line.echoGain, r.line.room = c.lag, amplitude(-c.down), c.room
				r.toReadBack()
				r.awaitReply()
				time.Sleep(3 * time.Second)
				r.wantTurns("that's all")
				if r.clears() > 0 {
					r.Errorf("the echo interrupted: %q", r.played())
				}
				r.say("that's all")
				r.awaitWord("pickles")
				r.utter(r.sounds.make("stop that is wrong", -12, 260*ms))
				r.awaitReply()
				if turns := r.turns(); len(turns) != 3 || !strings.HasSuffix(turns[2], "stop that is wrong") {
					r.Errorf("turns %q: want the caller heard over the echo", turns)
				}
			})
		})
	}
}

func TestEchoThatStartsAtTheLastWordIsNoConsent(t *testing.T) {
	simulate(t, func(r *rig) {
		r.toReadBack()
		r.awaitWord("right?")
		r.line.with(func() { r.line.echoLag, r.line.echoGain = 1, amplitude(-10) })
		time.Sleep(5 * time.Second)
		r.wantTurns("that's all")
	})
}

func TestCoughBeforeAReply(t *testing.T) {
	for gap := 100 * ms; gap < 700*ms; gap += 60 * ms {
		simulate(t, func(r *rig) {
			r.answer()
			r.say("a cheeseburger")
			time.Sleep(gap)
			r.cough()
			r.awaitReply()
			r.wantTurns("a cheeseburger")
			r.wantPlayed("I have added that to your order. Anything else?")
		})
	}
}

func TestCoughResumesFromTheStartOfThePhrase(t *testing.T) {
	simulate(t, func(r *rig) {
		r.toReadBack()
		r.awaitWord("twelve")
		r.cough()
		r.awaitReply()
		r.wantPlayed("side, for twelve " + total + " " + question)
		r.say("yes")
		r.awaitReply()
		r.wantTurns("that's all", "yes/v")
	})
}

func TestBackchannelsNeverConfirm(t *testing.T) {
	simulate(t, func(r *rig) {
		r.toReadBack()
		for _, words := range []string{"mm-hm", "mm-hm", "mm-hm", "okay"} {
			time.Sleep(1500 * ms)
			r.say(words)
		}
		r.awaitReply()
		r.wantPlayed(wholeReadBack)
		time.Sleep(5 * time.Second)
		r.wantTurns("that's all")
	})
}

func TestAHesitationDoesNotEndTheReply(t *testing.T) {
	simulate(t, func(r *rig) {
		r.toReadBack()
		r.say("um")
		r.awaitReply()
		r.wantPlayed(wholeReadBack)
		r.wantTurns("that's all")
	})
}

func TestConsentIsDecidedWhenSpeechBegins(t *testing.T) {
	for _, c := range []struct{ at, say, want string }{
		{"pickles", "yes", "yes"},
		{"cents.", "yes", "yes"}, // it ends after the total has played
		{"Is", "yes", "yes/v"},
		{"right?", "yeah", "yeah/v"},
	} {
		simulate(t, func(r *rig) {
			r.toReadBack()
			r.awaitWord(c.at)
			time.Sleep(140 * ms)
			r.say(c.say)
			time.Sleep(time.Second)
			r.wantTurns("that's all", c.want)
		})
	}
}

func TestANewReadBackClearsConsent(t *testing.T) {
	simulate(t, func(r *rig) {
		r.toReadBack()
		r.awaitReply()
		r.say("that's all")
		r.awaitWord("pickles")
		r.press("1")
		r.wantTurns("that's all", "that's all/v", "1")
	})
}

func TestEveryYesCountsAsFast(t *testing.T) {
	for _, c := range []struct {
		word   string
		level  float64
		length time.Duration
		// unsent is how long it may wait to go to the recogniser, if the detector takes it for silence.
		unsent time.Duration
	}{{"yes", -18, 140 * ms, 0}, {"yeah", -18, 260 * ms, 0}, {"yes", -60, 260 * ms, quietBatch}} {
		simulate(t, func(r *rig) {
			r.toReadBack()
			r.awaitReply()
			r.utter(r.sounds.make(c.word, c.level, c.length))
			r.awaitReply()
			r.wantTurns("that's all", c.word+"/v")
			r.wantTaken(200*ms, 320*ms+sttDelay+c.unsent)
		})
	}
}

func TestTheWaitFollowsTheWords(t *testing.T) {
	for _, c := range []struct {
		words    string
		patience float64
		want     time.Duration
	}{{"a cheeseburger", 0, 280 * ms}, {"fries maybe", 0, 700 * ms}, {"a large pizza with", 0, 2 * time.Second}, {"a cheeseburger", 2, 400 * ms}} {
		simulate(t, func(r *rig) {
			r.cfg.Patience = c.patience
			r.answer()
			r.say(c.words)
			r.awaitReply()
			r.wantTaken(c.want-40*ms, c.want+40*ms)
		})
	}
}

func TestTheWaitFollowsTheCallersRhythm(t *testing.T) {
	for pause, want := range map[time.Duration]time.Duration{0: waitListing, 160 * ms: 260 * ms, 400 * ms: waitListingMost, time.Second: waitListing} {
		simulate(t, func(r *rig) {
			r.stt.endpoint = 80 * ms // so that the words are there in time
			r.answer()
			r.say("a pizza with")
			time.Sleep(pause)
			r.say("olives")
			r.awaitReply()
			r.wantTaken(want-40*ms, want+40*ms)
		})
	}
}

func TestAudioGoesToTheRecogniserInBatchesButAWordsEndAtOnce(t *testing.T) {
	simulate(t, func(r *rig) {
		r.answer()
		writes := func(during func()) (n int) {
			r.stt.with(func() { n = -r.stt.writes })
			during()
			r.stt.with(func() { n += r.stt.writes })
			return n
		}
		if n := writes(func() { time.Sleep(10 * quietBatch) }); n < 9 || n > 11 {
			r.Errorf("%d writes for ten batches of silence", n)
		}
		r.say("a cheeseburger and fries")
		time.Sleep(2 * audio.FrameTime)
		r.stt.with(func() {
			if words := r.stt.streams[0].words; len(words) != 4 || r.stt.streams[0].pos == words[3].End {
				r.Errorf("two frames after the speech, the recogniser has %v, up to %v", words, r.stt.streams[0].pos)
			}
		})
	})
}

func TestPausesInsideATurn(t *testing.T) {
	for _, c := range []struct {
		parts []string
		pause time.Duration
	}{
		{[]string{"a large pizza with", "um", "olives"}, time.Second},
		{[]string{"4 1 5", "5 5 5", "0 1 2 3"}, 900 * ms},
		{[]string{"a cheeseburger", "and fries"}, 180 * ms},
		{[]string{"a burger with", "bacon", "and fries"}, 320 * ms},
	} {
		simulate(t, func(r *rig) {
			r.answer()
			for _, part := range c.parts {
				r.wantPlayed(greeting)
				r.say(part)
				time.Sleep(c.pause)
			}
			r.awaitReply()
			r.wantTurns(strings.Join(c.parts, " "))
		})
	}
}

func TestNoiseThatCouldHideASyllableLengthensTheWait(t *testing.T) {
	for room, want := range map[float64]time.Duration{-62: flushAfter + sttDelay, -38: waitListing + maskedWait} {
		simulate(t, func(r *rig) {
			r.line.room = room
			r.answer()
			r.say("a cheeseburger")
			r.awaitReply()
			r.wantTaken(want-60*ms, want+40*ms)
		})
	}
}

func TestACallerWhoWasCutOffGetsMoreTime(t *testing.T) {
	simulate(t, func(r *rig) {
		r.answer()
		r.say("a cheeseburger")
		time.Sleep(time.Second)
		r.say("no onions")
		r.awaitReply()
		r.say("a shake")
		time.Sleep(440 * ms)
		r.say("and fries")
		r.awaitReply()
		r.wantTurns("a cheeseburger", "no onions", "a shake and fries")
	})
}

func TestNewsIsNotLostToAnInterruption(t *testing.T) {
	simulate(t, func(r *rig) {
		r.answer()
		r.say("sushi")
		time.Sleep(500 * ms)
		r.say("and fries")
		r.awaitReply()
		r.wantPlayed("Sorry, we have no sushi. Okay. I have added that to your order. Anything else?")
		r.say("that's all")
		r.awaitReply()
		r.say("yes")
		r.awaitWord("Your")
		r.say("bye")
		r.wantEnding(10*time.Second, order.EndGoodbye)
		r.wantPlayed("Your order is number twelve. " + goodbye)
	})
}

func TestAFinalThatNeverComes(t *testing.T) {
	simulate(t, func(r *rig) {
		r.stt.noFinals = true
		r.answer()
		r.say("two large fries")
		r.awaitReply()
		r.wantTaken(time.Second, 2500*ms)
		r.say("a shake")
		r.awaitReply()
		r.wantTurns("two large fries", "a shake")
	})
}

func TestFramesStopInMidWord(t *testing.T) {
	simulate(t, func(r *rig) {
		r.answer()
		r.utter(r.sounds.make("two shakes", -18, 400*ms)[:30*160])
		r.line.with(func() { r.line.stalled = true })
		r.awaitReply()
		r.wantTaken(300*ms, 800*ms)
		r.line.with(func() { r.line.stalled = false })
		time.Sleep(100 * ms)
		r.say("and fries")
		r.awaitReply()
		r.wantTurns("two shakes", "and fries")
	})
}

func TestTheRecogniserIsReplaced(t *testing.T) {
	for name, fault := range map[string]func(*fakeStream){
		"closed": func(s *fakeStream) { s.end(errors.New("close 1011")) },
		"mute":   func(s *fakeStream) { s.silent = true },
	} {
		t.Run(name, func(t *testing.T) {
			simulate(t, func(r *rig) {
				r.answer()
				r.say("a cheeseburger")
				r.awaitReply()
				time.AfterFunc(600*ms, func() { r.stt.with(func() { fault(r.stt.streams[0]) }) })
				r.say("two large fries and a shake")
				r.awaitReply()
				r.say("a salad")
				r.awaitReply()
				r.wantTurns("a cheeseburger", "two large fries and a shake", "a salad")
			})
		})
	}
}

func TestTwentyInterruptions(t *testing.T) {
	simulate(t, func(r *rig) {
		r.answer()
		for range 20 {
			r.say("that's all")
			r.awaitWord("That")
		}
		r.say("a shake")
		r.awaitReply()
		if played := r.played(); strings.Contains(played, "pickles") || strings.Contains(played, "dollars") {
			r.Errorf("audio of a dropped reply was played: %q", played)
		}
		r.wantPlayed("Okay. I have added that to your order. Anything else?")
	})
}

func TestHangUpAtEachMomentOfPlacing(t *testing.T) {
	const saying = 260 * ms
	for at := -saying - 200*ms; at < 2*time.Second; at += 70 * ms {
		simulate(t, func(r *rig) {
			r.script.delay = 700 * ms
			r.toReadBack()
			r.awaitReply()
			time.AfterFunc(time.Second+saying+at, r.line.hangUp)
			time.Sleep(time.Second)
			r.say("yes")
			r.wantEnding(4*time.Second, order.EndHangup)
			if n := len(r.script.tickets); at <= 0 && n != 0 || at >= 100*ms && n != 1 {
				r.Errorf("a hang-up %v after the yes left %d tickets", at, n)
			}
		})
	}
}

func TestYesButNoOnions(t *testing.T) {
	for pause := 100 * ms; pause < 1500*ms; pause += 100 * ms {
		simulate(t, func(r *rig) {
			r.script.delay = 200 * ms
			r.toReadBack()
			r.awaitReply()
			r.say("yes")
			time.Sleep(pause)
			r.say("but no onions")
			r.awaitReply()
			r.wantPlayed(wholeReadBack)
			turns := r.turns()[1:]
			if !slices.Equal(turns, []string{"yes but no onions/v"}) && !slices.Equal(turns, []string{"yes/v", "but no onions/v"}) {
				r.Errorf("after a pause of %v: turns %q", pause, turns)
			}
			if strings.Contains(r.played(), "twelve. Okay.") {
				r.Errorf("the order was announced after it had changed: %q", r.played())
			}
		})
	}
}

func TestAGuessHasNoEffect(t *testing.T) {
	simulate(t, func(r *rig) {
		r.full = true
		r.answer()
		r.utter(append(r.sounds.make("bye", -18, 1200*ms), r.sounds.make("the way add fries", -18, 260*ms)...))
		r.awaitReply()
		r.wantTurns("bye the way add fries")
		if !slices.Contains(r.captions(), "bye…") {
			r.Errorf("captions %q: want the guess among them", r.captions())
		}
	})
}

func TestTheGoodbyeIsHeardInFull(t *testing.T) {
	simulate(t, func(r *rig) {
		r.answer()
		r.say("bye")
		r.awaitWord("Thanks")
		r.say("see you later")
		r.wantEnding(3*time.Second, order.EndGoodbye)
		r.wantPlayed("get you? " + goodbye)
		r.wantTurns("bye")
	})
}

func TestNoiseThatNeverStops(t *testing.T) {
	simulate(t, func(r *rig) {
		r.answer()
		r.say("that's all")
		r.line.with(func() {
			for range 150 {
				r.line.speech = append(r.line.speech, r.sounds.make("", -20, 200*ms)...)
			}
		})
		began := time.Now()
		r.awaitReply()
		r.wantTurns("that's all")
		r.wantPlayed(wholeReadBack)
		if took := time.Since(began); took > 15*time.Second {
			r.Errorf("the read-back ended after %v", took)
		}
	})
}
