package paylink_test

import (
	"context"
	"slices"
	"sync"
	"testing"
	"time"

	"voiced/internal/branch"
	"voiced/internal/square/squaretest"
	"voiced/internal/store"
)

func (s sale) work(ctx context.Context) error {
	_, err := s.Payments.Work(ctx, store.Timer{What: store.TimerPayment, OrderID: s.OrderID})
	return err
}

func refunds(run runner) {
	run("reduced, increased and cancelled", func(s sale) {
		s.paid(3)
		s.Orders(pizzas(1))
		s.want(store.StatusNew, 1540)
		s.Orders(pizzas(2))
		if o := s.want(store.StatusNew, 1540).ForReceiver(branch.Branch{}); o.Paid != "15.40" || o.Balance != "15.40" {
			s.T.Errorf("a receiver gets %+v", o)
		}
		s.wantTicket(1540, "2 Pizza", "PART PAID by link: collect 15.40 USD")
		s.WantTasks()
		must(s.T, s.Kitchen.Advance(s.T.Context(), s.ID, s.OrderID, s.order().Version, store.StatusCancelled, "cook"))
		s.wantIdle()
		s.want(store.StatusCancelled, 0)
		s.wantRefunded(3080, 1540)
		s.WantShown()
		s.wantTexts("please pay", "has changed. 30.80 USD is being refunded", "is cancelled. 15.40 USD is being refunded")
	})

	run("rejected", func(s sale) {
		s.Rules(func(b *branch.Branch) { b.Approval.Over = 2000 })
		s.paid(1)
		s.Orders(pizzas(2))
		must(s.T, s.Kitchen.Reject(s.T.Context(), s.ID, s.WantTasks("approval")[0].ID, "maria"))
		s.wantIdle()
		s.WantRefunds(1540)
	})

	run("a node dies between the refund and its record", func(s sale) {
		s.paid(1)
		_, err := s.Place(s.T.Context(), s.Says())
		must(s.T, err)
		dying, die := context.WithCancel(s.T.Context())
		s.Square.After(squaretest.CreateRefund, die)
		_ = s.work(dying) // which may fail at whichever step it has reached
		s.WantRefunds(1540)
		s.wantTexts("please pay")
		s.Square.Fail(squaretest.CreateRefund, squaretest.LoseAnswer, squaretest.FailAfter, squaretest.RateLimit)
		s.wantIdle()
		s.WantRefunds(1540)
		s.wantTexts("please pay", "is being refunded")
		s.WantTasks()
	})

	run("one that fails waits for a person", func(s sale) {
		s.paid(2)
		s.Orders(pizzas(1))
		s.Square.EndRefunds("FAILED")
		s.webhooks()
		s.Orders() // and the payment takes no other
		s.WantTasks("payment refund_failed: 15.40 USD is owed", "payment refund_failed: 15.40 USD is owed: Square could not pay it")
		s.WantRefunds(1540)
		s.wantIdle()
	})

	run("one in doubt is a person's, and is then not asked for again", func(s sale) {
		s.paid(1)
		s.Square.Fail(squaretest.CreateRefund, slices.Repeat([]squaretest.Fault{squaretest.Unavailable}, 99)...)
		s.Orders()
		s.Jump(15 * time.Minute)
		s.Pass(time.Minute)
		s.WantTasks("payment refund_unsure: 15.40 USD is owed")
		s.Square.Fail(squaretest.CreateRefund)
		must(s.T, s.work(s.T.Context()))
		s.WantRefunds()
	})

	run("with the account removed", func(s sale) {
		s.paid(1)
		must(s.T, s.Store.RemoveReceiver(s.T.Context(), s.ID, "square", "owner"))
		s.Orders()
		s.WantTasks("dead_letter void", "payment refund_unsure: 15.40 USD is owed: the branch has no Square account", "square still_shown")
		s.wantIdle()
	})
}

func together(t *testing.T, acts ...func() error) {
	var all sync.WaitGroup
	for _, act := range acts {
		all.Go(func() {
			if err := act(); err != nil {
				t.Error(err)
			}
		})
	}
	all.Wait()
}

// wantEither checks that the caller has their order or their money, and never both or neither.
func (s sale) wantEither() (placed bool) {
	s.T.Helper()
	s.wantIdle()
	if placed = s.order().Status == store.StatusNew; placed {
		s.want(store.StatusNew, 1540)
		s.WantRefunds()
		s.WantShown(1540)
		s.wantStock(9)
	} else {
		s.want(store.StatusCancelled, 0)
		s.WantRefunds(1540)
		s.WantShown()
		s.wantStock(10)
	}
	if n := s.Count(`SELECT FROM order_events WHERE order_id = $1 AND status = 'new'`, s.OrderID); n > 1 {
		s.T.Errorf("it was released %d times", n)
	}
	return placed
}

func races(run runner) {
	full := squaretest.Money{Amount: 1540, Currency: "USD"}

	run("paid between the look and the delete", func(s sale) {
		s.Orders(pizzas(1))
		s.Jump(15 * time.Minute)
		link := s.link()
		s.Square.After(squaretest.GetOrder, func() { s.Square.Pay(link) })
		if !s.wantEither() {
			s.T.Error("a payment that Square had was not honoured")
		}
	})

	run("paid and heard of between the last look and the expiry", func(s sale) {
		s.Orders(pizzas(1))
		s.Jump(15 * time.Minute)
		link := s.link()
		s.Square.After(squaretest.DeleteLink, func() {
			s.Square.After(squaretest.GetOrder, func() {
				s.Square.PayRegardless(link, full)
				together(s.T, func() error { return s.hear(s.Square.Events()...) })
			})
		})
		s.wantIdle()
		s.want(store.StatusNew, 1540)
		s.WantRefunds()
		s.WantTasks("dead_letter ticket: it is paid, but the order that its link made is cancelled")
	})

	for range 2 {
		run("paying against expiry on two nodes", func(s sale) {
			s.Orders(pizzas(1))
			s.Jump(15 * time.Minute)
			s.Square.Pay(s.link())
			events := s.Square.Events()
			hear, work := func() error { return s.hear(events...) }, func() error { return s.work(s.T.Context()) }
			together(s.T, hear, work, hear, work)
			if !s.wantEither() {
				s.T.Error("a payment that Square had was not honoured")
			}
		})

		run("paying against a cancel", func(s sale) {
			s.Orders(pizzas(1))
			s.Square.Pay(s.link())
			events, cancel := s.Square.Events(), s.Says()
			work := func() error { return s.work(s.T.Context()) }
			together(s.T, func() error { return s.hear(events...) }, work, func() error {
				_, err := s.Place(s.T.Context(), cancel)
				return err
			})
			together(s.T, work, work)
			if s.wantEither() {
				s.T.Error("it was not cancelled")
			}
			s.wantTexts("please pay", "is being refunded")
		})
	}
}
