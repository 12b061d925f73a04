package store

import (
	"context"
	"errors"
	"math"
	"strconv"

	"github.com/jackc/pgx/v5"

	"voiced/internal/branch"
)

// ErrBranchExists is for a new branch with the id of another.
var ErrBranchExists = errors.New("a branch has that id already")

// AddBranch creates a branch.
func (t *Tx) AddBranch(ctx context.Context, b branch.Branch) error {
	if err := t.LockBranch(ctx, b.ID); err != nil {
		return err
	}
	if _, err := t.Snapshot(ctx, b.ID); err == nil {
		return ErrBranchExists
	} else if !errors.Is(err, branch.ErrUnknown) {
		return err
	}
	return t.saveBranch(ctx, b)
}

// ChangeSettings is EditBranch for an edit that needs the settings as of an
// earlier version too, which are zero if there is no such version. edit gives
// the detail for the audit trail, or nothing if it has changed nothing.
func (s *Store) ChangeSettings(ctx context.Context, branchID, actor string, since int, edit func(now *branch.Branch, then branch.Branch) (detail string, err error)) error {
	return s.changeBranch(ctx, branchID, func(t *Tx) error {
		now, err := t.Snapshot(ctx, branchID)
		if err != nil {
			return err
		}
		var then branch.Branch
		err = t.tx.QueryRow(ctx, `SELECT settings FROM branch_policies WHERE branch_id = $1 AND version = $2`, branchID, since).Scan(&then)
		if err != nil && !errors.Is(err, pgx.ErrNoRows) {
			return err
		}
		detail, err := edit(&now.Branch, then)
		if err != nil || detail == "" {
			return err
		}
		if err := t.saveBranch(ctx, now.Branch); err != nil {
			return err
		}
		return t.Log(ctx, Action{Branch: branchID, Actor: actor, Action: "set_branch", Subject: branchID, Detail: detail})
	})
}

// Trail returns a page of a branch's actions, newest first, and the next page's cursor if there is one.
func (s *Store) Trail(ctx context.Context, branchID, cursor string, limit int) (page []Action, next string, err error) {
	before := int64(math.MaxInt64)
	if cursor != "" {
		if before, err = strconv.ParseInt(cursor, 10, 64); err != nil {
			return nil, "", ErrBadCursor
		}
	}
	rows, _ := s.pool.Query(ctx, `
		SELECT branch_id, actor, action, subject, detail, refusal, at, position FROM staff_actions
		WHERE branch_id = $1 AND position < $2 ORDER BY position DESC LIMIT $3`, branchID, before, limit+1) // the rows hold the error
	found, err := pgx.CollectRows(rows, pgx.RowToStructByPos[struct {
		Action
		Position int64
	}])
	if len(found) > limit {
		found, next = found[:limit], strconv.FormatInt(found[limit-1].Position, 10)
	}
	for _, row := range found {
		page = append(page, row.Action)
	}
	return page, next, err
}
