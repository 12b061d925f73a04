package app

import (
	"context"
	"fmt"

	"voiced/internal/changes"
	"voiced/internal/observe"
)

// ObserveSettings say where an operator looks in.
type ObserveSettings struct {
	PrivateListen string            `env:"VOICED_PRIVATE_LISTEN" placeholder:"ADDR" help:"A loopback or private address for pprof and the metrics, with no sign-in. By default there is none."`
	TraceURL      string            `name:"trace-url" env:"VOICED_TRACE_URL" placeholder:"URL" help:"An OpenTelemetry collector's OTLP/HTTP address, which gets a trace for each turn."`
	TraceHeaders  map[string]string `env:"VOICED_TRACE_HEADERS" mapsep:"," placeholder:"NAME=VALUE" help:"Headers for the collector, with commas between."`
}

func (s ObserveSettings) checkObserve() error {
	if s.PrivateListen != "" {
		if err := observe.CheckPrivate(s.PrivateListen); err != nil {
			return fmt.Errorf("VOICED_PRIVATE_LISTEN: %w", err)
		}
	}
	return CheckURL("VOICED_TRACE_URL", s.TraceURL, "https", "http")
}

func (a *App) openObservers(ctx context.Context) (err error) {
	a.metrics.WatchQueues(a.store)
	if a.traces, err = observe.NewTraces(a.cfg.TraceURL, a.cfg.TraceHeaders, a.cfg.Log); err != nil {
		return fmt.Errorf("VOICED_TRACE_URL: %w", err)
	}
	a.closers = append(a.closers, a.traces.Close)
	if a.cfg.PrivateListen == "" {
		return nil
	}
	at, stop, err := a.metrics.ServePrivate(ctx, a.cfg.PrivateListen)
	if err != nil {
		return fmt.Errorf("VOICED_PRIVATE_LISTEN: %w", err)
	}
	a.closers = append(a.closers, stop)
	a.cfg.Log.Info("serving pprof and metrics", "address", at.String())
	return nil
}

func (a *App) watchSlots(ctx context.Context) {
	db, _ := a.store.Changes()
	changes.Watch(ctx, db, changes.WarnAt, a.cfg.Log, a.metrics.SlotHeld)
}
