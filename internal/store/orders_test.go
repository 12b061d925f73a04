package store_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"voiced/internal/branch"
	"voiced/internal/store"
	"voiced/internal/store/storetest"
	"voiced/internal/testenv"
)

// seedOrders adds orders numbered from to to, all at one instant.
func seedOrders(t testing.TB, db, branchID string, from, to int, status store.Status, age time.Duration) {
	t.Helper()
	_, err := storetest.SQL(t, db).Exec(t.Context(), `
		WITH made AS (
			INSERT INTO orders (id, branch_id, day, number, placed_at, version, revision, status, ready_at, holds, changed_at)
			SELECT $1::text || n, $1, current_date, n, $5, 1, 1, $4, $5, '{}', $5 FROM generate_series($2::int, $3) n RETURNING id
		), named AS (INSERT INTO private_texts (ref, text) SELECT id, 'Sam' FROM made)
		INSERT INTO order_revisions (key, order_id, revision, digest, outcome, menu_version, lines, ticket, total, currency, name_ref, phone_ref, allergy_refs)
		SELECT sha256(id::bytea), id, 1, 'd', '{}', $6, '[{"sku":"PIE","quantity":1}]', '[{"quantity":1,"name":"apple pie","price":"4.00"}]', 400, 'USD', id, id, '{}' FROM made`,
		branchID, from, to, status, time.Now().Add(-age), storetest.Menu(t).Version())
	must(t, err)
}

func numbers(orders []store.Order) (all []int) {
	for _, o := range orders {
		all = append(all, o.Number)
	}
	return all
}

func TestPagesHoldStillWhileOrdersArrive(t *testing.T) {
	db, ctx := storetest.Database(t), t.Context()
	s := storetest.Seeded(t, db)
	must(t, s.SaveBranch(ctx, branch.Branch{ID: "other"}))
	seedOrders(t, db, "other", 50, 52, store.StatusNew, 0)
	seedOrders(t, db, "main", 1, 6, store.StatusNew, 0)
	var pages [][]int
	for cursor := ""; cursor != "" || pages == nil; {
		page, next, err := s.Orders(ctx, "main", cursor, 2)
		must(t, err)
		pages, cursor = append(pages, numbers(page)), next
		seedOrders(t, db, "main", 10+len(pages), 10+len(pages), store.StatusNew, 0)
	}
	if got := fmt.Sprint(pages); got != "[[6 5] [4 3] [2 1]]" {
		t.Errorf("got pages %s", got)
	}
	for _, cursor := range []string{"x", "-1", "99999999999999999999"} {
		_, _, err := s.Orders(ctx, "main", cursor, 2)
		wantError(t, err, store.ErrBadCursor)
	}
	_, _, err := s.Orders(ctx, "main", "", store.MaxPage+1)
	wantMessage(t, err, "outside 1 to 200")
	_, err = s.Order(ctx, "main", "other50")
	wantError(t, err, store.ErrNoOrder)
}

func TestOpenOrders(t *testing.T) {
	db := storetest.Database(t)
	s := storetest.Seeded(t, db)
	for i, status := range []store.Status{store.StatusNew, store.StatusPreparing, store.StatusReady, store.StatusDone, store.StatusCancelled} {
		seedOrders(t, db, "main", i+1, i+1, status, 48*time.Hour)
	}
	seedOrders(t, db, "main", 6, 6, store.StatusCancelled, time.Minute)
	open, err := s.OpenOrders(t.Context(), "main")
	if err != nil || !slices.Equal(numbers(open), []int{1, 2, 3, 6}) {
		t.Errorf("got %v, %v", numbers(open), err)
	}
	seedOrders(t, db, "main", 7, 1000, store.StatusNew, 0)
	open, err = s.OpenOrders(t.Context(), "main")
	if err != nil || len(open) != store.MaxOpen+1 || open[len(open)-1].Number != 1000 {
		t.Errorf("a full board has %v, %v", numbers(open), err)
	}
}

func TestWatchOrders(t *testing.T) {
	db := storetest.Database(t)
	s := storetest.Seeded(t, db)
	must(t, s.SaveBranch(t.Context(), branch.Branch{ID: "other"}))
	watch := func(id string) <-chan struct{} {
		changed, stop := s.WatchOrders(id)
		t.Cleanup(stop)
		return changed
	}
	main, other, idle := watch("main"), watch("other"), watch("idle")
	stopped, stop := s.WatchOrders("main")
	stop()
	for n := range 3 {
		seedOrders(t, db, "main", n, n, store.StatusNew, 0)
	}
	seedOrders(t, db, "other", 1, 1, store.StatusNew, 0)
	await(t, other) // notices come in the order of their commits
	if len(main) != 1 || len(idle) != 0 || len(stopped) != 0 {
		t.Errorf("signals: %d for the branch, %d for another, %d after stop", len(main), len(idle), len(stopped))
	}
}

// BenchmarkOrders reads from a branch with a thousand orders, and again with a million.
func BenchmarkOrders(b *testing.B) {
	db := testenv.Postgres(b)
	s, stored := storetest.Seeded(b, db), 0
	for _, size := range []int{1000, 1_000_000} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			seedOrders(b, db, "main", stored+1, size-20, store.StatusDone, time.Hour)
			seedOrders(b, db, "main", size-19, size, store.StatusNew, 0)
			stored = size
			_, err := storetest.SQL(b, db).Exec(b.Context(), "ANALYZE")
			must(b, err)
			for _, c := range [][2]string{{"first page", ""}, {"middle page", fmt.Sprint(size / 2)}} {
				b.Run(c[0], func(b *testing.B) {
					for b.Loop() {
						if page, _, err := s.Orders(b.Context(), "main", c[1], 50); len(page) != 50 {
							b.Fatal(len(page), err)
						}
					}
				})
			}
			b.Run("board", func(b *testing.B) {
				for b.Loop() {
					if open, err := s.OpenOrders(b.Context(), "main"); len(open) < 20 {
						b.Fatal(len(open), err)
					}
				}
			})
		})
	}
}
