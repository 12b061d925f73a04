package storetest

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/jackc/pgx/v5"
)

// Bulk is a branch's past, written by SQL. It has five calls for every four orders, spread over
// the Days before today, each with a name, a number and one timed turn. Only the newest 2000 have a log.
// One order in a hundred is cancelled, and the newest 30 are open.
type Bulk struct {
	// Branch has a menu already.
	Branch       string
	Orders, Days int
}

// bulkCalls is the view that the statements read. Surnames are made of syllables, so that there are thousands.
const bulkCalls = `
	CREATE OR REPLACE TEMPORARY VIEW bulk AS
	SELECT *, id || '/o' AS order_id, id || '/n' AS name_ref, id || '/p' AS phone_ref, n %% 5 <> 4 AS ordered, (n - n / 5) AS nth,
		'2000-01-01'::date + day_number AS day
	FROM (
		SELECT n, b.id AS branch, b.menu_version, b.id || '-' || lpad(n::text, 8, '0') AS id, abs(hashint4(n)::bigint) AS luck,
			current_date - '2000-01-01'::date - %[3]d + n / per_day AS day_number, n %% per_day + 1 AS number,
			(current_date - %[3]d + n / per_day)::timestamp AT TIME ZONE 'UTC' + interval '13 hours' + sqrt((n %% per_day)::float / per_day) * interval '10 hours' AS at
		FROM branches b, generate_series(0, %[2]d * 5 / 4 - 1) n, (SELECT %[2]d * 5 / 4 / %[3]d + 1 AS per_day) spread
		WHERE b.id = '%[1]s') numbered`

const bulkLatest = ` n >= %[2]d * 5 / 4 - 2000 `

// bulkRows is in two halves of about equal work.
var bulkRows = [2][]string{{
	`INSERT INTO calls (id, branch_id, line, started_at, ended_at, ending, handoff, last_seq)
	SELECT id, branch, 'twilio', at, at + interval '80 seconds', CASE WHEN ordered THEN 'goodbye' WHEN luck %% 3 = 0 THEN 'handoff' ELSE 'hangup' END,
		CASE WHEN NOT ordered AND luck %% 3 = 0 THEN (ARRAY['asked', 'asked', 'asked', 'table', 'table', 'stuck', 'complaint'])[luck %% 7 + 1] END,
		CASE WHEN` + bulkLatest + `THEN 8 ELSE 0 END FROM bulk`,
	`INSERT INTO private_texts (ref, call_id, text, searched_in, called_at)
	SELECT ref, id, text, branch, at FROM bulk, LATERAL (VALUES
		(name_ref, (ARRAY['John', 'John', 'Maria', 'María', 'Mark', 'Mary', 'Ana', 'Wei', 'Priya', 'Omar', 'Zoe', 'Al', 'Katherine', 'Sam', 'Noah', 'Emma'])[luck %% 16 + 1] ||
			CASE WHEN luck / 16 %% 4 = 0 THEN ' ' || (ARRAY['Mar', 'Smi', 'Lo', 'Ngu', 'Pa', 'Ko'])[luck / 64 %% 6 + 1] ||
				(ARRAY['t', 'p', 'y', 'w', 'sh', 'l', 'd', 'n', 'k', 'v', 'b'])[luck / 384 %% 11 + 1] || (ARRAY['in', 'ez', 'en', 'el', 'son', 'ski', 'a'])[luck / 4224 %% 7 + 1] ELSE '' END),
		(phone_ref, '+1312' || (2000000 + luck %% 400000))) texts (ref, text)`,
	`INSERT INTO turn_timings SELECT id, 2, true, 120 + luck %% 90, 40 + luck %% 19 * luck %% 23 * 9, 4 + luck %% 11, 10 + luck %% 37 FROM bulk`,
	`INSERT INTO private_texts (ref, call_id, text) SELECT id || '/w', id, 'dish ' || luck %% 300 FROM bulk WHERE n %% 20 = 0 OR` + bulkLatest,
	`INSERT INTO misses SELECT id, 2, id || '/w', branch, at, 'off_menu', '' FROM bulk WHERE n %% 20 = 0`,
}, {
	`INSERT INTO orders (id, branch_id, call_id, day, number, placed_at, version, revision, status, ready_at, holds, changed_at)
	SELECT order_id, branch, id, day, number, at + interval '1 minute', 1, 1,
		CASE WHEN nth %% 100 = 50 THEN 'cancelled' WHEN nth >= %[2]d - 30 THEN 'new' ELSE 'done' END, at + interval '16 minutes', '{}', at + interval '20 minutes'
	FROM bulk WHERE ordered`,
	`INSERT INTO order_revisions (key, order_id, revision, digest, outcome, call_id, menu_version, lines, ticket, total, currency, name_ref, phone_ref, allergy_refs)
	SELECT sha256(id::bytea), order_id, 1, '', '{}', id, menu_version, '[{"sku": "FRIES", "quantity": 1}]', '[{"quantity": 1, "name": "fries", "price": "3.00"}]',
		900 + luck %% 40 * 100, 'USD', name_ref, phone_ref, '{}' FROM bulk WHERE ordered`,
	`INSERT INTO call_notes (call_id, order_id, name_ref, phone_ref) SELECT id, order_id, name_ref, phone_ref FROM bulk`,
	`INSERT INTO call_records (call_id, seq, epoch, actor, at, menu_version, policy_version, machine_version, step)
	SELECT id, seq, 1, 'caller', at, menu_version, 1, 1, json_build_object('input', json_build_object('kind', 'turn', 'at', at, 'words', json_build_object('ref', id || '/w')))
	FROM bulk, generate_series(1, 8) seq WHERE` + bulkLatest,
}}

