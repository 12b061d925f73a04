package cartesia

import (
	"context"
	"errors"
	"net/http"
	"sync"
	"time"

	"voiced/internal/speechws"
)

const (
	mostContexts = 64
	// calmAfter is how long after a refusal the limit stays where it is.
	calmAfter = 30 * time.Second
)

// slots has one for each context that the service may count as active. Unless
// their number is fixed, one is added whenever all are in use, and one whose
// context the service refuses is given up: so it settles at the account's limit,
// or at this node's share of it.
type slots struct {
	free  chan struct{}
	fixed bool

	mu        sync.Mutex
	count     int
	refusedAt time.Time
}

func newSlots(fixed int) *slots {
	s := &slots{free: make(chan struct{}, max(fixed, mostContexts)), fixed: fixed > 0, count: max(fixed, 1)}
	for range s.count {
		s.free <- struct{}{}
	}
	return s
}

func (s *slots) take(ctx context.Context) error {
	if s.grow() {
		return nil
	}
	select {
	case <-s.free:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (s *slots) grow() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.fixed || len(s.free) > 0 || s.count == mostContexts || time.Since(s.refusedAt) < calmAfter {
		return false
	}
	s.count++
	return true
}

// release takes the error with which the slot's context ended.
func (s *slots) release(err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if refusal, ok := errors.AsType[*speechws.RefusalError](err); ok && refusal.Status == http.StatusTooManyRequests && !s.fixed {
		if s.refusedAt = time.Now(); s.count > 1 {
			s.count--
			return
		}
	}
	s.free <- struct{}{}
}
