package orderfsm

import (
	"cmp"
	"slices"

	"voiced/order"
)

// maxClaims is how many wrong names or numbers a call may try.
const maxClaims = 2

// changes are the intents that may change an order.
var changes = []order.IntentKind{
	order.IntentEdit, order.IntentClarify, order.IntentPickup, order.IntentDelivery, order.IntentAddress, order.IntentTime, order.IntentNote,
	order.IntentOtherAddress, order.IntentOtherTime, order.IntentNoNote,
}

// claim is a caller's attempt to show that an order is theirs.
type claim struct {
	// wish is what they want of it: order.IntentEarlier to change it,
	// order.IntentCancel, or order.IntentStatus.
	wish   order.IntentKind
	number int
	failed int
}

// Seeking returns the number of the order whose name the caller is being asked
// for. If the turn gives that name, its input should have the order as Earlier.
func (s State) Seeking() (number int, ok bool) {
	return s.claim.number, s.claim.wish == order.IntentStatus && s.claim.number > 0
}

// claimQuestion is the question about an earlier order that comes before all others.
func claimQuestion(s State) (order.QuestionKind, bool) {
	switch {
	case s.claim.wish == order.IntentStatus && s.claim.number == 0:
		return order.AskTicket, true
	case s.claim.wish != "":
		return order.AskOwner, true
	case s.greeted && s.Earlier.Stage == order.StageCart:
		return order.AskResume, true
	}
	return order.AskEarlier, s.greeted
}

// earlierTurn acts on what a turn says of an earlier order or cart. It reports
// whether that settled the turn.
func (st *step) earlierTurn() bool {
	asked := st.before.Asked.Kind
	if st.greeted && st.Earlier.Stage == order.StageCart {
		st.offerCart()
		return false
	}
	ours := st.Earlier != nil && st.Earlier.Stage != order.StageCart && st.Placed == nil
	switch {
	case asked == order.AskTicket || asked == order.AskOwner:
		return st.checkClaim()
	case st.said(order.IntentStatus) && st.Placed != nil:
		st.emit(order.Event{Kind: order.EventInquired, Inquiry: order.Inquiry{Topic: order.TopicWait}})
	case ours && st.said(order.IntentCancel) && len(st.before.Cart) == 0:
		return st.wish(order.IntentCancel)
	case ours && (st.said(order.IntentEarlier) && len(st.before.Cart) == 0 || asked == order.AskEarlier && st.said(order.IntentYes, order.IntentNotInCart) && !st.said(order.IntentNewOrder)):
		return st.wish(order.IntentEarlier)
	case ours && st.said(order.IntentStatus):
		return st.tell(*st.Earlier)
	case st.Placed == nil && len(st.Cart)+len(st.doubts) == 0 && st.said(order.IntentCancel, order.IntentEarlier) && !st.said(order.IntentEdit, order.IntentClarify, order.IntentGoodbye):
		// They may have an order from another phone, and must not think it cancelled.
		st.forget(order.IntentCancel)
		st.refuse(order.Refusal{Reason: order.RefusedNotYours})
	case st.said(order.IntentStatus):
		st.emit(order.Event{Kind: order.EventClaimed, Wish: order.IntentStatus, Number: st.number()})
	case ours && asked == order.AskEarlier && !st.said(order.IntentNewOrder, order.IntentNo, order.IntentEdit, order.IntentClarify, order.IntentUsual) &&
		st.said(order.IntentTime, order.IntentNote, order.IntentAddress, order.IntentOtherAddress, order.IntentOtherTime):
		return st.wish(order.IntentEarlier) // "can you make it seven?"
	case st.greeted && st.said(order.IntentNo, order.IntentNewOrder, order.IntentEdit, order.IntentClarify, order.IntentOffMenu, order.IntentUsual):
		st.note(order.EventPassed)
	}
	return false
}

