package kitchen

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"testing"
	"time"

	"voiced/internal/branch"
	"voiced/internal/store"
	"voiced/internal/store/storetest"
	"voiced/order"
)

func TestTheKeyNeverChanges(t *testing.T) {
	if got := fmt.Sprintf("%x", keyOf("abc", 2)); got != "e4cbe30148c5633a9ba1bd154d54ccac650c4c87779d5c7ba49563160f1bf6ba" {
		t.Errorf("got %s", got)
	}
}

func TestPlaceReviseCancel(t *testing.T) {
	s := newShop(t)
	c := s.call(pies(1))
	first := c.want(order.OutcomePlaced)
	original, placedAt := c.Placement, c.At
	if wait := first.ReadyAt.Sub(c.At).Round(time.Second); first.Number != 1 || wait != 15*time.Minute {
		t.Errorf("ticket %d is due in %v", first.Number, wait)
	}

	c.At = c.At.Add(time.Minute)
	second := c.revise(pies(3)).want(order.OutcomePlaced)
	o := s.wantOrders(1)[0]
	got := []any{o.ID, o.CallID, o.Number, o.Revision, o.Version, o.Status, o.Lines, o.Ticket, o.Total, o.Currency, o.Name, o.Phone, o.Allergies, o.PlacedAt.Unix(), o.ReadyAt}
	want := []any{c.OrderID, c.CallID, 1, 2, 2, store.StatusNew, c.Lines, c.Ticket, c.Total, c.Currency, "Zebulon", "3125550177", []string{"shellfish", "kiwi"}, placedAt.Unix(), second.ReadyAt}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %v\nwant %v", got, want)
	}

	if again, err := s.Place(t.Context(), c.log, original, c.record); err != nil || again != first || len(c.records()) != 2 {
		t.Errorf("a repeat gave %+v, %v, and left %d records", again, err, len(c.records()))
	}
	for _, change := range []func(*order.Placement){func(p *order.Placement) { p.Digest = "other" }, func(p *order.Placement) { p.Cancel = true }} {
		p := original
		change(&p)
		_, err := s.Place(t.Context(), c.log, p, c.record)
		wantError(t, err, ErrConflict)
	}

	c.revise().want(order.OutcomeCancelled)
	if o := s.wantOrders(1)[0]; o.Status != store.StatusCancelled || o.Revision != 3 || o.Total != 1200 || o.Name != "Zebulon" {
		t.Errorf("the cancelled order is %+v", o)
	}
	c.revise(pies(1)).want(order.OutcomeRefused)
	s.call().revise().want(order.OutcomeRefused)
	s.wantOrders(1)
}

func TestFiftyCommitsMakeOneTicket(t *testing.T) {
	s := newShop(t)
	s.setStock("PIE", 10)
	nodes := []*Kitchen{s.Kitchen, New(storetest.Open(t, s.db))}
	c := s.call(pies(2))
	outcomes := make([]order.Outcome, 50)
	together(len(outcomes), func(i int) {
		p := c.Placement
		p.At = p.At.Add(time.Duration(i) * time.Second) // so that only a stored answer can be the same
		var err error
		if outcomes[i], err = nodes[i%2].Place(t.Context(), c.log, p, c.record); err != nil {
			t.Error(err)
		}
	})
	for _, got := range outcomes {
		if got != outcomes[0] || got.Status != order.OutcomePlaced || got.Number != 1 {
			t.Fatalf("got %+v and %+v", outcomes[0], got)
		}
	}
	s.wantOrders(1)
	s.wantLeft("PIE", 8)
	if n := len(c.records()); n != 1 {
		t.Errorf("%d records", n)
	}

	c.OrderID, c.seq = "the same food under another key", 2
	c.want(order.OutcomePlaced)
	s.wantOrders(2)
}

func TestNumbersStartAgainAtTheBranchsMidnight(t *testing.T) {
	s := newShop(t)
	for _, step := range []struct {
		at   string
		want int
	}{
		{"2026-03-07T23:59:00Z", 1},
		{"2026-03-08T00:01:00Z", 2},
		{"2026-03-08T05:59:59Z", 3},
		{"2026-03-08T06:00:00Z", 1}, // midnight in Chicago
		{"2026-03-08T05:59:58Z", 4}, // from a node whose clock is behind
		{"2026-03-09T04:59:59Z", 2},
		{"2026-03-09T05:00:00Z", 1}, // the clocks went forward
	} {
		c := s.call(pies(1))
		var err error
		c.At, err = time.Parse(time.RFC3339, step.at)
		must(t, err)
		if got := c.want(order.OutcomePlaced).Number; got != step.want {
			t.Errorf("at %s got number %d, want %d", step.at, got, step.want)
		}
		must(t, c.advance(1, store.StatusDone))
	}

	must(t, s.store.SaveBranchAndMenu(t.Context(), branch.Branch{ID: "other", WaitMinutes: 40}, storetest.Menu(t)))
	c := s.call(pies(1))
	c.log = storetest.Call(t, s.store, "other")
	c.Branch, c.CallID, c.At = "other", c.log.CallID(), friday(48, 0)
	if got := c.want(order.OutcomePlaced); got.Number != 1 || got.ReadyAt.Sub(c.At) != 40*time.Minute {
		t.Errorf("another branch got %+v", got)
	}
}

