package orderfsm

import (
	"reflect"
	"slices"

	"voiced/order"
)

// editCart applies the turn's intents about the cart.
func (st *step) editCart() {
	switch {
	case st.said(order.IntentStartOver), st.said(order.IntentCancel) && st.Placed == nil:
		st.checkpoint()
		st.note(order.EventCleared)
	case st.said(order.IntentUndo):
		st.undoTurn()
	}
	edits := st.usual()
	for _, intent := range st.in.Intents {
		if intent.Kind == order.IntentEdit || intent.Kind == order.IntentPick || intent.Kind == order.IntentClarify && len(intent.Lines) > 0 {
			edits = append(edits, intent.Edit)
		}
	}
	st.applyEdits(st.settle(st.takeUpsell(edits)))
}

func (st *step) checkpoint() {
	if !st.did(order.EventCheckpoint) {
		st.note(order.EventCheckpoint)
	}
}

func (st *step) undoTurn() {
	switch {
	case st.before.Asked.Kind == order.AskWhich && len(st.doubts) > 0:
		st.note(order.EventSettled)
	case len(st.undo) > 0:
		st.note(order.EventUndone)
	case !st.undoesOrder():
		st.refuse(order.Refusal{Reason: order.RefusedNoUndo})
	}
}

// undoesOrder reports a "cancel that" when the last thing done was to place the order.
func (st *step) undoesOrder() bool {
	return st.said(order.IntentUndo) && !st.said(order.IntentEdit, order.IntentClarify) &&
		st.before.Placed != nil && len(st.before.undo)+len(st.before.doubts) == 0
}

// refusesWhole finds a fault for which none of an edit can be applied.
func (st *step) refusesWhole(e order.Edit) (order.Refusal, bool) {
	i := st.Cart.Index(e.Target)
	switch {
	case e.Target != 0 && i < 0:
		return order.Refusal{Reason: order.RefusedNoLine}, true
	case e.Target == 0 && len(e.Lines) == 0:
		return order.Refusal{Reason: order.RefusedInvalid}, true
	case st.in.Closed && len(st.before.Cart) == 0 && st.Terms.Opens.IsZero(): // an order begun before closing may be finished
		return order.Refusal{Reason: order.RefusedClosed}, true
	}
	for _, line := range e.Lines {
		if r, refused := st.guard.refusesLine(line); refused {
			return r, true
		}
		switch more := i < 0 || st.Cart[i].SKU != line.SKU || line.Quantity > st.Cart[i].Quantity; {
		case more && st.soldOut(line.SKU):
			return order.Refusal{Reason: order.RefusedSoldOut, SKU: line.SKU}, true
		case more && st.unserved(line.SKU):
			return order.Refusal{Reason: order.RefusedNotServed, SKU: line.SKU}, true
		}
	}
	return order.Refusal{}, false
}

func (st *step) applyEdits(edits []order.Edit) {
	edits = st.oneEditALine(edits)
	tooMany := st.tooMany(edits)
	for i, e := range edits {
		if tooMany[i] != "" {
			st.refuse(order.Refusal{Reason: order.RefusedQuantity, SKU: tooMany[i]})
			continue
		}
		if r, refused := st.refusesWhole(e); refused {
			st.refuse(r)
			continue
		}
		grows := len(e.Lines)
		if e.Target != 0 {
			grows--
		}
		if len(st.Cart)+grows > maxLines {
			st.refuse(order.Refusal{Reason: order.RefusedCartFull})
			continue
		}
		lines, refusals := st.admitLines(e.Lines)
		for _, r := range refusals {
			st.refuse(r)
		}
		st.replace(e.Target, lines)
	}
}

// oneEditALine refuses a second edit of a line, which would wipe out the first.
func (st *step) oneEditALine(edits []order.Edit) []order.Edit {
	var kept []order.Edit
	for _, e := range edits {
		if e.Target != 0 && slices.ContainsFunc(kept, func(k order.Edit) bool { return k.Target == e.Target }) {
			st.refuse(order.Refusal{Reason: order.RefusedInvalid})
			continue
		}
		kept = append(kept, e)
	}
	return kept
}

// admitLines strips the modifiers that cannot be had. Their items stay.
func (st *step) admitLines(proposed []order.Line) (lines []order.Line, refusals []order.Refusal) {
	for _, line := range proposed {
		line, guarded := st.guard.admitModifiers(line)
		line, gone := st.withoutOptions(line, st.optionGone)
		lines, refusals = append(lines, line), slices.Concat(refusals, guarded, gone)
	}
	return lines, refusals
}

// replace puts lines in the place of target. The first keeps its id.
func (st *step) replace(target order.LineID, lines []order.Line) {
	if i := st.Cart.Index(target); i >= 0 && len(lines) == 1 && reflect.DeepEqual(st.Cart[i].Line, lines[0]) && st.did(order.EventRefused) {
		return // all that was new has been refused
	}
	st.checkpoint()
	var entries []order.Entry
	next := st.lastLine
	for i, line := range lines {
		id := target
		if i > 0 || target == 0 {
			next++
			id = next
		}
		entries = append(entries, order.Entry{ID: id, Line: line})
	}
	st.emit(order.Event{Kind: order.EventEdited, Target: target, Entries: entries})
}
