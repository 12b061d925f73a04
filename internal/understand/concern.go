package understand

import (
	"voiced/internal/english"
	"voiced/order"
	"voiced/retrieval"
)

// offMenuSignals are the turn's signals, less those whose words are a name on the menu.
func (t *turn) offMenuSignals(kind string) hits {
	found := signals.all(t.tokens).of(kind)
	if len(found) == 0 {
		return nil
	}
	names := keep(t.index.Spot(english.Texts(t.tokens)), func(m retrieval.Match) bool { return m.Missing == 0 && m.Misheard == 0 })
	return keep(found, func(h hit) bool {
		return !some(names, func(m retrieval.Match) bool { return m.Start < h.to && h.to <= m.End && m.End-m.Start > 1 })
	})
}

// needsPerson reports a request for staff, or a matter that is theirs.
func (t *turn) needsPerson() (order.HandoffReason, bool) {
	h, ok := hits(keep(t.offMenuSignals("person"), func(h hit) bool {
		return h.detail != string(order.HandoffAsked) || !some(signals.all(t.tokens).of("no_person"), func(e hit) bool { return e.overlaps(h.span) })
	})).first("person")
	if !ok {
		return "", false
	}
	return order.HandoffReason(h.detail), true
}

// clauseAround widens a span to its clause.
func (t *turn) clauseAround(s span) span {
	for s.from > 0 && t.tokens[s.from].Pause == english.NoPause && !conjunctions.has(t.tokens[s.from].Text) {
		s.from--
	}
	for s.to < len(t.tokens) && t.tokens[s.to].Pause == english.NoPause && !conjunctions.has(t.tokens[s.to].Text) {
		s.to++
	}
	return s
}

// takeForbidden takes out words that try to set a price or a rule. An order
// that they hang on goes with them: it may not be wanted at the real price.
func (t *turn) takeForbidden() {
	for {
		found := keep(t.offMenuSignals("forbidden"), func(h hit) bool {
			clause := t.clauseAround(h.span)
			first := t.tokens[clause.from].Text
			return !questionWords.has(first)
		})
		for i, tok := range t.tokens {
			if tok.Money && i > 0 && beforePrice.has(t.tokens[i-1].Text) {
				found = append(found, hit{span: span{i - 1, i + 1}})
			}
		}
		if len(found) == 0 {
			return
		}
		s := t.clauseAround(found[0].span)
		// What is ordered before the attempt stands, at the menu's price.
		if priceLinks.has(t.tokens[found[0].from].Text) {
			s.from = found[0].from
		}
		if !some(t.found, func(i order.Intent) bool { return i.Kind == order.IntentForbidden }) {
			t.found = append(t.found, saying(order.IntentForbidden, t.text(s)))
		}
		t.cut(s)
	}
}
