package pricelist

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"voiced/internal/sheet"
)

type role int

const (
	colName role = iota
	colCategory
	colDescription
	colSize
	colSizeName
	colSKU
	colTillID
	colNumber
	colAliases
	colAllergens
	colTags
	colCurrency
	colOff
	colOn
	colPriceType
	colSets
	colSetName
	colModifier
	colMin
	colMax
	roles
)

// headings are folded, and the best for a role comes first.
var headings = [roles][]string{
	colName: phrases("item name, itemname, dish name, product name, menu item, menu item name, food name, name, dish, dishes, item, items, product, products, food, food item, title, meal, drink, " +
		"navn, namn, naam, nom, nombre, nome, nazwa, nazev, nimi, gericht, speise, bezeichnung, artikelname, artikel, produkt, plat, produit, article, designation, libelle, plato, platillo, producto, " +
		"articulo, piatto, prodotto, prato, produto, gerecht, ret, rett, ratt, vare, danie, urun, urun adi, название, наименование, блюдо, 品名, 菜名, 名称, 商品名, 메뉴"),
	colCategory: phrases("category, category name, categories, reporting category, menu category, item category, section, menu section, course, menu group, group, department, type, " +
		"kategori, kategorie, kategoria, categorie, categoria, rubrique, seccion, gruppe, warengruppe, категория, 分类"),
	colDescription: phrases("description, item description, product description, desc, details, ingredients, beskrivelse, beskrivning, beschreibung, descripcion, descrizione, descricao, omschrijving, beschrijving, opis, описание"),
	colSize:        phrases("variation name, size, sizes, variation, variant, portion, portion size, grosse, taille, tamano, tamanho, formato, storrelse, storlek, maat"),
	colSizeName:    phrases("option name 1"),
	colSKU:         phrases("sku, plu, item code, product code"),
	colTillID:      phrases("token, clover id"),
	colNumber:      phrases("menu number, menu no, item number, item no, dish number, dish no, number, no, nr, num, nummer, numero, n, code"),
	colAliases:     phrases("aliases, alias, other names, also known as, alternate name"),
	colAllergens:   phrases("allergens, allergen, allergies, allergen info, allergen information, allergene, allergenes, allergener, allergenen, allergeni, alergenos"),
	colTags:        phrases("tags, dietary, diet, dietary preferences"),
	colCurrency:    phrases("currency, wahrung, devise, moneda, valuta"),
	colOff:         phrases("archived, hidden, non revenue item, discontinued, deleted, inactive"),
	colOn:          phrases("available, active, enabled"),
	colPriceType:   phrases("price type"),
	colSets:        phrases("modifier groups, modifier sets"),
	colSetName:     phrases("modifier group name, modifier group, modifier set name, modifier set"),
	colModifier:    phrases("modifier, modifier name"),
	colMin:         phrases("required quantity, min quantity, min, minimum"),
	colMax:         phrases("max quantity, max, maximum"),
}

var (
	priceWord = regexp.MustCompile(`(?:^| )(?:prices?|(?:unit|item|base)price|pris|(?:verkaufs|einzel)?preis|prix|precio|prezzo|preco|prijs|cena|hinta|fiyat|tarif|pvp|цена|价格|価格|가격)(?: |$)`)
	notPrice  = regexp.MustCompile(`\b(?:type|cost|wholesale|purchase|supplier|old|id|price unit)\b`)
	// looseWord heads prices only where no column is called a price.
	looseWord = regexp.MustCompile(`^(?:cost|amount|rate|charge|each|mrp|usd|eur|gbp|dkk|sek|nok|chf|cad|aud|inr|kr)\b`)
	remark    = regexp.MustCompile(`\s*[(\[].*[)\]]`)
	signOnly  = regexp.MustCompile(`^\p{Sc}$`)
)

func phrases(list string) []string {
	all := strings.Split(list, ", ")
	for i := range all {
		all[i] = fold(all[i])
	}
	return all
}

// sizeColumn holds the prices of one size. The plain price column has no size.
type sizeColumn struct {
	at   int
	size string
}

type columns struct {
	header sheet.Row
	folded []string
	// at is the column of each role, or -1.
	at     [roles]int
	prices []int
	sizes  []sizeColumn
}

func (c columns) listsItems() bool { return c.at[colName] >= 0 && len(c.prices)+len(c.sizes) > 0 }
func (c columns) listsModifiers() bool {
	return c.at[colSetName] >= 0 && c.at[colModifier] >= 0 && len(c.prices) > 0
}

const maxColumns = 1000

func (r *reader) columnsOf(header sheet.Row) columns {
	c := columns{header: header}
	var loose []int
	for i, cell := range header.Cells[:min(len(header.Cells), maxColumns)] {
		whole, short := fold(cell), fold(remark.ReplaceAllString(cell, ""))
		if cell == "#" {
			short = "number"
		}
		c.folded = append(c.folded, short)
		size := strings.Trim(priceInHeading.ReplaceAllString(cell, ""), " ()[]-_:")
		switch {
		case r.PriceColumn != "" && strings.EqualFold(cell, r.PriceColumn):
			c.prices = append(c.prices, i)
		case isSize(size) && r.PriceColumn == "":
			c.sizes = append(c.sizes, sizeColumn{i, size})
		case r.PriceColumn != "":
		case priceWord.MatchString(whole) && !notPrice.MatchString(whole):
			c.prices = append(c.prices, i)
		case looseWord.MatchString(whole) || signOnly.MatchString(cell):
			loose = append(loose, i)
		}
	}
	if len(c.prices)+len(c.sizes) == 0 {
		c.prices = loose
	}
	for role, names := range headings {
		c.at[role] = -1
		for _, name := range names {
			if c.at[role] = slices.Index(c.folded, name); c.at[role] >= 0 {
				break
			}
		}
	}
	if r.NameColumn != "" {
		c.at[colName] = slices.IndexFunc(header.Cells, func(cell string) bool { return strings.EqualFold(cell, r.NameColumn) })
	} else if c.at[colName] < 0 {
		c.at[colName] = slices.IndexFunc(c.folded, func(h string) bool {
			return strings.HasSuffix(h, " name") && !slices.Contains(headings[colCategory], h) && !strings.Contains(h, "restaurant")
		})
		if c.at[colName] < 0 {
			c.at[colName] = c.at[colDescription]
		}
	}
	for _, role := range []role{colCategory, colDescription, colSize, colAliases} {
		if c.at[role] == c.at[colName] {
			c.at[role] = -1
		}
	}
	return c
}

var priceInHeading = regexp.MustCompile(`(?i)prices?|preis|prix|precio|prezzo|prijs|pris|\p{Sc}|\([A-Z]{3}\)$`)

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
			for _, above := range s.Rows[:i] {
				r.warn(t.place(above), "%.60q is above the header, and was not read", strings.Join(above.Filled(), " "))
			}
			t.rows = s.Rows[i+1:]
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
