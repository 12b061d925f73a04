package webtest

import (
	"context"
	"crypto/rand"
	"log/slog"
	"time"

	"voiced/internal/dialog"
	"voiced/internal/store"
	"voiced/kitchen"
	"voiced/order"
)

type talkLedger struct {
	*store.CallLog
	kitchen *kitchen.Kitchen
}

func (l talkLedger) Place(ctx context.Context, p order.Placement, records func(order.Outcome) []order.Record) (order.Outcome, error) {
	return l.kitchen.Place(ctx, l.CallLog, p, records)
}

// Talk runs a whole call to a branch, from a number that may be empty, through the real dialog and kitchen. It returns the call's id.
func (s *Site) Talk(branchID, from string, at time.Time, turns ...string) string {
	ctx, id := s.t.Context(), rand.Text()
	snapshot := Must(s.Store.Snapshot(ctx, branchID))
	d := dialog.New(dialog.Config{
		Agent:    dialog.NewAgent(Must(s.Store.Menu(ctx, snapshot.MenuVersion))),
		Ledger:   talkLedger{Must(s.Store.BeginCall(ctx, store.Call{ID: id, Branch: branchID, Line: "test", At: at})), s.Kitchen},
		Branches: s.Store, Branch: snapshot, CallID: id, OrderID: id + "/1", From: from, CanTransfer: true,
		Now: func() time.Time { return at }, Log: slog.New(slog.DiscardHandler),
	})
	reply, heard := Must(d.Greet(ctx)), ""
	for _, words := range turns {
		for _, p := range reply.Phrases {
			if p.ReadBack != "" {
				heard = p.ReadBack
			}
		}
		at = at.Add(7 * time.Second)
		reply = Must(d.Hear(ctx, dialog.Turn{Words: words, Heard: heard}))
	}
	d.End(ctx, order.EndHangup)
	return id
}
