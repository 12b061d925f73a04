package sms_test

import (
	"fmt"
	"log/slog"
	"net/http/httptest"
	"net/netip"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"voiced/internal/branch"
	"voiced/internal/courier"
	"voiced/internal/egress"
	"voiced/internal/printer"
	"voiced/internal/sms"
	"voiced/internal/store"
	"voiced/internal/store/storetest"
	"voiced/internal/twilioapi/twiliotest"
	"voiced/kitchen"
	"voiced/kitchen/delivery"
	"voiced/order"
)

var must = storetest.Must

const mobile = "+13125550177"

// shop is a branch that texts through a stand-in. Its timers run only when told to, on a clock that jumps.
type shop struct {
	*sms.Service
	t       *testing.T
	sql     *pgx.Conn
	kitchen *kitchen.Kitchen
	courier *courier.Service
	twilio  *twiliotest.Server
	ahead   time.Duration
	// zone has the branch's time zone.
	zone branch.Branch
	// read counts the texts that wantTexts has seen.
	read int
}

func newShop(t *testing.T) *shop {
	t.Parallel()
	db := storetest.Database(t)
	stored := storetest.Seeded(t, db)
	s := &shop{t: t, sql: storetest.SQL(t, db), kitchen: kitchen.New(stored), twilio: twiliotest.New(t), zone: storetest.AtMidday(t, stored)}
	s.courier = courier.New(stored, courier.Config{
		Kinds: []delivery.Kind{sms.Kind(), printer.RelayKind()}, Key: "a key that is only for tests", Guard: egress.Guard{netip.MustParsePrefix("127.0.0.1/32")},
	})
	s.Service = &sms.Service{Store: stored, Receivers: s.courier, Log: slog.New(slog.DiscardHandler), Now: func() time.Time { return time.Now().Add(s.ahead) }}
	hooks := httptest.NewServer(s.Webhooks())
	t.Cleanup(hooks.Close)
	s.PublicURL = hooks.URL
	must(t, s.add("texts", s.twilio.Settings()))
	return s
}

func (s *shop) add(name string, settings courier.Settings) error {
	_, err := s.courier.AddReceiver(s.t.Context(), store.Receiver{Branch: "main", Name: name, Kind: "sms"}, settings, "owner")
	return err
}

func (s *shop) rules(edit func(*branch.Branch)) {
	s.t.Helper()
	must(s.t, s.Store.EditBranch(s.t.Context(), "main", "owner", func(b *branch.Branch) error { edit(b); return nil }))
}

// pass runs the service's timers, in the order in which they come due, while some time goes by.
func (s *shop) pass(d time.Duration) {
	s.t.Helper()
	ctx, end, handlers := s.t.Context(), s.ahead+d, s.Handlers()
	due := map[store.Timer]time.Time{}
	for {
		rows, _ := s.sql.Query(ctx, `SELECT kind, order_id, part FROM timers WHERE kind IN ('sms', 'news', 'alert') ORDER BY due_at`)
		timers, err := pgx.CollectRows(rows, pgx.RowToStructByPos[store.Timer])
		must(s.t, err)
		slices.SortStableFunc(timers, func(a, b store.Timer) int { return due[a].Compare(due[b]) })
		if len(timers) == 0 || due[timers[0]].After(time.Now().Add(end)) {
			s.ahead = end
			return
		}
		timer := timers[0]
		s.ahead = max(s.ahead, time.Until(due[timer]))
		due[timer], err = handlers[timer.What](ctx, timer)
		must(s.t, err)
		if due[timer].IsZero() {
			_, err = s.sql.Exec(ctx, `DELETE FROM timers WHERE (kind, order_id, part) = ($1, $2, $3)`, timer.What, timer.OrderID, timer.Part)
			must(s.t, err)
		}
	}
}

// wantTexts runs what is due, checks that each text since it last looked has its words, and returns the last.
func (s *shop) wantTexts(want ...string) (last twiliotest.Text) {
	s.t.Helper()
	s.pass(0)
	got := s.twilio.Texts()[s.read:]
	s.read += len(got)
	if !slices.EqualFunc(got, want, func(text twiliotest.Text, words string) bool { last = text; return strings.Contains(text.Body, words) }) {
		s.t.Fatalf("the texts are %+v, want %q", got, want)
	}
	return last
}

func (s *shop) wantState(want store.SMSState) store.QueuedSMS {
	s.t.Helper()
	latest, err := s.Store.LatestSMS(s.t.Context(), "main", 1)
	if err != nil || latest[0].State != want {
		s.t.Fatalf("the last text is %+v, %v, want it %s", latest, err, want)
	}
	return latest[0]
}

// wantTasks checks the waiting tasks, newest first, as "kind reason".
func (s *shop) wantTasks(want ...string) []store.Task {
	s.t.Helper()
	tasks, err := s.Store.Tasks(s.t.Context(), "main")
	if err != nil || !slices.EqualFunc(tasks, want, func(task store.Task, w string) bool { return string(task.Kind)+" "+task.Reason == w }) {
		s.t.Fatalf("the tasks are %+v, %v, want %q", tasks, err, want)
	}
	return tasks
}

func (s *shop) queue(m store.SMS) {
	s.t.Helper()
	m.Branch, m.Expires = "main", s.Now().Add(15*time.Minute)
	must(s.t, s.Store.Transact(s.t.Context(), func(tx *store.Tx) error { return tx.QueueSMS(s.t.Context(), m) }))
}

type caller struct {
	order.Placement
	shop *shop
	log  *store.CallLog
}

func (s *shop) call(texts bool) *caller {
	log := storetest.Call(s.t, s.Store, "main")
	id := log.CallID()
	return &caller{shop: s, log: log, Placement: order.Placement{
		OrderID: "order-" + id, Branch: "main", CallID: id, At: time.Now(), Currency: "USD", Texts: texts,
		Name: order.Private{Ref: id + "/name", Text: "Zebulon"}, Phone: order.Private{Ref: id + "/phone", Text: "3125550177"},
	}}
}

// orders places the next revision, for pies at 4.00 each.
func (c *caller) orders(pies int) *caller {
	t := c.shop.t
	t.Helper()
	m := storetest.Menu(t)
	c.Revision++
	c.Lines = []order.Line{{SKU: "PIE", Quantity: pies}}
	c.Ticket, c.Digest, c.MenuVersion, c.Total = order.Ticket(m, c.Lines), fmt.Sprint(pies, " pies"), m.Version(), order.Total(m, c.Lines)
	outcome, err := c.shop.kitchen.Place(t.Context(), c.log, c.Placement, func(order.Outcome) []order.Record { return nil })
	if err != nil || outcome.Status == order.OutcomeRefused {
		t.Fatalf("got %+v, %v", outcome, err)
	}
	return c
}

func (c *caller) becomes(status store.Status) {
	t := c.shop.t
	t.Helper()
	o, err := c.shop.Store.Order(t.Context(), "main", c.OrderID)
	must(t, err)
	must(t, c.shop.kitchen.Advance(t.Context(), "main", o.ID, o.Version, status, "cook"))
}
