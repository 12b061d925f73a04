package piper

import (
	"fmt"
	"testing"

	"voiced/internal/devstack/programs"
)

func TestClauses(t *testing.T) {
	for phrase, want := range map[string]string{
		"Yes, that's it":       "[{Yes ,} {that's it .}]",
		"At 7:30 (or so)?":     "[{At 7:30 ,} {or so ,} { ?}]",
		"It is $1,200.05.":     "[{It is 1,200 dollars and 5 cents .}]",
		"$1.00, or $0.50 each": "[{1 dollar ,} {or 50 cents each .}]",
	} {
		if got := fmt.Sprint(clauses(phrase)); got != want {
			t.Errorf("%q: got %s, want %s", phrase, got, want)
		}
	}
}

func TestFliteWritesAsESpeakDoes(t *testing.T) {
	path, err := programs.Flite(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	for clause, want := range map[string]string{
		"a large burger":      "ɐ lˈɑːdʒ bˈɜːɡə",
		"your total is there": "jɔː tˈəʊtəl ɪz ðˈeə",
		"hot coffee & rings":  "hˈɒt kˈɒfi and ɹˈɪŋz",
		"order A":             "ˈɔːdə ˈeɪ",
		"--help `door` 🍕":     "hˈɛlp dˈɔː",
		"🍕":                   "",
	} {
		if got, err := Flite(path)(t.Context(), clause); err != nil || got != want {
			t.Errorf("%q: got %q, want %q (%v)", clause, got, want, err)
		}
	}
}
