package speak

import (
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

const (
	// A sentence is split at a comma once it has this many bytes, so that its start plays while the rest is made.
	longClause = 24
	maxPhrase  = 240

	sentencePause = 240 * time.Millisecond
	clausePause   = 120 * time.Millisecond
)

var (
	boundary = regexp.MustCompile(`[.!?,;:]["')]*\s+|\n+`)
	spellTag = regexp.MustCompile(`<spell>([^<]*)</spell>`)
	// titles end in a full stop that ends no sentence.
	titles = []string{"mr", "mrs", "ms", "dr", "st", "mt"}
)

// nextPhrase cuts the first phrase that can be spoken by itself from text. It reports false if more text might
// still belong to that phrase.
func nextPhrase(text string) (phrase, rest string, ok bool) {
	for _, at := range boundary.FindAllStringIndex(text[:min(len(text), maxPhrase)], -1) {
		before := text[:at[0]]
		switch text[at[0]] {
		case ',', ';', ':':
			if len(before) < longClause {
				continue
			}
		case '.':
			if slices.Contains(titles, strings.ToLower(before[strings.LastIndexByte(before, ' ')+1:])) {
				continue
			}
		}
		return text[:at[1]], text[at[1]:], true
	}
	if len(text) <= maxPhrase {
		return text, "", false
	}
	cut := strings.LastIndexByte(text[:maxPhrase], ' ') + 1
	if cut == 0 {
		for cut = maxPhrase; cut > maxPhrase-utf8.UTFMax && !utf8.RuneStart(text[cut]); {
			cut--
		}
	}
	return text[:cut], text[cut:], true
}

// pauseAfter is the silence that goes between phrase and the next.
func pauseAfter(phrase string) time.Duration {
	if last, _ := utf8.DecodeLastRuneInString(strings.TrimRight(phrase, " \"')")); strings.ContainsRune(".!?\n", last) {
		return sentencePause
	}
	return clausePause
}

// spellOut sets the characters of each <spell> tag apart, so that they are read one by one.
func spellOut(text string) string {
	return spellTag.ReplaceAllStringFunc(text, func(tag string) string {
		var characters []string
		for _, r := range spellTag.FindStringSubmatch(tag)[1] {
			if unicode.IsLetter(r) || unicode.IsDigit(r) {
				characters = append(characters, string(unicode.ToUpper(r)))
			}
		}
		return strings.Join(characters, ", ")
	})
}
