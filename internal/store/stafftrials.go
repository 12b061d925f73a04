package store

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"voiced/internal/branch"
)

// StaffTrial is a call that was placed to a staff number, to see where it leads.
type StaffTrial struct {
	ID     int64
	Branch string
	// Number is rung, and Caller is shown to it.
	Number, Caller string
	StartedAt      time.Time
	CarrierID      string
	Outcome        TrialOutcome
	// Detail is for owners.
	Detail string
}

// TrialOutcome says how a StaffTrial ended. It is stored, so none may be renamed.
type TrialOutcome string

// The outcomes.
const (
	TrialRinging    TrialOutcome = "ringing"
	TrialAnswered   TrialOutcome = "answered"
	TrialUnanswered TrialOutcome = "unanswered"
	// TrialForwarded came back to the agent.
	TrialForwarded TrialOutcome = "forwarded"
	// TrialFailed tells nothing of the number.
	TrialFailed TrialOutcome = "failed"
)

const (
	// TrialLife is the longest that a trial can take.
	TrialLife = 2 * time.Minute
	// maxTrials an hour bounds what they cost, and how much they can pester.
	maxTrials = 10
)

// The errors of trials.
var (
	ErrNoTrial      = errors.New("the staff number has not been tried")
	ErrTooManyTries = fmt.Errorf("a branch can try one number at a time, and %d in an hour", maxTrials)
	ErrForwardsBack = errors.New("the staff number forwarded to the agent when it was tried: turn its forwarding off and try it again, or use another")
)

// BeginTrial stores a trial that is about to be placed, and returns it with its ID.
func (s *Store) BeginTrial(ctx context.Context, trial StaffTrial, actor string) (StaffTrial, error) {
	err := s.changeBranch(ctx, trial.Branch, func(t *Tx) error {
		err := t.tx.QueryRow(ctx, `
			INSERT INTO staff_trials (branch_id, number, caller, started_at)
			SELECT $1, $2, $3, $4 FROM staff_trials WHERE branch_id = $1 AND started_at > $4::timestamptz - interval '1 hour'
			HAVING count(*) < $5 AND count(*) FILTER (WHERE outcome = 'ringing' AND started_at > $6) = 0 RETURNING id, outcome`,
			trial.Branch, trial.Number, trial.Caller, trial.StartedAt, maxTrials, trial.StartedAt.Add(-TrialLife)).Scan(&trial.ID, &trial.Outcome)
		if errors.Is(err, pgx.ErrNoRows) {
			return ErrTooManyTries
		} else if err != nil {
			return err
		}
		return t.Log(ctx, Action{Branch: trial.Branch, Actor: actor, Action: "try_staff_number", Subject: fmt.Sprint(trial.ID)})
	})
	return trial, err
}

// SaveTrial stores how a trial stands, unless it has ended meanwhile.
func (s *Store) SaveTrial(ctx context.Context, trial StaffTrial) error {
	_, err := s.pool.Exec(ctx, `UPDATE staff_trials SET carrier_id = $2, outcome = $3, detail = $4 WHERE id = $1 AND outcome = 'ringing'`,
		trial.ID, cleanText(trial.CarrierID), trial.Outcome, trial.Detail)
	return err
}

// LatestTrial returns a branch's last trial, or ErrNoTrial.
func (s *Store) LatestTrial(ctx context.Context, branchID string) (StaffTrial, error) {
	rows, _ := s.pool.Query(ctx, `
		SELECT id, branch_id, number, caller, started_at, carrier_id, outcome, detail FROM staff_trials WHERE branch_id = $1 ORDER BY id DESC LIMIT 1`,
		cleanText(branchID)) // the rows hold the error
	trial, err := pgx.CollectOneRow(rows, pgx.RowToStructByPos[StaffTrial])
	if errors.Is(err, pgx.ErrNoRows) {
		err = ErrNoTrial
	}
	return trial, err
}

// CatchTrial reports whether a call from a number is a trial that has come back,
// and records it if so. A phone that forwards shows either our number or its own.
func (s *Store) CatchTrial(ctx context.Context, from string, now time.Time) (bool, error) {
	tag, err := s.pool.Exec(ctx, `UPDATE staff_trials SET outcome = 'forwarded' WHERE outcome = 'ringing' AND started_at > $2 AND $1 IN (caller, number)`,
		from, now.Add(-TrialLife))
	return tag.RowsAffected() > 0, err
}

// checkStaffNumber refuses a number whose last trial that told anything came back.
func (t *Tx) checkStaffNumber(ctx context.Context, b branch.Branch) error {
	var forwards bool
	err := t.tx.QueryRow(ctx, `
		SELECT coalesce((SELECT outcome = 'forwarded' FROM staff_trials
			WHERE branch_id = $1 AND number = $2 AND outcome NOT IN ('ringing', 'failed') ORDER BY id DESC LIMIT 1), false)`, b.ID, b.StaffNumber).Scan(&forwards)
	if forwards {
		return ErrForwardsBack
	}
	return err
}
