package store_test

import (
	"fmt"
	"testing"
	"time"

	"voiced/internal/store/storetest"
	"voiced/internal/testenv"
)

// BenchmarkPast looks callers up among a million open orders, ten to a number,
// beside a bare round trip.
func BenchmarkPast(b *testing.B) {
	const orders = 1_000_000
	url := testenv.Postgres(b)
	s, ctx := storetest.Seeded(b, url), b.Context()
	_, err := storetest.SQL(b, url).Exec(ctx, fmt.Sprintf(`
		SET session_replication_role = replica;
		CREATE TEMP VIEW n AS SELECT i, i::text AS id, now() - i * interval '1 second' AS at FROM generate_series(1, %d) i;
		INSERT INTO calls (id, branch_id, line, started_at, last_seq) SELECT id, 'main', 'test', at, 1 FROM n;
		INSERT INTO call_records SELECT id, 1, 1, 'caller', at, '', 1, 1, ('{"input": {"phone": {"ref": "' || id || '"}}}')::json FROM n;
		INSERT INTO private_texts (ref, call_id, text, saved_at) SELECT id, id, '+' || (12020000000 + i %% 100000), at FROM n;
		INSERT INTO orders (id, branch_id, call_id, day, number, placed_at, version, revision, status, ready_at, holds, changed_at)
			SELECT id, 'main', id, at, i, at, 1, 1, 'new', at, '{}', at FROM n;
		INSERT INTO order_revisions SELECT sha256(id::bytea), id, 1, '', '{}', id, '', '[]', '[]', 0, 'USD', '', id, '{}' FROM n;
		ANALYZE`, orders))
	storetest.Must(b, err)

	b.Run("past", func(b *testing.B) {
		for i := 0; b.Loop(); i++ {
			past, err := s.Past(ctx, "main", fmt.Sprintf("+%d", 12020000000+i*7919%100000), time.Now().Add(-15*time.Minute))
			if err != nil || past.Order == nil {
				b.Fatalf("got %+v, %v", past, err)
			}
		}
	})
	b.Run("ping", func(b *testing.B) {
		for b.Loop() {
			storetest.Must(b, s.Ping(ctx))
		}
	})
}
