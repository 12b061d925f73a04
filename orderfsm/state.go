package orderfsm

import (
	"slices"

	"voiced/order"
)

// State is a call so far: the fold of its events, from the zero State.
type State struct {
	OrderID string
	Cart    order.Cart
	// Focus is the lines that the last turn with an edit touched.
	Focus []order.LineID
	// Mentioned is the SKUs that the caller last asked about, until the next edit.
	Mentioned   []string
	Name, Phone order.Private
	Allergies   []order.Allergy
	Plan        order.Plan
	// Terms are the branch's, as the last input that had any gave them.
	Terms order.Terms
	// Earlier is what the caller's last call left behind, or nil.
	Earlier *order.Earlier

	Asked order.Question
	// Held is true while the agent waits for a caller who said "hold on".
	Held bool
	// Digest is that of the last read-back.
	Digest string

	// Placed is the revision that the kitchen has, or nil.
	Placed *Placed
	// Handoff is why a person was wanted, if one was.
	Handoff order.HandoffReason
	// Ending is empty while the call goes on.
	Ending order.Ending

	// prior is the state before the last turn, while that turn can be taken back.
	prior *State

	lastLine   order.LineID
	undo       []order.Cart
	planChange *planChange
	bill       *order.Bill // of the last yes, if it had charges
	doubts     []doubt
	claim      claim
	greeted    bool // the caller was told of Earlier, and has not said what they want of it
	dictating  bool // a message is being taken
	messaged   bool // one has been, and needs a number
	finished   bool // the caller has said "that's all"
	upsold     bool // the call has had its offer, or is past having one
	reminded   bool
	placing    bool // the kitchen's answer is awaited
	turns      int
	stalls     int
	silences   int
}

// Placed is an order that the kitchen has taken.
type Placed struct {
	Revision int
	// Outcome's status is placed, or pending.
	Outcome order.Outcome

	content     string
	cart        order.Cart
	name, phone order.Private
	allergies   []order.Allergy
	plan        order.Plan
	bill        *order.Bill
}

// Apply returns the state after one event. It changes nothing that s refers to.
func (s State) Apply(e order.Event) State {
	s = s.trackPrior(e.Kind)
	switch e.Kind {
	case order.EventStarted:
		s.OrderID, s.Phone, s.Earlier, s.greeted = e.OrderID, e.Words, e.Earlier, e.Earlier != nil
	case order.EventResumed, order.EventReturned:
		s.Ending, s.Held, s.silences, s.stalls = "", false, 0, 0
	case order.EventClaimed:
		s.claim.wish, s.claim.number, s.greeted, s.stalls = e.Wish, e.Number, false, 0
	case order.EventDisowned:
		s.claim.number = 0
		s.claim.failed++
	case order.EventPassed:
		s.claim, s.greeted, s.stalls = claim{failed: s.claim.failed}, false, 0
	case order.EventAdopted:
		s.adopt(e.Digest)
	case order.EventDictating:
		s.dictating = true
	case order.EventMessage:
		s.dictating, s.messaged, s.stalls = false, true, 0
	case order.EventSpoke:
		s.turns++
		s.silences, s.Held = 0, false
	case order.EventCheckpoint:
		s.undo = append(slices.Clone(s.undo[max(0, len(s.undo)-maxUndo+1):]), s.Cart)
		s.Focus, s.Mentioned, s.planChange = nil, nil, s.planChange.withCart(s.turns)
	case order.EventEdited:
		s.edit(e)
	case order.EventUndone:
		if last := len(s.undo) - 1; last >= 0 {
			s.restore(s.undo[last])
			s.undo = s.undo[:last]
		}
	case order.EventCleared:
		s.restore(nil)
	case order.EventReverted:
		if p := s.Placed; p != nil {
			s.restore(p.cart)
			s.Name, s.Phone, s.Allergies, s.Plan, s.planChange = p.name, p.phone, p.allergies, p.plan, nil
		}
	case order.EventDoubted:
		s.doubts, s.stalls = append(slices.Clip(s.doubts), doubt{e.Readings, e.Target != 0}), 0
	case order.EventSettled:
		s.doubts, s.stalls = s.doubts[min(1, len(s.doubts)):], 0
	case order.EventFinished:
		s.finished, s.upsold, s.stalls = true, true, 0
	case order.EventReopened:
		s.finished, s.stalls = false, 0
	case order.EventTerms:
		s.Terms = *e.Terms
	case order.EventPlanned:
		s.planned(e)
	case order.EventNamed:
		s.Name, s.stalls = e.Words, 0
	case order.EventPhoned:
		s.Phone, s.stalls = e.Words, 0
	case order.EventAllergy:
		s.Allergies = append(slices.Clip(s.Allergies), order.Allergy{Words: e.Words, Allergen: e.Allergen})
	case order.EventInquired:
		if len(e.Inquiry.SKUs) > 0 {
			s.Mentioned = e.Inquiry.SKUs
		}
	case order.EventWaited:
		s.Held = true
	case order.EventReminded:
		s.reminded = true
	case order.EventSilent:
		s.silences++
		s.Held = false
	case order.EventStalled:
		s.stalls++
	case order.EventAsked:
		s.asked(e.Question)
	case order.EventReadBack:
		s.Digest = e.Digest
	case order.EventConfirmed, order.EventWithdrawn:
		s.placing, s.bill = true, e.Bill
	case order.EventDecided:
		s.decided(e.Outcome, e.Digest)
	case order.EventHandedOff:
		s.Handoff = e.Reason
	case order.EventEnded:
		s.Ending = e.Ending
	}
	return s
}

func (s *State) edit(e order.Event) {
	from, to := len(s.Cart), len(s.Cart)
	if i := s.Cart.Index(e.Target); i >= 0 {
		from, to = i, i+1
	}
	s.Cart = slices.Concat(s.Cart[:from], e.Entries, s.Cart[to:])
	for _, entry := range e.Entries {
		s.lastLine = max(s.lastLine, entry.ID)
		s.Focus = append(slices.Clip(s.Focus), entry.ID)
	}
	// A reading of the old line would undo this edit.
	s.doubts = slices.DeleteFunc(slices.Clone(s.doubts), func(d doubt) bool {
		return e.Target != 0 && slices.ContainsFunc(d.readings, func(r order.Edit) bool { return r.Target == e.Target })
	})
	s.stalls = 0
}

func (s *State) restore(cart order.Cart) {
	s.Cart, s.Focus, s.doubts, s.stalls = cart, nil, nil, 0
}

func (s *State) asked(q order.Question) {
	if q.Kind == order.AskOrder {
		s.finished = false
	}
	s.Asked, s.upsold = q, s.upsold || q.Kind == order.AskUpsell
}

func (s *State) decided(o order.Outcome, content string) {
	s.placing = false
	switch o.Status {
	case order.OutcomePlaced, order.OutcomePending:
		s.Placed = &Placed{s.nextRevision(), o, content, s.Cart, s.Name, s.Phone, s.Allergies, s.Plan, s.bill}
		s.undo, s.planChange, s.reminded, s.stalls = nil, nil, false, 0
	case order.OutcomeCancelled:
		s.Placed, s.Cart = nil, nil
	}
}

func (s State) nextRevision() int {
	if s.Placed == nil {
		return 1
	}
	return s.Placed.Revision + 1
}
