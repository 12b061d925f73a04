package whisper

import (
	"math"
	"slices"

	"voiced/internal/audio"
)

// levels returns the level of each window of samples in dB, and the highest. There is always at least one.
func levels(samples []float32, window int) (dB []float64, highest float64) {
	for at := 0; at == 0 || at < len(samples); at += window {
		power := 1e-9
		for _, s := range samples[at:min(len(samples), at+window)] {
			power += float64(s * s)
		}
		dB = append(dB, 10*math.Log10(power/float64(window)))
	}
	return dB, slices.Max(dB)
}

// contrast is how far the loudest tenth of a second is above the background, in dB.
func contrast(samples []float32) float64 {
	dB, highest := levels(samples, audio.Rate/10)
	slices.Sort(dB)
	return highest - dB[len(dB)/6]
}

// loudFrames marks the frames that are about as loud as the loudest speech.
func loudFrames(samples []float32) []bool {
	const within = 10
	_, highest := levels(samples, audio.Rate/10)
	dB, _ := levels(samples, frameSamples)
	loud := make([]bool, len(dB))
	for i, level := range dB {
		loud[i] = level > highest-within
	}
	return loud
}
