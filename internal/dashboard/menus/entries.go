package menus

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"voiced/internal/dashboard/web"
	"voiced/internal/menuedit"
	"voiced/menu"
)

func (a area) mountEntries() {
	const option = "/menu/groups/{group}/options"
	web.API(a.Area, edits(http.MethodPut, "/menu/details", "setMenuDetails", "Set the menu's name, currency, country and rules for notes"), a.setDetails)
	web.API(a.Area, edits(http.MethodPost, "/menu/items", "addItem", "Add an item; with no sku, one is made from its name"), a.addItem)
	web.API(a.Area, edits(http.MethodPut, "/menu/items/{sku}", "setItem", "Replace an item, which keeps its sku"), a.setItem)
	web.API(a.Area, edits(http.MethodDelete, "/menu/items/{sku}", "removeItem", "Remove an item"), a.removeItem)
	web.API(a.Area, edits(http.MethodPost, "/menu/groups", "addGroup", "Add a group with its options; missing ids are made from names"), a.addGroup)
	web.API(a.Area, edits(http.MethodPut, "/menu/groups/{group}", "setGroup", "Replace a group, which keeps its id, and its options unless they are given"), a.setGroup)
	web.API(a.Area, edits(http.MethodDelete, "/menu/groups/{group}", "removeGroup", "Remove a group that nothing uses"), a.removeGroup)
	web.API(a.Area, edits(http.MethodPost, "/menu/groups/{group}/categories", "offerGroup", "Give a group to every item of a category"), a.offerGroup)
	web.API(a.Area, edits(http.MethodPost, option, "addOption", "Add an option; with no id, one is made from its name"), a.addOption)
	web.API(a.Area, edits(http.MethodPut, option+"/{option}", "setOption", "Replace an option, which keeps its id"), a.setOption)
	web.API(a.Area, edits(http.MethodDelete, option+"/{option}", "removeOption", "Remove an option that nothing includes"), a.removeOption)
	web.API(a.Area, edits(http.MethodPost, "/menu/facts", "addFact", "Add a fact"), a.addFact)
	web.API(a.Area, edits(http.MethodPut, "/menu/facts/{index}", "setFact", "Replace a fact, counted from 0"), a.setFact)
	web.API(a.Area, edits(http.MethodDelete, "/menu/facts/{index}", "removeFact", "Remove a fact, counted from 0"), a.removeFact)
}

// The inputs that replace an entry.
type (
	apiDetailsEdit struct {
		Based
		menuedit.Details
	}
	apiItemEdit struct {
		Based
		menuedit.Item
	}
	apiGroupEdit struct {
		Based
		menuedit.Group
	}
	apiOptionEdit struct {
		Based
		menuedit.Option
	}
	apiFactEdit struct {
		Based
		menuedit.Fact
	}
)

// slot is where an entry stands in a file. Its index is -1 if it is not there.
type slot[T any] struct {
	list  *[]T
	name  string
	index int
}

func (s slot[T]) place() string { return fmt.Sprintf("%s[%d]", s.name, s.index) }

// finder finds the entry that a request's path names.
type finder[T any] func(*web.Request, *menuedit.File) slot[T]

func itemOf(r *web.Request, f *menuedit.File) slot[menuedit.Item] {
	return slot[menuedit.Item]{&f.Items, "items", slices.IndexFunc(f.Items, func(i menuedit.Item) bool { return i.SKU == r.Param("sku") })}
}

func groupOf(r *web.Request, f *menuedit.File) slot[menuedit.Group] {
	return slot[menuedit.Group]{&f.Groups, "modifier_groups", slices.IndexFunc(f.Groups, func(g menuedit.Group) bool { return g.ID == r.Param("group") })}
}

func optionOf(r *web.Request, f *menuedit.File) slot[menuedit.Option] {
	g := groupOf(r, f)
	if g.index < 0 {
		return slot[menuedit.Option]{index: -1}
	}
	options := &f.Groups[g.index].Options
	return slot[menuedit.Option]{options, g.place() + ".options", slices.IndexFunc(*options, func(o menuedit.Option) bool { return o.ID == r.Param("option") })}
}

func factOf(r *web.Request, f *menuedit.File) slot[menuedit.Fact] {
	i, err := strconv.Atoi(r.Param("index"))
	if err != nil || i >= len(f.Facts) {
		i = -1
	}
	return slot[menuedit.Fact]{&f.Facts, "facts", i}
}

// change replaces an entry by what with makes of it, or removes it if with is nil.
func change[T any](r *web.Request, action string, in Based, find finder[T], with func(old T) T) edit {
	return edit{
		action: action, subject: r.Subject, base: in.Base,
		seen: func(f *menuedit.File) any {
			if s := find(r, f); s.index >= 0 {
				return (*s.list)[s.index]
			}
			return nil
		},
		apply: func(f *menuedit.File) (string, error) {
			s := find(r, f)
			switch {
			case s.index < 0:
				return "", errNoEntry
			case with == nil:
				*s.list = slices.Delete(*s.list, s.index, s.index+1)
				return "removed", nil
			}
			(*s.list)[s.index] = with((*s.list)[s.index])
			return s.place(), nil
		},
	}
}

// add appends the entry that create makes, with its id, to the list that find gives.
func add[T any](a area, r *web.Request, action, name string, find finder[T], create func(*menuedit.File) (T, string)) (apiSaved, error) {
	var id string
	saved, err := a.save(r, edit{action: action, subject: name, apply: func(f *menuedit.File) (string, error) {
		s := find(r, f)
		if s.list == nil {
			return "", errNoEntry
		}
		var entry T
		entry, id = create(f)
		s.index, *s.list = len(*s.list), append(*s.list, entry)
		return s.place(), nil
	}})
	saved.ID = strings.Join(strings.Fields(id), " ")
	return saved, err
}

