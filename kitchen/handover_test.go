package kitchen

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"voiced/internal/branch"
	"voiced/internal/store"
	"voiced/order"
)

func (s shop) edit(change func(*branch.Branch)) {
	must(s.t, s.store.EditBranch(s.t.Context(), "main", "owner", func(b *branch.Branch) error { change(b); return nil }))
}

func (c *caller) stored() store.Order {
	o, err := c.shop.store.Order(c.shop.t.Context(), "main", c.OrderID)
	must(c.shop.t, err)
	return o
}

// friday is a time on the clock of the shop, which is in Chicago.
func friday(hour, minute int) time.Time {
	return time.Date(2026, 3, 6, hour+6, minute, 0, 0, time.UTC)
}

func TestAnOrderKeepsItsTermsUntilTheyAreErased(t *testing.T) {
	s, ctx := newShop(t), t.Context()
	c := s.call(pies(5))
	c.At, c.Journey, c.Texts = friday(12, 0), 20*time.Minute, true
	c.Handover = order.Handover{Delivery: true, Address: order.Private{Ref: "address", Text: "12 Elm Street, 60614"}, At: friday(18, 15)}
	c.Note = order.Private{Ref: "note", Text: "ring twice"}
	c.Charges = []order.Charge{
		{Kind: order.ChargeDiscount, Name: "Friday", Amount: -2_00}, {Kind: order.ChargeDelivery, Name: "Delivery", Amount: 3_00},
		{Kind: order.ChargeTaxIncluded, Name: "VAT", Amount: 1_50},
	}
	if _, err := c.try(); err == nil || !strings.Contains(err.Error(), "come to 21.00") {
		t.Fatalf("a total that leaves the charges out gives %v", err)
	}
	c.Total = 21_00
	c.want(order.OutcomePlaced)
	c.revise().want(order.OutcomeCancelled)

	b, err := s.store.Branch(ctx, "main")
	must(t, err)
	sent, err := json.Marshal(c.stored().ForReceiver(b))
	must(t, err)
	for _, want := range []string{
		`"total":"21.00"`, `"ready_at":"2026-03-06T18:15:00-06:00"`, `"leave_at":"2026-03-06T17:55:00-06:00"`, `"wanted_at":"2026-03-06T18:15:00-06:00"`,
		`"branch_name":"Main Street"`, `"delivery":true`, `"address":"12 Elm Street, 60614"`, `"note":"ring twice"`, `{"kind":"discount","name":"Friday","amount":"-2.00"}`,
	} {
		if !strings.Contains(string(sent), want) {
			t.Errorf("%s lacks %s", sent, want)
		}
	}

	charges := c.Charges
	c = s.call(pies(5))
	c.At = time.Now().Add(-time.Hour)
	c.Handover = order.Handover{Delivery: true, Address: order.Private{Ref: "another", Text: "1 Oak Street, 60614"}, At: time.Now().AddDate(0, 0, 7)}
	c.Note, c.Texts, c.Charges, c.Total = order.Private{Ref: "its note", Text: "side door"}, true, charges, 21_00
	c.want(order.OutcomePlaced)
	_, err = s.store.ExpireCalls(ctx, "main", time.Now().Add(time.Hour))
	must(t, err)
	if o := c.stored(); o.Address == "" || o.Note == "" || !o.Texts {
		t.Errorf("with its call expired, the order is %+v", o)
	}
	must(t, s.store.EraseCalls(ctx, "main", "owner", []string{c.CallID}))
	if o := c.stored(); o.Address != "" || o.Note != "" || !o.Delivery || len(o.Charges) != 3 {
		t.Errorf("once erased, the order is %+v", o)
	}
}

