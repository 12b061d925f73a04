package orderfsm_test

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"voiced/order"
)

func TestAReplacedTurnLeavesNoTrace(t *testing.T) {
	replaced, refused := 0, 0
	for seed := range uint64(100) {
		d, c := dice{rand.New(rand.NewPCG(seed, 2))}, newCall()
		for steps := 0; c.Ending == "" && steps < 30; steps++ {
			before, part, whole := c.State, d.input(c), d.input(c)
			c.step(part)
			if part.Kind != order.InputTurn {
				whole = order.Input{Kind: order.InputTurn}
			}
			want, wantEvents, wantEffects := machine.Step(before, whole)
			whole.Replaces = true
			got, events, effects := machine.Step(c.State, whole)
			stands := len(c.effects) > 0 || part.Kind != order.InputTurn ||
				slices.ContainsFunc(c.events, func(e order.Event) bool { return e.Kind == order.EventHandedOff })
			if stands {
				if refused++; !reflect.DeepEqual(got, c.State) || len(effects) > 0 {
					t.Fatalf("seed %d: %+v was taken back", seed, c.events)
				}
			} else if replaced++; !reflect.DeepEqual([]any{got, events[1:], effects}, []any{want, wantEvents, wantEffects}) {
				t.Fatalf("seed %d: got %+v, want %+v", seed, events, wantEvents)
			}
		}
	}
	if replaced < 500 || refused < 20 {
		t.Errorf("only %d turns were replaced, and %d stood", replaced, refused)
	}
}
