// Package deepgram recognises speech over Deepgram's protocols: /v1/listen,
// which `voiced speech` also speaks, and /v2/listen (Flux).
package deepgram

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"voiced/internal/speechws"
	"voiced/stt"
)

// Config says where the service is.
type Config struct {
	// URL is the whole endpoint, such as wss://api.deepgram.com/v1/listen. A
	// path that ends in /v2/listen chooses Flux.
	// Parameters in its query, such as model, win over the defaults; only the
	// audio's format is fixed.
	URL string
	// Key may be empty for a service that needs none.
	Key string
}

// Client is an [stt.Recognizer].
type Client struct {
	endpoint speechws.Endpoint
	flux     bool
}

var audioFormat = [][2]string{{"encoding", "mulaw"}, {"sample_rate", "8000"}, {"channels", "1"}}

// New checks the settings. It does not connect.
func New(cfg Config) (*Client, error) {
	endpoint, err := speechws.Parse(cfg.URL, cfg.Key)
	if err != nil {
		return nil, fmt.Errorf("speech recognition: %w", err)
	}
	query := endpoint.URL.Query()
	for _, p := range audioFormat {
		if query.Has(p[0]) && query.Get(p[0]) != p[1] {
			return nil, fmt.Errorf("speech recognition: the endpoint's %s must be %s, or left out", p[0], p[1])
		}
	}
	return &Client{endpoint: endpoint, flux: strings.HasSuffix(strings.TrimRight(endpoint.URL.Path, "/"), "/v2/listen")}, nil
}

// Open implements [stt.Recognizer].
func (c *Client) Open(ctx context.Context, opts stt.Options) (stt.Stream, error) {
	header := http.Header{}
	if c.endpoint.Key != "" {
		header.Set("Authorization", "Token "+c.endpoint.Key)
	}
	conn, err := c.endpoint.Dial(ctx, c.query(opts), header)
	if err != nil {
		return nil, fmt.Errorf("speech recognition: %w", err)
	}
	if c.flux {
		return newFluxStream(ctx, conn), nil
	}
	return newStream(ctx, conn), nil
}

func (c *Client) query(opts stt.Options) url.Values {
	query := c.endpoint.URL.Query()
	prefer := func(name, value string) {
		if !query.Has(name) {
			query.Set(name, value)
		}
	}
	for _, p := range audioFormat {
		query.Set(p[0], p[1])
	}
	if c.flux {
		query.Del("channels")
		prefer("model", "flux-general-en")
		prefer("eot_timeout_ms", "2000")
		if !opts.Clip {
			prefer("eager_eot_threshold", "0.4")
		}
		addKeyTerms(query, opts.KeyTerms)
		return query
	}
	prefer("model", "nova-3")
	prefer("punctuate", "true")
	if opts.Clip {
		query.Set("endpointing", "false")
		query.Set("interim_results", "false")
		query.Del("utterance_end_ms")
	} else {
		prefer("endpointing", "300")
		prefer("interim_results", "true")
		if query.Get("interim_results") == "true" {
			prefer("utterance_end_ms", "1000")
		}
	}
	addKeyTerms(query, opts.KeyTerms)
	return query
}
