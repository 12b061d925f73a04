package board

import (
	"encoding/json"
	"slices"

	"voiced/order"
)

// Line is a line of a ticket, with how it differs from the revisions before.
type Line struct {
	order.TicketLine
	Added, Removed bool
	// Was is the last other quantity that the line had, or zero.
	Was int
}

// Lines returns a ticket with its changes marked. It is compared with all the
// earlier ones, since a cook may have last read any of them.
func Lines(ticket []order.TicketLine, earlier ...[]order.TicketLine) []Line {
	var lines []Line
	at := map[string]int{}
	for i, l := range ticket {
		lines, at[food(l)] = append(lines, Line{TicketLine: l}), i
	}
	for _, old := range earlier {
		had := make([]bool, len(ticket))
		for _, l := range old {
			switch i, seen := at[food(l)]; {
			case !seen:
				at[food(l)] = len(lines)
				lines = append(lines, Line{TicketLine: l, Removed: true})
			case i < len(ticket):
				if had[i] = true; l.Quantity != ticket[i].Quantity {
					lines[i].Was = l.Quantity
				}
			}
		}
		for i := range had {
			lines[i].Added = lines[i].Added || !had[i]
		}
	}
	return lines
}

// food is equal for two lines that read the same, in whatever order their options were named.
func food(l order.TicketLine) string {
	var choices []string
	for _, d := range l.Details {
		if d.Depth == 0 || len(choices) == 0 {
			choices = append(choices, "")
		}
		choices[len(choices)-1] += d.Text + "\n"
	}
	slices.Sort(choices)
	key, _ := json.Marshal(append(choices, l.Name)) // strings cannot fail
	return string(key)
}

func (l Line) changed() bool { return l.Added || l.Removed || l.Was != 0 }
