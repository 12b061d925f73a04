package printer_test

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"voiced/internal/courier"
	"voiced/internal/dispatch"
	"voiced/internal/escpos/escpostest"
	"voiced/internal/printer"
	"voiced/internal/store"
	"voiced/internal/store/storetest"
	"voiced/kitchen"
	"voiced/kitchen/delivery"
	"voiced/order"
)

// shop is a branch with a print relay. One node sends its tickets, and another answers the relay.
type shop struct {
	*courier.Service
	t       *testing.T
	db      string
	store   *store.Store
	printer *escpostest.Printer
	relay   printer.Relay
	// broken is the end of the path of the requests that are lost, and lost gets each.
	broken atomic.Value
	lost   chan string
	// checkedIn gets each check-in that has been answered.
	checkedIn chan struct{}
}

func signal[T any](c chan T, value T) {
	select {
	case c <- value:
	default:
	}
}

func await[T any](t *testing.T, c <-chan T) (value T) {
	t.Helper()
	select {
	case value = <-c:
	case <-time.After(time.Minute):
		t.Fatal("nothing came")
	}
	return value
}

func newShop(t *testing.T) *shop {
	t.Parallel()
	s := &shop{t: t, db: storetest.Database(t), printer: escpostest.New(t, 32), lost: make(chan string, 1000), checkedIn: make(chan struct{}, 1)}
	log := slog.New(slog.NewTextHandler(t.Output(), nil))
	s.store = storetest.Seeded(t, s.db)
	s.Service = courier.New(s.store, courier.Config{Kinds: []delivery.Kind{printer.RelayKind()}, Key: "a key that is only for tests"})
	hub := printer.Hub(storetest.Open(t, s.db), log)
	s.broken.Store("none")
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, s.broken.Load().(string)) {
			signal(s.lost, r.URL.Path)
			panic(http.ErrAbortHandler)
		}
		if hub.ServeHTTP(w, r); strings.HasSuffix(r.URL.Path, "wait") {
			signal(s.checkedIn, struct{}{})
		}
	}))
	t.Cleanup(server.Close)
	s.relay = printer.Relay{Server: server.URL, Token: s.add("kitchen"), Printer: s.printer.Address, Log: log, Pause: 20 * time.Millisecond}
	return s
}

func (s *shop) add(name string) (token string) {
	token, err := s.AddReceiver(s.t.Context(), store.Receiver{Branch: "main", Name: name, Kind: "print-relay"}, courier.Settings{Options: map[string]string{"paper": "58"}}, "owner")
	must(s.t, err)
	return token
}

func (s *shop) start() <-chan error {
	ended, done := make(chan error, 1), make(chan struct{})
	go func() {
		defer close(done)
		ended <- s.relay.Run(s.t.Context())
	}()
	s.t.Cleanup(func() { <-done })
	return ended
}

// receiver is the first by name.
func (s *shop) receiver() (id string, r delivery.Receiver) {
	all, err := s.store.Receivers(s.t.Context(), "main")
	must(s.t, err)
	r, err = s.Open(all[0])
	must(s.t, err)
	return all[0].ID, r
}

// sendUntilLost gives up once a request has been lost, as a sender does at its deadline.
func (s *shop) sendUntilLost(path string) delivery.Result {
	s.broken.Store(path)
	ctx, cancel := context.WithCancel(s.t.Context())
	defer cancel()
	result := make(chan delivery.Result)
	_, r := s.receiver()
	go func() { result <- r.Send(ctx, messages()["pickup"]) }()
	for !strings.HasSuffix(await(s.t, s.lost), path) {
		continue
	}
	cancel()
	return await(s.t, result)
}

func (s *shop) wantTicket(has string, lacks ...string) {
	s.t.Helper()
	got := s.printer.Await().Text()
	for _, words := range lacks {
		if strings.Contains(got, words) {
			s.t.Errorf("%q has %q", got, words)
		}
	}
	if !strings.Contains(got, has) {
		s.t.Errorf("%q lacks %q", got, has)
	}
}

