package store

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"
)

// Queue is the timers or the waiting tasks of one kind, at every branch.
type Queue struct {
	Tasks bool
	Kind  string
	Depth int
	// Age is how overdue the first timer is, or how old the first task.
	Age time.Duration
}

// Queues lists those that are not empty.
func (s *Store) Queues(ctx context.Context) ([]Queue, error) {
	rows, _ := s.pool.Query(ctx, `
		SELECT false, kind, count(*), greatest(now() - min(due_at), '0') FROM timers GROUP BY kind
		UNION ALL
		SELECT true, kind, count(*), now() - min(raised_at) FROM tasks WHERE state IN ('open', 'taken') GROUP BY kind`) // the rows hold the error
	return pgx.CollectRows(rows, pgx.RowToStructByPos[Queue])
}

// PoolUse returns how many connections are in use, and how long all who wanted one have had to wait.
func (s *Store) PoolUse() (used int, waited time.Duration) {
	stat := s.pool.Stat()
	return int(stat.AcquiredConns()), stat.EmptyAcquireWaitTime()
}
