package cartesia

import (
	"cmp"
	"crypto/rand"
	"strings"
)

type request struct {
	ContextID    string       `json:"context_id"`
	ModelID      string       `json:"model_id"`
	Transcript   string       `json:"transcript"`
	Voice        voice        `json:"voice"`
	Language     string       `json:"language"`
	OutputFormat outputFormat `json:"output_format"`
	Continue     bool         `json:"continue"`
	BufferDelay  int          `json:"max_buffer_delay_ms"`
}

type voice struct {
	Mode string `json:"mode,omitempty"`
	ID   string `json:"id"`
}

type outputFormat struct {
	Container  string `json:"container"`
	Encoding   string `json:"encoding"`
	SampleRate int    `json:"sample_rate"`
}

type cancelRequest struct {
	ContextID string `json:"context_id"`
	Cancel    bool   `json:"cancel"`
}

// plainVoiceSince is the first API version whose voice has no mode.
const plainVoiceSince = "2026-08-14"

// unmark keeps a name or a dish from being read as one of the service's tags.
var unmark = strings.NewReplacer("<", " ", ">", " ", "[", " ", "]", " ")

func (c *Client) request(text string) request {
	r := request{
		ContextID:    rand.Text(),
		ModelID:      c.model,
		Transcript:   unmark.Replace(text),
		Voice:        voice{ID: c.voice},
		Language:     "en",
		OutputFormat: outputFormat{Container: "raw", Encoding: "pcm_mulaw", SampleRate: 8000},
	}
	if c.version < plainVoiceSince {
		r.Voice.Mode = "id"
	}
	return r
}

type response struct {
	Type      string `json:"type"`
	ContextID string `json:"context_id"`
	Status    int    `json:"status_code"`
	Data      []byte `json:"data"`
	ErrorCode string `json:"error_code"`
	Message   string `json:"message"`
	// Error is where older versions put the text.
	Error string `json:"error"`
}

func (r response) detail() string {
	return r.ErrorCode + " " + cmp.Or(r.Message, r.Error)
}
