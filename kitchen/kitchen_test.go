package kitchen

import (
	"errors"
	"fmt"
	"reflect"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"voiced/internal/store"
	"voiced/internal/store/storetest"
	"voiced/order"
)

var must = storetest.Must

// shop is a kitchen on a database of its own, reached by a link that can fail.
type shop struct {
	*Kitchen
	t     *testing.T
	db    string
	link  *storetest.Link
	store *store.Store
}

func newShop(t *testing.T) shop {
	db := storetest.Database(t)
	link := storetest.NewLink(t, db)
	s := storetest.Seeded(t, link.URL)
	return shop{New(s), t, db, link, s}
}

// caller is a call with a cart, about to say yes.
type caller struct {
	order.Placement
	shop shop
	log  *store.CallLog
	seq  int
}

func (s shop) call(lines ...order.Line) *caller {
	log := storetest.Call(s.t, s.store, "main")
	id := log.CallID()
	c := &caller{shop: s, log: log, seq: 1, Placement: order.Placement{
		OrderID: "order-" + id, Revision: 1, Branch: "main", CallID: id, At: time.Now(), Currency: "USD",
		Name: order.Private{Ref: id + "/name", Text: "Zebulon"}, Phone: order.Private{Ref: id + "/phone", Text: "3125550177"},
		Allergies: []order.Private{{Ref: id + "/b", Text: "shellfish"}, {Ref: id + "/a", Text: "kiwi"}},
	}}
	return c.cart(lines...)
}

func pies(n int) order.Line { return order.Line{SKU: "PIE", Quantity: n} }

func (c *caller) cart(lines ...order.Line) *caller {
	m := storetest.Menu(c.shop.t)
	c.Lines, c.Ticket, c.Digest, c.MenuVersion, c.Total = lines, order.Ticket(m, lines), fmt.Sprint(lines), m.Version(), 0
	for _, l := range lines {
		c.Total += l.Price(m)
	}
	return c
}

func (c *caller) revise(lines ...order.Line) *caller {
	c.Revision++
	c.Cancel = len(lines) == 0
	return c.cart(lines...)
}

func (c *caller) record(outcome order.Outcome) []order.Record {
	return []order.Record{{
		CallID: c.CallID, Seq: c.seq, Actor: order.ActorKitchen,
		Input:  order.Input{Kind: order.InputOutcome, At: c.At, Outcome: outcome, Phone: c.Phone},
		Events: []order.Event{{Kind: order.EventNamed, Words: c.Name}},
		Reply:  order.Private{Ref: fmt.Sprint(c.CallID, "/", c.seq), Text: "Thanks, " + c.Name.Text},
	}}
}

func (c *caller) try() (order.Outcome, error) {
	return c.shop.Place(c.shop.t.Context(), c.log, c.Placement, c.record)
}

// want places the cart, and checks the outcome and that it was logged.
func (c *caller) want(status order.OutcomeStatus) order.Outcome {
	t := c.shop.t
	t.Helper()
	outcome, err := c.try()
	if err != nil || outcome.Status != status {
		t.Fatalf("got %+v, %v, want %s", outcome, err, status)
	}
	if records := c.records(); len(records) != c.seq || records[c.seq-1].Input.Outcome != outcome {
		t.Fatalf("the log has %+v, want %d records that end with %+v", records, c.seq, outcome)
	}
	c.seq++
	return outcome
}

func (c *caller) records() []order.Record {
	records, err := c.shop.store.Records(c.shop.t.Context(), c.CallID)
	must(c.shop.t, err)
	return records
}

func (c *caller) advance(version int, status store.Status) error {
	return c.shop.Advance(c.shop.t.Context(), "main", c.OrderID, version, status, "staff:7")
}

func (s shop) wantOrders(n int) []store.Order {
	s.t.Helper()
	orders, _, err := s.store.Orders(s.t.Context(), "main", "", store.MaxPage)
	if err != nil || len(orders) != n {
		s.t.Fatalf("got %d orders, %v, want %d", len(orders), err, n)
	}
	return orders
}

func (s shop) column(query string, args ...any) []string {
	s.t.Helper()
	rows, _ := storetest.SQL(s.t, s.db).Query(s.t.Context(), query, args...)
	values, err := pgx.CollectRows(rows, pgx.RowTo[string])
	must(s.t, err)
	return values
}

func wantError(t *testing.T, err, want error) {
	t.Helper()
	if !errors.Is(err, want) {
		t.Errorf("got error %v, want %v", err, want)
	}
}

func together(n int, do func(i int)) {
	var all sync.WaitGroup
	start := make(chan struct{})
	for i := range n {
		all.Go(func() { <-start; do(i) })
	}
	close(start)
	all.Wait()
}

func TestAdvance(t *testing.T) {
	s := newShop(t)
	c := s.call(pies(1))
	c.want(order.OutcomePlaced)

	results := make([]error, 8)
	together(len(results), func(i int) { results[i] = c.advance(1, store.StatusPreparing) })
	won := 0
	for _, err := range results {
		if err == nil {
			won++
		} else {
			wantError(t, err, ErrConflict)
		}
	}
	if won != 1 {
		t.Fatalf("%d people changed version 1", won)
	}
	for _, lines := range [][]order.Line{{pies(2)}, nil} {
		c.Revision = 1
		if got := c.revise(lines...).want(order.OutcomeRefused); got.Refusal.Reason != order.RefusedStarted {
			t.Errorf("got %+v", got)
		}
	}

	wantError(t, s.Advance(t.Context(), "other", c.OrderID, 2, store.StatusDone, "staff:7"), store.ErrNoOrder)
	wantError(t, s.Advance(t.Context(), "main", "none\x00", 1, store.StatusDone, "staff:7"), store.ErrNoOrder)
	if err := c.advance(2, "eaten"); err == nil || !strings.Contains(err.Error(), "not a status") {
		t.Errorf("got %v", err)
	}
	must(t, c.advance(2, store.StatusDone))
	must(t, c.advance(3, store.StatusReady))
	must(t, c.advance(4, store.StatusCancelled))
	wantError(t, c.advance(5, store.StatusNew), ErrConflict)

	got := s.column(`SELECT concat_ws(' ', version, revision, actor, status) FROM order_events ORDER BY version`)
	want := []string{"1 1 caller new", "2 1 staff:7 preparing", "3 1 staff:7 done", "4 1 staff:7 ready", "5 1 staff:7 cancelled"}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("the order's log is %q", got)
	}
}

func TestPersonalTextStaysInItsTable(t *testing.T) {
	s := newShop(t)
	c := s.call(pies(1))
	c.want(order.OutcomePlaced)
	c.revise(pies(2)).want(order.OutcomePlaced)
	c.revise().want(order.OutcomeCancelled)

	holders := func() (found []string) {
		for _, table := range s.column(`SELECT tablename FROM pg_tables WHERE schemaname = 'public'`) {
			found = append(found, s.column(`SELECT DISTINCT $1::text FROM `+table+` t WHERE t::text ~* 'Zebulon|3125550177|shellfish'`, table)...)
		}
		return found
	}
	if got := holders(); !reflect.DeepEqual(got, []string{"private_texts"}) {
		t.Errorf("personal text is in %q", got)
	}
	must(t, s.store.EraseCall(t.Context(), c.CallID))
	if got := holders(); got != nil {
		t.Errorf("after erasing, personal text is in %q", got)
	}
	if o := s.wantOrders(1)[0]; o.Name != "" || o.Phone != "" || o.Allergies != nil || o.Total != 800 {
		t.Errorf("after erasing, the order is %+v", o)
	}
}