const bulkSession = `SET session_replication_role = replica; SET synchronous_commit = off; SET maintenance_work_mem = '256MB'; SET jit = off; SET TIME ZONE 'UTC'`

// Load writes the rows, past the triggers.
func (b Bulk) Load(t testing.TB, url string) { LoadAll(t, url, b) }

// LoadAll is Load for several branches. It builds the indexes afterwards, which is quicker.
func LoadAll(t testing.TB, url string, branches ...Bulk) {
	t.Helper()
	rows, _ := SQL(t, url).Query(t.Context(), `
		SELECT coalesce('ALTER TABLE ' || i.indrelid::regclass || ' DROP CONSTRAINT ' || c.conname, 'DROP INDEX ' || i.indexrelid::regclass),
			coalesce('ALTER TABLE ' || i.indrelid::regclass || ' ADD CONSTRAINT ' || c.conname || ' ' || pg_get_constraintdef(c.oid), pg_get_indexdef(i.indexrelid))
		FROM pg_index i LEFT JOIN pg_constraint c ON c.conindid = i.indexrelid AND c.contype <> 'f'
		WHERE i.indrelid = ANY ('{calls, private_texts, turn_timings, orders, order_revisions, call_notes}'::regclass[])
			AND NOT EXISTS (SELECT FROM pg_constraint WHERE conindid = i.indexrelid AND contype = 'f')`) // the rows hold the error
	indexes, err := pgx.CollectRows(rows, pgx.RowToStructByPos[struct{ Drop, Create string }])
	Must(t, err)
	var drop, create, fill [2][]string
	for _, index := range indexes {
		half := 1
		if strings.Contains(index.Drop, "private_texts") || strings.Contains(index.Drop, "turn_timings") {
			half = 0
		}
		drop[0], create[half] = append(drop[0], index.Drop), append(create[half], index.Create)
	}
	for _, b := range branches {
		for half, statements := range bulkRows {
			fill[half] = append(fill[half], fmt.Sprintf(bulkCalls+";"+strings.Join(statements, ";"), b.Branch, b.Orders, b.Days))
		}
	}
	vacuum := [2][]string{{"VACUUM ANALYZE calls, private_texts, turn_timings, misses"}, {"VACUUM ANALYZE orders, order_revisions, call_notes, call_records"}}
	conns := [2]*pgx.Conn{SQL(t, url), SQL(t, url)}
	for _, phase := range [][2][]string{{{bulkSession}, {bulkSession}}, drop, fill, create, vacuum} {
		var errs [2]error
		var both sync.WaitGroup
		for half, statements := range phase {
			both.Go(func() { errs[half] = execute(t.Context(), conns[half], statements) })
		}
		both.Wait()
		Must(t, errs[0])
		Must(t, errs[1])
	}
}

func execute(ctx context.Context, conn *pgx.Conn, statements []string) error {
	for _, statement := range statements {
		if _, err := conn.Exec(ctx, statement); err != nil {
			return err
		}
	}
	return nil
}
