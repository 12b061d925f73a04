package llm

import (
	"slices"

	"voiced/internal/english"
	"voiced/internal/linenote"
	"voiced/internal/understand"
	"voiced/order"
)

// noteRules follow the menu in the prompt, if it takes notes.
const noteRules = `Notes: a wish that no listed option covers goes in the line's notes, in lower case, as "no X", "light X", "X on the side", "add X" or "add extra X", where X is a food in the caller's words; or as a manner such as "mild", "extra spicy", "well done" or "cut in half". Repeat the notes that stay. An allergy is no note.
`

// ownNotes reports whether each of an edit's notes is one that the caller said or the cart has.
// The turn's intents are logged, so a model's free text must not get as far as the guard.
func ownNotes(book *linenote.Book, h understand.Hearing, e order.Edit) bool {
	for _, line := range e.Lines {
		for _, note := range line.Notes {
			words := english.Words(linenote.Topic(note))
			known := slices.ContainsFunc(h.Context.Cart, func(e order.Entry) bool { return slices.Contains(e.Notes, note) })
			if !book.Reads(note) || !known && !linenote.IsManner(note) && !linenote.Has(h.Words, words) {
				return false
			}
		}
	}
	return true
}
