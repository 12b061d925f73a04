package understand

import (
	"slices"
	"strings"

	"voiced/internal/english"
	"voiced/menu"
	"voiced/order"
)

// wish is one thing asked of an item: an option, how much of it, and where.
type wish struct {
	// chunk names the option. It may instead be a size that the menu lacks, "plain", "combo" or the like.
	chunk
	amount order.Amount
	part   order.Part
	count  int
	// without refuses the option; undone only takes back that it was asked for.
	without, undone bool
	// firm is true if it overrules what the turn said before, and only if nothing else is wanted.
	firm, only bool
	// nested are wishes about the option itself: "a large" cola in a combo.
	nested []wish
}

// wishAt reads an option at a chunk, with the amounts before it and the words
// after it that only say what kind of thing it is.
func (r *reader) wishAt(at int) (w wish, next int, ok bool) {
	for ; ; at++ {
		c := r.chunk(at)
		switch {
		case c.is(cueMenu) && len(c.options) > 0:
			if w.count > 0 && len(c.items) > 0 && !r.anyTakes(wish{chunk: c}) && r.chunk(at-1).is(cueThe) {
				return wish{}, 0, false // "Double the fries."
			}
			w.chunk = c
			return w, r.afterKinds(at + 1), true
		case c.is(cueSize, cuePlain, cueCombo, cueEverything, cueBigger, cueSmaller):
			w.chunk = c
			return w, r.afterKinds(at + 1), true
		case c.is(cueDouble, cueTriple, cueLight, cuePraise) && len(c.options) > 0 && r.playing(c) && (!r.optionFollows(at+1) || r.countsChoice(at)):
			w.chunk = c
			w.cue = cueMenu
			return w, r.afterKinds(at + 1), true
		case c.is(cueExtra):
			w.amount = order.Extra
		case c.is(cueDouble):
			w.amount, w.count = order.Extra, 2
		case c.is(cueTriple):
			w.count = 3
		case c.is(cueLight):
			w.amount = order.Light
		case (w.amount != "" || w.count > 0) && c.is(cueThe, cueOf, cueSome, cuePraise, cuePortion):
		default:
			return wish{}, 0, false
		}
	}
}

func (r *reader) optionFollows(at int) bool {
	for r.chunk(at).is(cueThe, cueOf, cueSome, cuePraise, cuePortion) {
		at++
	}
	c := r.chunk(at)
	if !c.is(cueMenu) || c.pause != english.NoPause || len(c.options) == 0 {
		return false
	}
	g := c.options[0].entry.Group
	return g.Max != 1 || len(c.items) == 0 && !isSize(g)
}

// countsChoice reports "triple" before a choice of one, of which there cannot be three.
func (r *reader) countsChoice(at int) bool {
	next := r.chunk(at + 1)
	return r.chunk(at).is(cueDouble, cueTriple) && next.is(cueMenu) && next.options[0].entry.Group.Max == 1
}

// afterKinds passes over "dressing" in "ranch dressing", unless it names something itself.
func (r *reader) afterKinds(at int) int {
	for {
		c, before := r.chunk(at), r.chunk(at-1)
		if before.isSize() && c.is(cueKind) && english.Stem(r.tokens[c.from].Text) != "size" {
			return at // "A large drink."
		}
		if c.pause != english.NoPause || !c.is(cueKind) && !r.onlySaysKind(c, before) {
			return at
		}
		at++
	}
}

func (r *reader) onlySaysKind(c, before chunk) bool {
	if !c.is(cueMenu) || c.to-c.from > 1 || len(c.items) > 0 && c.items[0].whole() {
		return false
	}
	said := r.stemsOf(c.span)
	if len(before.options) > 0 && len(before.items) == 0 && len(c.items) > 0 && r.offeredBy(c, before) {
		return false
	}
	usable := tied(keep(c.options, func(f fit[*menu.Option]) bool { return r.inPlay[f.entry.Group] }))
	if len(usable) == 1 && usable[0].whole() {
		return false
	}
	return c.otherwise == cueKind && !slices.ContainsFunc(usable, func(f fit[*menu.Option]) bool { return f.whole() && len(usable) == 1 }) ||
		slices.ContainsFunc(before.options, func(f fit[*menu.Option]) bool {
			sibling := func(u fit[*menu.Option]) bool { return u.entry == f.entry }
			return labelled(f.entry.Group.Name, said) || slices.ContainsFunc(usable, sibling)
		})
}

// offeredBy reports whether an item that head names has an option that c names.
func (r *reader) offeredBy(head, c chunk) bool {
	return slices.ContainsFunc(tied(head.items), func(f fit[*menu.Item]) bool { return offers(f.entry.Groups, c.options) })
}

// playing reports whether one of a chunk's options could go on something in the order.
func (r *reader) playing(c chunk) bool {
	return slices.ContainsFunc(tied(c.options), func(f fit[*menu.Option]) bool { return r.inPlay[f.entry.Group] || r.owners[f.entry.Group] != nil })
}

