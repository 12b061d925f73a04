package call

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"strings"
	"sync"
	"time"

	"voiced/internal/audio"
	"voiced/telephony"
)

const ms = time.Millisecond

// sounds makes audio with the loudness of speech, and remembers the word in each frame.
type sounds struct {
	mu    sync.Mutex
	rand  *rand.Rand
	words map[string]spoken
	count int
}

// spoken is one utterance of a word.
type spoken struct {
	text string
	id   int
}

func newSounds() *sounds {
	return &sounds{rand: rand.New(rand.NewPCG(1, 2)), words: map[string]spoken{}}
}

func (s *sounds) hiss(level float64) []byte {
	samples := make([]float32, audio.FrameBytes)
	for i := range samples {
		samples[i] = float32(s.rand.NormFloat64() * amplitude(level))
	}
	return audio.Encode(audio.PCM(samples))
}

// make gives each word about perWord. With no text it is one noise of that length.
func (s *sounds) make(text string, level float64, perWord time.Duration) []byte {
	s.mu.Lock()
	defer s.mu.Unlock()
	var out []byte
	for _, word := range strings.Split(text, " ") {
		s.count++
		frames, stress := int(perWord/audio.FrameTime), -6*s.rand.Float64()
		for i := range frames {
			swell := 0.25 + 0.75*math.Sin(math.Pi*(float64(i)+0.5)/float64(frames))
			frame := s.hiss(level + stress + 20*math.Log10(swell))
			s.words[string(frame)] = spoken{word, s.count}
			out = append(out, frame...)
		}
	}
	return out
}

func (s *sounds) word(frame []byte) spoken {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.words[string(frame)]
}

// mix adds an echo, and the room's noise, to the caller's frame. The caller's word drowns the echo's.
func (s *sounds) mix(own, echo []byte, gain, room float64) []byte {
	if gain == 0 && room == 0 {
		return own
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	sum := audio.Floats(audio.Decode(own))
	for i, v := range audio.Floats(audio.Decode(echo)) {
		sum[i] += v * float32(gain)
	}
	if room != 0 {
		for i, v := range audio.Floats(audio.Decode(s.hiss(room))) {
			sum[i] += v
		}
	}
	mixed := audio.Encode(audio.PCM(sum))
	if word, ok := s.words[string(own)]; ok {
		s.words[string(mixed)] = word
	} else if word, ok := s.words[string(echo)]; ok && gain > 0 {
		s.words[string(mixed)] = word
	}
	return mixed
}

// fakeLine is a carrier: it sends a frame every 20 ms, and plays what is queued at the same pace.
type fakeLine struct {
	sounds *sounds
	events chan telephony.Event

	mu       sync.Mutex
	speech   []byte // that the caller has yet to say
	stalled  bool
	noMarks  bool
	echoGain float64
	echoLag  int
	room     float64
	closed   bool
	// While it is idle it holds events back for four frames, as Twilio's line does.
	idle bool
	held []telephony.Event

	queue     []queued
	out       [][]byte // every frame played
	words     []string // that were played, each time that they were
	lastWord  int
	soundAt   time.Time // when the last frame that was not silence played
	starts    []time.Time
	saidAt    time.Time // when the caller's last frame of speech was sent
	marks     []string
	clears    int
	updates   []telephony.Update
	transfers []string
	refuse    bool
}

type queued struct {
	frame []byte
	mark  string
}

func (l *fakeLine) with(do func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	do()
}

func (l *fakeLine) Info() telephony.Info           { return telephony.Info{Kind: "fake"} }
func (l *fakeLine) Events() <-chan telephony.Event { return l.events }

func (l *fakeLine) Play(mulaw []byte) error {
	return l.ifOpen(func() {
		for ; len(mulaw) >= audio.FrameBytes; mulaw = mulaw[audio.FrameBytes:] {
			l.queue = append(l.queue, queued{frame: mulaw[:audio.FrameBytes]})
		}
	})
}

func (l *fakeLine) Mark(name string) error {
	return l.ifOpen(func() { l.queue = append(l.queue, queued{mark: name}) })
}

func (l *fakeLine) Clear() error {
	return l.ifOpen(func() {
		if len(l.queue) > 0 {
			l.clears++
		}
		l.queue, l.lastWord = nil, 0
	})
}

func (l *fakeLine) ifOpen(do func()) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.closed {
		return errors.New("the line has ended")
	}
	do()
	return nil
}

func (l *fakeLine) send(e telephony.Event) {
	_ = l.ifOpen(func() {
		l.held = append(l.held, e)
		l.flush()
	})
}

func (l *fakeLine) Idle(idle bool) {
	_ = l.ifOpen(func() {
		if l.idle = idle; !idle {
			l.flush()
		}
	})
}

func (l *fakeLine) flush() {
	for _, e := range l.held {
		l.events <- e
	}
	l.held = nil
}

func (l *fakeLine) hangUp() {
	_ = l.ifOpen(func() {
		l.flush()
		l.closed = true
		close(l.events)
	})
}

func (l *fakeLine) run() {
	for l.ifOpen(l.frame) == nil {
		time.Sleep(audio.FrameTime)
	}
}

func (l *fakeLine) frame() {
	for len(l.queue) > 0 && l.queue[0].frame == nil {
		if l.marks = append(l.marks, l.queue[0].mark); !l.noMarks {
			l.held = append(l.held, telephony.Event{Kind: telephony.Played, Text: l.queue[0].mark})
		}
		l.queue = l.queue[1:]
	}
	playing := silentFrame
	if len(l.queue) > 0 {
		playing, l.queue = l.queue[0].frame, l.queue[1:]
	}
	l.out = append(l.out, playing)
	if audio.Level(playing) > audio.MinLevel {
		if time.Since(l.soundAt) > 300*ms {
			l.starts = append(l.starts, time.Now())
		}
		l.soundAt = time.Now()
	}
	if word := l.sounds.word(playing); word.text != "" && word.id != l.lastWord {
		l.words, l.lastWord = append(l.words, word.text), word.id
	}

	own := silentFrame
	if len(l.speech) > 0 {
		own, l.speech = l.speech[:audio.FrameBytes], l.speech[audio.FrameBytes:]
		l.saidAt = time.Now()
	}
	if !l.stalled {
		echo := l.out[max(len(l.out)-1-l.echoLag, 0)]
		l.held = append(l.held, telephony.Event{Kind: telephony.Audio, Audio: l.sounds.mix(own, echo, l.echoGain, l.room)})
	}
	if !l.idle || len(l.out)%4 == 0 {
		l.flush()
	}
}

// fullLine can also transfer, and has a screen.
type fullLine struct{ *fakeLine }

func (l fullLine) Show(u telephony.Update) error {
	return l.ifOpen(func() { l.updates = append(l.updates, u) })
}

func (l fullLine) Transfer(_ context.Context, number string) (err error) {
	l.with(func() {
		if l.refuse || len(l.queue) > 0 {
			err = errors.New("refused, or asked for while audio was queued")
			return
		}
		l.transfers = append(l.transfers, number)
	})
	return err
}
