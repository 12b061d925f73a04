package dashboard

import (
	"cmp"
	"context"
	"crypto/rand"
	"io"
	"log/slog"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

	"voiced/internal/auth"
	"voiced/internal/branch"
	"voiced/internal/dashboard/browsertest"
	"voiced/internal/store"
	"voiced/internal/testenv"
	"voiced/kitchen"
	"voiced/menu"
	"voiced/order"
	"voiced/telephony"
	"voiced/telephony/browser"
)

const (
	testToken = "open+sesame"
	// markup would show as an element, or break an event, if it were ever not text.
	markup = "<i class=leak>Al</i>\r\n\ndata: \"&amp;"
	orders = "/api/v1/branches/quay/orders"
)

const testMenu = `{"name": "Quay Grill", "currency": "USD",
 "modifier_groups": [
  {"id": "top", "name": "toppings", "options": [{"id": "onions", "name": "onions"}, {"id": "bacon", "name": "bacon", "price": "2.00"}]},
  {"id": "size", "name": "size", "max": 1, "options": [{"id": "large", "name": "large", "price": "0.50"}]},
  {"id": "drink", "name": "drink", "max": 1, "options": [{"id": "cola", "name": "cola", "modifier_groups": ["size"]}]}],
 "items": [
  {"sku": "BURGER", "name": "burger", "category": "grill", "base_price": "9.50", "modifier_groups": ["top", "drink"]},
  {"sku": "FRIES", "name": "fries", "category": "sides", "base_price": "3.00"},
  {"sku": "ODD", "name": "<i class=leak>soup</i>", "base_price": "4.00"}]}`

var (
	fries   = order.Line{SKU: "FRIES", Quantity: 1}
	burgers = order.Line{SKU: "BURGER", Quantity: 2, Modifiers: []order.Modifier{
		{ID: "onions", Without: true},
		{ID: "bacon", Amount: order.Extra},
		{ID: "cola", Modifiers: []order.Modifier{{ID: "large"}}},
	}}
)

// site is a dashboard on a real database, beside a browser line whose calls the test answers.
type site struct {
	t       *testing.T
	store   *store.Store
	kitchen *kitchen.Kitchen
	menu    *menu.Menu
	calls   chan call

	url       string
	dashboard *Dashboard
	stop      func()
}

type call struct {
	telephony.Line
	hangUp func()
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func newSite(t *testing.T) *site {
	s := newEmptySite(t, testenv.Postgres(t))
	s.addBranch("quay", "Quay Grill", s.menu)
	return s
}

func newEmptySite(t *testing.T, database string) *site {
	s := &site{t: t, store: must(store.Open(t.Context(), database)), menu: must(menu.Parse([]byte(testMenu))), calls: make(chan call, 1)}
	t.Cleanup(s.store.Close)
	s.kitchen = kitchen.New(s.store)
	s.start(testToken)
	t.Cleanup(func() { s.stop() })
	return s
}

// start serves the site, at the address that it had before if it had one.
func (s *site) start(token string) {
	log := slog.New(slog.NewTextHandler(s.t.Output(), nil))
	guard := auth.New(auth.Config{Token: token})
	s.dashboard = New(Config{Store: s.store, Kitchen: s.kitchen, Guard: guard, Logger: log})
	mux := http.NewServeMux()
	mux.Handle("/", s.dashboard)
	mux.Handle("/call/socket", guard.Require(must(browser.New(browser.Config{
		Logger: slog.New(slog.DiscardHandler),
		Handler: func(ctx context.Context, line telephony.Line) {
			ctx, hangUp := context.WithCancel(ctx)
			s.calls <- call{line, hangUp}
			<-ctx.Done()
		},
	}))))
	listener := must(net.Listen("tcp", cmp.Or(strings.TrimPrefix(s.url, "http://"), "127.0.0.1:0")))
	s.url = "http://" + listener.Addr().String()
	server := &http.Server{Handler: mux, BaseContext: func(net.Listener) context.Context { return s.t.Context() }}
	go func() { _ = server.Serve(listener) }()
	s.stop = func() {
		s.dashboard.Close()
		_ = server.Close()
	}
}

func (s *site) addBranch(id, name string, m *menu.Menu) {
	s.t.Helper()
	if err := s.store.SaveBranchAndMenu(s.t.Context(), branch.Branch{ID: id, Name: name, TimeZone: "America/Chicago"}, m); err != nil {
		s.t.Fatal(err)
	}
}

// placed is an order that a test can go on to revise.
type placed struct {
	order.Placement
	log *store.CallLog
}

func private(text string) order.Private { return order.Private{Ref: rand.Text(), Text: text} }

func (s *site) draft(name string) *placed {
	id := rand.Text()
	return &placed{
		order.Placement{
			OrderID: id + "/1", Branch: "quay", CallID: id, MenuVersion: s.menu.Version(), At: time.Now(),
			Currency: s.menu.Currency, Name: private(name), Phone: private("+13125550142"),
		},
		must(s.store.BeginCall(s.t.Context(), store.Call{ID: id, Branch: "quay", Line: "test", At: time.Now()})),
	}
}

func (s *site) place(name string, lines ...order.Line) *placed {
	return s.revise(s.draft(name), lines...)
}

// revise commits an order's next revision. With no lines it cancels the order.
func (s *site) revise(p *placed, lines ...order.Line) *placed {
	p.Revision++
	p.Digest, p.Cancel, p.Lines, p.Ticket, p.Total = rand.Text(), len(lines) == 0, lines, order.Ticket(s.menu, lines), 0
	for _, l := range lines {
		p.Total += l.Price(s.menu)
	}
	outcome := must(s.kitchen.Place(s.t.Context(), p.log, p.Placement, func(order.Outcome) []order.Record { return nil }))
	if outcome.Status == order.OutcomeRefused {
		s.t.Fatalf("refused: %+v", outcome)
	}
	return p
}

type answer struct {
	status int
	header http.Header
	body   string
}

// send makes a request with the token, unless headers replace it. It follows no redirect.
func (s *site) send(method, path, body string, headers ...string) answer {
	r := must(http.NewRequestWithContext(s.t.Context(), method, s.url+path, strings.NewReader(body)))
	r.Header.Set("Authorization", "Bearer "+testToken)
	for i := 0; i < len(headers); i += 2 {
		r.Header.Set(headers[i], headers[i+1])
	}
	response, err := http.DefaultTransport.RoundTrip(r)
	if err != nil {
		s.t.Fatal(err)
	}
	defer response.Body.Close()
	return answer{response.StatusCode, response.Header, string(must(io.ReadAll(response.Body)))}
}

// open signs a browser in, and leaves it at path with its board live.
func (s *site) open(tab *browsertest.Tab, path string) *browsertest.Tab {
	s.t.Helper()
	tab.Go(s.url + "/login?token=" + testToken + "&next=" + path)
	tab.WaitFor("#connection", "Live")
	return tab
}