func TestNoTwoOpenOrdersShareANumber(t *testing.T) {
	s := newShop(t)
	place := func(at, wanted time.Time, want int) *caller {
		t.Helper()
		c := s.call(pies(1))
		c.At, c.Handover.At = at, wanted
		if got := c.want(order.OutcomePlaced).Number; got != want {
			t.Fatalf("an order at %s for %s got number %d, want %d", at, wanted, got, want)
		}
		return c
	}
	noon, nextNoon, asap := friday(12, 0), friday(36, 0), time.Time{}
	done, moved := place(noon, asap, 1), place(noon, asap, 2)
	must(t, done.advance(1, store.StatusDone))
	place(noon, nextNoon, 1)
	place(noon, nextNoon, 3) // today's 2 may yet be put off
	place(noon, asap, 4)     // and tomorrow's 3 brought forward

	moved.Handover.At = nextNoon
	if got := moved.revise(pies(2)).want(order.OutcomePlaced).Number; got != 2 {
		t.Errorf("an order that was moved got number %d", got)
	}
	place(nextNoon, asap, 5) // yesterday's 4 is still on the board
}

func TestAHangUpDoesNotStopTheCommit(t *testing.T) {
	s := newShop(t)
	c := s.call(pies(1))
	ctx, hangUp := context.WithCancel(t.Context())
	hangUp()
	_, err := s.Place(ctx, c.log, c.Placement, c.record)
	must(t, err)
	s.wantOrders(1)
}

func TestAFailedPlacementLeavesNothing(t *testing.T) {
	s := newShop(t)
	s.setStock("PIE", 5)
	c := s.call(pies(1))
	c.seq = 2
	_, err := c.try()
	wantError(t, err, store.ErrSeq)

	c.seq = 1
	heir, err := s.store.TakeOver(t.Context(), c.CallID)
	must(t, err)
	_, err = c.try()
	wantError(t, err, store.ErrFenced)
	_, err = s.Place(t.Context(), c.log, c.Placement, func(order.Outcome) []order.Record { return nil })
	wantError(t, err, store.ErrFenced)

	c.log = heir
	for _, lines := range [][]order.Line{nil, {pies(-1)}, {pies(21)}, {{SKU: "CAKE", Quantity: 1}}} {
		if _, err := c.cart(lines...).try(); err == nil {
			t.Errorf("%v was accepted", lines)
		}
	}
	s.wantOrders(0)
	s.wantLeft("PIE", 5)
	if got := c.cart(pies(1)).want(order.OutcomePlaced).Number; got != 1 {
		t.Errorf("got number %d", got)
	}
}

// commit is the statement as it stands on the wire.
const commit = "commit\x00"

func TestALostCommitIsSettledByItsKey(t *testing.T) {
	for name, fault := range map[string]storetest.Fault{"reply": storetest.CutReply, "request": storetest.CutRequest, "hung": storetest.Hang} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newShop(t)
			s.setStock("PIE", 1)
			c := s.call(pies(1))
			cut := s.link.Once(commit, fault, storetest.Pass)
			if got := c.want(order.OutcomePlaced); !cut() || got.Number != 1 {
				t.Errorf("got %+v; a commit was cut: %t", got, cut())
			}
			s.wantOrders(1)
			s.wantLeft("PIE", 0)
		})
	}
}

func TestARefusalWhoseReplyIsLostStands(t *testing.T) {
	s := newShop(t)
	s.setStock("PIE", 0)
	c := s.call(pies(1))
	direct := storetest.Open(t, s.db)
	cut := s.link.Once(commit, storetest.CutReply, storetest.Pass)
	// The restocking waits for the refusal's lock, and so races with its retry.
	var restocked chan error
	got, err := s.Place(t.Context(), c.log, c.Placement, func(o order.Outcome) []order.Record {
		if restocked == nil {
			restocked = make(chan error)
			go func() { restocked <- direct.ClearStock(t.Context(), "main", "PIE") }()
		}
		return c.record(o)
	})
	must(t, <-restocked)
	if err != nil || !cut() || got.Status != order.OutcomeRefused || len(c.records()) != 1 {
		t.Errorf("got %+v, %v, and %d records", got, err, len(c.records()))
	}
	s.wantOrders(0)
}

func TestUnknownIsToldFromNotCommitted(t *testing.T) {
	t.Parallel()
	s := newShop(t)
	c := s.call(pies(1))
	direct := s
	direct.store = storetest.Open(t, s.db)
	direct.Kitchen = New(direct.store)

	s.link.Once("Zebulon", storetest.CutReply, storetest.CutRequest)
	if got, err := c.try(); err == nil || errors.Is(err, ErrUnknown) || got != (order.Outcome{}) {
		t.Errorf("a cut before the commit gave %+v, %v", got, err)
	}
	direct.wantOrders(0)

	s.deadline = 3 * time.Second
	s.link.Once(commit, storetest.CutReply, storetest.CutRequest)
	if got, err := c.try(); !errors.Is(err, ErrUnknown) || got.Status != order.OutcomeUnknown {
		t.Errorf("a cut after the commit gave %+v, %v", got, err)
	}
	direct.wantOrders(1)

	s.link.Always(storetest.Pass)
	c.want(order.OutcomePlaced)
	direct.wantOrders(1)
}
