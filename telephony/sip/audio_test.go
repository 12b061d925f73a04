package sip_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"voiced/internal/audio"
	"voiced/telephony"
	"voiced/telephony/internal/linetest"
	"voiced/telephony/sip"
)

func secretOf(b byte) []byte { return bytes.Repeat([]byte{b}, 30) }

func TestConformance(t *testing.T) {
	for transport, key := range map[string][]byte{"udp": nil, "tls": secretOf(1)} {
		t.Run(transport, func(t *testing.T) {
			t.Parallel()
			linetest.Run(t, func(ctx context.Context, t *testing.T, h telephony.Handler) func() (*call, error) {
				s := serveUntil(ctx, t, func(c *sip.Config) { c.Handler = h })
				return func() (*call, error) {
					h := newHandset(t, "127.0.0.1", pcmu)
					h.key = key
					return s.dial(transport, h), nil
				}
			})
		})
	}
}

func TestAReINVITEMovesThePortTheCodecAndTheKey(t *testing.T) {
	for transport, keys := range map[string][2][]byte{"tcp": {}, "tls": {secretOf(1), secretOf(2)}} {
		t.Run(transport, func(t *testing.T) {
			t.Parallel()
			s := serve(t)
			first, second := newHandset(t, "127.0.0.1", pcmu), newHandset(t, "127.0.0.1", pcma)
			first.key, second.key = keys[0], keys[1]
			c := s.dial(transport, first)
			l := linetest.Receive(t, s.lines)
			l.wantAudio(first)

			c.do(488, "INVITE", "v=0\r\nc=IN IP4 127.0.0.1\r\nm=image 4000 udptl t38\r\n")
			l.wantAudio(first)

			second.take(c.do(200, "INVITE", second.sdp()))
			first.write(first.packet(pcmu, frameOf(audio.Silence))) // One that was on its way.
			_, before := first.settled()
			l.wantAudio(second)
			if _, after := first.settled(); after != before {
				t.Errorf("%d more packets went to the old port", after-before)
			}
		})
	}
}

func TestBehindANATAudioGoesWhereItComesFrom(t *testing.T) {
	t.Parallel()
	s := serve(t)
	private, outside := newHandset(t, "127.0.0.2", pcmu), newHandset(t, "127.0.0.1", pcmu)
	intruder := newHandset(t, "127.0.0.3", pcmu)
	s.dial("udp", private)
	outside.server, intruder.server = private.server, private.server
	l := linetest.Receive(t, s.lines)
	must(t, errors.Join(l.Play(frameOf(softer[pcmu])), l.Mark("greeting")))

	intruder.write(intruder.packet(pcmu, frameOf(0x33)))
	l.until(func(telephony.Event) bool { return true }) // The first silence, some frames on.
	outside.write(outside.packet(pcmu, frameOf(audio.Silence)))
	if e := l.next(); e.Text != "greeting" || !bytes.Equal(outside.Heard(), frameOf(softer[pcmu])) {
		t.Errorf("got %+v, and the caller heard %x; want the whole greeting", e, outside.Heard())
	}
	intruder.write(intruder.packet(pcmu, frameOf(0x33)))
	l.wantAudio(outside)
	for _, h := range []*handset{private, intruder} {
		if _, packets := h.settled(); packets > 0 {
			t.Errorf("%d packets went to %v", packets, h.addr())
		}
	}
}

func TestThePublicAddressAndThePortRangeAreUsed(t *testing.T) {
	t.Parallel()
	s := serve(t, func(c *sip.Config) { c.PublicAddress, c.MinPort, c.MaxPort = "127.0.0.9", 20001, 20003 })
	h := newHandset(t, "127.0.0.1", pcmu)
	res := s.peer("tcp").do(200, "INVITE", h.sdp())
	wantText(t, res.String(), "c=IN IP4 127.0.0.9\r\n", "m=audio 20002 RTP/AVP 0 96\r\n", fmt.Sprintf("@127.0.0.9:%d;transport=tcp>", s.Addr().Port()))
	s.peer("udp").do(503, "INVITE", h.sdp())
}

func TestHoldKeepsTheReplyAndDropsTheMusic(t *testing.T) {
	for _, hold := range []struct{ name, attribute, address, answer string }{
		{"sendonly", "sendonly", "127.0.0.1", "a=recvonly"},
		{"inactive", "inactive", "127.0.0.1", "a=inactive"},
		{"no address", "sendrecv", "0.0.0.0", "a=sendrecv"},
	} {
		t.Run(hold.name, func(t *testing.T) {
			t.Parallel()
			c := serve(t).call()
			c.line.wantAudio(c.handset)
			res := c.do(200, "INVITE", strings.ReplaceAll(c.sdp(hold.attribute), "127.0.0.1", hold.address))
			wantText(t, string(res.Body()), hold.answer)
			if e := c.line.until(ofHold); e.Kind != telephony.Held {
				t.Fatalf("the hold began with %+v", e)
			}
			_, before := c.settled()
			must(t, errors.Join(c.line.Play(frameOf(0x44)), c.line.Mark("reply")))
			c.handset.write(c.packet(pcmu, frameOf(0x33)))
			for range 15 {
				if e := linetest.Receive(t, c.line.Events()); !bytes.Equal(e.Audio, frameOf(audio.Silence)) {
					t.Fatalf("on hold came %+v", e)
				}
			}
			if _, after := c.settled(); after != before {
				t.Errorf("%d packets were sent on hold", after-before)
			}
			c.do(200, "INVITE", c.sdp())
			if e := c.line.until(ofHold); e.Kind != telephony.Retrieved {
				t.Fatalf("the hold ended with %+v", e)
			}
			if e := c.line.next(); e.Text != "reply" || !bytes.HasSuffix(c.Heard(), frameOf(0x44)) {
				t.Errorf("after the hold came %+v", e)
			}
		})
	}
}

