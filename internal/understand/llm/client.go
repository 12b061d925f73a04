// Package llm asks a language model at an OpenAI-compatible endpoint what a
// turn means. The model only proposes changes to the cart: it cannot confirm,
// price or approve, and its proposals pass the same guard as the parser's.
package llm

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"sync/atomic"
	"time"
)

const (
	defaultTimeout = 1500 * time.Millisecond
	maxTokens      = 700
	maxBody        = 1 << 20
	// After a 429 the endpoint is left alone for as long as it asks, within these.
	defaultRest, maxRest = 2 * time.Second, time.Minute
)

// Config names the model.
type Config struct {
	// URL is the endpoint's base, with or without /v1 or /v1/chat/completions.
	URL, Key, Model string
	// Always sends every turn, and not only those that the parser cannot settle.
	Always bool
	// Timeout is how long a finished turn waits for the model.
	Timeout time.Duration
	Log     *slog.Logger
	// OnAnswer, if set, is told how each request that a finished turn waited for went.
	OnAnswer func(failed bool)
}

// Client is shared by all calls.
type Client struct {
	cfg       Config
	http      *http.Client
	restUntil atomic.Pointer[time.Time]
}

// New checks the settings. It makes no request.
func New(cfg Config) (*Client, error) {
	u, err := url.Parse(cfg.URL)
	if err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		return nil, errors.New("the URL must start with https:// or http://")
	}
	switch path := strings.TrimRight(u.Path, "/"); {
	case path == "":
		u.Path = "/v1/chat/completions"
	case !strings.HasSuffix(path, "/chat/completions"):
		u.Path = path + "/chat/completions"
	}
	cfg.URL, cfg.Timeout, cfg.Log = u.String(), cmp.Or(cfg.Timeout, defaultTimeout), cmp.Or(cfg.Log, slog.Default())
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.MaxIdleConnsPerHost = 64 // a new TLS connection would cost a turn most of its budget
	return &Client{cfg: cfg, http: &http.Client{Transport: transport}}, nil
}

// Close drops the idle connections.
func (c *Client) Close() { c.http.CloseIdleConnections() }

// failure is why a request gave nothing. It goes in the event log, so it never
// holds the endpoint's own words, which may quote the caller's.
type failure string

const (
	timedOut    failure = "timeout"
	unreachable failure = "unreachable"
	rateLimited failure = "rate_limited"
	refused     failure = "refused"
	cutOff      failure = "cut_off"
	malformed   failure = "malformed"
	unusable    failure = "unusable"
)

type message struct {
	Role    string `json:"role"`
	Content string `json:"content"`
	Refusal string `json:"refusal,omitempty"`
}

// complete makes one request. There is no time in a turn for a second.
func (c *Client) complete(ctx context.Context, prompt string) (string, failure) {
	if until := c.restUntil.Load(); until != nil && time.Now().Before(*until) {
		return "", rateLimited
	}
	body, err := json.Marshal(map[string]any{
		"model": c.cfg.Model, "max_completion_tokens": maxTokens,
		"messages": []message{{Role: "system", Content: instructions}, {Role: "user", Content: prompt}},
		"response_format": map[string]any{
			"type": "json_schema", "json_schema": map[string]any{"name": "intents", "strict": true, "schema": schema()},
		},
	})
	if err != nil {
		return "", malformed
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.cfg.URL, bytes.NewReader(body))
	if err != nil {
		return "", unreachable
	}
	request.Header.Set("Content-Type", "application/json")
	if c.cfg.Key != "" {
		request.Header.Set("Authorization", "Bearer "+c.cfg.Key)
	}
	response, err := c.http.Do(request)
	if err == nil {
		body, err = io.ReadAll(io.LimitReader(response.Body, maxBody))
		_ = response.Body.Close()
	}
	switch {
	case ctx.Err() != nil:
		return "", timedOut
	case err != nil:
		return "", unreachable
	case response.StatusCode == http.StatusTooManyRequests:
		until := time.Now().Add(rest(response.Header, body))
		c.restUntil.Store(&until)
		return "", rateLimited
	case response.StatusCode != http.StatusOK:
		return "", failure(fmt.Sprintf("http_%d", response.StatusCode))
	}
	return content(body)
}

func content(body []byte) (string, failure) {
	var completion struct {
		Choices []struct {
			FinishReason string  `json:"finish_reason"`
			Message      message `json:"message"`
		} `json:"choices"`
	}
	if json.Unmarshal(body, &completion) != nil || len(completion.Choices) == 0 {
		return "", malformed
	}
	switch choice := completion.Choices[0]; {
	case choice.Message.Refusal != "" || choice.FinishReason == "content_filter":
		return "", refused
	case choice.FinishReason == "length":
		return "", cutOff
	default:
		return choice.Message.Content, ""
	}
}

func rest(header http.Header, body []byte) time.Duration {
	if bytes.Contains(body, []byte("insufficient_quota")) { // only the owner can mend that
		return maxRest
	}
	wait := defaultRest
	if ms, err := strconv.ParseFloat(header.Get("Retry-After-Ms"), 64); err == nil {
		wait = time.Duration(ms * float64(time.Millisecond))
	} else if seconds, err := strconv.ParseFloat(header.Get("Retry-After"), 64); err == nil {
		wait = time.Duration(seconds * float64(time.Second))
	} else if at, err := http.ParseTime(header.Get("Retry-After")); err == nil {
		wait = time.Until(at)
	}
	return min(wait, maxRest)
}
