package voice

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"voiced/internal/dialog"
)

// maxFailures in a row show that the synthesiser is down, and not that one phrase is bad.
const maxFailures = 3

var errFull = errors.New("the cache of fixed phrases is full")

// Warm pins the audio of fixed phrases, which must not be personal. It loads
// those that the folder has, and then makes the rest in order, one at a time and
// only while no caller waits on the synthesiser. It returns when it has
// finished, and may be called again after an error.
func (v *Voice) Warm(ctx context.Context, texts []string) error {
	var missing []string
	for _, text := range texts {
		if !speakable(text) || v.isPinned(text) {
			continue
		}
		if audio := v.folder.load(text); audio == nil {
			missing = append(missing, text)
		} else if !v.pin(text, audio) {
			return errFull
		}
	}
	var failure, saveErr error
	failures := 0
	for _, text := range missing {
		audio, err := v.makeWhenIdle(ctx, text)
		if err != nil {
			failure = fmt.Errorf("warming the voice: %w", err)
			if failures++; failures == maxFailures || ctx.Err() != nil {
				break
			}
			continue
		}
		failures = 0
		if !v.pin(text, audio) {
			return errFull
		}
		if saveErr == nil {
			if saveErr = v.folder.save(text, audio); saveErr != nil {
				v.log.Warn("phrases will be synthesised again after a restart", "error", saveErr)
			}
		}
	}
	return failure
}

func (v *Voice) makeWhenIdle(ctx context.Context, text string) ([]byte, error) {
	v.mu.Lock()
	idle := v.idle
	v.mu.Unlock()
	select {
	case <-idle:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	audio, f := v.join(dialog.Phrase{Text: text})
	if f == nil {
		return audio, nil
	}
	err := v.follow(ctx, f, func(piece []byte) { audio = append(audio, piece...) })
	return slices.Clip(audio), err
}

func (v *Voice) isPinned(text string) bool {
	v.mu.Lock()
	defer v.mu.Unlock()
	return v.cache.pinned[text] != nil
}

func (v *Voice) pin(text string, audio []byte) bool {
	v.mu.Lock()
	defer v.mu.Unlock()
	return v.cache.pin(text, audio)
}
