package app

import (
	"context"
	"time"

	"voiced/internal/dialog"
	"voiced/internal/store"
)

// claims passes on each request by staff to take a call, made on any node,
// until stop is called. A call that was resumed may have one waiting.
func claims(ctx context.Context, log *store.CallLog, resumed bool) (turns <-chan dialog.Turn, stop func()) {
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	claimed, unwatch := log.WatchClaims()
	out, done := make(chan dialog.Turn, 1), make(chan struct{})
	go func() {
		defer close(done)
		defer unwatch()
		var last store.Claim
		var again <-chan time.Time
		if resumed {
			again = time.After(0)
		}
		for {
			select {
			case <-ctx.Done():
				return
			case <-claimed:
			case <-again:
			}
			if claim, err := log.Claim(ctx); err != nil {
				again = time.After(time.Second)
			} else if claim.Actor != "" && claim != last && len(out) == 0 {
				last = claim
				out <- dialog.Turn{TakenBy: claim.Actor}
			}
		}
	}()
	return out, func() {
		cancel()
		<-done
	}
}
