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
	colQuantity
	colRestaurant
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
	colName: phrases("english name, name en, item name, itemname, dish name, product name, menu item, menu item name, food name, name, dish, dishes, item, items, product, products, food, food item, title, meal, drink, beverage, menuitem, " +
		"navn, namn, naam, nom, nombre, nome, nazwa, nazev, nimi, gericht, speise, bezeichnung, artikelname, artikel, produkt, plat, produit, article, designation, libelle, plato, platillo, producto, " +
		"articulo, piatto, prodotto, prato, produto, gerecht, ret, rett, ratt, vare, danie, urun, urun adi, nama, ten mon, название, наименование, блюдо, 品名, 菜名, 名称, 商品名, 메뉴"),
	colCategory: phrases("category, category name, categories, reporting category, menu category, item category, section, menu section, course, menu group, group, department, dept, cat, type, " +
		"kategori, kategorie, kategoria, categorie, categoria, rubrique, seccion, gruppe, warengruppe, категория, 分类, 类别, 分類, カテゴリ, カテゴリー, 카테고리, jenis, danh muc"),
	colDescription: phrases("description, item description, product description, desc, short description, details, detail, ingredients, body, deskripsi, beskrivelse, beskrivning, beschreibung, descripcion, descrizione, descricao, omschrijving, beschrijving, opis, описание"),
	colSize:        phrases("variation name, size, sizes, variation, variant, option 1 value, portion, portion size, grosse, taille, tamano, tamanho, formato, storrelse, storlek, maat"),
	colSizeName:    phrases("option name 1, option 1 name"),
	colPieces:      phrases("pieces, pcs, piece count, no of pieces"),
	colSKU:         phrases("sku, plu, item code, product code"),
	colTillID:      phrases("token, clover id"),
	colNumber:      phrases("menu number, menu no, item number, item no, dish number, dish no, number, no, nr, num, nummer, numero, n, code, s no, sr no, sl no"),
	colQuantity:    phrases("quantity, qty, transaction qty, quantity sold"),
	colRestaurant:  phrases("restaurant, restaurant name, restaurant id"),
	colAliases:     phrases("aliases, alias, other names, also known as, alternate name, customer facing name"),
	colAllergens:   phrases("allergens, allergen, allergies, allergen info, allergen information, allergene, allergenes, allergener, allergenen, allergeni, alergenos"),
	colTags:        phrases("tags, dietary, diet, dietary preferences"),
	colCurrency:    phrases("currency, currency code, price currency, wahrung, devise, moneda, valuta"),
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
	priceWord = regexp.MustCompile(`(?:^| )(?:prices?|(?:unit|item|base)price|pris|(?:verkaufs|einzel)?preis|prix|precio|prezzo|preco|prijs|cena|hinta|fiyat|tarif|pvp|harga|gia|presyo|pret|ราคา|السعر|τιμη|ціна|價格|单价|值段|値段|цена|价格|価格|가격)(?: |$)`)
	notPrice  = regexp.MustCompile(`\b(?:type|cost|custo|costo|coste|compra|achat|beli|ek|wholesale|purchase|supplier|old|id|price unit|total|range|level|tier|rating|currency|date|buy|buying|hidden|override)\b`)
	// sidePrice heads a price that is not the everyday one, if another column has that.
	sidePrice = regexp.MustCompile(`\b(?:sale|discount|discounted|promo|offer|special|original|compare|member|happy hour|previous|competitor|suggested|cents|options?|modifiers?|add ?ons?|toppings?|per (?:oz|lb|kg|gram|100))\b`)
	// minorUnits heads prices such as 1250 for 12.50.
	minorUnits = regexp.MustCompile(`\b(?:cents?|pence|paise|centavos|minor)\b`)
	majorUnits = regexp.MustCompile(`dollars|pounds|euros|rupees|pesos|\band\b|&`)
	// looseWord heads prices only where no column is called a price.
	looseWord = regexp.MustCompile(`^(?:(?:item |dish )?cost|amount|rate|valor|charge|each|mrp|usd|eur|gbp|dkk|sek|nok|chf|cad|aud|inr|kr)\b`)
	remark    = regexp.MustCompile(`\s*[(\[].*[)\]]`)
	// kindWord heads the prices of one way to have a dish, as in "Curry, Chicken, Lamb".
	kindWord = regexp.MustCompile(`^(?:chicken(?: tikka)?|lamb|mutton|goat|beef|steak|pork|duck|fish|seafood|(?:king )?prawns?|shrimp|veg|veggie|vegetables?|tofu|paneer|` +
		`nigiri|sushi|sashimi|maki|(?:hand )?roll|hot|iced|sicilian|deep dish|taco|burrito|torta|sandwich|wrap|platter|lunch|dinner)$`)
	// notName heads what is surely no dish's name.
	notName = regexp.MustCompile(`\b(?:id|uuid|ref|reference|key|index|unnamed|code|no|nr|number|pos|barcode|upc|date|time|at|cost|tax|stock|status|` +
		`restaurant|store|shop|location|city|place|address|vendor|brand|cuisine|customer|server|user|payment|(?:sub)?category|image|img|photo|file|url|link|slug|handle|notes?)\b`)
	nameWord = regexp.MustCompile(`^(?:name|nama|nombre|nome|nom) | name$`)
	// qualifier is what a database adds to a heading: item_size, is_active, category_en.
	qualifier = regexp.MustCompile(`^(?:(?:menu|item|product|dish|food|meal|pizza|drink|beverage) ?|is )+| (?:en|eng|english)$`)
	camelCase = regexp.MustCompile(`(\p{Ll})([\p{Lu}\d])`)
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
	// kind is true if the heading is a word such as "Lamb", which may also head ticks.
	kind bool
	// namedAt, if not zero, is the column that gives each row's size, as "Variant 2 - Name" does for "Variant 2 - Price".
	namedAt int
}

