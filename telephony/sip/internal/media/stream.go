// Package media is the audio of one SIP call: its description (SDP), its packets
// (RTP and SRTP), and the events and playback of a telephony.Line.
package media

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"net/netip"
	"runtime/debug"
	"sync"
	"syscall"
	"time"

	"github.com/pion/rtp"
	"github.com/pion/srtp/v3"

	"voiced/telephony"
)

const (
	maxHold = 10 * time.Minute
	// backlog is how many events may wait for the handler: 30 s of audio, and as many others again.
	backlog = 3000
)

// ErrTimeout ends a stream on which nothing arrives.
var ErrTimeout = errors.New("no audio arrived")

// Config is what a Stream needs.
type Config struct {
	// IP is the address to bind, and the ports are the range to choose an even one from.
	IP               netip.Addr
	MinPort, MaxPort uint16
	Timeout          time.Duration
	MustEncrypt      bool
	// Admitted reports whether an address is trusted with the audio of any call.
	Admitted func(netip.Addr) bool
}

// Stream is one call's audio, both ways. Its methods are safe for concurrent use.
type Stream struct {
	cfg     Config
	conn    *net.UDPConn
	port    uint16
	life    context.Context
	end     context.CancelCauseFunc
	workers sync.WaitGroup
	events  chan telephony.Event

	mu               sync.Mutex
	closed           bool
	terms            terms
	offeredKeys      uint8
	session, version uint32
	described        string
	secret           secret
	encrypt, decrypt *srtp.Context
	path             path
	held, deaf       bool
	lastSign         time.Time
	in               hearing
	out              playout
}

// Open binds a port. Close must follow.
func Open(cfg Config) (*Stream, error) {
	conn, port, err := bind(cfg)
	if err != nil {
		return nil, err
	}
	s := &Stream{
		cfg: cfg, conn: conn, port: port, events: make(chan telephony.Event, backlog),
		offeredKeys: noType, session: rand.Uint32() >> 1, secret: newSecret(),
	}
	s.life, s.end = context.WithCancelCause(context.Background())
	s.in.jitter.deliver = s.inOrder
	// A low first number keeps SRTP's roll-over far from the first packets.
	s.out.header = rtp.Header{Version: 2, SSRC: rand.Uint32(), Timestamp: rand.Uint32(), SequenceNumber: rand.N[uint16](1 << 14)}
	s.out.packet = make([]byte, 256)
	return s, nil
}

// bind starts at random, so that a port is hard to guess and is not reused at once.
func bind(cfg Config) (*net.UDPConn, uint16, error) {
	first := (int(cfg.MinPort) + 1) / 2
	count := int(cfg.MaxPort)/2 - first + 1
	for i, start := 0, rand.IntN(count); i < count; i++ {
		port := uint16(2 * (first + (start+i)%count))
		conn, err := net.ListenUDP("udp", net.UDPAddrFromAddrPort(netip.AddrPortFrom(cfg.IP, port)))
		if !errors.Is(err, syscall.EADDRINUSE) {
			return conn, port, err
		}
	}
	return nil, 0, fmt.Errorf("every RTP port from %d to %d is taken", cfg.MinPort, cfg.MaxPort)
}

// Start begins the audio, once Answer or Accept has succeeded.
func (s *Stream) Start() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.lastSign = time.Now()
	for _, work := range []func(){s.listen, s.speak} {
		s.workers.Go(func() {
			defer func() {
				if fault := recover(); fault != nil {
					s.End(fmt.Errorf("panic: %v\n%s", fault, debug.Stack()))
				}
			}()
			work()
		})
	}
}

// Events is telephony.Line's. Close closes it.
func (s *Stream) Events() <-chan telephony.Event { return s.events }

// emit never waits. A handler that is far behind loses audio before all else.
func (s *Stream) emit(e telephony.Event) {
	if s.closed || e.Kind == telephony.Audio && len(s.events) >= backlog/2 {
		return
	}
	select {
	case s.events <- e:
	default:
		s.End(errors.New("the line's events were not read"))
	}
}

// Deafen drops the caller's audio and keys while it is on, and waits for them without limit.
func (s *Stream) Deafen(on bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.deaf = on
}

// End stops the audio. The first cause is kept.
func (s *Stream) End(cause error) { s.end(cause) }

// Done is closed by End.
func (s *Stream) Done() <-chan struct{} { return s.life.Done() }

// Err returns the cause of the end, or nil before it.
func (s *Stream) Err() error { return context.Cause(s.life) }

// Close lets go of the port. It is safe to repeat.
func (s *Stream) Close() {
	s.End(net.ErrClosed)
	s.workers.Wait()
	_ = s.conn.Close()
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.closed {
		s.in.jitter.flush()
		s.closed = true
		close(s.events)
	}
}
