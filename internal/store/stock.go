package store

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"voiced/menu"
)

// Stock limits an item or an option. What has no Stock is unlimited.
type Stock struct {
	// Entry is a SKU, or an option as "group id/option id".
	Entry string
	// Left is how many portions can still be ordered. Zero is sold out.
	Left int
	// Until is when the limit lapses. Zero is never.
	Until time.Time
}

// Covers reports whether a limit that is in force still is at a later time. Zero is now.
func (s Stock) Covers(t time.Time) bool { return s.Until.IsZero() || s.Until.After(t) }

// MaxStock is the largest count that can be set.
const MaxStock = 1_000_000

// OptionEntry is an option's name in Stock.
func OptionEntry(o *menu.Option) string { return o.Group.ID + "/" + o.ID }

// SetStock limits an entry of the branch's current menu. What is set to zero
// stays sold out even if an order for it is cancelled.
func (s *Store) SetStock(ctx context.Context, branchID string, stock Stock) error {
	return s.setStock(ctx, branchID, stock, func(*Tx) error { return nil })
}

func (s *Store) setStock(ctx context.Context, branchID string, stock Stock, then func(*Tx) error) error {
	if stock.Left < 0 || stock.Left > MaxStock {
		return fmt.Errorf("a count of %d is outside 0 to %d", stock.Left, MaxStock)
	}
	var until *time.Time
	if !stock.Until.IsZero() {
		if year := stock.Until.Year(); year < 2000 || year > 9000 {
			return fmt.Errorf("the year %d is outside 2000 to 9000", year)
		}
		until = &stock.Until
	}
	return s.changeBranch(ctx, branchID, func(t *Tx) error {
		snapshot, err := t.Snapshot(ctx, branchID)
		if err != nil {
			return err
		}
		m, err := s.menu(ctx, t.tx, snapshot.MenuVersion)
		if err != nil {
			return err
		}
		if !hasEntry(m, stock.Entry) {
			return fmt.Errorf("%w: %.70q", ErrNoEntry, stock.Entry)
		}
		_, err = t.tx.Exec(ctx, `
			INSERT INTO stock (branch_id, entry, remaining, until) VALUES ($1, $2, nullif($3, 0), $4)
			ON CONFLICT (branch_id, entry) DO UPDATE SET remaining = excluded.remaining, until = excluded.until`,
			branchID, stock.Entry, stock.Left, until)
		if err != nil {
			return err
		}
		return then(t)
	})
}

func hasEntry(m *menu.Menu, entry string) bool {
	return m.Item(entry) != nil || slices.ContainsFunc(m.Groups, func(g *menu.Group) bool {
		return slices.ContainsFunc(g.Options, func(o *menu.Option) bool { return OptionEntry(o) == entry })
	})
}

// ClearStock makes an entry unlimited again.
func (s *Store) ClearStock(ctx context.Context, branchID, entry string) error {
	return s.changeBranch(ctx, branchID, func(t *Tx) error {
		if _, err := t.Snapshot(ctx, branchID); err != nil {
			return err
		}
		_, err := t.tx.Exec(ctx, `DELETE FROM stock WHERE branch_id = $1 AND entry = $2`, branchID, cleanText(entry))
		return err
	})
}

// Stock returns the limits that are in force at a branch, by entry.
func (s *Store) Stock(ctx context.Context, branchID string) ([]Stock, error) {
	return readStock(ctx, s.pool, branchID, time.Now())
}

// Stock returns the limits that are in force at a time, by entry.
func (t *Tx) Stock(ctx context.Context, branchID string, at time.Time) ([]Stock, error) {
	return readStock(ctx, t.tx, branchID, at)
}

func readStock(ctx context.Context, q querier, branchID string, at time.Time) ([]Stock, error) {
	rows, _ := q.Query(ctx, `
		SELECT entry, coalesce(remaining, 0), until FROM stock
		WHERE branch_id = $1 AND (until IS NULL OR until > $2) ORDER BY entry COLLATE "C"`, cleanText(branchID), at) // the rows hold the error
	return pgx.CollectRows(rows, func(row pgx.CollectableRow) (Stock, error) {
		var stock Stock
		var until *time.Time
		err := row.Scan(&stock.Entry, &stock.Left, &until)
		if until != nil {
			stock.Until = until.UTC()
		}
		return stock, err
	})
}

// AddStock adds to the counts of entries, or takes from them. It needs the branch's lock.
func (t *Tx) AddStock(ctx context.Context, branchID string, portions map[string]int) error {
	var batch pgx.Batch
	for entry, n := range portions {
		batch.Queue(`UPDATE stock SET remaining = remaining + $3 WHERE branch_id = $1 AND entry = $2 AND remaining IS NOT NULL`, branchID, entry, n)
	}
	if batch.Len() == 0 {
		return nil
	}
	return t.tx.SendBatch(ctx, &batch).Close()
}
