package understand

import (
	"strings"

	"voiced/internal/english"
	"voiced/order"
)

// postcodeShapes are the forms of a postcode: A is a letter and 9 a digit.
// They are British, Canadian, American, and those of most other countries.
var postcodeShapes = []string{"AA9A 9AA", "AA99 9AA", "A9A 9AA", "A99 9AA", "AA9 9AA", "A9 9AA", "A9A 9A9", "99999-9999", "99999", "9999"}

// letterWords are what a recogniser writes for a spoken letter, and the NATO alphabet.
var letterWords = func() map[string]byte {
	all := map[string]byte{}
	for i, words := range []string{
		"ay alpha alfa", "be bee bravo", "see sea cee charlie", "dee delta", "ee echo", "ef eff foxtrot", "gee golf", "aitch haitch hotel",
		"eye india", "jay juliet", "kay kilo", "el ell lima", "em mike", "en november", "oh oscar", "pee pea papa", "cue queue quebec",
		"are ar romeo", "es ess sierra", "tee tea tango", "you uniform", "vee victor", "whiskey whisky", "ex xray", "why yankee", "zed zee zulu",
	} {
		for word := range strings.FieldsSeq(words) {
			all[word] = 'A' + byte(i)
		}
	}
	return all
}()

// symbol is one character of a postcode. "Oh" is both a letter and a digit.
type symbol struct {
	letter, digit byte
	// end is the token after it, or 0 if its token holds more symbols.
	end int
	// splits marks the 6 of "sixty six", which may have been "sixty, six".
	splits bool
}

// symbolsAt reads letters and digits, however they are spelled out.
func (t *turn) symbolsAt(at int) []symbol {
	const most = 10
	var all []symbol
	for times := 1; at < len(t.tokens) && len(all) < most; at++ {
		tok, word := t.tokens[at], strings.ToLower(t.tokens[at].Raw)
		var these []symbol
		switch {
		case word == "double" && t.word(at+1) == "you":
			these, at = []symbol{{letter: 'W'}}, at+1
		case repeatWords[word] > 0:
			times = repeatWords[word]
			continue
		case len(all) > 0 && (word == "dash" || word == "hyphen" || word == "space" || t.contracted(at)):
			all[len(all)-1].end = at + 1
			continue
		case len(all) > 0 && t.exampleEnd(at) > at:
			at = t.exampleEnd(at) - 1
			all[len(all)-1].end = at + 1
			continue
		case tok.Number >= 0 || ordinals[tok.Text] > 0 && tok.Raw[0] <= '9':
			these = symbolsOf(writtenOrSaid(tok))
			if n := len(these); n == 2 && strings.Contains(tok.Raw, " ") {
				these[0].splits = true
			}
		case letterWords[word] != 0 || digitWords[word] != "" && len(word) > 1:
			these = []symbol{{letter: letterWords[word], digit: (digitWords[word] + "\x00")[0]}}
			if word == "ee" || word == "ay" && tok.Joined || word == "en" && tok.Raw == "EN" || tok.Joined || t.joinedAt(at+1) {
				these = symbolsOf(word)
			}
		case len(word) == 1, len(word) == 2 && (tok.Joined || t.joinedAt(at+1) || tok.Raw == strings.ToUpper(word) || !english.Ordinary(tok.Text)), word == "o k":
			these = symbolsOf(word)
		}
		if len(these) == 0 {
			break
		}
		for ; times > 1; times-- {
			all = append(all, these[0])
		}
		all = append(all, these...)
		all[len(all)-1].end = at + 1
	}
	return all
}

// exampleEnd passes over the "as in Sam" or "for Sam" after a letter.
func (t *turn) exampleEnd(at int) int {
	switch {
	case !isLetter(t.tokens[at-1]) || at+1 >= len(t.tokens):
	case t.word(at) == "as" && t.word(at+1) == "in" && at+2 < len(t.tokens):
		return at + 3
	case t.word(at) == "for" && len(t.word(at+1)) > 2 && t.word(at + 1)[0] == t.tokens[at-1].Raw[0]|0x20:
		return at + 2
	}
	return at
}

