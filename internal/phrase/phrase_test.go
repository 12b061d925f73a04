package phrase_test

import (
	"encoding/json"
	"testing"
	"time"

	"voiced/internal/branch"
	"voiced/internal/demo"
	"voiced/internal/phrase"
	"voiced/menu"
	"voiced/order"
)

func TestPrice(t *testing.T) {
	for _, c := range []struct {
		currency menu.Currency
		amount   menu.Money
		want     string
	}{
		{"USD", 0, "zero dollars"},
		{"USD", 75, "seventy-five cents"},
		{"USD", 101, "one dollar and one cent"},
		{"USD", 123400, "one thousand two hundred thirty-four dollars"},
		{"GBP", 1205, "twelve pounds and five pence"},
		{"JPY", 980, "nine hundred eighty yen"},
		{"KWD", 2050, "two dinars and fifty fils"},
		{"PLN", 1405, "fourteen point zero five P L N"},
		{"EUR", -50, "fifty cents off"},
	} {
		if got := phrase.Price(c.currency, c.amount); got != c.want {
			t.Errorf("%d %s is %q", c.amount, c.currency, got)
		}
	}
}

func TestLine(t *testing.T) {
	for text, want := range map[string]string{
		`{"sku":"GRILLED_CHICKEN","quantity":2}`:                                                                                                                                      "two grilled chicken sandwiches",
		`{"sku":"FRIES","quantity":1,"modifiers":[{"id":"side_large"}]}`:                                                                                                              "one order of large fries",
		`{"sku":"THREE_BEAN_CHILI","quantity":2,"modifiers":[{"id":"bowl"}]}`:                                                                                                         "two bowls of three bean chili",
		`{"sku":"WINGS","quantity":2,"modifiers":[{"id":"buffalo"},{"id":"wings_6"}]}`:                                                                                                "two orders of 6 piece wings with buffalo sauce",
		`{"sku":"ROUTE_66","quantity":1,"modifiers":[{"id":"cook_medium"},{"id":"fried_egg","count":2}]}`:                                                                             "one Route 66 burger, medium, with two fried eggs",
		`{"sku":"BLT","quantity":1,"modifiers":[{"id":"tomato","without":true},{"id":"mayo","part":"side"}]}`:                                                                         "one BLT with mayo on the side and no tomato",
		`{"sku":"PIZZA","quantity":1,"modifiers":[{"id":"pizza_small"},{"id":"ham","part":"first_half"},{"id":"basil","part":"second_half"},{"id":"pizza_cheese","amount":"extra"}]}`: "one small pizza with extra cheese, and ham on one half, and basil on the other half",
		`{"sku":"CHEESEBURGER_COMBO","quantity":1,"modifiers":[{"id":"side_tots"},{"id":"drink_coke","modifiers":[{"id":"combo_drink_large"}]}]}`:                                     "one cheeseburger combo with tater tots and large Coke",
	} {
		var line order.Line
		if err := json.Unmarshal([]byte(text), &line); err != nil {
			t.Fatal(err)
		}
		if got := phrase.Line(demo.Menu(), line); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestHours(t *testing.T) {
	b := branch.Branch{TimeZone: "America/New_York", Hours: branch.Hours{
		{Day: time.Friday, Open: 11*60 + 30, Close: 24 * 60},
		{Day: time.Saturday, Open: 17 * 60, Close: 27 * 60},
	}}
	// The clocks go forward at two on the morning of Sunday, 8 March 2026.
	for at, want := range map[string]string{
		"2026-03-05T20:00:00-05:00": "We're closed right now, and open again tomorrow at eleven thirty in the morning.",
		"2026-03-06T11:30:00-05:00": "We're open until midnight.",
		"2026-03-07T00:00:00-05:00": "We're closed right now, and open again at five in the evening.",
		"2026-03-08T01:59:00-05:00": "We're open until three in the morning.",
		"2026-03-08T03:00:00-04:00": "We're closed right now, and open again on Friday at eleven thirty in the morning.",
	} {
		now, err := time.Parse(time.RFC3339, at)
		if err != nil {
			t.Fatal(err)
		}
		if got := phrase.Hours(b, now); got != want {
			t.Errorf("at %s: %q", at, got)
		}
	}
}

func TestAListNumberAndAnArticleAreNotSaid(t *testing.T) {
	for name, want := range map[string]string{"The Pitmaster": "two Pitmasters", "3. Club Wrap": "two Club Wraps", "Theatre Box": "two Theatre Boxes"} {
		m, err := menu.Parse([]byte(`{"items": [{"sku": "A", "name": "` + name + `", "base_price": 1}]}`))
		if err != nil {
			t.Fatal(err)
		}
		if got := phrase.Line(m, order.Line{SKU: "A", Quantity: 2}); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
