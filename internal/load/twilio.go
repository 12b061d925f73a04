package load

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/gorilla/websocket"

	"voiced/internal/audio"
	"voiced/internal/phone"
)

// writeLimit is how long a server that reads nothing may hold up the clock.
const writeLimit = time.Second

// twilioLine is Twilio's side of a Media Stream. It frames its own messages,
// so that a tick is one write and no allocation.
type twilioLine struct {
	*call
	hook *phone.Webhook
	ws   *websocket.Conn

	out              []byte
	sequence, chunks int
}

// overTwilio makes a call, and returns when it is over.
func (c *call) overTwilio(ctx context.Context) error {
	t := c.run.cfg.Target
	hook, err := phone.NewWebhook(phone.Options{URL: t.URL, PublicURL: t.PublicURL, AuthToken: t.TwilioAuthToken, From: c.from, To: c.to})
	if err != nil {
		return err
	}
	next, err := hook.Ring(ctx)
	if err != nil || next.Stream == "" {
		c.refused, c.toStaff = err == nil, next.Dial != ""
		return err
	}
	ws, err := hook.Open(ctx, next.Stream)
	if err != nil {
		return fmt.Errorf("open the media socket: %w", err)
	}
	defer ws.Close()
	defer context.AfterFunc(ctx, func() { _ = ws.Close() })()
	line := &twilioLine{call: c, hook: hook, ws: ws}
	line.start(next.Parameters)
	c.connect(line)
	err = line.read()
	if c.disconnect() || err != nil || next.Action == "" {
		return err
	}
	// A node that filled up after its webhook answered closes the stream unheard.
	next, err = hook.Closed(ctx, next.Action)
	c.refused, c.toStaff = err == nil && c.greeting == none, next.Dial != ""
	return err
}

func (l *twilioLine) start(parameters map[string]string) {
	type object = map[string]any
	body, _ := json.Marshal(object{ // plain data cannot fail
		"accountSid": l.hook.AccountSid, "callSid": l.hook.CallSid, "streamSid": l.hook.StreamSid,
		"tracks": []string{"inbound"}, "customParameters": parameters,
		"mediaFormat": object{"encoding": "audio/x-mulaw", "sampleRate": audio.Rate, "channels": 1},
	})
	l.frame(websocket.TextMessage, func() { l.out = append(l.out, `{"event":"connected","protocol":"Call","version":"1.0.0"}`...) })
	l.event("start", func() { l.out = append(l.out, body...) })
	l.ws.SetPingHandler(func(data string) error {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.frame(websocket.PongMessage, func() { l.out = append(l.out, data...) })
		return nil
	})
}

// frame adds a WebSocket frame of under 64 kB, whose payload write appends. Its mask is zero, which changes nothing.
func (l *twilioLine) frame(opcode byte, write func()) {
	const masked, twoByteLength = 0x80, 126
	at := len(l.out)
	l.out = append(l.out, 0x80|opcode, masked|twoByteLength, 0, 0, 0, 0, 0, 0)
	write()
	if length := len(l.out) - at - 8; length >= twoByteLength {
		binary.BigEndian.PutUint16(l.out[at+2:], uint16(length))
	} else {
		l.out[at+1] = masked | byte(length)
		l.out = append(l.out[:at+2], l.out[at+4:]...)
	}
}

func (l *twilioLine) event(name string, body func()) {
	l.sequence++
	l.frame(websocket.TextMessage, func() {
		l.out = append(append(append(l.out, `{"event":"`...), name...), `","sequenceNumber":"`...)
		l.out = append(append(append(strconv.AppendInt(l.out, int64(l.sequence), 10), `","`...), name...), `":`...)
		body()
		l.out = append(append(append(l.out, `,"streamSid":"`...), l.hook.StreamSid...), `"}`...)
	})
}

