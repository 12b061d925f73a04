package pricelist

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"voiced/menu"
)

const (
	measure    = `\d+(?:[.,]\d+)?[ -]?(?:inch(?:es)?|cm|ounces?|pounds?|(?:milli|centi)?lit(?:er|re)s?|grams?|pieces?|slices?)`
	plainSizes = `extra large|x-?large|small|medium|large|regular|` + measure
	// allSizes has words that are a size only when they are set apart: "Cup Noodles" is no size of noodles.
	allSizes = plainSizes + `|med|[smlr]|xxl|half|full|whole|quarter|mini|kids?|personal|family|jumbo|single|double|triple|cup|bowl|glass|bottle|pitcher|pint|quart|slice|short|tall|grande|venti|` +
		`(?:half|full) (?:order|tray|portion|plate|rack|pan)|(?:half )?dozen|(?:family|party) size|klein|mittel|gro(?:ß|ss)|lille|mellem|stor|petite?|moyen(?:ne)?|grand|peque[ñn][oa]|chic[oa]|median[oa]|piccol[oa]|groot`
)

var (
	measured  = regexp.MustCompile(`(?i)^` + measure)
	twoSizes  = regexp.MustCompile(`(?i)^(\pL[\pL -]*\pL)(?: [-–])? (` + measure + `)$`)
	wholeSize = regexp.MustCompile(`(?i)^(?:` + allSizes + `)(?:(?: [-–])? \(?(?:` + measure + `)\)?)?$`)
	sizeApart = regexp.MustCompile(`^(.+?)(?: ?[(\[]([^()]+)[)\]]|(?: [-–]|[,:]) ([^,]+))$`)
	sizeLast  = regexp.MustCompile(`(?i)^(.+?) (` + plainSizes + `)$`)
	sizeFirst = regexp.MustCompile(`(?i)^(` + plainSizes + `) (.+)$`)
	// These are sizes where a name comes with two of them: "Half Duck" and "Whole Duck", but not "Whole Milk".
	portionFirst = regexp.MustCompile(`(?i)^(half|full|whole|cup|bowl|glass|bottle)(?: of)? (.+)$`)
	portionLast  = regexp.MustCompile(`(?i)^(.+?) (half|full|whole|pint|quart)$`)
	letters      = map[string]string{"s": "Small", "m": "Medium", "med": "Medium", "l": "Large", "r": "Regular"}
)

func isSize(text string) bool {
	return text != "" && len(text) < 40 && wholeSize.MatchString(speakable(text))
}

func sizeName(text string) string { return cmp.Or(letters[fold(text)], speakable(text)) }

// cutSize takes the size out of a speakable name, if it has one.
func cutSize(name string) (rest, size string) {
	if m := sizeApart.FindStringSubmatch(name); m != nil && isSize(m[2]+m[3]) {
		return m[1], m[2] + m[3]
	}
	if m := sizeLast.FindStringSubmatch(name); m != nil {
		return strings.TrimRight(m[1], " -–,"), m[2]
	}
	if m := sizeFirst.FindStringSubmatch(name); m != nil {
		return m[2], m[1]
	}
	return name, ""
}

func cutPortion(name string) (rest, size string) {
	if m := portionLast.FindStringSubmatch(name); m != nil {
		return m[1], m[2]
	}
	if m := portionFirst.FindStringSubmatch(name); m != nil {
		return m[2], m[1]
	}
	return name, ""
}

// dish is the rows of one item: one, or one for each size.
type dish struct {
	name string
	rows []*row
	// taken holds the folded sizes of rows.
	taken map[string]bool
}

var highlights = regexp.MustCompile(`^(?:(?:most )?popular|featured|best ?sellers?|(?:our |customer )?favou?rites|picked for you|recommended|most ordered|top (?:sellers|picks))(?: items| dishes)?$`)

// withoutHighlights drops the rows of a category such as "Popular" that only repeat another's.
func (r *reader) withoutHighlights(rows []*row) []*row {
	key := func(row *row) string { return fmt.Sprint(fold(row.name), "\n", fold(row.size), "\n", row.price) }
	proper := map[string]*row{}
	for _, row := range rows {
		if !highlights.MatchString(fold(row.category)) {
			proper[key(row)] = row
		}
	}
	return slices.DeleteFunc(slices.Clone(rows), func(row *row) bool {
		other := proper[key(row)]
		repeats := other != nil && highlights.MatchString(fold(row.category)) && (row.allergens == nil || other.same(row))
		if repeats {
			r.warn(row.place, "%q repeats %s at the same price, and is listed once", row.name, other.place)
		}
		return repeats
	})
}

// withoutLineTotals drops the rows of a log of sales whose price is that of another row, times their quantity.
// A file that has such rows has totals throughout, so no other row for several gives a price either.
func (r *reader) withoutLineTotals(rows []*row) []*row {
	key := func(row *row, price menu.Money) string { return fmt.Sprint(row.name, "\n", row.size, "\n", price) }
	single := map[string]*row{}
	for _, row := range rows {
		if row.quantity == "1" {
			single[key(row, row.price)] = row
		}
	}
	if !slices.ContainsFunc(rows, func(row *row) bool {
		n, _ := strconv.Atoi(row.quantity)
		return n > 1 && row.price > 0 && row.price%menu.Money(n) == 0 && single[key(row, row.price/menu.Money(n))] != nil
	}) {
		return rows
	}
	return slices.DeleteFunc(slices.Clone(rows), func(row *row) bool {
		n, _ := strconv.Atoi(row.quantity)
		if n > 1 {
			r.warn(row.place, "%q is left out: its price is the total for %d", row.name, n)
		}
		return n > 1
	})
}

// gather puts the sizes of a dish together. A row whose size is taken begins another dish.
func (r *reader) gather(rows []*row) (dishes []*dish) {
	latest, seen := map[string]*dish{}, map[string]*row{}
	portions := map[string][]string{}
	for _, row := range rows {
		if rest, size := cutPortion(row.name); size != "" {
			portions[fold(rest)] = appendFilled(portions[fold(rest)], size)
		}
	}
	for _, next := range r.withoutHighlights(r.withoutLineTotals(rows)) {
		name := next.name
		rest, size := cutSize(name)
		if whole, portion := cutPortion(name); size == "" && len(portions[fold(whole)]) > 1 {
			rest, size = whole, portion
		}
		if size != "" && (next.size == "" || fold(next.size) == "regular") {
			name, next.size = rest, size
		}
		next.size = sizeName(next.size)
		key, size := fold(name)+"\n"+fold(next.category), fold(cmp.Or(next.size, "regular"))
		same := fmt.Sprint(key, "\n", size, "\n", next.price)
		if first := seen[same]; first != nil && first.same(next) {
			first.aliases = appendFilled(first.aliases, append(next.aliases, next.numberAlias())...)
			r.warn(next.place, "%q repeats %s at the same price, and is listed once", next.name, first.place)
			continue
		}
		seen[same] = next
		d := latest[key]
		if d == nil || d.taken[size] {
			d = &dish{name: name, taken: map[string]bool{}}
			dishes, latest[key] = append(dishes, d), d
		}
		d.rows, d.taken[size] = append(d.rows, next), true
	}
	for _, d := range dishes {
		if len(d.rows) == 1 {
			d.name = d.rows[0].name
		}
	}
	return dishes
}
