package pricelist

import (
	"fmt"
	"slices"
	"strings"

	"voiced/internal/sheet"
)

// table is the rows under a header.
type table struct {
	columns
	sheet string
	rows  []sheet.Row
	// fallback holds the price where a Square location has none of its own, and enabled says if it sells the item.
	fallback, enabled int
}

func (t *table) place(row sheet.Row) string {
	if t.sheet == "" {
		return fmt.Sprintf("row %d", row.Number)
	}
	return fmt.Sprintf("%s, row %d", t.sheet, row.Number)
}

// table finds a sheet's header. A sheet that is alone needs none, if it is just names and prices.
func (r *reader) table(s sheet.Sheet, alone bool) *table {
	t := &table{sheet: s.Name, fallback: -1, enabled: -1}
	for i, row := range s.Rows[:min(len(s.Rows), sheet.HeaderRows)] {
		if t.columns = r.columnsOf(row); (t.listsItems() || t.listsModifiers()) && !slices.ContainsFunc(row.Cells, plainAmount.MatchString) {
			if t.category != "" && i+1 < len(s.Rows) && !slices.ContainsFunc(s.Rows[i+1].Cells, isPrice) && r.columnsOf(s.Rows[i+1]).listsItems() {
				continue // a title, such as "Spring menu, Prices"
			}
			for _, above := range s.Rows[:i] {
				r.warn(t.place(above), "%.60q is above the header, and was not read", strings.Join(above.Filled(), " "))
			}
			t.rows = s.Rows[i+1:]
			t.sizes = slices.DeleteFunc(t.sizes, func(c sizeColumn) bool {
				return c.kind && !slices.ContainsFunc(t.rows, func(line sheet.Row) bool { return isAmount(line.Cell(c.at)) })
			})
			t.nameByDescription()
			return t
		}
	}
	priced := 0
	for _, row := range s.Rows {
		if len(row.Filled()) > 2 || row.Cell(0) == "" || priced == 0 && row.Cell(1) != "" && !plainAmount.MatchString(row.Cell(1)) {
			return nil
		} else if plainAmount.MatchString(row.Cell(1)) {
			priced++
		}
	}
	if t.columns, t.rows = r.columnsOf(sheet.Row{Cells: []string{"name", "price"}}), s.Rows; !alone || priced*2 <= len(s.Rows) || !t.listsItems() {
		return nil
	}
	return t
}

// isAmount tells a price from a tick, which may be a 1 or a 0.
func isAmount(cell string) bool { return cell != "0" && cell != "1" && isPrice(cell) }

// choosePrice settles which of several price columns callers pay.
func (t *table) choosePrice(r *reader) error {
	if len(t.prices) == 0 {
		return nil
	}
	chosen := t.prices[0]
	if plain := slices.Index(t.folded, "price"); slices.Contains(t.prices, plain) {
		chosen = plain
	} else if location, ok := strings.CutPrefix(t.folded[chosen], "price "); ok && t.at[colTillID] >= 0 {
		t.fallback = plain
		t.enabled = slices.Index(t.folded, "enabled "+location)
	}
	for _, other := range t.prices {
		for _, row := range t.rows {
			price := row.Cell(other)
			if price == "" || price == row.Cell(chosen) || price == t.header.Cell(other) {
				continue
			}
			if t.folded[other] == "online sale price" {
				r.warn(t.place(row), "the online sale price %s is not used", price)
				continue
			}
			return fmt.Errorf("%s: the column %q has %q and %q has %q: say which callers pay with --price-column",
				t.place(row), t.header.Cell(chosen), row.Cell(chosen), t.header.Cell(other), price)
		}
	}
	t.sizes = append([]sizeColumn{{at: chosen}}, t.sizes...)
	return nil
}

// nameByDescription reads "Item, Description, Price" where the items are all numbers.
func (t *table) nameByDescription() {
	named := func(line sheet.Row) bool {
		name := line.Cell(t.at[colName])
		return name != "" && len(line.Filled()) > 1 && !menuNumber.MatchString(name) && !plainAmount.MatchString(name)
	}
	numbered := func(line sheet.Row) bool { return menuNumber.MatchString(line.Cell(t.at[colName])) }
	if t.at[colDescription] >= 0 && slices.ContainsFunc(t.rows, numbered) && !slices.ContainsFunc(t.rows, named) {
		t.at[colNumber], t.at[colName], t.at[colDescription] = t.at[colName], t.at[colDescription], -1
		t.category = ""
	}
}

// reportOtherSizes tells of a column beside the sizes that looks like one more.
func (r *reader) reportOtherSizes(t *table) {
	isSize := func(at int) bool {
		return slices.ContainsFunc(t.sizes, func(c sizeColumn) bool { return c.at == at })
	}
	if !slices.ContainsFunc(t.sizes, func(c sizeColumn) bool { return c.size != "" }) {
		return
	}
	for at := range t.folded {
		priced := func(line sheet.Row) bool { return plainAmount.MatchString(line.Cell(at)) }
		if !isSize(at) && !slices.Contains(t.at[:], at) && slices.ContainsFunc(t.rows, priced) {
			r.warn(t.place(t.header), "the column %q is not read: if it has prices, list it with the others, as in --price-column \"Small,Large\"", t.header.Cell(at))
		}
	}
}
