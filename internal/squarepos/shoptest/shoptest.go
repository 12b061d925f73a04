// Package shoptest gives tests a branch whose Square account is a stand-in, in
// real PostgreSQL. Its timers run only when told to, on a clock that jumps.
package shoptest

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"log/slog"
	"maps"
	"net/netip"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"voiced/internal/branch"
	"voiced/internal/courier"
	"voiced/internal/dispatch"
	"voiced/internal/egress"
	"voiced/internal/paylink"
	"voiced/internal/square/squaretest"
	"voiced/internal/squaremenu"
	"voiced/internal/squarepos"
	"voiced/internal/store"
	"voiced/internal/store/storetest"
	"voiced/kitchen"
	"voiced/kitchen/delivery"
	"voiced/menu"
	"voiced/order"
)

var must = storetest.Must

// Town is one database, which tests share by having a branch each.
type Town struct {
	t     *testing.T
	url   string
	store *store.Store
}

// NewTown returns an empty one.
func NewTown(t *testing.T) Town {
	url := storetest.Database(t)
	return Town{t, url, storetest.Open(t, url)}
}

// Shop is a branch with the menu of squaretest.Pizzeria, the same tax, and a way to text.
type Shop struct {
	squarepos.Accounts
	T        *testing.T
	ID       string
	Square   *squaretest.Server
	Kitchen  *kitchen.Kitchen
	Payments *paylink.Service
	Menus    squaremenu.Service

	sql   *pgx.Conn
	ahead atomic.Int64
	// due is when each job asked to run again.
	due map[int64]time.Time
}

// Run gives a subtest a shop. Options, as name=value, replace those of its receiver.
func (town Town) Run(name string, test func(*Shop), options ...string) {
	town.t.Run(name, func(t *testing.T) {
		log := slog.New(slog.DiscardHandler)
		s := &Shop{
			T: t, ID: strings.ToLower(rand.Text()), Square: squaretest.New(t), Kitchen: kitchen.New(town.store),
			sql: storetest.SQL(t, town.url), due: map[int64]time.Time{},
		}
		s.Store, s.Courier = town.store, courier.New(town.store, courier.Config{
			Kinds: []delivery.Kind{squarepos.Kind()}, Key: "a key that is only for tests", Guard: egress.Guard{netip.MustParsePrefix("127.0.0.1/32")},
		})
		s.Payments, s.Menus = &paylink.Service{Accounts: s.Accounts, Now: s.Now, Log: log}, squaremenu.Service{Accounts: s.Accounts, Log: log}
		must(t, s.Store.SaveBranch(t.Context(), branch.Branch{
			ID: s.ID, Name: "Harbor", TimeZone: "America/Chicago", Pricing: branch.Pricing{Taxes: []order.Tax{{Name: "Tax", Rate: order.Whole / 10}}},
		}))
		must(t, s.Store.AddReceiver(t.Context(), store.Receiver{ID: s.ID, Branch: s.ID, Name: "texts", Kind: store.KindSMS, Sealed: []byte("unused")}, "owner"))
		must(t, s.Connect("square", options...))
		s.Square.SetCatalog(t, squaretest.Pizzeria)
		s.Square.Events()
		s.Sync()
		test(s)
	})
}

// Connect adds the stand-in as a receiver.
func (s *Shop) Connect(name string, options ...string) error {
	settings := courier.Settings{Address: s.Square.URL, Secret: squaretest.Token, Options: map[string]string{
		"location": squaretest.Location, "unpaid": "cash", "delivery": "pickup", "signature_key": squaretest.SignatureKey,
	}}
	for _, option := range options {
		name, value, _ := strings.Cut(option, "=")
		settings.Options[name] = value
	}
	_, err := s.Courier.AddReceiver(s.T.Context(), store.Receiver{Branch: s.ID, Name: name, Kind: store.KindSquare, DeadlineMinutes: 120}, settings, "owner")
	return err
}

// Sync loads the menu from Square.
func (s *Shop) Sync() squaremenu.Result {
	s.T.Helper()
	synced, err := s.Menus.Sync(s.T.Context(), s.ID, squaremenu.Options{Actor: "owner"})
	must(s.T, err)
	return synced
}

// Rules changes the branch's.
func (s *Shop) Rules(edit func(*branch.Branch)) {
	s.T.Helper()
	must(s.T, s.Store.EditBranch(s.T.Context(), s.ID, "owner", func(b *branch.Branch) error { edit(b); return nil }))
}

// Now is the time on the shop's clock.
func (s *Shop) Now() time.Time { return time.Now().Add(time.Duration(s.ahead.Load())) }

// Jump moves the clock, and runs nothing.
func (s *Shop) Jump(d time.Duration) { s.ahead.Add(int64(d)) }

