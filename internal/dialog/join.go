package dialog

import (
	"strings"

	"voiced/internal/understand"
	"voiced/order"
	"voiced/orderfsm"
)

// part is a turn that may prove to have been only the start of one.
type part struct {
	words, heard string
	// last is the reply that came before it.
	last []Phrase
}

func partOf(in order.Input, last []Phrase) *part {
	// Brackets stand for keys, or for a number that was withheld.
	if in.Kind != order.InputTurn || in.Words.Text == "" || strings.HasSuffix(in.Words.Text, "]") {
		return nil
	}
	return &part{in.Words.Text, in.Heard, last}
}

// join returns the whole turn, and the state to read it in. Continues stays set
// only if the turn now holds both parts.
func (d *Dialog) join(turn Turn) (Turn, orderfsm.State) {
	at := d.at.Load()
	if before, ok := at.state.BeforeTurn(); ok && turn.Continues && at.part != nil && turn.Keys == "" {
		whole := Turn{Words: JoinWords(at.part.words, turn.Words), Continues: true, Clipped: turn.Clipped}
		if turn.Heard == at.part.heard { // neither part lends the other its consent
			whole.Heard = turn.Heard
		}
		if len(strings.Fields(whole.Words)) <= understand.MaxWords {
			return whole, before
		}
	}
	turn.Continues = false
	return turn, at.state
}

// WeighRest is Weigh for the words of a turn that Continues.
func (d *Dialog) WeighRest(words string) Completeness {
	return d.weigh(Turn{Words: words, Continues: true})
}

// JoinWords joins what was said before and after a pause. A recogniser puts a
// full stop at any pause, even in "a large. Pepperoni pizza", so that goes.
func JoinWords(first, rest string) string {
	if rest == "" {
		return first
	}
	return strings.TrimSpace(strings.TrimRight(first, ".…-— ") + " " + rest)
}

// mayGoOn reports words that are whole, yet worth a longer wait: the recogniser
// heard a comma after them, or they are a bare no that would end the call.
func mayGoOn(words string, asked order.QuestionKind) bool {
	return strings.HasSuffix(words, ",") || strings.HasSuffix(words, "...") || strings.HasSuffix(words, "…") ||
		asked == order.AskAfter && strings.EqualFold(strings.TrimRight(words, ".!"), "no")
}
