package understand

import (
	"voiced/menu"
	"voiced/order"
)

// takes reports whether a row has a place for a wish.
func (r *reader) takes(w *row, x wish) bool {
	return some(w.lines, func(l order.Line) bool { return r.lineTakes(l, x) })
}

func (r *reader) lineTakes(l order.Line, x wish) bool {
	item := r.menu.Item(l.SKU)
	switch x.cue {
	case cueCombo:
		return item.Combo != nil || comboWords.in(r.names[item])
	case cuePlain, cueEverything:
		return len(item.Groups) > 0
	case cueBigger, cueSmaller:
		return some(item.Groups, sizes)
	}
	return len(r.places(l, x.options)) > 0
}

// has reports whether a row has the option of a wish, as the wish has it.
func (r *reader) has(w *row, x wish) bool {
	return some(r.places(w.line(), tied(x.options)), func(at place) bool { return at.present })
}

// needs reports whether a wish makes a required choice that a row lacks.
func (r *reader) needs(w *row, x wish) bool {
	return some(r.places(w.line(), x.options), func(at place) bool { return at.needed })
}

// taking returns the rows that have a place for a wish.
func (r *reader) taking(rows []*row, x wish) []*row {
	return keep(rows, func(w *row) bool { return r.takes(w, x) })
}

// holding returns the rows that have a wish's option.
func (r *reader) holding(rows []*row, x wish) []*row {
	return keep(rows, func(w *row) bool { return r.has(w, x) })
}

// needing returns the rows for which a wish makes a required choice.
func (r *reader) needing(rows []*row, x wish) []*row {
	return keep(rows, func(w *row) bool { return r.needs(w, x) })
}

func (r *reader) anyTakes(x wish) bool { return len(r.taking(r.live(), x)) > 0 }

// placesOn lists where some rows could take the options.
func (r *reader) placesOn(rows []*row, options []fit[*menu.Option]) []place {
	var all []place
	for _, w := range rows {
		all = append(all, r.places(w.line(), options)...)
	}
	return all
}
