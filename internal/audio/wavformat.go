package audio

import (
	"errors"
	"fmt"
	"math"
	"slices"
)

const (
	codecPCM        = 1
	codecFloat      = 3
	codecALaw       = 6
	codecMulaw      = 7
	codecExtensible = 0xFFFE

	minWAVRate = 4000
	maxWAVRate = 768000

	convertHint = "convert it, for example with `ffmpeg -i FILE out.wav`"
)

// wavFormat is a WAV file's format chunk.
type wavFormat struct {
	codec    uint16
	channels int
	rate     int
	width    int // bytes in one channel's sample
	sample   func([]byte) float32
}

func parseFormat(chunk []byte) (wavFormat, error) {
	if len(chunk) < 16 {
		return wavFormat{}, errors.New("the WAV file is damaged: its format chunk is too short")
	}
	bits := int(le.Uint16(chunk[14:]))
	f := wavFormat{codec: le.Uint16(chunk), channels: int(le.Uint16(chunk[2:])), rate: int(le.Uint32(chunk[4:])), width: (bits + 7) / 8}
	if f.codec == codecExtensible && len(chunk) >= 26 {
		f.codec = le.Uint16(chunk[24:])
	}
	if f.channels == 0 {
		return f, errors.New("the WAV file is damaged: it has no channels")
	}
	if f.rate < minWAVRate || f.rate > maxWAVRate {
		return f, fmt.Errorf("the sample rate is %d Hz: it must be from %d to %d", f.rate, minWAVRate, maxWAVRate)
	}
	if f.sample = sampleReader(f.codec, f.width); f.sample == nil {
		return f, fmt.Errorf("the WAV file's encoding (format %#x, %d bits) is not PCM, float, mu-law or A-law: %s", f.codec, bits, convertHint)
	}
	return f, nil
}

func sampleReader(codec uint16, width int) func([]byte) float32 {
	switch {
	case codec == codecPCM && width == 1:
		return func(b []byte) float32 { return (float32(b[0]) - 128) / 128 }
	case codec == codecPCM && width >= 2 && width <= 4:
		// The top 16 bits hold more than mu-law keeps.
		return func(b []byte) float32 { return float32(int16(le.Uint16(b[width-2:]))) / fullScale }
	case codec == codecFloat && width == 4:
		return func(b []byte) float32 { return clip(float64(math.Float32frombits(le.Uint32(b)))) }
	case codec == codecFloat && width == 8:
		return func(b []byte) float32 { return clip(math.Float64frombits(le.Uint64(b))) }
	case codec == codecMulaw && width == 1:
		return func(b []byte) float32 { return float32(mulawTable[b[0]]) / fullScale }
	case codec == codecALaw && width == 1:
		return func(b []byte) float32 { return float32(decodeALaw(b[0])) / fullScale }
	}
	return nil
}

func clip(v float64) float32 {
	if math.IsNaN(v) {
		return 0
	}
	return float32(max(-1, min(1, v)))
}

func (f wavFormat) toMulaw(data []byte) []byte {
	if f.codec == codecMulaw && f.channels == 1 && f.rate == Rate {
		return slices.Clone(data)
	}
	mono := make([]float32, len(data)/(f.width*f.channels))
	for i := range mono {
		for c := range f.channels {
			mono[i] += f.sample(data[(i*f.channels+c)*f.width:])
		}
		mono[i] /= float32(f.channels)
	}
	return Encode(PCM(Resample(mono, f.rate, Rate)))
}
