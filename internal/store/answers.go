package store

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"
)

// FirstAnswer is what is kept under a request's key.
type FirstAnswer struct {
	// Request is a hash of what was asked.
	Request []byte
	// Answer is nil while the request is being carried out.
	Answer []byte
}

// FirstAnswer looks up a key that has not expired.
func (s *Store) FirstAnswer(ctx context.Context, key Key) (first FirstAnswer, found bool, err error) {
	err = s.pool.QueryRow(ctx, `SELECT request, answer FROM first_answers WHERE key = $1 AND expires_at > now()`, key[:]).Scan(&first.Request, &first.Answer)
	if errors.Is(err, pgx.ErrNoRows) {
		return first, false, nil
	}
	return first, err == nil, err
}

// ClaimKey keeps first under a key that is new or has expired, and reports whether it was.
func (s *Store) ClaimKey(ctx context.Context, key Key, first FirstAnswer, life time.Duration) (bool, error) {
	tag, err := s.pool.Exec(ctx, `
		INSERT INTO first_answers AS held (key, request, answer, expires_at) VALUES ($1, coalesce($2::bytea, ''), $3, now() + $4::interval)
		ON CONFLICT (key) DO UPDATE SET request = excluded.request, answer = excluded.answer, expires_at = excluded.expires_at
		WHERE held.expires_at <= now()`, key[:], first.Request, first.Answer, life)
	return tag.RowsAffected() == 1, err
}

// SettleKey gives a claimed key its answer. With no life, it frees the key.
func (s *Store) SettleKey(ctx context.Context, key Key, first FirstAnswer, life time.Duration) error {
	_, err := s.pool.Exec(ctx, `
		UPDATE first_answers SET answer = $3, expires_at = now() + $4::interval
		WHERE key = $1 AND request = $2 AND answer IS NULL`, key[:], first.Request, first.Answer, life)
	return err
}

// DropExpiredAnswers deletes the answers whose time is up.
func (s *Store) DropExpiredAnswers(ctx context.Context) error {
	const batch = 5000
	for {
		tag, err := s.pool.Exec(ctx, `
			DELETE FROM first_answers WHERE key = ANY (ARRAY(
				SELECT key FROM first_answers WHERE expires_at <= now() LIMIT $1 FOR UPDATE SKIP LOCKED))`, batch)
		if err != nil || tag.RowsAffected() < batch {
			return err
		}
	}
}
