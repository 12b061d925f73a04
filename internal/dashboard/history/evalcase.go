package history

import (
	"encoding/json"
	"net/http"

	"voiced/internal/dashboard/web"
	"voiced/order"
	"voiced/orderfsm"
)

// savedCase is an eval.Case, with only the fields that a call fills.
type savedCase struct {
	ID     string      `json:"id"`
	Note   string      `json:"note"`
	Turns  []savedTurn `json:"turns"`
	Expect struct {
		Lines   []order.Line `json:"lines"`
		Total   string       `json:"total"`
		Placed  bool         `json:"placed"`
		Handoff bool         `json:"handoff"`
	} `json:"expect"`
}

type savedTurn struct {
	Text string `json:"text"`
}

// unrehearsed are what a rehearsal, at an open branch with everything in stock, does not meet.
var unrehearsed = map[order.RefusalReason]bool{
	order.RefusedSoldOut: true, order.RefusedClosed: true, order.RefusedNotHeard: true, order.RefusedUnstaffed: true,
	order.RefusedStarted: true, order.RefusedElsewhere: true,
}

func (a area) asCase(w http.ResponseWriter, r *web.Request, _ web.None) error {
	call, records, m, err := a.log(r)
	if err != nil {
		return err
	}
	c := savedCase{ID: call.ID}
	var state orderfsm.State
	differs := false
	for _, record := range records {
		in := record.Input
		// A rehearsal has caller ID, so it does not ask for the number.
		askedPhone := state.Asked.Kind == order.AskPhone && state.Phone.IsZero()
		for _, e := range record.Events {
			state = state.Apply(e)
			differs = differs || unrehearsed[e.Refusal.Reason] || unrehearsed[e.Outcome.Refusal.Reason]
		}
		differs = differs || in.Earlier != nil || in.Terms != nil || in.Model.Name != ""
		switch {
		case in.Kind != order.InputTurn:
		case erased(in.Words):
			return web.Fail(http.StatusConflict, "this call's words have been erased")
		case askedPhone && onlyPhone(in.Intents):
		case in.Replaces && len(c.Turns) > 0:
			c.Turns[len(c.Turns)-1].Text = in.Words.Text
		default:
			c.Turns = append(c.Turns, savedTurn{in.Words.Text})
		}
	}
	if len(c.Turns) == 0 {
		return web.Fail(http.StatusConflict, "the caller said nothing")
	}
	c.Note = "expect is what the agent did: change it to what the caller wanted."
	if differs {
		c.Note += " The call depended on stock, hours, timing, an earlier order or a language model, so a rehearsal may go another way."
	}
	c.Expect.Lines = order.Merge(m, state.Cart.Lines())
	c.Expect.Total = m.Currency.Format(order.Total(m, c.Expect.Lines))
	c.Expect.Placed = state.Placed != nil
	c.Expect.Handoff = state.Handoff != "" && state.Handoff != order.HandoffTaken

	w.Header().Set("Content-Disposition", `attachment; filename="call-`+r.Branch.Local(call.StartedAt).Format("2006-01-02-150405")+`.jsonl"`)
	_ = json.NewEncoder(w).Encode(c) // It fails only if the client has gone.
	return nil
}

func onlyPhone(intents []order.Intent) bool {
	return len(intents) == 1 && (intents[0].Kind == order.IntentPhone || intents[0].Kind == order.IntentBadPhone)
}
