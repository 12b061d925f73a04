package call

import (
	"context"
	"errors"
	"sync"
	"time"

	"voiced/internal/dialog"
	"voiced/order"
	"voiced/telephony"
)

const (
	// tick drives the deadlines when no audio does.
	tick       = 100 * time.Millisecond
	idleTick   = time.Second
	mostAtOnce = 4
	// quietSpell is the wait for an answer; longSpell, for one who types or said "hold on".
	quietSpell = 7 * time.Second
	longSpell  = time.Minute
	// A sound as long as unheardLeast that had no words may have been the answer, so the first prompt comes unheardSpell after it.
	unheardLeast = 400 * time.Millisecond
	unheardSpell = 1500 * time.Millisecond
	// lastWords is how long after a hang-up the caller's speech may take to become words.
	lastWords = 5 * time.Second
	// overtime lets a call at its limit finish the exchange that it is in.
	overtime = time.Minute
)

// loop is the state of one call. Only the goroutine of run touches it.
type loop struct {
	ctx     context.Context // outlasts a hang-up
	cancel  context.CancelFunc
	workers sync.WaitGroup
	line    telephony.Line
	screen  screen
	conv    Conversation
	cfg     Config

	listening
	thinking
	speaking

	now, began time.Time
	// idleSince is when the last reply or input ended.
	idleSince time.Time

	// held is true while the caller has us on hold. The line bounds that.
	held     bool
	hungUp   bool
	hungUpAt time.Time
	// ending is set as soon as it is known. The loop stops once done or err is.
	ending      order.Ending
	staffNumber string
	done        bool
	err         error
}

func newLoop(ctx context.Context, line telephony.Line, conv Conversation, cfg Config) *loop {
	l := &loop{line: line, screen: screen{line}, conv: conv, cfg: cfg, now: time.Now()}
	l.ctx, l.cancel = context.WithCancel(ctx)
	l.began, l.idleSince = l.now, l.now
	l.patience.scale = cfg.Patience
	l.thoughts = make(chan thought, 1)
	l.pieces = make(chan piece)
	return l
}

func (l *loop) run(shutdown <-chan struct{}) error {
	ticker := time.NewTicker(tick)
	defer ticker.Stop()
	events := l.line.Events()
	stopping, wasIdle := false, false
	lazy, _ := l.line.(idler)
	l.keyTerms = l.conv.KeyTerms()
	l.think(l.conv.Greet)
	for !l.done && l.err == nil {
		select {
		case event, open := <-events:
			if l.now = time.Now(); open {
				l.onEvent(event)
				l.catchUp(events)
			} else {
				events = nil
				l.onHangUp()
			}
		case r := <-l.results:
			l.now = time.Now()
			l.onResult(r)
		case t := <-l.thoughts:
			l.now = time.Now()
			l.onThought(t)
		case p := <-l.pieces:
			l.now = time.Now()
			l.onPiece(p)
		case turn := <-l.cfg.Staff:
			l.now = time.Now()
			l.queued = append(l.queued, turn)
		case <-shutdown:
			l.now = time.Now()
			shutdown, stopping = nil, true
		case <-ticker.C:
			l.now = time.Now()
			l.fillStall()
		}
		if stopping && !l.hungUp && !l.busy && (l.reply == nil || l.held) && l.ending == "" {
			return errors.New("the server is stopping")
		}
		l.step()
		if idle := l.idle(); lazy != nil && idle != wasIdle {
			lazy.Idle(idle)
			if wasIdle = idle; idle {
				ticker.Reset(idleTick)
			} else {
				ticker.Reset(tick)
			}
		}
	}
	return l.err
}

// catchUp takes the rest of an idle line's batch, with no step between the frames.
func (l *loop) catchUp(events <-chan telephony.Event) {
	for n := min(len(events), mostAtOnce); n > 0 && l.idle() && len(l.queued) == 0 && !l.keypad.open() && !l.done; n-- {
		l.onEvent(<-events)
	}
}

// recycler is a line that can use a frame's memory again.
type recycler interface{ Recycle(audio []byte) }

// idler is a line that costs less if it may deliver a few frames at a time.
type idler interface{ Idle(idle bool) }

// idle says that no decision hangs on the next few frames. While a reply is
// being queued they are the echo's clock.
func (l *loop) idle() bool {
	return l.pos > 0 && !l.turn.open() && !l.detector.stirring() && !l.busy && (l.reply == nil || l.reply.running && l.reply.endSent)
}

func (l *loop) onEvent(event telephony.Event) {
	switch {
	case event.Kind == telephony.Played:
		l.onMark(event.Text)
	case event.Kind == telephony.Held, event.Kind == telephony.Retrieved:
		l.held, l.idleSince = event.Kind == telephony.Held, l.now
	case l.ending != "":
	case event.Kind == telephony.Audio:
		l.onAudio(event.Audio)
		if line, ok := l.line.(recycler); ok {
			line.Recycle(event.Audio)
		}
	case event.Kind == telephony.Key:
		l.onKey(event.Text)
	case event.Kind == telephony.Typed:
		l.onTyped(event.Text)
	}
}

func (l *loop) onHangUp() {
	l.hungUp, l.hungUpAt = true, l.now
	l.dropReply(false)
	l.finishSpeech()
}

// step makes every decision that the last event, or the time, calls for.
func (l *loop) step() {
	if l.err != nil {
		return
	}
	if l.ending == "" {
		l.chaseRecognizer()
		l.reportSpeech()
		if turn, ok := l.keypad.take(l.now); ok {
			l.enqueue(turn)
		}
		if !l.busy {
			l.takeTurn()
		}
	}
	if l.hungUp {
		l.stepHungUp()
		return
	}
	l.stepReply()
	l.stepWaiting()
}

func (l *loop) stepHungUp() {
	waiting := l.ending == "" && l.turn.open() && l.now.Sub(l.hungUpAt) < lastWords
	if l.busy || waiting {
		return
	}
	if l.done = true; l.ending == "" {
		l.ending = order.EndHangup
	}
}

// stepWaiting bounds the wait for the caller, and the call itself.
func (l *loop) stepWaiting() {
	if l.busy || l.ending != "" {
		return
	}
	idle := !l.held && l.reply == nil && !l.keypad.open() && len(l.turn.finals) == 0 && !l.turn.pending()
	over := l.now.Sub(l.began) - l.cfg.MaxLength
	spell := quietSpell
	if l.said.Then == dialog.Hold || l.typing || l.pos == 0 && l.screen.present() {
		spell = longSpell
	}
	switch {
	case over >= overtime || over >= 0 && idle:
		l.ending, l.done = order.EndLimit, true
	case idle && (l.now.Sub(l.idleSince) >= spell || spell == quietSpell && l.unheard()):
		l.think(l.conv.Silence)
		l.afterSilence = true
	}
}

// unheard says that the caller seems to have answered, and the recogniser made nothing of it.
// Later prompts keep their time, so that a noisy room does not hurry the goodbye.
func (l *loop) unheard() bool {
	began, ended := l.turn.soundSince, l.turn.lastSound
	return !l.afterSilence && ended-began >= unheardLeast && l.pos-ended >= unheardSpell && l.pos-began < l.now.Sub(l.idleSince)
}
