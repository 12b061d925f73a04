package understand

import (
	"slices"
	"strings"

	"voiced/internal/english"
	"voiced/menu"
	"voiced/order"
	"voiced/retrieval"
)

// menuCodes gives the words of each alias such as "number A12", under its letters and digits: "a12".
func menuCodes(m *menu.Menu) map[string][]english.Token {
	codes := map[string][]english.Token{}
	for _, item := range m.Items {
		for _, alias := range item.Aliases {
			code, ok := strings.CutPrefix(strings.ToLower(alias), "number ")
			if ok && strings.ContainsAny(code, "0123456789") && !strings.Contains(code, " ") {
				codes[code] = english.Tokenize(alias)
			}
		}
	}
	return codes
}

// unknownCode stands in the turn for a menu number that the menu lacks. No speech has it.
const unknownCode = "#"

// mendCodes reads "an A12", "the 23" and "number one oh one" as the menu's numbers.
func (t *turn) mendCodes() {
	for at := 0; len(t.codes) > 0 && at < len(t.tokens); at++ {
		for end := min(at+3, len(t.tokens)); end > at; end-- {
			alias := slices.Clone(t.codes[t.spelled(span{at, end})])
			if alias == nil || !t.meansCode(span{at, end}) {
				continue
			}
			if at > 0 && t.word(at-1) == "number" {
				at--
			}
			alias[0].Pause = t.tokens[at].Pause
			for i := range alias {
				alias[i].Asked = t.tokens[at].Asked
			}
			t.tokens = slices.Replace(t.tokens, at, end, alias...)
			at += len(alias) - 1
			break
		}
	}
	for at := 0; len(t.codes) > 0 && at < len(t.tokens) && !t.asked(order.AskPhone, order.AskTicket, order.AskName); at++ {
		if s, ok := t.unknownCodeAt(at); ok {
			// As one word that no name has, it cannot be read as a shorter number and a quantity.
			word := t.tokens[at]
			word.Text, word.Raw = unknownCode, t.text(s)
			t.tokens = slices.Replace(t.tokens, s.from, s.to, word)
		}
	}
}

// unknownCodeAt finds "number 45", "number one oh five" or "A9", if the menu has no such number.
func (t *turn) unknownCodeAt(at int) (span, bool) {
	from := at
	if t.word(at) == "number" {
		from++
	}
	to := from
	if from+1 < len(t.tokens) && len(t.word(from)) == 1 && t.count(from) < 0 && (t.joinedAt(from+1) && t.word(from) != "x" || from > at && t.word(from) != "a") {
		to++
	}
	if t.count(to) < 0 || to == at || t.joinedAt(at) || t.word(at-1) == "number" {
		return span{}, false
	}
	end := to + 1
	for t.count(to) < 10 && !t.breaksAt(end) && (t.count(end) >= 0 || t.word(end) == "oh") {
		end++
	}
	if to++; t.endsCode(end) && t.count(end-1) >= 0 {
		to = end
	}
	if t.joinedAt(to) && len(t.word(to)) == 1 {
		to++
	}
	code := t.spelled(span{from, to})
	named := some(t.menuNames(span{at, min(to+longestName, len(t.tokens))}), func(m retrieval.Match) bool { return m.Start == at && m.End >= to && m.Missing == 0 })
	return span{at, to}, code != "" && t.codes[code] == nil && !named
}

func (t *turn) endsCode(at int) bool {
	return t.breaksAt(at) || t.word(at) == "and" || t.word(at) == "please"
}

func (t *turn) spelled(s span) (code string) {
	for i, token := range t.tokens[s.from:s.to] {
		switch {
		case i > 0 && token.Pause != english.NoPause:
			return ""
		case i > 0 && (token.Text == "oh" || token.Text == "o"):
			code += "0"
		case strings.EqualFold(token.Raw, "n"): // The tokens have it as "and".
			code += "n"
		default:
			code += token.Text
		}
	}
	return code
}

// meansCode tells a code from a count or a size, as in "a 12 inch pizza".
func (t *turn) meansCode(s span) bool {
	first, before := t.tokens[s.from], ""
	if s.from > 0 && first.Pause == english.NoPause {
		before = t.word(s.from - 1)
	}
	ends := t.endsCode(s.to)
	choosing := t.Asked.Kind == order.AskChoice || t.Asked.Kind == order.AskWhich
	switch {
	case s.to-s.from == 1:
		// No quantity is as high as these, so they need no article.
		high := first.Number > order.MaxQuantity && !first.Money && t.asked(order.AskOrder, order.AskMore) &&
			(before == "" || beforeQuantity.has(before) || t.count(s.from-1) > 0 && (t.word(s.from-2) != "number" || t.count(s.from-1) >= 10))
		return (high || articles.has(before)) && (ends || t.word(s.to) == "with" || t.word(s.to) == "no") && !choosing && first.Number > 1
	case before == "number" && first.Number >= 0:
		return ends && first.Number < 10 && t.tokens[s.to-1].Number >= 0 || s.to-s.from == 2 && t.joinedAt(s.to-1)
	case first.Number >= 0:
		return t.tokens[s.from+1].Joined && ends
	case before == "number":
		return false
	}
	return first.Text != "a" || t.tokens[s.from+1].Joined || before == "the" || before == "an" || before != "" && t.tokens[s.from-1].Number > 0 || ends && !choosing
}
