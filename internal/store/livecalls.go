package store

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"

	"voiced/order"
)

// LineStaff is the line of a call that stands for an order which staff
// started. It has no records, and only owns the order's personal texts.
const LineStaff = "staff"

// MaxLive is the most calls that LiveCalls returns.
const MaxLive = 50

// The errors of ClaimCall.
var (
	ErrCallOver    = errors.New("the call has ended")
	ErrCallClaimed = errors.New("someone else is taking the call")
)

// CallSoFar is a call with its log. Its records have only their Input, Events and Reply.
type CallSoFar struct {
	ID, Branch, MenuVersion string
	StartedAt               time.Time
	// ClaimedBy has asked to take the call, and does not have it yet.
	ClaimedBy string
	Records   []order.Record
}

// openClaim selects from the claim on the call c, unless it has lapsed or been acted on.
const openClaim = ` FROM call_claims k WHERE k.call_id = c.id AND k.at > now() - interval '30 seconds'
	AND NOT EXISTS (SELECT FROM call_records WHERE call_id = c.id AND seq > k.seq AND actor = k.actor)`

// LiveCalls returns a branch's calls in progress, oldest first. One whose node
// died, and that nobody resumed, drops out two minutes after its last step.
func (s *Store) LiveCalls(ctx context.Context, branchID string) ([]CallSoFar, error) {
	return s.callsSoFar(ctx, `c.started_at > now() - interval '3 hours' AND c.ended_at IS NULL
		AND (SELECT at FROM call_records WHERE call_id = c.id AND seq = c.last_seq) > now() - interval '2 minutes'
		ORDER BY c.started_at LIMIT $2`, branchID, MaxLive)
}

// CallsSoFar returns those of some calls that are a branch's and have had a step.
func (s *Store) CallsSoFar(ctx context.Context, branchID string, ids ...string) ([]CallSoFar, error) {
	return s.callsSoFar(ctx, `c.id = ANY($2)`, branchID, cleanTexts(ids))
}

func cleanTexts(texts []string) []string {
	clean := make([]string, len(texts))
	for i, text := range texts {
		clean[i] = cleanText(text)
	}
	return clean
}

func (s *Store) callsSoFar(ctx context.Context, where, branchID string, arg any) ([]CallSoFar, error) {
	rows, _ := s.pool.Query(ctx, `
		SELECT c.id, c.started_at, (SELECT menu_version FROM call_records WHERE call_id = c.id AND seq = 1),
			coalesce((SELECT k.actor`+openClaim+`), ''), `+logOf("c.id")+`
		FROM calls c WHERE c.branch_id = $1 AND c.last_seq > 0 AND `+where, cleanText(branchID), arg) // the rows hold the error
	return pgx.CollectRows(rows, func(row pgx.CollectableRow) (c CallSoFar, err error) {
		var log packedLog
		err = row.Scan(&c.ID, &c.StartedAt, &c.MenuVersion, &c.ClaimedBy, &log.steps, &log.texts)
		c.Branch, c.StartedAt, c.Records = branchID, c.StartedAt.UTC(), log.records()
		return c, err
	})
}

// WatchCalls is WatchOrders for the steps of a branch's calls.
func (s *Store) WatchCalls(branchID string) (changed <-chan struct{}, stop func()) {
	return s.watchBranch(callsChannel, branchID)
}

// ClaimCall asks whichever node holds a call to put it through to staff.
func (s *Store) ClaimCall(ctx context.Context, branchID, callID, actor string) error {
	return s.Transact(ctx, func(t *Tx) error {
		var over bool
		var seq int
		err := t.tx.QueryRow(ctx, `SELECT ended_at IS NOT NULL, last_seq FROM calls WHERE branch_id = $1 AND id = $2 FOR NO KEY UPDATE`,
			cleanText(branchID), cleanText(callID)).Scan(&over, &seq)
		if err != nil {
			return callError(callID, err)
		}
		switch claim, err := readClaim(ctx, t.tx, callID); {
		case err != nil:
			return err
		case over:
			return ErrCallOver
		case claim.Actor == actor:
			return nil
		case claim.Actor != "":
			return ErrCallClaimed
		}
		var batch pgx.Batch
		batch.Queue(`INSERT INTO call_claims VALUES ($1, $2, $3, now()) ON CONFLICT (call_id) DO UPDATE SET actor = $2, seq = $3, at = now()`, callID, actor, seq)
		batch.Queue(`SELECT pg_notify($1, $2), pg_notify($3, $4)`, claimsChannel, callID, callsChannel, branchID)
		if err := t.tx.SendBatch(ctx, &batch).Close(); err != nil {
			return err
		}
		return t.Log(ctx, Action{Branch: branchID, Actor: actor, Action: "take_call", Subject: callID})
	})
}

// Claim is a request to take a call, made after its step Seq.
type Claim struct {
	Actor string
	Seq   int
}

// Claim returns the request to take the call that waits to be acted on, or the zero Claim.
func (l *CallLog) Claim(ctx context.Context) (Claim, error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	return readClaim(ctx, l.store.pool, l.callID)
}

// WatchClaims signals when the call may have a Claim.
func (l *CallLog) WatchClaims() (changed <-chan struct{}, stop func()) {
	return l.store.watchBranch(claimsChannel, l.callID)
}

func readClaim(ctx context.Context, q querier, callID string) (claim Claim, err error) {
	err = q.QueryRow(ctx, `SELECT claim.* FROM calls c, LATERAL (SELECT k.actor, k.seq`+openClaim+`) claim WHERE c.id = $1`, callID).Scan(&claim.Actor, &claim.Seq)
	if errors.Is(err, pgx.ErrNoRows) {
		return Claim{}, nil
	}
	return claim, err
}
