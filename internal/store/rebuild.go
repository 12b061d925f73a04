package store

import (
	"context"
	"fmt"
	"strings"
)

// projection is the columns of a table that can be worked out from the logs.
type projection struct {
	table, key, columns string
	// query gives the key's columns, and then the others.
	query string
	// onlyUpdate is for a table whose rows hold more than the logs do.
	onlyUpdate bool
}

// callEvents is every event of every call, in order by place. A NUL is valid in json, but no function will read past one.
const callEvents = `
	CREATE TEMPORARY TABLE call_events ON COMMIT DROP AS
	SELECT r.call_id, r.at, r.seq::bigint << 20 | e.n AS place, e.event->>'kind' AS kind, e.event
	FROM call_records r, json_array_elements(replace(r.step::text, '\u0000', '\u0020')::json->'events') WITH ORDINALITY e (event, n)
	WHERE e.event->>'kind' IN ('started', 'adopted', 'named', 'phoned', 'asked', 'resumed', 'returned', 'handed_off', 'ended');
	CREATE INDEX ON call_events (call_id, kind, place);
	ANALYZE call_events`

// lastEvent selects a value from the last event of some kinds in the call c.id.
func lastEvent(value, kinds string) string {
	return `(SELECT ` + value + ` FROM call_events WHERE call_id = c.id AND kind IN (` + kinds + `) ORDER BY place DESC LIMIT 1)`
}

// projections has each table after those that it refers to.
var projections = []projection{
	{table: "branches", key: "id", columns: "policy_version, menu_version", query: `
		SELECT branch_id, max(version), (SELECT menu_version FROM branch_menus m WHERE m.branch_id = p.branch_id ORDER BY position DESC LIMIT 1)
		FROM branch_policies p GROUP BY branch_id`},
	{table: "branch_numbers", key: "number", columns: "branch_id", query: `
		SELECT DISTINCT json_array_elements_text(p.settings->'numbers'), b.id FROM` + branchesWithSettings},
	{table: "calls", key: "id", columns: "last_seq, ended_at, ending, handoff", onlyUpdate: true, query: `
		SELECT c.id, coalesce((SELECT max(seq) FROM call_records WHERE call_id = c.id), 0), ended.at, ended.event->>'ending', ` + lastEvent(`event->>'reason'`, `'handed_off'`) + `
		FROM calls c LEFT JOIN LATERAL (
			SELECT * FROM call_events WHERE call_id = c.id AND kind = 'ended' AND place > coalesce(` + lastEvent("place", `'resumed', 'returned'`) + `, 0)
			ORDER BY place LIMIT 1) ended ON true`},
	{table: "call_notes", key: "call_id", columns: "order_id, earlier_id, name_ref, phone_ref, reading_back", query: `
		SELECT c.id, coalesce(` + lastEvent(`c.event->'earlier'->>'order_id'`, `'adopted'`) + `, c.event->>'order_id'), coalesce(c.event->'earlier'->>'order_id', ''),
			coalesce(` + lastEvent(`event->'words'->>'ref'`, `'named'`) + `, ''), coalesce(` + lastEvent(`event->'words'->>'ref'`, `'started', 'phoned'`) + `, ''),
			coalesce(` + lastEvent(`event->'question'->>'kind' IN ('confirm', 'second')`, `'asked'`) + `, false)
		FROM (SELECT call_id AS id, event FROM call_events WHERE kind = 'started') c`},
	{table: "orders", key: "id", columns: "branch_id, call_id, day, number, placed_at, version, revision, status, ready_at, holds, changed_at, released, wanted_at, journey, upcoming, sent_at", query: `
		SELECT f.order_id, f.branch_id, (SELECT call_id FROM order_revisions WHERE order_id = f.order_id ORDER BY revision LIMIT 1), f.day, f.number, f.at,
			e.version, e.revision, e.status, e.ready_at, e.holds, e.at,
			EXISTS (SELECT FROM order_events WHERE order_id = f.order_id AND status NOT IN ('pending', 'cancelled')),
			e.wanted_at, e.journey, e.upcoming, e.sent_at
		FROM order_events f, LATERAL (SELECT * FROM order_events WHERE order_id = f.order_id ORDER BY version DESC LIMIT 1) e
		WHERE f.version = 1 ORDER BY f.day, f.number`},
	{table: "private_texts", key: "ref", columns: "searched_in, called_at", onlyUpdate: true, query: `
		SELECT p.ref, c.branch_id, c.started_at FROM private_texts p JOIN calls c ON c.id = p.call_id WHERE p.ref IN (
			SELECT event->'words'->>'ref' FROM call_events WHERE kind IN ('started', 'named', 'phoned')
			UNION SELECT unnest(ARRAY[name_ref, phone_ref]) FROM order_revisions)`},
	{table: "ticket_counters", key: "branch_id, day", columns: "last", query: `SELECT branch_id, day, max(number) FROM order_events GROUP BY branch_id, day`},
	{table: "deliveries", key: "key", columns: "order_id, receiver_id, " + strings.TrimPrefix(parcelColumns, "key, "), query: `
		SELECT DISTINCT ON (key) key, order_id, receiver_id, ` + strings.TrimPrefix(parcelColumns, "key, ") + ` FROM delivery_events ORDER BY key, position DESC`},
}

