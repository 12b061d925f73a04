package whisper

import (
	"math"
	"slices"
	"testing"

	"voiced/internal/audio"
)

func TestSpectrogramPutsAToneInItsBand(t *testing.T) {
	samples := make([]float32, audio.Rate)
	for i := range samples {
		samples[i] = float32(0.5 * math.Sin(2*math.Pi*1000*float64(i)/audio.Rate))
	}
	const frames = 200
	mel := spectrogram(samples, frames)
	column := func(frame int) (levels []float32) {
		for band := range melBands {
			levels = append(levels, mel[band*frames+frame])
		}
		return levels
	}
	// 1 kHz is mel 15 of 45.2, and so the peak of the 27th of 81 steps.
	tone, padding := column(50), column(150)
	if band := slices.Index(tone, slices.Max(tone)); band != 26 {
		t.Errorf("the tone is in band %d", band)
	}
	if gap := slices.Max(mel) - slices.Max(padding); math.Abs(float64(gap)-melRange/4) > 1e-4 {
		t.Errorf("silence is %v below the tone", gap)
	}
}

func TestTermsEarnByRarityAndOnlyOnce(t *testing.T) {
	m := &Model{vocabulary: &vocabulary{id: map[string]int{" no": 300, " that": 300, " gy": 15000, "ro": 340, " wrap": 7000}}}
	terms := m.Terms([]string{"Gyro Wrap", "no", "that's all"})
	bonus := func(text string) float64 { return terms.finish(terms.advance(match{}, fold(text))).bonus() }
	gyro, wrap := bonus("a gyro"), bonus("a wrap")
	if gyro != maxWorth || wrap <= minWorth || wrap >= gyro {
		t.Fatalf("gyro earns %v and wrap %v", gyro, wrap)
	}
	for text, want := range map[string]float64{
		"two GYROS!":       gyro,
		"a gyro, a gyro":   gyro,
		"a gyro-wrap":      gyro + wrap + pairShare*wrap,
		"a wrap or gyró":   gyro + wrap,
		"a gyroscope, gyr": 0,
		"no onions":        minWorth,
		"that's it":        minWorth,
		"No.":              answerWorth,
	} {
		if got := bonus(text); math.Abs(got-want) > 1e-9 {
			t.Errorf("%q earns %v, want %v", text, got, want)
		}
	}
}

func TestLoops(t *testing.T) {
	for text, want := range map[string]bool{
		"no no no":                          false,
		"no no no no":                       true,
		"five five five five five five":     false,
		"2 2 2 2 2 2 2 2 2 2 2":             true,
		"large fries large fries":           false,
		"can i have a tea can i have a tea": true,
	} {
		if loops(text) != want {
			t.Errorf("loops(%q) = %v", text, !want)
		}
	}
}

func TestGate(t *testing.T) {
	say := func(confidence float64, texts ...string) (words []Word) {
		for _, text := range texts {
			words = append(words, Word{Text: text, Confidence: confidence, tokens: []int{0}})
		}
		return words
	}
	for name, c := range map[string]struct {
		gate  gate
		words []Word
		want  bool
	}{
		"a clear yes":              {gate{0.1, false}, say(0.8, "Yes"), true},
		"an unsure yes, in noise":  {gate{0.4, false}, say(0.1, "Yes"), false},
		"an unsure yes, up close":  {gate{0.4, true}, say(0.1, "Yes"), true},
		"any yes that is doubted":  {gate{0.6, true}, say(1, "Yes"), false},
		"a doubted, clear request": {gate{0.7, true}, say(0.8, "My", "name", "is", "Ann"), true},
		"a doubted, clear number":  {gate{0.7, true}, say(0.8, "555-0100"), true},
		"a doubted, clear phrase":  {gate{0.7, true}, say(0.8, "No", "onions"), true},
		"a doubted mumble":         {gate{0.7, true}, say(0.2, "Thank", "you", "so", "much"), false},
	} {
		if got := c.gate.passes(c.words); got != c.want {
			t.Errorf("%s: passes = %v", name, got)
		}
	}
}

func TestAlignKeepsWordsInOrder(t *testing.T) {
	// The second word also glances at the first frame, as Whisper's attention often does.
	looks := [][]float32{{1, 9, 9, 0, 0, 0}, {5, 0, 0, 9, 0, 0}, {0, 0, 0, 0, 9, 9}}
	if got := align(looks, 6); !slices.Equal(got, []int{0, 3, 4, 6}) {
		t.Errorf("got %v", got)
	}
}
