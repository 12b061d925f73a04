package sim

import (
	"context"
	"flag"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"voiced/internal/orderbook"
	"voiced/internal/proof/audit"
	"voiced/internal/proof/diner"
	"voiced/internal/store"
	"voiced/internal/store/storetest"
	"voiced/internal/testenv"
)

var postgresSeeds = flag.Uint64("postgres-seeds", 4, "how many evenings to run in PostgreSQL too")

type postgres struct {
	*store.Store
	sql *pgx.Conn
}

func (p postgres) Transact(ctx context.Context, work func(orderbook.Tx) error) error {
	return orderbook.In(p.Store).Transact(ctx, work)
}

func (p postgres) BeginCall(ctx context.Context, c store.Call) (orderbook.Log, error) {
	return p.Store.BeginCall(ctx, c)
}

func (p postgres) TakeOver(ctx context.Context, callID string) (orderbook.Log, error) {
	return p.Store.TakeOver(ctx, callID)
}

func (p postgres) Books(ctx context.Context, branchID string) (audit.Books, error) {
	return diner.Books(ctx, p.sql, branchID)
}

// The same seed must give the same evening, to the word and the millisecond.
func TestMemoryAgreesWithPostgreSQL(t *testing.T) {
	url := testenv.Postgres(t)
	db, compared := postgres{storetest.Open(t, url), storetest.SQL(t, url)}, uint64(0)
	for seed := *firstSeed; seed < *firstSeed+*postgresSeeds; seed++ {
		began := time.Now()
		stored, model := Run(t.Context(), db, seed), inMemory(t, seed)
		if len(stored.Findings) > 0 {
			t.Fatalf("seed %d: %s\n%q", seed, story(stored), stored.Findings)
		}
		if stored.Outpaced || model.Outpaced {
			t.Logf("seed %d met a real timeout in its %v, and is not compared", seed, time.Since(began))
			continue
		}
		compared++
		if difference := firstDifference(story(stored), story(model)); difference != "" {
			t.Fatalf("seed %d: %s", seed, difference)
		}
	}
	if t.Logf("%d of %d seeds compared", compared, *postgresSeeds); compared == 0 {
		t.Error("no seed was compared")
	}
}

func firstDifference(stored, model string) string {
	a, b := strings.Split(stored, "\n"), strings.Split(model, "\n")
	for i := range min(len(a), len(b)) {
		if a[i] != b[i] {
			return fmt.Sprintf("PostgreSQL gave\n%s\nand memory\n%s", a[i], b[i])
		}
	}
	return ""
}
