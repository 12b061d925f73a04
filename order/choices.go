package order

import (
	"slices"

	"voiced/menu"
)

// level is the choices of one item, or of one option that nests more.
type level struct {
	groups   menu.Groups
	includes []string
}

func levelOf(item *menu.Item) level { return level{item.Groups, item.Includes} }

func (lv level) included(o *menu.Option) bool { return slices.Contains(lv.includes, o.ID) }

// implies reports whether o would come with the other modifiers, had the caller not named it.
func (lv level) implies(o *menu.Option, mods []Modifier) bool {
	rival := slices.ContainsFunc(mods, func(m Modifier) bool {
		return !m.Without && m.ID != o.ID && menu.Groups{o.Group}.Option(m.ID) != nil
	})
	if lv.included(o) {
		return !rival || o.Group.Max != 1
	}
	return o == o.Group.Default && !rival && !slices.ContainsFunc(o.Group.Options, func(other *menu.Option) bool {
		return lv.included(other) && !refuses(mods, other.ID)
	})
}

// refuses reports a refusal of the whole option: "no extra cheese" and "no
// cheese on one half" leave cheese on the item.
func refuses(mods []Modifier, id string) bool {
	return slices.ContainsFunc(mods, func(m Modifier) bool {
		return m.ID == id && m.Without && m.Amount == "" && m.Part == ""
	})
}

// Choice is an option on a line, whether the caller named it or it came unasked.
type Choice struct {
	Modifier
	Option *menu.Option
	// Named is false for a default or an include that the caller left alone.
	Named bool
	// Included is true when the first portion is free.
	Included bool
	Nested   []Choice
}

// Choices spells a line out in the menu's group order: its modifiers and
// refusals, and the defaults and includes that apply. It leaves out what the
// menu lacks.
func (l Line) Choices(m *menu.Menu) []Choice {
	item := m.Item(l.SKU)
	if item == nil {
		return nil
	}
	return levelOf(item).choices(l.Modifiers)
}

func (lv level) choices(mods []Modifier) []Choice {
	var all []Choice
	add := func(o *menu.Option, mod Modifier, named bool) {
		if all == nil {
			all = make([]Choice, 0, len(mods)+len(lv.includes)+1)
		}
		c := Choice{Modifier: mod, Option: o, Named: named, Included: lv.included(o)}
		if !mod.Without {
			c.Nested = level{groups: o.Groups}.choices(mod.Modifiers)
		}
		all = append(all, c)
	}
	for _, g := range lv.groups {
		for _, mod := range mods {
			if o := (menu.Groups{g}).Option(mod.ID); o != nil {
				add(o, mod, true)
			}
		}
		for _, o := range g.Options {
			if o != g.Default && !lv.included(o) {
				continue
			}
			named := slices.ContainsFunc(mods, func(m Modifier) bool { return m.ID == o.ID && !m.Without })
			if !named && !refuses(mods, o.ID) && lv.implies(o, mods) {
				add(o, Modifier{ID: o.ID}, false)
			}
		}
	}
	return all
}

// Gap is a required choice that a line still lacks.
type Gap struct {
	// Path holds the ids of the options that lead to the group; it is empty
	// for one of the item's own groups.
	Path  []string
	Group *menu.Group
}

// Gaps lists the line's missing choices in its item's group order, depth first.
func (l Line) Gaps(m *menu.Menu) []Gap {
	item := m.Item(l.SKU)
	if item == nil {
		return nil
	}
	return gaps(item.Groups, l.Choices(m), nil)
}

func gaps(groups menu.Groups, choices []Choice, path []string) []Gap {
	var all []Gap
	for _, g := range groups {
		var below []Gap
		chosen := 0
		for _, c := range choices {
			if c.Option.Group == g && !c.Without {
				chosen += c.Portions()
				below = append(below, gaps(c.Option.Groups, c.Nested, append(slices.Clip(path), c.ID))...)
			}
		}
		if chosen < g.Min {
			all = append(all, Gap{path, g})
		}
		all = append(all, below...)
	}
	return all
}

// Allergens lists what the line is known to contain: its item's allergens and
// those of the options on it. If complete is false, it may contain others too.
func (l Line) Allergens(m *menu.Menu) (known []string, complete bool) {
	item := m.Item(l.SKU)
	if item == nil {
		return nil, false
	}
	known, complete = slices.Clone(item.Allergens), item.Allergens != nil && l.additions() == 0
	var walk func([]Choice)
	walk = func(choices []Choice) {
		for _, c := range choices {
			if c.Without {
				continue
			}
			known = append(known, c.Option.Allergens...)
			complete = complete && c.Option.Allergens != nil
			walk(c.Nested)
		}
	}
	walk(l.Choices(m))
	slices.Sort(known)
	return slices.Compact(known), complete
}
