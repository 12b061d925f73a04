package paylink

import (
	"context"
	"slices"
	"time"

	"voiced/internal/square"
	"voiced/internal/store"
)

const (
	// refundPatience is how long a refund is asked for before it is left to a person.
	refundPatience = 15 * time.Minute
	// pendingPatience is how long a refund that Square has taken on is followed.
	pendingPatience = 15 * 24 * time.Hour
)

// refund takes a refund one step on. Once it is a person's, Square is never asked for it again.
func (w *work) refund(ctx context.Context, r store.Refund) error {
	if r.State != store.RefundOwed && r.State != store.RefundPending {
		return nil
	}
	p, _ := w.ledger.payment(r.PaymentID)
	var answer square.Refund
	a, err := w.account(ctx)
	patience := pendingPatience
	if r.State == store.RefundOwed {
		if patience = refundPatience; err == nil {
			answer, err = a.CreateRefund(ctx, r.Key, p.ID, square.Money{Amount: r.Amount, Currency: p.Currency})
		}
	} else if err == nil {
		answer, err = a.Refund(ctx, r.RefundID)
	}
	overdue := w.Now().Sub(r.OwedAt) >= patience
	state, reason, why := store.RefundByHand, store.ReasonRefundUnsure, "Square has not completed it"
	switch {
	case answer.Failed():
		reason, why = store.ReasonRefundFailed, "Square could not pay it"
	case answer.Status == square.Completed:
		state = store.RefundDone
	case err == nil && (r.State == store.RefundOwed || !overdue):
		state = store.RefundPending
		w.comeBack(w.Now().Add(pollSlowly))
	case err == nil:
	case r.State == store.RefundOwed && square.Invalid(err):
		reason, why = store.ReasonRefundFailed, cause(err)
	case overdue || lasting(err):
		why = cause(err)
	default:
		w.retry("a refund", r.OwedAt, err)
		return nil
	}
	return w.change(ctx, w.ledger.order.ID, func(l *ledger) error {
		now := l.Refunds[slices.IndexFunc(l.Refunds, func(other store.Refund) bool { return other.Key == r.Key })]
		if now.State != r.State || now.State == state {
			return nil
		}
		if now.State = state; now.RefundID == "" {
			now.RefundID = answer.ID
		}
		if err := l.tx.SaveRefund(ctx, l.order.Branch, now); err != nil {
			return err
		}
		if state == store.RefundByHand {
			return l.raise(ctx, r.Key, reason, amount(p.Currency, r.Amount)+" is owed: "+why+".")
		}
		return l.tellRefund(ctx, p, r)
	})
}

// tellRefund texts the caller, once for a refund.
func (l *ledger) tellRefund(ctx context.Context, p store.Payment, r store.Refund) error {
	why := "has changed"
	switch {
	case p.Use == store.PaymentLate && l.order.Status == store.StatusCancelled:
		why = "was cancelled before your payment arrived, and will not be made"
	case l.order.Status == store.StatusCancelled:
		why = "is cancelled"
	case p.Use == store.PaymentLate:
		why = "no longer needed the link that you paid, so that payment does not count"
	}
	return l.text(ctx, store.SMS{Key: "refund/" + r.Key, Purpose: store.SMSNotice},
		"order %d %s. %s is being refunded to you, which can take several days.", l.order.Number, why, amount(p.Currency, r.Amount))
}
