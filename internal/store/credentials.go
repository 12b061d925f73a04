package store

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/jackc/pgx/v5"
)

// Credential is a browser's session, a paired tablet or an API token.
type Credential struct {
	ID, Kind    string
	Hash        []byte
	Actor, Name string
	// Branch and Role are empty for a session, which has its person's roles.
	Branch, Role      string
	ReadOnly          bool
	Areas             []string
	MadeAt            time.Time
	UsedAt, ExpiresAt *time.Time
}

// Holder is a credential in force, with its person's name and roles if it has a person.
type Holder struct {
	Credential
	Person string
	Roles  map[string]string
}

// MaxPerBranch is the most people, tablets, tokens or unused passes, of each, that a branch can have.
const MaxPerBranch = 200

const maxSessions = 20

// The errors of credentials, passes and people.
var (
	ErrNoCredential = errors.New("no such session, tablet or token")
	ErrTooMany      = fmt.Errorf("a branch can have at most %d of these: remove one first", MaxPerBranch)
)

const (
	credentialColumns = ` c.id, c.kind, c.hash, c.actor, c.name, c.branch_id, c.role, c.read_only, c.areas, c.made_at, c.used_at, c.expires_at `
	inForce           = ` c.hash IS NOT NULL AND (c.expires_at IS NULL OR c.expires_at > now()) `
)

// Holder finds a credential by its secret's hash.
func (s *Store) Holder(ctx context.Context, hash []byte) (Holder, error) {
	rows, _ := s.pool.Query(ctx, `
		SELECT`+credentialColumns+`, coalesce((SELECT name FROM people WHERE id = c.actor), ''),
			(SELECT json_object_agg(branch_id, role) FROM roles WHERE actor = c.actor)
		FROM credentials c WHERE c.hash = $1 AND`+inForce, hash) // the rows hold the error
	return one[Holder](rows, ErrNoCredential)
}

func one[T any](rows pgx.Rows, missing error) (T, error) {
	found, err := pgx.CollectOneRow(rows, pgx.RowToStructByPos[T])
	if errors.Is(err, pgx.ErrNoRows) {
		err = missing
	}
	return found, err
}

// TouchCredential notes a use, and sets when the credential ends.
func (s *Store) TouchCredential(ctx context.Context, id string, expiresAt *time.Time) error {
	_, err := s.pool.Exec(ctx, `UPDATE credentials SET used_at = now(), expires_at = $2 WHERE id = $1`, id, expiresAt)
	return err
}

// AddCredential stores a credential. A session past its actor's limit pushes out the one used longest ago.
func (t *Tx) AddCredential(ctx context.Context, c Credential) error {
	if c.Branch == "" {
		if _, err := t.tx.Exec(ctx, `
			DELETE FROM credentials WHERE id IN (SELECT id FROM credentials WHERE actor = $1 ORDER BY coalesce(used_at, made_at) DESC OFFSET $2)`,
			c.Actor, maxSessions-1); err != nil {
			return err
		}
	} else if err := t.roomIn(ctx, c.Branch, `credentials c WHERE branch_id = $1 AND kind = $2 AND`+inForce, c.Kind); err != nil {
		return err
	}
	_, err := t.tx.Exec(ctx, `
		INSERT INTO credentials (id, kind, hash, actor, name, branch_id, role, read_only, areas, expires_at)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, coalesce($9::text[], '{}'), $10)`,
		c.ID, c.Kind, c.Hash, c.Actor, cleanText(c.Name), c.Branch, c.Role, c.ReadOnly, c.Areas, c.ExpiresAt)
	return err
}

// roomIn takes the branch's lock, and refuses if rows, in which $1 is the branch, are at the limit.
func (t *Tx) roomIn(ctx context.Context, branchID, rows string, args ...any) error {
	if err := t.LockBranch(ctx, branchID); err != nil {
		return err
	}
	var count int
	err := t.tx.QueryRow(ctx, `SELECT count(*) FROM `+rows, append([]any{branchID}, args...)...).Scan(&count)
	if count >= MaxPerBranch {
		return ErrTooMany
	}
	return err
}

