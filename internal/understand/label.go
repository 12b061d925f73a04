package understand

import (
	"slices"

	"voiced/menu"
	"voiced/order"
)

// actLabel deals with "a drink" and "no sides".
func (r *reader) actLabel(m *mention) {
	words := r.stemsOf(m.label.span)
	category := slices.IndexFunc(r.categories, func(c string) bool { return labelled(c, words) })
	wanted := m.counted() && !r.itemFollows(m)
	switch {
	case wanted && len(m.label.items) > 0 && !some(words, func(w string) bool { return r.labels[w] }):
		m.head = m.label // On this menu it is only a part of some names.
		r.actOnItem(m)
	case len(m.wishes) > 0 && m.wishes[0].is(cueMenu) && !m.wishes[0].isSize():
		r.hearAll(m)
	case r.negated && r.refuseKind(*m.label):
	case r.negated && (r.word(m.from-1) == "skip" || r.anyFrom(0, cueRethink, cueOff)) && len(r.named(m.label)) > 0:
		r.remove(m, r.named(m.label))
	case r.negated || r.linked(cueFor, cueOn):
		r.note(cueChat)
		r.spend()
	case r.verb == cueRemove:
		r.remove(m, r.referents(m))
	case wanted && category >= 0:
		r.flush()
		r.offerCategory(m, r.categories[category])
	case wanted:
		r.offMenu(m, m.label.span)
	default:
		r.hearAll(m)
	}
}

// followKind deals with a word such as "sauce" or "drinks" that stands alone.
func (r *reader) followKind(c chunk) {
	before := r.chunk(r.at - 2)
	switch {
	case r.takingAway():
		r.act(r.finish(&mention{first: r.at - 1, next: r.at, label: &c}))
	case before.is(cueWith, cueAdd) && before.oneWord() && !r.lost && !r.requires(c) && r.endsPhrase(r.at):
		r.report(order.IntentUnclear, c.span) // "With syrup" does not say which.
	}
}

// offerCategory asks which item of a category is meant.
func (r *reader) offerCategory(m *mention, category string) {
	w := &row{words: r.text(m.label.span), offered: true}
	for _, item := range r.menu.Items {
		if item.Category == category && len(w.lines) < mostReadings {
			w.lines = append(w.lines, order.Line{SKU: item.SKU})
		}
	}
	r.open(w, m)
}

// choicesOfKind returns the choices on a row that are in a group which a label names.
func (r *reader) choicesOfKind(w *row, label chunk) []order.Choice {
	words := r.stemsOf(label.span)
	return keep(w.line().Choices(r.menu), func(c order.Choice) bool { return !c.Without && labelled(c.Option.Group.Name, words) })
}

// refuseKind reads "no sauce" as a refusal of what a row has of that group, and reports whether it has such a group.
func (r *reader) refuseKind(label chunk) bool {
	for _, w := range r.inScope() {
		var options []*menu.Option
		for _, c := range r.choicesOfKind(w, label) {
			if g := c.Option.Group; g.Max != 1 || g.Min == 0 || !c.Named {
				options = append(options, c.Option)
			}
		}
		if len(options) > 0 {
			r.hear(wish{chunk: label.naming(options...)})
			return true
		}
	}
	words := r.stemsOf(label.span)
	if !r.requires(label) && (label.plural || !r.hasGroup(words) || courseWords.in(words)) {
		return false
	}
	r.report(order.IntentOffMenu, span{max(0, label.from-1), label.to})
	return true
}

// wishOfKind reads "extra dressing" or "dressing on the side" as about the dressing that the row has.
func (r *reader) wishOfKind(label chunk, x wish, said span) {
	r.flush()
	for _, w := range r.inScope() {
		if choices := r.choicesOfKind(w, label); len(choices) > 0 {
			x.chunk = label.naming(choices[0].Option)
			r.grant(w, x)
			r.understood = true
			return
		}
	}
	r.report(order.IntentUnclear, said)
}

// aimAtGroup reads "for the drink" as the choice of that name on a combo, and reports whether it was that.
func (r *reader) aimAtGroup(m *mention) bool {
	// "A cola for the drink" makes the choice; "large for the drink" is about the one that was made.
	makesChoice := some(r.pending, func(x wish) bool { return len(x.items) > 0 })
	if len(r.referents(m)) > 0 && !makesChoice {
		return false
	}
	found := false
	for _, w := range slices.Backward(r.live()) {
		choices := keep(r.choicesOfKind(w, *m.label), func(c order.Choice) bool { return c.Option.Group.Max == 1 })
		if found = len(choices) > 0; found {
			if !makesChoice {
				r.point([]*row{w})
				r.under = []string{choices[0].ID}
			}
			break
		}
	}
	if found && r.takingAway() && len(r.pending) == 0 {
		r.remarks = append(r.remarks, saying(order.IntentOffMenu, "it without "+r.text(m.span)))
		return true
	}
	if !found && (r.verb == cueRemove || r.verb == cueChange && len(r.live()) > 0 && !r.hasGroup(r.stemsOf(m.label.span))) {
		return false
	}
	r.flush()
	r.replacing = r.verb == cueChange
	r.hearEach(m.wishes)
	r.link = cueEdge
	return true
}

// everyKind reads "both rices" as a wish for each, and reports whether the words were such.
func (r *reader) everyKind(x wish) bool {
	kinds := keep(x.options, func(f fit[*menu.Option]) bool { return f.entry.Group == x.group() && !f.Headless })
	if !x.plural || x.amount != "" || len(kinds) < 2 || !labelled(x.group().Name, r.stemsOf(x.span)) {
		return false
	}
	for _, f := range kinds {
		r.hear(wish{chunk: x.naming(f.entry)})
	}
	return true
}

func (r *reader) hasGroup(words []string) bool {
	return some(r.live(), func(w *row) bool {
		return some(r.item(w).Groups, func(g *menu.Group) bool { return labelled(g.Name, words) })
	})
}

// requires reports a word for a choice that a row in scope must make anyway.
func (r *reader) requires(kind chunk) bool {
	return some(r.inScope(), func(w *row) bool {
		return some(r.item(w).Groups, func(g *menu.Group) bool { return g.Min > 0 && labelled(g.Name, r.stemsOf(kind.span)) })
	})
}
