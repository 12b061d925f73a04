package answer

import (
	"slices"
	"strings"

	"voiced/internal/phrase"
	"voiced/menu"
	"voiced/order"
)

func description(item *menu.Item) []string {
	return []string{"The " + item.Name + ":", item.Description}
}

// describe returns nil if the menu says nothing of an item but its name.
func (r *reading) describe(items ...*menu.Item) []string {
	if len(items) > mostTold {
		return r.offer(items)
	}
	var said []string
	for _, item := range items {
		if item.Description != "" {
			said = append(said, description(item)...)
		}
		line := order.Line{SKU: item.SKU, Quantity: 1}
		var with []string
		for _, c := range line.Choices(r.menu) {
			if c.Included {
				with = append(with, c.Option.Name)
			}
		}
		for _, gap := range line.Gaps(r.menu) {
			if !strings.Contains(strings.ToLower(gap.Group.Name), "size") {
				with = append(with, "your choice of "+spoken(gap.Group.Name))
			}
		}
		if len(with) > 0 {
			// Nothing is cut from this list: what is left unsaid would seem not to be there.
			said = append(said, the(item.Name, "comes", "come")+" with "+phrase.List(with, "and")+".")
		}
		if said != nil && !r.inStock(item) {
			said = append(said, r.lacking(item)...)
		}
	}
	return said
}

// comesWith answers "does the burger come with fries?", where both are items.
func (r *reading) comesWith(item, other *menu.Item) []string {
	said := r.describe(item)
	if !r.library.descriptions[item].text.hasAny(terms(other.Name)) {
		said = append(said, "The menu lists the "+other.Name+" separately.")
	}
	return said
}

func notOffered(o *menu.Option, item *menu.Item) string {
	return "We don't offer " + o.Name + " as an option on the " + item.Name + "."
}

// optionsOnItems answers "does it come with bacon?" and "can I get it large?".
func (r *reading) optionsOnItems() []string {
	var said []string
	for _, item := range r.items[:min(len(r.items), mostTold)] {
		if !r.inStock(item) {
			said = append(said, r.lacking(item)...)
			continue
		}
		for _, name := range r.options {
			said = append(said, r.optionOn(item, name)...)
		}
	}
	return distinct(said)
}

func (r *reading) optionOn(item *menu.Item, name optionName) []string {
	o, groups := name.on(item), reachable(item.Groups)
	if at := slices.IndexFunc(name.options, func(o *menu.Option) bool { return slices.Contains(groups, o.Group) }); o == nil && at >= 0 {
		o = name.options[at]
	}
	switch {
	case o == nil:
		// It may be in the recipe all the same.
		said := []string{notOffered(name.options[0], item)}
		if item.Description != "" {
			return append(said, description(item)...)
		}
		return append(said, "I don't know what else is in it.")
	case name.without:
		return []string{"You can have the " + item.Name + " without " + o.Name + "."}
	case !r.optionInStock(o):
		return []string{"Sorry, we're out of " + o.Name + "."}
	case slices.Contains(item.Includes, o.ID) || o == o.Group.Default:
		return []string{the(item.Name, "comes", "come") + " with " + o.Name + "."}
	case o.Price > 0:
		return []string{"You can choose " + o.Name + " for the " + item.Name + ", for " + r.price(o.Price) + " more."}
	}
	return []string{"You can choose " + o.Name + " for the " + item.Name + "."}
}

// ruledOutBy names the allergens that a diet excludes.
var ruledOutBy = map[string]string{"vegan": "milk egg fish shellfish", "vegetarian": "fish shellfish"}

// tagged answers "is it vegan?". A missing tag is no "no".
func (r *reading) tagged() []string {
	var said []string
	for _, item := range r.items[:min(len(r.items), mostTold)] {
		line := r.lineOf(item)
		for _, tag := range r.tags {
			added := where(line.Choices(r.menu), func(c order.Choice) bool { return c.Named && !c.Without && !c.Included })
			if found := r.check(line, allergensIn(ruledOutBy[strings.ToLower(tag)])); len(found.labels) > 0 {
				said = append(said, found.contains(item.Name))
			} else if !hasTag(item, tag) {
				said = append(said, "The menu doesn't mark the "+item.Name+" as "+spoken(tag)+", so I don't know.")
				if fact := r.factByWords(r.content()); fact != nil {
					said = append(said, fact.Text)
				}
			} else if len(added) > 0 || len(line.Gaps(r.menu)) > 0 || len(r.options) > 0 {
				said = append(said, "The menu marks the "+item.Name+" as "+spoken(tag)+", before any choices or extras.")
			} else {
				said = append(said, "The menu marks the "+item.Name+" as "+spoken(tag)+".")
			}
		}
	}
	return distinct(said)
}
