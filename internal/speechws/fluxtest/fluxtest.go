// Package fluxtest stands in for Deepgram's /v2/listen, and holds a client to its
// documented protocol. It recognises only the audio that Say makes.
package fluxtest

import (
	"bytes"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/gorilla/websocket"

	"voiced/internal/audio"
)

// Key is the one that the Vendor takes.
const Key = "flux-test-key"

// The silences after which a turn is thought, and then known, to be over.
const (
	EagerAfter = 160 * time.Millisecond
	EndAfter   = 280 * time.Millisecond
)

const (
	updateEvery = 240 * time.Millisecond
	idleLimit   = time.Minute
	wordFrames  = 8
	// A word's frames are a loud buzz, and the last of them starts with a tag and the word.
	buzz, tag = "\x30\xb0", "\x00word "
)

// Say returns loud audio in which the Vendor finds the words.
func Say(words string) (mulaw []byte) {
	frame := bytes.Repeat([]byte(buzz), audio.FrameBytes/len(buzz))
	for word := range strings.FieldsSeq(words) {
		mulaw = append(mulaw, bytes.Repeat(frame, wordFrames)...)
		copy(mulaw[len(mulaw)-audio.FrameBytes:], tag+word+" ")
	}
	return mulaw
}

// Vendor serves streams. Its zero value works.
type Vendor struct {
	// Mute keeps its sockets open, and says nothing on them.
	Mute atomic.Bool
	// Down refuses new sockets, and closes the others with 1011.
	Down atomic.Bool
	// Dials counts all requests, and Open the sockets that are open.
	Dials, Open atomic.Int32
}

func accepts(q url.Values) bool {
	known := []string{"model", "encoding", "sample_rate", "eot_threshold", "eager_eot_threshold", "eot_timeout_ms", "keyterm", "numerals", "tag"}
	for name := range q {
		if !slices.Contains(known, name) {
			return false
		}
	}
	within := func(name string, least, most float64) bool {
		value, err := strconv.ParseFloat(q.Get(name), 64)
		return !q.Has(name) || err == nil && value >= least && value <= most
	}
	return q.Get("model") == "flux-general-en" && q.Get("encoding") == "mulaw" && q.Get("sample_rate") == "8000" &&
		within("eot_threshold", 0.5, 0.9) && within("eager_eot_threshold", 0.3, 0.7) && within("eot_timeout_ms", 500, 10000)
}

func (v *Vendor) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	v.Dials.Add(1)
	switch {
	case v.Down.Load():
		w.WriteHeader(http.StatusBadGateway)
	case r.Header.Get("Authorization") != "Token "+Key:
		w.WriteHeader(http.StatusUnauthorized)
	case r.URL.Path != "/v2/listen" || !accepts(r.URL.Query()):
		w.WriteHeader(http.StatusBadRequest)
	default:
		conn, err := new(websocket.Upgrader).Upgrade(w, r, nil)
		if err != nil {
			return
		}
		v.Open.Add(1)
		defer v.Open.Add(-1)
		defer conn.Close()
		s := &stream{vendor: v, conn: conn, wantsEager: r.URL.Query().Has("eager_eot_threshold")}
		_ = conn.WriteMessage(websocket.CloseMessage, websocket.FormatCloseMessage(s.run(), ""))
	}
}

type stream struct {
	vendor            *Vendor
	conn              *websocket.Conn
	wantsEager, eager bool
	sequence, turn    int
	words             []string
	start, pos, quiet time.Duration
}

// run returns the code to close with.
func (s *stream) run() int {
	stayOpen := func(string) error { return s.conn.SetReadDeadline(time.Now().Add(idleLimit)) }
	s.conn.SetPingHandler(stayOpen)
	s.send(map[string]any{"type": "Connected"})
	for pending := []byte{}; ; {
		_ = stayOpen("")
		kind, data, err := s.conn.ReadMessage()
		switch {
		case err != nil, s.vendor.Down.Load():
			return websocket.CloseInternalServerErr
		case kind == websocket.BinaryMessage && len(data) > 0:
			for pending = append(pending, data...); len(pending) >= audio.FrameBytes; pending = pending[audio.FrameBytes:] {
				s.hear(string(pending[:audio.FrameBytes]))
			}
		case string(data) != `{"type":"CloseStream"}`:
			s.send(map[string]any{"type": "Error", "code": "UNPARSABLE_CLIENT_MESSAGE", "description": "no such message"})
			return websocket.ClosePolicyViolation
		case !s.vendor.Mute.Load():
			return websocket.CloseNormalClosure
		}
	}
}

func (s *stream) hear(frame string) {
	s.pos += audio.FrameTime
	if s.quiet += audio.FrameTime; strings.HasSuffix(frame, buzz) {
		s.quiet = 0
	}
	rest, isWord := strings.CutPrefix(frame, tag)
	switch {
	case s.eager && s.quiet == 0:
		s.eager = false
		s.report("TurnResumed")
	case isWord:
		word, _, _ := strings.Cut(rest, " ")
		if s.words = append(s.words, word); len(s.words) == 1 {
			s.report("StartOfTurn")
		}
	case len(s.words) > 0 && s.quiet == EagerAfter && s.wantsEager:
		s.eager = true
		s.report("EagerEndOfTurn")
	case len(s.words) > 0 && s.quiet == EndAfter:
		s.report("EndOfTurn")
		s.turn++
		s.words, s.eager, s.start = nil, false, s.pos
	case s.pos%updateEvery == 0:
		s.report("Update")
	}
}

func (s *stream) report(event string) {
	words := []map[string]any{}
	for _, word := range s.words {
		words = append(words, map[string]any{"word": word, "confidence": 0.9})
	}
	s.send(map[string]any{
		"type": "TurnInfo", "event": event, "turn_index": s.turn, "transcript": strings.Join(s.words, " "), "words": words,
		"audio_window_start": s.start.Seconds(), "audio_window_end": s.pos.Seconds(), "end_of_turn_confidence": 0.5,
	})
}

func (s *stream) send(message map[string]any) {
	if !s.vendor.Mute.Load() {
		message["request_id"], message["sequence_id"] = "request", s.sequence
		s.sequence++
		_ = s.conn.WriteJSON(message)
	}
}
