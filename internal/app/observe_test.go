package app_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	otlp "go.opentelemetry.io/proto/otlp/trace/v1"
	"google.golang.org/protobuf/proto"

	"voiced/internal/app"
	"voiced/internal/store"
)

func (s *server) metrics(t *testing.T) string {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, s.URL+"/metrics", nil)
	must(t, err)
	request.Header.Set("Authorization", "Bearer "+s.Token)
	response, err := http.DefaultClient.Do(request)
	must(t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	must(t, err)
	return string(body)
}

func TestAnOperatorSeesACall(t *testing.T) {
	t.Parallel()
	exports := make(chan []byte, 100)
	collector := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/v1/traces" || r.Header.Get("Content-Type") != "application/x-protobuf" || r.Header.Get("X-Key") != "k" {
			t.Errorf("the collector got %s with %v", r.URL, r.Header)
		}
		body, _ := io.ReadAll(r.Body)
		exports <- body
	}))
	defer collector.Close()

	t.Run("serving", func(t *testing.T) { // whose end closes the server, which sends the traces
		s := startServer(t, func(c *app.Config) {
			c.STTURL, c.TTSURL = app.NoSpeech(t)
			c.TraceURL, c.TraceHeaders = collector.URL, map[string]string{"X-Key": "k"}
		})
		s.typist(t).types("a cheeseburger", "that's all", "Rosalind", "yes")
		s.typist(t).types("I want a person")
		must(t, s.Store.Transact(t.Context(), func(tx *store.Tx) error {
			return tx.Wake(t.Context(), store.Timer{What: "of a newer release", OrderID: "o"})
		}))
		metrics := s.metrics(t)
		wantWords(t, metrics, `voiced_calls_total{line="browser"} 2`, `voiced_placements_total{outcome="placed"} 1`, "voiced_database_up 1",
			`voiced_turn_stage_seconds_count{stage="dialog"} 5`, `voiced_vendor_errors_total{service="tts"} 0`, `voiced_queue_depth{kind="of a newer release"} 1`)
		for _, file := range []string{"alerts.yml", "grafana.json"} {
			text, err := os.ReadFile("../../deploy/" + file)
			must(t, err)
			for _, name := range regexp.MustCompile(`voiced_\w+`).FindAllString(string(text), -1) {
				// The tasks' gauges are there only while a task waits, and package observe tests them.
				if !strings.Contains(metrics, "\n"+name) && !strings.HasPrefix(name, "voiced_tasks_") {
					t.Errorf("%s asks for %s, which the server does not export", file, name)
				}
			}
		}
	})

	close(exports)
	var names []string
	for body := range exports {
		if strings.Contains(string(body), "Rosalind") || strings.Contains(string(body), callerNumber) {
			t.Error("a trace holds personal data")
		}
		var traces otlp.TracesData
		must(t, proto.Unmarshal(body, &traces))
		for _, span := range traces.ResourceSpans[0].ScopeSpans[0].Spans {
			if names = append(names, span.Name); (span.Name == "turn") != (len(span.ParentSpanId) == 0) {
				t.Errorf("%s has the wrong parent", span.Name)
			}
		}
	}
	if want := slices.Repeat([]string{"dialog", "voice", "turn"}, 5); !slices.Equal(names, want) {
		t.Errorf("the spans are %q, want %q", names, want)
	}
}