func (t *turn) joinedAt(at int) bool { return at < len(t.tokens) && t.tokens[at].Joined }

// contracted reports the second token of one written word, such as "I'd".
func (t *turn) contracted(at int) bool {
	return at > 0 && t.tokens[at].Raw == t.tokens[at-1].Raw && t.tokens[at].Text != t.tokens[at-1].Text
}

// writtenOrSaid gives a number as it was written, with its leading zeros, or else in digits.
func writtenOrSaid(tok english.Token) string {
	if tok.Raw != "" && tok.Raw[0] <= '9' {
		return strings.ReplaceAll(tok.Raw, ",", "")
	}
	return tok.Text
}

func symbolsOf(text string) []symbol {
	var all []symbol
	for _, c := range []byte(strings.ToUpper(text)) {
		switch {
		case c == 'O' || c == '0':
			all = append(all, symbol{letter: 'O', digit: '0'})
		case 'A' <= c && c <= 'Z':
			all = append(all, symbol{letter: c})
		case '0' <= c && c <= '9':
			all = append(all, symbol{digit: c})
		case c != ' ':
			return nil
		}
	}
	return all
}

// fill writes symbols in a shape, as far as they fit it, and says how many did.
func fill(shape string, symbols []symbol) (code string, used int) {
	text := []byte(shape)
	for i, c := range text {
		switch {
		case c != 'A' && c != '9':
			continue
		case used < len(symbols) && c == 'A' && symbols[used].letter != 0:
			text[i] = symbols[used].letter
		case used < len(symbols) && c == '9' && symbols[used].digit != 0:
			text[i] = symbols[used].digit
		default:
			return "", used
		}
		used++
	}
	return string(text), used
}

// postcodeAt reads a whole postcode. Without one, begun says that the turn ends partway through one.
func (t *turn) postcodeAt(at int) (code string, end int, begun bool) {
	symbols := t.symbolsAt(at)
	zip := t.menu.Country == "US" && t.menu.Currency == "USD"
	for _, shape := range postcodeShapes {
		if zip && shape == "9999" {
			break
		}
		code, used := fill(shape, symbols)
		if code == "" {
			begun = begun || used > 0 && used == len(symbols) && lastOf(symbols).end == len(t.tokens)
			continue
		}
		end := symbols[used-1].end
		runsOn := shape[0] == '9' && !t.breaksAt(end) && t.count(end) >= 0 && (t.breaksAt(end+1) || t.mayBeDigit(end+1))
		// "Oh, six oh…" opens with no digit, and no postcode opens with the letter O and a zero.
		if end > 0 && !runsOn && !strings.HasPrefix(code, "O0") && !strings.HasPrefix(code, "OO") {
			return code, end, false
		}
	}
	for i, s := range symbols {
		if s.splits && zip {
			split := append(append(symbols[:i+1:i+1], symbol{digit: '0'}), symbols[i+1:]...)
			if code, used := fill("99999", split); code != "" && used == len(split) && t.tokens[lastOf(split).end-1].Number >= 10 {
				return code, lastOf(split).end, false
			}
		}
	}
	return "", at, begun
}

// takeLonePostcode takes a turn that is only a postcode, though none was asked for. It does not turn a pickup into a delivery.
func (h *handover) takeLonePostcode() {
	const shortest, longest = 5, 8 // More digits may be a phone number.
	at := 0
	for addressLinks.has(h.word(at)) && h.word(at) != "number" {
		at++
	}
	if len(h.taken) > 0 || h.count(at) < 0 && !h.joinedAt(at+1) || h.asked(order.AskPhone, order.AskTicket, order.AskName, order.AskTexts) {
		return
	}
	code, end, _ := h.postcodeAt(at)
	if len(code) < shortest || len(code) > longest || !every(h.tokens[end:], func(tok english.Token) bool { return addressLinks.has(tok.Text) }) {
		return
	}
	kind := order.IntentUnclear
	if h.delivers() || h.asked(order.AskPickup, order.AskAddress) {
		kind = order.IntentPostcode
	}
	h.take(span{0, len(h.tokens)}, saying(kind, code))
}
