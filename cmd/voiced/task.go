package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"voiced/internal/branch"
	"voiced/internal/courier"
	"voiced/internal/store"
	"voiced/kitchen"
)

type taskCmd struct {
	List    taskListCmd    `cmd:"" help:"List what needs a person, oldest first."`
	Take    taskTakeCmd    `cmd:"" help:"Say that you are seeing to a task."`
	Approve taskApproveCmd `cmd:"" help:"Place an order that waits for a manager."`
	Reject  taskRejectCmd  `cmd:"" help:"Cancel an order that waits for a manager."`
	Retry   taskRetryCmd   `cmd:"" help:"Send a ticket again that a receiver does not have."`
	Resolve taskResolveCmd `cmd:"" help:"Close a task that you have seen to."`
}

type taskFlags struct {
	ID int64 `arg:"" help:"The task's id, from voiced task list."`
	staffFlags
}

func (f taskFlags) act(ctx context.Context, done string, action func(*store.Store) error) error {
	return f.asStaff(ctx, func(s *store.Store) error {
		if err := action(s); err != nil {
			return err
		}
		fmt.Printf("Task %d: %s\n", f.ID, done)
		return nil
	})
}

type (
	taskTakeCmd struct {
		From string `env:"VOICED_TASK_FROM" placeholder:"ID" help:"Who has it now, to take it over."`
		taskFlags
	}
	taskApproveCmd struct{ taskFlags }
	taskRejectCmd  struct{ taskFlags }
	taskRetryCmd   struct{ taskFlags }
	taskResolveCmd struct{ taskFlags }
)

func (c *taskTakeCmd) Run(ctx context.Context) error {
	return c.act(ctx, "it is yours.", func(s *store.Store) error { return s.TakeTask(ctx, c.Branch, c.ID, c.actor(), c.From) })
}

func (c *taskApproveCmd) Run(ctx context.Context) error {
	return c.act(ctx, "the order is approved. Now tell the caller, unless they are to get a payment link.", func(s *store.Store) error {
		return kitchen.New(s).Approve(ctx, c.Branch, c.ID, c.actor())
	})
}

func (c *taskRejectCmd) Run(ctx context.Context) error {
	return c.act(ctx, "the order is cancelled. Now tell the caller.", func(s *store.Store) error {
		return kitchen.New(s).Reject(ctx, c.Branch, c.ID, c.actor())
	})
}

func (c *taskRetryCmd) Run(ctx context.Context) error {
	return c.act(ctx, "the server will send it again.", func(s *store.Store) error {
		return courier.New(s, courier.Config{}).Retry(ctx, c.Branch, c.ID, c.actor())
	})
}

func (c *taskResolveCmd) Run(ctx context.Context) error {
	return c.act(ctx, "resolved.", func(s *store.Store) error {
		return courier.New(s, courier.Config{}).Resolve(ctx, c.Branch, c.ID, c.actor())
	})
}

type taskListCmd struct{ branchFlags }

func (c *taskListCmd) Run(ctx context.Context) error {
	return c.withStore(ctx, func(s *store.Store) error {
		b, err := s.Branch(ctx, c.Branch)
		if err != nil {
			return err
		}
		tasks, err := s.Tasks(ctx, c.Branch)
		if err != nil {
			return err
		}
		rows := [][]string{{"ID", "SINCE", "KIND", "ORDER", "CALLER", "WITH", "WHAT"}}
		for _, t := range slices.Backward(tasks) {
			what, number := describe(b, t), ""
			if t.Number != 0 {
				number = "#" + strconv.Itoa(t.Number)
			}
			if t.Kind == store.TaskApproval {
				// One that was decided a moment ago has no cart to show.
				if o, err := s.PendingOrder(ctx, c.Branch, t.OrderID); err == nil {
					for _, line := range o.Ticket {
						what += fmt.Sprintf("; %d x %s", line.Quantity, line.Name)
					}
				}
			}
			rows = append(rows, []string{
				strconv.FormatInt(t.ID, 10), b.Local(t.RaisedAt).Format("Jan 2 15:04"), string(t.Kind), number, strings.TrimSpace(t.Name + " " + t.Phone), t.TakenBy, what,
			})
		}
		return printTable(rows)
	})
}

var news = map[string]string{
	store.ReasonApproved:  "their order is approved and placed",
	store.ReasonRejected:  "their order was rejected",
	store.ReasonUndecided: "their order still waits for a manager",
	store.ReasonRefused:   "the kitchen's system refused their order, so it is cancelled",
	store.ReasonCancelled: "staff cancelled their order",
	store.ReasonUnpaid:    "their order was not paid in time, so it is cancelled",
	store.ReasonNoLink:    "their order is not paid: its payment link may not have reached them",
}

func describe(b branch.Branch, t store.Task) string {
	switch t.Kind {
	case store.TaskApproval:
		what := fmt.Sprintf("approve or reject %s %s by %s", t.Currency.Format(t.Total), t.Currency, b.Local(t.DueAt).Format("15:04"))
		if t.Reason == store.ReasonUnpayable {
			what += ", to be paid on collection: no link can be sent"
		}
		if t.Escalated {
			what = "OVERDUE: " + what
		}
		if t.Revision > 1 {
			what += " (a change: the kitchen may have an earlier ticket)"
		}
		return what
	case store.TaskDeadLetter:
		return fmt.Sprintf("%s does not have the %s (%s): retry, or pass it on by hand and resolve", t.Receiver, t.Reason, t.Detail)
	case store.TaskCheck:
		return fmt.Sprintf("%s may have the %s (%s): resolve if it does, retry if not", t.Receiver, t.Reason, t.Detail)
	case store.TaskTellCaller:
		return "tell the caller that " + cmp.Or(news[t.Reason], t.Reason)
	case store.TaskTransfer:
		return "the caller needed a person: " + strings.ReplaceAll(t.Reason, "_", " ")
	case store.TaskPayment, store.TaskSquare:
		if t.Reason == store.ReasonTokenRefused {
			return fmt.Sprintf("%s Run `voiced receiver set %s` with a new one in VOICED_RECEIVER_SECRET.", t.Detail, t.Receiver)
		}
		return strings.ReplaceAll(t.Reason, "_", " ") + ": " + t.Detail
	case store.TaskMessage:
		return t.Words
	case store.TaskDropped:
		return "the call ended at the read-back, and what was read was not placed"
	case store.TaskUncertain:
		if t.Reason == store.ReasonCommitted {
			return "tell the caller that " + t.Detail + " did go through; do not enter it again"
		}
		return "tell the caller that " + t.Detail + " did NOT go through"
	}
	return t.Detail
}
