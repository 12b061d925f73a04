package store

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"

	"voiced/order"
)

// CallLog is the right to append to one call, until it is taken over. It is
// safe for concurrent use.
type CallLog struct {
	store    *Store
	callID   string
	branchID string
	epoch    int
}

// CallID names the log's call.
func (l *CallLog) CallID() string { return l.callID }

// BranchID names the branch that was called.
func (l *CallLog) BranchID() string { return l.branchID }

// step is the document in call_records. An order.Private encodes as its Ref alone.
type step struct {
	Input   order.Input     `json:"input"`
	Events  []order.Event   `json:"events,omitempty"`
	Reply   order.Private   `json:"reply,omitzero"`
	Private []order.Private `json:"private,omitempty"`
}

// Append stores records, all or none, in one round trip. The first must follow
// the last one stored. Appending the same records again changes nothing, so it
// is safe to retry after any error; a broken or silent connection is retried once here.
func (l *CallLog) Append(ctx context.Context, records ...order.Record) error {
	err := l.append(ctx, l.store.pool, records)
	if err != nil && ctx.Err() == nil && Transient(err) && sqlState(err) != lockNotAvailable {
		err = l.append(ctx, l.store.pool, records)
	}
	return err
}

// Append is CallLog.Append, in the transaction. With no records it still
// checks that the call has not been taken over.
func (t *Tx) Append(ctx context.Context, log *CallLog, records ...order.Record) error {
	if len(records) > 0 {
		return log.append(ctx, t.tx, records)
	}
	var epoch int
	if err := t.tx.QueryRow(ctx, `SELECT epoch FROM calls WHERE id = $1 FOR SHARE`, log.callID).Scan(&epoch); err != nil {
		return callError(log.callID, err)
	}
	if epoch != log.epoch {
		return callError(log.callID, ErrFenced)
	}
	return nil
}

func (l *CallLog) append(ctx context.Context, q querier, records []order.Record) error {
	if len(records) == 0 {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	var batch pgx.Batch // which is one transaction
	var texts []order.Private
	for _, r := range records {
		if r.CallID != l.callID {
			return fmt.Errorf("a record of call %q cannot go in the log of call %q", r.CallID, l.callID)
		}
		document, err := json.Marshal(step{r.Input, r.Events, r.Reply, r.Private})
		if err != nil {
			return err
		}
		var ending *order.Ending
		var handoff *order.HandoffReason
		for _, e := range r.Events {
			switch e.Kind {
			case order.EventEnded:
				ending = &e.Ending
			case order.EventResumed, order.EventReturned:
				ending = new(order.Ending) // which opens the call again
			case order.EventHandedOff:
				handoff = &e.Reason
			}
		}
		batch.Queue(`SELECT append_record($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11)`,
			l.callID, l.epoch, r.Seq, r.Actor, r.Input.At, r.MenuVersion, r.PolicyVersion, r.MachineVersion, document, ending, handoff)
		l.queueTasks(&batch, r)
		texts = append(texts, r.Private...)
		if !slices.Contains(r.Private, r.Reply) {
			texts = append(texts, r.Reply)
		}
	}
	if err := queueTexts(&batch, l.callID, texts); err != nil {
		return err
	}
	l.queueHistory(&batch, records)
	err := q.SendBatch(ctx, &batch).Close()
	switch sqlState(err) {
	case wrongEpoch:
		err = ErrFenced
	case wrongSeq:
		err = fmt.Errorf("%w: %w", ErrSeq, err)
	}
	if err != nil {
		return fmt.Errorf("append to call %s: %w", l.callID, err)
	}
	return nil
}

// Records returns a call's log, with the personal texts that have not been erased.
func (s *Store) Records(ctx context.Context, callID string) ([]order.Record, error) {
	rows, _ := s.pool.Query(ctx, `
		SELECT call_id, seq, actor, menu_version, policy_version, machine_version, step
		FROM call_records WHERE call_id = $1 ORDER BY seq`, cleanText(callID)) // the rows hold the error
	records, err := pgx.CollectRows(rows, func(row pgx.CollectableRow) (order.Record, error) {
		var r order.Record
		var document step
		err := row.Scan(&r.CallID, &r.Seq, &r.Actor, &r.MenuVersion, &r.PolicyVersion, &r.MachineVersion, &document)
		r.Input, r.Events, r.Reply, r.Private = document.Input, document.Events, document.Reply, document.Private
		return r, err
	})
	if err != nil {
		return nil, callError(callID, err)
	}
	if len(records) == 0 {
		_, err := s.Call(ctx, callID)
		return nil, err
	}
	if err := s.fillTexts(ctx, records); err != nil {
		return nil, callError(callID, err)
	}
	return records, nil
}
