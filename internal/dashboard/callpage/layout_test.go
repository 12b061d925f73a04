package callpage

import (
	"strings"
	"testing"
	"time"

	"voiced/internal/dashboard/browsertest"
	"voiced/internal/dashboard/webtest"
	"voiced/internal/demo"
	"voiced/internal/store"
	"voiced/internal/store/storetest"
	"voiced/order"
	"voiced/telephony"
)

// To see the pages, set VOICED_SCREENSHOTS to a folder.
func TestLayout(t *testing.T) {
	s := newEmptySite(t, storetest.Database(t))
	tab := browsertest.Open(t, browsertest.RefusedMicrophone()...)
	look := func(name string) {
		t.Helper()
		webtest.Look(t, tab, name)
	}
	tab.Go(s.URL + "/login?token=wrong")
	look("login")
	tab.Go(s.URL + "/login?token=" + webtest.Token)
	tab.WaitFor("h1", "No restaurant yet")
	look("welcome")

	s.AddBranch("lake", "Lakeside Diner", demo.Menu())
	s.Open(tab, "/")
	look("call-empty")
	s.Open(tab, "/kitchen")
	look("kitchen-empty")

	s.AddBranch("quay", "The Quay Grill and Oyster House on Water Street", s.Menu)
	late := s.Draft("Priya")
	late.At, late.Allergies = time.Now().Add(-22*time.Minute), []order.Private{webtest.Private("peanuts")}
	noErrors(t,
		s.Kitchen.Advance(t.Context(), "quay", s.Revise(late, webtest.Burgers, webtest.Fries).OrderID, 1, store.StatusPreparing, "staff"),
		s.Kitchen.Advance(t.Context(), "quay", s.Place(strings.Repeat("Wolfeschlegel", 3), webtest.Fries).OrderID, 1, store.StatusReady, "staff"))
	s.Revise(s.Place("Tom", webtest.Fries), webtest.Burgers)
	s.Revise(s.Place("Dana", webtest.Fries))
	s.Place("Maria", webtest.Burgers, webtest.Fries)
	s.Open(tab, "/kitchen")
	tab.Click(".branches summary")
	look("branches")
	tab.Click(`.branches a[href$="quay"]`)
	tab.WaitFor(".ticket .age", "ago")
	look("kitchen-full")

	tab.Click(`nav a[href^="/?"]`)
	tab.WaitFor(".latest .age", "ago")
	tab.Click("#call-button")
	s.answer().show(t,
		said(true, "Quay Grill, this is the automated assistant. What can I get you?"),
		said(false, "Two burgers with extra bacon, no onions, and a large cola"),
		said(true, "Two burgers. Anything else?"), guessed("and some fries"),
		telephony.Update{Cart: &telephony.Cart{Lines: order.Ticket(s.Menu, []order.Line{webtest.Burgers, webtest.Fries}), Total: "31.00", Currency: "USD"}})
	tab.WaitFor("#cart-total", "31.00")
	look("call-full")
	tab.Click("#keypad-button")
	s.Stop()
	tab.WaitFor("#alarm", "Connection lost")
	look("offline")
}
