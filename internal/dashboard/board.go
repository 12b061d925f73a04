package dashboard

import (
	"context"
	"fmt"
	"net/url"
	"regexp"
	"slices"

	"voiced/internal/branch"
	"voiced/internal/store"
)

// board is a branch's tickets, ready for the templates.
type board struct {
	Columns []column
	// Latest is the newest few, newest first.
	Latest []ticket
	// Full says that the oldest tickets may be left out.
	Full bool
}

// stage is a status that has a column, and the tap that leaves it.
type stage struct {
	Status       store.Status
	Title, Empty string
	Action       string
	Next         store.Status
}

var stages = []stage{
	{store.StatusNew, "New", "New orders appear here as callers confirm them.", "Start", store.StatusPreparing},
	{store.StatusPreparing, "Preparing", "Nothing is being made.", "Ready", store.StatusReady},
	{store.StatusReady, "Ready", "Nothing is waiting for pickup.", "Picked up", store.StatusDone},
}

type column struct {
	stage
	Tickets []ticket
	// Count leaves out cancelled tickets.
	Count int
}

type ticket struct {
	store.Order
	// Stage is zero for a cancelled ticket.
	Stage                   stage
	Due, Collect, CallBack  string
	AdvancePath, Announcing string
}

const latestTickets = 6

func readBoard(ctx context.Context, s Store, branchID string) (branch.Snapshot, board, error) {
	snapshot, err := s.Snapshot(ctx, branchID)
	if err != nil {
		return snapshot, board{}, err
	}
	orders, err := s.OpenOrders(ctx, branchID)
	if err != nil {
		return snapshot, board{}, err
	}
	return snapshot, boardOf(snapshot.Branch, orders), nil
}

func boardOf(b branch.Branch, orders []store.Order) board {
	var made board
	for _, s := range stages {
		made.Columns = append(made.Columns, column{stage: s})
	}
	open := 0
	for _, o := range orders {
		t := ticketOf(b, o)
		// A cancelled ticket stays among the new ones, where a cook last saw it.
		at := slices.IndexFunc(stages, func(s stage) bool { return s.Status == o.Status })
		c := &made.Columns[max(at, 0)]
		if at >= 0 {
			t.Stage = c.stage
			c.Count++
			open++
		}
		c.Tickets = append(c.Tickets, t)
		made.Latest = append(made.Latest, t)
	}
	slices.Reverse(made.Latest)
	made.Latest = made.Latest[:min(len(made.Latest), latestTickets)]
	made.Full = open >= store.MaxOpen
	return made
}

// tenDigits matches a North American caller ID, or a number as a caller gave it.
var tenDigits = regexp.MustCompile(`^(?:\+1)?(\d{3})(\d{3})(\d{4})$`)

func ticketOf(b branch.Branch, o store.Order) ticket {
	t := ticket{
		Order:       o,
		Due:         b.Local(o.ReadyAt).Format("3:04 PM"),
		Collect:     money(o.Currency, o.Total),
		CallBack:    tenDigits.ReplaceAllString(o.Phone, "$1-$2-$3"),
		AdvancePath: ordersPath(b.ID) + "/" + url.PathEscape(o.ID) + "/advance",
		Announcing:  fmt.Sprintf("New ticket %d.", o.Number),
	}
	if b.TimeZone == "" { // which is seldom the clock on the wall
		t.Due += " UTC"
	}
	switch {
	case o.Status == store.StatusCancelled:
		t.Announcing = fmt.Sprintf("Ticket %d was cancelled.", o.Number)
	case o.Revision > 1:
		t.Announcing = fmt.Sprintf("Ticket %d was changed, revision %d.", o.Number, o.Revision)
	}
	return t
}
