package paylink

import (
	"context"
	"errors"
	"slices"
	"time"

	"voiced/internal/square"
	"voiced/internal/store"
	"voiced/kitchen/delivery"
)

const (
	// linkPatience is how long a link may fail to be made before staff are told.
	linkPatience = 30 * time.Second
	// expiryPatience is how long past its time an order stays held while Square cannot say whether it is paid.
	expiryPatience = 5 * time.Minute
	// lastLook is how long after a link is deleted Square is asked once more, for a payment that was under way.
	lastLook = 10 * time.Minute
	// abandonAfter ends the tries to close a link.
	abandonAfter = 24 * time.Hour
)

// link takes a link one step on. Its error is the database's: Square's are dealt with here.
func (w *work) link(ctx context.Context, link store.PayLink) error {
	now := w.Now()
	live := link.Awaited && now.Before(link.PayBy)
	var err error
	switch {
	case link.State == store.LinkWanted && live:
		if err = w.make(ctx, link); lasting(err) || err != nil && now.Sub(link.AskedAt) >= linkPatience {
			if err := w.noLink(ctx, link, err); err != nil {
				return err
			}
		}
	case link.State == store.LinkOpen && live:
		err = w.look(ctx, link)
	case link.State == store.LinkWanted || link.State == store.LinkOpen:
		err = w.close(ctx, link)
	case link.State == store.LinkClosed && now.Before(link.Since.Add(lastLook)):
		w.comeBack(link.Since.Add(lastLook))
	case link.State == store.LinkClosed:
		if err = w.look(ctx, link); err == nil {
			err = w.advance(ctx, link, store.LinkDone)
		}
	}
	if live {
		w.comeBack(now.Add(pollEvery))
		w.comeBack(link.PayBy)
	}
	// Square has been asked, so a payment whose webhook was lost has counted by now.
	if link.Awaited && !live && (err == nil || link.State == store.LinkWanted || now.Sub(link.PayBy) >= expiryPatience) {
		if err := w.change(ctx, w.ledger.order.ID, func(l *ledger) error { return l.expire(ctx, link.Revision) }); err != nil {
			return err
		}
	} else if link.Awaited && !live {
		w.comeBack(now.Add(pollEvery))
	}
	if err != nil && now.Sub(link.PayBy) >= abandonAfter {
		w.Log.Error("a payment link could not be closed, and is left in Square", "order", w.ledger.order.ID, "error", err)
		return w.abandon(ctx, link, err)
	} else if err != nil {
		w.retry("a payment link", link.Since, err)
	}
	return w.keepShown(ctx, link)
}

func (w *work) key(link store.PayLink) string { return keyOf("link", w.ledger.order.ID, link.Revision) }

// advance moves a link on, unless another run has moved it since this one read it.
func (w *work) advance(ctx context.Context, link store.PayLink, to store.LinkState) error {
	return w.change(ctx, w.ledger.order.ID, func(l *ledger) error {
		if now := l.link(link.Revision); now.State == link.State {
			return l.move(ctx, now, to)
		}
		return nil
	})
}

func (w *work) make(ctx context.Context, link store.PayLink) error {
	a, err := w.account(ctx)
	if err != nil {
		return err
	}
	// The link is awaited, so it is for the latest revision.
	request, err := a.Request(ctx, w.key(link), delivery.Message{Type: delivery.Placed, At: link.AskedAt, Order: w.ledger.contents}, true)
	if err != nil {
		return err
	}
	made, err := a.CreateLink(ctx, request)
	if err == nil && (made.ID == "" || made.URL == "" || made.OrderID == "") {
		err = &square.Error{Sent: true}
	}
	if err != nil {
		return err
	}
	if err := w.change(ctx, w.ledger.order.ID, func(l *ledger) error { return l.open(ctx, link.Revision, made) }); err != nil {
		return err
	}
	return w.Store.ForgetRequest(ctx, w.key(link))
}

