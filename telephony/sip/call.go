package sip

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/netip"
	"runtime/debug"
	"strings"
	"sync"
	"time"

	sipgo "github.com/emiago/sipgo/sip"

	"voiced/telephony"
	"voiced/telephony/internal/digits"
	"voiced/telephony/sip/internal/media"
	"voiced/telephony/sip/internal/transport"
)

const (
	// requestTimeout allows four tries over UDP.
	requestTimeout = 5 * time.Second
	// linger lets the goodbye out of the buffers between us and the caller.
	linger = 250 * time.Millisecond
)

// Why a call ends.
var (
	errHungUp   = errors.New("the caller hung up")
	errFinished = errors.New("the call has ended")
	errNoACK    = errors.New("no ACK arrived")
	errExpired  = errors.New("the session was not refreshed")
)

// call is a dialog that we answered, and the Line on it.
type call struct {
	server *Server
	info   telephony.Info
	stream *media.Stream
	local  sipgo.FromHeader
	remote sipgo.ToHeader
	routes []string
	secure bool // The INVITE was for a sips: URI.

	mu   sync.Mutex
	flow *transport.Flow
	// via is where the peer listens, should the flow break.
	via                 sipgo.ViaHeader
	target              sipgo.Uri
	localSeq, remoteSeq uint32
	unacked             *unacked
	session             *time.Timer
	canUpdate           bool
	referral            *referral
}

func newCall(s *Server, r *transport.Request, info telephony.Info, stream *media.Stream) *call {
	c := &call{
		server: s, info: info, stream: stream, local: r.To().AsFrom(), remote: r.From().AsTo(),
		secure: r.Recipient.IsEncrypted(), remoteSeq: r.CSeq().SeqNo,
	}
	for _, h := range r.GetHeaders("Record-Route") {
		c.routes = append(c.routes, h.Value())
	}
	return c
}

func (c *call) Info() telephony.Info           { return c.info }
func (c *call) Events() <-chan telephony.Event { return c.stream.Events() }
func (c *call) Play(audio []byte) error        { return c.stream.Play(audio) }
func (c *call) Mark(name string) error         { return c.stream.Mark(name) }
func (c *call) Clear() error                   { return c.stream.Clear() }

// run answers the INVITE, and returns once the call and its handler have ended.
func (c *call) run(r *transport.Request) {
	acked := c.negotiate(r)
	defer c.stopSessionTimer()
	if acked == nil {
		return
	}
	select {
	case <-acked:
	case <-c.stream.Done():
	case <-c.server.ctx.Done():
		c.stream.End(errFinished)
	}
	var handler sync.WaitGroup
	defer handler.Wait()
	if c.stream.Err() == nil {
		c.stream.Start()
		handler.Go(c.converse)
	}
	<-c.stream.Done()
	c.stream.Close()

	reason := `Q.850;cause=16`
	switch cause := c.stream.Err(); {
	case errors.Is(cause, errHungUp):
		return
	case errors.Is(cause, media.ErrTimeout), errors.Is(cause, errNoACK), errors.Is(cause, errExpired):
		c.server.log.Warn("a SIP call timed out", "reason", cause)
		reason = fmt.Sprintf(`Q.850;cause=102;text=%q`, cause)
	case !errors.Is(cause, errFinished):
		c.server.log.Error("a SIP call failed", "error", cause)
		reason = `Q.850;cause=41`
	}
	if _, err := c.request(context.Background(), sipgo.BYE, nil, "Reason", reason); err != nil {
		c.server.log.Warn("a SIP peer did not take our BYE", "error", err)
	}
}

func (c *call) converse() {
	defer c.confine()
	c.server.cfg.Handler(c.server.ctx, c)
	select {
	case <-c.stream.Done():
	case <-time.After(linger):
		c.stream.End(errFinished)
	}
}

// confine, deferred, makes a panic the end of this call alone.
func (c *call) confine() {
	if fault := recover(); fault != nil {
		c.server.log.Error("a SIP call panicked", "panic", fault, "stack", string(debug.Stack()))
		c.stream.End(errors.New("it panicked"))
	}
}

