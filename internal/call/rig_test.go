package call

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"go.uber.org/goleak"

	"voiced/internal/dialog"
	"voiced/order"
	"voiced/telephony"
)

const (
	greeting = "Hi, this is the automated assistant at the corner diner. What can I get you?"
	items    = "That is one cheeseburger with pickles and two large fries, and one chocolate shake with whipped cream on top, and one garden salad with the dressing on the side,"
	total    = "for twelve dollars and fifty cents."
	question = "Is that right?"
	goodbye  = "Thanks for calling the corner diner, and goodbye."
)

// script is a conversation with just enough sense to take an order.
type script struct {
	mu       sync.Mutex
	delay    time.Duration
	running  bool
	turns    []dialog.Turn
	heardAt  []time.Time
	silences int
	digest   string
	cart     dialog.Cart
	tickets  []string // the digests placed
	endings  []order.Ending
	misuse   []string
}

func says(asked order.QuestionKind, texts ...string) dialog.Reply {
	r := dialog.Reply{Asked: asked}
	for _, text := range texts {
		r.Phrases = append(r.Phrases, dialog.Phrase{Text: text})
	}
	return r
}

func (s *script) work(ctx context.Context, answer func() (dialog.Reply, error)) (dialog.Reply, error) {
	s.mu.Lock()
	if s.running || len(s.endings) > 0 {
		s.misuse = append(s.misuse, "called during another call, or after End")
	}
	s.running = true
	delay := s.delay
	s.mu.Unlock()
	err := sleep(ctx, delay)
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.running = false; err != nil {
		return dialog.Reply{}, err
	}
	reply, err := answer()
	reply.Cart = s.cart
	return reply, err
}

func (s *script) Greet(ctx context.Context) (dialog.Reply, error) {
	return s.work(ctx, func() (dialog.Reply, error) { return says(order.AskOrder, greeting), nil })
}

func (s *script) Silence(ctx context.Context) (dialog.Reply, error) {
	return s.work(ctx, func() (dialog.Reply, error) {
		if s.silences++; s.silences < 3 {
			return says(order.AskOrder, "Are you still there?"), nil
		}
		return then(dialog.HangUp, goodbye), nil
	})
}

func then(action dialog.Action, text string) dialog.Reply {
	r := says("", text)
	r.Then, r.StaffNumber = action, "+15550100"
	return r
}

func (s *script) Hear(ctx context.Context, turn dialog.Turn) (dialog.Reply, error) {
	s.mu.Lock()
	s.turns, s.heardAt = append(s.turns, turn), append(s.heardAt, time.Now())
	s.mu.Unlock()
	return s.work(ctx, func() (dialog.Reply, error) { return s.answer(turn) })
}

func (s *script) answer(turn dialog.Turn) (dialog.Reply, error) {
	switch said := turn.Words + turn.Keys; {
	case slices.Contains([]string{"yes", "yeah", "okay", "mm-hm", "right?", "1"}, said) && s.digest != "":
		if turn.Heard != s.digest {
			return s.readBack(), nil
		}
		s.tickets, s.cart.Number = append(s.tickets, s.digest), 12
		return says(order.AskAfter, "Your order is number twelve.", "Anything else?"), nil
	case said == "that's all" || strings.Contains(said, "but no onions"):
		s.digest, s.cart.Number = s.digest+"v", 0
		return s.readBack(), nil
	case said == "delivery":
		return says(order.AskPhone, "What is your phone number, please?"), nil
	case said == "sushi":
		r := says(order.AskMore, "Sorry, we have no sushi.", "Anything else?")
		r.Unsure = true
		return r, nil
	case said == "hold on":
		return then(dialog.Hold, "Take your time."), nil
	case said == "bye":
		return then(dialog.HangUp, goodbye), nil
	case said == "0":
		return then(dialog.Transfer, "Putting you through."), nil
	case said == "fail":
		return dialog.Reply{}, errors.New("the database is down")
	case said == "panic":
		panic("a bug")
	}
	s.cart.Total = fmt.Sprint(len(s.turns))
	return says(order.AskMore, "Okay.", "I have added that to your order.", "Anything else?"), nil
}

func (s *script) readBack() dialog.Reply {
	r := says(order.AskConfirm, "Okay.", items, total, question)
	r.Phrases[2].ReadBack = s.digest
	return r
}

func (s *script) Weigh(words string) dialog.Completeness {
	fields := strings.Fields(words)
	switch last := fields[len(fields)-1]; {
	case words == "explode":
		panic("a bug")
	case !slices.ContainsFunc(fields, func(w string) bool { return w != "mm-hm" && w != "okay" && w != "yeah" }):
		return dialog.Backchannel
	case last == "with" || last == "um" || isDigit(last) && len(fields) < 10:
		return dialog.Unfinished
	case last == "maybe":
		return dialog.Open
	}
	return dialog.Complete
}

func (s *script) WeighRest(words string) dialog.Completeness { return s.Weigh(words) }

func (s *script) KeyTerms() []string { return nil }

func (s *script) End(ctx context.Context, why order.Ending) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.running || ctx.Err() != nil {
		s.misuse = append(s.misuse, "End during another call, or with a dead context")
	}
	s.endings = append(s.endings, why)
}

// rig is one call on a fake clock.
type rig struct {
	*testing.T
	sounds *sounds
	line   *fakeLine
	full   bool
	stt    *fakeRecognizer
	voice  *fakeVoice
	script *script
	// agent, if set, takes the script's place.
	agent *agent
	cfg   Config
	stop  context.CancelFunc
	done  chan struct{}
	// spokeAt is when the caller's last sound ended.
	spokeAt time.Time
}

