package understand

import (
	"slices"
	"strings"

	"voiced/internal/english"
	"voiced/internal/linenote"
	"voiced/menu"
	"voiced/order"
	"voiced/retrieval"
)

// A note goes through the reader as an option that every item has, so that all
// the grammar of options holds for it: whose it is, "one of them", "not that".
// notespot.go and notefood.go find the notes, and this file puts them on lines.

// The groups of those options. Their one listed option marks them, and an option's ID is its note.
var (
	noteMarker  = []*menu.Option{{}}
	foodNotes   = &menu.Group{Options: noteMarker}
	mannerNotes = &menu.Group{Options: noteMarker, Max: 1}
	takenBack   = &menu.Group{Options: noteMarker}
)

func isNote(f fit[*menu.Option]) bool { return f.entry.Group.Options[0] == noteMarker[0] }

func (c chunk) isNote() bool { return some(c.options, isNote) }

func (n spottedNote) option() *menu.Option {
	o := &menu.Option{ID: string(n.note), Group: foodNotes}
	if n.back {
		o.Group = takenBack
	} else if linenote.IsManner(n.note) {
		o.Group = mannerNotes
	}
	return o
}

func sameTopic(n order.Note) func(order.Note) bool {
	return func(other order.Note) bool { return linenote.Topic(other) == linenote.Topic(n) }
}

// addNotes makes each note the only chunk for its words.
func (l *lattice) addNotes(notes []spottedNote) {
	for _, n := range notes {
		for i := range l.edges {
			l.edges[i] = slices.DeleteFunc(l.edges[i], func(c chunk) bool { return c.overlaps(n.span) })
		}
	}
	for _, n := range notes {
		o := n.option()
		l.inPlay[o.Group] = true
		l.matches[n.span] = []*retrieval.Match{{Entries: []retrieval.Entry{{Option: o}}}}
		l.add(chunk{span: n.span, cue: cueMenu, cost: costName})
	}
}

// notesTalkedOf returns the notes on a path that stand in a question or an aside, and so are none.
func (r *reader) notesTalkedOf(path []chunk) (spans []span) {
	for _, c := range path {
		if c.isNote() && !some(r.chunks, func(k chunk) bool { return k.span == c.span }) {
			spans = append(spans, c.span)
		}
	}
	return spans
}

// notePlaces is places, for a note.
func (p *Parser) notePlaces(line order.Line, f fit[*menu.Option]) []place {
	note := order.Note(f.entry.ID)
	rival := some(line.Notes, sameTopic(note))
	if f.entry.Group == takenBack && !rival && (note != "" || len(line.Notes) == 0) ||
		f.entry.Group != takenBack && !linenote.Suits(p.menu.Item(line.SKU), note) {
		return nil
	}
	return []place{{fit: f, present: slices.Contains(line.Notes, note), full: rival && f.entry.Group == mannerNotes}}
}

// noteLeads reports whether the notes among a mention's wishes are about the name at a chunk: "a mild curry".
func (r *reader) noteLeads(m *mention, head int) bool {
	at := slices.IndexFunc(r.chunks[m.first:head], chunk.isNote)
	if at < 0 {
		return true
	}
	between := r.chunks[m.first+at+1 : head+1]
	return !some(between, func(c chunk) bool { return c.paused() || c.is(cueAnd) }) &&
		(len(m.marks) > 0 || r.chunk(m.first+at).group() == mannerNotes)
}

// freeNote ends the reach of an earlier "no" or "cancel", since a note has its own.
func (r *reader) freeNote(x wish) {
	if !x.isNote() {
		return
	}
	at := slices.IndexFunc(r.chunks, func(c chunk) bool { return c.span == x.span }) - 1
	for r.chunk(at).is(cueThe, cueIt, cueThem, cueSome, cueWith, cueAdd, cueBe, cueTo, cueOrdinary, cueExtra) || r.negated && r.chunk(at).is(cueWant) {
		at--
	}
	r.negated = r.negated && r.chunk(at).is(cueNo, cueWithout)
	if r.verb == cueRemove && !r.chunk(at).is(cueRemove, cueWant, cueKeep) {
		r.verb = cueEdge
	}
}

