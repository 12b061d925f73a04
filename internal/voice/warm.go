package voice

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"voiced/internal/dialog"
)

// maxFailures in a row show that the synthesiser is down, and not that one phrase is bad.
const maxFailures = 3

const stockAtOnce = 4

var errFull = errors.New("the cache of fixed phrases is full")

// Warm pins the audio of fixed phrases, which must not be personal. It loads
// those that the shelf has, and then makes the rest in order, one at a time and
// only while no caller waits on the synthesiser. It returns when it has
// finished, and may be called again after an error.
func (v *Voice) Warm(ctx context.Context, texts []string) error {
	var missing []string
	for _, text := range texts {
		if !speakable(text) || v.isPinned(text) {
			continue
		}
		if audio := v.shelf.load(ctx, text); audio == nil {
			missing = append(missing, text)
		} else if !v.pin(text, audio) {
			return errFull
		}
	}
	var failure error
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
		v.save(ctx, text, audio)
	}
	return failure
}

// Stock is Warm for phrases that may never be said, such as a menu's. They are
// made a few at a time, and kept only while they are among the most recently used.
func (v *Voice) Stock(ctx context.Context, texts []string) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(stockAtOnce)
	for _, text := range texts {
		if ctx.Err() != nil || !speakable(text) || v.Cached(text) != nil {
			continue
		}
		group.Go(func() error {
			if audio := v.shelf.load(ctx, text); audio != nil {
				v.mu.Lock()
				defer v.mu.Unlock()
				v.cache.put(text, audio)
				return nil
			}
			audio, err := v.makeWhenIdle(ctx, text)
			if err != nil {
				return fmt.Errorf("warming the voice: %w", err)
			}
			v.save(ctx, text, audio)
			return nil
		})
	}
	return group.Wait()
}

func (v *Voice) save(ctx context.Context, text string, audio []byte) {
	if err := v.shelf.save(ctx, text, audio); err != nil {
		v.unsaved.Do(func() { v.log.Warn("phrases will be synthesised again after a restart", "error", err) })
	}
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
	var pieces [][]byte
	err := v.follow(ctx, f, func(piece []byte) { pieces = append(pieces, piece) })
	return slices.Concat(pieces...), err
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
