package understand

import (
	"slices"
	"strings"

	"voiced/menu"
	"voiced/order"
)

// grant applies a wish to a row that takes it. Of the lines that the row could
// be, only those that take the wish remain; one with two places for it becomes two.
func (r *reader) grant(w *row, x wish) {
	var lines []order.Line
	if len(w.lines) > 1 && !x.without && !x.undone {
		// "A bean burrito with black beans" has said which beans.
		w.lines = prefer(w.lines, func(l order.Line) bool {
			return some(r.places(l, tied(x.options)), func(at place) bool { return at.present && slices.Contains(w.chosen, at.entry) })
		})
	}
	r.narrowByNote(w, x)
	for _, l := range keep(w.lines, func(l order.Line) bool { return r.lineTakes(l, x) }) {
		if x.isNote() {
			lines = append(lines, r.grantNote(w, l, x))
		} else if x.cue == cueMenu || x.cue == cueSize {
			lines = append(lines, r.grantOption(w, l, x)...)
		} else {
			lines = append(lines, r.grantManner(l, x))
		}
	}
	if len(lines) > len(w.lines) {
		w.words = r.text(x.span)
	}
	if len(lines) > mostReadings && len(lines) > len(w.lines) {
		lines = lines[:max(mostReadings, len(w.lines))]
	}
	w.lines, w.touched = lines, true
	for _, inner := range x.nested {
		r.grantOrDefer(w, inner)
	}
}

func (r *reader) grantOrDefer(w *row, x wish) {
	if r.takes(w, x) {
		r.grant(w, x)
	} else {
		r.deferred = append(r.deferred, deferral{[]*row{w}, x})
	}
}

func (r *reader) grantOption(w *row, l order.Line, x wish) []order.Line {
	if l, x = r.heedDenials(l, x); len(r.places(l, x.options)) == 0 {
		return []order.Line{l}
	}
	x = mildened(x, r.places(l, x.options)[0].entry.Group)
	places := r.bestPlaces(w, l, x)
	r.cost += places[0].flaws() - x.options[0].flaws()
	if len(places) > 1 && places[0].needed && !places[0].whole() && labelled(places[0].entry.Group.Name, r.stemsOf(x.span)) {
		// "With dressing" says nothing that the machine will not ask.
		if x.without {
			r.report(order.IntentOffMenu, span{x.from - 1, x.to})
		}
		return []order.Line{l}
	}
	if places[0].doubtful() {
		w.guessed, w.words = true, r.text(x.span)
	}
	together := x.without || x.undone || places[0].entry.Group != places[len(places)-1].entry.Group && len(places[0].path) > 0
	var lines []order.Line
	for _, at := range places {
		if !together || lines == nil {
			lines = append(lines, l.Clone())
		}
		r.put(w, &lines[len(lines)-1], at, x)
	}
	for _, at := range places {
		if !x.without && !x.undone {
			w.chosen = append(w.chosen, at.entry)
		}
		if len(at.entry.Groups) > 0 {
			r.under = append(slices.Clip(at.path), at.entry.ID)
		}
	}
	return lines
}

// heedDenials deals with options such as "no onions": "hold the onions" asks for one, and "with onions" takes it back.
func (r *reader) heedDenials(l order.Line, x wish) (order.Line, wish) {
	denials := keep(x.options, isDenial)
	places := r.places(l, denials)
	if len(places) > 0 && x.negative() && x.amount == "" {
		x.options, x.without, x.undone, x.firm = denials, false, false, true
		return l, x
	}
	l = l.Clone()
	for _, at := range keep(places, isPresent) {
		drop(&l, at)
	}
	x.options = keep(x.options, func(f fit[*menu.Option]) bool { return !f.Denied })
	return l, x
}

func isDenial(f fit[*menu.Option]) bool { return f.Denied }

// namedAmount returns the amount that is part of an option's name: "extra cheese".
func namedAmount(o *menu.Option) order.Amount {
	if first, _, more := strings.Cut(strings.ToLower(o.Name), " "); more && o.Group.Max != 1 && (first == "extra" || first == "light") {
		return order.Amount(first)
	}
	return ""
}

// bestPlaces narrows the places for a wish by what the conversation is about.
func (r *reader) bestPlaces(w *row, l order.Line, x wish) []place {
	places := r.places(l, x.options)
	negative := x.without || x.undone
	if negative || r.swapping(x) {
		places = prefer(places, func(at place) bool { return at.present && (at.whole() || !places[0].whole()) })
	}
	places = prefer(places, func(at place) bool { return namedAmount(at.entry) == x.amount || x.amount == "" && at.whole() })
	places = prefer(places, func(at place) bool { return len(r.under) > 0 && slices.Equal(at.path, r.under) })
	places = prefer(places, func(at place) bool { return at.entry.Group.ID == r.Asked.Group && w.origin == r.Asked.Line })
	var fits []fit[*menu.Option]
	for _, at := range places {
		fits = append(fits, at.fit)
	}
	places = places[:len(tied(fits))]
	if negative {
		return places
	}
	if x.count > 0 {
		places = prefer(places, func(at place) bool { return countIn(at.entry) == x.count })
	}
	places = prefer(places, func(at place) bool { return at.needed })
	places = prefer(places, func(at place) bool {
		return at.present && (x.amount != "" || x.part != "" || slices.Contains(w.chosen, at.entry))
	})
	places = prefer(places, func(at place) bool { return len(at.path) == 0 })
	places = prefer(places, func(at place) bool { return !at.Headless })
	// The same word in two groups: before the name it says what kind of item, and after it what goes on it.
	first := places[0].entry.Group
	if len(places[0].path) == 0 {
		places = keep(places, func(at place) bool { return at.entry.Group == first || !at.whole() })
	}
	return places
}

