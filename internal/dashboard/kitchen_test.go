package dashboard

import (
	"slices"
	"testing"
	"time"

	"voiced/internal/dashboard/browsertest"
	"voiced/order"
)

func wantTexts(t *testing.T, tab *browsertest.Tab, selector string, want ...string) {
	t.Helper()
	if got := tab.Texts(selector); !slices.Equal(got, want) {
		t.Errorf("%s shows %q, want %q", selector, got, want)
	}
}

func TestKitchenShift(t *testing.T) {
	s := newSite(t)
	tab := browsertest.Open(t)
	tab.Go(s.url + "/kitchen?branch=quay")
	tab.Type("#token", "wrong\r")
	tab.WaitFor(".notice", "not this server's API token")
	tab.Type("#token", testToken+"\r")
	tab.WaitFor("#connection", "Live")

	first := s.draft(markup)
	first.Allergies = []order.Private{private("peanuts"), private("<i class=leak>")}
	first.At = time.Now().Add(-20 * time.Minute)
	s.revise(first, burgers, order.Line{SKU: "ODD", Quantity: 1})
	tab.WaitFor("#announcer", "New ticket 1.")
	wantTexts(t, tab, ".name", `<i class=leak>Al</i> data: "&amp;`)
	wantTexts(t, tab, ".leak")
	wantTexts(t, tab, ".phone", "312-555-0142")
	wantTexts(t, tab, ".lines > li", "2 burger no onions extra bacon cola large", "1 <i class=leak>soup</i>")
	wantTexts(t, tab, ".without", "no onions")
	wantTexts(t, tab, ".flag", "Allergy: peanuts, <i class=leak>")
	wantTexts(t, tab, ".total", "To collect $32.00")
	wantTexts(t, tab, ".late .due", "Due "+first.At.Add(15*time.Minute).In(must(time.LoadLocation("America/Chicago"))).Format("3:04 PM"))
	tab.WaitFor(".age", " min ago")

	// What happens while the server is away is there when it is back, once.
	s.stop()
	tab.WaitFor("#alarm", "Connection lost")
	second, third := s.draft("Bo"), s.draft("Cy")
	second.At, third.At = first.At, first.At // A midnight in between would start the numbers again.
	s.revise(s.revise(second, fries), burgers)
	s.revise(third, fries).At = time.Now()
	s.revise(third)
	s.start(testToken)
	tab.WaitFor("#connection", "Live")
	wantTexts(t, tab, "#alarm", "")
	wantTexts(t, tab, ".ticket h3", "Ticket #1", "Ticket #2", "Ticket #3")
	wantTexts(t, tab, ".ticket + .ticket .flag", "Changed by the caller: read it again", "Cancelled: do not make")
	wantTexts(t, tab, "#new-count", "2")

	// A double tap moves one ticket one step, though the next ticket takes its place.
	browsertest.Eval[bool](tab, `[...document.querySelectorAll("#new-tickets button")].map(b => b.click()) && true`)
	tab.WaitFor("#preparing-tickets h3", "#1")
	pause := `new Promise(done => setTimeout(done, 450, true))`
	browsertest.Eval[bool](tab, pause)
	tab.Type("#preparing-tickets button", "\r")
	tab.WaitFor("#ready-tickets button:focus", "Picked up")
	browsertest.Eval[bool](tab, pause)
	tab.Click("#ready-tickets button")
	tab.WaitFor("#ready-count", "0")
	var got []string
	for _, o := range s.page(orders).Orders {
		got = append(got, string(o.Status))
	}
	if want := []string{"cancelled", "new", "done"}; !slices.Equal(got, want) {
		t.Errorf("statuses %q, want %q", got, want)
	}

	s.stop()
	browsertest.Eval[bool](tab, pause)
	tab.Click("#new-tickets button")
	tab.WaitFor("#toast", "#2: the server did not answer")
	s.start("another token")
	tab.WaitFor("#alarm", "signed out")
}
