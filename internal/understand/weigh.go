package understand

import (
	"slices"

	"voiced/internal/english"
	"voiced/order"
)

// Completeness is how finished a turn's words sound, given the open question.
type Completeness uint8

// The degrees of completeness.
const (
	// Open words could be a whole turn, or the start of one.
	Open Completeness = iota
	// Complete words answer the question or make a whole order.
	Complete
	// Unfinished words cannot end a turn: "a large pizza with".
	Unfinished
	// Backchannel words only show that the caller is listening.
	Backchannel
)

// longestBackchannel is in words.
const longestBackchannel = 3

// Weigh says how finished the words sound. They may be a partial transcript.
func (p *Parser) Weigh(words string, c Context) Completeness {
	if tooLong(words) {
		return Complete
	}
	tokens := english.Tokenize(words)
	if len(tokens) == 0 {
		return Open
	}
	last := lastOf(tokens)
	switch {
	case english.Filler(last.Text):
		return Unfinished
	case len(tokens) <= longestBackchannel && every(tokens, func(t english.Token) bool { return backchannels.has(t.Text) }):
		return Backchannel
	}
	intents, r := p.parse(words, c)
	has := func(kinds ...order.IntentKind) bool {
		return some(intents, func(i order.Intent) bool { return slices.Contains(kinds, i.Kind) })
	}
	switch {
	case r == nil:
		return Complete
	case has(order.IntentPhone, order.IntentBadPhone):
		return weighPhone(intents, p.menu.Country)
	case r.trailsOff() || r.endsMidway():
		return Unfinished
	case hanging.has(last.Text) && !has(order.IntentName) && lastOf(r.chunks).is(cueOrdinary, cueExtra, cueHalf, cueDouble, cueOnly, cueEdge):
		return Unfinished
	case has(order.IntentUnclear, order.IntentOffMenu, order.IntentChat) && !has(order.IntentYes, order.IntentDone, order.IntentGoodbye):
		return Open
	case has(order.IntentNo) && c.Asked.Kind == order.AskConfirm, has(order.IntentAllergy):
		return Open // What is wrong, or another allergen, often follows.
	case has(order.IntentAsk):
		if last.Asked {
			return Complete
		}
		return Open
	}
	return Complete
}

// weighPhone waits on a North American number of seven digits, which may be the start of ten.
func weighPhone(intents []order.Intent, country string) Completeness {
	for _, i := range intents {
		digits := len(i.Words.Text)
		switch {
		case i.Kind == order.IntentBadPhone && digits <= fullLength, i.Kind == order.IntentPhone && digits == 7 && northAmerican(country):
			return Unfinished
		case i.Kind == order.IntentPhone && (!northAmerican(country) && digits <= fullLength || digits == fullLength && i.Words.Text[0] == '1'):
			return Open
		}
	}
	return Complete
}

// endsMidway reports a turn that ends in a mention with no item yet: "and two", "a large".
func (r *reader) endsMidway() bool {
	last := len(r.chunks) - 1
	describes := func(c chunk) bool {
		return c.is(cueSize, cuePraise) || c.onlyOption() || c.is(cueMenu) && c.items[0].Headless
	}
	at := last
	for describes(r.chunk(at)) {
		at--
	}
	opening, before := r.chunk(at), r.chunk(at-1)
	switch {
	case at == last && opening.is(cueNo):
		return r.understood
	case !opening.is(cueA, cueNumber):
		return false
	case before.is(cueIt, cueThem, cueTo, cueBe, cueWith, cueOn, cueThe, cueOrdinal, cueOther, cueMenu, cueAnother, cuePicked),
		opening.word == "1" && before.is(cueUnknown, cueSize):
		return false
	}
	answers := r.asked(order.AskChoice, order.AskTicket) || len(r.Mentioned) > 0 || r.replacing
	return !answers || before.is(cueAnd) && r.parts == 0
}