func TestAnOrderItsReprintItsChangeAndItsVoidComeThroughARelay(t *testing.T) {
	s := newShop(t)
	s.start()
	await(t, s.checkedIn)
	id, _ := s.receiver()
	log, m := storetest.Call(t, s.store, "main"), storetest.Menu(t)
	p := order.Placement{OrderID: "o", Branch: "main", CallID: log.CallID(), At: time.Now(), Currency: "USD", Name: order.Private{Ref: log.CallID() + "/name", Text: "Zebulon"}}
	deliver := func() {
		for ahead := time.Duration(0); ; {
			c := courier.Courier{Book: s.Service, Timing: dispatch.DefaultTiming(), Log: s.relay.Log, Now: func() time.Time { return time.Now().Add(ahead) }}
			next, err := c.Work(t.Context(), "o", id)
			if must(t, err); next.IsZero() {
				return
			}
			ahead = time.Until(next)
		}
	}
	place := func(pies int) {
		p.Revision++
		p.Lines, p.Cancel = []order.Line{{SKU: "PIE", Quantity: pies}}, pies == 0
		p.Ticket, p.Digest, p.MenuVersion, p.Total = order.Ticket(m, p.Lines), fmt.Sprint(pies), m.Version(), order.Total(m, p.Lines)
		_, err := kitchen.New(s.store).Place(t.Context(), log, p, func(order.Outcome) []order.Record { return nil })
		must(t, err)
		deliver()
	}

	s.printer.SetAfterTicket(escpostest.State{PaperOut: true})
	place(2)
	s.wantTicket("Zebulon", "REPRINT", "CHANGED")
	tasks, err := s.store.Tasks(t.Context(), "main")
	if err != nil || len(tasks) != 1 || tasks[0].Kind != store.TaskCheck || !strings.Contains(tasks[0].Detail, "out of paper") {
		t.Fatalf("the tasks are %+v, %v", tasks, err)
	}
	s.printer.Set(escpostest.State{})
	must(t, s.Retry(t.Context(), "main", tasks[0].ID, "cook"))
	deliver()
	s.wantTicket("REPRINT")
	place(5)
	s.wantTicket("WHAT CHANGED ADD 3 ", "REPRINT", "DROP")
	place(0)
	s.wantTicket("CANCELLED", "REPRINT")

	var jobs int
	must(t, storetest.SQL(t, s.db).QueryRow(t.Context(), `SELECT count(*) FROM print_jobs`).Scan(&jobs))
	if jobs != 0 || len(s.printer.Tickets()) != 4 {
		t.Errorf("%d jobs are left, after %d tickets", jobs, len(s.printer.Tickets()))
	}
}

func TestARelayOutlastsLostRequestsAndPrintsNothingTwice(t *testing.T) {
	s := newShop(t)
	_, r := s.receiver()
	wantResult(t, r.Send(t.Context(), messages()["pickup"]), delivery.Refused, "never connected")

	s.broken.Store("wait")
	s.start()
	s.start() // by mistake, with the same token
	await(t, s.lost)
	s.broken.Store("none")
	await(t, s.checkedIn)
	must(t, r.(checker).Check(t.Context()))
	wantResult(t, r.Send(t.Context(), messages()["change"]), delivery.Accepted, "sent")
	s.wantTicket("CHANGED")

	wantResult(t, s.sendUntilLost("take"), delivery.Refused, "did not fetch")
	s.broken.Store("none")
	wantResult(t, r.Send(t.Context(), messages()["void"]), delivery.Accepted, "sent")
	s.wantTicket("CANCELLED")

	wantResult(t, s.sendUntilLost("report"), delivery.Unknown, "did not say")
	s.wantTicket("PICKUP")
	s.broken.Store("none")
	wantResult(t, r.Send(t.Context(), messages()["test"]), delivery.Accepted, "sent")
	s.wantTicket("TEST")
}

