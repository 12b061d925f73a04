package sim

import (
	"maps"
	"testing"

	"voiced/internal/store/storetest"
	"voiced/internal/testenv"
)

// Evenings fill the logs with resumes, call-backs, revisions, approvals and failed deliveries.
func TestRebuildMendsDamagedRows(t *testing.T) {
	url := testenv.Postgres(t)
	db := postgres{storetest.Open(t, url), storetest.SQL(t, url)}
	for seed := range uint64(3) {
		Run(t.Context(), db, seed+1)
	}
	read := func() map[string]string {
		tables := map[string]string{}
		for _, table := range []string{"branches", "branch_numbers", "calls", "call_notes", "orders", "private_texts", "ticket_counters", "deliveries"} {
			var rows string
			// A stamp only rises, and a lost order comes back at the end of the list.
			storetest.Must(t, db.sql.QueryRow(t.Context(), `
				SELECT coalesce(string_agg(r, E'\n' ORDER BY r), '') FROM (SELECT (to_jsonb(t) - 'stamp' - 'position')::text AS r FROM `+table+` t) rows`).Scan(&rows))
			tables[table] = rows
		}
		return tables
	}
	sound := read()
	if mended, err := db.Rebuild(t.Context()); err != nil || len(mended) > 0 {
		t.Fatalf("sound rows were mended: %v, %v", mended, err)
	}

	_, err := db.sql.Exec(t.Context(), `
		SET session_replication_role = replica;
		UPDATE branches SET menu_version = NULL, policy_version = 0;
		INSERT INTO branch_numbers VALUES ('+12025550177', 'seed-1');
		UPDATE calls SET last_seq = 0, ended_at = now(), ending = 'fault', handoff = 'asked';
		DELETE FROM call_notes;
		UPDATE orders SET status = 'done', revision = 9, version = 9, holds = '{}', released = NOT released, ready_at = now(), placed_at = now(), call_id = NULL;
		DELETE FROM orders WHERE number = 2;
		UPDATE private_texts SET searched_in = NULL, called_at = NULL;
		INSERT INTO report_days VALUES ('seed-1', '', now(), now(), now(), '{"orders": 999}');
		DELETE FROM ticket_counters;
		UPDATE deliveries SET state = 'waiting', attempts = 0, reached = false;
		DELETE FROM deliveries WHERE revision = 1`)
	storetest.Must(t, err)
	mended, err := db.Rebuild(t.Context())
	storetest.Must(t, err)
	if len(mended) != len(sound) {
		t.Errorf("Rebuild mended %v, want each of %d tables", mended, len(sound))
	}
	var kept int
	if storetest.Must(t, db.sql.QueryRow(t.Context(), `SELECT count(*) FROM report_days`).Scan(&kept)); kept > 0 {
		t.Error("figures from before the rebuild are kept")
	}
	if rebuilt := read(); !maps.Equal(rebuilt, sound) {
		for table := range sound {
			if rebuilt[table] != sound[table] {
				t.Errorf("%s was\n%s\nand is\n%s", table, sound[table], rebuilt[table])
			}
		}
	}
}
