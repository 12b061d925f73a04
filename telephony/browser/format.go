package browser

import (
	"bytes"
	"encoding/json"
	"unicode/utf8"

	"voiced/telephony"
	"voiced/telephony/internal/digits"
	"voiced/telephony/internal/socket"
)

const maxTyped = 2000

const (
	errMalformed socket.Violation = "a text frame must be a JSON object with a type"
	errLongText  socket.Violation = "a typed turn may have at most 2000 characters"
)

// format implements socket.Format.
type format struct{}

func (format) Audio(dst, audio []byte) ([]byte, bool) { return append(dst, audio...), true }

func (format) Mark(name string) []byte {
	quoted, _ := json.Marshal(name) // A string always marshals.
	return []byte(`{"type":"mark","name":` + string(quoted) + `}`)
}

func (format) Clear() []byte { return []byte(`{"type":"clear"}`) }

func (format) Decode(msg []byte, binary bool) (telephony.Event, error) {
	if binary {
		if len(msg) == 0 {
			return telephony.Event{}, nil
		}
		return telephony.Event{Kind: telephony.Audio, Audio: bytes.Clone(msg)}, nil
	}
	var m struct{ Type, Name, Key, Text string }
	if json.Unmarshal(msg, &m) != nil || m.Type == "" {
		return telephony.Event{}, errMalformed
	}
	switch m.Type {
	case "played":
		return telephony.Event{Kind: telephony.Played, Text: m.Name}, nil
	case "key":
		if digits.IsKey(m.Key) {
			return telephony.Event{Kind: telephony.Key, Text: m.Key}, nil
		}
	case "text":
		if utf8.RuneCountInString(m.Text) > maxTyped {
			return telephony.Event{}, errLongText
		}
		return telephony.Event{Kind: telephony.Typed, Text: m.Text}, nil
	}
	return telephony.Event{}, nil // A newer client may know more types.
}
