package app

import (
	"context"
	"net/http"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"voiced/internal/call"
	"voiced/internal/changes"
)

type metrics struct {
	registry *prometheus.Registry
	calls    *prometheus.CounterVec
	active   prometheus.Gauge
	gap      prometheus.Histogram
	slotHeld prometheus.Gauge
}

func newMetrics() *metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	with := promauto.With(registry)
	return &metrics{
		registry: registry,
		calls:    with.NewCounterVec(prometheus.CounterOpts{Name: "voiced_calls_total", Help: "Calls answered, by kind of line."}, []string{"line"}),
		active:   with.NewGauge(prometheus.GaugeOpts{Name: "voiced_calls_active", Help: "Calls in progress."}),
		slotHeld: with.NewGauge(prometheus.GaugeOpts{Name: "voiced_replication_slot_held_bytes", Help: "The most write-ahead log that one slot keeps on disk."}),
		gap: with.NewHistogram(prometheus.HistogramOpts{
			Name: "voiced_turn_gap_seconds", Help: "From the end of a caller's speech to the reply's first audio.",
			Buckets: []float64{.1, .2, .3, .4, .5, .75, 1, 1.5, 2, 4},
		}),
	}
}

// call counts a call, until the function that it returns is called.
func (m *metrics) call(line string) (ended func()) {
	m.calls.WithLabelValues(line).Inc()
	m.active.Inc()
	return m.active.Dec
}

func (m *metrics) turn(t call.Timing) { m.gap.Observe(t.Gap().Seconds()) }

func (m *metrics) handler() http.Handler {
	return promhttp.HandlerFor(m.registry, promhttp.HandlerOpts{})
}

func (a *App) watchSlots(ctx context.Context) {
	db, _ := a.store.Changes()
	changes.Watch(ctx, db, changes.WarnAt, a.cfg.Log, func(held int64) { a.metrics.slotHeld.Set(float64(held)) })
}
