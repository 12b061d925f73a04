package phrase

import (
	"regexp"
	"strconv"
	"strings"
	"unicode"
)

// numbered is a number in an address, with the letters that touch it: "4B", "42nd".
var numbered = regexp.MustCompile(`\d+\pL*`)

// spokenStreet spells out an address's numbers as people say them, so that no voice can misread one.
func spokenStreet(street string) string {
	return strings.Join(strings.Fields(numbered.ReplaceAllStringFunc(plain(street), func(word string) string {
		letters := strings.TrimLeft(word, "0123456789")
		figures := strings.TrimSuffix(word, letters)
		n, err := strconv.Atoi(figures)
		switch {
		case err != nil || len(figures) > 4 || figures[0] == '0':
			return " " + Spelled(word)
		case hasWord(letters, "st nd rd th"):
			return " " + Ordinal(n)
		}
		return strings.TrimRight(" "+houseNumber(n)+" "+Spelled(letters), " ")
	})), " ")
}

// houseNumber says 1204 as "twelve oh four".
func houseNumber(n int) string {
	switch head, tail := n/100, n%100; {
	case head == 0 || n%1000 == 0:
		return Number(n)
	case tail == 0:
		return Number(head) + " hundred"
	case tail < 10:
		return Number(head) + " oh " + Number(tail)
	default:
		return Number(head) + " " + Number(tail)
	}
}

// Spelled says a code one character at a time.
func Spelled(code string) string {
	var said []string
	for _, r := range code {
		switch {
		case r >= '0' && r <= '9':
			said = append(said, small[r-'0'])
		case unicode.IsLetter(r):
			said = append(said, string(unicode.ToUpper(r)))
		}
	}
	return strings.Join(said, " ")
}

var irregularOrdinals = map[string]string{
	"one": "first", "two": "second", "three": "third", "five": "fifth", "eight": "eighth", "nine": "ninth", "twelve": "twelfth",
}

// Ordinal says 42 as "forty-second".
func Ordinal(n int) string {
	said := Number(n)
	at := strings.LastIndexAny(said, " -") + 1
	if last, ok := irregularOrdinals[said[at:]]; ok {
		return said[:at] + last
	}
	if stem, ok := strings.CutSuffix(said, "y"); ok {
		return stem + "ieth"
	}
	return said + "th"
}
