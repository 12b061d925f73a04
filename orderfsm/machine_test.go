package orderfsm_test

import (
	"encoding/json"
	"reflect"
	"slices"
	"testing"

	"voiced/internal/demo"
	"voiced/order"
	"voiced/orderfsm"
)

var machine = orderfsm.New(demo.Menu())

// call drives the machine by intents, with no parser.
type call struct {
	orderfsm.State
	events  []order.Event
	effects []orderfsm.Effect
}

func newCall() *call {
	c := &call{}
	c.step(order.Input{Kind: order.InputStart, OrderID: "o1", Phone: order.Private{Ref: "phone"}})
	return c
}

func (c *call) step(in order.Input) *call {
	c.State, c.events, c.effects = machine.Step(c.State, in)
	return c
}

// say takes a turn by a caller who heard the last read-back.
func (c *call) say(intents ...order.Intent) *call {
	return c.step(order.Input{Kind: order.InputTurn, Intents: intents, Heard: c.Digest})
}

func (c *call) refusals() (reasons []order.RefusalReason) {
	for _, e := range c.events {
		if e.Kind == order.EventRefused {
			reasons = append(reasons, e.Refusal.Reason)
		}
	}
	return reasons
}

func (c *call) places() bool {
	return slices.ContainsFunc(c.effects, func(e orderfsm.Effect) bool { return e.Kind == orderfsm.EffectPlace })
}

func edit(target order.LineID, lines ...order.Line) order.Intent {
	return order.Intent{Kind: order.IntentEdit, Edit: order.Edit{Target: target, Lines: lines}}
}

func line(quantity int, sku string, mods ...order.Modifier) order.Line {
	return order.Line{SKU: sku, Quantity: quantity, Modifiers: mods}
}

var (
	yes  = order.Intent{Kind: order.IntentYes}
	done = order.Intent{Kind: order.IntentDone}
	name = order.Intent{Kind: order.IntentName, Words: order.Private{Ref: "ana"}}
)

func atReadBack() *call { return newCall().say(edit(0, line(1, "BLT")), done, name) }

func TestGuard(t *testing.T) {
	type mod = order.Modifier
	for title, c := range map[string]struct {
		intent order.Intent
		reason order.RefusalReason
		kept   []order.Line
	}{
		"unknown kind":         {order.Intent{Kind: "discount"}, order.RefusedInvalid, nil},
		"a name with no words": {order.Intent{Kind: order.IntentName}, order.RefusedInvalid, nil},
		"an empty edit":        {edit(0), order.RefusedInvalid, nil},
		"unknown SKU":          {edit(0, line(1, "LOBSTER")), order.RefusedSKU, nil},
		"unknown line":         {edit(7), order.RefusedNoLine, nil},
		"none":                 {edit(0, line(0, "BLT")), order.RefusedQuantity, nil},
		"twenty-one":           {edit(0, line(21, "BLT")), order.RefusedQuantity, nil},
		"twenty-one, split":    {edit(0, line(11, "BLT"), line(10, "BLT", mod{ID: "mayo"})), order.RefusedQuantity, nil},
		"foreign option":       {edit(0, line(1, "BLT", mod{ID: "ham"}, mod{ID: "cheese"})), order.RefusedModifier, []order.Line{line(1, "BLT", mod{ID: "cheese"})}},
		"an item with none":    {edit(0, line(1, "COOKIE", mod{ID: "ice"})), order.RefusedModifier, []order.Line{line(1, "COOKIE")}},
		"foreign, nested":      {edit(0, line(1, "TENDERS", mod{ID: "basket", Modifiers: []mod{{ID: "ice"}}})), order.RefusedModifier, []order.Line{line(1, "TENDERS", mod{ID: "basket"})}},
		"half, without halves": {edit(0, line(1, "BLT", mod{ID: "cheese", Part: order.FirstHalf})), order.RefusedHalf, []order.Line{line(1, "BLT")}},
		"unknown amount":       {edit(0, line(1, "BLT", mod{ID: "cheese", Amount: "free"})), order.RefusedInvalid, []order.Line{line(1, "BLT")}},
		"negative count":       {edit(0, line(1, "BLT", mod{ID: "cheese", Count: -3})), order.RefusedInvalid, []order.Line{line(1, "BLT")}},
		"two sizes":            {edit(0, line(1, "COKE", mod{ID: "small"}, mod{ID: "large"})), order.RefusedGroupMax, []order.Line{line(1, "COKE", mod{ID: "small"})}},
		"a count past max":     {edit(0, line(1, "SUNDAE", mod{ID: "sprinkles", Count: 4})), order.RefusedGroupMax, []order.Line{line(1, "SUNDAE")}},
	} {
		got := newCall().say(c.intent)
		if !slices.Equal(got.refusals(), []order.RefusalReason{c.reason}) || !order.Equal(demo.Menu(), got.Cart.Lines(), c.kept) {
			t.Errorf("%s: refused %v and kept %+v", title, got.refusals(), got.Cart)
		}
	}
}

