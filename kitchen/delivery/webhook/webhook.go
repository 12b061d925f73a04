// Package webhook posts orders to a URL as JSON, signed as the Standard
// Webhooks specification says.
package webhook

import (
	"bytes"
	"context"
	"crypto/rand"
	"crypto/tls"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	standard "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"voiced/internal/egress"
	"voiced/kitchen/delivery"
)

// Kind is the webhook. Its address is an http or https URL, and it has no options.
func Kind() delivery.Kind { return delivery.Kind{Name: "webhook", Open: open, NewSecret: newSecret} }

const secretPrefix = "whsec_"

func newSecret() string {
	key := make([]byte, 32)
	_, _ = rand.Read(key) // which never fails
	return secretPrefix + base64.StdEncoding.EncodeToString(key)
}

type receiver struct {
	url    string
	signer *standard.Webhook
	client *http.Client
}

func open(s delivery.Settings) (delivery.Receiver, error) {
	if u, err := url.Parse(s.Address); err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "" {
		return nil, errors.New("a webhook's address must be a URL that starts with https:// or http://")
	}
	if len(s.Options) > 0 {
		return nil, errors.New("a webhook has no options")
	}
	if s.Dial == nil {
		return nil, errors.New("a webhook needs a way to dial")
	}
	key, err := base64.StdEncoding.DecodeString(strings.TrimPrefix(s.Secret, secretPrefix))
	if err != nil || len(key) < 24 || len(key) > 64 {
		return nil, errors.New("a webhook's secret must be whsec_ and then 24 to 64 bytes in base64")
	}
	signer, err := standard.NewWebhookRaw(key)
	if err != nil {
		return nil, err
	}
	return &receiver{s.Address, signer, &http.Client{
		// A kept connection that has gone stale would turn a sure failure into
		// an unknown one, and a proxy would dial in the guard's place.
		Transport:     &http.Transport{DialContext: s.Dial, DisableKeepAlives: true, MaxResponseHeaderBytes: 64 << 10},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}, nil
}

type payload struct {
	Type      delivery.Type  `json:"type"`
	Timestamp time.Time      `json:"timestamp"`
	Data      delivery.Order `json:"data"`
}

func (r *receiver) Send(ctx context.Context, m delivery.Message) delivery.Result {
	var connected atomic.Bool
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { connected.Store(true) }})
	request, err := r.request(ctx, m, time.Now())
	if err != nil {
		return delivery.Result{Outcome: delivery.Refused, RetryAfter: delivery.Never, Detail: "the message could not be written"}
	}
	response, err := r.client.Do(request)
	switch {
	case err != nil && connected.Load():
		return delivery.Result{Outcome: delivery.Unknown, Detail: "it was sent, and no reply came"}
	case err != nil:
		return unreached(err)
	}
	defer response.Body.Close()
	return answered(response, time.Now())
}

func (r *receiver) request(ctx context.Context, m delivery.Message, now time.Time) (*http.Request, error) {
	body, err := json.Marshal(payload{m.Type, m.At.UTC(), m.Order})
	if err != nil {
		return nil, err
	}
	signature, err := r.signer.Sign(m.Key, now, body)
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, r.url, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", "voiced")
	request.Header.Set(standard.HeaderWebhookID, m.Key)
	request.Header.Set(standard.HeaderWebhookTimestamp, strconv.FormatInt(now.Unix(), 10))
	request.Header.Set(standard.HeaderWebhookSignature, signature)
	return request, nil
}

// unreached names the cause in its own words, since err quotes the URL.
func unreached(err error) delivery.Result {
	result := delivery.Result{Outcome: delivery.Refused, Detail: "no connection could be made"}
	if errors.Is(err, egress.ErrPrivate) {
		result.Detail, result.RetryAfter = egress.ErrPrivate.Error(), delivery.Never
	} else if _, ok := errors.AsType[*net.DNSError](err); ok {
		result.Detail = "its host name was not found"
	} else if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		result.Detail = "its TLS certificate is not trusted"
	}
	return result
}

func answered(response *http.Response, now time.Time) delivery.Result {
	status := response.StatusCode
	result := delivery.Result{
		Outcome: delivery.Refused, RetryAfter: retryAfter(response.Header.Get("Retry-After"), now),
		Detail: strings.TrimSpace(fmt.Sprintf("it answered %d %s", status, http.StatusText(status))),
	}
	switch {
	case status/100 == 2:
		result.Outcome = delivery.Accepted
	case status == http.StatusFound, status == http.StatusSeeOther: // how some servers answer a POST that they took
		result.Outcome, result.RetryAfter = delivery.Unknown, delivery.Never
		result.Detail += ", and redirects are not followed"
	case status/100 == 3:
		result.RetryAfter = delivery.Never
		result.Detail += ", and redirects are not followed"
	case status == http.StatusUnprocessableEntity:
		result.Final = true
	case status == http.StatusGone:
		result.RetryAfter = delivery.Never
	case status == http.StatusServiceUnavailable, status/100 == 4 && status != http.StatusConflict:
	default: // It may have failed after it printed, or be saying that it has this one already.
		result.Outcome = delivery.Unknown
	}
	return result
}

func retryAfter(header string, now time.Time) time.Duration {
	if seconds, err := strconv.ParseUint(header, 10, 64); err == nil {
		return time.Duration(min(seconds, uint64(delivery.Never/time.Second))) * time.Second
	}
	if at, err := http.ParseTime(header); err == nil {
		return min(max(at.Sub(now), 0), delivery.Never)
	}
	return 0
}
