package sip

import (
	"net/netip"
	"time"

	"voiced/telephony/sip/internal/transport"
)

func (s *Server) SetRingTime(d time.Duration) { s.ringTime = d }

func (s *Server) TLSAddr() netip.AddrPort { return s.endpoint.Addr(transport.TLS) }

func (s *Server) Calls() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.calls)
}
