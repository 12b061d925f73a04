package call

import (
	"slices"
	"strings"
	"testing"
	"time"

	"voiced/order"
	"voiced/telephony"
)

const (
	plain    = "1 CHEESEBURGER"
	noOnions = "1 CHEESEBURGER (no onions)"
)

// sayParts speaks over the greeting, with a pause between the parts.
func (r *rig) sayParts(pause time.Duration, parts ...string) {
	r.Helper()
	r.hire(diner)
	r.dial()
	r.awaitWord("automated")
	for _, part := range parts {
		r.say(part)
		time.Sleep(pause)
	}
	r.settle()
}

func TestACheeseburgerAndThenNoOnions(t *testing.T) {
	for _, pause := range []time.Duration{300 * ms, time.Second, 1500 * ms, 5 * time.Second} {
		simulate(t, func(r *rig) {
			r.sayParts(pause, "a cheeseburger", "no onions")
			r.wantCart(noOnions)
		})
	}
}

func TestATurnCutAtAnyWordGivesTheSameCart(t *testing.T) {
	words := strings.Fields("two grilled chicken sandwiches no lettuce and a lemonade large")
	var want string
	simulate(t, func(r *rig) {
		r.sayParts(0, strings.Join(words, " "))
		if want = r.agent.cart(); strings.Count(want, "+") != 1 {
			r.Fatalf("the unbroken turn gave %s", want)
		}
	})
	for cut := 1; cut < len(words); cut++ {
		simulate(t, func(r *rig) {
			r.sayParts(time.Second, strings.Join(words[:cut], " ")+".", strings.Join(words[cut:], " "))
			r.wantCart(want)
		})
	}
}

func TestGoingOnAtAnyMomentLosesNothing(t *testing.T) {
	for pause := 200 * ms; pause < 1500*ms; pause += 130 * ms {
		simulate(t, func(r *rig) {
			r.sayParts(pause, "a cheeseburger with no onions,", "and a large lemonade")
			r.wantCart(noOnions + " + 1 LEMONADE (large)")
		})
	}
}

func TestWhatWasSaidOfHalfATurnIsNotRepeated(t *testing.T) {
	simulate(t, func(r *rig) {
		r.sayParts(900*ms, "a brownie and a zorblax", "scratch that")
		if n := strings.Count(r.played(), "zorblax"); r.agent.heard() != 2 || n > strings.Count(r.agent.Records[2].Reply.Text, "zorblax") {
			r.Errorf("%d turns; played %q", r.agent.heard(), r.played())
		}
	})
}

func TestAWordOverAReplyIsNotLost(t *testing.T) {
	simulate(t, func(r *rig) {
		r.orders()
		r.awaitWord("total")
		before := r.agent.heard()
		r.say("without")
		r.settle()
		if r.agent.heard() != before+1 {
			r.Errorf("the word got no answer: %q", r.played())
		}
	})
}

func TestAHangUpOrInterruptionAtEachStepOfPlacing(t *testing.T) {
	const saying = 260 * ms
	for _, after := range []time.Duration{-300 * ms, -100 * ms, 100 * ms, 250 * ms, 400 * ms, 900 * ms, 1100 * ms, 3 * time.Second} {
		simulate(t, func(r *rig) {
			r.orders()
			r.awaitReply()
			r.agent.with(func() { r.agent.commit = 700 * ms })
			time.AfterFunc(time.Second+saying+after, r.line.hangUp)
			time.Sleep(time.Second)
			r.say("yes")
			r.awaitEnd(5 * time.Second)
			if got := r.placed(); after < 0 && len(got) > 0 || after > 0 && !slices.Equal(got, []string{plain}) {
				r.Errorf("a hang-up %v after the yes placed %q", after, got)
			}
		})
		if after < 0 {
			continue
		}
		simulate(t, func(r *rig) {
			r.orders()
			r.awaitReply()
			r.agent.with(func() { r.agent.commit = 700 * ms })
			r.say("yes")
			time.Sleep(after)
			r.say("yes please")
			r.settle()
			if got := r.placed(); !slices.Equal(got, []string{plain}) || !strings.Contains(r.played(), "number is one") {
				r.Errorf("a second yes after %v placed %q; played %q", after, got, r.played())
			}
		})
	}
}

