package courier

import (
	"context"
	"log/slog"
	"maps"
	"time"

	"voiced/internal/dispatch"
	"voiced/internal/egress"
	"voiced/internal/orderbook"
	"voiced/internal/secret"
	"voiced/internal/store"
	"voiced/kitchen"
	"voiced/kitchen/delivery"
)

// Config is what a Service needs. The waits that are zero get their defaults.
type Config struct {
	Kinds []delivery.Kind
	Key   secret.Key
	Guard egress.Guard
	Log   *slog.Logger

	// Handlers are those of the timers that other packages set.
	Handlers map[store.TimerKind]store.Handler

	Timing dispatch.Timing
	// Poll and Rescue are store.Jobs's.
	Poll, Rescue time.Duration
}

// Service delivers the orders in a store. It is safe for concurrent use, on any number of nodes.
type Service struct {
	Desk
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
	return &Service{Desk{orderbook.In(s), cfg.Log}, s, cfg}
}

// Store is where the service keeps its orders and receivers.
func (s *Service) Store() *store.Store { return s.store }

// Run works deliveries and every other timer until ctx ends, and then finishes the attempts that it has begun.
func (s *Service) Run(ctx context.Context) error {
	c := Courier{Book: s, Timing: s.cfg.Timing, Now: time.Now, Log: s.cfg.Log}
	handlers := map[store.TimerKind]store.Handler{
		store.TimerDelivery: func(ctx context.Context, t store.Timer) (time.Time, error) { return c.Work(ctx, t.OrderID, t.Part) },
		store.TimerApproval: s.Escalate,
		store.TimerClock: func(ctx context.Context, t store.Timer) (time.Time, error) {
			return kitchen.On(s.Orders).Tend(ctx, t.OrderID)
		},
	}
	maps.Copy(handlers, s.cfg.Handlers)
	return s.store.RunJobs(ctx, store.Jobs{Poll: s.cfg.Poll, Rescue: s.cfg.Rescue, Log: s.cfg.Log, Handlers: handlers})
}
