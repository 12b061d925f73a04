package standin

import (
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/gorilla/websocket"

	"voiced/internal/audio"
	"voiced/internal/load/signal"
)

const (
	// After its first chunk, the voice makes audio this many times faster than it plays.
	voiceSpeed = 8
	chunkTime  = 400 * time.Millisecond
	// contextLife is how long a context waits for more text.
	contextLife = time.Second
)

type speakRequest struct {
	ContextID    string              `json:"context_id"`
	ModelID      string              `json:"model_id"`
	Voice        struct{ ID string } `json:"voice"`
	Transcript   string              `json:"transcript"`
	Continue     bool                `json:"continue"`
	Cancel       bool                `json:"cancel"`
	Timestamps   bool                `json:"add_timestamps"`
	OutputFormat struct {
		Encoding   string `json:"encoding"`
		SampleRate int    `json:"sample_rate"`
	} `json:"output_format"`

	due time.Time
}

// speakSocket is one connection, on which many contexts interleave.
type speakSocket struct {
	*Vendors
	writeMu sync.Mutex
	ws      *websocket.Conn

	openMu sync.Mutex
	open   map[string]chan speakRequest
}

func (v *Vendors) speak(w http.ResponseWriter, r *http.Request) {
	v.socket(w, r, func(ws *websocket.Conn) {
		s := &speakSocket{Vendors: v, ws: ws, open: map[string]chan speakRequest{}}
		for {
			var request speakRequest
			if ws.ReadJSON(&request) != nil {
				return
			}
			const refusal = `{"type":"error","context_id":%s,"done":true,"status_code":%d,"error_code":%s,"title":"Refused","message":%s}`
			if fault := s.take(request); fault == tooMany {
				s.send(fmt.Appendf(nil, refusal, quote(request.ContextID), http.StatusTooManyRequests, `"concurrency_limited"`, quote(fault)))
			} else if fault != "" {
				s.send(fmt.Appendf(nil, refusal, quote(request.ContextID), http.StatusBadRequest, "null", quote(fault)))
			}
		}
	})
}

const tooMany = "too many contexts"

// take queues a request on its context, or says what is wrong with it.
func (s *speakSocket) take(r speakRequest) (fault string) {
	switch format := r.OutputFormat; {
	case r.Cancel:
		return "" // what is being made streams to its end
	case r.ContextID == "" || r.ModelID == "":
		return "context_id and model_id are required"
	case r.Voice.ID != VoiceID:
		return "the only voice is " + VoiceID
	case format.SampleRate != audio.Rate || format.Encoding != "pcm_mulaw" && format.Encoding != "pcm_s16le":
		return "the stand-in makes only pcm_mulaw or pcm_s16le, at 8000 Hz"
	case len(r.Transcript) > 5000:
		return "the transcript is over 5000 bytes"
	}
	if !s.hurried.Load() {
		r.due = time.Now().Add(s.jittered(s.cfg.TTS))
	}
	s.openMu.Lock()
	defer s.openMu.Unlock()
	pieces := s.open[r.ContextID]
	if pieces == nil {
		if s.contexts.Add(1) > int64(s.cfg.Contexts) {
			s.contexts.Add(-1)
			return tooMany
		}
		pieces = make(chan speakRequest, 16)
		s.open[r.ContextID] = pieces
		go s.run(r.ContextID, pieces)
	}
	select {
	case pieces <- r:
		return ""
	default:
		return "too many pieces wait on this context"
	}
}

func (s *speakSocket) run(id string, pieces <-chan speakRequest) {
	head := fmt.Appendf(nil, `{"context_id":%s,"status_code":206,`, quote(id))
	var made time.Duration
	for more := true; more; {
		select {
		case r := <-pieces:
			made += s.say(head, r, made)
			more = r.Continue
		case <-time.After(contextLife):
			more = false
		}
	}
	s.openMu.Lock()
	delete(s.open, id)
	s.contexts.Add(-1)
	s.openMu.Unlock()
	s.send(append(head, `"type":"done","done":true}`...))
}

// say streams one piece, which follows so much audio, and returns its length.
func (s *speakSocket) say(head []byte, r speakRequest, after time.Duration) time.Duration {
	text := strings.TrimSpace(r.Transcript)
	if text == "" {
		return 0
	}
	s.phrases.Add(1)
	speak := signal.Voice
	if s.cfg.Terse {
		speak = signal.Terse
	}
	sound := speak(nil, text)
	var message []byte
	due := r.due
	for chunk := range slices.Chunk(sound, audio.Bytes(chunkTime)) {
		if r.OutputFormat.Encoding == "pcm_s16le" {
			chunk, _ = binary.Append(nil, binary.LittleEndian, audio.Decode(chunk)) // samples always encode
		}
		message = append(append(message[:0], head...), `"type":"chunk","done":false,"step_time":1,"data":"`...)
		message = append(base64.StdEncoding.AppendEncode(message, chunk), `"}`...)
		time.Sleep(time.Until(due))
		s.send(message)
		due = due.Add(chunkTime / voiceSpeed)
	}
	length := audio.Duration(len(sound))
	if r.Timestamps {
		s.send(appendTimestamps(slices.Clone(head), text, after, length))
	}
	return length
}

func appendTimestamps(b []byte, text string, from, length time.Duration) []byte {
	var words, starts, ends []string
	at := func(offset int) string {
		return fmt.Sprintf("%.3f", (from + length*time.Duration(offset)/time.Duration(len(text))).Seconds())
	}
	offset := 0
	for w := range strings.FieldsSeq(text) {
		words, starts, ends = append(words, string(quote(w))), append(starts, at(offset)), append(ends, at(offset+len(w)))
		offset += len(w) + 1
	}
	return fmt.Appendf(b, `"type":"timestamps","done":false,"word_timestamps":{"words":[%s],"start":[%s],"end":[%s]}}`,
		strings.Join(words, ","), strings.Join(starts, ","), strings.Join(ends, ","))
}

// send leaves a failed write to fail the next read.
func (s *speakSocket) send(message []byte) {
	s.writeMu.Lock()
	defer s.writeMu.Unlock()
	_ = s.ws.SetWriteDeadline(time.Now().Add(idleLimit))
	_ = s.ws.WriteMessage(websocket.TextMessage, message)
}
