package paylink_test

import (
	"errors"
	"slices"
	"strings"
	"time"

	"voiced/internal/branch"
	"voiced/internal/paylink"
	"voiced/internal/square/squaretest"
	"voiced/internal/store"
	"voiced/order"
)

func links(run runner) {
	run("a payment releases the order once, and Square has it once", func(s sale) {
		if outcome := s.Orders(pizzas(2)); outcome.Status != order.OutcomePending || outcome.PayBy.Sub(s.At).Round(time.Second) != 15*time.Minute || !outcome.DecideBy.IsZero() {
			s.T.Fatalf("got %+v", outcome)
		}
		s.wantTexts("Harbor: please pay 30.80 USD by ")
		s.wantStock(8)
		s.WantShown()
		s.Square.Pay(s.link())
		events := s.Square.Events()
		must(s.T, s.hear(events[0])) // approved, and not yet completed
		s.want(store.StatusPending, 0)
		must(s.T, s.hear(events[1], events[0], events[1]))
		s.wantIdle()
		if o := s.want(store.StatusNew, 3080); o.Version != 2 || o.ForReceiver(branch.Branch{}).Balance != "0.00" || len(s.Square.Orders()) != 1 {
			s.T.Errorf("got %+v, and in Square %+v", o, s.Square.Orders())
		}
		s.WantShown(3080)
		s.WantTasks()
		s.wantDeleted(false)
	})

	run("a small order is paid on collection", func(s sale) {
		s.Orders(order.Line{SKU: "SLICE", Quantity: 2})
		s.want(store.StatusNew, 0)
		s.wantDeleted()
	})

	run("another branch's webhook does nothing", func(s sale) {
		s.Orders(pizzas(1))
		s.Square.Pay(s.link())
		id := s.ID
		s.ID = "other"
		must(s.T, s.hear(s.Square.Events()...))
		s.ID = id
		s.want(store.StatusPending, 0)
		s.Pass(21 * time.Second) // and so the payment is found by asking
		s.want(store.StatusNew, 1540)
	})

	run("Square is asked before an order expires", func(s sale) {
		s.Orders(pizzas(1))
		s.Square.Pay(s.link())
		s.Jump(16 * time.Minute)
		s.Square.Fail(squaretest.GetOrder, squaretest.Unavailable)
		s.Pass(time.Minute)
		s.want(store.StatusNew, 1540)
		s.WantShown(1540)
	})

	run("unpaid, it expires, and a late payment goes back", func(s sale) {
		s.Orders(pizzas(2))
		s.Jump(14 * time.Minute)
		s.Pass(50 * time.Second)
		s.want(store.StatusPending, 0)
		s.Pass(11 * time.Second)
		s.want(store.StatusCancelled, 0)
		s.wantStock(10)
		s.wantDeleted(true)
		s.Square.PayRegardless(s.link(), squaretest.Money{Amount: 3080, Currency: "USD"})
		s.Pass(11 * time.Minute) // with no webhook
		s.want(store.StatusCancelled, 0)
		s.WantRefunds(3080)
		s.wantTexts("please pay", "not paid in time", "cancelled before your payment arrived, and will not be made. 30.80 USD is being refunded")
		s.WantTasks("tell_caller unpaid")
		s.wantIdle()
	})

	run("it expires in the end though Square is down", func(s sale) {
		s.Orders(pizzas(1))
		s.Square.Pay(s.link())
		s.Square.Fail(squaretest.GetOrder, slices.Repeat([]squaretest.Fault{squaretest.Unavailable}, 99)...)
		s.Jump(19 * time.Minute)
		s.Pass(0)
		s.want(store.StatusPending, 0)
		s.Pass(2 * time.Minute)
		s.want(store.StatusCancelled, 0)
		s.Square.Fail(squaretest.GetOrder)
		s.Pass(5 * time.Minute)
		s.WantRefunds(1540)
		s.WantShown()
	})

	run("a link that Square cannot be asked about ends with a person", func(s sale) {
		s.Orders(pizzas(1))
		s.Square.Pay(s.link())
		must(s.T, s.Store.RemoveReceiver(s.T.Context(), s.ID, "square", "owner"))
		s.Jump(25 * time.Hour)
		s.wantIdle()
		s.wantStock(10)
		s.WantTasks("payment link_unchecked: Its link for 15.40 USD could not be checked", "tell_caller unpaid")
	})

	run("a lost timer comes back with a rebuild", func(s sale) {
		s.Orders(pizzas(1))
		s.LoseTimers()
		s.Jump(16 * time.Minute)
		s.Pass(0)
		s.wantStock(10)
		s.Square.PayRegardless(s.link(), squaretest.Money{Amount: 1540, Currency: "USD"})
		must(s.T, s.hear(s.Square.Events()...))
		s.LoseTimers()
		s.Pass(0)
		s.WantRefunds(1540)
		s.wantIdle()
		s.LoseTimers()
		if s.Count(`SELECT FROM timers WHERE order_id = $1 AND kind = 'payment'`, s.OrderID) != 0 {
			s.T.Error("a settled order is given a timer")
		}
	})

	run("so does that of a refund that was not yet written down", func(s sale) {
		s.paid(2)
		_, err := s.Place(s.T.Context(), s.Says(pizzas(1)))
		must(s.T, err)
		s.LoseTimers()
		s.Pass(0)
		s.WantRefunds(1540)
	})

	for name, wrong := range map[string]squaretest.Money{"amount": {Amount: 1539, Currency: "USD"}, "currency": {Amount: 1540, Currency: "CAD"}} {
		run("another "+name+" releases nothing", func(s sale) {
			s.Orders(pizzas(1))
			s.Square.PayRegardless(s.link(), wrong)
			s.webhooks()
			s.want(store.StatusPending, 0)
			s.WantTasks("payment wrong_payment")
			s.WantRefunds()
		})
	}

	run("a change replaces the link", func(s sale) {
		s.Orders(pizzas(1))
		s.Orders(pizzas(2))
		s.wantTexts("15.40", "This replaces the earlier link")
		s.wantDeleted(true, false)
		s.Square.Pay(s.link()) // and they change it again before that is heard of
		s.Orders(pizzas(3))
		s.webhooks()
		s.want(store.StatusPending, 0)
		s.WantRefunds(3080)
		s.Square.Pay(s.link())
		s.webhooks()
		s.want(store.StatusNew, 4620)
		s.WantShown(4620)
		s.wantIdle()
	})

	run("an order that grows past the limit is in Square once", func(s sale) {
		s.Orders(order.Line{SKU: "SLICE", Quantity: 2})
		s.WantShown(891)
		s.paid(1)
		s.WantShown(1540)
	})

	run("a lost answer makes one link", func(s sale) {
		s.Square.Fail(squaretest.CreateLink, squaretest.LoseAnswer, squaretest.FailAfter, squaretest.RateLimit)
		s.Orders(pizzas(1))
		s.Pass(10 * time.Second)
		s.wantDeleted(false)
		s.wantTexts("please pay")
		s.WantTasks()
	})

	run("a link that was never heard of is deleted too", func(s sale) {
		s.Square.Fail(squaretest.CreateLink, squaretest.LoseAnswer)
		s.Orders(pizzas(1))
		s.Orders()
		s.wantDeleted(true)
		s.wantTexts()
		s.wantIdle()
	})

	run("when no link can be made, a manager may let the order go", func(s sale) {
		s.Square.Fail(squaretest.CreateLink, squaretest.Revoked)
		s.Orders(pizzas(1))
		s.WantTasks("tell_caller link_undelivered: Square does not accept", "square token_refused")
		waive := func(branchID string) error {
			return paylink.Waive(s.T.Context(), s.Store, branchID, s.OrderID, "maria")
		}
		if other, first, second := waive("other"), waive(s.ID), waive(s.ID); !errors.Is(other, store.ErrNoOrder) || first != nil || !errors.Is(second, paylink.ErrNotAwaited) {
			s.T.Fatalf("got %v, %v and %v", other, first, second)
		}
		s.Orders(pizzas(2))
		s.wantIdle()
		s.want(store.StatusNew, 0)
		s.WantShown(3080)
		s.WantTasks("square token_refused")
		s.wantTexts()
	})

	run("a manager decides before the link is sent", func(s sale) {
		s.Rules(func(b *branch.Branch) { b.Approval.Over = 1000 })
		if outcome := s.Orders(pizzas(1)); outcome.PayBy.Sub(outcome.DecideBy) != 15*time.Minute {
			s.T.Fatalf("got %+v", outcome)
		}
		s.wantTexts()
		id := s.WantTasks("approval")[0].ID
		for range 2 {
			must(s.T, s.Kitchen.Approve(s.T.Context(), s.ID, id, "maria"))
		}
		s.Pass(0)
		s.want(store.StatusPending, 0)
		s.Square.Pay(s.link())
		must(s.T, s.hear(s.Square.Events()...))
		s.Rules(func(b *branch.Branch) { b.Approval.Over = 500 }) // which does not call a paid order back
		s.Pass(0)
		s.want(store.StatusNew, 1540)
		s.WantTasks()
	})

	run("with no way to text, a manager decides", func(s sale) {
		must(s.T, s.Store.RemoveReceiver(s.T.Context(), s.ID, "texts", "owner"))
		if outcome := s.Orders(pizzas(1)); !outcome.PayBy.IsZero() || outcome.DecideBy.IsZero() {
			s.T.Fatalf("got %+v", outcome)
		}
		must(s.T, s.Kitchen.Approve(s.T.Context(), s.ID, s.WantTasks("approval no_link_possible")[0].ID, "maria"))
		s.want(store.StatusNew, 0)
	})

	run("staff start no link, even through an approval", func(s sale) {
		s.Rules(func(b *branch.Branch) { b.Approval.Over = 1000 })
		_, err := s.Kitchen.PlaceAs(s.T.Context(), "sam", s.Says(pizzas(1)))
		must(s.T, err)
		must(s.T, s.Kitchen.Approve(s.T.Context(), s.ID, s.WantTasks("approval")[0].ID, "maria"))
		s.want(store.StatusNew, 0)
	})

	run("an order for later is paid now, and waits for its time", func(s sale) {
		s.Handover.At = s.Now().Add(3 * time.Hour).Truncate(time.Second)
		s.paid(1)
		if o, d := s.order(), s.WantShown(1540)[0].Details(); !o.Upcoming || !d.PickupAt.Equal(s.Handover.At) {
			s.T.Errorf("got %+v, and in Square %+v", o, d)
		}
		s.Orders(pizzas(2)) // The receiver has not had it, so it is sent neither this nor the void.
		if note := s.WantShown(1540)[0].Details().Note; !strings.Contains(note, "2 x Pizza") {
			s.T.Errorf("Square's note is %q", note)
		}
		s.Orders()
		s.WantShown()
		s.WantRefunds(1540)
	})
}
