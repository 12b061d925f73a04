package understand

import (
	"slices"

	"voiced/internal/english"
	"voiced/order"
)

// pickByNote finds the words of a note that only some of the lines in doubt have: "the one with no onions".
func (t *turn) pickByNote() (span, []order.Edit) {
	if t.sameTargets() {
		return span{}, nil
	}
	for _, e := range t.Cart {
		for _, note := range e.Notes {
			chosen := keep(t.Asked.Readings, func(r order.Edit) bool {
				at := t.Cart.Index(r.Target)
				return at >= 0 && slices.Contains(t.Cart[at].Notes, note)
			})
			if s, said := t.findNote(note); said && len(chosen) > 0 && len(chosen) < len(t.Asked.Readings) {
				return s, chosen
			}
		}
	}
	return span{}, nil
}

func (t *turn) findNote(note order.Note) (span, bool) {
	words := english.Words(string(note))
	if note.Adds() {
		words = words[1:]
	}
	for from := 0; from+len(words) <= len(t.tokens); from++ {
		s := span{from, from + len(words)}
		same := slices.EqualFunc(words, t.tokens[s.from:s.to], func(word string, tok english.Token) bool {
			return english.Stem(word) == english.Stem(tok.Text) || word == "no" && tok.Text == "without"
		})
		if same && !t.refusedAt(from) {
			for slices.Contains([]string{"1", "with"}, t.word(s.from-1)) {
				s.from--
			}
			return s, true
		}
	}
	return span{}, false
}
