package app_test

import (
	"context"
	"encoding/json"
	"log/slog"
	"net"
	"net/http"
	"strings"
	"testing"

	"voiced/internal/app"
	"voiced/internal/branch"
	"voiced/internal/dashboard/browsertest"
	"voiced/internal/dashboard/webtest"
	"voiced/internal/demo"
	"voiced/internal/phone"
	"voiced/internal/replay"
	"voiced/order"
)

// serveAt runs one more node at an address, until stop is called.
func serveAt(t *testing.T, cfg app.Config, address string) (url string, stop func()) {
	t.Helper()
	cfg.Log = slog.New(slog.NewTextHandler(t.Output(), nil))
	a, err := app.Open(t.Context(), cfg)
	must(t, err)
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", address)
	must(t, err)
	ctx, cancel := context.WithCancel(t.Context())
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		defer a.Close()
		if err := a.Serve(ctx, listener); err != nil {
			t.Errorf("Serve: %v", err)
		}
	}()
	stop = func() {
		cancel()
		<-stopped
	}
	t.Cleanup(stop)
	return "http://" + listener.Addr().String(), stop
}

// staffSends makes a request about the demo branch, and checks its status.
func (s *server) staffSends(t *testing.T, method, path, body string, status int) {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), method, s.URL+"/api/v1/branches/demo"+path, strings.NewReader(body))
	must(t, err)
	request.Header.Set("Authorization", "Bearer "+s.Token)
	response, err := http.DefaultClient.Do(request)
	must(t, err)
	must(t, response.Body.Close())
	if response.StatusCode != status {
		t.Fatalf("%s %s: status %d, want %d", method, path, response.StatusCode, status)
	}
}

// The screen is on one node and the calls are on another.
func TestAShiftInTheBrowser(t *testing.T) {
	calls, _ := twoNodes(t)
	must(t, calls.Store.EditBranch(t.Context(), "demo", "owner", func(b *branch.Branch) error {
		b.TimeZone, b.Approval.Over = "Pacific/Guam", 100_00
		return nil
	}))
	cfg := calls.cfg
	cfg.PublicURL = ""
	site, stop := serveAt(t, cfg, "127.0.0.1:0")
	tab := browsertest.Open(t)
	open := func(path string) {
		tab.Go(site + path)
		tab.WaitFor("#connection", "Live")
	}
	dial := func(from string) caller {
		c, _ := callsBack(t, calls, from)
		return c
	}
	// A tap that came sooner would be ignored as half of a double one.
	pause := func() { browsertest.Eval[bool](tab, `new Promise(done => setTimeout(done, 450, true))`) }
	open("/login?token=" + cfg.APIToken)

	// A call comes in, and its ticket appears.
	open("/live-calls")
	webtest.Look(t, tab, "live-calls-empty")
	c := dial("+13125550142")
	c.types("two cheeseburgers with no onions and a large lemonade", "I'm allergic to peanuts", "and a brownie")
	tab.WaitFor(".live-call .lines", "brownie")
	tab.WaitFor(".by-caller", "two cheeseburgers")
	webtest.WantTexts(t, tab, ".live-call :is(.flag, .without)", "Allergy: peanuts", "no onions")
	webtest.Look(t, tab, "live-calls")

	// An item sells out in mid-call, in two taps.
	open("/controls")
	tab.Click(`#menu [data-entry="BROWNIE"]`)
	tab.Click("#out-today")
	tab.WaitFor("#limits li", "Sold out")
	webtest.Look(t, tab, "shift-controls")
	await(t, "the caller hears of it", func() bool { return strings.Contains(c.types("what have I got so far"), "sold out of the brownie") })
	open("/kitchen")
	c.types("that's all", "Maya", "yes")
	tab.WaitFor("#new-tickets .name", "Maya")
	webtest.WantTexts(t, tab, "#new-tickets .item", "cheeseburger", "lemonade")
	tab.Click("#new-tickets .advance")
	tab.WaitFor("#preparing-tickets .name", "Maya")
	c.HangUp()

	// A large order waits, rings, and is approved.
	c = dial("+13125550177")
	wantWords(t, c.types("fifteen BLTs", "that's all", "Priya", "yes"), "manager")
	c.HangUp()
	tab.WaitFor(".calling", "Order #2 needs approval")
	webtest.WantTexts(t, tab, "#new-count", "0")
	open("/needs-you")
	tab.Click(".approve")
	tab.WaitFor(".task h2", "order #2 was approved")
	pause()
	tab.Click(".resolve")
	tab.WaitFor("#tasks .empty", "Nothing needs you")
	webtest.Look(t, tab, "needs-empty")
	open("/kitchen")
	tab.WaitFor("#new-tickets .name", "Priya")

	// The server restarts, and the board catches up with an order and its change.
	stop()
	tab.WaitFor("#alarm", "Connection lost")
	c = dial("+13125550163")
	c.types("a patty melt and a coleslaw", "that's all", "Tom", "yes", "remove the coleslaw", "add garlic knots", "yes")
	c.HangUp()
	serveAt(t, cfg, strings.TrimPrefix(site, "http://"))
	tab.WaitFor("#connection", "Live")
	tab.WaitFor("#new-tickets .removed", "coleslaw")
	webtest.WantTexts(t, tab, ".ticket :is(h3, .name)", "Ticket #2", "Priya", "Ticket #3", "Tom", "Ticket #1", "Maya")
	tab.Click("h3") // which lets the sound on
	tab.Wait(`document.getElementById("muted").hidden`)
	tab.Click("#preparing-tickets .advance")
	tab.WaitFor("#ready-count", "1")
	pause()
	tab.Click("#new-tickets .advance")
	tab.WaitFor("#preparing-count", "1")
	webtest.Look(t, tab, "shift-kitchen")

	// Staff take a call, and place its cart.
	calls.leaveCart(t, callerNumber, "a BLT")
	c = ring(t, phone.DialTwilio, phone.Options{From: callerNumber}, calls)
	c.reply()
	c.presses("1")
	open("/live-calls")
	tab.Click(".take")
	if ending := c.ending(); ending != (phone.Ending{Dialled: staffNumber}) {
		t.Errorf("the call ended with %+v", ending)
	}
	state, records := calls.logOf(t, "twilio", c.ID())
	last := records[len(records)-1]
	if _, err := replay.New(calls.Store).Check(t.Context(), records); err != nil || state.Handoff != order.HandoffTaken || last.Actor != "operator" {
		t.Errorf("the call is %+v, its last step is by %q, and replaying it gave %v", state, last.Actor, err)
	}
	wantWords(t, last.Reply.Text, "through")
	wantStranger(t, calls, callerNumber)
	tab.WaitFor("#lines", "BLT")
	tab.Type("#words", "a lemonade\r")
	tab.WaitFor("#question", "size")
	tab.Type("#words", "large\r")
	tab.WaitFor("#lines .details", "large")
	tab.Click("#more-0")
	tab.WaitFor(".stepper b", "2")
	webtest.Look(t, tab, "cart")
	tab.Type("#name", "Sam\r")
	tab.WaitFor("#outcome", "Order #4 is placed.")
	want := []order.Line{{SKU: "BLT", Quantity: 2}, {SKU: "LEMONADE", Quantity: 1, Modifiers: []order.Modifier{{ID: "large"}}}}
	if got := calls.orders(t); len(got) != 4 || got[0].CallID != state.ID || !order.Equal(demo.Menu(), got[0].Lines, want) {
		t.Errorf("the kitchen has %+v", got)
	}
	open("/needs-you")
	webtest.WantTexts(t, tab, ".task.mine h2", "A call was taken by staff")
}

