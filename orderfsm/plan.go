package orderfsm

import (
	"slices"

	"voiced/order"
)

// takeTerms notes the branch's rules, if the input brings new ones.
func (st *step) takeTerms() {
	if st.in.Terms != nil {
		st.emit(order.Event{Kind: order.EventTerms, Terms: st.in.Terms})
	}
}

// planTurn applies what the turn says of handover, time, the note and texts. It
// comes before the cart, because the order's time decides what is served.
func (st *step) planTurn() {
	st.undoPlan()
	plan := st.Plan
	if st.said(order.IntentStartOver) {
		plan.Note, plan.SavedNote = order.Private{}, order.Private{}
	}
	answered := st.answerPlan(&plan)
	for _, intent := range st.in.Intents {
		switch intent.Kind {
		case order.IntentPickup:
			plan.Way = order.WayPickup
		case order.IntentDelivery, order.IntentAddress, order.IntentPostcode, order.IntentSameAddress, order.IntentOtherAddress:
			st.deliver(&plan, intent)
		case order.IntentTime:
			if day := intent.When.Day; intent.When == (order.When{Day: day}) {
				plan.Untimed, plan.Day, plan.Offer = true, day, order.Slot{}
			}
		case order.IntentOtherTime:
			plan.Untimed, plan.Offer = true, order.Slot{}
		case order.IntentNote:
			plan.Note = intent.Words
		case order.IntentNoNote:
			plan.Note, plan.SavedNote = order.Private{}, order.Private{}
		case order.IntentTexts:
			if st.Terms.CanText {
				plan.Texts = order.ConsentGiven
			} else {
				st.refuse(order.Refusal{Reason: order.RefusedNoTexts})
			}
		case order.IntentNoTexts:
			plan.Texts = order.ConsentRefused
		default:
			continue
		}
		answered = answered || !st.did(order.EventRefused)
	}
	if st.in.Slot != nil {
		st.takeSlot(&plan, *st.in.Slot)
	}
	if answered || plan != st.Plan {
		st.emit(order.Event{Kind: order.EventPlanned, Plan: &plan})
	}
}

// answerPlan takes a yes or no to a question about the plan, and reports whether there was one.
func (st *step) answerPlan(plan *order.Plan) bool {
	yes, no := st.said(order.IntentYes), st.said(order.IntentNo)
	switch asked := st.before.Asked; {
	case asked.Kind == order.AskTexts && !yes && st.said(order.IntentNo, order.IntentDone):
		plan.Texts = order.ConsentRefused
	case asked.Kind == order.AskLater && !yes && st.needsTime() && len(st.Cart) == 0 && st.said(order.IntentAsk, order.IntentDone):
		plan.Offer, plan.Untimed = order.Slot{}, true // they rang for something else, and are not pressed
	case yes == no:
		return false
	case asked.Kind == order.AskTexts:
		plan.Texts = order.ConsentGiven
	case asked.Kind == order.AskAddressRight && yes:
		plan.Checked = true
	case asked.Kind == order.AskAddressRight:
		forgetAddress(plan)
	case asked.Kind == order.AskAddress && no && plan.Lacks != "": // some houses have a name and no number
		plan.Lacks = ""
	case asked.Kind == order.AskAddress && no && plan.Street.IsZero() && st.Placed == nil: // they have none to give
		forgetAddress(plan)
		plan.Way = ""
	case asked.Kind == order.AskAddress && yes: // to "is there another address?"
	case asked.Kind == order.AskPickup && yes:
		plan.Way = order.WayPickup
	case asked.Kind == order.AskPickup && st.Shortfall(st.before) > 0:
		st.note(order.EventReopened)
		return false
	case asked.Kind == order.AskPickup && st.before.Terms.Delivers:
		forgetAddress(plan)
	case asked.Kind == order.AskLater && yes:
		settleTime(plan, asked.At)
	case asked.Kind == order.AskLater:
		plan.Offer, plan.Untimed = order.Slot{}, plan.Offer.Miss != order.RefusedNoLater
	case asked.Kind == order.AskTime && no && !st.needsTime():
		settleTime(plan, plan.At)
	default:
		return false
	}
	return true
}

