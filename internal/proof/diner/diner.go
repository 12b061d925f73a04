// Package diner is the restaurant that the proofs order from: its menu, its
// guests, its till, and its books as they stand in PostgreSQL.
package diner

import (
	"context"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5"

	"voiced/internal/proof/audit"
	"voiced/menu"
)

// Prices are the diner's two price lists, in cents.
var Prices = []map[string]int{
	{"hamburger": 850, "bacon": 150, "no onions": 0, "brownie": 375, "cookie": 175, "lemonade": 295},
	{"hamburger": 925, "bacon": 175, "no onions": 0, "brownie": 400, "cookie": 175, "lemonade": 310},
}

// Entries gives the stock entry of each item or extra that can run out.
var Entries = map[string]string{"brownie": "BROWNIE", "cookie": "COOKIE", "bacon": "top/bacon"}

// Menu is the menu at one of the Prices.
func Menu(list int) *menu.Menu {
	price := func(name string) string {
		return fmt.Sprintf(`"%d.%02d"`, Prices[list][name]/100, Prices[list][name]%100)
	}
	item := func(name, rest string) string {
		return fmt.Sprintf(`{"sku": %q, "name": %q, "base_price": %s%s}`, strings.ToUpper(name), name, price(name), rest)
	}
	m, err := menu.Parse(fmt.Appendf(nil, `{"name": "Diner", "currency": "USD",
		"modifier_groups": [{"id": "top", "name": "toppings", "options": [{"id": "onions", "name": "onions"}, {"id": "bacon", "name": "bacon", "price": %s}]}],
		"items": [%s, %s, %s, %s]}`, price("bacon"),
		item("hamburger", `, "modifier_groups": ["top"], "includes": ["onions"]`), item("brownie", ""), item("cookie", ""), item("lemonade", "")))
	if err != nil {
		panic(err)
	}
	return m
}

// Books reads a branch's books with SQL of its own.
func Books(ctx context.Context, db *pgx.Conn, branchID string) (b audit.Books, err error) {
	rows, _ := db.Query(ctx, `
		SELECT o.id, p.text, o.status, o.number, o.revision, r.ticket, r.total
		FROM orders o JOIN order_revisions r ON r.order_id = o.id AND r.revision = o.revision JOIN private_texts p ON p.ref = r.phone_ref
		WHERE o.branch_id = $1 ORDER BY o.position`, branchID) // the rows hold the error
	if b.Orders, err = pgx.CollectRows(rows, pgx.RowToStructByPos[audit.Order]); err != nil {
		return b, err
	}
	rows, _ = db.Query(ctx, `
		SELECT t.kind, t.order_id, coalesce(r.name, '') FROM tasks t LEFT JOIN receivers r ON r.id = t.receiver_id
		WHERE t.branch_id = $1 AND t.closed_at IS NULL ORDER BY t.id`, branchID)
	if b.Tasks, err = pgx.CollectRows(rows, pgx.RowToStructByPos[audit.Task]); err != nil {
		return b, err
	}
	b.Left = map[string]int{}
	for name, entry := range Entries {
		var left int
		if err := db.QueryRow(ctx, `SELECT coalesce(sum(remaining), 0) FROM stock WHERE branch_id = $1 AND entry = $2`, branchID, entry).Scan(&left); err != nil {
			return b, err
		}
		b.Left[name] = left
	}
	return b, nil
}
