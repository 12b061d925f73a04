package piper

import (
	"cmp"
	"context"
	"slices"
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
				words[i] = "eigh" // the letter, which would be taken for the article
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

// ipaOf holds the phones that are not written as in ARPAbet, in the British forms that the voice learnt from.
var ipaOf = map[string]string{
	"aa": "ɒ", "ae": "a", "ah": "ʌ", "ao": "ɔː", "aw": "aʊ", "ax": "ə", "axr": "ə", "ay": "aɪ", "eh": "ɛ", "er": "ɜː",
	"ey": "eɪ", "ih": "ɪ", "iy": "iː", "ow": "əʊ", "oy": "ɔɪ", "uh": "ʊ", "uw": "uː", "er0": "ə", "iy0": "i", "ah0": "ə",
	"ch": "tʃ", "dh": "ð", "g": "ɡ", "hh": "h", "jh": "dʒ", "ng": "ŋ", "r": "ɹ", "sh": "ʃ", "th": "θ", "y": "j", "zh": "ʒ",
}

// beforeSilentR holds the vowels that take in an r when no vowel follows it.
var beforeSilentR = map[string]string{
	"aa": "ɑː", "ao": "ɔː", "ow": "ɔː", "eh": "eə", "ey": "eə", "ih": "iə", "iy": "iə", "uh": "ʊə", "uw": "ʊə", "ay": "aɪə", "aw": "aʊə",
}

// weakForms are the small words that a sentence does not stress, by their sounds when spoken alone.
var weakForms = map[string]string{
	"ax0": "ɐ", "ey0": "ɐ", "ae1 n": "ɐn", "ae1 n d": "and", "ae1 t": "at", "ae1 z": "az", "ah1 v": "ɒv", "ay1": "aɪ",
	"b ah1 t": "bʌt", "f r ah1 m": "fɹɒm", "hh ae1 v": "hav", "ih1 n": "ɪn", "ih1 t": "ɪt", "ih1 z": "ɪz", "k ae1 n": "kan",
	"m ay1": "maɪ", "w ih1 dh": "wɪð", "w ih1 l": "wɪl", "w iy1": "wiː", "w uh1 d": "wʊd", "y ao1 r": "jɔː", "y uw1": "juː",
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
	vowelAt := func(i int) bool { return i < len(phones) && strings.ContainsAny(phones[i][:1], "aeiou") }
	var word strings.Builder
	for i := 0; i < len(phones); i++ {
		bare := strings.TrimRight(phones[i], "012")
		if strings.HasSuffix(phones[i], "1") {
			word.WriteString("ˈ")
		}
		sound, last := cmp.Or(ipaOf[phones[i]], ipaOf[bare], bare), i == len(phones)-1
		switch {
		case vowelAt(i) && !last && phones[i+1] == "r" && !vowelAt(i+2):
			sound = cmp.Or(beforeSilentR[bare], sound)
			i++
		case bare == "er" && vowelAt(i+1):
			sound += "ɹ"
		case bare == "aa" && last:
			sound = "ɑː"
		case bare == "ao" && !last && slices.Contains([]string{"f", "g", "ng", "s", "th"}, phones[i+1]):
			sound = "ɒ"
		}
		word.WriteString(sound)
	}
	return word.String()
}
