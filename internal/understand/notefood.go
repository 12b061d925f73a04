package understand

import (
	"slices"

	"voiced/internal/english"
	"voiced/internal/linenote"
	"voiced/menu"
	"voiced/order"
	"voiced/retrieval"
)

// lead is the words before a food that say what to do with it.
type lead struct {
	span
	// cue is cueWithout, cueRemove, cueLight, cueExtra, cueWith, cueKeep, cueOnly, cueSideOf, or cueEdge if the words after the food must say.
	cue cue
}

// leadAt returns the longest lead that begins at a token, which may be empty.
func (s *spotter) leadAt(at int, found hits) lead {
	h := longestHit(keep(cues.at(s.tokens, at), func(h hit) bool { return h.detail == "" }),
		string(cueWithout), string(cueRemove), string(cueLight), string(cueExtra), string(cueDouble), string(cueWith), string(cueAdd))
	restore, word := longestHit(found, "restore"), s.word(at)
	just, side, instead := longestHit(found, "just"), longestHit(found, "side_of"), longestHit(cues.at(s.tokens, at), string(cueInsteadOf))
	switch last := lastOf(s.notes); {
	case just.pattern != nil:
		return lead{just.span, cueOnly}
	case (word == "just" || word == "only") && s.nameEndsAt(at):
		return lead{span{at, at + 1}, cueOnly}
	case side.pattern != nil:
		return lead{side.span, cueSideOf}
	case instead.pattern != nil && last.to == at && last.note.Adds(): // "With chicken instead of feta."
		return lead{instead.span, cueWithout}
	case h.pattern == nil && word == "no":
		return lead{span{at, at + 1}, cueWithout}
	case h.pattern == nil && restore.pattern != nil:
		return lead{restore.span, cueKeep}
	case h.pattern == nil && (word == "take" || word == "pick"):
		return lead{span{at, at + 1}, cueEdge}
	case h.pattern == nil, h.to == at+1 && (word == "not" || word == "never"): // "Lamb, not chicken" is about the item.
		return lead{span{at, at}, cueEdge}
	case cue(h.kind) == cueDouble:
		return lead{h.span, cueExtra}
	case cue(h.kind) == cueAdd:
		return lead{h.span, cueWith}
	}
	return lead{h.span, cue(h.kind)}
}

// spotFoods reads a lead and the list of foods after it, and returns their end, or at if there are none.
func (s *spotter) spotFoods(at int, found hits) int {
	l := s.leadAt(at, found)
	end := at
	for from, next := at, l.to; ; {
		for l.to > l.from && beforeFood.has(s.word(next)) && !s.breaksAt(next) {
			next++
		}
		food, class := s.foodAt(next)
		if s.word(l.from) == "with" && next == l.to && articles.has(s.word(next)) { // "With an egg."
			if one, kind := s.foodAt(next + 1); kind.Is(linenote.Costly|linenote.Garnish) && s.soldAs(one) == notSold && !s.isOption(one) && (s.breaksAt(one.to) || s.word(one.to) == "on") {
				food, class = one, kind
			}
		}
		if class == 0 || end == at && next > at && s.breaksAt(next) && !s.strayComma(l, food, class) {
			return end
		}
		if end == at && s.cancelsItem(l, food) {
			return end
		}
		n, ok := s.foodNote(l, from, food, class)
		switch {
		case s.isOption(food): // The reader has a place for it, and the list goes on.
			n.to = food.to
		case !ok || end > at && s.word(food.from-1) == "and" && ownDishes.has(s.words(food)) || end > at && s.soldAs(food) != notSold && !class.Is(linenote.Garnish) && s.word(food.from-1) != "or":
			return end
		default:
			s.notes = append(s.notes, n)
		}
		if end = n.to; end > food.to || l.cue == cueEdge || end == len(s.tokens) || s.tokens[end].Pause == english.Stop {
			return end
		}
		if next = end; s.word(end) == "and" || s.word(end) == "or" || s.word(end) == "nor" {
			next++
		}
		if from = next; s.word(end) != "and" && next > end {
			from = end // "Or" would ask the reader to choose.
		}
	}
}

// cancelsItem reports "cancel the lamb", where the order has a lamb curry.
func (s *spotter) cancelsItem(l lead, food span) bool {
	verb, next := s.word(l.from), s.word(food.to)
	return cancelling.has(verb) && l.to == l.from+1 && s.word(food.from-1) == "the" && (s.breaksAt(food.to) || !afterFood.has(next) && next != "on") &&
		len(s.knownNotes()) == 0 && some(s.items, func(i *menu.Item) bool {
		name := s.names[i]
		// "Skip" is said of toppings too, so the word must tell one item from another of its kind.
		tells := some(s.items, func(other *menu.Item) bool { return other != i && lastOf(s.names[other]) == lastOf(name) })
		return len(name) > 1 && name[0] == english.Stem(s.word(food.from)) && (verb != "skip" || tells)
	})
}

