package needs_test

import (
	"net/url"
	"testing"

	"voiced/internal/auth"
	"voiced/internal/branch"
	"voiced/internal/dashboard/browsertest"
	"voiced/internal/dashboard/webtest"
	"voiced/internal/store"
	"voiced/internal/store/storetest"
)

func TestAManagerLetsAnUnpaidOrderGo(t *testing.T) {
	s, ctx := newSite(t), t.Context()
	storetest.Must(t, s.Store.EditBranch(ctx, "quay", "owner", func(b *branch.Branch) error { b.Payment.Always = true; return nil }))
	for _, kind := range []string{store.KindSMS, store.KindSquare} {
		storetest.Must(t, s.Store.AddReceiver(ctx, store.Receiver{ID: kind, Branch: "quay", Name: kind, Kind: kind, Sealed: []byte("unused")}, "owner"))
	}
	id := s.Place("Ana", webtest.Fries).OrderID
	for _, task := range []store.Task{
		{Key: "link", Kind: store.TaskTellCaller, Reason: store.ReasonNoLink, Detail: "it is a landline"},
		{Key: "refund", Kind: store.TaskPayment, Reason: store.ReasonRefundFailed, Detail: "3.00 USD is owed: Square could not pay it."},
	} {
		task.Branch, task.OrderID = "quay", id
		storetest.Must(t, s.Store.Transact(ctx, func(tx *store.Tx) error { return tx.Raise(ctx, task) }))
	}
	waive := webtest.API + "/orders/" + url.PathEscape(id) + "/waive-payment"
	s.As(auth.Kitchen, "quay").Call("POST", waive, "", 403)

	tab := s.As(auth.Manager, "quay").Open(browsertest.Open(t), "/needs-you")
	tab.WaitFor("[data-kind=payment]", "3.00 USD is owed: Square could not pay it. Repay the caller another way.")
	webtest.Look(t, tab, "needs-payment")
	tab.Click(".waive")
	tab.Wait(`!document.querySelector(".waive")`)
	if o, err := s.Store.Order(ctx, "quay", id); err != nil || o.Status != store.StatusNew {
		t.Errorf("the order is %+v, %v", o, err)
	}
	s.Call("POST", waive, "", 409)
}
