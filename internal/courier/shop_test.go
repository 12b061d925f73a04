package courier_test

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	standard "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"voiced/internal/branch"
	"voiced/internal/courier"
	"voiced/internal/dispatch"
	"voiced/internal/egress"
	"voiced/internal/store"
	"voiced/internal/store/storetest"
	"voiced/kitchen"
	"voiced/kitchen/delivery"
	"voiced/kitchen/delivery/webhook"
	"voiced/order"
)

var must = storetest.Must

// shop is a branch with ten pies, on a database of its own. Its couriers run
// only when told to, on a clock that jumps to whatever they wait for.
type shop struct {
	*courier.Service
	t       *testing.T
	db      string
	store   *store.Store
	kitchen *kitchen.Kitchen
	cfg     courier.Config
	ahead   time.Duration
	// zone has the branch's time zone.
	zone branch.Branch
}

func newShop(t *testing.T) *shop {
	t.Parallel()
	s := &shop{t: t, db: storetest.Database(t)}
	s.store = storetest.Seeded(t, s.db)
	s.kitchen, s.zone = kitchen.New(s.store), storetest.AtMidday(t, s.store)
	s.cfg = courier.Config{
		Kinds: []delivery.Kind{webhook.Kind()}, Key: "a key that is only for tests", Guard: egress.Guard{netip.MustParsePrefix("127.0.0.1/32")},
		Log: slog.New(slog.NewTextHandler(t.Output(), nil)),
	}
	s.Service = courier.New(s.store, s.cfg)
	must(t, s.store.SetStock(t.Context(), "main", store.Stock{Entry: "PIE", Left: 10}))
	return s
}

func (s *shop) courier(book courier.Book) courier.Courier {
	return courier.Courier{Book: book, Timing: dispatch.DefaultTiming(), Log: s.cfg.Log, Now: func() time.Time { return time.Now().Add(s.ahead) }}
}

// deliver works every route that was ever woken until it has nothing left to do.
func (s *shop) deliver() {
	s.t.Helper()
	s.ahead = 0
	for _, orderID := range s.column(`SELECT id FROM orders ORDER BY position`) {
		for _, receiverID := range s.column(`SELECT part FROM timers WHERE kind = 'delivery' AND order_id = $1`, orderID) {
			for {
				next, err := s.courier(s.Service).Work(s.t.Context(), orderID, receiverID)
				must(s.t, err)
				if next.IsZero() {
					break
				}
				s.ahead = time.Until(next)
			}
		}
	}
}

// run starts a node that works River's jobs, with short waits.
func (s *shop) run() {
	cfg := s.cfg
	cfg.Poll, cfg.Rescue = 10*time.Millisecond, 300*time.Millisecond
	cfg.Timing = dispatch.DefaultTiming()
	cfg.Timing.Grace, cfg.Timing.Backoff = 20*time.Millisecond, 5*time.Millisecond
	node, done := courier.New(storetest.Open(s.t, s.db), cfg), make(chan error)
	go func() { done <- node.Run(s.t.Context()) }()
	s.t.Cleanup(func() { must(s.t, <-done) })
}

func (s *shop) column(query string, args ...any) []string {
	s.t.Helper()
	conn := storetest.SQL(s.t, s.db)
	defer conn.Close(context.Background())
	rows, _ := conn.Query(s.t.Context(), query, args...)
	values, err := pgx.CollectRows(rows, pgx.RowTo[string])
	must(s.t, err)
	return values
}

func (s *shop) rules(a branch.Approval) {
	s.t.Helper()
	must(s.t, s.store.EditBranch(s.t.Context(), "main", "owner", func(b *branch.Branch) error { b.Approval = a; return nil }))
}

// wantTasks checks the waiting tasks, as "kind reason", and returns the newest.
func (s *shop) wantTasks(want ...string) (newest store.Task) {
	s.t.Helper()
	tasks, err := s.store.Tasks(s.t.Context(), "main")
	must(s.t, err)
	var got []string
	for _, task := range slices.Backward(tasks) {
		got, newest = append(got, string(task.Kind)+" "+task.Reason), task
	}
	if !slices.Equal(got, want) {
		s.t.Fatalf("the tasks are %q, want %q", got, want)
	}
	return newest
}

func (s *shop) wantPies(left int) {
	s.t.Helper()
	if stock, err := s.store.Stock(s.t.Context(), "main"); err != nil || stock[0].Left != left {
		s.t.Fatalf("the stock is %+v, %v, want %d pies", stock, err, left)
	}
}

// wantBoard checks the statuses on the board, and that the list of orders agrees.
func (s *shop) wantBoard(want ...store.Status) {
	s.t.Helper()
	board, err := s.store.OpenOrders(s.t.Context(), "main")
	must(s.t, err)
	page, _, err := s.store.Orders(s.t.Context(), "main", "", store.MaxPage)
	must(s.t, err)
	if !slices.EqualFunc(board, want, func(o store.Order, status store.Status) bool { return o.Status == status }) || len(page) != len(want) {
		s.t.Fatalf("the board has %+v and the list %d, want %v", board, len(page), want)
	}
}

