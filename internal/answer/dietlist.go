package answer

import "slices"

// listByAllergen answers "which salads have nuts?" and "what is gluten-free?".
func (r *reading) listByAllergen(a allergenName) []string {
	var with, without, marked, labels []string
	var doubt bool
	file := func(name string, f finding) {
		if len(f.labels) > 0 {
			with, labels = append(with, name), append(labels, f.labels...)
		} else if f.clear() {
			without = append(without, name)
		} else {
			doubt = true
		}
	}
	if len(r.groups) > 0 && !r.groupIsCategory {
		for _, g := range r.namedGroups() {
			for _, o := range where(g.Options, r.optionInStock) {
				file(o.Name, r.checkOptions(a.allergen, o))
			}
		}
	} else {
		for _, item := range where(r.filtered(), r.inStock) {
			line := r.lineOf(item)
			f := r.check(line, a.allergen)
			f.unknown = f.unknown || !r.choicesClear(line, a.allergen)
			if f.unknown && len(f.labels) == 0 && slices.ContainsFunc(item.Tags, func(tag string) bool { return freeOf(tag, a) }) {
				marked = append(marked, item.Name)
			} else {
				file(item.Name, f)
			}
		}
	}
	var said []string
	avoids := r.says("free", "without", "no", "not", "safe", "avoid", "celiac", "coeliac") || allergyWords.hasAny(r.terms)
	if len(with) > 0 && (!avoids || len(without) == 0) {
		said = append(said, "The menu lists "+short(labels, "or")+" for the "+short(with, "and")+".")
	} else if len(without) > 0 {
		said = append(said, "The menu doesn't list "+a.name+" for the "+short(without, "or")+noTraces)
	}
	if avoids && len(marked) > 0 {
		said = append(said, "The menu marks the "+short(marked, "and")+" as "+a.name+"-free, and I don't know more than that.")
	}
	switch {
	case said == nil:
		said = []string{"I don't know which have " + a.name + "."}
	case doubt:
		said = append(said, "For some of the others, I don't know.")
	}
	if avoids {
		said = append(said, r.freeOptions(a)...)
	}
	return said
}

// freeOf reports a label that begins like "gluten-free".
func freeOf(label string, a allergenName) bool {
	words := roots(label)
	named, n := allergenAt(words)
	return n > 0 && n < len(words) && words[n] == root("free") && a.within(named.allergen)
}

// freeOptions tells of options that the owner has named for lacking the allergen.
func (r *reading) freeOptions(a allergenName) []string {
	var names []string
	for _, g := range r.groupsOf(r.inCategory()) {
		for _, o := range where(g.Options, r.optionInStock) {
			if freeOf(o.Name, a) {
				names = append(names, o.Name)
			}
		}
	}
	if names == nil {
		return nil
	}
	return []string{"We also offer " + short(names, "and") + "."}
}
