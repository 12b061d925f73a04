package store

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"
)

// TimerAlert texts managers about an order that nobody has seen or, with no
// order, about the task whose id is its Part. The schema sets it.
const TimerAlert TimerKind = "alert"

// Unattended is a ticket that nobody has seen and no receiver has, or a task that nobody has taken.
type Unattended struct {
	// Subject is the order's id, or the task's.
	Subject string
	Since   time.Time
	// Number is a ticket's. Task is empty for a ticket.
	Number int
	Task   TaskKind
}

// unattended leaves out what managers have been told of.
// The clock's own changes are no sign of a person.
const unattended = `
	SELECT subject, since, number, task FROM (
		SELECT branch_id, id AS subject, sent_at AS since, number, '' AS task FROM orders o
		WHERE status IN ('new', 'preparing') AND NOT upcoming AND sent_at IS NOT NULL
			AND NOT EXISTS (SELECT FROM screens WHERE branch_id = o.branch_id AND touched_at > o.sent_at)
			AND NOT EXISTS (SELECT FROM deliveries WHERE order_id = o.id AND state IN ('accepted', 'handled'))
			AND NOT EXISTS (SELECT FROM order_events WHERE order_id = o.id AND at > o.sent_at AND actor NOT IN ('system', 'caller'))
		UNION ALL
		SELECT branch_id, id::text, raised_at, 0, kind FROM tasks WHERE state = 'open'
	) u WHERE NOT EXISTS (SELECT FROM alerted a WHERE a.branch_id = u.branch_id AND a.subject = u.subject) AND branch_id = $1
	ORDER BY since`

// Unattended returns what a branch's managers have not been texted about, oldest first, and when they last were.
func (t *Tx) Unattended(ctx context.Context, branchID string) (all []Unattended, lastAlert time.Time, err error) {
	rows, _ := t.tx.Query(ctx, unattended, branchID) // the rows hold the error
	if all, err = pgx.CollectRows(rows, pgx.RowToStructByPos[Unattended]); err != nil {
		return nil, time.Time{}, err
	}
	err = t.tx.QueryRow(ctx, `SELECT max(at) FROM alerted WHERE branch_id = $1`, branchID).Scan(optional(&lastAlert))
	return all, lastAlert, err
}

// AlertBranch returns the branch of an alert's timer, or "" if its subject is gone.
func (t *Tx) AlertBranch(ctx context.Context, timer Timer) (branchID string, err error) {
	err = t.tx.QueryRow(ctx, `
		SELECT coalesce((SELECT branch_id FROM orders WHERE id = $1), (SELECT branch_id FROM tasks WHERE id = nullif($2, '')::bigint), '')`,
		timer.OrderID, timer.Part).Scan(&branchID)
	return branchID, err
}

// MarkAlerted records that managers are being texted about some subjects.
func (t *Tx) MarkAlerted(ctx context.Context, branchID string, subjects []string, at time.Time) error {
	_, err := t.tx.Exec(ctx, `INSERT INTO alerted (branch_id, subject, at) SELECT $1, unnest($2::text[]), $3`, branchID, subjects, at)
	return err
}
