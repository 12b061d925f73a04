package understand

import (
	"slices"

	"voiced/internal/english"
	"voiced/menu"
	"voiced/order"
)

// actHeadless carries out a mention that names no item: "it", "a large", "one with cheese", "the drink".
func (r *reader) actHeadless(m *mention) {
	r.negated = r.negated && (r.unspent || !m.counted() || r.link == cueOr || r.link == cueOn)
	points := m.marked(cueIt, cueThem, cueBoth, cueAll, cueOther, cueOrdinal, cuePicked) || m.marked(cueThe) && (m.label != nil || r.endsInOne(m))
	switch {
	case m.marked(cueBoth, cueAll) && len(m.wishes) == 1 && m.wishes[0].plural && m.wishes[0].options != nil && m.wishes[0].amount == "" && r.link != cueBe && r.everyKind(m.wishes[0]):
	case m.marked(cuePicked):
		for _, w := range keep(r.scope, func(*row) bool { return m.quantity > 0 }) {
			w.setQuantity(m.quantity)
		}
		r.clause = clause{}
	case len(m.unknown) > 0:
		r.actUnknown(m)
	case m.marked(cueAnother, cueSame) && (len(m.wishes) == 0 || m.marked(cueSame) || r.endsInOne(m) || m.wishes[0].otherwise == cueSize):
		r.actAgain(m)
	case m.label != nil && !points && len(m.label.items) > 0 && m.counted() && !r.itemFollows(m) && !r.labels[english.Stem(r.tokens[m.label.from].Text)]:
		m.head = m.label
		r.actOnItem(m)
	case m.label != nil && !points:
		r.actLabel(m)
	case points:
		r.actPointer(m)
	case m.counted() && (!r.negated || r.link == cueOn) && r.verb != cueInsteadOf:
		r.actCounted(m)
	default:
		if r.verb == cueInsteadOf && len(m.wishes) == 0 {
			r.verb = cueEdge
		}
		r.hearAll(m)
	}
}

func (r *reader) endsInOne(m *mention) bool {
	last := r.tokens[m.to-1].Text
	return (last == "1" || last == "ones") && m.to-m.from > 1
}

// hearAll takes a mention's options as plain wishes: "hold the onions", "with two eggs".
func (r *reader) hearAll(m *mention) {
	for i, x := range m.wishes {
		if i == 0 && m.quantity > 1 && !r.negated {
			x.count = m.quantity
		}
		if i == 0 && m.marked(cueSideOf) {
			x.part = order.Side
		}
		if i == 0 && m.marked(cueAnother) && slices.ContainsFunc(alive(r.scope), func(w *row) bool { return r.has(w, x) }) {
			x.amount = order.Extra
		}
		r.hear(x)
	}
}

// actUnknown deals with a phrase that ends in, or holds, a word that the menu lacks.
func (r *reader) actUnknown(m *mention) {
	s := span{m.unknown[0].from, m.to}
	if len(m.wishes) > 0 && m.wishes[0].otherwise != cueSize && !m.wishes[0].is(cueSize) {
		s.from = min(s.from, m.wishes[0].from)
	}
	if r.endsInOne(m) {
		s.to--
	}
	onItem := r.link == cueWith || r.negated || r.link == cueOn && !m.definite() || !m.counted() && len(r.pending) > 0 || m.marked(cueSideOf)
	switch {
	case r.verb == cueRemove, r.verb == cueChange && !r.replacing, m.definite() && (r.link == cueOn || r.link == cueFor) && len(r.pending) > 0 && len(r.Cart) > 0:
		r.pending = nil
		r.missing(m)
	case r.negated && len(r.live()) == 0:
		r.acts = append(r.acts, cueChat)
	case onItem || len(m.wishes) > 0 && m.wishes[len(m.wishes)-1].to == m.to && len(alive(r.scope)) > 0 && !m.counted():
		// Only the unknown words are lost, unless they make the option after them another thing.
		for _, x := range m.wishes {
			if i := slices.IndexFunc(m.unknown, func(u span) bool { return u.to == x.from }); i >= 0 && x.is(cueMenu) && r.isVariety(x) {
				m.unknown[i].to = x.to
			} else {
				r.hear(x)
			}
		}
		for _, u := range joinSpans(m.unknown) {
			r.report(map[bool]order.IntentKind{false: order.IntentOffMenu, true: order.IntentUnclear}[r.negated], u)
		}
	case !m.counted() && !m.marked(cuePortion) && r.verb == cueEdge && !r.replacing:
		r.report(order.IntentUnclear, s)
	default:
		r.offMenu(m, s)
	}
}

