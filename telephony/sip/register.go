package sip

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	sipgo "github.com/emiago/sipgo/sip"
	"github.com/icholy/digest"

	"voiced/telephony/sip/internal/transport"
)

const (
	// expiry is short, so that a PBX that restarts and forgets us is soon reminded.
	expiry             = 120
	keepAlive          = 20 * time.Second
	minRetry, maxRetry = time.Second, 30 * time.Second
)

// Registration is an extension of a PBX, or an account at a carrier.
type Registration struct {
	// URI is such as sip:101@pbx.example.com. It may have a port, and end in
	// ;transport=tcp or ;transport=tls.
	URI string
	// Username is needed only if it is not the URI's.
	Username string
	Password string
}

// Check reports what is wrong with the URI, without repeating it.
func (r Registration) Check() error {
	_, err := newPBX(nil, r)
	return err
}

// pbx is the registrar.
type pbx struct {
	server    *Server
	account   Registration
	uri       sipgo.Uri
	transport string
	addresses atomic.Pointer[[]netip.AddrPort]

	// These belong to stayRegistered.
	flow         *transport.Flow
	callID, tag  string
	seq          uint32
	asks, missed int
}

func newPBX(s *Server, account Registration) (*pbx, error) {
	p := &pbx{server: s, account: account, callID: rand.Text(), tag: rand.Text(), asks: expiry}
	err := sipgo.ParseUri(account.URI, &p.uri)
	if p.transport = strings.ToUpper(p.uri.UriParams.GetOr("transport", transport.UDP)); p.uri.IsEncrypted() {
		p.transport = transport.TLS
	}
	switch {
	case err != nil || p.uri.User == "" || p.uri.Host == "" || p.uri.Port < 0 || p.uri.Port > 65535 || strings.ContainsAny(account.URI, " \t\r\n<>"):
		return nil, errors.New("the extension must be a URI such as sip:101@pbx.example.com")
	case p.uri.Password != "":
		return nil, errors.New("the extension's password goes in its own setting, not in the URI")
	case !slices.Contains([]string{transport.UDP, transport.TCP, transport.TLS}, p.transport):
		return nil, errors.New("the extension's transport must be udp, tcp or tls")
	}
	p.uri.UriParams, p.uri.Headers = nil, nil
	p.addresses.Store(new([]netip.AddrPort))
	return p, nil
}

// has reports whether an address is the PBX's. A nil pbx has none.
func (p *pbx) has(ip netip.Addr) bool {
	return p != nil && slices.ContainsFunc(*p.addresses.Load(), func(a netip.AddrPort) bool { return a.Addr() == ip })
}

func (p *pbx) stayRegistered(ctx context.Context) {
	log, registered := p.server.log, false
	for retry := minRetry; ctx.Err() == nil; {
		granted, err := p.register(ctx)
		switch {
		case ctx.Err() != nil:
		case err != nil:
			log.Warn("registering with the PBX failed", "error", err, "retry_in", retry)
			if registered = false; p.flow != nil {
				p.flow.Close()
			}
			p.flow = nil
			p.missed++
			p.wait(ctx, retry)
			retry = min(2*retry, maxRetry)
		default:
			if !registered {
				log.Info("registered with the PBX")
			}
			registered, retry = true, minRetry
			p.wait(ctx, granted/2)
		}
	}
	if p.flow != nil { // Only our own contact is removed: the extension may have phones too.
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
		defer cancel()
		_, _ = p.send(ctx, 0)
	}
}

// wait ends early if the connection breaks, since calls come by it.
func (p *pbx) wait(ctx context.Context, d time.Duration) {
	var broken <-chan struct{}
	var pings <-chan time.Time
	if p.flow != nil {
		broken, pings = p.flow.Broken(), time.Tick(keepAlive)
	}
	for over := time.After(d); ; {
		select {
		case <-pings:
			p.flow.Ping()
		case <-broken:
			p.flow, broken, pings, over = nil, nil, nil, time.After(minRetry)
		case <-over:
			return
		case <-ctx.Done():
			return
		}
	}
}

