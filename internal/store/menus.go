package store

import (
	"context"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5"

	"voiced/menu"
)

// SaveMenu makes m a branch's menu. Earlier versions are kept for ever, and
// saving the current one again changes nothing.
func (s *Store) SaveMenu(ctx context.Context, branchID string, m *menu.Menu) error {
	return s.changeBranch(ctx, branchID, func(t *Tx) error { return t.saveMenu(ctx, branchID, m) })
}

func (t *Tx) saveMenu(ctx context.Context, branchID string, m *menu.Menu) error {
	return t.saveMenuAs(ctx, branchID, "", m)
}

func (t *Tx) saveMenuAs(ctx context.Context, branchID, actor string, m *menu.Menu) error {
	old, err := t.Snapshot(ctx, branchID)
	if err != nil || old.MenuVersion == m.Version() {
		return err
	}
	content, err := m.MarshalJSON()
	if err != nil {
		return err
	}
	// Escaping can take a menu that was within the size limit past it, and then no call could read it.
	if len(content) > menu.MaxFileSize {
		return fmt.Errorf("the menu is over the limit of %d MB once it is encoded", menu.MaxFileSize>>20)
	}
	var batch pgx.Batch
	batch.Queue(`INSERT INTO menus (version, content) VALUES ($1, $2) ON CONFLICT DO NOTHING`, m.Version(), content)
	batch.Queue(`INSERT INTO branch_menus (branch_id, menu_version, actor) VALUES ($1, $2, $3)`, branchID, m.Version(), actor)
	batch.Queue(`UPDATE branches SET menu_version = $2 WHERE id = $1`, branchID, m.Version())
	return t.tx.SendBatch(ctx, &batch).Close()
}

// Menu returns a version of a menu. The last few that were used stay in memory.
func (s *Store) Menu(ctx context.Context, version string) (*menu.Menu, error) {
	return s.menu(ctx, s.pool, version)
}

func (s *Store) menu(ctx context.Context, q querier, version string) (*menu.Menu, error) {
	if m, ok := s.menus.Get(version); ok {
		return m, nil
	}
	ctx, cancel := context.WithTimeout(ctx, callTimeout)
	defer cancel()
	var content []byte
	err := q.QueryRow(ctx, `SELECT content FROM menus WHERE version = $1`, cleanText(version)).Scan(&content)
	if errors.Is(err, pgx.ErrNoRows) {
		return nil, fmt.Errorf("%w: version %.70q", ErrNoMenu, version)
	}
	if err != nil {
		return nil, err
	}
	m, err := menu.Parse(content)
	if err != nil {
		return nil, fmt.Errorf("read menu version %s: %w", version, err)
	}
	if first, raced, _ := s.menus.PeekOrAdd(version, m); raced {
		return first, nil
	}
	return m, nil
}
