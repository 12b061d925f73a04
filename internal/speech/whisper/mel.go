package whisper

import (
	"math"

	"gonum.org/v1/gonum/dsp/fourier"

	"voiced/internal/audio"
)

// Whisper expects 25 ms windows, every 10 ms, of 16 kHz audio. The same windows of 8 kHz audio give the same bins
// up to 4 kHz at half the height, and a telephone carries nothing above, so there is no need to resample.
const (
	melBands   = 80
	melWindow  = audio.Rate / 40
	melHop     = audio.Rate / 100
	melBins    = melWindow/2 + 1
	melTopHz   = 8000
	melRange   = 8 // powers of ten kept below the loudest value
	heightLoss = 2
)

// melFilter is one triangular band: the weights of the bins from first on.
type melFilter struct {
	first   int
	weights []float64
}

var (
	melFilters = newMelFilters()
	hann       = func() (w [melWindow]float64) {
		for i := range w {
			w[i] = heightLoss * (0.5 - 0.5*math.Cos(2*math.Pi*float64(i)/melWindow))
		}
		return w
	}()
)

// newMelFilters follows Slaney's scale: linear up to 1 kHz, which is mel 15, and logarithmic above.
func newMelFilters() (filters [melBands]melFilter) {
	logStep := math.Log(6.4) / 27
	top := 15 + math.Log(melTopHz/1000)/logStep
	edge := func(i int) float64 {
		mel := top * float64(i) / (melBands + 1)
		if mel < 15 {
			return mel * 1000 / 15
		}
		return 1000 * math.Exp(logStep*(mel-15))
	}
	for band := range filters {
		lo, mid, hi := edge(band), edge(band+1), edge(band+2)
		f := &filters[band]
		for bin := range melBins {
			hz := float64(bin) * audio.Rate / melWindow
			if w := min((hz-lo)/(mid-lo), (hi-hz)/(hi-mid)); w > 0 {
				f.first = bin - len(f.weights)
				f.weights = append(f.weights, w*2/(hi-lo))
			}
		}
	}
	return filters
}

// spectrogram returns Whisper's input, band by band, for samples followed by silence up to the given frames.
func spectrogram(samples []float32, frames int) []float32 {
	mel := make([]float32, melBands*frames)
	fft := fourier.NewFFT(melWindow)
	window, bins := make([]float64, melWindow), make([]complex128, melBins)
	loudest := float32(math.Inf(-1))
	for frame := range frames {
		for i := range window {
			window[i] = 0
			if at := frame*melHop + i - melWindow/2; at >= 0 && at < len(samples) {
				window[i] = hann[i] * float64(samples[at])
			}
		}
		fft.Coefficients(bins, window)
		for band, f := range melFilters {
			power := 1e-10
			for i, w := range f.weights {
				c := bins[f.first+i]
				power += w * (real(c)*real(c) + imag(c)*imag(c))
			}
			level := float32(math.Log10(power))
			mel[band*frames+frame] = level
			loudest = max(loudest, level)
		}
	}
	for i, level := range mel {
		mel[i] = (max(level, loudest-melRange) + 4) / 4
	}
	return mel
}
