package media

import (
	"bytes"
	"net/netip"
	"slices"
	"time"

	"github.com/pion/rtp"

	"voiced/internal/audio"
	"voiced/telephony"
)

const (
	// patience is how many frames of quiet are taken for delay. After that the
	// peer has stopped sending, and the call is given silence.
	patience = 8
	// maxGap is the longest hole in the timestamps that is filled, in samples.
	maxGap = 2 * patience * audio.FrameBytes
	// lastPackets bounds what is read after the end.
	lastPackets = 8
)

// hearing is the state of the way in.
type hearing struct {
	jitter jitter
	keypad keypad
	// quiet counts the frames for which nothing has come.
	quiet int
	// last is the audio before timestamp, or nil if silence has been given since.
	last      []byte
	timestamp uint32
	// keysBy is the way that the first key came. Some peers send each both ways.
	keysBy keyWay
}

type keyWay int

const (
	byRTP keyWay = iota + 1
	bySignalling
)

// listen counts reads that time out, and not the clock, so that a stall of our
// own is not taken for the caller's silence.
func (s *Stream) listen() {
	buf := make([]byte, 2048)
	// A key pressed just before a hang-up may still be in the socket.
	for left := lastPackets; left > 0; {
		ended := s.Err() != nil
		_ = s.conn.SetReadDeadline(time.Now().Add(audio.FrameTime))
		n, from, err := s.conn.ReadFromUDPAddrPort(buf)
		if ended {
			left--
		}
		switch {
		case err == nil:
			s.receive(buf[:n], netip.AddrPortFrom(from.Addr().Unmap(), from.Port()))
		case ended:
			return
		default:
			s.heardNothing()
		}
	}
}

func (s *Stream) receive(data []byte, from netip.AddrPort) {
	s.mu.Lock()
	defer s.mu.Unlock()
	var err error
	if s.decrypt == nil {
		data = slices.Clone(data)
	} else if data, err = s.decrypt.DecryptRTP(nil, data, nil); err != nil {
		return
	}
	p := new(rtp.Packet)
	if p.Unmarshal(data) != nil || p.Version != 2 || p.PayloadType >= 64 && p.PayloadType < 96 { // Those are RTCP.
		return
	}
	now := time.Now()
	if !s.path.hears(from, s.decrypt != nil || s.cfg.Admitted(from.Addr()), now) {
		return
	}
	if s.in.quiet = 0; !s.held {
		s.lastSign = now
	}
	s.in.jitter.push(p)
}

func (s *Stream) heardNothing() {
	s.mu.Lock()
	defer s.mu.Unlock()
	switch s.in.quiet++; {
	case s.in.quiet == depth:
		s.in.jitter.flush()
	case s.in.quiet == patience && s.in.last != nil:
		s.in.last = nil
		s.hear(silence(patience * audio.FrameBytes))
	case s.in.quiet >= patience:
		s.hear(silence(audio.FrameBytes))
	}
}

// inOrder takes packets from the jitter buffer.
func (s *Stream) inOrder(p *rtp.Packet, afterLoss bool) {
	switch t := p.PayloadType; {
	case t == s.terms.keys || t == s.offeredKeys:
		s.key(s.in.keypad.read(p.Timestamp, p.Payload), byRTP)
		return
	case t == typePCMA || t == s.terms.voice && s.terms.alaw:
		fromALaw.convert(p.Payload)
	case t != typePCMU && t != s.terms.voice: // Comfort noise, most likely.
		return
	}
	if gap := int(int32(p.Timestamp - s.in.timestamp)); len(s.in.last) > 0 && gap > 0 && gap <= maxGap {
		if afterLoss {
			s.hear(conceal(s.in.last, gap))
		} else {
			s.hear(silence(gap))
		}
	}
	s.in.last, s.in.timestamp = append(s.in.last[:0], p.Payload...), p.Timestamp+uint32(len(p.Payload))
	s.hear(p.Payload)
}

// conceal stands in for n lost samples by repeating the last, fading out over 60 ms.
func conceal(last []byte, n int) []byte {
	const fade = 3 * audio.FrameBytes
	source, out := audio.Decode(last), make([]int16, n)
	for i := range min(n, fade) {
		out[i] = int16(int(source[i%len(source)]) * (fade - i) / fade)
	}
	return audio.Encode(out)
}

func silence(n int) []byte { return bytes.Repeat([]byte{audio.Silence}, n) }

func (s *Stream) hear(sound []byte) {
	if s.deaf {
		return
	}
	if s.held { // Music on hold is not the caller.
		sound = silence(len(sound))
	}
	for frame := range slices.Chunk(sound, audio.FrameBytes) {
		s.emit(telephony.Event{Kind: telephony.Audio, Audio: frame})
	}
}

// Key reports a key that came by signalling.
func (s *Stream) Key(key string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.key(key, bySignalling)
}

func (s *Stream) key(key string, way keyWay) {
	if key != "" && !s.deaf && (s.in.keysBy == 0 || s.in.keysBy == way) {
		s.in.keysBy = way
		s.emit(telephony.Event{Kind: telephony.Key, Text: key})
	}
}
