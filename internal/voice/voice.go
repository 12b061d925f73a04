// Package voice speaks phrases through a synthesiser, and remembers the audio
// of those that are not personal.
package voice

import (
	"cmp"
	"context"
	"log/slog"
	"strings"
	"sync"
	"unicode"

	"voiced/internal/dialog"
	"voiced/tts"
)

// Config is a Voice's settings. Its zero value works.
type Config struct {
	// Dir, if set, keeps warmed phrases across restarts.
	Dir string
	// Shared, if set, keeps them for other nodes too.
	Shared Shared
	// MaxBytes bounds the warmed phrases, and again all the others. The
	// default, 32 MB, is about an hour of speech.
	MaxBytes int
	Log      *slog.Logger
}

// Voice is shared by all calls.
type Voice struct {
	synth tts.Synthesizer
	shelf shelf
	log   *slog.Logger

	ctx     context.Context
	cancel  context.CancelFunc
	workers sync.WaitGroup
	// unsaved warns of the first phrase that the shelf did not take.
	unsaved sync.Once

	mu      sync.Mutex
	cache   *cache
	flights map[string]*flight
	// live counts the callers who wait on the synthesiser; idle is closed while there are none.
	live int
	idle chan struct{}
}

// New returns a Voice that speaks with synth.
func New(synth tts.Synthesizer, cfg Config) *Voice {
	v := &Voice{
		synth:   synth,
		shelf:   shelf{dir: cfg.Dir, shared: cfg.Shared, voice: synth.Voice()},
		log:     cmp.Or(cfg.Log, slog.Default()),
		cache:   newCache(cmp.Or(cfg.MaxBytes, 32<<20)),
		flights: map[string]*flight{},
		idle:    make(chan struct{}),
	}
	close(v.idle)
	v.ctx, v.cancel = context.WithCancel(context.Background())
	return v
}

// Close stops what is being synthesised.
func (v *Voice) Close() {
	v.mu.Lock()
	v.cancel()
	v.mu.Unlock()
	v.workers.Wait()
}

// Cached returns a phrase's audio, or nil if it would have to be made. The slice must not be changed.
func (v *Voice) Cached(text string) []byte {
	v.mu.Lock()
	defer v.mu.Unlock()
	return v.cache.get(text)
}

// Say gives a phrase's audio to emit, in pieces as they are made. Emit may keep
// a piece, and must not change it.
func (v *Voice) Say(ctx context.Context, phrase dialog.Phrase, emit func(audio []byte)) error {
	if !speakable(phrase.Text) {
		return nil
	}
	audio, f := v.join(phrase)
	if f == nil {
		emit(audio)
		return nil
	}
	v.countLive(+1)
	defer v.countLive(-1)
	return v.follow(ctx, f, emit)
}

func speakable(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) })
}

func (v *Voice) countLive(change int) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.live == 0 {
		v.idle = make(chan struct{})
	}
	if v.live += change; v.live == 0 {
		close(v.idle)
	}
}