func joinSpans(spans []span) []span {
	var joined []span
	for _, s := range spans {
		if n := len(joined); n > 0 && joined[n-1].to == s.from {
			joined[n-1].to = s.to
		} else {
			joined = append(joined, s)
		}
	}
	return joined
}

func (r *reader) actAgain(m *mention) {
	r.flush()
	rows := alive(r.scope)
	next := r.chunk(m.next)
	switch {
	case next.is(cueOrdinary) && next.pause == english.NoPause && r.mayDescribe(next), r.tokens[m.from].Text == "again" && (r.understood || len(rows) == 0):
	case len(rows) == 0:
		r.actCounted(m)
	case m.marked(cueSame) && (next.is(cueOn, cueFor) && r.chunk(m.next+1).is(cueThe)) && r.latest != nil:
		r.pending = append(r.pending, *r.latest)
	case m.marked(cueSame) && m.quantity == 0 && !m.marked(cueAnother) && !rows[0].fresh && len(m.wishes) == 0 && next.is(cueEdge, cueChat):
		r.again(m, rows)
	default:
		r.again(m, rows[len(rows)-1:])
	}
}

// actLabel deals with "a drink" and "no sides".
func (r *reader) actLabel(m *mention) {
	words := r.stemsOf(m.label.span)
	switch {
	case len(m.wishes) > 0 && m.wishes[0].is(cueMenu) && m.wishes[0].otherwise != cueSize:
		r.hearAll(m)
	case r.negated && r.refuseKind(*m.label):
	case r.negated, r.link == cueFor, r.link == cueOn:
		r.acts, r.link, r.unspent = append(r.acts, cueChat), cueEdge, false
	case r.verb == cueRemove:
		r.remove(m, r.referents(m))
	case m.counted() && !r.itemFollows(m):
		r.flush()
		if at := slices.IndexFunc(r.categories, func(c string) bool { return labelled(c, words) }); at >= 0 {
			r.offerCategory(m, r.categories[at])
		} else {
			r.offMenu(m, m.label.span)
		}
	default:
		r.hearAll(m)
	}
}

