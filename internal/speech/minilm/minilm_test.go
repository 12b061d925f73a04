package minilm

import (
	"math"
	"slices"
	"strings"
	"testing"

	"voiced/internal/devstack/programs"
	"voiced/internal/speech/hub"
	"voiced/internal/speech/onnx"
)

func TestEmbedder(t *testing.T) {
	cache, err := programs.CacheDir()
	if err != nil {
		t.Fatal(err)
	}
	runtime, err := programs.Runtime(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	if err := onnx.Load(runtime); err != nil {
		t.Fatal(err)
	}
	e, err := Open(t.Context(), hub.Store{CacheDir: cache})
	if err != nil {
		t.Fatal(err)
	}
	defer e.Close()

	// The ids are those of BERT's own tokeniser.
	for text, want := range map[string][]int64{
		"Héllo,\tWORLD!": {101, 7592, 1010, 2088, 999, 102},
		"embeddings 🍕":   {101, 7861, 8270, 4667, 2015, 100, 102},
	} {
		if got := e.vocabulary.encode(text); !slices.Equal(got, want) {
			t.Errorf("%q: got %v, want %v", text, got, want)
		}
	}

	v, err := e.Embed(t.Context(), []string{"a fizzy drink", "soda", "cheeseburger", "", strings.Repeat("long ", 5000)})
	if err != nil {
		t.Fatal(err)
	}
	dot := func(a, b []float32) (sum float64) {
		for i := range Dimensions {
			sum += float64(a[i] * b[i])
		}
		return sum
	}
	for i := range v {
		if length := dot(v[i], v[i]); !(math.Abs(length-1) < 1e-4) {
			t.Errorf("vector %d has length %v", i, length)
		}
	}
	if soda, burger := dot(v[0], v[1]), dot(v[0], v[2]); soda < burger+0.2 {
		t.Errorf("a fizzy drink is %.2f like soda, and %.2f like a cheeseburger", soda, burger)
	}
}
