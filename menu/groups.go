package menu

import (
	"cmp"
	"slices"
	"strings"
)

func (b *builder) allGroups(files []fileGroup) []*Group {
	b.groups = map[string]*Group{}
	groups := make([]*Group, len(files))
	places := make([]string, len(files))
	for i := range files {
		places[i] = placeOf("modifier_groups", i, files[i].ID)
		groups[i] = b.group(places[i], &files[i])
		if b.groups[groups[i].ID] != nil {
			b.add(places[i], "the id is already used by an earlier group")
		}
		b.groups[groups[i].ID] = groups[i]
	}
	// An option may name a group that the file defines later.
	for i, g := range groups {
		for j, o := range g.Options {
			o.Groups = b.choices(placeOf(places[i]+".options", j, o.ID), files[i].Options[j].Groups)
		}
	}
	depths := map[*Group]int{}
	for i, g := range groups {
		if depth(g, depths) > maxNesting {
			b.add(places[i], "its choices lead round in a circle, or nest more than %d deep", maxNesting)
			break
		}
	}
	return groups
}

func (b *builder) group(place string, f *fileGroup) *Group {
	g := &Group{ID: b.required(place+".id", &f.ID, maxName), Min: f.Min, Halves: f.Halves}
	g.Name = cmp.Or(b.tidy(place+".name", &f.Name, maxName), strings.ReplaceAll(g.ID, "_", " "))
	if f.Min < 0 {
		b.add(place+".min", "%d is negative", f.Min)
	}
	if f.Max != nil {
		if g.Max = *f.Max; g.Max < 1 {
			b.add(place+".max", "%d allows no choice; leave it out for no limit", g.Max)
		} else if g.Max < g.Min {
			b.add(place, "min %d is more than max %d", g.Min, g.Max)
		}
	}
	if len(f.Options) == 0 {
		b.add(place+".options", "is empty")
	}
	byID := map[string]*Option{}
	for i := range f.Options {
		optionPlace := placeOf(place+".options", i, f.Options[i].ID)
		o := b.option(optionPlace, &f.Options[i])
		if other := byID[o.ID]; other != nil {
			b.add(optionPlace, "the id is already used by %q", other.Name)
		}
		o.Group, byID[o.ID] = g, o
		g.Options = append(g.Options, o)
	}
	if id := b.tidy(place+".default", &f.Default, maxName); id != "" {
		if g.Default = byID[id]; g.Default == nil {
			b.add(place+".default", "%q is not one of this group's options", id)
		}
	}
	return g
}

func (b *builder) option(place string, f *fileOption) *Option {
	o := &Option{
		ID:        b.required(place+".id", &f.ID, maxName),
		Name:      b.required(place+".name", &f.Name, maxName),
		Aliases:   b.names(place+".aliases", f.Aliases),
		Price:     b.money(place+".price", f.Price, 0),
		Allergens: b.allergens(place, f.Allergens),
	}
	o.Pronunciation = b.tidy(place+".pronunciation", &f.Pronunciation, maxName)
	o.SquareVariation = b.tidy(place+".square_variation", &f.SquareVariation, maxName)
	o.SquareModifier = b.tidy(place+".square_modifier", &f.SquareModifier, maxName)
	o.ExtraPrice = b.money(place+".extra_price", f.ExtraPrice, o.Price)
	o.HalfPrice = b.money(place+".half_price", f.HalfPrice, half(o.Price))
	return o
}

// choices resolves the groups of an item or option. A cart names an option by
// id alone, so no id may stand in two of them.
func (b *builder) choices(place string, ids []string) Groups {
	place += ".modifier_groups"
	var groups Groups
	owners := map[string]*Group{}
	for _, id := range b.names(place, ids) {
		g := b.groups[id]
		if g == nil {
			b.add(place, "no group has the id %q", id)
			continue
		}
		if slices.Contains(groups, g) {
			b.add(place, "%q is listed twice", id)
			continue
		}
		for _, o := range g.Options {
			if other := owners[o.ID]; other != nil && other != g {
				b.add(place, "the option id %q is in both %q and %q", o.ID, other.ID, g.ID)
			}
			owners[o.ID] = g
		}
		groups = append(groups, g)
	}
	return groups
}

// depth counts the levels of choices from g down. A circle counts as too deep.
func depth(g *Group, known map[*Group]int) int {
	if d, ok := known[g]; ok {
		return d
	}
	known[g] = maxNesting // what a path that comes back here will find
	deepest := 0
	for _, o := range g.Options {
		for _, nested := range o.Groups {
			deepest = max(deepest, depth(nested, known))
		}
	}
	known[g] = deepest + 1
	return deepest + 1
}
