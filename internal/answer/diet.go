package answer

import (
	"context"
	"maps"
	"slices"

	"voiced/internal/phrase"
	"voiced/menu"
	"voiced/order"
)

const (
	noTraces   = ", but I can't rule out traces."
	checkStaff = "For an allergy, please ask for a person."
)

func (r *reading) allergenClaims() []claim {
	words := make([]string, len(r.words))
	for i, w := range r.words {
		words[i] = root(w)
	}
	// "Milk" is a drink in "how much is milk?" and "do you have milk?".
	worried := r.Topic == order.TopicDiet || allergyWords.hasAny(r.terms) || r.says("contain", "contains", "safe", "in it", "in the", "in your", "in them")
	var claims []claim
	for start := range words {
		a, n := allergenAt(words[start:])
		if n == 0 && r.tracked[words[start]] {
			a, n = allergenName{r.trackedLabel(words[start]), allergen{words[start]: true}}, 1
		}
		if n == 0 {
			continue
		}
		c := claim{start, start + n, rankPartOfName + 1, func() {
			if !slices.ContainsFunc(r.allergens, func(b allergenName) bool { return b.name == a.name }) {
				r.allergens = append(r.allergens, a)
			}
		}}
		if free := c.end < len(words) && r.words[c.end] == "free"; free {
			c.end, c.rank = c.end+1, rankAllergen
		} else if worried {
			c.rank = rankAllergen
		} else if r.Topic == order.TopicPrice || r.says("you have", "you sell") && !r.says("without", "no", "fish", "seafood", "shellfish") {
			continue
		}
		claims = append(claims, c)
	}
	return claims
}

// trackedLabel finds the menu's word for a substance that only it names.
func (r *reading) trackedLabel(substance string) string {
	var labels []string
	for _, item := range r.menu.Items {
		labels = append(labels, item.Allergens...)
	}
	for _, g := range r.menu.Groups {
		for _, o := range g.Options {
			labels = append(labels, o.Allergens...)
		}
	}
	return spoken(labels[slices.IndexFunc(labels, func(label string) bool { return allergenOf(label)[substance] })])
}

func (r *reading) asksAllergens() bool {
	return len(r.allergens) > 0 && !r.asksPrice() || allergyWords.hasAny(r.terms) || r.asksIfSafe() || r.asksContact()
}

// asksContact reports a question on cross-contact, which need name no allergen: "is it cooked on the same grill?".
func (r *reading) asksContact() bool {
	return r.says("contamination", "contaminated", "cross contact") ||
		r.says("same", "shared", "separate", "separately", "dedicated") && len(where(r.terms, func(t string) bool { return contactWords[t] })) > 1
}

// asksIfSafe reports "is it safe?", or "is it okay?" from a caller who has stated an allergy.
func (r *reading) asksIfSafe() bool {
	// The parser may have taken "okay for a celiac" as the allergy, and left "is the wrap".
	bare := len(r.words) > 0 && (r.words[0] == "is" || r.words[0] == "are") && len(r.tags)+len(r.options) == 0 &&
		!slices.ContainsFunc(r.content(), func(i int) bool { return !r.used[i] })
	return len(r.items) > 0 && (r.says("safe") || len(r.Allergies) > 0 && (bare || r.says("okay", "alright", "fine", "eat")))
}

// recallAllergies makes such a question one about the stated allergies. It reports whether it knew them all.
func (r *reading) recallAllergies() bool {
	for _, stated := range r.Allergies {
		known := false
		for words := roots(stated.Words.Text); len(words) > 0; {
			a, n := allergenAt(words)
			if words = words[max(1, n):]; n > 0 {
				r.allergens, known = append(r.allergens, a), true
			}
		}
		if !known {
			return false
		}
	}
	return true
}

// asksHandling reports a question that goes beyond what is in the recipe.
func (r *reading) asksHandling() bool {
	for i, t := range r.terms {
		if !r.used[i] && contactWords[t] {
			return true
		}
	}
	return r.strange()
}

func (r *reading) aboutAllergens(ctx context.Context) []string {
	lines := r.linesAsked()
	switch {
	case len(r.allergens) == 0 && r.asksIfSafe() && !r.recallAllergies(), r.asksHandling():
		return r.handling(ctx, lines)
	case len(r.allergens) == 0 && len(lines)+len(r.options) > 0:
		return r.allAllergens(lines)
	case len(r.allergens) == 0:
		return r.handling(ctx, nil)
	case len(lines) > mostListed:
		return []string{whichItem}
	}
	var said []string
	for _, a := range r.allergens {
		for _, line := range lines {
			said = append(said, r.inLine(line, a)...)
		}
		for _, name := range r.looseOptions(lines) {
			said = append(said, verdict(name.options[0].Name, a, r.checkOptions(a.allergen, name.options...)))
		}
		if len(lines)+len(r.options) == 0 {
			said = append(said, r.listByAllergen(a)...)
		}
		pages := where(r.library.facts, func(p page) bool { return p.allergens.meets(a.allergen) })
		for _, p := range pages[:min(len(pages), mostTold)] {
			said = append(said, p.fact.Text)
		}
	}
	if fact := r.factByWords(r.content()); fact != nil {
		said = append(said, fact.Text)
	}
	return append(distinct(said), checkStaff)
}

