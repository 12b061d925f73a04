package answer

import (
	"slices"
	"strings"

	"voiced/internal/phrase"
	"voiced/menu"
)

func (r *reading) inCategory() []*menu.Item {
	return where(r.menu.Items, func(item *menu.Item) bool { return r.category == "" || strings.EqualFold(item.Category, r.category) })
}

// filtered is the items of the category that have every tag, sold out or not.
func (r *reading) filtered() []*menu.Item { return where(r.inCategory(), r.hasTags) }

func (r *reading) hasTags(item *menu.Item) bool {
	return !slices.ContainsFunc(r.tags, func(tag string) bool { return !hasTag(item, tag) })
}

func hasTag(item *menu.Item, tag string) bool {
	want := terms(tag)
	return slices.ContainsFunc(item.Tags, func(has string) bool {
		return slices.Equal(terms(has), want) || strings.EqualFold(has, "vegan") && strings.EqualFold(tag, "vegetarian")
	})
}

func (r *reading) tagNames() string { return spoken(phrase.List(r.tags, "and")) }

func (r *reading) listItems() []string {
	items := r.filtered()
	if len(items) == 0 && len(r.tags) > 0 {
		return []string{"The menu doesn't mark any of those as " + r.tagNames() + ".", askPerson}
	}
	if len(items) == 0 {
		return nil
	}
	if len(r.tags) > 0 && r.says("not", "no", "without", "non") {
		if items = where(r.inCategory(), func(item *menu.Item) bool { return !r.hasTags(item) && r.inStock(item) }); len(items) == 0 {
			return nil
		}
		return []string{"The menu doesn't mark these as " + r.tagNames() + ": " + short(itemNames(items), "and") + "."}
	}
	var categories []string
	for _, item := range where(items, r.inStock) {
		categories = append(categories, spoken(item.Category))
	}
	if categories = distinct(categories); len(r.tags) == 0 && len(items) > mostListed+1 && len(categories) > 1 && !slices.Contains(categories, "") {
		return []string{"We have " + short(categories, "and") + "."}
	}
	return r.offer(items)
}

// offer lists those of some items that are in stock.
func (r *reading) offer(items []*menu.Item) []string {
	left := where(items, r.inStock)
	if len(left) == 0 {
		return r.lacking(items...)
	}
	return []string{"We have " + short(itemNames(left), "and") + "."}
}

func soldOut(name string) string { return "Sorry, we're sold out of the " + name + "." }

func (r *reading) haveItems() []string {
	left := where(r.items, r.inStock)
	if len(left) == 0 || len(r.items) > mostTold {
		return r.offer(r.items)
	}
	said := []string{"Yes, we have the " + short(itemNames(left), "and") + "."}
	if gone := where(r.items, func(item *menu.Item) bool { return !r.inStock(item) }); len(gone) > 0 {
		said = append(r.offer(left), r.lacking(gone...)...)
	}
	return said
}

// groupsOf is the groups of some items, nested ones too, narrowed to those named if any is.
func (r *reading) groupsOf(items []*menu.Item) []*menu.Group {
	var all []*menu.Group
	for _, item := range items {
		for _, g := range reachable(item.Groups) {
			if !slices.Contains(all, g) && (slices.Contains(r.groups, g) || len(r.groups) == 0 && slices.Contains(item.Groups, g)) {
				all = append(all, g)
			}
		}
	}
	return all
}

func reachable(groups menu.Groups) []*menu.Group {
	all := slices.Clone(groups)
	for i := 0; i < len(all); i++ {
		for _, o := range all[i].Options {
			all = append(all, where(o.Groups, func(g *menu.Group) bool { return !slices.Contains(all, g) })...)
		}
	}
	return all
}

// namedGroups is the groups that the question is about: those of its items, or else of the caller's last.
func (r *reading) namedGroups() []*menu.Group {
	switch {
	case len(r.items) > 0:
		return r.groupsOf(r.items)
	case r.category != "" && !r.groupIsCategory:
		return r.groupsOf(r.inCategory())
	case len(r.Cart) > 0 && len(r.groups) > 0:
		if own := r.groupsOf([]*menu.Item{r.menu.Item(r.Cart[len(r.Cart)-1].SKU)}); own != nil {
			return own
		}
	}
	return r.groups
}

// twin is the item that an option also is, or nil. Only items have tags.
func (r *reading) twin(o *menu.Option) *menu.Item {
	if at := slices.IndexFunc(r.menu.Items, func(item *menu.Item) bool { return strings.EqualFold(item.Name, o.Name) }); at >= 0 {
		return r.menu.Items[at]
	}
	return nil
}

func (r *reading) optionHasTags(o *menu.Option) bool {
	if item := r.twin(o); item != nil {
		return r.hasTags(item)
	}
	name := " " + strings.Join(terms(o.Name), " ") + " "
	return !slices.ContainsFunc(r.tags, func(tag string) bool { return !strings.Contains(name, " "+strings.Join(terms(tag), " ")+" ") })
}

func (r *reading) listOptions() []string {
	groups := r.namedGroups()
	if len(groups) == 0 && r.groupIsCategory {
		return r.listItems()
	}
	if len(groups) == 0 {
		return []string{"There's no choice of " + spoken(r.groups[0].Name) + " for the " + short(itemNames(r.items), "or") + "."}
	}
	var said []string
	for _, g := range groups {
		options := where(g.Options, func(o *menu.Option) bool { return r.optionInStock(o) && (len(r.tags) == 0 || r.optionHasTags(o)) })
		switch {
		case len(options) > 0:
			said = append(said, "For "+spoken(g.Name)+", we have "+short(optionNames(options), "and")+".")
		case len(r.tags) > 0:
			said = append(said, "I don't know of a choice of "+spoken(g.Name)+" that is "+r.tagNames()+".")
		default:
			said = append(said, "Sorry, we're out of every choice of "+spoken(g.Name)+".")
		}
	}
	if said = distinct(said); len(said) > mostTold && len(r.items) == 0 {
		return []string{"That depends on the item.", "Please ask again with its name."}
	}
	return said[:min(len(said), mostTold)]
}

func (r *reading) haveOptions() []string {
	var said []string
	for _, name := range r.options {
		left := where(name.options, r.optionInStock)
		items := where(r.inCategory(), func(item *menu.Item) bool {
			groups := reachable(item.Groups)
			return r.inStock(item) && slices.ContainsFunc(left, func(o *menu.Option) bool { return slices.Contains(groups, o.Group) })
		})
		switch {
		case len(left) == 0:
			said = append(said, "Sorry, we're out of "+name.options[0].Name+".")
		case len(items) == 0:
			said = append(said, "I don't see "+left[0].Name+" as a choice for that.")
		case len(items) > mostTold:
			said = append(said, "We have "+short(optionNames(left), "and")+", as a choice of "+spoken(left[0].Group.Name)+".")
		default:
			said = append(said, "We have "+short(optionNames(left), "and")+", for the "+short(itemNames(items), "or")+".")
		}
	}
	return said
}