// itemFollows reports "a drink, a cola" and "two sides: fries and rice".
func (r *reader) itemFollows(m *mention) bool {
	i := m.next
	for r.chunk(i).is(cueA, cueNumber, cueThe, cueWith, cueOf, cueSize) {
		i++
	}
	return len(r.chunk(i).items) > 0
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

// refuseKind reads "no dressing" as a refusal of the one that the row has, or would have.
func (r *reader) refuseKind(label chunk) bool {
	words := r.stemsOf(label.span)
	for _, w := range alive(r.scope) {
		label.cue, label.options = cueMenu, nil
		for _, c := range w.line().Choices(r.menu) {
			if !c.Without && labelled(c.Option.Group.Name, words) && (c.Option.Group.Max != 1 || !c.Named) {
				label.options = append(label.options, exactly(c.Option))
			}
		}
		if len(label.options) > 0 {
			r.hear(wish{chunk: label})
			return true
		}
	}
	if !r.requires(label) && (label.plural || !r.hasGroup(words) || shared(words, stems("drink side dessert")) > 0) {
		return false
	}
	r.report(order.IntentOffMenu, span{max(0, label.from-1), label.to})
	return true
}

// actPointer deals with a mention of rows by a pronoun, a place in the order or a description.
func (r *reader) actPointer(m *mention) {
	if r.asked(order.AskChoice) && r.chooseByPlace(m) {
		return
	}
	pronoun := !m.marked(cueOther, cueOrdinal, cuePicked, cueThe) && m.label == nil
	if len(r.mentioned) > 0 && pronoun && r.verb == cueWant && !r.understood && !r.negated && r.link != cueOn && r.link != cueTo && len(r.pending) == 0 {
		r.addMentioned(m)
		return
	}
	aims := r.link == cueOn || r.link == cueFor || r.link == cueTo && r.verb != cueChange
	if n := len(r.pending) - 1; n >= 0 && r.pending[n].to == m.from && m.marked(cueBoth, cueAll) && !r.describedAfter(m) && r.chunk(m.first).pause == english.NoPause {
		last := r.pending[n] // "Toast both."
		r.pending = r.pending[:n]
		r.flush()
		r.pending, aims = []wish{last}, true
	}
	if !aims && r.verb != cueInsteadOf {
		r.flush()
	}
	if m.label != nil && r.aimAtGroup(m) {
		return
	}
	rows := r.referents(m)
	next := r.chunk(m.next)
	switch {
	case len(rows) == 0 && len(m.wishes) > 0:
		r.hearAll(m)
	case len(rows) == 0:
		if !r.lost && (r.verb == cueRemove || m.label != nil && r.verb == cueChange || m.marked(cueOrdinal) && r.verb == cueChange) {
			r.missing(m)
		}
	case aims && !r.replacing:
		r.aim(m, rows)
		r.hearAll(&mention{wishes: m.wishes})
	case pronoun && r.lastSaid != nil && (r.verb == cueRemove || r.negated && r.unspent && r.endsPhrase(m.next) && !next.is(cueTo, cueOn, cueBe)):
		// "I hate onions, so leave those off."
		if !r.lastSaid.without {
			r.hear(wish{chunk: r.lastSaid.chunk})
		}
		r.clause = clause{}
	case r.verb == cueRemove, r.negated && r.link == cueWithout && r.chunk(m.first-1).to-r.chunk(m.first-1).from > 1 && !next.is(cueOn, cueWith, cueMenu, cueTo, cueBe):
		if r.tokens[m.from].Text == "it" && r.tokens[max(0, m.from-1)].Text == "cancel" && r.Placed {
			r.acts = append(r.acts, cueCancel)
			return
		}
		m.marks = append(m.marks, cueAll)
		r.remove(m, rows)
	case r.verb == cueInsteadOf:
		r.insteadOfItem(m, rows)
	case r.verb == cueChange && !r.replacing:
		if m.quantity > 0 && (m.marked(cueOf) || m.marked(cueOther)) {
			rows = r.someOf(rows, m.quantity)
		}
		r.point(rows)
		r.replacing = true
		r.hearAll(&mention{wishes: m.wishes})
		r.vague = m.marked(cueIt) && pronoun
	case m.quantity > 0 && m.marked(cueOf) && len(rows) == 1 && rows[0].fresh && !rows[0].numbered && rows[0].quantity() < m.quantity:
		rows[0].setQuantity(m.quantity)
	case m.quantity > 0 && m.marked(cueOf) && r.verb == cueWant && !r.describedAfter(m):
		r.again(m, rows[len(rows)-1:])
	case pronoun && !m.marked(cueBoth, cueAll, cueOf) && !r.describedAfter(m) && !next.is(cueA, cueNumber):
		// "That" and "it" are most often just talk.
	default:
		if m.quantity > 0 && m.marked(cueOf, cueOther) {
			rows = r.someOf(rows, m.quantity)
		}
		wasFresh := len(rows) == 1 && rows[0].fresh && pronoun
		r.point(rows)
		r.pointed = !wasFresh
		r.vague = pronoun && m.marked(cueIt) && !wasFresh
		if m.marked(cueOf, cueOther) {
			r.parts++
		}
		r.hearAll(&mention{wishes: m.wishes})
	}
}

// describedAfter reports whether options follow a mention.
func (r *reader) describedAfter(m *mention) bool {
	i := m.next
	for r.chunk(i).is(cueBe, cueTo, cueWant, cueOrdinary) && r.chunk(i).pause != english.Stop {
		i++
	}
	c := r.chunk(i)
	return len(m.wishes) > 0 || c.pause != english.Stop && (c.is(cueWith, cueWithout, cueNo, cueExtra, cueLight, cuePlain, cueSize, cueCombo) || c.is(cueMenu, cueOn) && len(c.items) == 0)
}

// aimAtGroup reads "for the drink" as the choice of that name on a combo.
func (r *reader) aimAtGroup(m *mention) bool {
	words := r.stemsOf(m.label.span)
	if len(r.referents(m)) > 0 && !slices.ContainsFunc(r.pending, func(x wish) bool { return len(x.items) > 0 }) {
		return false
	}
	for _, w := range slices.Backward(r.live()) {
		for _, c := range w.line().Choices(r.menu) {
			if c.Without || !labelled(c.Option.Group.Name, words) || c.Option.Group.Max != 1 {
				continue
			}
			if !slices.ContainsFunc(r.pending, func(x wish) bool { return len(x.items) > 0 }) {
				r.point([]*row{w})
				r.under = []string{c.ID}
			}
			r.flush()
			r.replacing = r.verb == cueChange
			r.hearAll(&mention{wishes: m.wishes})
			return true
		}
	}
	if r.verb == cueRemove || r.verb == cueChange && len(r.live()) > 0 && !r.hasGroup(words) {
		return false
	}
	r.flush()
	r.replacing = r.verb == cueChange
	r.hearAll(&mention{wishes: m.wishes})
	r.link = cueEdge
	return true
}

func (r *reader) hasGroup(words []string) bool {
	return slices.ContainsFunc(r.live(), func(w *row) bool {
		return slices.ContainsFunc(r.menu.Item(w.line().SKU).Groups, func(g *menu.Group) bool { return labelled(g.Name, words) })
	})
}

// chooseByPlace reads "the first one", said alone, as the first of the options that were listed.
func (r *reader) chooseByPlace(m *mention) bool {
	at := slices.IndexFunc(r.menu.Groups, func(g *menu.Group) bool { return g.ID == r.Asked.Group })
	if at < 0 || m.ordinal == 0 || r.understood || len(m.wishes) > 0 || r.verb == cueRemove || r.verb == cueChange || r.link == cueFor || r.orderFollows() {
		return false
	}
	options := r.menu.Groups[at].Options
	if n := (m.ordinal + len(options) + 1) % (len(options) + 1); n >= 1 && m.ordinal <= len(options) {
		r.hear(wish{chunk: chunk{span: m.span, cue: cueMenu, options: []fit[*menu.Option]{exactly(options[n-1])}}})
		return true
	}
	return false
}

// addMentioned reads "I'll take one" after a question about an item.
func (r *reader) addMentioned(m *mention) {
	w := &row{words: r.text(m.span)}
	for _, sku := range r.mentioned {
		if r.menu.Item(sku) != nil {
			w.lines = append(w.lines, order.Line{SKU: sku})
		}
	}
	if r.mentioned = nil; len(w.lines) > 0 {
		r.countPieces(m, r.menu.Item(w.line().SKU))
		r.open(w, m)
	}
}

// actCounted deals with a number or "a" that has no item after it.
func (r *reader) actCounted(m *mention) {
	rows := alive(r.scope)
	wishes := append(slices.Clone(m.wishes), r.wishesAfter(m)...)
	next := r.chunk(m.next)
	switch {
	case m.quantity == 0 && len(m.wishes) == 0 && !m.marked(cueAnother):
		// "A", and then nothing that it could count.
	case len(rows) > 0 && r.asked(order.AskChoice) && !r.understood && r.verb != cueChange && r.pieceOption(r.menu.Item(rows[0].line().SKU), m.quantity) != nil:
		r.amend(m, rows)
	case r.verb == cueRemove && len(m.wishes) == 0 && len(rows) > 0:
		r.remove(m, rows[len(rows)-1:])
	case (r.link == cueOn || r.link == cueFor) && len(r.pending) > 0 && len(m.wishes) == 0 && len(rows) > 0 && r.verb != cueChange:
		r.aim(m, rows)
	case len(r.mentioned) > 0 && !r.understood && r.verb != cueChange && !r.asked(order.AskChoice):
		r.addMentioned(m)
	case len(m.wishes) == 0 && (next.is(cueOrdinary) && r.mayDescribe(next) && len(wishes) == 0 && r.endsPhrase(m.next+1)):
		// "One moment", "two people".
	case r.verb == cueChange && !r.replacing && len(rows) > 0 && rows[len(rows)-1].quantity() > m.quantity && m.quantity > 0 && (len(wishes) > 0 || next.is(cueA, cueTo, cueFor)):
		r.flush()
		r.point([]*row{r.split(rows[len(rows)-1], m.quantity)})
		r.replacing = true
		r.hearAll(&mention{wishes: m.wishes})
	case len(rows) > 0 && (r.replacing || r.verb == cueChange || r.link == cueBe || r.restating && len(wishes) == 0 || r.insteadFollows(m) && len(wishes) == 0) && r.swap == nil:
		r.amend(m, rows)
	case r.divides(m) && len(wishes) > 0:
		r.takePart(m)
	case len(m.wishes) > 0 && r.countsOption(m):
		r.hearAll(m)
	case r.addElided(m, wishes):
	case len(m.wishes) > 0:
		r.hearAll(&mention{wishes: m.wishes})
	case len(rows) > 0 && next.is(cueEdge, cueChat, cueDone, cueRestate) && (r.link != cueAnd && !r.adding) && !r.asked(order.AskChoice, order.AskName, order.AskPhone) && (rows[len(rows)-1].fresh && !rows[len(rows)-1].numbered || !r.understood && len(rows) == 1):
		r.amend(m, rows)
	case len(rows) > 0 && m.vessel != nil && rows[len(rows)-1].fresh && !rows[len(rows)-1].numbered && r.link == cueEdge:
		r.amend(m, rows) // "Fries times two."
	case m.quantity == 1 && (r.lost || r.verb == cueWant && len(rows) == 1 && rows[0].fresh && r.link == cueWant), next.is(cueBe) && r.chunk(m.next+1).is(cueA, cueThe):
		// "I'll have one" of what was just named; "one is a latte".
	case r.pool != nil && (next.is(cueFor) || next.is(cueChat) && r.tokens[next.from].Text == "for"):
		r.parts++ // "One for me."
	default:
		r.report(order.IntentUnclear, m.span)
	}
}

// amend sets the quantity and the options of what is being spoken of: "make it two large".
func (r *reader) amend(m *mention, rows []*row) {
	r.flush()
	if len(m.wishes) > 0 && r.vague {
		if others := keep(r.live(), func(w *row) bool { return r.takes(w, m.wishes[0]) }); len(others) > 0 && !r.takes(rows[0], m.wishes[0]) {
			rows = others[len(others)-1:]
			r.point(rows)
		}
	}
	w := rows[len(rows)-1]
	if len(m.wishes) > 0 && m.quantity > 1 && r.countsOption(m) {
		r.hearAll(m)
		return
	}
	r.countPieces(m, r.menu.Item(w.line().SKU))
	if m.quantity != 0 {
		if !r.pointed {
			rows = r.oneOf(rows, false)
			w = rows[len(rows)-1]
		}
		r.scope = []*row{w}
		r.recount(r.scope, max(0, m.quantity))
		r.replacing = r.replacing && len(m.wishes) > 0
	}
	r.hearAll(&mention{wishes: m.wishes})
}

// wishesAfter looks ahead for the options that follow a mention.
func (r *reader) wishesAfter(m *mention) []wish {
	var wishes []wish
	without := false
	for i := m.next; i < m.next+longestMention; i++ {
		c := r.chunk(i)
		switch {
		case c.pause == english.Stop, c.is(cueMenu) && len(c.options) == 0:
			return wishes
		case c.is(cueMenu, cuePlain, cueCombo):
			wishes = append(wishes, wish{chunk: c, without: without})
		case c.is(cueWithout, cueNo):
			if without = true; len(wishes) == 0 && r.latest != nil && r.tokens[c.from].Text == "without" && !r.chunk(i+1).is(cueMenu, cueThe, cueSome) {
				return []wish{{chunk: r.latest.chunk, without: true}}
			}
		case c.is(cueAnd) && len(wishes)+len(m.wishes) > 0:
		case !c.is(cueWith, cueOn, cueBe, cueExtra, cueLight, cueHalf, cueOnly, cueThe, cueDouble, cueSome, cueKind, cueTo, cueAlso, cueWant, cueOrdinary) && (!c.is(cueA) || !r.chunk(i-1).is(cueWith, cueBe, cueOn)):
			return wishes
		}
	}
	return wishes
}

// countsOption tells "with two eggs" from "and two large".
func (r *reader) countsOption(m *mention) bool {
	x := m.wishes[0]
	for _, w := range r.live() {
		places := r.places(w.line(), x.options)
		if len(places) == 0 {
			continue
		}
		g := places[0].entry.Group
		switch {
		case m.quantity > 1 && countIn(places[0].entry) > 0 && !places[0].whole():
			return true
		case g.Max == 1 && m.quantity <= 1:
			if r.link == cueWith || r.link == cueOn || r.link == cueAdd || r.needs(w, x) || !places[0].full && !isSize(g) || !w.fresh && !r.adding && r.link != cueAnd {
				return true
			}
		case g.Max == 1:
			if r.link == cueWith {
				return true
			}
		case r.link == cueWith || r.link == cueAdd || m.marked(cuePortion, cueSideOf) || !slices.Contains(w.leading, g) && !r.chunk(m.next).is(cueWith):
			return true
		}
	}
	return false
}

// divides reports a mention of some of the items just ordered: "three, one without cheese".
func (r *reader) divides(m *mention) bool {
	pool := r.pool
	if pool == nil && !r.understood && len(alive(r.scope)) > 0 && m.head == nil && !r.adding {
		pool = alive(r.scope)[len(alive(r.scope))-1]
	}
	n := max(1, m.quantity)
	if m.quantity == 0 && r.parts > 0 && len(m.wishes) > 0 && slices.ContainsFunc(alive(r.scope), func(w *row) bool { return r.needs(w, m.wishes[0]) }) {
		return false
	}
	if pool == nil || pool.gone || n > pool.quantity() || n == pool.quantity() && r.parts == 0 || r.link == cueWith && m.quantity == 0 {
		return false
	}
	if m.head != nil {
		bare := !pool.dressed && len(r.pending) == 0 && !slices.ContainsFunc(pool.leading, func(g *menu.Group) bool { return !isSize(g) })
		sized := len(pool.leading) > 0 && slices.ContainsFunc(m.wishes, wish.isSize)
		return pool.fresh && len(r.kindsOf(pool, m)) > 0 && !sized && (r.parts > 0 || bare && r.link == cueEdge && r.partsAddUp(m, pool))
	}
	wishes := append(slices.Clone(m.wishes), r.wishesAfter(m)...)
	for _, x := range wishes {
		places := r.places(pool.line(), x.options)
		if len(places) > 0 && pool.fresh && !x.without && places[0].full && !places[0].present && isSize(places[0].entry.Group) {
			return false
		}
	}
	if !slices.ContainsFunc(wishes, func(x wish) bool { return r.takes(pool, x) || x.isSize() && r.tokens[x.from].Text == "regular" }) {
		return false
	}
	// "A" counts only in a list that makes up the whole: "two lattes, a small and a large".
	if m.quantity == 0 && (len(m.wishes) == 0 || r.parts == 0 && (r.link == cueAnd || !r.partsAddUp(m, pool))) {
		return false
	}
	// "Two with ham and one with olives" is three.
	dressed := pool.dressed || slices.ContainsFunc(r.pending, func(x wish) bool { return !x.without }) || slices.ContainsFunc(pool.leading, func(g *menu.Group) bool { return g.Max != 1 })
	if r.parts == 0 && pool.fresh && (dressed && r.link == cueAnd && !wishes[0].without || r.link == cueWith && r.countsOption(m) && !r.restFollows(m)) {
		return false
	}
	r.pool = pool
	return true
}

// partsAddUp reports whether the numbers from a mention on come to the pool's.
func (r *reader) partsAddUp(m *mention, pool *row) bool {
	total := 0
	for _, c := range r.chunks[m.first:] {
		if c.is(cueNumber, cueA) && total < pool.quantity() {
			total += max(1, c.number)
		}
	}
	return total == pool.quantity()
}

func (r *reader) takePart(m *mention) {
	r.flush()
	part := r.split(r.pool, max(1, m.quantity))
	if part == r.pool {
		r.pool = nil
	}
	r.point([]*row{part})
	r.pointed, r.negated, r.part = !part.fresh, false, ""
	r.parts++
	if m.head != nil {
		kinds, line := r.kindsOf(part, m), part.line()
		part.lines, part.offered = nil, false
		for _, item := range kinds {
			part.lines = append(part.lines, r.moved(line, item))
		}
	}
	for _, x := range m.wishes {
		x.firm = true
		r.hear(x)
	}
}

// addElided adds an item whose name was left out: it is that of the next
// mention ("one small and one large cola"), of the last, or the one that the options imply.
func (r *reader) addElided(m *mention, wishes []wish) bool {
	if len(wishes) == 0 || m.marked(cueSideOf) || !wishes[0].is(cueMenu, cueSize, cuePlain) {
		return false
	}
	r.flush()
	fits := func(item *menu.Item) bool {
		return !slices.ContainsFunc(wishes, func(x wish) bool { return x.is(cueMenu) && !offers(item.Groups, x.options) })
	}
	w := &row{words: r.text(m.span)}
	rows := alive(r.scope)
	if later := r.laterItem(m); later != nil && fits(later) && len(m.wishes) > 0 {
		w.lines = []order.Line{{SKU: later.SKU}}
	} else if n := len(rows) - 1; n >= 0 && fits(r.menu.Item(rows[n].line().SKU)) && (rows[n].fresh || r.adding || r.link == cueAnd) {
		line := order.Line{SKU: rows[n].line().SKU}
		if len(m.wishes) == 0 {
			line.Modifiers = keep(rows[n].line().Clone().Modifiers, func(mod order.Modifier) bool {
				o := r.menu.Item(line.SKU).Groups.Option(mod.ID)
				return o != nil && isSize(o.Group)
			})
		}
		w.lines = []order.Line{line}
	} else if item := r.implied(wishes); item != nil && (len(wishes) > 1 || !r.anyTakes(wishes[0])) {
		w.lines = []order.Line{{SKU: item.SKU}}
		w.offered = len(wishes) == 1
		r.cost += costStray
	} else {
		return false
	}
	r.open(w, m)
	return true
}

// laterItem returns the item of "…and two large colas", which follows a mention with none.
func (r *reader) laterItem(m *mention) *menu.Item {
	at := m.next
	for range 3 {
		if r.chunk(at).is(cueAnd) {
			at++
		}
		later, ok := r.mentionAt(at)
		if !ok || !later.counted() || len(later.wishes) == 0 || len(m.wishes) == 0 || !rivals(m.wishes[0], later.wishes[0]) {
			return nil
		}
		if later.head != nil {
			return r.candidates(later)[0]
		}
		at = later.next
	}
	return nil
}

// kindsOf returns those of a mention's items that are a row's item or a kind of it: a garden pizza is a pizza.
func (r *reader) kindsOf(w *row, m *mention) []*menu.Item {
	return keep(r.candidates(m), func(item *menu.Item) bool {
		return slices.ContainsFunc(w.lines, func(l order.Line) bool {
			own := r.menu.Item(l.SKU)
			return own == item || labelled(own.Category, r.names[own]) && own.Category == item.Category
		})
	})
}

// restFollows reports "…and the other" after a mention.
func (r *reader) restFollows(m *mention) bool {
	return slices.ContainsFunc(r.chunks[m.next:min(m.next+6, len(r.chunks))], func(c chunk) bool { return c.is(cueOther) })
}

// everyKind reads "both rices" as a wish for each, if the words fit several options of one group.
func (r *reader) everyKind(x wish) bool {
	kinds := keep(x.options, func(f fit[*menu.Option]) bool { return f.entry.Group == x.options[0].entry.Group && !f.Headless })
	if len(kinds) < 2 || !labelled(kinds[0].entry.Group.Name, r.stemsOf(x.span)) {
		return false
	}
	for _, f := range kinds {
		x.options = []fit[*menu.Option]{exactly(f.entry)}
		r.hear(x)
	}
	return true
}
