package paylink

import (
	"context"
	"errors"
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

var errStillPending = errors.New("it is still pending in Square")

// refund takes a refund one step on. Once it is a person's, Square is never asked for it again.
func (w *work) refund(ctx context.Context, r store.Refund) error {
	patience := refundPatience
	if r.State == store.RefundPending {
		patience = pendingPatience
	} else if r.State != store.RefundOwed {
		return nil
	}
	overdue := w.Now().Sub(r.OwedAt) >= patience
	said, err := w.ask(ctx, r)
	if err == nil && r.State == store.RefundPending && said[0].Status != square.Completed && !said[0].Failed() {
		if !overdue {
			w.comeBack(w.Now().Add(pollSlowly))
			return nil
		}
		err = errStillPending
	}
	if err != nil && !overdue && passing(err) {
		w.retry("a refund", r.OwedAt, err)
		return nil
	}
	return w.change(ctx, w.ledger.order.ID, func(l *ledger) error {
		if err == nil {
			return l.notice(ctx, said...)
		}
		now := l.Refunds[slices.IndexFunc(l.Refunds, func(other store.Refund) bool { return other.Key == r.Key })]
		switch {
		case now.State != r.State || now.Amount != r.Amount: // Whatever changed it has woken the timer.
			return nil
		case r.State == store.RefundOwed && square.Invalid(err):
			return l.leave(ctx, now, store.ReasonRefundFailed, cause(err))
		}
		return l.leave(ctx, now, store.ReasonRefundUnsure, cause(err))
	})
}

// ask returns Square's word on a refund. One that is owed is not made while the
// payment has refunds that are news: staff may have made it already. Those are returned instead.
func (w *work) ask(ctx context.Context, r store.Refund) ([]square.Refund, error) {
	a, err := w.account(ctx)
	if err != nil {
		return nil, err
	}
	if r.State == store.RefundPending {
		answer, err := a.Refund(ctx, r.RefundID)
		answer.ID = r.RefundID
		return []square.Refund{answer}, err
	}
	paid, err := a.Payment(ctx, r.PaymentID)
	if err != nil {
		return nil, err
	}
	var news []square.Refund
	for _, id := range paid.RefundIDs {
		if slices.ContainsFunc(w.ledger.Refunds, func(known store.Refund) bool { return known.RefundID == id }) {
			continue
		}
		other, err := a.Refund(ctx, id)
		if err != nil {
			return nil, err
		}
		if w.ledger.concerns(other) {
			news = append(news, other)
		}
	}
	if len(news) > 0 {
		return news, nil
	}
	answer, err := a.CreateRefund(ctx, r.Key, r.PaymentID, square.Money{Amount: r.Amount, Currency: paid.Amount.Currency})
	return []square.Refund{answer}, err
}
