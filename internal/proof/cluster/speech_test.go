package cluster

import (
	"bytes"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/gorilla/websocket"

	"voiced/internal/audio"
)

// The speech stand-ins carry words as the audio's own bytes, between these two.
const wordsBegin, wordsEnd = 0x01, 0x02

// sound is words as audio that is loud and long enough to be taken for speech.
func sound(words string) []byte {
	breath := bytes.Repeat([]byte{audio.Silence}, 10*audio.FrameBytes) // without which the words would go on from the last
	tone := bytes.Repeat([]byte{0x10, 0x10, 0x90, 0x90}, audio.FrameBytes)
	return slices.Concat(breath, tone, []byte{wordsBegin}, []byte(words), []byte{wordsEnd}, tone)
}

// wordsIn returns the words that some audio holds whole, and the audio after the last.
func wordsIn(mulaw []byte) (words string, rest []byte) {
	var all []string
	for {
		before, after, found := bytes.Cut(mulaw, []byte{wordsEnd})
		if !found {
			return strings.Join(all, " "), mulaw
		}
		if i := bytes.LastIndexByte(before, wordsBegin); i >= 0 && !bytes.ContainsFunc(before[i+1:], func(r rune) bool { return r < ' ' || r > '~' }) {
			all = append(all, string(before[i+1:]))
		}
		mulaw = after
	}
}

type object = map[string]any

func startSpeech(t *testing.T) (url string) {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		ws, err := new(websocket.Upgrader).Upgrade(w, r, nil)
		if err != nil {
			return
		}
		defer ws.Close()
		if r.URL.Path == "/stt" {
			recognise(ws)
		} else {
			synthesise(ws)
		}
	}))
	t.Cleanup(server.Close)
	return "ws" + strings.TrimPrefix(server.URL, "http")
}

// recognise gives a final result whenever it is asked for one. A failed write fails the next read.
func recognise(ws *websocket.Conn) {
	var pending []byte
	for start := 0.0; ; {
		kind, data, err := ws.ReadMessage()
		switch {
		case err != nil, kind == websocket.TextMessage && bytes.Contains(data, []byte("CloseStream")):
			return
		case kind == websocket.BinaryMessage:
			pending = append(pending, data...)
		case bytes.Contains(data, []byte("Finalize")):
			words, rest := wordsIn(pending)
			length, timed := audio.Duration(len(pending)).Seconds(), []object{}
			for word := range strings.FieldsSeq(words) {
				end := start + audio.Duration(len(pending)-len(rest)).Seconds()
				timed = append(timed, object{"word": word, "start": max(start, end-0.08), "end": end})
			}
			_ = ws.WriteJSON(object{
				"type": "Results", "start": start, "duration": length, "is_final": true, "from_finalize": true,
				"channel": object{"alternatives": []object{{"transcript": words, "confidence": 1, "words": timed}}},
			})
			start, pending = start+length, nil
		}
	}
}

func synthesise(ws *websocket.Conn) {
	for {
		var request struct {
			ContextID  string `json:"context_id"`
			Transcript string `json:"transcript"`
		}
		if ws.ReadJSON(&request) != nil {
			return
		} else if request.Transcript != "" {
			data := slices.Concat([]byte{wordsBegin}, []byte(request.Transcript), []byte{wordsEnd})
			_ = ws.WriteJSON(object{"type": "chunk", "context_id": request.ContextID, "data": data})
			_ = ws.WriteJSON(object{"type": "done", "context_id": request.ContextID})
		}
	}
}
