package escpos

import (
	"unicode"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/unicode/norm"
)

// CodePage is a printer's character set.
type CodePage struct {
	number byte
	chars  *charmap.Charmap
}

// CodePages are by their usual names, with the numbers that Epson gives them. Only that of 437 is the same for every maker.
var CodePages = map[string]CodePage{
	"437": {0, charmap.CodePage437}, "850": {2, charmap.CodePage850}, "858": {19, charmap.CodePage858}, "1252": {16, charmap.Windows1252},
}

// standIns are for characters that do not come apart into a letter and an accent.
var standIns = map[rune]string{
	'‘': "'", '’': "'", '“': `"`, '”': `"`, '–': "-", '—': "-", '‐': "-", '−': "-", '⁄': "/", '×': "x", '•': "*", '€': "EUR", '®': "(R)", '©': "(C)",
	'ø': "o", 'Ø': "O", 'œ': "oe", 'Œ': "OE", 'ł': "l", 'Ł': "L", 'đ': "d", 'Đ': "D", 'ð': "d", 'Ð': "D", 'þ': "th", 'Þ': "Th", 'ı': "i",
}

// encode gives only bytes that print. A letter that the page lacks loses its accent, and any other character becomes "?".
func (c CodePage) encode(text string) []byte {
	var out []byte
	for _, r := range norm.NFC.String(text) {
		if encoded, ok := c.character(r); ok {
			out = append(out, encoded...)
			continue
		}
		for _, part := range norm.NFKD.String(string(r)) {
			encoded, ok := c.character(part)
			if !ok {
				encoded = []byte{'?'}
			}
			out = append(out, encoded...)
		}
	}
	return out
}

func (c CodePage) character(r rune) ([]byte, bool) {
	switch {
	case unicode.IsSpace(r) || unicode.IsControl(r):
		return []byte{' '}, true
	case unicode.In(r, unicode.Mn, unicode.Cf):
		return nil, true
	}
	if b, ok := c.chars.EncodeRune(r); ok && b >= ' ' && b != 0x7F {
		return []byte{b}, true
	}
	return []byte(standIns[r]), standIns[r] != ""
}