func TestAHangUpAtEachTransitionBeforeTheYes(t *testing.T) {
	turns := []string{"a lemonade", "large", "that's all", "Lee"}
	for n := range turns {
		for _, after := range []time.Duration{100 * ms, 285 * ms, 700 * ms} {
			simulate(t, func(r *rig) {
				r.hire(diner)
				r.dial()
				for _, words := range turns[:n] {
					r.write(words)
				}
				r.awaitReply()
				r.say(turns[n])
				time.Sleep(after)
				r.line.hangUp()
				r.awaitEnd(time.Second)
				if got := r.placed(); len(got) > 0 || r.agent.State().Ending != order.EndHangup {
					r.Errorf("a hang-up %v after %q placed %q, and ended as %q", after, turns[n], got, r.agent.State().Ending)
				}
			})
		}
	}
}

func TestYesButNoOnionsRevisesOneOrder(t *testing.T) {
	for _, pause := range []time.Duration{100 * ms, 400 * ms, time.Second} {
		simulate(t, func(r *rig) {
			held := 0
			r.cfg.OnSpeech = func() { r.agent.with(func() { held = len(r.agent.placements) }) }
			r.orders()
			r.awaitReply()
			r.say("yes")
			time.Sleep(pause)
			r.say("but no onions")
			r.settle()
			if !strings.Contains(r.played(), "cheeseburger with no onions. Your total") {
				r.Errorf("there was no new read-back: %q", r.played())
			}
			r.agent.with(func() {
				if held != len(r.agent.placements) {
					r.Error("nothing held the first ticket back")
				}
			})
			r.say("yes")
			r.settle()
			if got := r.placed(); !slices.Equal(got, []string{noOnions}) && !slices.Equal(got, []string{plain, noOnions}) {
				r.Errorf("after a pause of %v the kitchen got %q", pause, got)
			}
		})
	}
}

func TestAnEagerGoodbyeThatIsResumedEndsNothing(t *testing.T) {
	for _, pause := range []time.Duration{400 * ms, 1700 * ms} {
		simulate(t, func(r *rig) {
			r.stt.flux = 2 * time.Second
			r.hire(diner)
			r.answer()
			r.say("goodbye")
			time.Sleep(pause)
			r.agent.with(func() {
				if !slices.Contains(r.agent.warmed, "goodbye") || r.agent.turns > 0 {
					r.Errorf("the eager event warmed %q, and made %d turns", r.agent.warmed, r.agent.turns)
				}
			})
			r.say("oh wait I want a cheeseburger")
			r.settle()
			r.wantCart(plain)
			r.stt.with(func() {
				if ending := r.agent.State().Ending; ending != "" || r.agent.heard() != 1 || len(r.stt.streams) != 1 {
					r.Errorf("ending %q after %d turns on %d streams", ending, r.agent.heard(), len(r.stt.streams))
				}
			})
		})
	}
}

func TestARecogniserThatNeverEndsTheTurn(t *testing.T) {
	simulate(t, func(r *rig) {
		r.stt.flux = time.Hour
		r.answer()
		r.say("a shake")
		r.awaitReply()
		r.wantTaken(muteAfter, muteAfter+time.Second)
		r.wantTurns("a shake")
	})
}

func TestAFaintCallerOverTheGreetingIsNotTakenForEcho(t *testing.T) {
	simulate(t, func(r *rig) {
		r.line.room = -50
		r.dial()
		r.awaitWord("this")
		r.utter(r.sounds.make("two large fries", -34, 260*ms))
		r.settle()
		r.wantTurns("two large fries")
	})
}

func TestLongSpeechDoesNotBecomeTheNoiseFloor(t *testing.T) {
	simulate(t, func(r *rig) {
		words := strings.Repeat("a shake and ", 15) + "fries"
		r.answer()
		r.say(words)
		r.awaitReply()
		r.wantTurns(words)
		r.wantTaken(flushAfter, flushAfter+sttDelay+40*ms)
	})
}

