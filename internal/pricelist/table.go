package pricelist

import (
	"fmt"
	"slices"
	"strings"

	"voiced/internal/sheet"
)

// table is the rows under a header.
type table struct {
	*columns
	sheet string
	rows  []sheet.Row
	// fallback holds the price where a Square location has none of its own, and enabled says if it sells the item.
	fallback, enabled int
	// doubt says how the columns were chosen, if not by their headings.
	doubt string
}

func (t *table) place(row sheet.Row) string {
	if t.sheet == "" {
		return fmt.Sprintf("row %d", row.Number)
	}
	return fmt.Sprintf("%s, row %d", t.sheet, row.Number)
}

// tablesOf finds a sheet's header. A sheet that is alone needs none, nor do the first rows of a printed list.
func (r *reader) tablesOf(s sheet.Sheet, alone bool) []*table {
	for i, row := range s.Rows[:min(len(s.Rows), sheet.HeaderRows)] {
		if slices.ContainsFunc(row.Cells, plainAmount.MatchString) {
			continue
		}
		t := newTable(s.Name, r.columnsOf(row), s.Rows[i+1:])
		if t.listsModifiers() {
			return []*table{t}
		}
		title := t.called == 0 && len(t.rows) > 0 && !slices.ContainsFunc(t.rows[0].Cells, isPrice) && r.columnsOf(t.rows[0]).listsItems()
		if !t.listsItems() || title || !r.chooseName(t) {
			continue
		}
		if first := r.headless(s.Name, s.Rows[:i]); first != nil && t.called == 0 {
			return []*table{first, t}
		}
		if i > 0 && len(s.Rows[i-1].Filled()) == 1 && t.hasSections() { // The line above is the first of their names.
			t.rows, i = s.Rows[i-1:], i-1
		}
		for _, above := range s.Rows[:i] {
			r.warn(t.place(above), "%.60q is above the header, and was not read", strings.Join(above.Filled(), " "))
		}
		return []*table{t}
	}
	if t := r.headless(s.Name, s.Rows); t != nil && alone {
		return []*table{t}
	}
	return nil
}

// hasSections reports a list in which the header stands again under a category's name.
func (t *table) hasSections() bool {
	rows := t.rows[:min(len(t.rows), sampleRows)]
	for i := 1; i < len(rows); i++ {
		if len(rows[i-1].Filled()) == 1 && t.called > 0 && strings.EqualFold(rows[i].Cell(t.at[colName]), t.header.Cell(t.at[colName])) {
			return true
		}
	}
	return false
}

func newTable(name string, c *columns, rows []sheet.Row) *table {
	c.sizes = slices.DeleteFunc(c.sizes, func(c sizeColumn) bool {
		return c.kind && !slices.ContainsFunc(rows, func(line sheet.Row) bool { return isAmount(line.Cell(c.at)) })
	})
	return &table{columns: c, sheet: name, rows: rows, fallback: -1, enabled: -1}
}

// isAmount tells a price from a tick, which may be a 1 or a 0.
func isAmount(cell string) bool { return cell != "0" && cell != "1" && isPrice(cell) }

// choosePrice settles which of several price columns callers pay.
func (t *table) choosePrice(r *reader) error {
	if len(t.prices) == 0 {
		return nil
	}
	everyday := slices.DeleteFunc(slices.Clone(t.prices), func(at int) bool { return sidePrice.MatchString(words(t.header.Cell(at))) })
	if len(everyday) == 0 {
		everyday = t.prices
	}
	chosen := everyday[0]
	if plain := slices.Index(t.folded, "price"); slices.Contains(everyday, plain) {
		chosen = plain
	} else if location, ok := strings.CutPrefix(t.folded[chosen], "price "); ok && t.at[colTillID] >= 0 {
		t.fallback = plain
		t.enabled = slices.Index(t.folded, "enabled "+location)
	}
	for _, other := range t.prices {
		for _, row := range t.rows {
			price := row.Cell(other)
			if blank(price) || sameAmount(price, row.Cell(chosen)) || price == t.header.Cell(other) {
				continue
			}
			if !slices.Contains(everyday, other) {
				r.warn(t.place(row), "the column %q has %.20q, and is not used: --price-column chooses it", t.header.Cell(other), price)
				break
			}
			return fmt.Errorf("%s: the column %q has %q and %q has %q: say which callers pay with --price-column",
				t.place(row), t.header.Cell(chosen), row.Cell(chosen), t.header.Cell(other), price)
		}
	}
	t.sizes = append([]sizeColumn{{at: chosen}}, t.sizes...)
	return nil
}

// reportOtherSizes tells of a column beside the sizes that looks like one more.
func (r *reader) reportOtherSizes(t *table) {
	if !slices.ContainsFunc(t.sizes, func(c sizeColumn) bool { return c.size != "" }) {
		return
	}
	for at := range t.folded {
		priced := func(line sheet.Row) bool { return plainAmount.MatchString(line.Cell(at)) }
		if !t.hasPrices(at) && !slices.Contains(t.at[:], at) && !notName.MatchString(t.folded[at]) && slices.ContainsFunc(t.rows, priced) {
			r.warn(t.place(t.header), "the column %q is not read: if it has prices, list it with the others, as in --price-column \"Small,Large\"", t.header.Cell(at))
		}
	}
}
