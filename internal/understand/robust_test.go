package understand_test

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"voiced/internal/understand"
	"voiced/menu"
	"voiced/order"
)

// contexts are points in a call at the demo's diner.
func contexts() []understand.Context {
	cart := order.Cart{
		{ID: 1, Line: order.Line{SKU: "HAMBURGER", Quantity: 2, Modifiers: []order.Modifier{{ID: "bacon"}, {ID: "onions", Without: true}}}},
		{ID: 2, Line: order.Line{SKU: "CHEESEBURGER_COMBO", Quantity: 1, Modifiers: []order.Modifier{{ID: "side_fries"}}}},
		{ID: 4, Line: order.Line{SKU: "PIZZA", Quantity: 1, Modifiers: []order.Modifier{{ID: "pizza_large"}}}},
		{ID: 5, Line: order.Line{SKU: "NO_LONGER_SOLD", Quantity: 1}},
	}
	add := func(sku string) order.Edit { return order.Edit{Lines: []order.Line{{SKU: sku, Quantity: 1}}} }
	all := []understand.Context{{Asked: order.Question{Kind: order.AskOrder}}, {Mentioned: []string{"WINGS", "NO_LONGER_SOLD"}}}
	for _, q := range []order.Question{
		{Kind: order.AskMore}, {Kind: order.AskName}, {Kind: order.AskPhone}, {Kind: order.AskConfirm}, {Kind: order.AskTicket},
		{Kind: order.AskChoice, Line: 2, Group: "combo_drink"},
		{Kind: order.AskWhich, Readings: []order.Edit{add("CRISPY_CHICKEN"), add("GRILLED_CHICKEN")}},
		{Kind: order.AskWhich, Readings: []order.Edit{{Target: 1}, {Target: 2}}},
		{Kind: order.AskWhich, Readings: []order.Edit{add("COOKIE")}},
	} {
		all = append(all, understand.Context{Cart: cart, Focus: []order.LineID{2, 4}, Asked: q})
	}
	return all
}

// check holds for any words: they mean something, and the same each time; edits
// are of real items and lines, one for each; and the context is left as it was.
func check(t rapid.TB, p *understand.Parser, m *menu.Menu, words string, at int) {
	c := contexts()[at]
	intents := p.Parse(words, c)
	p.WeighAndParse(words, c)
	if (len(intents) == 0) != (strings.TrimSpace(words) == "") {
		t.Fatalf("%q gave %d intents", words, len(intents))
	}
	if !reflect.DeepEqual(c, contexts()[at]) {
		t.Fatalf("%q changed its context", words)
	}
	if again := p.Parse(words, c); !reflect.DeepEqual(intents, again) {
		t.Fatalf("%q gave %v, then %v", words, intents, again)
	}
	var targets []order.LineID
	for _, intent := range intents {
		if intent.Target != 0 && (c.Cart.Index(intent.Target) < 0 || slices.Contains(targets, intent.Target)) {
			t.Fatalf("%q edits line %d, which is unknown or already edited", words, intent.Target)
		}
		targets = append(targets, intent.Target)
		for _, l := range intent.Lines {
			if m.Item(l.SKU) == nil || l.Quantity < 1 {
				t.Fatalf("%q gave the line %+v", words, l)
			}
		}
	}
}

func FuzzParse(f *testing.F) {
	for i, words := range []string{
		"two hamburgers, one with b- bacon and the other plain", "swap the fries for rings, no, tots", "half ham half olives",
		"it's Zoë, Z-O-E", "202 double 5 5 oh 1:43", "I'm allergic to nuts; what's in it?", "the second one", "$5 \xff ½ 1e99",
	} {
		f.Add(words, uint8(i))
	}
	m := menus()["diner"]
	p := understand.New(m)
	f.Fuzz(func(t *testing.T, words string, at uint8) { check(t, p, m, words, int(at)%len(contexts())) })
}

// TestWordSalad reaches further into the grammar than random bytes do.
func TestWordSalad(t *testing.T) {
	phrases := strings.Split("a|the|one|two|twelve|zero|of|and|or|but|with|no|not|without|on|for|to|is|it|that|them|both|all|other|another|"+
		"same|second|last|make|remove|take|off|add|keep|I want|I'll have|instead|instead of|sorry|actually|scratch that|start over|just|"+
		"extra|light|double|less|half|other half|on the side|side of|slice of|bowl of|plain|everything|combo|bigger|large|regular|drink|sauce|"+
		"hamburger|burger|cheeseburger|pizza|wings|fries|coke|salad|chicken|grilled|diet|bacon|cheese|onions|ham|ranch|chocolate|blorp|"+
		"yes|that's all|what|how much|do you have|yesterday|because|allergic to|my name is|my number is|under|K|free|my order|,|.|?", "|")
	m := menus()["diner"]
	p := understand.New(m)
	rapid.Check(t, func(t *rapid.T) {
		for range 10 {
			words := rapid.SliceOfN(rapid.SampledFrom(phrases), 1, 12).Draw(t, "words")
			check(t, p, m, strings.Join(words, " "), rapid.IntRange(0, len(contexts())-1).Draw(t, "context"))
		}
	})
}

