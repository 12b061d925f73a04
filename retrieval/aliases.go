package retrieval

import (
	"slices"
	"strings"

	"voiced/internal/english"
	"voiced/menu"
)

// aliases holds the other names of options, under the words of their own.
type aliases map[string][]string

func optionAliases(m *menu.Menu) aliases {
	all := aliases{}
	for _, g := range m.Groups {
		for _, o := range g.Options {
			name := strings.Join(english.Words(o.Name), " ")
			for _, alias := range o.Aliases {
				// A mere part of the name is found anyway.
				if !slices.Contains(all[name], alias) && !strings.Contains(" "+name+" ", " "+strings.ToLower(alias)+" ") {
					all[name] = append(all[name], alias)
				}
			}
		}
	}
	return all
}

// respell returns an item's name with an option's alias for the option's name:
// where guacamole is also "guac", "chips and guacamole" is "chips and guac".
func (a aliases) respell(name string) []string {
	var forms []string
	words := english.Words(name)
	words = words[:min(len(words), mostWords)]
	for from := range words {
		for to := from + 1; to <= len(words) && to-from < len(words); to++ {
			for _, alias := range a[strings.Join(words[from:to], " ")] {
				forms = append(forms, strings.Join(slices.Concat(words[:from], []string{alias}, words[to:]), " "))
			}
		}
	}
	return forms
}

// addSynonyms adds each item's name as callers may reword it, unless the menu has a name like that.
func (x *Index) addSynonyms(known map[string]*name) {
	const longest = 3
	own := map[string]bool{}
	for _, n := range x.names {
		own[strings.Join(n.stems, " ")] = true
	}
	for _, n := range slices.Clone(x.names) {
		for from := range n.words {
			for to := from + 1; to <= min(from+longest, len(n.words)); to++ {
				for _, synonym := range english.Synonyms(strings.Join(n.words[from:to], " ")) {
					x.addSynonym(known, own, n, from, to, strings.Fields(synonym))
				}
			}
		}
	}
}

func (x *Index) addSynonym(known map[string]*name, own map[string]bool, n *name, from, to int, said []string) {
	words, outside := slices.Concat(n.words[:from], said, n.words[to:]), slices.Clone(said)
	var stems []string
	for _, w := range words {
		stems = append(stems, english.Stem(w))
	}
	for i, w := range n.words {
		if n.needed&(1<<i) != 0 {
			outside = append(outside, w)
		}
	}
	for _, e := range n.entries {
		if e.Item == nil || own[strings.Join(stems, " ")] {
			continue
		}
		added := x.addWords(known, words, outside, e)
		for i, w := range said {
			if !slices.Contains(n.words, w) {
				added.swapped |= 1 << (from + i)
			}
		}
	}
}
