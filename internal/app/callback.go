package app

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"

	"voiced/internal/branch"
	"voiced/internal/callback"
	"voiced/internal/dialog"
	"voiced/internal/store"
	"voiced/order"
	"voiced/telephony"
)

const lookUpTimeout = time.Second

// personal reports whether a call's number is one person's. A forwarder may put its own in place of the caller's.
func personal(b branch.Branch, info telephony.Info) bool {
	return b.Personal(info.From) && !branch.SameNumber(info.From, info.To) && !branch.SameNumber(info.From, info.ForwardedFrom)
}

// regular looks up a caller's last order and address while they are greeted, so
// that no turn waits for it. A call goes on without them.
func (a *App) regular(ctx context.Context, b branch.Branch, info telephony.Info, log *slog.Logger) func() dialog.Regular {
	if !personal(b, info) {
		return nil
	}
	lookUp := sync.OnceValue(func() dialog.Regular {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 3*lookUpTimeout)
		defer cancel()
		habits, err := a.store.Habits(ctx, b.ID, info.From)
		if err != nil {
			log.Warn("the caller's last order could not be looked up", "error", err)
		}
		return dialog.Regular{Lines: habits.Lines, Ticket: habits.Ticket, Address: habits.Address, Open: habits.Open}
	})
	go lookUp()
	return lookUp
}

// earlier returns what a caller left behind, or nil. A call goes on without it.
func (a *App) earlier(ctx context.Context, b branch.Branch, info telephony.Info, log *slog.Logger) *order.Earlier {
	if !personal(b, info) {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, lookUpTimeout)
	defer cancel()
	e, err := callback.Earlier(ctx, pastCalls{a}, b.ID, info.From, time.Now())
	if store.Transient(err) && ctx.Err() == nil { // the pool may have held a dead connection
		e, err = callback.Earlier(ctx, pastCalls{a}, b.ID, info.From, time.Now())
	}
	if err != nil {
		log.Warn("the caller's earlier order could not be looked up", "error", err)
	}
	return e
}

// pastCalls is the server's callback.Calls.
type pastCalls struct{ *App }

func (c pastCalls) Past(ctx context.Context, branchID, number string, since time.Time) (store.Past, error) {
	return c.store.Past(ctx, branchID, number, since)
}

func (c pastCalls) Live(ctx context.Context, callID string) bool {
	return c.leases.Holder(ctx, callLease(callID)) != ""
}

func (c pastCalls) Fence(ctx context.Context, callID string) error {
	_, err := c.store.TakeOver(ctx, callID)
	return err
}

// finder looks orders up by their tickets' numbers.
func (a *App) finder(branchID string, log *slog.Logger) func(context.Context, int) *order.Earlier {
	return func(ctx context.Context, number int) *order.Earlier {
		ctx, cancel := context.WithTimeout(ctx, lookUpTimeout)
		defer cancel()
		o, err := a.store.OrderByNumber(ctx, branchID, number)
		if err == nil {
			return callback.Of(o)
		} else if !errors.Is(err, store.ErrNoOrder) {
			log.Warn("an order could not be looked up by its number", "error", err)
		}
		return nil
	}
}
