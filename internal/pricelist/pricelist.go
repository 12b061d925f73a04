// Package pricelist makes a menu from a spreadsheet: a plain price list,
// Square's item library or Clover's inventory. It does no I/O.
//
// columns.go, table.go and layout.go find the headers, with content.go where headings do not say,
// rows.go reads the rows under them, offers.go and prices.go their
// amounts, allergens.go and ticks.go their allergens, names.go and sizes.go their names, and modifiers.go a sheet of
// options. items.go puts these together, and keep.go adds what the owner has entered.
// catalog.go takes the same rows from Square's API.
package pricelist

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"voiced/internal/menuedit"
	"voiced/internal/sheet"
	"voiced/menu"
)

// Options settle what a file leaves open. See importer.Options.
type Options struct {
	Currency, Decimal, Sheet, NameColumn, PriceColumn string
	SkipBadRows                                       bool
}

// List is what a file holds.
type List struct {
	// File has no Currency if neither the file nor the options name one.
	File     *menuedit.File
	Warnings []string

	// lasting holds the SKUs that a till gave, which outlive a change of name.
	lasting map[string]bool
	// hasModifiers is true if the file lists options, and so replaces the branch's.
	hasModifiers bool
	// hasIncludes is true if it also says which come on an item.
	hasIncludes bool
}

type reader struct {
	Options
	List
	currency menu.Currency
	faults   []string
	// sets are the groups of the modifier sheet, by folded name.
	sets map[string]*menuedit.Group
	// categories are those of Clover's sheet of categories, by the folded name of an item.
	categories map[string]string
}

const maxFaultsShown = 10

// Read reads a file. Its error names the row, the cause and the remedy of each fault, one a line.
func Read(data []byte, o Options) (*List, error) {
	r := &reader{Options: o, List: List{File: &menuedit.File{Details: menuedit.Details{Notes: new(true)}}, lasting: map[string]bool{}}, sets: map[string]*menuedit.Group{}}
	sheets, err := sheet.Read(data, func(row sheet.Row) bool { return r.columnsOf(row).listsItems() })
	if err != nil {
		return nil, err
	}
	tables, modifiers, err := r.tables(sheets)
	if err != nil {
		return nil, err
	}
	var rows []*row
	for _, t := range tables {
		rows = append(rows, r.rows(t, t.sheet != tables[0].sheet || t.sheet != tables[len(tables)-1].sheet)...)
	}
	if rows, err = r.price(rows, tables); err != nil {
		return nil, err
	}
	for _, t := range modifiers {
		r.modifiers(t)
	}
	r.items(rows)
	if len(r.faults) == 0 && len(r.File.Items) == 0 {
		r.faults = append([]string{"no row has both a name and a price"}, r.Warnings...)
	}
	if more := len(r.faults) - maxFaultsShown; more > 0 {
		r.faults = append(r.faults[:maxFaultsShown], fmt.Sprintf("and %d more", more))
	}
	if len(r.faults) > 0 {
		return nil, errors.New(strings.Join(r.faults, "\n"))
	}
	return &r.List, nil
}

// tables sorts sheets into those of items and those of modifiers.
func (r *reader) tables(sheets []sheet.Sheet) (items, modifiers []*table, err error) {
	var names, unread []string
	var parts []sheet.Sheet
	for _, s := range sheets {
		names, parts = append(names, s.Name), append(parts, r.sideBySide(s)...)
	}
	for _, s := range parts {
		found := r.tablesOf(s, len(sheets) == 1 || r.Sheet != "")
		switch {
		case found != nil && found[0].listsModifiers():
			modifiers = append(modifiers, found...)
		case found == nil && r.readCategories(s):
		case r.Sheet != "" && s.Name != "" && !strings.EqualFold(r.Sheet, s.Name):
		case s.Hidden && r.Sheet == "":
			r.warn("sheet "+s.Name, "left out: it is hidden")
		case found != nil:
			items = append(items, found...)
		case len(s.Rows) > 0:
			unread = append(unread, s.Name)
		}
	}
	if len(items) == 0 {
		if r.Sheet != "" && names[0] != "" && !slices.ContainsFunc(names, func(n string) bool { return strings.EqualFold(n, r.Sheet) }) {
			return nil, nil, fmt.Errorf("--sheet: there is no sheet %q, only %q", r.Sheet, names)
		}
		for _, s := range sheets {
			if len(s.Rows) > 0 {
				first := s.Rows[max(0, slices.IndexFunc(s.Rows, func(r sheet.Row) bool { return len(r.Filled()) > 1 }))]
				return nil, nil, fmt.Errorf("no header with a name column and a price column was found (row %d has %.200q): add one, or name them with --name-column and --price-column",
					first.Number, strings.Join(first.Filled(), " | "))
			}
		}
		return nil, nil, errors.New("the file is empty")
	}
	if len(unread) > 0 {
		r.warn(fmt.Sprintf("sheets %q", unread), "not read: they have no name and price columns")
	}
	for _, t := range items {
		if err := t.choosePrice(r); err != nil {
			return nil, nil, err
		}
	}
	return items, modifiers, nil
}

func (l *List) warn(place, format string, args ...any) {
	l.Warnings = append(l.Warnings, place+": "+fmt.Sprintf(format, args...))
}

// bad stops the import at a row that cannot be read, unless the owner would rather go without it.
func (r *reader) bad(place, format string, args ...any) {
	if r.SkipBadRows {
		r.warn(place, "left out: "+format, args...)
		return
	}
	r.faults = append(r.faults, place+": "+fmt.Sprintf(format, args...)+"; mend the row, or leave it out with --skip-bad-rows")
}

// unique returns id, with a number added if it is taken, and takes it.
func unique(taken map[string]int, id string) string {
	id = cmp.Or(id, "item")
	free := id
	for taken[free] > 0 {
		taken[id]++
		free = fmt.Sprintf("%s-%d", id, taken[id])
	}
	taken[free] = 1
	return free
}
