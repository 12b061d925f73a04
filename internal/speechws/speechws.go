// Package speechws opens WebSockets to speech services, and words their
// failures so that they name the cause and never the key.
package speechws

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/gorilla/websocket"
)

const (
	dialTimeout = 5 * time.Second
	// WriteTimeout is how long a service may leave a message unread.
	WriteTimeout = 10 * time.Second
	maxMessage   = 4 << 20
	maxDetail    = 300
)

// Endpoint is a service's address and key.
type Endpoint struct {
	URL *url.URL
	Key string
	// NetDial replaces the network, for tests on a fake clock.
	NetDial func(ctx context.Context, network, addr string) (net.Conn, error)
}

// Parse checks an endpoint. Its errors do not repeat the address, which may hold a key.
func Parse(address, key string) (Endpoint, error) {
	u, err := url.Parse(strings.TrimSpace(address))
	if err != nil || (u.Scheme != "ws" && u.Scheme != "wss") || u.Hostname() == "" {
		return Endpoint{}, errors.New("the endpoint must be a whole URL that starts with ws:// or wss://")
	}
	if u.User != nil {
		return Endpoint{}, errors.New("the endpoint must not hold a user name or password: give the key as its own setting")
	}
	if _, err := url.ParseQuery(u.RawQuery); err != nil {
		return Endpoint{}, errors.New("the endpoint's query is malformed")
	}
	key = strings.TrimSpace(key)
	if strings.ContainsFunc(key, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return Endpoint{}, errors.New("the key has a space or a character that is not ASCII in it")
	}
	return Endpoint{URL: u, Key: key}, nil
}

// Dial connects with the given query in place of the endpoint's own.
func (e Endpoint) Dial(ctx context.Context, query url.Values, header http.Header) (*websocket.Conn, error) {
	u := *e.URL
	u.RawQuery = query.Encode()
	dialer := websocket.Dialer{Proxy: http.ProxyFromEnvironment, HandshakeTimeout: dialTimeout}
	netDial := e.NetDial
	if netDial == nil {
		netDial = new(net.Dialer).DialContext
	} else {
		dialer.Proxy = nil
	}
	// The library does not watch the context while it waits for the upgrade.
	release := func() bool { return true }
	dialer.NetDialContext = func(dialCtx context.Context, network, addr string) (net.Conn, error) {
		conn, err := netDial(dialCtx, network, addr)
		if err == nil {
			release = context.AfterFunc(ctx, func() { _ = conn.Close() })
		}
		return conn, err
	}
	conn, resp, err := dialer.DialContext(ctx, u.String(), header)
	if resp != nil {
		defer resp.Body.Close()
	}
	if !release() {
		return nil, ctx.Err()
	}
	switch {
	case err == nil:
		conn.SetReadLimit(maxMessage)
		return conn, nil
	case resp == nil:
		return nil, fmt.Errorf("cannot reach %s: %w", u.Host, err)
	}
	detail := resp.Header.Get("dg-error")
	if detail == "" {
		body, _ := io.ReadAll(io.LimitReader(resp.Body, 4096))
		detail = string(body)
	}
	return nil, e.Refusal(resp.StatusCode, detail)
}

// RefusalError is a service's answer that it will not do the work.
type RefusalError struct {
	Status int
	text   string
}

func (e *RefusalError) Error() string { return e.text }

// Refusal words an HTTP status and the service's own account of it.
func (e Endpoint) Refusal(status int, detail string) error {
	cause := "the service failed"
	switch status {
	case http.StatusBadRequest, http.StatusUnprocessableEntity:
		cause = "a setting was not accepted"
	case http.StatusUnauthorized, http.StatusForbidden:
		cause = "the key was not accepted"
		if e.Key == "" {
			cause = "it needs a key, and none is set"
		}
	case http.StatusPaymentRequired:
		cause = "the account is out of credit"
	case http.StatusNotFound:
		cause = "the path, model or voice does not exist"
	case http.StatusTooManyRequests:
		cause = "the account is at its concurrency limit"
	}
	text := fmt.Sprintf("%s refused: %s (status %d)", e.URL.Host, cause, status)
	if detail = e.redact(detail); detail != "" {
		text += ": " + detail
	}
	return &RefusalError{Status: status, text: text}
}

func (e Endpoint) redact(detail string) string {
	query := e.URL.Query()
	for _, secret := range []string{e.Key, query.Get("api_key"), query.Get("access_token")} {
		if secret != "" {
			detail = strings.ReplaceAll(detail, secret, "[key]")
		}
	}
	detail = strings.Join(strings.Fields(detail), " ")
	return strings.ToValidUTF8(detail[:min(len(detail), maxDetail)], "")
}
