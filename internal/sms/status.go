package sms

import (
	"cmp"
	"context"

	"voiced/internal/store"
	"voiced/internal/twilioapi"
)

// change commits what edit does to a text, with the tasks that its new state raises or withdraws.
func (s *Service) change(ctx context.Context, m store.QueuedSMS, edit func(context.Context, *store.Tx, *store.QueuedSMS) error) (store.QueuedSMS, error) {
	var before store.QueuedSMS
	err := s.transact(ctx, func(ctx context.Context, tx *store.Tx) (err error) {
		if before, err = tx.LockSMS(ctx, m); err != nil {
			return err
		}
		m = before
		if err := edit(ctx, tx, &m); err != nil || m == before {
			return err
		}
		if err := tx.SaveSMS(ctx, m); err != nil || m.State == before.State {
			return err
		}
		return s.tellStaff(ctx, tx, m)
	})
	if err == nil && m.State != before.State && lost(m) {
		s.Log.Warn("a text did not arrive, or may not have", "branch", m.Branch, "order", m.OrderID, "purpose", m.Purpose, "state", m.State, "detail", m.Detail)
	}
	return m, err
}

func lost(m store.QueuedSMS) bool { return m.State == store.SMSFailed || m.State == store.SMSUnknown }

// report takes in what Twilio says of a text. Reports come twice and in any
// order, so none moves it back: delivered outranks failed, which outranks sent.
func report(ctx context.Context, tx *store.Tx, m *store.QueuedSMS, to string, said twilioapi.Message) error {
	m.CarrierID = cmp.Or(m.CarrierID, said.SID)
	switch said.Status {
	case "delivered", "read":
		m.State, m.Detail = store.SMSDelivered, ""
	case "undelivered", "failed", "canceled":
		if m.State == store.SMSDelivered || m.State == store.SMSFailed {
			return nil
		}
		if m.State, m.Detail = store.SMSFailed, "Twilio could not deliver it"; said.ErrorCode != 0 {
			m.Detail = twilioapi.Explain(said.ErrorCode)
		}
		return noteOptOut(ctx, tx, m.Branch, to, said.ErrorCode)
	default:
		if m.State == store.SMSSending || m.State == store.SMSUnknown {
			m.State, m.Detail = store.SMSSent, ""
		}
	}
	return nil
}

func noteOptOut(ctx context.Context, tx *store.Tx, branchID, number string, code int) error {
	if code != twilioapi.CodeOptedOut || number == "" {
		return nil
	}
	return tx.SetOptOut(ctx, branchID, number, true)
}

// tellStaff raises a task for a payment link that is lost and still wanted. A text that is
// delivered spares staff a call with the same news.
func (s *Service) tellStaff(ctx context.Context, tx *store.Tx, m store.QueuedSMS) error {
	switch {
	case m.OrderID == "":
	case m.Purpose == store.SMSPaymentLink && lost(m):
		if awaited, err := tx.LinkAwaited(ctx, m); err != nil || !awaited {
			return err
		}
		o, err := tx.OrderState(ctx, m.OrderID)
		if err != nil {
			return err
		}
		return tx.Raise(ctx, store.Task{
			Key: "sms/" + m.ID, Branch: m.Branch, Kind: store.TaskTellCaller, Reason: store.ReasonNoLink, Detail: m.Detail,
			OrderID: o.ID, Revision: o.Revision, CallID: o.CallID,
		})
	case m.State != store.SMSDelivered:
	case m.Purpose == store.SMSPaymentLink:
		return tx.WithdrawTask(ctx, "sms/"+m.ID)
	case m.Purpose == store.SMSConfirmed, m.Purpose == store.SMSChanged:
		return tx.Told(ctx, m.OrderID, m.QueuedAt, store.ReasonApproved)
	case m.Purpose == store.SMSCancelled:
		return tx.Told(ctx, m.OrderID, m.QueuedAt, "")
	}
	return nil
}
