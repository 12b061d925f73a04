package speak

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"voiced/internal/audio"
)

const (
	// plainVoiceSince is the first API version in which a voice needs no mode.
	plainVoiceSince = "2026-08-14"
	defaultBuffer   = 3 * time.Second
	maxBuffer       = 5 * time.Second
	maxContextID    = 256
)

var removedModels = []string{"sonic", "sonic-english", "sonic-multilingual", "sonic-2-2025-03-07", "sonic-turbo-2025-03-07"}

type request struct {
	ContextID  string          `json:"context_id"`
	Cancel     bool            `json:"cancel"`
	Model      string          `json:"model_id"`
	Transcript *string         `json:"transcript"`
	Voice      json.RawMessage `json:"voice"`
	Language   string          `json:"language"`
	Format     struct {
		Container string `json:"container"`
		Encoding  string `json:"encoding"`
		Rate      int    `json:"sample_rate"`
	} `json:"output_format"`
	Continue     bool `json:"continue"`
	Flush        bool `json:"flush"`
	BufferMS     *int `json:"max_buffer_delay_ms"`
	WordTimes    bool `json:"add_timestamps"`
	PhonemeTimes bool `json:"add_phoneme_timestamps"`
	Generation   struct {
		Speed  float64 `json:"speed"`
		Volume float64 `json:"volume"`
	} `json:"generation_config"`
}

// settings are what must stay the same through a context.
type settings struct {
	model, voice  string
	speed, volume float64
	buffer        time.Duration
	wordTimes     bool
}

func (r request) settings(version string) (settings, *failure) {
	s := settings{
		model: r.Model, voice: voiceID(r.Voice, version), buffer: defaultBuffer, wordTimes: r.WordTimes,
		speed: cmp.Or(r.Generation.Speed, 1), volume: cmp.Or(r.Generation.Volume, 1),
	}
	if r.BufferMS != nil {
		s.buffer = time.Duration(*r.BufferMS) * time.Millisecond
	}
	switch {
	case slices.Contains(removedModels, r.Model):
		return s, &failure{http.StatusBadRequest, "model_sunsetted", "model_id names a model that was removed"}
	case !strings.HasPrefix(r.Model, "sonic-"):
		return s, invalid("model_id must name a model, such as sonic-3.5")
	case r.Transcript == nil:
		return s, invalid("transcript is required")
	case s.voice == "":
		return s, invalid(`voice must be {"id":"..."}, with "mode":"id" before version %s`, plainVoiceSince)
	case r.Language != "" && r.Language != "en":
		return s, invalid("language must be en")
	case r.Format.Container != "raw" || r.Format.Encoding != "pcm_mulaw" || r.Format.Rate != audio.Rate:
		return s, invalid("output_format must be container raw, encoding pcm_mulaw and sample_rate 8000")
	case r.BufferMS != nil && (*r.BufferMS < 0 || int64(*r.BufferMS) > maxBuffer.Milliseconds()):
		return s, invalid("max_buffer_delay_ms must be from 0 to %d", maxBuffer.Milliseconds())
	case s.speed < 0.6 || s.speed > 1.5:
		return s, invalid("speed must be from 0.6 to 1.5")
	case s.volume < 0.5 || s.volume > 2:
		return s, invalid("volume must be from 0.5 to 2")
	case r.PhonemeTimes:
		return s, invalid("this server has no phoneme timestamps")
	}
	return s, nil
}

// voiceID returns "" unless raw has a shape that the version allows.
func voiceID(raw json.RawMessage, version string) string {
	var voice struct {
		Mode string `json:"mode"`
		ID   string `json:"id"`
	}
	if json.Unmarshal(raw, &voice) != nil && json.Unmarshal(raw, &voice.ID) != nil {
		return ""
	}
	if voice.Mode == "id" || (voice.Mode == "" && version >= plainVoiceSince) {
		return voice.ID
	}
	return ""
}

type response struct {
	Type      string     `json:"type"`
	ContextID string     `json:"context_id,omitempty"`
	Status    int        `json:"status_code"`
	Done      bool       `json:"done"`
	Data      []byte     `json:"data,omitempty"`
	StepMS    float64    `json:"step_time,omitempty"`
	WordTimes *wordTimes `json:"word_timestamps,omitempty"`
	FlushDone bool       `json:"flush_done,omitempty"`
	FlushID   int        `json:"flush_id,omitempty"`
	ErrorCode string     `json:"error_code,omitempty"`
	Title     string     `json:"title,omitempty"`
	Message   string     `json:"message,omitempty"`
	RequestID string     `json:"request_id,omitempty"`
}

type wordTimes struct {
	Words []string  `json:"words"`
	Start []float64 `json:"start"`
	End   []float64 `json:"end"`
}

// spread shares a phrase's time among its words by their length: the voice does not report the real times.
func spread(phrase string, start, length time.Duration) *wordTimes {
	t := &wordTimes{Words: strings.Fields(phrase)}
	at, perByte := start.Seconds(), length.Seconds()/float64(len(strings.Join(t.Words, "")))
	for _, w := range t.Words {
		t.Start = append(t.Start, at)
		at += perByte * float64(len(w))
		t.End = append(t.End, at)
	}
	return t
}

// failure ends a context with an error message.
type failure struct {
	status        int
	code, message string
}

func invalid(format string, args ...any) *failure {
	return &failure{http.StatusBadRequest, "invalid_request", fmt.Sprintf(format, args...)}
}

func (f *failure) Error() string { return f.message }

func (f *failure) response(contextID string) response {
	return response{
		Type: "error", ContextID: contextID, Status: f.status, Done: true,
		ErrorCode: f.code, Title: http.StatusText(f.status), Message: f.message, RequestID: rand.Text(),
	}
}
