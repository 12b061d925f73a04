package understand

import (
	"slices"

	"voiced/menu"
	"voiced/order"
)

// place is where on a line an option could go.
type place struct {
	// path holds the ids of the chosen options that lead to it.
	path []string
	fit[*menu.Option]
	// present is true if the line has the option, named or not, and included if it comes unasked.
	present, included bool
	// needed is true if its group still lacks a required choice, and full if the group has its one choice.
	needed, full bool
}

// places lists where a line could take the options, the best fits first.
func (p *Parser) places(line order.Line, options []fit[*menu.Option]) []place {
	var all []place
	var visit func(groups menu.Groups, choices []order.Choice, path []string, f fit[*menu.Option])
	visit = func(groups menu.Groups, choices []order.Choice, path []string, f fit[*menu.Option]) {
		if g := f.entry.Group; slices.Contains(groups, g) {
			at := place{path: path, fit: f}
			portions := 0
			for _, c := range choices {
				if c.Option.Group == g && !c.Without {
					portions += c.Portions()
					at.full = at.full || g.Max == 1 && c.Named
					at.present = at.present || c.Option == f.entry
				}
				at.included = at.included || c.Option == f.entry && c.Included
			}
			at.needed = portions < g.Min
			all = append(all, at)
		}
		for _, c := range choices {
			if len(c.Option.Groups) > 0 && !c.Without {
				visit(c.Option.Groups, c.Nested, append(slices.Clip(path), c.ID), f)
			}
		}
	}
	if len(options) == 0 {
		return nil
	}
	if isNote(options[0]) {
		return p.notePlaces(line, options[0])
	}
	groups, choices := p.menu.Item(line.SKU).Groups, line.Choices(p.menu)
	for _, f := range options {
		visit(groups, choices, nil, f)
	}
	return all
}

// offers reports whether one of the options is among the groups, or nested in them.
func offers(groups menu.Groups, options []fit[*menu.Option]) bool {
	if some(options, isNote) {
		return true
	}
	for _, g := range groups {
		if some(options, func(f fit[*menu.Option]) bool { return f.entry.Group == g }) {
			return true
		}
		for _, o := range g.Options {
			if len(o.Groups) > 0 && offers(o.Groups, options) {
				return true
			}
		}
	}
	return false
}

// modifiersAt returns the list that a path leads to, naming on the way any default that it passes through.
func modifiersAt(line *order.Line, path []string) *[]order.Modifier {
	mods := &line.Modifiers
	for _, id := range path {
		i := slices.IndexFunc(*mods, func(m order.Modifier) bool { return m.ID == id && !m.Without })
		if i < 0 {
			i = len(*mods)
			*mods = append(*mods, order.Modifier{ID: id})
		}
		mods = &(*mods)[i].Modifiers
	}
	return mods
}

// choose puts a modifier on a line. It takes the place of what the line said
// of that option before, and of a rival in a group of one, unless that is in spare.
func choose(line *order.Line, at place, mod order.Modifier, spare []*menu.Option) {
	mods := modifiersAt(line, at.path)
	*mods = slices.DeleteFunc(*mods, func(old order.Modifier) bool {
		if old.ID == mod.ID {
			return absorbs(&mod, old, slices.Contains(spare, at.entry))
		}
		g := at.entry.Group
		rival := menu.Groups{g}.Option(old.ID)
		if rival == nil || g.Max != 1 || old.Without && g.Min == 0 || slices.Contains(spare, rival) || onOtherHalves(old, mod) {
			return false
		}
		if len(mod.Modifiers) == 0 { // Another drink stays large.
			mod.Modifiers = keep(old.Modifiers, func(m order.Modifier) bool { return at.entry.Groups.Option(m.ID) != nil })
		}
		return true
	})
	*mods = append(*mods, mod)
}

func onOtherHalves(a, b order.Modifier) bool {
	return a.Part.IsHalf() && b.Part.IsHalf() && a.Part != b.Part
}

// absorbs reports whether a modifier replaces an old one of the same option, and takes over what still holds of that.
func absorbs(mod *order.Modifier, old order.Modifier, adding bool) bool {
	switch {
	case onOtherHalves(old, *mod):
		if old.Without || old.Amount != mod.Amount {
			return false
		}
		if adding {
			mod.Part = "" // On both halves is on the whole.
		}
	case old.Without: // "No extra cheese" and "none on it, some on the side" still hold.
		return (old.Amount == "" || mod.Amount != "") && mod.Part != order.Side
	case old.Part == "" && mod.Part.IsHalf() && mod.Amount != old.Amount:
		return false
	default:
		mod.Modifiers = slices.Concat(old.Modifiers, mod.Modifiers)
		if mod.Part == "" && (mod.Amount != "" || mod.Count > 1) {
			mod.Part = old.Part
		}
	}
	return true
}

// refuse records that the caller does not want an option.
func refuse(line *order.Line, at place, mod order.Modifier) {
	mods, g := modifiersAt(line, at.path), at.entry.Group
	if mod.Amount != "" {
		// "No extra cheese" takes back extra cheese that was asked for, and leaves the cheese.
		if i := slices.IndexFunc(*mods, func(m order.Modifier) bool { return m.ID == mod.ID && m.Amount == mod.Amount && !m.Without }); i >= 0 {
			(*mods)[i].Amount = ""
			return
		}
	} else {
		drop(line, at)
	}
	if at.full && (g.Min > 0 || sizes(g)) && at.entry != g.Default {
		return // "Large, not small" needs no refusal.
	}
	if !some(*mods, func(m order.Modifier) bool { return m.ID == mod.ID && m.Without && m.Amount == mod.Amount }) {
		*mods = append(*mods, mod)
	}
}

// drop takes out all that a line says of an option.
func drop(line *order.Line, at place) {
	mods := modifiersAt(line, at.path)
	*mods = slices.DeleteFunc(*mods, func(m order.Modifier) bool { return m.ID == at.entry.ID })
}

// moved returns a line as another item, with those modifiers that the item allows.
// An option goes by its name if the item has it under another id.
func (p *Parser) moved(line order.Line, to *menu.Item) order.Line {
	from := p.menu.Item(line.SKU)
	out := order.Line{SKU: to.SKU, Quantity: line.Quantity, Notes: slices.Clone(line.Notes)}
	for _, mod := range line.Clone().Modifiers {
		old := from.Groups.Option(mod.ID)
		if old == nil {
			continue
		}
		var twin *menu.Option
		for _, g := range to.Groups {
			for _, o := range g.Options {
				if o == old || twin == nil && o.Name == old.Name && g.Name == old.Group.Name {
					twin = o
				}
			}
		}
		if twin != nil {
			mod.ID = twin.ID
			out.Modifiers = append(out.Modifiers, mod)
		}
	}
	return out
}

func isPresent(at place) bool { return at.present }

func isNeeded(at place) bool { return at.needed }

func isFull(at place) bool { return at.full }

func isNeededSide(at place) bool {
	return at.needed && slices.Contains(stems(at.entry.Group.Name), "side")
}

func offersAll(item *menu.Item, wishes []wish) bool {
	return every(wishes, func(x wish) bool { return !x.is(cueMenu) || offers(item.Groups, x.options) })
}
