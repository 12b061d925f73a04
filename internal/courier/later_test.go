package courier_test

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"testing"
	"time"

	"voiced/internal/branch"
	"voiced/internal/orderbook"
	"voiced/internal/store"
	"voiced/kitchen"
	"voiced/order"
)

// stopped is a Book whose clock shows one time.
type stopped struct {
	orderbook.Book
	at time.Time
}

type stoppedTx struct {
	orderbook.Tx
	at time.Time
}

func (t stoppedTx) Now() time.Time { return t.at }

func (b stopped) Transact(ctx context.Context, work func(orderbook.Tx) error) error {
	return b.Book.Transact(ctx, func(tx orderbook.Tx) error { return work(stoppedTx{tx, b.at}) })
}

func (s *shop) at(t time.Time) *kitchen.Kitchen { return kitchen.On(stopped{s.Orders, t}) }

func (s *shop) edit(change func(*branch.Branch)) {
	must(s.t, s.store.EditBranch(s.t.Context(), "main", "owner", func(b *branch.Branch) error { change(b); return nil }))
}

func (c *caller) wanting(at time.Time) *caller {
	c.Handover.At = at
	return c
}

func (c *caller) stored() store.Order {
	c.shop.t.Helper()
	o, err := c.shop.store.Order(c.shop.t.Context(), "main", c.OrderID)
	must(c.shop.t, err)
	return o
}

// tend runs the order's timer at a time, and checks how that leaves it.
func (c *caller) tend(at time.Time, want string) time.Time {
	c.shop.t.Helper()
	next, err := c.shop.at(at).Tend(c.shop.t.Context(), c.OrderID)
	must(c.shop.t, err)
	c.is(want)
	return next
}

func (c *caller) is(want string) {
	c.shop.t.Helper()
	o := c.stored()
	got := string(o.Status)
	if o.Upcoming && o.Status == store.StatusNew {
		got = "upcoming"
	}
	if got != want {
		c.shop.t.Fatalf("the order is %s, want %s", got, want)
	}
}

func (c *caller) ticket(kind string, pies int) string {
	return fmt.Sprintf("order.%s #%d %d", kind, c.stored().Number, pies)
}

func inHours(n int) time.Time {
	return time.Now().Add(time.Duration(n) * time.Hour).Truncate(time.Minute)
}

func TestALaterOrderIsSentOnceAtItsTime(t *testing.T) {
	s := newShop(t)
	pos, ctx := s.pos(store.Receiver{}), t.Context()
	c := s.call().wanting(inHours(3))
	c.Handover.Delivery, c.Journey = true, 20*time.Minute
	c.orders(1, order.OutcomePlaced).wanting(inHours(9)).orders(2, order.OutcomePlaced)
	s.call().wanting(inHours(2)).orders(3, order.OutcomePlaced).orders(0, order.OutcomeCancelled)
	s.deliver()
	pos.want(0, 0)
	s.wantPies(8)
	if board, err := s.store.OpenOrders(ctx, "main"); err != nil || len(board) > 0 {
		t.Fatalf("the board has %+v, %v", board, err)
	}

	// The timer sleeps until the longest quote could matter, and then follows the wait.
	due := c.Handover.At
	if next := c.tend(time.Now(), "upcoming"); !next.Equal(due.Add(-260 * time.Minute)) {
		t.Errorf("it sleeps until %s before it is due", due.Sub(next))
	}
	if next := c.tend(due.Add(-35*time.Minute-time.Second), "upcoming"); !next.Equal(due.Add(-35 * time.Minute)) {
		t.Errorf("it is to be sent %s before it is due", due.Sub(next))
	}
	s.edit(func(b *branch.Branch) { b.WaitMinutes = 30 })
	var nodes sync.WaitGroup
	for range 4 {
		nodes.Go(func() {
			if _, err := s.at(due.Add(-50*time.Minute)).Tend(ctx, c.OrderID); err != nil {
				t.Error(err)
			}
		})
	}
	nodes.Wait()
	s.deliver()
	pos.want(1, 1, c.ticket("placed", 2))
	if o := c.stored(); o.Version != 3 || o.Upcoming || !o.ReadyAt.Equal(due) {
		t.Errorf("the order is %+v", o)
	}
	s.wantTasks()
}

func TestANodeThatStartsLaterSendsTheOrder(t *testing.T) {
	s := newShop(t)
	pos := s.pos(store.Receiver{})
	c := s.call().wanting(time.Now().Add(10 * time.Minute))
	c.At = time.Now().Add(-time.Hour)
	c.orders(1, order.OutcomePlaced).is("upcoming")
	// As after a restore that lost its jobs.
	s.column(`WITH jobs AS (DELETE FROM river_job) DELETE FROM timers RETURNING kind`)
	s.column(`UPDATE orders SET upcoming = false, wanted_at = NULL RETURNING id`)
	if mended, err := s.store.Rebuild(t.Context()); err != nil || fmt.Sprint(mended) != "[{orders 1} {timers 1}]" {
		t.Fatalf("rebuild mended %v, %v", mended, err)
	}
	s.run()
	if got := await(t, pos.made); got != c.ticket("placed", 1) {
		t.Errorf("the ticket is %s", got)
	}
}

