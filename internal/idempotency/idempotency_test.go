package idempotency

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"voiced/internal/store/storetest"
)

// guess is a filter that always says the same, and so is often wrong.
type guess bool

func (g guess) Seen(context.Context, [sha256.Size]byte) bool { return bool(g) }

func eachFilter(t *testing.T, test func(t *testing.T, k *Keys, url string)) {
	t.Helper()
	for _, g := range []guess{false, true} {
		t.Run(fmt.Sprint("seen=", g), func(t *testing.T) {
			url := storetest.Database(t)
			test(t, New(storetest.Open(t, url), g, slog.New(slog.DiscardHandler)), url)
		})
	}
}

func TestOnce(t *testing.T) {
	eachFilter(t, func(t *testing.T, k *Keys, url string) {
		t.Helper()
		once := func(key byte, answer []byte) string {
			return string(k.Once(t.Context(), [sha256.Size]byte{key}, func() []byte { return answer }))
		}
		if got := once(1, nil) + once(1, []byte("a")) + once(1, []byte("b")) + once(2, []byte("c")); got != "aac" {
			t.Errorf("got %q", got)
		}
		db := storetest.SQL(t, url)
		_, err := db.Exec(t.Context(), `UPDATE first_answers SET expires_at = now()`)
		storetest.Must(t, err)
		if got := once(1, []byte("d")) + once(1, []byte("e")); got != "dd" {
			t.Errorf("once expired, got %q", got)
		}
		storetest.Must(t, k.store.DropExpiredAnswers(t.Context()))
		var kept string
		storetest.Must(t, db.QueryRow(t.Context(), `SELECT string_agg(encode(answer, 'escape'), '') FROM first_answers`).Scan(&kept))
		if kept != "d" {
			t.Errorf("the sweep left %q", kept)
		}
	})
}

func TestWrites(t *testing.T) {
	eachFilter(t, func(t *testing.T, k *Keys, _ string) {
		t.Helper()
		var runs atomic.Int32
		handler := k.Writes(func(r *http.Request) string { return r.Header.Get("Authorization") })(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			if string(body) == "fail" {
				w.WriteHeader(http.StatusServiceUnavailable)
			}
			fmt.Fprintf(w, "%s %d", body, runs.Add(1))
		}))
		send := func(who, path, key, body string) string {
			r := httptest.NewRequestWithContext(t.Context(), http.MethodPost, path, strings.NewReader(body))
			r.Header.Set("Authorization", who)
			if key != "none" {
				r.Header.Set("Idempotency-Key", key)
			}
			w := httptest.NewRecorder()
			handler.ServeHTTP(w, r)
			return fmt.Sprint(w.Code, " ", w.Body)
		}

		var all sync.WaitGroup
		for range 12 {
			all.Go(func() {
				if got := send("ana", "/a", "k", "x"); got != "200 x 1" {
					t.Errorf("one of many at once got %s", got)
				}
			})
		}
		all.Wait()
		for _, c := range []struct{ who, path, key, body, want string }{
			{"ana", "/a", "k", "y", "409"},
			{"ana", "/a?q", "k", "x", "409"},
			{"ben", "/a", "k", "x", "200 x 2"},
			{"ana", "/b", "k", "x", "200 x 3"},
			{"ana", "/a", "none", "x", "200 x 4"},
			{"ana", "/a", "f", "fail", "503 fail 5"},
			{"ana", "/a", "f", "fail", "503 fail 6"},
			{"ana", "/a", "", "x", "400"},
			{"ana", "/a", strings.Repeat("k", maxKey+1), "x", "400"},
			{"ana", "/a", "big", strings.Repeat("x", maxBody+1), "413"},
			{"ana", "/a", "k", "x", "200 x 1"},
		} {
			if got := send(c.who, c.path, c.key, c.body); !strings.HasPrefix(got, c.want) {
				t.Errorf("%s %s %.10s %.10s: got %s, want %s", c.who, c.path, c.key, c.body, got, c.want)
			}
		}
	})
}
