package orderfsm

import "voiced/order"

// BeforeTurn returns the state that the last turn began in, if an input may
// still replace that turn. One that reached the kitchen, the staff or an
// earlier order stands, and so does one that ended the call.
func (s State) BeforeTurn() (State, bool) {
	if s.prior == nil {
		return s, false
	}
	return *s.prior, true
}

func (s State) trackPrior(kind order.EventKind) State {
	switch kind {
	case order.EventSpoke:
		before := s
		before.prior = nil
		s.prior = &before
	case order.EventRetracted:
		s, _ = s.BeforeTurn()
	case order.EventConfirmed, order.EventWithdrawn, order.EventHandedOff, order.EventEnded, order.EventMessage,
		order.EventAdopted, order.EventDisowned, order.EventSilent, order.EventResumed, order.EventReturned:
		s.prior = nil
	}
	return s
}
