package understand

import "voiced/order"

// acknowledges reports a yes that may be about the line and not the order:
// "yes, I heard you", "yes, hello?", "yes?". Words that approve the order outweigh it.
func (r *reader) acknowledges() bool {
	if r.said(cueAffirm) {
		return false
	}
	asks := some(r.remarks, func(i order.Intent) bool { return i.Kind == order.IntentAsk })
	queried := some(r.chunks, func(c chunk) bool { return c.is(cueYes, cueOkay) && r.tokens[c.from].Asked }) &&
		!some(r.chunks, func(c chunk) bool { return c.word == "why" || c.word == "please" })
	return queried && !asks || some(signals.all(r.tokens).of("acknowledge"), func(h hit) bool {
		inQuestion := asks && !some(r.chunks, func(c chunk) bool { return c.overlaps(h.span) })
		return !inQuestion && r.word(h.to) != "then" // "Go on, then" agrees.
	})
}
