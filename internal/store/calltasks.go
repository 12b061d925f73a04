package store

import (
	"fmt"

	"github.com/jackc/pgx/v5"

	"voiced/order"
)

// queueTasks adds to a batch the tasks that a record raises or withdraws, and
// the notes that later ones will need. Like the append, it is safe to repeat.
func (l *CallLog) queueTasks(batch *pgx.Batch, r order.Record) {
	note := func(column string, value any) {
		batch.Queue(`UPDATE call_notes SET `+column+` = $2 WHERE call_id = $1 AND `+column+` <> $2`, l.callID, value)
	}
	key := func(n int) string { return fmt.Sprintf("call/%s/%d/%d", l.callID, r.Seq, n) }
	raise := func(n int, kind TaskKind, reason, wordsRef string) {
		batch.Queue(`
			INSERT INTO tasks (key, branch_id, call_id, kind, reason, words_ref, order_id)
			SELECT $1, $2, call_id, $4, $5, $6, order_id FROM call_notes WHERE call_id = $3 AND (reading_back OR NOT $7)
			ON CONFLICT (key) DO NOTHING`,
			key(n), l.branchID, l.callID, kind, reason, wordsRef, kind == TaskDropped)
	}
	drop := func(kind TaskKind) {
		batch.Queue(withdraw+`order_id = (SELECT order_id FROM call_notes WHERE call_id = $1) AND kind = $2`, l.callID, kind)
	}
	for n, e := range r.Events {
		switch e.Kind {
		case order.EventStarted:
			batch.Queue(`INSERT INTO call_notes (call_id, order_id, phone_ref) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING`, l.callID, e.OrderID, e.Words.Ref)
			if e.Earlier != nil {
				note("earlier_id", e.Earlier.OrderID)
			}
		case order.EventAdopted:
			batch.Queue(`UPDATE call_notes SET order_id = earlier_id WHERE call_id = $1`, l.callID)
			drop(TaskDropped)
		case order.EventNamed:
			note("name_ref", e.Words.Ref)
		case order.EventPhoned:
			note("phone_ref", e.Words.Ref)
		case order.EventAsked:
			note("reading_back", e.Question.Kind == order.AskConfirm || e.Question.Kind == order.AskSecond)
		case order.EventResumed:
			drop(TaskDropped)
		case order.EventHandedOff:
			if e.Reason != order.HandoffPaused { // in which every call is the staff's
				raise(n, TaskTransfer, string(e.Reason), "")
			}
			if e.Reason == order.HandoffTaken {
				batch.Queue(`UPDATE tasks SET state = 'taken', taken_by = $2 WHERE key = $1 AND state = 'open'`, key(n), r.Actor)
			}
		case order.EventMessage:
			raise(n, TaskMessage, "", e.Words.Ref)
		case order.EventEnded:
			if e.Ending == order.EndHangup || e.Ending == order.EndSilence {
				raise(n, TaskDropped, string(e.Ending), "")
			}
		}
	}
}
