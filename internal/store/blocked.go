package store

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/jackc/pgx/v5"

	"voiced/internal/branch"
)

// Blocked is a number whose calls a branch refuses.
type Blocked struct {
	ID     int64
	Number string
	Actor  string
	At     time.Time
}

// MaxBlocked is the most numbers that a branch can block. Every node keeps them in memory.
const MaxBlocked = 1000

// The errors of blocking.
var (
	ErrCannotBlock = errors.New("the number cannot be blocked")
	ErrNotBlocked  = errors.New("the number is not blocked")
)

// Block has a branch refuse the calls of a number, which may be written as people do. A repeat changes nothing.
func (s *Store) Block(ctx context.Context, branchID, given, actor string) (blocked Blocked, err error) {
	country, err := s.Country(ctx, branchID)
	if err != nil {
		return blocked, err
	}
	number, whole := branch.E164(given, country)
	if !whole {
		return blocked, fmt.Errorf("%w: give a whole phone number, such as +1 312 555 0100", ErrCannotBlock)
	}
	err = s.changeBranch(ctx, branchID, func(t *Tx) error {
		b, err := t.Snapshot(ctx, branchID)
		if err != nil {
			return err
		} else if !b.Personal(number) {
			return fmt.Errorf("%w: it is one of the branch's own, or marked as shared, so other callers may come from it", ErrCannotBlock)
		}
		tag, err := t.tx.Exec(ctx, `
			INSERT INTO blocked_numbers (branch_id, number, actor) SELECT $1, $2, $3
			WHERE (SELECT count(*) FROM blocked_numbers WHERE branch_id = $1) < $4 ON CONFLICT DO NOTHING`, branchID, number, actor, MaxBlocked)
		if err != nil {
			return err
		}
		rows, _ := t.tx.Query(ctx, selectBlocked+`AND number = $2`, branchID, number) // the rows hold the error
		if blocked, err = pgx.CollectOneRow(rows, pgx.RowToStructByPos[Blocked]); errors.Is(err, pgx.ErrNoRows) {
			return fmt.Errorf("%w: a branch can block at most %d", ErrCannotBlock, MaxBlocked)
		} else if err != nil || tag.RowsAffected() == 0 {
			return err
		}
		return t.Log(ctx, Action{Branch: branchID, Actor: actor, Action: "block_number", Subject: strconv.FormatInt(blocked.ID, 10)})
	})
	return blocked, err
}

// Unblock ends one of a branch's blocks.
func (s *Store) Unblock(ctx context.Context, branchID string, id int64, actor string) error {
	return s.changeBranch(ctx, branchID, func(t *Tx) error {
		tag, err := t.tx.Exec(ctx, `DELETE FROM blocked_numbers WHERE branch_id = $1 AND id = $2`, branchID, id)
		if err != nil {
			return err
		} else if tag.RowsAffected() == 0 {
			return ErrNotBlocked
		}
		return t.Log(ctx, Action{Branch: branchID, Actor: actor, Action: "unblock_number", Subject: strconv.FormatInt(id, 10)})
	})
}

const selectBlocked = `SELECT id, number, actor, at FROM blocked_numbers WHERE branch_id = $1 `

// BlockedNumbers returns a branch's, newest first.
func (s *Store) BlockedNumbers(ctx context.Context, branchID string) ([]Blocked, error) {
	rows, _ := s.pool.Query(ctx, selectBlocked+`ORDER BY id DESC`, cleanText(branchID)) // the rows hold the error
	all, err := pgx.CollectRows(rows, pgx.RowToStructByPos[Blocked])
	if err == nil && len(all) == 0 {
		_, err = s.Branch(ctx, branchID)
	}
	return all, err
}

// Gate is what a node knows of callers' numbers without asking. WatchBranches tells of each change to it.
type Gate struct {
	blocked map[[2]string]bool
	// Trying holds the numbers that a trial of a staff number may come back from.
	Trying map[string]bool
}

// Blocks reports whether a branch has blocked a number in E.164 form.
func (g Gate) Blocks(branchID, number string) bool { return g.blocked[[2]string{branchID, number}] }

// Gate returns that of every branch. Senders are in Trying at all times, as a trial may come back before news of it does.
func (s *Store) Gate(ctx context.Context) (Gate, error) {
	g := Gate{map[[2]string]bool{}, map[string]bool{}}
	rows, _ := s.pool.Query(ctx, `
		SELECT branch_id, number FROM blocked_numbers
		UNION ALL SELECT '', host FROM receivers WHERE kind = 'sms' AND sealed IS NOT NULL
		UNION ALL SELECT '', unnest(ARRAY[caller, number]) FROM staff_trials WHERE outcome = 'ringing' AND started_at > $1`,
		time.Now().Add(-TrialLife)) // the rows hold the error
	var branchID, number string
	_, err := pgx.ForEachRow(rows, []any{&branchID, &number}, func() error {
		if branchID == "" {
			g.Trying[number] = true
		} else {
			g.blocked[[2]string{branchID, number}] = true
		}
		return nil
	})
	return g, err
}
