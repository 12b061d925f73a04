package phrase

import "voiced/order"

// TellsOwn reports a question about what the caller has given. Its answer is
// personal, so it is composed here and is none of a Scene's Answers.
func TellsOwn(t order.Topic) bool {
	return t == order.TopicOwnAddress || t == order.TopicOwnName || t == order.TopicOwnTime || t == order.TopicOwnNote
}

// own answers such a question. It says nothing that was given on another call.
func (w *writer) own(topic order.Topic) {
	switch plan := w.After.Plan; {
	case topic == order.TopicOwnAddress:
		w.ownAddress()
	case topic == order.TopicOwnName && w.After.Name.IsZero():
		w.say("You haven't given me a name on this call")
	case topic == order.TopicOwnName:
		w.confide("It's under " + quoted(w.After.Name.Text))
	case topic == order.TopicOwnTime && w.After.Asked.Kind == order.AskEarlier:
		w.say(Due(w.Branch, w.After.Earlier.Plan, w.After.Earlier.ReadyAt, w.Now))
	case topic == order.TopicOwnTime && plan.At.IsZero():
		w.say("It's for as soon as possible")
	case topic == order.TopicOwnTime:
		w.say(timeIs + " " + w.moment(plan.At, ""))
	case topic != order.TopicOwnNote:
	case !plan.Note.IsZero():
		w.confide(noteIs + ", " + plain(plan.Note.Text))
	case !plan.SavedNote.IsZero() || w.After.Asked.Kind == order.AskEarlier:
		w.say("I can't read out a note from an earlier call")
	default:
		w.say("There's no note for the whole order")
	}
}

func (w *writer) ownAddress() {
	const private = "For privacy, I don't read out an address from an earlier call"
	switch plan := w.After.Plan; {
	case plan.Way == order.WayPickup:
		w.say("This order is for pickup")
	case plan.SavedAddress:
		w.say(private, "If you're not sure of it, you can give me the address again")
	case plan.Street.IsZero():
		w.say("You haven't given me an address on this call", private)
	case w.After.Asked.Kind == order.AskAddressRight: // The question says it.
	case plan.Postcode.IsZero():
		w.confide(addressIs + " " + spokenStreet(plan.Street.Text))
	default:
		w.confide(addressIs + " " + spokenStreet(plan.Street.Text) + ", " + Spelled(plan.Postcode.Text))
	}
}