type columns struct {
	header sheet.Row
	folded []string
	// at is the column of each role, or -1.
	at     [roles]int
	prices []int
	sizes  []sizeColumn
	// names are the columns that may hold the names, the likeliest first. The first few, up to called, have a heading that says so.
	names  []int
	called int
	// category is the heading of the names, where it is not a word for them.
	category string
}

func (c *columns) listsItems() bool { return c.at[colName] >= 0 && len(c.prices)+len(c.sizes) > 0 }
func (c *columns) listsModifiers() bool {
	return c.at[colSetName] >= 0 && c.at[colModifier] >= 0 && len(c.prices) > 0
}

const (
	maxColumns = 1000
	maxGuesses = 20
)

func (r *reader) columnsOf(header sheet.Row) *columns {
	c := &columns{header: header}
	var stems []string
	for _, cell := range header.Cells[:min(len(header.Cells), maxColumns)] {
		short := words(remark.ReplaceAllString(cell, ""))
		if cell == "#" {
			short = "number"
		}
		c.folded, stems = append(c.folded, short), append(stems, qualifier.ReplaceAllString(short, ""))
	}
	for role, names := range headings {
		// An "item code" is no menu number.
		if c.at[role] = firstOf(c.folded, names); c.at[role] < 0 && role != int(colNumber) {
			c.at[role] = firstOf(stems, names)
		}
	}
	c.findPrices(r.PriceColumn)
	if r.NameColumn == "" {
		c.findNames(stems)
	} else if at := slices.IndexFunc(header.Cells, func(cell string) bool { return strings.EqualFold(cell, r.NameColumn) }); at >= 0 {
		c.names, c.called = []int{at}, 1
	}
	if c.at[colName] = -1; len(c.names) > 0 {
		c.at[colName] = c.names[0]
	}
	return c
}

// words folds a heading, which may be written as UnitPrice or price2.
func words(heading string) string { return fold(camelCase.ReplaceAllString(heading, "$1 $2")) }

// firstOf returns the column of the first wanted heading that there is, or -1.
func firstOf(have, wanted []string) int {
	for _, name := range wanted {
		if at := slices.Index(have, name); at >= 0 {
			return at
		}
	}
	return -1
}

