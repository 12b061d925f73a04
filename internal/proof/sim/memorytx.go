package sim

import (
	"context"
	"errors"
	"slices"
	"time"

	"voiced/internal/dispatch"
	"voiced/internal/orderbook"
	"voiced/internal/store"
	"voiced/kitchen/delivery"
	"voiced/order"
)

// memoryTx needs no locks, as transactions run one at a time. The time and the jobs are the world's.
type memoryTx struct{ *memory }

func (memoryTx) Now() time.Time                           { return time.Time{} }
func (memoryTx) Wake(context.Context, store.Timer) error  { return nil }
func (memoryTx) LockOrder(context.Context, string) error  { return nil }
func (memoryTx) LockBranch(context.Context, string) error { return nil }
func (memoryTx) Log(context.Context, store.Action) error  { return nil }

// The simulated branch has no Square account, so it takes no payment.
func (memoryTx) PaymentStanding(context.Context, store.OrderState) (store.PaymentStanding, error) {
	return store.PaymentStanding{}, nil
}
func (memoryTx) AwaitPayment(context.Context, store.OrderState, time.Time, time.Time) error {
	return errors.ErrUnsupported
}
func (memoryTx) ReviewPayment(context.Context, string) error { return nil }

func (memoryTx) Append(ctx context.Context, log orderbook.Log, records ...order.Record) error {
	return log.Append(ctx, records...)
}

func (t memoryTx) Answer(_ context.Context, key store.Key) (store.Answer, bool, error) {
	for _, r := range t.revisions {
		if r.key == key {
			return store.Answer{Branch: r.Branch, Digest: r.Digest, Outcome: r.outcome}, true, nil
		}
	}
	return store.Answer{}, false, nil
}

func (t memoryTx) OrderState(_ context.Context, orderID string) (store.OrderState, error) {
	for _, o := range t.orders {
		if o.ID == orderID {
			return o, nil
		}
	}
	return store.OrderState{}, store.ErrNoOrder
}

// OpenNumbers is never needed, as the world's branch has no cap.
func (memoryTx) OpenNumbers(context.Context, string, string) (string, [][]string, error) {
	return "", nil, errors.ErrUnsupported
}

func (t memoryTx) NextNumber(context.Context, string, string) (int, error) {
	return len(t.orders) + 1, nil
}

func (t memoryTx) SaveOrder(_ context.Context, o store.OrderState, _ string, _ time.Time) error {
	t.orders = upsert(t.orders, o, func(other store.OrderState) bool { return other.ID == o.ID })
	return nil
}

func upsert[T any](all []T, row T, same func(T) bool) []T {
	if i := slices.IndexFunc(all, same); i >= 0 {
		all[i] = row
		return all
	}
	return append(all, row)
}

func (t memoryTx) SaveRevision(_ context.Context, key store.Key, p order.Placement, outcome order.Outcome) error {
	t.revisions = append(t.revisions, revision{p, key, outcome})
	return nil
}

func (t memoryTx) Stock(context.Context, string, time.Time) (all []store.Stock, _ error) {
	for entry, left := range t.stock {
		all = append(all, store.Stock{Entry: entry, Left: max(left, 0)})
	}
	return all, nil
}

func (t memoryTx) AddStock(_ context.Context, _ string, portions map[string]int) error {
	for entry, n := range portions {
		if left, limited := t.stock[entry]; limited && left != markedOut {
			t.stock[entry] += n
		}
	}
	return nil
}

func (t memoryTx) Routes(_ context.Context, o store.OrderState) (routes []*store.Route, _ error) {
	for _, r := range t.receivers {
		route := dispatch.Route{OrderID: o.ID, ReceiverID: r.ID, Started: o.Status != store.StatusNew, Policy: dispatch.Policy{
			Deduplicates: r.Deduplicates, CancelOnRefusal: r.CancelOnRefusal, MaxAttempts: r.MaxAttempts, Deadline: time.Duration(r.DeadlineMinutes) * time.Minute,
		}}
		if i := slices.IndexFunc(t.routes, sameRoute(route)); i >= 0 {
			route.Parcels = slices.Clone(t.routes[i].Parcels)
		}
		routes = append(routes, store.Loaded(route))
	}
	return routes, nil
}

