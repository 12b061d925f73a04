package call

import (
	"cmp"
	"context"
	"slices"
	"time"

	"voiced/internal/dialog"
	"voiced/internal/english"
	"voiced/order"
)

const (
	thinkTimeout = 20 * time.Second
	// maxQueued bounds the keys and typed turns that wait for the conversation.
	maxQueued = 16
)

// thinking is the part of a loop that gives turns to the conversation.
type thinking struct {
	busy         bool
	busySince    time.Time
	afterSilence bool
	thoughts     chan thought
	queued       []dialog.Turn
	patience     patience
	// spoke says that the latest reply is to speech. It started to play at the position answeredAt.
	spoke      bool
	answeredAt time.Duration
	// timing is of the turn whose reply has not started to play.
	timing *Timing
}

type thought struct {
	reply dialog.Reply
	err   error
}

func (l *loop) enqueue(turn dialog.Turn) {
	if len(l.queued) < maxQueued {
		l.queued = append(l.queued, turn)
	}
}

// takeTurn gives the conversation the next turn, if there is one.
func (l *loop) takeTurn() {
	if len(l.queued) > 0 {
		turn := l.queued[0]
		l.queued = l.queued[1:]
		l.hear(turn, Timing{})
		return
	}
	if len(l.turn.finals) == 0 || l.turn.partial != "" {
		return
	}
	words, continues := l.turn.words(), l.continuing()
	weight := l.weigh(words, continues)
	wait := l.patience.wait(weight, l.said.Asked, l.turn.longestBreak)
	if l.hungUp {
		wait = 0
	}
	if !l.turn.ended(l.pos, wait) || l.detector.stirring() && !l.hungUp && l.now.Sub(l.frameAt) < stall {
		return
	}
	speech, clipped := l.turn.speech, l.turn.clipped
	l.turn.next()
	l.caption, l.typing = "", false
	began := l.history.at(speech.start)
	// An "um" over a reply that led to nothing is no reason to drop the reply.
	if weight == dialog.Unfinished && (l.hungUp || began.busy && hesitation(words)) {
		l.screen.caller("", true)
		return
	}
	if continues {
		l.patience.cutOff()
	}
	silence := max(l.pos-speech.end, 0) + l.now.Sub(l.frameAt)
	waited := min(l.now.Sub(l.wordsAt), silence)
	turn := dialog.Turn{Words: words, Heard: began.heard, Continues: continues, Clipped: clipped}
	l.hear(turn, Timing{Spoken: true, Recognise: silence - waited, Wait: waited})
}

// continuing says that the turn's words began before the caller could have taken in the reply to their last.
func (l *loop) continuing() bool {
	start := l.turn.speech.start
	answered := l.timing == nil && start > l.answeredAt
	return l.spoke && (!answered || start < l.answeredAt+goingOn && l.history.at(start).early)
}

func hesitation(words string) bool {
	return !slices.ContainsFunc(english.Tokenize(words), func(t english.Token) bool { return !english.Filler(t.Text) })
}

func (l *loop) hear(turn dialog.Turn, timing Timing) {
	l.dropReply(turn.Continues)
	l.screen.caller(cmp.Or(turn.Words, turn.Keys), false)
	l.think(func(ctx context.Context) (dialog.Reply, error) { return l.conv.Hear(ctx, turn) })
	l.timing, l.spoke = &timing, timing.Spoken && !turn.Clipped
}

func (l *loop) think(ask func(context.Context) (dialog.Reply, error)) {
	l.busy, l.busySince, l.afterSilence, l.timing = true, l.now, false, nil
	l.spoke, l.reassureAt = false, l.now.Add(reassureAfter)
	l.workers.Go(func() {
		// Whatever becomes of the call, this may be placing its order.
		ctx, cancel := context.WithTimeout(context.WithoutCancel(l.ctx), thinkTimeout)
		defer cancel()
		var t thought
		t.err = safely(func() (err error) {
			t.reply, err = ask(ctx)
			return err
		})
		l.thoughts <- t
	})
}

func (l *loop) onThought(t thought) {
	l.busy, l.weighed = false, dialog.Turn{}
	if t.err != nil {
		l.err = t.err
		return
	}
	if l.timing != nil {
		l.timing.Dialog = l.now.Sub(l.busySince)
	}
	switch {
	case t.reply.Then == dialog.Transfer:
		l.ending, l.staffNumber = order.EndHandoff, t.reply.StaffNumber
	case t.reply.Then == dialog.HangUp && l.afterSilence:
		l.ending = order.EndSilence
	case t.reply.Then == dialog.HangUp:
		l.ending = order.EndGoodbye
	}
	if !l.hungUp {
		l.prepareReply(t.reply)
	}
}
