package socket

import (
	"errors"
	"io"
	"slices"
	"strconv"
	"time"

	"github.com/gorilla/websocket"

	"voiced/telephony"
)

const (
	// chunkBytes is the most audio in one message, half a second, so that a
	// clear never waits behind a long write.
	chunkBytes = 4000
	// maxQueued bounds what is not yet sent: about ten minutes of audio.
	maxQueued = 5 << 20
	// entryCost is charged for each message, so that tiny ones are bounded too.
	entryCost = 64
	maxMarks  = 4096
)

var (
	errQueueFull    = errors.New("more than 5 MiB is waiting to be sent")
	errTooManyMarks = errors.New("more than 4096 marks are waiting to be played")
)

// outgoing is either audio, or a text message ready to send.
type outgoing struct {
	audio, text []byte
	// playback says that Clear drops it.
	playback bool
}

func (o outgoing) cost() int { return len(o.audio) + len(o.text) + entryCost }

// mark is one that has been neither played nor cleared. Its name on the wire is
// unique, so the echo of a cleared mark cannot pass for a later one.
type mark struct{ name, wire string }

// Play implements telephony.Line.
func (l *Line) Play(audio []byte) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.ended {
		return errEnded
	}
	for chunk := range slices.Chunk(audio, chunkBytes) {
		if err := l.push(outgoing{audio: chunk, playback: true}); err != nil {
			return err
		}
	}
	return nil
}

// Mark implements telephony.Line.
func (l *Line) Mark(name string) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.ended {
		return errEnded
	}
	if len(l.marks) == maxMarks {
		l.endLocked(errTooManyMarks)
		return errTooManyMarks
	}
	l.serial++
	wire := name + "#" + strconv.Itoa(l.serial)
	l.marks = append(l.marks, mark{name, wire})
	return l.push(outgoing{text: l.format.Mark(wire), playback: true})
}

// Clear implements telephony.Line.
func (l *Line) Clear() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.ended {
		return errEnded
	}
	l.marks = nil
	l.queue = slices.DeleteFunc(l.queue, func(o outgoing) bool {
		if o.playback {
			l.queued -= o.cost()
		}
		return o.playback
	})
	return l.push(outgoing{text: l.format.Clear()})
}

// Send queues a text message that Clear leaves alone.
func (l *Line) Send(text []byte) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.ended {
		return errEnded
	}
	return l.push(outgoing{text: text})
}

// played turns an echo into an event, or into none if its mark is not waiting.
func (l *Line) played(wire string) telephony.Event {
	l.mu.Lock()
	defer l.mu.Unlock()
	i := slices.IndexFunc(l.marks, func(m mark) bool { return m.wire == wire })
	if i < 0 {
		return telephony.Event{}
	}
	name := l.marks[i].name
	l.marks = slices.Delete(l.marks, i, i+1)
	return telephony.Event{Kind: telephony.Played, Text: name}
}

// push ends the line when the queue is full: to drop audio and go on would let
// a later mark vouch for words that nobody heard.
func (l *Line) push(o outgoing) error {
	if l.queued += o.cost(); l.queued > maxQueued {
		l.endLocked(errQueueFull)
		return errQueueFull
	}
	l.queue = append(l.queue, o)
	l.wakeWriter()
	return nil
}

func (l *Line) pop() (o outgoing, ok, ended bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.queue) == 0 {
		return o, false, l.ended
	}
	o, l.queue[0] = l.queue[0], outgoing{}
	l.queued -= o.cost()
	if len(l.queue) == 1 {
		l.queue = l.queue[:0] // Keeps its room for the next one.
	} else {
		l.queue = l.queue[1:]
	}
	return o, true, l.ended
}

func (l *Line) wakeWriter() {
	select {
	case l.wake <- struct{}{}:
	default:
	}
}

func (l *Line) write() {
	defer close(l.done)
	l.end(l.transmit(), nil)
	l.conn.sayClosed(l.cause)
	<-l.readDone
	l.cutoff.Stop()
	_ = l.conn.ws.Close()
}

// transmit sends the queue until the line has ended and it is empty.
func (l *Line) transmit() error {
	ws := l.conn.ws
	pings := time.Tick(l.liveness.Ping) // Nil for zero.
	var scratch []byte
	for {
		o, ok, ended := l.pop()
		if !ok {
			if ended {
				return nil
			}
			select {
			case <-l.wake:
			case <-pings:
				if err := ws.WriteControl(websocket.PingMessage, nil, time.Now().Add(writeTimeout)); err != nil {
					return sendError(err)
				}
			}
			continue
		}
		kind, msg := websocket.TextMessage, o.text
		if o.audio != nil {
			var binary bool
			if scratch, binary = l.format.Audio(scratch[:0], o.audio); binary {
				kind = websocket.BinaryMessage
			}
			msg = scratch
		}
		if err := ws.SetWriteDeadline(time.Now().Add(writeTimeout)); err != nil {
			return err
		}
		if err := ws.WriteMessage(kind, msg); err != nil {
			return sendError(err)
		}
	}
}

// sendError does not take for a failure a write that crossed the peer's close.
func sendError(err error) error {
	if errors.Is(err, websocket.ErrCloseSent) {
		return io.EOF
	}
	return err
}
