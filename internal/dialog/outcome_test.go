package dialog_test

import (
	"context"
	"strings"
	"testing"

	"voiced/internal/dialog"
	"voiced/internal/eval"
	"voiced/menu"
	"voiced/order"
)

// decidingKitchen gives its outcomes in turn, and then takes every order.
type decidingKitchen struct {
	*eval.Rehearsal
	outcomes []order.Outcome
}

func (k *decidingKitchen) Place(ctx context.Context, p order.Placement, records func(order.Outcome) []order.Record) (order.Outcome, error) {
	if len(k.outcomes) == 0 {
		return k.Rehearsal.Place(ctx, p, records)
	}
	o := k.outcomes[0]
	k.outcomes = k.outcomes[1:]
	return o, k.Append(ctx, records(o)...)
}

func converse(t *testing.T, a *dialog.Agent, turns string, outcomes ...order.Outcome) *eval.Rehearsal {
	t.Helper()
	call := &eval.Rehearsal{}
	cfg := configOf(call)
	cfg.Agent, cfg.Ledger = a, &decidingKitchen{call, outcomes}
	call.Dialog = dialog.New(cfg)
	if err := call.Listen(call.Greet(t.Context())); err != nil {
		t.Fatal(err)
	}
	for turn := range strings.SplitSeq(turns, "|") {
		if err := call.Say(t.Context(), turn); err != nil {
			t.Fatal(err)
		}
	}
	return call
}

func TestShortStock(t *testing.T) {
	short := func(r order.Refusal) order.Outcome {
		r.Reason = order.RefusedSoldOut
		return order.Outcome{Status: order.OutcomeRefused, Refusal: r}
	}
	const finish = "|that's all|Dana|yes"
	for _, c := range []struct {
		turns       string
		outcomes    []order.Outcome
		reply, cart string
		placed      bool
	}{
		{"five BLTs" + finish, []order.Outcome{short(order.Refusal{SKU: "BLT", Left: 2})},
			"Sorry, we have only two BLTs left, so I haven't placed the order. Here's your order.", "2 BLT", false},
		{"five BLTs" + finish + "|yes", []order.Outcome{short(order.Refusal{SKU: "BLT", Left: 2})},
			"Your order is placed.", "2 BLT", true},
		{"a BLT|two BLTs with no tomato|a BLT with no mayo" + finish, []order.Outcome{short(order.Refusal{SKU: "BLT", Left: 2})},
			"Sorry, we have only two BLTs left", "1 BLT + 1 BLT (no tomato)", false},
		{"a BLT" + finish, []order.Outcome{short(order.Refusal{SKU: "BLT"})},
			"Sorry, we've just sold out of the BLT, so I haven't placed the order. What would you like to order?", "nothing", false},
		{"two small pizzas with ham" + finish, []order.Outcome{short(order.Refusal{SKU: "PIZZA", Option: "ham", Left: 1})},
			"Sorry, we have only one portion of ham left, so I haven't placed the order.", "2 PIZZA (pizza_small)", false},
		{"a BLT" + finish + "|make it five BLTs|yes", []order.Outcome{{Status: order.OutcomePlaced, Number: 1}, short(order.Refusal{SKU: "BLT", Left: 2})},
			"Sorry, we have only two BLTs left. I haven't made that change.", "1 BLT", true},
	} {
		call := converse(t, agent, c.turns, c.outcomes...)
		state := call.State()
		if cart := eval.Describe(state.Cart.Lines()); !strings.HasPrefix(call.Reply.Text(), c.reply) || cart != c.cart || (state.Placed != nil) != c.placed {
			t.Errorf("%s: the reply is %q, the cart %s, placed %t", c.turns, call.Reply.Text(), cart, state.Placed != nil)
		}
	}
}

func TestScreenShowsAWaitForApproval(t *testing.T) {
	const turns = "a BLT|that's all|Dana|yes"
	pending := order.Outcome{Status: order.OutcomePending, Number: 4}
	if cart := converse(t, agent, turns, pending).Reply.Cart; !cart.Pending || cart.Number != 0 {
		t.Errorf("the cart that waits is %+v", cart)
	}
	if cart := converse(t, agent, turns+"|and a cheeseburger", pending).Reply.Cart; cart.Pending {
		t.Errorf("the changed cart is %+v", cart)
	}
}

func TestAsksOnlyForTheChoicesStillMissing(t *testing.T) {
	m, err := menu.Parse([]byte(`{"items": [{"sku": "S", "name": "sundae", "base_price": 5, "modifier_groups": ["scoops"]}],
		"modifier_groups": [{"id": "scoops", "min": 3, "options": [{"id": "v", "name": "vanilla"}, {"id": "m", "name": "mint"}, {"id": "p", "name": "peach"}]}]}`))
	if err != nil {
		t.Fatal(err)
	}
	for turns, want := range map[string]string{
		"a sundae":              "Which three scoops for the sundae:",
		"a sundae|vanilla":      "Which two more of the scoops for the sundae:",
		"a sundae|vanilla|mint": "And one more of the scoops for the sundae:",
	} {
		if got := converse(t, dialog.NewAgent(m), turns).Reply.Text(); !strings.Contains(got, want) {
			t.Errorf("%s: %q", turns, got)
		}
	}
}