func TestATokenServesItsOwnReceiverUntilThatIsRemoved(t *testing.T) {
	s := newShop(t)
	s.printer.Set(escpostest.State{CoverOpen: true})
	s.start()
	await(t, s.checkedIn)
	_, r := s.receiver()
	wantCheck := func(r delivery.Receiver, want string) {
		t.Helper()
		if err := r.(checker).Check(t.Context()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("the check gave %v, want %q", err, want)
		}
	}
	wantCheck(r, "cover is open")
	wantResult(t, r.Send(t.Context(), messages()["pickup"]), delivery.Refused, "cover is open")

	s.add("bar")
	_, bar := s.receiver()
	wantCheck(bar, "never connected")
	if _, err := s.AddReceiver(t.Context(), store.Receiver{Branch: "main", Name: "twin", Kind: "print-relay"}, courier.Settings{Secret: s.relay.Token}, "owner"); err == nil {
		t.Error("two receivers have one token")
	}

	must(t, s.store.RemoveReceiver(t.Context(), "main", "kitchen", "owner"))
	if err := await(t, s.start()); !errors.Is(err, printer.ErrToken) || len(s.printer.Tickets()) > 0 {
		t.Errorf("got %v and %q", err, s.printer.Tickets())
	}
}

func TestARelayThatHasGoneQuietIsNotRunning(t *testing.T) {
	s := newShop(t)
	_, err := storetest.SQL(t, s.db).Exec(t.Context(), `UPDATE print_relays SET ready = true, seen_at = now() - interval '41 seconds'`)
	must(t, err)
	_, r := s.receiver()
	wantResult(t, r.Send(t.Context(), messages()["pickup"]), delivery.Refused, "not running")
	if relays, err := s.store.Relays(t.Context(), "main"); err != nil || len(relays) != 1 || relays[0].Ready {
		t.Errorf("got %+v, %v", relays, err)
	}
}

func TestARelayNamesAWrongSettingBeforeItConnects(t *testing.T) {
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	token := printer.RelayKind().NewSecret()
	for want, r := range map[string]printer.Relay{
		"URL is like":     {Server: "orders.example.com", Token: token, Printer: "printer"},
		"use https":       {Server: "http://orders.example.com", Token: token, Printer: "printer"},
		"begins with":     {Server: "https://orders.example.com", Token: "whsec_abc", Printer: "printer"},
		"address is like": {Server: "https://orders.example.com", Token: token},
	} {
		if err := r.Run(ended); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// logLines hands on each line of a log.
type logLines chan string

func (l logLines) Write(line []byte) (int, error) {
	signal(l, string(line))
	return len(line), nil
}

func TestARelaySaysWhatToDoAsTheServersTroubleChanges(t *testing.T) {
	var asked atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		statuses := []int{http.StatusNotFound, http.StatusMovedPermanently, http.StatusBadGateway, http.StatusOK}
		w.WriteHeader(statuses[min(int(asked.Add(1)), len(statuses))-1])
		_, _ = w.Write([]byte("<html>"))
	}))
	defer server.Close()
	lines, ended := make(logLines, 10), make(chan error)
	relay := printer.Relay{
		Server: server.URL, Token: printer.RelayKind().NewSecret(), Printer: escpostest.New(t, 32).Address, Pause: time.Millisecond,
		Log: slog.New(slog.NewTextHandler(lines, &slog.HandlerOptions{Level: slog.LevelWarn})),
	}
	ctx, stop := context.WithCancel(t.Context())
	go func() { ended <- relay.Run(ctx) }()
	for _, want := range []string{"give --url as", "the server is running", "give --url as"} {
		if line := await(t, lines); !strings.Contains(line, want) {
			t.Errorf("it said %s, want %q", line, want)
		}
	}
	stop()
	must(t, await(t, ended))
}
