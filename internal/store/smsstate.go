package store

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"
)

// QueuedSMS is a text, and how far it has come. Its To and Body are empty once they have been erased.
type QueuedSMS struct {
	SMS
	ID       string
	QueuedAt time.Time
	State    SMSState
	// Due is when the open attempt lapses, or the next may begin.
	Due      time.Time
	Attempts int
	// ReceiverID is the receiver that last tried it, and CarrierID the carrier's name for it.
	ReceiverID, CarrierID string
	// Detail says why it failed. It is kept for ever, so it holds nothing personal.
	Detail string
}

// SMSState is where a text stands. It is stored, so none may be renamed.
type SMSState string

// The states.
const (
	SMSQueued  SMSState = "queued"
	SMSSending SMSState = "sending"
	// SMSSent is with the carrier, which has said no more.
	SMSSent      SMSState = "sent"
	SMSDelivered SMSState = "delivered"
	SMSFailed    SMSState = "failed"
	// SMSUnknown may have been sent, and so never is again.
	SMSUnknown SMSState = "unknown"
	// SMSDropped was out of date before it went.
	SMSDropped SMSState = "dropped"
)

// ReasonNoLink is for a caller whose payment link did not reach them, or may not have.
const ReasonNoLink = "link_undelivered"

// TimerNews looks for news of an order to text to its caller. The schema sets it at each change.
const TimerNews TimerKind = "news"

// ErrNoSMS is for an id that no text has.
var ErrNoSMS = errors.New("no such text")

func readSMS(ctx context.Context, q querier, where string, args ...any) ([]QueuedSMS, error) {
	rows, _ := q.Query(ctx, `
		SELECT id, key, branch_id, order_id, purpose, coalesce(number, ''), coalesce(body, ''), expires_at,
			queued_at, state, due_at, attempts, receiver_id, carrier_id, detail
		FROM sms WHERE `+where, args...) // the rows hold the error
	return pgx.CollectRows(rows, func(row pgx.CollectableRow) (m QueuedSMS, err error) {
		err = row.Scan(&m.ID, &m.Key, &m.Branch, &m.OrderID, &m.Purpose, &m.To, &m.Body, &m.Expires,
			&m.QueuedAt, &m.State, &m.Due, &m.Attempts, &m.ReceiverID, &m.CarrierID, &m.Detail)
		return m, err
	})
}

func oneSMS(found []QueuedSMS, err error) (QueuedSMS, error) {
	if err != nil {
		return QueuedSMS{}, err
	} else if len(found) == 0 {
		return QueuedSMS{}, ErrNoSMS
	}
	return found[0], nil
}

// SMS returns one text.
func (s *Store) SMS(ctx context.Context, id string) (QueuedSMS, error) {
	return oneSMS(readSMS(ctx, s.pool, `id = $1`, cleanText(id)))
}

// LatestSMS returns a branch's last few texts, newest first.
func (s *Store) LatestSMS(ctx context.Context, branchID string, limit int) ([]QueuedSMS, error) {
	return readSMS(ctx, s.pool, `branch_id = $1 ORDER BY queued_at DESC, id LIMIT $2`, cleanText(branchID), limit)
}

// OrderSMS returns an order's texts, oldest first.
func (t *Tx) OrderSMS(ctx context.Context, orderID string) ([]QueuedSMS, error) {
	return readSMS(ctx, t.tx, `order_id = $1 ORDER BY queued_at`, orderID)
}

// LockSMS returns a text as it is now, having locked any order of its own and then itself.
func (t *Tx) LockSMS(ctx context.Context, m QueuedSMS) (QueuedSMS, error) {
	if m.OrderID != "" {
		if err := t.LockOrder(ctx, m.OrderID); err != nil {
			return QueuedSMS{}, err
		}
	}
	return oneSMS(readSMS(ctx, t.tx, `id = $1 FOR UPDATE`, m.ID))
}

// LinkAwaited reports whether the order still waits for the payment link in a text: it is
// held for a link that Square has made, and no later one has been texted.
func (t *Tx) LinkAwaited(ctx context.Context, m QueuedSMS) (awaited bool, err error) {
	err = t.tx.QueryRow(ctx, `
		SELECT EXISTS (SELECT FROM payment_links WHERE order_id = $1 AND awaited AND state = 'open')
			AND NOT EXISTS (SELECT FROM sms WHERE order_id = $1 AND purpose = $2 AND queued_at > $3)`, m.OrderID, SMSPaymentLink, m.QueuedAt).Scan(&awaited)
	return awaited, err
}

// SaveSMS stores how far a text has come.
func (t *Tx) SaveSMS(ctx context.Context, m QueuedSMS) error {
	_, err := t.tx.Exec(ctx, `UPDATE sms SET state = $2, due_at = $3, attempts = $4, receiver_id = $5, carrier_id = left($6, 64), detail = $7 WHERE id = $1`,
		m.ID, m.State, m.Due, m.Attempts, m.ReceiverID, cleanText(m.CarrierID), m.Detail)
	return err
}

