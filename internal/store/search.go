package store

import (
	"context"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/jackc/pgx/v5"

	"voiced/order"
)

// queueSearchable lets staff find a call by names and numbers whose texts the batch has saved.
func queueSearchable(batch *pgx.Batch, refs ...string) {
	batch.Queue(`
		UPDATE private_texts p SET (searched_in, called_at) = (SELECT branch_id, started_at FROM calls WHERE id = p.call_id)
		WHERE ref = ANY ($1) AND searched_in IS NULL`, refs)
}

// queueHistory adds to an append what the history screens need of its records. It is safe to repeat.
func (l *CallLog) queueHistory(batch *pgx.Batch, records []order.Record) {
	for _, r := range records {
		for _, e := range r.Events {
			if e.Words.Ref != "" && (e.Kind == order.EventStarted || e.Kind == order.EventNamed || e.Kind == order.EventPhoned) {
				queueSearchable(batch, e.Words.Ref)
			}
		}
		l.queueMisses(batch, r)
	}
}

var (
	numberLike = regexp.MustCompile(`^#?[\d\s().+-]*\d[\d\s().+-]*$`)
	notDigit   = regexp.MustCompile(`\D`)
)

const (
	// leastPrefix is the shortest start of a word that is searched for; a shorter word must match whole.
	leastPrefix = 3
	// keyDigits is how much of a number's end the index holds.
	keyDigits = 4
)

// searchSources is callSources for a search. filter is a condition on the call c.
func (s *Store) searchSources(ctx context.Context, search, filter string, args pgx.NamedArgs) (sources []string, err error) {
	ofText := "true"
	if filter != "true" {
		ofText = `(SELECT ` + filter + ` FROM calls c WHERE c.id = p.call_id)`
	}
	if search = strings.TrimSpace(cleanText(search)); numberLike.MatchString(search) {
		digits := notDigit.ReplaceAllString(search, "")
		if number, err := strconv.Atoi(digits); err == nil && len(digits) <= 6 {
			args["number"] = number // which is of the day that the order is for, up to eight after its call
			sources = append(sources, `
				SELECT c.started_at, c.id FROM orders t, LATERAL (SELECT * FROM calls WHERE id = t.call_id OFFSET 0) c
				WHERE t.branch_id = @branch AND t.number = @number AND t.day <= @before::timestamptz::date + 10 AND t.day >= @from::timestamptz::date - 2
					AND c.started_at >= @from AND (c.started_at, c.id) < (@before, @before_id) AND `+filter+`
				ORDER BY t.day DESC LIMIT @limit`)
		}
		if len(digits) >= keyDigits && search[0] != '#' {
			args["key"] = digits[len(digits)-keyDigits:]
			if len(digits) > 7 { // A number is stored with or without its country code and trunk zero.
				digits = strings.TrimLeft(digits[max(0, len(digits)-10):], "0")
			}
			args["digits"] = "%" + digits
			sources = append(sources, `
				SELECT DISTINCT called_at, call_id FROM private_texts p
				WHERE searched_in = @branch AND text IS NOT NULL AND first_key(text) COLLATE "C" = @key AND text LIKE @digits
					AND `+ofText+` AND `+pageBy("called_at", "call_id"))
		}
		return sources, nil
	}

	if err := s.pool.QueryRow(ctx, `SELECT fold_name($1)`, search).Scan(&search); err != nil {
		return nil, err
	}
	words := strings.Fields(search)
	if len(words) == 0 {
		return nil, nil
	}
	const several = `text ~ '[ -]'`
	first, last := words[0], words[len(words)-1]
	// starting gives a range of keys a name among the arguments.
	starting := func(name, before, word string) string {
		if args[name], args[name+"_end"] = before+word, before+word; utf8.RuneCountInString(word) >= leastPrefix {
			args[name+"_end"] = before + word + string(utf8.MaxRune)
		}
		return "@" + name
	}
	if len(words) == 1 {
		key := starting("key", "", first)
		return []string{byPrefix("first_key", `text IS NOT NULL`, key, ofText), byPrefix("last_key", several, key, ofText)}, nil
	}
	return []string{
		byPrefix("both_keys", several, starting("key", first+" ", last), ofText),
		byPrefix("both_keys", several, starting("turned", last+" ", first), ofText),
	}, nil
}

// byPrefix steps through an index's keys from the argument start to start_end, and takes
// a page of each, so that a common name costs no more than a rare one.
func byPrefix(function, indexed, start, condition string) string {
	key := function + `(text) COLLATE "C"`
	from := ` FROM private_texts p WHERE searched_in = @branch AND ` + indexed + ` AND ` + key
	return `
		WITH RECURSIVE keys (key) AS (
			(SELECT ` + key + from + ` >= ` + start + ` ORDER BY 1 LIMIT 1)
			UNION ALL
			SELECT (SELECT ` + key + from + ` > keys.key ORDER BY 1 LIMIT 1) FROM keys WHERE keys.key < ` + start + `_end)
		SELECT texts.* FROM keys, LATERAL (
			SELECT DISTINCT called_at, call_id` + from + ` = keys.key AND ` + condition + ` AND ` + pageBy("called_at", "call_id") + `) texts
		WHERE keys.key <= ` + start + `_end`
}
