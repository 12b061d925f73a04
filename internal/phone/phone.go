// Package phone is the caller's side of a call, for tests and for `voiced call`.
// It dials the browser line, or stands in for Twilio, and then behaves like a
// telephone: it sends audio without a break, and plays what it gets in real time.
//
// A conversation is a Reply for the greeting, and then one after each Say, Type
// or Press.
package phone

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/gorilla/websocket"

	"voiced/telephony"
)

// Options say whom to call, and how.
type Options struct {
	// URL is the server's, such as http://127.0.0.1:8080. Nothing goes elsewhere.
	URL string
	// Nodes, if set, stand in for a load balancer at URL. Each request goes to the
	// next in turn, and on to another while one cannot be reached or answers 5xx.
	Nodes []string
	// From is the caller's number. Empty withholds it.
	From string
	// Instant takes audio as played the moment it arrives. Speech is still sent
	// in real time.
	Instant bool

	// Branch and Token, a bearer token, are for the browser line.
	Branch, Token string
	// CallID names a call on the browser line, to begin it or to go on with it.
	// The phone then connects again by itself when the line breaks, unless Once is set.
	CallID string
	Once   bool
	// Muted keeps the browser line from sending any audio before the first Say.
	Muted bool
	// OnCaption, if set, is given each caption as it arrives.
	OnCaption func(telephony.Caption)

	// To is the number that Twilio's caller dials. Without AuthToken, its
	// requests are unsigned.
	To, AuthToken string
	// PublicURL is the server's name for itself, if that is not URL. The phone
	// then also acts as the proxy from the one to the other.
	PublicURL string
	// ForwardedFrom is the number that forwarded the call, if one did.
	ForwardedFrom string
	// OnDial, if set, runs while a transfer rings.
	OnDial func(number string)
	// DialStatus is how a transfer turns out: one of Twilio's, such as "busy", or
	// "voicemail", which answers and presses no key. The default is "completed".
	DialStatus string
}

// Reply is one reply that has played to its end.
type Reply struct {
	// Text is its captions, on a line that has them.
	Text string
	// Audio is what played since the caller's turn, or the reply before.
	Audio []byte
	// Gap runs from the caller's last voiced frame, typed turn or key to the
	// first audible sound. It is zero if there was no such turn or sound.
	Gap time.Duration
}

// Ending is what Twilio did besides streaming.
type Ending struct {
	// Said is what its own voice said.
	Said string
	// Dialled is the number that it put the caller through to.
	Dialled string
	// Busy is true if the call was rejected.
	Busy bool
}

// ErrEnded means that the call is over, with no fault on the line.
var ErrEnded = errors.New("the call has ended")

const (
	dialTimeout  = 15 * time.Second
	writeTimeout = 5 * time.Second
	closeTimeout = 2 * time.Second
)

// Call is a call in progress. Its methods are safe for concurrent use.
type Call struct {
	opts Options
	id   string
	done chan struct{}

	mu         sync.Mutex
	changed    chan struct{} // Closed and replaced when a waiter should look again.
	ws         *websocket.Conn
	wire       wire
	hungUp     bool
	mouth      mouth
	ear        ear
	captions   []telephony.Caption
	newCaption *telephony.Caption // For OnCaption, which runs outside the lock.
	cart       *telephony.Cart
	ending     Ending
	breaks     []Break
	err        error
}

// wire is what differs between the protocols. Its methods run under Call.mu.
type wire interface {
	audio(frame []byte) error
	key(key string) error
	text(words string) error
	played(mark string) error
	hangUp() error
	// receive acts on a message from the server, or refuses it.
	receive(msg []byte, binary bool) error
}

func newCall(opts Options, id string) *Call {
	return &Call{opts: opts, id: id, done: make(chan struct{}), changed: make(chan struct{}), ear: ear{instant: opts.Instant}}
}

// ID returns the CallSid, or on the browser line Options.CallID.
func (c *Call) ID() string { return c.id }