func TestAChangeOfSeveralEditsIsRefusedWhole(t *testing.T) {
	twins := func() *call { return newCall().say(edit(0, line(10, "BLT"))).say(edit(0, line(10, "BLT"))) }
	for quantity, want := range map[int]int{25: 20, 15: 15} {
		if c := twins().say(edit(1, line(quantity, "BLT")), edit(2)); !order.Equal(demo.Menu(), c.Cart.Lines(), []order.Line{line(want, "BLT")}) {
			t.Errorf("making it %d left %+v", quantity, c.Cart)
		}
	}
}

func TestOnlyAClearYesToTheHeardOrderIsConsent(t *testing.T) {
	ask := func(topic order.Topic) order.Intent {
		return order.Intent{Kind: order.IntentAsk, Inquiry: order.Inquiry{Topic: topic}}
	}
	for _, beside := range []order.Intent{yes, name, done, ask(order.TopicWait)} {
		if !atReadBack().say(yes, beside).places() {
			t.Errorf("yes beside %s placed nothing", beside.Kind)
		}
	}
	for _, beside := range []order.Intent{
		edit(0, line(1, "COOKIE")), edit(0, line(1, "LOBSTER")), ask(order.TopicDiet),
		{Kind: order.IntentNo}, {Kind: order.IntentUnclear}, {Kind: order.IntentWait}, {Kind: order.IntentForbidden}, {Kind: order.IntentCancel},
		{Kind: order.IntentName, Words: order.Private{Ref: "ben"}}, {Kind: order.IntentPerson}, {Kind: "approve"},
	} {
		if atReadBack().say(yes, beside).places() {
			t.Errorf("yes beside %+v placed the order", beside)
		}
	}

	c := atReadBack()
	stale := c.Digest
	c.say(edit(1, line(2, "BLT")))
	for _, heard := range []string{"", stale} {
		c.step(order.Input{Kind: order.InputTurn, Intents: []order.Intent{yes}, Heard: heard})
		if c.places() || !slices.Contains(c.refusals(), order.RefusedNotHeard) {
			t.Errorf("a yes after hearing %q gave %+v", heard, c.events)
		}
	}
	if c.step(order.Input{Kind: order.InputTurn, Intents: []order.Intent{yes}, Heard: c.Digest, SoldOut: []string{"BLT"}}).places() {
		t.Error("a yes placed what had just sold out")
	}
}

func TestInputsOutOfStepChangeNothing(t *testing.T) {
	placed := order.Input{Kind: order.InputOutcome, Outcome: order.Outcome{Status: order.OutcomePlaced}}
	for title, c := range map[string]struct {
		call *call
		in   order.Input
	}{
		"an outcome with no yes":  {atReadBack(), placed},
		"a second start":          {newCall(), order.Input{Kind: order.InputStart, OrderID: "o2"}},
		"a turn before the start": {&call{}, order.Input{Kind: order.InputTurn}},
		"a turn while placing":    {atReadBack().say(yes), order.Input{Kind: order.InputTurn, Intents: []order.Intent{yes}}},
		"an unknown input":        {newCall(), order.Input{Kind: "paid"}},
	} {
		before := c.call.State
		if c.call.step(c.in); !reflect.DeepEqual(c.call.State, before) || c.call.effects != nil || !slices.Equal(c.call.refusals(), []order.RefusalReason{order.RefusedStep}) {
			t.Errorf("%s: %+v", title, c.call.events)
		}
	}
}

func TestAnUnknownOutcomeGoesToAPerson(t *testing.T) {
	c := atReadBack().say(yes).step(order.Input{Kind: order.InputOutcome, Outcome: order.Outcome{Status: order.OutcomeUnknown}})
	if c.Placed != nil || c.Handoff != order.HandoffUncertain || c.effects[0].Kind != orderfsm.EffectTransfer {
		t.Errorf("got %+v", c.events)
	}
}

func roundTrip[T any](t interface{ Fatal(...any) }, value T) (out T) {
	data, err := json.Marshal(value)
	if err == nil {
		err = json.Unmarshal(data, &out)
	}
	if err != nil {
		t.Fatal(err)
	}
	return out
}
