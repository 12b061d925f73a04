package understand

import (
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

func (x wish) negative() bool { return x.without || x.undone }

func amountOf(c chunk) order.Amount {
	if c.is(cueLight) {
		return order.Light
	}
	return order.Extra
}

// rivals reports two wishes that could be for options of one group.
func rivals(a, b wish) bool {
	return some(tied(a.options), func(f fit[*menu.Option]) bool {
		return some(tied(b.options), func(g fit[*menu.Option]) bool { return f.entry.Group == g.entry.Group })
	})
}

// wishAt reads an option at a chunk, with the amounts before it and the words
// after it that only say what kind of thing it is.
func (r *reader) wishAt(at int) (x wish, next int, ok bool) {
	for ; ; at++ {
		switch c := r.chunk(at); {
		case x.count > 0 && len(c.items) > 0 && r.chunk(at-1).is(cueThe) && !r.anyTakes(wish{chunk: c}):
			return wish{}, 0, false // "Double the fries" is about an item.
		case c.is(cueMenu) && len(c.options) > 0, c.is(cueSize, cuePlain, cueCombo, cueEverything, cueBigger, cueSmaller):
			x.chunk = c
			return x, r.afterKinds(at + 1), true
		case c.is(cueDouble, cueTriple, cueLight, cuePraise) && r.playing(c) && (!r.optionFollows(at+1) || r.countsChoice(at)):
			x.chunk = c // "Double", for a double shot.
			x.cue = cueMenu
			return x, r.afterKinds(at + 1), true
		case c.is(cueExtra, cueLight):
			x.amount = amountOf(c)
		case c.is(cueDouble):
			x.amount, x.count = order.Extra, 2
		case c.is(cueTriple):
			x.count = 3
		case (x.amount != "" || x.count > 0) && c.is(cueThe, cueOf, cueSome, cuePraise, cuePortion):
		default:
			return wish{}, 0, false
		}
	}
}

// optionFollows reports an option that an amount could be about.
func (r *reader) optionFollows(at int) bool {
	c := r.chunk(r.skip(at, cueThe, cueOf, cueSome, cuePraise, cuePortion))
	return c.runsOn(cueMenu) && c.group() != nil && (!c.isChoice() || c.onlyOption() && !sizes(c.group()))
}

// countsChoice reports "triple" before a choice of one, of which there cannot be three.
func (r *reader) countsChoice(at int) bool {
	return r.chunk(at).is(cueDouble, cueTriple) && r.chunk(at+1).is(cueMenu) && r.chunk(at+1).isChoice()
}

// afterKinds passes over "dressing" in "ranch dressing", but not "drink" in "a large drink".
func (r *reader) afterKinds(at int) int {
	for {
		c, before := r.chunk(at), r.chunk(at-1)
		saysKind := c.is(cueKind) && !r.namesOtherGroup(c, before) && (!before.isSize() || english.Stem(c.word) == "size") || r.onlySaysKind(c, before)
		if c.paused() || !saysKind {
			return at
		}
		at++
	}
}

// onlySaysKind reports a word on the menu that after an option is only its kind: "cheddar cheese".
func (r *reader) onlySaysKind(c, before chunk) bool {
	if !c.is(cueMenu) || !c.oneWord() || c.wholeItem() || r.offeredBy(c, before) && (before.onlyOption() || !r.usable(c)) {
		return false
	}
	usable := tied(keep(c.options, func(f fit[*menu.Option]) bool { return r.inPlay[f.entry.Group] }))
	if len(usable) == 1 && usable[0].whole() {
		return false
	}
	return c.otherwise == cueKind || some(before.options, func(f fit[*menu.Option]) bool {
		return labelled(f.entry.Group.Name, r.stemsOf(c.span)) || some(usable, func(u fit[*menu.Option]) bool { return u.entry == f.entry })
	})
}

// hear takes in a wish, under the clause that it stands in.
func (r *reader) hear(x wish) {
	r.understood = true
	r.freeNote(x)
	if r.negated && r.link != cueWithout && r.link != cueOr && r.endsRefusal(x) {
		r.endRun()
		r.negated = false
	}
	if x.part == "" {
		x.part = r.part
	}
	x.without, x.undone, x.only = x.without || r.negated, r.verb == cueRemove, r.only && x.amount == ""
	x.firm = r.replacing || r.verb == cueChange || r.restating
	switch {
	case r.verb == cueInsteadOf:
		r.insteadOfOption(x)
		return
	case r.swap != nil:
		r.swapFor(x)
		return
	case r.verb == cueChange && !r.replacing && r.aimAtOption(x):
		return
	case r.replacing && r.verb == cueChange && r.vague && !r.linked(cueWith, cueAnd) && x.amount == "" && !x.without:
		r.undoSoleRival(x)
	case r.chunk(r.at).runsOn(cueInstead) && len(r.pending) == 0 && !x.negative() && r.current() != nil && len(r.current().chosen) == 0:
		r.undoSoleRival(x)
	case r.replacing && r.verb != cueChange && r.latest != nil && rivals(*r.latest, x) && x.amount == "":
		r.flush()
		r.undo(*r.latest)
	}
	if r.verb != cueChange {
		r.replacing = false
	}
	if r.unspent = false; r.link == cueWithout {
		r.link = cueEdge
	}
	// The "no" of an option named "no onions" reaches on too: "…or tomato".
	if next := r.chunk(r.skip(r.at, cueAnd, cueOr, cueThe)); x.word == "no" && some(next.options, isDenial) {
		r.negated = true
	}
	if r.takesBack(x) {
		r.negated = false
	}
	r.pending, r.lastSaid = append(r.pending, x), &x
	if !x.without {
		r.latest = &x
	}
}

func (r *reader) hearEach(wishes []wish) {
	for _, x := range wishes {
		r.hear(x)
	}
}

// hearAll takes a mention's options as plain wishes, its opening being about the first: "with two eggs".
func (r *reader) hearAll(m *mention) {
	if len(m.wishes) == 0 {
		return
	}
	first := &m.wishes[0]
	if m.quantity > 1 && !r.negated {
		first.count = m.quantity
	}
	if m.marked(cueSideOf) {
		first.part = order.Side
	}
	if m.marked(cueAnother) && len(r.holding(r.inScope(), *first)) > 0 {
		first.amount = order.Extra
	}
	r.hearEach(m.wishes)
}

// namesOtherGroup reports a word for a group on the order that the option before it is not in.
func (r *reader) namesOtherGroup(kind, option chunk) bool {
	words := r.stemsOf(kind.span)
	own := func(f fit[*menu.Option]) bool { return labelled(f.entry.Group.Name, words) }
	return r.word(kind.to) == "on" && r.hasGroup(words) && !some(option.options, own)
}
