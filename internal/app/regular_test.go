package app_test

import (
	"strings"
	"testing"

	"voiced/internal/branch"
	"voiced/internal/store"
	"voiced/kitchen"
	"voiced/order"
)

func TestARegularsAddressIsUsedAndNeverSaid(t *testing.T) {
	n, _ := twoNodes(t)
	snapshot, err := n.Store.Snapshot(t.Context(), "demo")
	must(t, err)
	snapshot.Delivery.Zones = []branch.Zone{{Postcodes: []string{"60614"}, Fee: 300}}
	snapshot.Pricing.Taxes = []order.Tax{{Name: "Sales tax", Rate: 100_000}}
	must(t, n.Store.SaveBranch(t.Context(), snapshot.Branch))
	await(t, "the new rules to reach calls", func() bool {
		c, _ := callsBack(t, n, "")
		defer c.HangUp()
		return strings.Contains(c.types("delivery please"), "address")
	})
	wantDelivery := func(id string, revision int) store.Order {
		t.Helper()
		o, err := n.Store.Order(t.Context(), "demo", id)
		if err != nil || o.Revision != revision || o.Address != "12 Elm Street, 60614" || o.Total != 1675 {
			t.Fatalf("got %+v, %v", o, err)
		}
		return o
	}
	discreetly := func(from string, turns ...string) (said string) {
		t.Helper()
		c, said := callsBack(t, n, from)
		for _, turn := range turns {
			said += " " + c.types(turn)
		}
		c.HangUp()
		n.awaitIdle(t)
		if strings.Contains(said, "Elm") || strings.Contains(said, "six zero") || strings.Contains(said, "bell") {
			t.Errorf("%s was told %q", from, said)
		}
		return said
	}

	// The first call leaves a cart, the second places it, and the third adds to it.
	n.leaveCart(t, callerNumber, "a BLT delivered to 12 Elm Street 60614", "yes", "tell the driver to ring the bell")
	wantWords(t, discreetly(callerNumber, "yes", "that's all", "Ana", "yes"), "twelve dollars and sixty-three cents")
	wantWords(t, discreetly(callerNumber, "add a brownie to my order", "Ana", "yes"), "sixteen dollars and seventy-five cents", "updated")
	first := wantDelivery(n.wantOrder(t, "16.75", blt, brownie).ID, 2)
	if first.Note != "ring the bell" {
		t.Errorf("the note is %q", first.Note)
	}
	must(t, kitchen.New(n.Store).Advance(t.Context(), "demo", first.ID, first.Version, store.StatusDone, "cook"))

	wantWords(t, discreetly(callerNumber, "the usual", "that's all", "delivery", "same address", "Ana", "yes"), "Your order is placed")
	wantDelivery(n.orders(t)[0].ID, 1)

	n.leaveCart(t, sharedNumber, "a BLT delivered to 12 Elm Street 60614", "yes", "that's all", "Bo", "yes")
	wantWords(t, discreetly(sharedNumber, "the usual", "deliver to the same address"), "don't have an earlier order", "don't have an address")
}
