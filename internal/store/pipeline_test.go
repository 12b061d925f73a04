package store_test

import (
	"testing"
	"time"

	"voiced/internal/store"
	"voiced/internal/store/storetest"
)

func TestAWriteThatWasPutOffIsSeenOrFailsItsTransaction(t *testing.T) {
	t.Parallel()
	s := storetest.Seeded(t, storetest.Database(t))
	ctx, now := t.Context(), time.Now()
	good := store.OrderState{ID: "o", Branch: "main", Version: 1, Revision: 1, Status: store.StatusNew, Day: "2026-01-01", Number: 1, ReadyAt: now}
	orphan, unsendable := good, good
	orphan.Branch, unsendable.Number = "nowhere", 1<<40

	for name, next := range map[string]func(*store.Tx) error{
		"the commit": func(*store.Tx) error { return nil },
		"a row":      func(tx *store.Tx) error { _, err := tx.OrderState(ctx, "o"); return err },
		"rows":       func(tx *store.Tx) error { _, err := tx.Stock(ctx, "main", now); return err },
		"a batch":    func(tx *store.Tx) error { _, err := tx.Routes(ctx, good); return err },
		"a write": func(tx *store.Tx) error {
			return tx.Raise(ctx, store.Task{Key: "k", Branch: "main", Kind: store.TaskMessage})
		},
		"a timer": func(tx *store.Tx) error { return tx.Wake(ctx, store.Timer{What: store.TimerClock, OrderID: "o"}) },
	} {
		for cause, bad := range map[string]store.OrderState{"foreign key": orphan, "greater than maximum": unsendable} {
			t.Run(name+"/"+cause, func(t *testing.T) {
				wantMessage(t, s.Transact(ctx, func(tx *store.Tx) error {
					must(t, tx.SaveOrder(ctx, bad, "test", now))
					return next(tx)
				}), cause)
				if s.Transact(ctx, func(tx *store.Tx) error {
					must(t, tx.SaveOrder(ctx, bad, "test", now))
					_ = next(tx)
					return nil
				}) == nil {
					t.Error("it committed once the error was ignored")
				}
			})
		}
	}

	must(t, s.Transact(ctx, func(tx *store.Tx) error {
		must(t, tx.Withdraw(ctx, "o", store.TaskApproval))
		_, err := tx.OrderState(ctx, "o")
		wantError(t, err, store.ErrNoOrder)
		must(t, tx.SaveOrder(ctx, good, "test", now))
		o, err := tx.OrderState(ctx, "o")
		if o.Number != 1 {
			t.Errorf("the transaction reads its own order as %+v", o)
		}
		return err
	}))
}