func (a area) setDetails(r *web.Request, in apiDetailsEdit) (apiSaved, error) {
	return a.save(r, edit{
		action: "set_menu_details", base: in.Base,
		seen: func(f *menuedit.File) any { return f.Details },
		apply: func(f *menuedit.File) (string, error) {
			d := in.Details
			d.Currency, d.Country = cmp.Or(d.Currency, f.Currency), cmp.Or(d.Country, f.Country)
			// A form sends every field. One that means what the file does is no change.
			if d.Notes == nil || d.TakesNotes() == f.TakesNotes() {
				d.Notes = f.Notes
			}
			if d.Additions == "" {
				d.Additions, d.AdditionPrice = f.Additions, cmp.Or(d.AdditionPrice, f.AdditionPrice)
			} else if d.Additions != string(menu.AdditionsCharge) {
				d.AdditionPrice = ""
			}
			if d.Additions == string(menu.AdditionsWarn) && f.Additions == "" {
				d.Additions = ""
			}
			f.Details = d
			return "", nil
		},
	})
}

func (a area) addItem(r *web.Request, in menuedit.Item) (apiSaved, error) {
	return add(a, r, "add_item", in.Name, itemOf, func(f *menuedit.File) (menuedit.Item, string) {
		item := in
		item.SKU = cmp.Or(in.SKU, f.NewSKU(in.Name))
		return item, item.SKU
	})
}

func (a area) setItem(r *web.Request, in apiItemEdit) (apiSaved, error) {
	in.SKU = r.Param("sku")
	return a.save(r, change(r, "set_item", in.Based, itemOf, func(old menuedit.Item) menuedit.Item {
		item := in.Item
		item.SquareVariation = cmp.Or(item.SquareVariation, old.SquareVariation) // which no form shows
		if slices.Equal(slices.Sorted(slices.Values(item.Includes)), slices.Sorted(slices.Values(old.Includes))) {
			item.Includes = old.Includes // A form lists them in the groups' order, which is no change.
		}
		return item
	}))
}

func (a area) removeItem(r *web.Request, in Based) (apiSaved, error) {
	return a.save(r, change(r, "remove_item", in, itemOf, nil))
}

func (a area) addGroup(r *web.Request, in menuedit.Group) (apiSaved, error) {
	return add(a, r, "add_group", in.Name, groupOf, func(f *menuedit.File) (menuedit.Group, string) {
		g := in
		g.ID, g.Options = cmp.Or(in.ID, f.NewGroupID(in.Name)), slices.Clone(in.Options)
		beside := menuedit.File{Groups: append(slices.Clip(f.Groups), g)} // which shares g's options
		for i, o := range g.Options {
			g.Options[i].ID = cmp.Or(o.ID, beside.NewOptionID(o.Name))
		}
		return g, g.ID
	})
}

func (a area) setGroup(r *web.Request, in apiGroupEdit) (apiSaved, error) {
	return a.save(r, change(r, "set_group", in.Based, groupOf, func(old menuedit.Group) menuedit.Group {
		g := in.Group
		if g.ID = old.ID; g.Options == nil {
			g.Options = old.Options
		}
		return g
	}))
}

func (a area) removeGroup(r *web.Request, in Based) (apiSaved, error) {
	return a.save(r, change(r, "remove_group", in, groupOf, nil))
}

type apiCategory struct {
	Category string `json:"category" jsonschema:"maxLength=200"`
}

func (a area) offerGroup(r *web.Request, in apiCategory) (apiSaved, error) {
	return a.save(r, edit{action: "offer_group", subject: r.Subject, apply: func(f *menuedit.File) (string, error) {
		if groupOf(r, f).index < 0 {
			return "", errNoEntry
		}
		if _, err := f.Offer(r.Param("group"), in.Category); err != nil {
			return "", web.Fail(http.StatusUnprocessableEntity, "%s", err)
		}
		return "", nil
	}})
}

func (a area) addOption(r *web.Request, in menuedit.Option) (apiSaved, error) {
	return add(a, r, "add_option", in.Name, optionOf, func(f *menuedit.File) (menuedit.Option, string) {
		o := in
		o.ID = cmp.Or(in.ID, f.NewOptionID(in.Name))
		return o, o.ID
	})
}

func (a area) setOption(r *web.Request, in apiOptionEdit) (apiSaved, error) {
	in.ID = r.Param("option")
	return a.save(r, change(r, "set_option", in.Based, optionOf, func(old menuedit.Option) menuedit.Option {
		o := in.Option
		o.SquareVariation, o.SquareModifier = cmp.Or(o.SquareVariation, old.SquareVariation), cmp.Or(o.SquareModifier, old.SquareModifier)
		return o
	}))
}

func (a area) removeOption(r *web.Request, in Based) (apiSaved, error) {
	return a.save(r, change(r, "remove_option", in, optionOf, nil))
}

func (a area) addFact(r *web.Request, in menuedit.Fact) (apiSaved, error) {
	return add(a, r, "add_fact", in.Topic, factOf, func(f *menuedit.File) (menuedit.Fact, string) { return in, strconv.Itoa(len(f.Facts)) })
}

func (a area) setFact(r *web.Request, in apiFactEdit) (apiSaved, error) {
	return a.save(r, change(r, "set_fact", in.Based, factOf, func(menuedit.Fact) menuedit.Fact { return in.Fact }))
}

func (a area) removeFact(r *web.Request, in Based) (apiSaved, error) {
	return a.save(r, change(r, "remove_fact", in, factOf, nil))
}
