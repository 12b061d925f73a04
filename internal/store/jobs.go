package store

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"sync"
	"time"

	"github.com/riverqueue/river"
	"github.com/riverqueue/river/riverdriver/riverpgxv5"
)

// Handler does what is due for a timer, and returns when to run again: zero
// for never. It may run early, twice or on two nodes at once, so it decides
// from what is stored. After an error it runs again.
type Handler func(ctx context.Context, timer Timer) (next time.Time, err error)

// Jobs is how a node works timers.
type Jobs struct {
	Handlers map[TimerKind]Handler
	// Poll is how often the node looks for work that has come due. The default is 200 ms.
	Poll time.Duration
	// Rescue is how long a job may show no life before another takes its place. The default is 3 s.
	Rescue time.Duration
	Log    *slog.Logger
}

const (
	// workers is high because a job mostly waits for a receiver, and holds no connection meanwhile.
	workers = 200
	// nap is a snooze so short that River keeps the job available. A longer one
	// needs River's leader to end it, and the leader may be the node that died.
	nap = 4 * time.Second
	// stopWithin lets an attempt that has begun get its answer.
	stopWithin = 15 * time.Second
)

// RunJobs works timers until ctx ends, and then finishes those that it has begun.
func (s *Store) RunJobs(ctx context.Context, jobs Jobs) error {
	jobs.Poll, jobs.Rescue = cmp.Or(jobs.Poll, 200*time.Millisecond), cmp.Or(jobs.Rescue, 3*time.Second)
	known := river.NewWorkers()
	river.AddWorker(known, river.WorkFunc(func(ctx context.Context, job *river.Job[Timer]) error {
		sleep, again, err := s.runTimer(ctx, jobs, job.Args, job.ID)
		if err != nil {
			jobs.Log.Warn("a job failed, and will run again", "what", job.Args.What, "order", job.Args.OrderID, "error", err)
			return river.JobSnooze(jobs.Rescue / 3)
		} else if !again {
			return nil
		}
		if sleep < time.Minute {
			sleep = min(sleep, nap)
		}
		return river.JobSnooze(sleep)
	}))
	client, err := river.NewClient(riverpgxv5.New(s.pool), &river.Config{
		Workers: known, Queues: map[string]river.QueueConfig{river.QueueDefault: {MaxWorkers: workers}},
		FetchPollInterval: jobs.Poll, FetchCooldown: max(jobs.Poll/4, time.Millisecond),
		JobTimeout: 2 * time.Minute, RescueStuckJobsAfter: 5 * time.Minute, CompletedJobRetentionPeriod: time.Hour,
		ReindexerSchedule: river.NeverSchedule(), // it would not fit in the statement timeout
		Logger:            slog.New(&quiet{Handler: jobs.Log.Handler()}),
	})
	if err != nil {
		return err
	}
	// Ending the context that River starts with would cut attempts short.
	for client.Start(context.WithoutCancel(ctx)) != nil {
		jobs.Log.Warn("the job queue could not start, and will try again")
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(jobs.Rescue):
		}
	}
	every(ctx, jobs.Rescue/3, func() {
		if err := s.rescueTimers(ctx, jobs.Rescue); err != nil && ctx.Err() == nil && !Transient(err) {
			jobs.Log.Error("overdue jobs could not be rescued", "error", err)
		}
	})
	stop, cancel := context.WithTimeout(context.WithoutCancel(ctx), stopWithin)
	defer cancel()
	if client.Stop(stop) != nil {
		jobs.Log.Warn("jobs were still running at shutdown, and are left to the next node")
		_ = client.StopAndCancel(stop) // which cancels them, and then finds its own context ended
	}
	return nil
}

func (s *Store) runTimer(ctx context.Context, jobs Jobs, timer Timer, job int64) (sleep time.Duration, again bool, err error) {
	handle := jobs.Handlers[timer.What]
	if handle == nil {
		return 0, false, fmt.Errorf("only a newer release can run a timer for %q", timer.What)
	}
	if own, err := s.touchTimer(ctx, timer, job); err != nil || !own {
		return 0, false, err
	}
	next, err := func() (time.Time, error) {
		var heart sync.WaitGroup
		defer heart.Wait()
		beating, stop := context.WithCancel(ctx)
		defer stop()
		heart.Go(func() {
			// A missed beat costs at most a second job.
			every(beating, jobs.Rescue/3, func() { _, _ = s.touchTimer(ctx, timer, job) })
		})
		return handle(ctx, timer)
	}()
	switch {
	case err != nil:
		return 0, false, err
	case next.IsZero():
		return 0, false, s.endTimer(ctx, timer, job)
	}
	sleep, err = s.resetTimer(ctx, timer, job, time.Until(next))
	return sleep, true, err
}

func every(ctx context.Context, period time.Duration, do func()) {
	ticker := time.NewTicker(period)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
			do()
		}
	}
}

// quiet passes on only River's warnings and errors, and one of those in ten
// seconds: with the database away it has one at every poll.
type quiet struct {
	slog.Handler
	mu   sync.Mutex
	last time.Time
}

func (q *quiet) Enabled(ctx context.Context, level slog.Level) bool {
	return level >= slog.LevelWarn && q.Handler.Enabled(ctx, level)
}

func (q *quiet) Handle(ctx context.Context, r slog.Record) error {
	q.mu.Lock()
	defer q.mu.Unlock()
	if r.Time.Sub(q.last) < 10*time.Second {
		return nil
	}
	q.last = r.Time
	return q.Handler.Handle(ctx, r)
}
