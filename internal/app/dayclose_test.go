package app

import (
	"testing"
	"time"

	"voiced/internal/store"
	"voiced/internal/store/storetest"
	"voiced/kitchen"
	"voiced/order"
)

func TestOnlyOrdersOfADayThatIsOverAreClosed(t *testing.T) {
	s, m, ctx := storetest.Seeded(t, storetest.Database(t)), storetest.Menu(t), t.Context()
	a := &App{store: s, branches: &directory{store: s}}
	storetest.Must(t, a.branches.load(ctx))
	ages := map[store.Status]time.Duration{store.StatusDone: 48 * time.Hour, store.StatusNew: 50 * time.Minute}
	for want, age := range ages {
		lines := []order.Line{{SKU: "PIE", Quantity: 1}}
		_, err := kitchen.New(s).PlaceAs(ctx, "cook", order.Placement{
			OrderID: string(want), Revision: 1, Digest: "pie", Branch: "main", CallID: storetest.Call(t, s, "main").CallID(), At: time.Now().Add(-age),
			MenuVersion: m.Version(), Lines: lines, Ticket: order.Ticket(m, lines), Total: 4_00, Currency: m.Currency,
		})
		storetest.Must(t, err)
	}
	storetest.Must(t, a.closeLeftOvers(ctx))
	for want, age := range ages {
		if o, err := s.Order(ctx, "main", string(want)); err != nil || o.Status != want {
			t.Errorf("an order from %s ago is %s, %v", age, o.Status, err)
		}
	}
}
