package pricelist

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"voiced/internal/menuedit"
	"voiced/menu"
)

// Variation is one thing at one price in Square's catalog, as a row of its item library is.
type Variation struct {
	ID, Item, Size        string
	Category, Description string
	Price                 menu.Money
	Lists                 []ModifierList
}

// ModifierList is a choice as one item has it. A Max of zero is no limit.
type ModifierList struct {
	ID, Name  string
	Min, Max  int
	Modifiers []Modifier
}

// Modifier is an option. Default is true if it comes unasked.
type Modifier struct {
	ID, Name string
	Price    menu.Money
	Default  bool
}

// FromCatalog makes the menu that the same items would give in a spreadsheet, with their choices and their ids.
func FromCatalog(currency menu.Currency, variations []Variation) (*List, error) {
	r := &reader{
		Options: Options{SkipBadRows: true}, currency: currency, sets: map[string]*menuedit.Group{},
		List: List{File: &menuedit.File{Details: menuedit.Details{Currency: string(currency), Notes: new(true)}}, lasting: map[string]bool{}},
	}
	lists := catalogLists{reader: r, stems: map[string]string{}, taken: map[string]int{}}
	var rows []*row
	for _, v := range variations {
		next := &row{
			place: fmt.Sprintf("%.60q", strings.TrimSpace(v.Item+" "+v.Size)), name: v.Item, size: v.Size, category: v.Category, description: v.Description,
			tillID: v.ID, variation: v.ID, price: v.Price,
		}
		for _, l := range v.Lists {
			lists.add(next, l)
		}
		rows = append(rows, next)
	}
	if r.items(rows); len(r.File.Items) == 0 {
		return nil, errors.New("the location has no item with a fixed price")
	}
	return &r.List, nil
}

// catalogLists makes a group of each way in which items use a list.
type catalogLists struct {
	*reader
	// stems are the ids that lists' groups and options start with.
	stems map[string]string
	taken map[string]int
}

func (c catalogLists) add(to *row, l ModifierList) {
	c.hasModifiers, c.hasIncludes = true, true
	if c.stems[l.ID] == "" {
		c.stems[l.ID] = unique(c.taken, slug(l.Name))
	}
	stem, ids := c.stems[l.ID], map[string]int{}
	g := menuedit.Group{ID: stem, Name: speakable(l.Name), Min: min(l.Min, len(l.Modifiers))}
	if l.Max > 0 {
		g.Max = new(max(l.Max, g.Min))
	}
	for _, m := range l.Modifiers {
		o := option(unique(ids, stem+"."+slug(m.Name)), speakable(m.Name))
		if o.SquareModifier = m.ID; m.Price != 0 {
			o.Price = c.currency.Format(m.Price)
		}
		switch g.Options = append(g.Options, o); {
		case !m.Default:
		case l.Max == 1:
			g.Default = cmp.Or(g.Default, o.ID)
		case m.Price == 0:
			to.includes = append(to.includes, o.ID)
		default:
			c.warn(to.place, "%.60q costs money, so it comes only if a caller asks, though Square has it on by default", m.Name)
		}
	}
	// The id depends on nothing but the rules, so that the owner's aliases and allergens find it at the next sync.
	if g.Min > 0 || l.Max > 0 {
		g.ID += strings.TrimSuffix(fmt.Sprintf(":%d-%d:%s", g.Min, l.Max, strings.TrimPrefix(g.Default, stem+".")), ":")
	}
	name := fmt.Sprintf("list %x", g.ID) // which folding leaves distinct
	if c.sets[fold(name)] == nil {
		c.sets[fold(name)], c.File.Groups = &g, append(c.File.Groups, g)
	}
	to.sets = append(to.sets, name)
}

// squareIDs gives each item that is in Square its variation's id, or that of its first size.
func squareIDs(files ...*menuedit.File) map[*menuedit.Item]string {
	ids := map[*menuedit.Item]string{}
	for _, f := range files {
		groups := groupsByID(f)
		for i := range f.Items {
			item := &f.Items[i]
			if ids[item] = item.SquareVariation; len(item.Groups) > 0 && groups[item.Groups[0]] != nil && len(groups[item.Groups[0]].Options) > 0 {
				ids[item] = cmp.Or(ids[item], groups[item.Groups[0]].Options[0].SquareVariation)
			}
		}
	}
	return ids
}
