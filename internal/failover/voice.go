package failover

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"voiced/internal/dialog"
	"voiced/internal/voice"
)

// Voice speaks with the voice that works. Each has its own cache, so audio is
// never kept under the other's name, and a reply does not go back and forth.
type Voice struct {
	*breaker
	voices [2]*voice.Voice
}

// NewVoice returns a pair that must be closed before its voices are.
func NewVoice(main, fallback *voice.Voice, log *slog.Logger) *Voice {
	probe := func(ctx context.Context) error {
		return main.Say(ctx, dialog.Phrase{Text: "Hello.", Personal: true}, func([]byte) {}) // so never cached
	}
	return &Voice{newBreaker(log.With("service", "voice"), probe), [2]*voice.Voice{main, fallback}}
}

// Cached returns a phrase's audio if either voice has it ready.
func (v *Voice) Cached(text string) []byte {
	for _, service := range v.order() {
		if audio := v.voices[service].Cached(text); audio != nil {
			return audio
		}
	}
	return nil
}

// Say is [voice.Voice.Say]. A phrase that breaks off is an error, and the other voice has the next try.
func (v *Voice) Say(ctx context.Context, phrase dialog.Phrase, emit func(audio []byte)) error {
	var failures error
	for _, service := range v.order() {
		began, err := v.say(ctx, service, phrase, emit)
		if err == nil || ctx.Err() != nil {
			return err
		}
		v.failed(service, err)
		if failures = errors.Join(failures, err); began {
			break
		}
	}
	return failures
}

func (v *Voice) say(ctx context.Context, service int, phrase dialog.Phrase, emit func([]byte)) (began bool, err error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	stalled := time.AfterFunc(patience, func() {
		if service == first {
			cancel(ErrMute)
		}
	})
	defer stalled.Stop()
	err = v.voices[service].Say(ctx, phrase, func(audio []byte) {
		began = true
		stalled.Stop()
		emit(audio)
		stalled.Reset(patience)
	})
	if err != nil && ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	return began, err
}
