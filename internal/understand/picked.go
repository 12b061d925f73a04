package understand

import (
	"voiced/order"
)

// adoptPicked puts the chosen readings in the draft, as what is being spoken of.
func (r *reader) adoptPicked() {
	if len(r.picked) == 0 {
		return
	}
	edits := r.picked
	several := len(edits) > 1 && !r.pickedAll
	if several && !r.sameTargets() {
		return
	}
	if several {
		edits = edits[:1]
	}
	var rows []*row
	for _, e := range edits {
		origin := e.Target
		if some(rows, func(w *row) bool { return origin != 0 && w.origin == origin }) {
			r.mergeInto(rows[len(rows)-1], e)
			continue
		}
		for _, old := range r.withIDs(origin) {
			old.gone, old.picked = true, len(rows) == 0
		}
		for _, l := range e.Lines {
			rows = append(rows, &row{origin: origin, lines: []order.Line{l.Clone()}, fresh: true, touched: true, picked: len(rows) == 0})
		}
	}
	if several && len(rows) > 0 {
		for _, e := range r.picked[1:] {
			if len(e.Lines) > 0 {
				rows[0].lines = append(rows[0].lines, e.Lines[0].Clone())
			}
		}
	}
	r.rows = append(r.rows, rows...)
	r.scope, r.understood, r.restating = rows, true, false
	if len(rows) > 0 {
		r.pool = rows[len(rows)-1]
	}
}

// mergeInto adds a reading's options to a row: "both" after "white rice or brown?".
func (r *reader) mergeInto(w *row, e order.Edit) {
	for _, l := range e.Lines {
		for _, mod := range l.Clone().Modifiers {
			if !some(w.line().Modifiers, func(own order.Modifier) bool { return own.ID == mod.ID }) {
				w.lines[0].Modifiers = append(w.lines[0].Modifiers, mod)
			}
		}
	}
}

// countPicked reads the number of "two of the grilled".
func (r *reader) countPicked(m *mention) {
	for _, w := range r.scope {
		if m.quantity > 0 {
			w.setQuantity(m.quantity)
		}
	}
	r.clause = clause{}
}
