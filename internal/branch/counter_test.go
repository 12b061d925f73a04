package branch

import (
	"strings"
	"testing"
)

func TestCounterNamesWhatIsWrong(t *testing.T) {
	for want, c := range map[string]Counter{
		"201 characters": {Greeting: strings.Repeat("é", 201)},
		"one line":       {Greeting: "Hello\nthere"},
		"without < or >": {Greeting: "<speak>Hi"},
		"no words":       {Greeting: " !"},
		"cap of -1":      {MaxOpen: -1},
		"21 upsells":     {Upsells: make([]Upsell, 21)},
		"upsell 2 names": {Upsells: []Upsell{{SKU: "PIE"}, {}}},
		"empty name":     {Upsells: []Upsell{{SKU: "PIE", With: []string{""}}}},
	} {
		if err := c.validate(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	if err := (Counter{Greeting: "Ciao, Luigi's!", MaxOpen: 3, Upsells: []Upsell{{SKU: "PIE", With: []string{"mains"}}}}).validate(); err != nil {
		t.Error(err)
	}
}