func sameRoute(r dispatch.Route) func(dispatch.Route) bool {
	return func(other dispatch.Route) bool { return other.OrderID == r.OrderID && other.ReceiverID == r.ReceiverID }
}

func (t memoryTx) SaveRoute(ctx context.Context, o store.OrderState, r *store.Route) error {
	saved := dispatch.Route{OrderID: r.OrderID, ReceiverID: r.ReceiverID, Parcels: slices.Clone(r.Parcels)}
	for i, p := range saved.Parcels {
		saved.Parcels[i].Due = p.Due.Truncate(time.Microsecond)
	}
	t.routes = upsert(t.routes, saved, sameRoute(saved))
	for _, e := range r.Effects {
		switch e.Kind {
		case dispatch.Alert:
			must(t.Raise(ctx, store.StuckTask(o, r.ReceiverID, e.Parcel)))
		case dispatch.Clear:
			t.withdraw(func(task store.Task) bool { return task.DeliveryKey == e.Parcel.Key })
		}
	}
	return nil
}

func (t memoryTx) Contents(_ context.Context, o store.OrderState, n int) (delivery.Order, error) {
	r := t.revision(o.ID, n)
	return delivery.Order{ID: o.ID, Number: o.Number, Revision: n, Ticket: r.Ticket, Total: r.Currency.Format(r.Total), Phone: r.Phone.Text, WantedAt: r.Handover.At}, nil
}

func (t memoryTx) Raise(_ context.Context, task store.Task) error {
	if !slices.ContainsFunc(t.tasks, func(other store.Task) bool { return other.Key == task.Key }) {
		task.ID, task.State = int64(len(t.tasks)), store.TaskOpen
		if i := slices.IndexFunc(t.receivers, func(r store.Receiver) bool { return r.ID == task.ReceiverID }); i >= 0 {
			task.Receiver = t.receivers[i].Name
		}
		t.tasks = append(t.tasks, task)
	}
	return nil
}

func (t memoryTx) withdraw(pick func(store.Task) bool) {
	for i, task := range t.tasks {
		if task.Waiting() && pick(task) {
			t.tasks[i].State = store.TaskWithdrawn
		}
	}
}

func (t memoryTx) Withdraw(_ context.Context, orderID string, kinds ...store.TaskKind) error {
	t.withdraw(func(task store.Task) bool { return task.OrderID == orderID && slices.Contains(kinds, task.Kind) })
	return nil
}

func (t memoryTx) LockTask(_ context.Context, _ string, id int64) (store.Task, error) {
	return t.tasks[id], nil
}

func (t memoryTx) Approval(_ context.Context, orderID string) (store.Task, error) {
	for _, task := range t.tasks {
		if task.OrderID == orderID && task.Kind == store.TaskApproval && task.Waiting() {
			return task, nil
		}
	}
	return store.Task{}, store.ErrNoTask
}

func (t memoryTx) Approved(_ context.Context, o store.OrderState) (store.Approved, bool, error) {
	for _, task := range slices.Backward(t.tasks) {
		if task.OrderID == o.ID && task.Revision == o.Revision && task.Kind == store.TaskApproval && task.State == store.TaskResolved {
			return store.Approved{Digest: task.Digest, Rules: task.Rules, Total: t.revision(o.ID, o.Revision).Total}, true, nil
		}
	}
	return store.Approved{}, false, nil
}

func (t memoryTx) Resolve(_ context.Context, id int64, actor string) error {
	t.tasks[id].State, t.tasks[id].TakenBy = store.TaskResolved, actor
	return nil
}

func (t memoryTx) Escalate(_ context.Context, id int64) error {
	t.tasks[id].Escalated = true
	return nil
}