// offerCart takes up an earlier cart on a yes, and lets it go if the caller moves on.
func (st *step) offerCart() {
	switch {
	case st.before.Asked.Kind == order.AskResume && st.said(order.IntentYes, order.IntentEarlier):
		st.emit(order.Event{Kind: order.EventAdopted})
		st.readmit()
	case st.said(order.IntentNo, order.IntentNewOrder, order.IntentStartOver, order.IntentCancel, order.IntentEdit, order.IntentClarify, order.IntentOffMenu, order.IntentUsual):
		st.note(order.EventPassed)
	}
}

// readmit puts an earlier cart through the guard, as the menu may have changed.
func (st *step) readmit() {
	var edits []order.Edit
	for _, line := range st.Earlier.Lines {
		edits = append(edits, order.Edit{Lines: []order.Line{line}})
	}
	st.applyEdits(edits)
}

// wish starts a change to the caller's earlier order, if the agent may make one.
func (st *step) wish(kind order.IntentKind) bool {
	e := st.Earlier
	switch {
	case e.Late(st.in.At):
		return st.toStaff(order.HandoffLate)
	case e.Stage != order.StagePlaced && e.Stage != order.StagePending:
		st.refuse(order.Refusal{Reason: order.RefusedStarted})
		return st.toStaff(order.HandoffOrder)
	case slices.ContainsFunc(e.Lines, st.offMenu):
		return st.toStaff(order.HandoffOrder)
	}
	st.emit(order.Event{Kind: order.EventClaimed, Wish: kind})
	st.forget(order.IntentCancel)
	st.forget(order.IntentNotInCart)                   // it is in the earlier order, perhaps
	if !e.Name.IsZero() && st.Name.Ref == e.Name.Ref { // they gave it earlier in the call
		return st.adoptOrder(kind)
	}
	return st.said(order.IntentName) && st.checkClaim()
}

// toStaff hands over a matter that the agent cannot settle, and drops it if nobody is there.
func (st *step) toStaff(why order.HandoffReason) bool {
	st.note(order.EventPassed)
	st.forget(order.IntentEdit) // what was meant for the earlier order does not begin another
	st.forget(order.IntentClarify)
	return st.handOff(why)
}

func (st *step) offMenu(line order.Line) bool {
	if _, refused := st.guard.refusesLine(line); refused {
		return true
	}
	_, refusals := st.guard.admitModifiers(line)
	return len(refusals) > 0
}

func (st *step) number() int {
	for _, intent := range st.in.Intents {
		if intent.Number > 0 {
			return intent.Number
		}
	}
	return 0
}

func (st *step) checkClaim() bool {
	defer st.forget(order.IntentName) // it is the earlier order's, not this one's
	c := st.claim
	switch {
	case st.said(order.IntentNo, order.IntentNewOrder) && !st.said(order.IntentName, order.IntentStatus):
		st.note(order.EventPassed)
		return false
	case c.wish == order.IntentStatus && c.number == 0:
		if n := st.number(); n > 0 {
			st.emit(order.Event{Kind: order.EventClaimed, Wish: c.wish, Number: n})
		}
		return false
	case !st.said(order.IntentName):
		return false
	case c.wish == order.IntentStatus && st.in.Earlier != nil:
		st.note(order.EventPassed)
		return st.tell(*st.in.Earlier)
	case c.wish != order.IntentStatus && st.gaveName(st.Earlier.Name):
		return st.adoptOrder(c.wish)
	}
	st.refuse(order.Refusal{Reason: order.RefusedNoOrder})
	st.note(order.EventDisowned)
	return st.claim.failed >= maxClaims && st.toStaff(order.HandoffOrder)
}

func (st *step) gaveName(name order.Private) bool {
	return slices.ContainsFunc(st.in.Intents, func(i order.Intent) bool { return i.Kind == order.IntentName && i.Words.Ref == name.Ref })
}

