package twilio

import (
	"encoding/base64"
	"encoding/json"
	"io"
	"sync"

	"voiced/telephony"
	"voiced/telephony/internal/digits"
	"voiced/telephony/internal/socket"
)

const (
	errMalformed socket.Violation = "a message must be a JSON text frame with an event"
	errPayload   socket.Violation = "a media payload must be base64"
)

// message is any message from Twilio.
type message struct {
	Event     string
	StreamSid string
	Start     startMessage
	Media     struct{ Track, Payload string }
	DTMF      struct{ Digit string }
	Mark      struct{ Name string }
}

type startMessage struct {
	CallSid, StreamSid string
	CustomParameters   struct{ Token string }
	MediaFormat        *mediaFormat
}

type mediaFormat struct {
	Encoding             string
	SampleRate, Channels int
}

func parse(msg []byte, binary bool) (message, error) {
	var m message
	if binary || json.Unmarshal(msg, &m) != nil || m.Event == "" {
		return m, errMalformed
	}
	return m, nil
}

// format implements socket.Format for one stream.
type format struct {
	// sid is the stream's id, as JSON.
	sid string
}

func newFormat(streamSid string) format { return format{quote(streamSid)} }

func quote(s string) string {
	quoted, _ := json.Marshal(s) // A string always marshals.
	return string(quoted)
}

func (f format) Audio(dst, audio []byte) ([]byte, bool) {
	dst = append(dst, `{"event":"media","streamSid":`...)
	dst = append(dst, f.sid...)
	dst = append(dst, `,"media":{"payload":"`...)
	dst = base64.StdEncoding.AppendEncode(dst, audio)
	return append(dst, `"}}`...), false
}

func (f format) Mark(name string) []byte {
	return []byte(`{"event":"mark","streamSid":` + f.sid + `,"mark":{"name":` + quote(name) + `}}`)
}

func (f format) Clear() []byte { return []byte(`{"event":"clear","streamSid":` + f.sid + `}`) }

func (format) Decode(msg []byte, binary bool) (telephony.Event, error) {
	if payload, ok := scanMedia(msg); ok && !binary {
		return audioEvent(payload)
	}
	return decodeAny(msg, binary)
}

func decodeAny(msg []byte, binary bool) (telephony.Event, error) {
	m, err := parse(msg, binary)
	if err != nil {
		return telephony.Event{}, err
	}
	switch m.Event {
	case "media":
		if m.Media.Track != "outbound" { // That would be our own voice.
			return audioEvent([]byte(m.Media.Payload))
		}
	case "dtmf":
		if digits.IsKey(m.DTMF.Digit) {
			return telephony.Event{Kind: telephony.Key, Text: m.DTMF.Digit}, nil
		}
	case "mark":
		return telephony.Event{Kind: telephony.Played, Text: m.Mark.Name}, nil
	case "stop":
		return telephony.Event{}, io.EOF
	}
	return telephony.Event{}, nil // Twilio may add events.
}

// frameBuffer has room to decode the usual 20 ms.
type frameBuffer [162]byte

var frames = sync.Pool{New: func() any { return new(frameBuffer) }}

// Recycle takes back an event's audio that the call has finished with. It need not be called.
func (line) Recycle(audio []byte) {
	if cap(audio) == len(frameBuffer{}) {
		frames.Put((*frameBuffer)(audio[:cap(audio)]))
	}
}

func audioEvent(payload []byte) (telephony.Event, error) {
	var audio []byte
	if size := base64.StdEncoding.DecodedLen(len(payload)); size == len(frameBuffer{}) {
		audio = frames.Get().(*frameBuffer)[:]
	} else {
		audio = make([]byte, size)
	}
	n, err := base64.StdEncoding.Decode(audio, payload)
	if err != nil {
		return telephony.Event{}, errPayload
	}
	if n == 0 {
		return telephony.Event{}, nil
	}
	return telephony.Event{Kind: telephony.Audio, Audio: audio[:n]}, nil
}
