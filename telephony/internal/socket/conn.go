// Package socket is a telephony.Line on a WebSocket, less the format of its
// messages: the queues, the marks, the deadlines and the hanging up.
package socket

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"sync"
	"time"

	"github.com/gorilla/websocket"
)

// MaxMessage is the size of the largest message that a peer may send.
const MaxMessage = 64 << 10

const (
	writeTimeout = 5 * time.Second
	// closeTimeout is how long an ended line has to say so and hear the answer.
	closeTimeout = 2 * time.Second
)

// Violation is a peer's breach of the protocol. Its text is logged and sent to
// the peer, so it never quotes a message.
type Violation string //nolint:errname // Reads as what it is at each use.

func (v Violation) Error() string { return string(v) }

// Conn is an accepted WebSocket.
type Conn struct {
	ws    *websocket.Conn
	paced *pacedConn
	buf   bytes.Buffer
}

var writeBuffers sync.Pool

// Accept upgrades the request, or answers it with an error. Unless anyOrigin is
// set, it refuses a page from another site.
func Accept(w http.ResponseWriter, r *http.Request, anyOrigin bool) (*Conn, error) {
	upgrader := websocket.Upgrader{
		HandshakeTimeout: writeTimeout,
		ReadBufferSize:   4096,
		WriteBufferSize:  2 * chunkBytes,
		WriteBufferPool:  &writeBuffers,
	}
	if anyOrigin {
		upgrader.CheckOrigin = func(*http.Request) bool { return true }
	}
	paced := &pacedConn{rouse: make(chan struct{}, 1)}
	ws, err := upgrader.Upgrade(pacing{w, paced}, r, nil)
	if err != nil {
		return nil, err
	}
	ws.SetReadLimit(MaxMessage)
	return &Conn{ws: ws, paced: paced}, nil
}

// ReadBefore returns the next message, which is valid until the next read. It
// is for the messages that come before Open.
func (c *Conn) ReadBefore(deadline time.Time) (msg []byte, binary bool, err error) {
	if err := c.ws.SetReadDeadline(deadline); err != nil {
		return nil, false, err
	}
	return c.read()
}

// read returns io.EOF when the peer has closed the socket in good order.
func (c *Conn) read() (msg []byte, binary bool, err error) {
	kind, r, err := c.ws.NextReader()
	if err != nil {
		if websocket.IsCloseError(err, websocket.CloseNormalClosure, websocket.CloseGoingAway, websocket.CloseNoStatusReceived) {
			return nil, false, io.EOF
		}
		if closed, ok := errors.AsType[*websocket.CloseError](err); ok {
			err = &websocket.CloseError{Code: closed.Code} // The peer's own words stay out of the log.
		}
		return nil, false, err
	}
	c.buf.Reset()
	_, err = c.buf.ReadFrom(r)
	return c.buf.Bytes(), kind == websocket.BinaryMessage, err
}

// Refuse closes a Conn that will not be opened, and tells the peer why.
func (c *Conn) Refuse(cause error) {
	c.sayClosed(cause)
	_ = c.ws.SetReadDeadline(time.Now().Add(closeTimeout))
	c.drain()
	_ = c.ws.Close()
}

func (c *Conn) sayClosed(cause error) {
	code, reason := websocket.CloseNormalClosure, ""
	if v, ok := errors.AsType[Violation](cause); ok {
		code, reason = websocket.ClosePolicyViolation, string(v)
	} else if errors.Is(cause, errReleased) {
		code = websocket.CloseServiceRestart
	} else if cause != nil && !errors.Is(cause, io.EOF) {
		code, reason = websocket.CloseInternalServerErr, "the call failed"
	}
	// The peer may have gone already.
	_ = c.ws.WriteControl(websocket.CloseMessage, websocket.FormatCloseMessage(code, reason), time.Now().Add(closeTimeout))
}

// drain reads until the peer has closed too. Closing with unread input resets
// the connection, and the peer could lose our last messages.
func (c *Conn) drain() {
	for {
		if _, _, err := c.ws.NextReader(); err != nil {
			return
		}
	}
}