// register returns how long the registration lasts.
func (p *pbx) register(ctx context.Context) (time.Duration, error) {
	ctx, cancel := context.WithTimeout(ctx, 2*requestTimeout)
	defer cancel()
	if p.flow == nil {
		if err := p.connect(ctx); err != nil {
			return 0, err
		}
	}
	res, err := p.send(ctx, p.asks)
	if err == nil && res.StatusCode == sipgo.StatusIntervalToBrief {
		p.asks = seconds(transport.Header(res, "Min-Expires"), p.asks)
		res, err = p.send(ctx, p.asks)
	}
	switch {
	case err != nil:
		return 0, err
	case slices.Contains([]int{sipgo.StatusUnauthorized, sipgo.StatusForbidden, sipgo.StatusProxyAuthRequired}, res.StatusCode):
		return 0, fmt.Errorf("it answered %d: check the user name and the password", res.StatusCode)
	case !res.IsSuccess():
		return 0, fmt.Errorf("it answered %d", res.StatusCode)
	}
	// A PBX may rewrite our contact, so the shortest of them all is the safe one.
	granted := min(p.asks, seconds(transport.Header(res, "Expires"), p.asks))
	for _, h := range res.GetHeaders("Contact") {
		if contact, ok := h.(*sipgo.ContactHeader); ok {
			granted = min(granted, seconds(contact.Params.GetOr("expires", ""), granted))
		}
	}
	return time.Duration(granted) * time.Second, nil
}

func seconds(value string, otherwise int) int {
	if n, err := strconv.ParseUint(value, 10, 31); err == nil && n > 0 {
		return int(n)
	}
	return otherwise
}

// connect looks the PBX up afresh, and tries another of its addresses after each failure.
func (p *pbx) connect(ctx context.Context) (err error) {
	host := strings.Trim(p.uri.Host, "[]")
	targets := []*net.SRV{{Target: host, Port: uint16(cmp.Or(p.uri.Port, sipgo.DefaultPort(p.transport)))}}
	if p.uri.Port == 0 && net.ParseIP(host) == nil {
		service, proto := "sip", strings.ToLower(p.transport)
		if p.transport == transport.TLS {
			service, proto = "sips", "tcp"
		}
		if _, found, _ := net.DefaultResolver.LookupSRV(ctx, service, proto, host); len(found) > 0 {
			targets = found
		}
	}
	var addresses []netip.AddrPort
	for _, target := range targets {
		var ips []netip.Addr
		ips, err = lookUp(ctx, target.Target)
		for _, ip := range ips {
			addresses = append(addresses, netip.AddrPortFrom(ip, target.Port))
		}
	}
	if len(addresses) == 0 {
		return fmt.Errorf("it has no address: %w", err)
	}
	p.addresses.Store(&addresses)
	p.flow, err = p.server.endpoint.Dial(ctx, p.transport, addresses[p.missed%len(addresses)], host)
	return err
}

func (p *pbx) send(ctx context.Context, expires int) (*sipgo.Response, error) {
	req := sipgo.NewRequest(sipgo.REGISTER, sipgo.Uri{Scheme: p.uri.Scheme, Host: p.uri.Host, Port: p.uri.Port})
	transport.AddHeaders(req, "Max-Forwards", "70", "From", angled(p.uri)+";tag="+p.tag, "To", angled(p.uri), "Call-ID", p.callID,
		"Contact", angled(p.server.contact(p.flow, p.uri.User)), "Expires", strconv.Itoa(expires), "Allow", methods)
	return p.server.do(ctx, p.flow, req, func() uint32 { p.seq++; return p.seq })
}

// do sends a request, numbered by next, and again with our password if the PBX asks for it.
func (s *Server) do(ctx context.Context, f *transport.Flow, req *sipgo.Request, next func() uint32) (*sipgo.Response, error) {
	seq := &sipgo.CSeqHeader{MethodName: req.Method}
	req.AppendHeader(seq)
	for tries := 1; ; tries++ { // A proxy and the PBX behind it may each ask.
		seq.SeqNo = next()
		res, err := f.Do(ctx, req, s.contact(f, ""))
		if err != nil || tries == 3 || !s.pbx.has(f.Remote.Addr()) || !s.pbx.authorize(req, res) {
			return res, err
		}
	}
}

// authorize adds to req the answer to a challenge, unless that answer has just been refused.
func (p *pbx) authorize(req *sipgo.Request, res *sipgo.Response) bool {
	asks, answers := "WWW-Authenticate", "Authorization"
	if res.StatusCode == sipgo.StatusProxyAuthRequired {
		asks, answers = "Proxy-Authenticate", "Proxy-Authorization"
	} else if res.StatusCode != sipgo.StatusUnauthorized {
		return false
	}
	for _, h := range res.GetHeaders(asks) {
		challenge, err := digest.ParseChallenge(h.Value())
		if err != nil || req.GetHeader(answers) != nil && !challenge.Stale {
			continue
		}
		answer, err := digest.Digest(challenge, digest.Options{
			Method: string(req.Method), URI: req.Recipient.String(),
			Username: cmp.Or(p.account.Username, p.uri.User), Password: p.account.Password,
		})
		if err == nil {
			req.RemoveHeader(answers)
			transport.AddHeaders(req, answers, answer.String())
			return true
		}
	}
	return false
}
