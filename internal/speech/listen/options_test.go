package listen

import (
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func TestBadParametersAreRefused(t *testing.T) {
	const ok = "encoding=mulaw&sample_rate=8000&model=nova-3&"
	for query, want := range map[string]string{
		"":                                   "are required",
		"encoding=linear16&sample_rate=8000": "only mulaw",
		ok + "language=fr":                   "only English",
		ok + "endpointing=-1":                "milliseconds",
		ok + "interim_results=1":             "true or false",
		ok + "utterance_end_ms=1000":         "needs interim_results",
		ok + "keywords=gyro:2":               "use keyterm",
		ok + "redact=pci":                    "no such parameter",
		ok + "model=nova-2":                  "more than once",
		ok + "keyterm=%zz":                   "malformed",
		ok + strings.Repeat("keyterm=gyro+wrap&", 251): "500 tokens",
	} {
		w := httptest.NewRecorder()
		NewHandler(&ears{}, slog.Default()).ServeHTTP(w, httptest.NewRequest(http.MethodGet, "/v1/listen?"+query, nil))
		if got := w.Header().Get("dg-error"); w.Code != http.StatusBadRequest || !strings.Contains(got, want) {
			t.Errorf("%.70s: %d %q, want %q", query, w.Code, got, want)
		}
	}
	if _, err := parseOptions(ok + strings.Repeat("keyterm=gyro+wrap&", 250)); err != nil {
		t.Errorf("500 tokens: %v", err)
	}
}
