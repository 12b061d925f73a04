package load

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"voiced/internal/load/guest"
	"voiced/internal/phone"
)

func TestAFrameCostsNoAllocation(t *testing.T) {
	r := newRig(t, guest.Mix{})
	r.untilSaid()
	line, sound := &twilioLine{call: &call{caller: r.caller}, hook: &phone.Webhook{StreamSid: "MZ1"}}, make([]byte, 0, 100)
	media := []byte(`{"event": "media", "media": {"payload": "//79/A=="}}`)
	if n := testing.AllocsPerRun(100, func() {
		line.out = line.out[:0]
		line.queue(r.now, r.tick(r.now, false))
		_, _ = parseTwilio(media, sound)
	}); n != 0 {
		t.Errorf("a frame each way makes %v allocations", n)
	}
}

func FuzzParseTwilioAgreesWithJSON(f *testing.F) {
	f.Add([]byte{0xFF, 0xFE, 0xFD}, `a "payload":"AAAA"`)
	f.Fuzz(func(t *testing.T, sound []byte, name string) {
		_, _ = parseTwilio(sound, nil) // must not panic
		media, _ := json.Marshal(map[string]any{"event": "media", "media": map[string]any{"payload": append([]byte{}, sound...)}})
		for _, message := range [][]byte{media, bytes.ReplaceAll(media, []byte("/"), []byte(`\/`))} {
			if m, err := parseTwilio(message, nil); err != nil || m.Event != "media" || !bytes.Equal(m.sound, sound) {
				t.Errorf("%s: %+v, %v", message, m, err)
			}
		}
		mark, _ := json.Marshal(map[string]any{"event": "mark", "mark": map[string]any{"name": name}})
		if m, err := parseTwilio(mark, nil); err == nil && m.Event != "mark" {
			t.Errorf("%s: %+v", mark, m)
		}
	})
}

func TestNothingIsSentToAnotherHost(t *testing.T) {
	other := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { t.Errorf("the other host got %s", r.URL) }))
	defer other.Close()
	redirect := http.RedirectHandler(other.URL, http.StatusTemporaryRedirect)
	for _, c := range []struct {
		path    string
		handler http.Handler
		want    string
	}{
		{"/", redirect, "307"},
		{"/twilio/voice", redirect, "307"},
		{"/twilio/voice", http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "text/xml")
			fmt.Fprintf(w, `<Response><Connect><Stream url="ws://%s/media"/></Connect></Response>`, other.Listener.Addr())
		}), "which is not under"},
	} {
		mux := http.NewServeMux()
		mux.Handle(c.path, c.handler)
		server := httptest.NewServer(mux)
		_, err := Run(t.Context(), Config{Target: Target{URL: server.URL, Branches: 1, Bare: true}, Calls: 1, Duration: MaxDuration})
		if server.Close(); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: %v, want %q", c.path, err, c.want)
		}
	}
}
