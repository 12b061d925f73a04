package orderfsm_test

import (
	"encoding/json"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"
	"time"

	"voiced/internal/demo"
	"voiced/menu"
	"voiced/order"
	"voiced/orderfsm"
)

var noon = time.Date(2026, time.March, 6, 12, 0, 0, 0, time.UTC)

func (d dice) terms() *order.Terms {
	zone := &order.Zone{Fee: pick[menu.Money](d, 0, 300), Minimum: pick[menu.Money](d, 0, 0, 1000)}
	return &order.Terms{
		Delivers: d.IntN(8) > 0, Zone: pick(d, zone, zone, zone, nil), Address: order.Private{Ref: "address"},
		Opens: pick(d, time.Time{}, time.Time{}, noon), OffMenu: pick(d, nil, nil, []string{"BLT"}),
		Tariff:  pick(d, order.Tariff{}, order.Tariff{Taxes: []order.Tax{{Name: "tax", Rate: 88750}}, Promotions: []order.Promotion{{Name: "deal", Amount: 100}}}),
		Upsells: []order.Upsell{{SKU: "BROWNIE"}}, CanText: d.IntN(4) > 0, LinkFrom: pick[menu.Money](d, 0, 0, 1000),
	}
}

// ruledTurn mostly answers the open question, so that calls get as far as a yes.
func (d dice) ruledTurn(c *call) order.Input {
	words := func(kind order.IntentKind) order.Intent {
		return order.Intent{Kind: kind, Words: order.Private{Ref: pick(d, "a", "b")}}
	}
	food, later := edit(0, line(pick(d, 1, 2), pick(d, "BLT", "BLT", "COLESLAW"))), order.Intent{Kind: order.IntentTime, When: order.When{In: 90}}
	answer, known := map[order.QuestionKind]order.Intent{
		order.AskOrder: food, order.AskAfter: food, order.AskChange: food, order.AskMore: done, order.AskName: name, order.AskTime: later,
		order.AskHandover: {Kind: order.IntentDelivery}, order.AskAddress: words(order.IntentAddress), order.AskPostcode: words(order.IntentPostcode),
		order.AskPerson: {Kind: order.IntentNo},
	}[c.Asked.Kind]
	if !known {
		answer = yes
	}
	other := pick(d, food, later, words(pick(d, order.IntentNo, order.IntentNo, order.IntentUndo, order.IntentWait, order.IntentRepeat, order.IntentPickup,
		order.IntentDelivery, order.IntentAddress, order.IntentPostcode, order.IntentSameAddress, order.IntentNote, order.IntentNoTexts, order.IntentUsual)))
	in := order.Input{Kind: order.InputTurn, Heard: c.Digest, SoldOut: pick(d, nil, nil, []string{"BROWNIE"}), Unstaffed: d.IntN(2) == 0}
	in.Intents = pick(d, []order.Intent{answer}, []order.Intent{answer}, []order.Intent{answer}, []order.Intent{other}, []order.Intent{answer, other})
	if d.IntN(7) == 0 {
		in.Terms = d.terms()
	}
	if d.IntN(2) == 0 {
		in.Saved = &order.Plan{Street: order.Private{Ref: "old street"}, Postcode: order.Private{Ref: "old postcode"}}
	}
	if slices.ContainsFunc(in.Intents, func(i order.Intent) bool { return i.Kind == order.IntentTime }) {
		in.Slot = &order.Slot{At: noon.Add(time.Duration(d.IntN(3)) * time.Hour), Miss: pick(d, "", "", order.RefusedTooSoon, order.RefusedHours)}
	}
	return in
}

func TestPromisesHoldUnderRandomTerms(t *testing.T) {
	type heard struct {
		bill   order.Bill
		plan   order.Plan
		byLink bool
	}
	seen := map[string]int{}
	for seed := range uint64(150) {
		d, c := dice{rand.New(rand.NewPCG(seed, 2))}, &call{}
		c.step(order.Input{Kind: order.InputStart, OrderID: "o1", Phone: order.Private{Ref: "phone"}, Terms: d.terms()})
		folded, readOut, upsells := c.State, map[string]heard{}, 0
		check := func(ok bool, promise string) {
			t.Helper()
			if !ok {
				state, _ := json.Marshal(c.State)
				t.Fatalf("seed %d: %s, in %s", seed, promise, state)
			}
		}
		for steps := 0; c.Ending == "" && steps < 30; steps++ {
			in, before := d.ruledTurn(c), c.State
			if c.places() {
				in = order.Input{Kind: order.InputOutcome, Outcome: order.Outcome{Status: order.OutcomePlaced}}
			}
			c.step(in)
			for _, e := range roundTrip(t, c.events) {
				if folded = folded.Apply(e); e.Kind == order.EventReadBack {
					readOut[e.Digest] = heard{machine.Bill(c.State), c.Plan, machine.PaysByLink(c.State)}
				}
			}
			check(folded.Plan == c.Plan && reflect.DeepEqual(machine.Bill(folded), machine.Bill(c.State)), "the log does not give the state back")
			check(c.Asked.Kind != order.AskAddressRight || !c.Plan.SavedAddress, "a saved address is read out")
			if c.Asked.Kind == order.AskUpsell && before.Asked.Kind != order.AskUpsell {
				upsells++
				seen["upsell"]++
				check(upsells == 1 && len(in.SoldOut) == 0, "a second upsell, or one that is sold out")
			}
			if c.places() && !c.effects[0].Placement.Cancel {
				p, h := c.effects[0].Placement, readOut[in.Heard]
				check(p.Total == h.bill.Total && slices.Equal(p.Charges, h.bill.Charges), "the bill is not the one that was read back")
				check(p.Handover.Delivery == h.plan.Delivery() && p.Handover.At.Equal(h.plan.At) && p.Note == h.plan.Note, "the plan is not the one that was read back")
				check(h.byLink == machine.PaysByLink(c.State) && (!h.byLink || p.Texts), "a link comes unannounced, or cannot be texted")
				check(!p.Texts || c.Plan.Texts == order.ConsentGiven, "texts have no consent")
				check(admissible(c.State, p), "the terms do not allow the order")
				for kind, is := range map[string]bool{"delivery": p.Handover.Delivery, "later": !p.Handover.At.IsZero(), "link": h.byLink, "revision": p.Revision > 1} {
					if is {
						seen[kind]++
					}
				}
			}
		}
	}
	for _, kind := range []string{"upsell", "delivery", "later", "link", "revision"} {
		if seen[kind] < 10 {
			t.Errorf("only %d cases of %s were checked", seen[kind], kind)
		}
	}
}

func admissible(s orderfsm.State, p order.Placement) bool {
	if zone := s.Terms.Zone; p.Handover.Delivery && (zone == nil || !s.Terms.Delivers || !s.Plan.Checked || order.Total(demo.Menu(), p.Lines) < zone.Minimum) {
		return false
	}
	unserved := slices.ContainsFunc(p.Lines, func(l order.Line) bool { return slices.Contains(s.Terms.OffMenu, l.SKU) })
	return p.Revision > 1 || !unserved && (s.Terms.Opens.IsZero() || !p.Handover.At.IsZero())
}
