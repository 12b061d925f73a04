package phrase

import "voiced/order"

// comeBack speaks to a caller who has been here before: on an earlier call, on
// a stream that broke, or before a transfer.
func (w *writer) comeBack() {
	w.each(order.EventStarted, func(e order.Event) { w.earlier(e.Earlier) })
	w.each(order.EventTold, func(e order.Event) { w.say(w.standing(*e.Earlier)) })
	if w.has(order.EventReturned) {
		w.say(nobodyAnswered)
	}
	if w.has(order.EventMessage) {
		w.say(messageTaken)
	}
	if w.has(order.EventResumed) {
		w.say(lostYou)
		w.soFar()
		if asked := w.After.Asked.Kind; asked == order.AskEarlier || asked == order.AskResume { // the greeting may not have played
			w.earlier(w.After.Earlier)
		}
	}
}

func (w *writer) earlier(e *order.Earlier) {
	switch {
	case e == nil:
	case e.Stage == order.StageCart:
		w.say("On your last call I had "+List(lines(w.Menu, order.Merge(w.Menu, e.Lines)), "and"), "That wasn't placed.")
	default:
		w.say(w.standing(*e))
	}
}

func (w *writer) soFar() {
	switch p := w.After.Placed; {
	case w.Stands && p.Outcome.Status == order.OutcomePending && p.Outcome.DecideBy.IsZero() && !p.Outcome.PayBy.IsZero():
		w.say(linkSent, startsWhenPaid, OrderNumber(p.Outcome.Number))
	case w.Stands && p.Outcome.Status == order.OutcomePending:
		w.say(pending, OrderNumber(p.Outcome.Number))
	case w.Stands:
		w.say(placed, OrderNumber(p.Outcome.Number), Due(w.Branch, w.After.Plan, p.Outcome.ReadyAt, w.Now), PaymentFor(w.After.Plan.Delivery()))
	case len(w.After.Cart) > 0 && !w.has(order.EventReadBack):
		w.say("I have " + List(lines(w.Menu, order.Merge(w.Menu, w.After.Cart.Lines())), "and") + " so far")
	}
}

// standing tells how an order stands, and nothing of what is in it.
func (w *writer) standing(e order.Earlier) string {
	subject := "Your order, number " + Number(e.Number) + ", "
	switch {
	case e.Late(w.Now):
		return subject + "is placed, and is running late. I'm sorry."
	case e.Stage == order.StagePending && !e.PayBy.IsZero():
		return subject + "is waiting to be paid by the link that we text you, and isn't placed yet."
	case e.Stage == order.StagePending:
		return subject + "is waiting for a manager's approval, and isn't placed yet."
	case e.Stage == order.StagePlaced:
		return subject + "is placed, and will be " + due(w.Branch, e.Plan, e.ReadyAt, w.Now) + "."
	case e.Stage == order.StagePreparing:
		return subject + "is placed and being made, and will be " + due(w.Branch, e.Plan, e.ReadyAt, w.Now) + "."
	case e.Stage == order.StageReady && e.Plan.Delivery():
		return subject + "is made, and with the driver or waiting for one."
	case e.Stage == order.StageReady:
		return subject + "is placed, and ready now."
	case e.Stage == order.StageCancelled:
		return subject + "was cancelled."
	}
	return subject + "has been handed over."
}

const callToChange = "Call again to hear how it stands, or to change it."
