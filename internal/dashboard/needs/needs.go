// Package needs shows what a person must act on, and alerts every screen until someone takes it.
package needs

import (
	"context"
	"embed"
	"errors"
	"net/http"
	"slices"
	"strconv"

	"voiced/internal/auth"
	"voiced/internal/dashboard/board"
	"voiced/internal/dashboard/livecalls"
	"voiced/internal/dashboard/web"
	"voiced/internal/store"
	"voiced/kitchen"
	"voiced/order"
)

//go:embed static templates
var files embed.FS

type area struct{ *web.Area }

// Mount adds the area. It needs the board's and that of live calls.
func Mount(site *web.Site) {
	a := area{site.Area("tasks", files, board.Files, livecalls.Files)}
	web.Enum(a.Area, store.TaskApproval, store.TaskDeadLetter, store.TaskCheck, store.TaskTellCaller, store.TaskTransfer, store.TaskMessage, store.TaskDropped, store.TaskUncertain,
		store.TaskPayment, store.TaskSquare)
	web.Enum(a.Area, store.TaskOpen, store.TaskTaken)
	a.Alert(web.Live{Name: "alert", Role: auth.Kitchen, Watch: a.Store.WatchTasks, Read: a.alert}, "tasks/alert.css", "tasks/alert.js")
	a.Live(web.Live{Name: "tasks", Role: auth.Kitchen, Watch: a.Store.WatchTasks, Read: a.screen})
	a.Page(web.Page{
		Path: "/needs-you", Title: "Needs you", Role: auth.Kitchen, Template: "needs-you", Class: "narrow",
		Assets: []string{"board/tickets.css", "live-calls/calls.css", "tasks/tasks.css", "tasks/tasks.js"},
	}, func(r *web.Request) (any, error) { return a.screen(r.Context(), r.Branch.ID) })

	web.API(a.Area, web.Route{
		Method: http.MethodGet, Path: web.Branch + "/tasks", Role: auth.Kitchen,
		ID: "listTasks", Summary: "What needs a person, oldest first, up to 100",
	}, func(r *web.Request, _ web.None) (apiTasks, error) { return a.read(r.Context(), r.Branch.ID) })
	web.API(a.Area, route("take", auth.Kitchen, "Take a task, which stops its alert and keeps others from closing it"), a.take)
	a.action(route("resolve", auth.Kitchen, "Close a task that has been seen to"), a.Courier.Resolve)
	a.action(route("retry", auth.Kitchen, "Send a stuck delivery again"), a.Courier.Retry)
	a.action(route("approve", auth.Manager, "Approve an order, which places it"), a.Kitchen.Approve)
	a.action(route("reject", auth.Manager, "Reject an order, which cancels it"), a.Kitchen.Reject)
	a.mountWaive()
}

func route(verb string, role auth.Role, summary string) web.Route {
	return web.Route{
		Method: http.MethodPost, Path: web.Branch + "/tasks/{task}/" + verb, Role: role, Logged: true, ID: verb + "Task", Summary: summary,
		Faults: map[int]string{409: "The task is closed, is someone else's or is of another kind, or its order or the rules have changed."},
	}
}

func taskID(r *web.Request) (int64, error) {
	id, err := strconv.ParseInt(r.Param("task"), 10, 64)
	if err != nil {
		return 0, store.ErrNoTask
	}
	return id, nil
}

func (a area) action(route web.Route, act func(ctx context.Context, branchID string, taskID int64, actor string) error) {
	web.API(a.Area, route, func(r *web.Request, _ web.None) (web.None, error) {
		id, err := taskID(r)
		if err == nil {
			err = act(r.Context(), r.Branch.ID, id, r.Who.Actor)
		}
		return web.None{}, plainly(err)
	})
}

// plainly keeps ids out of what a person reads.
func plainly(err error) error {
	switch {
	case errors.Is(err, store.ErrTaskTaken):
		return web.Fail(http.StatusConflict, "someone else has taken this")
	case errors.Is(err, kitchen.ErrForbidden):
		return web.Fail(http.StatusForbidden, "this branch's rules name who may approve, and you are not among them")
	}
	return err
}

type apiTake struct {
	From string `json:"from,omitempty" jsonschema:"maxLength=63" jsonschema_description:"To take it over, the id of whoever has it."`
}

func (a area) take(r *web.Request, in apiTake) (web.None, error) {
	id, err := taskID(r)
	if err != nil {
		return web.None{}, err
	}
	// Whoever cannot decide an approval must not silence it.
	if !r.Role.Includes(auth.Manager) || !r.Branch.Approval.MayDecide(r.Who.Actor) {
		tasks, err := a.Store.Tasks(r.Context(), r.Branch.ID)
		if err != nil {
			return web.None{}, err
		}
		if slices.ContainsFunc(tasks, func(t store.Task) bool { return t.ID == id && t.Kind == store.TaskApproval }) {
			return web.None{}, web.Fail(http.StatusForbidden, "only someone who may decide an approval can take it")
		}
	}
	return web.None{}, plainly(a.Store.TakeTask(r.Context(), r.Branch.ID, id, r.Who.Actor, in.From))
}

type alert struct {
	BranchID, Newest string
	Others           int
}

func (a area) alert(ctx context.Context, branchID string) (any, error) {
	tasks, err := a.Store.Tasks(ctx, branchID)
	shown := alert{BranchID: branchID}
	if tasks = slices.DeleteFunc(tasks, func(t store.Task) bool { return t.State != store.TaskOpen }); len(tasks) > 0 {
		shown.Newest, _, _ = describe(tasks[0])
		shown.Others = len(tasks) - 1
	}
	return shown, err
}

type screen struct {
	BranchID string
	Cards    []card
	More     bool
}

type card struct {
	Task                            apiTask
	Path, Advice, Done, Raised, Due string
	Stuck, Grave                    bool
}

func (a area) screen(ctx context.Context, branchID string) (any, error) {
	b, err := a.Store.Branch(ctx, branchID)
	if err != nil {
		return nil, err
	}
	list, err := a.read(ctx, branchID)
	s := screen{BranchID: branchID, More: list.More}
	for _, t := range list.Tasks {
		c := card{
			Task: t, Path: web.BranchPath(branchID) + "/tasks/" + strconv.FormatInt(t.ID, 10), Advice: t.advice, Done: t.done,
			Raised: board.Clock(b, t.RaisedAt), Stuck: t.Kind == store.TaskDeadLetter || t.Kind == store.TaskCheck,
		}
		if c.Grave = c.Stuck || t.Overdue || t.Reason == string(order.HandoffReaction); t.DueAt != nil {
			c.Due = board.Clock(b, *t.DueAt)
		}
		s.Cards = append(s.Cards, c)
	}
	return s, err
}
