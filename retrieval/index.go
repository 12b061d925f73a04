// Package retrieval finds the menu entries that a caller's words name: in a
// whole turn (Spot), or nearest to one phrase (Search). It does no I/O.
package retrieval

import (
	"regexp"
	"slices"
	"strings"

	"voiced/internal/english"
	"voiced/menu"
)

// Entry is an item or an option. Just one of its fields is set.
type Entry struct {
	Item   *menu.Item
	Option *menu.Option
}

// Index is a menu made searchable. It is safe for concurrent use.
type Index struct {
	names []*name
	// byStem lists the names that hold a word, in the menu's order.
	byStem map[string][]*name
	sounds soundIndex
	texts  textIndex
}

// name is one way to say some entries: a name or an alias that they share.
type name struct {
	words, stems []string
	// needed has a bit for each word that must be said for the name to be whole.
	needed uint64
	// heads has a bit for the word that says what kind of thing it is, or for both in "fish and chips".
	heads uint64
	// swapped has a bit for each word that is a synonym, and not the menu's own.
	swapped uint64
	entries []Entry
}

// mostWords is the length at which a name is cut.
const mostWords = 24

// New indexes a menu.
func New(m *menu.Menu) *Index {
	x := &Index{byStem: map[string][]*name{}}
	known := map[string]*name{}
	add := func(e Entry, texts []string, about ...string) {
		for _, text := range texts {
			for _, form := range spokenForms(text) {
				x.addName(known, form, e)
			}
		}
		x.texts.add(e, texts, about)
	}
	for _, item := range m.Items {
		add(Entry{Item: item}, append([]string{item.Name}, item.Aliases...), append([]string{item.Category, item.Description}, item.Tags...)...)
	}
	borrowed := optionAliases(m)
	for _, item := range m.Items {
		for _, form := range borrowed.respell(item.Name) {
			if words := strings.Join(english.Words(form), " "); known[words+"/"+words] == nil {
				x.addName(known, form, Entry{Item: item})
			}
		}
	}
	for _, g := range m.Groups {
		for _, o := range g.Options {
			add(Entry{Option: o}, append([]string{o.Name}, o.Aliases...), g.Name)
		}
	}
	x.sounds = newSoundIndex(x.names)
	x.addSynonyms(known) // Last, as their sounds are not guessed at.
	return x
}

var (
	listNumber = regexp.MustCompile(`^(?:(?:#|[Nn]o\.? ?)(\d{1,3})[.):]?|([A-Za-z]?\d{1,3}[A-Za-z]?)[.):])\s+(\pL.*)`)
	brackets   = regexp.MustCompile(`\([^)]*\)|\[[^\]]*\]`)
)

// spokenForms are the ways to say a name from a price list: "12. Soup (large)"
// is also "number 12" and "Soup (large)".
func spokenForms(text string) []string {
	parts := listNumber.FindStringSubmatch(text)
	if parts == nil {
		return []string{text}
	}
	number, rest := "number "+parts[1]+parts[2], parts[3]
	forms := []string{rest, number, number + " " + rest}
	if parts[1] != "" {
		forms = append(forms, text)
	}
	return forms
}

// links are the words of a name that callers leave out or change freely.
var links = map[string]bool{"and": true, "with": true, "of": true, "the": true, "a": true, "in": true, "on": true, "or": true}

// measures are the words that end a name such as "Cola 1.5 ltr".
var measures = map[string]bool{
	"liter": true, "milliliter": true, "cl": true, "ounce": true, "inch": true, "piece": true, "gram": true, "g": true, "l": true,
	"can": true, "bottle": true, "pound": true, "half": true, "dozen": true,
}

func (x *Index) addName(known map[string]*name, text string, e Entry) {
	if words := english.Words(text); len(words) > 0 {
		x.addWords(known, words, english.Words(brackets.ReplaceAllString(text, " ")), e)
	}
}

// addWords adds a name, given also its words that are outside brackets.
func (x *Index) addWords(known map[string]*name, words, outside []string, e Entry) *name {
	words = words[:min(len(words), mostWords)]
	key := strings.Join(words, " ") + "/" + strings.Join(outside, " ")
	n := known[key]
	if n == nil {
		n = &name{words: words}
		for i, w := range words {
			stem := english.Stem(w)
			if !slices.Contains(n.stems, stem) {
				x.byStem[stem] = append(x.byStem[stem], n)
			}
			n.stems = append(n.stems, stem)
			instruction := i == 0 && e.Option != nil && (w == "add" || w == "sub" || w == "substitute")
			if !links[w] && !instruction && slices.Contains(outside, w) {
				n.needed |= 1 << i
				if !isNumber(w) && !measures[stem] {
					n.heads = 1 << i
					if i > 1 && joins(words[i-1]) && e.Item != nil {
						n.heads |= n.needed & (1 << (i - 2))
					}
				}
			}
		}
		n.heads = max(n.heads, 1)
		if last := len(words) - 1; last > 2 && measures[n.stems[last]] && isNumber(words[last-1]) && !slices.ContainsFunc(words[:last-1], meaningful) {
			n.needed &^= 3 << (last - 1) // As a part of "7 Up 330 ml", its everyday words would not be noticed.
		}
		if n.needed == 0 {
			n.needed = 1<<len(words) - 1
		}
		known[key] = n
		x.names = append(x.names, n)
	}
	if len(n.entries) == 0 || n.entries[len(n.entries)-1] != e {
		n.entries = append(n.entries, e)
	}
	return n
}
