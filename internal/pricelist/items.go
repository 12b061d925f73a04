package pricelist

import (
	"cmp"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"voiced/internal/english"
	"voiced/internal/menuedit"
)

// The menu's own limits, checked here so that the message can name the row.
const (
	maxName = 200
	maxText = 2000
)

// noKind matches what tills call the only variation of an item.
var noKind = regexp.MustCompile(`regular|standard|default|price|each`)

// sizeSuffix ends the id of the group that holds an item's sizes.
const sizeSuffix = ":size"

func (r *row) same(other *row) bool {
	return r.price == other.price && r.description == other.description && slices.Equal(r.sets, other.sets) && reflect.DeepEqual(r.allergens, other.allergens)
}

func (r *row) numberAlias() string {
	if r.number == "" {
		return ""
	}
	return "number " + r.number
}

func (r *reader) items(rows []*row) {
	rows = slices.DeleteFunc(rows, func(row *row) bool {
		long := max(utf8.RuneCountInString(row.name), utf8.RuneCountInString(row.category)) > maxName || utf8.RuneCountInString(row.description) > maxText
		if long {
			r.bad(row.place, "a name or a category may have %d characters, and a description %d", maxName, maxText)
		}
		return long
	})
	takeNumbers(rows)
	r.takeCodes(rows)
	written := map[*row]string{}
	for _, row := range rows {
		row.takeDiets()
		written[row], row.name = row.name, speakable(row.name)
	}
	dishes := r.gather(rows)
	named, inCategory := map[string]int{}, map[string]int{}
	for _, d := range dishes {
		named[fold(d.name)]++
		inCategory[fold(d.name)+"\n"+fold(d.rows[0].category)]++
	}
	skus, firsts := map[string]int{}, map[string]*row{}
	for _, d := range dishes {
		first := d.rows[0]
		sku := slug(d.name)
		if named[fold(d.name)] > 1 {
			sku = slug(d.name + " " + first.category)
		}
		if len(d.rows) == 1 { // A till's ids are those of sizes, not of dishes.
			sku = cmp.Or(first.tillID, first.sku, sku)
		}
		item := r.item(unique(skus, sku), d)
		r.lasting[item.SKU] = item.SKU == first.tillID
		if was := written[first]; len(d.rows) == 1 && was != d.name && !slices.Equal(english.Words(was), english.Words(d.name)) {
			item.Aliases = appendFilled(item.Aliases, was)
		}
		// "Korma - Lamb" is said with no pause, and often as "lamb korma".
		if left, right, ok := strings.Cut(strings.ReplaceAll(d.name, " – ", " - "), " - "); ok && plainName.MatchString(left+right) {
			item.Name, item.Aliases = left+" "+right, appendFilled(item.Aliases, d.name)
			if named[fold(right+" "+left)] == 0 {
				item.Aliases = appendFilled(item.Aliases, right+" "+left)
			}
		}
		if kind := first.size; len(d.rows) == 1 && kind != "" && len(kind+d.name) < maxName && plainName.MatchString(kind) && !isSize(kind) && !noKind.MatchString(fold(kind)) && !strings.Contains(fold(d.name), fold(kind)) {
			item.Aliases = appendFilled(item.Aliases, kind+" "+d.name)
		}
		if bare := strings.Replace(d.name, " number ", " ", 1); bare != d.name && named[fold(bare)] == 0 {
			item.Aliases = appendFilled(item.Aliases, bare)
		}
		// A call takes "sub" for "substitute", unless it is in a name.
		if strings.HasSuffix(" "+fold(first.category), " subs") && !strings.Contains(fold(d.name), "sub") && len(d.name)+4 <= maxName {
			item.Aliases = appendFilled(item.Aliases, d.name+" Sub")
		}
		called := d.name
		if full := item.Name + " " + speakable(remark.ReplaceAllString(first.category, "")); named[fold(d.name)] > 1 && first.category != "" && len(full) <= maxName {
			if strings.HasSuffix(" "+fold(d.name), " "+fold(first.category)) { // "Wings" under Wings
				r.warn(first.place, "%q at %s is in another category too", d.name, item.BasePrice)
			} else if inCategory[fold(d.name)+"\n"+fold(first.category)] > 1 {
				item.Aliases = appendFilled(item.Aliases, full)
			} else { // A ticket that says "Carnitas" may be for a taco or a burrito.
				r.warn(first.place, "%q at %s is in another category too, so it is listed as %q", d.name, item.BasePrice, full)
				item.Name, item.Aliases, called = full, appendFilled(item.Aliases, item.Name), full
			}
		}
		for _, name := range appendFilled(nil, called, first.numberAlias()) {
			if other := firsts[fold(name)]; other != nil {
				r.warn(first.place, "%q at %s is also on %s at %s: both are kept, and a caller cannot tell them apart by that name",
					name, r.currency.Format(first.price), other.place, r.currency.Format(other.price))
			}
			firsts[fold(name)] = first
		}
		r.File.Items = append(r.File.Items, item)
	}
}

func (r *reader) item(sku string, d *dish) menuedit.Item {
	cheapest := slices.MinFunc(d.rows, func(a, b *row) int { return cmp.Compare(a.price, b.price) })
	first := d.rows[0]
	item := menuedit.Item{SKU: sku, Name: d.name, Category: first.category, BasePrice: r.currency.Format(cheapest.price), Tags: first.tags}
	if cheapest.price == 0 {
		r.warn(cheapest.place, "%q costs nothing", d.name)
	}
	sizes := menuedit.Group{ID: sku + sizeSuffix, Name: "size", Min: 1, Max: new(1)}
	alike, ids := true, map[string]int{}
	for _, row := range d.rows {
		item.Description = cmp.Or(item.Description, row.description)
		item.Aliases = appendFilled(appendFilled(item.Aliases, row.aliases...), row.numberAlias())
		item.Groups = appendFilled(item.Groups, r.setsOf(row)...)
		item.Tags = slices.DeleteFunc(slices.Clone(item.Tags), func(tag string) bool { return !slices.Contains(row.tags, tag) })
		item.Includes = appendFilled(item.Includes, row.includes...)
		alike = alike && reflect.DeepEqual(row.allergens, first.allergens)

		name := cmp.Or(row.size, "Regular")
		o := option(unique(ids, slug(name)), name)
		o.SquareVariation = row.variation
		if o.Allergens = row.allergens; row.price > cheapest.price {
			o.Price = r.currency.Format(row.price - cheapest.price)
		}
		if row.size == "" {
			sizes.Default = o.ID
		} else if !isSize(name) && strings.Trim(name, "0123456789") != "" && !isSize(first.size) {
			sizes.Name = strings.ToLower(cmp.Or(row.sizeName, "kind"))
		}
		sizes.Options = append(sizes.Options, o)
	}
	// A line's allergens are its item's and its option's. The item has all that any size has, so that none is missed.
	if item.Allergens = first.allergens; !alike {
		for _, row := range d.rows {
			if item.Allergens == nil || row.allergens == nil {
				item.Allergens = nil
				break
			}
			item.Allergens = new(appendFilled(slices.Clone(*item.Allergens), *row.allergens...))
		}
	}
	if len(d.rows) > 1 {
		item.Groups = append([]string{sizes.ID}, item.Groups...)
		r.File.Groups = append(r.File.Groups, sizes)
	} else {
		item.SquareVariation = first.variation
	}
	return item
}
