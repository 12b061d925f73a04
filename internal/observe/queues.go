package observe

import (
	"context"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"voiced/internal/store"
)

const queuesTimeout = 2 * time.Second

var (
	databaseUp = prometheus.NewDesc("voiced_database_up", "1 if the database answered this scrape.", nil, nil)
	timersSet  = prometheus.NewDesc("voiced_queue_depth", "Timers that are set, such as tickets on their way, on all nodes.", []string{"kind"}, nil)
	timersLate = prometheus.NewDesc("voiced_queue_late_seconds", "How overdue the most overdue of them is.", []string{"kind"}, nil)
	tasksOpen  = prometheus.NewDesc("voiced_tasks_waiting", "Items in Needs you, at all branches.", []string{"kind"}, nil)
	tasksAge   = prometheus.NewDesc("voiced_tasks_oldest_seconds", "How long the oldest of them has waited.", []string{"kind"}, nil)
	poolUsed   = prometheus.NewDesc("voiced_database_connections", "This node's connections that are in use.", nil, nil)
	poolWaited = prometheus.NewDesc("voiced_database_wait_seconds_total", "Time spent waiting for a free connection.", nil, nil)
)

// WatchQueues has each scrape read the queues from the database.
func (m *Metrics) WatchQueues(s *store.Store) {
	m.registry.MustRegister(queues{s})
}

type queues struct{ store *store.Store }

func (queues) Describe(out chan<- *prometheus.Desc) {
	for _, d := range []*prometheus.Desc{databaseUp, timersSet, timersLate, tasksOpen, tasksAge, poolUsed, poolWaited} {
		out <- d
	}
}

func (q queues) Collect(out chan<- prometheus.Metric) {
	gauge := func(d *prometheus.Desc, value float64, labels ...string) {
		out <- prometheus.MustNewConstMetric(d, prometheus.GaugeValue, value, labels...)
	}
	used, waited := q.store.PoolUse()
	gauge(poolUsed, float64(used))
	out <- prometheus.MustNewConstMetric(poolWaited, prometheus.CounterValue, waited.Seconds())

	ctx, cancel := context.WithTimeout(context.Background(), queuesTimeout)
	defer cancel()
	all, err := q.store.Queues(ctx)
	if err != nil {
		gauge(databaseUp, 0)
		return
	}
	gauge(databaseUp, 1)
	for _, queue := range all {
		depth, age := timersSet, timersLate
		if queue.Tasks {
			depth, age = tasksOpen, tasksAge
		}
		gauge(depth, float64(queue.Depth), queue.Kind)
		gauge(age, queue.Age.Seconds(), queue.Kind)
	}
}
