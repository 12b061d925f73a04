package audio

import (
	"math"
	"slices"
)

const (
	// The filter passes the telephone band whole, and is 60 dB down where aliases would land in it.
	sincZeros  = 24
	sincCutoff = 0.94
	sincSteps  = 512
)

// sincTable is one side of a Blackman-windowed sinc, with sincSteps entries between zero crossings.
var sincTable = func() []float32 {
	table := make([]float32, sincZeros*sincSteps+2)
	table[0] = 1
	for i := 1; i < sincZeros*sincSteps; i++ {
		x := math.Pi * float64(i) / sincSteps
		window := 0.42 + 0.5*math.Cos(x/sincZeros) + 0.08*math.Cos(2*x/sincZeros)
		table[i] = float32(math.Sin(x) / x * window)
	}
	return table
}()

// Resample converts between two positive sample rates, filtering out what the lower one cannot carry.
func Resample(in []float32, from, to int) []float32 {
	if from == to {
		return slices.Clone(in)
	}
	scale := sincCutoff * min(1, float64(to)/float64(from))
	reach := int(sincZeros/scale) + 1
	out := make([]float32, int64(len(in))*int64(to)/int64(from))

	// Output samples fall between input samples in a pattern that repeats, so one kernel serves each phase.
	phases := to / gcd(from, to)
	kernel := make([]float32, 2*reach+1)
	for phase := range min(phases, len(out)) {
		fillKernel(kernel, float64(int64(phase)*int64(from)%int64(to))/float64(to), scale)
		for i := phase; i < len(out); i += phases {
			first := int(int64(i)*int64(from)/int64(to)) - reach
			lo, hi := max(first, 0), min(first+len(kernel), len(in))
			out[i] = dot(in[lo:hi], kernel[lo-first:hi-first])
		}
	}
	return out
}

func fillKernel(kernel []float32, offset, scale float64) {
	for k := range kernel {
		x := math.Abs(float64(k-len(kernel)/2)-offset) * scale * sincSteps
		kernel[k] = 0
		if i := int(x); i+1 < len(sincTable) {
			kernel[k] = float32(scale) * (sincTable[i] + float32(x-float64(i))*(sincTable[i+1]-sincTable[i]))
		}
	}
}

func dot(a, b []float32) (sum float32) {
	b = b[:len(a)]
	for i, v := range a {
		sum += v * b[i]
	}
	return sum
}

func gcd(a, b int) int {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}
