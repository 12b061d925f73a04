package paylink

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"voiced/internal/branch"
	"voiced/internal/orderbook"
	"voiced/internal/square"
	"voiced/internal/store"
	"voiced/kitchen/delivery"
	"voiced/menu"
)

// ledger is an order and its money, under the order's lock.
type ledger struct {
	store.Account
	tx    *store.Tx
	now   time.Time
	order store.OrderState
	// contents are those of the order's latest revision.
	contents delivery.Order
}

// transactionTimeout frees a worker from a database that has gone silent.
const transactionTimeout = 5 * time.Second

func (s *Service) change(ctx context.Context, orderID string, do func(*ledger) error) error {
	ctx, cancel := context.WithTimeout(ctx, transactionTimeout)
	defer cancel()
	return s.Store.Transact(ctx, func(tx *store.Tx) (err error) {
		if err := tx.LockOrder(ctx, orderID); err != nil {
			return err
		}
		l := &ledger{tx: tx, now: s.Now()}
		if l.order, err = tx.OrderState(ctx, orderID); err != nil {
			return err
		}
		if l.contents, err = tx.Contents(ctx, l.order, l.order.Revision); err != nil {
			return err
		}
		if l.Account, err = tx.Account(ctx, orderID); err != nil {
			return err
		}
		return do(l)
	})
}

func (l *ledger) link(revision int) store.PayLink {
	return l.Links[slices.IndexFunc(l.Links, func(link store.PayLink) bool { return link.Revision == revision })]
}

func (l *ledger) payment(id string) (store.Payment, bool) {
	if i := slices.IndexFunc(l.Payments, func(p store.Payment) bool { return p.ID == id }); i >= 0 {
		return l.Payments[i], true
	}
	return store.Payment{}, false
}

func (l *ledger) move(ctx context.Context, link store.PayLink, to store.LinkState) error {
	link.State, link.Since = to, l.now
	return l.tx.SaveLink(ctx, l.order.ID, link)
}

func (l *ledger) wake(ctx context.Context) error {
	return l.tx.Wake(ctx, store.Timer{What: store.TimerPayment, OrderID: l.order.ID})
}

// receive takes in a completed payment, from a webhook or from asking. Only
// the first that pays an awaited link in full releases the order.
func (l *ledger) receive(ctx context.Context, paid square.Payment) error {
	i := slices.IndexFunc(l.Links, func(link store.PayLink) bool { return link.SquareID == paid.OrderID })
	if _, seen := l.payment(paid.ID); seen || i < 0 {
		return nil
	}
	link := l.Links[i]
	p := store.Payment{ID: paid.ID, Revision: link.Revision, Amount: paid.Amount.Amount, Currency: paid.Amount.Currency, Use: store.PaymentLate}
	if p.Amount != link.Amount || p.Currency != link.Currency {
		p.Use = store.PaymentWrong
	} else if link.Awaited {
		p.Use = store.PaymentCounted
	}
	if err := l.tx.AddPayment(ctx, l.order.ID, p); err != nil {
		return err
	}
	switch p.Use {
	case store.PaymentWrong:
		detail := fmt.Sprintf("%s was paid, and the link was for %s.", amount(p.Currency, p.Amount), amount(link.Currency, link.Amount))
		if err := l.raise(ctx, p.ID, store.ReasonWrongPayment, detail); err != nil {
			return err
		}
	case store.PaymentCounted:
		if err := l.move(ctx, link, store.LinkDone); err != nil {
			return err
		}
		return l.release(ctx, store.ActorPayment)
	}
	return l.wake(ctx)
}

// release gives the kitchen an order that was held for a link.
func (l *ledger) release(ctx context.Context, actor string) error {
	if err := l.tx.LockBranch(ctx, l.order.Branch); err != nil {
		return err
	}
	b, err := l.tx.Snapshot(ctx, l.order.Branch)
	if err != nil {
		return err
	}
	// A link that seemed lost needs no call now.
	if err := l.tx.Withdraw(ctx, l.order.ID, store.TaskTellCaller); err != nil {
		return err
	}
	return orderbook.Admit(ctx, orderbook.Of(l.tx), &l.order, b, actor, l.now)
}

// expire cancels the order if it still waits for a link.
func (l *ledger) expire(ctx context.Context, revision int) error {
	link := l.link(revision)
	if !link.Awaited {
		return nil
	}
	if err := orderbook.Cancel(ctx, orderbook.Of(l.tx), l.order, store.ActorPayment, store.ReasonUnpaid, l.now); err != nil {
		return err
	}
	why := "it was not paid in time"
	if link.LinkID == "" {
		why = "we could not send you a link to pay. We are sorry"
	}
	// The key is that of the usual word of a cancellation, which this stands in for even if the caller wanted no other texts.
	return l.text(ctx, store.SMS{Key: "order/" + l.order.ID + "/cancelled", Purpose: store.SMSCancelled}, "order %d is cancelled, because %s.", l.order.Number, why)
}

const taskPrefix = "payment/"

func (l *ledger) raise(ctx context.Context, key, reason, detail string) error {
	return l.tx.Raise(ctx, store.Task{
		Key: taskPrefix + key, Branch: l.order.Branch, Kind: store.TaskPayment, Reason: reason, Detail: detail,
		OrderID: l.order.ID, Revision: l.order.Revision, CallID: l.order.CallID,
	})
}

func (l *ledger) text(ctx context.Context, m store.SMS, format string, args ...any) error {
	m.Branch, m.OrderID, m.Body = l.order.Branch, l.order.ID, fmt.Sprintf(format, args...)
	if name := l.contents.BranchName; name != "" {
		m.Body = name + ": " + m.Body
	}
	return l.tx.QueueSMS(ctx, m)
}

func amount(c menu.Currency, m menu.Money) string { return fmt.Sprintf("%s %.3s", c.Format(m), c) }

// ErrNotAwaited is for an order that is not held for payment.
var ErrNotAwaited = errors.New("the order is not waiting for payment: it has been paid, placed or cancelled")

// Waive places an order that is held for a link, to be paid on collection. Its link is deleted.
func Waive(ctx context.Context, s *store.Store, branchID, orderID, actor string) error {
	if err := branch.CheckStaff(actor); err != nil {
		return err
	}
	service := Service{Now: time.Now}
	service.Store = s
	return service.change(ctx, orderID, func(l *ledger) error {
		i := slices.IndexFunc(l.Links, func(link store.PayLink) bool { return link.Awaited })
		if l.order.Branch != branchID {
			return store.ErrNoOrder
		} else if i < 0 {
			return ErrNotAwaited
		}
		l.Links[i].Waived = true
		if err := l.tx.SaveLink(ctx, orderID, l.Links[i]); err != nil {
			return err
		}
		if err := l.release(ctx, actor); err != nil {
			return err
		}
		return l.tx.Log(ctx, store.Action{Branch: branchID, Actor: actor, Action: "waive_payment", Subject: orderID})
	})
}
