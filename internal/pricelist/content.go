package pricelist

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"voiced/internal/sheet"
)

// sampleRows is how many rows show what a column holds.
const sampleRows = 500

var (
	// machineText is an id, a link, a date or a tick.
	machineText = regexp.MustCompile(`(?i)^(?:\S*(?:://|\d.*\d)\S*|\S+\.(?:jpe?g|png|webp)|\d{4}-\d\d-\d\d.*|[xyn]|yes|no|true|false|null)$`)
	kindHeading = regexp.MustCompile(`^(?:flavou?r|variety|filling|meat|style|option|choice)$`)
	moneyLike   = regexp.MustCompile(`\p{Sc}|[.,]\d\d$`)
)

func mayBeName(cell string) bool {
	return utf8.RuneCountInString(cell) <= maxName && strings.ContainsFunc(cell, unicode.IsLetter) &&
		!menuNumber.MatchString(cell) && !machineText.MatchString(cell) && !wholeSize.MatchString(cell)
}

// variety counts the different names in a column. It is zero if most of its cells are no names.
func variety(rows []sheet.Row, at int) (names, filled int) {
	seen, others := map[string]bool{}, 0
	for _, line := range rows {
		cell := line.Cell(at)
		if cell == "" {
			continue
		}
		if filled++; !mayBeName(cell) {
			others++
		} else {
			seen[cell] = true
		}
	}
	if others*2 > filled {
		return 0, filled
	}
	return len(seen), filled
}

// chooseName settles by their cells which of the likely columns has the names, and reports whether any has.
func (r *reader) chooseName(t *table) bool {
	rows := slices.DeleteFunc(slices.Clone(t.rows[:min(len(t.rows), sampleRows)]), func(line sheet.Row) bool { return len(line.Filled()) < 2 })
	priced := func(line sheet.Row) bool {
		for at, cell := range line.Cells {
			if t.hasPrices(at) && strings.ContainsFunc(cell, unicode.IsDigit) {
				return true
			}
		}
		return false
	}
	if t.called == 0 && !slices.ContainsFunc(rows, priced) { // a title, such as "Price list, Spring"
		return false
	}
	varieties, filled := make([]int, len(t.names)), make([]int, len(t.names))
	most, mostSpare := 0, 0 // the latter without the description
	for i, at := range t.names {
		varieties[i], filled[i] = variety(rows, at)
		if most = max(most, varieties[i]); at != t.at[colDescription] {
			mostSpare = most
		}
	}
	for i, at := range t.names {
		// "Name" may be the restaurant's, and "Item" a number. A column that repeats itself much is a kind of category.
		n := varieties[i]
		outdone := i < t.called && slices.Max(varieties[i:t.called]) > 1 || most >= 5 && t.at[colSize] < 0
		if i < t.called && (n > 1 || filled[i] == 0 || most == 0 || n == 1 && !outdone) {
			t.nameFrom(at)
			t.findSizes()
			return true
		}
		if i < t.called && n == 0 && t.at[colNumber] < 0 {
			t.at[colNumber] = at
		}
		if i >= t.called && n > 0 && n*5 >= mostSpare*4 && n*2 >= most {
			if heading := t.header.Cell(at); at != t.at[colDescription] && t.at[colCategory] < 0 && plainHeading(heading) {
				t.category = heading
			} else if len(t.names) > 1 {
				t.doubt = fmt.Sprintf("the names are taken from the column %q: --name-column chooses another", heading)
			}
			t.nameFrom(at)
			t.findSizes()
			return true
		}
	}
	return false
}

// plainHeading tells "Pizzas" from a database's "menu_entry".
func plainHeading(heading string) bool {
	return heading != strings.ToLower(heading) && !strings.Contains(heading, "_") && !camelCase.MatchString(heading) && fold(heading) != "menu"
}

func (c *columns) nameFrom(at int) {
	for role := range c.at {
		if c.at[role] == at {
			c.at[role] = -1
		}
	}
	c.at[colName] = at
}

// findSizes looks for a column of sizes or flavours, if no heading names one.
func (t *table) findSizes() {
	for at := range t.folded {
		if len(t.sizes) == 0 && t.at[colSize] < 0 && !slices.Contains(t.at[:], at) && !t.hasPrices(at) && t.tellsSizesApart(at) {
			t.at[colSize] = at
		}
	}
}

// tellsSizesApart reports a column, under any heading, that gives one name two sizes, or one of flavours that gives it two.
func (t *table) tellsSizesApart(at int) bool {
	first := map[string]string{}
	for _, line := range t.rows[:min(len(t.rows), sampleRows)] {
		name, size := line.Cell(t.at[colName]), line.Cell(at)
		if other, seen := first[name]; !seen {
			first[name] = size
		} else if name != "" && other != size {
			return isSize(other) && isSize(size) || kindHeading.MatchString(t.folded[at])
		}
	}
	return false
}

// headless reads rows that have no header, or none that names the prices, if only one column can hold them.
func (r *reader) headless(name string, all []sheet.Row) *table {
	const widest = 40
	rows := slices.DeleteFunc(slices.Clone(all[:min(len(all), sampleRows)]), func(line sheet.Row) bool { return len(line.Filled()) < 2 })
	if len(rows) == 0 || len(rows[0].Cells) > widest || r.PriceColumn != "" {
		return nil
	}
	first := rows[0]
	headed := !slices.ContainsFunc(first.Cells, isPrice)
	if headed {
		rows = rows[1:]
	}
	mostly := func(at int, is func(string) bool) bool {
		n := 0
		for _, line := range rows {
			if is(line.Cell(at)) {
				n++
			}
		}
		return n*2 > len(rows)
	}
	header := sheet.Row{Number: first.Number, Cells: make([]string, len(first.Cells))}
	var texts, amounts []int
	for at := range header.Cells {
		if n, _ := variety(rows, at); mostly(at, isPrice) && len(texts) > 0 { // Numbers before the names are ids.
			amounts, header.Cells[at] = append(amounts, at), fmt.Sprint("column ", at+1)
		} else if n > 0 {
			texts, header.Cells[at] = append(texts, at), fmt.Sprint("column ", at+1)
		}
	}
	if headed {
		header = first
	}
	if headed || len(amounts) > 1 {
		amounts = slices.DeleteFunc(amounts, func(at int) bool { return !mostly(at, moneyLike.MatchString) })
	}
	signed := func(cell string) bool { w, _ := takeApart(cell); return w.sign != "" }
	if len(amounts) != 1 || headed && (!mostly(amounts[0], signed) || notPrice.MatchString(words(first.Cell(amounts[0])))) {
		return nil
	}
	t := newTable(name, r.columnsOf(header), slices.DeleteFunc(slices.Clone(all), func(line sheet.Row) bool { return headed && line.Number == first.Number }))
	if t.prices = amounts; !r.chooseName(t) {
		return nil
	}
	if headed || len(first.Filled()) > 2 {
		t.doubt = fmt.Sprintf("no heading names the prices, so they are taken from column %d, and the names from column %d", amounts[0]+1, t.at[colName]+1)
	}
	return t
}