type caller struct {
	order.Placement
	shop *shop
	log  *store.CallLog
}

func (s *shop) call() *caller {
	log := storetest.Call(s.t, s.store, "main")
	id := log.CallID()
	return &caller{shop: s, log: log, Placement: order.Placement{
		OrderID: "order-" + id, Branch: "main", CallID: id, At: time.Now(), Currency: "USD",
		Name: order.Private{Ref: id + "/name", Text: "Zebulon"}, Phone: order.Private{Ref: id + "/phone", Text: "3125550177"},
	}}
}

// orders places the next revision, for pies at 4.00 each. None is a cancel.
func (c *caller) orders(pies int, want order.OutcomeStatus) *caller {
	c.shop.t.Helper()
	m := storetest.Menu(c.shop.t)
	c.Revision++
	c.Lines, c.Cancel = []order.Line{{SKU: "PIE", Quantity: pies}}, pies == 0
	c.Ticket, c.Digest, c.MenuVersion, c.Total = order.Ticket(m, c.Lines), fmt.Sprint(pies, " pies"), m.Version(), order.Total(m, c.Lines)
	return c.repeats(want)
}

func (c *caller) repeats(want order.OutcomeStatus) *caller {
	t := c.shop.t
	t.Helper()
	outcome, err := c.shop.kitchen.Place(t.Context(), c.log, c.Placement, func(order.Outcome) []order.Record { return nil })
	if err != nil || outcome.Status != want || outcome.DecideBy.IsZero() == (want == order.OutcomePending) {
		t.Fatalf("got %+v, %v, want %s", outcome, err, want)
	}
	return c
}

// loseReply, as a reply of a pos, makes the ticket and hangs up.
const loseReply = 0

// pos is a kitchen's system behind a webhook. It checks signatures.
type pos struct {
	t *testing.T
	// made gets each ticket.
	made chan string

	mu sync.Mutex
	// replies are the statuses of the next requests. After them it accepts.
	replies  []int
	secret   string
	dedupes  bool
	requests []string
	seen     map[string]bool
	tickets  []string
}

func (s *shop) pos(r store.Receiver, replies ...int) *pos {
	p := &pos{t: s.t, replies: replies, dedupes: r.Deduplicates, seen: map[string]bool{}, made: make(chan string, 100)}
	server := httptest.NewServer(p)
	s.t.Cleanup(server.Close)
	r.Branch, r.Kind = "main", "webhook"
	if r.Name == "" {
		r.Name = "pos"
	}
	secret, err := s.AddReceiver(s.t.Context(), r, courier.Settings{Address: server.URL + "/hidden-path"}, "owner")
	must(s.t, err)
	p.mu.Lock()
	defer p.mu.Unlock()
	p.secret = secret
	return p
}

func (p *pos) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	p.mu.Lock()
	defer p.mu.Unlock()
	body, _ := io.ReadAll(r.Body)
	var m struct {
		Type string
		Data delivery.Order
	}
	verifier, err := standard.NewWebhook(p.secret)
	if err != nil || verifier.Verify(body, r.Header) != nil || json.Unmarshal(body, &m) != nil {
		p.t.Errorf("the request %s is not signed JSON", body)
		return
	}
	key, status := r.Header.Get("webhook-id"), http.StatusOK
	p.requests = append(p.requests, key)
	if len(p.replies) > 0 {
		status, p.replies = p.replies[0], p.replies[1:]
	}
	if status <= http.StatusOK && (!p.dedupes || !p.seen[key]) {
		ticket := fmt.Sprintf("%s #%d %d", m.Type, m.Data.Number, m.Data.Lines[0].Quantity)
		p.seen[key], p.tickets = true, append(p.tickets, ticket)
		p.made <- ticket
	}
	if status == loseReply {
		panic(http.ErrAbortHandler)
	}
	w.WriteHeader(status)
}

// want checks how many requests came, under how many keys, and the tickets, as "type #number pies".
func (p *pos) want(requests, keys int, tickets ...string) {
	p.t.Helper()
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.requests) != requests || len(slices.Compact(slices.Sorted(slices.Values(p.requests)))) != keys || !slices.Equal(p.tickets, tickets) {
		p.t.Fatalf("the requests %q made %q, want %d under %d keys to make %q", p.requests, p.tickets, requests, keys, tickets)
	}
}

func await[T any](t *testing.T, signal <-chan T) (value T) {
	t.Helper()
	select {
	case value = <-signal:
	case <-time.After(time.Minute):
		t.Fatal("nothing came")
	}
	return value
}
