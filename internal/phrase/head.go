package phrase

import (
	"slices"
	"strings"

	"voiced/menu"
	"voiced/order"
)

const (
	yourNumberIs = "I have your number as"
	nameIs       = "I'll put it under"
	tookOff      = "I took off"
)

func nowThereAre(n int) string { return "That's now " + Number(n) }

// countsAlone is how many of the counts, from one, can start a reply by themselves.
const countsAlone = 6

func countAlone(n int) string { return strings.TrimSuffix(Sentence(Number(n)), ".") + "," }

// lead marks how a reply may start before its first phrase has been synthesised.
func (w *writer) lead(first *Phrase) {
	first.Opener = w.opener
	heads := []string{yourNumberIs, addressIs, timeIs, noteIs, feeIs, nameIs, tookOff}
	w.each(order.EventEdited, func(e order.Event) {
		if len(e.Entries) == 0 {
			return
		}
		line := e.Entries[0].Line
		if count := countAlone(line.Quantity); line.Quantity <= countsAlone && strings.HasPrefix(first.Text, strings.TrimSuffix(count, ",")+" ") {
			first.Count = count
		}
		head := lineHead(w.Menu, line)
		heads = append(heads, Sentence(head), Sentence("that's "+head), nowThereAre(line.Quantity))
		for _, named := range w.namedChoices(line) {
			heads = append(heads, Sentence(named))
		}
	})
	for _, head := range heads {
		rest, found := strings.CutPrefix(first.Text, strings.TrimSuffix(head, "."))
		if found && len(head) > len(first.Head) && strings.IndexAny(rest, " ,") == 0 {
			first.Head, first.Rest = head, strings.TrimLeft(rest, " ,")
		}
	}
}

// lineHead is the start of Line, as far as the item's name.
func lineHead(m *menu.Menu, l order.Line) string {
	l = order.Line{SKU: l.SKU, Quantity: l.Quantity, Modifiers: l.Modifiers}
	return strings.TrimSuffix(Line(m, l), describe(l.Choices(m)).tail())
}

// Heads lists what the echo of an order from this menu is likeliest to start
// with, the likeliest first, to be cached as audio before anyone calls.
func Heads(m *menu.Menu) []string {
	var plain, sized [3][]string
	var options, edits []string
	for _, item := range m.Items {
		edits = append(edits, "that's "+lineHead(m, order.Line{SKU: item.SKU, Quantity: 1}))
		for n := range plain {
			line := order.Line{SKU: item.SKU, Quantity: n + 1}
			plain[n] = append(plain[n], lineHead(m, line))
			for _, g := range item.Groups {
				for _, o := range g.Options {
					if where := placeOf(order.Choice{Option: o}); where == before || where == container {
						line.Modifiers = []order.Modifier{{ID: o.ID}}
						sized[n] = append(sized[n], lineHead(m, line))
					}
				}
			}
		}
	}
	var refusals []string
	for _, g := range m.Groups {
		for _, o := range g.Options {
			if g.Min > 0 {
				options = append(options, choice(order.Choice{Option: o}))
			} else {
				refusals = append(refusals, choice(order.Choice{Option: o}), choice(order.Choice{Modifier: order.Modifier{Without: true}, Option: o}))
			}
		}
	}
	var heads []string
	for n := range countsAlone {
		heads = append(heads, countAlone(n+1))
	}
	heads = append(heads, tookOff)
	for n := range 10 {
		heads = append(heads, nowThereAre(n+1))
	}
	seen := map[string]bool{}
	// What has no count to start with comes before the items.
	for _, head := range slices.Concat(options, refusals, plain[0], sized[0], plain[1], sized[1], plain[2], edits, sized[2]) {
		if head = Sentence(head); !seen[head] {
			seen[head], heads = true, append(heads, head)
		}
	}
	return heads
}
