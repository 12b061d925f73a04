package sim

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"voiced/internal/orderbook"
	"voiced/internal/store"
	"voiced/menu"
	"voiced/order"
)

// errDown stands for all of a caller's patience with a database that is away, so nothing retries it.
var errDown = errors.New("the database is down")

// fault draws one, while there are faults, and counts it. weight is its share of the evening's rate.
func (w *world) fault(name string, weight float64) bool {
	if w.calm || w.rand.Float64() >= weight*w.rate {
		return false
	}
	w.count(name)
	return true
}

func (w *world) between(least, most time.Duration) time.Duration {
	return (least + time.Duration(w.rand.Int64N(int64(most-least)))).Truncate(time.Millisecond)
}

// boundary is a point next to an effect, at which the node may crash, freeze or dawdle.
func (w *world) boundary(where string, weight float64) {
	wait, n := time.Millisecond, w.current.node
	switch {
	case w.fault("crash "+where, weight):
		n.life++
	case w.fault("pause", weight/3):
		n.pausedUntil = w.now.Add(w.between(time.Second, time.Minute))
	case w.fault("delay", 2):
		wait = w.between(0, 3*time.Second)
	}
	w.sleep(wait)
}

// commit makes one write to the database. It may not arrive, and its reply may not.
func (w *world) commit(ctx context.Context, what string, weight float64, write func(abort error) error) error {
	defer func() { w.outpaced = w.outpaced || ctx.Err() != nil }()
	w.boundary("before "+what, weight)
	if w.now.Before(w.downUntil) {
		w.sleep(3 * time.Second)
		return errDown
	}
	noReply := fmt.Errorf("%w: %w", store.ErrCommitUnknown, io.EOF)
	var abort error
	if w.fault("commit lost", weight/2) {
		abort = noReply
	}
	w.current.began = w.now
	err := write(abort)
	if err == nil && w.fault("reply to commit lost", weight/2) {
		err = noReply
	}
	if errors.Is(err, noReply) && w.fault("database down", 10) {
		w.downUntil = w.now.Add(w.between(time.Second, 6*time.Second))
	}
	w.boundary("after "+what, weight)
	return err
}

// book is the database as one kind of work reaches it, through faults.
type book struct {
	*world
	what   string
	weight float64
}

func (b book) Menu(ctx context.Context, version string) (*menu.Menu, error) {
	return b.db.Menu(context.WithoutCancel(ctx), version)
}

func (b book) Transact(ctx context.Context, work func(orderbook.Tx) error) error {
	return b.commit(ctx, b.what, b.weight, func(abort error) error {
		t := &tx{now: b.now}
		err := b.db.Transact(context.WithoutCancel(ctx), func(inner orderbook.Tx) error {
			t.Tx = inner
			if err := work(t); err != nil {
				return err
			}
			return abort
		})
		if err == nil {
			for _, timer := range t.woken {
				b.wake(timer)
			}
		}
		return err
	})
}

// tx puts a transaction on the simulation's clock and job queue.
type tx struct {
	orderbook.Tx
	now   time.Time
	woken []store.Timer
}

func (t *tx) Now() time.Time { return t.now }

func (t *tx) Wake(_ context.Context, timer store.Timer) error {
	t.woken = append(t.woken, timer)
	return nil
}

func (t *tx) Append(ctx context.Context, log orderbook.Log, records ...order.Record) error {
	return t.Tx.Append(ctx, log.(callLog).Log, records...)
}

// callLog is a call's log, through faults. Like the store's, it tries twice.
type callLog struct {
	orderbook.Log
	*world
}

func (l callLog) Append(ctx context.Context, records ...order.Record) (err error) {
	for range 2 {
		err = l.commit(ctx, "a step", 0.5, func(abort error) error {
			if abort != nil {
				return abort
			}
			return l.Log.Append(context.WithoutCancel(ctx), records...)
		})
		if !store.Transient(err) {
			break
		}
	}
	return err
}
