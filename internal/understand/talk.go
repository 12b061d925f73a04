package understand

import (
	"voiced/internal/english"
	"voiced/order"
)

// takeTalk takes out the chunks that name food without ordering it: questions and asides.
func (r *reader) takeTalk() {
	asides := r.asides()
	var kept []chunk
	for at := 0; at < len(r.chunks); {
		end := r.addressEnd(at)
		if end > at {
			r.acts = append(r.acts, cueChat)
			r.turnedAside = !r.chunk(at).stopped() && end == len(r.chunks)
		} else if end = r.asideEnd(at, asides); end > at && !r.asksWhich(at) {
			r.acts = append(r.acts, cueChat)
			r.recall(r.chunks[at:end])
		} else if end = r.questionEnd(at); end > at {
			from := at - r.topicBefore(kept, r.chunks[at:end])
			kept = kept[:len(kept)-(at-from)]
			r.inquire(r.chunks[from:end])
		} else {
			kept = append(kept, r.chunks[at])
			at++
			continue
		}
		if at = end; at < len(r.chunks) {
			r.chunks[at].pause = english.Stop
		}
		r.dismissTalk(at)
	}
	r.chunks = kept
}

// asksWhich tells the question "what is the best pizza?" from the praise "your pizza is the best".
func (r *reader) asksWhich(at int) bool {
	words := r.sentence(at)
	return r.opensClause(at) && (words[0] == "what" || words[0] == "which")
}

// opensClause reports a chunk at which a new clause may begin.
func (r *reader) opensClause(at int) bool {
	return at == 0 || r.chunk(at).paused() ||
		r.chunk(at-1).is(cueAnd, cueBut, cueChat, cueYes, cueNo, cueOkay, cueWait, cueRethink, cueAlso, cueRepair, cueDone) ||
		leadIns.has(r.tokens[r.chunk(at).from-1].Text)
}

// questionEnd returns the end of a question, if one begins at a chunk.
func (r *reader) questionEnd(at int) int {
	c := r.chunk(at)
	if !r.opensQuestion(at) {
		if c.is(cueAsk, cueAskFirst) {
			r.chunks[at].cue = cueBe
		}
		return at
	}
	end := at + 1
	for !r.endsQuestion(at, end) {
		end++
	}
	requested := some(r.chunks[at:end], func(k chunk) bool {
		return k.from <= c.to+1 && k.is(cueWant, cueAlso, cueAdd, cueChange, cueRemove, cueWithout, cueUndo, cueStartOver, cueCancel, cueChat, cueDeny)
	})
	requested = requested || r.chunk(at+1).is(cueOrdinary) && r.chunk(at+2).is(cueA, cueNumber) && r.chunk(at+3).is(cueMenu)
	if c.is(cueAskAlone) && requested { // "Can I swap…" asks for it to be done.
		r.chunks[at].cue = cueOrdinary
		return at
	}
	return end
}

// wholeTurnQuestion takes a turn that ends in a question mark, and of which nothing was understood, as a question.
func (r *reader) wholeTurnQuestion() (order.Intent, bool) {
	if len(r.tokens) < 3 || !r.tokens[len(r.tokens)-1].Asked {
		return order.Intent{}, false
	}
	return r.inquiry(span{0, len(r.tokens)}, r.chunks), true
}

// asksFirst tells "is the soup hot?" from "my order, please, is a soup".
func (r *reader) asksFirst(at int) bool {
	c, before := r.chunk(at), r.chunk(at-1)
	switch {
	case r.tokens[c.from].Asked && (at == 0 || c.stopped()):
		return true
	case c.word == "which" && at > 0, before.is(cueAlso):
		return false
	case r.chunk(at+1).is(cueFor, cueNumber, cueOkay, cueEdge, cueWant, cueAdd, cueWithout):
		return false
	}
	return at <= 2 || c.paused() || before.is(cueAnd, cueBut)
}

