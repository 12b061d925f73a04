package understand

import (
	"cmp"
	"slices"

	"voiced/internal/english"
	"voiced/menu"
	"voiced/order"
)

func (r *reader) followRepair(c chunk) {
	if c.is(cueInstead) {
		r.replacing = r.replacing || !r.chunk(r.at).is(cueEdge) && !r.understood
		return
	}
	r.flush()
	r.clause = clause{restating: true, replacing: r.replacing}
	if c.is(cueRepair) {
		r.replacing = r.understood || len(r.Cart) > 0 && c.lastWord != "sorry"
	}
	r.correcting = r.correcting || !c.is(cueRethink) && c.word != "there"
}

func (r *reader) followStartOver(c chunk) {
	r.flush()
	if w := r.current(); c.word == "forget" && c.to == c.from+2 && c.lastWord == "it" && w != nil && w.fresh { // "A cola, forget it."
		r.followUndo(c)
	} else if !r.keepsOnly(r.at) {
		r.draft, r.scope, r.pool, r.clause = draft{}, nil, nil, clause{}
		r.note(c.cue)
	}
}

// followUndo reads "scratch that". It is the machine's undo only when said
// alone, as that would take the lines from under any other edit.
func (r *reader) followUndo(c chunk) {
	r.flush()
	switch w := r.current(); {
	case !r.understood && r.chunk(r.at).runsOn(cueMenu):
		r.clause = clause{verb: cueRemove} // "Cancel that cola."
	case r.orderFollows():
		r.clause = clause{replacing: true, restating: true}
		at := r.skip(r.at, cueAnd, cueWant, cueAdd, cueOnly)
		if m, ok := r.mentionAt(at); ok && m.head != nil && r.chunk(r.at).is(cueAnd) && !r.alsoFollows(m) {
			r.at = at // "Cancel that and give me a cola."
		}
	case !r.understood:
		r.note(cueUndo)
	case w != nil && w.fresh:
		w.gone, r.retracted = true, true
	default:
		r.report(order.IntentUnclear, c.span)
	}
}

// repairAt returns the place after "no, wait, make that", or at if there is no such thing.
func (r *reader) repairAt(at int) int {
	for start := at; ; at++ {
		switch c := r.chunk(at); {
		case c.is(cueChange) && r.chunk(at+1).is(cueIt):
			at++
		case c.is(cueRepair, cueNo, cueRethink, cueWait, cueUndo), at > start && c.is(cueChange, cueOrdinary):
		default:
			return at
		}
	}
}

// corrects reports whether what follows a repair takes the place of the mention's last wish.
func (r *reader) corrects(m *mention, at int) bool {
	at = r.skip(at, cueA, cueThe, cueNumber)
	last, c := lastOf(m.wishes), r.chunk(at)
	sameGroup := last.group() != nil && offers(menu.Groups{last.group()}, c.options)
	return sameGroup && (last.isChoice() || !r.chunk(at-1).is(cueNo)) || c.is(cueSize) && last.is(cueSize)
}

// takeBack drops a mention's last wish, and reads the opening that was said again after the repair.
func (r *reader) takeBack(m *mention, at int) int {
	m.wishes = m.wishes[:len(m.wishes)-1]
	for ; r.chunk(at).is(cueA, cueThe, cueNumber); at++ {
		m.quantity = cmp.Or(r.chunk(at).number, m.quantity)
	}
	return at
}

// corrective reports "no, a cappuccino" after a latte: the caller was misheard.
// "No, can I get a cappuccino" could be either, and is read both ways.
func (r *reader) corrective(m *mention) bool {
	if r.adding || r.understood || m.marked(cueAnother) || r.alsoFollows(m) {
		return false
	}
	if !r.correcting {
		return r.reconsiders(m) && len(r.inScope()) == 1 && r.pick(2) == 0
	}
	rows := keep(r.live(), func(w *row) bool {
		own := r.item(w)
		return some(r.candidates(m), func(item *menu.Item) bool {
			return own.Category == item.Category && item.Category != "" || shared(r.names[own], r.names[item]) > 0
		})
	})
	if len(rows) == 0 && r.said(cueWait) && r.verb == cueEdge { // "No wait a salad."
		return len(r.inScope()) == 1 && r.pick(2) == 0
	}
	if len(rows) == 0 || r.verb == cueWant && r.tokens[m.from-1].Text != "wanted" && r.pick(2) == 1 {
		return false
	}
	r.scope = prefer(rows, func(w *row) bool { return slices.Contains(r.scope, w) && r.asked(order.AskMore) })
	return true
}

// reconsiders reports "I've changed my mind, a salad", which may take the place of the last item or come as well.
func (r *reader) reconsiders(m *mention) bool {
	return r.asked(order.AskMore, order.AskConfirm, order.AskChoice) && some(r.chunks[:m.first], func(c chunk) bool {
		word := english.Stem(c.lastWord)
		return c.is(cueRethink) && (word == "mind" || word == "thought") || c.is(cueDeny) && word == "wrong" || c.is(cueWant) && word == "prefer"
	})
}

// takesBack reports the "not ham" of "with ham, sorry, not ham, bacon", which reaches no further.
func (r *reader) takesBack(x wish) bool {
	return x.without && r.word(x.from-1) == "not" && r.latest != nil && !r.chunk(r.at).is(cueOr) &&
		slices.Equal(r.stemsOf(r.latest.span), r.stemsOf(x.span))
}

// recounts reports an item said again at once with another number: "four cookies, er, five cookies".
func (r *reader) recounts(m *mention, w *row) bool {
	before := m.first - 1
	for r.chunk(before).is(cueWait, cueNo) || r.chunk(before).is(cueOrdinary) && leadIns.has(r.chunk(before).word) {
		before--
	}
	bare := len(m.wishes)+len(w.line().Modifiers)+len(r.pending) == 0 && !r.describedAfter(m) && !r.chunk(m.next).is(cueFor)
	return bare && w == r.current() && m.quantity > 0 && m.quantity != w.quantity() && r.parts == 0 && r.chunk(before).namesItem(w.line().SKU) && !r.partsAddUp(m, w)
}

// repairFollows reports an item that is marked as a correction only after it: "a cola, a lemonade I mean".
func (r *reader) repairFollows(m *mention) bool {
	w, next := r.current(), r.chunk(m.next)
	if w == nil || !w.fresh || r.link != cueEdge || !next.is(cueRepair) || next.word != "i" {
		return false
	}
	last := !some(r.chunks[m.next:min(m.next+4, len(r.chunks))], func(c chunk) bool { return len(c.items) > 0 || c.is(cueNumber) })
	return last && (r.chunk(m.next+1).paused() || r.chunk(m.next+1).is(cueChat)) && r.item(w).Category == m.head.items[0].entry.Category
}

// falseStart reports an opening that is said again before its item: "a large, a large cola".
func (r *reader) falseStart(m *mention) bool {
	again := span{m.to, 2*m.to - m.from}
	return len(m.wishes) > 0 && again.to < len(r.tokens) && !r.breaksAt(again.to) &&
		slices.Equal(r.stemsOf(m.span), r.stemsOf(again)) && r.laterItem(m) != nil
}

// followWait tells "a small cola, wait, large" from a request for time.
func (r *reader) followWait(c chunk) {
	next := r.chunk(r.skip(r.at, cueA))
	if !r.scopeIsFresh() || !next.onlyOption() || !next.isChoice() || !r.endsPhrase(r.skip(r.at, cueA)+1) {
		r.note(cueWait)
		return
	}
	c.cue = cueRepair
	r.followRepair(c)
}
