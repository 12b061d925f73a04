package needs

import (
	"context"
	"slices"
	"time"

	"voiced/internal/dashboard/board"
	"voiced/internal/dashboard/livecalls"
	"voiced/internal/dashboard/orders"
	"voiced/internal/dashboard/web"
	"voiced/internal/store"
	"voiced/order"
)

// maxShown bounds the calls that one reading folds.
const maxShown = 100

type apiTask struct {
	ID        int64           `json:"id"`
	Kind      store.TaskKind  `json:"kind"`
	Reason    string          `json:"reason"`
	Title     string          `json:"title" jsonschema_description:"What has happened, in words for a person."`
	Detail    string          `json:"detail" jsonschema_description:"For a delivery, what the receiver last answered."`
	State     store.TaskState `json:"state"`
	TakenBy   string          `json:"taken_by,omitempty" jsonschema_description:"The id of whoever has it."`
	TakenName string          `json:"taken_by_name,omitempty"`
	RaisedAt  time.Time       `json:"raised_at"`
	DueAt     *time.Time      `json:"due_at,omitempty" jsonschema_description:"When the caller was promised an answer to an approval."`
	Overdue   bool            `json:"overdue"`
	Name      string          `json:"name"`
	Phone     string          `json:"phone"`
	Message   string          `json:"message,omitempty"`
	// At most one of these is set.
	Order *apiTaskOrder       `json:"order,omitempty" jsonschema_description:"For an approval, a delivery or news for a caller."`
	Call  *livecalls.LiveCall `json:"call,omitempty" jsonschema_description:"For any other task."`

	advice, done string
}

type apiTaskOrder struct {
	ID        string             `json:"id"`
	Number    int                `json:"number"`
	Ticket    []order.TicketLine `json:"ticket"`
	Allergies []string           `json:"allergies"`
	Total     string             `json:"total"`
	Currency  string             `json:"currency"`
	orders.Terms
	Price string      `json:"-"`
	Shown board.Terms `json:"-"`
}

type apiTasks struct {
	Tasks []apiTask `json:"tasks"`
	More  bool      `json:"more" jsonschema_description:"True if others wait behind these. They appear as these are closed."`
}

func aboutOrder(t store.Task) bool {
	return slices.Contains([]store.TaskKind{store.TaskApproval, store.TaskDeadLetter, store.TaskCheck, store.TaskTellCaller, store.TaskPayment, store.TaskSquare}, t.Kind)
}

// read returns the waiting tasks, oldest first so that a new one moves no
// button. If there are too many, it keeps the newest that nobody has taken.
func (a area) read(ctx context.Context, branchID string) (apiTasks, error) {
	tasks, err := a.Store.Tasks(ctx, branchID)
	list := apiTasks{Tasks: []apiTask{}, More: len(tasks) > maxShown}
	if err != nil || len(tasks) == 0 {
		return list, err
	}
	for i := len(tasks) - 1; i >= 0 && len(tasks) > maxShown; i-- {
		if tasks[i].State == store.TaskTaken {
			tasks = slices.Delete(tasks, i, i+1)
		}
	}
	tasks = tasks[:min(len(tasks), maxShown)]
	var orderIDs, callIDs, actors []string
	for _, t := range tasks {
		if actors = append(actors, t.TakenBy); aboutOrder(t) {
			orderIDs = append(orderIDs, t.OrderID)
		} else {
			callIDs = append(callIDs, t.CallID)
		}
	}
	about, err := a.orders(ctx, branchID, orderIDs)
	if err != nil {
		return list, err
	}
	calls, err := a.calls(ctx, branchID, callIDs)
	if err != nil {
		return list, err
	}
	names, err := a.Store.ActorNames(ctx, actors)
	for _, t := range slices.Backward(tasks) {
		shown := apiTask{
			ID: t.ID, Kind: t.Kind, Reason: t.Reason, Detail: t.Detail, State: t.State, TakenBy: t.TakenBy, TakenName: names[t.TakenBy],
			RaisedAt: t.RaisedAt, Overdue: t.Escalated, Name: t.Name, Phone: t.Phone, Message: t.Words,
		}
		if shown.Title, shown.advice, shown.done = describe(t); !t.DueAt.IsZero() {
			shown.DueAt = &t.DueAt
		}
		if aboutOrder(t) {
			shown.Order = about[t.OrderID]
		} else {
			shown.Call = calls[t.CallID]
		}
		list.Tasks = append(list.Tasks, shown)
	}
	return list, err
}

func (a area) orders(ctx context.Context, branchID string, ids []string) (map[string]*apiTaskOrder, error) {
	b, err := a.Store.Branch(ctx, branchID)
	if err != nil {
		return nil, err
	}
	found, err := a.Store.OrdersByID(ctx, branchID, ids...)
	byID := map[string]*apiTaskOrder{}
	for _, o := range found {
		byID[o.ID] = &apiTaskOrder{
			o.ID, o.Number, web.List(o.Ticket), web.List(o.Allergies), o.Currency.Format(o.Total), string(o.Currency),
			orders.TermsOf(o), web.Money(o.Currency, o.Total), board.TermsOf(b, o),
		}
	}
	return byID, err
}

func (a area) calls(ctx context.Context, branchID string, ids []string) (map[string]*livecalls.LiveCall, error) {
	found, err := a.Store.CallsSoFar(ctx, branchID, ids...)
	byID := map[string]*livecalls.LiveCall{}
	for _, c := range found {
		call, err := livecalls.Of(ctx, a.Store, c)
		if err != nil {
			return nil, err
		}
		byID[c.ID] = &call
	}
	return byID, err
}
