package phrase

import (
	"slices"
	"testing"

	"voiced/internal/demo"
	"voiced/order"
)

func TestAnEchoStartsWithAWarmedHead(t *testing.T) {
	m := demo.Menu()
	heads := Heads(m)
	burger := order.Line{SKU: "CHEESEBURGER", Quantity: 2}
	plain := order.Line{SKU: "CHEESEBURGER", Quantity: 2, Modifiers: []order.Modifier{{ID: "onions", Without: true}}}
	for _, c := range []struct {
		name             string
		before           order.Cart
		line             order.Line
		text, head, rest string
		count            string
	}{
		{"bare", nil, burger, "Two cheeseburgers.", "", "", "Two,"},
		{"with choices", nil, plain, "Two cheeseburgers with no onions.", "Two cheeseburgers.", "with no onions.", "Two,"},
		{"counted again", order.Cart{{ID: 1, Line: order.Line{SKU: "CHEESEBURGER", Quantity: 1}}}, burger, "That's now two cheeseburgers.", "That's now two", "cheeseburgers.", ""},
		{"changed", order.Cart{{ID: 1, Line: burger}}, plain, "No onions for the cheeseburgers.", "No onions.", "for the cheeseburgers.", ""},
	} {
		scene := Scene{Menu: m, Events: []order.Event{{Kind: order.EventEdited, Target: order.LineID(len(c.before)), Entries: []order.Entry{{ID: 1, Line: c.line}}}}}
		scene.Before.Cart, scene.After.Asked.Kind = c.before, order.AskMore
		got := Compose(scene).Body[0]
		if got.Text != c.text || got.Head != c.head || got.Rest != c.rest || got.Count != c.count || !slices.Contains(openers, got.Opener) {
			t.Errorf("%s: %+v", c.name, got)
		}
		if got.Count != "" && !slices.Contains(heads[:10], got.Count) {
			t.Errorf("%s: %q is not among the first to be warmed", c.name, got.Count)
		}
		if !slices.Contains(heads, got.Head) && !slices.Contains(heads, got.Text) {
			t.Errorf("%s: %+v starts with nothing that is warmed", c.name, got)
		}
	}
}
