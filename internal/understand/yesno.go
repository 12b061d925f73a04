package understand

import (
	"reflect"
	"slices"

	"voiced/order"
)

// settledByHandover reports a turn whose yes or no must not count, since it
// carries the answer itself ("no, 14 Elm Street") or changes what was read back.
func (r *reader) settledByHandover() bool {
	return some(r.found, func(i order.Intent) bool {
		no := r.said(cueNo, cueDeny) && !r.affirmedAfterNo()
		switch i.Kind {
		case order.IntentAddress, order.IntentSameAddress:
			return !r.asked(order.AskTexts)
		case order.IntentPostcode: // "Yes, and the zip is…" agrees to the street.
			return no || r.asked(order.AskConfirm)
		case order.IntentTime:
			return r.asked(order.AskLater) || r.asked(order.AskConfirm) && (no || !i.When.Now)
		case order.IntentPickup, order.IntentDelivery:
			return r.asked(order.AskPickup, order.AskHandover) || no && r.asked(order.AskConfirm, order.AskAddressRight)
		case order.IntentTexts, order.IntentNoTexts, order.IntentWait:
			return r.asked(order.AskTexts)
		case order.IntentNote, order.IntentNoNote, order.IntentUsual:
			return r.asked(order.AskConfirm)
		}
		return i.Kind == order.IntentNo || i.Kind == order.IntentYes
	})
}

// takeIdiom takes out a yes or a no that is one only in answer to an offer: "go on then", "I'm good".
func (h *handover) takeIdiom() {
	if len(h.taken) > 0 || !h.upselling && !h.asked(order.AskTexts, order.AskPickup, order.AskLater) {
		return
	}
	for _, p := range h.phrases.of("offer") {
		// "Yes, I'm good with that" accepts.
		if p.detail == "yes" || !some(cues.all(h.tokens[:p.from]), func(c hit) bool { return cue(c.kind) == cueYes }) {
			h.take(p.span, order.Intent{Kind: order.IntentKind(p.detail)})
			return
		}
	}
}

// plainAnswer is the yes or no to a question that places no order, and so may stand beside other intents.
func (r *reader) plainAnswer(yes, no bool) (order.IntentKind, bool) {
	switch {
	case r.said(cueWait) && !r.answeredAfter(cueWait) && !r.said(cueNo), r.said(cueRepeat):
		return "", false
	case !no && r.asked(order.AskPickup) && (len(r.edits) > 0 || r.said(cueUndo)): // "Okay, add a brownie" is to reach the minimum.
		return "", false
	case no && r.said(cueAffirm) && r.asked(order.AskAddressRight) && lastOf(r.acts) == cueAffirm: // "No, that's right."
		return order.IntentYes, true
	case no, !yes && r.said(cueDone) && r.asked(order.AskTexts), !yes && r.negated && len(r.edits) == 0:
		return order.IntentNo, true
	}
	return order.IntentYes, yes && !r.demurs() && !r.trailsOff() && (!r.said(cueHedge) || !r.asked(order.AskTexts, order.AskAddressRight))
}

// answerToUpsell turns the answer to "this one?", as which an upsell is read, into a yes, a no or an edit.
func answerToUpsell(intents []order.Intent, offer order.Edit) []order.Intent {
	for i, intent := range intents {
		switch {
		case intent.Kind != order.IntentPick:
		case reflect.DeepEqual(intent.Edit, offer):
			intents[i] = order.Intent{Kind: order.IntentYes}
		default:
			intents[i].Kind = order.IntentEdit
		}
	}
	if len(intents) == 1 && intents[0].Kind == order.IntentDone { // "That's all."
		return slices.Insert(intents, 0, order.Intent{Kind: order.IntentNo})
	}
	return intents
}
