package store

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/jackc/pgx/v5"

	"voiced/menu"
)

// Task is something that a person must act on.
type Task struct {
	ID int64
	// Key names the cause. A second task with the same one is not raised.
	Key    string
	Branch string
	Kind   TaskKind
	// Reason is one of the Reason constants, or for a transfer an order.HandoffReason.
	Reason string
	Detail string

	OrderID  string
	Revision int
	CallID   string
	// ReceiverID and DeliveryKey name a delivery that is stuck.
	ReceiverID, DeliveryKey string
	// Digest and Rules are what an approval binds.
	Digest, Rules string
	// DueAt is when an approval's caller is to hear. Past it, the task is Escalated.
	DueAt time.Time

	// The rest is filled in by reading.
	RaisedAt  time.Time
	Escalated bool
	State     TaskState
	// TakenBy is who has the task, or who resolved it.
	TakenBy string
	// Number, Total and Currency are the order's, if there is one.
	Number   int
	Total    menu.Money
	Currency menu.Currency
	Receiver string
	// Name, Phone and a message's Words are empty once they have been erased.
	Name, Phone, Words string
}

// TaskKind says what a Task asks for.
type TaskKind string

// The kinds.
const (
	TaskApproval TaskKind = "approval"
	// TaskDeadLetter is a ticket that a receiver does not have, and TaskCheck one that it may have.
	TaskDeadLetter TaskKind = "dead_letter"
	TaskCheck      TaskKind = "needs_checking"
	TaskTellCaller TaskKind = "tell_caller"
	TaskTransfer   TaskKind = "transfer"
	TaskMessage    TaskKind = "message"
	// TaskDropped is a call that ended at the read-back.
	TaskDropped TaskKind = "dropped_cart"
	// TaskUncertain is a caller who was told that their order may have gone through.
	TaskUncertain TaskKind = "uncertain_commit"
)

// What a caller is to be told.
const (
	ReasonApproved  = "approved"
	ReasonRejected  = "rejected"
	ReasonUndecided = "undecided"
	ReasonRefused   = "refused"
	ReasonCancelled = "cancelled"
)

// How an uncertain commit turned out.
const (
	ReasonCommitted    = "committed"
	ReasonNotCommitted = "not_committed"
)

// What a stuck delivery is.
const (
	ReasonTicket = "ticket"
	ReasonChange = "change"
	ReasonVoid   = "void"
)

// TaskState is where a Task stands.
type TaskState string

// The states.
const (
	TaskOpen     TaskState = "open"
	TaskTaken    TaskState = "taken"
	TaskResolved TaskState = "resolved"
	// TaskWithdrawn lost its cause before anyone resolved it.
	TaskWithdrawn TaskState = "withdrawn"
)

// The errors of acting on a task.
var (
	ErrNoTask     = errors.New("no such task")
	ErrTaskClosed = errors.New("the task is closed")
	ErrTaskTaken  = errors.New("someone else has the task")
)

// Waiting reports whether the task still needs a person.
func (t Task) Waiting() bool { return t.State == TaskOpen || t.State == TaskTaken }

// Free says why the task is not actor's to act on, if it is not.
func (t Task) Free(actor string) error {
	switch {
	case !t.Waiting():
		return fmt.Errorf("%w: it was %s", ErrTaskClosed, t.State)
	case t.TakenBy != "" && t.TakenBy != actor:
		return fmt.Errorf("%w: %s", ErrTaskTaken, t.TakenBy)
	}
	return nil
}

// Action is the log entry for doing something to the task.
func (t Task) Action(actor, action string) Action {
	return Action{Branch: t.Branch, Actor: actor, Action: action, Subject: "task " + strconv.FormatInt(t.ID, 10)}
}

// Raise adds a task, unless there has been one with its Key.
func (t *Tx) Raise(ctx context.Context, task Task) error {
	var due *time.Time
	if !task.DueAt.IsZero() {
		due = &task.DueAt
	}
	_, err := t.tx.Exec(ctx, `
		INSERT INTO tasks (key, branch_id, kind, reason, detail, order_id, revision, call_id, receiver_id, delivery_key, digest, rules, due_at, escalated)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14) ON CONFLICT (key) DO NOTHING`,
		task.Key, task.Branch, task.Kind, task.Reason, cleanText(task.Detail), task.OrderID, task.Revision, task.CallID,
		task.ReceiverID, task.DeliveryKey, task.Digest, task.Rules, due, task.Escalated)
	return err
}

const withdraw = `UPDATE tasks SET state = 'withdrawn', closed_at = now() WHERE state IN ('open', 'taken') AND `

// Withdraw closes an order's waiting tasks of some kinds.
func (t *Tx) Withdraw(_ context.Context, orderID string, kinds ...TaskKind) error {
	t.tx.later(withdraw+`order_id = $1 AND kind = ANY($2)`, orderID, kinds)
	return nil
}

// Resolve closes a task that LockTask returned.
func (t *Tx) Resolve(ctx context.Context, id int64, actor string) error {
	_, err := t.tx.Exec(ctx, `UPDATE tasks SET state = 'resolved', taken_by = $2, closed_at = now() WHERE id = $1`, id, actor)
	return err
}

