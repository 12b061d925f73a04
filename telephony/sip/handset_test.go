package sip_test

import (
	"bytes"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	sipgo "github.com/emiago/sipgo/sip"
	"github.com/pion/rtp"
	"github.com/pion/srtp/v3"

	"voiced/internal/audio"
	"voiced/internal/phone"
	"voiced/telephony"
	"voiced/telephony/internal/linetest"
)

const (
	pcmu, pcma = 0, 8
	keysType   = 96
)

// handset is the audio of a caller.
type handset struct {
	t      testing.TB
	conn   *net.UDPConn
	server netip.AddrPort
	codec  uint8
	key    []byte // Nil for plain RTP.
	header rtp.Header
	out    *srtp.Context
	echo   chan struct{}

	mu      sync.Mutex
	in      *srtp.Context
	heard   []byte // Less its silence.
	packets int
}

func newHandset(t testing.TB, ip string, codec uint8) *handset {
	conn, err := net.ListenUDP("udp", &net.UDPAddr{IP: net.ParseIP(ip)})
	must(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	h := &handset{t: t, conn: conn, codec: codec, echo: make(chan struct{})}
	h.header = rtp.Header{Version: 2, SSRC: uint32(h.addr().Port()), SequenceNumber: 65530}
	go h.listen()
	return h
}

func (h *handset) addr() netip.AddrPort { return h.conn.LocalAddr().(*net.UDPAddr).AddrPort() }

func (h *handset) listen() {
	buf := make([]byte, 1500)
	for {
		n, err := h.conn.Read(buf)
		if err != nil {
			return
		} else if n == 1 {
			h.echo <- struct{}{}
			continue
		}
		h.mu.Lock()
		h.packets++
		data, p := buf[:n], rtp.Packet{}
		if h.in != nil {
			data, err = h.in.DecryptRTP(nil, data, nil)
		}
		if err == nil && p.Unmarshal(data) == nil && p.PayloadType == h.codec && len(p.Payload) == audio.FrameBytes {
			quiet := map[uint8]byte{pcmu: audio.Silence, pcma: 0xD5}[h.codec]
			h.heard = append(h.heard, slices.DeleteFunc(p.Payload, func(b byte) bool { return b == quiet })...)
		}
		h.mu.Unlock()
	}
}

// settled first reads what is in the socket, by sending a byte behind it.
func (h *handset) settled() (heard []byte, packets int) {
	_, err := h.conn.WriteToUDPAddrPort([]byte{0}, h.addr())
	must(h.t, err)
	linetest.Receive(h.t, h.echo)
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.Clone(h.heard), h.packets
}

func (h *handset) Heard() []byte {
	heard, _ := h.settled()
	return heard
}

func (h *handset) sdp(attributes ...string) string {
	proto := "RTP/AVP"
	if h.key != nil {
		proto = "RTP/SAVP"
		attributes = append(attributes, "crypto:7 AES_CM_128_HMAC_SHA1_80 inline:"+base64.StdEncoding.EncodeToString(h.key)+"|2^31")
	}
	sdp := fmt.Sprintf("v=0\r\no=- 1 1 IN IP4 %s\r\ns=-\r\nc=IN IP4 %[1]s\r\nt=0 0\r\nm=audio %d %s 18 %d %d\r\na=rtpmap:%[5]d telephone-event/8000\r\n",
		h.addr().Addr(), h.addr().Port(), proto, h.codec, keysType)
	for _, a := range attributes {
		sdp += "a=" + a + "\r\n"
	}
	return sdp
}

func (h *handset) context(key []byte) *srtp.Context {
	c, err := srtp.CreateContext(key[:16], key[16:], srtp.ProtectionProfileAes128CmHmacSha1_80)
	must(h.t, err)
	return c
}

// take reads the server's description.
func (h *handset) take(res *sipgo.Response) {
	h.server = netip.MustParseAddrPort("127.0.0.1:" + regexp.MustCompile(`m=audio (\d+)`).FindStringSubmatch(string(res.Body()))[1])
	if h.key != nil {
		key, err := base64.StdEncoding.DecodeString(regexp.MustCompile(`a=crypto:7 \w+ inline:(\S+)`).FindStringSubmatch(string(res.Body()))[1])
		must(h.t, err)
		h.mu.Lock()
		defer h.mu.Unlock()
		h.in, h.out = h.context(key), h.context(h.key)
	}
}

func (h *handset) packet(payloadType uint8, payload []byte) []byte {
	h.header.PayloadType = payloadType
	h.header.SequenceNumber++
	data, err := rtp.Packet{Header: h.header, Payload: payload}.Marshal()
	if err == nil && h.out != nil {
		data, err = h.out.EncryptRTP(nil, data, nil)
	}
	must(h.t, err)
	h.header.Timestamp += audio.FrameBytes
	return data
}

func (h *handset) write(packet []byte) {
	_, err := h.conn.WriteToUDPAddrPort(packet, h.server)
	must(h.t, err)
}

func (h *handset) Say(_ context.Context, speech []byte) error {
	for frame := range slices.Chunk(speech, audio.FrameBytes) {
		h.write(h.packet(h.codec, frame))
	}
	return nil
}

// Press is paced, since UDP drops what a socket has no room for.
func (h *handset) Press(keys string) error {
	for _, key := range keys {
		h.write(h.packet(keysType, []byte{byte(strings.IndexRune("0123456789*#", key)), 0x8A, 0, 160}))
		time.Sleep(5 * time.Millisecond)
	}
	return nil
}

// call is both ends of a call. It is also the suite's Phone.
type call struct {
	*peer
	*handset
	line line
}

func (s *server) dial(transport string, h *handset, headers ...string) *call {
	s.t.Helper()
	c := &call{peer: s.peer(transport), handset: h}
	h.take(c.do(200, "INVITE", h.sdp(), headers...))
	return c
}

func (s *server) call(headers ...string) *call {
	s.t.Helper()
	c := s.dial("udp", newHandset(s.t, "127.0.0.1", pcmu), headers...)
	c.line = linetest.Receive(s.t, s.lines)
	return c
}

// Queued waits for audio, since a mark does not leave the server.
func (c *call) Queued(ctx context.Context, _ string) error {
	for len(c.Heard()) == 0 && ctx.Err() == nil {
		time.Sleep(audio.FrameTime)
	}
	return ctx.Err()
}

func (c *call) Reply(context.Context) (phone.Reply, error) { return phone.Reply{Audio: c.Heard()}, nil }

func (c *call) Wait(ctx context.Context) (phone.Ending, error) {
	select {
	case <-ctx.Done():
		return phone.Ending{}, ctx.Err()
	case <-c.bye:
	}
	if c.reason != "Q.850;cause=16" {
		return phone.Ending{}, errors.New(c.reason)
	}
	return phone.Ending{}, nil
}

func (c *call) HangUp() { c.send("BYE", "") }

// A loud sample in each law, and another.
var loud, softer = map[uint8]byte{pcmu: 0x80, pcma: 0xAA}, map[uint8]byte{pcmu: 0x10, pcma: 0x3A}

func frameOf(sample byte) []byte { return bytes.Repeat([]byte{sample}, audio.FrameBytes) }

// nextSound returns the next audio that is not silence.
func (l line) nextSound() []byte {
	l.t.Helper()
	return l.until(func(e telephony.Event) bool {
		return !ofHold(e) && (e.Kind != telephony.Audio || e.Audio[0] != audio.Silence)
	}).Audio
}

func (l line) play(sound []byte) {
	l.t.Helper()
	must(l.t, errors.Join(l.Play(sound), l.Mark("played")))
	if e := l.next(); e.Text != "played" {
		l.t.Fatalf("got %+v in place of the mark", e)
	}
}

// wantAudio checks that the line and the handset hear each other.
func (l line) wantAudio(h *handset) {
	l.t.Helper()
	h.write(h.packet(h.codec, frameOf(loud[h.codec])))
	if got := l.nextSound(); !bytes.Equal(got, frameOf(loud[pcmu])) {
		l.t.Fatalf("the line heard %x", got)
	}
	before := len(h.Heard())
	l.play(frameOf(softer[pcmu]))
	if got := h.Heard()[before:]; !bytes.Equal(got, frameOf(softer[h.codec])) {
		l.t.Fatalf("the caller heard %x", got)
	}
}
