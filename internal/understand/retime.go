package understand

import "voiced/order"

// takeShift takes out "half an hour later" and "push it back ten minutes". An order that has no time to move is asked for one.
func (h *handover) takeShift() {
	for _, p := range h.phrases.of("shift") {
		s, minutes := h.lengthBeside(p)
		if minutes == 0 || !h.ledUpTo(s.from) || !h.meant(s.from) {
			continue
		}
		if p.detail == "earlier" {
			minutes = -minutes
		}
		intent := order.Intent{Kind: order.IntentOtherTime}
		if at := h.Due.Hour*60 + h.Due.Minute + minutes; h.Due.Timed && 0 <= at && at < 24*60 {
			intent = order.Intent{Kind: order.IntentTime, When: order.When{Timed: true, Exact: true, Hour: at / 60, Minute: at % 60}}
		}
		h.take(s, intent)
		return
	}
}

// lengthBeside returns the length of time that follows a verb or comes before "later", and the span of both.
func (h *handover) lengthBeside(p hit) (s span, minutes int) {
	const longest = 5 // "a quarter of an hour"
	if p.to > p.from+1 {
		minutes, end := h.lengthAt(p.to)
		return span{p.from, end}, minutes
	}
	for from := max(0, p.from-longest); from < p.from; from++ {
		if minutes, end := h.lengthAt(from); minutes > 0 && end == p.from {
			return span{from, p.to}, minutes
		}
	}
	return p.span, 0
}

// movesHour tells whether the number of "make it seven" is the hour or a
// quantity, by whether it is nearer the order's hour or the quantity last spoken of.
func (h *handover) movesHour(p timePhrase) bool {
	const farthest, manyItems = 3, 5
	if !h.Due.Timed || !p.when.Timed || !p.bare || p.hour < 1 || p.hour > 12 || h.asked(order.AskChoice, order.AskWhich, order.AskPhone, order.AskTicket) {
		return false
	}
	hours := (p.hour - h.Due.Hour + 24) % 12
	if hours = min(hours, 12-hours); hours > farthest || h.asked(order.AskMore) && p.hour < manyItems {
		return false
	}
	at := h.Cart.Index(lastOf(h.Focus))
	if at < 0 {
		return hours > 0
	}
	more := p.hour - h.Cart[at].Quantity
	return (hours > 0 || h.Due.Minute > 0) && hours < max(more, -more)
}
