// Package phrase puts what the state machine decided into spoken English. It
// changes no state. Numbers and prices are spelled out, and a reply comes in
// short phrases, so that most are already cached as audio.
package phrase

import (
	"slices"
	"strings"
	"time"

	"voiced/internal/branch"
	"voiced/menu"
	"voiced/order"
	"voiced/orderfsm"
)

// Phrase is a sentence or so, synthesised in one piece.
type Phrase struct {
	Text string
	// Personal marks a phrase that must never be cached.
	Personal bool
	// ReadBack is set on the phrase that ends a read-back's items and total.
	// A yes is consent only if that phrase had played.
	ReadBack string

	// The rest are set only on a reply's first phrase, and let it start at once.
	// Head and then Rest say the same as Text. Head is never personal, and is more often cached.
	Head, Rest string
	// Count is Text's first word, if that is how many were ordered. It is cached on a menu of any size.
	Count string
	// Opener is a bare "Okay.", to say first if the phrase's audio is late.
	Opener string
}

// Scene is one step of a call, and all that is needed to speak of it.
type Scene struct {
	Menu   *menu.Menu
	Branch branch.Branch
	// SoldOut holds SKUs, and options as "group id/option id".
	SoldOut       []string
	Now           time.Time
	Before, After orderfsm.State
	Events        []order.Event
	// Stands is true when the order is placed and unchanged since.
	Stands bool
	// Bill is the order's, and ByLink whether a yes would have it paid by a texted link.
	Bill   order.Bill
	ByLink bool
	// CanText is true if the branch sends text messages.
	CanText bool
	// Lead is how long the order would take to reach the caller.
	Lead time.Duration
	// Answers holds the sentences for each order.EventInquired, in order.
	Answers [][]string
	// Last is what the previous reply said before its question.
	Last []Phrase
}

// Reply is what the agent says in one step.
type Reply struct {
	// Body is the part to repeat for "say that again"; Close is the question
	// or the farewell.
	Body, Close []Phrase
	// Unsure is true when it asks about, or says that it could not use,
	// something that the caller said.
	Unsure bool
}

// Compose returns the reply for a scene.
func Compose(scene Scene) Reply {
	w := &writer{Scene: scene}
	w.body()
	reply := Reply{Body: w.phrases}
	w.phrases = nil
	if w.After.Ending != "" {
		w.farewell()
	} else {
		w.question(w.After.Asked)
	}
	reply.Close = w.phrases
	if len(reply.Body) > 0 {
		w.lead(&reply.Body[0])
	} else if len(reply.Close) > 0 {
		w.lead(&reply.Close[0])
	}
	reply.Unsure = w.After.Asked.Kind == order.AskWhich && w.After.Ending == "" || w.has(order.EventStalled) ||
		slices.ContainsFunc(w.Events, func(e order.Event) bool {
			return e.Kind == order.EventRefused && e.Refusal.Reason != order.RefusedUnstaffed
		})
	return reply
}

type writer struct {
	Scene
	phrases    []Phrase
	apologised bool
	opener     string
}

func (w *writer) say(texts ...string) {
	for _, text := range texts {
		w.phrases = append(w.phrases, Phrase{Text: w.sentence(text)})
	}
}

// confide says something that holds a caller's own words.
func (w *writer) confide(text string) {
	w.phrases = append(w.phrases, Phrase{Text: w.sentence(text), Personal: true})
}

// sentence leaves the capital off text that carries on from a comma.
func (w *writer) sentence(text string) string {
	full := Sentence(text)
	if n := len(w.phrases); n > 0 && strings.HasSuffix(w.phrases[n-1].Text, ",") && !strings.HasPrefix(full, "I ") && !strings.HasPrefix(full, "I'") {
		return strings.ToLower(full[:1]) + full[1:]
	}
	return full
}

func (w *writer) has(kinds ...order.EventKind) bool {
	return slices.ContainsFunc(w.Events, func(e order.Event) bool { return slices.Contains(kinds, e.Kind) })
}

func (w *writer) refused(reason order.RefusalReason) bool {
	return slices.ContainsFunc(w.Events, func(e order.Event) bool { return e.Refusal.Reason == reason })
}

func (w *writer) each(kind order.EventKind, do func(order.Event)) {
	for _, e := range w.Events {
		if e.Kind == kind {
			do(e)
		}
	}
}

