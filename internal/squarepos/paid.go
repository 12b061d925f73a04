package squarepos

import (
	"context"
	"fmt"

	"voiced/internal/square"
	"voiced/internal/store"
	"voiced/kitchen/delivery"
)

// replace gives the kitchen a change to an order that was paid by link. Square cannot change its lines, and its sale
// must not be booked twice, so the new order has the food at no price. The link's goes last, so that one always shows.
func (s *sending) replace(ctx context.Context, linkOrder string, own store.SquareOrder) (detail string, err error) {
	noted, err := s.note(ctx, linkOrder, s.Order)
	if err != nil {
		return "", err
	} else if len(noted.Fulfillments) > 0 && noted.Fulfillments[0].State == square.Completed {
		return "", ErrClosed
	}
	s.payment = paidBefore
	made, err := s.show(ctx, own)
	if square.Invalid(err) && changeable(noted) {
		return "the change is in the note of Square's paid order", s.tellNoted(ctx, s.Order)
	} else if err != nil {
		return "", err
	}
	// Square does not say that it shows an order that costs nothing, so staff are told before the link's goes.
	if err := s.store.Transact(ctx, func(tx *store.Tx) error {
		if err := tx.WithdrawTask(ctx, taskKey(s.Order, store.ReasonPaidChanged)); err != nil || made.Total.Amount > 0 {
			return err
		}
		return s.raise(ctx, tx, zeroTaskKey(s.Key), s.Order, store.ReasonZeroTotal,
			"It changed after it was paid, so Square has a new order for it, marked CHANGED, with a total of zero.")
	}); err != nil {
		return "", err
	}
	return "Square has the change, in place of the order that its link made", s.Cancel(ctx, linkOrder)
}

// zeroTaskKey is by the key of Square's order, so that the task goes when that is withdrawn.
func zeroTaskKey(key string) string { return "square/zero/" + key }

// Amend writes a change on an order that was paid by link, and tells staff. It is for one that the receiver is not yet to be sent.
func (a *Account) Amend(ctx context.Context, squareID string, o delivery.Order) error {
	now, err := (&sending{Account: a}).note(ctx, squareID, o)
	if err != nil {
		return err
	} else if !changeable(now) {
		return ErrClosed
	}
	return a.tellNoted(ctx, o)
}

// note writes a whole ticket in the note of an order that is still open, and returns the order as it then stands.
func (s *sending) note(ctx context.Context, squareID string, o delivery.Order) (square.Order, error) {
	note := &square.Handover{Note: clip(changeNote(o), square.MaxFulfillmentNote)}
	return s.Change(ctx, squareID, func(has square.Order) *square.Order {
		if !changeable(has) {
			return nil
		}
		s.touched = true
		f := square.Fulfillment{UID: has.Fulfillments[0].UID, Pickup: note}
		if has.Fulfillments[0].Delivery != nil {
			f.Pickup, f.Delivery = nil, note
		}
		return &square.Order{Fulfillments: []square.Fulfillment{f}}
	})
}

func (a *Account) tellNoted(ctx context.Context, o delivery.Order) error {
	detail := "Square cannot change the items of a paid order, so it has the change only as a note."
	if due := collect(o); due != "" {
		detail += fmt.Sprintf(" There is %s to collect.", due)
	}
	return a.store.Transact(ctx, func(tx *store.Tx) error { return a.tell(ctx, tx, o, store.ReasonPaidChanged, detail) })
}
