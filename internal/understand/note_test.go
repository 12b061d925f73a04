package understand_test

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"voiced/internal/linenote"
	"voiced/internal/understand"
	"voiced/order"
)

// The turn's intents are logged before the guard sees them, so the parser itself must keep a caller's own words out of notes.
func TestAnyWordsGiveOnlyNotesThatTheGuardAllows(t *testing.T) {
	phrases := strings.Split("a|the|one|two|of|and|or|but|with|no|not|without|on|for|to|is|it|both|other|another|make|remove|take|off|out|back|"+
		"add|keep|swap|cut|in half|instead of|sorry|just|only|extra|light|half|on the side|side of|plain|large|medium|mild|hot|well done|the note|"+
		"korma|bhuna|biryani|burger|pizza|salad|cola|rice|sauce|mint|onions|garlic|ice|chicken|bacon|pickles|purslane|Priya|42|Elm|is it|,|.|?", "|")
	m := menus()["takeaway"]
	p, book := understand.New(m), linenote.New(m)
	cart := func() order.Cart {
		return order.Cart{
			{ID: 1, Line: order.Line{SKU: "BHUNA", Quantity: 2, Notes: []order.Note{"mild", "no onions", "add chicken"}}},
			{ID: 2, Line: order.Line{SKU: "BURGER", Quantity: 1}},
		}
	}
	rapid.Check(t, func(t *rapid.T) {
		for range 10 {
			words := strings.Join(rapid.SliceOfN(rapid.SampledFrom(phrases), 1, 10).Draw(t, "words"), " ")
			c := understand.Context{Cart: cart()[:rapid.IntRange(0, 2).Draw(t, "lines")], Asked: order.Question{Kind: order.AskMore}}
			for _, intent := range p.Parse(words, c) {
				for _, edit := range append(intent.Readings, intent.Edit) {
					for _, l := range edit.Lines {
						if i := slices.IndexFunc(l.Notes, func(n order.Note) bool { return !book.Allows(m.Item(l.SKU), n) }); i >= 0 {
							t.Fatalf("%q gave %s the note %q", words, l.SKU, l.Notes[i])
						}
						if slices.ContainsFunc(l.Modifiers, func(mod order.Modifier) bool { return book.Reads(order.Note(mod.ID)) }) {
							t.Fatalf("%q gave a note as a modifier: %+v", words, l)
						}
					}
				}
			}
			if len(c.Cart) > 0 && !slices.Equal(c.Cart[0].Notes, cart()[0].Notes) {
				t.Fatalf("%q changed its context", words)
			}
		}
	})
}
