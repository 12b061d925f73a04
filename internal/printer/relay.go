package printer

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"strings"
	"time"

	"voiced/internal/escpos"
	"voiced/internal/secret"
	"voiced/kitchen/delivery"
)

// Relay runs in a restaurant: it fetches tickets from a server, and prints them on one printer. It listens on no port.
type Relay struct {
	// Server is the server's URL, Token the receiver's secret, and Printer the printer's address.
	Server, Token, Printer string
	// AllowHTTP lets the token travel unencrypted to a server that is not on this machine.
	AllowHTTP bool
	Log       *slog.Logger
	// Pause is the first wait after a failed request. It doubles, to at most ten times that. Zero is half a second.
	Pause time.Duration
}

// ErrToken is for a token that the server does not know.
var ErrToken = errors.New("the server knows no print relay with this token: it may be mistyped, or its receiver removed")

// Run relays until ctx ends, and finishes a ticket that it has begun. It outlasts
// any outage, and fails only for a wrong setting or a token that is refused.
func (r Relay) Run(ctx context.Context) error {
	s, err := r.session()
	if err != nil {
		return err
	}
	defer s.client.CloseIdleConnections()
	said := "" // of the trouble that goes on
	for pause := s.Pause; ctx.Err() == nil; {
		switch err := s.round(ctx); {
		case errors.Is(err, ErrToken):
			return err
		case err == nil || ctx.Err() != nil:
			pause, said = s.Pause, ""
		default:
			if words := serverAdvice(err); words != said {
				said = words
				s.Log.Warn(words+"; trying again meanwhile", "error", err)
			}
			s.connected = false
			sleep(ctx, pause)
			pause = min(2*pause, 10*s.Pause)
		}
	}
	return nil
}

var errNotVoiced = errors.New("the answer is not voiced's")

func serverAdvice(err error) string {
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	switch {
	case errors.Is(err, errNotVoiced), errors.Is(err, http.ErrSchemeMismatch):
		return "something else answers at the server's URL: give --url as the dashboard's address with no page after it, and have any proxy pass POST " + Path + "*"
	case untrusted:
		return "the server's certificate is not trusted: check --url, and this computer's clock"
	}
	return "the server cannot be reached: see that this computer is online, that --url is right and that the server is running"
}

type session struct {
	Relay
	link      escpos.Link
	client    *http.Client
	connected bool
	// fault is the printer's, as of checked.
	fault   escpos.Fault
	checked time.Time
}

