package whisper

import (
	"encoding/json"
	"fmt"
	"math"
	"strings"
	"unicode"
)

// Tokens below tokenEnd are text.
const (
	tokenEnd        = 50257
	tokenStart      = 50258
	tokenEnglish    = 50259
	tokenTranscribe = 50359
	tokenNoSpeech   = 50362
	tokenTimeZero   = 50364
	tokenCount      = 51865
)

// vocabulary describes each text token.
type vocabulary struct {
	text []string
	id   map[string]int
	// spoken is false for tokens that no English speech should give: brackets, music signs, other scripts.
	spoken []bool
	// folded is the text as key terms are matched against it.
	folded []string
	// twins lists the spoken tokens that fold to the same text.
	twins map[string][]int
}

func parseVocabulary(file []byte) (*vocabulary, error) {
	var printed map[string]int
	if err := json.Unmarshal(file, &printed); err != nil {
		return nil, fmt.Errorf("read Whisper's vocabulary: %w", err)
	}
	// The file writes each unprintable byte as a letter from U+0100 on.
	var hidden []byte
	for b := range 256 {
		if b <= ' ' || (b >= 0x7F && b <= 0xA0) || b == 0xAD {
			hidden = append(hidden, byte(b))
		}
	}
	v := &vocabulary{id: make(map[string]int, tokenEnd), text: make([]string, tokenEnd), spoken: make([]bool, tokenEnd), folded: make([]string, tokenEnd)}
	for token, id := range printed {
		if id >= tokenEnd {
			continue
		}
		var raw []byte
		for _, r := range token {
			if r >= 0x100 {
				r = rune(hidden[r-0x100])
			}
			raw = append(raw, byte(r))
		}
		text := string(raw)
		v.id[text] = id
		v.text[id], v.folded[id], v.spoken[id] = text, fold(text), isSpoken(text)
	}
	v.twins = make(map[string][]int, tokenEnd)
	for id, folded := range v.folded {
		if v.spoken[id] {
			v.twins[folded] = append(v.twins[folded], id)
		}
	}
	return v, nil
}

func isSpoken(token string) bool {
	if strings.Contains(token, "..") || strings.Contains(token, "--") || strings.TrimSpace(token) == "" {
		return false
	}
	return !strings.ContainsFunc(token, func(r rune) bool {
		return !unicode.Is(unicode.Latin, r) && !strings.ContainsRune(" 0123456789.,?!'-$%&:", r)
	})
}

// surprise estimates how rare a word is, in nats. Tokens after the 256 bytes are numbered from the commonest, and
// by Zipf's law a token's frequency is the inverse of that rank.
func (v *vocabulary) surprise(word string) (nats float64) {
	const bytes, longestToken = 256, 32
	for rest := " " + word; rest != ""; {
		n := min(len(rest), longestToken)
		for ; n > 1; n-- {
			if _, ok := v.id[rest[:n]]; ok {
				break
			}
		}
		nats += math.Log(float64(max(v.id[rest[:n]]-bytes, 0) + commonest))
		rest = rest[n:]
	}
	return nats
}

// commonest is the rank given to the first tokens, which are less common than Zipf's law would have it.
const commonest = 20
