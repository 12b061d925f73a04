package store

import (
	"context"
	"errors"
	"fmt"
	"hash/fnv"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

// Tx is one transaction. It takes locks in this order: an order, then its
// branch, then rows.
type Tx struct{ tx *pipeline }

// querier is the pool or a transaction.
type querier interface {
	Query(ctx context.Context, sql string, args ...any) (pgx.Rows, error)
	QueryRow(ctx context.Context, sql string, args ...any) pgx.Row
	SendBatch(ctx context.Context, b *pgx.Batch) pgx.BatchResults
}

// Transact commits what work does, unless it fails. After any error but
// ErrCommitUnknown, nothing was committed.
func (s *Store) Transact(ctx context.Context, work func(*Tx) error) error {
	tx, err := s.pool.Begin(ctx)
	if err != nil {
		return err
	}
	defer tx.Rollback(ctx)
	pipe := &pipeline{conn: tx}
	if err := work(&Tx{pipe}); err != nil {
		return err
	}
	if err := pipe.finish(ctx); err != nil {
		return err
	}
	err = tx.Commit(ctx)
	// A FATAL is no refusal: the server can end a session after it has committed.
	if e, ok := errors.AsType[*pgconn.PgError](err); err == nil || ok && e.SeverityUnlocalized == "ERROR" || errors.Is(err, pgx.ErrTxCommitRollback) {
		return err
	}
	return fmt.Errorf("%w: %w", ErrCommitUnknown, err)
}

// The first key of each kind of advisory lock. Nodes of different releases
// run side by side, so neither these nor the hash in lock may change.
const (
	schemaLock int32 = 0x766f6900 + iota
	orderLock
	branchLock
)

// LockOrder waits for other transactions on an order, which need not exist yet.
func (t *Tx) LockOrder(ctx context.Context, orderID string) error {
	return t.lock(ctx, orderLock, orderID)
}

// LockBranch waits for other transactions on a branch's settings, stock and ticket numbers.
func (t *Tx) LockBranch(ctx context.Context, branchID string) error {
	return t.lock(ctx, branchLock, branchID)
}

func (t *Tx) lock(ctx context.Context, kind int32, id string) error {
	hash := fnv.New32a()
	hash.Write([]byte(id))
	_, err := t.tx.Exec(ctx, `SELECT pg_advisory_xact_lock($1, $2)`, kind, int32(hash.Sum32()))
	return err
}

// changeBranch runs work in a transaction that holds the branch's lock.
func (s *Store) changeBranch(ctx context.Context, branchID string, work func(*Tx) error) error {
	return s.Transact(ctx, func(t *Tx) error {
		if err := t.LockBranch(ctx, branchID); err != nil {
			return err
		}
		return work(t)
	})
}
