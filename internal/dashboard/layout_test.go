package dashboard

import (
	"strings"
	"testing"
	"time"

	"voiced/internal/dashboard/browsertest"
	"voiced/internal/demo"
	"voiced/internal/store"
	"voiced/internal/testenv"
	"voiced/order"
	"voiced/telephony"
)

// layoutFaults lists what spills out of the window or its panel, and targets too small for a finger.
const layoutFaults = `[
	...[document.documentElement, ...document.querySelectorAll(".panel")].filter(e => e.scrollWidth > e.clientWidth + 1).map(e => "too wide: " + e.outerHTML.slice(0, 80)),
	...[...document.querySelectorAll("button, input, summary, a:not(.skip)")].filter(e => e.checkVisibility() && e.offsetHeight < 44).map(e => "too small: " + e.outerHTML.slice(0, 80)),
]`

// To see the pages, set VOICED_SCREENSHOTS to a folder.
func TestLayout(t *testing.T) {
	s := newEmptySite(t, testenv.Postgres(t))
	tab := browsertest.Open(t, browsertest.RefusedMicrophone()...)
	look := func(name string) {
		t.Helper()
		for device, size := range map[string][2]int64{"phone": {360, 740}, "tablet": {768, 1024}, "laptop": {1280, 800}} {
			for _, scheme := range []string{"light", "dark"} {
				tab.Screen(size[0], size[1], scheme)
				if faults := browsertest.Eval[[]string](tab, layoutFaults); len(faults) > 0 {
					t.Errorf("%s on a %s: %q", name, device, faults)
				}
				tab.Picture(name + "-" + device + "-" + scheme)
			}
		}
	}
	tab.Go(s.url + "/login?token=wrong")
	look("login")
	tab.Go(s.url + "/login?token=" + testToken)
	tab.WaitFor("h1", "No restaurant yet")
	look("welcome")

	s.addBranch("lake", "Lakeside Diner", demo.Menu())
	s.open(tab, "/")
	look("call-empty")
	s.open(tab, "/kitchen")
	look("kitchen-empty")

	s.addBranch("quay", "The Quay Grill and Oyster House on Water Street", s.menu)
	late := s.draft("Priya")
	late.At, late.Allergies = time.Now().Add(-22*time.Minute), []order.Private{private("peanuts")}
	noErrors(t,
		s.kitchen.Advance(t.Context(), "quay", s.revise(late, burgers, fries).OrderID, 1, store.StatusPreparing, actor),
		s.kitchen.Advance(t.Context(), "quay", s.place(strings.Repeat("Wolfeschlegel", 3), fries).OrderID, 1, store.StatusReady, actor))
	s.revise(s.place("Tom", fries), burgers)
	s.revise(s.place("Dana", fries))
	s.place("Maria", burgers, fries)
	s.open(tab, "/kitchen")
	tab.Click(".branches summary")
	look("branches")
	tab.Click(`.branches a[href$="quay"]`)
	tab.WaitFor(".ticket .age", "ago")
	look("kitchen-full")

	tab.Click(`nav a[href^="/?"]`)
	tab.WaitFor(".latest .age", "ago")
	tab.Wait(`document.readyState === "complete"`)
	tab.Click("#call-button")
	s.answer().show(t,
		said(true, "Quay Grill, this is the automated assistant. What can I get you?"),
		said(false, "Two burgers with extra bacon, no onions, and a large cola"),
		said(true, "Two burgers. Anything else?"), guessed("and some fries"),
		telephony.Update{Cart: &telephony.Cart{Lines: order.Ticket(s.menu, []order.Line{burgers, fries}), Total: "31.00", Currency: "USD"}})
	tab.WaitFor("#cart-total", "31.00")
	look("call-full")
	tab.Click("#keypad-button")
	s.stop()
	tab.WaitFor("#alarm", "Connection lost")
	look("offline")
}