// strayComma reports the comma that a recogniser puts in "no, onions". Nobody orders those by themselves.
func (s *spotter) strayComma(l lead, food span, class linenote.Class) bool {
	return s.word(l.from) == "no" && s.tokens[food.from].Pause == english.Comma && class.Is(linenote.Garnish|linenote.Free) &&
		s.soldAs(food) == notSold && !s.noted(order.Note("no "+s.words(food))) && !s.asked(order.AskWhich, order.AskChoice)
}

// foodNote makes a note of a food, from the token from to the end of any words after it that belong.
func (s *spotter) foodNote(l lead, from int, food span, class linenote.Class) (spottedNote, bool) {
	n, text := spottedNote{span: span{from, food.to}}, s.words(food)
	var after hit
	if !s.breaksAt(food.to) {
		after = longestHit(notePatterns.at(s.tokens, food.to), "side", "off", "back", "only")
	}
	follows := func(kind string) bool { return after.pattern != nil && after.kind == kind }
	nextFood, nextClass := s.foodAt(food.to)
	ends := s.endsNote(food.to) || afterFood.has(s.word(food.to)) || after.pattern != nil
	// With no pause, "with chicken parmesan" is more likely a dish than two additions.
	if english.Plural(s.word(food.to-1)) || l.cue == cueWithout || l.cue == cueLight || class.Is(linenote.Garnish) && nextClass.Is(linenote.Garnish|linenote.Condiment) {
		ends = ends || nextFood.to > 0
	}
	ends = ends || some(s.matches, func(m retrieval.Match) bool { return m.Start == food.to && m.Missing == 0 && m.Misheard == 0 })
	if !ends || s.claimed(n.span, food) {
		return n, false
	}
	refusal, sold := order.Note("no "+text), s.soldAs(food)
	switch {
	case follows("off") && l.to > l.from:
		if s.word(after.to) == "of" {
			s.tokens[after.to].Text = "on"
		}
		if n.note = refusal; !beforeFood.has(s.word(after.to)) && !pronouns.has(s.word(after.to)) {
			n.to = after.to // Otherwise it leads on to the item: "off the wrap".
		}
		return s.takenOff(n, text, sold)
	case follows("back") && l.cue != cueWithout, l.cue == cueKeep && !follows("side"):
		if n.note, n.back = refusal, true; follows("back") {
			n.to = after.to
		}
		if (s.word(n.to) == "in" || s.word(n.to) == "on") && s.endsNote(n.to+1) && !beforeFood.has(s.word(n.to+1)) && !pronouns.has(s.word(n.to+1)) {
			n.to++
		} else if s.word(n.to-1) == "in" || s.word(n.to-1) == "on" {
			n.to--
		}
		return n, s.noted(refusal)
	case l.cue == cueRemove:
		n.note = refusal
		return s.takenOff(n, text, sold)
	case l.cue == cueWithout && (!follows("side") || from == l.from):
		n.note = refusal
		return n, s.refusesFood(l, food, class, sold)
	case l.cue == cueOnly, follows("only") && l.cue != cueExtra && l.cue != cueLight:
		if n.note = order.Note("only " + text); follows("only") {
			n.to = after.to
		}
		return n, sold == notSold && class.Is(linenote.Garnish|linenote.Condiment|linenote.Costly)
	case l.cue == cueSideOf:
		n.note = order.Note("add " + text + " on the side")
		return n, sold == notSold && class.Is(linenote.Garnish|linenote.Condiment|linenote.Costly) && !s.soldAsSide(food)
	case follows("side"):
		n.to, n.note = after.to, order.Note(map[cue]string{cueExtra: "add extra ", cueLight: "light "}[l.cue]+text+" on the side")
		if l.cue == cueWith && from == l.from {
			n.from = l.to
		}
		counted := s.word(food.from-1) == "a" || food.from > 0 && s.tokens[food.from-1].Number > 0 && !s.breaksAt(food.from) && class.Is(linenote.Dish)
		return n, !counted && !s.ordersItem(food, class, sold, linenote.Dish)
	case l.cue == cueLight:
		n.note = order.Note("light " + text)
		return n, s.word(l.from) != "a" && s.word(l.from-1) != "a" || sold == notSold || !class.Is(linenote.Dish)
	case l.cue == cueEdge, class.Is(linenote.Described) && sold != notSold:
		return n, false
	case l.cue == cueExtra:
		if n.note = order.Note("extra " + text); !class.Is(linenote.Free) {
			n.note = "add " + n.note
		}
		return n, !s.ordersItem(food, class, sold, linenote.Dish)
	}
	if n.note = order.Note("add " + text); class.Is(linenote.Free) {
		n.note = order.Note("with " + text)
	}
	if from == l.from {
		n.from = l.to // The reader needs the link.
	}
	// A word that only a description has may be anything: "with pleasure".
	return n, !class.Is(linenote.Described) && !s.ordersItem(food, class, sold, linenote.Dish|linenote.Condiment)
}