// queue adds the marks that have played, and a frame.
func (l *twilioLine) queue(now time.Duration, frame []byte) {
	for name, ok := l.ear.played(now); ok; name, ok = l.ear.played(now) {
		body, _ := json.Marshal(map[string]string{"name": name}) // plain data cannot fail
		l.event("mark", func() { l.out = append(l.out, body...) })
	}
	l.event("media", func() {
		l.out = strconv.AppendInt(append(l.out, `{"track":"inbound","chunk":"`...), int64(l.chunks+1), 10)
		l.out = strconv.AppendInt(append(l.out, `","timestamp":"`...), int64(l.chunks)*audio.FrameTime.Milliseconds(), 10)
		l.out = append(base64.StdEncoding.AppendEncode(append(l.out, `","payload":"`...), frame), `"}`...)
	})
}

// send implements line.
func (l *twilioLine) send(now time.Duration, frame []byte) error {
	l.queue(now, frame)
	if l.chunks%int(writeLimit/audio.FrameTime) == 0 {
		_ = l.ws.NetConn().SetWriteDeadline(time.Now().Add(2 * writeLimit))
	}
	l.chunks++
	return l.flush()
}

func (l *twilioLine) flush() error {
	_, err := l.ws.NetConn().Write(l.out)
	l.out = l.out[:0]
	if err != nil {
		_ = l.ws.NetConn().SetReadDeadline(time.Now().Add(writeLimit))
	}
	return err
}

// hangUp implements line.
func (l *twilioLine) hangUp() {
	l.event("stop", func() {
		l.out = fmt.Appendf(l.out, `{"accountSid":%q,"callSid":%q}`, l.hook.AccountSid, l.hook.CallSid)
	})
	l.frame(websocket.CloseMessage, func() { l.out = binary.BigEndian.AppendUint16(l.out, websocket.CloseNormalClosure) })
	_ = l.flush() // the call is over either way
	_ = l.ws.NetConn().SetReadDeadline(time.Now().Add(writeLimit))
}

// read plays what comes until the socket closes. Its error is for a message that Twilio would refuse.
func (l *twilioLine) read() error {
	var message bytes.Buffer
	var sound []byte
	for {
		_, body, closed := l.ws.NextReader()
		if message.Reset(); closed == nil {
			_, closed = message.ReadFrom(body)
		}
		if closed != nil {
			return nil //nolint:nilerr // however it closed, the call is judged by how far it got
		}
		now := l.run.clock.now()
		m, err := parseTwilio(message.Bytes(), sound[:0])
		if err != nil {
			return err
		}
		l.mu.Lock()
		switch sound = m.sound; m.Event {
		case "media":
			l.ear.play(now, sound)
		case "mark":
			l.ear.mark(now, m.Mark.Name)
		case "clear":
			l.ear.clear(now)
		}
		l.mu.Unlock()
	}
}

type twilioMessage struct {
	Event string
	Mark  struct{ Name string }
	Media struct{ Payload []byte }
	sound []byte
}

// maxMark keeps a mark's echo within one frame.
const maxMark = 1000

// parseTwilio reads a server's message, and appends its audio to sound. Ordinary media needs no reflection.
func parseTwilio(data, sound []byte) (twilioMessage, error) {
	if _, rest, ok := bytes.Cut(data, []byte(`"payload":`)); ok {
		payload, _, _ := bytes.Cut(bytes.TrimPrefix(bytes.TrimLeft(rest, " "), []byte(`"`)), []byte(`"`))
		if sound, err := base64.StdEncoding.AppendDecode(sound, payload); err == nil {
			return twilioMessage{Event: "media", sound: sound}, nil
		}
	}
	return decodeTwilio(data, sound)
}

func decodeTwilio(data, sound []byte) (m twilioMessage, err error) {
	if json.Unmarshal(data, &m) != nil || m.Event == "" || len(m.Mark.Name) > maxMark {
		return twilioMessage{}, errors.New("the server sent a message that is not of Twilio's protocol")
	}
	m.sound = slices.Concat(sound, m.Media.Payload)
	return m, nil
}
