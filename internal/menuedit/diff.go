package menuedit

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"voiced/menu"
)

// Change is an entry that one menu has added, removed or changed from another.
type Change struct {
	Verb string `json:"change" jsonschema:"enum=added,enum=removed,enum=changed"`
	Kind string `json:"kind" jsonschema:"enum=menu,enum=item,enum=choice,enum=option,enum=fact"`
	Name string `json:"name"`
	// Fields are those that differ, or all that an added or removed entry has.
	Fields []Field `json:"fields"`
}

// Field is one line of a Change, in words for a person.
type Field struct {
	Label  string `json:"label"`
	Before string `json:"before"`
	After  string `json:"after"`
}

// entry is something on a menu, as labels and values in turn.
type entry struct {
	kind, key, name string
	fields          []string
}

// Between is Diff for two menus. Before is nil for a branch's first.
func Between(before, after *menu.Menu) (_ []Change, err error) {
	files := []*File{{}, {}}
	for i, m := range []*menu.Menu{before, after} {
		if m != nil && err == nil {
			files[i], err = Open(m)
		}
	}
	if err != nil {
		return nil, err
	}
	return Diff(files[0], files[1]), nil
}

// Diff lists what differs. It is empty only if the files are equal.
func Diff(before, after *File) []Change {
	changes := []Change{}
	was, is := before.entries(), after.entries()
	old, kept := map[string]entry{}, map[string]bool{}
	for _, e := range was {
		old[e.kind+e.key] = e
	}
	var order []string
	for _, e := range is {
		o, found := old[e.kind+e.key]
		if !found {
			changes = append(changes, Change{"added", e.kind, e.name, differences(nil, e.fields)})
			continue
		}
		kept[e.kind+e.key], order = true, append(order, e.kind+e.key)
		if fields := differences(o.fields, e.fields); len(fields) > 0 {
			changes = append(changes, Change{"changed", e.kind, e.name, fields})
		}
	}
	var oldOrder []string
	for _, e := range was {
		if kept[e.kind+e.key] {
			oldOrder = append(oldOrder, e.kind+e.key)
		} else {
			changes = append(changes, Change{"removed", e.kind, e.name, differences(e.fields, nil)})
		}
	}
	if !slices.Equal(order, oldOrder) {
		changes = append(changes, Change{"changed", "menu", "the order of its entries", []Field{}})
	}
	return changes
}

func differences(before, after []string) []Field {
	fields := []Field{}
	for i := 0; i < max(len(before), len(after)); i += 2 {
		var f Field
		if before != nil {
			f.Label, f.Before = before[i], before[i+1]
		}
		if after != nil {
			f.Label, f.After = after[i], after[i+1]
		}
		if f.Before != f.After && (f.Label != "Name" || before != nil && after != nil) {
			fields = append(fields, f)
		}
	}
	return fields
}

func (f *File) entries() []entry {
	var notes string
	if f.Notes != nil {
		notes = map[bool]string{true: "taken", false: "not taken"}[*f.Notes]
	}
	all := []entry{{"menu", "", "details", []string{
		"Name", f.Name, "Said as", f.Pronunciation, "Currency", f.Currency, "Country", f.Country,
		"Notes", notes, "Additions", f.Additions, "Price of an addition", f.AdditionPrice,
	}}}
	for _, i := range f.Items {
		all = append(all, entry{"item", i.SKU, i.Name, []string{
			"Name", i.Name, "Said as", i.Pronunciation, "Price", i.BasePrice, "Category", i.Category, "Other names", list(i.Aliases), "Description", i.Description,
			"Allergens", Allergens(i.Allergens), "Tags", list(i.Tags), "Choices", list(i.Groups), "Comes with", list(i.Includes), "Combo", i.Combo,
			"Square id", i.SquareVariation,
		}})
	}
	for _, g := range f.Groups {
		most, halves := "no limit", ""
		if g.Max != nil {
			most = strconv.Itoa(*g.Max)
		}
		if g.Halves {
			halves = "allowed"
		}
		all = append(all, entry{"choice", g.ID, g.Title(), []string{
			"Name", g.Name, "At least", strconv.Itoa(g.Min), "At most", most, "Default", g.Default, "Halves", halves,
		}})
		for _, o := range g.Options {
			all = append(all, entry{"option", g.ID + "\n" + o.ID, fmt.Sprintf("%s (%s)", o.Name, g.Title()), []string{
				"Name", o.Name, "Said as", o.Pronunciation, "Price", o.Price, "Price of extra", o.ExtraPrice, "Price on a half", o.HalfPrice,
				"Other names", list(o.Aliases), "Allergens", Allergens(o.Allergens), "Choices", list(o.Groups), "Square id", o.SquareVariation + o.SquareModifier,
			}})
		}
	}
	repeats := map[string]int{} // Two facts may share a topic.
	for _, fact := range f.Facts {
		repeats[fact.Topic]++
		all = append(all, entry{"fact", fmt.Sprint(fact.Topic, "\n", repeats[fact.Topic]), fact.Topic, []string{"Answer", fact.Text}})
	}
	return all
}

func list(names []string) string {
	shown := slices.Clone(names)
	for i, name := range shown {
		if strings.Contains(name, ",") {
			shown[i] = "“" + name + "”"
		}
	}
	return strings.Join(shown, ", ")
}

// Allergens puts a list into words, and keeps "not known" apart from "none".
func Allergens(names *[]string) string {
	if names == nil {
		return "not known"
	}
	return cmp.Or(list(*names), "none")
}
