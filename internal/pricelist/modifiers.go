package pricelist

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"voiced/internal/menuedit"
	"voiced/internal/sheet"
)

var retired = regexp.MustCompile(`(?i)\((?:disabled|inactive|discontinued|do not use)\)`)

// modifiers reads a sheet of options, which names each group on its first row or on all.
func (r *reader) modifiers(t *table) {
	r.hasModifiers = true
	var g *menuedit.Group
	var groups []*menuedit.Group
	ids := map[string]int{}
	for _, line := range t.rows {
		place, name := t.place(line), line.Cell(t.at[colModifier])
		if set := line.Cell(t.at[colSetName]); set != "" {
			if g = r.sets[fold(set)]; g == nil {
				g = &menuedit.Group{ID: unique(ids, slug(set)), Name: speakable(set), Min: r.count(place, line.Cell(t.at[colMin]))}
				if most := r.count(place, line.Cell(t.at[colMax])); most > 0 {
					g.Max = &most
				}
				r.sets[fold(set)], groups = g, append(groups, g)
			}
		}
		price, err := r.money(cmp.Or(line.Cell(t.prices[0]), "0"), false)
		switch {
		case name == "" && line.Cell(t.at[colSetName]) != "":
		case name == "" || g == nil:
			r.warn(place, "left out: it names no modifier, or no group")
		case retired.MatchString(name):
			r.warn(place, "%q is left out: its name says that it is not offered", name)
		case err != nil:
			r.bad(place, "%.60q: %v", name, err)
		default:
			o := option(unique(ids, g.ID+"."+slug(name)), speakable(name))
			if price != 0 {
				o.Price = r.currency.Format(price)
			}
			g.Options = append(g.Options, o)
		}
	}
	for _, g := range groups {
		if len(g.Options) == 0 {
			r.warn("sheet "+t.sheet, "the group %q is left out: it has no modifiers", g.Name)
			continue
		}
		r.File.Groups = append(r.File.Groups, *g)
	}
}

// option lets "Large (20 ounce)" be called by either half.
func option(id, name string) menuedit.Option {
	o := menuedit.Option{ID: id, Name: name}
	if m := sizeApart.FindStringSubmatch(name); m != nil && isSize(m[1]) && isSize(m[2]) {
		o.Aliases = []string{m[1], m[2]}
	} else if m := twoSizes.FindStringSubmatch(name); m != nil && isSize(m[1]) {
		o.Aliases = []string{m[1], m[2]}
	}
	return o
}

func (r *reader) count(place, cell string) int {
	n, err := strconv.ParseUint(strings.TrimSuffix(cmp.Or(cell, "0"), ".0"), 10, 16)
	if err != nil {
		r.faults = append(r.faults, place+": "+strconv.Quote(cell)+" is not a number of modifiers")
	}
	return int(n)
}

// setsOf gives the ids of the groups that a row names, one a cell or several.
func (r *reader) setsOf(row *row) (ids []string) {
	for _, cell := range row.sets {
		names := []string{cell}
		if r.sets[fold(cell)] == nil {
			names = strings.Split(cell, ",")
		}
		for _, name := range names {
			if g := r.sets[fold(name)]; g == nil {
				r.warn(row.place, "%q goes without %q: the file has no options for that group", row.name, strings.TrimSpace(name))
			} else if len(g.Options) > 0 && !slices.Contains(ids, g.ID) {
				ids = append(ids, g.ID)
			}
		}
	}
	return ids
}

// readCategories reads Clover's sheet of categories, which names each on its first row, and reports whether s is that.
func (r *reader) readCategories(s sheet.Sheet) bool {
	if len(s.Rows) == 0 {
		return false
	}
	c := r.columnsOf(s.Rows[0])
	items := slices.Index(c.folded, "item sort order")
	if items < 0 || c.at[colCategory] < 0 {
		return false
	}
	r.categories = map[string]string{}
	category := ""
	for _, line := range s.Rows[1:] {
		item := fold(line.Cell(items))
		category = cmp.Or(line.Cell(c.at[colCategory]), category)
		r.categories[item] = cmp.Or(r.categories[item], category)
	}
	return true
}
