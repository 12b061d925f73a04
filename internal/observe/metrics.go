// Package observe tells operators how a node is doing: Prometheus metrics, a
// trace for each turn, and the profiler. Nothing here holds personal data, and
// every label has a small, fixed set of values.
package observe

import (
	"errors"
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"voiced/internal/call"
	"voiced/internal/version"
	"voiced/order"
	"voiced/telephony"
)

// Metrics are one node's.
type Metrics struct {
	registry                           *prometheus.Registry
	calls, ended, turnedAway, outcomes *prometheus.CounterVec
	vendorRequests, vendorErrors       *prometheus.CounterVec
	active, slotHeld                   prometheus.Gauge
	gap                                prometheus.Histogram
	stages                             *prometheus.HistogramVec
}

// stage is a part of the gap between a caller's last sound and the reply's first.
type stage struct {
	name string
	took time.Duration
}

func stagesOf(t call.Timing) []stage {
	stages := []stage{{"recognise", t.Recognise}, {"wait", t.Wait}, {"dialog", t.Dialog}, {"voice", t.Voice}}
	if !t.Spoken {
		return stages[2:]
	}
	return stages
}

// NewMetrics returns the metrics of a node that takes up to limit calls at once.
func NewMetrics(limit int) *Metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	with := promauto.With(registry)
	// A series that starts at zero lets an alert see its first event.
	counter := func(name, help, label string, known ...string) *prometheus.CounterVec {
		c := with.NewCounterVec(prometheus.CounterOpts{Name: name, Help: help}, []string{label})
		for _, value := range known {
			c.WithLabelValues(value)
		}
		return c
	}
	gauge := func(name, help string) prometheus.Gauge {
		return with.NewGauge(prometheus.GaugeOpts{Name: name, Help: help})
	}
	gauge("voiced_calls_limit", "The most calls that this node takes at once.").Set(float64(limit))
	with.NewGauge(prometheus.GaugeOpts{Name: "voiced_build_info", Help: "Always 1.", ConstLabels: prometheus.Labels{"version": version.String()}}).Set(1)
	return &Metrics{
		registry:   registry,
		calls:      counter("voiced_calls_total", "Calls answered, by kind of line.", "line"),
		ended:      counter("voiced_calls_ended_total", "Calls that have left this node, by how.", "ending", string(order.EndFault)),
		turnedAway: counter("voiced_calls_turned_away_total", "Calls that got no seat, by why.", "reason", "full", "draining"),
		outcomes: counter("voiced_placements_total", "Orders, changes and cancellations that callers agreed to, by the kitchen's answer.",
			"outcome", string(order.OutcomePlaced), string(order.OutcomeUnknown), failed),
		vendorRequests: counter("voiced_vendor_requests_total", "Streams opened and requests made, by service.", "service", services...),
		vendorErrors:   counter("voiced_vendor_errors_total", "Those of them that failed.", "service", services...),
		active:         gauge("voiced_calls_active", "Calls in progress."),
		slotHeld:       gauge("voiced_replication_slot_held_bytes", "The most write-ahead log that one slot keeps on disk."),
		gap: with.NewHistogram(prometheus.HistogramOpts{
			Name: "voiced_turn_gap_seconds", Help: "From the end of a caller's speech to the reply's first audio.",
			Buckets: []float64{.1, .2, .225, .25, .3, .35, .4, .5, .75, 1, 1.5, 2, 4},
		}),
		stages: with.NewHistogramVec(prometheus.HistogramOpts{
			Name: "voiced_turn_stage_seconds", Help: "The parts of that gap.",
			Buckets: []float64{.001, .0025, .005, .01, .02, .03, .045, .075, .11, .15, .18, .2, .25, .35, .5, 1, 2},
		}, []string{"stage"}),
	}
}

// Handler serves the metrics. One that cannot be read is left out.
func (m *Metrics) Handler() http.Handler {
	return promhttp.HandlerFor(m.registry, promhttp.HandlerOpts{ErrorHandling: promhttp.ContinueOnError})
}

// Call counts a call, until the function that it returns is called.
func (m *Metrics) Call(line string) (left func()) {
	m.calls.WithLabelValues(line).Inc()
	m.active.Inc()
	return m.active.Dec
}

// Ended takes no ending for a call that goes on elsewhere.
func (m *Metrics) Ended(how order.Ending) {
	if how == "" {
		how = "released"
	}
	m.ended.WithLabelValues(string(how)).Inc()
}

// TurnedAway counts a call that was refused a seat, and ignores any other error.
func (m *Metrics) TurnedAway(why error) {
	if errors.Is(why, telephony.ErrFull) {
		m.turnedAway.WithLabelValues("full").Inc()
	} else if errors.Is(why, telephony.ErrDraining) {
		m.turnedAway.WithLabelValues("draining").Inc()
	}
}

// failed is the outcome of a placement that certainly did not commit.
const failed = "failed"

// Placed counts the end of a placement.
func (m *Metrics) Placed(status order.OutcomeStatus, err error) {
	if err != nil {
		status = failed
	}
	m.outcomes.WithLabelValues(string(status)).Inc()
}

// Turn notes a turn whose reply has begun to play.
func (m *Metrics) Turn(t call.Timing) {
	m.gap.Observe(t.Gap().Seconds())
	for _, s := range stagesOf(t) {
		m.stages.WithLabelValues(s.name).Observe(s.took.Seconds())
	}
}

// SlotHeld notes how much write-ahead log the furthest-behind reader keeps.
func (m *Metrics) SlotHeld(bytes int64) { m.slotHeld.Set(float64(bytes)) }
