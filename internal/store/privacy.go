package store

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
)

// The errors of privacy.
var (
	ErrOnCall      = errors.New("this caller is on a call: try again when it has ended")
	ErrNoRecording = errors.New("no such recording")
)

// withOrders ends a query that has the calls "found". It adds every call that
// placed or changed an order of theirs, as each had the name read back.
const withOrders = `
	SELECT id FROM found
	UNION SELECT r.call_id FROM found f JOIN orders o ON o.call_id = f.id JOIN order_revisions r ON r.order_id = o.id WHERE r.call_id IS NOT NULL`

// CallsFrom returns a branch's calls that came from a number, or in which it was given, in any of its spellings.
func (s *Store) CallsFrom(ctx context.Context, branchID string, spellings []string) ([]string, error) {
	// The pattern is that of the index.
	rows, _ := s.pool.Query(ctx, `
		WITH found AS MATERIALIZED (
			SELECT c.id FROM private_texts p JOIN calls c ON c.id = p.call_id
			WHERE p.text = ANY ($2) AND p.text ~ '^\+?[0-9]{7,15}$' AND c.branch_id = $1)`+withOrders, branchID, spellings) // the rows hold the error
	return pgx.CollectRows(rows, pgx.RowTo[string])
}

// CallsWith returns one of a branch's calls, and those that changed its order.
func (s *Store) CallsWith(ctx context.Context, branchID, callID string) ([]string, error) {
	rows, _ := s.pool.Query(ctx, `WITH found AS (SELECT id FROM calls WHERE branch_id = $1 AND id = $2)`+withOrders, branchID, cleanText(callID)) // the rows hold the error
	ids, err := pgx.CollectRows(rows, pgx.RowTo[string])
	if err == nil && len(ids) == 0 {
		err = ErrNoCall
	}
	return ids, err
}

// PersonalData is what is kept of one call.
type PersonalData struct {
	CallID          string
	StartedAt       time.Time
	Texts, OrderIDs []string
	Recorded        bool
}

// refsOfCall selects the texts of the call c, and those that its orders took over from an earlier one.
const refsOfCall = `
	SELECT ref FROM private_texts WHERE call_id = c.id
	UNION SELECT unnest(r.allergy_refs || r.name_ref || r.phone_ref || r.address_ref || r.note_ref) FROM orders o JOIN order_revisions r ON r.order_id = o.id WHERE o.call_id = c.id`

// PersonalData returns what is kept of some calls, oldest first.
func (s *Store) PersonalData(ctx context.Context, callIDs []string) ([]PersonalData, error) {
	rows, _ := s.pool.Query(ctx, `
		SELECT c.id, c.started_at,
			ARRAY(SELECT text FROM private_texts WHERE ref = ANY (ARRAY(`+refsOfCall+`)) AND text IS NOT NULL ORDER BY saved_at, ref),
			ARRAY(SELECT id FROM orders WHERE call_id = c.id ORDER BY position),
			EXISTS (SELECT FROM recordings WHERE call_id = c.id)
		FROM calls c WHERE c.id = ANY ($1) ORDER BY c.started_at, c.id`, callIDs) // the rows hold the error
	return pgx.CollectRows(rows, pgx.RowToStructByPos[PersonalData])
}

// erasedAnswer takes the place of an API answer that is kept for a repeat. Deleting it would let the repeat act again.
const erasedAnswer = `convert_to(json_build_object('status', 409, 'header', json_build_object('Content-Type', ARRAY['application/problem+json']),
	'body', translate(encode('{"title":"Conflict","status":409,"detail":"this was done already, and its answer has been erased"}', 'base64'), E'\n', ''))::text, 'UTF8')`

