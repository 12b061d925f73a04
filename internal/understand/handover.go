package understand

import (
	_ "embed"
	"slices"

	"voiced/internal/english"
	"voiced/order"
	"voiced/retrieval"
)

var (
	//go:embed data/handover.txt
	handoverText    string
	handoverPhrases = readPatterns(handoverText)

	handoverLeads = wordClass("handover_lead")
	handoverTails = wordClass("handover_tail")
	clauseLeads   = wordClass("clause_lead")
	notNow        = wordClass("not_now")
	hoping        = wordClass("hoping")
)

// handover reads what a turn says of how and when the order is handed over.
// Its phrases lean on each other ("deliver it to 12 Elm Street at six"), so
// all are found before any is cut.
type handover struct {
	*turn
	phrases hits
	taken   []span
}

// takeHandover takes out pickup or delivery, an address, a time, "the usual"
// and a wish for texts. The phrases are those found in the turn as it stands.
func (t *turn) takeHandover(phrases hits) {
	h := handover{turn: t, phrases: phrases}
	h.takeOwnQuestion()
	h.takeNoNote()
	h.takeSameAddress()
	h.takeAddress()
	h.takeLonePostcode()
	h.takeChange(order.IntentOtherAddress, order.IntentAddress, order.IntentPostcode, order.IntentSameAddress)
	h.takeMode()
	h.takeShift()
	h.takeTime()
	h.takeChange(order.IntentOtherTime, order.IntentTime)
	h.takeUsual()
	h.takeTexts()
	h.takeIdiom()
	h.takeStrayNumbers()
	h.cutTaken()
}

func (h *handover) take(s span, intents ...order.Intent) {
	h.taken, h.found = append(h.taken, s), append(h.found, intents...)
}

func (h *handover) isTaken(at int) bool {
	return some(h.taken, func(s span) bool { return s.from <= at && at < s.to })
}

// phraseAt returns the longest phrase of a kind that begins at a token.
func (h *handover) phraseAt(at int, kind string) (found hit, ok bool) {
	for _, p := range h.phrases {
		if p.from == at && p.kind == kind && p.to > found.to {
			found, ok = p, true
		}
	}
	return found, ok
}

// opens reports a token at which a clause begins.
func (t *turn) opens(at int) bool {
	return at == 0 || t.breaksAt(at) || clauseLeads.has(t.word(at-1))
}

func (t *turn) clauseStart(at int) int {
	for !t.opens(at) {
		at--
	}
	return at
}

// ends reports a token before which a phrase may end: it is no quantity's item, or the like.
func (h *handover) ends(at int) bool {
	word := h.word(at)
	return h.breaksAt(at) || h.isTaken(at) || leadOuts.has(word) || clauseLeads.has(word) || word == "not" ||
		word != "order" && word != "for" && handoverTails.has(word) ||
		some(h.phrases, func(p hit) bool { return p.from == at })
}

// ledUpTo reports that all before a token in its clause only leads up to it, as "can I get that" does.
func (h *handover) ledUpTo(at int) bool {
	for !h.opens(at) && (h.isTaken(at-1) || handoverLeads.has(h.word(at-1))) {
		at--
	}
	return h.opens(at)
}

// meant is false in a question ("do you deliver to Elm Street?") and in talk of other times.
func (h *handover) meant(at int) bool {
	from := h.clauseStart(at)
	for i := from; i < at; i++ {
		if notNow.has(h.word(i)) && !h.isTaken(i) && !hoping.has(h.word(i+1)) {
			return false
		}
	}
	return !some(h.phrases, func(p hit) bool {
		_, requests := h.phraseAt(p.from, "request")
		return p.kind == "question" && from <= p.from && p.from <= at && !requests
	})
}

// menuNames returns the names on the menu that are said, as they are written, within a span.
func (t *turn) menuNames(s span) []retrieval.Match {
	found := keep(t.index.Spot(english.Texts(t.tokens[s.from:s.to])), func(m retrieval.Match) bool { return m.Misheard == 0 })
	for i := range found {
		found[i].Start += s.from
		found[i].End += s.from
	}
	return found
}

// inMenuName reports a token that is in the whole name of something on the menu.
func (t *turn) inMenuName(at int) bool {
	const reach = 4
	return some(t.menuNames(span{max(0, at-reach), min(len(t.tokens), at+reach)}), func(m retrieval.Match) bool {
		return m.Missing == 0 && m.Start <= at && at < m.End
	})
}

