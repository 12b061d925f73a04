package store

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
)

// pipeline is a transaction's connection. A statement whose result nobody needs
// can be put off, and then shares the round trip of the next. PostgreSQL runs them
// all in order, and one that fails is the error of the statement that carried it.
//
// A caller waits for a placement, and on a busy node each round trip queues for the core.
type pipeline struct {
	conn    pgx.Tx
	waiting []*pgx.QueuedQuery
	// owed counts the statements that were put off, and are not known to have run.
	owed int
}

// later puts a statement off. Its arguments must not change afterwards.
func (p *pipeline) later(sql string, args ...any) {
	p.putOff(&pgx.QueuedQuery{SQL: sql, Arguments: args})
}

func (p *pipeline) putOff(statements ...*pgx.QueuedQuery) {
	for _, s := range statements {
		s.Exec(func(pgconn.CommandTag) error {
			p.owed--
			return nil
		})
	}
	p.waiting, p.owed = append(p.waiting, statements...), p.owed+len(statements)
}

// finish must succeed before the commit. It fails even if the error of a statement that was put off was ignored.
func (p *pipeline) finish(ctx context.Context) error {
	err := p.flush(ctx)
	if err == nil && p.owed > 0 {
		return errors.New("a statement of the transaction did not run")
	}
	return err
}

// SendBatch's results must be read by the batch's own callbacks.
func (p *pipeline) SendBatch(ctx context.Context, b *pgx.Batch) pgx.BatchResults {
	all := &pgx.Batch{QueuedQueries: append(p.waiting, b.QueuedQueries...)}
	p.waiting = nil
	return p.conn.SendBatch(ctx, all)
}

// flush sends what was put off.
func (p *pipeline) flush(ctx context.Context) error {
	if len(p.waiting) == 0 {
		return nil
	}
	return p.SendBatch(ctx, &pgx.Batch{}).Close()
}

func (p *pipeline) Exec(ctx context.Context, sql string, args ...any) (pgconn.CommandTag, error) {
	if err := p.flush(ctx); err != nil {
		return pgconn.CommandTag{}, err
	}
	return p.conn.Exec(ctx, sql, args...)
}

func (p *pipeline) Query(ctx context.Context, sql string, args ...any) (pgx.Rows, error) {
	cause := p.flush(ctx)
	rows, err := p.conn.Query(ctx, sql, args...)
	if cause != nil {
		rows.Close()
		return failedRows{rows, cause}, cause
	}
	return rows, err
}

// failedRows hold the first error, and not that the transaction is aborted.
type failedRows struct {
	pgx.Rows
	cause error
}

func (r failedRows) Err() error { return r.cause }

func (p *pipeline) QueryRow(ctx context.Context, sql string, args ...any) pgx.Row {
	if len(p.waiting) == 0 {
		return p.conn.QueryRow(ctx, sql, args...)
	}
	return scanner(func(into ...any) error {
		var batch pgx.Batch
		var scanned error // kept from the batch, to which no rows would be a failure
		batch.Queue(sql, args...).QueryRow(func(row pgx.Row) error {
			scanned = row.Scan(into...)
			return nil
		})
		if err := p.SendBatch(ctx, &batch).Close(); err != nil {
			return err
		}
		return scanned
	})
}

type scanner func(into ...any) error

func (s scanner) Scan(into ...any) error { return s(into...) }
