package orderfsm

import (
	"slices"

	"voiced/internal/linenote"
	"voiced/menu"
	"voiced/order"
)

// admitNotes returns the notes that an item may have. Of two on one topic, the later stands.
func (g *guard) admitNotes(item *menu.Item, proposed []order.Note, refuse func(order.Refusal)) []order.Note {
	var kept []order.Note
	for _, note := range proposed {
		others := slices.DeleteFunc(slices.Clone(kept), func(n order.Note) bool { return linenote.Topic(n) == linenote.Topic(note) })
		switch {
		case !g.menu.Notes || !g.notes.Allows(item, note):
			refuse(order.Refusal{Reason: order.RefusedNote}) // without the text, which could be anything
		case note.Adds() && g.menu.Additions == menu.AdditionsRefuse:
			refuse(order.Refusal{Reason: order.RefusedAddition, Note: note})
		case len(others) == order.MaxNotes:
			refuse(order.Refusal{Reason: order.RefusedNoteCount, Note: note})
		default:
			kept = slices.Concat(others, []order.Note{note})
		}
	}
	return kept
}
