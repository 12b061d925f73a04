package piper

import (
	"cmp"
	"context"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Flite phonemises with the flite program at path, and rewrites its ARPAbet as espeak-ng would write it.
func Flite(path string) Phonemiser {
	return func(ctx context.Context, clause string) (string, error) {
		// Flite marks no gaps between words, but it prints a line for each paragraph.
		words := strings.Fields(ascii(plain(clause)))
		for i, word := range words {
			if word == "A" && (i > 0 || len(words) == 1) {
				words[i] = "eh" // the letter, which flite would read as the article
			}
		}
		out, err := run(ctx, strings.Join(words, "\n\n"), path, "-psstress", "-f", "/dev/stdin", "-o", "none")
		return fromARPAbet(out), err
	}
}

var respell = strings.NewReplacer("ñ", "ny", "é ", "ay ", "&", " and ", "#", " number ", "-", " ")

func ascii(text string) string {
	return strings.Map(func(r rune) rune {
		if r > unicode.MaxASCII {
			return -1
		}
		return r
	}, norm.NFD.String(respell.Replace(text+" ")))
}

var ipaOf = map[string]string{
	"aa": "ɑː", "ae": "æ", "ah": "ʌ", "ao": "ɔː", "aw": "aʊ", "ax": "ə", "axr": "ɚ", "ay": "aɪ", "eh": "ɛ", "er": "ɜː",
	"ey": "eɪ", "ih": "ɪ", "iy": "iː", "ow": "oʊ", "oy": "ɔɪ", "uh": "ʊ", "uw": "uː", "er0": "ɚ", "iy0": "i", "ah0": "ə",
	"ch": "tʃ", "dh": "ð", "g": "ɡ", "hh": "h", "jh": "dʒ", "ng": "ŋ", "r": "ɹ", "sh": "ʃ", "th": "θ", "y": "j", "zh": "ʒ",
}

// weakForms are the small words that a sentence does not stress, by their sounds when spoken alone.
var weakForms = map[string]string{
	"ax0": "ɐ", "ey1": "ˈeɪ", "ae1 n": "ɐn", "ae1 n d": "ænd", "ae1 t": "æt", "ae1 z": "æz", "ah1 v": "ʌv", "ay1": "aɪ",
	"b ah1 t": "bʌt", "f r ah1 m": "fɹʌm", "hh ae1 v": "hæv", "ih1 n": "ɪn", "ih1 t": "ɪt", "ih1 z": "ɪz", "k ae1 n": "kæn",
	"m ay1": "maɪ", "w ih1 dh": "wɪð", "w ih1 l": "wɪl", "w iy1": "wiː", "w uh1 d": "wʊd", "y ao1 r": "jʊɹ", "y uw1": "juː",
}

func fromARPAbet(lines string) string {
	var words []string
	for line := range strings.Lines(lines) {
		phones := strings.Fields(strings.ReplaceAll(line, "pau", ""))
		if weak, ok := weakForms[strings.Join(phones, " ")]; ok {
			words = append(words, weak)
		} else if len(phones) > 0 {
			words = append(words, wordIPA(phones))
		}
	}
	return strings.Join(words, " ")
}

func wordIPA(phones []string) string {
	var word strings.Builder
	for _, phone := range phones {
		bare := strings.TrimRight(phone, "012")
		if strings.HasSuffix(phone, "1") {
			word.WriteString("ˈ")
		}
		word.WriteString(cmp.Or(ipaOf[phone], ipaOf[bare], bare))
	}
	return word.String()
}
