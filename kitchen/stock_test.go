package kitchen

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"voiced/internal/store"
	"voiced/order"
)

func (s shop) setStock(entry string, left int) {
	s.t.Helper()
	must(s.t, s.store.SetStock(s.t.Context(), "main", store.Stock{Entry: entry, Left: left}))
}

// wantLeft checks a count, and that the snapshot agrees with it.
func (s shop) wantLeft(entry string, left int) {
	s.t.Helper()
	stock, err := s.store.Stock(s.t.Context(), "main")
	must(s.t, err)
	snapshot, err := s.store.Snapshot(s.t.Context(), "main")
	must(s.t, err)
	if !slices.Contains(stock, store.Stock{Entry: entry, Left: left}) || slices.Contains(snapshot.SoldOut, entry) != (left == 0) {
		s.t.Fatalf("the stock is %+v with %q sold out, want %d of %s", stock, snapshot.SoldOut, left, entry)
	}
}

func TestOneCallerGetsTheLastPortion(t *testing.T) {
	s := newShop(t)
	s.setStock("PIE", 1)
	callers := make([]*caller, 12)
	for i := range callers {
		callers[i] = s.call(pies(1))
	}
	outcomes := make([]order.Outcome, len(callers))
	together(len(callers), func(i int) {
		var err error
		if outcomes[i], err = callers[i].try(); err != nil {
			t.Error(err)
		}
	})
	winner := s.wantOrders(1)[0].ID
	s.wantLeft("PIE", 0)
	for i, c := range callers {
		if c.OrderID == winner {
			continue
		}
		if want := refused(order.Refusal{Reason: order.RefusedSoldOut, SKU: "PIE"}); outcomes[i] != want {
			t.Errorf("got %+v", outcomes[i])
		}
		c.seq++
		c.cart(order.Line{SKU: "PIZZA", Quantity: 1}).want(order.OutcomePlaced) // under the same revision
	}
}

func TestOptionsAreCounted(t *testing.T) {
	s := newShop(t)
	for _, entry := range []string{"PIZZA", "top/cheese", "top/olives", "cup/small"} {
		s.setStock(entry, 10)
	}
	s.call(
		order.Line{SKU: "PIZZA", Quantity: 3, Modifiers: []order.Modifier{{ID: "olives", Count: 2}, {ID: "cola"}}},
		order.Line{SKU: "PIZZA", Quantity: 1, Modifiers: []order.Modifier{{ID: "cheese", Without: true}, {ID: "olives"}}},
	).want(order.OutcomePlaced)
	got := s.call(order.Line{SKU: "PIZZA", Quantity: 4, Modifiers: []order.Modifier{{ID: "olives"}}}).want(order.OutcomeRefused)
	if want := (order.Refusal{Reason: order.RefusedSoldOut, SKU: "PIZZA", Group: "top", Option: "olives", Left: 3}); got.Refusal != want {
		t.Errorf("got %+v", got.Refusal)
	}
	for entry, left := range map[string]int{"PIZZA": 6, "top/cheese": 7, "top/olives": 3, "cup/small": 7} {
		s.wantLeft(entry, left)
	}
}

func TestOnlyWhatWasTakenGoesBack(t *testing.T) {
	s := newShop(t)
	early := s.call(pies(3))
	early.want(order.OutcomePlaced)
	s.setStock("PIE", 2)
	early.revise(pies(4)).want(order.OutcomePlaced)
	s.wantLeft("PIE", 1)
	early.revise().want(order.OutcomeCancelled)
	s.wantLeft("PIE", 2)

	c := s.call(pies(1))
	c.want(order.OutcomePlaced)
	s.setStock("PIE", 0)
	c.revise(pies(1), order.Line{SKU: "PIZZA", Quantity: 1}).want(order.OutcomePlaced) // it keeps its pie
	c.revise().want(order.OutcomeCancelled)
	s.wantLeft("PIE", 0)
}

func TestSoldOutLapses(t *testing.T) {
	s := newShop(t)
	c := s.call(pies(1))
	must(t, s.store.SetStock(t.Context(), "main", store.Stock{Entry: "PIE", Until: c.At.Add(time.Hour)}))
	c.want(order.OutcomeRefused)
	c.At = c.At.Add(time.Hour)
	c.want(order.OutcomePlaced)
}

func TestAnOrderForLaterTakesTheStockOfItsOwnTime(t *testing.T) {
	s := newShop(t)
	tonight := time.Now().Add(8 * time.Hour).UTC().Truncate(time.Second)
	must(t, s.store.SetStock(t.Context(), "main", store.Stock{Entry: "PIE", Left: 3, Until: tonight}))
	c, today, tomorrow := s.call(), tonight.Add(-time.Hour), tonight.Add(12*time.Hour)
	for i, step := range []struct {
		pies int
		at   time.Time
		want order.OutcomeStatus
		left int
	}{
		{5, tomorrow, order.OutcomePlaced, 3},
		{5, today, order.OutcomeRefused, 3},
		{2, today, order.OutcomePlaced, 1},
		{2, tomorrow, order.OutcomePlaced, 3},
		{3, time.Time{}, order.OutcomePlaced, 0},
		{4, tomorrow, order.OutcomePlaced, 3},
		{0, tomorrow, order.OutcomeCancelled, 3},
	} {
		if c.Handover.At = step.at; step.pies == 0 {
			c.revise().want(step.want)
		} else {
			c.revise(pies(step.pies)).want(step.want)
		}
		if stock, err := s.store.Stock(t.Context(), "main"); err != nil || stock[0].Left != step.left {
			t.Fatalf("after step %d the stock is %+v, %v, want %d", i+1, stock, err, step.left)
		}
	}
}

// What is left and what open orders hold always add up to what there was.
func TestStockAddsUp(t *testing.T) {
	const portions = 7
	s := newShop(t)
	s.setStock("PIE", portions)
	type slot struct {
		*caller
		held, version int
	}
	slots := make([]slot, 3)
	left := portions
	random := rand.New(rand.NewPCG(1, 2))
	for range 80 {
		o, n := &slots[random.IntN(len(slots))], random.IntN(6)
		switch {
		case o.held == 0 && n == 0:
			continue
		case o.held == 0:
			*o = slot{caller: s.call(pies(n))}
		case n > 0:
			o.revise(pies(n))
		}
		switch {
		case n == 0 && random.IntN(2) == 0:
			must(t, o.advance(o.version, store.StatusCancelled))
		case n == 0:
			o.revise().want(order.OutcomeCancelled)
		case n-o.held > left:
			o.want(order.OutcomeRefused)
			n = o.held
		default:
			o.want(order.OutcomePlaced)
			o.version++
		}
		left, o.held = left+o.held-n, n
		s.wantLeft("PIE", left)
	}
}
