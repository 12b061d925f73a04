package orderbook

import (
	"context"
	"time"

	"voiced/internal/branch"
	"voiced/internal/store"
	"voiced/kitchen/delivery"
	"voiced/menu"
	"voiced/order"
)

// Book is where orders are kept: PostgreSQL, or a simulation's memory. Its
// methods, and those of Tx and Log, mean what the store's do.
type Book interface {
	Transact(ctx context.Context, work func(Tx) error) error
	Menu(ctx context.Context, version string) (*menu.Menu, error)
}

// Log is the right to append to one call. It belongs to the Book that gave it out.
type Log interface {
	CallID() string
	BranchID() string
	Append(ctx context.Context, records ...order.Record) error
}

// Tx is one transaction on a Book.
type Tx interface {
	Now() time.Time
	LockOrder(ctx context.Context, orderID string) error
	LockBranch(ctx context.Context, branchID string) error
	Snapshot(ctx context.Context, branchID string) (branch.Snapshot, error)
	Append(ctx context.Context, log Log, records ...order.Record) error

	Answer(ctx context.Context, key store.Key) (store.Answer, bool, error)
	OrderState(ctx context.Context, orderID string) (store.OrderState, error)
	OpenNumbers(ctx context.Context, branchID, callID string) (caller string, open [][]string, err error)
	NextNumber(ctx context.Context, branchID, day string) (int, error)
	SaveOrder(ctx context.Context, o store.OrderState, actor string, at time.Time) error
	SaveRevision(ctx context.Context, key store.Key, p order.Placement, outcome order.Outcome) error
	Stock(ctx context.Context, branchID string, at time.Time) ([]store.Stock, error)
	AddStock(ctx context.Context, branchID string, portions map[string]int) error

	Routes(ctx context.Context, o store.OrderState) ([]*store.Route, error)
	SaveRoute(ctx context.Context, o store.OrderState, r *store.Route) error
	Contents(ctx context.Context, o store.OrderState, revision int) (delivery.Order, error)
	Wake(ctx context.Context, timer store.Timer) error

	PaymentStanding(ctx context.Context, o store.OrderState) (store.PaymentStanding, error)
	AwaitPayment(ctx context.Context, o store.OrderState, now, payBy time.Time) error
	ReviewPayment(ctx context.Context, orderID string) error

	Raise(ctx context.Context, task store.Task) error
	Withdraw(ctx context.Context, orderID string, kinds ...store.TaskKind) error
	LockTask(ctx context.Context, branchID string, id int64) (store.Task, error)
	Approval(ctx context.Context, orderID string) (store.Task, error)
	Approved(ctx context.Context, o store.OrderState) (store.Approved, bool, error)
	Resolve(ctx context.Context, id int64, actor string) error
	Escalate(ctx context.Context, id int64) error
	Log(ctx context.Context, a store.Action) error
}

// In returns the Book in a store. Its Logs are the store's CallLogs.
func In(s *store.Store) Book { return stored{s} }

type stored struct{ *store.Store }

func (s stored) Transact(ctx context.Context, work func(Tx) error) error {
	return s.Store.Transact(ctx, func(tx *store.Tx) error { return work(storedTx{tx}) })
}

// Of returns a transaction of the store's as one on its Book.
func Of(tx *store.Tx) Tx { return storedTx{tx} }

type storedTx struct{ *store.Tx }

func (storedTx) Now() time.Time { return time.Now() }

func (t storedTx) Append(ctx context.Context, log Log, records ...order.Record) error {
	return t.Tx.Append(ctx, log.(*store.CallLog), records...)
}
