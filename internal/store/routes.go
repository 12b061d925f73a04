package store

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/jackc/pgx/v5"

	"voiced/internal/branch"
	"voiced/internal/dispatch"
	"voiced/kitchen/delivery"
)

// Route is a dispatch.Route that was loaded, and so can be saved.
type Route struct {
	dispatch.Route
	stored []dispatch.Parcel
}

// Loaded returns a route as it was read from a book other than the store.
func Loaded(r dispatch.Route) *Route { return &Route{r, slices.Clone(r.Parcels)} }

const parcelColumns = `key, revision, void, state, type, at, since, due, attempts, spent, doubt, reached, detail`

// Routes returns a route for each receiver of an order's branch, and for each
// removed one that has parcels of it. Text messages go another way. To change them it needs the order's lock.
func (t *Tx) Routes(ctx context.Context, o OrderState) ([]*Route, error) {
	var routes []*Route
	var batch pgx.Batch
	batch.Queue(`
		SELECT id, deduplicates, cancel_on_refusal, max_attempts, deadline_minutes FROM receivers
		WHERE id IN (SELECT id FROM receivers WHERE branch_id = $1 AND sealed IS NOT NULL AND kind <> $3
			UNION SELECT receiver_id FROM deliveries WHERE order_id = $2)
		ORDER BY id`, o.Branch, o.ID, KindSMS,
	).Query(func(rows pgx.Rows) (err error) {
		routes, err = pgx.CollectRows(rows, func(row pgx.CollectableRow) (*Route, error) {
			r := &Route{Route: dispatch.Route{OrderID: o.ID, Started: o.Status != StatusNew}}
			var minutes int
			err := row.Scan(&r.ReceiverID, &r.Policy.Deduplicates, &r.Policy.CancelOnRefusal, &r.Policy.MaxAttempts, &minutes)
			r.Policy.Deadline = time.Duration(minutes) * time.Minute
			return r, err
		})
		return err
	})
	batch.Queue(`SELECT receiver_id, `+parcelColumns+` FROM deliveries WHERE order_id = $1 ORDER BY void, revision`, o.ID).Query(func(rows pgx.Rows) error {
		var id string
		var p dispatch.Parcel
		scans := []any{&id, &p.Key, &p.Revision, &p.Void, &p.State, &p.Type, &p.At, &p.Since, &p.Due, &p.Attempts, &p.Spent, &p.Doubt, &p.Reached, &p.Detail}
		_, err := pgx.ForEachRow(rows, scans, func() error {
			for _, r := range routes {
				if r.ReceiverID == id {
					r.Parcels, r.stored = append(r.Parcels, p), append(r.stored, p)
				}
			}
			return nil
		})
		return err
	})
	err := t.tx.SendBatch(ctx, &batch).Close()
	return routes, err
}

// Changed reports whether the route differs from what is stored.
func (r *Route) Changed() bool { return !slices.Equal(r.Parcels, r.stored) }