// Told withdraws the tasks to tell an order's caller something, or with no reason anything, if they were raised by a time.
func (t *Tx) Told(ctx context.Context, orderID string, by time.Time, reason string) error {
	_, err := t.tx.Exec(ctx, withdraw+`order_id = $1 AND kind = $2 AND $3 IN (reason, '') AND raised_at <= $4`, orderID, TaskTellCaller, reason, by)
	return err
}

// WithdrawTask closes the task with a key, if it is waiting.
func (t *Tx) WithdrawTask(ctx context.Context, key string) error {
	_, err := t.tx.Exec(ctx, withdraw+`key = $1`, key)
	return err
}

// RewordTask gives the task with a key another Detail, if it is waiting.
func (t *Tx) RewordTask(ctx context.Context, key, detail string) error {
	_, err := t.tx.Exec(ctx, `UPDATE tasks SET detail = $2 WHERE key = $1 AND state IN ('open', 'taken')`, key, detail)
	return err
}

// OrderNews returns an order of any status, and the reason of the task to tell its caller, if one is waiting.
func (t *Tx) OrderNews(ctx context.Context, o OrderState) (_ Order, reason string, err error) {
	found, err := queryOrders(ctx, t.tx, `SELECT * FROM orders WHERE branch_id = $1 AND id = $2`, "ASC", o.Branch, o.ID)
	if err != nil {
		return Order{}, "", err
	} else if len(found) == 0 {
		return Order{}, "", ErrNoOrder
	}
	err = t.tx.QueryRow(ctx, `SELECT coalesce(max(reason), '') FROM tasks WHERE order_id = $1 AND kind = $2 AND state IN ('open', 'taken')`,
		o.ID, TaskTellCaller).Scan(&reason)
	return found[0], reason, err
}

// Texter returns the receiver that sends a branch's texts, or ErrNoReceiver.
func (s *Store) Texter(ctx context.Context, branchID string) (Receiver, error) {
	found, err := s.texters(ctx, `branch_id = $1`, cleanText(branchID))
	if err != nil {
		return Receiver{}, err
	} else if len(found) == 0 {
		return Receiver{}, ErrNoReceiver
	}
	return found[0], nil
}

// TextersFrom returns the receivers, of any branch, that text from one of some senders.
func (s *Store) TextersFrom(ctx context.Context, senders ...string) ([]Receiver, error) {
	return s.texters(ctx, `host = ANY ($1)`, cleanTexts(senders))
}

func (s *Store) texters(ctx context.Context, where string, arg any) ([]Receiver, error) {
	rows, _ := s.pool.Query(ctx, selectReceivers+`kind = 'sms' AND sealed IS NOT NULL AND `+where, arg) // the rows hold the error
	return pgx.CollectRows(rows, pgx.RowToStructByPos[Receiver])
}

// SetOptOut records whether a number has told a branch to stop texting it.
func (t *Tx) SetOptOut(ctx context.Context, branchID, number string, out bool) error {
	statement := `DELETE FROM sms_opt_outs WHERE branch_id = $1 AND number = $2`
	if out {
		statement = `INSERT INTO sms_opt_outs (branch_id, number) VALUES ($1, $2) ON CONFLICT DO NOTHING`
	}
	_, err := t.tx.Exec(ctx, statement, branchID, cleanText(number))
	return err
}

// OptedOut reports whether a number has told a branch to stop texting it.
func (t *Tx) OptedOut(ctx context.Context, branchID, number string) (out bool, err error) {
	err = t.tx.QueryRow(ctx, `SELECT EXISTS (SELECT FROM sms_opt_outs WHERE branch_id = $1 AND number = $2)`, branchID, number).Scan(&out)
	return out, err
}

// ExpireSMS erases the numbers and words of a branch's texts that were queued before a time.
func (s *Store) ExpireSMS(ctx context.Context, branchID string, before time.Time) error {
	_, err := s.pool.Exec(ctx, `
		WITH forgotten AS (DELETE FROM alerted WHERE branch_id = $1 AND at < $2)
		UPDATE sms SET number = NULL, body = NULL WHERE id = ANY (ARRAY(
			SELECT id FROM sms WHERE branch_id = $1 AND queued_at < $2 AND body IS NOT NULL LIMIT 20000 FOR UPDATE SKIP LOCKED))`, branchID, before)
	return err
}

// Country returns the country that a branch's phone numbers are read in: its menu's, or else US.
func (s *Store) Country(ctx context.Context, branchID string) (string, error) {
	b, err := s.Snapshot(ctx, branchID)
	if err != nil || b.MenuVersion == "" {
		return "US", err
	}
	m, err := s.Menu(ctx, b.MenuVersion)
	if err != nil {
		return "", err
	}
	return m.Country, nil
}