func TestEveryItemCanBeOrderedByEachOfItsNames(t *testing.T) {
	all := map[string]*menu.Menu{"long": longMenu(t, 300)}
	for name, m := range menus() {
		all[name] = m
	}
	for name, m := range all {
		p := understand.New(m)
		for _, item := range m.Items {
			for _, said := range append([]string{item.Name}, item.Aliases...) {
				intents := p.Parse("can I get a "+said+" please", understand.Context{})
				asked := len(intents) == 1 && said != item.Name && slices.ContainsFunc(intents[0].Readings, func(e order.Edit) bool { return e.Lines[0].SKU == item.SKU })
				want := []order.Intent{{Kind: order.IntentEdit, Edit: order.Edit{Lines: []order.Line{{SKU: item.SKU, Quantity: 1}}}}}
				if !asked && !reflect.DeepEqual(intents, want) {
					t.Errorf("%s: %q gave %+v", name, said, intents)
				}
			}
		}
	}
}

func TestATurnPastTheLimitIsRefusedWhole(t *testing.T) {
	p := understand.New(menus()["diner"])
	for words, want := range map[string]order.IntentKind{
		strings.Repeat("please ", understand.MaxWords-1) + "cookie": order.IntentEdit,
		strings.Repeat("please ", understand.MaxWords) + "cookie":   order.IntentTooLong,
		strings.Repeat("cookie,", 3*understand.MaxWords):            order.IntentTooLong,
		strings.Repeat("x", 1<<20):                                  order.IntentTooLong,
	} {
		if got := p.Parse(words, understand.Context{}); len(got) != 1 || got[0].Kind != want {
			t.Errorf("%d bytes gave %v, want %s", len(words), got, want)
		}
	}
}

func TestKeyTermsPutNewWordsFirst(t *testing.T) {
	terms := understand.New(menus()["pricelist"]).KeyTerms()
	at := func(term string) int {
		if !slices.Contains(terms, term) {
			t.Fatalf("%q is not among %q", term, terms)
		}
		return slices.Index(terms, term)
	}
	if at("yes") > at("Chicken Korma") || at("Gulab Jamun") > at("Lamb Biryani") || at("Onion Bhaji") > at("Lamb Biryani") {
		t.Errorf("got %q", terms)
	}
	if sorted := slices.Sorted(slices.Values(terms)); len(slices.Compact(sorted)) != len(terms) {
		t.Errorf("a term is repeated in %q", terms)
	}
}

// longMenu makes a price list whose names share most of their words, as real ones do.
func longMenu(t testing.TB, items int) *menu.Menu {
	styles := strings.Fields("Szechuan Hunan Peking Mongolian Cantonese Shanghai Singapore Sesame Ginger Garlic Lemon Orange Honey Curry Satay Teriyaki Cashew Pepper Basil Mango")
	meats := strings.Fields("Chicken Beef Pork Shrimp Duck Tofu Lamb Squid Scallop Vegetable")
	dishes := strings.Split("Fried Rice,Lo Mein,Chow Fun,Noodle Soup,Hot Pot,Dumplings,Egg Foo Young,Lettuce Cups,Sizzling Platter,Steamed Buns", ",")
	var list []string
	for i := range items {
		name := fmt.Sprint(styles[i/100%20], " ", meats[i/10%10], " ", dishes[i%10])
		list = append(list, fmt.Sprintf(`{"sku": "S%d", "name": %q, "category": %q, "base_price": "9", "modifier_groups": ["size", "extras"]}`, i, name, dishes[i%10]))
	}
	m, err := menu.Parse([]byte(`{"modifier_groups": [
		{"id": "size", "max": 1, "options": [{"id": "small", "name": "small"}, {"id": "large", "name": "large"}]},
		{"id": "extras", "options": [{"id": "egg", "name": "egg"}, {"id": "onions", "name": "onions"}, {"id": "chicken", "name": "chicken"}]}],
		"items": [` + strings.Join(list, ",") + `]}`))
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestAnAnswerMayNameAnItemThatTheQuestionHadNoRoomFor(t *testing.T) {
	p := understand.New(longMenu(t, 300))
	asked := p.Parse("two large dumplings", understand.Context{})[0].Readings
	got := p.Parse("the peking duck one", understand.Context{Asked: order.Question{Kind: order.AskWhich, Readings: asked}})
	line := order.Line{SKU: "S245", Quantity: 2, Modifiers: []order.Modifier{{ID: "large"}}}
	if want := []order.Intent{{Kind: order.IntentPick, Edit: order.Edit{Lines: []order.Line{line}}}}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v", got)
	}
}
