package pricelist

import (
	"cmp"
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
	colPieces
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
	colPieces:      phrases("pieces, pcs, piece count, no of pieces"),
	colSKU:         phrases("sku, plu, item code, product code"),
	colTillID:      phrases("token, clover id"),
	colNumber:      phrases("menu number, menu no, item number, item no, dish number, dish no, number, no, nr, num, nummer, numero, n, code, s no, sr no, sl no"),
	colAliases:     phrases("aliases, alias, other names, also known as, alternate name, customer facing name"),
	colAllergens:   phrases("allergens, allergen, allergies, allergen info, allergen information, allergene, allergenes, allergener, allergenen, allergeni, alergenos"),
	colTags:        phrases("tags, dietary, diet, dietary preferences"),
	colCurrency:    phrases("currency, wahrung, devise, moneda, valuta"),
	colOff:         phrases("archived, hidden, non revenue item, discontinued, deleted, inactive"),
	colOn:          phrases("available, active, enabled, sellable"),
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
	// kindWord heads the prices of one way to have a dish, as in "Curry, Chicken, Lamb".
	kindWord = regexp.MustCompile(`^(?:chicken(?: tikka)?|lamb|mutton|goat|beef|steak|pork|duck|fish|seafood|(?:king )?prawns?|shrimp|veg|veggie|vegetables?|tofu|paneer|` +
		`nigiri|sushi|sashimi|maki|(?:hand )?roll|hot|iced|sicilian|deep dish|taco|burrito|torta|sandwich|wrap|platter|lunch|dinner)$`)
	notName  = regexp.MustCompile(`\b(?:id|ref|reference|key|index|code|no|nr|number|pos|barcode|upc|qty|quantity|date|cost|tax|stock|restaurant|category)\b`)
	signOnly = regexp.MustCompile(`^\p{Sc}$`)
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
	// kind is true if the heading is a word such as "Lamb", which may also head ticks.
	kind bool
}

type columns struct {
	header sheet.Row
	folded []string
	// at is the column of each role, or -1.
	at     [roles]int
	prices []int
	sizes  []sizeColumn
	// category is the heading of the names, where it is not a word for them.
	category           string
	namedByDescription bool
}

func (c columns) listsItems() bool { return c.at[colName] >= 0 && len(c.prices)+len(c.sizes) > 0 }
func (c columns) listsModifiers() bool {
	return c.at[colSetName] >= 0 && c.at[colModifier] >= 0 && len(c.prices) > 0
}

const maxColumns = 1000

func (r *reader) columnsOf(header sheet.Row) columns {
	c := columns{header: header}
	var loose []int
	var kinds []sizeColumn
	chosen := list(r.PriceColumn)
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
		case len(chosen) > 1 && slices.ContainsFunc(chosen, func(h string) bool { return strings.EqualFold(cell, h) }), isSize(size) && r.PriceColumn == "":
			c.sizes = append(c.sizes, sizeColumn{at: i, size: cmp.Or(size, "Regular")})
		case r.PriceColumn != "":
		case i > 0 && kindWord.MatchString(short):
			kinds = append(kinds, sizeColumn{i, cell, true})
		case sizesIn(cell) != nil:
			c.prices = append(c.prices, i)
		case priceWord.MatchString(whole) && !notPrice.MatchString(whole):
			c.prices = append(c.prices, i)
		case looseWord.MatchString(whole) || signOnly.MatchString(cell):
			loose = append(loose, i)
		}
	}
	if len(c.prices) == 0 && (len(c.sizes) > 0 || len(kinds) > 1 && len(loose) == 0) {
		c.sizes = append(c.sizes, kinds...)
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
			c.guessName()
		}
	}
	for _, role := range []role{colCategory, colDescription, colSize, colAliases} {
		if c.at[role] == c.at[colName] {
			c.at[role] = -1
		}
	}
	return c
}

// guessName takes the one column before the prices that has no other use, as in "Pizzas, Small, Large", or else the description.
func (c *columns) guessName() {
	var spare []int
	for at, heading := range c.folded {
		if slices.Contains(c.prices, at) || slices.ContainsFunc(c.sizes, func(s sizeColumn) bool { return s.at == at }) {
			if len(spare) == 1 && len(strings.Fields(heading)) <= 3 {
				c.at[colName], c.category = spare[0], c.header.Cell(spare[0])
				return
			}
			break
		}
		if heading != "" && !slices.Contains(c.at[:], at) && !notName.MatchString(heading) {
			spare = append(spare, at)
		}
	}
	c.at[colName], c.namedByDescription = c.at[colDescription], c.at[colDescription] >= 0
	if c.at[colName] < 0 && len(c.sizes) > 1 && c.sizes[0].at == 1 {
		c.at[colName], c.category = 0, c.header.Cell(0)
	}
}

var priceInHeading = regexp.MustCompile(`(?i)prices?|preis|prix|precio|prezzo|prijs|pris|\p{Sc}|\([A-Z]{3}\)$`)
