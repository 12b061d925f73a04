package app

import (
	"context"
	"errors"
	"time"

	"voiced/internal/callback"
	"voiced/internal/dialog"
	"voiced/internal/store"
	"voiced/order"
)

const orphansEvery = 30 * time.Second

// endOrphans records the end of calls that lost their node and are past
// resuming, so that staff hear of a cart that was dropped at the read-back.
func (a *App) endOrphans(ctx context.Context) {
	for {
		ids, err := a.store.Orphans(ctx, time.Now().Add(-resumeWithin))
		for _, id := range ids {
			if !(pastCalls{a}).Live(ctx, id) {
				err = errors.Join(err, a.endOrphan(ctx, id))
			}
		}
		if err != nil && ctx.Err() == nil && !store.Transient(err) {
			a.cfg.Log.Warn("calls that lost their node could not be ended", "error", err)
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(orphansEvery):
		}
	}
}

func (a *App) endOrphan(ctx context.Context, callID string) error {
	log, err := a.store.TakeOver(ctx, callID)
	if err != nil {
		return err
	}
	records, err := a.store.Records(ctx, callID)
	if err != nil {
		return err
	}
	// The end is dated at the last step, after which nothing is known.
	last := records[len(records)-1].Input.At
	cfg := dialog.Config{Ledger: callback.Contested{Ledger: a.newLedger(log, a.cfg.Log)}, Log: a.cfg.Log, CallID: callID, Now: func() time.Time { return last }}
	if cfg.Branch, err = a.store.Snapshot(ctx, log.BranchID()); err != nil {
		return err
	}
	if cfg.Agent, err = a.branches.agent(ctx, records[0].MenuVersion); err != nil {
		return err
	}
	conversation, err := dialog.Resume(cfg, records)
	if err == nil {
		conversation.End(ctx, order.EndHangup)
	}
	return err
}
