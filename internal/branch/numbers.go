package branch

import (
	"slices"
	"strings"
)

// minDigits is the length of the shortest phone number. Anything shorter is an extension.
const minDigits = 7

// IsExtension reports a number that only a PBX can dial.
func IsExtension(number string) bool {
	return len(number) >= 2 && len(number) < minDigits && strings.Trim(number, "0123456789") == ""
}

// SameNumber reports whether two phone numbers are one, though either may lack
// its country code, or have a trunk prefix in its place.
func SameNumber(a, b string) bool {
	a, b = strings.TrimLeft(a, "+0"), strings.TrimLeft(b, "+0")
	return min(len(a), len(b)) >= minDigits && (strings.HasSuffix(a, b) || strings.HasSuffix(b, a))
}

// Personal reports whether a caller's number can be taken to be one person's:
// it is not withheld, an extension, the branch's own, or marked as shared.
func (b Branch) Personal(number string) bool {
	digits := strings.TrimPrefix(number, "+")
	if len(digits) < minDigits || strings.Trim(digits, "0123456789") != "" {
		return false
	}
	return !slices.ContainsFunc(slices.Concat(b.Numbers, b.SharedNumbers, []string{b.StaffNumber}), func(n string) bool { return SameNumber(n, number) })
}
