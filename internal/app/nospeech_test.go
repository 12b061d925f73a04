package app

import (
	"bytes"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/gorilla/websocket"

	"voiced/internal/audio"
)

// NoSpeech is a recogniser that hears nothing and a voice that says every phrase
// as a moment of silence. It spares the models calls that only type and press keys.
// Each listener is given the texts that the voice is asked for.
func NoSpeech(t *testing.T, listeners ...func(text string)) (sttURL, ttsURL string) {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		ws, err := new(websocket.Upgrader).Upgrade(w, r, nil)
		if err != nil {
			return
		}
		defer ws.Close()
		for err == nil {
			var request struct {
				ContextID  string `json:"context_id"`
				Transcript string `json:"transcript"`
			}
			if r.URL.Path == "/stt" {
				_, _, err = ws.ReadMessage()
			} else if err = ws.ReadJSON(&request); request.Transcript != "" {
				for _, listen := range listeners {
					listen(request.Transcript)
				}
				// If these fail, so does the next read.
				_ = ws.WriteJSON(map[string]any{"type": "chunk", "context_id": request.ContextID, "data": bytes.Repeat([]byte{audio.Silence}, 160)})
				_ = ws.WriteJSON(map[string]any{"type": "done", "context_id": request.ContextID})
			}
		}
	}))
	t.Cleanup(server.Close)
	url := "ws" + strings.TrimPrefix(server.URL, "http")
	return url + "/stt", url + "/tts"
}
