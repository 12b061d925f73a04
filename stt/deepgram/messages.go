package deepgram

import (
	"cmp"
	"encoding/json"
	"errors"
	"math"
	"strings"
	"time"

	"voiced/stt"
)

// message is any message from the service. Channel is an object in Results and an array elsewhere.
type message struct {
	Type        string          `json:"type"`
	Start       float64         `json:"start"`
	Duration    float64         `json:"duration"`
	IsFinal     bool            `json:"is_final"`
	SpeechFinal bool            `json:"speech_final"`
	LastWordEnd float64         `json:"last_word_end"`
	Description string          `json:"description"`
	Channel     json.RawMessage `json:"channel"`
}

type channel struct {
	Alternatives []struct {
		Transcript string `json:"transcript"`
		Words      []struct {
			Word       string  `json:"word"`
			Punctuated string  `json:"punctuated_word"`
			Start      float64 `json:"start"`
			End        float64 `json:"end"`
		} `json:"words"`
	} `json:"alternatives"`
}

// errMalformed quotes nothing, since a message holds the caller's words.
var errMalformed = errors.New("the service sent a message that is not of its protocol")

func duration(seconds float64) time.Duration {
	const week = 7 * 24 * 3600
	return time.Duration(math.Round(min(max(seconds, 0), week)*1000)) * time.Millisecond
}

// decode returns a message's type and events, with padding taken off their times.
func decode(data []byte, padding time.Duration) (string, []stt.Event, error) {
	at := func(seconds float64) time.Duration { return max(0, duration(seconds)-padding) }
	var m message
	if json.Unmarshal(data, &m) != nil {
		return "", nil, errMalformed
	}
	switch m.Type {
	case "Error":
		return "", nil, errors.New("the service failed: " + m.Description)
	case "UtteranceEnd":
		return m.Type, []stt.Event{{Kind: stt.Pause, End: at(m.LastWordEnd)}}, nil
	case "Results":
	default:
		return m.Type, nil, nil
	}
	var ch channel
	if json.Unmarshal(m.Channel, &ch) != nil {
		return "", nil, errMalformed
	}
	event := stt.Event{Kind: stt.Partial, Start: at(m.Start), End: at(m.Start + max(m.Duration, 0))}
	if m.IsFinal {
		event.Kind = stt.Final
	}
	if len(ch.Alternatives) > 0 {
		best := ch.Alternatives[0]
		event.Text = strings.TrimSpace(best.Transcript)
		for _, w := range best.Words {
			event.Words = append(event.Words, stt.Word{Text: cmp.Or(w.Punctuated, w.Word), Start: at(w.Start), End: at(w.End)})
		}
	}
	events := []stt.Event{event}
	if m.IsFinal && m.SpeechFinal {
		events = append(events, stt.Event{Kind: stt.Pause, End: event.End})
	}
	return m.Type, events, nil
}
