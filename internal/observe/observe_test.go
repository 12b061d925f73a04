package observe

import (
	"context"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"voiced/internal/failover"
	"voiced/internal/store"
	"voiced/internal/store/storetest"
	"voiced/internal/testenv"
	"voiced/stt"
)

func wantMetrics(t *testing.T, m *Metrics, lines ...string) {
	t.Helper()
	page := httptest.NewRecorder()
	m.Handler().ServeHTTP(page, httptest.NewRequestWithContext(t.Context(), http.MethodGet, "/", nil))
	for _, line := range lines {
		if !strings.Contains(page.Body.String(), "\n"+line) {
			t.Errorf("the metrics lack %s", line)
		}
	}
}

func TestQueuesAreReadAtEachScrape(t *testing.T) {
	s := storetest.Seeded(t, testenv.Postgres(t))
	m := NewMetrics(1)
	m.WatchQueues(s)
	storetest.Must(t, s.Transact(t.Context(), func(tx *store.Tx) error {
		return tx.Raise(t.Context(), store.Task{Key: "k", Branch: "main", Kind: store.TaskMessage})
	}))
	wantMetrics(t, m, "voiced_database_up 1", `voiced_tasks_waiting{kind="message"} 1`, `voiced_tasks_oldest_seconds{kind="message"} `)
	s.Close()
	wantMetrics(t, m, "voiced_database_up 0", "voiced_calls_limit 1")
}

// brokenStream fails at once.
type brokenStream struct{ stt.Stream }

func (b brokenStream) Open(context.Context, stt.Options) (stt.Stream, error) { return b, nil }
func (brokenStream) Recv() (stt.Event, error)                                { return stt.Event{}, errors.New("closed") }
func (brokenStream) Send([]byte) error                                       { return errors.New("closed") }
func (brokenStream) Close() error                                            { return nil }

func TestOnlyTheServicesOwnFailuresCount(t *testing.T) {
	for name, c := range map[string]struct {
		before func(stt.Stream, context.CancelCauseFunc)
		want   string
	}{
		"it broke":           {func(stt.Stream, context.CancelCauseFunc) {}, "1"},
		"it went mute":       {func(_ stt.Stream, cancel context.CancelCauseFunc) { cancel(failover.ErrMute) }, "1"},
		"the caller hung up": {func(_ stt.Stream, cancel context.CancelCauseFunc) { cancel(nil) }, "0"},
		"we closed it":       {func(s stt.Stream, _ context.CancelCauseFunc) { _ = s.Close() }, "0"},
	} {
		t.Run(name, func(t *testing.T) {
			m := NewMetrics(1)
			ctx, cancel := context.WithCancelCause(t.Context())
			defer cancel(nil)
			s, err := m.Recognizer(STT, brokenStream{}).Open(ctx, stt.Options{})
			storetest.Must(t, err)
			c.before(s, cancel)
			if _, err := s.Recv(); err == nil || s.Send(nil) == nil {
				t.Error("the error was lost")
			}
			wantMetrics(t, m, `voiced_vendor_requests_total{service="stt"} 1`, `voiced_vendor_errors_total{service="stt"} `+c.want)
		})
	}
}

func TestTheProfilerIsOnlyOnAPrivateAddress(t *testing.T) {
	for address, private := range map[string]bool{
		"127.0.0.1:6060": true, "localhost:1": true, "10.1.2.3:1": true, "[::1]:1": true,
		":6060": false, "0.0.0.0:1": false, "[::]:1": false, "192.0.2.1:1": false, "example.com:1": false, "127.0.0.1": false,
	} {
		if err := CheckPrivate(address); (err == nil) != private {
			t.Errorf("%s: %v", address, err)
		}
	}
	at, stop, err := NewMetrics(1).ServePrivate(t.Context(), "127.0.0.1:0")
	storetest.Must(t, err)
	defer stop()
	for path, want := range map[string]string{"/metrics": "voiced_build_info", "/debug/pprof/goroutine?debug=1": "goroutine profile", "/debug/pprof/cmdline": "Unknown profile"} {
		request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, "http://"+at.String()+path, nil)
		storetest.Must(t, err)
		response, err := http.DefaultClient.Do(request)
		storetest.Must(t, err)
		body, err := io.ReadAll(response.Body)
		storetest.Must(t, errors.Join(err, response.Body.Close()))
		if !strings.Contains(string(body), want) {
			t.Errorf("%s lacks %q", path, want)
		}
	}
}