// EraseCalls erases the texts and audio of some of a branch's calls, and the
// API's kept answers that name them or their orders. Their logs and orders stay.
func (s *Store) EraseCalls(ctx context.Context, branchID, actor string, callIDs []string) error {
	return s.Transact(ctx, func(t *Tx) error {
		var live bool
		if err := t.tx.QueryRow(ctx, `
			SELECT EXISTS (SELECT FROM calls c JOIN call_records r ON r.call_id = c.id AND r.seq = c.last_seq
				WHERE c.id = ANY ($1) AND c.ended_at IS NULL AND r.at > now() - interval '2 minutes')`, callIDs).Scan(&live); err != nil {
			return err
		} else if live {
			return ErrOnCall
		}
		var batch pgx.Batch
		batch.Queue(`UPDATE calls SET expired = true WHERE id = ANY ($1)`, callIDs)
		batch.Queue(`
			UPDATE private_texts SET text = NULL
			WHERE text IS NOT NULL AND ref = ANY (ARRAY(SELECT own.ref FROM calls c, LATERAL (`+refsOfCall+`) own WHERE c.id = ANY ($1)))`, callIDs)
		batch.Queue(`DELETE FROM recordings WHERE call_id = ANY ($1)`, callIDs)
		batch.Queue(`UPDATE sms SET number = NULL, body = NULL WHERE order_id = ANY (ARRAY(SELECT id FROM orders WHERE call_id = ANY ($1)))`, callIDs)
		batch.Queue(`
			WITH kept AS MATERIALIZED (
				SELECT key, decode(convert_from(answer, 'UTF8')::json->>'body', 'base64') AS body FROM first_answers WHERE answer LIKE '{"status":2%'
			), ids AS MATERIALIZED (
				SELECT convert_to(id, 'UTF8') AS id FROM (SELECT unnest($1::text[]) UNION SELECT id FROM orders WHERE call_id = ANY ($1)) given (id)
			)
			UPDATE first_answers SET answer = `+erasedAnswer+` WHERE key IN (SELECT key FROM kept, ids WHERE position(ids.id IN kept.body) > 0)`, callIDs)
		batch.Queue(`SELECT pg_notify($1, $2), pg_notify($3, $2)`, ordersChannel, branchID, tasksChannel)
		if err := t.tx.SendBatch(ctx, &batch).Close(); err != nil {
			return err
		}
		return t.Log(ctx, Action{Branch: branchID, Actor: actor, Action: "erase_caller", Detail: fmt.Sprintf("calls: %d", len(callIDs))})
	})
}

// ExpireCalls erases the words and audio of a branch's calls that began before
// a time, and counts them. An order keeps its name, number, allergies, address and note, and
// its call the number that it came from, by which they can still be erased. A
// call that staff have yet to see to gets a week more. Any number of nodes may run it at once.
func (s *Store) ExpireCalls(ctx context.Context, branchID string, before time.Time) (total int, err error) {
	const batch = 200
	for {
		var count int
		// A cart can pass to a later call, so the orders of the days around are looked at too.
		err := s.pool.QueryRow(ctx, `
			WITH due AS (
				UPDATE calls SET expired = true WHERE id = ANY (ARRAY(
					SELECT id FROM calls c WHERE branch_id = $1 AND NOT expired AND started_at < $2
						AND (started_at < $2::timestamptz - interval '7 days'
							OR id NOT IN (SELECT call_id FROM tasks WHERE branch_id = $1 AND state IN ('open', 'taken')))
					ORDER BY started_at LIMIT $3 FOR NO KEY UPDATE SKIP LOCKED))
				RETURNING id, started_at::date AS day
			), near AS MATERIALIZED (
				SELECT r.call_id, r.allergy_refs || r.name_ref || r.phone_ref || r.address_ref || r.note_ref AS refs FROM orders o JOIN order_revisions r ON r.order_id = o.id
				WHERE o.branch_id = $1 AND o.day BETWEEN (SELECT min(day) - 7 FROM due) AND (SELECT max(day) + 9 FROM due)
			), kept AS (
				SELECT unnest(refs) AS ref FROM near
				UNION SELECT step->'input'->'phone'->>'ref' FROM call_records WHERE seq = 1 AND call_id IN (SELECT id FROM due INTERSECT SELECT call_id FROM near)
			), texts AS (
				UPDATE private_texts p SET text = NULL
				WHERE call_id = ANY (ARRAY(SELECT id FROM due)) AND text IS NOT NULL AND NOT EXISTS (SELECT FROM kept WHERE kept.ref = p.ref)
			), audio AS (
				DELETE FROM recordings WHERE call_id IN (SELECT id FROM due)
			)
			SELECT count(*) FROM due`, branchID, before, batch).Scan(&count)
		if total += count; err != nil || count < batch {
			return total, err
		}
	}
}

// SaveRecording keeps a call's audio, unless the call has been erased meanwhile.
func (s *Store) SaveRecording(ctx context.Context, callID string, mulaw []byte) error {
	_, err := s.pool.Exec(ctx, `INSERT INTO recordings (call_id, audio) SELECT id, $2 FROM calls WHERE id = $1 AND NOT expired FOR SHARE ON CONFLICT DO NOTHING`, callID, mulaw)
	return err
}

// Recording returns the audio of one of a branch's calls.
func (s *Store) Recording(ctx context.Context, branchID, callID string) (mulaw []byte, err error) {
	err = s.pool.QueryRow(ctx, `SELECT r.audio FROM recordings r JOIN calls c ON c.id = r.call_id WHERE c.id = $2 AND c.branch_id = $1`, branchID, cleanText(callID)).Scan(&mulaw)
	if errors.Is(err, pgx.ErrNoRows) {
		err = ErrNoRecording
	}
	return mulaw, err
}

// Recorded reports whether a call's audio is kept.
func (s *Store) Recorded(ctx context.Context, callID string) (kept bool, err error) {
	err = s.pool.QueryRow(ctx, `SELECT EXISTS (SELECT FROM recordings WHERE call_id = $1)`, cleanText(callID)).Scan(&kept)
	return kept, err
}
