package store

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"voiced/order"
)

// MissesRead is how many of a branch's latest misses are counted.
const MissesRead = 2000

// Miss is words that got callers nothing.
type Miss struct {
	Words string
	// Calls is how many calls said them, and CallID the latest.
	Calls  int
	CallID string
	LastAt time.Time
	Reason order.RefusalReason
	// Offered is the SKU that the agent most often offered instead, if any.
	Offered string
}

func (l *CallLog) queueMisses(batch *pgx.Batch, r order.Record) {
	if r.Input.Replaces { // The caller had not finished.
		batch.Queue(`DELETE FROM misses WHERE call_id = $1 AND seq = $2`, l.callID, r.Seq-1)
	}
	for _, e := range r.Events {
		reason, words := e.Refusal.Reason, cmp.Or(e.Refusal.Words.Ref, r.Input.Words.Ref)
		if e.Kind == order.EventRefused && words != "" && (reason == order.RefusedOffMenu || reason == order.RefusedUnclear) {
			batch.Queue(`
				INSERT INTO misses (call_id, seq, words_ref, branch_id, at, reason, offered) VALUES ($1, $2, $3, $4, $5, $6, $7) ON CONFLICT DO NOTHING`,
				l.callID, r.Seq, words, l.branchID, r.Input.At, reason, cleanText(offeredFor(r.Input.Intents, words)))
		}
	}
}

// offeredFor returns the item that was proposed in place of some words.
func offeredFor(intents []order.Intent, wordsRef string) string {
	i := slices.IndexFunc(intents, func(i order.Intent) bool { return i.Words.Ref == wordsRef })
	if i < 0 || i+1 == len(intents) || intents[i+1].Kind != order.IntentClarify {
		return ""
	}
	for _, reading := range intents[i+1].Readings {
		if reading.Target == 0 && len(reading.Lines) > 0 {
			return reading.Lines[0].SKU
		}
	}
	return ""
}

// latestMisses selects the branch $1's last $2 misses that have not been erased, and are short enough to be a name.
const latestMisses = `
	SELECT m.*, btrim(lower(p.text), ' .,?!') AS words
	FROM (SELECT * FROM misses WHERE branch_id = $1 ORDER BY at DESC LIMIT $2) m,
		LATERAL (SELECT text FROM private_texts WHERE ref = m.words_ref OFFSET 0) p
	WHERE length(p.text) <= 200`

// Misses returns what callers asked a branch for and did not get: the MaxPage most frequent first.
func (s *Store) Misses(ctx context.Context, branchID string) ([]Miss, error) {
	rows, _ := s.pool.Query(ctx, `
		SELECT words, count(DISTINCT call_id), (array_agg(call_id ORDER BY at DESC))[1], max(at), min(reason),
			coalesce(mode() WITHIN GROUP (ORDER BY nullif(offered, '')), '')
		FROM (`+latestMisses+`) m WHERE words <> ''
		GROUP BY words ORDER BY 2 DESC, 4 DESC, 1 LIMIT $3`, cleanText(branchID), MissesRead, MaxPage) // the rows hold the error
	return pgx.CollectRows(rows, pgx.RowToStructByPos[Miss])
}

// ClearMisses takes some words off the list, until a caller says them again.
func (s *Store) ClearMisses(ctx context.Context, branchID, words string) error {
	// It reads further back than Misses, since older ones move up as these go.
	_, err := s.pool.Exec(ctx, `
		DELETE FROM misses WHERE (call_id, seq, words_ref) IN (
			SELECT call_id, seq, words_ref FROM (`+latestMisses+`) m WHERE words = btrim(lower($3), ' .,?!'))`,
		cleanText(branchID), 10*MissesRead, cleanText(words))
	return err
}
