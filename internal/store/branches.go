package store

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"voiced/internal/branch"
	"voiced/menu"
)

const branchesWithSettings = ` branches b JOIN branch_policies p ON p.branch_id = b.id AND p.version = b.policy_version `

// SaveBranch creates a branch or replaces its settings. A change raises its policy version.
func (s *Store) SaveBranch(ctx context.Context, b branch.Branch) error {
	return s.changeBranch(ctx, b.ID, func(t *Tx) error { return t.saveBranch(ctx, b) })
}

// SaveBranchAndMenu does SaveBranch and SaveMenu, both or neither.
func (s *Store) SaveBranchAndMenu(ctx context.Context, b branch.Branch, m *menu.Menu) error {
	return s.changeBranch(ctx, b.ID, func(t *Tx) error {
		if err := t.saveBranch(ctx, b); err != nil {
			return err
		}
		return t.saveMenu(ctx, b.ID, m)
	})
}

// EditBranchAndMenu is SaveBranchAndMenu for the settings as they are under the branch's lock, so it undoes nobody's change.
// For a new branch, edit is given only its id. It returns ErrMenuChanged unless the branch's menu still has the version from.
func (s *Store) EditBranchAndMenu(ctx context.Context, branchID, from string, m *menu.Menu, edit func(*branch.Branch)) error {
	return s.changeBranch(ctx, branchID, func(t *Tx) error {
		now, err := t.Snapshot(ctx, branchID)
		if err != nil && !errors.Is(err, branch.ErrUnknown) {
			return err
		}
		if now.MenuVersion != from {
			return ErrMenuChanged
		}
		now.ID = branchID
		edit(&now.Branch)
		if err := t.saveBranch(ctx, now.Branch); err != nil {
			return err
		}
		return t.saveMenu(ctx, branchID, m)
	})
}

func (t *Tx) saveBranch(ctx context.Context, b branch.Branch) error {
	if err := b.Validate(); err != nil {
		return err
	}
	settings, err := json.Marshal(b)
	if err != nil {
		return err
	}
	old, err := t.Snapshot(ctx, b.ID)
	if err != nil && !errors.Is(err, branch.ErrUnknown) {
		return err
	}
	// Both go through this release's encoder, so a setting that it added is no change.
	if before, err := json.Marshal(old.Branch); err != nil || slices.Equal(before, settings) {
		return err
	}
	if b.StaffNumber != old.StaffNumber {
		if err := t.checkStaffNumber(ctx, b); err != nil {
			return err
		}
	}
	var batch pgx.Batch
	batch.Queue(`INSERT INTO branches (id, policy_version) VALUES ($1, $2) ON CONFLICT (id) DO UPDATE SET policy_version = $2`, b.ID, old.PolicyVersion+1)
	batch.Queue(`INSERT INTO branch_policies (branch_id, version, settings) VALUES ($1, $2, $3)`, b.ID, old.PolicyVersion+1, settings)
	batch.Queue(`DELETE FROM branch_numbers WHERE branch_id = $1`, b.ID)
	for _, number := range slices.Sorted(slices.Values(b.Numbers)) {
		batch.Queue(`
			INSERT INTO branch_numbers (number, branch_id) VALUES ($1, $2)
			ON CONFLICT (number) DO UPDATE SET branch_id = branch_numbers.branch_id RETURNING branch_id`, number, b.ID,
		).QueryRow(func(row pgx.Row) error {
			var owner string
			if err := row.Scan(&owner); err != nil || owner == b.ID {
				return err
			}
			return fmt.Errorf("%w: %s", ErrNumberTaken, number)
		})
	}
	return t.tx.SendBatch(ctx, &batch).Close()
}

// Branch returns a branch's settings.
func (s *Store) Branch(ctx context.Context, id string) (branch.Branch, error) {
	snapshot, err := s.Snapshot(ctx, id)
	return snapshot.Branch, err
}

// Branches returns every branch, by id.
func (s *Store) Branches(ctx context.Context) ([]branch.Branch, error) {
	rows, _ := s.pool.Query(ctx, `SELECT p.settings FROM`+branchesWithSettings+`ORDER BY b.id COLLATE "C"`) // the rows hold the error
	return pgx.CollectRows(rows, pgx.RowTo[branch.Branch])
}

// BranchByNumber returns the branch that an E.164 number reaches.
func (s *Store) BranchByNumber(ctx context.Context, number string) (branch.Branch, error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	var b branch.Branch
	err := s.pool.QueryRow(ctx, `SELECT p.settings FROM`+branchesWithSettings+`JOIN branch_numbers n ON n.branch_id = b.id WHERE n.number = $1`, cleanText(number)).Scan(&b)
	if errors.Is(err, pgx.ErrNoRows) {
		return b, branch.ErrUnknown
	}
	return b, err
}

// Snapshot returns a branch as it is now. Its MenuVersion is empty until it has a menu.
func (s *Store) Snapshot(ctx context.Context, branchID string) (branch.Snapshot, error) {
	snapshot, _, _, err := readSnapshot(ctx, s.pool, branchID)
	return snapshot, err
}

// Snapshot is Store.Snapshot, in the transaction.
func (t *Tx) Snapshot(ctx context.Context, branchID string) (branch.Snapshot, error) {
	snapshot, _, _, err := readSnapshot(ctx, t.tx, branchID)
	return snapshot, err
}

// StampedSnapshot is Snapshot for a cache. The stamp rises with every change,
// and until says when entries of SoldOut come back by themselves.
func (s *Store) StampedSnapshot(ctx context.Context, branchID string) (snapshot branch.Snapshot, stamp int64, until map[string]time.Time, err error) {
	return readSnapshot(ctx, s.pool, branchID)
}

func readSnapshot(ctx context.Context, q querier, branchID string) (snapshot branch.Snapshot, stamp int64, until map[string]time.Time, err error) {
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	err = q.QueryRow(ctx, `
		SELECT p.settings, b.policy_version, coalesce(b.menu_version, ''), b.stamp, gone.entries, gone.until,
			CASE WHEN pace_of(p.settings) IS NULL THEN 0
			ELSE (SELECT count(*) FROM orders WHERE branch_id = b.id AND status IN ('new', 'preparing') AND NOT upcoming) END,
			EXISTS (SELECT FROM receivers WHERE branch_id = b.id AND kind = $3 AND sealed IS NOT NULL)
		FROM`+branchesWithSettings+`, LATERAL (
			SELECT array_agg(entry ORDER BY entry COLLATE "C") AS entries, json_object_agg(entry, until) FILTER (WHERE until IS NOT NULL) AS until
			FROM stock WHERE branch_id = b.id AND coalesce(remaining, 0) = 0 AND (until IS NULL OR until > $2)
		) gone
		WHERE b.id = $1`, cleanText(branchID), time.Now(), KindSMS,
	).Scan(&snapshot.Branch, &snapshot.PolicyVersion, &snapshot.MenuVersion, &stamp, &snapshot.SoldOut, &until, &snapshot.Load, &snapshot.CanText)
	if errors.Is(err, pgx.ErrNoRows) {
		err = unknownBranch(branchID)
	}
	for entry, back := range until {
		until[entry] = back.UTC()
	}
	snapshot.Back = until
	return snapshot, stamp, until, err
}

func unknownBranch(id string) error { return fmt.Errorf("%w: %.70q", branch.ErrUnknown, id) }
