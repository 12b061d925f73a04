package understand

import (
	"slices"
	"strings"

	"voiced/internal/english"
	"voiced/menu"
	"voiced/order"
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
}

func (t *turn) spelled(s span) (code string) {
	for i, token := range t.tokens[s.from:s.to] {
		switch {
		case i > 0 && token.Pause != english.NoPause:
			return ""
		case i > 0 && (token.Text == "oh" || token.Text == "o"):
			code += "0"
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
	ends := s.to == len(t.tokens) || t.tokens[s.to].Pause != english.NoPause || t.word(s.to) == "and" || t.word(s.to) == "please"
	choosing := t.Asked.Kind == order.AskChoice || t.Asked.Kind == order.AskWhich
	switch {
	case s.to-s.from == 1:
		return before == "the" && ends && !choosing && first.Number > 1
	case before == "number" && first.Number >= 0:
		return ends && first.Number < 10 && (s.to-s.from == 3 || t.tokens[s.to-1].Number >= 10)
	case first.Number >= 0:
		return t.tokens[s.from+1].Joined && ends
	case before == "number":
		return false
	}
	return first.Text != "a" || t.tokens[s.from+1].Joined || before == "the" || before == "an" || before != "" && t.tokens[s.from-1].Number > 0 || ends && !choosing
}
