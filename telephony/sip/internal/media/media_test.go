package media

import (
	"bytes"
	"math/rand/v2"
	"net/netip"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pion/rtp"

	"voiced/internal/audio"
	"voiced/telephony"
)

var (
	loopback = netip.MustParseAddr("127.0.0.1")
	caller   = netip.AddrPortFrom(loopback, 4000)
)

const plainOffer = "c=IN IP4 127.0.0.1\nm=audio 4000 RTP/AVP 0 96\na=rtpmap:96 telephone-event/8000\n"

// idle returns a stream that is never started, so it sends nothing.
func idle(t *testing.T) *Stream {
	s, err := Open(Config{IP: loopback, MinPort: 10000, MaxPort: 19999, Admitted: func(netip.Addr) bool { return false }})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(s.Close)
	if _, err := s.Answer([]byte(plainOffer), Ends{loopback, loopback}); err != nil {
		t.Fatal(err)
	}
	return s
}

// frame is the nth packet of a stream whose counters soon wrap. Its samples are n.
func frame(n int) []byte {
	header := rtp.Header{Version: 2, SequenceNumber: uint16(n - 20), Timestamp: uint32((n - 30) * audio.FrameBytes)}
	data, _ := rtp.Packet{Header: header, Payload: bytes.Repeat([]byte{byte(n)}, audio.FrameBytes)}.Marshal()
	return data
}

func heard(s *Stream) (sound []byte) {
	for len(s.events) > 0 {
		sound = append(sound, (<-s.events).Audio...)
	}
	return sound
}

func TestLossReorderingAndRepeatsKeepEachFrameInItsPlace(t *testing.T) {
	const frames = 100
	for seed := range uint64(50) {
		random, s := rand.New(rand.NewPCG(seed, 0)), idle(t)
		arrivals, lost := []int{0}, map[int]bool{}
		for n := 1; n < frames; n += 3 {
			for _, i := range random.Perm(3) {
				if lost[n+i] = n+i < frames-1 && random.IntN(10) == 0; !lost[n+i] {
					arrivals = append(arrivals, slices.Repeat([]int{n + i}, 1+random.IntN(2))...)
				}
			}
		}
		for _, n := range arrivals {
			s.receive(frame(n), caller)
		}
		for range depth {
			s.heardNothing()
		}
		sound := heard(s)
		if len(sound) != frames*audio.FrameBytes {
			t.Fatalf("seed %d: %d bytes were heard", seed, len(sound))
		}
		for n := range frames {
			got := sound[n*audio.FrameBytes:][:audio.FrameBytes]
			if !lost[n] && bytes.Count(got, []byte{byte(n)}) != len(got) || lost[n] && !lost[n-1] && got[0] != byte(n-1) {
				t.Fatalf("seed %d: frame %d (lost: %v) is %x", seed, n, lost[n], got)
			}
		}
	}
}

func TestFramesInOrderAreNotDelayedAndAPauseBecomesSilence(t *testing.T) {
	s := idle(t)
	for _, n := range []int{1, 2, 9000, 9001, 3} { // The numbering jumps twice.
		if s.receive(frame(n), caller); !bytes.HasSuffix(heard(s), frame(n)[12:]) {
			t.Errorf("frame %d was held", n)
		}
	}
	for range 50 {
		s.heardNothing()
	}
	if sound := heard(s); !bytes.Equal(sound, silence(audio.Rate)) {
		t.Errorf("a second's pause gave %d bytes", len(sound))
	}
}

func TestALongPressIsOneKey(t *testing.T) {
	var k keypad
	got := k.read(0, []byte{5, 0, 0, 1}) + k.read(0, []byte{5, 0, 0xFF, 0xFF}) + k.read(0xFFFF, []byte{5, 0x80, 0, 9}) +
		k.read(70000, []byte{5, 0, 0, 1}) + k.read(0xFFFF, []byte{5, 0x80, 0, 9}) + k.read(80000, []byte{16, 0, 0, 1})
	if got != "55" {
		t.Errorf("got %q, want 55", got)
	}
}

func TestALaw(t *testing.T) {
	// From G.711's tables: silence, and the two ends of the scale.
	for mulaw, alaw := range map[byte]byte{0xFF: 0xD5, 0x80: 0xAA, 0x00: 0x2A} {
		if toALaw[mulaw] != alaw {
			t.Errorf("%#x gives %#x, want %#x", mulaw, toALaw[mulaw], alaw)
		}
	}
	for b := range 256 {
		pcm := audio.Decode([]byte{byte(b), fromALaw[toALaw[b]]})
		if was, miss := int(pcm[0]), int(pcm[0])-int(pcm[1]); max(miss, -miss) > 16+max(was, -was)/14 {
			t.Errorf("%d comes back as %d", pcm[0], pcm[1])
		}
	}
}

