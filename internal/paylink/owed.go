package paylink

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"voiced/internal/square"
	"voiced/internal/store"
	"voiced/menu"
)

// staffKey begins the key of a refund that staff made in Square.
const staffKey = "staff/"

// excess is what is held of a payment beyond the order's price. It is negative if there is a balance to collect.
func (l *ledger) excess(p store.Payment) (menu.Money, error) {
	held := p.Amount
	for _, r := range l.Refunds {
		if r.PaymentID == p.ID && r.State != store.RefundDropped {
			held -= r.Amount
		}
	}
	if p.Use != store.PaymentCounted || l.order.Status == store.StatusCancelled {
		return held, nil
	}
	total, err := p.Currency.Parse(l.contents.Total)
	return held - total, err
}

// owe writes down a refund for whatever is held beyond the order's price. Square is asked for it only once that has committed.
func (l *ledger) owe(ctx context.Context) error {
	for _, p := range l.Payments {
		owed, err := l.excess(p)
		if err != nil {
			return err
		} else if owed < 0 || p.Use == store.PaymentWrong {
			continue
		}
		refunds := 0
		for _, r := range l.Refunds {
			if r.PaymentID != p.ID {
				continue
			}
			if refunds++; strings.HasPrefix(r.Key, staffKey) { // The order now agrees with it.
				if err := l.tx.WithdrawTask(ctx, taskPrefix+r.Key); err != nil {
					return err
				}
			}
		}
		if owed == 0 {
			continue
		}
		if err := l.save(ctx, store.Refund{Key: keyOf("refund", p.ID, refunds), PaymentID: p.ID, Amount: owed, OwedAt: l.now, State: store.RefundOwed}); err != nil {
			return err
		}
	}
	return nil
}

func (l *ledger) save(ctx context.Context, r store.Refund) error {
	if i := slices.IndexFunc(l.Refunds, func(other store.Refund) bool { return other.Key == r.Key }); i >= 0 {
		l.Refunds[i] = r
	} else {
		l.Refunds = append(l.Refunds, r)
	}
	return l.tx.SaveRefund(ctx, l.order.Branch, r)
}

// written finds the ledger's record of one of Square's refunds.
func (l *ledger) written(said square.Refund) (store.Refund, bool) {
	i := slices.IndexFunc(l.Refunds, func(r store.Refund) bool { return r.RefundID == said.ID })
	if i < 0 {
		i = slices.IndexFunc(l.Refunds, func(r store.Refund) bool { return r.RefundID == "" && said.Under(r.Key) })
	}
	if i < 0 {
		return store.Refund{}, false
	}
	return l.Refunds[i], true
}

// concerns reports whether a refund is for the ledger to hold. One of staff's that has failed moved no money.
func (l *ledger) concerns(said square.Refund) bool {
	_, paid := l.payment(said.PaymentID)
	_, known := l.written(said)
	return said.ID != "" && (known || paid && said.Amount.Amount > 0 && !said.Failed())
}

// notice takes in what Square says of refunds, ours or staff's, from a webhook or from asking.
func (l *ledger) notice(ctx context.Context, all ...square.Refund) error {
	// A change that the timer has yet to see may be what staff refunded.
	if err := l.owe(ctx); err != nil {
		return err
	}
	for _, said := range all {
		var err error
		switch r, known := l.written(said); {
		case !l.concerns(said):
		case known:
			err = l.follow(ctx, r, said)
		default:
			err = l.adopt(ctx, said)
		}
		if err != nil {
			return err
		}
	}
	return l.wake(ctx)
}

func stateOf(said square.Refund) store.RefundState {
	switch {
	case said.Status == square.Completed:
		return store.RefundDone
	case said.Failed():
		return store.RefundByHand
	}
	return store.RefundPending
}

// follow moves a refund on. Word of it comes twice and in any order, so none moves it back.
func (l *ledger) follow(ctx context.Context, r store.Refund, said square.Refund) error {
	to := stateOf(said)
	if r.RefundID != "" && (r.State == store.RefundDone || to == store.RefundPending || to == store.RefundByHand && r.State != store.RefundPending) {
		return nil
	}
	if err := l.tx.WithdrawTask(ctx, taskPrefix+taskKey(r)); err != nil {
		return err
	}
	r.RefundID = said.ID
	switch {
	case to == store.RefundByHand && r.State == store.RefundDropped:
		return l.save(ctx, r)
	case to == store.RefundByHand:
		return l.leave(ctx, r, store.ReasonRefundFailed, "Square could not pay it")
	}
	r.State, r.Amount = to, cmp.Or(said.Amount.Amount, r.Amount)
	if err := l.save(ctx, r); err != nil || strings.HasPrefix(r.Key, staffKey) {
		return err
	}
	return l.tellRefund(ctx, r)
}

// adopt records a refund that staff made in Square. It stands in for as much of those that we have not made.
func (l *ledger) adopt(ctx context.Context, said square.Refund) error {
	p, _ := l.payment(said.PaymentID)
	left := said.Amount.Amount
	for _, r := range l.Refunds {
		if left == 0 || r.PaymentID != p.ID || r.State != store.RefundOwed && r.State != store.RefundByHand {
			continue
		}
		var err error
		if r.Amount <= left {
			left, r.State = left-r.Amount, store.RefundDropped
			err = l.tx.WithdrawTask(ctx, taskPrefix+taskKey(r))
		} else {
			left, r.Amount = 0, r.Amount-left
			err = l.tx.RewordTask(ctx, taskPrefix+taskKey(r), amount(p.Currency, r.Amount)+" is still owed, after a refund that was made in Square.")
		}
		if err == nil {
			err = l.save(ctx, r)
		}
		if err != nil {
			return err
		}
	}
	made := store.Refund{Key: staffKey + said.ID, PaymentID: p.ID, Amount: said.Amount.Amount, OwedAt: l.now, State: stateOf(said), RefundID: said.ID}
	if err := l.save(ctx, made); err != nil || left == 0 || p.Use != store.PaymentCounted || l.order.Status == store.StatusCancelled || l.order.Status == store.StatusDone {
		return err
	}
	return l.raise(ctx, made.Key, store.ReasonRefundedThere, amount(p.Currency, left)+" was refunded in Square, so the order now shows that as unpaid.")
}

// taskKey differs once Square has a refund, since one that was in doubt may yet fail.
func taskKey(r store.Refund) string {
	if r.RefundID == "" {
		return r.Key
	}
	return r.Key + "/" + r.RefundID
}

// leave makes a refund a person's.
func (l *ledger) leave(ctx context.Context, r store.Refund, reason, why string) error {
	r.State = store.RefundByHand
	if err := l.save(ctx, r); err != nil {
		return err
	}
	p, _ := l.payment(r.PaymentID)
	return l.raise(ctx, taskKey(r), reason, amount(p.Currency, r.Amount)+" is owed: "+why+".")
}

// tellRefund texts the caller, once for a refund.
func (l *ledger) tellRefund(ctx context.Context, r store.Refund) error {
	p, _ := l.payment(r.PaymentID)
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
