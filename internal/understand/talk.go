package understand

import (
	"slices"

	"voiced/internal/english"
	"voiced/order"
)

// takeTalk takes out the chunks that name food without ordering it: questions and asides.
func (r *reader) takeTalk() {
	asides := signals.all(r.tokens).of("aside")
	var kept []chunk
	for at := 0; at < len(r.chunks); {
		end := r.asideEnd(at, asides)
		if end > at {
			r.acts = append(r.acts, cueChat)
		} else if end = r.questionEnd(at); end > at {
			r.inquire(r.chunks[at:end])
		} else {
			kept = append(kept, r.chunks[at])
			at++
			continue
		}
		if at = end; at < len(r.chunks) {
			r.chunks[at].pause = english.Stop
		}
	}
	r.chunks = kept
}

// opensClause reports a chunk at which a new clause may begin.
func (r *reader) opensClause(at int) bool {
	return at == 0 || r.chunk(at).pause != english.NoPause ||
		r.chunk(at-1).is(cueAnd, cueBut, cueChat, cueYes, cueNo, cueOkay, cueWait, cueRethink, cueAlso, cueRepair, cueDone) ||
		slices.Contains(leadIns, r.tokens[r.chunk(at).from-1].Text)
}

// asideEnd returns the end of a clause about another time or to another person, if one begins at a chunk.
func (r *reader) asideEnd(at int, asides hits) int {
	c := r.chunk(at)
	first := r.tokens[c.from].Text
	if first == "because" || first == "since" {
		return r.reasonEnd(at)
	}
	if len(asides) == 0 {
		return at
	}
	subject := slices.Contains([]string{"i", "we", "my", "he", "she", "they", "our"}, first)
	marked := slices.ContainsFunc(asides, func(h hit) bool { return h.from == c.from })
	if !marked && !subject && !r.opensClause(at) {
		return at
	}
	if marked && at > 0 && slices.Contains([]string{"like", "as", "from", "than"}, r.tokens[c.from-1].Text) {
		return at
	}
	end := at + 1
	for ; end < len(r.chunks); end++ {
		next := r.chunk(end)
		inMarker := slices.ContainsFunc(asides, func(h hit) bool { return h.overlaps(next.span) })
		word := r.tokens[next.from].Text
		marked = marked || slices.ContainsFunc(asides, func(h hit) bool { return h.overlaps(span{c.from, next.from}) })
		anew := slices.Contains([]string{"i", "we", "can", "could", "give", "let"}, word) && (!marked || next.is(cueWant, cueAlso, cueChat) || r.chunk(end+1).is(cueWant, cueOnly))
		if next.pause != english.NoPause && (end > at+1 || !marked) || next.is(cueBut) || word == "so" || word == "today" && marked || anew && (!inMarker || !marked) {
			break
		}
	}
	clause := span{c.from, r.chunk(end - 1).to}
	i := slices.IndexFunc(asides, func(h hit) bool { return h.overlaps(clause) })
	if i < 0 || asides[i].from > 0 && slices.Contains([]string{"like", "as", "from"}, r.tokens[asides[i].from-1].Text) {
		return at
	}
	if !subject && asides[i].from != c.from && slices.ContainsFunc(r.chunks[at:end], func(k chunk) bool { return k.is(cueWant, cueAlso, cueA, cueNumber, cueNo) && k.to <= asides[i].from }) {
		return at
	}
	return end
}

// reasonEnd returns the end of "because I skipped lunch", unless it speaks of the menu or of a change.
func (r *reader) reasonEnd(at int) int {
	end := at + 1
	for end < len(r.chunks) && r.chunk(end).pause == english.NoPause && !r.chunk(end).is(cueAnd, cueBut) {
		end++
	}
	if slices.ContainsFunc(r.chunks[at:end], func(c chunk) bool {
		return c.is(cueMenu, cueChange, cueWithout, cueNo, cueRemove, cueDeny, cueCancel, cueTopic)
	}) {
		return at
	}
	return end
}

// questionEnd returns the end of a question, if one begins at a chunk.
func (r *reader) questionEnd(at int) int {
	c := r.chunk(at)
	opens := r.opensClause(at)
	first := r.tokens[c.from].Text
	switch {
	case c.is(cueAsk) && (opens || first != "which" && first != "is" && first != "when" && first != "who" && r.tokens[c.from-1].Text != "is"):
	case c.is(cueTopic), c.is(cueAskAlone):
	case c.is(cueAskFirst) && opens && r.asksFirst(at):
	case opens && c.is(cueIt, cueThe, cueWith) && r.seeksAssurance(at):
	case c.is(cueWant) && r.tokens[c.from].Asked && r.tokens[c.to-1].Text == "have" && c.from > 0 && r.tokens[c.from-1].Text == "you":
	default:
		if c.is(cueAsk, cueAskFirst) {
			r.chunks[at].cue = cueBe
		}
		return at
	}
	end := at + 1
	for ; end < len(r.chunks); end++ {
		next := r.chunk(end)
		word := r.tokens[next.from].Text
		orders := next.is(cueWant, cueAlso, cueChange) && (next.to-next.from > 1 && word != "do" || next.pause != english.NoPause) || next.is(cueChat) && word == "if"
		supposed := slices.ContainsFunc(r.chunks[at:end], func(k chunk) bool { return k.is(cueHedge) }) || end == at+1 && c.is(cueAsk) ||
			(first == "what" || first == "which") && next.pause == english.NoPause && !slices.Contains([]string{"i", "can", "could", "let", "give"}, word) || end == at+2 && first == "what"
		another := next.is(cueAsk) && r.chunk(end-1).is(cueAnd) || next.is(cueDone, cueGoodbye)
		listed := next.is(cueA, cueNumber) && (next.pause != english.NoPause || r.chunk(end-1).is(cueAnd) && c.is(cueTopic))
		if next.pause == english.Stop || orders && !supposed || another || listed && !r.tokens[next.from].Asked || c.is(cueTopic) && next.is(cueMenu, cueA) {
			break
		}
	}
	if c.is(cueAskAlone) && slices.ContainsFunc(r.chunks[at:end], func(k chunk) bool {
		return k.is(cueWant, cueAlso, cueAdd, cueChange, cueRemove, cueWithout, cueUndo, cueStartOver, cueCancel, cueChat, cueDeny) && k.from <= c.to+1
	}) {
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
	c := r.chunk(at)
	if r.tokens[c.from].Asked && (at == 0 || c.pause == english.Stop) {
		return true
	}
	settled := at <= 2 || c.pause != english.NoPause || r.chunk(at-1).is(cueAnd, cueBut)
	return settled && (r.tokens[c.from].Text != "which" || at == 0) && !r.chunk(at+1).is(cueFor, cueNumber, cueOkay, cueEdge, cueWant, cueAdd, cueWithout) && !r.chunk(at-1).is(cueAlso)
}

// seeksAssurance reports "that comes with rice, right?".
func (r *reader) seeksAssurance(at int) bool {
	from := r.chunk(at).from
	to := from + 1
	for to < len(r.tokens) && r.tokens[to].Pause != english.Stop {
		to++
	}
	words := english.Texts(r.tokens[from:to])
	tag := words[len(words)-1]
	return (tag == "right" || tag == "correct") && (slices.Contains(words, "comes") || slices.Contains(words, "come") || slices.Contains(words, "has"))
}