func TestAnOrderMovesBetweenNowAndLater(t *testing.T) {
	s := newShop(t)
	pos, ctx := s.pos(store.Receiver{}), t.Context()

	unsent := s.call().orders(1, order.OutcomePlaced).wanting(inHours(2)).orders(1, order.OutcomePlaced)
	s.deliver()
	pos.want(0, 0)
	unsent.wanting(time.Time{}).orders(2, order.OutcomePlaced).is("new")
	s.deliver()
	tickets := []string{unsent.ticket("placed", 2)}

	// A receiver that has the ticket hears of the new time at once, and not again.
	unsent.wanting(inHours(2)).orders(2, order.OutcomePlaced).is("upcoming")
	s.deliver()
	tickets = append(tickets, unsent.ticket("revised", 2))
	pos.want(2, 2, tickets...)
	unsent.tend(inHours(2), "new")

	early := s.call().wanting(inHours(2)).orders(3, order.OutcomePlaced)
	must(t, s.kitchen.SendNow(ctx, "main", early.OrderID, 1, "cook"))
	if s.kitchen.SendNow(ctx, "main", early.OrderID, 2, "cook") == nil {
		t.Error("an order was sent twice")
	}
	early.orders(1, order.OutcomePlaced).is("new")
	started := s.call().wanting(inHours(2)).orders(1, order.OutcomePlaced)
	must(t, s.kitchen.Advance(ctx, "main", started.OrderID, 1, store.StatusPreparing, "cook"))

	s.rules(branch.Approval{Over: 10_00})
	large := s.call().wanting(inHours(2)).orders(3, order.OutcomePending)
	must(t, s.kitchen.Approve(ctx, "main", s.wantTasks("approval ").ID, "maria"))
	large.is("upcoming")
	s.deliver()
	pos.want(4, 4, append(tickets, early.ticket("placed", 1), started.ticket("placed", 1))...)
}

func TestAPaperKitchenGoesByTheClock(t *testing.T) {
	s := newShop(t)
	s.edit(func(b *branch.Branch) { b.Paper = branch.Paper{StartMinutes: 3, CloseMinutes: 10} })
	after := func(c *caller, minutes int) time.Time { return c.At.Add(time.Duration(minutes) * time.Minute) }
	unseen := s.call().orders(1, order.OutcomePlaced)
	unseen.tend(after(unseen, 60), "new")

	s.pos(store.Receiver{}, http.StatusOK, http.StatusGone)
	c := s.call().orders(1, order.OutcomePlaced)
	s.deliver()
	lost := s.call().orders(1, order.OutcomePlaced)
	s.deliver()
	if timers := s.column(`SELECT order_id FROM timers WHERE kind = 'clock'`); !slices.Contains(timers, c.OrderID) {
		t.Errorf("only %q have timers", timers)
	}
	c.tend(c.tend(after(c, 2), "new"), "preparing")
	c.orders(2, order.OutcomeRefused)
	if next := c.tend(c.tend(after(c, 24), "preparing"), "done"); !next.IsZero() || c.stored().Version != 3 {
		t.Errorf("it is at version %d, and runs again at %s", c.stored().Version, next)
	}

	again := lost.tend(after(lost, 60), "new")
	must(t, s.Resolve(t.Context(), "main", s.wantTasks("dead_letter ticket").ID, "cook"))
	lost.tend(again, "done")
}

func TestOrdersLeftOpenCloseWithTheDay(t *testing.T) {
	s := newShop(t)
	s.edit(func(b *branch.Branch) { b.Hours, _ = branch.ParseHours("daily 11:00-14:00 17:00-01:00") })
	s.pos(store.Receiver{}, http.StatusOK, http.StatusGone)
	noon := s.zone.NextClock(time.Now(), 12, 0)
	place := func(wanted time.Time) *caller {
		c := s.call().wanting(wanted)
		c.At = noon
		c.orders(1, order.OutcomePlaced)
		s.deliver()
		return c
	}
	left, lost, later := place(time.Time{}), place(time.Time{}), place(s.zone.NextClock(noon, 11, 30))
	closeAt := func(hour, minute int) {
		at := s.zone.NextClock(noon, hour, minute)
		open, err := s.store.Untouched(t.Context(), at)
		must(t, err)
		for _, o := range append(open, store.OpenOrder{ID: later.OrderID}) {
			must(t, s.at(at).CloseIfLeft(t.Context(), o.ID))
		}
	}
	closeAt(16, 30)
	closeAt(1, 30)
	left.is("new")
	closeAt(5, 0)
	left.is("done")
	lost.is("new")
	later.is("upcoming")
	if got := s.column(`SELECT status || ' ' || actor FROM order_events WHERE order_id = $1 AND version > 1`, left.OrderID); !slices.Equal(got, []string{"done system"}) {
		t.Errorf("it went through %q", got)
	}
}
