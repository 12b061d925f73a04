package sim

import (
	"context"
	"maps"
	"reflect"
	"slices"
	"time"

	"voiced/internal/branch"
	"voiced/internal/dispatch"
	"voiced/internal/orderbook"
	"voiced/internal/proof/audit"
	"voiced/internal/proof/diner"
	"voiced/internal/store"
	"voiced/menu"
	"voiced/order"
)

// Memory returns an empty Database for one evening. A test holds it
// to the same results as PostgreSQL.
func Memory() Database {
	return &memory{menus: map[string]*menu.Menu{}, rows: rows{stock: map[string]int{}}}
}

type memory struct {
	branch    branch.Snapshot
	menus     map[string]*menu.Menu
	receivers []store.Receiver
	rows
}

// rows is what a transaction can change. What the rows refer to is never changed in place.
type rows struct {
	calls     []callRow
	orders    []store.OrderState
	revisions []revision
	routes    []dispatch.Route
	tasks     []store.Task
	stock     map[string]int
}

type callRow struct {
	id      string
	epoch   int
	records []order.Record
}

type revision struct {
	order.Placement
	key     store.Key
	outcome order.Outcome
}

// markedOut is the stock of what staff marked as sold out, which no cancel brings back.
const markedOut = -1 << 30

func (m *memory) Transact(_ context.Context, work func(orderbook.Tx) error) error {
	before := rows{slices.Clone(m.calls), slices.Clone(m.orders), m.revisions, slices.Clone(m.routes), slices.Clone(m.tasks), maps.Clone(m.stock)}
	err := work(memoryTx{m})
	if err != nil {
		m.rows = before
	}
	return err
}

func (m *memory) Menu(_ context.Context, version string) (*menu.Menu, error) {
	return m.menus[version], nil
}

func (m *memory) SaveBranchAndMenu(_ context.Context, b branch.Branch, current *menu.Menu) error {
	m.branch, m.menus[current.Version()] = branch.Snapshot{Branch: b, MenuVersion: current.Version()}, current
	return nil
}

func (m *memory) Snapshot(context.Context, string) (branch.Snapshot, error) {
	snapshot := m.branch
	for entry, left := range m.stock {
		if left <= 0 {
			snapshot.SoldOut = append(snapshot.SoldOut, entry)
		}
	}
	slices.Sort(snapshot.SoldOut)
	return snapshot, nil
}

func (m *memory) AddReceiver(_ context.Context, r store.Receiver, _ string) error {
	m.receivers = append(m.receivers, r)
	return nil
}

func (m *memory) SetStock(_ context.Context, _ string, stock store.Stock) error {
	if m.stock[stock.Entry] = stock.Left; stock.Left == 0 {
		m.stock[stock.Entry] = markedOut
	}
	return nil
}

func (m *memory) ClearStock(_ context.Context, _, entry string) error {
	delete(m.stock, entry)
	return nil
}

func (m *memory) Tasks(context.Context, string) (waiting []store.Task, _ error) {
	for _, t := range slices.Backward(m.tasks) {
		if t.Waiting() {
			waiting = append(waiting, t)
		}
	}
	return waiting, nil
}

func (m *memory) call(id string) *callRow {
	return &m.calls[slices.IndexFunc(m.calls, func(c callRow) bool { return c.id == id })]
}

func (m *memory) BeginCall(ctx context.Context, c store.Call) (orderbook.Log, error) {
	m.calls = append(m.calls, callRow{id: c.ID})
	return m.TakeOver(ctx, c.ID)
}

func (m *memory) TakeOver(_ context.Context, callID string) (orderbook.Log, error) {
	m.call(callID).epoch++
	return memoryLog{m, callID, m.call(callID).epoch}, nil
}

func (m *memory) Records(_ context.Context, callID string) ([]order.Record, error) {
	return m.call(callID).records, nil
}

type memoryLog struct {
	db    *memory
	id    string
	epoch int
}

func (l memoryLog) CallID() string   { return l.id }
func (l memoryLog) BranchID() string { return l.db.branch.ID }

func (l memoryLog) Append(_ context.Context, records ...order.Record) error {
	c := l.db.call(l.id)
	for _, r := range records {
		switch {
		case c.epoch != l.epoch:
			return store.ErrFenced
		case r.Seq == len(c.records)+1:
			c.records = append(slices.Clip(c.records), r)
		case r.Seq > len(c.records) || !reflect.DeepEqual(r, c.records[r.Seq-1]):
			return store.ErrSeq
		}
	}
	return nil
}

// revision returns what an order holds at a revision. One that cancels keeps the content before it.
func (m *memory) revision(orderID string, n int) revision {
	r := m.revisions[slices.IndexFunc(m.revisions, func(r revision) bool { return r.OrderID == orderID && r.Revision == n })]
	if r.Cancel {
		return m.revision(orderID, n-1)
	}
	return r
}

func (m *memory) Past(_ context.Context, _, number string, since time.Time) (past store.Past, _ error) {
	for _, c := range slices.Backward(m.calls) {
		if len(c.records) == 0 || c.records[0].Input.Phone.Text != number {
			continue
		}
		i := slices.IndexFunc(m.orders, func(o store.OrderState) bool { return o.CallID == c.id })
		if len(past.Recent) < 3 && c.records[len(c.records)-1].Input.At.After(since) {
			past.Recent = append(past.Recent, store.PastCall{ID: c.id, Records: c.records, Ordered: i >= 0})
		}
		if i >= 0 && past.Order == nil && m.orders[i].Status != store.StatusCancelled {
			o := m.orders[i]
			r := m.revision(o.ID, o.Revision)
			past.Order = &store.Order{ID: o.ID, Number: o.Number, Revision: o.Revision, Status: o.Status, ReadyAt: o.ReadyAt, Lines: r.Lines, Name: r.Name.Text, Phone: r.Phone.Text,
				WantedAt: o.WantedAt, Upcoming: o.Upcoming}
		}
	}
	return past, nil
}

func (m *memory) Books(context.Context, string) (audit.Books, error) {
	b := audit.Books{Left: map[string]int{}}
	for _, o := range m.orders {
		r := m.revision(o.ID, o.Revision)
		b.Orders = append(b.Orders, audit.Order{
			ID: o.ID, Phone: r.Phone.Text, Status: string(o.Status), Number: o.Number, Revision: o.Revision, Ticket: r.Ticket, Total: int(r.Total),
		})
	}
	for _, t := range m.tasks {
		if t.Waiting() {
			b.Tasks = append(b.Tasks, audit.Task{Kind: string(t.Kind), OrderID: t.OrderID, Receiver: t.Receiver})
		}
	}
	for name, entry := range diner.Entries {
		if b.Left[name] = m.stock[entry]; b.Left[name] == markedOut {
			b.Left[name] = 0
		}
	}
	return b, nil
}
