package store_test

import (
	"os"
	"testing"

	"github.com/jackc/pgx/v5/stdlib"
	"github.com/pressly/goose/v3"

	"voiced/internal/store/storetest"
	"voiced/internal/testenv"
)

const ordersOfSchema8 = `
	INSERT INTO menus (version, content) VALUES ('m', '{}');
	INSERT INTO branches (id, policy_version, menu_version) VALUES ('old', 1, 'm');
	INSERT INTO branch_policies (branch_id, version, settings) VALUES ('old', 1, '{"id": "old", "name": "Old"}');
	INSERT INTO branch_menus (branch_id, menu_version) VALUES ('old', 'm');
	INSERT INTO ticket_counters VALUES ('old', '2026-03-06', 2);
	INSERT INTO orders (id, branch_id, day, number, placed_at, version, revision, status, ready_at, holds, changed_at)
	SELECT status, 'old', '2026-03-06', n, '2026-03-06 12:00Z', 1, 1, status, '2026-03-06 12:15Z', '{}', '2026-03-06 12:00Z'
	FROM unnest(ARRAY['done', 'new']) WITH ORDINALITY s (status, n);
	INSERT INTO order_events SELECT id, 1, branch_id, 'caller', placed_at, 1, 1, status, day, number, ready_at, holds FROM orders;
	INSERT INTO order_revisions SELECT sha256(id::bytea), id, 1, 'd', '{}', NULL, 'm', '[{"sku": "PIE", "quantity": 1}]',
		'[{"quantity": 1, "name": "pie", "price": "4.00"}]', 400, 'USD', '', '', '{}' FROM orders`

func TestOrdersFromBeforeHandoverOpenWhole(t *testing.T) {
	url, ctx := testenv.Postgres(t), t.Context()
	conn := storetest.SQL(t, url)
	_, err := conn.Exec(ctx, `CREATE EXTENSION IF NOT EXISTS vector`)
	storetest.Must(t, err)
	db := stdlib.OpenDB(*conn.Config())
	defer db.Close()
	old, err := goose.NewProvider(goose.DialectPostgres, db, os.DirFS("migrations"), goose.WithTableName("voiced_migrations"))
	storetest.Must(t, err)
	if applied, err := old.UpTo(ctx, 8); err != nil || len(applied) == 0 {
		t.Fatalf("%d migrations were applied to the empty database: %v", len(applied), err)
	}
	_, err = conn.Exec(ctx, ordersOfSchema8)
	storetest.Must(t, err)

	s := storetest.Open(t, url)
	board, err := s.OpenOrders(ctx, "old")
	if err != nil || len(board) != 1 {
		t.Fatalf("the board has %+v, %v", board, err)
	}
	if o := board[0]; o.Number != 2 || o.Balance() != 4_00 || o.Delivery || o.Upcoming || !o.WantedAt.IsZero() || o.Journey != 0 || o.Charges != nil {
		t.Errorf("the order is %+v", o)
	}
	if mended, err := s.Rebuild(ctx); err != nil || len(mended) > 0 {
		t.Errorf("rebuild mended %v, %v", mended, err)
	}
}
