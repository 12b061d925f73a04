package pricelist

import (
	"regexp"
	"slices"
	"strings"

	"voiced/internal/sheet"
)

// fullChart is how many allergens a chart must have, for a row that denies each to mean "none". The US names nine.
const fullChart = 8

const unclearTick = "%.20q under %s is neither a clear yes nor a clear no, so its allergens are not known"

var (
	// aroundAllergen is what a heading may say besides the allergens' names. "Gluten free" has another word, and so names none.
	aroundAllergen = phrases("contains, contain, containing, has, allergen, allergens, allergy, cereals, and, or, products, seeds")
	dietHeadings   = map[string]string{
		"vegetarian": "vegetarian", "vegan": "vegan", "halal": "halal", "kosher": "kosher", "gluten free": "gluten-free", "dairy free": "dairy-free",
	}
	// legend is a remark that changes nothing, as in "Vegan (VG)". "Vegan (on request)" is not "Vegan".
	legend = regexp.MustCompile(`(?i)\((?:v|ve|vg|gf|df|h|y/n|yes/no)\)`)
	// absence is in a heading whose tick does not mean "contains".
	absence   = regexp.MustCompile(`\b(?:free|no|non|without|safe|friendly|options?|alternatives?)\b`)
	checkMark = regexp.MustCompile(`(?i)^(?:[✓✔✅☑√●•]|yes\b|(?:y|t|true|1|1\.0|ja|oui|s[ií]|contains)$)`)
	// bareCheck has no "on request" or footnote after it, which would make a diet's tag a false promise.
	bareCheck = regexp.MustCompile(`(?i)^(?:[✓✔✅☑√●•]\x{FE0F}?|yes|y|t|true|1|1\.0|ja|oui|s[ií])$`)
	crossMark = regexp.MustCompile(`^[xX×✗✘❌]$`)
	denial    = regexp.MustCompile(`(?i)^(?:n|no|f|false|0|0\.0|nein|nej|non)$`)
)

// ticks are a table's columns of marks, under the names of allergens or diets.
type ticks struct {
	allergens, tags []tickColumn
	// unclear name an allergen, but are no plain columns of ticks: "Nuts" over "almond", or "Egg (in the glaze)".
	unclear []tickColumn
	// checked is true if some mark is a check or a yes. Where none is, a cross means yes.
	checked bool
}

type tickColumn struct {
	at    int
	names []string
}

func (r *reader) ticksOf(t *table) (all ticks) {
	kinds := slices.ContainsFunc(t.sizes, func(c sizeColumn) bool { return c.kind }) // Beside "Lamb", "Fish" heads prices.
	for at, heading := range t.folded {
		if slices.Contains(t.at[:], at) || t.hasPrices(at) || kinds && kindWord.MatchString(heading) {
			continue
		}
		whole := words(legend.ReplaceAllString(t.header.Cell(at), ""))
		if tag := dietHeadings[strings.TrimPrefix(whole, "is ")]; tag != "" {
			all.tags = append(all.tags, tickColumn{at, []string{tag}})
		} else if names := allergensHeaded(t.header.Cell(at)); names != nil && t.hasMarks(at) {
			all.allergens = append(all.allergens, tickColumn{at, names})
		} else {
			if names := allergensAmong(strings.Fields(whole)); names != nil && !absence.MatchString(whole) {
				all.unclear = append(all.unclear, tickColumn{at, names})
			}
			continue
		}
		all.checked = all.checked || slices.ContainsFunc(t.rows, func(line sheet.Row) bool { return checkMark.MatchString(line.Cell(at)) })
	}
	if len(all.allergens) > 0 {
		// The order of the columns does not change the menu.
		slices.SortFunc(all.allergens, func(a, b tickColumn) int { return slices.Compare(a.names, b.names) })
		var headings []string
		for _, c := range all.allergens {
			headings = append(headings, t.header.Cell(c.at))
		}
		r.warn(t.place(t.header), "a tick under %q is read as an allergen that the item contains", headings)
	}
	return all
}

// hasMarks tells a column of ticks from one of grams, or of kinds of milk. An empty one is a column of ticks.
func (t *table) hasMarks(at int) bool {
	marks, others := 0, 0
	for _, line := range t.rows {
		switch cell := line.Cell(at); {
		case blank(cell) || cell == t.header.Cell(at):
		case checkMark.MatchString(cell) || crossMark.MatchString(cell) || denial.MatchString(cell) || traces.MatchString(cell):
			marks++
		case isPrice(cell):
			return false
		default:
			others++
		}
	}
	return marks >= others
}

// allergensHeaded reads "Milk", "contains_egg" and "Fish/Shellfish", and not "Nut free", "Gluten (free)" or "Milk options".
func allergensHeaded(heading string) []string {
	rest := slices.DeleteFunc(strings.Fields(words(heading)), func(w string) bool { return slices.Contains(aroundAllergen, w) })
	names := allergensAmong(rest)
	for _, w := range rest {
		if allergenWords[w] == "" && allergenWords[strings.Join(rest, " ")] == "" && w != "tree" {
			return nil
		}
	}
	return names
}

// ticked adds a row's ticks to the allergens of its cell. A mark that is not understood leaves them all not known.
func (r *reader) ticked(all ticks, line sheet.Row, place string, listed *[]string, hasCell bool) *[]string {
	if hasCell && listed == nil {
		return nil
	}
	// Beside checks, a cross is a no, but only in a row that has no gaps to say so.
	gaps := slices.ContainsFunc(all.allergens, func(c tickColumn) bool { return blank(line.Cell(c.at)) })
	names := []string{}
	denied := 0
	for _, c := range all.allergens {
		switch cell := line.Cell(c.at); {
		case blank(cell):
		case denial.MatchString(cell), crossMark.MatchString(cell) && all.checked && !gaps:
			denied++
		case checkMark.MatchString(cell), crossMark.MatchString(cell) && !all.checked, traces.MatchString(cell):
			names = appendFilled(names, c.names...)
		default:
			r.warn(place, unclearTick, cell, c.names[0])
			return nil
		}
	}
	if listed != nil {
		return new(appendFilled(*listed, names...))
	} else if len(names) == 0 && (denied < fullChart || gaps) {
		return nil
	}
	for _, c := range all.unclear { // A chart that is read without one of its columns would hide that allergen.
		if cell := line.Cell(c.at); !blank(cell) && !denial.MatchString(cell) {
			r.warn(place, unclearTick, cell, c.names[0])
			return nil
		}
	}
	return &names
}

func (all ticks) diets(line sheet.Row) (tags []string) {
	for _, c := range all.tags {
		if cell := line.Cell(c.at); bareCheck.MatchString(cell) || strings.EqualFold(cell, "x") && !all.checked {
			tags = append(tags, c.names...)
		}
	}
	return tags
}