// takeMode takes out "for pickup" and "delivered". Of several, the last that is not denied stands.
func (h *handover) takeMode() {
	var chosen, denied order.IntentKind
	end := 0
	for _, p := range h.phrases {
		if p.kind != "pickup" && p.kind != "delivery" || !h.choosesMode(p) {
			continue
		}
		h.take(p.span)
		if p.from < end {
			continue
		}
		if end = p.to; h.denies(p) {
			denied = order.IntentKind(p.kind)
		} else {
			chosen = order.IntentKind(p.kind)
		}
	}
	switch {
	case chosen != "":
	case denied == order.IntentDelivery:
		chosen = order.IntentPickup
	case denied == order.IntentPickup && h.asked(order.AskPickup):
		chosen = order.IntentNo
	case denied == order.IntentPickup:
		chosen = order.IntentDelivery
	default:
		return
	}
	h.found = slices.Insert(h.found, 0, order.Intent{Kind: chosen})
}

func (h *handover) choosesMode(p hit) bool {
	if some(h.phrases, func(o hit) bool { return o.kind == "neither" && o.overlaps(p.span) }) || !h.meant(p.from) || h.inMenuName(p.to-1) {
		return false
	}
	switch p.detail {
	case "asked":
		return h.asked(order.AskHandover) && h.ledUpTo(p.from) && h.ends(p.to)
	case "before": // "Can you deliver?" is a question, and "can you deliver a pizza?" is not.
		return h.isTaken(p.from) || !h.breaksAt(p.to) && h.word(p.to) != "to" && h.ledUpTo(p.from) || h.word(p.from-1) == "please"
	case "weak":
		return h.ledUpTo(p.from) || h.isTaken(p.from) || h.ends(p.to)
	}
	return true
}

// denies reports "not delivery", "instead of pickup" and "I can't collect it".
func (h *handover) denies(p hit) bool {
	if h.word(p.from-1) == "no" && !h.breaksAt(p.from) {
		// After a yes-or-no question, the comma of "no, delivery" may have been lost.
		other := some(h.phrases, func(o hit) bool { return o.from >= p.to && (o.kind == "pickup" || o.kind == "delivery") })
		earlier := some(h.taken, func(s span) bool { return s.to < p.from })
		return other || !earlier && !h.asked(order.AskConfirm, order.AskPickup, order.AskMore, order.AskAddressRight)
	}
	for at := p.from; !h.opens(at) && !h.isTaken(at-1) && handoverLeads.has(h.word(at-1)); at-- {
		if word := h.word(at - 1); word == "not" || word == "than" || word == "from" || word == "of" && h.word(at-2) == "instead" {
			return true
		}
	}
	return false
}

// takeOwnQuestion takes out "what address do you have?" and its like.
func (h *handover) takeOwnQuestion() {
	for _, p := range h.phrases.of("own") {
		if !h.isTaken(p.from) {
			intent := saying(order.IntentAsk, h.text(p.span))
			intent.Inquiry.Topic = order.Topic("own_" + p.detail)
			h.take(p.span, intent)
		}
	}
}

func (h *handover) takeSameAddress() {
	for _, p := range h.phrases.of("same_address") {
		if (p.detail != "asked" || h.asked(order.AskAddress)) && !h.isTaken(p.to-1) && h.meant(p.from) && h.word(p.from-1) != "not" {
			if at := slices.IndexFunc(h.phrases, func(o hit) bool { return o.kind == "address" && o.to == p.from }); at >= 0 {
				p.from = h.phrases[at].from
			} else if h.word(p.from-1) == "to" || h.word(p.from-1) == "at" {
				p.from--
			}
			h.take(p.span, order.Intent{Kind: order.IntentSameAddress})
			return
		}
	}
}

// takeChange takes out "the address is wrong" and its like. It is an intent only if the turn does not give what is right.
func (h *handover) takeChange(kind order.IntentKind, givers ...order.IntentKind) {
	p, ok := h.phrases.first(string(kind))
	if !ok || !h.meant(p.from) || h.word(p.from-1) == "not" {
		return
	}
	h.take(p.span)
	if !some(h.found, func(i order.Intent) bool { return slices.Contains(givers, i.Kind) }) {
		h.found = append(h.found, order.Intent{Kind: kind})
	}
}

