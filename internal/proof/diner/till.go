package diner

import (
	"slices"
	"sync"
	"time"

	"voiced/internal/proof/audit"
	"voiced/kitchen/delivery"
)

// Till is the far side of a receiver. It is safe for concurrent use.
type Till struct {
	// Deduplicates drops a key that the till has had. Without it, a repeat makes a second ticket.
	Deduplicates bool

	mu    sync.Mutex
	taken []audit.Taken
}

// Take acts on a message.
func (t *Till) Take(at time.Time, m delivery.Message) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if !t.Deduplicates || !t.has(m.Key) {
		t.taken = append(t.taken, audit.Taken{At: at, Message: m})
	}
}

// Has reports whether the till took the message with a key.
func (t *Till) Has(key string) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.has(key)
}

func (t *Till) has(key string) bool {
	return slices.ContainsFunc(t.taken, func(m audit.Taken) bool { return m.Key == key })
}

// Taken returns what the till has acted on.
func (t *Till) Taken() []audit.Taken {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Clone(t.taken)
}
