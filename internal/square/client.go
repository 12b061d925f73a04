// Package square is a small client for the parts of Square's API that voiced
// uses: the catalog, orders, payments, payment links and refunds. It makes one
// try at each request, and leaves retries to callers, who hold the keys.
package square

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"strconv"
	"sync/atomic"
	"time"

	"voiced/menu"
)

// Version is the release of the API that requests ask for.
const Version = "2026-05-20"

// Production is the address of the real service.
const Production = "https://connect.squareup.com"

const (
	// timeout bounds a request whose context does not.
	timeout  = 15 * time.Second
	maxReply = 32 << 20
)

// Client acts for one Square account. It is safe for concurrent use.
type Client struct {
	// OnUnauthorized, if set before the first request, hears each refusal of the access token.
	OnUnauthorized func(context.Context, *Error)

	base, token string
	http        *http.Client
}

// New returns a client for the API at base, which connects only through dial.
func New(base, token string, dial func(ctx context.Context, network, address string) (net.Conn, error)) *Client {
	return &Client{base: base, token: token, http: &http.Client{
		Transport:     &http.Transport{DialContext: dial, DisableKeepAlives: true, MaxResponseHeaderBytes: 64 << 10},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		Timeout:       timeout,
	}}
}

// Money is an amount in minor units.
type Money struct {
	Amount   menu.Money    `json:"amount"`
	Currency menu.Currency `json:"currency"`
}

// Location is one of an account's shops.
type Location struct {
	ID       string        `json:"id"`
	Name     string        `json:"name"`
	Status   string        `json:"status"`
	Currency menu.Currency `json:"currency"`
}

// Location returns one of the account's locations.
func (c *Client) Location(ctx context.Context, id string) (Location, error) {
	return fetch[Location](ctx, c, http.MethodGet, "/v2/locations/"+url.PathEscape(id), nil, "location")
}

// fetch returns one member of a reply. A reply without it is no answer.
func fetch[T any](ctx context.Context, c *Client, method, path string, body any, member string) (found T, err error) {
	var members map[string]json.RawMessage
	if err := c.do(ctx, method, path, body, &members); err != nil {
		return found, err
	}
	if raw := members[member]; string(raw) == "null" || json.Unmarshal(raw, &found) != nil {
		return found, &Error{Sent: true}
	}
	return found, nil
}

func (c *Client) do(ctx context.Context, method, path string, body, reply any) error {
	var sent []byte
	if body != nil {
		var err error
		if sent, err = json.Marshal(body); err != nil {
			return fmt.Errorf("write a request to Square: %w", err)
		}
	}
	var connected atomic.Bool
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { connected.Store(true) }})
	request, err := http.NewRequestWithContext(ctx, method, c.base+path, bytes.NewReader(sent))
	if err != nil {
		return &Error{cause: err}
	}
	request.Header.Set("Authorization", "Bearer "+c.token)
	request.Header.Set("Square-Version", Version)
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", "voiced")
	response, err := c.http.Do(request)
	if err != nil {
		return &Error{Sent: connected.Load(), cause: err}
	}
	defer response.Body.Close()
	answer := json.NewDecoder(io.LimitReader(response.Body, maxReply))
	if response.StatusCode/100 == 2 {
		if err := answer.Decode(reply); err != nil {
			return &Error{Sent: true, cause: err}
		}
		return nil
	}
	refusal := &Error{Sent: true, Status: response.StatusCode}
	if seconds, err := strconv.ParseUint(response.Header.Get("Retry-After"), 10, 16); err == nil {
		refusal.RetryAfter = time.Duration(seconds) * time.Second
	}
	var why struct{ Errors []struct{ Code string } }
	if answer.Decode(&why) == nil && len(why.Errors) > 0 {
		refusal.Code = why.Errors[0].Code
	}
	if c.OnUnauthorized != nil && Unauthorized(refusal) {
		c.OnUnauthorized(ctx, refusal)
	}
	return refusal
}
