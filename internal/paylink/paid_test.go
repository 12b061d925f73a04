package paylink_test

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"voiced/internal/square/squaretest"
	"voiced/internal/store"
	"voiced/order"
)

// wantTicket checks the one order that Square has the kitchen make: it stands in for the link's, and books only a balance.
func (s sale) wantTicket(balance int64, line, note string) {
	s.T.Helper()
	o := s.WantShown(balance)[0]
	if l := o.Lines[0]; fmt.Sprint(l.Quantity, " ", l.Name) != line || l.CatalogID != "" || o.Details().Note != "CHANGED: replaces the earlier #1\n"+note {
		s.T.Fatalf("Square shows %+v with the note %q", o.Lines, o.Details().Note)
	}
}

// wantRefunded checks the refunds of what the caller paid by link.
func (s sale) wantRefunded(amounts ...int64) {
	s.T.Helper()
	var got []int64
	for _, r := range s.Square.Refunds() {
		if r.PaymentID == s.Square.Orders()[0].Tenders[0]["id"] {
			got = append(got, r.Amount.Amount)
		}
	}
	if !slices.Equal(got, amounts) {
		s.T.Fatalf("the caller is refunded %v, want %v", got, amounts)
	}
}

func changes(run runner) {
	run("a change to a paid order is a new ticket, whichever step fails", func(s sale) {
		s.paid(2)
		for _, endpoint := range []string{squaretest.CreateOrder, squaretest.CreatePayment, squaretest.UpdateOrder} {
			s.Square.Fail(endpoint, squaretest.LoseAnswer, squaretest.FailAfter)
		}
		s.Orders(pizzas(1))
		s.WantShown(3080)
		s.Pass(5 * time.Minute)
		s.wantTicket(0, "1 Pizza", "PAID by link")
		s.WantRefunds(1540)
		s.WantTasks("square zero_total")
		if n := len(s.Square.Orders()); n != 2 {
			s.T.Errorf("Square has %d orders", n)
		}
	})

	run("if Square will not take that ticket, the paid one has a note", func(s sale) {
		s.paid(1)
		s.Square.Fail(squaretest.CreatePayment, squaretest.Refuse)
		s.Orders(pizzas(2))
		if note := s.WantShown(1540)[0].Details().Note; !strings.HasSuffix(note, "Collect 15.40 USD\n2 x Pizza: Large") {
			s.T.Errorf("Square's note is %q", note)
		}
		s.WantTasks("square paid_changed")
	})

	run("a paid order that was handed over is not made again", func(s sale) {
		s.paid(1)
		s.Square.Complete(s.WantShown(1540)[0].ID)
		s.Orders(pizzas(2))
		s.WantShown()
		s.WantTasks("dead_letter change: the order has been completed")
	})

	run("an owner who books no unpaid order books no balance", func(s sale) {
		must(s.T, s.Courier.ChangeReceiver(s.T.Context(), s.ID, "square", "", map[string]string{"unpaid": "skip"}, "owner"))
		s.paid(1)
		s.Orders(pizzas(2))
		s.wantTicket(0, "2 Pizza", "PART PAID by link: collect 15.40 USD")
		s.WantTasks("square zero_total")
	})

	run("a ticket in doubt does not replace the paid one that overtook it", func(s sale) {
		s.Square.Fail(squaretest.CreatePayment, squaretest.LoseAnswer)
		s.Orders(order.Line{SKU: "SLICE", Quantity: 2})
		s.paid(1)
		s.Pass(time.Minute)
		if note := s.WantShown(1540)[0].Details().Note; note != "" {
			s.T.Errorf("Square's note is %q", note)
		}
		s.WantTasks()
	})
}

func (s sale) refundByHand(amount int64) { s.Square.RefundByHand(s.Square.Orders()[0].ID, amount) }

func byHand(run runner) {
	run("a refund that staff made is not made again, with no webhook", func(s sale) {
		s.paid(3)
		s.refundByHand(1540)
		s.Orders(pizzas(2))
		s.want(store.StatusNew, 3080)
		s.refundByHand(1000)
		s.Orders()
		s.wantIdle()
		s.wantRefunded(1540, 1000, 2080)
		s.wantTexts("please pay", "is cancelled. 20.80 USD is being refunded")
		s.WantTasks()
	})

	run("one that staff made shows as unpaid until the order agrees", func(s sale) {
		s.paid(2)
		s.refundByHand(1540)
		s.Square.EndRefunds("COMPLETED")
		events := s.Square.Events()
		must(s.T, s.hear(events[1], events[0], events[1]))
		s.want(store.StatusNew, 1540)
		s.WantTasks("payment refunded_in_square: 15.40 USD was refunded")
		s.Orders(pizzas(1))
		s.wantIdle()
		s.wantRefunded(1540)
		s.WantTasks("square zero_total")
	})

	run("one that was left to staff closes as they make it", func(s sale) {
		s.paid(1)
		s.Orders()
		s.Square.EndRefunds("REJECTED")
		s.webhooks()
		s.refundByHand(1000)
		s.webhooks()
		s.WantTasks("payment refund_failed: 5.40 USD is still owed")
		s.refundByHand(540)
		s.webhooks()
		s.WantTasks()
		s.want(store.StatusCancelled, 0)
		s.Square.EndRefunds("FAILED")
		s.webhooks()
		s.WantTasks("payment refund_failed: 5.40 USD is owed", "payment refund_failed: 10.00 USD is owed")
		s.wantRefunded(1540, 1000, 540)
	})

	run("ours is not taken for theirs when its webhook comes first", func(s sale) {
		s.paid(2)
		s.Square.After(squaretest.CreateRefund, func() { together(s.T, func() error { return s.hear(s.Square.Events()...) }) })
		s.Orders(pizzas(1))
		s.wantIdle()
		s.want(store.StatusNew, 1540)
		s.wantRefunded(1540)
		s.wantTexts("please pay", "is being refunded")
		s.WantTasks("square zero_total")
	})

	run("one in doubt is settled by its webhook", func(s sale) {
		s.paid(1)
		s.Square.Fail(squaretest.CreateRefund, squaretest.LoseAnswer)
		s.Orders()
		s.Square.Fail(squaretest.GetPayment, squaretest.Unavailable)
		s.Jump(15 * time.Minute)
		s.Pass(0)
		s.WantTasks("payment refund_unsure")
		s.webhooks()
		s.WantTasks()
		s.Square.EndRefunds("FAILED")
		s.webhooks()
		s.WantTasks("payment refund_failed: 15.40 USD is owed")
	})

	run("a refund waits for a new token", func(s sale) {
		s.paid(1)
		s.Square.Renew("a-new-token")
		s.Orders()
		must(s.T, s.Courier.ChangeReceiver(s.T.Context(), s.ID, "square", "a-new-token", nil, "owner"))
		s.wantIdle()
		s.WantRefunds(1540)
		s.WantShown()
		s.WantTasks()
	})
}
