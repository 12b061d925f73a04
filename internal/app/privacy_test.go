package app_test

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"voiced/internal/app"
	"voiced/internal/audio"
	"voiced/internal/branch"
	"voiced/internal/phone"
	"voiced/internal/replay"
	"voiced/internal/store"
	"voiced/internal/store/storetest"
)

func TestASpokenCallIsRecordedAndErased(t *testing.T) {
	database := storetest.Database(t)
	s, ctx := startServer(t, func(c *app.Config) { c.DatabaseURL = database }), t.Context()
	must(t, s.Store.EditBranch(ctx, "demo", "cli", func(b *branch.Branch) error { b.Record = true; return nil }))
	dial := func() caller {
		for {
			c := s.dial(t, phone.DialBrowser, callerNumber)
			if strings.Contains(c.reply().Text, "This call is recorded.") {
				return c
			}
			c.HangUp() // The node had not heard of the change yet.
		}
	}
	card := dial()
	card.says("Hello there.")
	wantWords(t, card.types("my card is 4111 1111 1111 1111"), "can't take a card")
	card.HangUp()

	c := dial()
	c.says("One order of fries, please.")
	wantWords(t, c.types("that's all", "Zebedee", "yes"), "placed")
	c.HangUp()
	placed := s.orders(t)[0]
	sound, err := s.Store.Recording(ctx, "demo", placed.CallID)
	for ; errors.Is(err, store.ErrNoRecording) && c.ctx.Err() == nil; sound, err = s.Store.Recording(ctx, "demo", placed.CallID) {
		time.Sleep(20 * time.Millisecond)
	}
	must(t, err)
	sql := storetest.SQL(t, database)
	var recordings int
	must(t, sql.QueryRow(ctx, `SELECT count(*) FROM recordings`).Scan(&recordings))
	if audio.Duration(len(sound)) < time.Second || recordings != 1 {
		t.Errorf("the recording has %v, and there are %d", audio.Duration(len(sound)), recordings)
	}

	const personal = `zebedee|2025550112|4111 ?1111|"audio":`
	if len(tablesWith(t, sql, personal)) == 0 {
		t.Fatal("nothing was stored")
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, s.URL+"/api/v1/branches/demo/callers/erase", strings.NewReader(`{"phone": "202-555-0112"}`))
	must(t, err)
	request.Header.Set("Authorization", "Bearer "+s.Token)
	response, err := http.DefaultClient.Do(request)
	must(t, err)
	must(t, response.Body.Close())
	if left := tablesWith(t, sql, personal); response.StatusCode != http.StatusOK || len(left) > 0 {
		t.Errorf("erasing answers %s, and leaves something in %q", response.Status, left)
	}
	s.wantOrder(t, placed.Total, placed.Lines...)
	records, err := s.Store.Records(ctx, placed.CallID)
	must(t, err)
	_, err = replay.New(s.Store).Check(ctx, records)
	must(t, err)
}

// tablesWith searches every table, so that a new one cannot be missed.
func tablesWith(t *testing.T, sql *pgx.Conn, pattern string) (found []string) {
	rows, _ := sql.Query(t.Context(), `SELECT quote_ident(tablename) FROM pg_tables WHERE schemaname = current_schema()`)
	tables, err := pgx.CollectRows(rows, pgx.RowTo[string])
	must(t, err)
	for _, table := range tables {
		var has bool
		must(t, sql.QueryRow(t.Context(), fmt.Sprintf(`SELECT EXISTS (SELECT FROM %s t WHERE row_to_json(t)::text ~* $1)`, table), pattern).Scan(&has))
		if has {
			found = append(found, table)
		}
	}
	return found
}
