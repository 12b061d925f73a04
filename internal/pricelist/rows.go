package pricelist

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"voiced/internal/sheet"
	"voiced/menu"
)

// row is one thing at one price.
type row struct {
	place                 string
	name, size, sizeName  string
	category, description string
	sku, tillID, number   string
	priceText, currency   string
	price                 menu.Money
	aliases, tags, sets   []string
	allergens             *[]string
	// inCents is true if the heading says so, and quantity is that of a line in a log of sales.
	inCents  bool
	quantity string
	// variation is the tillID, if the till is Square. includes are options that come at no charge.
	variation string
	includes  []string
}

var (
	yes    = phrases("y, yes, true, 1, x, ja, oui, si")
	no     = phrases("n, no, false, 0, nein, nej, non")
	totals = phrases("total, totals, subtotal, sub total, grand total, sum, summe, gesamt, i alt")
	// tillSuffix is the id that Square adds to a category whose name is taken.
	tillSuffix = regexp.MustCompile(`(?i) \([A-Z0-9]{24}\)`)
	cents      = regexp.MustCompile(`^\d\d?$`)
	separators = regexp.MustCompile(`\s*[,;|/]\s*`)
)

func (r *reader) rows(t *table, severalSheets bool) (rows []*row) {
	var heading string
	if severalSheets {
		heading = t.sheet
	}
	heading = cmp.Or(t.category, heading)
	r.reportBareSets(t)
	r.reportOtherSizes(t)
	r.reportRestaurants(t)
	if t.doubt != "" {
		r.warn(t.place(t.header), "%s", t.doubt)
	}
	ticks := r.ticksOf(t)
	inCents := t.inCents()
	sparse, noCategory := t.sparseCategories(), t.loneCells()
	var last []*row // what the last row with a name gave
	var lastName string
	for _, line := range t.rows {
		cell := func(role role) string { return t.cell(line, role) }
		place, name, filled := t.place(line), cell(colName), line.Filled()
		if category, ok := t.followHeader(r, line); ok {
			inCents = t.inCents()
			if heading = cmp.Or(category, heading); category != "" {
				r.warn(place, "%.60q has no price, and is read as a category", category)
			}
			continue
		}
		prices, size := t.offers(line)
		if sparse && cell(colCategory) != "" {
			heading = cell(colCategory)
		}
		category := cmp.Or(t.categoryOf(line), r.categories[fold(name)], heading)
		if name == "" && cell(colSize) != "" {
			if name = lastName; len(last) > 0 {
				category = last[0].category
			}
		}
		switch {
		case name == "" && len(prices) == 0 && (cell(colSets) != "" || t.at[colTillID] >= 0 && cell(colCategory) != ""):
			for _, above := range last { // Clover lists further groups and categories on rows of their own.
				above.sets = appendFilled(above.sets, cell(colSets))
			}
			continue
		case len(filled) == 1 && len(prices) == 0 && t.at[colTillID] < 0:
			if cause := noCategory(line); cause != "" {
				last, lastName = nil, name
				r.warn(place, "%.60q is left out: %s", filled[0], cause)
				continue
			}
			heading, last, lastName = strings.Trim(filled[0], "-=*#: "), nil, name
			r.warn(place, "%.60q has no price, and is read as a category", filled[0])
			continue
		}
		last, lastName = nil, name
		if cause := t.leftOut(line, name, len(prices)); cause != "" {
			r.warn(place, "%.60q is left out: %s", cmp.Or(name, strings.Join(filled, " ")), cause)
			continue
		}
		if t.sheet == "" && t.overflows(line) {
			r.bad(place, "it has more cells than the header, so a name or a price may be split at a comma")
			continue
		}
		allergens := r.ticked(ticks, line, place, r.allergens(place, cell(colAllergens)), cell(colAllergens) != "")
		for _, p := range prices {
			last = append(last, &row{
				place: place, name: plainText(name), size: strings.TrimSpace(size + " " + p.size), sizeName: cell(colSizeName),
				priceText: p.price, currency: cell(colCurrency), inCents: inCents, quantity: cell(colQuantity),
				category: plainText(category), description: plainText(cell(colDescription)),
				sku: cell(colSKU), tillID: cell(colTillID), number: cell(colNumber),
				aliases: list(cell(colAliases)), tags: appendFilled(list(strings.ToLower(cell(colTags))), ticks.diets(line)...), sets: appendFilled(nil, cell(colSets)),
				allergens: allergens, variation: line.Cell(slices.Index(t.folded, "token")),
			})
		}
		rows = append(rows, last...)
	}
	return rows
}

// inCents reports a heading such as "price_cents" or "Price (pence)", and not "Dollars and cents".
func (t *table) inCents() bool {
	return slices.ContainsFunc(t.sizes, func(c sizeColumn) bool {
		heading := t.header.Cell(c.at)
		return minorUnits.MatchString(words(heading)) && !majorUnits.MatchString(strings.ToLower(heading))
	})
}

