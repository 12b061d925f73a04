package menu

import (
	"cmp"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/currency"
	"golang.org/x/text/language"
	"golang.org/x/text/unicode/norm"
)

const (
	maxItems   = 10_000
	maxName    = 200  // characters in an id, a name or an alias
	maxText    = 2000 // characters in a description or a fact
	maxNesting = 5    // levels of choices under an item
)

// builder turns a file of the right shape into a Menu. It also tidies the
// file in place, so that the menu's version does not depend on spelling.
type builder struct {
	problems
	currency Currency
	groups   map[string]*Group
}

func (b *builder) menu(f *fileMenu) *Menu {
	m := &Menu{Name: b.tidy("name", &f.Name, maxName), bySKU: map[string]*Item{}}
	f.Currency = cmp.Or(strings.ToUpper(strings.TrimSpace(f.Currency)), "USD")
	if _, err := currency.ParseISO(f.Currency); err != nil {
		b.add("currency", "%q is not an ISO 4217 code such as USD or EUR", f.Currency)
		return m // no price can be checked without it
	}
	f.Country = cmp.Or(strings.ToUpper(strings.TrimSpace(f.Country)), "US")
	if region, err := language.ParseRegion(f.Country); err != nil || !region.IsCountry() {
		b.add("country", "%q is not an ISO 3166 code such as US or GB", f.Country)
	} else {
		f.Country = region.Canonicalize().String()
	}
	b.currency = Currency(f.Currency)
	m.Currency, m.Country = b.currency, f.Country
	m.Pronunciation = b.tidy("pronunciation", &f.Pronunciation, maxName)
	b.notes(m, f)
	m.Groups = b.allGroups(f.Groups)

	if len(f.Items) == 0 || len(f.Items) > maxItems {
		b.add("items", "a menu has from 1 to %d items, and this has %d", maxItems, len(f.Items))
		return m
	}
	for i := range f.Items {
		place := placeOf("items", i, f.Items[i].SKU)
		item := b.item(place, &f.Items[i])
		if other := m.bySKU[item.SKU]; other != nil {
			b.add(place, "the SKU is already used by %q", other.Name)
		}
		m.bySKU[item.SKU] = item
		m.Items = append(m.Items, item)
	}
	b.linkCombos(m, f.Items)
	for i := range f.Facts {
		fact, place := &f.Facts[i], placeOf("facts", i, f.Facts[i].Topic)
		m.Facts = append(m.Facts, Fact{b.required(place+".topic", &fact.Topic, maxName), b.required(place+".text", &fact.Text, maxText)})
	}
	return m
}

func (b *builder) item(place string, f *fileItem) *Item {
	item := &Item{
		SKU:         b.required(place+".sku", &f.SKU, maxName),
		Name:        b.required(place+".name", &f.Name, maxName),
		Aliases:     b.names(place+".aliases", f.Aliases),
		Category:    b.tidy(place+".category", &f.Category, maxName),
		Description: b.tidy(place+".description", &f.Description, maxText),
		Price:       b.money(place+".base_price", &f.BasePrice, 0),
		Allergens:   b.allergens(place, f.Allergens),
		Tags:        b.names(place+".tags", f.Tags),
		Groups:      b.choices(place, f.Groups),
		Includes:    b.names(place+".includes", f.Includes),
	}
	item.Pronunciation = b.tidy(place+".pronunciation", &f.Pronunciation, maxName)
	item.SquareVariation = b.tidy(place+".square_variation", &f.SquareVariation, maxName)
	if item.Price < 0 {
		b.add(place+".base_price", "%s is negative", f.BasePrice)
	}
	for _, id := range item.Includes {
		if item.Groups.Option(id) == nil {
			b.add(place+".includes", "%q is not an option in this item's modifier_groups", id)
		}
	}
	return item
}

func (b *builder) linkCombos(m *Menu, files []fileItem) {
	byName := map[string]*Item{}
	for _, item := range m.Items {
		for _, alias := range item.Aliases {
			byName[strings.ToLower(alias)] = item
		}
	}
	for _, item := range m.Items { // a name outranks an alias
		byName[strings.ToLower(item.Name)] = item
	}
	for i, item := range m.Items {
		place := placeOf("items", i, item.SKU) + ".combo"
		if sku := b.tidy(place, &files[i].Combo, maxName); sku == "" {
			item.Combo = comboFor(item, byName)
		} else if item.Combo = m.bySKU[sku]; item.Combo == nil || item.Combo == item {
			b.add(place, "%q is not the SKU of another item", sku)
		}
	}
}

// tidy trims a text and folds its white space, in place.
func (b *builder) tidy(place string, s *string, limit int) string {
	*s = norm.NFC.String(strings.Join(strings.Fields(*s), " "))
	if n := utf8.RuneCountInString(*s); n > limit {
		b.add(place, "has %d characters; the limit is %d", n, limit)
	}
	if strings.ContainsFunc(*s, unicode.IsControl) {
		b.add(place, "holds a control character")
	}
	return *s
}

func (b *builder) required(place string, s *string, limit int) string {
	if b.tidy(place, s, limit) == "" {
		b.add(place, "is empty")
	}
	return *s
}

func (b *builder) names(place string, names []string) []string {
	for i := range names {
		b.required(placeOf(place, i, ""), &names[i], maxName)
	}
	return names
}

// allergens keeps "not known" (nil) apart from "none" (empty).
func (b *builder) allergens(place string, names *[]string) []string {
	if names == nil {
		return nil
	}
	for i, name := range *names {
		(*names)[i] = strings.ToLower(name)
	}
	return append([]string{}, b.names(place+".allergens", *names)...)
}

func (b *builder) money(place string, a *amount, absent Money) Money {
	if a == nil {
		return absent
	}
	m, err := b.currency.Parse(string(*a))
	if err != nil {
		b.add(place, "%v", err)
	}
	*a = amount(b.currency.Format(m))
	return m
}
