package store

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"voiced/internal/branch"
)

// Push is a change to how a branch is running, made all at once.
type Push struct {
	// Action names it in the log of staff actions.
	Action, Actor string
	// Limits are set, each within 0 to MaxStock, and the entries of Lifted become unlimited.
	Limits []Stock
	Lifted []string
	// Edit, if it is set, changes the settings.
	Edit func(*branch.Branch) error
}

// Push commits all of a change, or none of it.
func (s *Store) Push(ctx context.Context, branchID string, p Push) error {
	return s.changeBranch(ctx, branchID, func(t *Tx) error {
		snapshot, err := t.Snapshot(ctx, branchID)
		if err != nil {
			return err
		}
		if p.Edit != nil {
			if err := p.Edit(&snapshot.Branch); err != nil {
				return err
			}
			if err := t.saveBranch(ctx, snapshot.Branch); err != nil {
				return err
			}
		}
		var batch pgx.Batch
		batch.Queue(`DELETE FROM stock WHERE branch_id = $1 AND entry = ANY($2)`, branchID, cleanTexts(p.Lifted))
		for _, limit := range p.Limits {
			m, err := s.menu(ctx, t.tx, snapshot.MenuVersion)
			if err != nil {
				return err
			}
			if !hasEntry(m, limit.Entry) {
				return fmt.Errorf("%w: %.70q", ErrNoEntry, limit.Entry)
			}
			var until *time.Time
			if !limit.Until.IsZero() {
				until = &limit.Until
			}
			// A point of sale sends the same counts over and over, and those are no news.
			batch.Queue(`
				INSERT INTO stock (branch_id, entry, remaining, until) VALUES ($1, $2, nullif($3, 0), $4)
				ON CONFLICT (branch_id, entry) DO UPDATE SET remaining = excluded.remaining, until = excluded.until
				WHERE (stock.remaining, stock.until) IS DISTINCT FROM (excluded.remaining, excluded.until)`, branchID, limit.Entry, limit.Left, until)
		}
		if err := t.tx.SendBatch(ctx, &batch).Close(); err != nil {
			return err
		}
		entry := Action{Branch: branchID, Actor: p.Actor, Action: p.Action, Subject: branchID}
		if len(p.Limits)+len(p.Lifted) > 0 {
			entry.Detail = fmt.Sprintf("%d limits set, %d lifted", len(p.Limits), len(p.Lifted))
		}
		return t.Log(ctx, entry)
	})
}