func TestACartThatStaffPlacedIsNotPlacedAgainByItsCaller(t *testing.T) {
	first, second := twoNodes(t)
	c, _ := callsBack(t, first, callerNumber)
	c.types("a BLT", "that's all", "Ana")
	var live struct{ Calls []struct{ ID, Total string } }
	second.get(t, "/api/v1/branches/demo/live-calls", &live)
	var opened struct{ Cart json.RawMessage }
	second.get(t, "/api/v1/branches/demo/cart?call="+live.Calls[0].ID, &opened)
	second.staffSends(t, "POST", "/live-calls/"+live.Calls[0].ID+"/take", "", 409) // A browser cannot be transferred.
	second.staffSends(t, "POST", "/cart/place", `{"total": "`+live.Calls[0].Total+`", "cart": `+string(opened.Cart)+`}`, 200)
	wantWords(t, c.types("yes"), "already been placed")
	first.wantOrder(t, live.Calls[0].Total, blt)
}

func TestQuickControlsReachCallsOnAnotherNode(t *testing.T) {
	first, second := twoNodes(t)
	begun, _ := callsBack(t, first, callerNumber)
	begun.types("a BLT")
	idle, _ := callsBack(t, first, "+12025550177")
	second.staffSends(t, "PUT", "/controls/special", `{"text": "Pumpkin soup is four dollars."}`, 204)
	second.staffSends(t, "PUT", "/controls/wait", `{"minutes": 45}`, 204)
	second.staffSends(t, "PUT", "/controls/pause", `{"minutes": 30}`, 204)
	await(t, "the pause is heard of", func() bool { return strings.Contains(idle.types("are you open"), "paused phone orders") })
	wantWords(t, idle.types("what are the specials"), "Pumpkin soup is four dollars.")
	wantWords(t, idle.types("a BLT"), "paused phone orders, and take them again")
	wantWords(t, begun.types("that's all", "Ana", "yes"), "forty", "five minutes")

	second.staffSends(t, "PUT", "/controls/pause", `{"minutes": 30, "to_staff": true}`, 204)
	c := ring(t, phone.DialTwilio, phone.Options{From: "+12025550188"}, second)
	if ending := c.ending(); ending != (phone.Ending{Dialled: staffNumber}) {
		t.Errorf("a call in the pause ended with %+v", ending)
	}
	second.staffSends(t, "DELETE", "/controls/pause", "", 204)
	await(t, "ordering is back", func() bool { return !strings.Contains(idle.types("are you open"), "paused") })
	if idle.types("a BLT"); len(idle.Cart().Lines) != 1 {
		t.Errorf("after the pause the cart is %+v", idle.Cart())
	}
}
