package dialog

import (
	"errors"

	"voiced/order"
	"voiced/orderfsm"
)

// ErrOver is for a call that was ended on purpose, and so has nothing to go on with.
var ErrOver = errors.New("the call is over")

// Resume rebuilds a call from its log, ready to Greet. It folds the events and
// decides nothing again, so no model is asked, and a call that began under an
// older version of the machine can finish. cfg.Agent must be for the menu that
// the call began with.
func Resume(cfg Config, records []order.Record) (*Dialog, error) {
	at := position{state: Fold(records), refs: map[string]string{}}
	for _, r := range records {
		at.seq = r.Seq
		for _, p := range r.Private {
			at.refs[p.Text] = p.Ref
		}
	}
	if !at.state.Resumable() && at.state.Ending != order.EndHandoff {
		return nil, ErrOver
	}
	d := New(cfg)
	d.at.Store(&at)
	return d, nil
}

// Fold returns the state that a call's log leads to.
func Fold(records []order.Record) orderfsm.State {
	var state orderfsm.State
	for _, r := range records {
		for _, e := range r.Events {
			state = state.Apply(e)
		}
	}
	return state
}
