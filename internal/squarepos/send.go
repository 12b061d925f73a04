package squarepos

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"voiced/internal/square"
	"voiced/internal/store"
	"voiced/kitchen/delivery"
)

// ErrClosed is for an order that staff have completed in Square, which freezes it.
var ErrClosed = errors.New("the order has been completed in Square, and cannot be changed there")

// errUnshown is for a payment that crossed with the deletion of its link.
var errUnshown = errors.New("it is paid, but the order that its link made is cancelled in Square")

// Send brings Square in line with a message. Each step is under a key or
// looks first, so a repeat goes on from wherever the last try got to.
func (a *Account) Send(ctx context.Context, m delivery.Message) delivery.Result {
	if m.Type == delivery.Test {
		if err := a.Check(ctx); err != nil {
			return delivery.Result{Outcome: delivery.Refused, Detail: err.Error()}
		}
		return delivery.Result{Outcome: delivery.Accepted, Detail: "the token and the location are good, and no order was made"}
	}
	s := sending{Account: a, Message: m}
	detail, err := s.run(ctx)
	if err == nil {
		return delivery.Result{Outcome: delivery.Accepted, Detail: detail}
	}
	result := delivery.Result{Outcome: delivery.Refused, Detail: "its records could not be read or written"}
	if e, ok := errors.AsType[*square.Error](err); ok {
		result.Detail, result.RetryAfter, s.touched = e.Error(), e.RetryAfter, s.touched || s.creating && e.InDoubt()
	}
	if errors.Is(err, ErrClosed) || errors.Is(err, errUnshown) {
		result.Detail, result.RetryAfter = err.Error(), delivery.Never
	} else if square.Lasting(err) {
		result.RetryAfter = delivery.Never
	}
	if s.touched {
		result.Outcome = delivery.Unknown
	}
	return result
}

// sending is one try.
type sending struct {
	*Account
	delivery.Message
	// creating is true once Square has been asked for the order, and touched once anything there may have changed.
	creating, touched bool
	// payment is how the order that it makes is paid for.
	payment payment
}

func (s *sending) run(ctx context.Context) (detail string, err error) {
	var made []store.SquareOrder
	var money store.Account
	if err := s.store.Transact(ctx, func(tx *store.Tx) (err error) {
		if made, err = tx.SquareOrders(ctx, s.Order.ID); err == nil {
			money, err = tx.Account(ctx, s.Order.ID)
		}
		return err
	}); err != nil {
		return "", err
	}
	// Square cannot change the lines of a paid order, so a revision replaces it. The old one goes first: the two never show together.
	own := store.SquareOrder{Key: s.Key}
	for _, o := range made {
		if o.Key == s.Key {
			own = o
		} else if !o.Withdrawn {
			if err := s.withdraw(ctx, o); err != nil {
				return "", err
			}
		}
	}
	paid := slices.IndexFunc(money.Payments, func(p store.Payment) bool { return p.Use == store.PaymentCounted })
	switch {
	case s.Type == delivery.Voided: // A link's order is withdrawn with its refund.
		return "it is cancelled in Square", nil
	case paid >= 0:
		link := money.Links[slices.IndexFunc(money.Links, func(l store.PayLink) bool { return l.Revision == money.Payments[paid].Revision })]
		if link.Revision == s.Order.Revision {
			return "Square has it from its payment link", s.shown(ctx, link.SquareID)
		} else if link.Revision > s.Order.Revision { // It was in doubt when the order changed. The next message withdraws it.
			return "Square has a later revision from its payment link", nil
		}
		return s.replace(ctx, link.SquareID, own)
	case s.unpaid == unpaidSkip:
		return "it is unpaid, and so is left out of Square", nil
	case s.unpaid == unpaidHidden:
		_, err := s.create(ctx, own)
		return "Square has it unpaid, and does not show it", err
	}
	_, err = s.show(ctx, own)
	return "Square has it", err
}

// show makes the order and records its payment, without which nobody sees it.
func (s *sending) show(ctx context.Context, own store.SquareOrder) (square.Order, error) {
	o, err := s.create(ctx, own)
	if err == nil && len(o.Tenders) == 0 {
		_, err = s.Record(ctx, s.Key, o, s.unpaid != unpaidExternal)
	}
	return o, err
}

func (s *sending) save(ctx context.Context, o store.SquareOrder) error {
	if err := s.store.SaveSquareOrder(ctx, s.Order.ID, s.receiver.ID, o); err != nil || o.SquareID == "" && !o.Withdrawn {
		return err
	}
	return s.store.ForgetRequest(ctx, o.Key)
}

