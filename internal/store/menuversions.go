package store

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"

	"voiced/menu"
)

// ErrMenuChanged is for an edit of a menu that is no longer the branch's.
var ErrMenuChanged = errors.New("the menu has changed")

// ReplaceMenu makes m the menu of a.Branch and logs a, if the branch still has the version from.
func (s *Store) ReplaceMenu(ctx context.Context, from string, m *menu.Menu, a Action) error {
	return s.changeBranch(ctx, a.Branch, func(t *Tx) error {
		now, err := t.Snapshot(ctx, a.Branch)
		switch {
		case err != nil:
			return err
		case now.MenuVersion != from:
			return ErrMenuChanged
		case from == m.Version():
			return nil
		}
		if err := t.saveMenuAs(ctx, a.Branch, a.Actor, m); err != nil {
			return err
		}
		return t.Log(ctx, a)
	})
}

// BranchMenu is Menu, for a version that the branch has had.
func (s *Store) BranchMenu(ctx context.Context, branchID, version string) (*menu.Menu, error) {
	var had bool
	err := s.pool.QueryRow(ctx, `SELECT EXISTS (SELECT FROM branch_menus WHERE branch_id = $1 AND menu_version = $2)`,
		cleanText(branchID), cleanText(version)).Scan(&had)
	if err != nil {
		return nil, err
	}
	if !had {
		return nil, ErrNoMenu
	}
	return s.Menu(ctx, version)
}

// MenuSave is one time that a branch's menu changed.
type MenuSave struct {
	// Number counts the branch's from 1.
	Number int
	// Previous is the version before, and empty for the first.
	Version, Previous string
	// Actor is empty if a command loaded it.
	Actor string
	At    time.Time
}

// MenuSaves returns up to limit of a branch's, newest first, from a number down.
func (s *Store) MenuSaves(ctx context.Context, branchID string, from, limit int) ([]MenuSave, error) {
	rows, _ := s.pool.Query(ctx, `
		SELECT * FROM (
			SELECT row_number() OVER w AS number, menu_version, lag(menu_version, 1, '') OVER w, actor, saved_at
			FROM branch_menus WHERE branch_id = $1 WINDOW w AS (ORDER BY position)
		) saves WHERE number <= $2 ORDER BY number DESC LIMIT $3`, cleanText(branchID), from, limit) // the rows hold the error
	return pgx.CollectRows(rows, pgx.RowToStructByPos[MenuSave])
}