// grantNote returns the line with a note put on or taken back.
func (r *reader) grantNote(w *row, l order.Line, x wish) order.Line {
	o := x.options[0].entry
	l, note := l.Clone(), order.Note(o.ID)
	if note == "medium" && some(l.Notes, sameTopic("mild")) {
		note = "medium spicy"
	}
	had := keep(l.Notes, sameTopic(note))
	others := keep(l.Notes, func(n order.Note) bool { return note != "" && !sameTopic(note)(n) })
	item := r.menu.Item(l.SKU)
	food, plain := strings.CutPrefix(string(note), "add ")
	plain = plain && !strings.HasPrefix(food, "extra ") && x.part == ""
	switch {
	case o.Group == takenBack, x.undone && len(had) > 0, x.without && len(had) > 0 && (!plain || had[0].Adds()) && !linenote.IsManner("not "+note):
		note = ""
	case x.negative():
		if note = r.opposite(note); note == "" {
			r.report(order.IntentUnclear, span{max(0, x.from-1), x.to})
			return l
		}
	case plain && len(had) > 0 && had[0].Refuses(), plain && linenote.Has(item.Name, strings.Fields(food)), plain && slices.Contains(r.names[item], food+"burger"):
		note = "" // It comes with it.
	case plain && (w.unnamed || r.word(x.to) == "instead" && r.word(x.to+1) != "of") && r.madeInstead(item, food) != nil:
		l, note = r.moved(l, r.madeInstead(item, food)), ""
	case plain && linenote.Has(item.Description, strings.Fields(food)): // It may be one of a choice.
		note = order.Note("with " + food)
	case plain && r.madeWith(item, food) != nil:
		l, note = r.moved(l, r.madeWith(item, food)), ""
	case !r.book.Allows(item, note): // It would be more food.
		note = order.Note("add " + strings.TrimPrefix(string(note), "only "))
	}
	if note != "" && x.part != "" {
		if note += order.Note(linenote.Places[x.part]); !r.book.Allows(item, note) {
			r.report(order.IntentUnclear, r.clauseAround(x.span))
			return l
		}
	}
	if l.Notes = others; note != "" {
		l.Notes = append(l.Notes, note)
	}
	if !x.negative() {
		w.chosen = append(w.chosen, o)
	}
	return l
}

// opposite returns what a "no" makes of a note that the line lacks, or nothing.
func (r *reader) opposite(note order.Note) order.Note {
	switch food, adds := strings.CutPrefix(strings.Replace(string(note), "with ", "add ", 1), "add "); {
	case note.Refuses():
		return note
	case adds || strings.HasPrefix(food, "extra ") && !linenote.IsManner(note):
		return order.Note("no " + food)
	case linenote.IsManner("not " + note):
		return "not " + note
	case note == "hot":
		return "not spicy"
	case note == "extra spicy" || note == "extra hot":
		return "not too spicy"
	}
	return ""
}

// madeWith returns the item whose name is another's and a food's: a curry with lamb is the lamb curry.
func (r *reader) madeWith(item *menu.Item, food string) *menu.Item {
	return r.itemNamed(slices.Concat(r.names[item], stems(food)))
}

// itemNamed returns the item whose name has just these stems, in any order.
func (r *reader) itemNamed(words []string) *menu.Item {
	at := slices.IndexFunc(r.menu.Items, func(other *menu.Item) bool {
		return len(r.names[other]) == len(words) && shared(words, r.names[other]) == len(words)
	})
	if at < 0 {
		return nil
	}
	return r.menu.Items[at]
}

// madeInstead returns the item that has a food in the place of another's meat: "a beef curry, and one with lamb".
func (r *reader) madeInstead(item *menu.Item, food string) *menu.Item {
	rest := keep(r.names[item], func(word string) bool { return !r.isMeat(word) })
	if len(rest) == 0 {
		return nil
	}
	return r.itemNamed(slices.Concat(rest, stems(food)))
}

func (r *reader) isMeat(word string) bool { return r.book.Food([]string{word}).Is(linenote.Costly) }

