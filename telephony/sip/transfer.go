package sip

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	sipgo "github.com/emiago/sipgo/sip"

	"voiced/telephony"
	"voiced/telephony/internal/digits"
	"voiced/telephony/sip/internal/transport"
)

// referral is a REFER whose outcome is awaited.
type referral struct {
	seq     uint32
	outcome chan int
}

// Transfer asks the peer to put the caller through (RFC 3515), and follows its reports.
func (c *call) Transfer(ctx context.Context, number string) error {
	return c.TransferWithin(ctx, number, c.server.ringTime)
}

// TransferWithin is Transfer, with its own time to ring.
func (c *call) TransferWithin(ctx context.Context, number string, ring time.Duration) error {
	if err := c.stream.Err(); err != nil {
		return err
	}
	user := digits.Number(number)
	if user == "" && len(number) < 7 && strings.Trim(number, "0123456789") == "" { // An extension.
		user = number
	}
	if user == "" {
		return errors.New("the number to transfer to is neither a phone number nor an extension")
	}
	ref := &referral{outcome: make(chan int, 1)}
	c.mu.Lock()
	busy, peer := c.referral != nil, c.flow.Remote
	if !busy {
		c.referral = ref
	}
	c.mu.Unlock()
	if busy {
		return errors.New("a transfer is ringing already")
	}
	c.stream.Deafen(true)
	defer func() {
		c.stream.Deafen(false)
		c.mu.Lock()
		defer c.mu.Unlock()
		c.referral = nil
	}()

	// The number is to be dialled in the peer's domain.
	to := sipgo.Uri{Scheme: "sip", User: user, Host: c.remote.Address.Host, Port: c.remote.Address.Port}
	if c.server.pbx.has(peer.Addr()) {
		to.Host, to.Port = c.server.pbx.uri.Host, c.server.pbx.uri.Port
	} else if to.Host == "" || strings.HasSuffix(strings.ToLower(to.Host), ".invalid") {
		to.Host, to.Port = peer.Addr().String(), int(peer.Port())
	}
	ringing, cancel := context.WithTimeout(ctx, ring)
	defer cancel()
	res, err := c.request(ringing, sipgo.REFER, func(seq uint32) { ref.seq = seq },
		"Refer-To", angled(to), "Referred-By", angled(c.local.Address))
	status := 0
	switch {
	case err == nil && res.IsSuccess():
		select {
		case status = <-ref.outcome:
		case <-c.stream.Done():
		case <-ringing.Done():
		}
	case err == nil:
		status = res.StatusCode
	}
	if status == 0 && len(ref.outcome) > 0 {
		status = <-ref.outcome
	}
	switch ended := c.stream.Err(); {
	case status/100 == 2, status == 0 && err == nil && errors.Is(ended, errHungUp): // Many peers take the call and report nothing.
		return nil
	case ended != nil:
		return ended
	case ctx.Err() != nil:
		return ctx.Err()
	case status != 0:
		return fmt.Errorf("%w: SIP status %d", telephony.ErrNoAnswer, status)
	case err != nil:
		return fmt.Errorf("%w: %w", telephony.ErrNoAnswer, err)
	}
	return fmt.Errorf("%w: it rang out", telephony.ErrNoAnswer)
}

// notified takes a report on a REFER.
func (c *call) notified(r *transport.Request) {
	event := tokens(transport.Header(r, "Event", "o"))
	line := strings.Fields(string(r.Body()))
	if len(event) == 0 || event[0] != "refer" || len(line) < 2 {
		return
	}
	status, _ := strconv.Atoi(line[1])
	c.mu.Lock()
	defer c.mu.Unlock()
	switch ref := c.referral; {
	case status < 200:
	case ref == nil:
		// A REFER cannot be called off, so the staff may answer after we have given up.
		if status < 300 && c.localSeq > 0 {
			c.stream.End(errFinished)
		}
	case status >= 300 && len(event) > 1 && strings.HasPrefix(event[1], "id=") && event[1] != fmt.Sprint("id=", ref.seq):
		// An earlier transfer has failed at last.
	case len(ref.outcome) == 0:
		ref.outcome <- status
	}
}
