package board_test

import (
	"slices"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"voiced/internal/branch"
	"voiced/internal/dashboard/board"
	"voiced/internal/dashboard/browsertest"
	"voiced/internal/dashboard/orders"
	"voiced/internal/dashboard/signin"
	"voiced/internal/dashboard/webtest"
	"voiced/order"
)

func newSite(t *testing.T) *webtest.Site {
	return webtest.New(t, signin.Mount, orders.Mount, board.Mount)
}

func TestKitchenShift(t *testing.T) {
	s := newSite(t)
	tab := s.Open(browsertest.Open(t, chromedp.Flag("autoplay-policy", "document-user-activation-required")), "/kitchen?branch=quay")
	tab.WaitFor("#muted:not([hidden])", "Sound is blocked")
	webtest.Look(t, tab, "kitchen-empty")
	tab.Click("#muted")
	tab.Wait(`document.getElementById("muted").hidden`)
	browsertest.Eval[int](tab, `OscillatorNode.prototype.start = () => window.tones++, OscillatorNode.prototype.stop = () => {}, window.tones = 0`)

	first := s.Draft(webtest.Markup)
	first.Allergies = []order.Private{webtest.Private("peanuts"), webtest.Private("<i class=leak>")}
	first.At = time.Now().Add(-20 * time.Minute)
	s.Revise(first, webtest.Burgers, order.Line{SKU: "ODD", Quantity: 1})
	tab.WaitFor("#announcer", "New ticket 1.")
	tab.Wait(`tones === 2`)
	webtest.WantTexts(t, tab, ".name", `<i class=leak>Al</i> data: "&amp;`)
	webtest.WantTexts(t, tab, ".leak")
	webtest.WantTexts(t, tab, ".phone", "312-555-0142")
	webtest.WantTexts(t, tab, ".lines > li", "2 burger no onions extra bacon cola large", "1 <i class=leak>soup</i>")
	webtest.WantTexts(t, tab, ".without", "no onions")
	webtest.WantTexts(t, tab, ".flag", "Allergy: peanuts, <i class=leak>")
	webtest.WantTexts(t, tab, ".total", "Pickup · to collect $32.00")
	webtest.WantTexts(t, tab, ".late .due", "Due "+board.Clock(branch.Branch{TimeZone: "America/Chicago"}, first.At.Add(15*time.Minute)))
	tab.WaitFor(".age", " min ago")

	// What happens while the server is away is there when it is back, once.
	s.Stop()
	tab.WaitFor("#alarm", "Connection lost")
	second, third := s.Draft("Bo"), s.Draft("Cy")
	second.At, third.At = first.At, first.At // A midnight in between would start the numbers again.
	s.Revise(s.Revise(second, webtest.Fries), webtest.Burgers)
	s.Revise(third, webtest.Fries).At = time.Now()
	s.Revise(third)
	s.Start(webtest.Token)
	tab.WaitFor("#connection", "Live")
	webtest.WantTexts(t, tab, "#alarm", "")
	webtest.WantTexts(t, tab, ".ticket h3", "Ticket #1", "Ticket #2", "Ticket #3")
	webtest.WantTexts(t, tab, ".ticket + .ticket .flag", "Changed: read it again", "Cancelled: do not make")
	webtest.WantTexts(t, tab, ".lines > li:has(.tag) :is(.item, .tag)", "burger", "Added", "fries", "Removed")
	webtest.Look(t, tab, "kitchen")
	webtest.WantTexts(t, tab, "#new-count", "2")

	// A double tap moves one ticket one step, though the next ticket takes its place.
	browsertest.Eval[bool](tab, `[...document.querySelectorAll("#new-tickets .advance")].map(b => b.click()) && true`)
	tab.WaitFor("#preparing-tickets h3", "#1")
	pause := `new Promise(done => setTimeout(done, 450, true))`
	browsertest.Eval[bool](tab, pause)
	tab.Type("#preparing-tickets .advance", "\r")
	tab.WaitFor("#ready-tickets button:focus", "Picked up")
	browsertest.Eval[bool](tab, pause)
	tab.Click("#ready-tickets .advance")
	tab.WaitFor("#done-tickets b", "#1")
	browsertest.Eval[bool](tab, pause)
	tab.Click("#done-tickets .undo")
	tab.WaitFor("#ready-count", "1")

	// A late ticket's new time counts from now.
	browsertest.Eval[bool](tab, pause)
	tab.Click("#new-tickets .late .later")
	tab.Wait(`!document.querySelector("#new-tickets .late")`)
	var got []string
	for _, o := range webtest.JSON[struct{ Orders []orders.Order }](s.Call("GET", webtest.API+"/orders", "", 200)).Orders {
		got = append(got, string(o.Status))
	}
	if want := []string{"cancelled", "new", "ready"}; !slices.Equal(got, want) {
		t.Errorf("statuses %q, want %q", got, want)
	}

	s.Open(tab, browsertest.Eval[string](tab, `document.querySelector("#ready-tickets a").getAttribute("href")`))
	webtest.WantTexts(t, tab, ".paper :is(h3, .without)", "Ticket #1", "no onions")
	webtest.Look(t, tab, "paper")
	const onPaper = `[...document.styleSheets].flatMap(s => [...s.cssRules]).filter(r => r.media?.mediaText === "print").forEach(r => r.media.mediaText = "all"),
		[Math.round(document.querySelector(".ticket").offsetWidth / 96 * 25.4), getComputedStyle(document.querySelector(".grave")).color, document.querySelector(".bar").offsetHeight].join(" ")`
	if got := browsertest.Eval[string](tab, onPaper); got != "72 rgb(0, 0, 0) 0" {
		t.Errorf("on paper, the width in mm, the allergy's colour and the bar's height are %s", got)
	}
	tab.Picture("paper-printed")
	s.Open(tab, "/kitchen")

	s.Stop()
	tab.WaitFor("#alarm", "Connection lost") // it moves the button down
	browsertest.Eval[bool](tab, pause)
	tab.Click("#new-tickets .advance")
	tab.WaitFor("#toast", "#2: The server did not answer")
	s.Start("another token")
	tab.WaitFor("#alarm", "signed out")
}
