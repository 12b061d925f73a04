package understand

import (
	"reflect"
	"slices"

	"voiced/menu"
	"voiced/order"
)

// row is a line of the draft: the cart as the turn's words leave it.
type row struct {
	// origin is the cart's line that this row is, or was split from. It is 0 for an addition.
	origin order.LineID
	// lines holds one line, or each that the row could still be.
	lines []order.Line
	// words are what the caller called it.
	words string

	// fresh is true for a row that this turn added or chose, and touched for one that it spoke of.
	fresh, touched bool
	// unnamed is true if its item is only that of a neighbour: "and a small one".
	unnamed bool
	// accompanies is true if it was ordered "with" another.
	accompanies bool
	// numbered is true if the caller said how many.
	numbered bool
	gone     bool
	// offered rows are put to the caller before they go in the cart, and guessed ones after.
	offered, guessed bool
	// picked is true for the answer to AskWhich.
	picked bool

	// chosen holds the options that this turn put on it, and leading the groups of those said before its name.
	chosen  []*menu.Option
	leading []*menu.Group
	// dressed is true once an option has been put on it after its name.
	dressed bool
	halves  int
}

func (w *row) line() order.Line { return w.lines[0] }

func (w *row) quantity() int { return w.lines[0].Quantity }

func (w *row) setQuantity(n int) {
	for i := range w.lines {
		w.lines[i].Quantity = n
	}
	w.gone = n == 0
}

// draft is the rows, in the cart's order.
type draft struct{ rows []*row }

func newDraft(m *menu.Menu, cart order.Cart) draft {
	var d draft
	for _, e := range cart {
		if m.Item(e.SKU) != nil {
			d.rows = append(d.rows, &row{origin: e.ID, lines: []order.Line{e.Clone()}})
		}
	}
	return d
}

func (d *draft) live() []*row { return alive(d.rows) }

func alive(rows []*row) []*row { return keep(rows, func(w *row) bool { return !w.gone }) }

func (d *draft) withIDs(ids ...order.LineID) []*row {
	return keep(d.live(), func(w *row) bool { return w.origin != 0 && slices.Contains(ids, w.origin) })
}

// copyOf returns a row like w, which is not yet in the draft.
func copyOf(w *row, quantity int) *row {
	twin := *w
	twin.lines, twin.chosen = nil, nil
	for _, l := range w.lines {
		twin.lines = append(twin.lines, l.Clone())
	}
	twin.setQuantity(quantity)
	return &twin
}

// split makes n of a row a row of their own, just before the rest.
func (d *draft) split(w *row, n int) *row {
	if n >= w.quantity() {
		return w
	}
	part := copyOf(w, n)
	w.setQuantity(w.quantity() - n)
	d.rows = slices.Insert(d.rows, slices.Index(d.rows, w), part)
	return part
}

// mostReadings bounds the lines that a row could be.
const mostReadings = 12

// intents are the net changes from the cart to the draft.
func (d *draft) intents(cart order.Cart) []order.Intent {
	var all []order.Intent
	for _, e := range cart {
		family := keep(d.rows, func(w *row) bool { return w.origin == e.ID })
		if len(family) == 0 {
			continue
		}
		intent := intentFor(e.ID, family)
		intent.Lines = rejoined(intent.Lines)
		if intent.Kind != order.IntentEdit || len(intent.Lines) != 1 || !sameLine(intent.Lines[0], e.Line) {
			all = append(all, intent)
		}
	}
	for _, w := range d.live() {
		if w.origin == 0 {
			all = append(all, intentFor(0, []*row{w}))
		}
	}
	return all
}

func sameLine(a, b order.Line) bool {
	return a.SKU == b.SKU && a.Quantity == b.Quantity && slices.Equal(a.Notes, b.Notes) &&
		(len(a.Modifiers)+len(b.Modifiers) == 0 || reflect.DeepEqual(a.Modifiers, b.Modifiers))
}

// intentFor puts a family of rows in the place of target.
func intentFor(target order.LineID, family []*row) order.Intent {
	rows := alive(family)
	reading := func(unsure *row, which int) order.Edit {
		e := order.Edit{Target: target}
		for _, w := range rows {
			if w == unsure {
				e.Lines = append(e.Lines, w.lines[which])
			} else {
				e.Lines = append(e.Lines, w.line())
			}
			// Quantities are logged in the clear, and one that is too high may be a postcode or a house number.
			last := &e.Lines[len(e.Lines)-1]
			last.Quantity = min(last.Quantity, order.MaxQuantity+1)
		}
		return e
	}
	at := slices.IndexFunc(rows, func(w *row) bool { return len(w.lines) > 1 || w.offered || w.guessed })
	if at < 0 {
		kind := order.IntentEdit
		if some(family, func(w *row) bool { return w.picked }) {
			kind = order.IntentPick
		}
		return order.Intent{Kind: kind, Edit: reading(nil, 0)}
	}
	w := rows[at]
	intent := saying(order.IntentClarify, w.words)
	for i := range w.lines[:min(len(w.lines), mostReadings)] {
		intent.Readings = append(intent.Readings, reading(w, i))
	}
	oneItem := !some(w.lines, func(l order.Line) bool { return l.SKU != w.line().SKU })
	if oneItem && !w.offered && len(rows) == 1 && (w.fresh || w.guessed) {
		intent.Edit = reading(w, 0)
	}
	return intent
}

// rejoined puts back together the parts of a line that came to no difference.
func rejoined(parts []order.Line) []order.Line {
	var lines []order.Line
	for _, part := range parts {
		i := slices.IndexFunc(lines, func(l order.Line) bool {
			l.Quantity = part.Quantity
			return sameLine(l, part)
		})
		if i < 0 {
			lines = append(lines, part)
		} else {
			lines[i].Quantity += part.Quantity
		}
	}
	return lines
}
