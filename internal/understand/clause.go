package understand

import (
	"slices"

	"voiced/order"
)

// clause is what the words so far say about those to come.
type clause struct {
	// verb is cueWant, cueRemove, cueChange or cueInsteadOf, and link the last linking word or verb.
	verb, link cue
	// negated is true in the reach of a "no". It is unspent until it has
	// refused something, and listed once its list has had an "or".
	negated, unspent, listed bool
	// replacing: the next thing takes the place of the scope.
	replacing bool
	// restating: an item that the cart has is that line. Adding: it is another.
	restating, adding bool
	// only and part apply to the options to come.
	only bool
	part order.Part
}

func (c clause) linked(kinds ...cue) bool { return slices.Contains(kinds, c.link) }

// aiming reports that a mention would say whose the options are: "on the burger".
func (c clause) aiming() bool {
	return c.linked(cueOn, cueFor) || c.link == cueTo && c.verb != cueChange
}

// seekingTarget reports that "change" has yet to be told what.
func (c clause) seekingTarget() bool { return c.verb == cueChange && !c.replacing }

// takingAway reports that what is named is not wanted.
func (c clause) takingAway() bool { return c.negated || c.verb == cueRemove }

// spend ends the hold of the last linking word, once it has been acted on.
func (c *clause) spend() { c.link, c.unspent = cueEdge, false }

func (r *reader) followVerb(c chunk) {
	switch {
	case c.is(cueWant, cueAdd) && r.denies(c):
		return
	case c.is(cueWant) && r.verb == cueInsteadOf,
		c.is(cueWant, cueChange) && r.replacing && r.verb != cueChange && !r.chunk(r.at).is(cueIt, cueThe):
		// The replacement is still to come: "no, wait, give me…".
		r.negated, r.verb, r.link = false, cueWant, cueWant
		return
	}
	r.endRun()
	verb := c.cue
	switch {
	case c.is(cueWant) && r.endsWithOff():
		verb = cueRemove
	case c.is(cueAdd):
		verb = cueWant
	case c.is(cueChange):
		r.flush()
	}
	r.clause = clause{
		verb: verb, link: c.cue, restating: r.restating, part: r.partAhead(),
		adding:    r.adding || c.is(cueAdd) || c.detail == string(cueWillHave) && !r.restating,
		replacing: r.replacing && c.is(cueWant),
	}
	if verb == cueRemove && r.chunk(r.at).is(cueEverything, cueAll) {
		r.keepsOnly(r.at + 1)
	}
}

// denies reports a word that a "not" before it still governs: "don't, like, put…".
func (r *reader) denies(c chunk) bool { return r.negated && r.unspent && !requests.has(c.word) }

func (r *reader) followAlso(c chunk) {
	if !r.replacing || c.word != "then" {
		r.adding, r.replacing = true, false
	}
	if r.denies(c) {
		return
	}
	if c.word != "also" {
		r.endRun()
		r.negated = false
	}
	if r.chunk(r.at).is(cueThe) && r.verb != cueRemove {
		r.verb = cueWant
	}
}

// followKeep tells "keep the soup" from "keep the onions off".
func (r *reader) followKeep() {
	r.flush()
	r.clause = clause{restating: true}
	if r.endsWithOff() {
		r.verb, r.link = cueRemove, cueRemove
	}
}

func (r *reader) followOnly(c chunk) {
	if x := lastOf(r.pending); c.word == "only" && x.to == c.from && x.part == "" && !c.paused() && r.chunk(r.at).paused() && len(r.pending) > 0 {
		r.pending[len(r.pending)-1].only = true // "Pickles only."
	}
	r.negated = r.negated && r.unspent && r.chunk(r.at-2).is(cueWithout)
	r.only = (r.linked(cueWith, cueBut) || !c.oneWord()) && r.chunk(r.at).word != "1"
	r.restating = r.restating || c.word == "only" || r.chunk(r.at).is(cueNumber, cueThe)
}

