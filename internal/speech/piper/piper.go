// Package piper speaks English text with a Piper voice, as 8 kHz mu-law.
package piper

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"

	"voiced/internal/audio"
	"voiced/internal/speech/hub"
	"voiced/internal/speech/onnx"
)

var (
	voiceFile = hub.File{
		Repo: "rhasspy/piper-voices", Revision: "787e2bde51f316fdd6727dbe37b765f37c766413",
		Path:   "en/en_US/kristin/medium/en_US-kristin-medium.onnx",
		SHA256: "5849957f929cbf720c258f8458692d6103fff2f0e3d3b19c8259474bb06a18d4", Size: 63531379,
	}
	configFile = hub.File{
		Repo: voiceFile.Repo, Revision: voiceFile.Revision, Path: voiceFile.Path + ".json",
		SHA256: "5681426d4aead22195de70531eeeeddb46493cfaffc5764b2ea3db73428b651c", Size: 4968,
	}
)

const (
	// maxPhonemes bounds the memory of one run, which grows with the square of its length.
	maxPhonemes = 400
	// speechLevel is the RMS of every phrase, -20 dBFS, so that cached and fresh ones match.
	speechLevel = 0.1
	maxPeak     = 0.9
)

// Phonemiser turns one clause, without its punctuation, into IPA.
type Phonemiser func(ctx context.Context, clause string) (string, error)

// Voice is a loaded voice. It is safe for concurrent use.
type Voice struct {
	session   *onnx.Session
	phonemise Phonemiser
	config    struct {
		Audio struct {
			Rate int `json:"sample_rate"`
		} `json:"audio"`
		IDs map[string][]int64 `json:"phoneme_id_map"`
	}
}

// Open loads the voice, after onnx.Load. The first time, it downloads it.
func Open(ctx context.Context, store hub.Store, phonemise Phonemiser) (*Voice, error) {
	v := &Voice{phonemise: phonemise}
	if ipa, err := phonemise(ctx, "hello"); err != nil {
		return nil, err
	} else if ipa == "" {
		return nil, errors.New("the phonemiser printed nothing for a test word")
	}
	config, err := store.Read(ctx, configFile)
	if err != nil {
		return nil, err
	}
	if err := json.Unmarshal(config, &v.config); err != nil {
		return nil, fmt.Errorf("read the voice's settings: %w", err)
	}
	path, err := store.Fetch(ctx, voiceFile)
	if err != nil {
		return nil, err
	}
	if v.session, err = onnx.Open(path, []string{"input", "input_lengths", "scales"}, []string{"output"}); err != nil {
		return nil, err
	}
	return v, nil
}

// Close frees the voice.
func (v *Voice) Close() { v.session.Close() }

// Say speaks one phrase with no silence around it. A speed of 1 is normal. Text without words gives no audio.
func (v *Voice) Say(ctx context.Context, phrase string, speed float64) ([]byte, error) {
	var ipa string
	for _, c := range clauses(phrase) {
		sounds, err := v.phonemise(ctx, c.text)
		if err != nil {
			return nil, err
		}
		if sounds != "" {
			ipa += " " + sounds + c.mark
		}
	}
	if ipa == "" {
		return nil, nil
	}
	var samples []float32
	for part := range slices.Chunk([]rune(ipa[1:]), maxPhonemes) {
		ids := v.ids(part)
		// The outer two are noise. Without it the voice is clearer on a telephone, and always sounds the same.
		scales := []float32{0, float32(1 / speed), 0}
		out, err := v.session.Run(ctx, onnx.Ints(ids, 1, len(ids)), onnx.Ints([]int64{int64(len(ids))}, 1), onnx.Floats(scales, len(scales)))
		if err != nil {
			return nil, err
		}
		samples = append(samples, audio.Resample(out[0].Floats, v.config.Audio.Rate, audio.Rate)...)
	}
	return audio.Encode(audio.PCM(level(trim(samples)))), nil
}

// ids lays phonemes out as Piper was trained: a start mark, a pad after everything, and an end mark.
func (v *Voice) ids(ipa []rune) []int64 {
	table := v.config.IDs
	ids := slices.Concat(table["^"], table["_"])
	for _, r := range ipa {
		if id, ok := table[string(r)]; ok {
			ids = append(append(ids, id...), table["_"]...)
		}
	}
	return append(ids, table["$"]...)
}

// trim cuts the silence from both ends, but for a margin that keeps soft consonants whole.
func trim(samples []float32) []float32 {
	const before, after = audio.FrameBytes, 2 * audio.FrameBytes
	quiet := peak(samples) / 60
	first := slices.IndexFunc(samples, func(s float32) bool { return max(s, -s) > quiet })
	if first < 0 {
		return nil
	}
	last := len(samples) - 1
	for max(samples[last], -samples[last]) <= quiet {
		last--
	}
	return samples[max(0, first-before):min(len(samples), last+after)]
}

func level(samples []float32) []float32 {
	var sum float64
	for _, s := range samples {
		sum += float64(s * s)
	}
	gain := min(float32(speechLevel/math.Sqrt(sum/float64(len(samples)))), maxPeak/peak(samples))
	for i := range samples {
		samples[i] *= gain
	}
	return samples
}

func peak(samples []float32) (highest float32) {
	for _, s := range samples {
		highest = max(highest, s, -s)
	}
	return highest
}