// spotSwap reads "swap the feta for avocado" as a refusal and an addition, and reports whether it did.
func (s *spotter) spotSwap(verb span) bool {
	at := verb.to
	if s.word(at) == "the" {
		at++
	}
	old, class := s.foodAt(at)
	if link := s.word(old.to); class == 0 || link != "for" && link != "with" && link != "to" {
		return false
	}
	food, class := s.foodAt(old.to + 1)
	inName := some(s.itemsBefore(verb.from), func(i *menu.Item) bool { return linenote.Has(i.Name, english.Texts(s.tokens[old.from:old.to])) })
	if class == 0 || inName || s.isOption(old) || s.isOption(food) {
		return false
	}
	added, ok := s.foodNote(lead{span{food.from, food.from}, cueWith}, old.to, food, class)
	if ok {
		refused, _ := s.takenOff(spottedNote{span: span{verb.from, old.to}, note: order.Note("no " + s.words(old))}, s.words(old), notSold)
		s.notes = append(s.notes, refused, added)
	}
	return ok
}

// takenOff reads "remove the cheese": an addition is taken back, an item is left to the reader, and anything else is refused.
func (s *spotter) takenOff(n spottedNote, text string, sold sale) (spottedNote, bool) {
	added := func(note order.Note) bool { return note.Adds() && linenote.Topic(note) == linenote.Topic(n.note) }
	if some(s.knownNotes(), added) {
		n.back = true
		return n, true
	}
	ordered := some(s.itemsBefore(n.from), func(i *menu.Item) bool { return slices.Equal(onlyLast(s.names[i]), onlyLast(stems(text))) })
	return n, sold == notSold || !ordered && s.book.Food(english.Words(text)).Is(linenote.Garnish)
}

// refusesFood tells "without rice" from "no rice", which takes off a rice that was ordered.
func (s *spotter) refusesFood(l lead, food span, class linenote.Class, sold sale) bool {
	if sold == notSold || s.word(l.from) == "without" || s.word(l.from-1) == "with" || s.word(food.to) == "on" || s.word(food.to) == "in" {
		return true
	}
	head := lastOf(s.stemsOf(food))
	ordered := some(s.itemsBefore(l.from), func(i *menu.Item) bool { return lastOf(s.names[i]) == head })
	bare := l.to == l.from+1 && (s.word(l.from) == "no" || s.word(l.from) == "hold")
	switch {
	case class.Is(linenote.Described):
		return false
	case ordered:
		return bare && class.Is(linenote.Garnish|linenote.Free)
	}
	// To a read-back, "no fries" may be "no, fries".
	return !class.Is(linenote.Dish|linenote.Costly) || bare && (l.from > 0 || !s.asked(order.AskConfirm, order.AskChange))
}

// sale says whether a food is also something to order.
type sale uint8

const (
	notSold sale = iota
	// soldAsKind ends the names of items, and soldAsItem is a whole name.
	soldAsKind
	soldAsItem
)

func (s *spotter) soldAs(food span) sale {
	sold := notSold
	for _, m := range s.matches {
		switch {
		case m.Start != food.from || m.End != food.to || m.Misheard > 0 || m.Headless || !some(m.Entries, func(e retrieval.Entry) bool { return e.Item != nil }):
		case m.Missing == 0:
			return soldAsItem
		default:
			sold = soldAsKind
		}
	}
	return sold
}

// soldAsSide reports the "sausage" that is "Sausage Links" among the sides.
func (s *spotter) soldAsSide(food span) bool {
	return some(s.matches, func(m retrieval.Match) bool {
		return m.Start == food.from && m.End == food.to && m.Misheard == 0 && m.Missing <= 0.5 && some(m.Entries, func(e retrieval.Entry) bool {
			return e.Item != nil && isSide(e.Item) && s.names[e.Item][0] == english.Stem(s.word(food.from)) && s.book.Food(onlyLast(s.names[e.Item])) == 0
		})
	})
}

func isSide(item *menu.Item) bool { return slices.Contains(stems(item.Category), "side") }

// ordersItem reports that to ask for a food is to order an item, which has a
// price. A dish that is named for a topping costs too much to be that topping.
func (s *spotter) ordersItem(food span, class linenote.Class, sold sale, kinds linenote.Class) bool {
	if sold == soldAsKind && staples.has(s.words(food)) {
		return false // Mustard is not the honey mustard.
	}
	if sold != soldAsItem || !class.Is(linenote.Garnish|linenote.Costly) {
		return sold == soldAsItem || sold == soldAsKind && class.Is(kinds|linenote.Described)
	}
	var dearest menu.Money
	for _, item := range s.itemsBefore(food.from) {
		dearest = max(dearest, item.Price)
	}
	return dearest == 0 || some(s.matches, func(m retrieval.Match) bool {
		return m.Start == food.from && m.End == food.to && m.Missing == 0 &&
			some(m.Entries, func(e retrieval.Entry) bool { return e.Item != nil && 3*e.Item.Price <= 2*dearest })
	})
}

// knownNotes are those in the cart and those so far in the turn.
func (s *spotter) knownNotes() []order.Note {
	var all []order.Note
	for _, l := range s.knownLines() {
		all = append(all, l.Notes...)
	}
	for _, n := range s.notes {
		all = append(all, n.note)
	}
	return all
}

func (s *spotter) noted(n order.Note) bool { return some(s.knownNotes(), sameTopic(n)) }
