package vad

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"voiced/internal/audio"
)

// line returns eight seconds of noise, with a vowel from second from to second to. Levels are amplitudes.
func line(noise, hum, vowel, from, to float64) []byte {
	random := rand.New(rand.NewPCG(1, 2))
	samples := make([]float32, 8*audio.Rate)
	for i := range samples {
		at := float64(i) / audio.Rate
		v := noise*random.NormFloat64() + hum*math.Sin(2*math.Pi*120*at)
		if at >= from && at < to {
			v += vowel * (math.Sin(2*math.Pi*450*at) + math.Sin(2*math.Pi*600*at))
		}
		samples[i] = float32(v)
	}
	return audio.Encode(audio.PCM(samples))
}

// speech returns the seconds at which speech first starts and last ends, from second skip on.
func speech(mulaw []byte, skip float64) (from, to float64) {
	var d Detector
	at := 0.0
	for frame := range slices.Chunk(mulaw, audio.FrameBytes) {
		at += audio.FrameTime.Seconds()
		if d.Push(frame) == Speech && at > skip {
			if to == 0 {
				from = float64(d.Onset()) / audio.Rate
			}
			to = at
		}
	}
	return from, to
}

func TestFindsSpeech(t *testing.T) {
	for name, c := range map[string]struct {
		audio          []byte
		skip, from, to float64
	}{
		"silent line":          {line(0, 0, 0.1, 3, 4), 0, 3, 4},
		"from the first frame": {line(0, 0, 0.1, 0, 0.9), 0, 0, 0.9},
		"faint":                {line(0, 0, 0.004, 3, 4), 0, 3, 4},
		"fan at 12 dB":         {line(0.025, 0, 0.1, 3, 4), 0, 3, 4},
		"hum":                  {line(0.002, 0.03, 0.1, 3, 4), 1, 3, 4},
		"only a fan":           {line(0.1, 0, 0, 0, 0), 0, 0, 0},
	} {
		if from, to := speech(c.audio, c.skip); math.Abs(from-c.from) > 0.05 || math.Abs(to-c.to) > 0.05 {
			t.Errorf("%s: speech from %.2f to %.2f, want %v to %v", name, from, to, c.from, c.to)
		}
	}
}

func TestABurstOfNoiseIsOnlySound(t *testing.T) {
	var d Detector
	var kinds []Kind
	for frame := range slices.Chunk(slices.Concat(line(0.001, 0, 0, 0, 0), line(0.2, 0, 0, 0, 0)[:audio.Rate]), audio.FrameBytes) {
		kinds = append(kinds, d.Push(frame))
	}
	if slices.Contains(kinds, Speech) || !slices.Contains(kinds, Sound) {
		t.Errorf("got %v", slices.Compact(kinds))
	}
}
