package transport

import (
	"net"
	"net/netip"
	"time"

	sipgo "github.com/emiago/sipgo/sip"
)

const (
	writeTimeout = 5 * time.Second
	// The keep-alives of RFC 5626.
	ping, pong = "\r\n\r\n", "\r\n"
)

// Flow is the way to one peer: a connection, or an address on the UDP socket.
type Flow struct {
	Transport string
	Remote    netip.AddrPort

	endpoint *Endpoint
	conn     net.Conn // Nil for UDP.
	broken   chan struct{}
}

// Broken is closed once a connection is. For UDP it never is.
func (f *Flow) Broken() <-chan struct{} { return f.broken }

// Local returns this machine's address on the way to the peer, and the port that listens.
func (f *Flow) Local() netip.AddrPort {
	local := f.endpoint.Addr(f.Transport)
	if f.conn != nil {
		return netip.AddrPortFrom(addrOf(f.conn.LocalAddr()).Addr(), local.Port())
	}
	if local.Addr().IsUnspecified() {
		// This asks the routing table, and sends nothing.
		if probe, err := net.DialUDP("udp", nil, net.UDPAddrFromAddrPort(f.Remote)); err == nil {
			defer probe.Close()
			return netip.AddrPortFrom(probe.LocalAddr().(*net.UDPAddr).AddrPort().Addr().Unmap(), local.Port())
		}
	}
	return local
}

// Send sends a message outside any transaction.
func (f *Flow) Send(msg sipgo.Message) error { return f.write(msg.String()) }

// Ping keeps the flow open through a NAT.
func (f *Flow) Ping() { _ = f.write(ping) }

// Close closes a connection.
func (f *Flow) Close() {
	if f.conn != nil {
		_ = f.conn.Close()
	}
}

func (f *Flow) write(data string) (err error) {
	if f.conn == nil {
		_, err = f.endpoint.udp.WriteToUDPAddrPort([]byte(data), f.Remote)
		return err
	}
	_ = f.conn.SetWriteDeadline(time.Now().Add(writeTimeout))
	if _, err = f.conn.Write([]byte(data)); err != nil {
		f.Close() // Half a message may have gone.
	}
	return err
}

// lent is a Flow for a transaction, which is not to close it.
type lent struct{ *Flow }

func (l lent) WriteMsg(msg sipgo.Message) error { return l.Send(msg) }
func (l lent) LocalAddr() net.Addr              { return l.endpoint.udp.LocalAddr() }
func (lent) Ref(int) int                        { return 1 }
func (lent) TryClose() (int, error)             { return 1, nil }
func (lent) Close() error                       { return nil }
