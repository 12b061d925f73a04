// Package call runs one phone call: it decides when the caller has finished or
// is interrupting, and plays the replies. One goroutine owns all of a call's
// state; the recogniser, the voice and the conversation report to it.
//
// Times of type time.Duration that are called positions count the caller's audio since the call began.
package call

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"runtime/debug"
	"time"

	"voiced/internal/dialog"
	"voiced/order"
	"voiced/stt"
	"voiced/telephony"
)

// Conversation decides what to say. Greet, Hear and Silence are called one at
// a time, and a hang-up does not end their context.
type Conversation interface {
	Greet(ctx context.Context) (dialog.Reply, error)
	Hear(ctx context.Context, turn dialog.Turn) (dialog.Reply, error)
	// Silence follows a long wait with no words.
	Silence(ctx context.Context) (dialog.Reply, error)
	// Weigh has no effects, and may be called while the others run.
	Weigh(words string) dialog.Completeness
	// WeighRest is Weigh for words that continue the last turn.
	WeighRest(words string) dialog.Completeness
	KeyTerms() []string
	// End records why the line closed. It is called once, last.
	End(ctx context.Context, why order.Ending)
}

// Voice makes the audio of phrases, as a *voice.Voice does.
type Voice interface {
	Say(ctx context.Context, phrase dialog.Phrase, emit func(audio []byte)) error
	// Cached returns nil unless the audio is ready.
	Cached(text string) []byte
}

// Config is what a call needs besides its line and conversation.
type Config struct {
	// Recognizer is opened when the first audio arrives. With none, only keys and typed turns are heard.
	Recognizer stt.Recognizer
	Voice      Voice
	Log        *slog.Logger
	// StaffNumber, if set, takes a call that cannot go on.
	StaffNumber string
	// Patience scales the silence that ends a turn, from 0.5 to 4. The default is 1.
	Patience float64
	// MaxLength is how long a call may last. The default is 20 minutes.
	MaxLength time.Duration
	// OnTurn, if set, is told of each turn when its reply starts to play. It must not block.
	OnTurn func(Timing)
	// OnSpeech, if set, is told when the caller starts to speak, and then every
	// second until their words have been answered or found to be noise. It must not block.
	OnSpeech func()
	// Staff, if set, brings the turns of staff who take the call. They cut into a reply.
	Staff <-chan dialog.Turn
}

// Timing splits the gap between the end of a turn and the first audio of its reply.
type Timing struct {
	// Spoken is false for keys and typed words, which have no Recognise or Wait.
	Spoken bool
	// Recognise runs from the end of speech to its last words' arrival.
	Recognise time.Duration
	// Wait is the further silence allowed in case the caller went on.
	Wait time.Duration
	// Dialog is the time that Hear took.
	Dialog time.Duration
	// Voice runs from the reply to its first audio.
	Voice time.Duration
}

// Gap is the whole delay, as the server sees it.
func (t Timing) Gap() time.Duration { return t.Recognise + t.Wait + t.Dialog + t.Voice }

// What a call says by itself.
const (
	textWait       = "One moment, please."
	textTooLong    = "Sorry, I can't stay on this call any longer."
	textNoTransfer = "Sorry, I couldn't put you through. Please try again later."
)

// Phrases lists what a call may say by itself, for the voice to warm.
func Phrases() []string { return []string{textWait, textTooLong, textNoTransfer} }

const endTimeout = 5 * time.Second

// Run holds the conversation on the line, and returns when the line should
// close. If ctx ends, the caller hears the reply in progress and then the apology.
func Run(ctx context.Context, line telephony.Line, conv Conversation, cfg Config) {
	cfg = cfg.withDefaults()
	lasting := context.WithoutCancel(ctx)
	l := newLoop(lasting, line, conv, cfg)
	if err := safely(func() error { return l.run(ctx.Done()) }); err != nil {
		cfg.Log.Error("the call cannot go on", "error", err)
		l.ending = order.EndFault
	}
	l.cancel()

	// The record is made while the caller hears the last words, so that a slow database is not silence.
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		l.workers.Wait()
		endCtx, cancel := context.WithTimeout(lasting, endTimeout)
		defer cancel()
		logFailure(cfg.Log, func() { conv.End(endCtx, l.ending) })
	}()
	if !l.hungUp {
		logFailure(cfg.Log, func() { parting{lasting, line, cfg}.after(l.ending, l.staffNumber) })
	}
	<-ended
}

// Apologise tells the caller that the call cannot go on, and puts them through
// to staff if it can. It needs no recogniser or voice.
func Apologise(ctx context.Context, line telephony.Line, cfg Config) {
	cfg = cfg.withDefaults()
	logFailure(cfg.Log, parting{context.WithoutCancel(ctx), line, cfg}.apologise)
}

func (cfg Config) withDefaults() Config {
	cfg.Log = cmp.Or(cfg.Log, slog.Default())
	cfg.Patience = min(max(cmp.Or(cfg.Patience, 1), 0.5), 4)
	cfg.MaxLength = cmp.Or(cfg.MaxLength, 20*time.Minute)
	return cfg
}

// safely turns a panic into an error, so that it ends one call and no other.
func safely(do func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
		}
	}()
	return do()
}

func logFailure(log *slog.Logger, do func()) {
	if err := safely(func() error { do(); return nil }); err != nil {
		log.Error("the call did not end cleanly", "error", err)
	}
}
