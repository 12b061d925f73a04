package sim

import (
	"context"
	"slices"
	"time"

	"voiced/internal/courier"
	"voiced/internal/dispatch"
	"voiced/internal/proof/diner"
	"voiced/internal/store"
	"voiced/kitchen"
	"voiced/kitchen/delivery"
)

// receiver is a till, and the network on the way to it.
type receiver struct {
	*world
	store.Receiver
	till      diner.Till
	canAsk    bool
	downUntil time.Time
}

func (w *world) addReceiver(name string, deduplicates, canAsk bool) {
	r := &receiver{world: w, canAsk: canAsk, till: diner.Till{Deduplicates: deduplicates}, Receiver: store.Receiver{
		ID: w.branch.ID + "-" + name, Branch: w.branch.ID, Name: name, Kind: "sim", Sealed: []byte{0},
		Deduplicates: deduplicates, CancelOnRefusal: w.rand.IntN(2) == 0, MaxAttempts: 2 + w.rand.IntN(8), DeadlineMinutes: 1 + w.rand.IntN(5),
	}}
	must(w.db.AddReceiver(w.ctx, r.Receiver, manager))
	w.receivers = append(w.receivers, r)
}

func (w *world) receiver(id string) *receiver {
	return w.receivers[slices.IndexFunc(w.receivers, func(r *receiver) bool { return r.ID == id })]
}

// Send is delivery.Receiver's. A message that arrives at all does so within its attempt's time.
func (r *receiver) Send(_ context.Context, m delivery.Message) delivery.Result {
	if r.fault("receiver down", 1) {
		r.downUntil = r.now.Add(r.between(time.Second, 2*time.Minute))
	}
	result := delivery.Result{Outcome: delivery.Unknown}
	switch left := r.current.began.Add(dispatch.DefaultTiming().Timeout).Sub(r.now); {
	case r.now.Before(r.downUntil):
		result.Outcome = delivery.Refused
	case !r.till.Has(m.Key) && r.fault("ticket refused", 1.5):
		result = delivery.Result{Outcome: delivery.Refused, Final: true}
	case r.fault("message lost", 2):
	case r.fault("receiver slow", 2):
		r.spawn(nil, r.between(0, left), func() { r.till.Take(r.now, m) }, nil)
	case r.fault("receiver's reply lost", 2):
		r.till.Take(r.now, m)
	default:
		r.till.Take(r.now, m)
		result.Outcome = delivery.Accepted
	}
	r.boundary("after a send", 0.5)
	return result
}

type asker struct{ *receiver }

func (r asker) Ask(_ context.Context, key string) delivery.Result {
	r.count("asks")
	result := delivery.Result{Outcome: delivery.Refused}
	if r.now.Before(r.downUntil) {
		result.Outcome = delivery.Unknown
	} else if r.till.Has(key) {
		result.Outcome = delivery.Accepted
	}
	r.boundary("after an ask", 0.5)
	return result
}

func (w *world) desk() courier.Desk {
	return courier.Desk{Orders: book{w, "a delivery's commit", 0.3}, Log: quiet}
}

// routes is the courier's Book.
type routes struct {
	courier.Desk
	world *world
}

func (b routes) Receiver(_ context.Context, id string) (delivery.Receiver, error) {
	r := b.world.receiver(id)
	if r.canAsk {
		return asker{r}, nil
	}
	return r, nil
}

// wake gives a timer a new job, as a commit does. Any earlier one ends at its next run.
func (w *world) wake(timer store.Timer) {
	w.serial++
	w.jobs[timer] = w.serial
	w.runJob(timer, w.serial, w.between(0, 200*time.Millisecond))
	if w.fault("repeated job", 3) {
		w.runJob(timer, w.serial, w.between(0, 3*time.Second))
	}
}

func (w *world) runJob(timer store.Timer, job int, after time.Duration) {
	w.spawn(w.anyNode(), after, func() {
		if w.jobs[timer] != job {
			return
		}
		var next time.Time
		var err error
		switch timer.What {
		case store.TimerApproval:
			next, err = w.desk().Escalate(w.ctx, timer)
		case store.TimerClock:
			w.count("looks at the clock")
			next, err = kitchen.On(book{w, "the clock's commit", 0.3}).Tend(w.ctx, timer.OrderID)
		default:
			c := courier.Courier{Book: routes{w.desk(), w}, Timing: dispatch.DefaultTiming(), Now: func() time.Time { return w.now }, Log: quiet}
			next, err = c.Work(w.ctx, timer.OrderID, timer.Part)
		}
		if err != nil {
			w.runJob(timer, job, time.Second)
		} else if !next.IsZero() {
			w.runJob(timer, job, max(next.Sub(w.now), 0).Truncate(time.Millisecond)+time.Millisecond)
		}
	}, func() { w.runJob(timer, job, 4*time.Second) })
}
