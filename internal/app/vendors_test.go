package app_test

import (
	"bytes"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/gorilla/websocket"

	"voiced/internal/app"
	"voiced/internal/audio"
	"voiced/internal/speechws/fluxtest"
)

// vendors are stand-ins that cost no time, and can be stopped in mid-call.
type vendors struct {
	flux           fluxtest.Vendor
	voiceDown      atomic.Bool
	phrases        atomic.Int32
	sttURL, ttsURL string
}

func startVendors(t *testing.T) *vendors {
	v := new(vendors)
	routes := http.NewServeMux()
	routes.Handle("/v2/listen", &v.flux)
	routes.HandleFunc("/tts/websocket", v.speak)
	server := httptest.NewServer(routes)
	t.Cleanup(server.Close)
	base := "ws" + strings.TrimPrefix(server.URL, "http")
	v.sttURL, v.ttsURL = base+"/v2/listen", base+"/tts/websocket"
	return v
}

// speak gives every phrase a moment of silence.
func (v *vendors) speak(w http.ResponseWriter, r *http.Request) {
	conn, err := new(websocket.Upgrader).Upgrade(w, r, nil)
	if err != nil {
		return
	}
	defer conn.Close()
	for {
		var request struct {
			ID string `json:"context_id"`
		}
		if conn.ReadJSON(&request) != nil || v.voiceDown.Load() {
			return
		}
		v.phrases.Add(1)
		_ = conn.WriteJSON(map[string]any{"type": "chunk", "context_id": request.ID, "data": bytes.Repeat([]byte{audio.Silence}, audio.FrameBytes)})
		_ = conn.WriteJSON(map[string]any{"type": "done", "context_id": request.ID, "done": true})
	}
}

func (v *vendors) first(c *app.Config) {
	c.STTURL, c.STTKey, c.TTSURL = v.sttURL, fluxtest.Key, v.ttsURL
}

func (v *vendors) second(c *app.Config) {
	c.STTFallbackURL, c.STTFallbackKey, c.TTSFallbackURL = v.sttURL, fluxtest.Key, v.ttsURL
}

func (v *vendors) stop() {
	v.flux.Down.Store(true)
	v.voiceDown.Store(true)
}

// signals speaks for the stand-in recogniser, after a moment of the line's own quiet.
func (c caller) signals(words string) {
	c.t.Helper()
	must(c.t, c.Say(c.ctx, append(bytes.Repeat([]byte{audio.Silence}, 5*audio.FrameBytes), fluxtest.Say(words)...)))
}

// tells takes turns that way, and hears each reply out.
func (c caller) tells(turns ...string) {
	c.t.Helper()
	for _, words := range turns {
		c.signals(words)
		c.reply()
	}
}
