// Package board is the kitchen's screen, and the live views of a branch's tickets.
package board

import (
	"context"
	"embed"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"time"

	"voiced/internal/auth"
	"voiced/internal/branch"
	"voiced/internal/dashboard/web"
	"voiced/internal/store"
	"voiced/order"
)

// Files has the templates "latest", "lines", "handover" and "charges", which other areas borrow.
//
//go:embed static templates
var Files embed.FS

type area struct{ *web.Area }

// Mount adds the area.
func Mount(site *web.Site) {
	a := area{site.Area("board", Files)}
	read := func(ctx context.Context, branchID string) (any, error) { return Read(ctx, a.Store, branchID) }
	a.Live(web.Live{Name: "columns", Role: auth.Kitchen, Watch: a.Store.WatchOrders, Read: read})
	a.Live(web.Live{Name: "latest", Role: auth.Kitchen, Watch: a.Store.WatchOrders, Read: read})
	a.Page(web.Page{
		Path: "/kitchen", Title: "Kitchen", Role: auth.Kitchen, Template: "kitchen",
		Assets: []string{"board/tickets.css", "board/board.js", "board/kitchen.js", "board/presence.js"},
	}, func(r *web.Request) (any, error) { return read(r.Context(), r.Branch.ID) })
	a.Page(web.Page{
		Path: "/kitchen/print", Title: "Ticket", Role: auth.Kitchen, Template: "paper",
		Assets: []string{"board/tickets.css", "board/paper.css", "board/paper.js"},
	}, a.paper)
	web.API(a.Area, web.Route{
		Method: http.MethodPost, Path: web.Branch + "/orders/{order}/postpone", Role: auth.Kitchen,
		ID: "postponeOrder", Summary: "Make an order due later",
		Description: "For an order that is already late, the minutes count from now. A caller who asks hears the new time; receivers are not told.",
		Faults:      map[int]string{409: "The order has changed since that version, or is no longer being made."},
	}, a.postpone)
	a.mountPresence()
	web.API(a.Area, web.Route{
		Method: http.MethodPost, Path: web.Branch + "/orders/{order}/send", Role: auth.Kitchen,
		ID: "sendOrder", Summary: "Give an upcoming order to the kitchen now",
		Description: "It goes on the board and to every receiver, and is due when it was.",
		Faults:      map[int]string{409: "The order has changed since that version, or is not upcoming."},
	}, a.send)
}

type apiPostponement struct {
	Minutes int `json:"minutes" jsonschema:"minimum=1,maximum=240"`
	Version int `json:"version" jsonschema:"minimum=1,maximum=2147483647" jsonschema_description:"The order's version as last read."`
}

type apiDue struct {
	Version int       `json:"version"`
	ReadyAt time.Time `json:"ready_at"`
}

func (a area) postpone(r *web.Request, in apiPostponement) (apiDue, error) {
	ctx := r.Context()
	o, err := a.Store.Order(ctx, r.Branch.ID, r.Param("order"))
	if err == nil {
		err = a.Kitchen.Postpone(ctx, r.Branch.ID, o.ID, in.Version, time.Duration(in.Minutes)*time.Minute, r.Who.Actor)
	}
	if err == nil {
		o, err = a.Store.Order(ctx, r.Branch.ID, o.ID)
	}
	r.Detail = fmt.Sprintf("%d minutes", in.Minutes)
	return apiDue{o.Version, o.ReadyAt}, err
}

type apiSend struct {
	Version int `json:"version" jsonschema:"minimum=1,maximum=2147483647" jsonschema_description:"The order's version as last read."`
}

func (a area) send(r *web.Request, in apiSend) (apiDue, error) {
	o, err := a.Store.Order(r.Context(), r.Branch.ID, r.Param("order"))
	if err == nil {
		err = a.Kitchen.SendNow(r.Context(), r.Branch.ID, o.ID, in.Version, r.Who.Actor)
	}
	return apiDue{in.Version + 1, o.ReadyAt}, err
}

