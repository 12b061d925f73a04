package sip

import (
	"regexp"
	"testing"

	sipgo "github.com/emiago/sipgo/sip"
)

func FuzzNumber(f *testing.F) {
	for _, uri := range []string{"sip:2025550142@a", "tel:+1-202-555-0142;ext=1", "sip:%2B44%zz@a", "sip:101@a", "sip:++1@a"} {
		f.Add(uri)
	}
	wellFormed := regexp.MustCompile(`^(\+\d{7,17}|\d{0,15})$`)
	f.Fuzz(func(t *testing.T, text string) {
		if uri := (sipgo.Uri{}); sipgo.ParseUri(text, &uri) == nil && !wellFormed.MatchString(number(uri, "US")) {
			t.Errorf("got %q", number(uri, "US"))
		}
	})
}
