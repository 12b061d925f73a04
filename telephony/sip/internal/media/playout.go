package media

import (
	"errors"
	"time"

	"github.com/pion/rtp"

	"voiced/internal/audio"
	"voiced/telephony"
)

const (
	maxQueued = 10 * 60 * audio.Rate
	maxMarks  = 10_000
	// maxBurst is how many frames may go at once, to catch up after a stall.
	maxBurst = 5
)

var errFull = errors.New("too much is queued on the line")

// playout is the state of the way out.
type playout struct {
	queue []byte
	marks []mark
	// sent counts the bytes that have left the queue.
	sent   int
	header rtp.Header
	packet []byte
}

type mark struct {
	name string
	at   int // What sent will be.
}

// Play is telephony.Line's.
func (s *Stream) Play(sound []byte) error {
	return s.change(func(o *playout) error {
		if len(o.queue)+len(sound) > maxQueued {
			return errFull
		}
		o.queue = append(o.queue, sound...)
		return nil
	})
}

// Mark is telephony.Line's.
func (s *Stream) Mark(name string) error {
	return s.change(func(o *playout) error {
		if len(o.marks) >= maxMarks {
			return errFull
		}
		o.marks = append(o.marks, mark{name, o.sent + len(o.queue)})
		return nil
	})
}

// Clear is telephony.Line's. Frames are sent as they fall due, so the next is silent.
func (s *Stream) Clear() error {
	return s.change(func(o *playout) error {
		o.queue, o.marks = nil, nil
		return nil
	})
}

func (s *Stream) change(f func(*playout) error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := s.Err(); err != nil {
		return err
	}
	return f(&s.out)
}

// speak sends a frame every 20 ms, silent if need be, which also keeps a NAT open.
func (s *Stream) speak() {
	start, first := time.Now(), s.out.header.Timestamp
	timer := time.NewTimer(0)
	defer timer.Stop()
	for n := 0; ; n++ {
		select {
		case <-s.Done():
			return
		case <-timer.C:
		}
		n = max(n, int(time.Since(start)/audio.FrameTime)-maxBurst)
		s.tick(first + uint32(n*audio.FrameBytes))
		timer.Reset(time.Until(start.Add(time.Duration(n+1) * audio.FrameTime)))
	}
}

func (s *Stream) tick(timestamp uint32) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.watch()
	o := &s.out
	// What was sent a frame ago has had the time to play.
	for len(o.marks) > 0 && o.marks[0].at <= o.sent {
		s.emit(telephony.Event{Kind: telephony.Played, Text: o.marks[0].name})
		o.marks = o.marks[1:]
	}
	// The queue waits for someone to hear it: an unheard read-back must not count as played.
	if s.held || !s.path.to.IsValid() {
		return
	}
	frame := silence(audio.FrameBytes)
	n := copy(frame, o.queue)
	if o.queue, o.sent = o.queue[n:], o.sent+n; len(o.queue) == 0 {
		o.queue = nil
	}
	if s.terms.alaw {
		toALaw.convert(frame)
	}
	o.header.Marker = timestamp != o.header.Timestamp+audio.FrameBytes
	o.header.Timestamp, o.header.PayloadType = timestamp, s.terms.voice
	o.header.SequenceNumber++
	packet := rtp.Packet{Header: o.header, Payload: frame}
	size, err := packet.MarshalTo(o.packet)
	data := o.packet[:size]
	if err == nil && s.encrypt != nil {
		data, err = s.encrypt.EncryptRTP(data, data, nil)
	}
	if err != nil {
		s.End(err)
		return
	}
	_, _ = s.conn.WriteToUDPAddrPort(data, s.path.to) // A lost packet is no reason to hang up.
}

// watch ends a stream whose peer has gone without a word.
func (s *Stream) watch() {
	switch quiet := time.Since(s.lastSign); {
	case s.deaf:
		s.lastSign = time.Now()
	case s.held || s.terms.audio().direction == recvOnly:
		if quiet > maxHold {
			s.End(ErrTimeout)
		}
	case quiet > s.cfg.Timeout:
		s.End(ErrTimeout)
	}
}
