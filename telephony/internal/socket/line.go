package socket

import (
	"context"
	"errors"
	"io"
	"log/slog"
	"runtime/debug"
	"sync"
	"time"

	"voiced/telephony"
)

// Format is one protocol's messages. Only audio may be binary.
type Format interface {
	// Audio appends a message that plays audio to dst.
	Audio(dst, audio []byte) (msg []byte, binary bool)
	Mark(name string) []byte
	Clear() []byte
	// Decode may not keep msg. It returns the zero Event for a message to skip,
	// and io.EOF for a hang-up.
	Decode(msg []byte, binary bool) (telephony.Event, error)
}

// Liveness says how a dead peer is noticed.
type Liveness struct {
	// Timeout is how long the peer may send nothing. It is noticed up to a
	// sixteenth later.
	Timeout time.Duration
	// Ping, if set, is how often to ping. A pong counts as something sent.
	Ping time.Duration
}

// eventBuffer is over a second of audio. Past it the socket is left unread, so
// a slow handler loses nothing.
const eventBuffer = 64

var (
	errEnded    = errors.New("the line has ended")
	errReleased = errors.New("the call goes on elsewhere")
	errPanic    = errors.New("the call's handler panicked")
)

// Line implements telephony.Line. One goroutine reads and another writes, so a
// peer that stalls never blocks the handler.
type Line struct {
	conn     *Conn
	info     telephony.Info
	format   Format
	liveness Liveness
	events   chan telephony.Event

	wake     chan struct{} // There is news for the writer.
	left     chan struct{} // Closed when our side has hung up.
	leave    func()
	readDone chan struct{}
	done     chan struct{} // Closed when the socket is, and both goroutines are through.

	mu     sync.Mutex
	queue  []outgoing
	queued int // The queue's cost.
	marks  []mark
	serial int
	ended  bool
	cause  error // Why it ended: nil if we hung up, io.EOF if the caller did.
	cutoff *time.Timer
}

// Open starts a Line. Serve must follow.
func Open(conn *Conn, info telephony.Info, format Format, liveness Liveness) *Line {
	l := &Line{
		conn: conn, info: info, format: format, liveness: liveness,
		events:   make(chan telephony.Event, eventBuffer),
		wake:     make(chan struct{}, 1),
		left:     make(chan struct{}),
		readDone: make(chan struct{}),
		done:     make(chan struct{}),
	}
	l.leave = sync.OnceFunc(func() { close(l.left) })
	go l.read()
	go l.write()
	return l
}

// Info implements telephony.Line.
func (l *Line) Info() telephony.Info { return l.info }

// Events implements telephony.Line.
func (l *Line) Events() <-chan telephony.Event { return l.events }

// Serve runs call, hangs up, and returns when the socket is closed. A panic in
// call ends this line alone.
func (l *Line) Serve(ctx context.Context, log *slog.Logger, call func()) {
	log = log.With("line", l.info.Kind, "call", l.info.ID)
	defer func() {
		if p := recover(); p != nil {
			log.ErrorContext(ctx, "call panicked", "panic", p, "stack", string(debug.Stack()))
			l.end(errPanic, nil)
		}
		l.end(nil, nil)
		l.leave()
		<-l.done
		if l.cause != nil && !errors.Is(l.cause, io.EOF) && !errors.Is(l.cause, errReleased) {
			log.WarnContext(ctx, "line failed", "error", l.cause)
		}
	}()
	call()
}

// HangUp ends the line once what is queued has been sent. It calls first before
// the peer can notice, unless the line has ended already, which is an error.
func (l *Line) HangUp(first func()) error {
	if !l.end(nil, first) {
		return errEnded
	}
	l.leave()
	return nil
}

// Release ends the line at once, with a code that asks the peer to connect again.
func (l *Line) Release() {
	if l.end(errReleased, nil) {
		l.leave()
	}
}

// end reports whether this was the line's first ending, the one that counts.
func (l *Line) end(cause error, first func()) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.ended {
		return false
	}
	if first != nil {
		first()
	}
	l.endLocked(cause)
	return true
}

func (l *Line) endLocked(cause error) {
	l.ended, l.cause = true, cause
	l.Idle(false)
	if cause != nil {
		l.queue = nil
	}
	l.cutoff = time.AfterFunc(closeTimeout, func() { _ = l.conn.ws.Close() })
	l.wakeWriter()
}

func (l *Line) read() {
	defer close(l.readDone)
	l.end(l.receive(), nil)
	close(l.events)
	l.conn.drain()
}

func (l *Line) receive() error {
	// Moving a deadline costs more than decoding a frame, so it is done seldom.
	var moved time.Time
	slack := l.liveness.Timeout / 16
	alive := func() error {
		if time.Since(moved) < slack {
			return nil
		}
		moved = time.Now()
		return l.conn.ws.SetReadDeadline(moved.Add(l.liveness.Timeout + slack))
	}
	l.conn.ws.SetPongHandler(func(string) error { return alive() })
	for {
		if err := alive(); err != nil {
			return err
		}
		msg, binary, err := l.conn.read()
		if err != nil {
			return err
		}
		event, err := l.format.Decode(msg, binary)
		if err != nil {
			return err
		}
		if event.Kind == telephony.Played {
			event = l.played(event.Text)
		}
		if event.Kind == 0 {
			continue
		}
		select {
		case l.events <- event:
			continue
		default: // The usual case is spared the cost of a full select.
		}
		select {
		case l.events <- event:
		case <-l.left:
			return nil
		}
	}
}