// takes reports whether a row has a place for a wish.
func (r *reader) takes(w *row, x wish) bool {
	return slices.ContainsFunc(w.lines, func(l order.Line) bool { return r.lineTakes(l, x) })
}

func (r *reader) lineTakes(l order.Line, x wish) bool {
	item := r.menu.Item(l.SKU)
	switch x.cue {
	case cueCombo:
		return item.Combo != nil || shared(r.names[item], comboWords) > 0
	case cuePlain, cueEverything:
		return len(item.Groups) > 0
	case cueBigger, cueSmaller:
		return slices.ContainsFunc(item.Groups, isSize)
	}
	return len(r.places(l, x.options)) > 0
}

var comboWords = stems("combo meal")

// has reports whether a row has the option of a wish, as the wish has it.
func (r *reader) has(w *row, x wish) bool {
	return slices.ContainsFunc(r.places(w.line(), tied(x.options)), func(at place) bool { return at.present })
}

// grant applies a wish to a row that takes it. Of the lines that the row could
// be, only those that take the wish remain; one with two places for it becomes two.
func (r *reader) grant(w *row, x wish) {
	var lines []order.Line
	if len(w.lines) > 1 && !x.without && !x.undone {
		// "A bean burrito with black beans" has said which beans.
		w.lines = prefer(w.lines, func(l order.Line) bool {
			return slices.ContainsFunc(r.places(l, tied(x.options)), func(at place) bool { return at.present && slices.Contains(w.chosen, at.entry) })
		})
	}
	for _, l := range keep(w.lines, func(l order.Line) bool { return r.lineTakes(l, x) }) {
		if x.cue == cueMenu || x.cue == cueSize {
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

func (r *reader) grantOption(w *row, l order.Line, x wish) []order.Line {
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

// bestPlaces narrows the places for a wish by what the conversation is about.
func (r *reader) bestPlaces(w *row, l order.Line, x wish) []place {
	places := r.places(l, x.options)
	negative := x.without || x.undone
	if negative || r.swapping(x) {
		places = prefer(places, func(at place) bool { return at.present && (at.whole() || !places[0].whole()) })
	}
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

func (r *reader) swapping(x wish) bool { return r.swap != nil && r.swap.span == x.span }

var countWords = map[string]int{"single": 1, "double": 2, "triple": 3, "quad": 4}

// countIn returns 2 for an option such as "double shot".
func countIn(o *menu.Option) int {
	for _, stem := range stems(o.Name) {
		if n := countWords[stem]; n > 0 {
			return n
		}
	}
	return 0
}

// countedWords name the options that come in units, of which "extra" is one more and "double" is two.
var countedWords = stems("shot scoop pump patty slice")

func (r *reader) put(w *row, l *order.Line, at place, x wish) {
	mod := order.Modifier{ID: at.entry.ID, Amount: x.amount, Part: x.part, Count: x.count}
	if x.amount == order.Extra && !x.without && shared(stems(at.entry.Name), countedWords) > 0 && !at.included {
		mod.Amount, mod.Count = "", max(1, x.count)
		if i := slices.IndexFunc(*modifiersAt(l, at.path), func(m order.Modifier) bool { return m.ID == mod.ID && !m.Without }); i >= 0 && x.count == 0 {
			mod.Count += (*modifiersAt(l, at.path))[i].Portions()
		}
	}
	if mod.Amount != "" || mod.Count == 1 || mod.Count == countIn(at.entry) {
		mod.Count = 0
	}
	if mod.Part == order.Side && shared(stems(at.entry.Name+" "+at.entry.Group.Name), stems("side dip")) > 0 {
		mod.Part = ""
	}
	switch {
	case (x.undone || x.without && slices.Contains(w.chosen, at.entry) && w.fresh && r.parts == 0 && mod.Part == "") && at.present && !at.included && mod.Amount == "":
		drop(l, at)
	case x.without || x.undone:
		mod.Without, mod.Count = true, 0
		refuse(l, at, mod)
	case x.firm:
		choose(l, at, mod, nil)
	default:
		choose(l, at, mod, w.chosen)
	}
	if x.only && !x.without {
		r.strip(l, func(o *menu.Option) bool { return o.Group == at.entry.Group })
	}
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
		if len(item.Includes) == 0 {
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
	g := groups[slices.IndexFunc(groups, isSize)]
	sizes := slices.SortedStableFunc(slices.Values(g.Options), func(a, b *menu.Option) int { return int(a.Price - b.Price) })
	if x.cue == cueSmaller {
		slices.Reverse(sizes)
	}
	to := len(sizes) - 1
	for _, c := range l.Choices(r.menu) {
		if i := slices.Index(sizes, c.Option); i >= 0 && !containsFold(r.tokens[x.from].Text, "est") {
			to = min(i+1, to)
		}
	}
	choose(l, place{fit: fit[*menu.Option]{entry: sizes[to]}}, order.Modifier{ID: sizes[to].ID}, nil)
}

func containsFold(text, part string) bool {
	return strings.Contains(strings.ToLower(text), strings.ToLower(part))
}
