package phrase

import (
	"strings"
	"testing"
)

func TestSpokenStreet(t *testing.T) {
	for written, want := range map[string]string{
		"1204 Elm Street, apartment 4B": "twelve oh four Elm Street, apartment four B",
		"2000 West 20th Street":         "two thousand West twentieth Street",
		"1500 East 101st Avenue":        "fifteen hundred East one hundred first Avenue",
		"10231 Route 9, unit 07":        "one zero two three one Route nine, unit zero seven",
		"<break/> 3 O'Neil Road":        "break/ three O'Neil Road",
	} {
		if got := spokenStreet(written); got != want {
			t.Errorf("%q is said as %q", written, got)
		}
	}
}

func FuzzSpokenStreet(f *testing.F) {
	f.Add("350 West 42nd Street, 99999999999999999999th floor")
	f.Fuzz(func(t *testing.T, written string) {
		if got := spokenStreet(written); strings.ContainsAny(got, "0123456789<>") {
			t.Errorf("%q is said as %q", written, got)
		}
	})
}
