package board_test

import (
	"testing"
	"time"

	"voiced/internal/dashboard/browsertest"
	"voiced/internal/dashboard/webtest"
	"voiced/internal/store"
	"voiced/internal/store/storetest"
)

func TestATicketSaysWhatIsPaidAndWhatToCollect(t *testing.T) {
	s, ctx := newSite(t), t.Context()
	p := s.Place("Ana", webtest.Burgers)
	storetest.Must(t, s.Store.Transact(ctx, func(tx *store.Tx) error {
		if err := tx.AwaitPayment(ctx, store.OrderState{ID: p.OrderID, Revision: 1}, time.Now(), time.Now()); err != nil {
			return err
		}
		return tx.AddPayment(ctx, p.OrderID, store.Payment{ID: "card", Revision: 1, Amount: 28_00, Currency: "USD", Use: store.PaymentCounted})
	}))
	tab := s.Open(browsertest.Open(t), "/kitchen?branch=quay")
	shows := func(total, paid, last string) {
		t.Helper()
		tab.WaitFor(".charges li:first-child", total)
		tab.WaitFor(".charges li:last-child", paid)
		webtest.WantTexts(t, tab, ".charges li, .total", "Total "+total, "Paid "+paid, last)
	}
	shows("$28.00", "$28.00", "Pickup Paid")
	s.Revise(p, webtest.Burgers, webtest.Fries)
	shows("$31.00", "$28.00", "Pickup · to collect $3.00")
	s.Revise(p, webtest.Fries)
	shows("$3.00", "$28.00", "Pickup Paid")
	storetest.Must(t, s.Store.Transact(ctx, func(tx *store.Tx) error {
		return tx.SaveRefund(ctx, "quay", store.Refund{Key: "refund", PaymentID: "card", Amount: 25_00, OwedAt: time.Now(), State: store.RefundOwed})
	}))
	shows("$3.00", "$3.00", "Pickup Paid")
	s.Revise(p, webtest.Burgers)
	shows("$28.00", "$3.00", "Pickup · to collect $25.00")
}
