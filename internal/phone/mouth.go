package phone

import (
	"bytes"
	"slices"

	"voiced/internal/audio"
)

var silence = bytes.Repeat([]byte{audio.Silence}, audio.FrameBytes)

type frame struct {
	audio  []byte
	voiced bool
}

// mouth holds the speech that is still to be sent.
type mouth struct {
	queue []frame
	// sent counts the frames that have left the queue.
	sent int
}

// add returns what sent will be once the speech is out.
func (m *mouth) add(speech []byte) int {
	padding := silence[:(audio.FrameBytes-len(speech)%audio.FrameBytes)%audio.FrameBytes]
	frames := slices.Collect(slices.Chunk(slices.Concat(speech, padding), audio.FrameBytes))
	levels := make([]float64, len(frames))
	for i, f := range frames {
		levels[i] = audio.Level(f)
	}
	threshold := voiceThreshold(levels)
	for i, f := range frames {
		m.queue = append(m.queue, frame{f, levels[i] > threshold})
	}
	return m.sent + len(m.queue)
}

// next returns the next frame, and whether it is the last that was queued.
func (m *mouth) next() (f frame, last bool) {
	if len(m.queue) == 0 {
		return frame{audio: silence}, false
	}
	f, m.queue = m.queue[0], m.queue[1:]
	m.sent++
	return f, len(m.queue) == 0
}

// voiceThreshold returns the level above which a frame of this recording is
// voice. It follows the recording's own peak and noise: hiss after the last word
// would otherwise count as speech, and make the gap look shorter than it was.
func voiceThreshold(levels []float64) float64 {
	const inaudible = -65
	sorted := slices.Sorted(slices.Values(levels))
	sorted = slices.DeleteFunc(sorted, func(l float64) bool { return l <= inaudible }) // Padding is not the noise.
	if len(sorted) == 0 {
		return inaudible
	}
	noise, peak := sorted[len(sorted)/20], sorted[len(sorted)-1]
	return max(min(noise+6, peak-10), peak-35, inaudible)
}
