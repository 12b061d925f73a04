package phrase

import (
	"slices"

	"voiced/menu"
	"voiced/order"
)

// maxNamed is how many options or readings a question names.
const maxNamed = 4

func (w *writer) question(q order.Question) {
	switch {
	case w.has(order.EventWaited):
		w.say(takeTime)
		return
	case w.has(order.EventInvited):
		w.say(goAhead)
		return
	case w.has(order.EventSilent):
		w.say(stillThere)
	}
	w.each(order.EventReadBack, func(e order.Event) { w.readBack(e.Digest) })
	if q.Kind == order.AskSecond {
		w.phrases = append(w.phrases, Phrase{Text: haveOne, ReadBack: w.After.SecondMark()})
	}
	if !w.planQuestion(q) {
		w.say(w.questionText(q))
	}
}

var plainQuestions = map[order.QuestionKind]string{
	order.AskOrder: askOrderNext, order.AskMore: askMore, order.AskName: askName, order.AskPhone: askPhone,
	order.AskConfirm: askConfirm, order.AskChange: askChange, order.AskCancel: askCancel,
	order.AskPerson: askPerson, order.AskAfter: askAfter,
	order.AskLeaveMessage: askLeaveMessage, order.AskMessage: askMessage, order.AskEarlier: askEarlier,
	order.AskResume: askResume, order.AskTicket: askTicket, order.AskOwner: askOwner, order.AskSecond: askSecond,
	order.AskHandover: askHandover, order.AskAddress: askAddress, order.AskTime: askTime, order.AskPickup: askPickup, order.AskTexts: askTexts,
}

func (w *writer) questionText(q order.Question) string {
	switch {
	case q.Kind == order.AskChoice:
		return w.askChoice(q)
	case q.Kind == order.AskWhich:
		return w.askWhich(q.Readings)
	case q.Kind == order.AskOrder && (!w.Branch.OpenAt(w.Now) && w.After.Plan.At.IsZero() || w.has(order.EventTold, order.EventMessage) || w.Before.Asked.Kind == order.AskSecond),
		q.Kind == order.AskEarlier && w.After.Earlier.Stage != order.StagePlaced && w.After.Earlier.Stage != order.StagePending:
		return askAfter
	case q.Kind == order.AskOrder && w.has(order.EventStarted):
		return askOrder
	case q.Kind == order.AskConfirm && w.After.Placed != nil:
		return askRevise
	case q.Kind == order.AskPerson && q.Reason == order.HandoffAllergy:
		return askAllergy
	}
	return plainQuestions[q.Kind]
}

func (w *writer) askChoice(q order.Question) string {
	line, group := w.After.Cart[w.After.Cart.Index(q.Line)].Line, findGroup(w.Menu, q.Group)
	subject, groups := w.nameOf(line), w.Menu.Item(line.SKU).Groups
	if twins := slices.DeleteFunc(slices.Clone(w.After.Cart), func(e order.Entry) bool { return e.SKU != line.SKU }); len(twins) > 1 {
		if n := twins.Index(q.Line); n < len(ordinals) {
			subject = ordinals[n] + " " + subject
		}
	}
	choices := line.Choices(w.Menu)
	for _, id := range q.Path {
		o := groups.Option(id)
		subject, groups = o.Name, o.Groups
		if at := slices.IndexFunc(choices, func(c order.Choice) bool { return c.ID == id && !c.Without }); at >= 0 {
			choices = choices[at].Nested
		}
	}
	chosen := 0
	for _, c := range choices {
		if c.Option.Group == group && !c.Without {
			chosen += c.Portions()
		}
	}
	question := "What " + group.Name + " for the " + subject
	switch {
	case chosen > 0:
		question = "Which " + Number(group.Min-chosen) + " more of the " + group.Name + " for the " + subject
		if group.Min-chosen == 1 {
			question = "And one more of the " + group.Name + " for the " + subject
		}
	case hasWord(group.Name, "doneness cook cooked"):
		question = "How would you like the " + subject + " cooked"
	case hasWord(group.Name, "pieces"):
		question = "How many pieces for the " + subject
	case hasWord(group.Name, "choose choice select pick"):
		question = "Which would you like for the " + subject
	case group.Min > 1:
		question = "Which " + Number(group.Min) + " " + group.Name + " for the " + subject
	}
	// A long list is read out only to a caller who did not know what to say.
	options := w.available(group)
	if len(options) == 0 || len(options) > maxNamed && !w.has(order.EventStalled) {
		return question + "?"
	}
	return question + ": " + List(options[:min(len(options), 2*maxNamed)], "or") + "?"
}

