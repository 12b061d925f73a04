package paylink

import (
	"context"
	"errors"

	"voiced/internal/square"
	"voiced/internal/store"
)

// Hear takes a branch's verified webhook. A payment or a refund counts by its own
// id, so repeats and order do not matter. The shop's other sales are passed over.
func (s *Service) Hear(ctx context.Context, branchID string, e square.Event) error {
	var squareID, paymentID string
	var do func(*ledger) error
	switch p, r := e.Data.Object.Payment, e.Data.Object.Refund; {
	case p != nil && p.Status == square.Completed && p.ID != "":
		squareID, do = p.OrderID, func(l *ledger) error { return l.receive(ctx, *p) }
	case r != nil:
		paymentID, do = r.PaymentID, func(l *ledger) error { return l.notice(ctx, *r) }
	default:
		return nil
	}
	orderID, err := s.Store.LinkedOrder(ctx, branchID, squareID, paymentID)
	if errors.Is(err, store.ErrNoOrder) {
		return nil
	} else if err != nil {
		return err
	}
	return s.change(ctx, orderID, do)
}
