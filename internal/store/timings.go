package store

import (
	"context"

	"github.com/jackc/pgx/v5"
)

// Stages splits a caller's wait for a reply, in milliseconds, as call.Timing does.
type Stages struct {
	Recognise int `json:"recognise_ms"`
	Wait      int `json:"wait_ms"`
	Dialog    int `json:"dialog_ms"`
	Voice     int `json:"voice_ms"`
}

// Plus adds two.
func (s Stages) Plus(t Stages) Stages {
	return Stages{s.Recognise + t.Recognise, s.Wait + t.Wait, s.Dialog + t.Dialog, s.Voice + t.Voice}
}

// Gap is the whole wait.
func (s Stages) Gap() int { return s.Recognise + s.Wait + s.Dialog + s.Voice }

// TurnTiming is the wait for the reply of one step.
type TurnTiming struct {
	CallID string
	Seq    int
	// Spoken is false for keys and typed words.
	Spoken bool
	Stages
}

// SaveTimings stores the timings of any calls in one round trip. A step keeps its first.
func (s *Store) SaveTimings(ctx context.Context, timings []TurnTiming) error {
	var batch pgx.Batch
	for _, t := range timings {
		batch.Queue(`
			INSERT INTO turn_timings (call_id, seq, spoken, recognise, wait, dialog, voice) VALUES ($1, $2, $3, $4, $5, $6, $7) ON CONFLICT DO NOTHING`,
			t.CallID, t.Seq, t.Spoken, t.Recognise, t.Wait, t.Dialog, t.Voice)
	}
	return s.pool.SendBatch(ctx, &batch).Close()
}

// Timings returns a call's, in order.
func (s *Store) Timings(ctx context.Context, callID string) ([]TurnTiming, error) {
	rows, _ := s.pool.Query(ctx, `
		SELECT call_id, seq, spoken, recognise, wait, dialog, voice FROM turn_timings WHERE call_id = $1 ORDER BY seq`, cleanText(callID)) // the rows hold the error
	return pgx.CollectRows(rows, pgx.RowToStructByPos[TurnTiming])
}
