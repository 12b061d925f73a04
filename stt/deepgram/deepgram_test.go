package deepgram

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"reflect"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/gorilla/websocket"

	"voiced/internal/speechws/wstest"
	"voiced/stt"
)

const key = "secret-key"

// vendor is a stand-in that holds a client to the documented protocol. Each
// Finalize or CloseStream gives a final whose text is the bytes since the last.
func vendor(w http.ResponseWriter, r *http.Request) {
	q := r.URL.Query()
	switch {
	case r.Header.Get("Authorization") != "Token "+key:
		w.WriteHeader(http.StatusUnauthorized)
		return
	case q.Get("encoding") != "mulaw" || q.Get("sample_rate") != "8000" || q.Has("keywords"),
		q.Has("utterance_end_ms") && q.Get("interim_results") != "true":
		w.WriteHeader(http.StatusBadRequest)
		return
	}
	conn, err := new(websocket.Upgrader).Upgrade(w, r, nil)
	if err != nil {
		return
	}
	defer conn.Close()
	end := func(code int, reason string) {
		_ = conn.WriteMessage(websocket.CloseMessage, websocket.FormatCloseMessage(code, reason))
	}
	for start, total := 0, 0; ; {
		_ = conn.SetReadDeadline(time.Now().Add(10 * time.Second))
		kind, data, err := conn.ReadMessage()
		switch text := string(data); {
		case err != nil, total == 0 && text == `{"type":"KeepAlive"}`:
			end(websocket.CloseInternalServerErr, "NET-0001")
			return
		case kind == websocket.BinaryMessage && len(data) > 0 && len(data) <= 2000:
			total += len(data)
		case text == `{"type":"KeepAlive"}`:
		case text == `{"type":"Finalize"}`, text == `{"type":"CloseStream"}`:
			_ = conn.WriteMessage(websocket.TextMessage, fmt.Appendf(nil,
				`{"type":"Results","start":%g,"duration":%g,"is_final":true,"channel":{"alternatives":[{"transcript":"%d"}]}}`,
				float64(start)/8000, float64(total-start)/8000, total-start))
			if start = total; strings.Contains(text, "Close") {
				_ = conn.WriteMessage(websocket.TextMessage, []byte(`{"type":"Metadata"}`))
				end(websocket.CloseNormalClosure, "")
				return
			}
		default:
			end(websocket.ClosePolicyViolation, "DATA-0000")
			return
		}
	}
}

func client(t *testing.T, handler http.HandlerFunc) *Client {
	t.Helper()
	c, err := New(Config{URL: "ws://vendor.test/v1/listen", Key: key + "\n"})
	if err != nil {
		t.Fatal(err)
	}
	c.endpoint.NetDial = wstest.Serve(t, handler)
	return c
}

func TestAnIdleStreamStaysOpenAndKeepsItsTimes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, err := client(t, vendor).Open(t.Context(), stt.Options{})
		if err != nil {
			t.Fatal(err)
		}
		defer s.Close()
		time.Sleep(time.Minute)
		err = errors.Join(s.Send(nil), s.Send(make([]byte, 8000)))
		time.Sleep(time.Minute)
		if err = errors.Join(err, s.Finalize(), s.CloseSend()); err != nil {
			t.Fatal(err)
		}
		if e, err := s.Recv(); err != nil || e.Kind != stt.Final || e.Start != 0 || e.End != time.Second {
			t.Errorf("got %+v, %v; want a final for the first second", e, err)
		}
		_, _ = s.Recv()
		if _, err := s.Recv(); !errors.Is(err, io.EOF) {
			t.Errorf("got %v, want EOF", err)
		}
	})
}

func TestTranscribe(t *testing.T) {
	after := func(last func(*websocket.Conn)) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			conn, _ := new(websocket.Upgrader).Upgrade(w, r, nil)
			defer conn.Close()
			for kind := websocket.BinaryMessage; kind == websocket.BinaryMessage; {
				kind, _, _ = conn.ReadMessage()
			}
			for _, text := range []string{"two", "", "fries"} {
				_ = conn.WriteMessage(websocket.TextMessage, fmt.Appendf(nil, `{"type":"Results","is_final":true,"channel":{"alternatives":[{"transcript":%q}]}}`, text))
			}
			last(conn)
		}
	}
	refuse := func(status int) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("dg-error", "no, "+key)
			w.WriteHeader(status)
		}
	}
	for _, c := range []struct {
		handler   http.HandlerFunc
		want, err string
	}{
		{vendor, "20000", ""},
		{after(func(c *websocket.Conn) { _ = c.WriteJSON(map[string]string{"type": "Metadata"}) }), "two fries", ""},
		{after(func(*websocket.Conn) {}), "", "closed the stream (1006"},
		{after(func(c *websocket.Conn) { _, _, _ = c.ReadMessage() }), "", "timeout"},
		{after(func(c *websocket.Conn) { _ = c.WriteMessage(websocket.TextMessage, []byte("<html>")) }), "", "not of its protocol"},
		{after(func(c *websocket.Conn) {
			_ = c.WriteMessage(websocket.CloseMessage, websocket.FormatCloseMessage(1011, "NET-0000"))
		}), "", "1011 NET-0000"},
		{refuse(400), "", "setting"},
		{refuse(401), "", "key was not accepted"},
		{refuse(402), "", "credit"},
		{refuse(429), "", "concurrency"},
	} {
		synctest.Test(t, func(t *testing.T) {
			got, err := stt.Transcribe(t.Context(), client(t, c.handler), make([]byte, 20000), []string{"fries"})
			if text := fmt.Sprint(err); got != c.want || (err != nil) != (c.err != "") || !strings.Contains(text, c.err) || strings.Contains(text, key) {
				t.Errorf("got %q, %v; want %q, %q", got, err, c.want, c.err)
			}
		})
	}
}

