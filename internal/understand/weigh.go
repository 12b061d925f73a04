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
	// Unplaced words end as an order does, but name something that the parser cannot place.
	Unplaced
)

// longestBackchannel is in words.
const longestBackchannel = 3

// WeighAndParse is Parse, and also says how finished the words sound. They may be a partial transcript.
func (p *Parser) WeighAndParse(words string, c Context) (Completeness, []order.Intent) {
	if tooLong(words) {
		return Complete, p.Parse(words, c)
	}
	tokens := english.Tokenize(words)
	if len(tokens) == 0 {
		return Open, p.Parse(words, c)
	}
	intents, r := p.parse(words, c)
	return p.weigh(tokens, intents, r), intents
}

func (p *Parser) weigh(tokens []english.Token, intents []order.Intent, r *reader) Completeness {
	last := lastOf(tokens)
	switch {
	case english.Filler(last.Text):
		return Unfinished
	case len(tokens) <= longestBackchannel && every(tokens, func(t english.Token) bool { return backchannels.has(t.Text) }):
		return Backchannel
	}
	has := func(kinds ...order.IntentKind) bool {
		return some(intents, func(i order.Intent) bool { return slices.Contains(kinds, i.Kind) })
	}
	switch {
	case r != nil && r.ending != nil:
		return *r.ending
	case cutOff(tokens):
		return Unfinished
	case r == nil:
		return Complete
	case has(order.IntentPhone, order.IntentBadPhone):
		return weighPhone(intents, p.menu.Country)
	case r.trailsOff() || r.endsMidway():
		return Unfinished
	case hanging.has(last.Text) && !has(order.IntentName) && lastOf(r.chunks).is(cueOrdinary, cueExtra, cueDouble, cueOnly, cueEdge),
		lastOf(r.chunks).is(cueHalf) && has(order.IntentUnclear):
		return Unfinished
	case has(order.IntentUnclear, order.IntentOffMenu, order.IntentChat) && !has(order.IntentYes, order.IntentDone, order.IntentGoodbye):
		if len(tokens) > longestBackchannel && has(order.IntentUnclear, order.IntentOffMenu) {
			return Unplaced
		}
		return Open
	case has(order.IntentNo) && r.asked(order.AskConfirm, order.AskAddressRight, order.AskLater), has(order.IntentAllergy):
		return Open // What is wrong, or another allergen, often follows.
	case has(order.IntentAsk):
		if last.Asked || len(tokens) > 3 && some(intents, func(i order.Intent) bool { return len(i.Inquiry.SKUs) > 0 }) {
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
	if r.chunk(last).is(cueNo) {
		return r.understood || len(r.chunks) > 1 && r.chunk(last-1).is(cueNumber, cueMenu)
	}
	at, sized := last, true
	for c := r.chunk(at); c.is(cueSize, cuePraise) || c.onlyOption() || c.is(cueMenu) && c.items[0].Headless; c = r.chunk(at) {
		sized = sized && c.isSize()
		at--
	}
	opening, before := r.chunk(at), r.chunk(at-1)
	switch {
	case r.asked(order.AskChoice, order.AskTicket) || len(r.Mentioned) > 0 || r.replacing: // These words are the answer.
		return opening.is(cueA, cueNumber) && before.is(cueAnd) && r.parts == 0
	case opening.is(cueWant, cueEdge):
		return at < last && len(r.Cart) == 0 && !some(r.chunks, chunk.wholeItem)
	case !opening.is(cueA, cueNumber), before.is(cueIt, cueThem, cueTo, cueBe, cueOn, cueThe, cueOrdinal, cueOther, cueAnother, cuePicked):
		return false
	case opening.word == "1" && at == last && (before.is(cueUnknown, cueSize) || before.onlyOption() || r.chunk(at-2).is(cueThe)): // "The spicy one."
		return false
	case r.parts > 0 && at < last: // "One small and one large" ends when none are left.
		return r.pool != nil
	}
	return sized || !before.is(cueWith, cueWithout)
}

// cutOff reports a last word that ends no sentence, whatever the sentence is about.
func cutOff(tokens []english.Token) bool {
	words := english.Texts(tokens)
	last, before := lastOf(words), lastOf(words[:len(words)-1])
	switch {
	case last == "a" || last == "i": // But not a letter of a name.
		return len(tokens) == 1 || !isLetter(tokens[len(tokens)-2])
	case last == "order": // But not "cancel my order".
		return before == "i" || before == "please" || before == "to" && !some(words, gapWords.has)
	case last == "on" || last == "in": // But not "hold on" or "what does it come in".
		return (before == "easy" || !english.Ordinary(before)) && !lastOf(tokens).Asked
	case transitives.has(last): // But not "what do you have" or "that's all I need".
		return !some(words[max(0, len(words)-longestMention/2):], gapWords.has)
	}
	return openers.has(last)
}
