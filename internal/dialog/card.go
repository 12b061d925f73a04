package dialog

import (
	"regexp"
	"slices"
	"strings"

	"voiced/internal/understand"
	"voiced/order"
)

const (
	numberWord = `(?:\d+|\b(?:zero|oh|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|(?:thir|four|fif|six|seven|eigh|nine)teen|` +
		`(?:twen|thir|for|fif|six|seven|eigh|nine)ty|hundred|thousand|double|triple)\b)`
	// A recogniser writes some digits as other words, and a caller hesitates between groups.
	numberGap = `(?:[\s,.:$/-]|\b(?:um|uh|dash|then|to|too|for|won|ate|o)\b)*`

	// A card has 13 to 19 digits, and a phone number up to 15. Past 14 it is
	// taken for a card even when a phone number was asked for.
	cardDigits, phoneDigits = 13, 14
	// Once a card has been mentioned, its groups and its code go as well.
	groupDigits = 3
	// cardTurns is for how many turns after that.
	cardTurns = 5
)

var (
	numberRun   = regexp.MustCompile(`(?i)` + numberWord + `(?:` + numberGap + numberWord + `)*`)
	numberPart  = regexp.MustCompile(`(?i)` + numberWord)
	cardMention = regexp.MustCompile(`(?i)\b(card|visa|master ?card|amex|american express|cvv|cvc|security code|expir\w+)\b`)
)

// wantsDigits reports a question whose answer has long numbers in it.
func wantsDigits(asked order.QuestionKind) bool {
	return asked == order.AskPhone || asked == order.AskAddress || asked == order.AskPostcode || asked == order.AskAddressRight
}

// withoutCard takes card numbers out of a turn, before anything parses, stores
// or forwards it. wary is for a caller who has just spoken of a card.
func withoutCard(words string, askedDigits, wary bool) (kept string, removed bool) {
	limit := cardDigits
	switch mentioned := cardMention.MatchString(words); {
	case askedDigits && !mentioned:
		limit = phoneDigits + 1
	case wary || mentioned:
		limit = groupDigits
	}
	for _, at := range slices.Backward(numberRun.FindAllStringIndex(words, -1)) {
		digits, rest := countDigits(words[at[0]:at[1]]), words[at[1]:]
		counts := digits == groupDigits && strings.HasPrefix(rest, " ") // "two twelve piece wings"
		if digits >= limit && !counts {
			words, removed = words[:at[0]]+rest, true
		}
	}
	return words, removed
}

func countDigits(run string) (n int) {
	afterTens := false
	for _, part := range numberPart.FindAllString(strings.ToLower(run), -1) {
		tens := strings.HasSuffix(part, "ty")
		switch {
		case part[0] <= '9':
			n += len(part)
		case tens, strings.HasSuffix(part, "teen"), slices.Contains([]string{"ten", "eleven", "twelve", "hundred", "thousand", "triple"}, part):
			n += 2
		case !afterTens: // "forty two" is two digits
			n++
		}
		afterTens = tens
	}
	return n
}

// hearCard reports whether a turn holds a card number, and if so returns it
// without the number. None of it goes to a model, and a yes in it is no consent.
func (d *Dialog) hearCard(h understand.Hearing, keys string) (understand.Hearing, bool) {
	kept, card := withoutCard(h.Words+keys, wantsDigits(h.Context.Asked.Kind), d.wary.Load() > 0)
	d.wary.Add(-1)
	if card || cardMention.MatchString(h.Words) {
		d.wary.Store(cardTurns)
	}
	if !card {
		return h, false
	}
	h.Words = strings.TrimSpace(kept + " [number withheld]")
	h.Intents = append(slices.DeleteFunc(d.cfg.Agent.parser.Parse(kept, h.Context), func(i order.Intent) bool {
		return i.Kind != order.IntentEdit && i.Kind != order.IntentClarify && i.Kind != order.IntentAllergy && i.Kind != order.IntentPerson
	}), order.Intent{Kind: order.IntentCard})
	return h, true
}
