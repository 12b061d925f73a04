package understand

import (
	"slices"
	"strconv"

	"voiced/internal/english"
	"voiced/menu"
	"voiced/order"
	"voiced/retrieval"
)

// adoptPicked puts the chosen readings in the draft, as what is being spoken of.
func (r *reader) adoptPicked() {
	if len(r.picked) == 0 {
		return
	}
	edits := r.picked
	several := len(edits) > 1 && !r.pickedAll
	if several && !r.sameTargets() {
		return
	}
	if several {
		edits = edits[:1]
	}
	var rows []*row
	for _, e := range edits {
		origin := e.Target
		if some(rows, func(w *row) bool { return origin != 0 && w.origin == origin }) {
			r.mergeInto(rows[len(rows)-1], e)
			continue
		}
		for _, old := range r.withIDs(origin) {
			old.gone, old.picked = true, len(rows) == 0
		}
		for _, l := range e.Lines {
			rows = append(rows, &row{origin: origin, lines: []order.Line{l.Clone()}, fresh: true, touched: true, picked: len(rows) == 0})
		}
	}
	if several && len(rows) > 0 {
		for _, e := range r.picked[1:] {
			if len(e.Lines) > 0 {
				rows[0].lines = append(rows[0].lines, e.Lines[0].Clone())
			}
		}
	}
	r.rows = append(r.rows, rows...)
	r.scope, r.understood, r.restating = rows, true, false
	if len(rows) > 0 {
		r.pool = rows[len(rows)-1]
	}
}

// mergeInto adds a reading's options to a row: "both" after "white rice or brown?".
func (r *reader) mergeInto(w *row, e order.Edit) {
	for _, l := range e.Lines {
		for _, mod := range l.Clone().Modifiers {
			if !some(w.line().Modifiers, func(own order.Modifier) bool { return own.ID == mod.ID }) {
				w.lines[0].Modifiers = append(w.lines[0].Modifiers, mod)
			}
		}
	}
}

// countPicked reads the number of "two of the grilled".
func (r *reader) countPicked(m *mention) {
	for _, w := range r.scope {
		if m.quantity > 0 {
			w.setQuantity(m.quantity)
		}
	}
	r.clause = clause{}
}

// pickAddOrSwap answers "instead, or as well?".
func (t *turn) pickAddOrSwap() (span, []order.Edit) {
	readings := t.Asked.Readings
	if len(readings) != 2 || readings[0].Target == 0 || readings[1].Target != 0 {
		return span{}, nil
	}
	for _, h := range cues.all(t.tokens) {
		switch cue(h.kind) {
		case cueInstead, cueInsteadOf, cueChange:
			return span{0, len(t.tokens)}, readings[:1]
		case cueAlso, cueAdd, cueBoth, cueAnother:
			return span{0, len(t.tokens)}, readings[1:]
		default:
		}
	}
	return span{}, nil
}

// pickByCue reads "the second", "both", and a yes to a single offer.
func (t *turn) pickByCue() (span, []order.Edit) {
	readings := t.Asked.Readings
	found := cues.all(t.tokens)
	for _, h := range found {
		kind, word := cue(h.kind), t.word(h.from)
		switch {
		case kind == cueNo || kind == cueDeny || kind == cueWithout || kind == cueAsk:
			return span{}, nil
		case len(readings) == 1:
			if kind == cueYes || kind == cueAffirm || kind == cueOkay && !t.Held {
				if t.upselling && t.turnsBack(found.of(h.kind)[0]) {
					return span{}, nil
				}
				return found.of(h.kind)[0].span, readings
			}
		case word == "both", kind == cueAll && (word == "each" || h.from == 0 && t.breaksAt(h.to+2)):
			t.pickedAll = true
			return h.span, readings
		case word == "either":
			return h.span, readings[:1]
		case kind == cueOrdinal:
			n, _ := strconv.Atoi(h.detail)
			if n < 0 {
				n = min(len(readings), spokenReadings)
			}
			if n <= len(readings) {
				return h.span, readings[n-1 : n]
			}
		}
	}
	return span{}, nil
}

