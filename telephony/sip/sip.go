// Package sip answers calls from a SIP trunk or a PBX, with no media server in
// front. Each of its lines is a telephony.Transferer.
package sip

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/netip"
	"sync"
	"sync/atomic"
	"time"

	"github.com/nyaruka/phonenumbers"

	"voiced/telephony"
	"voiced/telephony/sip/internal/transport"
)

// Config is what a Server needs. With no Allow, Password or Register it admits nobody.
type Config struct {
	// Listen is the host:port for UDP and TCP.
	Listen string
	// ListenTLS, if set, is the host:port for TLS, with the certificate in TLS.
	ListenTLS string
	// TLS is also for connections that the server makes.
	TLS *tls.Config
	// PublicAddress is the IP address or name that peers reach this machine at,
	// if that is not its own. A name is looked up once.
	PublicAddress string
	// MinPort and MaxPort bound the UDP ports for audio, by default 10000 to 19999.
	// A call takes one even port.
	MinPort, MaxPort uint16
	// RequireSRTP refuses calls whose audio would not be encrypted.
	RequireSRTP bool
	// MediaTimeout ends a call on which no audio arrives. The default is 30 s.
	MediaTimeout time.Duration

	// Allow lists the addresses whose calls are admitted.
	Allow []netip.Prefix
	// Username and Password admit a call from any address, by digest.
	Username, Password string
	// Register, if its URI is set, is an extension to be. Its PBX is admitted.
	Register Registration

	// Branch, if set, takes the PBX's calls, or with no Register every call.
	Branch string
	// Country is the ISO code by which national numbers are read. The default is US.
	Country string

	// Handler runs each call.
	Handler telephony.Handler
	// Admit, if set, may turn a call away before it is answered: with 404 for
	// telephony.ErrNoBranch, 486 for telephony.ErrLoop, and otherwise 503.
	Admit func(context.Context, telephony.Info) error
	// Ready, if set, has OPTIONS answered with 503 while it fails. It must not wait.
	Ready func() error
	// Logger defaults to slog.Default.
	Logger *slog.Logger
}

// Server answers calls.
type Server struct {
	cfg      Config
	log      *slog.Logger
	endpoint *transport.Endpoint
	publicIP netip.Addr
	nonceKey []byte
	pbx      *pbx // Nil with no Register.
	ringTime time.Duration
	// warned is when a refusal was last logged, in Unix seconds.
	warned atomic.Int64

	ctx     context.Context // Serve's.
	running sync.WaitGroup
	mu      sync.Mutex
	calls   map[dialogID]*call
}

// Listen checks cfg and binds its addresses. Serve or Close must follow.
func Listen(ctx context.Context, cfg Config) (_ *Server, err error) {
	cfg.MinPort, cfg.MaxPort = cmp.Or(cfg.MinPort, 10000), cmp.Or(cfg.MaxPort, 19999)
	cfg.MediaTimeout, cfg.Country = cmp.Or(cfg.MediaTimeout, 30*time.Second), cmp.Or(cfg.Country, "US")
	switch {
	case cfg.Handler == nil || cfg.Listen == "":
		return nil, errors.New("sip: Handler and Listen are required")
	case cfg.MinPort > cfg.MaxPort&^1:
		return nil, errors.New("sip: there is no even port from MinPort to MaxPort")
	case (cfg.Username == "") != (cfg.Password == ""):
		return nil, errors.New("sip: Username and Password go together")
	case phonenumbers.GetCountryCodeForRegion(cfg.Country) == 0:
		return nil, fmt.Errorf("sip: %q is not a country's code", cfg.Country)
	}
	s := &Server{
		cfg: cfg, log: cmp.Or(cfg.Logger, slog.Default()), nonceKey: []byte(rand.Text()),
		ringTime: telephony.RingTime, calls: map[dialogID]*call{},
	}
	if cfg.Register.URI != "" {
		if s.pbx, err = newPBX(s, cfg.Register); err != nil {
			return nil, err
		}
	}
	if cfg.PublicAddress != "" {
		ips, err := lookUp(ctx, cfg.PublicAddress)
		if err != nil {
			return nil, fmt.Errorf("the public address: %w", err)
		}
		s.publicIP = ips[0]
	}
	s.endpoint, err = transport.Listen(transport.Config{
		Listen: cfg.Listen, ListenTLS: cfg.ListenTLS, TLS: cfg.TLS, Known: s.known, Handle: s.handle, Log: s.log,
	})
	if err != nil {
		return nil, err
	}
	return s, nil
}

// Addr is where UDP and TCP listen.
func (s *Server) Addr() netip.AddrPort { return s.endpoint.Addr(transport.UDP) }

// Serve answers calls until ctx ends, which is also the handlers' context. It then
// answers 503, waits for the handlers, and closes the server.
func (s *Server) Serve(ctx context.Context) {
	s.ctx = ctx
	s.endpoint.Start()
	if s.pbx != nil {
		s.running.Go(func() { s.pbx.stayRegistered(ctx) })
	}
	<-ctx.Done()
	s.mu.Lock() // A call that saw ctx alive under the lock has been counted.
	s.log.Debug("SIP is stopping", "calls", len(s.calls))
	s.mu.Unlock()
	s.running.Wait()
	s.Close()
}

// Close lets go of the addresses. It is safe to repeat.
func (s *Server) Close() { s.endpoint.Close() }

// lookUp returns a host's addresses, IPv4 first.
func lookUp(ctx context.Context, host string) (ips []netip.Addr, err error) {
	found, err := net.DefaultResolver.LookupNetIP(ctx, "ip", host)
	for _, v4 := range []bool{true, false} {
		for _, ip := range found {
			if ip = ip.Unmap(); ip.Is4() == v4 {
				ips = append(ips, ip)
			}
		}
	}
	return ips, err
}
