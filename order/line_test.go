package order_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"voiced/internal/demo"
	"voiced/order"
)

// line reads `2 PIZZA {"id":"ham"},…`.
func line(t *testing.T, text string) order.Line {
	t.Helper()
	fields := append(strings.SplitN(text, " ", 3), "")
	var l order.Line
	if err := json.Unmarshal(fmt.Appendf(nil, `{"quantity":%s,"sku":%q,"modifiers":[%s]}`, fields[0], fields[1], fields[2]), &l); err != nil {
		t.Fatal(err)
	}
	return l
}

func TestPrice(t *testing.T) {
	for text, want := range map[string]string{
		`3 BLT`:                          "26.25",
		`1 CHEESEBURGER {"id":"cheese"}`: "9.50",
		`1 HAMBURGER {"id":"cheese"}`:    "9.50",
		`1 CHEESEBURGER {"id":"cheese","amount":"extra"}`:                                                           "10.50",
		`1 HAMBURGER {"id":"cheese","amount":"extra"}`:                                                              "10.50",
		`1 HAMBURGER {"id":"cheese","amount":"light"}`:                                                              "9.50",
		`1 CHEESEBURGER {"id":"cheese","without":true}`:                                                             "9.50",
		`1 CHEESEBURGER {"id":"cheese","without":true,"amount":"extra"}`:                                            "9.50",
		`1 BLT {"id":"bacon","count":3}`:                                                                            "12.75",
		`2 HAMBURGER {"id":"fried_egg","count":2}`:                                                                  "23.00",
		`1 PIZZA {"id":"pizza_large"},{"id":"ham","part":"first_half"}`:                                             "16.88",
		`1 PIZZA {"id":"pizza_cheese","amount":"extra","part":"first_half"}`:                                        "10.75",
		`1 TENDERS {"id":"basket","modifiers":[{"id":"side_onion_rings","modifiers":[{"id":"combo_side_large"}]}]}`: "13.50",
	} {
		if got := demo.Menu().Currency.Format(line(t, text).Price(demo.Menu())); got != want {
			t.Errorf("%s costs %s, want %s", text, got, want)
		}
	}
}

func TestEqual(t *testing.T) {
	for _, c := range []struct {
		a, b  string
		equal bool
	}{
		{`1 BLT; 1 FRIES; 1 BLT`, `1 FRIES; 2 BLT`, true},
		{`1 HAMBURGER {"id":"sesame_bun"},{"id":"pickles"}`, `1 HAMBURGER`, true},
		{`1 BLT {"id":"cheese"},{"id":"avocado","count":1}`, `1 BLT {"id":"avocado"},{"id":"cheese"}`, true},
		{`1 CHEESEBURGER_COMBO {"id":"side_fries","modifiers":[{"id":"combo_side_regular"}]}`, `1 CHEESEBURGER_COMBO {"id":"side_fries"}`, true},
		{`1 BLT`, `2 BLT`, false},
		{`1 BLT {"id":"onions","without":true}`, `1 BLT`, false},
		{`1 BLT {"id":"mayo","part":"side"}`, `1 BLT`, false},
		{`1 BLT {"id":"mayo","amount":"light"}`, `1 BLT`, false},
	} {
		cart := func(text string) (lines []order.Line) {
			for one := range strings.SplitSeq(text, "; ") {
				lines = append(lines, line(t, one))
			}
			return lines
		}
		if got := order.Equal(demo.Menu(), cart(c.a), cart(c.b)); got != c.equal {
			t.Errorf("Equal(%s, %s) = %t", c.a, c.b, got)
		}
	}
}

func TestGapsComeInGroupOrderDepthFirst(t *testing.T) {
	for text, want := range map[string]string{
		`1 HAMBURGER`: "",
		`1 WINGS`:     "wing_count wing_sauce",
		`1 HAMBURGER {"id":"sesame_bun","without":true}`: "bun",
		`1 CHEESEBURGER_COMBO {"id":"side_salad"}`:       "side_salad/dressing combo_drink",
	} {
		var got []string
		for _, gap := range line(t, text).Gaps(demo.Menu()) {
			got = append(got, strings.Join(append(gap.Path, gap.Group.ID), "/"))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s lacks %q, want %q", text, got, want)
		}
	}
}

func TestAllergensAreUnknownIfAnyPartIs(t *testing.T) {
	for text, want := range map[string]string{
		`1 WATER`:                      "[] true",
		`1 GARLIC_KNOTS`:               "[] false",
		`1 MILKSHAKE {"id":"peanuts"}`: "[milk peanuts] false",
		`1 SUNDAE {"id":"peanuts","without":true},{"id":"cherry","without":true}`: "[milk peanuts soy] true",
	} {
		if got := fmt.Sprint(line(t, text).Allergens(demo.Menu())); got != want {
			t.Errorf("%s: %s, want %s", text, got, want)
		}
	}
}

func TestTicketShowsDefaultsAndRefusals(t *testing.T) {
	got := order.Ticket(demo.Menu(), []order.Line{line(t, `2 CHEESEBURGER_COMBO {"id":"drink_coke"},{"id":"onions","without":true},{"id":"side_coleslaw"}`)})
	const want = "[{2 cheeseburger combo [{sesame bun 0 false false} {no onions 0 true false} {coleslaw 0 false false} {Coke 0 false false} {medium 1 false false}] 27.00}]"
	if fmt.Sprint(got) != want {
		t.Errorf("got %v", got)
	}
}

func TestPrivateTextIsNeverEncoded(t *testing.T) {
	data, err := json.Marshal(order.Event{Kind: order.EventNamed, Words: order.Private{Ref: "r1", Text: "Ana"}})
	if string(data) != `{"kind":"named","words":{"ref":"r1"}}` {
		t.Errorf("got %s, %v", data, err)
	}
}
