// Package socket runs the server's side of a WebSocket: bounded reads, timed writes and an orderly close.
package socket

import (
	"context"
	"errors"
	"net/http"
	"sync"
	"time"

	"github.com/gorilla/websocket"
)

const (
	writeLimit = 10 * time.Second
	closeLimit = time.Second
	backlog    = 8
)

// Message is one message from the client.
type Message struct {
	Binary bool
	Data   []byte
}

// Conn is an open socket.
type Conn struct {
	// Messages never closes: the context ends instead.
	Messages <-chan Message

	mu     sync.Mutex
	ws     *websocket.Conn
	cancel context.CancelFunc
}

// Send writes message as JSON. It is safe for concurrent use. A failure ends the socket's context.
func (c *Conn) Send(message any) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	_ = c.ws.SetWriteDeadline(time.Now().Add(writeLimit))
	err := c.ws.WriteJSON(message)
	if err != nil {
		c.cancel()
	}
	return err
}

// Serve upgrades the request and calls handle with a context that ends when the client goes or the request's does.
// A *websocket.CloseError from handle is what the client is told. Serve returns any other error, which is the
// server's fault.
func Serve(w http.ResponseWriter, r *http.Request, maxMessage int64, handle func(context.Context, *Conn) error) (fault error) {
	// Without a CheckOrigin, a page from another site cannot use a server on the visitor's machine.
	var upgrader websocket.Upgrader
	ws, _ := upgrader.Upgrade(w, r, w.Header())
	if ws == nil {
		return nil // Upgrade has answered.
	}
	defer ws.Close()
	ws.SetReadLimit(maxMessage)
	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	messages, gone := make(chan Message, backlog), make(chan struct{})
	go func() {
		defer close(gone)
		defer cancel()
		read(ctx, ws, messages)
	}()

	err := handle(ctx, &Conn{Messages: messages, ws: ws, cancel: cancel})
	reason := &websocket.CloseError{Code: websocket.CloseNormalClosure}
	switch {
	case err == nil, errors.As(err, &reason):
	case ctx.Err() != nil:
		reason.Code = websocket.CloseGoingAway
	default:
		reason.Code, fault = websocket.CloseInternalServerErr, err
	}
	cancel()
	// Closing with unread data would reset the connection, and could lose the last results.
	deadline := time.Now().Add(closeLimit)
	_ = ws.WriteControl(websocket.CloseMessage, websocket.FormatCloseMessage(reason.Code, reason.Text), deadline)
	_ = ws.NetConn().SetReadDeadline(deadline)
	<-gone
	return fault
}

func read(ctx context.Context, ws *websocket.Conn, messages chan<- Message) {
	for {
		kind, data, err := ws.ReadMessage()
		if err != nil {
			return
		}
		select {
		case messages <- Message{kind == websocket.BinaryMessage, data}:
		case <-ctx.Done():
		}
	}
}
