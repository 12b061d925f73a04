package needs

import (
	"errors"
	"fmt"
	"net/http"

	"voiced/internal/auth"
	"voiced/internal/dashboard/web"
	"voiced/internal/paylink"
	"voiced/internal/store"
	"voiced/kitchen"
)

func (a area) mountWaive() {
	web.API(a.Area, web.Route{
		Method: http.MethodPost, Path: web.Branch + "/orders/{order}/waive-payment", Role: auth.Manager, Logged: true, ID: "waivePayment",
		Summary: "Place an order that waits for its payment link, to be paid on collection", Faults: map[int]string{409: "The order does not wait for payment."},
	}, func(r *web.Request, none web.None) (web.None, error) {
		if !r.Branch.Approval.MayDecide(r.Who.Actor) {
			return none, plainly(kitchen.ErrForbidden)
		}
		err := paylink.Waive(r.Context(), a.Store, r.Branch.ID, r.Param("order"), r.Who.Actor)
		if errors.Is(err, paylink.ErrNotAwaited) {
			err = web.Fail(http.StatusConflict, "%s", err)
		}
		return none, err
	})
}

// describeSquare is describe for payments and for Square's orders.
func describeSquare(t store.Task) (title, advice, done string) {
	switch t.Reason {
	case store.ReasonRefundFailed:
		return fmt.Sprintf("Order #%d is owed a refund", t.Number), t.Detail + " Repay the caller another way.", "Repaid"
	case store.ReasonRefundUnsure:
		return fmt.Sprintf("Order #%d may be owed a refund", t.Number), t.Detail + " Look in Square first: it may have gone through.", "It is refunded"
	case store.ReasonWrongPayment:
		return fmt.Sprintf("Order #%d was paid the wrong amount", t.Number), t.Detail + " It does not count. Refund it in Square, and call them.", "Settled"
	case store.ReasonRefundedThere:
		return fmt.Sprintf("Order #%d was refunded in Square", t.Number), t.Detail + " Cancel or change the order here if it is not to be made. That is not refunded again.", "Seen"
	case store.ReasonLinkUnchecked:
		return fmt.Sprintf("The old link of order #%d may have been paid", t.Number), t.Detail + " Look in Square: refund it if it is paid, and delete it if not.", "Settled"
	case store.ReasonTokenRefused:
		return "Square needs a new access token", t.Detail + " Until an owner replaces it under Settings, Receivers, no order, payment link or refund reaches Square.", "Seen"
	case store.ReasonPaidChanged:
		return fmt.Sprintf("Order #%d changed after it was paid", t.Number), t.Detail + " Tell whoever cooks from Square.", "Told them"
	case store.ReasonZeroTotal:
		return fmt.Sprintf("Check that Square shows order #%d", t.Number), t.Detail + " If it is not there, tell whoever cooks from Square.", "They have it"
	case store.ReasonStillShown:
		return fmt.Sprintf("Square may still show order #%d", t.Number), t.Detail + " Cancel it in Square.", "It is gone"
	}
	return fmt.Sprintf("Square's menu differs on order #%d", t.Number), t.Detail, "Seen"
}
