package understand

import (
	"slices"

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

	// scope is the rows being spoken of, and pointed is true if the caller said which.
	scope   []*row
	pointed bool
	// vague is true if they said only "it", which may be any row that fits what follows.
	vague bool
	// lost is true while the words are about something that is not in the draft.
	lost bool
	// substitute is the line offered in its place, if any.
	substitute *order.Line
	// under is the path of the nested choice being spoken of.
	under []string
	// pending wishes wait for words such as "on the burger" to say whose they
	// are. Deferred ones had no place, and are tried again at the end.
	pending  []wish
	deferred []deferral
	// pool is what is left of "three burgers" after "one with cheese".
	pool  *row
	parts int
	// swap is the option that "swap the ham for…" is about to replace, and latest the last one asked for.
	swap, latest *wish
	// lastSaid is the last wish of any kind, until an item is named.
	lastSaid *wish

	clause
	fork

	// acts are the cues that steer the call, and remarks are questions and words that could not be used.
	acts    []cue
	remarks []order.Intent
	// mentioned is the SKUs last asked about.
	mentioned []string
	// correcting is true after a "no" that opens the turn.
	correcting bool
	// understood is true once any words have been put to use.
	understood bool
	// cost grows with each strain in the reading.
	cost float64
}

// clause is what the words so far say about those to come.
type clause struct {
	// verb is cueWant, cueRemove, cueChange or cueInsteadOf, and link the last linking word.
	verb, link cue
	// negated is true in the reach of a "no", and unspent until it has refused something.
	negated, unspent bool
	// listed is true once a refusal's list has had its "or".
	listed bool
	// replacing: the next thing takes the place of the scope. Restating: an
	// item that the cart has is that line, not another. Adding: it is another.
	replacing, restating, adding bool
	only                         bool
	part                         order.Part
}

type deferral struct {
	rows []*row
	wish
}

func (r *reader) chunk(at int) chunk {
	if at < 0 || at >= len(r.chunks) {
		return chunk{span: span{len(r.tokens), len(r.tokens)}, pause: english.Stop}
	}
	return r.chunks[at]
}

