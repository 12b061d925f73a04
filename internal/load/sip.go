package load

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"os"
	"regexp"
	"strconv"
	"time"

	"github.com/emiago/sipgo/sip"
	"github.com/pion/rtp"

	"voiced/internal/audio"
)

// resendAfter is SIP's T1: the wait before a request over UDP is sent again.
const resendAfter = 500 * time.Millisecond

// sipLine is a call over UDP, in plain mu-law. It takes only a port from the
// server's answer, so no Contact or SDP can send it to another host.
type sipLine struct {
	*call
	signalling, media *net.UDPConn
	id                string
	// remote is the To header, with the server's tag once it has one.
	uri, remote string
	peer        netip.AddrPort // of the audio

	header rtp.Header
	packet [12 + audio.FrameBytes]byte
}

var audioPort = regexp.MustCompile(`(?m)^m=audio (\d+) `)

// overSIP makes a call, and returns when it is over.
func (c *call) overSIP(ctx context.Context) error {
	conn, err := new(net.Dialer).DialContext(ctx, "udp", c.run.cfg.Target.SIP)
	if err != nil {
		return err
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	l := &sipLine{call: c, signalling: conn.(*net.UDPConn), id: rand.Text(), uri: fmt.Sprintf("sip:%s@%s", c.to, conn.RemoteAddr())}
	l.remote = "<" + l.uri + ">"
	if l.media, err = net.ListenUDP("udp", &net.UDPAddr{IP: conn.LocalAddr().(*net.UDPAddr).IP}); err != nil {
		return err
	}
	defer l.media.Close()

	answer, err := l.invite()
	if err != nil {
		return err
	}
	switch code := answer.StatusCode; {
	case code == sip.StatusServiceUnavailable || code == sip.StatusBusyHere:
		c.refused = true
		return nil
	case code >= 300:
		return fmt.Errorf("the INVITE got %d %s", code, answer.Reason)
	}
	port := audioPort.FindSubmatch(answer.Body())
	if port == nil {
		l.request(sip.BYE, 2, "bye", "")
		return errors.New("the answer to the INVITE has no audio")
	}
	n, _ := strconv.ParseUint(string(port[1]), 10, 16) // it is digits
	l.peer = netip.AddrPortFrom(l.signalling.RemoteAddr().(*net.UDPAddr).AddrPort().Addr().Unmap(), uint16(n))
	l.header = rtp.Header{Version: 2, SSRC: uint32(n)}
	go l.readAudio()
	c.connect(l)
	l.serve()
	c.disconnect()
	return nil
}

// request leaves a failed write to fail the next read.
func (l *sipLine) request(method sip.RequestMethod, seq int, branch, sdp string) {
	local, contentType := l.signalling.LocalAddr(), ""
	if sdp != "" {
		contentType = "Content-Type: application/sdp\r\n"
	}
	_, _ = fmt.Fprintf(l.signalling, "%[1]s %[2]s SIP/2.0\r\nVia: SIP/2.0/UDP %[3]s;branch=z9hG4bK%[4]s%[5]s\r\nMax-Forwards: 70\r\n"+
		"From: <sip:%[6]s@%[3]s>;tag=%[4]s\r\nTo: %[7]s\r\nCall-ID: %[4]s\r\nCSeq: %[8]d %[1]s\r\nContact: <sip:%[6]s@%[3]s>\r\n%[9]sContent-Length: %[10]d\r\n\r\n%[11]s",
		method, l.uri, local, l.id, branch, l.from, l.remote, seq, contentType, len(sdp), sdp)
}

func (l *sipLine) receive() (sip.Message, error) {
	data := make([]byte, 4096)
	n, err := l.signalling.Read(data)
	if err != nil {
		return nil, err
	}
	m, err := sip.ParseMessage(data[:n])
	if err == nil && (m.To() == nil || m.CSeq() == nil) {
		err = errors.New("a SIP message lacks To or CSeq")
	}
	return m, err
}

// invite returns the final answer, which it has acknowledged.
func (l *sipLine) invite() (*sip.Response, error) {
	local, family := l.media.LocalAddr().(*net.UDPAddr), "IP4"
	if local.IP.To4() == nil {
		family = "IP6"
	}
	sdp := fmt.Sprintf("v=0\r\no=- 1 1 IN %[1]s %[2]s\r\ns=-\r\nc=IN %[1]s %[2]s\r\nt=0 0\r\nm=audio %[3]d RTP/AVP 0\r\na=rtpmap:0 PCMU/8000\r\na=ptime:20\r\n", family, local.IP, local.Port)
	for range giveUp / resendAfter {
		l.request(sip.INVITE, 1, "invite", sdp)
		_ = l.signalling.SetReadDeadline(time.Now().Add(resendAfter))
		for {
			m, err := l.receive()
			if errors.Is(err, os.ErrDeadlineExceeded) {
				break
			} else if err != nil {
				return nil, err
			}
			if answer, ok := m.(*sip.Response); ok && !answer.IsProvisional() {
				l.remote = answer.To().Value()
				l.acknowledge(answer)
				return answer, l.signalling.SetReadDeadline(time.Time{})
			}
		}
	}
	return nil, errors.New("the INVITE was not answered")
}

// acknowledge ends a refusal's transaction, or starts the one that confirms a call.
func (l *sipLine) acknowledge(answer *sip.Response) {
	if answer.IsSuccess() {
		l.request(sip.ACK, 1, "ack", "")
	} else {
		l.request(sip.ACK, 1, "invite", "")
	}
}

// serve answers the server until either side's BYE is done with.
func (l *sipLine) serve() {
	for {
		m, err := l.receive()
		if err != nil {
			return
		}
		request, isRequest := m.(*sip.Request)
		switch method := m.CSeq().MethodName; {
		case method == sip.BYE && !isRequest:
			return
		case !isRequest:
			l.acknowledge(m.(*sip.Response)) // our ACK was lost
		case method == sip.BYE:
			l.respond(request, sip.StatusOK, "OK")
			return
		case method == sip.REFER:
			l.toStaff = true
			l.respond(request, sip.StatusGlobalDecline, "Decline")
			l.hangUp()
		case method != sip.ACK:
			l.respond(request, sip.StatusNotImplemented, "Not Implemented")
		}
	}
}

func (l *sipLine) respond(to *sip.Request, code int, reason string) {
	_, _ = l.signalling.Write([]byte(sip.NewResponseFromRequest(to, code, reason, nil).String()))
}

// send implements line.
func (l *sipLine) send(_ time.Duration, frame []byte) error {
	l.header.SequenceNumber++
	l.header.Timestamp += audio.FrameBytes
	n, err := l.header.MarshalTo(l.packet[:])
	if err == nil {
		_, err = l.media.WriteToUDPAddrPort(append(l.packet[:n], frame...), l.peer)
	}
	return err
}

// hangUp implements line. A BYE that is lost leaves the call to the server's timeout.
func (l *sipLine) hangUp() {
	l.request(sip.BYE, 2, "bye", "")
	_ = l.signalling.SetReadDeadline(time.Now().Add(2 * resendAfter))
}

// readAudio plays packets as they come. It skips silent ones, as a jitter
// buffer that adapts would, or each late packet would delay all after it.
func (l *sipLine) readAudio() {
	var data [1500]byte
	var packet rtp.Packet
	for {
		n, err := l.media.Read(data[:])
		if err != nil {
			return
		}
		if now := l.run.clock.now(); packet.Unmarshal(data[:n]) == nil && packet.PayloadType == 0 && loud(packet.Payload) {
			l.mu.Lock()
			l.ear.play(now, packet.Payload)
			l.mu.Unlock()
		}
	}
}
