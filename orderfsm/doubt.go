package orderfsm

import (
	"reflect"
	"slices"

	"voiced/order"
)

// doubt is something that the caller is to be asked about.
type doubt struct {
	readings []order.Edit
	// guessed is true if the cart holds a best guess meanwhile.
	guessed bool
}

// settle closes the open doubt if the turn answers it, and returns the edits
// with the offered one among them after a yes.
func (st *step) settle(edits []order.Edit) []order.Edit {
	if len(st.doubts) == 0 || st.did(order.EventSettled) {
		return edits
	}
	readings, guessed := st.doubts[0].readings, st.doubts[0].guessed
	asked, offer := st.before.Asked.Kind == order.AskWhich, len(readings) == 1
	switch {
	case st.said(order.IntentPick), slices.ContainsFunc(edits, func(e order.Edit) bool { return answers(e, readings) }):
	case asked && offer && st.said(order.IntentYes):
		edits = append([]order.Edit{readings[0]}, edits...)
	case asked && st.said(order.IntentNo):
	case (offer || guessed) && st.said(order.IntentEdit, order.IntentDone, order.IntentClarify, order.IntentOffMenu): // the caller has moved on
	default:
		return edits
	}
	st.note(order.EventSettled)
	return edits
}

// answers reports whether an edit does what one of the readings proposed.
func answers(e order.Edit, readings []order.Edit) bool {
	return slices.ContainsFunc(readings, func(r order.Edit) bool {
		return r.Target == e.Target && (e.Target != 0 || len(e.Lines) > 0 && len(r.Lines) > 0 && e.Lines[0].SKU == r.Lines[0].SKU)
	})
}

// doubt queues the readings that could be applied, to ask the caller which.
func (st *step) doubt(intent order.Intent) {
	var guess order.LineID
	if len(intent.Lines) > 0 {
		if _, refused := st.guard.refusesLine(intent.Lines[0]); refused {
			return
		}
		if guess = st.guessedLine(intent.Edit); guess == 0 {
			return
		}
	}
	var readings []order.Edit
	refusal := order.Refusal{Reason: order.RefusedUnclear, Words: intent.Words}
	for _, reading := range intent.Readings {
		if guess != 0 {
			reading.Target = guess
		}
		if r, refused := st.refusesWhole(reading); refused {
			refusal = r
		} else {
			readings = append(readings, reading)
		}
	}
	switch {
	case len(readings) == 0 || len(st.doubts) >= maxDoubts:
		st.refuse(refusal)
	case !slices.ContainsFunc(st.doubts, func(d doubt) bool { return reflect.DeepEqual(d.readings, readings) }):
		st.emit(order.Event{Kind: order.EventDoubted, Target: guess, Readings: readings, Words: intent.Words})
	}
}

// guessedLine finds the line that a best guess became, unless it was refused.
func (st *step) guessedLine(guess order.Edit) (id order.LineID) {
	for _, e := range st.events {
		if e.Kind != order.EventEdited || e.Target != guess.Target || len(e.Entries) == 0 {
			continue
		}
		if made, _ := st.admitLines(guess.Lines[:1]); reflect.DeepEqual(e.Entries[0].Line, made[0]) {
			id = e.Entries[0].ID
		}
	}
	return id
}