// blank reports a cell that is empty, or that a database or a script has filled in for nothing. "Nan" is a bread.
func blank(cell string) bool {
	return strings.Trim(cell, "-–—") == "" || slices.Contains([]string{"NULL", "null", `\N`, "NaN", "nan", "N/A", "n/a", "#N/A", "undefined", "[]"}, cell)
}

func (t *table) cell(line sheet.Row, role role) string {
	cell := line.Cell(t.at[role])
	if role == colName && cell == "nan" || !blank(cell) && (cell != "None" || role == colAllergens) {
		return cell
	}
	return ""
}

// reportRestaurants tells of a file that has the menus of several.
func (r *reader) reportRestaurants(t *table) {
	first := ""
	for _, line := range t.rows {
		name := t.cell(line, colRestaurant)
		if first = cmp.Or(first, name); name != "" && name != first {
			r.warn(t.place(line), "the file has items of both %.60q and %.60q, and all are read: take out those that are not yours", first, name)
			return
		}
	}
}

// overflows reports cells past the header's, or what look like the cents of a price in the cell after it.
func (t *table) overflows(line sheet.Row) bool {
	for _, c := range t.sizes {
		spare := len(line.Cells) > len(t.header.Cells) || t.header.Cell(c.at+1) == ""
		if spare && cents.MatchString(line.Cell(c.at+1)) && !strings.ContainsAny(line.Cell(c.at), ".,") {
			return true
		}
	}
	for i := len(t.header.Cells); i < len(line.Cells); i++ {
		if line.Cells[i] != "" {
			return true
		}
	}
	return false
}

// leftOut says why a row is not for sale, or nothing.
func (t *table) leftOut(line sheet.Row, name string, prices int) string {
	var locations, closed int
	for i, heading := range t.folded {
		if strings.HasPrefix(heading, "enabled ") {
			if locations++; slices.Contains(no, fold(line.Cell(i))) {
				closed++
			}
		}
		off := slices.Contains(headings[colOff], strings.TrimPrefix(heading, "is ")) && slices.Contains(yes, fold(line.Cell(i)))
		off = off || heading == "status" && slices.Contains(headings[colOff], fold(line.Cell(i)))
		if off || (i == t.at[colOn] || i == t.enabled) && slices.Contains(no, fold(line.Cell(i))) {
			return t.header.Cell(i) + " is " + line.Cell(i)
		}
	}
	switch kind := fold(line.Cell(t.at[colPriceType])); {
	case fold(name) == "":
		return "it has no name"
	case slices.Contains(totals, fold(name)):
		return "it is a total"
	case kind == "variable" || kind == "per unit":
		return "its price is " + kind
	case closed > 0 && closed == locations:
		return "no location sells it"
	case prices == 0:
		return "it has no price"
	}
	return ""
}

// sparseCategories reports a column that names each category once, on its first row.
func (t *table) sparseCategories() bool {
	seen := map[string]bool{}
	for _, line := range t.rows {
		c := line.Cell(t.at[colCategory])
		if c != "" && seen[c] {
			return false
		}
		seen[c] = true
	}
	return t.at[colTillID] < 0
}

func (t *table) categoryOf(line sheet.Row) string {
	c := t.cell(line, colCategory)
	if strings.Trim(c, "0123456789") == "" { // a key to another table
		c = ""
	}
	if t.at[colTillID] < 0 {
		return c
	}
	c = cmp.Or(line.Cell(slices.Index(t.folded, "reporting category")), c)
	c, _, _ = strings.Cut(tillSuffix.ReplaceAllString(c, ""), ", ")
	return strings.TrimSpace(c[strings.LastIndex(c, ">")+1:])
}

// reportBareSets tells of Square's modifier sets, which it exports by name alone.
func (r *reader) reportBareSets(t *table) {
	var sets []string
	for i, heading := range t.folded {
		if strings.HasPrefix(heading, "modifier set ") {
			_, name, _ := strings.Cut(t.header.Cell(i), "- ")
			sets = append(sets, cmp.Or(name, heading))
		}
	}
	if len(sets) > 0 {
		r.warn(t.place(t.header), "the file has no options or prices for the modifier sets %q: add them on the Menu screen", sets)
	}
}

func list(cell string) []string {
	return appendFilled(nil, separators.Split(cell, -1)...)
}

// appendFilled adds the texts that are neither empty nor there already.
func appendFilled(to []string, texts ...string) []string {
	for _, text := range texts {
		if text != "" && !slices.ContainsFunc(to, func(t string) bool { return strings.EqualFold(t, text) }) {
			to = append(to, text)
		}
	}
	return to
}