// simulate runs a scenario, and then checks what must hold of every call.
func simulate(t *testing.T, scenario func(r *rig)) {
	t.Helper()
	defer goleak.VerifyNone(t, goleak.IgnoreCurrent())
	synctest.Test(t, func(t *testing.T) {
		s := newSounds()
		r := &rig{
			T: t, sounds: s, line: &fakeLine{sounds: s, events: make(chan telephony.Event, 10000)},
			stt: &fakeRecognizer{sounds: s, delay: sttDelay}, voice: &fakeVoice{sounds: s}, script: &script{delay: 10 * ms}, done: make(chan struct{}),
		}
		r.cfg = Config{Recognizer: r.stt, Voice: r.voice, Log: slog.New(slog.NewTextHandler(t.Output(), nil))}
		defer func() {
			r.line.hangUp()
			r.awaitEnd(thinkTimeout + lastWords)
			time.Sleep(time.Second)
			if r.agent != nil {
				r.agent.check(t)
			} else if len(r.script.endings) != 1 || len(r.script.misuse) > 0 {
				t.Errorf("endings %v, misuse %v; want one ending", r.script.endings, r.script.misuse)
			}
		}()
		scenario(r)
	})
}

func (r *rig) dial() {
	var line telephony.Line = r.line
	if r.full {
		line = fullLine{r.line}
	}
	var conv Conversation = r.script
	if r.agent != nil {
		conv = r.agent
	}
	var ctx context.Context
	ctx, r.stop = context.WithCancel(r.Context())
	go r.line.run()
	go func() {
		defer close(r.done)
		Run(ctx, line, conv, r.cfg)
		r.line.hangUp()
	}()
}

// answer dials, and waits out the greeting.
func (r *rig) answer() {
	r.Helper()
	r.dial()
	r.awaitReply()
}

// toReadBack goes as far as the start of the read-back.
func (r *rig) toReadBack() {
	r.Helper()
	r.answer()
	r.say("that's all")
	r.awaitWord("That")
}

func (r *rig) utter(mulaw []byte) {
	r.line.with(func() { r.line.speech = append(r.line.speech, mulaw...) })
	r.await("the caller to finish", func() bool { return len(r.line.speech) == 0 || r.line.closed })
	r.spokeAt = time.Now()
}

func (r *rig) say(words string) { r.utter(r.sounds.make(words, -18, 260*ms)) }
func (r *rig) cough()           { r.utter(r.sounds.make("", -14, 240*ms)) }

func (r *rig) press(keys string) {
	for _, key := range keys {
		r.line.send(telephony.Event{Kind: telephony.Key, Text: string(key)})
		time.Sleep(400 * ms)
	}
}

func (r *rig) write(text string) { r.line.send(telephony.Event{Kind: telephony.Typed, Text: text}) }

// await polls a condition on the line, off the beat of its frames.
func (r *rig) await(what string, ready func() bool) {
	r.Helper()
	for began, ok := time.Now(), false; !ok; r.line.with(func() { ok = ready() }) {
		if time.Since(began) > 90*time.Second {
			r.Fatalf("waited in vain for %s; played %q; turns %q", what, r.played(), r.turns())
		}
		time.Sleep(7 * ms)
	}
}

func (r *rig) awaitReply() {
	r.Helper()
	var seen int
	r.line.with(func() { seen = len(r.line.marks) })
	r.await("the end of a reply", func() bool {
		return slices.ContainsFunc(r.line.marks[seen:], func(m string) bool { return strings.HasPrefix(m, "end") })
	})
}

func (r *rig) awaitWord(word string) {
	r.Helper()
	var seen int
	r.line.with(func() { seen = len(r.line.words) })
	r.await(word, func() bool { return slices.Contains(r.line.words[seen:], word) })
}

func (r *rig) awaitEnd(within time.Duration) {
	r.Helper()
	select {
	case <-r.done:
	case <-time.After(within):
		r.Fatalf("the call is still going after %v", within)
	}
}

func (r *rig) played() (text string) {
	r.line.with(func() { text = strings.Join(r.line.words, " ") })
	return text
}

func (r *rig) clears() (n int) {
	r.line.with(func() { n = r.line.clears })
	return n
}

// turns writes each turn as its words or keys, and then the read-back that it had heard.
func (r *rig) turns() (turns []string) {
	r.script.mu.Lock()
	defer r.script.mu.Unlock()
	for _, t := range r.script.turns {
		turns = append(turns, strings.TrimSuffix(t.Words+t.Keys+"/"+t.Heard, "/"))
	}
	return turns
}

func (r *rig) wantTurns(want ...string) {
	r.Helper()
	if got := r.turns(); !slices.Equal(got, want) {
		r.Errorf("turns %q, want %q; played %q", got, want, r.played())
	}
}

// wantTaken checks how long after the caller's last sound the last turn was taken.
func (r *rig) wantTaken(least, most time.Duration) {
	r.Helper()
	r.script.mu.Lock()
	defer r.script.mu.Unlock()
	if n := len(r.script.heardAt); n == 0 {
		r.Error("no turn was taken")
	} else if got := r.script.heardAt[n-1].Sub(r.spokeAt); got < least || got > most {
		r.Errorf("the turn was taken after %v, want %v to %v", got, least, most)
	}
}

func (r *rig) wantPlayed(suffix string) {
	r.Helper()
	if got := r.played(); !strings.HasSuffix(got, suffix) {
		r.Errorf("played %q, want it to end with %q", got, suffix)
	}
}

func (r *rig) wantEnding(within time.Duration, want order.Ending) {
	r.Helper()
	r.awaitEnd(within)
	if !slices.Equal(r.script.endings, []order.Ending{want}) {
		r.Errorf("endings %v, want %v", r.script.endings, want)
	}
}
