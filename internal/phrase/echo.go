package phrase

import (
	"slices"
	"strings"

	"voiced/order"
)

// echo says what changed in the cart, so that a mistake is heard at once.
func (w *writer) echo() {
	var said []string
	switch {
	case w.has(order.EventCleared) && w.Before.Asked.Kind == order.AskSecond:
		said = append(said, "I haven't placed a second order, and your first one stands")
	case w.has(order.EventCleared) && w.After.Ending == "" && w.After.Asked.Kind != order.AskCancel:
		said = append(said, "I've cleared the order")
	case w.has(order.EventUndone):
		said = append(said, takenBack)
	case w.has(order.EventSettled) && !w.has(order.EventEdited, order.EventDoubted, order.EventRefused) && askedWhichLine(w.Before.Asked):
		said = append(said, leftAsItWas) // or the caller may think that the change was made
	}
	if !w.has(order.EventReadBack) { // which says it all again
		said = append(said, w.edits()...)
	}
	if w.has(order.EventUndone) && len(w.After.Cart) > 0 && !w.has(order.EventReadBack) {
		said = append(said, "you have "+List(lines(w.Menu, order.Merge(w.Menu, w.After.Cart.Lines())), "and"))
	}
	acknowledged := len(said) > 0 || w.has(order.EventNamed, order.EventPhoned, order.EventFinished, order.EventSettled, order.EventEdited, order.EventAllergy,
		order.EventPassed, order.EventClaimed, order.EventAdopted, order.EventDictating, order.EventPlanned)
	if acknowledged && !w.has(order.EventReminded, order.EventDecided, order.EventHandedOff, order.EventTold) {
		w.opener = openers[(len(w.After.Cart)+len(w.Events))%len(openers)]
	}
	w.say(said...)
	w.additions()
	w.diets()
	if w.has(order.EventNamed) && !w.has(order.EventReadBack) {
		w.confide(nameIs + " " + quoted(w.After.Name.Text))
	}
}

func askedWhichLine(q order.Question) bool {
	return q.Kind == order.AskWhich && len(q.Readings) > 1 && q.Readings[0].Target != q.Readings[1].Target
}

func (w *writer) edits() []string {
	var said []string
	w.each(order.EventEdited, func(e order.Event) {
		now := List(lines(w.Menu, order.Cart(e.Entries).Lines()), "and")
		at := w.Before.Cart.Index(e.Target)
		if at < 0 {
			said = append(said, now)
			return
		}
		old := w.Before.Cart[at].Line
		switch {
		case len(e.Entries) == 0 && w.soldOut(old.SKU):
		case len(e.Entries) == 0:
			said = append(said, "I took off "+Line(w.Menu, old))
		case len(e.Entries) > 1 || e.Entries[0].Quantity != old.Quantity:
			said = append(said, "that's now "+now)
		case e.Entries[0].SKU != old.SKU:
			said = append(said, now+", instead of the "+itemName(w.Menu, old.SKU))
		default:
			said = append(said, w.change(old, e.Entries[0].Line))
		}
	})
	return said
}

func (w *writer) soldOut(sku string) bool {
	return slices.ContainsFunc(w.Events, func(e order.Event) bool {
		return (e.Refusal.Reason == order.RefusedSoldOut || e.Refusal.Reason == order.RefusedNotServed) && e.Refusal.SKU == sku
	})
}

// change says only what is new on a line, if nothing was taken away from it.
func (w *writer) change(old, now order.Line) string {
	had, has := w.namedChoices(old), w.namedChoices(now)
	added := slices.DeleteFunc(slices.Clone(has), func(s string) bool { return slices.Contains(had, s) })
	dropped := slices.ContainsFunc(old.Modifiers, func(was order.Modifier) bool {
		return !slices.ContainsFunc(now.Modifiers, func(m order.Modifier) bool { return m.ID == was.ID && m.Part == was.Part })
	})
	if len(added) == 0 || dropped || lostNote(old, now) {
		return "that's " + Line(w.Menu, now)
	}
	return List(added, "and") + " for the " + w.nameOf(now)
}

var halves = map[order.Part]string{order.FirstHalf: " on one half", order.SecondHalf: " on the other half"}

func (w *writer) namedChoices(l order.Line) (said []string) {
	for _, c := range l.Choices(w.Menu) {
		if c.Named {
			said = append(said, choice(c)+halves[c.Part])
		}
	}
	for _, n := range l.Notes {
		said = append(said, note(n))
	}
	return said
}

// nameOf names a line's item, in the plural if there are several.
func (w *writer) nameOf(l order.Line) string {
	name := itemName(w.Menu, l.SKU)
	if l.Quantity > 1 && countable(name) {
		return plural(name)
	}
	return name
}

func (w *writer) recap() {
	if len(w.After.Cart) == 0 {
		w.say(emptyCart)
		return
	}
	w.say("You have:")
	w.items("that comes to ")
}

// items reads out every line and the total.
func (w *writer) items(totalIs string) {
	all := order.Merge(w.Menu, w.After.Cart.Lines())
	w.say(lines(w.Menu, all)...)
	w.unpriced(all)
	w.total(totalIs)
}

func (w *writer) readBack(digest string) {
	w.say(readBackOpener)
	w.handover()
	if len(w.After.Allergies) > 0 {
		w.confide("with an allergy to " + allergyList(w.After.Allergies))
	}
	w.items("your total is ")
	if w.ByLink {
		w.say(linkNeeded)
	}
	w.phrases[len(w.phrases)-1].ReadBack = digest
}

func allergyList(allergies []order.Allergy) string {
	var words []string
	for _, a := range allergies {
		if word := quoted(a.Words.Text); !slices.Contains(words, word) {
			words = append(words, word)
		}
	}
	return List(words, "and")
}

// allergies says which lines hold an allergen or may hold it. It never calls one safe.
func (w *writer) allergies() {
	var stated []order.Allergy
	w.each(order.EventAllergy, func(e order.Event) { stated = append(stated, order.Allergy{Words: e.Words}) })
	if len(stated) > 0 {
		w.confide("I'll put the allergy to " + allergyList(stated) + " on the ticket")
		if !w.has(order.EventWarned) && len(w.After.Cart) > 0 {
			w.say("It isn't listed for anything in your order, but I can't rule out traces")
		}
	}
	w.each(order.EventWarned, func(e order.Event) {
		var contain, unknown []string
		for _, entry := range e.Entries {
			list := &unknown
			if known, _ := entry.Allergens(w.Menu); slices.Contains(known, e.Allergen) {
				list = &contain
			}
			if name := "the " + itemName(w.Menu, entry.SKU); !slices.Contains(*list, name) {
				*list = append(*list, name)
			}
		}
		allergen := strings.ReplaceAll(e.Allergen, "_", " ")
		if allergen == "" {
			allergen = quoted(e.Words.Text)
		}
		if len(contain) > 0 {
			w.confide("please note that " + List(contain, "and") + ", as ordered, will contain " + allergen)
		}
		if len(unknown) > 0 {
			w.confide("I don't know whether " + List(unknown, "or") + " may contain " + allergen)
		}
	})
}
