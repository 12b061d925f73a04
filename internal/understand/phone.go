package understand

import (
	"slices"
	"strconv"
	"strings"

	"github.com/nyaruka/phonenumbers"

	"voiced/internal/english"
	"voiced/order"
)

// digitWords are what a recogniser writes for a digit among other digits.
var digitWords = map[string]string{
	"oh": "0", "o": "0", "nought": "0", "naught": "0", "won": "1", "to": "2", "too": "2", "tree": "3", "free": "3",
	"for": "4", "fore": "4", "sex": "6", "ate": "8", "niner": "9",
}

var repeatWords = map[string]int{"double": 2, "triple": 3, "treble": 3}

// takePhone takes out a phone number, with the words that introduce it.
func (t *turn) takePhone() {
	s, introduced := t.phoneStart()
	if s.to < 0 {
		return
	}
	digits, end := t.readDigits(s.to)
	if strings.HasPrefix(digits, "0") && !t.wholeNumber(digits) && t.wholeNumber(digits[1:]) {
		digits = digits[1:] // "Oh, two…"
	}
	expected := introduced || t.asked(order.AskPhone)
	corrects := t.asked(order.AskConfirm, order.AskChange, order.AskName, order.AskTexts) && end-s.to > 1
	switch {
	case digits == "", len(digits) < 3 && end < len(t.tokens) && distinctive(t.tokens[end]): // A quantity.
		return
	case t.wholeNumber(digits) && (expected || corrects):
		t.found = append(t.found, saying(order.IntentPhone, digits))
	case expected:
		t.found = append(t.found, saying(order.IntentBadPhone, digits))
	default:
		return
	}
	for digitLinks.has(t.word(s.from - 1)) {
		s.from--
	}
	t.cut(span{s.from, end})
}

// phoneStart returns the words that introduce a number, or an empty span at the first digit, or one at -1.
func (t *turn) phoneStart() (s span, introduced bool) {
	if intros := signals.all(t.tokens).of("phone"); len(intros) > 0 {
		return intros[0].span, true
	}
	at := slices.IndexFunc(t.tokens, func(tok english.Token) bool { return spokenDigits(tok) != "" })
	for at > 0 && t.mayBeDigit(at-1) && t.word(at-1) != "to" && (t.asked(order.AskPhone) || repeatWords[t.word(at-1)] > 0) {
		at--
	}
	return span{at, at}, false
}

func (t *turn) mayBeDigit(at int) bool {
	return at < len(t.tokens) && (spokenDigits(t.tokens[at]) != "" || digitWords[t.word(at)] != "" || repeatWords[t.word(at)] > 0)
}

// spokenDigits returns a token's digits as they were written, or as they were said: "twenty one hundred" is 2100.
func spokenDigits(tok english.Token) string {
	written := string(keep([]byte(tok.Raw), func(c byte) bool { return '0' <= c && c <= '9' }))
	if written != "" || tok.Number < 0 || tok.Raw == "" { // The minutes of a time have no Raw: its hours hold them.
		return written
	}
	// "Eight hundred five…" goes on with a new digit.
	if unit := tok.Number % 100; tok.Number > 100 && tok.Number < 1000 && 0 < unit && unit < 10 {
		return strconv.Itoa(tok.Number-unit) + strconv.Itoa(unit)
	}
	return tok.Text
}

// readDigits reads digits in any grouping. Those after "sorry" replace as many before it, or all.
func (t *turn) readDigits(at int) (digits string, end int) {
	var runs []string
	run, times := "", 1
	for end = at; at < len(t.tokens); at++ {
		tok := t.tokens[at]
		next := spokenDigits(tok)
		if next == "" && (t.mayBeDigit(at+1) || !t.wholeNumber(run)) {
			next = digitWords[tok.Text]
		}
		switch {
		case next != "":
			run += strings.Repeat(next[:1], times-1) + next
			times, end = 1, at+1
		case tok.Raw == "":
			end = at + 1
		case repeatWords[tok.Text] > 0:
			times = repeatWords[tok.Text]
		case repairs.has(tok.Text):
			if run != "" {
				runs, run = append(runs, run), ""
			}
		case !digitLinks.has(tok.Text) || t.wholeNumber(run) && len(run) > 7:
			at = len(t.tokens)
		}
	}
	for _, again := range append(runs, run) {
		digits = t.corrected(digits, again)
	}
	return t.onceOnly(digits), end
}

func (t *turn) corrected(digits, again string) string {
	switch {
	case again == "":
		return digits
	case len(again) >= len(digits) && (t.wholeNumber(again) && len(again) > 7 || len(digits) < 3 || len(again) == len(digits)):
		return again
	case t.wholeNumber(digits) && len(again) < len(digits):
		return digits[:len(digits)-len(again)] + again
	}
	// The caller went back some way, and on from there to the end.
	if keep := fullLength - len(again); keep >= 0 && keep < len(digits) {
		return digits[:keep] + again
	}
	return digits[:max(0, len(digits)-len(again))] + again
}

// onceOnly drops the second saying of a number that was said twice.
func (t *turn) onceOnly(digits string) string {
	if half := digits[:len(digits)/2]; digits == half+half && t.wholeNumber(half) {
		return half
	}
	return digits
}

// fullLength is that of a number with its area code, in most countries.
const fullLength = 10

// wholeNumber reports digits that are as many as a number has in the menu's country.
func (t *turn) wholeNumber(digits string) bool {
	if len(digits) < 6 || len(digits) > 15 {
		return false
	}
	if northAmerican(t.menu.Country) {
		return len(digits) == 7 || len(digits) == 10 || len(digits) == 11 && digits[0] == '1'
	}
	number, err := phonenumbers.Parse(digits, t.menu.Country)
	return err == nil && phonenumbers.IsPossibleNumberWithReason(number) == phonenumbers.IS_POSSIBLE
}

func northAmerican(country string) bool { return phonenumbers.GetCountryCodeForRegion(country) == 1 }