func (t *turn) read(chunks []chunk, choice int) *reader {
	r := &reader{turn: t, draft: newDraft(t.menu, t.Cart), chunks: chunks, mentioned: t.Mentioned, fork: fork{choice: choice}}
	r.takeTalk()
	r.begin()
	for r.at < len(r.chunks) {
		r.breathe()
		if r.at == len(r.chunks) {
			break
		}
		if r.verb == cueRemove && r.chunk(r.at).is(cueEverything, cueAll) && r.keepsOnly(r.at+1) {
			continue
		}
		if m, ok := r.mentionAt(r.at); ok {
			r.at = m.next
			r.act(m)
		} else if w, next, ok := r.wishAt(r.at); ok {
			r.at = next
			r.hear(w)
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
	}
	r.restating = r.asked(order.AskConfirm, order.AskChange)
	r.adoptPicked()
}

// breathe ends what a pause ends, and gives a word that the menu also uses its English sense where the menu's has no place.
func (r *reader) breathe() {
	c := &r.chunks[r.at]
	if c.pause == english.Stop && r.at > 0 {
		r.flush()
		r.clause = clause{restating: r.restating, replacing: r.replacing && r.chunk(r.at-1).is(cueRepair, cueNo, cueWait, cueTo, cueFor)}
	}
	if c.pause == english.Comma && r.negated && !r.listGoesOn() {
		r.negated = false
	}
	if rows := alive(r.scope); c.is(cueThe) && r.chunk(r.at+1).is(cueOther) && len(rows) > 0 && rows[len(rows)-1].halves == 1 && rows[len(rows)-1].quantity() == 1 && !r.chunk(r.at+2).is(cueNumber) && len(r.chunk(r.at+2).items) == 0 {
		r.chunks[r.at+1].cue = cueOtherHalf // "Olives on one half and ham on the other."
	}
	at := r.at
	for r.chunk(at).is(cueThe, cueExtra, cueLight, cueSome) {
		at++
	}
	if word := r.chunk(at); word.is(cueMenu) && word.otherwise == cueKind && (at > r.at || r.negated) && len(r.live()) > 0 && !r.chunk(at+1).is(cueMenu) && (len(word.items) == 0 || !word.items[0].whole()) {
		// "Sauce" is an option's name on one item, and a group's on another.
		if word.options = keep(word.options, fit[*menu.Option].whole); !r.anyTakes(wish{chunk: word}) && r.hasGroup(r.stemsOf(word.span)) {
			r.chunks[at].cue = cueKind
		}
	}
	if c.is(cueMenu) && len(c.items) == 0 && c.otherwise != cueEdge && c.otherwise != cueSize && !r.anyTakes(wish{chunk: *c}) {
		if next := r.chunk(r.at + 1); c.otherwise == cueSide || !next.is(cueMenu) || !r.offeredBy(next, *c) {
			c.cue = c.otherwise
		}
	}
}

// listGoesOn tells "no onions, pickles or mustard" from "no onions, bacon".
func (r *reader) listGoesOn() bool {
	if r.unspent && r.chunk(r.at-1).is(cueWithout, cueNo, cueThe, cueSome) || r.chunk(r.at).is(cueOr) {
		return true
	}
	for i := r.at; r.chunk(i).is(cueMenu, cueOr, cueAnd) && len(r.chunk(i).items) == 0; i++ {
		if r.chunk(i).is(cueOr) {
			return true
		}
	}
	w := wish{chunk: r.chunk(r.at)}
	if w.is(cueAnd) {
		w.chunk = r.chunk(r.at + 1)
	}
	return slices.ContainsFunc(alive(r.scope), func(row *row) bool { return r.has(row, w) })
}

func (r *reader) anyTakes(x wish) bool {
	return slices.ContainsFunc(r.live(), func(w *row) bool { return r.takes(w, x) })
}

// follow acts on a chunk that is neither a mention nor a wish.
func (r *reader) follow(c chunk) {
	switch c.cue {
	case cueWant, cueAlso, cueAdd, cueRemove, cueChange, cueInsteadOf:
		r.followVerb(c)
	case cueAnd, cueOr, cueBut, cueWith, cueOn, cueFor, cueTo, cueBe:
		r.followLink(c)
	case cueWithout:
		r.negate()
	case cueNo:
		r.followNo(c)
	case cueRepair:
		r.flush()
		r.correcting = true
		r.clause = clause{replacing: r.understood || len(r.Cart) > 0 && r.tokens[c.to-1].Text != "sorry", restating: true}
	case cueRethink, cueRestate:
		r.flush()
		r.clause = clause{restating: true, replacing: r.replacing}
		r.correcting = r.correcting || c.is(cueRestate) && r.tokens[c.from].Text != "there"
	case cueInstead:
		r.replacing = r.replacing || !r.chunk(r.at).is(cueEdge) && !r.understood
	case cueOnly:
		r.negated = r.negated && r.unspent && r.chunk(r.at-2).is(cueWithout)
		r.only = r.link == cueWith || r.link == cueBut || c.to-c.from > 1
		r.restating = r.restating || r.tokens[c.from].Text == "only" || r.chunk(r.at).is(cueNumber, cueThe)
	case cueHalf, cueOtherHalf, cueWhole, cueSide:
		r.followPart(c)
	case cueExtra, cueLight, cueDouble, cueTriple:
		r.strayAmount(c)
	case cueUnknown:
		r.followUnknown(c)
	case cueUndo:
		r.followUndo(c)
	case cueStartOver, cueCancel:
		r.flush()
		if r.keepsOnly(r.at) {
			return
		}
		r.draft, r.scope, r.pool, r.clause = draft{}, nil, nil, clause{}
		r.acts = append(r.acts, c.cue)
	case cueMenu:
		r.report(order.IntentUnclear, c.span)
	case cueKind:
		if r.negated || r.verb == cueRemove {
			r.act(r.finish(&mention{first: r.at - 1, next: r.at, label: &c}))
		} else if r.chunk(r.at-2).is(cueWith, cueAdd) && r.chunk(r.at-2).to-r.chunk(r.at-2).from == 1 && !r.lost && !r.requires(c) && r.endsPhrase(r.at) {
			r.report(order.IntentUnclear, c.span) // "With syrup" does not say which.
		}
	case cueOff:
		if len(r.pending) > 0 {
			r.link = cueOn
		}
	case cueKeep:
		r.flush()
		if r.clause = (clause{restating: true}); r.endsWithOff() {
			r.verb, r.link = cueRemove, cueRemove
		}
	case cueOrdinary, cuePraise, cueOf:
	default:
		r.acts = append(r.acts, c.cue)
	}
}

func (r *reader) followVerb(c chunk) {
	afterNot := r.negated && r.unspent && !slices.Contains([]string{"i", "we", "can", "could", "give", "let"}, r.tokens[c.from].Text)
	switch {
	case c.is(cueAlso):
		r.adding, r.replacing = r.adding || !r.replacing || r.tokens[c.from].Text != "then", r.replacing && r.tokens[c.from].Text == "then"
		if !afterNot && r.tokens[c.from].Text != "also" {
			r.endRun()
			r.negated = false
		}
		if r.chunk(r.at).is(cueThe) && !afterNot && r.verb != cueRemove {
			r.verb = cueWant
		}
		return
	case c.is(cueWant, cueAdd) && afterNot:
		return
	case c.is(cueWant) && r.verb == cueInsteadOf, c.is(cueWant, cueChange) && r.replacing && r.verb != cueChange && !r.chunk(r.at).is(cueIt, cueThe):
		r.negated, r.verb, r.link = false, cueWant, cueWant
		return
	}
	r.endRun()
	verb, link := c.cue, c.cue
	switch {
	case c.is(cueWant) && r.endsWithOff():
		verb = cueRemove
	case c.is(cueAdd):
		verb = cueWant
	case c.is(cueChange):
		r.flush()
	}
	r.clause = clause{verb: verb, link: link, restating: r.restating, adding: r.adding || c.is(cueAdd) || c.detail == string(cueWillHave) && !r.restating, replacing: r.replacing && c.is(cueWant), part: r.partAhead()}
}

// partAhead keeps a half that has been named but not yet filled: "on one half I want…".
func (r *reader) partAhead() order.Part {
	if n := len(r.pending); n > 0 && r.pending[n-1].part == r.part || r.latest != nil && r.latest.part == r.part {
		return ""
	}
	return r.part
}

// endsWithOff looks ahead for the end of "take the onions off".
func (r *reader) endsWithOff() bool {
	for i := r.at; i < r.at+longestMention/2 && (i == r.at || r.chunk(i).pause == english.NoPause); i++ {
		c := r.chunk(i)
		if c.is(cueOff) || c.is(cueOn) && r.tokens[c.from].Text == "off" {
			return true
		}
		if c.is(cueWant, cueWith, cueWithout, cueRemove, cueBut, cueEdge) {
			break
		}
	}
	return false
}

func (r *reader) followLink(c chunk) {
	if c.is(cueWith) && r.chunk(r.at).is(cueBoth, cueAll) && r.endsPhrase(r.at+1) && !r.chunk(r.at+1).is(cueThe, cueKind) {
		c.cue = cueOn // "Rice with both."
	}
	switch c.cue {
	case cueAnd:
		if r.verb != cueInsteadOf && r.swap == nil {
			r.replacing = false
		}
		r.adding = r.adding || !r.understood && r.verb == cueEdge
		r.negated = r.negated && !r.unspent && !r.listed
		if c.pause == english.Comma && len(r.pending) > 0 && r.pending[len(r.pending)-1].pause == english.NoPause {
			r.endRun()
		}
	case cueBut:
		r.endRun()
		r.clause = clause{restating: r.restating}
		r.acts = append(r.acts, cueBut)
	case cueWith:
		if !r.unspent {
			r.endRun()
			r.negated = false
		}
		r.part = r.partAhead()
		if r.verb == cueRemove {
			r.verb = cueEdge
		}
	case cueOr:
		r.listed = r.negated
		if !r.negated && r.verb != cueRemove && r.understood && r.chunk(r.at).is(cueMenu, cueA, cueNumber, cueThe) {
			r.eitherOr()
		}
	case cueFor:
		r.skipRecipient()
	case cueBe:
		// "The soup should be a salad."
		last := r.tokens[c.to-1].Text
		r.replacing = r.replacing || r.pointed && !r.vague && last != "have" && last != "take" && last != "get"
	}
	if !r.negated || !r.unspent {
		r.link = c.cue
	}
}

// skipRecipient passes over "for my friend Ana" and "for two".
func (r *reader) skipRecipient() {
	i := r.at
	for r.chunk(i).is(cueThe, cueOrdinary, cueLight) && r.chunk(i).pause == english.NoPause {
		i++
	}
	if r.verb == cueChange {
		return
	}
	for n := 0; n < 2 && r.chunk(i).is(cueUnknown) && (n == 0 || r.chunk(i).pause == english.NoPause); n++ {
		if next := r.chunk(i + 1); next.is(cueMenu) && next.pause == english.NoPause || !r.understood {
			return
		}
		i++
		r.at = i
	}
	if next := r.chunk(i + 1); r.understood && r.chunk(i).is(cueNumber) && (next.is(cueEdge, cueChat) || next.is(cueOrdinary) && r.tokens[next.from].Text == "people") {
		r.at = i + 1
	}
}

func (r *reader) negate() {
	r.endRun()
	r.negated, r.unspent, r.listed, r.link, r.replacing, r.only = true, true, false, cueWithout, false, false
	r.part = r.partAhead()
	next := r.chunk(r.at)
	// "One with bacon and one without" refuses what the other has.
	if r.latest != nil && r.parts > 0 && r.tokens[r.chunk(r.at-1).from].Text == "without" && (next.pause != english.NoPause || next.is(cueAnd, cueChat, cueIt, cueDone)) {
		r.hear(wish{chunk: r.latest.chunk})
		r.flush()
		r.negated = false
		return
	}
	// "Onions I don't want" is not a wish for onions.
	at := r.at - 2
	for r.chunk(at).is(cueOrdinary, cueBe) && r.chunk(at).pause == english.NoPause {
		at--
	}
	if x := r.latest; x != nil && x.span == r.chunk(at).span && at < r.at-2 && (next.pause != english.NoPause || next.is(cueChat)) {
		r.hear(wish{chunk: x.chunk})
	}
}

// followNo tells a refusal ("no onions") from a repair ("no, a large") and from an answer.
func (r *reader) followNo(c chunk) {
	next := r.chunk(r.at)
	refusal := c.to-c.from == 1 && r.tokens[c.from].Text == "no" && next.pause == english.NoPause &&
		next.is(cueMenu, cueUnknown, cueKind, cueExtra, cueSideOf, cuePraise, cueCombo, cueDouble)
	// "No, onions" cannot be a wish for onions that are on it already.
	if x := (wish{chunk: next}); next.is(cueMenu) && next.pause == english.Comma && (len(next.items) == 0 || !next.items[0].whole()) && r.chunk(r.at+1).is(cueEdge, cueChat) && !r.asked(order.AskChoice) {
		refusal = slices.ContainsFunc(alive(r.scope), func(w *row) bool {
			return slices.ContainsFunc(r.places(w.line(), tied(x.options)), func(at place) bool { return at.included && at.present })
		})
	}
	if refusal && (!next.is(cueMenu) || r.refusable(next)) {
		r.negate()
		return
	}
	if !r.understood {
		r.acts = append(r.acts, cueNo)
		r.correcting = c.to-c.from == 1 && !r.asked(order.AskWhich) && !next.is(cueOnly) && !r.said(cueYes)
		r.restating = r.restating || !r.asked(order.AskWhich) && !next.is(cueOnly)
		return
	}
	if c.to-c.from == 1 {
		r.flush()
		r.clause = clause{replacing: true, restating: true}
	}
}

// refusable is false for the "large" of "small no large": a choice is not refused, but made.
func (r *reader) refusable(c chunk) bool {
	if len(c.options) == 0 || len(c.items) > 0 {
		return !r.asked(order.AskConfirm, order.AskChange) || len(c.items) == 0 || len(c.options) > 0 || len(r.named(&c)) > 0
	}
	r.flush()
	for _, w := range r.live() {
		for _, at := range r.places(w.line(), tied(c.options)) {
			if g := at.entry.Group; at.present || g.Max != 1 || g.Min == 0 && !isSize(g) {
				return true
			}
		}
	}
	return !r.anyTakes(wish{chunk: c})
}

func (r *reader) followUndo(c chunk) {
	r.flush()
	if !r.understood {
		if next := r.chunk(r.at); next.is(cueMenu) && next.pause == english.NoPause {
			r.clause = clause{verb: cueRemove}
			return
		}
		r.acts = append(r.acts, cueUndo)
		if r.orderFollows() {
			// The machine's undo would take the lines from under what follows.
			r.acts = r.acts[:len(r.acts)-1]
			r.clause = clause{replacing: true, restating: true}
		}
		return
	}
	if r.orderFollows() {
		r.clause = clause{replacing: true, restating: true}
		return
	}
	if rows := alive(r.scope); len(rows) > 0 && rows[len(rows)-1].fresh {
		rows[len(rows)-1].gone = true
	} else {
		r.report(order.IntentUnclear, c.span)
	}
}

func (r *reader) orderFollows() bool {
	return slices.ContainsFunc(r.chunks[r.at:], func(c chunk) bool { return c.is(cueMenu, cueNumber) })
}

// followUnknown reports a run of words that are neither English nor on the menu.
func (r *reader) followUnknown(c chunk) {
	s := c.span
	for next := r.chunk(r.at); next.is(cueUnknown) && next.pause == english.NoPause; next = r.chunk(r.at) {
		s.to = next.to
		r.at++
	}
	if w, next, ok := r.wishAt(r.at); ok && w.is(cueMenu) && w.pause == english.NoPause && r.isVariety(w) {
		s.to, r.at = w.to, next
	} else if ok && w.is(cueMenu) && w.pause == english.NoPause && w.from == s.to {
		s.to = w.to // The plain option is taken, and the caller is told.
	} else if r.chunk(r.at).is(cueKind) && r.chunk(r.at).pause == english.NoPause {
		s.to = r.chunk(r.at).to
		r.at++
	}
	if r.unspent && !r.chunk(r.at).is(cueOf, cueWant, cueAdd, cueOn, cueFor, cueTo) {
		r.link, r.unspent = cueEdge, false
	}
	before := r.chunk(slices.IndexFunc(r.chunks, func(k chunk) bool { return k.from == c.from }) - 1)
	switch {
	case r.verb == cueRemove:
		r.report(order.IntentNotInCart, s)
	case r.lost && r.link != cueAnd:
	case before.is(cueWant, cueAdd, cueWith, cueExtra, cueLight, cueTo, cueFor) && r.verb+r.link != cueTo, before.is(cueAnd) && r.understood:
		r.swap, r.replacing = nil, false
		r.report(order.IntentOffMenu, s)
	default:
		r.report(order.IntentUnclear, s)
	}
}

// report tells the caller of words that could not be used.
func (r *reader) report(kind order.IntentKind, s span) {
	intent := saying(kind, r.text(s))
	if !slices.ContainsFunc(r.remarks, func(i order.Intent) bool { return i.Kind == kind && i.Words == intent.Words }) {
		r.remarks = append(r.remarks, intent)
		r.cost += costReport
	}
}

// requires reports a word for a choice that a row in scope must make anyway.
func (r *reader) requires(kind chunk) bool {
	return slices.ContainsFunc(alive(r.scope), func(w *row) bool {
		return slices.ContainsFunc(r.menu.Item(w.line().SKU).Groups, func(g *menu.Group) bool { return g.Min > 0 && labelled(g.Name, r.stemsOf(kind.span)) })
	})
}
