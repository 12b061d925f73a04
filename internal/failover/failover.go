// Package failover puts a second recogniser or voice behind the first. One
// failure sends all calls to the second, and the first is then tried in the
// background, so that no caller waits for a service that is known to be down.
package failover

import (
	"context"
	"log/slog"
	"sync"
	"time"
)

const (
	// patience is how long the first service may take to connect, or to send more audio.
	patience = 2 * time.Second
	// probeEvery is the least time on the second service, and the time between tries of the first.
	probeEvery   = 10 * time.Second
	probeTimeout = 5 * time.Second
)

// The services of a pair.
const (
	first  = 0
	second = 1
)

// breaker knows which of two services to use.
type breaker struct {
	log   *slog.Logger
	probe func(context.Context) error

	ctx    context.Context
	cancel context.CancelFunc
	prober sync.WaitGroup

	mu      sync.Mutex
	use     int
	probing bool
}

func newBreaker(log *slog.Logger, probe func(context.Context) error) *breaker {
	b := &breaker{log: log, probe: probe}
	b.ctx, b.cancel = context.WithCancel(context.Background())
	return b
}

// Close stops trying the first service.
func (b *breaker) Close() {
	b.mu.Lock()
	b.cancel()
	b.mu.Unlock()
	b.prober.Wait()
}

// order returns the services, the better first.
func (b *breaker) order() [2]int {
	b.mu.Lock()
	defer b.mu.Unlock()
	return [2]int{b.use, second - b.use}
}

func (b *breaker) failed(service int, cause error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if service != b.use || b.ctx.Err() != nil {
		return
	}
	if b.use = second - service; b.use == first {
		b.log.Warn("the fallback failed", "error", cause)
		return
	}
	b.log.Warn("changing to the fallback", "error", cause)
	if !b.probing {
		b.probing = true
		b.prober.Go(b.awaitRecovery)
	}
}

func (b *breaker) awaitRecovery() {
	for recovered := false; !recovered; {
		select {
		case <-b.ctx.Done():
			return
		case <-time.After(probeEvery):
		}
		ctx, cancel := context.WithTimeout(b.ctx, probeTimeout)
		recovered = b.probe(ctx) == nil
		cancel()
	}
	b.log.Info("changing back from the fallback")
	b.mu.Lock()
	defer b.mu.Unlock()
	b.use, b.probing = first, false
}
