package understand

import (
	"slices"
	"strings"

	"voiced/internal/english"
	"voiced/order"
)

// pickedWord stands in the turn for the words that chose a reading. No speech has it.
const pickedWord = "\x00"

// takePick finds the words that choose among the readings on offer.
func (t *turn) takePick() {
	readings := t.Asked.Readings
	if !t.asked(order.AskWhich) || len(readings) == 0 || len(t.tokens) == 0 {
		return
	}
	if slices.ContainsFunc(readings, func(e order.Edit) bool {
		return e.Target != 0 && t.Cart.Index(e.Target) < 0 || slices.ContainsFunc(e.Lines, func(l order.Line) bool { return t.menu.Item(l.SKU) == nil })
	}) {
		return
	}
	s, chosen := t.pickAddOrSwap()
	if chosen == nil {
		s, chosen = t.pickByWords()
	}
	if chosen == nil {
		s, chosen = t.pickByCue()
	}
	if chosen == nil {
		return
	}
	t.picked = chosen
	for s.from > 0 && slices.Contains([]string{"the", "a", "an"}, t.tokens[s.from-1].Text) {
		s.from--
	}
	if s.to < len(t.tokens) && t.tokens[s.to].Pause == english.NoPause && (t.tokens[s.to].Text == "1" || t.tokens[s.to].Text == "ones") {
		s.to++
	}
	t.tokens = slices.Replace(t.tokens, s.from, s.to, english.Token{Text: pickedWord, Number: -1, Pause: t.tokens[s.from].Pause})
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

// wordsOf returns the stems that describe a reading.
func (t *turn) wordsOf(e order.Edit) []string {
	lines := e.Lines
	if i := t.Cart.Index(e.Target); i >= 0 {
		lines = append(slices.Clone(lines), t.Cart[i].Line)
	}
	var texts []string
	var describe func([]order.Choice)
	describe = func(choices []order.Choice) {
		for _, c := range choices {
			if c.Named && (!c.Without || t.sameTargets()) {
				texts = append(append(texts, c.Option.Name), c.Option.Aliases...)
				describe(c.Nested)
			}
		}
	}
	for i, l := range lines {
		item := t.menu.Item(l.SKU)
		if item == nil || i == len(e.Lines) && i > 0 && t.sameTargets() {
			continue
		}
		texts = append(append(texts, item.Name), item.Aliases...)
		if !t.sameTargets() && i < len(e.Lines) {
			continue
		}
		describe(l.Choices(t.menu))
	}
	return stems(strings.Join(texts, ", "))
}

func (t *turn) sameTargets() bool {
	return !slices.ContainsFunc(t.Asked.Readings, func(e order.Edit) bool { return e.Target != t.Asked.Readings[0].Target })
}

// pickByWords finds the first run of words that fits some readings better than others.
func (t *turn) pickByWords() (span, []order.Edit) {
	readings := t.Asked.Readings
	words := make([][]string, len(readings))
	for i, e := range readings {
		words[i] = t.wordsOf(e)
	}
	fits := func(at, reading int) bool {
		tok := t.tokens[at]
		stem, sound := english.Stem(tok.Text), english.Sound(tok.Text)
		return slices.ContainsFunc(words[reading], func(w string) bool {
			return w == stem && tok.Text != "1" && tok.Text != "a" || !english.Ordinary(tok.Text) && len(sound) > 3 && english.Distance(sound, english.Sound(w)) <= 0.16*float64(len(sound))
		})
	}
	for from := 0; from < len(t.tokens); from++ {
		left, to := make([]int, len(readings)), from
		for i := range left {
			left[i] = i
		}
		for to < len(t.tokens) {
			skip := 0
			if to > from && to+1 < len(t.tokens) && t.tokens[to].Text == "and" && len(left) == 1 {
				skip = 1
			}
			still := keep(left, func(i int) bool { return fits(to+skip, i) })
			if len(still) == 0 {
				break
			}
			left, to = still, to+skip+1
		}
		s := span{from, to}
		if to == from || len(left) == len(readings) && len(left) > 1 || t.namesAnother(s, left) {
			continue
		}
		if t.refusedAt(from) {
			from = to - 1
			continue
		}
		// "Chicken tikka" picks that, and not "chicken tikka masala".
		said := t.stemsOf(s)
		left = prefer(left, func(i int) bool {
			lines := readings[i].Lines
			return len(lines) > 0 && slices.Equal(said, t.names[t.menu.Item(lines[0].SKU)])
		})
		var chosen []order.Edit
		for _, i := range left {
			chosen = append(chosen, readings[i])
		}
		return s, chosen
	}
	return span{}, nil
}

func (t *turn) refusedAt(at int) bool {
	for at > 0 && (t.tokens[at-1].Text == "the" || t.tokens[at-1].Text == "a" || t.tokens[at-1].Text == "want") {
		at--
	}
	return at > 0 && t.tokens[at].Pause == english.NoPause && slices.Contains([]string{"not", "no", "forget", "skip", "without"}, t.tokens[at-1].Text)
}

// namesAnother reports words that are part of the name of an item that was not on offer.
func (t *turn) namesAnother(s span, left []int) bool {
	for _, m := range t.index.Spot(english.Texts(t.tokens)) {
		if m.Missing > 0 || m.Misheard > 0 || m.Start > s.from || m.End < s.to || m.End-m.Start == s.to-s.from {
			continue
		}
		for _, e := range m.Entries {
			offered := slices.ContainsFunc(left, func(i int) bool {
				return slices.ContainsFunc(t.Asked.Readings[i].Lines, func(l order.Line) bool { return e.Item != nil && l.SKU == e.Item.SKU })
			})
			if e.Item != nil && !offered {
				return true
			}
		}
	}
	return false
}

// pickByCue reads "the second", "both", and a yes to a single offer.
func (t *turn) pickByCue() (span, []order.Edit) {
	readings := t.Asked.Readings
	found := cues.all(t.tokens)
	for _, h := range found {
		switch kind := cue(h.kind); {
		case kind == cueNo || kind == cueDeny || kind == cueWithout || kind == cueAsk:
			return span{}, nil
		case len(readings) == 1 && (kind == cueYes || kind == cueAffirm || kind == cueOkay && !t.Held):
			return found.of(h.kind)[0].span, readings
		case len(readings) > 1 && kind == cueBoth && t.tokens[h.from].Text == "both", len(readings) > 1 && kind == cueAll && len(t.tokens) < 6 && (h.from == 0 || t.tokens[h.from].Text == "each"):
			t.pickedAll = true
			return h.span, readings
		case len(readings) > 1 && kind == cueBoth && t.tokens[h.from].Text == "either":
			return h.span, readings[:1]
		case len(readings) > 1 && kind == cueOrdinal:
			n := map[string]int{"1": 0, "2": 1, "3": 2, "4": 3, "5": 4, "-1": min(len(readings), spokenReadings) - 1}[h.detail]
			if n < len(readings) {
				return h.span, readings[n : n+1]
			}
		}
	}
	return span{}, nil
}

// spokenReadings is how many readings a question names.
const spokenReadings = 3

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
		if slices.ContainsFunc(rows, func(w *row) bool { return origin != 0 && w.origin == origin }) {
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
			if !slices.ContainsFunc(w.line().Modifiers, func(own order.Modifier) bool { return own.ID == mod.ID }) {
				w.lines[0].Modifiers = append(w.lines[0].Modifiers, mod)
			}
		}
	}
}
