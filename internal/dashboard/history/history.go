// Package history is the screen and the API of past calls and their orders.
package history

import (
	"cmp"
	"embed"
	"net/http"
	"time"

	"voiced/internal/auth"
	"voiced/internal/dashboard/web"
	"voiced/internal/store"
	"voiced/order"
)

//go:embed static templates
var files embed.FS

type area struct{ *web.Area }

// Mount adds the area.
func Mount(site *web.Site) {
	a := area{site.Area("calls", files)}
	web.Enum(a.Area, store.CallsOrdered, store.CallsCancelled, store.CallsNoOrder, store.CallsWithStaff)
	route := func(path, id, summary string) web.Route {
		return web.Route{Method: http.MethodGet, Path: web.Branch + path, Role: auth.Manager, ID: id, Summary: summary}
	}
	web.API(a.Area, route("/calls", "listCalls", "Search calls and their orders, newest first"), a.list)
	web.API(a.Area, route("/calls/{call}", "getCall", "One call: its words, decisions, delays and order"), a.get)
	asCase := route("/calls/{call}/case", "getCallAsCase", "A call as one line of a file for voiced eval")
	asCase.Produces, asCase.Faults = "application/jsonl", map[int]string{409: "The caller said nothing, or their words have been erased."}
	web.Raw(a.Area, asCase, a.asCase)

	assets := []string{"calls/history.css"}
	a.Page(web.Page{Path: "/calls", Title: "Calls and orders", Role: auth.Manager, Template: "calls", Class: "wide", Assets: assets}, a.listPage)
	a.Page(web.Page{Path: "/calls/{call}", Title: "Call", Role: auth.Manager, Template: "call", Class: "wide", Assets: assets}, a.callPage)
}

type apiCallQuery struct {
	Search string           `json:"q,omitempty" jsonschema:"maxLength=100" jsonschema_description:"A ticket's number, the last 4 or more digits of a phone number, or the start of a first or last name."`
	Filter store.CallFilter `json:"only,omitempty"`
	From   string           `json:"from,omitempty" jsonschema:"format=date" jsonschema_description:"The first day, on the branch's clock."`
	To     string           `json:"to,omitempty" jsonschema:"format=date" jsonschema_description:"The last day."`
	web.Paging
}

type apiCallPage struct {
	Calls []apiCall `json:"calls"`
	web.Paged
	cursor string
}

type apiCall struct {
	ID        string              `json:"id"`
	Line      string              `json:"line" jsonschema_description:"The kind of phone line, or staff for an order that staff typed in."`
	StartedAt time.Time           `json:"started_at"`
	EndedAt   *time.Time          `json:"ended_at,omitempty"`
	Ending    order.Ending        `json:"ending,omitempty"`
	Handoff   order.HandoffReason `json:"handoff,omitempty" jsonschema_description:"Why the call was passed to staff."`
	Name      string              `json:"name"`
	Phone     string              `json:"phone"`
	Order     *apiCallOrder       `json:"order,omitempty" jsonschema_description:"The order that it placed, or called back about."`
}

type apiCallOrder struct {
	ID       string `json:"id"`
	Number   int    `json:"number"`
	Status   string `json:"status" jsonschema_description:"An order's status, or pending while it waits for approval or payment."`
	Total    string `json:"total"`
	Currency string `json:"currency"`
	Delivery bool   `json:"delivery"`
	Upcoming bool   `json:"upcoming" jsonschema_description:"It is for later, and the kitchen does not have it yet."`
	// Amount is the total with its sign.
	Amount string `json:"-"`
}

func callOf(c store.CallSummary) apiCall {
	call := apiCall{ID: c.ID, Line: c.Line, StartedAt: c.StartedAt, EndedAt: c.EndedAt, Ending: c.Ending, Handoff: c.Handoff, Name: c.Name, Phone: c.Phone}
	if c.Taken {
		call.Handoff = cmp.Or(c.Handoff, order.HandoffTaken)
	}
	if c.OrderID != "" {
		call.Order = &apiCallOrder{c.OrderID, c.Number, string(c.Status), c.Currency.Format(c.Total), string(c.Currency), c.Delivery, c.Upcoming, web.Money(c.Currency, c.Total)}
	}
	return call
}

func (a area) list(r *web.Request, in apiCallQuery) (apiCallPage, error) {
	q := store.CallQuery{Search: in.Search, Filter: in.Filter, Cursor: in.Cursor, Limit: in.Size()}
	for i, given := range []string{in.From, in.To} {
		date, err := time.Parse(time.DateOnly, given)
		switch {
		case given == "":
		case err != nil:
			return apiCallPage{}, web.Fail(http.StatusBadRequest, "write a date as 2026-03-06")
		case i == 0:
			q.From = store.DayStart(r.Branch.Branch, date)
		default:
			q.Before = store.DayStart(r.Branch.Branch, date.AddDate(0, 0, 1))
		}
	}
	calls, cursor, err := a.Store.Calls(r.Context(), r.Branch.ID, q)
	page := apiCallPage{[]apiCall{}, r.Next(cursor), cursor}
	for _, c := range calls {
		page.Calls = append(page.Calls, callOf(c))
	}
	return page, err
}

// option is one value of a filter.
type option struct {
	Value store.CallFilter
	Label string
}

var filters = []option{
	{"", "All calls"}, {store.CallsOrdered, "With an order"}, {store.CallsCancelled, "Cancelled orders"},
	{store.CallsNoOrder, "With no order"}, {store.CallsWithStaff, "Passed to staff"},
}

func (a area) listPage(r *web.Request) (any, error) {
	query := r.URL.Query()
	in := apiCallQuery{Search: query.Get("q"), From: query.Get("from"), To: query.Get("to"), Paging: web.Paging{Cursor: query.Get("cursor")}}
	if len(in.Search) > 400 {
		return nil, web.Fail(http.StatusBadRequest, "a search has at most 100 characters")
	}
	for _, f := range filters {
		if string(f.Value) == query.Get("only") {
			in.Filter = f.Value
		}
	}
	page, err := a.list(r, in)
	older := ""
	if page.cursor != "" {
		query.Set("cursor", page.cursor)
		older = "?" + query.Encode()
	}
	return map[string]any{"Query": in, "Narrowed": in != apiCallQuery{}, "Filters": filters, "Calls": page.Calls, "Older": older}, err
}