func TestPlacingChecksTheTimeThatTheOrderIsFor(t *testing.T) {
	s := newShop(t)
	s.edit(func(b *branch.Branch) {
		b.Hours, _ = branch.ParseHours("daily 11:00-22:00")
		lunch, _ := branch.ParseHours("daily 11:00-14:00")
		b.Calendar.Mealtimes = []branch.Mealtime{{Name: "lunch", Hours: lunch, Scope: order.Scope{SKUs: []string{"PIZZA"}}}}
	})
	pizza, asap := order.Line{SKU: "PIZZA", Quantity: 1}, time.Time{}
	for _, c := range []struct {
		at, wanted time.Time
		line       order.Line
		refusal    order.RefusalReason
		ready      time.Time
	}{
		{friday(9, 0), asap, pies(1), order.RefusedClosed, asap},
		{friday(9, 0), friday(12, 0), pizza, "", friday(12, 0)},
		{friday(12, 0), friday(23, 0), pies(1), order.RefusedClosed, asap},
		{friday(12, 0), friday(22, 0), pies(1), "", friday(22, 0)},
		{friday(12, 0), friday(18, 0), pizza, order.RefusedSoldOut, asap},
		{friday(14, 5), asap, pizza, "", friday(14, 20)},
		{friday(22, 5), asap, pies(1), "", friday(22, 20)},
		{friday(22, 30), asap, pies(1), order.RefusedClosed, asap},
		{friday(12, 3), friday(12, 15), pies(1), "", friday(12, 15)},
		{friday(12, 13), friday(12, 15), pies(1), "", friday(12, 28)},
	} {
		call := s.call(c.line)
		call.At, call.Handover.At = c.at, c.wanted
		if got, err := call.try(); err != nil || got.Refusal.Reason != c.refusal || !got.ReadyAt.Equal(c.ready) {
			t.Errorf("%s at %s for %s: %+v, %v", c.line.SKU, c.at, c.wanted, got, err)
		}
	}

	// What an order has stands when it is changed after its hour.
	c := s.call(pizza)
	c.At = friday(13, 55)
	c.want(order.OutcomePlaced)
	c.At = friday(14, 30)
	c.revise(pizza, pies(1)).want(order.OutcomePlaced)
}

func TestTheQuoteFollowsTheLoad(t *testing.T) {
	s := newShop(t)
	s.edit(func(b *branch.Branch) { b.Pace = branch.Pace{Orders: 2, Minutes: 10, MaxMinutes: 30} })
	// A cache reads the branch again only when its stamp has risen.
	var cached branch.Snapshot
	var stamp int64
	reloads := -1
	quote := func(want int) {
		t.Helper()
		fresh, now, _, err := s.store.StampedSnapshot(t.Context(), "main")
		must(t, err)
		if now != stamp {
			cached, stamp, reloads = fresh, now, reloads+1
		}
		if cached.Quote().Minutes() != float64(want) {
			t.Fatalf("the quote is %s, want %d minutes", cached.Quote(), want)
		}
	}
	later := s.call(pies(1))
	later.Handover.At = time.Now().Add(5 * time.Hour)
	later.want(order.OutcomePlaced)
	var calls []*caller
	for _, minutes := range []int{15, 15, 25, 25} {
		quote(minutes)
		c := s.call(pies(1))
		c.Handover.Delivery, c.Journey = true, 7*time.Minute
		if got := c.want(order.OutcomePlaced).ReadyAt.Sub(c.At).Round(time.Second); got.Minutes() != float64(minutes+7) {
			t.Errorf("order %d takes %s", len(calls)+1, got)
		}
		calls = append(calls, c)
	}
	quote(30)
	if c := calls[3]; c.revise(pies(2)).want(order.OutcomePlaced).ReadyAt.Sub(c.At).Round(time.Second) != 32*time.Minute {
		t.Error("a changed order waits behind itself")
	}
	for i, minutes := range []int{25, 25, 15} {
		must(t, calls[i].advance(1, store.StatusReady))
		quote(minutes)
	}
	if reloads != 4 {
		t.Errorf("the stamp rose %d times for four steps", reloads)
	}
}
