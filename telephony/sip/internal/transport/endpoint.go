// Package transport carries SIP messages over UDP, TCP and TLS.
//
// The parser and the transactions' state machines are sipgo's. The sockets are
// not, because sipgo's own layer cannot recover from a panic, keeps state for
// every stranger, logs whole messages, and dials what a header tells it to.
package transport

import (
	"context"
	"crypto/tls"
	"errors"
	"io"
	"log/slog"
	"net"
	"net/netip"
	"runtime/debug"
	"sync"
	"time"

	sipgo "github.com/emiago/sipgo/sip"
)

// The transports, as a Via header names them.
const (
	UDP = "UDP"
	TCP = "TCP"
	TLS = "TLS"
)

const (
	// A stranger is a connection that no admitted request has come on.
	maxStrangers = 256
	strangerTime = 30 * time.Second
	maxMessage   = 65535
)

// Config is what an Endpoint needs.
type Config struct {
	// Listen is for UDP and TCP. ListenTLS may be empty.
	Listen, ListenTLS string
	TLS               *tls.Config
	// Known reports whether an address is admitted without a password.
	Known func(netip.Addr) bool
	// Handle is given the requests of a socket in order, so it must not wait.
	Handle func(*Request)
	Log    *slog.Logger
}

// Endpoint is a set of sockets, and the transactions on them.
type Endpoint struct {
	cfg      Config
	udp      *net.UDPConn
	tcp, tls net.Listener
	readers  sync.WaitGroup

	mu        sync.Mutex
	closed    bool
	streams   map[*Flow]struct{}
	strangers map[*Flow]struct{}
	incoming  map[string]*Request
	outgoing  map[string]*sipgo.ClientTx
}

// Listen binds the sockets. Nothing is read before Start.
func Listen(cfg Config) (e *Endpoint, err error) {
	e = &Endpoint{
		cfg: cfg, streams: map[*Flow]struct{}{}, strangers: map[*Flow]struct{}{},
		incoming: map[string]*Request{}, outgoing: map[string]*sipgo.ClientTx{},
	}
	for range 10 { // With port 0, the port that TCP is given may be taken for UDP.
		if e.tcp, err = net.Listen("tcp", cfg.Listen); err != nil {
			return nil, err
		}
		if e.udp, err = net.ListenUDP("udp", net.UDPAddrFromAddrPort(e.Addr(TCP))); err == nil {
			break
		}
		_ = e.tcp.Close()
	}
	if err == nil && cfg.ListenTLS != "" {
		if e.tls, err = tls.Listen("tcp", cfg.ListenTLS, cfg.TLS); err != nil {
			e.Close()
		}
	}
	if err != nil {
		return nil, err
	}
	return e, nil
}

// Addr returns where a transport listens. Without a TLS listener, that is where TCP does.
func (e *Endpoint) Addr(transport string) netip.AddrPort {
	if transport == TLS && e.tls != nil {
		return addrOf(e.tls.Addr())
	}
	return addrOf(e.tcp.Addr())
}

func addrOf(a net.Addr) netip.AddrPort { return Unmap(a.(*net.TCPAddr).AddrPort()) }

// Unmap gives an IPv4 address its own form, which a dual-stack socket does not.
func Unmap(a netip.AddrPort) netip.AddrPort { return netip.AddrPortFrom(a.Addr().Unmap(), a.Port()) }

// Start reads until Close.
func (e *Endpoint) Start() {
	e.readers.Go(e.readDatagrams)
	e.readers.Go(func() { e.accept(e.tcp, TCP) })
	if e.tls != nil {
		e.readers.Go(func() { e.accept(e.tls, TLS) })
	}
}

// Close closes every socket, and waits for their readers. It is safe to repeat.
func (e *Endpoint) Close() {
	e.mu.Lock()
	e.closed = true
	sockets := []io.Closer{e.udp, e.tcp}
	if e.tls != nil {
		sockets = append(sockets, e.tls)
	}
	for f := range e.streams {
		sockets = append(sockets, f.conn)
	}
	e.mu.Unlock()
	for _, s := range sockets {
		_ = s.Close()
	}
	e.readers.Wait()
	e.endTransactions()
}