func (w *writer) body() {
	if w.has(order.EventStarted) {
		w.say(greeting(w.Branch), automated)
		if w.Branch.Record {
			w.say(Recorded)
		}
		if !w.Branch.OpenAt(w.Now) && w.After.Ending == "" {
			w.say(Hours(w.Branch, w.Now))
		}
	}
	w.comeBack()
	if w.has(order.EventRepeated) && !w.has(order.EventReadBack) {
		w.phrases = append(w.phrases, w.Last...)
	}
	w.echo()
	w.plan()
	w.each(order.EventRefused, func(e order.Event) { w.refusal(e.Refusal) })
	if w.has(order.EventStalled) && !w.has(order.EventRefused) {
		w.say(didNotCatch)
	}
	w.each(order.EventPhoned, func(e order.Event) { w.confide(yourNumberIs + " " + phoneNumber(e.Words.Text)) })
	w.allergies()
	w.each(order.EventDecided, func(e order.Event) { w.outcome(e.Outcome) })
	w.each(order.EventInquired, func(e order.Event) { w.own(e.Inquiry.Topic) })
	for _, answer := range w.Answers {
		w.say(answer...)
	}
	if w.has(order.EventRecapped) && !w.has(order.EventReadBack) {
		w.recap()
	}
	if w.has(order.EventReminded) && w.After.Placed == nil {
		w.say(notYetOrdered)
	} else if w.has(order.EventReminded) && w.After.Asked.Kind == order.AskCancel {
		w.say(notYetCancelled)
	} else if w.has(order.EventReminded) {
		w.say(notYetChanged)
	}
	if w.After.Placed != nil && w.After.Ending == "" && w.After.Asked.Kind == order.AskAfter && !w.has(order.EventResumed, order.EventReturned) {
		if w.Before.Asked.Kind == order.AskCancel {
			w.say(notCancelled)
		} else if w.has(order.EventReverted) {
			w.say(notChanged)
		}
	}
}

func greeting(b branch.Branch) string {
	switch {
	case b.Counter.Greeting != "":
		return Sentence(b.Counter.Greeting)
	case b.Name == "":
		return "Hi, thanks for calling."
	}
	return "Hi, thanks for calling " + b.Name + "."
}

func (w *writer) outcome(o order.Outcome) {
	switch {
	case o.Status == order.OutcomePending:
		w.awaited(o)
		w.say(OrderNumber(o.Number))
	case o.Status == order.OutcomePlaced && w.Before.Placed != nil && w.Before.Placed.Outcome.Status == order.OutcomePlaced:
		w.say(updated, OrderNumber(o.Number))
		if !w.Before.KeepsHandover() {
			w.say(Due(w.Branch, w.After.Plan, o.ReadyAt, w.Now))
		}
	case o.Status == order.OutcomePlaced && w.Before.Placed != nil && !w.Before.Placed.Outcome.PayBy.IsZero(): // it may have been paid meanwhile
		w.say(placed, OrderNumber(o.Number), Due(w.Branch, w.After.Plan, o.ReadyAt, w.Now))
	case o.Status == order.OutcomePlaced:
		w.say(placed, OrderNumber(o.Number), Due(w.Branch, w.After.Plan, o.ReadyAt, w.Now), PaymentFor(w.After.Plan.Delivery()))
	case o.Status == order.OutcomeCancelled:
		w.say(cancelled)
	case o.Status == order.OutcomeUnknown:
		w.say(uncertain)
	}
}

// OrderNumber tells the ticket's number.
func OrderNumber(n int) string { return "Your order number is " + Number(n) + "." }

// ReadyIn tells how long a placed order will be.
func ReadyIn(wait time.Duration) string { return "It'll be ready in " + Minutes(wait) + "." }

// Hours tells whether the branch is open, and until or from when.
func Hours(b branch.Branch, now time.Time) string {
	now = b.Local(now)
	open, change := b.OrdersAt(now)
	paused := b.PausedAt(now)
	if paused {
		open, change = false, b.Resumes()
	}
	day := strings.TrimRight(" "+DayOf(change, now), " ")
	if open && change.Sub(now) < 24*time.Hour {
		day = ""
	}
	doorsOpen, closes := b.DoorsAt(now)
	switch {
	case paused:
		return "We've paused phone orders, and take them again" + day + " at " + Clock(change) + "."
	case change.IsZero() && open:
		return "We're open now."
	case change.IsZero():
		return "We're closed right now."
	case open && !closes.Equal(change):
		return "We're open until " + Clock(closes) + day + ", with last orders at " + Clock(change) + "."
	case open:
		return "We're open until " + Clock(change) + day + "."
	case doorsOpen:
		return "We've taken our last orders, and open again" + day + " at " + Clock(change) + "."
	}
	return "We're closed right now, and open again" + day + " at " + Clock(change) + "."
}

func (w *writer) farewell() {
	unknown := w.After.Handoff == order.HandoffUncertain
	switch {
	case w.After.Ending == order.EndHandoff:
		if w.After.Handoff == order.HandoffReaction {
			w.say(emergency)
		}
		w.say(transferring)
		return
	case unknown:
		w.say(checkWithUs)
	case w.After.Placed != nil && w.Before.Asked.Kind == order.AskCancel:
		w.say(notCancelled)
	case w.After.Placed != nil && !w.Stands && w.After.Placed.Outcome.Status == order.OutcomePending:
		w.say(notChanged)
	case w.After.Placed != nil && !w.Stands:
		w.say(standsUnchanged)
	case w.refused(order.RefusedElsewhere):
		w.say(callToChange)
	case w.After.Placed == nil && (len(w.After.Cart) > 0 || w.Before.Asked.Kind == order.AskWhich), w.has(order.EventCleared):
		w.say(nothingOrdered)
	}
	w.say(goodbye)
}