// linesAsked is the food in question: as the caller has ordered it, if they have.
func (r *reading) linesAsked() []order.Line {
	if !r.hasSubject() && r.says("it", "that", "this", "they", "them", "those", "my order", "ordered") && !r.says("anything", "something", "what", "which") {
		return r.Cart.Lines()
	}
	items := r.items
	if len(items) == 0 && r.category != "" && len(r.options) > 0 { // "the mushroom pizza" is more than its mushrooms
		items = where(r.inCategory(), func(item *menu.Item) bool { return r.options[0].on(item) != nil })
	}
	var lines []order.Line
	for _, item := range items {
		ordered := where(r.Cart.Lines(), func(l order.Line) bool { return l.SKU == item.SKU })
		if len(ordered) == 0 || len(r.options) > 0 {
			ordered = []order.Line{r.lineOf(item)}
		}
		// Two of an item that differ are told of as one, with all that is on either.
		line := order.Line{SKU: item.SKU, Quantity: 1}
		for _, l := range ordered {
			line.Modifiers = append(line.Modifiers, l.Modifiers...)
			for _, c := range l.Choices(r.menu) {
				if !c.Named && len(ordered) > 1 {
					line.Modifiers = append(line.Modifiers, c.Modifier)
				}
			}
		}
		lines = append(lines, line)
	}
	return lines
}

// looseOptions is the named options that are on none of the lines.
func (r *reading) looseOptions(lines []order.Line) []optionName {
	return where(r.options, func(name optionName) bool {
		return !slices.ContainsFunc(lines, func(l order.Line) bool {
			o := name.on(r.menu.Item(l.SKU))
			return o != nil && slices.ContainsFunc(l.Modifiers, func(m order.Modifier) bool { return m.ID == o.ID })
		})
	})
}

func verdict(name string, a allergenName, f finding) string {
	switch {
	case len(f.labels) > 0:
		return f.contains(name)
	case f.unknown:
		return "I don't know whether " + the(name, "has", "have") + " " + a.name + "."
	}
	return "The menu doesn't list " + a.name + " for the " + name + noTraces
}

// inLine tells of an item, and of the choices that would change the answer.
func (r *reading) inLine(line order.Line, a allergenName) []string {
	item, f := r.menu.Item(line.SKU), r.check(line, a.allergen)
	if len(f.labels) > 0 {
		return []string{f.contains(item.Name)}
	}
	said := []string{verdict(item.Name, a, f)}
	for _, tag := range item.Tags {
		if f.unknown && freeOf(tag, a) {
			said = []string{"The menu marks the " + item.Name + " as " + spoken(tag) + ", and I don't know more than that."}
		}
	}
	if f.clear() && !r.choicesClear(line, a.allergen) {
		said = []string{"For the " + item.Name + ", that depends on what you choose."}
	}
	var with, labels, doubtful []string
	for _, g := range reachable(item.Groups) {
		for _, o := range g.Options {
			if found := r.checkOptions(a.allergen, o); len(found.labels) > 0 {
				with, labels = append(with, o.Name), append(labels, found.labels...)
			} else if found.unknown && f.clear() {
				doubtful = append(doubtful, o.Name)
			}
		}
	}
	if len(with) > 0 {
		said = append(said, "With "+short(with, "or")+", it contains "+short(labels, "or")+".")
	}
	if len(doubtful) > 0 {
		said = append(said, "I don't know about "+short(doubtful, "or")+".")
	}
	return said
}

// choicesClear reports that no choice which a line must still make could bring the allergen.
func (r *reading) choicesClear(line order.Line, a allergen) bool {
	for _, gap := range line.Gaps(r.menu) {
		for _, g := range reachable(menu.Groups{gap.Group}) {
			if !r.checkOptions(a, g.Options...).clear() {
				return false
			}
		}
	}
	return true
}

// allAllergens answers "what allergens are in it?".
func (r *reading) allAllergens(lines []order.Line) []string {
	var said []string
	tell := func(name string, known []string, complete bool) {
		list := spoken(phrase.List(distinct(known), "and"))
		switch {
		case len(known) > 0 && complete:
			said = append(said, "For the "+name+", the menu lists "+list+", and I can't rule out traces of others.")
		case len(known) > 0:
			said = append(said, the(name, "contains", "contain")+" "+list+", and I don't know what else.")
		case complete:
			said = append(said, "The menu lists no allergens for the "+name+noTraces)
		default:
			said = append(said, "I don't know the allergens in the "+name+".")
		}
	}
	for _, line := range lines[:min(len(lines), mostListed)] {
		item := r.menu.Item(line.SKU)
		known, complete := line.Allergens(r.menu)
		if tell(item.Name, known, complete); len(item.Groups) > 0 {
			said = append(said, "Choices and extras can add more.")
		}
	}
	for _, name := range r.looseOptions(lines) {
		var known []string
		complete := true
		for _, o := range name.options {
			known, complete = append(known, o.Allergens...), complete && o.Allergens != nil
		}
		tell(name.options[0].Name, known, complete)
	}
	return append(distinct(said), checkStaff)
}

// handling answers what an allergen list cannot: an oil, a shared fryer. The
// list may still say that the allergen is there, but never that it is not.
func (r *reading) handling(ctx context.Context, lines []order.Line) []string {
	asked := allergen{}
	for _, a := range r.allergens {
		maps.Copy(asked, a.allergen)
	}
	var said []string
	for _, line := range lines[:min(len(lines), mostListed)] {
		if f := r.check(line, asked); len(f.labels) > 0 {
			said = append(said, f.contains(r.menu.Item(line.SKU).Name))
		}
	}
	if fact := r.factByWords(r.content()); fact != nil {
		said = append(said, fact.Text)
	} else if at := slices.IndexFunc(r.library.facts, func(p page) bool {
		return p.allergens.meets(asked) || p.title[term("allergy")]
	}); at >= 0 {
		said = append(said, r.library.facts[at].fact.Text)
	} else {
		said = append(said, r.fromMeaning(ctx)...)
	}
	if said == nil {
		return []string{dontKnow, checkStaff}
	}
	return append(said, "Beyond that, I don't know.", checkStaff)
}
