package sim

import (
	"errors"
	"slices"
	"time"

	"voiced/internal/dispatch"
	"voiced/internal/orderbook"
	"voiced/internal/proof/audit"
	"voiced/internal/proof/diner"
	"voiced/internal/store"
	"voiced/kitchen"
)

// open sets the branch up, with some of the sorts of receiver and little stock.
func (w *world) open() {
	if w.rand.IntN(4) > 0 {
		w.branch.StaffNumber = "+12025550199"
	}
	w.saveBranch()
	sorts := 1 + w.rand.IntN(7)
	for i, name := range []string{"asked", "deduplicating", "plain"} {
		if sorts>>i&1 == 1 {
			w.addReceiver(name, name == "deduplicating", name == "asked")
		}
	}
	for _, item := range []string{"brownie", "bacon"} {
		w.evidence.Supplied[item] = 1 + w.rand.IntN(7)
		must(w.db.SetStock(w.ctx, w.branch.ID, store.Stock{Entry: diner.Entries[item], Left: w.evidence.Supplied[item]}))
	}
}

func (w *world) saveBranch() {
	must(w.db.SaveBranchAndMenu(w.ctx, w.branch, agents()[w.prices].Menu()))
}

// staff works while guests call. Faults ease when the last has finished.
func (w *world) staff() {
	for ; w.calling > 0; w.sleep(w.between(time.Second, 20*time.Second)) {
		switch w.rand.IntN(14) {
		case 0:
			w.count("menu changes")
			w.prices = 1 - w.prices
			w.saveBranch()
		case 1:
			w.count("rule changes")
			w.branch.Approval.Over = lowLimit + highLimit - w.branch.Approval.Over
			w.saveBranch()
		case 2:
			must(w.db.SetStock(w.ctx, w.branch.ID, store.Stock{Entry: diner.Entries["cookie"]}))
		case 3:
			must(w.db.ClearStock(w.ctx, w.branch.ID, diner.Entries["cookie"]))
		case 4:
			w.evidence.Supplied["brownie"] += 2
			left := get(w.db.Books(w.ctx, w.branch.ID)).Left["brownie"]
			must(w.db.SetStock(w.ctx, w.branch.ID, store.Stock{Entry: diner.Entries["brownie"], Left: left + 2}))
		case 5, 6:
			w.advance()
		case 7, 8, 9:
			for _, task := range w.tasks() {
				// By then the task may be stale, and someone else may be at it too.
				w.spawn(w.anyNode(), w.between(0, 30*time.Second), func() { w.seeTo(task) }, nil)
			}
		}
	}
	w.calm = true
}

func (w *world) kitchen() *kitchen.Kitchen { return kitchen.On(book{w, "staff's commit", 2}) }

// advance starts or cancels an order from the board.
func (w *world) advance() {
	orders := get(w.db.Books(w.ctx, w.branch.ID)).Orders
	if len(orders) == 0 {
		return
	}
	id, status := orders[w.rand.IntN(len(orders))].ID, []store.Status{store.StatusPreparing, store.StatusReady, store.StatusCancelled}[w.rand.IntN(3)]
	var seen store.OrderState
	must(w.db.Transact(w.ctx, func(tx orderbook.Tx) (err error) {
		seen, err = tx.OrderState(w.ctx, id)
		return err
	}))
	if seen.Upcoming { // which the board has no button to start
		status = store.StatusCancelled
	}
	w.spawn(w.anyNode(), w.between(0, 3*time.Second), func() {
		_ = w.kitchen().Advance(w.ctx, w.branch.ID, id, seen.Version, status, "cook") // which may be too late
	}, nil)
}

// tasks returns the waiting tasks that staff act on here.
func (w *world) tasks() []store.Task {
	return slices.DeleteFunc(get(w.db.Tasks(w.ctx, w.branch.ID)), func(t store.Task) bool { return t.Kind != store.TaskApproval && t.DeliveryKey == "" })
}

// seeTo tries a task once. If that fails, the task is still on the list.
func (w *world) seeTo(task store.Task) {
	w.count("task " + string(task.Kind))
	switch choice := w.rand.IntN(6); {
	case task.Kind == store.TaskApproval && choice == 0 && !w.calm:
		_ = w.kitchen().Approve(w.ctx, w.branch.ID, task.ID, "cook")
	case task.Kind == store.TaskApproval && choice == 1:
		_ = w.kitchen().Reject(w.ctx, w.branch.ID, task.ID, manager)
	case task.Kind == store.TaskApproval:
		w.evidence.Approvals = append(w.evidence.Approvals, audit.Approval{At: w.now, OrderID: task.OrderID, Revision: task.Revision})
		_ = w.kitchen().Approve(w.ctx, w.branch.ID, task.ID, manager)
	default:
		if task.Kind == store.TaskCheck { // it takes a while to walk to the till
			w.sleep(dispatch.DefaultTiming().Timeout)
		}
		// A dead letter is taken at its word.
		there := task.Kind == store.TaskCheck && w.receiver(task.ReceiverID).till.Has(task.DeliveryKey)
		if there || errors.Is(w.desk().Retry(w.ctx, w.branch.ID, task.ID, "cook"), dispatch.ErrOvertaken) {
			_ = w.desk().Resolve(w.ctx, w.branch.ID, task.ID, "cook")
		}
	}
}

// closeUp works through the tasks until there are none.
func (w *world) closeUp() {
	for range 8 {
		w.sleep(3 * time.Minute)
		for _, task := range w.tasks() {
			w.spawn(w.anyNode(), 0, func() { w.seeTo(task) }, nil)
		}
	}
}
