// Package signal makes audio that a voice detector takes for speech, and that
// carries its own text. The text survives caching, cutting into frames of any
// size, and conversion between 8 kHz mu-law and 16-bit samples.
//
// The sound is the loud frames of a recording. Each frame starts with a tag of
// three faint samples: a sync value that occurs nowhere else, and two nibbles.
package signal

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"sync"

	"voiced/internal/audio"
	"voiced/internal/voice"
)

const (
	syncSample = 0xFE
	nibbleBase = 0xE0
	// Held is the tag of a frame that draws out the last character.
	Held = 0

	// charFrames gives about 180 words a minute. People slow down by tailFrames as they finish.
	charFrames = 3
	tailFrames = 9
	// loudLevel, in dBFS, keeps out the dips that a detector could take for the end of a turn.
	loudLevel = -27
)

func withoutSync(mulaw []byte) []byte {
	return bytes.ReplaceAll(mulaw, []byte{syncSample}, []byte{syncSample - 1})
}

var babble = sync.OnceValue(func() (frames [][]byte) {
	for frame := range slices.Chunk(withoutSync(voice.Apology(false).Audio), audio.FrameBytes) {
		if len(frame) == audio.FrameBytes && audio.Level(frame) > loudLevel {
			frames = append(frames, frame)
		}
	}
	return frames
})

var noise = sync.OnceValue(func() [][]byte {
	r, samples := rand.New(rand.NewPCG(1, 1)), make([]int16, 64*audio.FrameBytes)
	for i := range samples {
		samples[i] = int16(r.NormFloat64() * 24) // about -63 dBFS
	}
	return slices.Collect(slices.Chunk(withoutSync(audio.Encode(samples)), audio.FrameBytes))
})

// Noise returns the nth frame of a quiet line. It must not be changed.
func Noise(n int) []byte { return noise()[n%len(noise())] }

// Caller appends a caller saying text, in whole frames. It ends where the
// recording's sentence does, for the sake of a model that listens for that.
func Caller(dst []byte, text string) []byte {
	return speak(dst, text, len(babble())-Frames(len(text))%len(babble()))
}

// Voice appends a synthesiser saying text. It sounds unlike Caller, so neither passes for the other's echo.
func Voice(dst []byte, text string) []byte { return speak(dst, text+" ", 0) }

// Terse is Voice with all the tags at the start, and little sound after them.
func Terse(dst []byte, text string) []byte {
	for _, tag := range []byte(text + " ") {
		dst = appendTag(dst, tag)
	}
	return speak(dst, "", 0)
}

func appendTag(dst []byte, tag byte) []byte {
	return append(dst, syncSample, nibbleBase|tag>>4, nibbleBase|tag&0xF)
}

// Frames is how many frames Caller makes of a text of so many bytes.
func Frames(length int) int { return length*charFrames + tailFrames }

func speak(dst []byte, text string, from int) []byte {
	sound := babble()
	dst = slices.Grow(dst, Frames(len(text))*audio.FrameBytes)
	for n := range Frames(len(text)) {
		tag := byte(Held)
		if n%charFrames == 0 && n/charFrames < len(text) {
			tag = text[n/charFrames]
		}
		dst = append(appendTag(dst, tag), sound[(from+n)%len(sound)][3:]...)
	}
	return dst
}

// Reader finds the tags in a stream of audio. The zero Reader is ready.
type Reader struct {
	have int // samples of the current tag
	tag  byte
}

// Read calls found with each tag that ends in mulaw, and the offset at which
// its frame starts, which is negative if that was in earlier audio.
func (r *Reader) Read(mulaw []byte, found func(tag byte, offset int)) {
	for i := 0; i < len(mulaw); i++ {
		if r.have == 0 {
			skip := bytes.IndexByte(mulaw[i:], syncSample)
			if skip < 0 {
				return
			}
			i += skip
		}
		switch sample := mulaw[i]; {
		case sample == syncSample:
			r.have = 1
		case sample&0xF0 != nibbleBase:
			r.have = 0
		default:
			r.tag = r.tag<<4 | sample&0xF
			if r.have = (r.have + 1) % 3; r.have == 0 {
				found(r.tag, i-2)
			}
		}
	}
}
