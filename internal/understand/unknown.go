package understand

import (
	"slices"
	"strings"

	"voiced/internal/english"
	"voiced/menu"
	"voiced/order"
)

// followUnknown reports a run of words that are neither English nor on the menu.
func (r *reader) followUnknown(c chunk) {
	s, before := c.span, r.chunk(r.at-2)
	for ; r.chunk(r.at).runsOn(cueUnknown); r.at++ {
		s.to = r.chunk(r.at).to
	}
	x, next, ok := r.wishAt(r.at)
	switch described := ok && x.runsOn(cueMenu); {
	case described && r.isVariety(x):
		s.to, r.at = x.to, next
	case described && x.from == s.to:
		s.to = x.to // The plain option is taken, and the caller is told.
	case r.chunk(r.at).runsOn(cueKind):
		s.to = r.chunk(r.at).to
		r.at++
	}
	if r.unspent && !r.chunk(r.at).is(cueOf, cueWant, cueAdd, cueOn, cueFor, cueTo) {
		r.spend()
	}
	wanted := before.is(cueWant, cueAdd, cueWith, cueExtra, cueLight) || before.is(cueTo, cueFor) && r.verb == cueChange
	switch {
	case r.verb == cueRemove:
		r.report(order.IntentNotInCart, s)
	case r.lost && r.link != cueAnd:
	case c.word == unknownCode, wanted || before.is(cueAnd) && r.understood:
		r.swap, r.replacing = nil, false
		r.report(order.IntentOffMenu, s)
	default:
		r.report(order.IntentUnclear, s)
	}
}

// actUnknown deals with a phrase that holds a word that the menu lacks.
func (r *reader) actUnknown(m *mention) {
	s := span{m.unknown[0].from, m.to}
	if len(m.wishes) > 0 && !m.wishes[0].isSize() {
		s.from = min(s.from, m.wishes[0].from)
	}
	if r.endsInOne(m) {
		s.to--
	}
	aimed := m.definite() && r.linked(cueOn, cueFor) && len(r.pending) > 0 && len(r.Cart) > 0
	inList := !m.counted() && (len(r.pending) > 0 || lastOf(m.wishes).to == m.to && r.current() != nil)
	switch {
	case r.verb == cueRemove || r.seekingTarget() || aimed:
		r.pending = nil
		r.missing(m)
	case r.negated && len(r.live()) == 0:
		r.note(cueChat)
	case inList || r.negated || r.link == cueWith || r.link == cueOn && !m.definite() || m.marked(cueSideOf):
		r.unknownOption(m)
	case !m.counted() && !m.marked(cuePortion) && r.verb == cueEdge && !r.replacing:
		r.report(order.IntentUnclear, s)
	default:
		r.offMenu(m, s)
	}
}

// unknownOption reports a mention's unknown words, and keeps the options that they do not make another thing.
func (r *reader) unknownOption(m *mention) {
	for _, x := range m.wishes {
		if i := slices.IndexFunc(m.unknown, func(u span) bool { return u.to == x.from }); i >= 0 && x.is(cueMenu) && r.isVariety(x) {
			m.unknown[i].to = x.to
		} else {
			r.hear(x)
		}
	}
	kind := order.IntentOffMenu
	if r.negated {
		kind = order.IntentUnclear
	}
	for _, u := range joinSpans(m.unknown) {
		r.report(kind, u)
	}
}

