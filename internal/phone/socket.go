package phone

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"
	"unicode"

	"github.com/gorilla/websocket"

	"voiced/internal/audio"
)

const maxMessage = 16 << 20

// StatusError is a server's refusal of a request.
type StatusError struct {
	Code int
	// Reason is the start of the answer's body.
	Reason string
}

func (e *StatusError) Error() string {
	return strings.TrimSuffix(fmt.Sprintf("the server answered %d %s: %s", e.Code, http.StatusText(e.Code), e.Reason), ": ")
}

func statusError(resp *http.Response) error {
	body, _ := io.ReadAll(io.LimitReader(resp.Body, 300)) // The status alone will do.
	if strings.HasPrefix(resp.Header.Get("Content-Type"), "text/html") {
		body = nil
	}
	var problem struct{ Detail string }
	if json.Unmarshal(body, &problem) == nil && problem.Detail != "" {
		body = []byte(problem.Detail)
	}
	words := strings.FieldsFunc(string(body), func(r rune) bool { return !unicode.IsPrint(r) })
	return &StatusError{resp.StatusCode, strings.Join(words, " ")}
}

// serverURL checks a server's URL, and drops any slash at its end.
func serverURL(raw string) (string, error) {
	u, err := url.Parse(strings.TrimRight(raw, "/"))
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Host == "" || u.User != nil || strings.ContainsAny(raw, "?#") {
		return "", errors.New("a server's URL must look like http://127.0.0.1:8080, with no user name or query")
	}
	return u.String(), nil
}

// socketURL turns http into ws, and https into wss.
func socketURL(httpURL string) string { return "ws" + strings.TrimPrefix(httpURL, "http") }

func dialSocket(ctx context.Context, target string, header http.Header) (*websocket.Conn, error) {
	dialer := websocket.Dialer{HandshakeTimeout: dialTimeout}
	ws, resp, err := dialer.DialContext(ctx, target, header)
	if resp != nil {
		defer resp.Body.Close()
		if err != nil {
			return nil, statusError(resp)
		}
	}
	if err != nil {
		return nil, err
	}
	ws.SetReadLimit(maxMessage)
	return ws, nil
}

func send(ws *websocket.Conn, kind int, msg []byte) error {
	if err := ws.SetWriteDeadline(time.Now().Add(writeTimeout)); err != nil {
		return err
	}
	err := ws.WriteMessage(kind, msg)
	if errors.Is(err, websocket.ErrCloseSent) {
		return ErrEnded
	}
	return err
}

// attach makes ws the call's socket, unless the caller has hung up. If it
// returns true, converse must follow.
func (c *Call) attach(ws *websocket.Conn, w wire) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.hungUp {
		_ = ws.Close()
		return false
	}
	c.ws, c.wire = ws, w
	if n := len(c.breaks); n > 0 {
		c.breaks[n-1].Mended = time.Now()
	}
	return true
}

// converse runs the socket until it closes. It returns what the wire refused,
// or else how the socket broke, if it did.
func (c *Call) converse(ws *websocket.Conn) (refused, broken error) {
	stop := make(chan struct{})
	var clock sync.WaitGroup
	clock.Go(func() { c.tick(stop) })
	for refused == nil && broken == nil {
		var kind int
		var msg []byte
		if kind, msg, broken = ws.ReadMessage(); broken == nil {
			refused = c.receive(msg, kind == websocket.BinaryMessage)
		}
	}
	close(stop)
	_ = ws.Close()
	clock.Wait()

	c.mu.Lock()
	defer c.mu.Unlock()
	c.wire = nil
	c.ear.clear(time.Now()) // What has not played by now never will.
	c.ear.replyStart, c.ear.words = len(c.ear.heard), nil
	c.mouth.sent, c.mouth.queue = c.mouth.sent+len(c.mouth.queue), nil // And what was being said goes unheard.
	c.notify()
	c.breaks = append(c.breaks, Break{At: time.Now()})
	if c.hungUp || websocket.IsCloseError(broken, websocket.CloseNormalClosure) {
		broken = nil
	}
	return refused, broken
}

func (c *Call) receive(msg []byte, binary bool) error {
	c.mu.Lock()
	if c.wire == nil {
		c.mu.Unlock()
		return nil
	}
	c.echo(c.ear.reached(time.Now())) // A clear must not drop what has played.
	err := c.wire.receive(msg, binary)
	c.echo(c.ear.reached(time.Now()))
	c.notify()
	news := c.newCaption
	c.newCaption = nil
	c.mu.Unlock()
	if news != nil && c.opts.OnCaption != nil {
		c.opts.OnCaption(*news)
	}
	return err
}

func (c *Call) echo(marks []string) {
	for _, name := range marks {
		_ = c.wire.played(name) // If it fails, the reader finds out.
	}
	if len(marks) > 0 {
		c.notify()
	}
}

// tick sends a frame every 20 ms, and catches up if it falls behind.
func (c *Call) tick(stop <-chan struct{}) {
	next := time.Now().Add(audio.FrameTime)
	timer := time.NewTimer(audio.FrameTime)
	defer timer.Stop()
	for {
		select {
		case <-stop:
			return
		case <-timer.C:
		}
		c.sendFrame()
		next = next.Add(audio.FrameTime)
		timer.Reset(time.Until(next))
	}
}

func (c *Call) sendFrame() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.wire == nil {
		return
	}
	now := time.Now()
	c.echo(c.ear.reached(now))
	if c.opts.Muted {
		return
	}
	f, last := c.mouth.next()
	_ = c.wire.audio(f.audio) // If it fails, the reader finds out.
	if f.voiced {
		c.ear.callerSpoke(now)
	}
	if last {
		c.notify()
	}
}
