package retrieval_test

import (
	"strings"
	"testing"

	"voiced/menu"
	"voiced/retrieval"
)

func deli(t *testing.T) (*menu.Menu, *retrieval.Index) {
	m, err := menu.Parse([]byte(`{
		"modifier_groups": [{"id": "beans", "options": [{"id": "none", "name": "no beans"}]}],
		"items": [
		{"sku": "REUBEN", "name": "Reuben on Rye", "base_price": 9, "description": "Corned beef and sauerkraut."},
		{"sku": "KNISH", "name": "12. Potato Knish (2 pcs)", "base_price": 4},
		{"sku": "SALAD", "name": "potato salad", "base_price": 3},
		{"sku": "SLAW", "name": "coleslaw", "base_price": 3, "description": "Good beside a potato knish, a salad or corned beef, or with anything else that we make."},
		{"sku": "SODA", "name": "crème soda", "base_price": 2}]}`))
	if err != nil {
		t.Fatal(err)
	}
	return m, retrieval.New(m)
}

func id(e retrieval.Entry) string {
	if e.Item != nil {
		return e.Item.SKU
	}
	return e.Option.ID
}

func TestSpot(t *testing.T) {
	_, index := deli(t)
	for words, want := range map[string]string{
		"creme sodas":    "SODA",
		"cole slaw":      "SLAW",
		"cold slaw":      "SLAW misheard",
		"reuben rye":     "REUBEN",
		"rye reuben":     "REUBEN reordered",
		"potato knishes": "KNISH",
		"number 12":      "KNISH",
		"knish":          "KNISH partial",
		"2 knish":        "",
		"no beans":       "none",
		"beans":          "none denied",
		"salami":         "",
	} {
		var got string
		said := strings.Fields(words)
		for _, m := range index.Spot(said) {
			if m.Start != 0 || m.End != len(said) || got != "" {
				continue
			}
			got = id(m.Entries[0])
			for i, flawed := range []bool{m.Missing > 0, m.Misheard > 0, m.Reordered, m.Denied} {
				if flawed {
					got += []string{" partial", " misheard", " reordered", " denied"}[i]
				}
			}
		}
		if got != want {
			t.Errorf("%q gave %q, want %q", words, got, want)
		}
	}
}

func TestSearch(t *testing.T) {
	m, index := deli(t)
	first := func(phrase string, others ...[]retrieval.Entry) string {
		if found := index.Search(phrase, others...); len(found) > 0 {
			return id(found[0])
		}
		return ""
	}
	for phrase, want := range map[string]string{
		"something with corned beef": "REUBEN", // BM25 alone, and the shorter text wins
		"rooben":                     "REUBEN", // sound alone
		"egg salad":                  "SALAD",
		"the fizzy one":              "",
	} {
		if got := first(phrase); got != want {
			t.Errorf("%q gave %q, want %q", phrase, got, want)
		}
	}
	for _, sku := range []string{"KNISH", "SALAD"} {
		if got := first("potato", []retrieval.Entry{{Item: m.Item(sku)}}); got != sku {
			t.Errorf("a third ranking for %s gave %s", sku, got)
		}
	}
}
