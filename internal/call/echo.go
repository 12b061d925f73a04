package call

import (
	"math"
	"slices"
	"time"

	"voiced/internal/audio"
)

// Counts are of frames.
const (
	echoMaxLag = 40
	echoWindow = 64
	echoEvery  = 8
	// echoJitter is how far the delay may stray from the one measured.
	echoJitter = 3
	// echoTrial is how much of our voice must play before a line counts as free of echo.
	echoTrial = 100

	echoMinMatch = 0.85
	echoMaxGain  = 0.7
	// echoMargin is 6 dB; echoAssumed, 9 dB down, stands in during the trial.
	echoMargin  = 2.0
	echoAssumed = 0.35
	audibleAmp  = 0.005
)

// echo learns whether the line returns our voice, how late and how loud, by
// matching the loudness of what we play with that of what we receive. The
// caller's frames are its clock.
type echo struct {
	queued  []float64 // amplitudes of the frames that have yet to play
	partial []byte    // queued audio short of a frame
	out     [echoWindow + echoMaxLag]float64
	in      [echoWindow]float64 // both end with the newest
	frames  int
	quiet   int // frames since we were audible
	trial   int // audible frames played, up to echoTrial
	lag     int
	gain    float64 // zero with no echo
}

func amplitude(level float64) float64 { return math.Exp(level * (math.Ln10 / 20)) }

// play notes audio that was queued on the line.
func (e *echo) play(mulaw []byte) {
	for len(mulaw) > 0 {
		n := min(audio.FrameBytes-len(e.partial), len(mulaw))
		if e.partial, mulaw = append(e.partial, mulaw[:n]...), mulaw[n:]; len(e.partial) == audio.FrameBytes {
			e.queued, e.partial = append(e.queued, amplitude(audio.Level(e.partial))), e.partial[:0]
		}
	}
}

// clear notes that the line's queue is empty.
func (e *echo) clear() { e.queued, e.partial = nil, nil }

// unplayed is how much is still queued.
func (e *echo) unplayed() time.Duration { return time.Duration(len(e.queued)) * audio.FrameTime }

// known says that the line has been found to echo; possible, that this is not ruled out.
func (e *echo) known() bool    { return e.gain > 0 }
func (e *echo) possible() bool { return e.known() || e.trial < echoTrial }

// audible says that our voice is playing, or could still be coming back.
func (e *echo) audible() bool { return e.trial > 0 && e.quiet <= max(e.lag+echoJitter, 15) }

// feed takes the level of the caller's next frame, and returns the level up to which that frame may be echo.
func (e *echo) feed(level float64) float64 {
	var playing float64
	if len(e.queued) > 0 {
		playing, e.queued = e.queued[0], e.queued[1:]
	}
	if e.quiet++; playing > audibleAmp {
		e.quiet, e.trial = 0, min(e.trial+1, echoTrial)
	}
	if e.quiet > len(e.out) {
		return audio.MinLevel
	}
	push(e.out[:], playing)
	push(e.in[:], amplitude(level))
	if e.frames++; e.frames%echoEvery == 0 {
		e.learn()
	}

	var ceiling float64
	newest := len(e.out) - 1
	switch {
	case e.known():
		ceiling = e.gain * echoMargin * slices.Max(e.out[newest-e.lag-echoJitter:min(newest-e.lag+echoJitter, newest)+1])
	case e.possible():
		ceiling = echoAssumed * slices.Max(e.out[newest-echoMaxLag*2/3:])
	}
	return max(20*math.Log10(ceiling), audio.MinLevel)
}

func push(window []float64, v float64) {
	copy(window, window[1:])
	window[len(window)-1] = v
}

// played returns what we played lag frames before each frame of e.in.
func (e *echo) played(lag int) []float64 { return e.out[echoMaxLag-lag:][:echoWindow] }

func (e *echo) learn() {
	heard := slices.Max(e.in[:])
	if e.known() && mostlyAudible(e.played(e.lag)) && heard < e.gain*slices.Max(e.played(e.lag))/echoMargin {
		e.gain, e.lag = 0, 0 // the speakerphone was switched off
	}
	if heard < audibleAmp/2 {
		if mostlyAudible(e.played(echoMaxLag / 2)) {
			e.trial = echoTrial
		}
		return
	}
	best := echoMinMatch
	for lag := range echoMaxLag {
		// One word of ours and one of the caller's can match by chance; a whole window cannot.
		if !mostlyAudible(e.played(lag)) {
			continue
		}
		if match, gain := regress(e.played(lag), e.in[:]); match > best && gain < echoMaxGain {
			best, e.lag, e.gain = match, lag, gain
		}
	}
}

func mostlyAudible(amplitudes []float64) bool {
	n := 0
	for _, a := range amplitudes {
		if a > audibleAmp {
			n++
		}
	}
	return n*10 >= len(amplitudes)*6
}

// regress returns the correlation of x and y, and the slope of y on x.
func regress(x, y []float64) (correlation, slope float64) {
	var sx, sy, sxx, syy, sxy float64
	for i := range x {
		sx, sy = sx+x[i], sy+y[i]
		sxx, syy, sxy = sxx+x[i]*x[i], syy+y[i]*y[i], sxy+x[i]*y[i]
	}
	n := float64(len(x))
	varX, varY, covariance := sxx-sx*sx/n, syy-sy*sy/n, sxy-sx*sy/n
	if varX < 1e-9 || varY < 1e-9 {
		return 0, 0
	}
	return covariance / math.Sqrt(varX*varY), covariance / varX
}

// roomNoise returns a frame of hiss to send in place of echo. Digital silence
// would make the room's own noise sound like speech when it came back.
func roomNoise(level float64, seed uint32) []byte {
	var samples [audio.FrameBytes]float32
	scale := amplitude(level) * math.Sqrt(3) / math.MaxInt32
	for i := range samples {
		seed = seed*1664525 + 1013904223
		samples[i] = float32(float64(int32(seed)) * scale)
	}
	return audio.Encode(audio.PCM(samples[:]))
}
