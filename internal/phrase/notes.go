package phrase

import (
	"slices"
	"strings"

	"voiced/internal/linenote"
	"voiced/menu"
	"voiced/order"
)

const (
	mayCostExtra = "Additions may cost extra, on top of your total."
	onlyAsked    = "I'll ask the kitchen, but I can't promise that they can do it. If it's an allergy, please tell me."
	noSuchNote   = "I can't put that on the ticket."
)

// describeLine is describe, with the line's notes among its choices.
func describeLine(m *menu.Menu, l order.Line) description {
	d := describe(l.Choices(m))
	for _, n := range l.Notes {
		switch {
		case linenote.IsManner(n):
			d.after = append(d.after, note(n))
		case n.Refuses():
			d.without = append(d.without, note(n))
		default:
			d.with = append(d.with, note(n))
		}
	}
	return d
}

// note says a note so that it can follow "with".
func note(n order.Note) string {
	if food, adds := strings.CutPrefix(string(n), "add "); adds && !strings.HasPrefix(food, "extra ") {
		return "added " + food
	}
	return strings.TrimPrefix(strings.TrimPrefix(string(n), "add "), "with ")
}

// lostNote reports a note that was taken back, with none on its topic in its place.
func lostNote(old, now order.Line) bool {
	return slices.ContainsFunc(old.Notes, func(was order.Note) bool {
		return !slices.ContainsFunc(now.Notes, func(n order.Note) bool { return linenote.Topic(n) == linenote.Topic(was) })
	})
}

// noted reports a note of some kind that this step put on a line.
func (w *writer) noted(kind func(order.Note) bool) (added bool) {
	w.each(order.EventEdited, func(e order.Event) {
		var had []order.Note
		if at := w.Before.Cart.Index(e.Target); at >= 0 {
			had = w.Before.Cart[at].Notes
		}
		for _, entry := range e.Entries {
			added = added || slices.ContainsFunc(entry.Notes, func(n order.Note) bool { return kind(n) && !slices.Contains(had, n) })
		}
	})
	return added
}

// diets keeps a note such as "gluten free" from sounding like a promise.
func (w *writer) diets() {
	if w.noted(linenote.IsDiet) && len(w.After.Allergies) == 0 { // A stated allergy has its own warning.
		w.say(onlyAsked)
	}
}

// additions tells what this step's new additions cost, unless a read-back is about to.
func (w *writer) additions() {
	switch {
	case !w.noted(order.Note.Adds):
	case w.Menu.Additions == menu.AdditionsWarn && !w.has(order.EventReadBack):
		w.say(mayCostExtra)
	case w.Menu.AdditionPrice > 0:
		w.say("each addition is " + Price(w.Menu.Currency, w.Menu.AdditionPrice))
	}
}

// unpriced warns, before a total, of additions that are not in it.
func (w *writer) unpriced(lines []order.Line) {
	adds := func(l order.Line) bool { return slices.ContainsFunc(l.Notes, order.Note.Adds) }
	if w.Menu.Additions == menu.AdditionsWarn && slices.ContainsFunc(lines, adds) {
		w.say(mayCostExtra)
	}
}

func refusedNote(r order.Refusal, item string) string {
	if r.Reason == order.RefusedAddition {
		return "I can't " + string(r.Note) + " to the " + item
	}
	return "the " + item + " can have " + Number(order.MaxNotes) + " notes at most, so I've left off " + note(r.Note)
}
