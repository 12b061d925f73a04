package app

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"strings"
	"time"

	"voiced/internal/phrase"
	"voiced/order"
	"voiced/telephony"
)

const (
	expireEvery = 10 * time.Minute
	saveTimeout = 5 * time.Second
)

// expire erases what has had its time, until ctx ends. What is left to do is
// in the database, so any node carries on after a crash.
func (a *App) expire(ctx context.Context) {
	for {
		branches, err := a.store.Branches(ctx)
		err = errors.Join(err, a.store.DropExpiredAccess(ctx))
		for _, b := range branches {
			before := time.Now().Add(-b.Retention())
			_, failed := a.store.ExpireCalls(ctx, b.ID, before)
			err = errors.Join(err, failed, a.store.ExpireSMS(ctx, b.ID, before))
		}
		if err != nil && ctx.Err() == nil {
			a.cfg.Log.Warn("old transcripts or sessions were not erased, and will be tried again", "error", err)
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(expireEvery):
		}
	}
}

// record returns a line whose audio is stored by keep.
func (a *App) record(ctx context.Context, line telephony.Line, callID string, log *slog.Logger) (recorded telephony.Line, keep func()) {
	recorded, stop := a.recorder.Record(line)
	return recorded, func() {
		sound := stop()
		if len(sound) == 0 {
			return
		}
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), saveTimeout)
		defer cancel()
		records, err := a.store.Records(ctx, callID)
		if err == nil && mayKeep(records) {
			err = a.store.SaveRecording(ctx, callID, sound)
		}
		if err != nil {
			log.Warn("the call's audio was not kept", "error", err)
		}
	}
}

// mayKeep needs a greeting that told of the recording, and no card number in the call.
func mayKeep(records []order.Record) bool {
	return len(records) > 0 && strings.Contains(records[0].Reply.Text, phrase.Recorded) && !slices.ContainsFunc(records, func(r order.Record) bool {
		return slices.ContainsFunc(r.Input.Intents, func(i order.Intent) bool { return i.Kind == order.IntentCard })
	})
}
