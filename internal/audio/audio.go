// Package audio holds the one format that the product carries, 8 kHz mono mu-law, and converts to and from it.
package audio

import (
	"math"
	"time"
)

const (
	// Rate is the number of samples, and so of mu-law bytes, in a second.
	Rate = 8000
	// FrameBytes is the size of one telephone frame.
	FrameBytes = 160
	// FrameTime is how long one telephone frame lasts.
	FrameTime = 20 * time.Millisecond
	// Silence is the mu-law byte for a sample of zero.
	Silence byte = 0xFF
	// MinLevel is the Level of digital silence, in dBFS.
	MinLevel = -100.0

	sampleTime = time.Second / Rate
	fullScale  = 32768
)

// Duration returns how long that many mu-law bytes play.
func Duration(bytes int) time.Duration { return time.Duration(bytes) * sampleTime }

// Bytes returns the number of mu-law bytes that play for d.
func Bytes(d time.Duration) int { return int(d / sampleTime) }

// Level returns the RMS level in dBFS, and MinLevel for silence or no audio.
func Level(mulaw []byte) float64 {
	var sum int64
	for _, b := range mulaw {
		s := int64(mulawTable[b])
		sum += s * s
	}
	if sum == 0 {
		return MinLevel
	}
	return max(MinLevel, 10*math.Log10(float64(sum)/float64(len(mulaw))/(fullScale*fullScale)))
}

// Floats scales 16-bit samples to the range -1 to 1.
func Floats(pcm []int16) []float32 {
	out := make([]float32, len(pcm))
	for i, s := range pcm {
		out[i] = float32(s) / fullScale
	}
	return out
}

// PCM is the reverse of Floats. It clips what is out of range, and turns NaN into silence.
func PCM(samples []float32) []int16 {
	out := make([]int16, len(samples))
	for i, s := range samples {
		if v := float64(s); !math.IsNaN(v) {
			out[i] = int16(max(math.MinInt16, min(math.MaxInt16, math.Round(v*fullScale))))
		}
	}
	return out
}