// planChange is the last change of the handover or a note, while an undo would mean it.
type planChange struct {
	was  order.Plan
	turn int
	// cartToo is true if the same turn changed the cart.
	cartToo bool
}

// undoPlan takes back that change, if the turn asks.
func (st *step) undoPlan() {
	change := st.planChange
	if !st.said(order.IntentUndo) || st.said(order.IntentPickup, order.IntentDelivery, order.IntentAddress, order.IntentTime, order.IntentNote) {
		return
	}
	if p := st.Placed; p != nil && len(st.undo) == 0 && st.Plan != p.plan { // however many turns it took
		change = &planChange{was: p.plan}
	} else if change == nil {
		return
	}
	plan := change.was
	st.emit(order.Event{Kind: order.EventPlanned, Plan: &plan, Wish: order.IntentUndo})
	if !change.cartToo {
		st.forget(order.IntentUndo)
	}
}

func (s *State) planned(e order.Event) {
	switch old := s.Plan; {
	case e.Wish == order.IntentUndo:
		s.planChange = nil
	case e.Plan.Texts != old.Texts: // which no undo of something else may take back
		s.planChange = nil
	case !slices.Equal(planParts(*e.Plan), planParts(old)):
		s.planChange = &planChange{was: old, turn: s.turns}
	}
	s.Plan, s.stalls = *e.Plan, 0
}

// withCart is what remains of a change to the plan when a turn changes the cart.
func (c *planChange) withCart(turn int) *planChange {
	if c == nil || c.turn != turn {
		return nil
	}
	return &planChange{c.was, turn, true}
}

// urgentQuestion is one that the caller's own last words on the plan have raised.
func (s State) urgentQuestion() (order.Question, bool) {
	plan, kind := s.Plan, order.AskAddressRight
	switch {
	case plan.Offer.Miss != "":
		return order.Question{Kind: order.AskLater, At: plan.Offer.At}, true
	case plan.Untimed && (len(s.Cart) > 0 || !s.needsTime() || plan.Day != ""):
		kind = order.AskTime
	case s.needsTime() && !plan.Untimed:
		return order.Question{Kind: order.AskLater, At: s.Terms.Opens}, true
	case !plan.Delivery() || plan.Checked || plan.Street.IsZero() && plan.Postcode.IsZero():
		return order.Question{}, false
	case !plan.Postcode.IsZero() && s.Terms.Zone == nil:
		kind = order.AskPickup
	case plan.Street.IsZero() || plan.Lacks != "":
		kind = order.AskAddress
	case plan.Postcode.IsZero():
		kind = order.AskPostcode
	}
	return order.Question{Kind: kind}, true
}

// handoverQuestion is what a finished cart still needs before it can be handed over, if anything.
func (m *Machine) handoverQuestion(s State) order.QuestionKind {
	switch {
	case s.Plan.Way == "" && s.Terms.Delivers && s.Placed == nil:
		return order.AskHandover
	case !s.Plan.Delivery():
		return ""
	case !s.Terms.Delivers:
		return order.AskPickup
	case s.Plan.Street.IsZero():
		return order.AskAddress
	case s.Terms.Zone == nil || m.Shortfall(s) > 0:
		return order.AskPickup
	}
	return ""
}

// asksTexts reports whether the caller has yet to say if they may be texted.
func (m *Machine) asksTexts(s State) bool {
	return s.Plan.Texts == "" && s.Terms.CanText && (s.Placed == nil || m.PaysByLink(s))
}

// planOpen reports whether anything in the plan stands in the way of a yes.
func (m *Machine) planOpen(s State) bool {
	_, urgent := s.urgentQuestion()
	return urgent || m.handoverQuestion(s) != "" || m.asksTexts(s) || m.lacksLink(s)
}

func (s State) handover() order.Handover {
	h := order.Handover{Delivery: s.Plan.Delivery(), At: s.Plan.At}
	if h.Delivery {
		h.Address = s.Terms.Address
	}
	return h
}
