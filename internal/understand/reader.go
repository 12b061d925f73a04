package understand

import (
	"voiced/internal/english"
	"voiced/menu"
	"voiced/order"
)

// reader goes through a turn's chunks once, from left to right, and carries
// out what they say on a draft of the cart.
type reader struct {
	*turn
	draft
	chunks []chunk
	at     int

	clause
	attention
	fork

	// pending wishes wait for words such as "on the burger" to say whose they
	// are. Deferred ones had no place, and are tried again at the end.
	pending  []wish
	deferred []deferral

	// acts are the cues that steer the call, and remarks are questions and words that could not be used.
	acts    []cue
	remarks []order.Intent
	// correcting is true after a "no" or a "sorry" that opens the turn.
	correcting bool
	// turnedAside is true if the turn's last sentence runs on into words to someone else.
	turnedAside bool
	// retracted is true if an item was taken back as soon as it was said.
	retracted bool
	// understood is true once any words have been put to use.
	understood bool
	// cost grows with each strain in the reading.
	cost float64
}

type deferral struct {
	rows []*row
	wish
}

func (t *turn) read(chunks []chunk, choice int) *reader {
	r := &reader{turn: t, draft: newDraft(t.menu, t.Cart), chunks: chunks, fork: fork{choice: choice}}
	r.mentioned = t.Mentioned
	r.takeTalk()
	r.begin()
	for r.at < len(r.chunks) {
		r.breathe()
		r.settleSense()
		if m, ok := r.mentionAt(r.at); ok {
			r.at = m.next
			r.act(m)
		} else if x, next, ok := r.wishAt(r.at); ok {
			r.at = next
			r.hear(x)
		} else {
			r.at++
			r.follow(r.chunk(r.at - 1))
		}
	}
	r.flush()
	r.settle()
	return r
}

// begin sets the scope to what the last exchange was about.
func (r *reader) begin() {
	r.scope = r.withIDs(r.Focus...)
	if len(r.scope) == 0 {
		r.scope = r.live()
	}
	if rows := r.withIDs(r.Asked.Line); r.asked(order.AskChoice) && len(rows) > 0 {
		r.scope, r.pool, r.under = rows, rows[0], r.Asked.Path
		r.followLastOrdered()
	}
	r.restating = r.asked(order.AskConfirm, order.AskChange)
	r.correcting = len(r.chunks) > 1 && lastOf(r.chunks).is(cueRepair) // "Diet, sorry."
	r.adoptPicked()
}

// breathe ends what a pause ends.
func (r *reader) breathe() {
	switch c := r.chunk(r.at); {
	case c.stopped() && r.at > 0:
		r.flush()
		midRepair := r.replacing && r.chunk(r.at-1).is(cueRepair, cueNo, cueWait, cueTo, cueFor)
		r.clause = clause{restating: r.restating, replacing: midRepair}
	case c.paused() && r.negated:
		r.negated = r.listGoesOn()
	}
}

// follow acts on a chunk that is neither a mention nor a wish.
func (r *reader) follow(c chunk) {
	switch c.cue {
	case cueWant, cueAdd, cueRemove, cueChange, cueInsteadOf:
		r.followVerb(c)
	case cueAlso:
		r.followAlso(c)
	case cueKeep:
		r.followKeep()
	case cueAnd, cueOr, cueBut, cueWith, cueOn, cueFor, cueTo, cueBe:
		r.followLink(c)
	case cueOff:
		if len(r.pending) > 0 {
			r.link = cueOn
		}
	case cueWithout:
		r.negate()
	case cueNo:
		r.followNo(c)
	case cueRepair, cueRethink, cueRestate, cueInstead:
		r.followRepair(c)
	case cueWait:
		r.followWait(c)
	case cueUndo:
		r.followUndo(c)
	case cueStartOver, cueCancel:
		r.followStartOver(c)
	case cueOnly:
		r.followOnly(c)
	case cueHalf, cueOtherHalf, cueWhole, cueSide:
		r.followPart(c)
	case cueExtra, cueLight, cueDouble, cueTriple:
		r.strayAmount(c)
	case cueKind:
		r.followKind(c)
	case cueUnknown:
		r.followUnknown(c)
	case cueMenu:
		r.report(order.IntentUnclear, c.span)
	case cueOrdinary:
		r.followOrdinary(c)
	case cueChat:
		if requests.has(c.word) && c.lastWord == "you" { // An earlier "not" does not reach past "can you".
			r.negated = false
		}
		r.note(cueChat)
	case cuePraise, cueOf:
	default:
		r.note(c.cue)
	}
}

func (r *reader) chunk(at int) chunk {
	if at < 0 || at >= len(r.chunks) {
		return chunk{span: span{len(r.tokens), len(r.tokens)}, pause: english.Stop}
	}
	return r.chunks[at]
}

// skip returns the place of the first chunk from at that is of none of the kinds.
func (r *reader) skip(at int, kinds ...cue) int {
	for r.chunk(at).is(kinds...) {
		at++
	}
	return at
}

// anyFrom reports a chunk of one of the kinds from at to the end.
func (r *reader) anyFrom(at int, kinds ...cue) bool {
	return some(r.chunks[at:], func(c chunk) bool { return c.is(kinds...) })
}

func (r *reader) orderFollows() bool { return r.anyFrom(r.at, cueMenu, cueNumber) }

func (r *reader) item(w *row) *menu.Item { return r.menu.Item(w.line().SKU) }

func (r *reader) note(c cue) { r.acts = append(r.acts, c) }

// report tells the caller of words that could not be used.
func (r *reader) report(kind order.IntentKind, s span) {
	intent := saying(kind, r.text(s))
	if !some(r.remarks, func(i order.Intent) bool { return i.Kind == kind && i.Words == intent.Words }) {
		r.remarks = append(r.remarks, intent)
		r.cost += costReport
	}
}
