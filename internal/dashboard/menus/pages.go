package menus

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/language"
	"golang.org/x/text/search"

	"voiced/internal/auth"
	"voiced/internal/dashboard/web"
	"voiced/internal/menucheck"
	"voiced/internal/menuedit"
	"voiced/internal/store"
	"voiced/menu"
)

const (
	itemsAPage    = 50
	changesShown  = 200
	versionsAPage = 20
)

// screen is what every page of the menu is given.
type screen struct {
	Menu *menu.Menu
	File *menuedit.File
	// Tab is the path of the tab that the page is under.
	Tab  string
	Part any
	// Square says that the branch has a Square account.
	Square bool
}

func (a area) mountPages() {
	page := func(path, tab, title, template string, load func(*web.Request, screen) (any, error)) {
		assets := []string{"menu/menu.css", "menu/editor.js"}
		if template == "try" {
			assets = append(assets, "menu/try.js")
		}
		a.Page(web.Page{Path: path, Title: title, Role: auth.Manager, Template: template, Class: "narrow", Assets: assets, Timeout: slow},
			func(r *web.Request) (_ any, err error) {
				s := screen{Tab: tab}
				if r.Branch.MenuVersion == "" || template == "importing" {
					receivers, err := a.Store.Receivers(r.Context(), r.Branch.ID)
					if err != nil {
						return nil, err
					}
					s.Square = slices.ContainsFunc(receivers, func(r store.Receiver) bool { return r.Kind == store.KindSquare })
				}
				if r.Branch.MenuVersion == "" {
					return s, nil
				}
				if s.Menu, err = a.Store.Menu(r.Context(), r.Branch.MenuVersion); err != nil {
					return nil, err
				}
				if s.File, err = menuedit.Open(s.Menu); err == nil && load != nil {
					s.Part, err = load(r, s)
				}
				return s, err
			})
	}
	page("/menu", "/menu", "Menu", "items", itemList)
	page("/menu/item", "/menu", "Item", "item", itemForm)
	page("/menu/choices", "/menu/choices", "Choices", "groups", nil)
	page("/menu/choice", "/menu/choices", "Choice", "group", groupForm)
	page("/menu/option", "/menu/choices", "Option", "option", optionForm)
	page("/menu/facts", "/menu/facts", "Facts", "facts", nil)
	page("/menu/try", "/menu/try", "Try an order", "try", nil)
	page("/menu/import", "/menu/import", "Import", "importing", nil)
	page("/menu/check", "/menu/import", "Check", "checking", func(r *web.Request, s screen) (any, error) { return menucheck.Check(r.Context(), s.Menu) })
	page("/menu/versions", "/menu/versions", "Menu versions", "versions", a.versionList)
	page("/menu/versions/{number}", "/menu/versions", "Menu version", "version", a.versionPage)
	page("/not-understood", "", "Not understood", "misses", func(r *web.Request, _ screen) (any, error) { return a.listMisses(r, web.None{}) })
}

// Categories lists the menu's, sorted.
func (s screen) Categories() []string {
	found := map[string]bool{}
	for _, item := range s.Menu.Items {
		found[item.Category] = true
	}
	delete(found, "")
	return slices.Sorted(maps.Keys(found))
}

// Offered lists the categories in which every item has a group.
func (s screen) Offered(groupID string) []string {
	return slices.DeleteFunc(s.Categories(), func(category string) bool {
		return slices.ContainsFunc(s.File.Items, func(i menuedit.Item) bool { return i.Category == category && !slices.Contains(i.Groups, groupID) })
	})
}

// Allergens puts an entry's into words.
func (screen) Allergens(names []string) string {
	if names == nil {
		return menuedit.Allergens(nil)
	}
	return strings.ReplaceAll(menuedit.Allergens(&names), "_", " ")
}

// Rule says how many of a group's options a caller picks.
func (screen) Rule(g *menu.Group) string {
	switch {
	case g.Min == 0 && g.Max == 0:
		return "Any number"
	case g.Min == g.Max:
		return fmt.Sprintf("Exactly %d", g.Min)
	case g.Min == 0:
		return fmt.Sprintf("Up to %d", g.Max)
	case g.Max == 0:
		return fmt.Sprintf("At least %d", g.Min)
	}
	return fmt.Sprintf("From %d to %d", g.Min, g.Max)
}

type itemPage struct {
	Search, Category string
	Unknown          bool
	Items            []*menu.Item
	First, Last, Of  int
	Previous, Next   string
}

func itemList(r *web.Request, s screen) (any, error) {
	query := r.URL.Query()
	p := itemPage{Search: fmt.Sprintf("%.100s", query.Get("q")), Category: query.Get("category"), Unknown: query.Has("unknown")}
	var words []*search.Pattern
	for word := range strings.FieldsSeq(p.Search) {
		words = append(words, search.New(language.English, search.Loose).CompileString(word))
	}
	for _, item := range s.Menu.Items {
		text := strings.Join(append([]string{item.Name, item.SKU}, item.Aliases...), " ")
		lacks := func(word *search.Pattern) bool {
			start, _ := word.IndexString(text)
			return start < 0
		}
		if (p.Category == "" || item.Category == p.Category) && (!p.Unknown || item.Allergens == nil) && !slices.ContainsFunc(words, lacks) {
			p.Items = append(p.Items, item)
		}
	}
	number, _ := strconv.Atoi(query.Get("page")) // What is not a page is the nearest one.
	p.Of = len(p.Items)
	number = max(1, min(number, (p.Of+itemsAPage-1)/itemsAPage))
	p.First, p.Last = (number-1)*itemsAPage+1, min(number*itemsAPage, p.Of)
	p.Items = p.Items[p.First-1 : p.Last]
	link := func(number int) string {
		query.Set("page", strconv.Itoa(number))
		return "?" + query.Encode()
	}
	if number > 1 {
		p.Previous = link(number - 1)
	}
	if p.Last < p.Of {
		p.Next = link(number + 1)
	}
	return p, nil
}

