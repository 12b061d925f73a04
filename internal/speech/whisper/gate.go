package whisper

import (
	"math"
	"time"
)

const (
	// Above this probability of no speech, words must be many or very clear. What Whisper makes of noise is neither.
	doubtAbove      = 0.55
	minDoubtedVoice = 400 * time.Millisecond
	manyWords       = 4
	manyWordsTrust  = 0.3
	fewWordsTrust   = 0.6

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
	case g.doubts() && max(len(words), digits) >= manyWords:
		return trust > manyWordsTrust
	case g.doubts():
		return len(words) > 1 && g.standsOut && trust > fewWordsTrust
	case g.standsOut:
		return trust > g.noSpeech*standOutShare
	}
	return trust > g.noSpeech
}
