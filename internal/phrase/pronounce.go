package phrase

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"voiced/menu"
)

// Pronouncer respells a menu's names as their owner wants them said. Only what
// goes to the voice passes through it: tickets and transcripts keep the spelling.
type Pronouncer struct {
	// byWord lists names under their first word, the longest first.
	byWord map[string][]respelling
}

type respelling struct{ written, said string }

// NewPronouncer reads the pronunciations of a menu.
func NewPronouncer(m *menu.Menu) *Pronouncer {
	p := &Pronouncer{map[string][]respelling{}}
	p.add(m.Name, m.Pronunciation)
	for _, item := range m.Items {
		p.add(printedOnly.ReplaceAllString(item.Name, "$1"), printedOnly.ReplaceAllString(item.Pronunciation, "$1"))
	}
	for _, g := range m.Groups {
		for _, o := range g.Options {
			p.add(o.Name, o.Pronunciation)
		}
	}
	for _, names := range p.byWord {
		slices.SortStableFunc(names, func(a, b respelling) int { return len(b.written) - len(a.written) })
	}
	return p
}

func (p *Pronouncer) add(written, said string) {
	if written == "" || said == "" {
		return
	}
	for _, r := range []respelling{{written, said}, {plural(written), plural(said)}} {
		key := strings.ToLower(firstWord(r.written))
		p.byWord[key] = append(p.byWord[key], r)
	}
}

// Pronounce respells each whole name in a text, in the singular or the plural and in any letter case.
func (p *Pronouncer) Pronounce(text string) string {
	if len(p.byWord) == 0 {
		return text
	}
	var out strings.Builder
	for text != "" {
		next := respelling{firstWord(text), firstWord(text)}
		names := p.byWord[strings.ToLower(next.written)]
		if i := slices.IndexFunc(names, func(r respelling) bool { return beginsWithName(text, r.written) }); i >= 0 {
			next = names[i]
		}
		out.WriteString(next.said)
		text = text[len(next.written):]
	}
	return out.String()
}

func beginsWithName(text, name string) bool {
	if len(text) < len(name) || !strings.EqualFold(text[:len(name)], name) {
		return false
	}
	after, _ := utf8.DecodeRuneInString(text[len(name):])
	return !inWord(after)
}

func inWord(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) }

// firstWord is the letters and digits that a text begins with, or else its first character.
func firstWord(text string) string {
	end := strings.IndexFunc(text, func(r rune) bool { return !inWord(r) })
	if end < 0 {
		return text
	}
	_, size := utf8.DecodeRuneInString(text)
	return text[:max(end, size)]
}
