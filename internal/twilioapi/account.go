// Package twilioapi is a client of Twilio's REST API, and checks the
// signatures of the requests that Twilio makes. Package twiliotest stands in for the API.
package twilioapi

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"regexp"
	"strings"
	"sync/atomic"

	"voiced/internal/egress"
)

const (
	defaultAPI = "https://api.twilio.com"
	maxReply   = 256 << 10
)

// Dialer is the only way by which an Account connects.
type Dialer func(ctx context.Context, network, address string) (net.Conn, error)

// Account makes requests as one Twilio account. It never repeats one.
type Account struct {
	sid, token, base string
	client           *http.Client
}

var credentials = regexp.MustCompile(`^(AC[0-9a-fA-F]{32}):([!-~]{1,200})$`)

// Open takes credentials written as SID:TOKEN, and connects to nothing. An empty api is Twilio's own.
func Open(secret, api string, dial Dialer) (*Account, error) {
	parts := credentials.FindStringSubmatch(secret)
	if parts == nil {
		return nil, errors.New("the secret must be the Twilio account's SID (AC and 32 hexadecimal digits), a colon, and its auth token")
	}
	u, err := url.Parse(strings.TrimRight(cmp.Or(api, defaultAPI), "/"))
	if err != nil || u.Scheme != "https" && u.Scheme != "http" || u.Hostname() == "" || u.User != nil || strings.ContainsAny(api, "?#") {
		return nil, errors.New("the option api must be a URL such as " + defaultAPI)
	}
	if dial == nil {
		return nil, errors.New("a Twilio account needs a way to dial")
	}
	return &Account{parts[1], parts[2], u.String() + "/2010-04-01/Accounts/" + parts[1], &http.Client{
		// A kept connection that has gone stale would turn a sure failure into an unknown one.
		Transport:     &http.Transport{DialContext: dial, DisableKeepAlives: true, MaxResponseHeaderBytes: maxReply},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}, nil
}

// do posts a form, or with none gets the path.
func (a *Account) do(ctx context.Context, path string, form url.Values, reply any) error {
	var connected atomic.Bool
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) { connected.Store(true) }})
	method := http.MethodPost
	if form == nil {
		method = http.MethodGet
	}
	request, err := http.NewRequestWithContext(ctx, method, a.base+path, strings.NewReader(form.Encode()))
	if err != nil {
		return &Error{words: "the request could not be written"}
	}
	request.SetBasicAuth(a.sid, a.token)
	request.Header.Set("User-Agent", "voiced")
	if form != nil {
		request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	}
	response, err := a.client.Do(request)
	switch {
	case err != nil && connected.Load():
		return &Error{Unknown: true, words: "Twilio did not reply"}
	case errors.Is(err, egress.ErrPrivate):
		return &Error{words: egress.ErrPrivate.Error()}
	case err != nil:
		return &Error{Passing: true, words: "no connection could be made to Twilio"}
	}
	defer response.Body.Close()
	body := json.NewDecoder(io.LimitReader(response.Body, maxReply))
	if response.StatusCode/100 == 2 {
		if body.Decode(reply) != nil {
			return &Error{Unknown: true, words: "Twilio's reply could not be read"}
		}
		return nil
	}
	var refusal struct {
		Code int `json:"code"`
	}
	_ = body.Decode(&refusal) // a proxy's error has no code
	fault := &Error{Code: refusal.Code, Unknown: response.StatusCode/100 != 4, Passing: response.StatusCode == http.StatusTooManyRequests}
	if fault.words = fmt.Sprintf("Twilio answered %d", response.StatusCode); refusal.Code != 0 {
		fault.words = Explain(refusal.Code)
	}
	return fault
}

// Check reports what keeps the account from texting the public from a sender. It sends nothing.
func (a *Account) Check(ctx context.Context, sender string) error {
	var account struct {
		Status string `json:"status"`
		Type   string `json:"type"`
	}
	switch err := a.do(ctx, ".json", nil, &account); {
	case err != nil:
		return err
	case account.Status != "active":
		return errors.New("the Twilio account is suspended or closed: see Twilio's console")
	case account.Type == "Trial":
		return errors.New("a Twilio trial account texts only numbers that it has verified: upgrade it")
	case IsService(sender):
		return nil
	}
	var owned struct {
		Numbers []struct {
			Capabilities struct {
				SMS bool `json:"sms"`
			} `json:"capabilities"`
		} `json:"incoming_phone_numbers"`
	}
	switch err := a.do(ctx, "/IncomingPhoneNumbers.json?PhoneNumber="+url.QueryEscape(sender), nil, &owned); {
	case err != nil:
		return err
	case len(owned.Numbers) == 0:
		return errors.New("the Twilio account does not have this number: add the receiver again with one that it has")
	case !owned.Numbers[0].Capabilities.SMS:
		return errors.New("this Twilio number cannot send texts: use one that can")
	}
	return nil
}