func TestAnINVITEWithNoOfferIsAnsweredInTheACK(t *testing.T) {
	t.Parallel()
	s := serve(t)
	p, h := s.peer("udp"), newHandset(t, "127.0.0.1", pcma)
	res := p.do(200, "INVITE", "")
	wantText(t, string(res.Body()), "RTP/AVP 0 8 101\r\n")
	p.await("INVITE", 200) // It is repeated until the ACK.
	h.take(res)
	p.send("ACK", h.sdp())
	linetest.Receive(t, s.lines).wantAudio(h)
}

func TestTheOfferMayBeOnePartOfSeveral(t *testing.T) {
	t.Parallel()
	s := serve(t)
	h := newHandset(t, "127.0.0.1", pcmu)
	body := "--b\r\nContent-Type: application/isup\r\n\r\nm=\x01\r\n--b\r\nContent-Type: application/sdp\r\n\r\n" + h.sdp() + "\r\n--b--\r\n"
	h.take(s.peer("udp").do(200, "INVITE", body, "Content-Type: multipart/mixed;boundary=b"))
	linetest.Receive(t, s.lines).wantAudio(h)
}

func TestAfterClearNothingMoreIsSent(t *testing.T) {
	t.Parallel()
	c := serve(t).call()
	began := time.Now()
	must(t, c.line.Play(bytes.Repeat(frameOf(0x44), 500)))
	must(t, c.Queued(t.Context(), ""))
	must(t, c.line.Clear())
	atClear := len(c.Heard())
	if ahead := audio.Duration(atClear) - time.Since(began); ahead > 7*audio.FrameTime {
		t.Errorf("audio was sent %v ahead of its time", ahead)
	}
	c.line.play(bytes.Repeat(frameOf(audio.Silence), 5))
	if more := len(c.Heard()) - atClear; more > 0 {
		t.Errorf("%d bytes followed the Clear", more)
	}
}

func TestEachKeyCountsOnce(t *testing.T) {
	t.Parallel()
	c := serve(t).call()
	// No packet has the marker bit. The second 0 loses its end, and the 7 all else.
	for i, press := range []struct {
		code  byte
		flags []byte
	}{{0, []byte{0, 0, 0x80, 0x80, 0x80}}, {0, []byte{0, 0}}, {7, []byte{0x80, 0x80}}, {11, []byte{0, 0x80}}} {
		for n, flags := range press.flags {
			c.header.Timestamp = uint32(1000 * i)
			packet := c.packet(keysType, []byte{press.code, flags, 0, byte(n)})
			c.handset.write(packet)
			c.handset.write(packet)
		}
	}
	c.handset.write(c.packet(101, []byte{5, 0x80, 0, 0})) // Not the type that was agreed.
	keys := c.line.next().Text
	c.do(200, "INFO", "Signal=0\r\nDuration=100\r\n", "Content-Type: application/dtmf-relay")
	c.HangUp()
	for e := c.line.next(); e.Kind != 0; e = c.line.next() {
		keys += e.Text
	}
	if keys != "007#" {
		t.Errorf("got %q, want 007#", keys)
	}
}

func TestKeysMayComeByINFO(t *testing.T) {
	t.Parallel()
	c := serve(t).call()
	c.do(200, "INFO", "")
	c.do(200, "INFO", "Signal= 10\r\nDuration=100\r\n", "Content-Type: application/dtmf-relay")
	c.do(200, "INFO", "4", "Content-Type: application/dtmf")
	if keys := c.line.next().Text + c.line.next().Text; keys != "*4" {
		t.Errorf("got %q, want *4", keys)
	}
}

func TestACallWithNoAudioIsEnded(t *testing.T) {
	t.Parallel()
	c := serve(t, func(c *sip.Config) { c.MediaTimeout = 300 * time.Millisecond }).call()
	c.wantBye("no audio arrived")
	if e := c.line.next(); e.Kind != 0 {
		t.Errorf("got %+v", e)
	}
}

func TestSRTPMayBeRequired(t *testing.T) {
	t.Parallel()
	s := serve(t, func(c *sip.Config) { c.RequireSRTP = true })
	plain, h := newHandset(t, "127.0.0.1", pcmu), newHandset(t, "127.0.0.1", pcmu)
	s.peer("tls").do(488, "INVITE", plain.sdp())
	h.key = secretOf(3)
	c := s.dial("tls", h)
	c.do(488, "INVITE", plain.sdp())
	h.write(plain.packet(pcmu, frameOf(0x33))) // From the right port, without the key.
	linetest.Receive(t, s.lines).wantAudio(h)
}
