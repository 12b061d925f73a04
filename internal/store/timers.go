package store

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"
	"github.com/riverqueue/river/rivermigrate"
)

// Timer is something about an order that a node must look at, now or later.
// It is the arguments of a River job, and so holds only ids.
type Timer struct {
	What    TimerKind `json:"what"`
	OrderID string    `json:"order_id"`
	// Part tells an order's timers of one kind apart.
	Part string `json:"part,omitempty"`
}

// Kind names the job to River.
func (Timer) Kind() string { return "voiced_timer" }

// TimerKind picks a Timer's handler. It is stored, so none may be renamed.
type TimerKind string

// The kinds.
const (
	// TimerDelivery's Part is a receiver's id.
	TimerDelivery TimerKind = "delivery"
	TimerApproval TimerKind = "approval"
	// TimerClock sends an upcoming order, and moves an order along in a kitchen that works from paper.
	TimerClock TimerKind = "clock"
)

// inserter needs no pool, since it only joins transactions.
var inserter = sync.OnceValues(func() (*river.Client[pgx.Tx], error) {
	return river.NewClient(riverpgxv5.New(nil), &river.Config{Logger: slog.New(slog.DiscardHandler)})
})

// Wake has some node run the timer's handler once the transaction commits.
func (t *Tx) Wake(ctx context.Context, timer Timer) error {
	client, err := inserter()
	if err != nil {
		return err
	}
	if err := t.tx.flush(ctx); err != nil {
		return err
	}
	inserted, err := client.InsertTx(ctx, t.tx.conn, timer, nil)
	if err != nil {
		return err
	}
	t.tx.later(`
		INSERT INTO timers (kind, order_id, part, job_id, due_at) VALUES ($1, $2, $3, $4, now())
		ON CONFLICT (kind, order_id, part) DO UPDATE SET job_id = $4, due_at = now()`, timer.What, timer.OrderID, timer.Part, inserted.Job.ID)
	return nil
}

const thisTimer = ` kind = $1 AND order_id = $2 AND part = $3 AND job_id = $4`

// touchTimer shows that a job is alive, and reports whether the timer is still its own.
func (s *Store) touchTimer(ctx context.Context, timer Timer, job int64) (bool, error) {
	tag, err := s.pool.Exec(ctx, `UPDATE timers SET due_at = now() WHERE`+thisTimer, timer.What, timer.OrderID, timer.Part, job)
	return tag.RowsAffected() > 0, err
}

func (s *Store) endTimer(ctx context.Context, timer Timer, job int64) error {
	_, err := s.pool.Exec(ctx, `DELETE FROM timers WHERE`+thisTimer, timer.What, timer.OrderID, timer.Part, job)
	return err
}

// resetTimer makes a timer the job's, and returns how long the job is to sleep.
// If another job had it, neither knows what the other saw, so the sooner time stands.
func (s *Store) resetTimer(ctx context.Context, timer Timer, job int64, after time.Duration) (time.Duration, error) {
	err := s.pool.QueryRow(ctx, `
		INSERT INTO timers (kind, order_id, part, job_id, due_at) VALUES ($1, $2, $3, $4, now() + $5::interval)
		ON CONFLICT (kind, order_id, part) DO UPDATE SET job_id = $4,
			due_at = CASE WHEN timers.job_id = $4 THEN excluded.due_at ELSE least(timers.due_at, excluded.due_at) END
		RETURNING due_at - now()`, timer.What, timer.OrderID, timer.Part, job, after).Scan(&after)
	return max(after, 0), err
}

// rescueTimers gives new jobs to the timers that are overdue and not merely
// queued: their node has died, or the one that schedules River's jobs has.
func (s *Store) rescueTimers(ctx context.Context, overdue time.Duration) error {
	return s.Transact(ctx, func(t *Tx) error {
		rows, _ := t.tx.Query(ctx, `
			SELECT kind, order_id, part FROM timers
			WHERE due_at < now() - $1::interval AND NOT EXISTS (SELECT FROM river_job WHERE id = job_id AND state = 'available')
			ORDER BY due_at LIMIT 200 FOR UPDATE SKIP LOCKED`, overdue) // the rows hold the error
		timers, err := pgx.CollectRows(rows, pgx.RowToStructByPos[Timer])
		for _, timer := range timers {
			if err == nil {
				err = t.Wake(ctx, timer)
			}
		}
		return err
	})
}

// migrateRiver needs the schema's lock. Like migrate, it has no statement timeout.
func migrateRiver(ctx context.Context, conn *pgx.ConnConfig) error {
	config, err := pgxpool.ParseConfig(conn.ConnString())
	if err != nil {
		return errors.New("the database URL is not valid")
	}
	config.ConnConfig, config.MinConns, config.MinIdleConns = conn.Copy(), 0, 0
	pool, err := pgxpool.NewWithConfig(ctx, config)
	if err != nil {
		return err
	}
	defer pool.Close()
	migrator, err := rivermigrate.New(riverpgxv5.New(pool), &rivermigrate.Config{Logger: slog.New(slog.DiscardHandler)})
	if err == nil {
		_, err = migrator.Migrate(ctx, rivermigrate.DirectionUp, nil)
	}
	if err != nil {
		return fmt.Errorf("migrate the job queue: %w", err)
	}
	return nil
}
