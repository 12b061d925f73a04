package store

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"
)

// KindSMS is the kind of the receiver that sends a branch's texts. It has no
// routes, so a text never counts as the kitchen having a ticket.
const KindSMS = "sms"

// TimerSMS sends one text. Its Part is the text's id.
const TimerSMS TimerKind = "sms"

// SMS is a text message to be sent.
type SMS struct {
	// Key names the cause. A second text with the same one is not queued.
	Key     string
	Branch  string
	OrderID string
	Purpose SMSPurpose
	// To is a phone number. If it is empty, it is that of the order's latest revision.
	To   string
	Body string
	// Expires is when it is too late to send. Zero is 15 minutes after it is queued.
	Expires time.Time
}

// SMSPurpose says what a text is for. It is stored, so none may be renamed.
type SMSPurpose string

// The purposes.
const (
	// SMSPaymentLink raises a task if it does not reach the caller, and is not sent once its order no longer waits for that link.
	SMSPaymentLink SMSPurpose = "payment_link"
	SMSConfirmed   SMSPurpose = "confirmed"
	SMSChanged     SMSPurpose = "changed"
	SMSReady       SMSPurpose = "ready"
	SMSCancelled   SMSPurpose = "cancelled"
	// SMSNotice is any other word to a caller.
	SMSNotice SMSPurpose = "notice"
	// SMSAlert goes to a manager.
	SMSAlert SMSPurpose = "alert"
)

const smsLife = 15 * time.Minute

// QueueSMS has a text sent, at most once, after the transaction commits. It
// does not ask whether the caller agreed to texts, but opt-outs are honoured.
func (t *Tx) QueueSMS(ctx context.Context, m SMS) error {
	if m.Key == "" || m.Body == "" || m.To == "" && m.OrderID == "" {
		return errors.New("a text needs a key, a body, and a number or an order")
	}
	if m.Expires.IsZero() {
		m.Expires = time.Now().Add(smsLife)
	}
	var id string
	err := t.tx.QueryRow(ctx, `
		INSERT INTO sms (key, branch_id, order_id, purpose, number, body, expires_at)
		VALUES ($1, $2, $3, $4, coalesce(nullif($5, ''), (
			SELECT text FROM private_texts WHERE ref = (SELECT phone_ref FROM order_revisions WHERE order_id = $3 ORDER BY revision DESC LIMIT 1))), $6, $7)
		ON CONFLICT (key) DO NOTHING RETURNING id`,
		m.Key, m.Branch, m.OrderID, m.Purpose, cleanText(m.To), cleanText(m.Body), m.Expires).Scan(&id)
	if errors.Is(err, pgx.ErrNoRows) {
		return nil
	} else if err != nil {
		return err
	}
	return t.Wake(ctx, Timer{What: TimerSMS, OrderID: m.OrderID, Part: id})
}
