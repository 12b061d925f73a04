package understand

import (
	"slices"
	"strings"

	"voiced/internal/english"
	"voiced/order"
	"voiced/retrieval"
)

// takeOrderNote takes out a note for the kitchen or the driver.
func (t *turn) takeOrderNote(phrases hits) {
	h := handover{turn: t, phrases: phrases}
	var notes []string
	for _, p := range phrases.of("note") {
		if h.isTaken(p.from) || h.isTaken(p.to-1) || !h.meant(p.from) {
			continue
		}
		body := span{p.to, h.noteEnd(p.to)}
		switch {
		case p.detail != "" && (!h.ledUpTo(p.from) && !h.afterAddress(p.from) && h.word(p.from-1) != "with" && p.detail != "packing" || h.inMenuName(p.to-1)):
			continue
		case p.detail == "packing":
			body = span{p.from, p.to}
			for t.word(body.to) == "or" || t.word(body.to) == "and" && body.to+2 == h.noteEnd(p.to) && !t.inMenuName(body.to+1) {
				body.to = min(body.to+2, len(t.tokens))
			}
		case p.detail == "plain":
			body.from = p.from
		case body.from == body.to:
			h.take(p.span, order.Intent{Kind: order.IntentWait})
			t.endsAs(Unfinished)
			continue
		case t.isOrder(body):
			h.take(p.span)
			continue
		}
		if p.detail != "" {
			body.from = h.noteStart(body.from)
		}
		h.take(span{min(p.from, body.from), body.to})
		if notes = append(notes, t.verbatim(body)); body.to == len(t.tokens) {
			if t.endsAs(Open); cutOff(t.tokens) || t.word(body.to-1) == "is" || t.word(body.to-1) == "to" {
				t.endsAs(Unfinished)
			}
		}
	}
	if len(notes) > 0 {
		t.found = append(t.found, saying(order.IntentNote, strings.Join(notes, "; ")))
	}
	h.cutTaken()
}

// takeNoNote takes out "forget the note", if the order has one. Otherwise the words are about a line's.
func (h *handover) takeNoNote() {
	if found := h.phrases.of("no_note"); h.Noted && len(found) > 0 && h.word(found[0].from-1) != "not" {
		h.take(found[0].span, order.Intent{Kind: order.IntentNoNote})
	}
}

// afterAddress reports a token that follows a street or a number, where a recogniser may write no comma.
func (h *handover) afterAddress(at int) bool {
	return at > 0 && (marksAddress(h.tokens[at-1]) || h.count(at-1) >= 0 || h.joinedAt(at-1))
}

// noteStart takes in the "don't" or "the" before a note's own words.
func (h *handover) noteStart(at int) int {
	if h.word(at-1) == "not" || h.word(at-1) == "the" {
		at--
	}
	if h.word(at) == "not" && h.word(at-1) == "do" {
		at--
	}
	return at
}

// noteEnd is the end of the sentence, or the clause at which the caller goes back to the order.
func (h *handover) noteEnd(from int) int {
	for at := from; at < len(h.tokens); at++ {
		next := at
		if conjunctions.has(h.word(at)) {
			next++
		}
		switch {
		case at == from && h.phraseEndsAt(at, ""):
		case h.tokens[at].Pause == english.Stop:
			return at
		case next < len(h.tokens) && (next > at || h.breaksAt(at)) && h.resumes(next):
			return at
		case h.word(at) == "my" && some(signals.at(h.tokens, at), func(s hit) bool { return s.kind == "name" }):
			return at
		case at == len(h.tokens)-1 && (h.word(at) == "please" || h.word(at) == "thanks"):
			return at
		}
	}
	return len(h.tokens)
}

func (h *handover) phraseEndsAt(at int, detail string) bool {
	return some(h.phrases, func(p hit) bool { return p.kind == "note" && p.detail == detail && p.to == at })
}

// resumes reports a clause that is no part of a note.
func (h *handover) resumes(at int) bool {
	asks := some(cues.at(h.tokens, at), func(c hit) bool {
		switch cue(c.kind) {
		case cueDone, cueGoodbye, cueAffirm, cueAsk:
			return true
		case cueChat:
			return h.word(at) == "thanks" || h.word(at) == "thank"
		}
		return false
	})
	introduces := some(signals.at(h.tokens, at), func(s hit) bool { return s.kind == "phone" || s.kind == "name" && s.detail == "strong" })
	clause := h.clauseAround(span{at, at + 1})
	other := some(h.phrases, func(p hit) bool {
		return at <= p.from && p.from < clause.to && p.detail != "asked" && (p.kind == "address" && p.detail == "" || p.kind == "pickup" || p.kind == "delivery")
	})
	return asks || introduces || other || some(h.menuNames(span{at, clause.to}), func(m retrieval.Match) bool { return m.Missing == 0 }) && h.isOrder(span{at, clause.to})
}

// isOrder reports words that the rest of the parser must have, since a note is
// neither priced nor checked: a change to the cart, an allergy or a complaint.
func (t *turn) isOrder(s span) bool {
	if t.quoted {
		return false
	}
	c := t.Context
	c.Asked = order.Question{Kind: order.AskMore}
	inner := turn{Parser: t.Parser, Context: c, tokens: slices.Clone(t.tokens[s.from:s.to]), quoted: true}
	intents, _ := inner.parse()
	has := func(test func(order.Intent) bool) bool { return some(intents, test) }
	grave := has(func(i order.Intent) bool {
		return i.Kind == order.IntentAllergy || i.Kind == order.IntentForbidden || i.Kind == order.IntentPerson && i.Reason != order.HandoffAsked
	})
	// "Cut the pizza in squares" names a pizza, and orders none.
	return grave || has(func(i order.Intent) bool { return i.Kind == order.IntentEdit || i.Kind == order.IntentClarify }) &&
		!(Hearing{Intents: intents}).Unsettled() && !has(func(i order.Intent) bool { return i.Target == 0 && len(i.Lines) > 0 && !t.counts(s) })
}

// counts reports an article or a number among some words, as an order for something more has.
func (t *turn) counts(s span) bool {
	return some(t.tokens[s.from:s.to], func(tok english.Token) bool {
		return tok.Number > 0 || tok.Text == "a" || tok.Text == "an" || tok.Text == "some" || tok.Text == "another" || tok.Text == "add"
	})
}

// verbatim gives tokens back as they were written, with their commas.
func (t *turn) verbatim(s span) string {
	var b strings.Builder
	for at := s.from; at < s.to; at++ {
		switch tok := t.tokens[at]; {
		case tok.Raw == "" || at > s.from && t.contracted(at):
			continue
		case at == s.from || tok.Joined:
		case tok.Pause != english.NoPause:
			b.WriteString(", ")
		default:
			b.WriteByte(' ')
		}
		b.WriteString(t.tokens[at].Raw)
	}
	return b.String()
}
