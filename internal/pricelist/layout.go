package pricelist

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"voiced/internal/sheet"
)

// sideBySide cuts a sheet that has lists next to each other into one for each.
func (r *reader) sideBySide(s sheet.Sheet) []sheet.Sheet {
	const widest = 40
	for _, header := range s.Rows[:min(len(s.Rows), sheet.HeaderRows)] {
		if len(header.Cells) > widest || slices.ContainsFunc(header.Cells, plainAmount.MatchString) || !r.columnsOf(header).listsItems() {
			continue
		}
		for at := 2; at < len(header.Cells)-1; at++ {
			left, right := r.columnsOf(sheet.Row{Cells: header.Cells[:at]}), r.columnsOf(sheet.Row{Cells: header.Cells[at:]})
			if !left.listsItems() || !right.listsItems() || header.Cells[at] == "" {
				continue
			}
			begins := header.Cells[at-1] == "" || strings.EqualFold(header.Cells[at], header.Filled()[0]) ||
				right.at[colName] == 0 && slices.Contains(left.folded, right.folded[1])
			if begins && right.at[colName] != right.at[colDescription] && !right.hasPrices(0) {
				return append([]sheet.Sheet{part(s, 0, at)}, r.sideBySide(part(s, at, maxColumns))...)
			}
		}
	}
	return []sheet.Sheet{s}
}

func part(s sheet.Sheet, from, to int) sheet.Sheet {
	rows := s.Rows
	s.Rows = nil
	for _, row := range rows {
		if row.Cells = row.Cells[min(from, len(row.Cells)):min(to, len(row.Cells))]; len(row.Filled()) > 0 {
			s.Rows = append(s.Rows, row)
		}
	}
	return s
}

// followHeader follows a header that stands again further down, perhaps with other sizes, and returns the category that it names.
func (t *table) followHeader(r *reader, line sheet.Row) (category string, ok bool) {
	if slices.Equal(line.Cells, t.header.Cells) {
		return t.category, true
	}
	if t.at[colTillID] >= 0 || len(line.Cells) > maxColumns || slices.ContainsFunc(line.Cells, isPrice) {
		return "", false
	}
	c := r.columnsOf(line)
	if len(c.prices) > 1 {
		return "", false
	}
	sizes := c.sizes
	for _, at := range c.prices {
		sizes = append([]sizeColumn{{at: at}}, sizes...)
	}
	if c.listsItems() && c.at[colName] == t.at[colName] && c.called > 0 {
		c.nameFrom(c.at[colName])
		t.columns, c.sizes = c, sizes
		return "", true
	}
	// Sizes alone, as under a merged "Price" or beside a category, leave the other columns as they are.
	if len(t.sizes) > 0 && sizesIn(line.Cell(t.sizes[0].at)) != nil {
		sizes = []sizeColumn{{at: t.sizes[0].at}}
	}
	overPrices := func(c sizeColumn) bool {
		return slices.ContainsFunc(t.sizes, func(old sizeColumn) bool { return old.at == c.at })
	}
	sizes = slices.DeleteFunc(sizes, func(c sizeColumn) bool { return slices.Contains(t.at[:], c.at) })
	if !slices.ContainsFunc(sizes, overPrices) {
		return "", false
	}
	category = cmp.Or(line.Cell(t.at[colName]), line.Cell(t.at[colCategory]), line.Cell(t.at[colNumber]))
	if slices.Contains(headings[colName], fold(category)) {
		category = ""
	}
	cells := make([]string, max(len(t.header.Cells), len(line.Cells)))
	copy(cells, t.header.Cells)
	for _, c := range sizes {
		cells[c.at] = line.Cells[c.at]
	}
	t.header.Cells, t.sizes = cells, sizes
	return category, true
}

var footnote = regexp.MustCompile(`^(?:[*†‡¹²³]+[^*]+$|\w{1,2} ?= ?\pL)`)

// loneCells returns what says why a row of one cell is no category, or nothing if it is one.
func (t *table) loneCells() func(sheet.Row) string {
	capitals := func(text string) bool { return text == strings.ToUpper(text) && text != strings.ToLower(text) }
	var inCapitals, others int
	hasColumn := false
	for _, line := range t.rows {
		hasColumn = hasColumn || line.Cell(t.at[colCategory]) != ""
		if filled := line.Filled(); len(filled) == 1 && capitals(filled[0]) {
			inCapitals++
		} else if len(filled) == 1 && !footnote.MatchString(filled[0]) {
			others++
		}
	}
	return func(line sheet.Row) string {
		switch text := line.Filled()[0]; {
		case footnote.MatchString(text):
			return "it is a footnote"
		case text == line.Cell(t.at[colName]) && !capitals(text) && (hasColumn || inCapitals > others):
			return "it has no price"
		}
		return ""
	}
}