func TestBadSettings(t *testing.T) {
	for address, want := range map[string]string{
		"":                                    "ws:// or wss://",
		"https://x.test/v1/listen?k=" + key:   "ws:// or wss://",
		"wss://me:" + key + "@x.test/":        "password",
		"wss://x.test/v1/listen?encoding=mp3": "encoding must be mulaw",
	} {
		if _, err := New(Config{URL: address}); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), key) {
			t.Errorf("%q: got %v, want %q", address, err, want)
		}
	}
}

func TestQuery(t *testing.T) {
	query := func(own string, opts stt.Options) url.Values {
		c, err := New(Config{URL: "wss://x.test/v1/listen?" + own})
		if err != nil {
			t.Fatal(err)
		}
		return c.query(opts)
	}
	q := query("model=nova-3-medical&endpointing=50&keyterm=gyro", stt.Options{KeyTerms: []string{"Gyro", " mac,\ncheese ", "", "mac cheese"}})
	if q.Get("model") != "nova-3-medical" || q.Get("endpointing") != "50" || !reflect.DeepEqual(q["keyterm"], []string{"gyro", "mac cheese"}) {
		t.Errorf("got %v", q)
	}
	if q := query("endpointing=50&utterance_end_ms=1000", stt.Options{Clip: true}); q.Get("endpointing") != "false" || q.Has("utterance_end_ms") {
		t.Errorf("a clip's query is %v", q)
	}
	var many []string
	for i := range 900 {
		many = append(many, fmt.Sprintf("crème %03d", i)) // 1 + 2 + 1 + 3 tokens
	}
	if got := query("", stt.Options{KeyTerms: many})["keyterm"]; !reflect.DeepEqual(got, many[:500/7]) {
		t.Errorf("got %d key terms, want the first %d", len(got), 500/7)
	}
	if q := query("model=nova-2-phonecall", stt.Options{KeyTerms: many}); len(q["keywords"]) != 100 || q.Has("keyterm") {
		t.Errorf("an older model got %d keywords and %d key terms", len(q["keywords"]), len(q["keyterm"]))
	}
}

const sample = `{"type":"Results","start":2.0,"duration":0.9,"is_final":true,"speech_final":true,
	"channel":{"alternatives":[{"transcript":"Shake.","words":[{"word":"shake","punctuated_word":"Shake.","start":2.1,"end":2.5}]}]}}`

func TestDecode(t *testing.T) {
	const ms = time.Millisecond
	for message, want := range map[string][]stt.Event{
		sample: {
			{Kind: stt.Final, Text: "Shake.", Start: 2000 * ms, End: 2900 * ms, Words: []stt.Word{{Text: "Shake.", Start: 2100 * ms, End: 2500 * ms}}},
			{Kind: stt.Pause, End: 2900 * ms},
		},
		`{"type":"Results","duration":1,"channel":{"alternatives":[]}}`: {{Kind: stt.Partial, End: 1000 * ms}},
		`{"type":"UtteranceEnd","channel":[0,1],"last_word_end":2.5}`:   {{Kind: stt.Pause, End: 2500 * ms}},
		`{"type":"SpeechStarted","channel":[0,1],"timestamp":1}`:        nil,
		`{"type":"New"}`: nil,
	} {
		if _, got, err := decode([]byte(message), 0); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v, %v", message, got, err)
		}
	}
}

func FuzzDecode(f *testing.F) {
	f.Add(sample)
	f.Add(`{"type":"Results","start":1e300,"duration":-4,"channel":{}}`)
	f.Fuzz(func(t *testing.T, message string) {
		_, events, _ := decode([]byte(message), 20*time.Millisecond)
		for _, e := range events {
			if e.Start < 0 || e.End < e.Start {
				t.Errorf("a range from %v to %v", e.Start, e.End)
			}
		}
	})
}
