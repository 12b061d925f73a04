package embed

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"voiced/internal/speech"
	"voiced/internal/speech/local"
	"voiced/internal/speech/minilm"
)

// Local is MiniLM in this process. The first Embed installs and loads it, so that no start waits for that.
type Local struct {
	cfg speech.Config

	mu     sync.Mutex
	model  *minilm.Embedder
	closed bool
}

// NewLocal uses cfg's folders.
func NewLocal(cfg speech.Config) *Local { return &Local{cfg: cfg} }

// Model implements Embedder.
func (*Local) Model() string { return new(minilm.Embedder).Model() }

// Embed implements Embedder.
func (l *Local) Embed(ctx context.Context, texts []string) ([][]float32, error) {
	model, err := l.load(ctx)
	if err != nil {
		return nil, fmt.Errorf("load the local embedding model: %w", err)
	}
	return model.Embed(ctx, texts)
}

func (l *Local) load(ctx context.Context) (_ *minilm.Embedder, err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.closed {
		return nil, errors.New("it is closed")
	}
	if l.model == nil {
		l.model, err = local.Embedder(ctx, l.cfg)
	}
	return l.model, err
}

// Close implements Embedder.
func (l *Local) Close() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.model != nil {
		l.model.Close()
	}
	l.model, l.closed = nil, true
}