func (h *handover) takeUsual() {
	for _, p := range h.phrases.of("usual") {
		ends := h.ends(p.to) || slices.Contains([]string{"with", "without", "minus", "except", "plus", "for", "again"}, h.word(p.to))
		alone := h.ledUpTo(p.from) || h.ledUpTo(p.from-1) && slices.Contains([]string{"take", "me", "us"}, h.word(p.from-1)) || h.word(p.from-2) == "give"
		denied := some(h.tokens[h.clauseStart(p.from):p.from], func(tok english.Token) bool { return tok.Text == "not" })
		if ends && alone && !denied && !h.asked(order.AskChoice, order.AskWhich) && !h.isTaken(p.to-1) && h.meant(p.from) && !h.inMenuName(p.to-1) {
			h.take(span{h.clauseStart(p.from), p.to}, order.Intent{Kind: order.IntentUsual})
			return
		}
	}
}

func (h *handover) takeTexts() {
	if _, ok := h.phrases.first("other_phone"); ok && h.asked(order.AskTexts) && !some(h.tokens, func(t english.Token) bool { return t.Number > 1 }) {
		h.take(span{0, len(h.tokens)}, order.Intent{Kind: order.IntentWait}) // The number comes next.
		return
	}
	if p, ok := h.phrases.first("no_texts"); ok && (p.detail != "asked" || h.asked(order.AskTexts)) {
		p, _ = h.phraseAt(p.from, "no_texts")
		h.take(p.span, order.Intent{Kind: order.IntentNoTexts})
		return
	}
	for _, p := range h.phrases.of("texts") {
		if !h.meant(p.from) {
			continue
		}
		if next := h.word(p.to); next == "at" || next == "on" { // A number follows, and these words introduce it.
			h.found = append(h.found, order.Intent{Kind: order.IntentTexts})
		} else {
			h.take(p.span, order.Intent{Kind: order.IntentTexts})
		}
		return
	}
}

// takeStrayNumbers keeps half a postcode, or an hour that no clock has, from being read as a quantity.
func (h *handover) takeStrayNumbers() {
	all := span{0, len(h.tokens)}
	if len(h.taken) > 0 || !h.asked(order.AskAddress, order.AskPostcode, order.AskTime) {
		return
	}
	first := slices.IndexFunc(h.tokens, func(tok english.Token) bool { return tok.Number >= 0 })
	if first < 0 || first > 0 && !every(h.tokens[:first], func(tok english.Token) bool { return addressLinks.has(tok.Text) || len(tok.Raw) <= 2 }) {
		return
	}
	acts := some(cues.all(h.tokens), func(c hit) bool { return c.to > first+1 && c.to-c.from > 1 })
	if !acts && len(signals.all(h.tokens).of("phone")) == 0 && !some(h.menuNames(all), func(m retrieval.Match) bool { return h.count(m.End-1) < 0 }) {
		h.take(all, order.Intent{Kind: order.IntentUnclear})
		if h.ending == nil {
			h.endsAs(Open)
		}
	}
}

// cutTaken cuts what was taken, with the words that only led up to it or trail after it.
func (h *handover) cutTaken() {
	if len(h.taken) == 0 {
		return
	}
	for _, s := range slices.Clone(h.taken) {
		h.take(h.widened(s))
	}
	if h.isTaken(len(h.tokens)-1) && h.ending == nil {
		h.endsAs(Complete)
	}
	for at := len(h.tokens) - 1; at >= 0; at-- {
		if h.isTaken(at) {
			h.cut(span{at, at + 1})
		}
	}
}

func (h *handover) widened(s span) span {
	from := h.clauseStart(s.from)
	closes := some(cues.all(h.tokens[from:s.from]), func(c hit) bool { return cue(c.kind) == cueDone || cue(c.kind) == cueAffirm })
	if h.ledUpTo(s.from) && (!closes || h.word(s.from-1) == "be") {
		if s.from = from; conjunctions.has(h.word(from-1)) || h.word(from-1) == "actually" {
			s.from--
		}
	}
	to := s.to
	for !h.breaksAt(to) && handoverTails.has(h.word(to)) {
		to++
	}
	closes = some(cues.all(h.tokens[s.to:to]), func(c hit) bool { return cue(c.kind) == cueDone })
	if !closes && (h.breaksAt(to) || h.isTaken(to) || conjunctions.has(h.word(to))) {
		s.to = to
	} else if h.word(s.to) == "order" || h.word(s.to) == "of" {
		s.to++
	}
	return s
}

// endsAs records how finished the turn sounds, when its last words have been taken out.
func (t *turn) endsAs(c Completeness) { t.ending = &c }
