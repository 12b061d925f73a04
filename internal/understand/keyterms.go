package understand

import (
	"slices"
	"strings"

	"voiced/internal/english"
)

// everydayTerms are the words on which a call turns.
var everydayTerms = []string{"yes", "no", "that's all", "extra", "without", "a lot of", "lots of"}

// KeyTerms lists phrases for the recogniser to favour, the most useful first:
// a few everyday ones, then the names that bring a new word, then the other names.
// The list is shared, and must not be changed.
func (p *Parser) KeyTerms() []string { return p.keyTerms }

func (p *Parser) listKeyTerms() []string {
	var names, aliases []string
	for _, item := range p.menu.Items {
		names, aliases = append(names, item.Name), append(aliases, item.Aliases...)
	}
	for _, g := range p.menu.Groups {
		for _, o := range g.Options {
			names, aliases = append(names, o.Name), append(aliases, o.Aliases...)
		}
	}
	terms, later := slices.Clone(everydayTerms), []string{}
	seen := map[string]bool{}
	for i, name := range append(names, aliases...) {
		name, _, _ = strings.Cut(name, " (")
		whole, novel := strings.Join(stems(name), " "), false
		for _, word := range english.Words(name) {
			novel = novel || !seen[english.Stem(word)] && !english.Ordinary(word)
			seen[english.Stem(word)] = true
		}
		switch {
		case novel:
			terms = append(terms, name)
		case i < len(names) && !seen[whole]:
			later = append(later, name)
		}
		seen[whole] = true
	}
	return append(terms, later...)
}
