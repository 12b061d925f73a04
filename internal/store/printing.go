package store

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5"
)

// RelayPatience is how long after its last check-in a print relay counts as running.
const RelayPatience = 40 * time.Second

// Relay is what a print relay last said of itself.
type Relay struct {
	ReceiverID string
	// Seen is true if it has ever checked in, and Running if it has within RelayPatience.
	Seen, Running bool
	// Fault is what was wrong with its printer. Ready is true if it is running and can print all the same.
	Fault string
	Ready bool
}

const selectRelays = `
	SELECT receiver_id, seen_at IS NOT NULL, running, fault, running AND ready
	FROM print_relays p JOIN receivers r ON r.id = p.receiver_id AND r.sealed IS NOT NULL,
		LATERAL (SELECT coalesce(seen_at > now() - $2::interval, false) AS running) l
	WHERE `

// Relays returns a branch's print relays.
func (s *Store) Relays(ctx context.Context, branchID string) ([]Relay, error) {
	rows, _ := s.pool.Query(ctx, selectRelays+`r.branch_id = $1`, cleanText(branchID), RelayPatience) // the rows hold the error
	return pgx.CollectRows(rows, pgx.RowToStructByPos[Relay])
}

// Relay returns the relay whose token has a digest, or ErrNoReceiver.
func (s *Store) Relay(ctx context.Context, digest string) (Relay, error) {
	rows, _ := s.pool.Query(ctx, selectRelays+`digest = $1`, digest, RelayPatience) // the rows hold the error
	r, err := pgx.CollectOneRow(rows, pgx.RowToStructByPos[Relay])
	if errors.Is(err, pgx.ErrNoRows) {
		err = ErrNoReceiver
	}
	return r, err
}

// addRelay gives a token to a new receiver. It may be that of one that was removed.
func (t *Tx) addRelay(ctx context.Context, digest, receiverID string) error {
	tag, err := t.tx.Exec(ctx, `
		INSERT INTO print_relays AS p (digest, receiver_id) VALUES ($1, $2)
		ON CONFLICT (digest) DO UPDATE SET receiver_id = $2 WHERE (SELECT sealed IS NULL FROM receivers WHERE id = p.receiver_id)`, digest, receiverID)
	if err == nil && tag.RowsAffected() == 0 {
		return errors.New("another print relay has that token: leave it out, and one is made")
	}
	return err
}

// CheckInRelay records that a relay is running. It also clears away the jobs that a dead node left.
func (s *Store) CheckInRelay(ctx context.Context, digest, fault string, ready bool) error {
	_, err := s.pool.Exec(ctx, `
		WITH left_over AS (DELETE FROM print_jobs WHERE expires_at < now() - interval '1 minute')
		UPDATE print_relays SET seen_at = now(), fault = $2, ready = $3 WHERE digest = $1`, digest, fault, ready)
	return err
}

// WatchPrints signals after any node queues or reports on one of a relay's jobs. Watch first, then read.
func (s *Store) WatchPrints(digest string) (changed <-chan struct{}, stop func()) {
	return s.watchBranch(printsChannel, digest)
}

// PrintJob is one try at printing a ticket.
type PrintJob struct {
	ID     string
	Sealed []byte
	// Left is how long its sender will still wait.
	Left time.Duration
}

// QueuePrint offers a job to a relay.
func (s *Store) QueuePrint(ctx context.Context, digest string, job PrintJob) error {
	_, err := s.pool.Exec(ctx, `INSERT INTO print_jobs (id, digest, sealed, expires_at) VALUES ($1, $2, $3, now() + $4::interval)`, job.ID, digest, job.Sealed, job.Left)
	return err
}

// PrintWaiting reports whether a relay has a job to take.
func (s *Store) PrintWaiting(ctx context.Context, digest string) (waiting bool, err error) {
	err = s.pool.QueryRow(ctx, `SELECT EXISTS (SELECT FROM print_jobs WHERE digest = $1 AND sealed IS NOT NULL AND expires_at > now())`, digest).Scan(&waiting)
	return waiting, err
}

// TakePrint hands out a relay's oldest job, once. With none, the job has no ID.
func (s *Store) TakePrint(ctx context.Context, digest string) (job PrintJob, err error) {
	err = s.pool.QueryRow(ctx, `
		UPDATE print_jobs j SET sealed = NULL FROM (
			SELECT id, sealed FROM print_jobs WHERE digest = $1 AND sealed IS NOT NULL AND expires_at > now()
			ORDER BY queued_at LIMIT 1 FOR UPDATE SKIP LOCKED) oldest
		WHERE j.id = oldest.id RETURNING j.id, oldest.sealed, j.expires_at - now()`, digest).Scan(&job.ID, &job.Sealed, &job.Left)
	if errors.Is(err, pgx.ErrNoRows) {
		err = nil
	}
	return job, err
}

// ReportPrint records how a job that was taken ended. The first report stands.
func (s *Store) ReportPrint(ctx context.Context, digest, id, outcome, fault string) error {
	_, err := s.pool.Exec(ctx, `UPDATE print_jobs SET outcome = $3, fault = $4 WHERE digest = $1 AND id = $2 AND sealed IS NULL AND outcome = ''`,
		digest, cleanText(id), outcome, fault)
	return err
}

// PrintReport returns what was reported of a job, which is empty until then.
func (s *Store) PrintReport(ctx context.Context, id string) (outcome, fault string, err error) {
	err = s.pool.QueryRow(ctx, `SELECT outcome, fault FROM print_jobs WHERE id = $1`, id).Scan(&outcome, &fault)
	return outcome, fault, err
}

// WithdrawPrint deletes a job unless it has been taken, and reports whether it did. If so, it never prints.
func (s *Store) WithdrawPrint(ctx context.Context, id string) (bool, error) {
	tag, err := s.pool.Exec(ctx, `DELETE FROM print_jobs WHERE id = $1 AND sealed IS NOT NULL`, id)
	return tag.RowsAffected() == 1, err
}

// ForgetPrint deletes a job.
func (s *Store) ForgetPrint(ctx context.Context, id string) error {
	_, err := s.pool.Exec(ctx, `DELETE FROM print_jobs WHERE id = $1`, id)
	return err
}
