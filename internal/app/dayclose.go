package app

import (
	"context"
	"errors"
	"time"

	"voiced/kitchen"
)

// closeDays closes the orders that are left open when their business day ends. Any number of nodes may run it.
func (a *App) closeDays(ctx context.Context) {
	ticker := time.NewTicker(time.Minute)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		if err := a.closeLeftOvers(ctx); err != nil && ctx.Err() == nil {
			a.cfg.Log.Warn("orders left open could not be closed", "error", err)
		}
	}
}

// leftAlone keeps an order that staff have just brought back from closing again under their hands.
const leftAlone = 30 * time.Minute

func (a *App) closeLeftOvers(ctx context.Context) error {
	left, err := a.store.Untouched(ctx, time.Now().Add(-leftAlone))
	if err != nil {
		return err
	}
	k, branches := kitchen.New(a.store), a.branches.index.Load().byID
	for _, o := range left {
		if b, known := branches[o.Branch]; known && b.LeftOverAt(o.ReadyAt).Before(time.Now()) && ctx.Err() == nil {
			err = errors.Join(err, k.CloseIfLeft(ctx, o.ID))
		}
	}
	return err
}
