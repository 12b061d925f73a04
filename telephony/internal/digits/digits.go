// Package digits checks keys and phone numbers, the same way for every line.
package digits

import "strings"

// IsKey reports whether s is one key of a telephone.
func IsKey(s string) bool {
	return len(s) == 1 && strings.ContainsAny(s, "0123456789*#")
}

// Number strips the punctuation from a phone number. It returns "" unless what
// is left is 7 to 15 digits, after an optional plus sign.
func Number(s string) string {
	s = strings.Map(func(r rune) rune {
		if strings.ContainsRune(" ().-", r) {
			return -1
		}
		return r
	}, s)
	bare := strings.TrimPrefix(s, "+")
	if len(bare) < 7 || len(bare) > 15 || strings.Trim(bare, "0123456789") != "" {
		return ""
	}
	return s
}

// Withheld reports whether a number is what carriers send in place of one: zeros,
// or ANONYMOUS, RESTRICTED, BLOCKED, UNKNOWN or UNAVAILABLE, spelled on a keypad.
func Withheld(number string) bool {
	switch strings.TrimPrefix(number, "+") {
	case "266696687", "7378742833", "2562533", "8656696", "86282452253":
		return true
	}
	return strings.Trim(number, "+0") == ""
}