var ordinals = []string{"first", "second", "third", "fourth", "fifth", "sixth"}

func (w *writer) available(g *menu.Group) []string {
	var names []string
	for _, o := range g.Options {
		if !slices.Contains(w.SoldOut, g.ID+"/"+o.ID) {
			names = append(names, o.Name)
		}
	}
	return names
}

func (w *writer) askWhich(readings []order.Edit) string {
	if len(readings) == 1 {
		r := readings[0]
		offered := List(lines(w.Menu, r.Lines), "and")
		switch {
		case len(r.Lines) == 0:
			return "Shall I take off " + w.target(r) + "?"
		case w.holds(r) && w.has(order.EventEdited): // It has just been said.
			return askRight
		case r.Target != 0 && !w.holds(r):
			return "Shall I make that " + offered + "?"
		case w.has(order.EventRefused):
			return "Would you like " + offered + " instead?"
		}
		return "Did you mean " + offered + "?"
	}
	// Say the least that tells the readings apart.
	var names []string
	for _, name := range []func(order.Edit) string{w.proposedItem, w.target, func(r order.Edit) string { return w.detail(r, readings) }, w.proposal} {
		names = names[:0]
		for _, r := range readings[:min(len(readings), maxNamed)] {
			names = append(names, name(r))
		}
		if !slices.Contains(names, "") && len(slices.Compact(slices.Sorted(slices.Values(names)))) == len(names) {
			break
		}
	}
	return "Do you mean " + List(names, "or") + "?"
}

// holds reports a reading that is in the cart already, as a best guess.
func (w *writer) holds(r order.Edit) bool {
	at := w.After.Cart.Index(r.Target)
	return at >= 0 && len(r.Lines) == 1 && Line(w.Menu, r.Lines[0]) == Line(w.Menu, w.After.Cart[at].Line)
}

func (w *writer) proposedItem(r order.Edit) string {
	if len(r.Lines) == 0 {
		return ""
	}
	return "the " + itemName(w.Menu, r.Lines[0].SKU)
}

func (w *writer) target(r order.Edit) string {
	at := w.After.Cart.Index(r.Target)
	if at < 0 {
		return ""
	}
	line := w.After.Cart[at].Line
	d := describeLine(w.Menu, line)
	if unit := d.container; unit != "" {
		if line.Quantity > 1 {
			unit = plural(unit)
		}
		return "the " + unit + " of " + d.head(itemName(w.Menu, line.SKU)) + d.tail()
	}
	return "the " + d.head(w.nameOf(line)) + d.tail()
}

// detail names the choices of a reading that not all of its rivals have.
func (w *writer) detail(r order.Edit, all []order.Edit) string {
	if len(r.Lines) != 1 {
		return ""
	}
	return List(slices.DeleteFunc(w.namedChoices(r.Lines[0]), func(said string) bool {
		return !slices.ContainsFunc(all, func(other order.Edit) bool {
			return len(other.Lines) != 1 || !slices.Contains(w.namedChoices(other.Lines[0]), said)
		})
	}), "and")
}

func (w *writer) proposal(r order.Edit) string {
	if len(r.Lines) == 0 {
		return "taking off " + w.target(r)
	}
	return List(lines(w.Menu, r.Lines), "and")
}
