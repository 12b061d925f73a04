package sms

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"voiced/internal/store"
)

// life is how long a text is worth sending.
const life = 30 * time.Minute

// newsKey names how an order stands, so that each standing is told once. It is empty if there is nothing to tell.
func newsKey(o store.OrderState) string {
	switch o.Status {
	case store.StatusNew, store.StatusPreparing:
		return fmt.Sprintf("order/%s/%d", o.ID, o.Revision)
	case store.StatusReady, store.StatusCancelled:
		return fmt.Sprintf("order/%s/%s", o.ID, o.Status)
	}
	return ""
}

func isNews(m store.QueuedSMS) bool {
	return strings.HasPrefix(m.Key, "order/"+m.OrderID+"/")
}

// outOfDate reports whether an order has moved on from what a text says of it.
func outOfDate(ctx context.Context, tx *store.Tx, m store.QueuedSMS) (bool, error) {
	if m.OrderID == "" || !isNews(m) && m.Purpose != store.SMSPaymentLink {
		return false, nil
	}
	if m.Purpose == store.SMSPaymentLink {
		awaited, err := tx.LinkAwaited(ctx, m)
		return !awaited, err
	}
	o, err := tx.OrderState(ctx, m.OrderID)
	return newsKey(o) != m.Key, err
}

// news queues a text of how an order stands, if its caller agreed to texts and has not had that one.
func (s *Service) news(ctx context.Context, timer store.Timer) (time.Time, error) {
	return time.Time{}, s.transact(ctx, func(ctx context.Context, tx *store.Tx) error {
		if err := tx.LockOrder(ctx, timer.OrderID); err != nil {
			return err
		}
		state, err := tx.OrderState(ctx, timer.OrderID)
		if errors.Is(err, store.ErrNoOrder) {
			return nil
		} else if err != nil || state.Status == store.StatusPending {
			return err
		}
		o, reason, err := tx.OrderNews(ctx, state)
		if err != nil {
			return err
		}
		if reason == store.ReasonNoLink && o.Paid >= o.Total { // so the link reached them after all
			if err := tx.Told(ctx, o.ID, s.Now(), reason); err != nil {
				return err
			}
		}
		// Staff who tidy up an old order text nobody.
		if !o.Texts || newsKey(state) == "" || s.Now().After(o.ReadyAt.Add(staleAfter)) {
			return nil
		}
		b, err := tx.Snapshot(ctx, state.Branch)
		if err != nil {
			return err
		}
		earlier, err := tx.OrderSMS(ctx, o.ID)
		if err != nil {
			return err
		}
		m := store.SMS{Key: newsKey(state), Branch: b.ID, OrderID: o.ID, Expires: s.Now().Add(life)}
		if i := slices.IndexFunc(earlier, func(e store.QueuedSMS) bool { return e.Key == m.Key }); i >= 0 {
			return requeue(ctx, tx, earlier[i])
		}
		// One that is still queued will be dropped.
		told := slices.ContainsFunc(earlier, func(e store.QueuedSMS) bool {
			return isNews(e) && e.State != store.SMSQueued && e.State != store.SMSDropped && e.State != store.SMSFailed
		})
		m.Purpose, m.Body = orderWords(b.Branch, o, reason, told, s.Now())
		return tx.QueueSMS(ctx, m)
	})
}

// staleAfter is how long past its due time an order is still worth a text.
const staleAfter = 3 * time.Hour

// requeue sends a text that was dropped, now that its order is back as it says: a tap was undone, and made again.
func requeue(ctx context.Context, tx *store.Tx, m store.QueuedSMS) error {
	if m.State != store.SMSDropped {
		return nil
	}
	m.State = store.SMSQueued
	if err := tx.SaveSMS(ctx, m); err != nil {
		return err
	}
	return tx.Wake(ctx, store.Timer{What: store.TimerSMS, OrderID: m.OrderID, Part: m.ID})
}