func (a area) paper(r *web.Request) (any, error) {
	o, err := a.Store.Order(r.Context(), r.Branch.ID, r.URL.Query().Get("order"))
	if err != nil {
		return nil, err
	}
	earlier, err := a.Store.EarlierTickets(r.Context(), []store.Order{o})
	return ticketOf(r.Branch.Branch, o, earlier[o.ID]), err
}

// Board is a branch's tickets, ready for the templates.
type Board struct {
	Columns []column
	// Latest is the newest few that are open, and Done the last few that were finished.
	Latest, Done []ticket
	// Upcoming is the orders that wait for their time, the soonest first.
	Upcoming []ticket
	// Full says that the oldest tickets may be left out.
	Full bool
}

// stage is a status that has a column, the tap that leaves it, and where an undo goes.
type stage struct {
	Status       store.Status
	Title, Empty string
	Action       string
	Next, Back   store.Status
}

var stages = []stage{
	{store.StatusNew, "New", "New orders appear here as callers confirm them.", "Start", store.StatusPreparing, ""},
	{store.StatusPreparing, "Preparing", "Nothing is being made.", "Ready", store.StatusReady, store.StatusNew},
	{store.StatusReady, "Ready", "Nothing is waiting for pickup.", "Picked up", store.StatusDone, store.StatusPreparing},
}

func stageOf(status store.Status) int {
	return slices.IndexFunc(stages, func(s stage) bool { return s.Status == status })
}

type column struct {
	stage
	Tickets []ticket
	// Count leaves out cancelled tickets.
	Count int
}

type ticket struct {
	store.Order
	// Stage is zero for a ticket that is cancelled or done.
	Stage                          stage
	Food                           []Line
	Placed, Due, Collect, CallBack string
	Terms                          Terms
	// DueAt is when the kitchen's part is due, and Since when it got the ticket.
	DueAt, Since time.Time
	// EditPath is the page that changes it.
	EditPath string
	// Change heads a ticket that was revised.
	Change                      string
	Path, PrintPath, Announcing string
}

const latestTickets = 6

// Read returns a branch's board as it is now.
func Read(ctx context.Context, s *store.Store, branchID string) (Board, error) {
	b, err := s.Branch(ctx, branchID)
	if err != nil {
		return Board{}, err
	}
	orders, err := s.OpenOrders(ctx, branchID)
	if err != nil {
		return Board{}, err
	}
	earlier, err := s.EarlierTickets(ctx, orders)
	if err != nil {
		return Board{}, err
	}
	made := boardOf(b, orders, earlier)
	upcoming, err := s.UpcomingOrders(ctx, branchID)
	if err != nil {
		return Board{}, err
	}
	// One that moved between two readings stays where it was, until the next.
	shown := func(o store.Order) bool {
		return slices.ContainsFunc(orders, func(open store.Order) bool { return open.ID == o.ID })
	}
	for _, o := range slices.DeleteFunc(upcoming, shown) {
		made.Upcoming = append(made.Upcoming, ticketOf(b, o, nil))
	}
	slices.SortStableFunc(made.Upcoming, func(x, y ticket) int { return x.DueAt.Compare(y.DueAt) })
	made.Latest = append(made.Latest, made.Upcoming...)
	slices.SortStableFunc(made.Latest, func(x, y ticket) int { return y.PlacedAt.Compare(x.PlacedAt) })
	made.Latest = made.Latest[:min(len(made.Latest), latestTickets)]
	done, err := s.JustDone(ctx, branchID)
	for _, o := range done {
		if !shown(o) {
			made.Done = append(made.Done, ticketOf(b, o, nil))
		}
	}
	return made, err
}