// isVariety reports an option that an unknown word before it turns into something
// else: there is no "oat milk" among "milk", "soy milk" and "skim milk".
func (r *reader) isVariety(x wish) bool {
	x.options = prefer(x.options, func(f fit[*menu.Option]) bool { return len(r.placesOn(r.live(), []fit[*menu.Option]{f})) > 0 })
	sibling := func(f fit[*menu.Option]) bool { return f.entry.Group == x.group() }
	return !x.wholeOption() || some(tied(x.options)[1:], sibling) || x.isChoice() && some(x.options[1:], sibling)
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

// strange finds the words around a head that make it something which the menu lacks: "turkey burger", "chili dog".
func (r *reader) strange(m *mention, best fit[*menu.Item]) (span, bool) {
	s := m.head.span
	// If the menu has several kinds of it, a word before it is one more kind.
	varied := !best.whole() || best.doubtful() ||
		some(m.head.items[1:], func(f fit[*menu.Item]) bool { return !f.Headless && f.entry != best.entry.Combo })
	switch x, hint := lastOf(m.wishes), lastOf(m.hints); {
	case x.is(cueMenu) && x.to == s.from && !best.whole() && !x.isSize() && !r.offeredBy(*m.head, x.chunk):
		s.from = x.from
	case hint.is(cueMenu) && hint.to == s.from && varied && !hint.namesItem(best.entry.SKU):
		s.from = hint.from
	case len(m.unknown) > 0 && lastOf(m.unknown).to == s.from && varied:
		s.from = m.unknown[0].from
	}
	if v := m.vessel; v != nil && english.Stem(v.word) == "slice" && len(v.items)+len(v.options) == 0 && some(best.entry.Groups, sizes) {
		s.from = v.from // It is sold whole.
	}
	if kind := r.chunk(m.next - 1); kind.span != m.head.span && best.Headless && r.isOtherKind(kind, best.entry) {
		return span{s.from, kind.to}, true
	}
	next := r.chunk(m.next)
	ends := !r.chunk(m.next+1).runsOn(cueMenu, cueUnknown, cueKind, cueA, cueSome, cueLight, cueExtra)
	if next.runsOn(cueUnknown) && next.from == s.to && (!best.whole() || ends && !m.several() && len(m.wishes) == 0) {
		s.to = next.to
		r.at++
	}
	return s, s != m.head.span
}

// isOtherKind reports the "burrito" of "a steak burrito", where burritos are sold and the steak is none.
func (r *reader) isOtherKind(kind chunk, item *menu.Item) bool {
	words := r.stemsOf(kind.span)
	return some(kind.items, func(f fit[*menu.Item]) bool { return !f.Headless && labelled(f.entry.Category, words) }) &&
		!kind.namesItem(item.SKU) && !labelled(item.Category, words)
}

// missing reports a mention of something that the cart lacks.
func (r *reader) missing(m *mention) {
	s := m.span
	if m.head != nil {
		s = m.head.span
	} else if len(m.unknown) > 0 {
		s = span{m.unknown[0].from, m.to}
	}
	r.report(order.IntentNotInCart, s)
	r.cost += costStray
	r.scope, r.substitute, r.lost, r.understood = nil, nil, true, true
	r.replacing = r.verb == cueChange && m.head != nil
}

// offMenu says that the menu lacks something, and offers the nearest item if one is near.
func (r *reader) offMenu(m *mention, s span) {
	r.flush()
	r.report(order.IntentOffMenu, s)
	r.substitute = nil
	offer := order.Edit{}
	if rows := r.inScope(); r.replacing && len(rows) == 1 {
		offer.Target = rows[0].origin
	}
	item := r.nearest(s)
	if m.head != nil && m.head.items[0].whole() && m.head.to == s.to {
		item = m.head.items[0].entry
	}
	if item != nil && !r.negated {
		offer.Lines = []order.Line{{SKU: item.SKU, Quantity: max(1, m.quantity)}}
		intent := saying(order.IntentClarify, r.text(s))
		intent.Readings = []order.Edit{offer}
		r.remarks = append(r.remarks, intent)
		r.substitute = &offer.Lines[0]
		for _, x := range m.wishes {
			r.dressSubstitute(x)
		}
	}
	r.scope, r.pool, r.lost, r.understood, r.replacing, r.link = nil, nil, true, true, false, cueEdge
}

// dressSubstitute puts on the offered item what was asked for on the missing one.
func (r *reader) dressSubstitute(x wish) {
	if r.substitute == nil {
		return
	}
	if w := (&row{lines: []order.Line{*r.substitute}}); r.takes(w, x) {
		x.nested = nil
		r.grant(w, x)
		*r.substitute = w.line()
	}
}

// nearest returns an item of the same kind as a phrase's last word, or one that sounds like the whole.
func (r *reader) nearest(s span) *menu.Item {
	said := r.stemsOf(s)
	sound := english.Sound(strings.Join(english.Texts(r.tokens[s.from:s.to]), ""))
	for _, e := range r.index.Search(r.text(s)) {
		if e.Item == nil {
			continue
		}
		name := r.names[e.Item]
		about := slices.Concat(name, stems(e.Item.Category+", "+strings.Join(e.Item.Aliases, ", ")))
		soundsAlike := english.Distance(sound, english.Sound(strings.Join(name, ""))) < 0.35*float64(len(sound))
		if slices.Contains(about, lastOf(said)) || soundsAlike || shared(name, said) == len(name) {
			return e.Item
		}
	}
	return nil
}

// followOrdinary reports an everyday word that stands where an option must: it was probably misheard.
func (r *reader) followOrdinary(c chunk) {
	at := r.at - 2
	if r.chunk(at).is(cueSome) {
		at--
	}
	link, next := r.chunk(at), r.chunk(r.at)
	alone := next.paused() || next.is(cueAnd, cueChat)
	if alone && (link.word == "with" || link.word == "without") && link.oneWord() && r.scopeIsFresh() && !people.has(c.word) {
		r.report(order.IntentUnclear, span{link.from, c.to})
	}
}
