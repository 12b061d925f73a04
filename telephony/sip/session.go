package sip

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"mime"
	"mime/multipart"
	"strconv"
	"time"

	sipgo "github.com/emiago/sipgo/sip"

	"voiced/telephony/sip/internal/media"
	"voiced/telephony/sip/internal/transport"
)

// unacked is a 200 to an INVITE, which is repeated until its ACK.
type unacked struct {
	seq uint32
	// offered means that the 200 has the offer, and the ACK the answer.
	offered bool
	ends    media.Ends
	acked   chan struct{}
}

// negotiate replies to an INVITE or an UPDATE. For an INVITE that it accepts, it
// returns a channel that the ACK closes.
func (c *call) negotiate(r *transport.Request) <-chan struct{} {
	ends := media.Ends{Local: cmp.Or(c.server.publicIP, r.Flow.Local().Addr()), Peer: r.Flow.Remote.Addr()}
	res := r.Response(sipgo.StatusOK, "Contact", angled(c.contact(r.Flow)), "Allow", methods, "Supported", "timer")
	offer := description(r)
	if len(offer) > 0 {
		answer, err := c.stream.Answer(offer, ends)
		if err != nil {
			c.server.refuse(r, sipgo.StatusNotAcceptableHere, "in its offer, "+err.Error())
			return nil
		}
		res.SetBody(answer)
	} else if r.IsInvite() {
		res.SetBody(c.stream.Offer(ends))
	}
	if len(res.Body()) > 0 {
		transport.AddHeaders(res, "Content-Type", "application/sdp")
	}

	c.mu.Lock()
	defer c.mu.Unlock()
	c.flow, c.via = r.Flow, *r.Via()
	if contact := r.Contact(); contact != nil {
		c.target = contact.Address
	}
	transport.AddHeaders(res, c.timeSession(r)...)
	if !r.Send(res) || !r.IsInvite() {
		return nil
	}
	if earlier := c.unacked; earlier != nil { // The peer has gone on, so it had that 200.
		if earlier.offered && len(offer) == 0 {
			c.stream.End(errNoACK)
		}
		close(earlier.acked)
	}
	u := &unacked{seq: r.CSeq().SeqNo, offered: len(offer) == 0, ends: ends, acked: make(chan struct{})}
	c.unacked = u
	go c.repeat(r.Flow, res, u.acked)
	return u.acked
}

func (c *call) repeat(f *transport.Flow, res *sipgo.Response, acked <-chan struct{}) {
	giveUp := time.After(64 * sipgo.T1)
	for wait := sipgo.T1; ; wait = min(2*wait, sipgo.T2) {
		select {
		case <-time.After(wait):
			_ = f.Send(res)
		case <-giveUp:
			c.stream.End(errNoACK)
			return
		case <-acked:
			return
		case <-c.stream.Done():
			return
		}
	}
}

func (c *call) acknowledged(r *transport.Request) {
	c.mu.Lock()
	defer c.mu.Unlock()
	u := c.unacked
	if u == nil || u.seq != r.CSeq().SeqNo {
		return
	}
	if u.offered {
		if err := c.stream.Accept(description(r), u.ends); err != nil {
			c.stream.End(fmt.Errorf("in the peer's answer, %w", err))
		}
	}
	c.unacked = nil
	close(u.acked)
}

// description returns a request's SDP, which carriers may send as one part of several.
func description(r *transport.Request) []byte {
	_, params, _ := mime.ParseMediaType(transport.Header(r, "Content-Type"))
	if params["boundary"] == "" {
		return r.Body()
	}
	for parts := multipart.NewReader(bytes.NewReader(r.Body()), params["boundary"]); ; {
		part, err := parts.NextPart()
		if err != nil {
			return nil
		}
		if lists(part.Header.Get("Content-Type"), "application/sdp") {
			body, _ := io.ReadAll(part) // What was cut short is refused as SDP.
			return body
		}
	}
}

// timeSession restarts the timer of RFC 4028, and returns the headers that agree
// to it. Asked to refresh a peer that takes no UPDATE, it agrees to no timer.
// The lock is held.
func (c *call) timeSession(r *transport.Request) []string {
	if c.session != nil {
		c.session.Stop()
	}
	c.canUpdate = c.canUpdate || lists(transport.Header(r, "Allow"), "update")
	asked := transport.Header(r, "Session-Expires", "x")
	seconds, err := strconv.ParseUint(append(tokens(asked), "")[0], 10, 31)
	if err != nil || seconds == 0 {
		return nil
	}
	interval := time.Duration(seconds) * time.Second
	var headers []string
	supported := lists(transport.Header(r, "Supported", "k", "Require"), "timer")
	if supported {
		headers = []string{"Require", "timer"}
	}
	switch {
	case supported && !lists(asked, "refresher=uas"):
		c.session = time.AfterFunc(interval, func() { c.stream.End(errExpired) })
		return append(headers, "Session-Expires", fmt.Sprint(seconds, ";refresher=uac"))
	case c.canUpdate:
		c.session = time.AfterFunc(interval/2, func() { c.refresh(interval) })
		return append(headers, "Session-Expires", fmt.Sprint(seconds, ";refresher=uas"))
	}
	return nil
}

// refresh leaves a peer that does not reply to the media timeout.
func (c *call) refresh(interval time.Duration) {
	defer c.confine()
	c.mu.Lock()
	timer := c.session
	c.mu.Unlock()
	res, err := c.request(context.Background(), sipgo.UPDATE, nil,
		"Supported", "timer", "Session-Expires", fmt.Sprint(int(interval.Seconds()), ";refresher=uac"))
	if err == nil && res.StatusCode == sipgo.StatusCallTransactionDoesNotExists {
		c.stream.End(errExpired)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.session == timer && c.stream.Err() == nil {
		timer.Reset(interval / 2)
	}
}

func (c *call) stopSessionTimer() {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.session != nil {
		c.session.Stop()
	}
}
