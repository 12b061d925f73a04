package understand

import (
	"voiced/order"
)

// settle deals with what is left over when the words end.
func (r *reader) settle() {
	r.under = nil
	for i := 0; i < len(r.deferred); i++ { // Granting one may defer more.
		rows, x := alive(r.deferred[i].rows), r.deferred[i].wish
		takers := r.taking(rows, x)
		for _, w := range takers {
			r.grant(w, x)
		}
		switch {
		case len(rows) == 0:
			r.ownerless(x)
		case len(takers) == 0:
			r.unplaced(lastOf(rows), x)
		}
	}
	if r.swap != nil {
		r.report(order.IntentUnclear, r.swap.span)
	}
	r.dropSummaries()
	r.offerMentioned()
}

// unplaced deals with a wish that none of its rows can take.
func (r *reader) unplaced(w *row, x wish) {
	item, said := r.item(w), r.stemsOf(x.span)
	variants := r.variants(w, x.chunk)
	oneSize := !some(item.Groups, sizes) && (x.word == "regular" || x.is(cueSize) && x.detail == "" && w.fresh && len(x.options) == 0)
	named := keep(w.lines, func(l order.Line) bool { return x.namesItem(l.SKU) })
	noted, makesNote := r.asNote(w, x)
	switch {
	case x.isNote():
		r.report(order.IntentUnclear, x.span)
	case len(w.lines) > 1 && len(named) > 0 && !x.negative(): // "A milk, small."
		w.lines = named
	case !x.without && x.amount == "" && shared(said, r.names[item]) == len(said): // Its name says that it has it.
	case len(variants) > 0 && !x.negative() && (x.isSize() || x.firm || w.unnamed): // It is another item's name that differs so.
		line := w.line()
		w.lines = nil
		for _, f := range variants {
			w.lines = append(w.lines, r.moved(line, f.entry))
		}
	case oneSize, x.is(cuePlain, cueEverything):
	case makesNote:
		r.grant(w, noted)
	case x.is(cueMenu, cueSize) && x.wholeOption() && x.options[0].Misheard == 0 && item.Groups.Option(x.options[0].entry.ID) == nil:
		// The machine refuses it, and says why.
		for i := range w.lines {
			w.lines[i].Modifiers = append(w.lines[i].Modifiers, order.Modifier{ID: x.options[0].entry.ID, Without: x.negative()})
		}
		r.cost += costReport
	case x.without || x.is(cueMenu) && x.options[0].Misheard > 0:
		r.report(order.IntentUnclear, x.span)
	default:
		r.report(order.IntentOffMenu, x.span)
	}
}

// ownerless deals with a wish that was for no row at all.
func (r *reader) ownerless(x wish) {
	switch {
	case x.without || x.is(cuePlain, cueEverything) || x.isNote() && order.Note(x.options[0].entry.ID).Refuses():
		r.note(cueChat)
	case len(r.live()) == 0 && !x.undone && x.is(cueMenu) && r.offerOwner(x):
	default:
		r.report(order.IntentUnclear, x.span)
	}
}

// offerOwner asks whether an option named with no item means the item that it belongs to.
func (r *reader) offerOwner(x wish) bool {
	item := r.implied([]wish{x})
	if item == nil {
		return false
	}
	w := &row{lines: []order.Line{{SKU: item.SKU}}, words: r.text(x.span), offered: true}
	r.open(w, &mention{wishes: []wish{x}})
	for i, d := range r.deferred {
		if len(d.rows) == 0 {
			r.deferred[i].rows = r.scope
		}
	}
	return true
}

// dropSummaries takes out "two coffees" when "one latte and one mocha" follow and say which.
func (r *reader) dropSummaries() {
	rows := r.live()
	for i, w := range rows {
		if !w.fresh || w.quantity() < 2 || len(w.line().Modifiers) > 0 || len(w.lines) == 1 && !w.offered {
			continue
		}
		total := 0
		for _, part := range rows[i+1:] {
			item := r.item(part)
			covers := func(l order.Line) bool {
				return lastOf(r.names[r.menu.Item(l.SKU)]) == lastOf(r.names[item]) || item.Category != "" && item.Category == r.menu.Item(l.SKU).Category
			}
			if total < w.quantity() && some(w.lines, covers) {
				total += part.quantity()
			}
		}
		w.gone = total == w.quantity()
	}
}

// offerMentioned asks whether "yes, please", after an answer about an item, orders it.
func (r *reader) offerMentioned() {
	eager := some(r.chunks, func(c chunk) bool { return c.word == "please" || c.word == "why" })
	idle := !some(r.rows, func(w *row) bool { return w.touched }) && len(r.remarks) == 0 && !r.said(cueDone, cueWait) && r.asked(order.AskOrder, order.AskMore)
	if eager && idle && r.said(cueYes, cueOkay) && len(r.mentioned) == 1 {
		r.addMentioned(&mention{})
		if w := r.current(); w != nil && w.fresh {
			w.offered = true
		}
	}
}
