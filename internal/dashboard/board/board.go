// Package board is the kitchen's screen, and the live views of a branch's tickets.
package board

import (
	"context"
	"embed"
	"fmt"
	"net/url"
	"slices"

	"voiced/internal/auth"
	"voiced/internal/branch"
	"voiced/internal/dashboard/web"
	"voiced/internal/store"
)

// Files has the template "latest", which the call page borrows.
//
//go:embed static templates
var Files embed.FS

// Mount adds the area.
func Mount(site *web.Site) {
	a := site.Area("board", Files)
	read := func(ctx context.Context, branchID string) (any, error) { return Read(ctx, a.Store, branchID) }
	a.Live(web.Live{Name: "columns", Role: auth.Kitchen, Watch: a.Store.WatchOrders, Read: read})
	a.Live(web.Live{Name: "latest", Role: auth.Kitchen, Watch: a.Store.WatchOrders, Read: read})
	a.Page(web.Page{
		Path: "/kitchen", Title: "Kitchen", Role: auth.Kitchen, Template: "kitchen",
		Assets: []string{"board/tickets.css", "board/board.js", "board/kitchen.js"},
	}, func(r *web.Request) (any, error) { return read(r.Context(), r.Branch.ID) })
}

// Board is a branch's tickets, ready for the templates.
type Board struct {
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

// Read returns a branch's board as it is now.
func Read(ctx context.Context, s *store.Store, branchID string) (Board, error) {
	snapshot, err := s.Snapshot(ctx, branchID)
	if err != nil {
		return Board{}, err
	}
	orders, err := s.OpenOrders(ctx, branchID)
	if err != nil {
		return Board{}, err
	}
	return boardOf(snapshot.Branch, orders), nil
}

func boardOf(b branch.Branch, orders []store.Order) Board {
	var made Board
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

func ticketOf(b branch.Branch, o store.Order) ticket {
	t := ticket{
		Order:       o,
		Due:         b.Local(o.ReadyAt).Format("3:04 PM"),
		Collect:     web.Money(o.Currency, o.Total),
		CallBack:    web.Phone(o.Phone),
		AdvancePath: web.BranchPath(b.ID) + "/orders/" + url.PathEscape(o.ID) + "/advance",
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