func boardOf(b branch.Branch, orders []store.Order, earlier map[string][][]order.TicketLine) Board {
	var made Board
	for _, s := range stages {
		made.Columns = append(made.Columns, column{stage: s})
	}
	open := 0
	for _, o := range inKitchenOrder(orders) {
		t := ticketOf(b, o, earlier[o.ID])
		// A cancelled ticket stays among the new ones, where a cook last saw it.
		at := stageOf(o.Status)
		c := &made.Columns[max(at, 0)]
		if at >= 0 {
			c.Count++
			open++
		}
		c.Tickets = append(c.Tickets, t)
		made.Latest = append(made.Latest, t)
	}
	slices.Reverse(made.Latest)
	made.Full = open >= store.MaxOpen
	return made
}

// inKitchenOrder puts an order for later where it would be had it been placed when it was sent. The rest keep their order.
func inKitchenOrder(orders []store.Order) []store.Order {
	var all, later []store.Order
	for _, o := range orders {
		if o.WantedAt.IsZero() {
			all = append(all, o)
		} else {
			later = append(later, o)
		}
	}
	for _, o := range later {
		at := len(all)
		for at > 0 && since(all[at-1]).After(since(o)) {
			at--
		}
		all = slices.Insert(all, at, o)
	}
	return all
}

func since(o store.Order) time.Time {
	if o.SentAt.IsZero() || o.Upcoming {
		return o.PlacedAt
	}
	return o.SentAt
}

// Clock writes a time as the branch's clock shows it, with the day unless that is today.
func Clock(b branch.Branch, t time.Time) string {
	layout := "3:04 PM"
	if t = b.Local(t); t.Format(time.DateOnly) != b.Local(time.Now()).Format(time.DateOnly) {
		layout = "Mon 3:04 PM"
	}
	if time.Since(t).Abs() > 6*24*time.Hour {
		layout = "Jan 2, 3:04 PM"
	}
	if b.TimeZone == "" { // which is seldom the clock on the wall
		layout += " MST"
	}
	return t.Format(layout)
}

func ticketOf(b branch.Branch, o store.Order, earlier [][]order.TicketLine) ticket {
	t := ticket{
		Order: o, Food: Lines(o.Ticket),
		Placed: b.Local(o.PlacedAt).Format("Jan 2, 3:04 PM"), Due: Clock(b, o.ReadyAt.Add(-o.Journey)),
		Terms: TermsOf(b, o), DueAt: o.ReadyAt.Add(-o.Journey), Since: since(o),
		EditPath: "/cart?" + url.Values{"branch": {b.ID}, "order": {o.ID}}.Encode(),
		Collect:  web.Money(o.Currency, o.Balance()), CallBack: web.Phone(o.Phone),
		Path:       web.BranchPath(b.ID) + "/orders/" + url.PathEscape(o.ID),
		PrintPath:  "/kitchen/print?" + url.Values{"branch": {b.ID}, "order": {o.ID}}.Encode(),
		Announcing: fmt.Sprintf("New ticket %d.", o.Number),
	}
	if at := stageOf(o.Status); at >= 0 {
		t.Stage = stages[at]
	}
	if o.Delivery && o.Status == store.StatusReady {
		t.Stage.Action = "Sent out"
	}
	if o.Paid > 0 {
		t.Terms.Rows = append(t.Terms.Rows, Row{"Total", web.Money(o.Currency, o.Total)}, Row{"Paid", web.Money(o.Currency, o.Paid)})
	}
	switch {
	case o.Status == store.StatusCancelled:
		t.Announcing = fmt.Sprintf("Ticket %d was cancelled.", o.Number)
	case o.Upcoming:
		t.Announcing = fmt.Sprintf("Ticket %d is for later.", o.Number)
	case len(earlier) > 0:
		t.Announcing = fmt.Sprintf("Ticket %d was changed, revision %d.", o.Number, o.Revision)
		t.Food, t.Change = Lines(o.Ticket, earlier...), "Changed: read it again"
		if !slices.ContainsFunc(t.Food, Line.changed) {
			t.Change = "Changed: same food, check the rest"
		}
	}
	return t
}
