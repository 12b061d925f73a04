package media

import (
	"net/netip"
	"time"
)

// settle is how long a source must be quiet before its equal may replace it.
const settle = 500 * time.Millisecond

// claim is how good a source's claim is to be the caller.
type claim int

const (
	stranger claim = iota
	vouched        // An admitted address.
	sameHost       // The signalling's or the description's address, on another port.
	declared       // Just what the description says.
)

// path decides whose packets are heard, and where ours go (symmetric RTP).
type path struct {
	declared netip.AddrPort
	peer     netip.Addr

	// source is whose packets are heard, and to is where ours go. Either may be unset.
	source, to netip.AddrPort
	claim      claim
	heard      time.Time

	// former is the source before the description changed. Its last packets must
	// not draw ours back. A zero formerUntil is for ever.
	former      netip.AddrPort
	formerUntil time.Time
}

// sharedSpace is the carriers' own private range (RFC 6598).
var sharedSpace = netip.MustParsePrefix("100.64.0.0/10")

func public(ip netip.Addr) bool {
	return ip.IsGlobalUnicast() && !ip.IsPrivate() && !sharedSpace.Contains(ip)
}

// declare takes the address of a description. A private one may mean nothing on
// our network, so unless it is the peer's or admitted, nothing is sent to it unasked.
func (p *path) declare(address netip.AddrPort, peer netip.Addr, admitted bool, now time.Time) {
	if p.peer = peer; address == p.declared {
		return
	}
	p.former, p.formerUntil = p.source, time.Time{}
	if p.source != p.declared { // Behind a NAT, the same source may serve the new address.
		p.formerUntil = now.Add(settle)
	}
	p.declared, p.source, p.to, p.claim = address, netip.AddrPort{}, netip.AddrPort{}, stranger
	if address.Addr() == peer || admitted || public(address.Addr()) {
		p.to = address
	}
}

// hears reports whether a well-formed packet is the caller's, and follows it.
func (p *path) hears(from netip.AddrPort, admitted bool, now time.Time) bool {
	c := stranger
	switch {
	case from == p.declared:
		c = declared
	case from.Addr() == p.declared.Addr() || from.Addr() == p.peer:
		c = sameHost
	case admitted:
		c = vouched
	}
	switch quiet := now.Sub(p.heard) >= settle; {
	case from == p.source:
	case c != declared && from == p.former && (p.formerUntil.IsZero() || now.Before(p.formerUntil)):
		return !p.source.IsValid()
	case c > p.claim, quiet && c >= sameHost:
		p.source, p.to, p.claim = from, from, c
	default:
		return false
	}
	p.heard = now
	return true
}
