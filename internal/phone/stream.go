package phone

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	"github.com/gorilla/websocket"

	"voiced/internal/audio"
)

// maxBacklog is the most audio that Twilio queues.
const maxBacklog = 10 * time.Minute

// twilioWire is Twilio's side of one Media Stream.
type twilioWire struct {
	call                  *Call
	ws                    *websocket.Conn
	accountSid, streamSid string
	sequence, chunks      int
}

type object = map[string]any

func (w *twilioWire) start(parameters []parameter) error {
	if err := send(w.ws, websocket.TextMessage, []byte(`{"event":"connected","protocol":"Call","version":"1.0.0"}`)); err != nil {
		return err
	}
	custom := object{}
	for _, p := range parameters {
		custom[p.Name] = p.Value
	}
	return w.send("start", object{
		"accountSid": w.accountSid, "callSid": w.call.id, "streamSid": w.streamSid,
		"tracks": []string{"inbound"}, "customParameters": custom,
		"mediaFormat": object{"encoding": "audio/x-mulaw", "sampleRate": audio.Rate, "channels": 1},
	})
}

func (w *twilioWire) audio(frame []byte) error {
	elapsed := time.Duration(w.chunks) * audio.FrameTime
	w.chunks++
	return w.sendJSON("media", fmt.Appendf(nil, `{"track":"inbound","chunk":"%d","timestamp":"%d","payload":"%s"}`,
		w.chunks, elapsed.Milliseconds(), base64.StdEncoding.EncodeToString(frame)))
}

func (w *twilioWire) key(key string) error {
	return w.send("dtmf", object{"track": "inbound_track", "digit": key})
}

func (*twilioWire) text(string) error { return errors.New("a Twilio call cannot carry typed text") }

func (w *twilioWire) played(mark string) error { return w.send("mark", object{"name": mark}) }

func (w *twilioWire) hangUp() error {
	return w.send("stop", object{"accountSid": w.accountSid, "callSid": w.call.id})
}

func (w *twilioWire) send(event string, body object) error {
	encoded, err := json.Marshal(body)
	if err != nil {
		return err
	}
	return w.sendJSON(event, encoded)
}

func (w *twilioWire) sendJSON(event string, body []byte) error {
	w.sequence++
	return send(w.ws, websocket.TextMessage,
		fmt.Appendf(nil, `{"event":"%s","sequenceNumber":"%d","%[1]s":%[3]s,"streamSid":"%s"}`, event, w.sequence, body, w.streamSid))
}

func (w *twilioWire) receive(msg []byte, binary bool) error {
	if binary {
		return errors.New("a binary frame")
	}
	// Maps, because a struct would forgive a name in the wrong case.
	var m object
	if err := json.Unmarshal(msg, &m); err != nil {
		return fmt.Errorf("malformed JSON: %w", err)
	}
	if m["streamSid"] != w.streamSid {
		return errors.New("a message without this stream's streamSid")
	}
	ear, now := &w.call.ear, time.Now()
	switch m["event"] {
	case "media":
		payload, ok := onlyField(m, "media", "payload")
		sound, err := base64.StdEncoding.DecodeString(payload)
		switch {
		case !ok || err != nil:
			return errors.New("a media message that is not just a base64 payload")
		case bytes.HasPrefix(sound, []byte("RIFF")):
			return errors.New("audio with a file header")
		case ear.backlog(now)+audio.Duration(len(sound)) > maxBacklog:
			return errors.New("more than 10 minutes of queued audio")
		}
		ear.play(now, sound)
	case "mark":
		name, ok := onlyField(m, "mark", "name")
		if !ok {
			return errors.New("a mark that is not just a name")
		}
		ear.mark(now, name)
	case "clear":
		w.call.echo(ear.clear(now)) // Exactly as if they had played.
	default:
		return fmt.Errorf("the event %q", fmt.Sprint(m["event"]))
	}
	return nil
}

// onlyField returns m[body][field], and whether that string is all that the
// message holds besides its event and streamSid.
func onlyField(m object, body, field string) (string, bool) {
	inner, _ := m[body].(object)
	value, _ := inner[field].(string)
	return value, value != "" && len(inner) == 1 && len(m) == 3
}
