package answer

import (
	"maps"
	"slices"
	"strings"

	"voiced/internal/english"
	"voiced/menu"
	"voiced/order"
)

// allergen is the substances that a word covers, so that "nuts", "tree_nuts"
// and "walnut" can be compared whichever the menu and the caller use.
type allergen map[string]bool

// allergenName is an allergen that was asked about, in our words and not the caller's.
type allergenName struct {
	name string
	allergen
}

const treeNuts = "almond walnut cashew pecan pistachio hazelnut macadamia"

// allergenWords is keyed by roots, joined with spaces.
var allergenWords = func() map[string]allergenName {
	all := map[string]allergenName{}
	add := func(substances string, names ...string) {
		a := allergenName{names[0], allergen{}}
		for s := range strings.FieldsSeq(substances) {
			a.allergen[s] = true
		}
		for _, name := range names {
			all[strings.Join(roots(name), " ")] = a
		}
	}
	add("milk", "milk", "dairy", "lactose", "casein", "whey")
	add("egg", "egg")
	add("fish", "fish")
	add("crustacean mollusc", "shellfish", "shell fish")
	add("crustacean", "crustaceans")
	add("mollusc", "molluscs", "mollusks")
	add("fish crustacean mollusc", "seafood")
	add("peanut", "peanuts", "groundnuts")
	add(treeNuts, "tree nuts", "treenuts")
	add(treeNuts+" peanut", "nuts")
	for nut := range strings.FieldsSeq(treeNuts) {
		add(nut, nut+"s")
	}
	add("wheat barley rye", "gluten", "celiac", "coeliac")
	add("wheat", "wheat")
	add("barley", "barley")
	add("rye", "rye")
	add("soy", "soy", "soya", "soybeans")
	add("sesame", "sesame", "sesame seeds")
	add("mustard", "mustard")
	add("celery", "celery")
	add("lupin", "lupin")
	add("sulfite", "sulfites", "sulphites", "sulphur dioxide", "sulfur dioxide")
	return all
}()

func roots(text string) []string {
	words := english.Words(spoken(text))
	for i, w := range words {
		words[i] = root(w)
	}
	return words
}

// allergenAt reads the allergen that some roots begin with, and its length in words.
func allergenAt(roots []string) (allergenName, int) {
	for n := min(2, len(roots)); n > 0; n-- {
		if a, ok := allergenWords[strings.Join(roots[:n], " ")]; ok {
			return a, n
		}
	}
	return allergenName{}, 0
}

// allergensIn is what a text names, other than as in "nut-free".
func allergensIn(text string) allergen {
	found := allergen{}
	for words := roots(text); len(words) > 0; {
		a, n := allergenAt(words)
		if words = words[max(1, n):]; len(words) == 0 || words[0] != root("free") {
			maps.Copy(found, a.allergen)
		}
	}
	return found
}

// allergenOf is what a menu's label covers. One that we have no word for covers itself.
func allergenOf(label string) allergen {
	if found := allergensIn(label); len(found) > 0 {
		return found
	}
	return allergen{strings.Join(roots(label), " "): true}
}

func (a allergen) meets(b allergen) bool {
	for s := range a {
		if b[s] {
			return true
		}
	}
	return false
}

func (a allergen) within(b allergen) bool {
	for s := range a {
		if !b[s] {
			return false
		}
	}
	return true
}

func trackedBy(m *menu.Menu) allergen {
	var labels []string
	for _, item := range m.Items {
		labels = append(labels, item.Allergens...)
	}
	for _, g := range m.Groups {
		for _, o := range g.Options {
			labels = append(labels, o.Allergens...)
		}
	}
	tracked := allergen{}
	for _, label := range distinct(labels) {
		covered := allergenOf(label)
		// Many menus mean only tree nuts by "nuts", so that does not show that peanuts are tracked.
		if slices.Equal(roots(label), roots("nuts")) {
			delete(covered, "peanut")
		}
		maps.Copy(tracked, covered)
	}
	return tracked
}

// finding is what the menu says of one allergen in some food.
type finding struct {
	// labels are the menu's own words for it, and sources the options that bring it.
	labels, sources []string
	// unknown is true if the food may have it without the menu saying so.
	unknown bool
}

// examine adds one item or option to a finding. A text that names an allergen
// which its list lacks puts the list in doubt.
func (f *finding) examine(a allergen, listed []string, text string) (has bool) {
	for _, label := range listed {
		if allergenOf(label).meets(a) {
			f.labels, has = append(f.labels, spoken(label)), true
		}
	}
	f.unknown = f.unknown || listed == nil || !has && allergensIn(text).meets(a)
	return has
}

// silentOn reports that a list without the allergen shows nothing: the menu
// never lists it, or a fact such as "we fry in peanut oil" may bear on any dish.
func (d *Desk) silentOn(a allergen) bool { return !a.within(d.tracked) || a.meets(d.library.allergens) }

// check looks at an item and all that comes on it.
func (d *Desk) check(line order.Line, a allergen) finding {
	item := d.menu.Item(line.SKU)
	f := finding{unknown: d.silentOn(a)}
	own := f.examine(a, item.Allergens, item.Name+". "+item.Description)
	var walk func([]order.Choice)
	walk = func(choices []order.Choice) {
		for _, c := range choices {
			if !c.Without && f.examine(a, c.Option.Allergens, c.Option.Name) && !own {
				f.sources = append(f.sources, c.Option.Name)
			}
			walk(c.Nested)
		}
	}
	walk(line.Choices(d.menu))
	return f
}

// checkOptions looks at options as one food.
func (d *Desk) checkOptions(a allergen, options ...*menu.Option) finding {
	f := finding{unknown: d.silentOn(a)}
	for _, o := range options {
		f.examine(a, o.Allergens, o.Name)
	}
	return f
}

func (f finding) clear() bool { return len(f.labels) == 0 && !f.unknown }

func (f finding) contains(name string) string {
	said := the(name, "contains", "contain") + " " + short(f.labels, "and")
	if len(f.sources) > 0 {
		said += ", from the " + short(f.sources, "and")
	}
	return said + "."
}
