package settings

import (
	"cmp"
	"net/http"
	"slices"

	"voiced/internal/branch"
	"voiced/internal/dashboard/web"
	"voiced/internal/rulebook"
)

// rulesPage is what the template "rules" draws: some forms and lists, or else the one entry that ?edit= and ?key= name.
// It knows only the path that it was asked for, so any page can show any of the rules.
type rulesPage struct {
	Path     string
	Sections []ruleSection
	Editing  *ruleSection
}

// ruleSection is a form with its Inputs, or a List with its Entries.
type ruleSection struct {
	rulebook.About
	Editable bool
	Inputs   []ruleInput
	List     *rulebook.List
	Entries  []rulebook.Entry
	// Key is that of the entry in the Inputs. It is empty for a new one.
	Key string
}

type ruleInput struct {
	rulebook.Field
	Value string
	// Menu is for the fields that pick from it.
	Menu []pickGroup
}

type pick struct {
	Value, Label string
	Chosen       bool
}

// pickGroup is a category. Its Value is empty for the items that have none.
type pickGroup struct {
	pick
	Items []pick
	// Open says that one of the Items is chosen.
	Open bool
}

// rules loads a page of the forms and lists with these ids.
func (a area) rules(ids ...string) func(*web.Request) (any, error) {
	return func(r *web.Request) (any, error) {
		l, err := a.localeOf(r)
		if err != nil {
			return nil, err
		}
		page := rulesPage{Path: r.URL.Path + "?branch=" + r.Branch.ID}
		for _, id := range ids {
			section := sectionOf(l.Locale, r.Branch.Branch, id)
			section.Editable = mayEdit(r, section.About)
			page.Sections = append(page.Sections, section)
			if query := r.URL.Query(); query.Get("edit") == id && section.List != nil {
				page.Editing = &section
				return page, section.edit(l.Locale, query.Get("key"))
			}
		}
		return page, nil
	}
}

func sectionOf(l rulebook.Locale, b branch.Branch, id string) ruleSection {
	if list := rulebook.ListNamed(id); list != nil {
		return ruleSection{About: list.About, List: list, Entries: list.Entries(l, b)}
	}
	form := rulebook.FormNamed(id)
	return ruleSection{About: form.About, Inputs: inputsOf(l, form.Fields(), form.Values(l, b))}
}

func (s *ruleSection) edit(l rulebook.Locale, key string) error {
	var values rulebook.Values
	if at := slices.IndexFunc(s.Entries, func(e rulebook.Entry) bool { return e.Key == key }); at >= 0 {
		values = s.Entries[at].Values
	} else if key != "" {
		return web.Fail(http.StatusNotFound, "that %s has been changed or removed: go back and reload the list", s.List.Noun)
	}
	s.Key, s.Inputs = key, inputsOf(l, s.List.Fields(), values)
	return nil
}

func inputsOf(l rulebook.Locale, fields []rulebook.Field, values rulebook.Values) (inputs []ruleInput) {
	for _, f := range fields {
		in := ruleInput{Field: f, Value: values.Get(f.Name)}
		switch f.Kind {
		case rulebook.Items: // They are drawn under their categories.
			continue
		case rulebook.Categories:
			in.Menu = picker(l, values[f.Name], values["item"])
		case rulebook.Item:
			in.Menu = picker(l, nil, values[f.Name])
		case rulebook.Amount:
			in.Label += ", in " + string(l.Currency)
		}
		inputs = append(inputs, in)
	}
	return inputs
}

// picker lays the menu out by category. What is chosen and has left the menu comes last, so that it can be unticked.
func picker(l rulebook.Locale, categories, skus []string) (groups []pickGroup) {
	at := map[string]int{}
	group := func(category, label string) *pickGroup {
		if _, seen := at[category]; !seen {
			at[category] = len(groups)
			groups = append(groups, pickGroup{pick: pick{category, cmp.Or(label, "Other items"), slices.Contains(categories, category)}})
		}
		return &groups[at[category]]
	}
	add := func(category, sku, label string) {
		g, chosen := group(category, category), slices.Contains(skus, sku)
		g.Items, g.Open = append(g.Items, pick{sku, label, chosen}), g.Open || chosen
	}
	if l.Menu != nil {
		for _, item := range l.Menu.Items {
			add(item.Category, item.SKU, item.Name)
		}
	}
	for _, category := range categories {
		group(category, category+rulebook.Gone)
	}
	for _, sku := range skus {
		if l.Menu == nil || l.Menu.Item(sku) == nil {
			add("", sku, sku+rulebook.Gone)
		}
	}
	return groups
}