// open records a link that Square has made, and texts it if it is still wanted.
func (l *ledger) open(ctx context.Context, revision int, made square.Link) error {
	link := l.link(revision)
	if link.LinkID != "" {
		return nil
	}
	link.LinkID, link.SquareID = made.ID, made.OrderID
	if err := l.move(ctx, link, store.LinkOpen); err != nil {
		return err
	}
	if !link.Awaited || !l.now.Before(link.PayBy) {
		return l.wake(ctx)
	}
	if err := l.tx.Withdraw(ctx, l.order.ID, store.TaskTellCaller); err != nil {
		return err
	}
	replaces := ""
	if slices.ContainsFunc(l.Links, func(old store.PayLink) bool { return old.LinkID != "" }) {
		replaces = " This replaces the earlier link."
	}
	return l.text(ctx, store.SMS{Key: "link/" + keyOf("link", l.order.ID, revision), Purpose: store.SMSPaymentLink, Expires: link.PayBy},
		"please pay %s by %s to confirm order %d.%s %s",
		amount(link.Currency, link.Amount), link.PayBy.In(l.contents.PlacedAt.Location()).Format(time.Kitchen), l.order.Number, replaces, made.URL)
}

func (w *work) noLink(ctx context.Context, link store.PayLink, why error) error {
	return w.change(ctx, w.ledger.order.ID, func(l *ledger) error {
		if now := l.link(link.Revision); !now.Awaited || now.State != store.LinkWanted {
			return nil
		}
		return l.tx.Raise(ctx, store.Task{
			Key: "link/" + w.key(link), Branch: l.order.Branch, Kind: store.TaskTellCaller, Reason: store.ReasonNoLink, Detail: cause(why),
			OrderID: l.order.ID, Revision: link.Revision, CallID: l.order.CallID,
		})
	})
}

// look asks Square what has been paid at a link.
func (w *work) look(ctx context.Context, link store.PayLink) error {
	a, err := w.account(ctx)
	if err != nil {
		return err
	}
	o, err := a.Order(ctx, link.SquareID)
	if err != nil {
		return err
	}
	payments, err := a.Payments(ctx, o)
	for _, p := range payments {
		if _, seen := w.ledger.payment(p.ID); !seen && err == nil {
			err = w.change(ctx, w.ledger.order.ID, func(l *ledger) error { return l.receive(ctx, p) })
		}
	}
	return err
}

// close deletes a link, and only then looks at it, so that no payment falls between the two.
func (w *work) close(ctx context.Context, link store.PayLink) error {
	if link.State == store.LinkWanted {
		return w.drop(ctx, link)
	}
	a, err := w.account(ctx)
	if err != nil {
		return err
	}
	o, err := a.Order(ctx, link.SquareID)
	if err != nil {
		return err
	}
	if len(o.Tenders) == 0 { // Deleting cancels the link's order, which one that is paid must not be.
		if err = a.DeleteLink(ctx, link.LinkID); square.Invalid(err) { // It is gone already, or was paid just now.
			err = nil
		}
	}
	if err := errors.Join(err, w.look(ctx, link)); err != nil {
		return err
	}
	w.comeBack(w.Now().Add(lastLook))
	return w.advance(ctx, link, store.LinkClosed)
}

// drop ends a link that was never texted. If its answer was lost, a repeat of the request finds it, to be deleted.
func (w *work) drop(ctx context.Context, link store.PayLink) error {
	request, err := w.Store.KeptRequest(ctx, w.key(link))
	if err != nil {
		return err
	}
	if request != nil {
		if err := w.make(ctx, link); !lasting(err) {
			return err
		}
	}
	if err := w.Store.ForgetRequest(ctx, w.key(link)); err != nil {
		return err
	}
	return w.advance(ctx, link, store.LinkDone)
}

// abandon gives up on a link that Square cannot be asked about. If the caller had it, they may have paid it.
func (w *work) abandon(ctx context.Context, link store.PayLink, why error) error {
	return w.change(ctx, w.ledger.order.ID, func(l *ledger) error {
		now := l.link(link.Revision)
		if now.State != link.State {
			return nil
		}
		if err := l.move(ctx, now, store.LinkDone); err != nil || now.State != store.LinkOpen {
			return err
		}
		return l.raise(ctx, w.key(link), store.ReasonLinkUnchecked, "Its link for "+amount(link.Currency, link.Amount)+" could not be checked or deleted: "+cause(why)+".")
	})
}
