// Package vad tells speech from steady background noise in telephone audio, frame by frame.
package vad

import (
	"math"
	"slices"

	"voiced/internal/audio"
)

const (
	// The noise floor is the quietest moment of the last two seconds: speech dips that often, and noise stays.
	floorFrames  = 100
	smoothFrames = 4
	// Until a line has been heard, it is taken for a quiet one, so that speech from its first frame is caught.
	firstFloor  = -50.0
	firstFrames = 50
	lowestFloor = -66.0

	// Speech starts with a vowel: sound with a pitch, this far above the floor in dB, for this many frames.
	vowelMargin = 6.0
	vowelFrames = 3
	minPitched  = 0.55
	// Unless it is clearMargin above the floor, a vowel must be within vowelRange of the caller's loudest.
	// What is fainter comes from across the room.
	clearMargin = 20.0
	vowelRange  = 15.0
	// For a while after a vowel, consonants count too. They have no pitch, and so does clatter, which has no vowel.
	consonantMargin = 6.0
	consonantFrames = 15
	// Sound this far below the speech itself is its echo, or a breath.
	speechRange = 32.0
	// The remembered level of the speech fades by this many dB a frame.
	peakFade = 0.03

	shortestPeriod = audio.Rate / 400
	longestPeriod  = audio.Rate / 70
)

// Kind is what a frame holds.
type Kind int

// The kinds of frame.
const (
	Quiet  Kind = iota // nothing above the noise
	Sound              // something, but no voice
	Speech             // a voice
)

// Detector follows one line. The zero Detector is ready.
type Detector struct {
	frames int
	recent [2 * audio.FrameBytes]float32
	powers [smoothFrames]float64
	levels [floorFrames]float64
	peak   float64 // dB above audio.MinLevel
	vowels int     // consecutive vowel frames
	grace  int     // frames in which a consonant still counts
}

// Push takes the next frame, of audio.FrameBytes.
func (d *Detector) Push(frame []byte) Kind {
	copy(d.recent[:], d.recent[audio.FrameBytes:])
	copy(d.recent[audio.FrameBytes:], audio.Floats(audio.Decode(frame)))
	level := audio.Level(frame)
	margin := level - d.floor(level)
	d.peak = max(0, d.peak-peakFade)
	audible := level-audio.MinLevel > d.peak-speechRange

	near := margin > clearMargin || (margin > vowelMargin && level-audio.MinLevel > d.peak-vowelRange)
	if audible && near && d.pitched() > minPitched {
		d.vowels++
	} else {
		d.vowels = 0
	}
	d.grace = max(0, d.grace-1)
	if d.vowels >= vowelFrames || (d.vowels > 1 && d.grace > 0) {
		d.grace = consonantFrames
		d.peak = max(d.peak, level-audio.MinLevel)
	}
	switch {
	case !audible || margin <= consonantMargin:
		return Quiet
	case d.grace == 0:
		return Sound
	}
	return Speech
}

// Onset returns the offset, in bytes, of the start of the vowel in progress.
func (d *Detector) Onset() int { return (d.frames - d.vowels) * audio.FrameBytes }

// floor records a frame's level, and returns the level of the noise.
func (d *Detector) floor(level float64) float64 {
	d.powers[d.frames%smoothFrames] = math.Pow(10, level/10)
	var sum float64
	for _, p := range d.powers {
		sum += p
	}
	d.levels[d.frames%floorFrames] = 10 * math.Log10(sum/float64(min(d.frames+1, smoothFrames)))
	d.frames++
	floor := slices.Min(d.levels[:min(d.frames, floorFrames)])
	if d.frames < firstFrames {
		floor = min(floor, firstFloor)
	}
	return max(floor, lowestFloor)
}

// pitched returns how well the last frame repeats at the period of a human voice, from 0 to 1.
func (d *Detector) pitched() float64 {
	now := d.recent[audio.FrameBytes:]
	energy := dot(now, now)
	// A voice has most of its energy low down, so each sample is like the last. A plate rings far higher.
	if dot(now, d.recent[audio.FrameBytes-1:]) < 0 {
		return 0
	}
	var best float64
	for period := shortestPeriod; period <= longestPeriod; period++ {
		then := d.recent[audio.FrameBytes-period:][:audio.FrameBytes]
		best = max(best, dot(now, then)/math.Sqrt(energy*dot(then, then)+1e-18))
	}
	return best
}

func dot(a, b []float32) float64 {
	var sum float32
	for i, v := range a {
		sum += v * b[i]
	}
	return float64(sum)
}
