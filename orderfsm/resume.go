package orderfsm

import "voiced/order"

// Resumable reports whether the caller may still be on the line. A stream that
// broke looks like a hang-up until the carrier asks what to do next.
func (s State) Resumable() bool {
	return s.Ending == "" || s.Ending == order.EndHangup || s.Ending == order.EndFault && s.Handoff != order.HandoffUncertain
}

// resume goes on with a call on a new stream. Nothing that was said on the old
// one counts as heard.
func (st *step) resume() {
	st.note(order.EventResumed)
	st.takeTerms()
	if asked := st.before.Asked; asked.Kind == order.AskCancel || asked.Kind == order.AskChange {
		st.ask(asked)
		return
	}
	st.askNext()
}

// comeBack takes the caller back from a transfer that nobody answered.
func (st *step) comeBack() {
	st.note(order.EventReturned)
	st.ask(order.Question{Kind: order.AskLeaveMessage})
}

// messageTurn takes a message for the staff, and a number to answer it on.
func (st *step) messageTurn() {
	switch asked := st.before.Asked.Kind; {
	case asked == order.AskLeaveMessage && st.said(order.IntentYes):
		st.note(order.EventDictating)
	case asked == order.AskLeaveMessage && st.said(order.IntentNo):
		st.note(order.EventPassed)
	}
	for _, intent := range st.in.Intents {
		if intent.Kind == order.IntentMessage && st.dictating {
			st.emit(order.Event{Kind: order.EventMessage, Words: intent.Words})
		}
	}
}
