package whisper

import (
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"voiced/internal/audio"
	"voiced/internal/speech/onnx"
)

const (
	// MaxAudio is the longest stretch that fits Whisper's window with its padding.
	MaxAudio = 28 * time.Second

	frameTime    = 20 * time.Millisecond
	frameSamples = 2 * melHop

	// The window, in steps of melHop, holds the audio and a second more. In under four, one word is often misheard.
	padding   = 100
	minWindow = 400
)

// Request is one stretch of speech to recognise.
type Request struct {
	// Audio is 8 kHz, from -1 to 1.
	Audio []float32
	// Terms may be nil.
	Terms *Terms
	// Lead is audio that came just before, and LeadWords what Transcribe heard in it. They help with a fragment
	// of a sentence, and are not reported again.
	Lead      []float32
	LeadWords []Word
	// Voiced is how long a voice detector heard a voice in Audio.
	Voiced time.Duration
	// Draft trades accuracy for time.
	Draft bool
}

// Transcribe returns the words spoken, and none for noise or silence.
func (m *Model) Transcribe(ctx context.Context, req Request) ([]Word, error) {
	if d := audio.Duration(len(req.Lead) + len(req.Audio)); d > MaxAudio {
		return nil, fmt.Errorf("%v of audio is more than the limit of %v", d, MaxAudio)
	}
	// The gate hears the new audio alone: with the lead, noise would pass for speech.
	alone, err := m.begin(ctx, req, nil, nil)
	if err != nil {
		return nil, err
	}
	g := gate{noSpeech: alone.noSpeech, standsOut: contrast(req.Audio) >= standOut}
	if g.doubts() && (req.Draft || req.Voiced < minDoubtedVoice) {
		return nil, nil
	}
	if len(req.LeadWords) > 0 && !req.Draft {
		led, err := m.begin(ctx, req, req.Lead, leadTokens(m.vocabulary, req.LeadWords))
		if err != nil {
			return nil, err
		}
		if words, err := led.words(ctx); err != nil || g.passes(words) {
			return words, err
		}
	}
	words, err := alone.words(ctx)
	if !g.passes(words) {
		return nil, err
	}
	return words, nil
}

// begin encodes the audio after lead, and takes the decoder up to the first new token.
func (m *Model) begin(ctx context.Context, req Request, lead []float32, said []int) (*search, error) {
	samples := slices.Concat(lead, req.Audio)
	d, err := m.encode(ctx, samples)
	if err != nil {
		return nil, err
	}
	s := &search{decoder: d, terms: req.Terms, loud: loudFrames(samples), leadFrames: len(lead) / frameSamples, frames: len(samples) / frameSamples, width: beamWidth}
	if req.Draft {
		s.width = 1
	}
	opening := d.add(noRow, tokenStart)
	s.start = &hypothesis{token: tokenTimeZero, row: d.add(d.add(opening, tokenEnglish, tokenTranscribe, tokenTimeZero), said...)}
	for _, token := range said {
		s.start.token, s.start.match = token, req.Terms.advance(s.start.match, m.vocabulary.folded[token])
	}
	first, err := d.predict(ctx, opening, s.start.row)
	if err != nil {
		return nil, err
	}
	s.noSpeech, s.first = math.Exp(float64(first[0].logProb[tokenNoSpeech])), first[1]
	return s, nil
}

// encode reads a window that fits the audio, rather than Whisper's usual thirty seconds.
func (m *Model) encode(ctx context.Context, samples []float32) (*decoder, error) {
	frames := max(len(samples)/frameSamples*2+padding, minWindow)
	heard, err := m.encoder.Run(ctx, onnx.Floats(spectrogram(samples, frames), 1, melBands, frames))
	if err != nil {
		return nil, err
	}
	return &decoder{model: m, audio: heard, past: make([][]float32, len(heard))}, nil
}
