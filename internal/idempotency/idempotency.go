// Package idempotency gives a repeated request its first answer, on any node.
// A unique key in PostgreSQL decides which request was first. A filter in front
// of it only saves looking for a key that is new.
package idempotency

import (
	"context"
	"crypto/sha256"
	"log/slog"
	"time"

	"voiced/internal/store"
)

const (
	// life is how long an answer is given again.
	life       = 24 * time.Hour
	sweepEvery = 10 * time.Minute
	// onceTimeout is the most that a caller waits on each query of Once.
	onceTimeout = 500 * time.Millisecond
)

// Filter notes a key, and guesses whether it was seen before.
type Filter interface {
	Seen(ctx context.Context, key [sha256.Size]byte) bool
}

// Keys is the answers given. It is safe for concurrent use.
type Keys struct {
	store  *store.Store
	filter Filter
	log    *slog.Logger
}

// New returns the keys that are kept in s.
func New(s *store.Store, filter Filter, log *slog.Logger) *Keys { return &Keys{s, filter, log} }

// Once returns the first answer under a key. Since decide may also run for a
// repeat, it must have no effects; if it returns nil, nothing is kept. Without
// the database, each request gets its own answer.
func (k *Keys) Once(ctx context.Context, key [sha256.Size]byte, decide func() []byte) []byte {
	if k.filter.Seen(ctx, key) {
		if first := k.lookUp(ctx, key); first != nil {
			return first
		}
	}
	answer := decide()
	if answer == nil {
		return nil
	}
	limited, cancel := context.WithTimeout(ctx, onceTimeout)
	defer cancel()
	switch claimed, err := k.store.ClaimKey(limited, key, store.FirstAnswer{Answer: answer}, life); {
	case err != nil:
		k.log.WarnContext(ctx, "an answer was not kept, so a repeat may get another", "error", err)
	case !claimed:
		if first := k.lookUp(ctx, key); first != nil {
			return first
		}
	}
	return answer
}

func (k *Keys) lookUp(ctx context.Context, key store.Key) []byte {
	ctx, cancel := context.WithTimeout(ctx, onceTimeout)
	defer cancel()
	first, _, _ := k.store.FirstAnswer(ctx, key) // a failure is as good as no answer
	return first.Answer
}

// Sweep deletes expired answers, at once and then at intervals until ctx ends.
func (k *Keys) Sweep(ctx context.Context) {
	for {
		if err := k.store.DropExpiredAnswers(ctx); err != nil && ctx.Err() == nil {
			k.log.WarnContext(ctx, "expired answers were not deleted", "error", err)
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(sweepEvery):
		}
	}
}
