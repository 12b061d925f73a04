package pricelist

import (
	"regexp"
	"strings"
)

var (
	noAllergens   = regexp.MustCompile(`^(?:none|no allergens|keine|aucun|ninguno|ingen|geen|nessuno)$`)
	vagueAllergen = regexp.MustCompile(`^(?:[a-z0-9]{0,2}(?: [a-z0-9]{1,2})*|yes|true|false|null|nan|nil|tb[acd]|varies)$|` +
		`\b(?:unknown|ask|see|check|not?|none|free|without|vegan|vegetarian|halal|kosher|spicy|various|depends)\b`)
	traces       = regexp.MustCompile(`(?i)\b(?:may (?:also )?contain|traces?)(?: traces)?(?: of)?\b`)
	allergenGaps = regexp.MustCompile(`(?i)[&+.:()*]|\b(?:contains?|and|or|und|et|y)\b`)
)

// allergenWords gives the word that a call knows for each way to write an allergen.
var allergenWords = func() map[string]string {
	all := map[string]string{}
	for _, same := range []string{
		"milk, milch, laktose, lait, leche, lacteos, latte, melk, mælk", "egg, ei, eier, oeuf, oeufs, œuf, œufs, huevo, huevos, uova, æg", "fish, fisch, poisson, pescado, pesce, vis, fisk",
		"peanuts, erdnuss, erdnüsse, arachide, arachides, cacahuete, cacahuetes, arachidi", "tree nuts, nüsse, schalenfrüchte, fruits à coque, frutos secos, frutta a guscio, noten, nødder",
		"soy, soja, soia", "sesame, sesam, sesamo", "mustard, senf, moutarde, mostaza, senape", "celery, sellerie, céleri, apio, sedano", "wheat, weizen, blé, trigo",
		"crustaceans, krebstiere, crustacés, crustáceos, crostacei", "molluscs, weichtiere, mollusques, moluscos, molluschi", "lupin, lupine, lupinen", "gluten, glutine",
		"sulphites, sulfit, sulfite, sulfitos, solfiti, so2",
	} {
		name, _, _ := strings.Cut(same, ", ")
		for _, w := range phrases(same) {
			all[w] = name
		}
	}
	for _, w := range phrases("dairy, lactose, eggs, peanut, nut, nuts, tree nut, soya, soybeans, shellfish, crustacean, mollusks, sulfites, sulphur dioxide, sesame seeds, barley, rye, oats, " +
		"almond, cashew, walnut, pecan, pistachio, hazelnut, macadamia, mollusc, sulphite, seafood, almonds, cashews, walnuts, pecans, pistachios, hazelnuts, pine nuts, shrimp, prawns, crab, lobster") {
		all[w] = w
	}
	return all
}()

// allergens is nil, for not known, unless the cell names them or says that there are none.
// Each gets an entry of its own, since a call would find only the first in "egg and sesame".
func (r *reader) allergens(place, cell string) *[]string {
	switch text := fold(cell); {
	case noAllergens.MatchString(text):
		return &[]string{}
	case text == "":
		return nil
	}
	var names, others []string
	for _, entry := range list(allergenGaps.ReplaceAllString(traces.ReplaceAllString(strings.ToLower(cell), ","), ",")) {
		known := allergensAmong(strings.Fields(fold(entry)))
		switch {
		case fold(entry) == "":
		case allergenWords[fold(entry)] == "" && vagueAllergen.MatchString(fold(entry)):
			r.warn(place, "%.60q does not name allergens, so they are not known", cell)
			return nil
		case len(known) == 0:
			others = append(others, strings.TrimSpace(entry))
		}
		names = appendFilled(names, known...)
	}
	switch {
	case len(names) == 0:
		r.warn(place, "%.60q does not name allergens that a call knows, so they are not known", cell)
		return nil
	case len(others) > 0:
		r.warn(place, "%.60q is kept as an allergen, but a call knows no other word for it", strings.Join(others, ", "))
	case traces.MatchString(cell):
		r.warn(place, "%.60q: what it may contain is listed with what it contains", cell)
	}
	return new(appendFilled(names, others...))
}

func allergensAmong(words []string) (found []string) {
	for len(words) > 0 {
		n := min(3, len(words))
		for n > 1 && allergenWords[strings.Join(words[:n], " ")] == "" {
			n--
		}
		found, words = appendFilled(found, allergenWords[strings.Join(words[:n], " ")]), words[n:]
	}
	return found
}
