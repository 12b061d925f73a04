package signal_test

import (
	"slices"
	"testing"

	"voiced/internal/audio"
	"voiced/internal/load/signal"
)

func read(mulaw []byte, piece int) (text string, first int) {
	var r signal.Reader
	var tags []byte
	at := 0
	for part := range slices.Chunk(mulaw, piece) {
		r.Read(part, func(tag byte, offset int) {
			if len(tags) == 0 {
				first = at + offset
			}
			if tag != signal.Held {
				tags = append(tags, tag)
			}
		})
		at += len(part)
	}
	return string(tags), first
}

func TestTextSurvivesConversionAndAnyFraming(t *testing.T) {
	const text = "Two crêpes, no jalapeños?"
	line := slices.Concat(signal.Noise(0), signal.Caller(nil, text), signal.Noise(1))
	for _, piece := range []int{1, 2, 7, 160, 1000, len(line)} {
		if got, at := read(audio.Encode(audio.Decode(line)), piece); got != text || at != audio.FrameBytes {
			t.Errorf("in pieces of %d: %q from byte %d", piece, got, at)
		}
	}
}

func TestSpeechIsLoudThroughoutAndNoiseIsFaint(t *testing.T) {
	for frame := range slices.Chunk(signal.Caller(nil, string(make([]byte, 200))), audio.FrameBytes) {
		if level := audio.Level(frame); level < -30 {
			t.Fatalf("a frame of speech is at %.0f dBFS", level)
		}
	}
	for n := range 64 {
		text, _ := read(signal.Noise(n), audio.FrameBytes)
		if level := audio.Level(signal.Noise(n)); level < -70 || level > -55 || text != "" {
			t.Fatalf("a frame of noise is at %.0f dBFS, and says %q", level, text)
		}
	}
}
