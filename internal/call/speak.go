package call

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"voiced/internal/audio"
	"voiced/internal/dialog"
)

const (
	// markGrace is how long after its audio should have ended a mark is given up for lost.
	markGrace = 3 * time.Second
	// starveAfter is the longest silence while the synthesiser is awaited.
	starveAfter = 8 * time.Second
	// A reply with less than tail left is as good as over, so "yeah" answers it. With less than stub, it is not stopped.
	tail = 500 * time.Millisecond
	stub = 100 * time.Millisecond
	// The caller is asked to wait after reassureAfter of a slow conversation, and then every reassureEvery.
	reassureAfter = 2500 * time.Millisecond
	reassureEvery = 7 * time.Second
	// A reply whose audio has not begun after fillAfter starts with its opener. Sooner, the opener would only delay it.
	fillAfter = 140 * time.Millisecond
)

// speaking is the part of a loop that plays replies.
type speaking struct {
	// reply is nil once it has played or been dropped; said is the latest all the same.
	reply   *playback
	said    dialog.Reply
	replies int
	readyAt time.Time
	// opener is what to say if the reply's audio is late. It is empty once anything has played.
	opener string
	// heard is the read-back that has played in full.
	heard string

	pieces        chan piece
	stopSynthesis context.CancelFunc
	// playedBy is when the line should run out of audio.
	playedBy    time.Time
	reassureAt  time.Time
	falseAlarms int

	// placed says that reply is the first with its ticket's number.
	placed bool
	// owed is news from a reply that was cut off. owedFor is its ticket, if it tells of one.
	owed    []dialog.Phrase
	owedFor int
	// carried is the news that reply took over from an earlier one.
	carried []dialog.Phrase
}

// piece is news of the synthesis of a reply's current phrase.
type piece struct {
	reply         int
	audio         []byte
	whole, remake bool
	err           error
}

func (l *loop) prepareReply(reply dialog.Reply) {
	if reply.Joined && l.owedFor == 0 { // what was said of half a turn no longer holds
		l.owed = l.carried
	}
	if l.carried = nil; l.owedFor == 0 || l.owedFor == reply.Cart.Number {
		l.carried = slices.DeleteFunc(l.owed, func(p dialog.Phrase) bool { return slices.Contains(reply.Phrases, p) })
		reply.Phrases = slices.Concat(l.carried, reply.Phrases)
	}
	l.placed = reply.Cart.Number != 0 && (reply.Cart.Number != l.said.Cart.Number || l.owedFor != 0)
	l.owed, l.owedFor = nil, 0
	l.replies++
	l.said, l.readyAt, l.opener = reply, l.now, ""
	l.falseAlarms /= 2
	l.screen.agent(reply.Text())
	l.screen.cart(reply.Cart)
	if len(reply.Phrases) > 0 {
		l.opener = reply.Phrases[0].Opener
		reply.Phrases = l.headFirst(reply.Phrases)
	}
	l.reply = newPlayback(l.replies, reply)

	ctx, cancel := context.WithCancel(l.ctx)
	l.stopSynthesis = cancel
	id := l.replies
	l.workers.Go(func() {
		report := func(p piece) {
			p.reply = id
			select {
			case l.pieces <- p:
			case <-ctx.Done():
			}
		}
		if err := safely(func() error { return synthesize(ctx, l.cfg.Voice, reply.Phrases, report) }); err != nil {
			report(piece{err: err})
		}
	})
}

// headFirst splits a first phrase that is not ready, so that its start can play while the rest is made.
func (l *loop) headFirst(phrases []dialog.Phrase) []dialog.Phrase {
	ready := func(text string) bool { return text != "" && l.cfg.Voice.Cached(text) != nil }
	first := phrases[0]
	head, rest := first.Head, first.Rest
	if !ready(head) && ready(first.Count) {
		head = first.Count
		_, rest, _ = strings.Cut(first.Text, " ")
	}
	if head == "" || ready(first.Text) {
		return phrases
	}
	return slices.Concat([]dialog.Phrase{{Text: head}, {Text: rest, Personal: first.Personal, ReadBack: first.ReadBack}}, phrases[1:])
}

