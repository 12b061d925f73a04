package paylink_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"time"

	"voiced/internal/branch"
	"voiced/internal/square"
	"voiced/internal/square/squaretest"
	"voiced/internal/squarepos/shoptest"
	"voiced/internal/store"
	"voiced/internal/store/storetest"
	"voiced/menu"
)

var (
	must   = storetest.Must
	pizzas = shoptest.Pizzas
)

// sale is one caller at a shop that takes payment by link above 10.00, and has 10 pizzas.
type sale struct {
	*shoptest.Shop
	*shoptest.Caller
}

// runner gives a subtest a sale.
type runner func(name string, test func(sale))

func TestPayments(t *testing.T) {
	town := shoptest.NewTown(t)
	run := func(name string, test func(sale)) {
		town.Run(name, func(s *shoptest.Shop) {
			s.Rules(func(b *branch.Branch) { b.Payment = branch.Payment{Over: 1000} })
			must(s.T, s.Store.SetStock(s.T.Context(), s.ID, store.Stock{Entry: "pizza", Left: 10}))
			test(sale{s, s.Call()})
		})
	}
	links(run)
	refunds(run)
	changes(run)
	byHand(run)
	races(run)
}

func (s sale) texts() (bodies []string) {
	must(s.T, s.Store.Transact(s.T.Context(), func(tx *store.Tx) error {
		texts, err := tx.OrderSMS(s.T.Context(), s.OrderID)
		for _, text := range texts {
			bodies = append(bodies, text.Body)
		}
		return err
	}))
	return bodies
}

func (s sale) wantTexts(words ...string) {
	s.T.Helper()
	if got := s.texts(); !slices.EqualFunc(got, words, strings.Contains) {
		s.T.Fatalf("the texts are %q, want %q", got, words)
	}
}

// link is the last that was texted.
func (s sale) link() string {
	s.T.Helper()
	for _, text := range slices.Backward(s.texts()) {
		if i := strings.Index(text, "https://"); i >= 0 {
			return text[i:]
		}
	}
	s.T.Fatal("no link was texted")
	return ""
}

func (s sale) hear(events ...squaretest.Event) error {
	for _, body := range events {
		var e square.Event
		if err := json.Unmarshal(body, &e); err != nil {
			return err
		}
		if err := s.Payments.Hear(s.T.Context(), s.ID, e); err != nil {
			return err
		}
	}
	return nil
}

// webhooks delivers what has happened at Square, and runs what is then due.
func (s sale) webhooks() {
	s.T.Helper()
	must(s.T, s.hear(s.Square.Events()...))
	s.Pass(0)
}

// paid orders some pizzas and pays for them.
func (s sale) paid(n int) {
	s.T.Helper()
	s.Orders(pizzas(n))
	s.Square.Pay(s.link())
	s.webhooks()
	s.want(store.StatusNew, menu.Money(n*1540))
}

func (s sale) order() store.Order {
	s.T.Helper()
	found, err := s.Store.OrdersByID(s.T.Context(), s.ID, s.OrderID)
	must(s.T, err)
	return found[0]
}

func (s sale) want(status store.Status, paid menu.Money) store.Order {
	s.T.Helper()
	o := s.order()
	if o.Status != status || o.Paid != paid {
		s.T.Fatalf("the order is %s with %d paid, want %s with %d", o.Status, o.Paid, status, paid)
	}
	return o
}

func (s sale) wantStock(left int) {
	s.T.Helper()
	if stock, err := s.Store.Stock(s.T.Context(), s.ID); err != nil || stock[0].Left != left {
		s.T.Fatalf("the stock is %+v, %v, want %d", stock, err, left)
	}
}

// wantDeleted checks which of the links that Square has made are.
func (s sale) wantDeleted(deleted ...bool) {
	s.T.Helper()
	if links := s.Square.Links(); !slices.EqualFunc(links, deleted, func(l squaretest.Link, want bool) bool { return l.Deleted == want }) {
		s.T.Fatalf("the links are %+v, want deleted %v", links, deleted)
	}
}

// wantIdle checks that the order's timers have ended, in good time.
func (s sale) wantIdle() {
	s.T.Helper()
	s.Pass(time.Minute)
	s.Square.EndRefunds("COMPLETED")
	s.Pass(time.Hour)
	if n := s.Count(`SELECT FROM timers WHERE order_id = $1 AND kind = 'payment'`, s.OrderID); n != 0 {
		s.T.Fatal("its timer still runs")
	}
}
