// Package cartesia synthesises speech over Cartesia's WebSocket protocol,
// which `voiced speech` also speaks.
package cartesia

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"voiced/internal/speechws"
	"voiced/tts"
)

// Config says where the service is, and how it should sound.
type Config struct {
	// URL is the whole endpoint, such as wss://api.cartesia.ai/tts/websocket.
	// The parameters voice, model and cartesia_version in its query win over
	// the fields below.
	URL string
	// Key may be empty for a service that needs none.
	Key string
	// Voice is a voice's id. The default is an American English one.
	Voice string
	// Model defaults to sonic-3.5-2026-05-04.
	Model string
	// Version is the API's date, and defaults to 2026-08-14.
	Version string
	// MaxContexts is how many phrases are synthesised at once; the rest wait.
	// By default the client finds the account's limit, up to 64, from its refusals.
	MaxContexts int
}

const (
	defaultVoice   = "f786b574-daa5-4673-aa0c-cbe3e8534c02"
	defaultModel   = "sonic-3.5-2026-05-04"
	defaultVersion = "2026-08-14"

	attempts = 4
	backoff  = 100 * time.Millisecond
)

// Client is a [tts.Synthesizer]. All its callers share one socket, which it
// opens on first use and then keeps warm.
type Client struct {
	endpoint              speechws.Endpoint
	query                 url.Values
	voice, model, version string

	ctx     context.Context
	cancel  context.CancelFunc
	workers sync.WaitGroup
	slots   *slots
	turn    chan struct{} // held to use or replace socket
	socket  *socket
}

// New checks the settings. It does not connect.
func New(cfg Config) (*Client, error) {
	endpoint, err := speechws.Parse(cfg.URL, cfg.Key)
	if err != nil {
		return nil, fmt.Errorf("speech synthesis: %w", err)
	}
	if cfg.MaxContexts < 0 {
		return nil, errors.New("speech synthesis: the limit on contexts cannot be negative")
	}
	query := endpoint.URL.Query()
	c := &Client{
		endpoint: endpoint,
		query:    query,
		voice:    cmp.Or(query.Get("voice"), cfg.Voice, defaultVoice),
		model:    cmp.Or(query.Get("model"), cfg.Model, defaultModel),
		version:  cmp.Or(query.Get("cartesia_version"), cfg.Version, defaultVersion),
		slots:    newSlots(cfg.MaxContexts),
		turn:     make(chan struct{}, 1),
	}
	query.Del("voice")
	query.Del("model")
	if _, err := time.Parse(time.DateOnly, c.version); err != nil {
		return nil, fmt.Errorf("speech synthesis: the API version must be a date such as %s, not %q", defaultVersion, c.version)
	}
	c.ctx, c.cancel = context.WithCancel(context.Background())
	return c, nil
}

// Voice implements [tts.Synthesizer]. It leaves out the port, which a local
// server may change on each start.
func (c *Client) Voice() string {
	return strings.Join([]string{"cartesia", c.endpoint.URL.Hostname(), c.model, c.voice}, " ")
}

// Connect opens the socket unless it is open, so that the first phrase does not wait for it.
func (c *Client) Connect(ctx context.Context) error {
	if _, err := c.connect(ctx); err != nil {
		return fmt.Errorf("speech synthesis: %w", err)
	}
	return nil
}

// Close drops the socket, and fails what is in progress.
func (c *Client) Close() error {
	c.cancel()
	c.turn <- struct{}{} // after this, no socket is opened
	<-c.turn
	c.workers.Wait()
	return nil
}

// Synthesize implements [tts.Synthesizer]. Until some audio has been written,
// it tries again after a lost socket or a busy service.
func (c *Client) Synthesize(ctx context.Context, w io.Writer, req tts.Request) error {
	if strings.TrimSpace(req.Text) == "" {
		return nil
	}
	for attempt := 1; ; attempt++ {
		wrote, err := c.try(ctx, w, req.Text)
		if err == nil {
			return nil
		}
		if wrote || attempt == attempts || !worthRetrying(err) {
			return fmt.Errorf("speech synthesis: %w", err)
		}
		select {
		case <-time.After(backoff * time.Duration((attempt-1)*(attempt-1))):
		case <-ctx.Done():
			return fmt.Errorf("speech synthesis: %w", ctx.Err())
		}
	}
}

func worthRetrying(err error) bool {
	if refusal, ok := errors.AsType[*speechws.RefusalError](err); ok {
		return refusal.Status == http.StatusTooManyRequests || refusal.Status >= http.StatusInternalServerError
	}
	return errors.Is(err, errLost)
}

func (c *Client) try(ctx context.Context, w io.Writer, text string) (wrote bool, err error) {
	if err := c.slots.take(ctx); err != nil {
		return false, err
	}
	s, err := c.connect(ctx)
	if err != nil {
		c.slots.release(nil)
		return false, err
	}
	return s.synthesize(ctx, w, c.request(text), c.slots.release)
}

var errClosed = errors.New("the client is closed")

func (c *Client) connect(ctx context.Context) (*socket, error) {
	select {
	case c.turn <- struct{}{}:
		defer func() { <-c.turn }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case c.ctx.Err() != nil:
		return nil, errClosed
	case c.socket != nil && c.socket.alive():
		return c.socket, nil
	}
	header := http.Header{"Cartesia-Version": {c.version}}
	if c.endpoint.Key != "" {
		header.Set("Authorization", "Bearer "+c.endpoint.Key)
	}
	conn, err := c.endpoint.Dial(ctx, c.query, header)
	if err != nil {
		return nil, err
	}
	s := newSocket(conn, c.endpoint)
	c.socket = s
	c.workers.Go(func() {
		opened := time.Now()
		s.read(c.ctx)
		// The service closes an idle socket. One that died young is left for the next phrase to replace.
		if time.Since(opened) > time.Minute {
			_, _ = c.connect(c.ctx)
		}
	})
	return s, nil
}