// leaveOut notes the "instead of rice" of "a kebab with fries instead of rice" on the dish that the side is for.
func (r *reader) leaveOut(m *mention, side *row) {
	if m.head == nil {
		return
	}
	food := english.Texts(r.tokens[m.head.from:m.head.to])
	dish := lastOf(keep(r.live(), func(w *row) bool { return w.fresh && !w.accompanies }))
	if r.menu.Notes && side.accompanies && dish != nil && r.book.Food(food) != 0 {
		r.grantOrDefer(dish, wish{chunk: m.head.naming(spottedNote{note: order.Note("no " + strings.Join(food, " "))}.option())})
	}
}

// isCondiment reports a sauce or the like that is sold by itself.
func (r *reader) isCondiment(item *menu.Item) bool {
	name, _, _ := strings.Cut(item.Name, "(")
	words := english.Words(name)
	return !slices.Contains(words, "and") && !slices.Contains(words, "with") && !slices.Contains(words, "in") &&
		r.book.Food(onlyLast(words)).Is(linenote.Condiment) && !slices.Contains(words, "ice")
}

// narrowByNote lets "with lamb" settle which of several items a row is.
func (r *reader) narrowByNote(w *row, x wish) {
	if !x.isNote() {
		return
	}
	if food, adds := strings.CutPrefix(x.options[0].entry.ID, "add "); adds && !x.negative() {
		w.lines = prefer(w.lines, func(l order.Line) bool { return linenote.Has(r.menu.Item(l.SKU).Name, strings.Fields(food)) })
	}
}

// asNote turns a wish for another item's option into a note for a row, if it makes one.
func (r *reader) asNote(w *row, x wish) (wish, bool) {
	if !r.menu.Notes || !x.is(cueMenu) || x.isNote() || x.isSize() || x.part.IsHalf() || x.count > 2 || len(x.options) == 0 || x.options[0].Misheard > 0 || sizes(x.group()) {
		return x, false
	}
	words := english.Texts(r.tokens[x.from:x.to])
	if len(words) > 1 && (words[0] == "no" || words[0] == "extra") { // It is in the option's name.
		x.without, x.amount = words[0] == "no", map[string]order.Amount{"extra": order.Extra}[words[0]]
		words = words[1:]
	}
	text, class := strings.Join(words, " "), r.book.Food(words)
	if x.amount != "" {
		text = string(x.amount) + " " + text
	}
	switch {
	case linenote.IsManner(order.Note(text)):
	case class == 0 || class.Is(linenote.Described) && !x.wholeOption():
		return x, false
	case x.negative():
		text, x.without, x.undone = "no "+text, false, false
	case x.part == order.Side && x.amount != order.Extra:
		text += " on the side"
	case x.part == order.Side:
		text = "add " + text + " on the side"
	case class.Is(linenote.Free) && x.amount == "":
		text = "with " + text
	case !class.Is(linenote.Free) && x.amount != order.Light:
		text = "add " + text
	}
	noted := wish{chunk: x.naming(spottedNote{note: order.Note(text)}.option()), without: x.without, undone: x.undone}
	return noted, r.takes(w, noted)
}

// keptNotes are those of a replaced line that the new one does not say anew.
func keptNotes(item *menu.Item, old, own []order.Note) []order.Note {
	return slices.Concat(keep(old, func(n order.Note) bool { return !some(own, sameTopic(n)) && linenote.Suits(item, n) }), own)
}

// followLastOrdered gives a turn that is only notes to the item ordered last, though a choice is open on another.
func (r *reader) followLastOrdered() {
	asked, last := r.scope[0], lastOf(r.withIDs(lastOf(r.Focus)))
	notes := keep(r.chunks, chunk.isNote)
	answers := func(c chunk) bool {
		return !c.isNote() && c.is(cueMenu, cueSize, cueNumber, cueBoth, cueAll, cueThem, cueBigger, cueSmaller, cueOrdinal)
	}
	if last != nil && last != asked && len(notes) > 0 && !some(r.chunks, answers) && r.takes(last, wish{chunk: notes[0]}) {
		r.scope, r.pool, r.under = []*row{last}, last, nil
	}
}