// SaveRoute stores and logs the parcels that changed, and raises and withdraws
// their tasks. An effect that cancels the order is left to the caller.
func (t *Tx) SaveRoute(ctx context.Context, o OrderState, r *Route) error {
	var batch pgx.Batch
	for _, p := range r.Parcels {
		if slices.Contains(r.stored, p) {
			continue
		}
		batch.Queue(`
			WITH saved AS (
				INSERT INTO deliveries (order_id, receiver_id, `+parcelColumns+`) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, left($15, 300))
				ON CONFLICT (key) DO UPDATE SET state = $6, type = $7, at = $8, since = $9, due = $10, attempts = $11, spent = $12, doubt = $13, reached = $14, detail = excluded.detail
				RETURNING *)
			INSERT INTO delivery_events (order_id, receiver_id, `+parcelColumns+`) SELECT order_id, receiver_id, `+parcelColumns+` FROM saved`,
			r.OrderID, r.ReceiverID, p.Key, p.Revision, p.Void, p.State, p.Type, p.At, p.Since, p.Due, p.Attempts, p.Spent, p.Doubt, p.Reached, cleanText(p.Detail))
	}
	if batch.Len() == 0 {
		return nil
	}
	if err := t.tx.SendBatch(ctx, &batch).Close(); err != nil {
		return err
	}
	r.stored = slices.Clone(r.Parcels)
	for _, e := range r.Effects {
		var err error
		switch e.Kind {
		case dispatch.Alert:
			err = t.Raise(ctx, StuckTask(o, r.ReceiverID, e.Parcel))
		case dispatch.Clear:
			_, err = t.tx.Exec(ctx, withdraw+`order_id = $1 AND delivery_key = $2`, o.ID, e.Parcel.Key)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// StuckTask is the task that a dispatch.Alert raises.
func StuckTask(o OrderState, receiverID string, p dispatch.Parcel) Task {
	task := Task{
		Key: fmt.Sprintf("delivery/%s/%d", p.Key, p.Since.UnixMicro()), Branch: o.Branch, Kind: TaskDeadLetter, Reason: ReasonTicket, Detail: p.Detail,
		OrderID: o.ID, Revision: p.Revision, CallID: o.CallID, ReceiverID: receiverID, DeliveryKey: p.Key,
	}
	if p.State == dispatch.Unsure {
		task.Kind = TaskCheck
	}
	if p.Void {
		task.Reason = ReasonVoid
	} else if p.Type == delivery.Revised {
		task.Reason = ReasonChange
	}
	return task
}

// Contents returns an order at a revision, as a receiver gets it.
func (t *Tx) Contents(ctx context.Context, o OrderState, revision int) (delivery.Order, error) {
	found, err := queryOrders(ctx, t.tx, `
		SELECT position, id, call_id, number, $3::integer AS revision, version, status, placed_at, ready_at, journey, upcoming, sent_at
		FROM orders WHERE branch_id = $1 AND id = $2`,
		"ASC", o.Branch, o.ID, revision)
	if err != nil {
		return delivery.Order{}, err
	} else if len(found) == 0 {
		return delivery.Order{}, ErrNoOrder
	}
	b, err := t.Snapshot(ctx, o.Branch)
	return found[0].ForReceiver(b.Branch), err
}

// ForReceiver returns the order as a receiver gets it.
func (o Order) ForReceiver(b branch.Branch) delivery.Order {
	format := o.Currency.Format
	sent := delivery.Order{
		ID: o.ID, Branch: b.ID, Number: o.Number, Revision: o.Revision, Lines: o.Lines, Ticket: o.Ticket,
		Total: format(o.Total), Currency: string(o.Currency), Name: o.Name, Phone: o.Phone, Allergies: append([]string{}, o.Allergies...),
		PlacedAt: b.Local(o.PlacedAt), ReadyAt: b.Local(o.ReadyAt),
		BranchName: b.Name, MenuVersion: o.MenuVersion, Delivery: o.Delivery, Address: o.Address, Note: o.Note,
	}
	if o.Delivery {
		sent.LeaveAt = sent.ReadyAt.Add(-o.Journey)
	}
	if !o.WantedAt.IsZero() {
		sent.WantedAt = b.Local(o.WantedAt)
	}
	for _, c := range o.Charges {
		sent.Charges = append(sent.Charges, delivery.Charge{Kind: c.Kind, Name: c.Name, Amount: format(c.Amount)})
	}
	if o.Paid > 0 {
		sent.Paid, sent.Balance = format(o.Paid), format(o.Balance())
	}
	return sent
}

// PendingOrder returns an order that waits for approval, which Order does not.
func (s *Store) PendingOrder(ctx context.Context, branchID, orderID string) (Order, error) {
	found, err := queryOrders(ctx, s.pool, `SELECT * FROM orders WHERE branch_id = $1 AND id = $2 AND status = 'pending'`, "ASC", branchID, cleanText(orderID))
	if err != nil {
		return Order{}, err
	} else if len(found) == 0 {
		return Order{}, ErrNoOrder
	}
	return found[0], nil
}