// Credentials returns a branch's tablets or tokens, oldest first.
func (s *Store) Credentials(ctx context.Context, branchID, kind string) ([]Credential, error) {
	return s.credentials(ctx, `c.branch_id = $1 AND c.kind = $2`, branchID, kind)
}

// Sessions returns a person's sessions, oldest first.
func (s *Store) Sessions(ctx context.Context, actor string) ([]Credential, error) {
	return s.credentials(ctx, `c.actor = $1 AND c.branch_id = ''`, actor)
}

func (s *Store) credentials(ctx context.Context, where string, args ...any) ([]Credential, error) {
	rows, _ := s.pool.Query(ctx, `SELECT`+credentialColumns+`FROM credentials c WHERE `+where+` AND`+inForce+`ORDER BY c.made_at`, args...) // the rows hold the error
	return pgx.CollectRows(rows, pgx.RowToStructByPos[Credential])
}

// Revoke ends one of a branch's tablets or tokens.
func (s *Store) Revoke(ctx context.Context, branchID, kind, id string) error {
	return s.revoke(ctx, `branch_id = $1 AND kind = $2 AND id = $3`, branchID, kind, cleanText(id))
}

// EndSession ends one of an actor's own credentials.
func (s *Store) EndSession(ctx context.Context, actor, id string) error {
	return s.revoke(ctx, `actor = $1 AND id = $2`, actor, cleanText(id))
}

func (s *Store) revoke(ctx context.Context, where string, args ...any) error {
	tag, err := s.pool.Exec(ctx, `UPDATE credentials SET hash = NULL WHERE hash IS NOT NULL AND `+where, args...)
	if err == nil && tag.RowsAffected() == 0 {
		return ErrNoCredential
	}
	return err
}

// WatchAccess signals after any node revokes a credential of an actor's or changes a role of theirs, and when it may have missed that.
func (s *Store) WatchAccess(actor string) (changed <-chan struct{}, stop func()) {
	return s.watchBranch(accessChannel, actor)
}

// ActorNames gives the name of each person, tablet, token and receiver among ids. Any other id is its own name.
func (s *Store) ActorNames(ctx context.Context, ids []string) (map[string]string, error) {
	var names map[string]string
	err := s.pool.QueryRow(ctx, `
		SELECT coalesce(json_object_agg(given, coalesce(p.name, c.name, r.name, given)), '{}')
		FROM unnest($1::text[]) given
		LEFT JOIN people p ON p.id = given LEFT JOIN credentials c ON c.id = given LEFT JOIN receivers r ON r.id = given`, ids).Scan(&names)
	return names, err
}

// CountAttempt counts one more attempt under a key, and returns how many there have been in its window.
func (s *Store) CountAttempt(ctx context.Context, key []byte, window time.Duration) (count int, err error) {
	err = s.pool.QueryRow(ctx, `
		INSERT INTO attempts AS a (key, count, until) VALUES ($1, 1, now() + $2::interval)
		ON CONFLICT (key) DO UPDATE SET
			count = CASE WHEN a.until > now() THEN a.count + 1 ELSE 1 END,
			until = CASE WHEN a.until > now() THEN a.until ELSE excluded.until END
		RETURNING count`, key, window).Scan(&count)
	return count, err
}

// ForgetAttempts starts the count under each key again.
func (t *Tx) ForgetAttempts(ctx context.Context, keys ...[]byte) error {
	_, err := t.tx.Exec(ctx, `DELETE FROM attempts WHERE key = ANY ($1)`, keys)
	return err
}

// DropExpiredAccess deletes the sessions, passes and counts of attempts whose time is up.
func (s *Store) DropExpiredAccess(ctx context.Context) error {
	_, err := s.pool.Exec(ctx, `
		DELETE FROM credentials c WHERE branch_id = '' AND NOT (`+inForce+`);
		DELETE FROM passes WHERE expires_at <= now();
		DELETE FROM attempts WHERE until <= now()`)
	return err
}