// synthesize makes the phrases in order, well ahead of their playing. Each gets a second try.
func synthesize(ctx context.Context, voice Voice, phrases []dialog.Phrase, report func(piece)) error {
	emit := func(audio []byte) { report(piece{audio: audio}) }
	for _, phrase := range phrases {
		err := voice.Say(ctx, phrase, emit)
		if err != nil && ctx.Err() == nil {
			report(piece{remake: true})
			err = voice.Say(ctx, phrase, emit)
		}
		if err != nil {
			return err
		}
		report(piece{whole: true})
	}
	return nil
}

func (l *loop) onPiece(p piece) {
	switch {
	case l.reply == nil || p.reply != l.reply.id:
	case p.err != nil:
		l.err = p.err
	case p.remake:
		l.reply.remake()
	case p.whole:
		l.reply.made++
	default:
		l.reply.add(p.audio)
	}
}

// stepReply stops the reply while the caller has the floor, and otherwise keeps it playing.
func (l *loop) stepReply() {
	p := l.reply
	if p == nil {
		l.reassure()
		return
	}
	yield := !p.last() && (l.held || l.keypad.open() || l.callerHasFloor())
	switch {
	case yield && p.running && !l.within(stub):
		p.running = false
		l.clear()
	case !yield && !p.running:
		if p.run > 0 {
			l.falseAlarms++
		}
		if p.readingBack() {
			l.heard = ""
		}
		p.start()
		l.playedBy = later(l.playedBy, l.now)
	}
	if !p.running {
		return
	}
	p.send(l)
	if l.opener != "" && l.now.Sub(l.readyAt) >= fillAfter {
		l.fill()
	}
	switch late := l.now.Sub(l.playedBy); {
	case p.endSent && late >= markGrace:
		l.cfg.Log.Warn("the line did not report the end of a reply")
		l.finishReply()
	case late >= starveAfter:
		l.err = errors.New("the voice is too slow")
	}
}

func (l *loop) fill() {
	if words := l.cfg.Voice.Cached(l.opener); words != nil {
		l.play(words)
		l.play(breath)
	}
	l.opener = ""
}

// within says that the reply has no more than d left to play.
func (l *loop) within(d time.Duration) bool {
	return l.reply.running && l.reply.endSent && l.echo.unplayed() <= d
}

// hasFloor says that the agent is in the middle of its turn.
func (l *loop) hasFloor() bool {
	return l.busy || l.reply != nil && (l.reply.readingBack() || !l.within(tail))
}

func (l *loop) reassure() {
	if !l.busy || l.now.Before(l.reassureAt) || l.callerHasFloor() {
		return
	}
	l.reassureAt = l.now.Add(reassureEvery)
	if words := l.cfg.Voice.Cached(textWait); words != nil {
		l.play(words)
	}
}

func (l *loop) onMark(name string) {
	if l.reply == nil {
		return
	}
	if readBack := l.reply.reach(name); readBack != "" {
		l.heard = readBack
	}
	if l.reply.over {
		l.finishReply()
	}
}

func (l *loop) finishReply() {
	l.done = l.reply.last()
	l.reply, l.idleSince, l.playedBy = nil, l.now, l.now
	l.stopSynthesis()
	l.echo.clear()
}

// dropReply gives up the reply for a new turn. The caller is still owed word
// that their order was placed, or that something they said was not used.
func (l *loop) dropReply(wentOn bool) {
	p := l.reply
	if p == nil {
		return
	}
	switch {
	case l.placed:
		l.owed, l.owedFor = p.unheard(), p.Cart.Number
	case p.Unsure && (p.run == 0 || wentOn):
		l.owed = p.unheard()
	}
	if p.running {
		l.clear()
	}
	l.reply, l.idleSince = nil, l.now
	l.stopSynthesis()
}

// The line's errors are left alone here: a line that has failed closes its events.

func (l *loop) play(mulaw []byte) {
	_ = l.line.Play(mulaw)
	l.opener = ""
	l.echo.play(mulaw)
	l.playedBy = later(l.playedBy, l.now).Add(audio.Duration(len(mulaw)))
	if t := l.timing; t != nil && !l.busy {
		t.Voice, l.timing, l.answeredAt = l.now.Sub(l.readyAt), nil, l.pos
		if l.cfg.OnTurn != nil {
			l.cfg.OnTurn(*t)
		}
	}
}

func (l *loop) mark(name string) { _ = l.line.Mark(name) }

func (l *loop) clear() {
	_ = l.line.Clear()
	l.echo.clear()
	l.playedBy = l.now
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}
