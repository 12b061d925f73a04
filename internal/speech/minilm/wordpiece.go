package minilm

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

const (
	maxTokens = 256
	maxWord   = 100
)

// vocabulary is BERT's uncased WordPiece vocabulary.
type vocabulary map[string]int64

func parseVocabulary(file string) vocabulary {
	v := vocabulary{}
	for id, piece := range strings.Split(strings.TrimSuffix(file, "\n"), "\n") {
		v[piece] = int64(id)
	}
	return v
}

func (v vocabulary) encode(text string) []int64 {
	ids := []int64{v["[CLS]"]}
	for word := range strings.FieldsSeq(separate(text)) {
		if ids = append(ids, v.pieces([]rune(word))...); len(ids) >= maxTokens {
			break
		}
	}
	return append(ids[:min(len(ids), maxTokens-1)], v["[SEP]"])
}

// separate lowers the case, drops accents, and makes a word of each punctuation mark and Chinese character.
func separate(text string) string {
	var out strings.Builder
	for _, r := range norm.NFD.String(strings.ToLower(text)) {
		switch {
		case unicode.IsSpace(r):
			out.WriteByte(' ')
		case r == unicode.ReplacementChar, unicode.In(r, unicode.Mn, unicode.C):
		case unicode.In(r, unicode.P, unicode.Han), r < unicode.MaxASCII && unicode.IsSymbol(r):
			out.WriteString(" " + string(r) + " ")
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}

// pieces splits a word into the longest known pieces, from the left.
func (v vocabulary) pieces(word []rune) []int64 {
	var ids []int64
	for prefix := ""; len(word) > 0; prefix = "##" {
		n := len(word)
		for ; n > 0 && len(word) <= maxWord; n-- {
			if id, ok := v[prefix+string(word[:n])]; ok {
				ids = append(ids, id)
				break
			}
		}
		if n == 0 || len(word) > maxWord {
			return []int64{v["[UNK]"]}
		}
		word = word[n:]
	}
	return ids
}
