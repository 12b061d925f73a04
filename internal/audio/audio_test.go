package audio

import (
	"math"
	"testing"
	"time"
)

func tone(hz float64, rate int) []float32 {
	out := make([]float32, rate/2)
	for i := range out {
		out[i] = float32(0.5 * math.Sin(2*math.Pi*hz*float64(i)/float64(rate)))
	}
	return out
}

// errorLevel is the level of a-b in dBFS, away from the edges.
func errorLevel(a, b []float32) float64 {
	var sum float64
	for i := 200; i < len(a)-200; i++ {
		sum += float64(a[i]-b[i]) * float64(a[i]-b[i])
	}
	return 10 * math.Log10(sum/float64(len(a)-400))
}

func TestG711(t *testing.T) {
	for code, want := range map[byte]int16{0xFF: 0, 0x80: 32124, 0x00: -32124, 0xFE: 8, 0xEF: 132} {
		if got := Decode([]byte{code})[0]; got != want {
			t.Errorf("mu-law %#x = %d, want %d", code, got, want)
		}
	}
	for code, want := range map[byte]int16{0xD5: 8, 0x55: -8, 0xAA: 32256, 0x2A: -32256} {
		if got := decodeALaw(code); got != want {
			t.Errorf("A-law %#x = %d, want %d", code, got, want)
		}
	}
	for s := math.MinInt16; s <= math.MaxInt16; s++ {
		got := Decode(Encode([]int16{int16(s)}))[0]
		if math.Abs(float64(int(got)-s)) > math.Abs(float64(s))/30+5 {
			t.Fatalf("%d came back as %d", s, got)
		}
	}
}

func TestTimeAndLevel(t *testing.T) {
	if Duration(FrameBytes) != FrameTime || Bytes(time.Second) != Rate {
		t.Error("bytes and time disagree")
	}
	half := Encode(PCM(tone(440, Rate)))
	if got := Level(half); math.Abs(got+9.03) > 0.1 {
		t.Errorf("a half-scale sine is %.2f dBFS, want -9.03", got)
	}
	if Level(nil) != MinLevel || Level([]byte{Silence}) != MinLevel {
		t.Error("silence is not at MinLevel")
	}
	if n := testing.AllocsPerRun(5, func() { Level(half) }); n != 0 {
		t.Errorf("Level allocates %v times", n)
	}
}

func TestResampleKeepsTheBandAndDropsAliases(t *testing.T) {
	for _, rate := range []int{11025, 16000, 22050, 44100, 48000} {
		for _, hz := range []float64{300, 3200} {
			if e := errorLevel(Resample(tone(hz, rate), rate, Rate), tone(hz, Rate)); e > -60 {
				t.Errorf("%v Hz down from %d: error %.0f dB", hz, rate, e)
			}
			if e := errorLevel(Resample(tone(hz, Rate), Rate, rate), tone(hz, rate)); e > -60 {
				t.Errorf("%v Hz up to %d: error %.0f dB", hz, rate, e)
			}
		}
		if e := errorLevel(Resample(tone(4600, rate), rate, Rate), make([]float32, Rate)); e > -69 {
			t.Errorf("4600 Hz down from %d: alias at %.0f dB", rate, e)
		}
	}
}
