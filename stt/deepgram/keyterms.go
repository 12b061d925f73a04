package deepgram

import (
	"net/url"
	"strings"
	"unicode"
	"unicode/utf8"
)

// The vendor refuses a connection that passes these.
const (
	maxTokens   = 500
	maxKeywords = 100
)

// addKeyTerms adds as many terms as fit after those that the endpoint names.
func addKeyTerms(query url.Values, terms []string) {
	name, cost, room := "keyterm", tokens, maxTokens
	if takesKeywords(query.Get("model")) {
		name, cost, room = "keywords", func(string) int { return 1 }, maxKeywords
	}
	seen := map[string]bool{"": true}
	for _, term := range query[name] {
		seen[strings.ToLower(term)] = true
		room -= cost(term)
	}
	for _, term := range terms {
		// A comma would read as a list, and a colon as a weight.
		term = strings.Join(strings.FieldsFunc(term, func(r rune) bool {
			return r == ',' || r == ':' || unicode.IsSpace(r) || unicode.IsControl(r)
		}), " ")
		key := strings.ToLower(term)
		if n := cost(term); !seen[key] && n <= room {
			seen[key] = true
			room -= n
			query.Add(name, term)
		}
	}
}

func takesKeywords(model string) bool {
	for _, old := range []string{"nova-2", "nova-general", "nova-phonecall", "enhanced", "base"} {
		if strings.HasPrefix(model, old) {
			return true
		}
	}
	return model == "nova"
}

// tokens errs on the high side, since the vendor's tokeniser is not published:
// one for every three letters of a word, and one for each byte of anything else.
func tokens(term string) int {
	n, letters := 0, 0
	for _, r := range term {
		switch {
		case r < utf8.RuneSelf && unicode.IsLetter(r):
			if letters%3 == 0 {
				n++
			}
			letters++
		case r == ' ':
			letters = 0
		default:
			n += utf8.RuneLen(r)
			letters = 0
		}
	}
	return n
}