// tell says how an order stands. One that is late goes to a person.
func (st *step) tell(e order.Earlier) bool {
	st.emit(order.Event{Kind: order.EventTold, Earlier: &order.Earlier{Stage: e.Stage, Number: e.Number, ReadyAt: e.ReadyAt, PayBy: e.PayBy, Plan: order.Plan{Way: e.Plan.Way, At: e.Plan.At}}})
	return e.Late(st.in.At) && st.toStaff(order.HandoffLate)
}

// adoptOrder makes the earlier order this call's own. What the caller has
// named on this call so far is added to it, to be read back.
func (st *step) adoptOrder(wish order.IntentKind) bool {
	added := st.Cart.Lines()
	earlier := st.Apply(order.Event{Kind: order.EventAdopted})
	st.emit(order.Event{Kind: order.EventAdopted, Digest: st.content(earlier)})
	switch {
	case wish == order.IntentCancel:
		st.ask(order.Question{Kind: order.AskCancel})
	case len(added) == 0 && len(st.doubts) == 0 && st.Stands(st.State) && !st.Plan.Untimed && !st.said(changes...):
		st.ask(order.Question{Kind: order.AskChange})
	default:
		for _, line := range added {
			st.applyEdits([]order.Edit{{Lines: []order.Line{line}}})
		}
		return false
	}
	return true
}

// adopt continues Earlier under its own order id.
func (s *State) adopt(content string) {
	e, stated := s.Earlier, s.Allergies
	s.OrderID, s.greeted, s.claim, s.Allergies = e.OrderID, false, claim{}, e.Allergies
	if !e.Name.IsZero() {
		s.Name = e.Name
	}
	said := s.Plan
	s.Plan, s.planChange = e.Plan, nil
	if e.Stage != order.StageCart {
		s.Cart, s.Focus, s.undo, s.Phone, s.finished = nil, nil, nil, e.Phone, true
		for _, line := range e.Lines {
			s.lastLine++
			s.Cart = append(s.Cart, order.Entry{ID: s.lastLine, Line: line})
		}
		outcome := order.Outcome{Status: order.OutcomePlaced, Number: e.Number, ReadyAt: e.ReadyAt, PayBy: e.PayBy}
		if e.Stage == order.StagePending {
			outcome.Status = order.OutcomePending
		}
		s.Placed = &Placed{e.Revision, outcome, content, s.Cart, s.Name, s.Phone, s.Allergies, s.Plan, e.Bill}
	}
	if content != "" || e.Stage == order.StageCart { // an allergy or a plan stated on this call is a change to the order
		s.Allergies = slices.Concat(s.Allergies, stated)
		s.Plan = amend(s.Plan, said)
	}
}

// amend returns an earlier plan, with whatever this call has said in its place.
func amend(earlier, said order.Plan) order.Plan {
	if said.Street.IsZero() && said.Postcode.IsZero() {
		said.Street, said.Postcode, said.Checked, said.SavedAddress = earlier.Street, earlier.Postcode, earlier.Checked, earlier.SavedAddress
	}
	said.SavedNote = earlier.SavedNote
	said.Way, said.At, said.Texts = cmp.Or(said.Way, earlier.Way), cmp.Or(said.At, earlier.At), cmp.Or(said.Texts, earlier.Texts)
	return said
}

// repeats reports whether the cart is so like the caller's unfinished order
// that they may be ordering it again by mistake: half the items of either, or
// more, are in the other.
func (st *step) repeats() bool {
	if st.Earlier == nil || st.Earlier.Stage == order.StageCart || st.Placed != nil {
		return false
	}
	now, before := items(st.Cart.Lines()), items(st.Earlier.Lines)
	shared := 0
	for _, sku := range now {
		if slices.Contains(before, sku) {
			shared++
		}
	}
	return shared > 0 && 2*shared >= min(len(now), len(before))
}

func items(lines []order.Line) (skus []string) {
	for _, l := range lines {
		if !slices.Contains(skus, l.SKU) {
			skus = append(skus, l.SKU)
		}
	}
	return skus
}
