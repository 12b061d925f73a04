package courier

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"time"

	"voiced/internal/dispatch"
	"voiced/internal/egress"
	"voiced/internal/orderbook"
	"voiced/internal/secret"
	"voiced/internal/store"
	"voiced/kitchen/delivery"
)

// Config is what a Service needs. The waits that are zero get their defaults.
type Config struct {
	Kinds []delivery.Kind
	Key   secret.Key
	Guard egress.Guard
	Log   *slog.Logger

	Timing dispatch.Timing
	// Poll and Rescue are store.Jobs's.
	Poll, Rescue time.Duration
}

// Service delivers the orders in a store. It is safe for concurrent use, on any number of nodes.
type Service struct {
	store *store.Store
	cfg   Config
}

// New returns a Service, which sends nothing until it is Run.
func New(s *store.Store, cfg Config) *Service {
	if cfg.Timing == (dispatch.Timing{}) {
		cfg.Timing = dispatch.DefaultTiming()
	}
	if cfg.Log == nil {
		cfg.Log = slog.New(slog.DiscardHandler)
	}
	return &Service{s, cfg}
}

// Run works deliveries and approvals' timers until ctx ends, and then finishes the attempts that it has begun.
func (s *Service) Run(ctx context.Context) error {
	c := Courier{Book: s, Timing: s.cfg.Timing, Now: time.Now, Log: s.cfg.Log}
	return s.store.RunJobs(ctx, store.Jobs{Poll: s.cfg.Poll, Rescue: s.cfg.Rescue, Log: s.cfg.Log, Handlers: map[store.TimerKind]store.Handler{
		store.TimerDelivery: func(ctx context.Context, t store.Timer) (time.Time, error) { return c.Work(ctx, t.OrderID, t.Part) },
		store.TimerApproval: s.escalate,
	}})
}

// Change is Book's.
func (s *Service) Change(ctx context.Context, orderID, receiverID string, change func(*dispatch.Route) int) (contents delivery.Order, err error) {
	var effects []dispatch.Effect
	err = s.onOrder(ctx, orderID, func(tx *store.Tx, o store.OrderState) error {
		routes, err := tx.Routes(ctx, o)
		if err != nil {
			return err
		}
		i := slices.IndexFunc(routes, func(r *store.Route) bool { return r.ReceiverID == receiverID })
		if i < 0 {
			return store.ErrNoReceiver
		}
		if revision := change(&routes[i].Route); revision != 0 {
			if contents, err = tx.Contents(ctx, o, revision); err != nil {
				return err
			}
		}
		if err := tx.SaveRoute(ctx, o, routes[i]); err != nil {
			return err
		}
		effects = routes[i].Effects
		if slices.ContainsFunc(effects, func(e dispatch.Effect) bool { return e.Kind == dispatch.Cancel }) {
			return orderbook.Cancel(ctx, tx, o, "receiver:"+receiverID, store.ReasonRefused, time.Now())
		}
		return nil
	})
	for _, e := range effects {
		if err == nil && e.Kind != dispatch.Clear {
			s.cfg.Log.Error("a delivery needs a person", "order", orderID, "receiver", receiverID, "state", e.Parcel.State, "detail", e.Parcel.Detail)
		}
	}
	return contents, err
}

// Delay keeps an order's tickets that have not been tried from going for d, in
// place of any earlier Delay, so zero lets them go. Timing.MaxDelay bounds the
// total. It reports whether there were any.
func (s *Service) Delay(ctx context.Context, orderID string, d time.Duration) (unsent bool, err error) {
	err = s.onOrder(ctx, orderID, func(tx *store.Tx, o store.OrderState) error {
		return orderbook.Reroute(ctx, tx, o, func(r *store.Route) error {
			r.Delay(time.Now().Add(d))
			unsent = unsent || r.Changed()
			return nil
		})
	})
	return unsent, err
}

// escalate marks an approval that is overdue, and has its caller told so. It decides nothing.
func (s *Service) escalate(ctx context.Context, timer store.Timer) (next time.Time, err error) {
	err = s.onOrder(ctx, timer.OrderID, func(tx *store.Tx, o store.OrderState) error {
		task, err := tx.Approval(ctx, o.ID)
		switch {
		case errors.Is(err, store.ErrNoTask) || task.Escalated:
			return nil
		case err != nil:
			return err
		case time.Now().Before(task.DueAt):
			next = task.DueAt
			return nil
		}
		s.cfg.Log.Warn("an approval is overdue", "order", o.ID, "task", task.ID)
		if err := tx.Escalate(ctx, task.ID); err != nil {
			return err
		}
		return orderbook.TellCaller(ctx, tx, o, store.ReasonUndecided)
	})
	return next, err
}

// transactionTimeout frees a worker from a database that has gone silent.
const transactionTimeout = 5 * time.Second

func (s *Service) onOrder(ctx context.Context, orderID string, work func(*store.Tx, store.OrderState) error) error {
	ctx, cancel := context.WithTimeout(ctx, transactionTimeout)
	defer cancel()
	return s.store.Transact(ctx, func(tx *store.Tx) error {
		if err := tx.LockOrder(ctx, orderID); err != nil {
			return err
		}
		o, err := tx.OrderState(ctx, orderID)
		if err != nil {
			return err
		}
		return work(tx, o)
	})
}