func (c *columns) findPrices(flag string) {
	var loose []int
	var kinds []sizeColumn
	chosen := list(flag)
	for i, short := range c.folded {
		cell := c.header.Cells[i]
		whole, size := words(cell), strings.Trim(priceInHeading.ReplaceAllString(cell, ""), " ()[]-_:")
		switch {
		case flag != "" && strings.EqualFold(cell, flag):
			c.prices = append(c.prices, i)
		case len(chosen) > 1 && slices.ContainsFunc(chosen, func(h string) bool { return strings.EqualFold(cell, h) }), flag == "" && isSize(size):
			c.sizes = append(c.sizes, sizeColumn{at: i, size: cmp.Or(size, "Regular")})
		case flag != "":
		case i > 0 && kindWord.MatchString(short):
			kinds = append(kinds, sizeColumn{at: i, size: cell, kind: true})
		case sizesIn(cell) != nil, priceWord.MatchString(whole) && !notPrice.MatchString(whole):
			c.prices = append(c.prices, i)
		case whole == "amount" && c.at[colQuantity] >= 0: // that of a line on a bill
		case looseWord.MatchString(whole) || signOnly.MatchString(cell):
			loose = append(loose, i)
		}
	}
	switch pairs := c.pairedPrices(); {
	case len(pairs) > 1:
		c.prices, c.sizes = nil, pairs
	case len(c.sizes) == 1 && c.folded[c.sizes[0].at] == "regular price": // as against a sale price
		c.prices, c.sizes = append(c.prices, c.sizes[0].at), nil
	case len(c.prices) > 0:
	case len(c.sizes) > 0 || len(kinds) > 1 && len(loose) == 0:
		c.sizes = append(c.sizes, kinds...)
	default:
		c.prices = loose
	}
}

// pairedPrices gives the price columns, if each has a column of sizes just before it.
func (c *columns) pairedPrices() (pairs []sizeColumn) {
	for _, at := range c.prices {
		beside := func(word string) bool { return c.folded[at-1] == strings.Replace(c.folded[at], "price", word, 1) }
		if at < 2 || !strings.ContainsAny(c.folded[at], "123456789") || !beside("name") && !beside("size") {
			return nil
		}
		pairs = append(pairs, sizeColumn{at: at, namedAt: at - 1})
	}
	return pairs
}

func (c *columns) hasPrices(at int) bool {
	return slices.Contains(c.prices, at) || slices.ContainsFunc(c.sizes, func(s sizeColumn) bool { return s.at == at })
}

// findNames lists the columns that are called names, then those with no other use, as in "Pizzas, Small, Large", and then the description.
func (c *columns) findNames(stems []string) {
	if c.at[colName] >= 0 {
		c.names = []int{c.at[colName]}
	}
	var spare []int
	wordy := false
	for at, heading := range c.folded {
		hasRole := slices.ContainsFunc(headings[colName+1:], func(names []string) bool {
			return slices.Contains(names, heading) || slices.Contains(names, stems[at])
		})
		switch {
		case c.hasPrices(at):
			wordy = wordy || strings.Count(heading, " ") > 2
		case heading == "" || at == c.at[colName] || hasRole || notName.MatchString(heading):
		case nameWord.MatchString(heading) || slices.Contains(headings[colName], heading):
			c.names = append(c.names, at)
		default:
			spare = append(spare, at)
		}
	}
	if c.called = len(c.names); c.called > 0 || !wordy { // "Our menu, Prices as of this spring" is a title.
		c.names = append(c.names, spare[:min(len(spare), maxGuesses)]...)
	}
	if c.at[colDescription] >= 0 {
		c.names = append(c.names, c.at[colDescription])
	}
	if len(c.names) == 0 && len(c.sizes) > 1 && c.sizes[0].at == 1 {
		c.names = []int{0}
	}
}

var priceInHeading = regexp.MustCompile(`(?i)^size|prices?|preis|prix|precio|prezzo|prijs|pris|\p{Sc}|\((?:[A-Z]{3}|[A-Z]{0,2}\p{Sc}|rs\.?|kr\.?|rm)\)$`)