func TestWhereAudioGoes(t *testing.T) {
	at, peer := netip.MustParseAddrPort, netip.MustParseAddr("192.0.2.1")
	for address, direct := range map[string]bool{
		"192.0.2.1:4000": true, "198.51.100.1:4000": true, "10.0.0.5:4000": false, "100.64.0.1:4000": false,
		"169.254.1.1:80": false, "127.0.0.1:6379": false, "224.0.0.1:4000": false, "[fd00::1]:4000": false,
	} {
		var p path
		if p.declare(at(address), peer, false, time.Time{}); p.to.IsValid() != direct {
			t.Errorf("told %s, it sends to %v", address, p.to)
		}
	}

	var p, phone path
	if phone.declare(at("10.0.0.5:4000"), peer, true, time.Time{}); !phone.to.IsValid() {
		t.Error("nothing is sent to an admitted address")
	}
	now := time.Unix(1e9, 0)
	p.declare(at("10.0.0.5:4000"), peer, false, now)
	for i, step := range []struct {
		after           time.Duration
		declare, from   string
		admitted, heard bool
		to              string
	}{
		{from: "203.0.113.9:1", to: "invalid AddrPort"},
		{from: "198.51.100.2:1", admitted: true, heard: true, to: "198.51.100.2:1"},
		{from: "192.0.2.1:7000", heard: true, to: "192.0.2.1:7000"},
		{from: "192.0.2.1:7002", to: "192.0.2.1:7000"},
		{after: time.Second, from: "203.0.113.9:1", to: "192.0.2.1:7000"},
		{from: "192.0.2.1:7002", heard: true, to: "192.0.2.1:7002"}, // The NAT has moved it.
		{declare: "10.0.0.5:4002", from: "192.0.2.1:7002", heard: true, to: "invalid AddrPort"},
		{after: time.Second, from: "192.0.2.1:7002", heard: true, to: "192.0.2.1:7002"},
		{declare: "192.0.2.1:8000", from: "192.0.2.1:8000", heard: true, to: "192.0.2.1:8000"},
		{declare: "192.0.2.1:8002", after: time.Minute, from: "192.0.2.1:8000", heard: true, to: "192.0.2.1:8002"},
	} {
		if step.declare != "" {
			p.declare(at(step.declare), peer, false, now)
		}
		now = now.Add(step.after)
		if got := p.hears(at(step.from), step.admitted, now); got != step.heard || p.to.String() != step.to {
			t.Errorf("step %d: heard is %v, and audio goes to %v", i, got, p.to)
		}
	}
}

var inline = " inline:" + secret{1}.encoded()

var offers = map[string]string{
	plainOffer: "RTP/AVP 0 96\r\n",
	"m=video 5 RTP/AVP 31\nm=audio 4 RTP/AVP 9 8 0\n":                                                  "m=video 0 RTP/AVP 31\r\nm=audio",
	"a=recvonly\nm=audio 4/2 RTP/AVP 111 99\na=rtpmap:99 pcma/8000/1\n":                                "a=rtpmap:99 PCMA/8000\r\na=ptime:20\r\na=sendonly",
	"m=audio 4 RTP/AVP 0 97 98\na=rtpmap:97 telephone-event/48000\na=rtpmap:98 telephone-event/8000\n": "RTP/AVP 0 98\r\n",
	"m=audio 4 RTP/SAVP 0\na=crypto:1 F8" + inline + "\na=crypto:2 AES_CM_128_HMAC_SHA1_32" + inline:   "a=crypto:2 AES_CM_128_HMAC_SHA1_32 inline:",
	"m=audio 4 RTP/SAVP 0\na=crypto:1 " + defaultSuite + inline + "|2^20|1:4":                          "no SRTP key",
	"m=audio 4 RTP/SAVP 0\na=crypto:1 " + defaultSuite + inline + " UNENCRYPTED_SRTP":                  "no SRTP key",
	"m=audio 4 UDP/TLS/RTP/SAVP 0\n":                                                                   "no audio",
	"m=audio 0 RTP/AVP 0\n":                                                                            "no audio",
	"m=audio 4 RTP/AVP 18\n":                                                                           "no G.711",
	"m=audio 70000 RTP/AVP 0\n":                                                                        "bad port",
}

func TestAnswers(t *testing.T) {
	for offer, want := range offers {
		answer, err := idle(t).Answer([]byte(offer), Ends{loopback, loopback})
		if err != nil {
			answer = []byte(err.Error())
		}
		if !strings.Contains(string(answer), want) {
			t.Errorf("%q gave %q, which lacks %q", offer, answer, want)
		}
	}
}

// FuzzOffer wants each answer to read back as the terms that were agreed.
func FuzzOffer(f *testing.F) {
	for offer := range offers {
		f.Add([]byte(offer))
	}
	f.Fuzz(func(t *testing.T, offer []byte) {
		want, err := choose(offer, false)
		if err != nil {
			return
		}
		answer := want.write(4000, sendRecv, secret{}.encoded(), false)
		got, err := choose([]byte(answer), false)
		if err != nil || len(got.sections) != len(want.sections) || got.index != want.index ||
			got.voice != want.voice || got.alaw != want.alaw || got.keys != want.keys || got.cipher.suite != want.cipher.suite {
			t.Errorf("%q reads as %+v, %v; want %+v", answer, got, err, want)
		}
	})
}

func FuzzPackets(f *testing.F) {
	f.Add(frame(1), frame(3), []byte{0x80, 96, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0xFF, 0})
	f.Fuzz(func(t *testing.T, a, b, c []byte) {
		s := idle(t)
		for _, packet := range [][]byte{a, b, c} {
			s.receive(packet, caller)
		}
		s.Close()
		for e := range s.Events() {
			if e.Kind == telephony.Key && len(e.Text) != 1 || e.Kind == telephony.Audio && (len(e.Audio) == 0 || len(e.Audio) > audio.FrameBytes) {
				t.Errorf("got %+v", e)
			}
		}
	})
}
