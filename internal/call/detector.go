package call

import (
	"slices"
	"time"

	"voiced/internal/audio"
)

// Levels are in dBFS, and margins in dB.
const (
	quietestOnset = -48.0
	lowestFloor   = -70.0
	onsetMargin   = 10.0
	holdMargin    = 6.0
	// speechRange is how far under a speaker's recent peak a sound still counts as theirs.
	speechRange = 28.0
	peakDecay   = 0.2 // a frame

	onsetFrames = 3
	// holdFrames is the longest dip that a weak sound may follow and still be part of the word.
	holdFrames  = 4
	floorFrames = 75
)

// detector tells sound from the line's steady noise, a frame at a time. Only
// the recogniser can tell whether a sound is speech.
type detector struct {
	floor, peak float64
	recent      [floorFrames]float64
	frames      int
	loud        int // frames in a row that could start a sound
	// talking is set while the recogniser finds new words, which must not become the floor.
	talking bool
	hold    int // frames left in which a weaker one continues it
}

// feed takes a frame's level, and the level up to which it may be our own echo.
// It returns how much of the audio that ends with this frame is newly known to be sound.
func (d *detector) feed(level, echo float64) time.Duration {
	level = max(level, lowestFloor)
	if d.frames == 0 {
		d.floor, d.peak = level, lowestFloor
	}
	d.peak -= peakDecay
	least := max(echo, d.peak-speechRange)
	if level > max(least, d.floor+onsetMargin, quietestOnset) {
		d.loud++
	} else {
		d.loud = 0
	}

	var sound time.Duration
	switch {
	case d.hold > 0 && level > max(least, d.floor+holdMargin, quietestOnset-holdMargin):
		sound = audio.FrameTime
	case d.loud >= onsetFrames:
		sound = onsetFrames * audio.FrameTime
	}
	if sound > 0 {
		d.hold, d.peak = holdFrames, max(d.peak, level)
	} else {
		d.hold = max(d.hold-1, 0)
	}
	if level <= echo {
		level = min(level, d.floor) // our own voice is not the room's noise
	}
	d.trackFloor(level, sound > 0 || d.loud > 0)
	return sound
}

// masked says that the noise is so near the speaker's level that their quieter syllables are missed.
func (d *detector) masked() bool {
	return d.floor > quietestOnset-onsetMargin && d.peak-d.floor < speechRange
}

// stirring says that the last frames may be the start of a sound.
func (d *detector) stirring() bool { return d.loud > 0 && d.hold == 0 }

func (d *detector) trackFloor(level float64, sounding bool) {
	switch {
	case level < d.floor:
		d.floor += 0.1 * (level - d.floor)
	case !sounding:
		d.floor += 0.05 * (level - d.floor)
	}
	// Speech has dips. A level that has had none for so long is the new floor.
	d.recent[d.frames%floorFrames] = level
	if d.frames++; d.frames >= floorFrames && level > d.floor && !d.talking {
		d.floor = max(d.floor, slices.Min(d.recent[:]))
	}
}
