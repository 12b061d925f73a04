package store

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5"
)

// KindSquare is the kind of the receiver that is a branch's Square account.
const KindSquare = "square"

// TimerSoldOut follows Square's sold-out flags. Its OrderID is a branch's id.
const TimerSoldOut TimerKind = "square_sold_out"

// TaskSquare is an order that Square has, but not quite as it was taken. Its Detail says how.
const TaskSquare TaskKind = "square"

// How Square's order differs.
const (
	ReasonTotalDiffers = "total_differs"
	ReasonNotInCatalog = "not_in_catalog"
	ReasonPaidChanged  = "paid_changed"
	ReasonStillShown   = "still_shown"
	ReasonZeroTotal    = "zero_total"
)

// ReasonTokenRefused is the one TaskSquare that is about the account, and no order.
const ReasonTokenRefused = "token_refused"

// RaiseTokenRefused tells staff that a receiver's token is refused, unless they have been told and the task
// still waits, or the settings have changed since r was read. One that is resolved comes back the next day.
func (s *Store) RaiseTokenRefused(ctx context.Context, r Receiver, detail string) error {
	return s.changeBranch(ctx, r.Branch, func(t *Tx) error {
		task := Task{Branch: r.Branch, Kind: TaskSquare, Reason: ReasonTokenRefused, Detail: detail, ReceiverID: r.ID}
		err := t.tx.QueryRow(ctx, `
			SELECT concat_ws('/', 'square/token', id, left(encode(sha256(sealed), 'hex'), 16), current_date) FROM receivers
			WHERE id = $1 AND sealed = $2 AND NOT EXISTS (SELECT FROM tasks WHERE branch_id = $3 AND state IN ('open', 'taken') AND reason = $4)`,
			r.ID, r.Sealed, r.Branch, ReasonTokenRefused).Scan(&task.Key)
		if errors.Is(err, pgx.ErrNoRows) {
			return nil
		} else if err != nil {
			return err
		}
		return t.Raise(ctx, task)
	})
}

// SquareOrder is one that a receiver has asked Square to make.
type SquareOrder struct {
	// Key is the delivery's. SquareID is empty until Square has answered.
	Key, SquareID string
	Withdrawn     bool
}

// SquareOrders returns those that have been asked for, for one order. Some may be a receiver's that was removed.
func (t *Tx) SquareOrders(ctx context.Context, orderID string) ([]SquareOrder, error) {
	rows, _ := t.tx.Query(ctx, `SELECT key, square_id, withdrawn FROM square_orders WHERE order_id = $1 ORDER BY key`, orderID) // the rows hold the error
	return pgx.CollectRows(rows, pgx.RowToStructByPos[SquareOrder])
}

// SaveSquareOrder stores what is known of one. It never forgets an id or a withdrawal.
func (s *Store) SaveSquareOrder(ctx context.Context, orderID, receiverID string, o SquareOrder) error {
	_, err := s.pool.Exec(ctx, `
		INSERT INTO square_orders AS o (key, order_id, receiver_id, square_id, withdrawn) VALUES ($1, $2, $3, $4, $5)
		ON CONFLICT (key) DO UPDATE SET square_id = greatest(o.square_id, $4), withdrawn = o.withdrawn OR $5`, o.Key, orderID, receiverID, cleanText(o.SquareID), o.Withdrawn)
	return err
}

const requestRef = `'square/' || $1`

// KeepRequest keeps the body of a request to Square until ForgetRequest, and returns the one that the key has,
// which is an earlier one if there is any. It holds the caller's name, so it is among their call's personal texts.
func (t *Tx) KeepRequest(ctx context.Context, key, orderID string, body []byte) (kept []byte, err error) {
	err = t.tx.QueryRow(ctx, `
		INSERT INTO private_texts AS p (ref, call_id, text) SELECT `+requestRef+`, call_id, $3 FROM orders WHERE id = $2
		ON CONFLICT (ref) DO UPDATE SET text = coalesce(p.text, $3) RETURNING text`, key, orderID, string(body)).Scan(&kept)
	return kept, err
}

// KeptRequest returns a key's body, or nil if it has none or that was erased.
func (s *Store) KeptRequest(ctx context.Context, key string) (body []byte, err error) {
	err = s.pool.QueryRow(ctx, `SELECT text FROM private_texts WHERE ref = `+requestRef, key).Scan(&body)
	if errors.Is(err, pgx.ErrNoRows) {
		return nil, nil
	}
	return body, err
}

// ForgetRequest drops a body that will not be sent again.
func (s *Store) ForgetRequest(ctx context.Context, key string) error {
	_, err := s.pool.Exec(ctx, `DELETE FROM private_texts WHERE ref = `+requestRef, key)
	return err
}

// FollowSoldOut takes all the stock entries that Square has as sold out. It acts only on what
// has changed there since the last time, so what staff have set here in between stands.
func (s *Store) FollowSoldOut(ctx context.Context, branchID string, entries []string) error {
	return s.changeBranch(ctx, branchID, func(t *Tx) error {
		_, err := t.tx.Exec(ctx, `
			WITH back AS (
				DELETE FROM square_sold_out WHERE branch_id = $1 AND entry <> ALL ($2) RETURNING entry
			), lifted AS (
				DELETE FROM stock WHERE branch_id = $1 AND remaining IS NULL AND entry IN (SELECT entry FROM back)
			), gone AS (
				INSERT INTO square_sold_out SELECT $1, unnest($2::text[]) ON CONFLICT DO NOTHING RETURNING entry
			)
			INSERT INTO stock (branch_id, entry) SELECT $1, entry FROM gone
			ON CONFLICT (branch_id, entry) DO UPDATE SET remaining = NULL, until = NULL`, branchID, append([]string{}, entries...))
		return err
	})
}
