package order

import (
	"strings"

	"voiced/menu"
)

// The limits on a line's notes. The length is in bytes.
const (
	MaxNotes      = 8
	MaxNoteLength = 60
)

// Note is a wish about a line that no option covers, as a cook reads it: "no
// onions", "mild", "sauce on the side", "add extra cheese". The guard admits only
// set phrases and words for food, so a note holds nothing personal.
type Note string

// Refuses reports a note that leaves something off.
func (n Note) Refuses() bool { return strings.HasPrefix(string(n), "no ") }

// Adds reports a note that asks for more food, and so falls under the menu's rule for additions.
func (n Note) Adds() bool { return strings.HasPrefix(string(n), "add ") }

// Refusals of notes.
const (
	// RefusedNote is a note on a menu that takes none, or a text that is no note.
	RefusedNote RefusalReason = "note_not_allowed"
	// RefusedAddition and RefusedNoteCount have the Note.
	RefusedAddition  RefusalReason = "addition_not_allowed"
	RefusedNoteCount RefusalReason = "too_many_notes"
)

// additions counts the notes that ask for more food.
func (l Line) additions() (n int) {
	for _, note := range l.Notes {
		if note.Adds() {
			n++
		}
	}
	return n
}

func (l Line) noteDetails(m *menu.Menu) []Detail {
	var rows []Detail
	for _, note := range l.Notes {
		text := string(note)
		if note.Adds() && m.Additions == menu.AdditionsWarn {
			text += " (not priced)"
		}
		rows = append(rows, Detail{Text: text, Without: note.Refuses(), Note: true})
	}
	return rows
}
