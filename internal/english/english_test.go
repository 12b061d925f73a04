package english

import (
	"strings"
	"testing"
)

func TestWords(t *testing.T) {
	for text, want := range map[string]string{
		"I'd like twenty-one, don't I?":      "i would like 21 do not i",
		"two six piece, twenty, one":         "2 6 piece 20 1",
		"two hundred fifty and 18,000":       "250 and 18000",
		"12oz 7UP #3 2% 1/2 1.50 $4.00 2:06": "12 oz 7 up number 3 2 percent half 1.5 4 2 6",
		"one point five, number twos":        "1.5 number 2",
		"Phở, CRÈME & Vickie’s":              "pho creme and vickies",
		"t- t- two ch-ch-chips, lar- large":  "2 chips large",
		"Power Bowl™ Cola®":                  "power bowl cola",
		"K-R-I-S, add-on":                    "k r i s add on",
		"mm-hmm, the soup's a large":         "uhhuh the soup is a large",
		"99999999999999999999999":            "999999999",
	} {
		if got := strings.Join(Words(text), " "); got != want {
			t.Errorf("%q gave %q, want %q", text, got, want)
		}
	}
}

func TestPausesAndQuestions(t *testing.T) {
	tokens := Tokenize("Dr. Who, yes. Ready?")
	for i, want := range []Token{{}, {}, {Pause: Comma}, {Pause: Stop, Asked: true}} {
		if got := tokens[i]; got.Pause != want.Pause || got.Asked != want.Asked {
			t.Errorf("token %d is %+v", i, got)
		}
	}
}

func TestStem(t *testing.T) {
	for _, pair := range []string{"fry fries", "cookie cookies", "tomato tomatoes", "sandwich sandwiches", "quiche quiches", "glass glasses", "chili chillies", "oz ounces", "bbq barbeque"} {
		if a, b, _ := strings.Cut(pair, " "); Stem(a) != Stem(b) {
			t.Errorf("%q and %q have the stems %q and %q", a, b, Stem(a), Stem(b))
		}
	}
	for _, pair := range []string{"pat pate", "bass base", "tea tee"} {
		if a, b, _ := strings.Cut(pair, " "); Stem(a) == Stem(b) {
			t.Errorf("%q and %q share a stem", a, b)
		}
	}
}

func TestDistanceRanksWordsByEar(t *testing.T) {
	for _, words := range []string{"piece peace pace", "knots nots knobs", "patty paddy party", "margherita margarita marinara"} {
		w := strings.Fields(words)
		if near, far := Distance(Sound(w[0]), Sound(w[1])), Distance(Sound(w[0]), Sound(w[2])); near >= far {
			t.Errorf("%s is %v from %s and %v from %s", w[0], near, w[1], far, w[2])
		}
	}
}

func FuzzTokenize(f *testing.F) {
	f.Add("t- t- it's $1,000.50 at 2:00, n'est-ce pas? ½")
	f.Fuzz(func(t *testing.T, text string) {
		for _, tok := range Tokenize(text) {
			if strings.Contains(tok.Text, " ") || tok.Number < -1 {
				t.Fatalf("%q gave %+v", text, tok)
			}
			if s := Sound(tok.Text); len(s) < 40 && Distance(s, s) != 0 {
				t.Fatalf("%q does not sound like itself", tok.Text)
			}
		}
	})
}
