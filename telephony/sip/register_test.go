package sip_test

import (
	"crypto/tls"
	"fmt"
	"net"
	"testing"

	sipgo "github.com/emiago/sipgo/sip"
	"github.com/icholy/digest"

	"voiced/telephony/internal/linetest"
	"voiced/telephony/sip"
)

func extension(t *testing.T, uri string) *server {
	return serve(t, nobody, func(c *sip.Config) {
		c.Branch, c.Register = "harbour", sip.Registration{URI: uri, Username: "login", Password: "secret"}
	})
}

// challenge has the next REGISTER sent again, and checks its password.
func (p *peer) challenge() *sipgo.Request {
	p.t.Helper()
	asked := &digest.Challenge{Realm: "pbx", Nonce: "n"}
	first := p.request(sipgo.REGISTER)
	p.reply(first, 401, "WWW-Authenticate: "+asked.String())
	second := p.request(sipgo.REGISTER)
	want, err := digest.Digest(asked, digest.Options{Method: "REGISTER", URI: second.Recipient.String(), Username: "login", Password: "secret"})
	must(p.t, err)
	if got := header(second, "Authorization"); got != want.String() || second.CSeq().SeqNo != first.CSeq().SeqNo+1 {
		p.t.Fatalf("after %s came %s", first, second)
	}
	return second
}

// towards is a UDP socket that writes to one address.
type towards struct {
	*net.UDPConn
	s *server
}

func (c towards) Write(b []byte) (int, error) { return c.WriteToUDPAddrPort(b, c.s.Addr()) }

func TestAnExtensionStaysRegisteredAndTakesItsCalls(t *testing.T) {
	t.Parallel()
	conn, err := net.ListenUDP("udp", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1)})
	must(t, err)
	s := extension(t, fmt.Sprint("sip:101@", conn.LocalAddr()))
	pbx := newPeer(t, towards{conn, s}, "udp")

	pbx.reply(pbx.request(sipgo.REGISTER), 503)
	pbx.reply(pbx.challenge(), 423, "Min-Expires: 600")
	register := pbx.challenge()
	contact := fmt.Sprintf("Contact: <sip:101@%s>", s.Addr())
	wantText(t, register.String(), "Expires: 600\r\n", contact)
	pbx.reply(register, 200, contact+";expires=1")
	pbx.reply(pbx.challenge(), 200, contact+";expires=600")

	c := &call{peer: pbx, handset: newHandset(t, "127.0.0.1", pcmu)}
	pbx.uri = "sip:101@" + s.Addr().String()
	c.take(pbx.do(200, "INVITE", c.sdp()))
	if c.line = linetest.Receive(t, s.lines); c.line.Info().Branch != "harbour" || c.line.Info().To != dialled {
		t.Errorf("the call is %+v", c.line.Info())
	}
	c.line.wantAudio(c.handset)

	elsewhere, err := net.DialUDP("udp", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 2)}, net.UDPAddrFromAddrPort(s.Addr()))
	must(t, err)
	newPeer(t, elsewhere, "udp").do(403, "INVITE", offer)

	s.stop()
	leave := pbx.request(sipgo.REGISTER)
	wantText(t, leave.String(), "Expires: 0\r\n", contact)
	pbx.reply(leave, 200)
}

func TestAnExtensionConnectsAgain(t *testing.T) {
	t.Parallel()
	listener, err := tls.Listen("tcp", anyPort, certificates())
	must(t, err)
	defer listener.Close()
	extension(t, fmt.Sprintf("sip:101@%s;transport=tls", listener.Addr()))
	for range 2 {
		conn, err := listener.Accept()
		must(t, err)
		pbx := newPeer(t, conn, "tls")
		pbx.reply(pbx.challenge(), 200)
		pbx.do(200, "OPTIONS", "")
		must(t, conn.Close())
	}
}
