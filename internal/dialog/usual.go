package dialog

import (
	"slices"

	"voiced/internal/understand"
	"voiced/order"
)

func isUsual(i order.Intent) bool { return i.Kind == order.IntentUsual }

// lastOrder returns the lines of the caller's last order. What the menu no longer has is refused by its old name.
func (d *Dialog) lastOrder() (lines []order.Line, gone []order.Intent) {
	last := d.regular()
	for i, line := range last.Lines {
		if d.cfg.Agent.menu.Item(line.SKU) == nil && len(last.Ticket) == len(last.Lines) {
			gone = append(gone, order.Intent{Kind: order.IntentOffMenu, Words: order.Private{Text: "the " + last.Ticket[i].Name + " any more"}})
		} else {
			lines = append(lines, line)
		}
	}
	return lines, gone
}

// usual gives the caller's last order as intents, or the lines that the turn has made of it.
func (d *Dialog) usual(changed []order.Line) []order.Intent {
	lines, gone := d.lastOrder()
	if len(changed) > 0 {
		lines = changed
	}
	if len(lines) == 0 && len(gone) > 0 {
		return gone
	}
	return append(gone, order.Intent{Kind: order.IntentUsual, Edit: order.Edit{Lines: lines}})
}

// firstUsualID is above the id of any line in a cart.
const firstUsualID order.LineID = 1 << 20

// withUsual reads a turn again as if the last order were in the cart, so that
// "the usual, but no brownie" changes that order before it is added.
func (d *Dialog) withUsual(h understand.Hearing) understand.Hearing {
	last, _ := d.lastOrder()
	c, becomes := h.Context, make([][]order.Line, len(last))
	c.Cart, c.Focus = slices.Clone(c.Cart), nil
	for i, line := range last {
		if d.cfg.Agent.menu.Item(line.SKU) == nil {
			return h
		}
		c.Cart, becomes[i] = append(c.Cart, order.Entry{ID: firstUsualID + order.LineID(i), Line: line}), []order.Line{line}
	}
	var intents []order.Intent
	for _, intent := range d.cfg.Agent.parser.Parse(h.Words, c) {
		switch {
		case intent.Kind == order.IntentEdit && intent.Target >= firstUsualID:
			becomes[intent.Target-firstUsualID] = intent.Lines
		case slices.ContainsFunc(intent.Readings, func(e order.Edit) bool { return e.Target >= firstUsualID }):
			// No question can be asked about a line that is not yet in the cart.
			intents = append(intents, order.Intent{Kind: order.IntentUnclear, Words: intent.Words})
		default:
			intents = append(intents, intent)
		}
	}
	at := slices.IndexFunc(intents, isUsual)
	if at < 0 || len(last) == 0 {
		return h
	}
	if intents[at].Lines = slices.Concat(becomes...); len(intents[at].Lines) == 0 {
		intents[at] = order.Intent{Kind: order.IntentChat}
	}
	h.Intents = intents
	return h
}
