package app

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"

	"voiced/internal/observe"
	"voiced/internal/store"
	"voiced/kitchen"
	"voiced/order"
)

// How long a ticket that has not gone is held back.
const (
	// speechDelay is renewed each second for as long as the caller speaks.
	speechDelay = 3 * time.Second
	// changeDelay covers a read-back and the answer to it.
	changeDelay = 30 * time.Second
)

// ledger is a call's log and the kitchen, as the dialog needs them. It holds a
// new ticket back while the caller may be changing it.
type ledger struct {
	*store.CallLog
	kitchen    *kitchen.Kitchen
	deliveries *deliveries
	metrics    *observe.Metrics
	log        *slog.Logger

	mu sync.Mutex
	// orderID is set while the call's order may have a ticket that has not gone.
	orderID  string
	changing bool
	// wanted is the latest delay, and asked counts them. Only the latest matters.
	wanted   time.Duration
	asked    int
	delaying bool
}

func (a *App) newLedger(callLog *store.CallLog, log *slog.Logger) *ledger {
	return &ledger{CallLog: callLog, kitchen: a.kitchen, deliveries: a.deliveries, metrics: a.metrics, log: log}
}

func (l *ledger) Place(ctx context.Context, p order.Placement, records func(order.Outcome) []order.Record) (order.Outcome, error) {
	outcome, err := l.kitchen.Place(ctx, l.CallLog, p, records)
	if errors.Is(err, kitchen.ErrUnknown) {
		l.log.Error("an order may or may not have been placed", "order", p.OrderID, "revision", p.Revision, "error", err)
		l.deliveries.errands.Go(func() { l.settle(p) })
		l.metrics.Placed(order.OutcomeUnknown, nil)
		return order.Outcome{Status: order.OutcomeUnknown}, nil
	}
	l.metrics.Placed(outcome.Status, err)
	l.mu.Lock()
	defer l.mu.Unlock()
	l.changing = false
	if outcome.Status == order.OutcomePlaced {
		l.orderID, l.wanted = p.OrderID, 0
		l.asked++ // a delay that is on its way would land on the new ticket
	} else {
		l.delay(0)
	}
	return outcome, err
}

// settle keeps trying until staff have been told, and once more when the server closes.
func (l *ledger) settle(p order.Placement) {
	for {
		last := l.deliveries.stopping.Err() != nil
		ctx, cancel := context.WithTimeout(context.Background(), 4*time.Second)
		err := l.kitchen.Settle(ctx, p)
		cancel()
		if err == nil {
			return
		} else if last {
			l.log.Error("staff could not be told of an order that may have been placed", "order", p.OrderID, "error", err)
			return
		}
		select {
		case <-l.deliveries.stopping.Done():
		case <-time.After(500 * time.Millisecond):
		}
	}
}

func (l *ledger) Append(ctx context.Context, records ...order.Record) error {
	err := l.CallLog.Append(ctx, records...)
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, r := range records {
		for _, e := range r.Events {
			switch e.Kind {
			case order.EventAsked: // of an order that stands, only "anything else?" is asked
				l.changing = e.Question.Kind != order.AskAfter
			case order.EventEnded:
				l.changing = false
			}
		}
	}
	l.delay(0)
	return err
}

// speaking is the call's OnSpeech.
func (l *ledger) speaking() {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.delay(speechDelay)
}

// delay does not make the call wait. It needs mu.
func (l *ledger) delay(d time.Duration) {
	if l.changing {
		d = changeDelay
	}
	if l.orderID == "" || d == 0 && l.wanted == 0 {
		return
	}
	l.wanted = d
	l.asked++
	if !l.delaying {
		l.delaying = true
		l.deliveries.errands.Go(l.sendDelays)
	}
}

func (l *ledger) sendDelays() {
	l.mu.Lock()
	defer l.mu.Unlock()
	for sent := 0; sent != l.asked; {
		orderID, d := l.orderID, l.wanted
		sent = l.asked
		l.mu.Unlock()
		unsent, err := l.deliveries.Delay(l.deliveries.stopping, orderID, d)
		l.mu.Lock()
		if err != nil { // the ticket goes, and a change follows it as a revision
			l.log.Warn("a ticket could not be held back", "order", orderID, "error", err)
		} else if !unsent && sent == l.asked {
			l.orderID = ""
		}
	}
	l.delaying = false
}
