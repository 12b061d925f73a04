package whisper

import (
	"fmt"

	"voiced/internal/speech/hub"
)

// DefaultSize is the model that gives the best accuracy within a turn's time on two cores.
const DefaultSize = "base"

const headWidth = 64

// spec is one published size of Whisper.
type spec struct {
	name, revision, sha256 string
	bytes                  int64
	width, layers          int
	// aligned lists, by decoder layer, the cross-attention heads that follow the speech in time.
	aligned map[int][]int
}

var specs = []spec{
	{
		name: "tiny", revision: "169d4a4341b33bc18d8881c4b69c2e104e1cc0af",
		sha256: "7ebd0e69e78190ffe1438491fa05cc1f5c1aa3a4c4db3bc1723adbb551ea2395", bytes: 151061672,
		width: 384, layers: 4, aligned: map[int][]int{2: {2}, 3: {0, 2, 3, 4, 5}},
	},
	{
		name: "base", revision: "e37978b90ca9030d5170a5c07aadb050351a65bb",
		sha256: "07cadb9f25677c8d50df603e66a98fbd842cce45047139baeb16e6219a1e807b", bytes: 290403936,
		width: 512, layers: 6, aligned: map[int][]int{3: {1}, 4: {2, 3, 7}, 5: {1, 2, 4, 6}},
	},
	{
		name: "small", revision: "973afd24965f72e36ca33b3055d56a652f456b4d",
		sha256: "1d7734884874f1a1513ed9aa760a4f8e97aaa02fd6d93a3a85d27b2ae9ca596b", bytes: 966995080,
		width: 768, layers: 12, aligned: map[int][]int{5: {3, 9}, 8: {0, 4, 7, 8}, 9: {0, 7, 9}, 10: {5}},
	},
}

func findSpec(size string) (spec, error) {
	for _, s := range specs {
		if s.name == size {
			return s, nil
		}
	}
	return spec{}, fmt.Errorf("unknown Whisper model %q: choose tiny, base or small", size)
}

func (s spec) weights() hub.File {
	return hub.File{Repo: "openai/whisper-" + s.name, Revision: s.revision, Path: "model.safetensors", SHA256: s.sha256, Size: s.bytes}
}

func (s spec) vocabulary() hub.File {
	return hub.File{
		Repo: "openai/whisper-" + s.name, Revision: s.revision, Path: "vocab.json",
		SHA256: "8f680bba319e01a653d2e8a5dbc17a9157179e0576e6ce74ce0c06356c6e24f9", Size: 835550,
	}
}

// CheckSize reports whether Open knows that size of Whisper.
func CheckSize(size string) error {
	_, err := findSpec(size)
	return err
}