// Say speaks mu-law audio, and returns when its last frame has been sent.
func (c *Call) Say(ctx context.Context, speech []byte) error {
	c.mu.Lock()
	c.opts.Muted = false
	last := c.mouth.add(speech)
	c.mu.Unlock()
	return c.await(ctx, func() bool { return c.mouth.sent >= last })
}

// Type sends a written turn, which only the browser line can.
func (c *Call) Type(words string) error {
	return c.turn(func(w wire) error { return w.text(words) })
}

// Press presses each of the keys, from 0-9, * and #.
func (c *Call) Press(keys string) error {
	if strings.Trim(keys, "0123456789*#") != "" {
		return fmt.Errorf("cannot press %q: the keys are 0-9, * and #", keys)
	}
	for _, key := range keys {
		if err := c.turn(func(w wire) error { return w.key(string(key)) }); err != nil {
			return err
		}
	}
	return nil
}

func (c *Call) turn(send func(wire) error) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.wire == nil {
		return c.endError()
	}
	now := time.Now()
	if err := send(c.wire); err != nil {
		return err
	}
	c.ear.callerSpoke(now)
	return nil
}

// Reply waits until a mark whose name starts with "end" has played. Replies that
// ended before the caller's last turn did are passed over.
func (c *Call) Reply(ctx context.Context) (Reply, error) {
	var r Reply
	err := c.await(ctx, func() bool {
		if len(c.ear.replies) == 0 {
			return false
		}
		r, c.ear.replies = c.ear.replies[0], c.ear.replies[1:]
		return true
	})
	return r, err
}

// Queued waits until a mark whose name starts with prefix is waiting behind
// audio that has not played. That is a moment to interrupt. With Instant there
// is none.
func (c *Call) Queued(ctx context.Context, prefix string) error {
	return c.await(ctx, func() bool {
		return slices.ContainsFunc(c.ear.marks, func(m queuedMark) bool { return strings.HasPrefix(m.name, prefix) })
	})
}

// await waits until ready, which runs under the lock, returns true.
func (c *Call) await(ctx context.Context, ready func() bool) error {
	for over := false; ; {
		c.mu.Lock()
		ok, changed, err := ready(), c.changed, c.endError()
		c.mu.Unlock()
		if ok {
			return nil
		}
		if over {
			return err
		}
		select {
		case <-changed:
		case <-c.done:
			over = true
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

func (c *Call) notify() {
	close(c.changed)
	c.changed = make(chan struct{})
}

func (c *Call) endError() error {
	if c.err != nil {
		return c.err
	}
	return ErrEnded
}

// Done is closed when the call is over.
func (c *Call) Done() <-chan struct{} { return c.done }

// Wait waits for the server to end the call. An error is a broken connection, or
// something that the server should not have sent.
func (c *Call) Wait(ctx context.Context) (Ending, error) {
	select {
	case <-c.done:
		return c.ending, c.err
	case <-ctx.Done():
		return Ending{}, context.Cause(ctx)
	}
}

// HangUp ends the call, and waits until it is over. It is safe to repeat.
func (c *Call) HangUp() {
	c.mu.Lock()
	if !c.hungUp && c.wire != nil {
		// If these fail, the reader finds out.
		_ = c.wire.hangUp()
		_ = c.ws.WriteControl(websocket.CloseMessage, websocket.FormatCloseMessage(websocket.CloseNormalClosure, ""), time.Now().Add(closeTimeout))
		_ = c.ws.NetConn().SetReadDeadline(time.Now().Add(closeTimeout))
		c.wire = nil
	}
	c.hungUp = true
	c.mu.Unlock()
	<-c.done
}

// Heard returns all the audio that has played, without the pauses between.
func (c *Call) Heard() []byte {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clone(c.ear.played(time.Now()))
}

// Captions returns the captions so far, less the partial ones.
func (c *Call) Captions() []telephony.Caption {
	c.mu.Lock()
	defer c.mu.Unlock()
	return slices.Clone(c.captions)
}

// Cart returns the cart last shown, or nil.
func (c *Call) Cart() *telephony.Cart {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.cart
}

func (c *Call) finish(err error) {
	c.mu.Lock()
	c.err = err
	c.mu.Unlock()
	close(c.done)
}