// turnsBack reports an "okay" or a "yeah" that only leads into a change to what is already ordered.
func (t *turn) turnsBack(assent hit) bool {
	return assent.to < len(t.tokens) && some(cues.at(t.tokens, assent.to), func(h hit) bool {
		next := cue(h.kind)
		corrects := next == cueRethink && some(t.menuNames(span{h.to, len(t.tokens)}), func(m retrieval.Match) bool { return m.Entries[0].Item != nil })
		return corrects || cue(assent.kind) == cueOkay && (next == cueNo || next == cueWithout || next == cueRemove)
	})
}

// spokenReadings is how many readings a question names.
const spokenReadings = 3

// buildsOn reports words that take an offer as agreed, and go on to its options or its quantity: "steamed", "make it two".
func (t *turn) buildsOn(offer order.Edit) bool {
	if len(offer.Lines) != 1 {
		return false
	}
	item, suits := t.menu.Item(offer.Lines[0].SKU), false
	for _, m := range t.index.Spot(english.Texts(t.tokens)) {
		if m.Misheard > 0 || m.Headless || !some(t.tokens[m.Start:m.End], distinctive) && m.Missing > 0 {
			continue
		}
		own := some(m.Entries, func(e retrieval.Entry) bool {
			return e.Option != nil && offers(item.Groups, []fit[*menu.Option]{exactly(e.Option)})
		})
		if !own && m.Missing == 0 && m.Entries[0].Item != nil {
			return false
		}
		suits = suits || own
	}
	found := cues.all(t.tokens)
	says := func(kinds ...cue) bool {
		return some(found, func(h hit) bool { return slices.Contains(kinds, cue(h.kind)) })
	}
	counts := lastOf(t.tokens).Number > 0 && (len(t.tokens) == 1 || says(cueChange, cueOnly))
	refuses := says(cueDeny, cueAsk, cueAskFirst, cueRemove, cueUndo) || says(cueNo, cueWithout) && t.word(0) != "with"
	return (suits || counts) && !refuses
}

// offersItems reports a question about which item is meant, and not about which line or option.
func (t *turn) offersItems() bool {
	readings := t.Asked.Readings
	if len(readings) == 1 {
		return true
	}
	first, second := readings[0].Lines, readings[1].Lines
	return t.sameTargets() && len(first) == 1 && len(second) == 1 && first[0].SKU != second[0].SKU
}

// pickSeveral reads "one cheese and two pepperoni" as the answer to "which pizza?", and reports whether the turn was such.
func (t *turn) pickSeveral() bool {
	if !t.offersItems() || len(t.Asked.Readings) < 2 || t.Asked.Readings[0].Target != 0 {
		return false
	}
	counts := func(tok english.Token) bool { return tok.Number > 0 || tok.Text == "a" || tok.Text == "an" }
	var all []order.Edit
	for from := slices.IndexFunc(t.tokens, counts); from >= 0 && from < len(t.tokens); {
		to := from + 1
		for to < len(t.tokens) && !counts(t.tokens[to]) {
			to++
		}
		part := *t
		part.tokens = t.tokens[from+1 : to]
		s, chosen := part.pickByWords()
		if wider, other := part.pickOutside(); wider.to-wider.from > s.to-s.from {
			s, chosen = wider, other
		}
		idle := func(tok english.Token) bool { return tok.Text == "and" || courtesies.has(tok.Text) }
		if len(chosen) != 1 || len(chosen[0].Lines) != 1 || s.from > 0 || !every(part.tokens[s.to:], idle) {
			return false
		}
		line := chosen[0].Lines[0].Clone()
		line.Quantity = max(1, t.tokens[from].Number)
		all, from = append(all, order.Edit{Lines: []order.Line{line}}), to
	}
	lead := t.tokens[:max(0, slices.IndexFunc(t.tokens, counts))]
	if len(all) < 2 || some(lead, func(tok english.Token) bool {
		return distinctive(tok) || denials.has(tok.Text) || questionWords.has(tok.Text) && tok.Text != "do"
	}) {
		return false
	}
	t.picked, t.pickedAll, t.tokens = all, true, []english.Token{{Text: pickedWord, Number: -1}}
	return true
}