func (r Relay) session() (*session, error) {
	r.Token, r.Server, r.Pause = strings.TrimSpace(r.Token), strings.TrimRight(strings.TrimSpace(r.Server), "/"), cmp.Or(r.Pause, time.Second/2)
	u, err := url.Parse(r.Server)
	if err != nil || u.Host == "" || u.Scheme != "https" && u.Scheme != "http" || u.User != nil || u.RawQuery+u.Fragment != "" {
		return nil, errors.New("the server's URL is like https://orders.example.com")
	}
	if ip, _ := netip.ParseAddr(u.Hostname()); u.Scheme == "http" && !r.AllowHTTP && !ip.IsLoopback() && u.Hostname() != "localhost" {
		return nil, errors.New("over http, anyone on the way could read the token: use https, or give --allow-http")
	}
	if !tokenForm.MatchString(r.Token) {
		return nil, errors.New("the token begins with relay_, and is shown once when a receiver of the kind print-relay is added")
	}
	address, err := ParseAddress(r.Printer)
	return &session{Relay: r, link: escpos.Link{Address: address, Dial: new(net.Dialer).DialContext}, client: &http.Client{
		Transport:     &http.Transport{Proxy: http.ProxyFromEnvironment, IdleConnTimeout: time.Minute},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}, err
}

// round checks in, waits for a job, and prints it.
func (s *session) round(ctx context.Context) error {
	if time.Since(s.checked) >= pollWait {
		if fault := s.link.Check(ctx, escpos.StatusOn); ctx.Err() == nil {
			s.observe(fault)
		}
	}
	waiting, err := s.post(ctx, waitPath, pollWait+10*time.Second, report{Fault: s.fault, Hello: !s.connected}, &struct{}{})
	if err == nil && !s.connected {
		s.connected = true
		s.Log.Info("connected, and waiting for tickets", "server", s.Server, "printer", s.link.Address)
	}
	if err != nil || !waiting {
		return err
	}
	ctx = context.WithoutCancel(ctx)
	// The job's time is counted from before it was asked for, so a slow answer cannot print late.
	asked := time.Now()
	var job handout
	if taken, err := s.post(ctx, takePath, longestTry, report{}, &job); err != nil || !taken {
		return err
	}
	left := min(time.Duration(job.LeftMS)*time.Millisecond, longestTry)
	ctx, cancel := context.WithDeadline(ctx, asked.Add(left))
	defer cancel()
	result := s.print(ctx, job, asked.Add(left*9/10))
	for {
		if _, err := s.post(ctx, reportPath, longestTry, result, nil); err == nil || ctx.Err() != nil {
			return err
		}
		sleep(ctx, s.Pause/2)
	}
}

// print makes one try, which ends in time for its report to be sent.
func (s *session) print(ctx context.Context, job handout, by time.Time) report {
	var w work
	if plain, err := secret.Key(s.Token).Open(job.Sealed, job.ID); err != nil || json.Unmarshal(plain, &w) != nil {
		s.Log.Error("a ticket could not be read, and was not printed")
		return report{ID: job.ID, Outcome: delivery.Refused, Fault: escpos.Broken}
	}
	// A ticket that is begun at the last moment would end in doubt.
	if time.Until(by) < time.Second {
		return report{ID: job.ID, Outcome: delivery.Refused, Fault: escpos.Busy}
	}
	ctx, cancel := context.WithDeadline(ctx, by)
	defer cancel()
	outcome, fault := outcomeOf(s.link.Print(ctx, w.Data, w.Status))
	s.observe(fault)
	s.Log.Info("a ticket came", "outcome", outcome)
	return report{ID: job.ID, Outcome: outcome, Fault: fault}
}

func (s *session) observe(fault escpos.Fault) {
	switch {
	case fault != s.fault && fault != "":
		s.Log.Warn(Advice(fault))
	case fault != s.fault || s.checked.IsZero():
		s.Log.Info("the printer is ready")
	}
	s.fault, s.checked = fault, time.Now()
}

// post reports whether the answer had a body, which it reads into out.
func (s *session) post(ctx context.Context, path string, wait time.Duration, in report, out any) (bool, error) {
	const longestAnswer = 4 << 20
	ctx, cancel := context.WithTimeout(ctx, wait)
	defer cancel()
	body, err := json.Marshal(in)
	if err != nil {
		return false, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, s.Server+path, bytes.NewReader(body))
	if err != nil {
		return false, err
	}
	request.Header.Set("Authorization", "Bearer "+s.Token)
	request.Header.Set("Content-Type", "application/json")
	response, err := s.client.Do(request)
	if err != nil {
		return false, err
	}
	defer response.Body.Close()
	switch {
	case response.StatusCode == http.StatusNoContent:
		return false, nil
	case response.StatusCode == http.StatusUnauthorized && response.Header.Get("WWW-Authenticate") == "Bearer": // and not a proxy's
		return false, ErrToken
	case response.StatusCode >= 300 && response.StatusCode < 500 && response.StatusCode != http.StatusTooManyRequests:
		return false, fmt.Errorf("%w: %d %s", errNotVoiced, response.StatusCode, http.StatusText(response.StatusCode))
	case response.StatusCode != http.StatusOK:
		return false, fmt.Errorf("it answered %d %s", response.StatusCode, http.StatusText(response.StatusCode))
	}
	err = json.NewDecoder(io.LimitReader(response.Body, longestAnswer)).Decode(out)
	if _, garbled := errors.AsType[*json.SyntaxError](err); garbled {
		err = fmt.Errorf("%w: it is not JSON", errNotVoiced)
	}
	return true, err
}

func sleep(ctx context.Context, wait time.Duration) {
	select {
	case <-time.After(wait):
	case <-ctx.Done():
	}
}