func (r *reader) followLink(c chunk) {
	if c.is(cueWith) && r.chunk(r.at).is(cueBoth, cueAll) && r.endsPhrase(r.at+1) && !r.chunk(r.at+1).is(cueThe, cueKind) {
		c.cue = cueOn // "Rice with both."
	}
	if c.word == "with" && len(r.pending) > 0 && (r.namesPart(r.at) || lastOf(r.pending).paused() && !c.paused() && r.namesRow(r.at)) {
		c.cue = cueOn // "Rice with one, and fries with the other."
	}
	if c.is(cueBe) && c.lastWord == "take" && r.endsWithOff() { // "You can take that off."
		c.cue = cueRemove
		r.followVerb(c)
		return
	}
	if c.word == "with" && r.understood && r.endsPhrase(r.at+1) {
		r.reportEach()
	}
	switch c.cue {
	case cueAnd:
		r.replacing = r.replacing && (r.verb == cueInsteadOf || r.swap != nil)
		r.adding = r.adding || !r.understood && r.verb == cueEdge
		r.negated = r.negated && !r.unspent && !r.listed
		if c.paused() && len(r.pending) > 0 && !lastOf(r.pending).paused() {
			r.endRun() // ", and" begins something new, unless it ends a list.
		}
	case cueBut:
		r.endRun()
		r.clause = clause{restating: r.restating}
		r.note(cueBut)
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
		if !r.takingAway() && r.understood && r.chunk(r.at).is(cueMenu, cueA, cueNumber, cueThe) {
			r.eitherOr()
		}
	case cueFor:
		r.skipRecipient()
	case cueTo:
		if r.seekingTarget() && r.chunk(r.at-2).is(cueChange) && !r.understood { // "Can I switch to the salad?"
			r.replacing = true
		}
	case cueBe:
		// "The soup should be a salad."
		r.replacing = r.replacing || r.pointed && !r.vague && !having.has(c.lastWord)
	}
	if !r.negated || !r.unspent {
		r.link = c.cue
	}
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
	for i := r.at; i < r.at+longestMention/2 && (i == r.at || !r.chunk(i).paused()); i++ {
		c := r.chunk(i)
		if c.is(cueOff) || c.is(cueOn) && c.word == "off" {
			return true
		}
		if c.is(cueWant, cueWith, cueWithout, cueRemove, cueBut, cueEdge) {
			break
		}
	}
	return false
}

// skipRecipient passes over "for my friend Ana" and "for two".
func (r *reader) skipRecipient() {
	if r.verb == cueChange || !r.understood {
		return
	}
	r.reportEach()
	at := r.at
	for r.chunk(at).runsOn(cueThe, cueOrdinary, cueLight) {
		at++
	}
	if r.chunk(at).is(cueNumber) && len(r.pending) == 0 && (r.chunk(at+1).is(cueEdge, cueChat) || r.chunk(at+1).word == "people") {
		r.at = at + 1
	}
	for end := at + 2; at < end && r.chunk(at).runsOn(cueUnknown) && !r.chunk(at+1).runsOn(cueMenu); at++ {
		r.at = at + 1
	}
}

// reportEach reports the end of "a cola for each of us", which does not say how many.
func (r *reader) reportEach() {
	if w := r.current(); r.chunk(r.at).word == "each" && len(r.pending) == 0 && w != nil && w.fresh && w.quantity() == 1 {
		r.report(order.IntentUnclear, span{r.chunk(r.at - 1).from, r.clauseAround(r.chunk(r.at).span).to})
	}
}

// namesRow reports "the" and the name of an item on the order, which is no option of the one being spoken of.
func (r *reader) namesRow(at int) bool {
	c := r.chunk(at + 1)
	return r.chunk(at).is(cueThe) && c.wholeItem() && len(r.named(&c)) > 0 && len(r.taking(r.inScope(), wish{chunk: c})) == 0
}
