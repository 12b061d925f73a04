package main

import (
	"testing"

	"voiced/internal/menuedit"
)

func TestAChoiceIsMadeOnceAndOfferedAgain(t *testing.T) {
	f := &menuedit.File{Items: []menuedit.Item{
		{SKU: "K", Name: "korma", BasePrice: "9", Category: "Curries"}, {SKU: "B", Name: "biryani", BasePrice: "9", Category: "Rice"},
	}}
	for _, c := range []struct {
		command menuChoiceCmd
		added   int
	}{
		{menuChoiceCmd{Category: "rice", Name: "spice"}, 0},
		{menuChoiceCmd{Category: "curries", Name: "spice", Options: []string{"Mild", "Hot = 0.50"}, Required: true}, 1},
		{menuChoiceCmd{Category: "rice", Name: "Spice", Options: []string{"Mild"}}, 0},
		{menuChoiceCmd{Category: "rice", Name: "Spice"}, 1},
	} {
		if added, err := c.command.apply(f); added != c.added || (err == nil) != (c.added > 0) {
			t.Fatalf("%+v: %d, %v", c.command, added, err)
		}
	}
	m, err := f.Build()
	if err != nil {
		t.Fatal(err)
	}
	if g := m.Item("B").Groups[0]; g != m.Item("K").Groups[0] || g.Min != 1 || g.Max != 1 || g.Options[1].Name != "Hot" || g.Options[1].Price != 50 {
		t.Errorf("the choice is %+v", g)
	}
}
