package voice

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"voiced/internal/dialog"
	"voiced/tts"
)

// flight is one synthesis, which all who want that phrase follow. It stops when the last has left.
type flight struct {
	text      string
	cancel    context.CancelFunc
	followers int // under the Voice's mutex

	mu sync.Mutex
	// pieces are never joined while it flies: followers keep them, and would keep each outgrown copy too.
	pieces [][]byte
	done   bool
	err    error
	grown  chan struct{} // closed and replaced on each change
}

// Write receives the synthesiser's audio.
func (f *flight) Write(audio []byte) (int, error) {
	if len(audio) > 0 {
		f.change(func() { f.pieces = append(f.pieces, slices.Clone(audio)) })
	}
	return len(audio), nil
}

func (f *flight) change(do func()) {
	f.mu.Lock()
	defer f.mu.Unlock()
	do()
	close(f.grown)
	f.grown = make(chan struct{})
}

// join returns the phrase's cached audio, or else a flight that must be followed.
func (v *Voice) join(phrase dialog.Phrase) ([]byte, *flight) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if !phrase.Personal {
		if audio := v.cache.get(phrase.Text); audio != nil {
			return audio, nil
		}
		if f := v.flights[phrase.Text]; f != nil {
			f.followers++
			return nil, f
		}
	}
	ctx, cancel := context.WithCancel(v.ctx)
	f := &flight{text: phrase.Text, cancel: cancel, followers: 1, grown: make(chan struct{})}
	if ctx.Err() != nil {
		f.done, f.err = true, errors.New("the voice is closed")
		return nil, f
	}
	if !phrase.Personal {
		v.flights[phrase.Text] = f
	}
	v.workers.Go(func() { v.fly(ctx, f) })
	return nil, f
}

func (v *Voice) fly(ctx context.Context, f *flight) {
	err := v.synthesize(ctx, f)
	v.mu.Lock()
	if v.flights[f.text] == f {
		delete(v.flights, f.text)
		if err == nil {
			v.cache.put(f.text, slices.Concat(f.pieces...))
		}
	}
	v.mu.Unlock()
	f.change(func() { f.done, f.err = true, err })
}

func (v *Voice) synthesize(ctx context.Context, f *flight) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("speech synthesis: panic: %v", cause)
		}
	}()
	if err := v.synth.Synthesize(ctx, f, tts.Request{Text: f.text}); err != nil {
		return err
	}
	if len(f.pieces) == 0 {
		return errors.New("speech synthesis: the service sent no audio")
	}
	return nil
}

func (v *Voice) follow(ctx context.Context, f *flight, emit func([]byte)) error {
	defer v.leave(f)
	for emitted := 0; ; {
		f.mu.Lock()
		fresh, done, err, grown := f.pieces[emitted:], f.done, f.err, f.grown
		f.mu.Unlock()
		for _, piece := range fresh {
			emit(slices.Clip(piece))
		}
		emitted += len(fresh)
		if done {
			return err
		}
		select {
		case <-grown:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func (v *Voice) leave(f *flight) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if f.followers--; f.followers > 0 {
		return
	}
	f.cancel()
	if v.flights[f.text] == f {
		delete(v.flights, f.text)
	}
}
