package understand

import (
	"strings"

	"voiced/internal/english"
)

// addressEnd returns the end of a sentence that is said to someone else, if one
// begins at a chunk: "Ana, put that cookie down". A caller may call the agent
// "honey" too, so the sentence must ask for nothing, and speak of "you" or "they" or give a command.
func (r *reader) addressEnd(at int) int {
	if !r.addresses(at) {
		return at
	}
	end := at + 1
	for !r.chunk(end).stopped() && !r.backToAgent(end) {
		end++
	}
	said := r.chunks[at+1 : end]
	if len(said) < 2 {
		return at
	}
	words := english.Texts(r.tokens[said[0].from:lastOf(said).to])
	ofOthers := some(words, func(w string) bool { return w == "you" || w != "my" && thirdParties.has(w) })
	commands := said[0].is(cueOrdinary, cueAdd, cueKeep, cueWithout) && some(said, func(c chunk) bool { return c.is(cueIt, cueThem) })
	if some(words, firstPersons.has) || asksAgent(said) || !ofOthers && !commands {
		return at
	}
	return end
}

// asksAgent reports words that order, edit or ask about the menu.
func asksAgent(said []chunk) bool {
	puts := said[0].is(cueAdd) && some(said, func(c chunk) bool { return c.is(cueOn, cueTo) })
	return puts || said[0].is(cueAnd, cueA, cueNumber, cueThe, cueMenu) || some(said, func(c chunk) bool {
		polite := c.is(cueWant, cueChat) && (requests.has(c.word) || c.word == "would" || c.word == "please" || c.detail == string(cueWillHave))
		return polite || c.is(cueChange, cueRemove, cueAffirm, cueDone, cueAsk, cueAlso)
	})
}

// addresses reports a name or a term of endearment that opens a sentence.
func (r *reader) addresses(at int) bool {
	c, next := r.chunk(at), r.chunk(at+1)
	if !c.oneWord() || next.stopped() || !r.opensClause(at) {
		return false
	}
	if _, ok := r.signalAt(c.from, "addressee"); ok {
		isSubject := strings.HasSuffix(next.word, "s") || orderingWords.has(next.word) || next.is(cueBe, cueWant, cueWithout, cueAnd)
		return next.paused() && !r.inPlayOption(c) || !c.is(cueMenu) && !isSubject
	}
	return c.is(cueUnknown) && next.paused() && capitalised(r.tokens[c.from].Raw) && (at == 0 || c.stopped())
}

// inPlayOption reports a chunk that is the whole name of an option on the order, as "honey" may be.
func (r *reader) inPlayOption(c chunk) bool { return c.wholeOption() && r.playing(c) }

// backToAgent reports the chunk at which a caller turns back to the phone.
func (r *reader) backToAgent(at int) bool {
	c := r.chunk(at)
	return c.word == "sorry" || c.paused() && c.is(cueOkay, cueYes, cueDone, cueAffirm)
}
