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
