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

var (
	backchannels = []string{"uhhuh", "okay", "right", "alright", "mm", "mmm", "hmm", "hm", "gotcha"}
	// hanging words cannot end a sentence.
	hanging = []string{"i", "we", "my", "can", "could", "would", "will", "am", "let", "do", "does", "just", "also", "so", "because", "if", "under", "at", "extra", "half", "double", "not", "oh", "well", "like"}
)

// Weigh says how finished the words sound. They may be a partial transcript.
func (p *Parser) Weigh(words string, c Context) Completeness {
	if tooLong(words) {
		return Complete
	}
	tokens := english.Tokenize(words)
	if len(tokens) == 0 {
		return Open
	}
	if len(tokens) <= 2 && !slices.ContainsFunc(tokens, func(t english.Token) bool { return !slices.Contains(backchannels, t.Text) }) && !english.Filler(tokens[len(tokens)-1].Text) {
		return Backchannel
	}
	last := tokens[len(tokens)-1].Text
	if english.Filler(last) {
		return Unfinished
	}
	intents, r := p.parse(words, c)
	has := func(kinds ...order.IntentKind) bool {
		return slices.ContainsFunc(intents, func(i order.Intent) bool { return slices.Contains(kinds, i.Kind) })
	}
	switch {
	case r == nil:
		return Complete
	case has(order.IntentPhone, order.IntentBadPhone):
		return weighPhone(intents, p.menu.Country)
	case r.trailsOff(), r.endsMidway(), slices.Contains(hanging, last) && r.chunk(len(r.chunks)-1).is(cueOrdinary, cueExtra, cueHalf, cueDouble, cueOnly, cueEdge) && !has(order.IntentName):
		return Unfinished
	case has(order.IntentUnclear, order.IntentOffMenu, order.IntentChat) && !has(order.IntentYes, order.IntentDone, order.IntentGoodbye):
		return Open
	case has(order.IntentNo) && c.Asked.Kind == order.AskConfirm, has(order.IntentAllergy):
		return Open // What is wrong, or another allergen, often follows.
	case has(order.IntentAsk):
		if tokens[len(tokens)-1].Asked {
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
	at := len(r.chunks) - 1
	for r.chunk(at).is(cueSize, cuePraise) || r.chunk(at).is(cueMenu) && (len(r.chunk(at).items) == 0 || !r.chunk(at).items[0].whole() && r.chunk(at).items[0].Headless) {
		at--
	}
	opening, before := r.chunk(at), r.chunk(at-1)
	if at == len(r.chunks)-1 && opening.is(cueNo) {
		return r.understood
	}
	if !opening.is(cueA, cueNumber) || before.is(cueIt, cueThem, cueTo, cueBe, cueWith, cueOn, cueThe, cueOrdinal, cueOther, cueMenu, cueAnother, cuePicked) {
		return false
	}
	answers := r.asked(order.AskChoice) || len(r.Mentioned) > 0 || r.replacing
	return !answers || before.is(cueAnd) && r.parts == 0
}