// Pass runs the timers of the shop's deliveries and payments as they come due, while some time goes by.
func (s *Shop) Pass(d time.Duration) {
	s.T.Helper()
	ctx, end := s.T.Context(), s.Now().Add(d)
	timing := dispatch.DefaultTiming()
	timing.Grace = 0
	deliveries := courier.Courier{Book: s.Courier, Timing: timing, Now: s.Now, Log: s.Payments.Log}
	for range 1000 {
		timers := map[int64]store.Timer{}
		var job int64
		var timer store.Timer
		rows, _ := s.sql.Query(ctx, `SELECT job_id, kind, order_id, part FROM timers WHERE kind IN ('delivery', 'payment') AND order_id LIKE $1 || '%'`, s.ID)
		_, err := pgx.ForEachRow(rows, []any{&job, &timer.What, &timer.OrderID, &timer.Part}, func() error { timers[job] = timer; return nil })
		must(s.T, err)
		jobs := slices.SortedFunc(maps.Keys(timers), func(a, b int64) int { return cmp.Or(s.due[a].Compare(s.due[b]), cmp.Compare(a, b)) })
		if len(jobs) == 0 || s.due[jobs[0]].After(end) {
			s.Jump(max(0, end.Sub(s.Now())))
			return
		}
		job, timer = jobs[0], timers[jobs[0]]
		s.Jump(max(0, s.due[job].Sub(s.Now())))
		if timer.What == store.TimerDelivery {
			s.due[job], err = deliveries.Work(ctx, timer.OrderID, timer.Part)
		} else {
			s.due[job], err = s.Payments.Work(ctx, timer)
		}
		if must(s.T, err); s.due[job].IsZero() {
			_, err = s.sql.Exec(ctx, `DELETE FROM timers WHERE job_id = $1`, job)
			must(s.T, err)
		}
	}
	s.T.Fatal("a timer keeps running")
}

// LoseTimers drops every timer, as a restore might, and rebuilds.
func (s *Shop) LoseTimers() {
	s.T.Helper()
	_, err := s.sql.Exec(s.T.Context(), `DELETE FROM timers`)
	must(s.T, err)
	_, err = s.Store.Rebuild(s.T.Context())
	must(s.T, err)
	_, err = s.sql.Exec(s.T.Context(), `UPDATE timers SET job_id = nextval('river_job_id_seq')`)
	must(s.T, err)
}

// WantTasks checks the waiting tasks, newest first. Each is the start of "kind reason: detail".
func (s *Shop) WantTasks(want ...string) []store.Task {
	s.T.Helper()
	tasks, err := s.Store.Tasks(s.T.Context(), s.ID)
	must(s.T, err)
	var got []string
	for _, task := range tasks {
		got = append(got, fmt.Sprintf("%s %s: %s", task.Kind, task.Reason, task.Detail))
	}
	if !slices.EqualFunc(got, want, strings.HasPrefix) {
		s.T.Fatalf("the tasks are %q, want %q", got, want)
	}
	return tasks
}

// WantShown checks the totals of the orders that Square has the kitchen make.
func (s *Shop) WantShown(totals ...int64) []squaretest.Order {
	s.T.Helper()
	shown := s.Square.Shown()
	var got []int64
	for _, o := range shown {
		got = append(got, o.Total.Amount)
	}
	if !slices.Equal(got, totals) {
		s.T.Fatalf("Square shows orders of %v, want %v", got, totals)
	}
	return shown
}

// WantRefunds checks the amounts of all that Square has been asked for.
func (s *Shop) WantRefunds(amounts ...int64) {
	s.T.Helper()
	var got []int64
	for _, r := range s.Square.Refunds() {
		got = append(got, r.Amount.Amount)
	}
	if !slices.Equal(got, amounts) {
		s.T.Fatalf("Square has refunds of %v, want %v", got, amounts)
	}
}

// Count counts the rows that a query gives.
func (s *Shop) Count(query string, args ...any) (n int) {
	s.T.Helper()
	must(s.T, s.sql.QueryRow(s.T.Context(), `SELECT count(*) FROM (`+query+`) q`, args...).Scan(&n))
	return n
}

// Caller has one order. A test may change its Placement between revisions.
type Caller struct {
	order.Placement
	shop *Shop
	log  *store.CallLog
}

// Call begins a call from Zebulon.
func (s *Shop) Call() *Caller {
	log := storetest.Call(s.T, s.Store, s.ID)
	id := log.CallID()
	return &Caller{shop: s, log: log, Placement: order.Placement{
		OrderID: s.ID + "-" + id[:6], Branch: s.ID, CallID: id, Currency: "USD",
		Name: order.Private{Ref: id + "/name", Text: "Zebulon"}, Phone: order.Private{Ref: id + "/phone", Text: "+13125550177"},
	}}
}

// Pizzas is a line of large ones, at 15.40 each with tax.
func Pizzas(n int, more ...order.Modifier) order.Line {
	return order.Line{SKU: "pizza", Quantity: n, Modifiers: append([]order.Modifier{{ID: "large"}}, more...)}
}

// Says fills in the next revision, as it is read back.
func (c *Caller) Says(lines ...order.Line) order.Placement {
	t, s := c.shop.T, c.shop
	t.Helper()
	b, err := s.Store.Snapshot(t.Context(), s.ID)
	must(t, err)
	m, err := s.Store.Menu(t.Context(), b.MenuVersion)
	must(t, err)
	c.Revision++
	c.At, c.Lines, c.Ticket, c.Digest, c.MenuVersion = s.Now(), lines, order.Ticket(m, lines), fmt.Sprint(lines), m.Version()
	bill := b.TariffAt(c.At).Bill(m, lines, c.Handover.Delivery, menu.Money(300))
	c.Total, c.Charges, c.Cancel = bill.Total, bill.Charges, len(lines) == 0
	return c.Placement
}

// Place commits a revision. It is safe in any goroutine.
func (c *Caller) Place(ctx context.Context, p order.Placement) (order.Outcome, error) {
	return c.shop.Kitchen.Place(ctx, c.log, p, func(order.Outcome) []order.Record { return nil })
}

// Orders places the next revision, which cancels the order if it has no lines, and runs what is then due.
func (c *Caller) Orders(lines ...order.Line) order.Outcome {
	c.shop.T.Helper()
	outcome, err := c.Place(c.shop.T.Context(), c.Says(lines...))
	if err != nil || outcome.Status == order.OutcomeRefused {
		c.shop.T.Fatalf("got %+v, %v", outcome, err)
	}
	c.shop.Pass(0)
	return outcome
}
