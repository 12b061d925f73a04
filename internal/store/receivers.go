package store

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5"
)

// Receiver is somewhere that a branch's orders are sent.
type Receiver struct {
	ID     string
	Branch string
	Name   string
	Kind   string
	// Host is as much of the address as may be shown.
	Host string
	// Sealed is the encrypted settings. It is nil once the receiver is removed.
	Sealed          []byte
	Deduplicates    bool
	CancelOnRefusal bool
	MaxAttempts     int
	DeadlineMinutes int
	// RelayDigest is given to AddReceiver for a print relay. It is not read back.
	RelayDigest string `db:"-"`
}

// MaxReceivers is the most that one branch can have.
const MaxReceivers = 20

// ErrNoReceiver is for a name or an id that no receiver has.
var ErrNoReceiver = errors.New("no such receiver")

const selectReceivers = `SELECT id, branch_id, name, kind, host, sealed, deduplicates, cancel_on_refusal, max_attempts, deadline_minutes FROM receivers WHERE `

// AddReceiver stores a receiver, which gets the orders that are placed or changed from now on.
func (s *Store) AddReceiver(ctx context.Context, r Receiver, actor string) error {
	return s.changeBranch(ctx, r.Branch, func(t *Tx) error {
		detail := fmt.Sprintf("%s %s at %s", r.Kind, r.Name, r.Host)
		if err := t.Log(ctx, Action{Branch: r.Branch, Actor: actor, Action: "add_receiver", Subject: r.ID, Detail: detail}); err != nil {
			return err
		}
		tag, err := t.tx.Exec(ctx, `
			INSERT INTO receivers (id, branch_id, name, kind, host, sealed, deduplicates, cancel_on_refusal, max_attempts, deadline_minutes)
			SELECT $1, $2, $3, $4, $5, $6, $7, $8, $9, $10 WHERE (SELECT count(*) FROM receivers WHERE branch_id = $2 AND sealed IS NOT NULL) < $11`,
			r.ID, r.Branch, r.Name, r.Kind, r.Host, r.Sealed, r.Deduplicates, r.CancelOnRefusal, r.MaxAttempts, r.DeadlineMinutes, MaxReceivers)
		switch {
		case sqlState(err) == uniqueViolation && strings.Contains(err.Error(), "receivers_one_sms"):
			return errors.New("the branch already has a receiver that sends texts: remove that one first")
		case sqlState(err) == uniqueViolation && strings.Contains(err.Error(), "receivers_one_square"):
			return errors.New("the branch already has a Square account: remove that one first")
		case sqlState(err) == uniqueViolation:
			return fmt.Errorf("the branch already has a receiver named %s", r.Name)
		case err == nil && tag.RowsAffected() == 0:
			return fmt.Errorf("a branch can have at most %d receivers", MaxReceivers)
		case err == nil && r.RelayDigest != "":
			return t.addRelay(ctx, r.RelayDigest, r.ID)
		}
		return err
	})
}

// RemoveReceiver erases a receiver's settings. Its deliveries stay.
func (s *Store) RemoveReceiver(ctx context.Context, branchID, name, actor string) error {
	return s.changeBranch(ctx, branchID, func(t *Tx) error {
		var id string
		err := t.tx.QueryRow(ctx, `UPDATE receivers SET sealed = NULL WHERE branch_id = $1 AND name = $2 AND sealed IS NOT NULL RETURNING id`,
			cleanText(branchID), cleanText(name)).Scan(&id)
		if errors.Is(err, pgx.ErrNoRows) {
			return fmt.Errorf("%w: %.70q", ErrNoReceiver, name)
		} else if err != nil {
			return err
		}
		return t.receiverChanged(ctx, Action{Branch: branchID, Actor: actor, Action: "remove_receiver", Subject: id})
	})
}

// ResealReceiver gives a receiver that was read as r other settings. It keeps its id, and so its deliveries.
func (s *Store) ResealReceiver(ctx context.Context, r Receiver, sealed []byte, actor string) error {
	return s.changeBranch(ctx, r.Branch, func(t *Tx) error {
		tag, err := t.tx.Exec(ctx, `UPDATE receivers SET sealed = $3 WHERE id = $1 AND sealed = $2`, r.ID, r.Sealed, sealed)
		if err != nil {
			return err
		} else if tag.RowsAffected() == 0 {
			return errors.New("someone has just changed or removed the receiver: look at it, and try again")
		}
		return t.receiverChanged(ctx, Action{Branch: r.Branch, Actor: actor, Action: "change_receiver", Subject: r.ID, Detail: r.Kind + " " + r.Name})
	})
}

// receiverChanged logs an action on a receiver, and withdraws the task about the token that it had.
func (t *Tx) receiverChanged(ctx context.Context, a Action) error {
	if _, err := t.tx.Exec(ctx, withdraw+`branch_id = $1 AND receiver_id = $2 AND reason = $3`, a.Branch, a.Subject, ReasonTokenRefused); err != nil {
		return err
	}
	return t.Log(ctx, a)
}

// Receivers returns a branch's receivers, by name.
func (s *Store) Receivers(ctx context.Context, branchID string) ([]Receiver, error) {
	rows, _ := s.pool.Query(ctx, selectReceivers+`branch_id = $1 AND sealed IS NOT NULL ORDER BY name COLLATE "C"`, cleanText(branchID)) // the rows hold the error
	receivers, err := pgx.CollectRows(rows, pgx.RowToStructByPos[Receiver])
	if err == nil && len(receivers) == 0 {
		_, err = s.Branch(ctx, branchID)
	}
	return receivers, err
}

// Receiver returns a receiver, even one that was removed.
func (s *Store) Receiver(ctx context.Context, id string) (Receiver, error) {
	rows, _ := s.pool.Query(ctx, selectReceivers+`id = $1`, id) // the rows hold the error
	r, err := pgx.CollectOneRow(rows, pgx.RowToStructByPos[Receiver])
	if errors.Is(err, pgx.ErrNoRows) {
		err = ErrNoReceiver
	}
	return r, err
}