func (r *reader) opensQuestion(at int) bool {
	c, before, opens := r.chunk(at), r.chunk(at-1), r.opensClause(at)
	switch {
	case c.is(cueTopic, cueAskAlone):
		return true
	case c.is(cueAsk):
		return opens || !relatives.has(c.word) && before.lastWord != "is"
	case c.is(cueAskFirst):
		return opens && r.asksFirst(at)
	case c.word == "do" && c.oneWord(): // "Do the fries have gluten?"
		return opens && r.chunk(at+1).is(cueThe, cueThem, cueMenu, cueSome, cueAll) && some(r.sentence(at), containing.has)
	case c.is(cueSome): // "Any desserts?"
		return opens && c.word == "any" && (at == 0 || r.tokens[c.from].Asked)
	case c.is(cueIt, cueThe, cueWith): // "That comes with rice, right?"
		words := r.sentence(at)
		return opens && tagWords.has(lastOf(words)) && some(words, func(w string) bool { return containing.has(w) && w != "have" })
	}
	return c.is(cueWant) && c.word == "have" && before.word == "you" && r.tokens[c.from].Asked
}

// sentence returns the words from a chunk to the next full stop.
func (r *reader) sentence(at int) []string {
	from := r.chunk(at).from
	to := from + 1
	for to < len(r.tokens) && r.tokens[to].Pause != english.Stop {
		to++
	}
	return english.Texts(r.tokens[from:to])
}

// endsQuestion reports whether the question that began at one chunk is over at another.
func (r *reader) endsQuestion(at, end int) bool {
	c, next, before := r.chunk(at), r.chunk(end), r.chunk(end-1)
	switch {
	case next.stopped(), next.is(cueDone, cueGoodbye), next.is(cueAsk) && before.is(cueAnd):
		return true
	case c.is(cueTopic) && (next.is(cueMenu, cueA) || next.is(cueNumber) && before.is(cueAnd)):
		return true
	case end > at+1 && next.is(cueChat) && next.lastWord == "you" && requests.has(next.word) && r.chunk(end+1).is(cueAdd, cueRemove, cueChange) && r.chunk(end+2).is(cueA, cueNumber, cueThe):
		return true // "Is that all? Can you add a cola?"
	case next.is(cueA, cueNumber) && next.paused():
		return !r.tokens[next.from].Asked
	}
	orders := next.is(cueWant, cueAlso, cueChange) && (!next.oneWord() && next.word != "do" || next.paused()) || next.is(cueChat) && next.word == "if"
	// "How much if I get…" and "what goes with…" order nothing.
	supposed := some(r.chunks[at:end], func(k chunk) bool { return k.is(cueHedge) }) || end == at+1 && c.is(cueAsk)
	within := (c.word == "what" || c.word == "which") && (end == at+2 && (before.word != "else" || next.detail != string(cueWillHave)) || !next.paused() && !requests.has(next.word))
	return orders && !supposed && !within
}

// dismissTalk reads a "never mind" that follows a question or an aside as being about that, and not about the last edit.
func (r *reader) dismissTalk(at int) {
	last := r.skip(at, cueNo, cueOkay, cueOrdinary, cueRethink)
	if c := r.chunk(last); !c.is(cueUndo) || c.word != "never" {
		return
	}
	for ; at <= last; at++ {
		r.chunks[at].cue = cueChat
	}
}

// topicBefore counts the chunks that name what a question is about before it is asked: "the soup, is that hot?".
func (r *reader) topicBefore(kept, question []chunk) int {
	n := len(kept)
	if n < 2 || kept[n-1].to != question[0].from || question[0].stopped() || !kept[n-2].is(cueThe) || len(kept[n-1].items) == 0 {
		return 0
	}
	opens := every(kept[:n-2], func(c chunk) bool { return c.is(cueChat, cueOkay, cueYes, cueOrdinary) })
	refers := some(question, func(c chunk) bool { return c.is(cueIt, cueThem) || pronouns.has(c.lastWord) })
	if !opens || !refers || kept[n-2].to != kept[n-1].from || r.asked(order.AskChoice, order.AskWhich) {
		return 0
	}
	return 2
}