func TestSpeechThatTheRecogniserLostIsNotPassedOver(t *testing.T) {
	goMute := func(r *rig) { r.stt.with(func() { r.stt.mute, r.stt.streams[0].silent = true, true }) }
	for _, heard := range []string{"a cheeseburger with no onions,", ""} {
		simulate(t, func(r *rig) {
			r.hire(diner)
			r.answer()
			if heard != "" {
				r.say(heard)
				time.Sleep(400 * ms)
			}
			goMute(r)
			r.say("and a large lemonade")
			r.awaitReply()
			r.Log(r.played())
			if !strings.Contains(r.played(), "catch") {
				r.Errorf("nothing was said of the loss: %q", r.played())
			}
		})
	}
	simulate(t, func(r *rig) {
		r.orders()
		r.awaitReply()
		r.say("yes,")
		time.Sleep(400 * ms)
		goMute(r)
		r.say("but no onions")
		r.awaitReply()
		if got := r.placed(); len(got) > 0 {
			r.Errorf("half of an answer placed %q", got)
		}
	})
}

func TestAHoldIsNeitherSilenceNorConsent(t *testing.T) {
	hold := func(r *rig) {
		r.line.send(telephony.Event{Kind: telephony.Held})
		time.Sleep(100 * ms)
		before := r.played()
		time.Sleep(45 * time.Second)
		if r.played() != before || r.agent.State().Ending != "" {
			r.Errorf("on hold the call went on: %q", r.played())
		}
		r.line.send(telephony.Event{Kind: telephony.Retrieved})
	}
	simulate(t, func(r *rig) {
		r.orders()
		hold(r)
		r.say("yes")
		r.awaitReply()
		hold(r)
		if got := r.placed(); len(got) > 0 {
			r.Errorf("a read-back that was held placed %q", got)
		}
		r.say("yes")
		r.awaitReply()
		if got := r.placed(); !slices.Equal(got, []string{plain}) {
			r.Errorf("after the whole read-back, the yes placed %q", got)
		}
	})
}

func TestAReadBackWhoseMarksNeverComeGivesNoConsent(t *testing.T) {
	simulate(t, func(r *rig) {
		r.line.noMarks = true
		r.orders()
		r.awaitReply()
		time.Sleep(markGrace + time.Second)
		r.say("yes")
		r.awaitReply()
		if got := r.placed(); len(got) > 0 {
			r.Errorf("it placed %q", got)
		}
	})
}

func TestAReplyStartsWithContent(t *testing.T) {
	const head, count = "Two cheeseburgers.", "Two,"
	for name, c := range map[string]struct {
		cold  []string
		delay time.Duration
		want  string
		gap   time.Duration
	}{
		"its head is cached": {nil, time.Second, "Two cheeseburgers. with no onions. Anything else?", 0},
		"only its count is":  {[]string{head}, time.Second, "Two, cheeseburgers with no onions. Anything else?", 0},
		"the voice is quick": {[]string{head, count}, ttsDelay, "Two cheeseburgers. with no onions. Anything else?", ttsDelay},
		"the voice is slow":  {[]string{head, count}, time.Second, "Sure. Two cheeseburgers. with no onions. Anything else?", fillAfter},
	} {
		t.Run(name, func(t *testing.T) {
			simulate(t, func(r *rig) {
				var timing Timing
				r.cfg.OnTurn = func(t Timing) { r.line.with(func() { timing = t }) }
				r.hire(diner)
				r.voice.delay = c.delay
				r.voice.warmed = slices.DeleteFunc(r.voice.warmed, func(text string) bool { return slices.Contains(c.cold, text) })
				r.answer()
				r.say("two cheeseburgers with no onions")
				r.settle()
				if played := r.played(); !strings.HasSuffix(played, "get you? "+c.want) {
					r.Errorf("played %q, want %q", played, c.want)
				}
				r.line.with(func() {
					if timing.Voice < c.gap || timing.Voice > c.gap+20*ms {
						r.Errorf("the first sound took %v, want %v", timing.Voice, c.gap)
					}
				})
			})
		})
	}
}