// tick is a checkbox, with those that it opens.
type tick struct {
	Value, Label string
	On           bool
	Within       []tick
}

// entryForm is the form of an item or an option. Its entry is zero for a new one.
type entryForm struct {
	Item      menuedit.Item
	Group     menuedit.Group
	Option    menuedit.Option
	Choices   []tick
	Allergens allergenField
}

type allergenField struct {
	// State is "unknown", "none" or "some".
	State string
	Ticks []tick
}

var commonAllergens = []string{"egg", "fish", "gluten", "milk", "peanuts", "sesame", "shellfish", "soy", "tree_nuts"}

// allergensOf offers the menu's own words for allergens, or the common ones to a menu with few.
func allergensOf(m *menu.Menu, own *[]string) allergenField {
	var all []string
	for _, item := range m.Items {
		all = append(all, item.Allergens...)
	}
	for _, g := range m.Groups {
		for _, o := range g.Options {
			all = append(all, o.Allergens...)
		}
	}
	if all = slices.Compact(slices.Sorted(slices.Values(all))); len(all) < 5 {
		all = append(all, commonAllergens...)
	}
	f, has := allergenField{State: "unknown"}, []string{}
	if own != nil {
		if f.State, has = "none", *own; len(has) > 0 {
			f.State = "some"
		}
	}
	for _, name := range slices.Concat(has, all) { // Its own come first, so that saving keeps their order.
		if !slices.ContainsFunc(f.Ticks, func(t tick) bool { return t.Value == name }) {
			f.Ticks = append(f.Ticks, tick{Value: name, Label: strings.ReplaceAll(name, "_", " "), On: slices.Contains(has, name)})
		}
	}
	return f
}

// choicesOf lists an entry's groups in its own order, and then the others.
func choicesOf(f *menuedit.File, own []string) (ticks []tick) {
	titles := map[string]int{}
	for _, g := range f.Groups {
		titles[g.Title()]++
	}
	offer := func(g menuedit.Group, on bool) {
		t := tick{Value: g.ID, Label: g.Title(), On: on}
		if titles[t.Label] > 1 {
			t.Label += " (" + g.ID + ")"
		}
		ticks = append(ticks, t)
	}
	for _, id := range own {
		offer(*f.Group(id), true)
	}
	for _, g := range f.Groups {
		if !slices.Contains(own, g.ID) {
			offer(g, false)
		}
	}
	return ticks
}

func itemForm(r *web.Request, s screen) (any, error) {
	var form entryForm
	if sku := r.URL.Query().Get("sku"); sku != "" {
		item := s.File.Item(sku)
		if item == nil {
			return nil, errNoEntry
		}
		form.Item = *item
	}
	form.Choices, form.Allergens = choicesOf(s.File, form.Item.Groups), allergensOf(s.Menu, form.Item.Allergens)
	for i, id := range form.Item.Groups {
		for _, o := range s.File.Group(id).Options {
			form.Choices[i].Within = append(form.Choices[i].Within, tick{Value: o.ID, Label: o.Name, On: slices.Contains(form.Item.Includes, o.ID)})
		}
	}
	return form, nil
}

func groupForm(r *web.Request, s screen) (any, error) {
	id := r.URL.Query().Get("id")
	if g := s.File.Group(id); g != nil || id == "" {
		return cmp.Or(g, new(menuedit.Group)), nil
	}
	return nil, errNoEntry
}

func optionForm(r *web.Request, s screen) (any, error) {
	g, id := s.File.Group(r.URL.Query().Get("group")), r.URL.Query().Get("id")
	if g == nil || id != "" && g.Option(id) == nil {
		return nil, errNoEntry
	}
	o := cmp.Or(g.Option(id), new(menuedit.Option))
	choices := slices.DeleteFunc(choicesOf(s.File, o.Groups), func(t tick) bool { return t.Value == g.ID })
	return entryForm{Group: *g, Option: *o, Choices: choices, Allergens: allergensOf(s.Menu, o.Allergens)}, nil
}

func (a area) versionList(r *web.Request, _ screen) (any, error) {
	page, err := a.listVersions(r, web.Paging{Limit: versionsAPage, Cursor: r.URL.Query().Get("cursor")})
	return map[string]any{"Versions": page.Versions, "Cursor": page.cursor, "Newest": !r.URL.Query().Has("cursor")}, err
}

// changeList is the start of a diff.
type changeList struct {
	Changes []menuedit.Change
	More    int
}

func (a area) versionPage(r *web.Request, _ screen) (any, error) {
	d, err := a.getVersion(r, web.None{})
	start := func(all []menuedit.Change) changeList {
		return changeList{all[:min(len(all), changesShown)], max(0, len(all)-changesShown)}
	}
	return map[string]any{"Saved": d.apiMenuVersion, "Changes": start(d.Changes), "Restoring": start(d.Restoring)}, err
}