// missingTimers belong to no job, so the next node to look rescues them.
const missingTimers = `
	INSERT INTO timers (kind, order_id, part, job_id, due_at)
	SELECT 'delivery', order_id, receiver_id, 0, now() FROM deliveries WHERE state IN ('waiting', 'sending', 'asking')
	UNION SELECT 'approval', order_id, '', 0, now() FROM tasks WHERE kind = 'approval' AND closed_at IS NULL AND NOT escalated
	UNION SELECT 'sms', order_id, id, 0, now() FROM sms WHERE state IN ('queued', 'sending')
	UNION SELECT 'payment', order_id, '', 0, now() FROM (` + unsettled + `) u
	UNION SELECT 'clock', o.id, '', 0, now() FROM orders o,` + branchesWithSettings + `
		WHERE b.id = o.branch_id AND o.status IN ('new', 'preparing', 'ready') AND (o.upcoming OR strpos(p.settings::text, '"start_minutes":') > 0)
	ON CONFLICT DO NOTHING`

// Mended is how many rows of a table Rebuild changed.
type Mended struct {
	Table string
	Rows  int64
}

// Rebuild makes the current rows agree with the logs, in one transaction, during
// which calls and orders cannot change. It lists the tables that did not agree.
// Past days' figures are dropped, to be added up again.
func (s *Store) Rebuild(ctx context.Context) (mended []Mended, err error) {
	err = s.Transact(ctx, func(t *Tx) error {
		var tables []string
		for _, p := range projections {
			tables = append(tables, p.table)
		}
		if _, err := t.tx.Exec(ctx, `SET LOCAL statement_timeout = 0; LOCK TABLE `+strings.Join(tables, ", ")+` IN EXCLUSIVE MODE;`+callEvents); err != nil {
			return err
		}
		mend := func(table string, statements ...string) error {
			var rows int64
			for _, statement := range statements {
				tag, err := t.tx.Exec(ctx, statement)
				if err != nil {
					return fmt.Errorf("rebuild %s: %w", table, err)
				}
				if !tag.Select() {
					rows += tag.RowsAffected()
				}
			}
			if rows > 0 {
				mended = append(mended, Mended{table, rows})
			}
			return nil
		}
		for _, p := range projections {
			if err := mend(p.table, p.statements()...); err != nil {
				return err
			}
		}
		// Kept figures may have been added up from rows that were wrong.
		if _, err := t.tx.Exec(ctx, `DELETE FROM report_days`); err != nil {
			return fmt.Errorf("rebuild report_days: %w", err)
		}
		return mend("timers", missingTimers)
	})
	if err != nil {
		return nil, err
	}
	return mended, nil
}

func (p projection) statements() []string {
	of := func(alias, columns string) string {
		return alias + "." + strings.ReplaceAll(columns, ", ", ", "+alias+".")
	}
	all, fresh := p.key+", "+p.columns, "fresh_"+p.table
	same := fmt.Sprintf("(%s) = (%s)", of("t", p.key), of("f", p.key))
	statements := []string{
		fmt.Sprintf(`CREATE TEMPORARY TABLE %s (%s) ON COMMIT DROP AS %s`, fresh, all, p.query),
		// Rows are compared as text, since json has no equality.
		fmt.Sprintf(`UPDATE %s t SET (%s) = ROW(%s) FROM %s f WHERE %s AND ROW(%s)::text <> ROW(%[3]s)::text`, p.table, p.columns, of("f", p.columns), fresh, same, of("t", p.columns)),
	}
	if p.onlyUpdate {
		return statements
	}
	return append(statements,
		fmt.Sprintf(`DELETE FROM %s t WHERE NOT EXISTS (SELECT FROM %s f WHERE %s)`, p.table, fresh, same),
		fmt.Sprintf(`INSERT INTO %s (%s) SELECT * FROM %s f WHERE NOT EXISTS (SELECT FROM %[1]s t WHERE %[4]s) ORDER BY f.ctid`, p.table, all, fresh, same))
}
