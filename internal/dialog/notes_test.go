package dialog_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"voiced/internal/dialog"
	"voiced/internal/eval"
	"voiced/menu"
	"voiced/order"
)

func curryHouse(t *testing.T, rules string) *dialog.Agent {
	t.Helper()
	m, err := menu.Parse([]byte(`{` + rules + `"items": [{"sku": "K", "name": "korma", "base_price": 8, "allergens": []}]}`))
	if err != nil {
		t.Fatal(err)
	}
	return dialog.NewAgent(m)
}

func rehearse(t *testing.T, agent *dialog.Agent, turns ...string) *eval.Rehearsal {
	t.Helper()
	call, err := eval.Begin(t.Context(), agent, "", nil)
	for _, words := range turns {
		if err == nil {
			err = call.Say(t.Context(), words)
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	return call
}

func TestAnAdditionFollowsTheOwnersRule(t *testing.T) {
	for rules, want := range map[string]struct{ reply, ticket string }{
		``: {`we don't have prawns`, "[] 16.00"},
		`"notes": true,`: {
			"Two kormas with added prawns and no onions. Additions may cost extra",
			"[{add prawns (not priced) 0 false true} {no onions 0 true true}] 16.00",
		},
		`"notes": true, "additions": "refuse",`: {"I can't add prawns to the korma", "[{no onions 0 true true}] 16.00"},
		`"notes": true, "additions": "charge", "addition_price": 1.5,`: {
			"Each addition is one dollar", "[{add prawns 0 false true} {no onions 0 true true}] 19.00",
		},
	} {
		agent := curryHouse(t, rules)
		call := rehearse(t, agent, "two kormas with prawns and no onions")
		line := order.Ticket(agent.Menu(), call.State().Cart.Lines())[0]
		if got := fmt.Sprint(line.Details, " ", line.Price); got != want.ticket || !strings.Contains(call.Reply.Text(), want.reply) {
			t.Errorf("with {%s}: %s, %q", rules, got, call.Reply.Text())
		}
	}
}

func TestANoteIsReadBackAndNeedsItsOwnConsent(t *testing.T) {
	agent := curryHouse(t, `"notes": true,`)
	plain := rehearse(t, agent, "a korma", "that's all", "Sam")
	noted := rehearse(t, agent, "a korma", "that's all", "Sam", "yes, but make it mild, with extra cheese")
	if reply := noted.Reply.Text(); noted.State().Placed != nil || noted.State().Digest == plain.State().Digest ||
		!strings.Contains(reply, "One korma, mild, with extra cheese. Additions may cost extra") {
		t.Errorf("got %q", reply)
	}
	if _, complete := noted.State().Cart[0].Allergens(agent.Menu()); complete {
		t.Error("the allergens of an addition are taken as known")
	}
}

func TestTheGuardAdmitsNoFreeText(t *testing.T) {
	proposed := []order.Note{
		"no onions", "for Priya", "no Priya", "call 5550100", "no onions\x1b", "", "no ", "extra chicken", "with prawns", "lamb on the side",
		"hot", "mild", "sauce on the side", "extra ice",
	}
	lines := []order.Line{{SKU: "K", Quantity: 1, Notes: proposed}}
	draft := curryHouse(t, `"notes": true,`).Draft(lines, nil, nil)
	if got := draft.Lines[0].Notes; !slices.Equal(got, []order.Note{"no onions", "mild", "sauce on the side", "extra ice"}) || draft.Refusals == "" {
		t.Errorf("got %q, %q", got, draft.Refusals)
	}
	if draft := curryHouse(t, "").Draft(lines, nil, nil); len(draft.Lines[0].Notes) > 0 {
		t.Errorf("a menu that takes no notes got %q", draft.Lines[0].Notes)
	}
	draft = curryHouse(t, `"notes": true,`).Draft(nil, nil, []string{"a korma, no onions, garlic, ginger, salt, peas, nuts, cream, oil or mint"})
	if len(draft.Lines[0].Notes) != order.MaxNotes || !strings.Contains(draft.Refusals, "left off no mint") {
		t.Errorf("got %q, %q", draft.Lines[0].Notes, draft.Refusals)
	}
}