func (e *Endpoint) readDatagrams() {
	buf := make([]byte, maxMessage)
	for {
		n, from, err := e.udp.ReadFromUDPAddrPort(buf)
		if errors.Is(err, net.ErrClosed) {
			return
		} else if err == nil {
			e.datagram(buf[:n], Unmap(from))
		}
	}
}

func (e *Endpoint) datagram(data []byte, from netip.AddrPort) {
	defer e.survive()
	if msg, err := sipgo.ParseMessage(data); err == nil {
		e.receive(msg, &Flow{endpoint: e, Transport: UDP, Remote: from})
	}
}

func (e *Endpoint) survive() {
	if fault := recover(); fault != nil {
		e.cfg.Log.Error("a SIP message caused a panic", "panic", fault, "stack", string(debug.Stack()))
	}
}

func (e *Endpoint) accept(listener net.Listener, transport string) {
	for {
		conn, err := listener.Accept()
		if errors.Is(err, net.ErrClosed) {
			return
		} else if err != nil { // Out of files, most likely.
			time.Sleep(100 * time.Millisecond)
			continue
		}
		e.adopt(conn, transport, e.cfg.Known(addrOf(conn.RemoteAddr()).Addr()))
	}
}

// Dial returns a flow to an address. TLS checks that its certificate is for name.
func (e *Endpoint) Dial(ctx context.Context, transport string, to netip.AddrPort, name string) (*Flow, error) {
	if transport == UDP {
		return &Flow{endpoint: e, Transport: UDP, Remote: to}, nil
	}
	dialer := &net.Dialer{}
	if local := e.Addr(transport).Addr(); !local.IsUnspecified() {
		dialer.LocalAddr = net.TCPAddrFromAddrPort(netip.AddrPortFrom(local, 0))
	}
	dial := dialer.DialContext
	if transport == TLS {
		config := &tls.Config{}
		if e.cfg.TLS != nil {
			config = e.cfg.TLS.Clone()
		}
		config.ServerName = name
		dial = (&tls.Dialer{NetDialer: dialer, Config: config}).DialContext
	}
	conn, err := dial(ctx, "tcp", to.String())
	if err != nil {
		return nil, err
	}
	if f := e.adopt(conn, transport, true); f != nil {
		return f, nil
	}
	return nil, net.ErrClosed
}

// adopt reads a connection, or closes it and returns nil.
func (e *Endpoint) adopt(conn net.Conn, transport string, known bool) *Flow {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.closed || !known && len(e.strangers) >= maxStrangers {
		_ = conn.Close()
		return nil
	}
	f := &Flow{endpoint: e, Transport: transport, Remote: addrOf(conn.RemoteAddr()), conn: conn, broken: make(chan struct{})}
	e.streams[f] = struct{}{}
	if !known {
		e.strangers[f] = struct{}{}
		_ = conn.SetDeadline(time.Now().Add(strangerTime))
	}
	e.readers.Go(func() {
		e.readStream(f)
		_ = conn.Close()
		close(f.broken)
		e.mu.Lock()
		defer e.mu.Unlock()
		delete(e.streams, f)
		delete(e.strangers, f)
	})
	return f
}

// readStream returns at the first malformed message, since the next cannot be found.
func (e *Endpoint) readStream(f *Flow) {
	defer e.survive()
	parser, buf := sipgo.NewParser().NewSIPStream(), make([]byte, 4096)
	for between := true; ; {
		n, err := f.conn.Read(buf)
		if err != nil {
			return
		}
		if data := string(buf[:n]); between && (data == ping || data == pong) {
			if data == ping {
				_ = f.write(pong)
			}
			continue
		}
		err = parser.ParseSIPStream(buf[:n], func(msg sipgo.Message) {
			defer e.survive()
			e.receive(msg, f)
		})
		if between = err == nil; !between && !errors.Is(err, sipgo.ErrParseSipPartial) {
			return
		}
	}
}
