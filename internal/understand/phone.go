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

var (
	repeatWords = map[string]int{"double": 2, "triple": 3, "treble": 3}
	// Words that may stand between digits.
	phoneRepairs = []string{"sorry", "no", "wait", "mean", "actually", "correction", "oops", "rather"}
	phoneLinks   = []string{"dash", "hyphen", "and", "then", "area", "code", "is", "it", "that", "i", "make", "the", "number", "percent"}
)

// takePhone takes out a phone number, with the words that introduce it.
func (t *turn) takePhone() {
	from, at := 0, 0
	if intros := signals.all(t.tokens).of("phone"); len(intros) > 0 {
		from, at = intros[0].from, intros[0].to
	} else {
		at = slices.IndexFunc(t.tokens, func(tok english.Token) bool { return spokenDigits(tok) != "" })
		if at < 0 {
			return
		}
		for at > 0 && (repeatWords[t.tokens[at-1].Text] > 0 || t.asked(order.AskPhone) && digitWords[t.tokens[at-1].Text] != "" && t.tokens[at-1].Text != "to") {
			at--
		}
		from = at
	}
	digits, end := t.readDigits(at)
	if strings.HasPrefix(digits, "0") && !t.wholeNumber(digits) && t.wholeNumber(digits[1:]) {
		digits = digits[1:] // "Oh, it's…"
	}
	counts := end < len(t.tokens) && distinctive(t.tokens[end]) && len(digits) < 3
	switch {
	case digits == "" || counts:
		return
	case t.wholeNumber(digits) && (from < at || t.asked(order.AskPhone) || t.asked(order.AskConfirm, order.AskChange, order.AskName) && end-at > 1):
		t.found = append(t.found, saying(order.IntentPhone, digits))
	case from < at || t.asked(order.AskPhone):
		t.found = append(t.found, saying(order.IntentBadPhone, digits))
	default:
		return
	}
	for from > 0 && slices.Contains(phoneLinks, t.tokens[from-1].Text) {
		from--
	}
	t.cut(span{from, end})
}

// spokenDigits returns a token's digits as they were written, or as they were said: "twenty one hundred" is 2100.
func spokenDigits(tok english.Token) string {
	if tok.Raw == "" {
		return "" // The minutes of a time, which its hours hold.
	}
	written := strings.Map(func(r rune) rune {
		if r < '0' || r > '9' {
			return -1
		}
		return r
	}, tok.Raw)
	if written == "" && tok.Number >= 0 {
		if hundreds, rest, ok := strings.Cut(strings.ToLower(tok.Raw), "hundred "); ok && !strings.Contains(hundreds, "thousand") && tok.Number%100 < 10 {
			// "Eight hundred five…" goes on with a new digit.
			n, _ := english.NumberWord(rest)
			return strconv.Itoa(tok.Number-n) + strconv.Itoa(n)
		}
		return tok.Text
	}
	return written
}

// readDigits reads digits in any grouping. Those after "sorry" replace as many before it, or all.
func (t *turn) readDigits(at int) (digits string, end int) {
	var runs []string
	run, times := "", 1
	for end = at; at < len(t.tokens); at++ {
		tok := t.tokens[at]
		next := spokenDigits(tok)
		if next == "" && (at+1 < len(t.tokens) && (spokenDigits(t.tokens[at+1]) != "" || digitWords[t.tokens[at+1].Text] != "" || repeatWords[t.tokens[at+1].Text] > 0) || !t.wholeNumber(run)) {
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
		case slices.Contains(phoneRepairs, tok.Text):
			if run != "" {
				runs, run = append(runs, run), ""
			}
		case !slices.Contains(phoneLinks, tok.Text) || t.wholeNumber(run) && len(run) > 7:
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
