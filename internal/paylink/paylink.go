// Package paylink takes payment for an order by a texted Square link. The
// kitchen holds the order and asks for a link. This package makes the link,
// releases the order when it is paid or cancels it when it is not, and gives
// back what is owed.
//
// What is decided is decided under the order's lock, in ledger.go and owed.go. What is
// asked of Square is asked outside it, under a stored key, in links.go and
// refunds.go, so any step may be repeated on any node.
package paylink

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"voiced/internal/square"
	"voiced/internal/squarepos"
	"voiced/internal/store"
)

// Service works a store's payments. It is safe for concurrent use, on any number of nodes.
type Service struct {
	squarepos.Accounts
	Now func() time.Time
	Log *slog.Logger
}

const (
	// pollEvery is how often Square is asked about a link, in case its webhook is lost.
	pollEvery = 20 * time.Second
	// retryAfter follows a request that failed, and grows with the age of the trouble up to pollSlowly.
	retryAfter = 2 * time.Second
	pollSlowly = 10 * time.Minute
)

// Work is the handler of store.TimerPayment.
func (s *Service) Work(ctx context.Context, timer store.Timer) (time.Time, error) {
	w := &work{Service: s}
	if err := s.change(ctx, timer.OrderID, func(l *ledger) error {
		w.ledger = l
		return l.owe(ctx)
	}); err != nil {
		return time.Time{}, err
	}
	// What a step does to the ledger wakes the timer again, so one pass over it is enough.
	var failed error
	for _, link := range w.ledger.Links {
		failed = errors.Join(failed, w.link(ctx, link))
	}
	for _, refund := range w.ledger.Refunds {
		failed = errors.Join(failed, w.refund(ctx, refund))
	}
	return w.next, failed
}

// work is one run of an order's timer.
type work struct {
	*Service
	// ledger is as the run found it. Its transaction is over.
	ledger *ledger
	next   time.Time
}

func (w *work) account(ctx context.Context) (*squarepos.Account, error) {
	return w.Of(ctx, w.ledger.order.Branch)
}

func (w *work) comeBack(at time.Time) {
	if w.next.IsZero() || at.Before(w.next) {
		w.next = at
	}
}

// retry comes back after a failure of something that has been wanted since a time.
func (w *work) retry(what string, since time.Time, err error) {
	w.Log.Warn("a request to Square failed, and will be made again", "what", what, "order", w.ledger.order.ID, "error", err)
	wait := min(max(retryAfter, w.Now().Sub(since)/8), pollSlowly)
	if e, ok := errors.AsType[*square.Error](err); ok {
		wait = min(max(wait, e.RetryAfter), pollSlowly)
	}
	w.comeBack(w.Now().Add(wait))
}

// lasting reports an error that only a person can mend.
func lasting(err error) bool { return square.Lasting(err) || errors.Is(err, squarepos.ErrNoAccount) }

// passing reports an error that is worth another try. A token that is refused may be replaced.
func passing(err error) bool { return !lasting(err) || square.Unauthorized(err) }

// cause is as much of an error as staff may be shown.
func cause(err error) string {
	if e, ok := errors.AsType[*square.Error](err); ok {
		return e.Error()
	} else if errors.Is(err, squarepos.ErrNoAccount) || errors.Is(err, errStillPending) {
		return err.Error()
	}
	return "the server could not use the Square account"
}

// keyOf must never change: Square remembers the keys made with it.
func keyOf(what, id string, n int) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%s:%q:%d", what, id, n))
	return hex.EncodeToString(sum[:20])
}
