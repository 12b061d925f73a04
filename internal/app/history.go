package app

import (
	"context"
	"time"

	"voiced/internal/call"
	"voiced/internal/dialog"
	"voiced/internal/store"
)

const (
	// timingsWaiting is how many timings may wait for the database. More are dropped.
	timingsWaiting = 10_000
	timingsEvery   = time.Second
	figuresEvery   = 6 * time.Hour
)

// timeTurns returns a call's OnTurn, which never waits.
func (a *App) timeTurns(branchID, callID string, conversation *dialog.Dialog) func(call.Timing) {
	ms := func(d time.Duration) int { return int(d.Round(time.Millisecond).Milliseconds()) }
	return func(t call.Timing) {
		a.metrics.Turn(t)
		a.traces.Turn(branchID, callID, conversation.Seq(), t)
		stages := store.Stages{Recognise: ms(t.Recognise), Wait: ms(t.Wait), Dialog: ms(t.Dialog), Voice: ms(t.Voice)}
		select {
		case a.timings <- store.TurnTiming{CallID: callID, Seq: conversation.Seq(), Spoken: t.Spoken, Stages: stages}:
		default:
		}
	}
}

// saveTimings stores all calls' timings together, until ctx ends and once more then.
func (a *App) saveTimings(ctx context.Context) {
	for ctx.Err() == nil {
		select {
		case <-ctx.Done():
		case <-time.After(timingsEvery):
		}
		batch := make([]store.TurnTiming, len(a.timings))
		if len(batch) == 0 {
			continue
		}
		for i := range batch {
			batch[i] = <-a.timings
		}
		saving, cancel := context.WithTimeout(context.WithoutCancel(ctx), 2*time.Second)
		if err := a.store.SaveTimings(saving, batch); err != nil {
			a.cfg.Log.Warn("some turns will be missing from the latency report", "turns", len(batch), "error", err)
		}
		cancel()
	}
}

// keepFigures adds up past days ahead of the reports, until ctx ends.
func (a *App) keepFigures(ctx context.Context) {
	for {
		if err := a.store.KeepFigures(ctx); err != nil && ctx.Err() == nil {
			a.cfg.Log.Warn("past days could not be added up, so a report may be slow", "error", err)
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(figuresEvery):
		}
	}
}
