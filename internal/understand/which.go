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
	if some(readings, func(e order.Edit) bool {
		return e.Target != 0 && t.Cart.Index(e.Target) < 0 || some(e.Lines, func(l order.Line) bool { return t.menu.Item(l.SKU) == nil })
	}) {
		return
	}
	if t.pickSeveral() {
		return
	}
	lines := t.linesInDoubt()
	s, chosen := t.pickAddOrSwap()
	if chosen == nil {
		s, chosen = t.pickByQuantity()
	}
	if chosen == nil {
		s, chosen = t.pickByLine(lines)
	}
	if chosen == nil {
		s, chosen = t.pickByNote()
	}
	if chosen == nil {
		s, chosen = t.pickByWords()
		if wider, other := t.pickOutside(); wider.to-wider.from > s.to-s.from {
			s, chosen = wider, other
		}
	}
	if chosen == nil {
		s, chosen = t.pickByCue()
		s = t.withNoun(s, lines)
	}
	if chosen == nil {
		if t.offersItems() && every(readings, t.buildsOn) {
			t.picked = readings
		}
		return
	}
	t.picked = chosen
	for s.from > 0 && articles.has(t.tokens[s.from-1].Text) {
		s.from--
	}
	if s.to < len(t.tokens) && t.tokens[s.to].Pause == english.NoPause && (t.tokens[s.to].Text == "1" || t.tokens[s.to].Text == "ones") {
		s.to++
	}
	t.tokens = slices.Replace(t.tokens, s.from, s.to, english.Token{Text: pickedWord, Number: -1, Pause: t.tokens[s.from].Pause})
}

// pickOutside finds an item of the kind that was asked about which is not
// among the readings, as a long menu has more of a kind than a question holds.
func (t *turn) pickOutside() (s span, chosen []order.Edit) {
	readings := t.Asked.Readings
	if len(readings) < 2 || !t.sameTargets() || some(readings, func(e order.Edit) bool { return len(e.Lines) != 1 }) {
		return s, nil
	}
	nameOf := func(e order.Edit) []string { return t.names[t.menu.Item(e.Lines[0].SKU)] }
	kind := keep(nameOf(readings[0]), func(word string) bool {
		return every(readings, func(e order.Edit) bool { return slices.Contains(nameOf(e), word) })
	})
	if len(kind) == 0 || readings[0].Lines[0].SKU == readings[1].Lines[0].SKU {
		return s, nil
	}
	for _, m := range t.index.Spot(english.Texts(t.tokens)) {
		here := span{m.Start, m.End}
		if m.Misheard > 0 || t.refusedAt(m.Start) || t.choosesNothing(here) || !some(t.tokens[m.Start:m.End], distinctive) || shared(t.stemsOf(here), kind) == len(t.stemsOf(here)) {
			continue
		}
		for _, e := range m.Entries {
			if e.Item == nil || shared(kind, t.names[e.Item]) < len(kind) {
				continue
			}
			if here.to-here.from > s.to-s.from {
				s, chosen = here, nil
			}
			if here == s && !some(chosen, func(c order.Edit) bool { return c.Lines[0].SKU == e.Item.SKU }) {
				chosen = append(chosen, order.Edit{Target: readings[0].Target, Lines: []order.Line{t.moved(readings[0].Lines[0], e.Item)}})
			}
		}
	}
	return s, chosen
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
	return !some(t.Asked.Readings, func(e order.Edit) bool { return e.Target != t.Asked.Readings[0].Target })
}

// pickByWords finds the first run of words that fits some readings better than others.
func (t *turn) pickByWords() (span, []order.Edit) {
	readings := t.Asked.Readings
	words := make([][]string, len(readings))
	for i, e := range readings {
		words[i] = t.wordsOf(e)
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
			still := keep(left, func(i int) bool { return among(t.tokens[to+skip], words[i]) })
			if len(still) == 0 {
				break
			}
			left, to = still, to+skip+1
		}
		s := span{from, to}
		if to == from || len(left) == len(readings) && len(left) > 1 {
			continue
		}
		var offered []order.Line
		for _, i := range left {
			offered = append(offered, readings[i].Lines...)
		}
		if t.namesAnother(s, offered...) {
			continue
		}
		if t.refusedAt(from) || t.choosesNothing(s) {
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
	for at > 0 && (articles.has(t.word(at-1)) || t.word(at-1) == "want" || t.word(at-1) == "with" || t.word(at-1) == "1" && t.word(at) == "with") {
		at--
	}
	return at > 0 && t.tokens[at].Pause == english.NoPause && denials.has(t.tokens[at-1].Text)
}

// choosesNothing reports a reading's words that are only asked about ("how much are
// the fries?"), or are said of a line in the cart ("leave the onions out of the curry").
func (t *turn) choosesNothing(s span) bool {
	if from := t.clauseStart(s.from); from < s.from && slices.Contains([]string{"how", "what", "does", "is", "are"}, t.word(from)) && t.word(from+1) != "about" {
		return true
	}
	if !t.offersItems() {
		return false
	}
	if t.count(s.from-1) > 0 && (pieceWords.has(t.word(s.from)) || sizeWords.has(t.word(s.from))) && !distinctive(t.tokens[s.from]) {
		return true // "Ten piece", after an offer of six.
	}
	if some(cues.all(t.tokens[:s.from]), func(h hit) bool {
		return cue(h.kind) == cueWithout && !t.breaksAt(s.from) && (h.to == s.from || h.to == s.from-1 && articles.has(t.word(h.to)))
	}) && t.sameTargets() && t.Asked.Readings[0].Target == 0 {
		return true // "Hold the garlic."
	}
	at := s.to
	for !t.breaksAt(at) && slices.Contains([]string{"out", "off", "of", "from", "in", "on"}, t.word(at)) {
		at++
	}
	if at == s.to || t.word(at) != "the" && t.word(at) != "my" || t.breaksAt(at+1) {
		return false
	}
	return some(t.Cart, func(e order.Entry) bool {
		return e.ID != t.Asked.Readings[0].Target && among(t.tokens[at+1], t.names[t.menu.Item(e.SKU)])
	})
}

// namesAnother reports words that are part of the name of an item that was not on offer.
func (t *turn) namesAnother(s span, offered ...order.Line) bool {
	for _, m := range t.index.Spot(english.Texts(t.tokens)) {
		if m.Missing > 0 || m.Misheard > 0 || m.Start > s.from || m.End < s.to || m.End-m.Start == s.to-s.from {
			continue
		}
		for _, e := range m.Entries {
			if e.Item != nil && !some(offered, func(l order.Line) bool { return l.SKU == e.Item.SKU }) {
				return true
			}
		}
	}
	return false
}

// among reports whether a token is one of some stems, or sounds much like one.
func among(tok english.Token, stems []string) bool {
	const farthest = 0.16
	if slices.Contains(stems, english.Stem(tok.Text)) {
		return tok.Text != "1" && tok.Text != "a"
	}
	sound := english.Sound(tok.Text)
	return !english.Ordinary(tok.Text) && len(sound) > 3 && some(stems, func(stem string) bool {
		return english.Distance(sound, english.Sound(stem)) <= farthest*float64(len(sound))
	})
}
