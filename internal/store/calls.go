package store

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"voiced/order"
)

// Call is how a call began.
type Call struct {
	ID     string
	Branch string
	// Line is the kind of line, and CarrierID the carrier's name for the call, if it has one.
	Line      string
	CarrierID string
	At        time.Time
}

// CallState is a call as its records leave it.
type CallState struct {
	Call
	// Seq is that of the last record.
	Seq int
	// EndedAt and Ending are zero until the call ends.
	EndedAt time.Time
	Ending  order.Ending
	Handoff order.HandoffReason
}

// BeginCall opens a call's log. A second start with the same ID, or the same
// Line and CarrierID, is ErrCallExists.
func (s *Store) BeginCall(ctx context.Context, c Call) (*CallLog, error) {
	if c.ID == "" || !storable(c.ID) {
		return nil, fmt.Errorf("%.70q cannot be a call's id", c.ID)
	}
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	log := &CallLog{store: s, callID: c.ID, branchID: c.Branch}
	err := s.pool.QueryRow(ctx, `
		INSERT INTO calls (id, branch_id, line, carrier_id, started_at) VALUES ($1, $2, $3, nullif($4, ''), $5) RETURNING epoch`,
		c.ID, cleanText(c.Branch), c.Line, cleanText(c.CarrierID), c.At).Scan(&log.epoch)
	switch {
	case sqlState(err) == uniqueViolation:
		return nil, ErrCallExists
	case sqlState(err) == foreignKeyViolation:
		return nil, unknownBranch(c.Branch)
	case err != nil:
		return nil, fmt.Errorf("begin call %s: %w", c.ID, err)
	}
	return log, nil
}

// TakeOver opens the log of a call that has begun. From then on every earlier
// CallLog of it fails with ErrFenced, so Records read afterwards are complete.
func (s *Store) TakeOver(ctx context.Context, callID string) (*CallLog, error) {
	log := &CallLog{store: s, callID: callID}
	err := s.pool.QueryRow(ctx, `UPDATE calls SET epoch = epoch + 1 WHERE id = $1 RETURNING epoch, branch_id`, cleanText(callID)).Scan(&log.epoch, &log.branchID)
	if err != nil {
		return nil, callError(callID, err)
	}
	return log, nil
}

// Call returns how a call stands.
func (s *Store) Call(ctx context.Context, callID string) (CallState, error) {
	var c CallState
	var ended *time.Time
	err := s.pool.QueryRow(ctx, `
		SELECT id, branch_id, line, coalesce(carrier_id, ''), started_at, last_seq, ended_at, coalesce(ending, ''), coalesce(handoff, '')
		FROM calls WHERE id = $1`, cleanText(callID),
	).Scan(&c.ID, &c.Branch, &c.Line, &c.CarrierID, &c.At, &c.Seq, &ended, &c.Ending, &c.Handoff)
	if err != nil {
		return CallState{}, callError(callID, err)
	}
	if c.At = c.At.UTC(); ended != nil {
		c.EndedAt = ended.UTC()
	}
	return c, nil
}

func callError(callID string, err error) error {
	if errors.Is(err, pgx.ErrNoRows) {
		err = ErrNoCall
	}
	return fmt.Errorf("call %.70q: %w", callID, err)
}
