package sms

import (
	"slices"
	"strings"
	"testing"
	"time"

	"voiced/internal/branch"
	"voiced/internal/store"
	"voiced/order"
)

func TestOrderWords(t *testing.T) {
	now := time.Date(2026, 3, 6, 18, 0, 0, 0, time.UTC)
	b := branch.Branch{Name: "Luigi’s\n\x1bPlace", TimeZone: "America/Chicago", Numbers: []string{"+13125550100"}}
	o := store.Order{
		Number: 7, Status: store.StatusNew, Delivery: true, Address: "12 Elm Street", Name: "Ana", ReadyAt: now.Add(40 * time.Minute),
		Total: 2150, Paid: 2000, Currency: "USD",
		Ticket: []order.TicketLine{{Quantity: 2, Name: "pizza", Details: []order.Detail{{Text: "large"}, {Text: "no onions"}}}, {Quantity: 1, Name: "cola"}},
	}
	want := "Luigi's Place: Order #7 is changed. It is now 2 pizza (large, no onions); 1 cola, for delivery at about 12:40 PM. " +
		"Total 21.50 USD, with 1.50 left to pay. Replies are not read: call +13125550100."
	if _, got := orderWords(b, o, "", true, now); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	o.Ticket = slices.Repeat(o.Ticket, 50)
	if _, got := orderWords(b, o, "", false, now); len(got) > 3*153 || !strings.Contains(got, "and 88 more, for delivery") {
		t.Errorf("a long order takes %d characters: %s", len(got), got)
	}
	o.Status = store.StatusReady
	if _, got := orderWords(b, o, "", true, now); got != "Luigi's Place: Order #7 is ready, and will be on its way to you shortly." {
		t.Errorf("got %s", got)
	}
}
