package orderfsm_test

import (
	"encoding/json"
	"math/rand/v2"
	"slices"
	"testing"

	"voiced/internal/demo"
	"voiced/menu"
	"voiced/order"
	"voiced/orderfsm"
)

// dice makes inputs that are mostly sensible, and often not.
type dice struct{ *rand.Rand }

func pick[T any](d dice, from ...T) T { return from[d.IntN(len(from))] }

func (d dice) modifiers(groups menu.Groups) (mods []order.Modifier) {
	for _, g := range groups {
		for range pick(d, 0, g.Min, g.Min, g.Min, 2) {
			o := pick(d, g.Options...)
			mods = append(mods, order.Modifier{
				ID: pick(d, o.ID, o.ID, o.ID, o.ID, o.ID, "ham"), Without: d.IntN(9) == 0, Count: pick(d, 0, 0, 0, 0, 2),
				Amount: pick(d, "", "", "", order.Extra), Part: pick(d, "", "", "", "", order.FirstHalf), Modifiers: d.modifiers(o.Groups),
			})
		}
	}
	return mods
}

func (d dice) edit(s orderfsm.State) (e order.Edit) {
	if len(s.Cart) > 0 && d.IntN(2) == 0 {
		e.Target = pick(d, s.Cart...).ID
	}
	for range pick(d, 0, 1, 1, 1, 2) {
		item := demo.Menu().Item(pick(d, "BLT", "COOKIE", "COOKIE", "HAMBURGER", "PIZZA", "TENDERS"))
		e.Lines = append(e.Lines, line(pick(d, 1, 1, 2, 9, 15, 21), item.SKU, d.modifiers(item.Groups)...))
	}
	return e
}

func (d dice) input(c *call) order.Input {
	if c.places() {
		o := order.Outcome{Status: pick(d, order.OutcomePlaced, order.OutcomePlaced, order.OutcomeRefused)}
		if c.effects[0].Placement.Cancel && o.Status == order.OutcomePlaced {
			o.Status = order.OutcomeCancelled
		} else if o.Status == order.OutcomeRefused {
			o.Refusal = order.Refusal{Reason: order.RefusedSoldOut, SKU: c.effects[0].Placement.Lines[0].SKU}
		}
		return order.Input{Kind: order.InputOutcome, Outcome: o}
	}
	in := order.Input{Kind: order.InputTurn, Heard: pick(d, c.Digest, c.Digest, ""), Unstaffed: d.IntN(2) == 0}
	if d.IntN(8) == 0 {
		in.SoldOut = []string{pick(d, "BLT", "bun/sesame_bun", "burger_toppings/lettuce", "combo_side_size/combo_side_regular")}
	}
	for range pick(d, 0, 1, 1, 1, 1, 2, 3) {
		in.Intents = append(in.Intents, pick(d, yes, yes, yes, done, done, name,
			order.Intent{Kind: pick(d, order.IntentEdit, order.IntentEdit, order.IntentPick), Edit: d.edit(c.State)},
			order.Intent{Kind: order.IntentEdit, Edit: d.edit(c.State)},
			order.Intent{Kind: order.IntentClarify, Readings: []order.Edit{d.edit(c.State), d.edit(c.State)}[d.IntN(2):]},
			order.Intent{Kind: pick(d, order.IntentNo, order.IntentUndo, order.IntentStartOver, order.IntentCancel, order.IntentRepeat, order.IntentWait, order.IntentUnclear, order.IntentAllergy), Words: order.Private{Ref: "w"}},
		))
	}
	return in
}

func TestPromisesHoldInRandomCalls(t *testing.T) {
	m, placements := demo.Menu(), 0
	encode := func(v any) string {
		data, _ := json.Marshal(v)
		return string(data)
	}
	for seed := range uint64(300) {
		d, c := dice{rand.New(rand.NewPCG(seed, 1))}, newCall()
		folded, replayed := c.State, c.State
		readOut := map[string][]order.Line{}
		for steps := 0; c.Ending == "" && steps < 40; steps++ {
			in, before := d.input(c), c.State
			snapshot := encode(before)
			c.step(in)

			var again []order.Event
			replayed, again, _ = machine.Step(replayed, roundTrip(t, in))
			for _, e := range roundTrip(t, c.events) {
				folded = folded.Apply(e)
				if e.Kind == order.EventReadBack {
					readOut[e.Digest] = c.Cart.Lines()
				}
			}
			switch {
			case encode(before) != snapshot:
				t.Fatalf("seed %d: Step changed the state that it was given", seed)
			case encode(again) != encode(c.events), encode(folded) != encode(c.State):
				t.Fatalf("seed %d: the log does not give the state back", seed)
			case c.Ending == "" && c.Asked.Kind == "":
				t.Fatalf("seed %d: the call is open with no question", seed)
			case slices.ContainsFunc(order.Merge(m, c.Cart.Lines()), func(l order.Line) bool { return l.Quantity < 1 || l.Quantity > order.MaxQuantity }):
				t.Fatalf("seed %d: quantities out of range in %+v", seed, c.Cart)
			}
			if !c.places() || c.effects[0].Placement.Cancel {
				continue
			}
			placements++
			p := c.effects[0].Placement
			saidYes := slices.ContainsFunc(in.Intents, func(i order.Intent) bool { return i.Kind == order.IntentYes })
			incomplete := slices.ContainsFunc(p.Lines, func(l order.Line) bool { return len(l.Gaps(m)) > 0 })
			if !saidYes || incomplete || len(p.Lines) == 0 || !order.Equal(m, p.Lines, readOut[in.Heard]) {
				t.Fatalf("seed %d: placed %+v after %+v", seed, p.Lines, in)
			}
		}
	}
	if placements < 50 {
		t.Errorf("only %d placements were checked", placements)
	}
}
