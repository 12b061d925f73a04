package standin

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"github.com/gorilla/websocket"

	"voiced/internal/audio"
)

// idleLimit is how long Deepgram keeps a stream that is sent nothing.
const idleLimit = 10 * time.Second

func newRecogniser(q url.Values) (*recogniser, error) {
	if e := q.Get("encoding"); e != "mulaw" && e != "linear16" || q.Get("sample_rate") != "8000" {
		return nil, errors.New("the stand-in takes only mulaw or linear16, with sample_rate=8000")
	}
	millis := func(text string) time.Duration {
		n, _ := strconv.Atoi(text) // "false" is off
		return time.Duration(n) * time.Millisecond
	}
	return &recogniser{
		interims: strings.EqualFold(q.Get("interim_results"), "true"), vadEvents: strings.EqualFold(q.Get("vad_events"), "true"),
		endpointing: millis(cmp.Or(q.Get("endpointing"), "10")), utteranceGap: millis(q.Get("utterance_end_ms")),
	}, nil
}

func (v *Vendors) listen(w http.ResponseWriter, req *http.Request) {
	r, err := newRecogniser(req.URL.Query())
	if err != nil {
		w.Header().Set("dg-error", err.Error())
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	v.socket(w, req, func(ws *websocket.Conn) {
		s := &listenStream{ws: ws, recogniser: r, linear: req.URL.Query().Get("encoding") == "linear16"}
		reports, written := make(chan report, 32), make(chan struct{})
		r.delay, r.send = func() time.Duration { return v.jittered(v.cfg.STT) }, func(m report) { reports <- m }
		go func() {
			defer close(written)
			s.write(reports)
		}()
		code, reason := s.read()
		close(reports)
		<-written
		if code == websocket.CloseNormalClosure {
			_ = ws.WriteMessage(websocket.TextMessage, fmt.Appendf(nil,
				`{"type":"Metadata","transaction_key":"","request_id":"0","sha256":"","created":"","duration":%.3f,"channels":1}`, r.pos.Seconds()))
		}
		_ = ws.WriteControl(websocket.CloseMessage, websocket.FormatCloseMessage(code, reason), time.Now().Add(time.Second))
	})
}

type listenStream struct {
	ws *websocket.Conn
	*recogniser
	linear bool
	// flushing says that the next final answers a Finalize.
	flushing atomic.Bool
}

// read feeds the recogniser, and returns how the stream is to be closed.
func (s *listenStream) read() (code int, reason string) {
	var message bytes.Buffer
	var samples []int16
	var renewed time.Time
	for now := time.Now(); ; {
		if now.Sub(renewed) > time.Second { // not for each frame, which would cost a timer
			renewed = now
			_ = s.ws.SetReadDeadline(now.Add(idleLimit + time.Second))
		}
		kind, body, err := s.ws.NextReader()
		if message.Reset(); err == nil {
			_, err = message.ReadFrom(body)
		}
		if err != nil {
			return websocket.CloseInternalServerErr, "NET-0001"
		}
		now = time.Now()
		var control string
		switch data := message.Bytes(); {
		case kind == websocket.BinaryMessage && len(data) == 0:
			control = "CloseStream"
		case kind == websocket.BinaryMessage && s.linear:
			for samples = samples[:0]; len(data) >= 2; data = data[2:] {
				samples = append(samples, int16(binary.LittleEndian.Uint16(data)))
			}
			s.hear(now, audio.Encode(samples))
			continue
		case kind == websocket.BinaryMessage:
			s.hear(now, data)
			continue
		default:
			control = controlType(data)
		}
		switch control {
		case "KeepAlive":
		case "Finalize":
			s.flushing.Store(s.pos > s.covered || s.owesPause || s.owesEnd)
			s.finalize(now)
		case "CloseStream":
			s.finalize(now)
			return websocket.CloseNormalClosure, ""
		default:
			return websocket.ClosePolicyViolation, "DATA-0000"
		}
	}
}

func controlType(data []byte) string {
	var control struct{ Type string }
	_ = json.Unmarshal(data, &control) // what is not JSON has no type
	return control.Type
}

// write sends each report when it is due, in order. A failed write fails the next read.
func (s *listenStream) write(reports <-chan report) {
	var message []byte
	for r := range reports {
		time.Sleep(time.Until(r.due))
		message = r.appendJSON(message[:0], r.kind == final && s.flushing.Swap(false))
		_ = s.ws.SetWriteDeadline(time.Now().Add(idleLimit))
		_ = s.ws.WriteMessage(websocket.TextMessage, message)
	}
}

func (r report) appendJSON(b []byte, fromFinalize bool) []byte {
	switch r.kind {
	case speechStarted:
		return fmt.Appendf(b, `{"type":"SpeechStarted","channel":[0,1],"timestamp":%.3f}`, r.start.Seconds())
	case utteranceEnd:
		return fmt.Appendf(b, `{"type":"UtteranceEnd","channel":[0,1],"last_word_end":%.3f}`, r.end.Seconds())
	}
	texts := make([]string, len(r.words))
	b = fmt.Appendf(b, `{"type":"Results","channel_index":[0,1],"start":%.3f,"duration":%.3f,"is_final":%t,"speech_final":%t,"from_finalize":%t,`+
		`"metadata":{"request_id":"0","model_uuid":"0","model_info":{"name":"stand-in","version":"1","arch":"none"}},"channel":{"alternatives":[{"words":[`,
		r.start.Seconds(), (r.end - r.start).Seconds(), r.kind == final, r.pause, fromFinalize)
	for i, w := range r.words {
		if texts[i] = w.text; i > 0 {
			b = append(b, ',')
		}
		b = fmt.Appendf(b, `{"word":%s,"punctuated_word":%s,"start":%.3f,"end":%.3f,"confidence":0.99}`,
			quote(strings.ToLower(strings.Trim(w.text, ".,?"))), quote(w.text), w.start.Seconds(), w.end.Seconds())
	}
	return fmt.Appendf(b, `],"confidence":0.99,"transcript":%s}]}}`, quote(strings.Join(texts, " ")))
}

func quote(text string) []byte {
	quoted, _ := json.Marshal(text) // a string always marshals
	return quoted
}
