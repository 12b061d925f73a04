package app

import (
	"context"
	"fmt"
	"log/slog"
	"maps"
	"sync"
	"time"

	"voiced/internal/courier"
	"voiced/internal/egress"
	"voiced/internal/printer"
	"voiced/internal/secret"
	"voiced/internal/sms"
	"voiced/internal/squarepos"
	"voiced/internal/store"
	"voiced/kitchen/delivery"
	"voiced/kitchen/delivery/webhook"
)

// receiverKinds is every kind of receiver that an owner can add.
func receiverKinds() []delivery.Kind {
	return []delivery.Kind{
		webhook.Kind(),
		printer.Kind(),
		printer.RelayKind(),
		sms.Kind(),
		squarepos.Kind(),
	}
}

func kindNames() (names []string) {
	for _, kind := range receiverKinds() {
		names = append(names, kind.Name)
	}
	return names
}

// DeliverySettings are the operator's settings for receivers.
type DeliverySettings struct {
	SecretKey    string   `env:"VOICED_SECRET_KEY" placeholder:"KEY" help:"Encrypts receivers' addresses and secrets. The same on every node."`
	AllowPrivate []string `env:"VOICED_ALLOW_PRIVATE" placeholder:"NET" help:"The private addresses that receivers may be at, such as 127.0.0.1 or 192.168.1.0/24."`
}

// Courier returns the configuration that the settings make, or what is wrong with them.
func (s DeliverySettings) Courier(log *slog.Logger) (courier.Config, error) {
	guard, err := egress.Parse(s.AllowPrivate)
	if err != nil {
		return courier.Config{}, fmt.Errorf("VOICED_ALLOW_PRIVATE: %w", err)
	}
	key := secret.Key(s.SecretKey)
	return courier.Config{Kinds: receiverKinds(), Key: key, Guard: guard, Log: log}, key.Check()
}

// deliveries is the server's courier, and the work that calls leave behind for it.
type deliveries struct {
	*courier.Service
	texts *sms.Service
	// stopping ends when the server is closed, which then waits for the errands.
	stopping context.Context
	errands  sync.WaitGroup
}

func (a *App) openDeliveries() error {
	cfg, err := a.cfg.Courier(a.cfg.Log)
	if err != nil {
		return err
	}
	cfg.Timing, cfg.Handlers = a.cfg.DeliveryTiming, map[store.TimerKind]store.Handler{} // filled below, as handlers need the courier
	stopping, stop := context.WithCancel(context.Background())
	a.deliveries = &deliveries{Service: courier.New(a.store, cfg), stopping: stopping}
	a.deliveries.texts = &sms.Service{Store: a.store, Receivers: a.deliveries, PublicURL: a.cfg.PublicURL, Now: time.Now, Log: a.cfg.Log}
	maps.Copy(cfg.Handlers, a.deliveries.texts.Handlers())
	maps.Copy(cfg.Handlers, a.squareHandlers())
	a.closers = append(a.closers, a.deliveries.errands.Wait, stop) // which run backward
	return nil
}

func (a *App) deliver(ctx context.Context) {
	if err := a.deliveries.Run(ctx); err != nil {
		a.cfg.Log.Error("this node cannot deliver orders", "error", err)
	}
}
