package orderfsm

import (
	"slices"

	"voiced/order"
)

// usual returns the edits for "the usual": one for each line of the caller's
// last order, so that what is gone is refused and the rest is kept.
func (st *step) usual() (edits []order.Edit) {
	at := slices.IndexFunc(st.in.Intents, func(i order.Intent) bool { return i.Kind == order.IntentUsual })
	if at < 0 {
		return nil
	}
	for _, line := range st.in.Intents[at].Lines {
		edits = append(edits, order.Edit{Lines: []order.Line{line}})
	}
	if len(edits) == 0 {
		st.refuse(order.Refusal{Reason: order.RefusedNoUsual})
	}
	return edits
}
