package whisper

import (
	"math"
	"slices"
	"time"

	"voiced/internal/audio"
)

const (
	// Above this probability of no speech, words must be long and clear, which what Whisper makes of noise is not.
	doubtAbove      = 0.55
	minDoubtedVoice = 700 * time.Millisecond
	minDoubtedWords = 4
	minDoubtedTrust = 0.3

	// Sound this many dB above its background is most likely the caller, and its words need only this share of the trust.
	standOut      = 20.0
	standOutShare = 0.15
)

// gate keeps noise from becoming words. With "yes" among the key terms, that is what Whisper hears in most of it.
type gate struct {
	// noSpeech is the model's probability that nobody spoke.
	noSpeech float64
	// standsOut is set if the audio has something far louder than its background, as a caller's voice is.
	standsOut bool
}

func (g gate) doubts() bool { return g.noSpeech > doubtAbove }

// passes weighs the model's trust in the words, without the key terms' help, against its belief in none.
func (g gate) passes(words []Word) bool {
	tokens, digits, logProb := 0, 0, 0.0
	for _, w := range words {
		tokens, digits = tokens+len(w.tokens), digits+countDigits(fold(w.Text))
		logProb += math.Log(w.Confidence)
	}
	trust := math.Exp(logProb / float64(tokens))
	switch {
	case len(words) == 0:
		return false
	case g.doubts():
		return max(len(words), digits) >= minDoubtedWords && trust > minDoubtedTrust
	case g.standsOut:
		return trust > g.noSpeech*standOutShare
	}
	return trust > g.noSpeech
}

// contrast is how far the loudest tenth of a second is above the background, in dB.
func contrast(samples []float32) float64 {
	var powers []float64
	for window := range slices.Chunk(samples, audio.Rate/10) {
		power := 1e-9
		for _, s := range window {
			power += float64(s * s)
		}
		powers = append(powers, power/float64(len(window)))
	}
	if len(powers) == 0 {
		return 0
	}
	slices.Sort(powers)
	return 10 * math.Log10(powers[len(powers)-1]/powers[len(powers)/6])
}