// Escalate marks a task as overdue, and opens it to everyone again.
func (t *Tx) Escalate(ctx context.Context, id int64) error {
	_, err := t.tx.Exec(ctx, `UPDATE tasks SET escalated = true, state = 'open', taken_by = '' WHERE id = $1`, id)
	return err
}

// TakeTask gives a task to actor, if it is with from: nobody, when from is empty.
func (s *Store) TakeTask(ctx context.Context, branchID string, id int64, actor, from string) error {
	return s.Transact(ctx, func(t *Tx) error {
		task, err := t.LockTask(ctx, branchID, id)
		if err != nil || task.State == TaskTaken && task.TakenBy == actor {
			return err
		}
		if err := task.Free(from); err != nil {
			return err
		}
		if err := t.Log(ctx, task.Action(actor, "take")); err != nil {
			return err
		}
		_, err = t.tx.Exec(ctx, `UPDATE tasks SET state = 'taken', taken_by = $2 WHERE id = $1`, id, actor)
		return err
	})
}

// LockTask returns one of a branch's tasks, having locked its order and then itself.
func (t *Tx) LockTask(ctx context.Context, branchID string, id int64) (Task, error) {
	var orderID string
	err := t.tx.QueryRow(ctx, `SELECT order_id FROM tasks WHERE branch_id = $1 AND id = $2`, cleanText(branchID), id).Scan(&orderID)
	if errors.Is(err, pgx.ErrNoRows) {
		return Task{}, fmt.Errorf("%w: %d", ErrNoTask, id)
	} else if err != nil {
		return Task{}, err
	}
	if err := t.LockOrder(ctx, orderID); err != nil {
		return Task{}, err
	}
	found, err := readTasks(ctx, t.tx, `t.id = $1 FOR UPDATE OF t`, id)
	if err != nil {
		return Task{}, err
	}
	return found[0], nil // tasks are never deleted
}

// Approval returns the approval that an order waits for, or ErrNoTask.
func (t *Tx) Approval(ctx context.Context, orderID string) (Task, error) {
	found, err := readTasks(ctx, t.tx, `t.order_id = $1 AND t.kind = $2 AND t.state IN ('open', 'taken')`, orderID, TaskApproval)
	if err != nil {
		return Task{}, err
	} else if len(found) == 0 {
		return Task{}, ErrNoTask
	}
	return found[0], nil
}

// Tasks returns a branch's waiting tasks, newest first, up to MaxOpen.
func (s *Store) Tasks(ctx context.Context, branchID string) ([]Task, error) {
	tasks, err := readTasks(ctx, s.pool, `t.branch_id = $1 AND t.state IN ('open', 'taken') ORDER BY t.id DESC LIMIT $2`, cleanText(branchID), MaxOpen)
	if err == nil && len(tasks) == 0 {
		_, err = s.Branch(ctx, branchID)
	}
	return tasks, err
}

// WatchTasks is WatchOrders for a branch's tasks.
func (s *Store) WatchTasks(branchID string) (changed <-chan struct{}, stop func()) {
	return s.watchBranch(tasksChannel, branchID)
}

func readTasks(ctx context.Context, q querier, where string, args ...any) ([]Task, error) {
	rows, _ := q.Query(ctx, `
		SELECT t.id, t.key, t.branch_id, t.kind, t.reason, t.detail, t.order_id, t.revision, t.call_id, t.receiver_id, t.delivery_key,
			t.digest, t.rules, t.due_at, t.raised_at, t.escalated, t.state, t.taken_by,
			coalesce(o.number, 0), coalesce(r.total, 0), coalesce(r.currency, ''),
			coalesce((SELECT name FROM receivers WHERE id = t.receiver_id), ''),
			coalesce((SELECT text FROM private_texts WHERE ref = coalesce(r.name_ref, n.name_ref)), ''),
			coalesce((SELECT text FROM private_texts WHERE ref = coalesce(r.phone_ref, n.phone_ref)), ''),
			coalesce((SELECT text FROM private_texts WHERE ref = t.words_ref), '')
		FROM tasks t
		LEFT JOIN orders o ON o.id = t.order_id AND o.branch_id = t.branch_id
		LEFT JOIN order_revisions r ON r.order_id = o.id AND r.revision = o.revision
		LEFT JOIN call_notes n ON n.call_id = t.call_id
		WHERE `+where, args...) // the rows hold the error
	return pgx.CollectRows(rows, func(row pgx.CollectableRow) (Task, error) {
		var t Task
		var due *time.Time
		err := row.Scan(&t.ID, &t.Key, &t.Branch, &t.Kind, &t.Reason, &t.Detail, &t.OrderID, &t.Revision, &t.CallID, &t.ReceiverID, &t.DeliveryKey,
			&t.Digest, &t.Rules, &due, &t.RaisedAt, &t.Escalated, &t.State, &t.TakenBy,
			&t.Number, &t.Total, &t.Currency, &t.Receiver, &t.Name, &t.Phone, &t.Words)
		if t.RaisedAt = t.RaisedAt.UTC(); due != nil {
			t.DueAt = due.UTC()
		}
		return t, err
	})
}
