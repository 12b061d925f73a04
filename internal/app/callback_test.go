package app_test

import (
	"strings"
	"testing"

	"voiced/internal/phone"
	"voiced/internal/store"
	"voiced/internal/store/storetest"
	"voiced/kitchen"
)

// callsBack returns a call, and its greeting.
func callsBack(t *testing.T, n *node, from string) (caller, string) {
	t.Helper()
	c := ring(t, phone.DialBrowser, phone.Options{From: from}, n)
	return c, c.reply().Text
}

// wantStranger checks that a number is told of no order and no cart.
func wantStranger(t *testing.T, n *node, from string) {
	t.Helper()
	c, greeting := callsBack(t, n, from)
	defer c.HangUp()
	if strings.Contains(greeting, "last call") || strings.Contains(greeting, "Your order") {
		t.Errorf("%q was greeted with %q", from, greeting)
	}
}

func TestACallBackChangesItsOrder(t *testing.T) {
	first, second := twoNodes(t)
	first.leaveCart(t, callerNumber, "a BLT", "I'm allergic to peanuts", "that's all", "Ana", "yes")
	placed := first.wantOrder(t, "8.75", blt)

	c, greeting := callsBack(t, second, callerNumber)
	wantWords(t, greeting, "number one, is placed")
	wantWords(t, c.types("I want to change my order", "Ana", "add a brownie", "yes"), "updated")
	revised, err := second.Store.Order(t.Context(), "demo", second.wantOrder(t, "12.50", blt, brownie).ID)
	must(t, err)
	if revised.ID != placed.ID || revised.Revision != 2 || revised.Name != "Ana" || revised.Phone != callerNumber || len(revised.Allergies) != 1 {
		t.Errorf("order %s became %+v", placed.ID, revised)
	}
	c.HangUp()

	other, _ := callsBack(t, first, "+12025550114")
	wantWords(t, other.types("where is my order?", "one", "Ana"), "number one, is placed")

	must(t, kitchen.New(first.Store).Advance(t.Context(), "demo", placed.ID, revised.Version, store.StatusReady, "cook"))
	_, greeting = callsBack(t, first, callerNumber)
	wantWords(t, greeting, "ready now")
	must(t, kitchen.New(first.Store).Advance(t.Context(), "demo", placed.ID, revised.Version+1, store.StatusDone, "cook"))
	wantStranger(t, first, callerNumber)
}

func TestSomeNumbersMatchNobody(t *testing.T) {
	first, second := twoNodes(t)
	for _, from := range []string{"", dinerNumber, staffNumber, sharedNumber, sharedNumber[2:]} {
		first.leaveCart(t, from, "a BLT")
		wantStranger(t, second, from)
	}
	first.leaveCart(t, callerNumber, "a BLT", "that's all", "Ana", "yes")
	must(t, first.Store.EraseCall(t.Context(), first.wantOrder(t, "8.75", blt).CallID))
	wantStranger(t, second, callerNumber)
}

func TestAnOpenCartIsOfferedForAWhile(t *testing.T) {
	first, second := twoNodes(t)
	live, _ := callsBack(t, first, callerNumber)
	live.types("a BLT")
	wantStranger(t, second, callerNumber)
	live.HangUp()
	first.awaitIdle(t)

	c, greeting := callsBack(t, second, callerNumber)
	wantWords(t, greeting, "BLT", "wasn't placed")
	c.types("no")
	wantStranger(t, first, callerNumber)

	const late = "+12025550114"
	first.leaveCart(t, late, "a brownie")
	_, err := storetest.SQL(t, first.cfg.DatabaseURL).Exec(t.Context(),
		`SET session_replication_role = replica; UPDATE call_records SET at = at - interval '16 minutes'`)
	must(t, err)
	wantStranger(t, second, late)
}

func TestTwoCallsWithOneCartMakeOneOrder(t *testing.T) {
	first, second := twoNodes(t)
	first.leaveCart(t, callerNumber, "a BLT", "that's all", "Ana")
	one, _ := callsBack(t, first, callerNumber)
	two, _ := callsBack(t, second, callerNumber)
	one.types("yes", "that's all")
	two.types("yes", "that's all")
	wantWords(t, one.types("yes"), "is placed")
	reply := two.types("yes")
	if wantWords(t, reply, "already been placed", "change it"); strings.Contains(reply, "Nothing") {
		t.Errorf("the second call was told %q", reply)
	}
	first.wantOrder(t, "8.75", blt)
}