func (s *sending) create(ctx context.Context, own store.SquareOrder) (square.Order, error) {
	if own.SquareID != "" {
		s.touched = true
		return s.Client.Order(ctx, own.SquareID)
	}
	request, err := s.request(ctx, s.Key, s.Message, s.payment)
	if err == nil {
		err = s.save(ctx, own)
	}
	if err != nil {
		return square.Order{}, err
	}
	s.creating = true
	o, err := s.CreateOrder(ctx, request)
	if square.Invalid(err) { // so that a person's retry is priced afresh
		return o, errors.Join(err, s.store.ForgetRequest(ctx, s.Key))
	} else if err != nil {
		return o, err
	}
	s.touched, own.SquareID = true, o.ID
	return o, s.save(ctx, own)
}

// withdraw cancels an order that was made for a delivery, and takes back the payment that was recorded for it.
func (s *sending) withdraw(ctx context.Context, made store.SquareOrder) error {
	if made.SquareID == "" {
		// Only a repeat of the request finds out. If that was erased, the order is unpaid and so unseen.
		request, err := s.store.KeptRequest(ctx, made.Key)
		if err != nil {
			return err
		}
		if request != nil {
			o, err := s.CreateOrder(ctx, request)
			if err != nil && !square.Invalid(err) {
				return err
			}
			made.SquareID = o.ID
		}
	}
	if made.SquareID != "" {
		o, err := s.cancel(ctx, made.SquareID, func() { s.touched = true })
		if err != nil && !square.Has(err, square.CodeNotFound) { // It is then in an account that the branch has left.
			return err
		}
		payments, err := s.Payments(ctx, o)
		for _, p := range payments {
			// Staff may have refunded some of it there.
			if left := p.Amount.Amount - p.Refunded.Amount; err == nil && p.ReferenceID == made.Key && left > 0 {
				_, err = s.CreateRefund(ctx, made.Key, p.ID, square.Money{Amount: left, Currency: p.Amount.Currency})
			}
		}
		if err != nil {
			return err
		}
	}
	if err := s.store.Transact(ctx, func(tx *store.Tx) error { return tx.WithdrawTask(ctx, zeroTaskKey(made.Key)) }); err != nil {
		return err
	}
	made.Withdrawn = true
	return s.save(ctx, made)
}

// Cancel takes an order off Square's screens. It refunds nothing.
func (a *Account) Cancel(ctx context.Context, squareID string) error {
	_, err := a.cancel(ctx, squareID, func() {})
	return err
}

// cancel calls changing before it changes anything.
func (a *Account) cancel(ctx context.Context, squareID string, changing func()) (square.Order, error) {
	o, err := a.Change(ctx, squareID, func(o square.Order) *square.Order {
		if !changeable(o) {
			return nil
		}
		changing()
		return &square.Order{Fulfillments: []square.Fulfillment{{UID: o.Fulfillments[0].UID, State: square.Canceled}}}
	})
	switch {
	case err != nil:
		return o, err
	case len(o.Fulfillments) > 0 && o.Fulfillments[0].State == square.Completed:
		return o, ErrClosed
	case len(o.Tenders) > 0 || o.State != "OPEN": // Square keeps a paid order, and shows its refund.
		return o, nil
	}
	return a.Change(ctx, squareID, func(square.Order) *square.Order { return &square.Order{State: square.Canceled} })
}

func changeable(o square.Order) bool {
	over := []string{square.Completed, square.Canceled, "FAILED"}
	return !slices.Contains(over, o.State) && len(o.Fulfillments) > 0 && !slices.Contains(over, o.Fulfillments[0].State)
}

func (s *sending) shown(ctx context.Context, squareID string) error {
	o, err := s.Client.Order(ctx, squareID)
	if err == nil && (o.State == square.Canceled || len(o.Fulfillments) == 0 || o.Fulfillments[0].State == square.Canceled) {
		return errUnshown
	}
	return err
}

// tell shows staff how Square's order differs, once for a revision.
func (a *Account) tell(ctx context.Context, tx *store.Tx, o delivery.Order, reason, detail string) error {
	return a.raise(ctx, tx, taskKey(o, reason), o, reason, detail)
}

func (a *Account) raise(ctx context.Context, tx *store.Tx, key string, o delivery.Order, reason, detail string) error {
	state, err := tx.OrderState(ctx, o.ID)
	if err != nil {
		return err
	}
	return tx.Raise(ctx, store.Task{
		Key: key, Branch: o.Branch, Kind: store.TaskSquare, Reason: reason, Detail: detail,
		OrderID: o.ID, Revision: o.Revision, CallID: state.CallID, ReceiverID: a.receiver.ID,
	})
}

func taskKey(o delivery.Order, reason string) string {
	return fmt.Sprintf("square/%s/%d/%s", o.ID, o.Revision, reason)
}
