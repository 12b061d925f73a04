package understand

import (
	"slices"

	"voiced/order"
)

// takeEarlier takes out talk of an order from an earlier call.
func (t *turn) takeEarlier() {
	found := signals.all(t.tokens)
	if h, ok := found.first("status"); ok || t.asked(order.AskTicket) {
		intent := order.Intent{Kind: order.IntentStatus}
		if s, n := t.ticketNumber(h.span); n > 0 {
			intent.Number, h.span, ok = n, s, true
		}
		if ok && h.pattern != nil && h.detail == "placed" && !t.Placed && len(t.Cart) > 0 {
			intent.Kind = order.IntentRecap
		}
		if ok {
			t.found = append(t.found, intent)
			t.cut(t.clauseAround(h.span))
		}
		return
	}
	for _, h := range slices.Concat(found.of("new_order"), found.of("earlier")) {
		// Some phrases mean this only in answer to "change it, or order something new?".
		if h.detail == "asked" && !t.asked(order.AskEarlier, order.AskResume) || h.kind == "earlier" && h.detail != "any" && len(t.Cart) > 0 {
			continue
		}
		t.found = append(t.found, order.Intent{Kind: order.IntentKind(h.kind)})
		if h.detail != "adding" {
			t.cut(h.span)
		}
		return
	}
	if t.asked(order.AskEarlier) && len(t.tokens) > 0 && some(cues.all(t.tokens), func(h hit) bool { return cue(h.kind) == cueAdd }) {
		t.found = append(t.found, order.Intent{Kind: order.IntentEarlier})
	}
}

// ticketNumber finds a number in or after a span, said whole or digit by digit, and widens the span over it.
func (t *turn) ticketNumber(s span) (span, int) {
	for i := s.from; i < len(t.tokens); i++ {
		if t.tokens[i].Number < 0 || i > 0 && !t.asked(order.AskTicket) && !beforeTicket.has(t.tokens[i-1].Text) {
			continue
		}
		digits, end := t.readDigits(i)
		const longest = 4
		n := 0
		for _, d := range digits[:min(len(digits), longest)] {
			n = 10*n + int(d-'0')
		}
		if len(digits) > longest {
			break
		}
		return span{s.from, max(s.to, end)}, n
	}
	return s, 0
}
