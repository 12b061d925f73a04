package phone

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"time"

	"github.com/gorilla/websocket"

	"voiced/telephony"
)

// DialBrowser calls the browser line, at /call/socket. The context is for the
// dialling alone; HangUp must follow.
func DialBrowser(ctx context.Context, opts Options) (*Call, error) {
	base, err := serverURL(opts.URL)
	if err != nil {
		return nil, err
	}
	query, header := url.Values{"branch": {opts.Branch}}, http.Header{}
	if opts.From != "" {
		query.Set("from", opts.From)
	}
	if opts.Token != "" {
		header.Set("Authorization", "Bearer "+opts.Token)
	}
	if opts.CallID != "" {
		query.Set("call", opts.CallID)
	}
	nodes, err := newBalancer(base, opts.Nodes)
	if err != nil {
		return nil, err
	}
	dial := func(ctx context.Context) (*websocket.Conn, error) {
		return nodes.dial(ctx, "/call/socket?"+query.Encode(), header)
	}
	ws, err := dial(ctx)
	if err != nil {
		return nil, err
	}
	c := newCall(opts, opts.CallID)
	nodes.call = c
	c.attach(ws, browserWire{c, ws})
	go func() { c.finish(c.browse(context.WithoutCancel(ctx), ws, dial)) }()
	return c, nil
}

// browse runs the call until it ends, over as many sockets as it takes.
func (c *Call) browse(ctx context.Context, ws *websocket.Conn, dial func(context.Context) (*websocket.Conn, error)) error {
	for sockets := 1; ; sockets++ {
		refused, broken := c.converse(ws)
		final := websocket.IsCloseError(broken, websocket.ClosePolicyViolation, websocket.CloseMessageTooBig)
		if refused != nil || broken == nil || final || c.id == "" || c.opts.Once || sockets == maxActions {
			return errors.Join(refused, describe(broken))
		}
		var err error
		if ws, err = dial(ctx); err != nil {
			return errors.Join(describe(broken), err)
		}
		if !c.attach(ws, browserWire{c, ws}) {
			return nil
		}
	}
}

func describe(broken error) error {
	if closed, ok := errors.AsType[*websocket.CloseError](broken); ok && closed.Code != websocket.CloseAbnormalClosure {
		return fmt.Errorf("the server closed the line: %q (%d)", closed.Text, closed.Code)
	} else if broken != nil {
		return fmt.Errorf("the connection was lost: %w", broken)
	}
	return nil
}

type browserWire struct {
	call *Call
	ws   *websocket.Conn
}

func (w browserWire) audio(frame []byte) error { return send(w.ws, websocket.BinaryMessage, frame) }
func (w browserWire) key(key string) error     { return w.send("key", "key", key) }
func (w browserWire) text(words string) error  { return w.send("text", "text", words) }
func (w browserWire) played(mark string) error { return w.send("played", "name", mark) }
func (browserWire) hangUp() error              { return nil }

func (w browserWire) send(kind, field, value string) error {
	msg, err := json.Marshal(map[string]string{"type": kind, field: value})
	if err != nil {
		return err
	}
	return send(w.ws, websocket.TextMessage, msg)
}

func (w browserWire) receive(msg []byte, binary bool) error {
	c, now := w.call, time.Now()
	if binary {
		c.ear.play(now, msg)
		return nil
	}
	var m struct {
		Type, Name string
		telephony.Update
	}
	if err := json.Unmarshal(msg, &m); err != nil {
		return fmt.Errorf("the server sent a malformed message: %w", err)
	}
	switch {
	case m.Type == "mark":
		c.ear.mark(now, m.Name)
	case m.Type == "clear":
		c.ear.clear(now)
	case m.Type == "cart" && m.Cart != nil:
		c.cart = m.Cart
	case m.Type == "caption" && m.Caption != nil:
		c.newCaption = m.Caption
		if !m.Caption.Partial {
			c.captions = append(c.captions, *m.Caption)
			if m.Caption.Agent {
				c.ear.words = append(c.ear.words, m.Caption.Text)
			}
		}
	}
	return nil
}
