package callpage

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"voiced/internal/audio"
	"voiced/internal/dashboard/browsertest"
)

// resampled passes a second of a tone through the page's resampler, in uneven
// pieces. It gives the samples made, their level, and how far they are from a pure tone.
const resampled = `import("/static/call/sound.js").then(({Resampler}) => {
	const from = %d, to = %d, hz = %d, resampler = new Resampler(from, to), out = [];
	const wave = (rate, i) => Math.sin(2 * Math.PI * hz * i / rate);
	const input = Float32Array.from({length: from}, (_, i) => wave(from, i));
	for (let at = 0, size = 0; at < from; at += size, size = (size * 7 + 1) %% 311) out.push(...resampler.push(input.subarray(at, at + size)));
	const level = f => Math.sqrt(2 * out.reduce((sum, v, i) => i < to / 100 ? sum : sum + f(v, i) ** 2, 0) / (out.length - to / 100));
	return {Samples: out.length, Level: level(v => v), Error: level((v, i) => v - wave(to, i))};
})`

func TestThePagesSound(t *testing.T) {
	tab := newSite(t).Open(browsertest.Open(t), "/")

	every := make([]byte, 256)
	for i := range every {
		every[i] = byte(i)
	}
	pcm := audio.Decode(every)
	if got := browsertest.Eval[[]int16](tab, `import("/static/call/sound.js").then(s => Array.from({length: 256}, (_, b) => s.decode(b) * 32768 + 0))`); !slices.Equal(got, pcm) {
		t.Errorf("decoded %v, want %v", got, pcm)
	}
	again := `import("/static/call/sound.js").then(s => [...Array.from({length: 256}, (_, b) => s.decode(b)), 2, -2].map(v => s.decode(s.encode(v)) * 32768 + 0))`
	if got, want := browsertest.Eval[[]int16](tab, again), slices.Concat(pcm, []int16{32124, -32124}); !slices.Equal(got, want) {
		t.Errorf("encoded and decoded %v, want %v", got, want)
	}

	type result struct{ Samples, Level, Error float64 }
	for _, rate := range []int{16000, 44100, 48000, 96000} {
		for _, hz := range []int{300, 1000, 3400} {
			for _, way := range [][2]int{{rate, 8000}, {8000, rate}} {
				got := browsertest.Eval[result](tab, fmt.Sprintf(resampled, way[0], way[1], hz))
				if got.Error > 0.005 || math.Abs(got.Samples/float64(way[1])-1) > 0.005 {
					t.Errorf("%d Hz, %v: %+v", hz, way, got)
				}
			}
		}
		for _, hz := range []int{4600, 6000, 7900} {
			if got := browsertest.Eval[result](tab, fmt.Sprintf(resampled, rate, 8000, hz)); got.Level > 0.001 {
				t.Errorf("%d Hz at %d folds back at level %f", hz, rate, got.Level)
			}
		}
	}
}
