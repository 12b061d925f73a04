package listen

import (
	"math"

	"voiced/internal/audio"
	"voiced/internal/speech/vad"
)

// Places and lengths in a stream are counted in bytes of audio.
const (
	ms = audio.Rate / 1000

	// The audio recognised runs from head before the speech to tail after it.
	head = 400 * ms
	tail = 140 * ms
	// A sound without a voice is kept this long, in case the client asks what it was.
	soundMemory = 5000 * ms
)

type span struct{ from, to int }

func (s span) empty() bool      { return s.to <= s.from }
func (s span) length() int      { return s.to - s.from }
func (s span) clamp(at int) int { return max(s.from, min(s.to, at)) }

// stretch extends s to the end of more, or is more if s is empty.
func (s span) stretch(more span) span {
	if s.empty() {
		return more
	}
	return span{s.from, more.to}
}

// tape holds the audio that has no final result yet, and knows where the speech is in it.
type tape struct {
	detector vad.Detector
	audio    []byte // from start on
	start    int
	scanned  int
	// voice runs from the first speech on the tape to the last, and sound does so for anything above the noise.
	voice, sound span
	// lastVoice is where speech last ended, on the tape or before it.
	lastVoice int
}

func (t *tape) end() int { return t.start + len(t.audio) }

func (t *tape) read(s span) []byte { return t.audio[s.from-t.start : s.to-t.start] }

// scan listens to the next whole frame, and reports whether there was one.
func (t *tape) scan() bool {
	frame := span{t.scanned, t.scanned + audio.FrameBytes}
	if frame.to > t.end() {
		return false
	}
	t.scanned = frame.to
	switch t.detector.Push(t.read(frame)) {
	case vad.Speech:
		t.voice = t.voice.stretch(span{max(t.start, min(frame.from, t.detector.Onset())), frame.to})
		t.lastVoice = frame.to
	case vad.Sound:
		t.sound = t.sound.stretch(frame)
	case vad.Quiet:
	}
	if t.voice.empty() {
		t.cut(t.scanned - soundMemory)
	}
	return true
}

// pause is how long there has been no speech.
func (t *tape) pause() int { return t.scanned - t.lastVoice }

// heard is where the words would be. A whisper or a last faint word has no voice, so a mere sound is left for the
// model to judge.
func (t *tape) heard() span {
	if t.voice.empty() {
		return t.sound
	}
	return span{t.voice.from, max(t.voice.to, t.sound.to)}
}

// clip is the audio to recognise, which ends by limit. Silence after the tail does not change it.
func (t *tape) clip(limit int) span {
	heard := t.heard()
	if heard.empty() {
		return span{}
	}
	return span{max(t.start, heard.from-head), min(limit, heard.to+tail)}
}

// cut forgets what lies before at, as far as it has been scanned.
func (t *tape) cut(at int) {
	if at = min(at, t.scanned); at > t.start {
		t.audio, t.start = t.audio[at-t.start:], at
		t.voice.from, t.sound.from = max(t.voice.from, at), max(t.sound.from, at)
	}
}

// quietest returns the middle of the quietest moment within s.
func (t *tape) quietest(s span) int {
	const moment = 200 * ms
	best, lowest := s.to, math.Inf(1)
	for at := s.from; at+moment <= s.to; at += audio.FrameBytes {
		if level := audio.Level(t.read(span{at, at + moment})); level <= lowest {
			best, lowest = at+moment/2, level
		}
	}
	return best
}
