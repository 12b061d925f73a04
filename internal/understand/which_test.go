package understand_test

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"voiced/internal/phrase"
	"voiced/internal/understand"
	"voiced/menu"
	"voiced/order"
	"voiced/orderfsm"
)

// Whatever two lines the agent offers, its own words for one choose that one, and change nothing else.
func TestALineIsPickedByTheWordsThatItWasOfferedIn(t *testing.T) {
	answers := 0
	for name, m := range menus() {
		p, r, wrong := understand.New(m), rand.New(rand.NewPCG(1, 2)), 0
		for range 300 {
			at := r.IntN(len(m.Items))
			near := min(at+r.IntN(3), len(m.Items)-1) // Neighbours on a menu share the most words.
			cart := order.Cart{{ID: 1, Line: anyLine(r, m.Items[at])}, {ID: 2, Line: anyLine(r, m.Items[near])}}
			asked := order.Question{Kind: order.AskWhich, Readings: []order.Edit{{Target: 1}, {Target: 2}}}
			question := ask(m, cart, asked)
			offered := strings.Split(strings.TrimSuffix(strings.TrimPrefix(question, "Do you mean "), "?"), " or the ")
			if len(offered) != 2 || strings.HasPrefix(offered[0], "taking off") { // Nothing tells the two apart.
				continue
			}
			for i, words := range []string{offered[0], "the " + offered[1]} {
				answers++
				got := p.Parse(words, understand.Context{Cart: cart, Asked: asked})
				if len(got) != 1 || got[0].Kind != order.IntentPick || !reflect.DeepEqual(got[0].Edit, asked.Readings[i]) {
					if wrong++; wrong <= 3 {
						t.Errorf("%s: %s\n> %s\ngave %+v", name, question, words, got)
					}
				}
			}
		}
		if wrong > 3 {
			t.Errorf("%s: %d in all", name, wrong)
		}
	}
	if t.Logf("%d answers", answers); answers < 5000 {
		t.Error("too few questions were asked")
	}
}

func anyLine(r *rand.Rand, item *menu.Item) order.Line {
	line := order.Line{SKU: item.SKU, Quantity: 1 + r.IntN(2), Modifiers: anyModifiers(r, item.Groups, item.Includes)}
	if r.IntN(6) == 0 {
		line.Notes = []order.Note{[]order.Note{"no cilantro", "add capers", "well done"}[r.IntN(3)]}
	}
	return line
}

func anyModifiers(r *rand.Rand, groups menu.Groups, includes []string) (all []order.Modifier) {
	for _, g := range groups {
		if g.Min == 0 && r.IntN(2) == 0 {
			continue
		}
		o := g.Options[r.IntN(len(g.Options))]
		mod := order.Modifier{ID: o.ID, Modifiers: anyModifiers(r, o.Groups, nil)}
		switch chance := r.IntN(8); {
		case g.Min > 0:
		case slices.Contains(includes, o.ID):
			mod = order.Modifier{ID: o.ID, Without: true}
		case chance == 0:
			mod.Amount = order.Extra
		case chance == 1:
			mod.Part = order.Side
		case chance == 2:
			mod.Part = order.FirstHalf
		case chance == 3:
			mod.Count = 2
		}
		all = append(all, mod)
	}
	return all
}

// The same holds for the items that one word could mean.
func TestAnItemIsPickedByTheWordsThatItWasOfferedIn(t *testing.T) {
	answers := 0
	for name, m := range menus() {
		p, tried := understand.New(m), map[string]bool{}
		for _, item := range m.Items {
			for word := range strings.FieldsSeq(strings.ToLower(item.Name)) {
				intents := p.Parse("a "+word, understand.Context{})
				if tried[word] || len(intents) != 1 || len(intents[0].Readings) < 2 || len(intents[0].Lines) > 0 {
					continue
				}
				tried[word] = true
				asked := order.Question{Kind: order.AskWhich, Readings: intents[0].Readings}
				question := ask(m, nil, asked)
				offered := strings.Split(strings.ReplaceAll(strings.TrimSuffix(strings.TrimPrefix(question, "Do you mean the "), "?"), " or the ", ", the "), ", the ")
				if !strings.HasPrefix(question, "Do you mean the ") {
					continue
				}
				for i, words := range offered {
					answers++
					got := p.Parse("the "+words, understand.Context{Asked: asked})
					if len(got) != 1 || got[0].Kind != order.IntentPick || !order.Equal(m, got[0].Lines, asked.Readings[i].Lines) {
						t.Errorf("%s: %s\n> the %s\ngave %+v", name, question, words, got)
					}
				}
			}
		}
	}
	if t.Logf("%d answers", answers); answers < 100 {
		t.Error("too few questions were asked")
	}
}

func ask(m *menu.Menu, cart order.Cart, q order.Question) string {
	state := orderfsm.State{Cart: cart, Asked: q}
	return phrase.Compose(phrase.Scene{Menu: m, Before: state, After: state}).Close[0].Text
}
