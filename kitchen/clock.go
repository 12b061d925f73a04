package kitchen

import (
	"context"
	"time"

	"voiced/internal/branch"
	"voiced/internal/orderbook"
	"voiced/internal/store"
)

// byClock is the actor of what time alone does to an order.
const byClock = "system"

const (
	// lookAgain is how soon a change to the wait, or a ticket that was late to arrive, is noticed.
	lookAgain = 30 * time.Second
	// tendTimeout frees a worker from a database that has gone silent.
	tendTimeout = 5 * time.Second
)

// Tend does what the clock calls for to an order: it sends one that is upcoming,
// and in a kitchen that works from paper it starts and closes it. It returns
// when to come back, or zero for never, and is safe to run early or twice.
func (k *Kitchen) Tend(ctx context.Context, orderID string) (next time.Time, err error) {
	err = k.onOpen(ctx, orderID, func(tx orderbook.Tx, o store.OrderState, b branch.Snapshot) (err error) {
		now := tx.Now()
		switch {
		case o.Upcoming && now.Before(o.SendAt(b)):
			next = o.ReadyAt.Add(-o.Journey - branch.LongestWait)
			if next.Before(now.Add(lookAgain)) {
				next = now.Add(min(lookAgain, o.SendAt(b).Sub(now)))
			}
		case o.Upcoming:
			err = orderbook.Send(ctx, tx, &o, b.Branch, byClock, now)
		case b.Paper.On():
			next, err = tendPaper(ctx, tx, o, b.Paper, now)
		}
		return err
	})
	return next, err
}

func tendPaper(ctx context.Context, tx orderbook.Tx, o store.OrderState, paper branch.Paper, now time.Time) (time.Time, error) {
	if starts := paper.Starts(o.SentAt); o.Status == store.StatusNew && now.Before(starts) {
		return starts, nil
	}
	some, lacking, err := orderbook.Delivered(ctx, tx, o)
	if err != nil {
		return time.Time{}, err
	}
	switch {
	case o.Status != store.StatusNew:
	case some:
		o.Status = store.StatusPreparing
		if err := orderbook.Save(ctx, tx, &o, byClock, now); err != nil {
			return time.Time{}, err
		}
	case lacking: // nobody cooks a ticket that has not arrived
		return now.Add(lookAgain), nil
	default: // with no receiver, the board is all that has it
		return time.Time{}, nil
	}
	if closes := paper.Closes(o.ReadyAt); now.Before(closes) {
		return closes, nil
	} else if lacking {
		return now.Add(lookAgain), nil
	}
	o.Status = store.StatusDone
	return time.Time{}, orderbook.Save(ctx, tx, &o, byClock, now)
}

// CloseIfLeft closes an order that is still open after the business day on which
// it was due. Unless it was made, it stays while a receiver lacks its ticket.
func (k *Kitchen) CloseIfLeft(ctx context.Context, orderID string) error {
	return k.onOpen(ctx, orderID, func(tx orderbook.Tx, o store.OrderState, b branch.Snapshot) error {
		// One that an outage kept back is not closed the moment that it is sent.
		if now := tx.Now(); o.Upcoming || now.Before(b.LeftOverAt(o.ReadyAt)) || now.Before(o.SentAt.Add(time.Hour)) {
			return nil
		}
		if o.Status != store.StatusReady {
			if _, lacking, err := orderbook.Delivered(ctx, tx, o); err != nil || lacking {
				return err
			}
		}
		o.Status = store.StatusDone
		return orderbook.Save(ctx, tx, &o, byClock, tx.Now())
	})
}

// onOpen runs work under an order's lock, unless the order is pending or over.
func (k *Kitchen) onOpen(ctx context.Context, orderID string, work func(orderbook.Tx, store.OrderState, branch.Snapshot) error) error {
	ctx, cancel := context.WithTimeout(ctx, tendTimeout)
	defer cancel()
	return k.book.Transact(ctx, func(tx orderbook.Tx) error {
		if err := tx.LockOrder(ctx, orderID); err != nil {
			return err
		}
		o, err := tx.OrderState(ctx, orderID)
		if err != nil || o.Status == store.StatusPending || o.Status == store.StatusDone || o.Status == store.StatusCancelled {
			return err
		}
		b, err := tx.Snapshot(ctx, o.Branch)
		if err != nil {
			return err
		}
		return work(tx, o, b)
	})
}
