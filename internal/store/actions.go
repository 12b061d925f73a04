package store

import (
	"context"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"

	"voiced/internal/branch"
)

// Action is something that a member of staff did, or was refused. It is kept
// for ever, so it holds ids and no personal data.
type Action struct {
	Branch  string
	Actor   string
	Action  string
	Subject string
	Detail  string
	// Refusal is empty if it was done.
	Refusal string
	// At is set by the database.
	At time.Time
}

// Log records an action, with the versions of the branch's rules and menu.
func (t *Tx) Log(ctx context.Context, a Action) error {
	if a.Refusal == "" {
		if err := branch.CheckStaff(a.Actor); err != nil {
			return err
		}
	}
	tag, err := t.tx.Exec(ctx, `
		INSERT INTO staff_actions (branch_id, actor, action, subject, detail, refusal, policy_version, menu_version)
		SELECT id, left($2, 70), $3, $4, $5, $6, policy_version, menu_version FROM branches WHERE id = $1`,
		cleanText(a.Branch), cleanText(a.Actor), a.Action, cleanText(a.Subject), a.Detail, a.Refusal)
	if err == nil && tag.RowsAffected() == 0 {
		return unknownBranch(a.Branch)
	}
	return err
}

// Actions returns a branch's last MaxPage actions, newest first.
func (s *Store) Actions(ctx context.Context, branchID string) ([]Action, error) {
	rows, _ := s.pool.Query(ctx, `
		SELECT branch_id, actor, action, subject, detail, refusal, at FROM staff_actions
		WHERE branch_id = $1 ORDER BY position DESC LIMIT $2`, cleanText(branchID), MaxPage) // the rows hold the error
	return pgx.CollectRows(rows, pgx.RowToStructByPos[Action])
}

// EditBranch changes some of a branch's settings, and loses no change that is
// made to the others meanwhile.
func (s *Store) EditBranch(ctx context.Context, branchID, actor string, edit func(*branch.Branch) error) error {
	return s.changeBranch(ctx, branchID, func(t *Tx) error {
		snapshot, err := t.Snapshot(ctx, branchID)
		if err != nil {
			return err
		}
		if err := edit(&snapshot.Branch); err != nil {
			return err
		}
		if err := t.saveBranch(ctx, snapshot.Branch); err != nil {
			return err
		}
		return t.Log(ctx, Action{Branch: branchID, Actor: actor, Action: "set_branch", Subject: branchID})
	})
}

// SetStockAs is SetStock, logged.
func (s *Store) SetStockAs(ctx context.Context, branchID, actor string, stock Stock) error {
	detail := fmt.Sprintf("%d left", stock.Left)
	if !stock.Until.IsZero() {
		detail += " until " + stock.Until.UTC().Format(time.RFC3339)
	}
	return s.setStock(ctx, branchID, stock, func(t *Tx) error {
		return t.Log(ctx, Action{Branch: branchID, Actor: actor, Action: "set_stock", Subject: stock.Entry, Detail: detail})
	})
}

// ClearStockAs is ClearStock, logged. It reports whether the entry had a limit.
func (s *Store) ClearStockAs(ctx context.Context, branchID, actor, entry string) (limited bool, err error) {
	err = s.changeBranch(ctx, branchID, func(t *Tx) error {
		tag, err := t.tx.Exec(ctx, `DELETE FROM stock WHERE branch_id = $1 AND entry = $2`, cleanText(branchID), cleanText(entry))
		if limited = tag.RowsAffected() > 0; err != nil || !limited {
			return err
		}
		return t.Log(ctx, Action{Branch: branchID, Actor: actor, Action: "clear_stock", Subject: entry})
	})
	return limited, err
}