// handle takes a request within the call.
func (c *call) handle(r *transport.Request) {
	defer c.confine()
	if r.IsAck() {
		c.acknowledged(r)
		return
	}
	if !r.Begin() {
		return
	}
	defer r.Reply(sipgo.StatusInternalServerError) // Unless there has been a reply.
	c.mu.Lock()
	stale := r.CSeq().SeqNo < c.remoteSeq
	c.remoteSeq = max(c.remoteSeq, r.CSeq().SeqNo)
	c.mu.Unlock()
	switch {
	case r.Method == sipgo.BYE:
		c.stream.End(errHungUp)
		r.Reply(sipgo.StatusOK)
	case r.Method == sipgo.NOTIFY:
		r.Reply(sipgo.StatusOK)
		c.notified(r)
	case c.stream.Err() != nil:
		r.Reply(sipgo.StatusCallTransactionDoesNotExists)
	case stale:
	case r.IsInvite(), r.Method == sipgo.UPDATE:
		c.negotiate(r)
	case r.Method == sipgo.INFO:
		r.Reply(sipgo.StatusOK)
		c.stream.Key(infoKey(transport.Header(r, "Content-Type"), string(r.Body())))
	case r.Method == sipgo.OPTIONS:
		r.Reply(sipgo.StatusOK, "Allow", methods)
	default:
		r.Reply(sipgo.StatusMethodNotAllowed, "Allow", methods)
	}
}

// infoKey returns the key in the body of an INFO, or "".
func infoKey(contentType, body string) (key string) {
	if lists(contentType, "application/dtmf") {
		key = body
	} else if lists(contentType, "application/dtmf-relay") {
		for line := range strings.Lines(body) {
			if name, value, _ := strings.Cut(line, "="); strings.EqualFold(strings.TrimSpace(name), "Signal") {
				key = value
			}
		}
	}
	key = strings.TrimSpace(key)
	if key = cmp.Or(map[string]string{"10": "*", "11": "#"}[key], key); digits.IsKey(key) {
		return key
	}
	return ""
}

func (c *call) contact(f *transport.Flow) sipgo.Uri {
	uri := c.server.contact(f, "voiced")
	if c.secure && f.Transport == transport.TLS {
		uri.Scheme, uri.UriParams = "sips", nil
	}
	return uri
}

// request sends a request within the call. It goes back the way that the peer's
// came, whatever the headers say, which is the only way through a NAT. Sending,
// if set, is told each sequence number before it is used.
func (c *call) request(ctx context.Context, method sipgo.RequestMethod, sending func(seq uint32), headers ...string) (*sipgo.Response, error) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	f, target, err := c.reach(ctx)
	if err != nil {
		return nil, err
	}
	req, callID, contact := sipgo.NewRequest(method, target), sipgo.CallIDHeader(c.info.ID), c.contact(f)
	for _, route := range c.routes {
		transport.AddHeaders(req, "Route", route)
	}
	transport.AddHeaders(req, "Max-Forwards", "70", "From", c.local.Value(), "To", c.remote.Value())
	req.AppendHeader(&callID)
	if method != sipgo.BYE {
		transport.AddHeaders(req, "Contact", angled(contact))
	}
	transport.AddHeaders(req, headers...)
	return c.server.do(ctx, f, req, func() uint32 {
		c.mu.Lock()
		defer c.mu.Unlock()
		if c.localSeq++; sending != nil {
			sending(c.localSeq)
		}
		return c.localSeq
	})
}

// reach connects again if the peer's connection has closed, to the same host.
func (c *call) reach(ctx context.Context) (_ *transport.Flow, _ sipgo.Uri, err error) {
	c.mu.Lock()
	f, via, target := c.flow, c.via, c.target
	c.mu.Unlock()
	select {
	case <-f.Broken():
	default:
		return f, target, nil
	}
	to := netip.AddrPortFrom(f.Remote.Addr(), uint16(cmp.Or(via.Port, sipgo.DefaultPort(f.Transport))))
	if f, err = c.server.endpoint.Dial(ctx, f.Transport, to, strings.Trim(via.Host, "[]")); err != nil {
		return nil, target, err
	}
	time.AfterFunc(2*telephony.RingTime, f.Close) // Long enough for a transfer's reports.
	return f, target, nil
}
