package order

import (
	"fmt"

	"voiced/menu"
)

// TicketLine is a line as a cook reads it. It needs no menu to be shown.
type TicketLine struct {
	Quantity int      `json:"quantity"`
	Name     string   `json:"name"`
	Details  []Detail `json:"details,omitempty"`
	// Price is for the whole line, as a decimal.
	Price string `json:"price"`
}

// Detail is one row under a TicketLine.
type Detail struct {
	Text string `json:"text"`
	// Depth is 0 for the item's own options, and one more for each nested choice.
	Depth int `json:"depth,omitempty"`
	// Without marks a refusal, which must stand out: it may be an allergy.
	Without bool `json:"without,omitempty"`
	// Note marks the caller's own words, which are no option of the menu's.
	Note bool `json:"note,omitempty"`
}

// Ticket writes the lines out for the kitchen, identical ones added up. It
// shows defaults, but not includes that the caller left alone.
func Ticket(m *menu.Menu, lines []Line) []TicketLine {
	ticket := []TicketLine{}
	for _, l := range Merge(m, lines) {
		name := l.SKU
		if item := m.Item(l.SKU); item != nil {
			name = item.Name
		}
		ticket = append(ticket, TicketLine{l.Quantity, name, append(details(l.Choices(m), 0), l.noteDetails(m)...), m.Currency.Format(l.Price(m))})
	}
	return ticket
}

var partLabels = map[Part]string{FirstHalf: " (first half)", SecondHalf: " (second half)", Side: " (on the side)"}

func details(choices []Choice, depth int) []Detail {
	var rows []Detail
	for _, c := range choices {
		if !c.Named && c.Option != c.Option.Group.Default {
			continue
		}
		text := c.Option.Name + partLabels[c.Part]
		if c.Amount != "" {
			text = string(c.Amount) + " " + text
		}
		if c.Count > 1 {
			text = fmt.Sprintf("%d x %s", c.Count, text)
		}
		if c.Without {
			text = "no " + text
		}
		rows = append(rows, Detail{Text: text, Depth: depth, Without: c.Without})
		rows = append(rows, details(c.Nested, depth+1)...)
	}
	return rows
}
