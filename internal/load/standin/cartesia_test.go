package standin

import (
	"net"
	"testing"
	"time"

	"github.com/gorilla/websocket"
)

func TestTheVoiceRefusesAsTheServiceWould(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer Serve(listener, Config{TTS: time.Hour, Contexts: 1}).Close()
	ws, resp, err := new(websocket.Dialer).Dial("ws://"+listener.Addr().String()+TTSPath, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer resp.Body.Close()
	defer ws.Close()

	for _, c := range []struct {
		id, voice    string
		rate, status int
	}{{"real voice", "a0e99841", 8000, 400}, {"wide band", VoiceID, 24000, 400}, {"first", VoiceID, 8000, 0}, {"second", VoiceID, 8000, 429}} {
		err := ws.WriteJSON(map[string]any{
			"context_id": c.id, "model_id": "m", "transcript": "Hello.", "voice": map[string]string{"id": c.voice},
			"output_format": map[string]any{"encoding": "pcm_mulaw", "sample_rate": c.rate},
		})
		var got struct {
			ID     string `json:"context_id"`
			Status int    `json:"status_code"`
		}
		if err == nil && c.status != 0 {
			err = ws.ReadJSON(&got)
		}
		if err != nil || got.Status != c.status || c.status != 0 && got.ID != c.id {
			t.Errorf("%s: %+v, %v", c.id, got, err)
		}
	}
}
