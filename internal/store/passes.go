package store

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"
)

// Pass is a secret that works once.
type Pass struct {
	ID                 string
	Kind               PassKind
	Hash               []byte
	Branch, Role, Name string
	// Person is whose password a reset is for.
	Person, MadeBy string
	ExpiresAt      time.Time
}

// PassKind is what a pass is good for.
type PassKind string

// The kinds of pass.
const (
	Invitation PassKind = "invitation"
	Reset      PassKind = "reset"
	Pairing    PassKind = "pairing"
)

// ErrNoPass is for a pass that never was, was used, was withdrawn or has expired.
var ErrNoPass = errors.New("no such link or code")

const passColumns = ` id, kind, hash, branch_id, role, name, person, made_by, expires_at `

// AddPass stores a pass. A reset replaces its person's earlier ones.
func (t *Tx) AddPass(ctx context.Context, p Pass) error {
	var err error
	if p.Kind == Reset {
		err = t.dropResets(ctx, p.Person)
	} else {
		err = t.roomIn(ctx, p.Branch, `passes WHERE branch_id = $1 AND kind = $2 AND expires_at > now()`, p.Kind)
	}
	if err != nil {
		return err
	}
	_, err = t.tx.Exec(ctx, `INSERT INTO passes (`+passColumns+`) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)`,
		p.ID, p.Kind, p.Hash, p.Branch, p.Role, cleanText(p.Name), p.Person, p.MadeBy, p.ExpiresAt)
	return err
}

func (t *Tx) dropResets(ctx context.Context, personID string) error {
	_, err := t.tx.Exec(ctx, `DELETE FROM passes WHERE person = $1`, personID)
	return err
}

// Pass looks a pass up, and leaves it unused.
func (s *Store) Pass(ctx context.Context, kind PassKind, hash []byte) (Pass, error) {
	rows, _ := s.pool.Query(ctx, `SELECT`+passColumns+`FROM passes WHERE kind = $1 AND hash = $2 AND expires_at > now()`, kind, hash) // the rows hold the error
	return one[Pass](rows, ErrNoPass)
}

// UsePass uses a pass up. Of two who try at once, one gets ErrNoPass.
func (t *Tx) UsePass(ctx context.Context, kind PassKind, hash []byte) (Pass, error) {
	rows, _ := t.tx.Query(ctx, `DELETE FROM passes WHERE kind = $1 AND hash = $2 AND expires_at > now() RETURNING`+passColumns, kind, hash) // the rows hold the error
	return one[Pass](rows, ErrNoPass)
}

// Invitations returns a branch's unused invitations, oldest first.
func (s *Store) Invitations(ctx context.Context, branchID string) ([]Pass, error) {
	rows, _ := s.pool.Query(ctx, `
		SELECT`+passColumns+`FROM passes WHERE branch_id = $1 AND kind = $2 AND expires_at > now() ORDER BY expires_at`, branchID, Invitation) // the rows hold the error
	return pgx.CollectRows(rows, pgx.RowToStructByPos[Pass])
}

// Withdraw deletes one of a branch's invitations.
func (s *Store) Withdraw(ctx context.Context, branchID, id string) error {
	tag, err := s.pool.Exec(ctx, `DELETE FROM passes WHERE branch_id = $1 AND kind = $2 AND id = $3`, branchID, Invitation, cleanText(id))
	if err == nil && tag.RowsAffected() == 0 {
		return ErrNoPass
	}
	return err
}