func (r *reader) put(w *row, l *order.Line, at place, x wish) {
	mod := modifierFor(l, at, x)
	takenBack := x.undone || x.without && r.word(x.from-1) == "not" && slices.Contains(w.chosen, at.entry) && x.part == ""
	switch {
	case takenBack && at.present && !at.included && x.amount == "":
		drop(l, at)
	case x.negative():
		mod.Without, mod.Count = true, 0
		refuse(l, at, mod)
	case x.firm:
		choose(l, at, mod, nil)
	default:
		choose(l, at, mod, append(slices.Clip(w.chosen), at.entry))
	}
	if x.only && !x.without {
		r.strip(l, func(o *menu.Option) bool { return o.Group == at.entry.Group })
	}
}

// modifierFor writes a wish down for its place on a line.
func modifierFor(l *order.Line, at place, x wish) order.Modifier {
	mod := order.Modifier{ID: at.entry.ID, Amount: x.amount, Part: x.part, Count: x.count}
	// Of what comes in units, "extra" is one more and "double" is two.
	// So it is in a group that needs more, where naming an option again is one more too.
	short := at.needed && at.entry.Group.Min > 1 && (x.count == 2 || at.present && x.amount == "")
	if !x.negative() && (short || x.amount == order.Extra && !at.included && unitWords.in(stems(at.entry.Name))) {
		mod.Amount, mod.Count = "", max(1, x.count)
		for _, old := range *modifiersAt(l, at.path) {
			if old.ID == mod.ID && !old.Without && x.count == 0 {
				mod.Count += old.Portions()
			}
		}
	}
	if mod.Amount == namedAmount(at.entry) && mod.Amount != "" {
		mod.Amount, mod.Count = "", 0
	}
	if mod.Amount != "" || mod.Count == 1 || mod.Count == countIn(at.entry) {
		mod.Count = 0
	}
	if mod.Part == order.Side && apartWords.in(stems(at.entry.Name+" "+at.entry.Group.Name)) {
		mod.Part = "" // A dip is on the side anyway.
	}
	return mod
}

// grantManner applies a wish that names no option.
func (r *reader) grantManner(l order.Line, x wish) order.Line {
	l = l.Clone()
	item := r.menu.Item(l.SKU)
	switch x.cue {
	case cueCombo:
		if item.Combo != nil && !x.without && !x.undone {
			return r.moved(l, item.Combo)
		}
		if i := slices.IndexFunc(r.menu.Items, func(single *menu.Item) bool { return single.Combo == item }); i >= 0 && (x.without || x.undone) {
			return r.moved(l, r.menu.Items[i])
		}
	case cuePlain:
		r.strip(&l, func(*menu.Option) bool { return true })
	case cueEverything:
		if len(item.Includes) == 0 && (!r.menu.Notes || !every(item.Groups, sizes)) {
			r.report(order.IntentUnclear, x.span)
		}
	case cueBigger, cueSmaller:
		r.resize(&l, x)
	}
	return l
}

// strip refuses what comes on an item unasked, except what it is named for or is built on.
func (r *reader) strip(l *order.Line, among func(*menu.Option) bool) {
	name := r.menu.Item(l.SKU).Name
	for _, c := range l.Choices(r.menu) {
		if c.Included && !c.Named && among(c.Option) && !c.Option.Group.Halves && c.Option.Group.Min == 0 && !containsFold(name, c.Option.Name) {
			l.Modifiers = append(l.Modifiers, order.Modifier{ID: c.ID, Without: true})
		}
	}
}

// resize moves a line one size up or down, or to the end of the range.
func (r *reader) resize(l *order.Line, x wish) {
	groups := r.menu.Item(l.SKU).Groups
	g := groups[slices.IndexFunc(groups, sizes)]
	sizes := slices.SortedStableFunc(slices.Values(g.Options), func(a, b *menu.Option) int { return int(a.Price - b.Price) })
	if x.cue == cueSmaller {
		slices.Reverse(sizes)
	}
	to := len(sizes) - 1
	for _, c := range l.Choices(r.menu) {
		if i := slices.Index(sizes, c.Option); i >= 0 && !containsFold(x.word, "est") {
			to = min(i+1, to)
		}
	}
	choose(l, place{fit: fit[*menu.Option]{entry: sizes[to]}}, order.Modifier{ID: sizes[to].ID}, nil)
}

// mildened reads "not too spicy" as the mild one, where the heat is a choice.
func mildened(x wish, g *menu.Group) wish {
	if !x.without && x.amount != order.Light || g.Max != 1 || g.Min == 0 || !heatWords.has(x.word) {
		return x
	}
	for _, o := range g.Options {
		if strings.EqualFold(o.Name, "mild") {
			return wish{chunk: x.naming(o), firm: true}
		}
	}
	return x
}
