// Package cart lets staff finish a caller's cart, correct an order or start
// one. The cart is the client's until it is placed, and passes a call's guard each time.
package cart

import (
	"cmp"
	"context"
	"embed"
	"net/http"

	"github.com/google/uuid"
	lru "github.com/hashicorp/golang-lru/v2"

	"voiced/internal/auth"
	"voiced/internal/dashboard/board"
	"voiced/internal/dashboard/livecalls"
	"voiced/internal/dashboard/orders"
	"voiced/internal/dashboard/web"
	"voiced/internal/dialog"
	"voiced/internal/store"
	"voiced/order"
)

//go:embed static templates
var files embed.FS

const (
	maxBody   = 64 << 10
	maxAgents = 32
)

type area struct {
	*web.Area
	agents *lru.Cache[string, *dialog.Agent]
}

// Mount adds the area. It needs the board's and that of live calls.
func Mount(site *web.Site) {
	agents, _ := lru.New[string, *dialog.Agent](maxAgents) // fails only for a size below one
	a := area{site.Area("cart", files, board.Files, livecalls.Files), agents}
	a.Page(web.Page{
		Path: "/cart", Title: "Order", Role: auth.Kitchen, Template: "cart-page", Class: "narrow",
		Assets: []string{"board/tickets.css", "live-calls/calls.css", "cart/cart.css", "cart/cart.js"},
	}, func(r *web.Request) (any, error) {
		return a.open(r, apiSource{Call: r.URL.Query().Get("call"), Order: r.URL.Query().Get("order")})
	})
	web.API(a.Area, web.Route{
		Method: http.MethodGet, Path: web.Branch + "/cart", Role: auth.Kitchen,
		ID: "openCart", Summary: "The cart of a call or of an order, or else an empty one with a new order's id",
	}, a.open)
	web.API(a.Area, web.Route{
		Method: http.MethodPost, Path: web.Branch + "/cart/edit", Role: auth.Kitchen, MaxBody: maxBody, Logged: true, Secret: true,
		ID: "editCart", Summary: "Check and price a cart, and change it by words", Description: "It stores nothing.",
		Faults: map[int]string{409: "The branch has no menu."},
	}, a.edit)
	web.API(a.Area, placeRoute, a.place)
}

type apiSource struct {
	Call  string `json:"call,omitempty" jsonschema:"maxLength=100"`
	Order string `json:"order,omitempty" jsonschema:"maxLength=100"`
}

type apiCart struct {
	OrderID   string       `json:"order_id" jsonschema:"minLength=1,maxLength=100"`
	CallID    string       `json:"call_id,omitempty" jsonschema:"maxLength=100" jsonschema_description:"The call whose cart this is."`
	Revision  int          `json:"revision" jsonschema:"minimum=0,maximum=1000000" jsonschema_description:"The order's revision when the cart was opened, or 0 if it had not been placed."`
	Lines     []order.Line `json:"lines" jsonschema:"maxItems=50"`
	Name      string       `json:"name" jsonschema:"maxLength=200"`
	Phone     string       `json:"phone" jsonschema:"maxLength=40"`
	Allergies []string     `json:"allergies" jsonschema:"maxItems=20" jsonschema_description:"Each has up to 200 characters."`
	Handover  *apiHandover `json:"handover,omitempty" jsonschema_description:"Without it, an order keeps its own, and a new one is for pickup as soon as possible."`
}

type apiOpened struct {
	Cart   apiCart `json:"cart"`
	Number int     `json:"number,omitempty" jsonschema_description:"The ticket's number, if it has been placed."`
	Status string  `json:"status,omitempty" jsonschema_description:"The order's status, which may be pending."`
	// Call is for the page.
	Call *livecalls.LiveCall `json:"-"`
}

func (a area) open(r *web.Request, in apiSource) (opened apiOpened, err error) {
	ctx, c := r.Context(), &opened.Cart
	*c = apiCart{OrderID: cmp.Or(in.Order, uuid.Must(uuid.NewV7()).String()), Lines: []order.Line{}, Allergies: []string{}, Handover: &apiHandover{}}
	callsRevision := -1
	if in.Call != "" {
		call, err := a.call(ctx, r.Branch.ID, in.Call)
		if err != nil {
			return opened, err
		}
		shown, err := livecalls.Of(ctx, a.Store, call)
		if err != nil {
			return opened, err
		}
		state := dialog.Fold(call.Records)
		*c = apiCart{OrderID: state.OrderID, CallID: call.ID, Lines: state.Cart.Lines(), Name: shown.Name, Phone: shown.Phone, Allergies: shown.Allergies}
		c.Handover = handoverOf(r.Branch.Branch, livecalls.Planned(state.Plan))
		if opened.Call = &shown; state.Placed != nil {
			callsRevision = state.Placed.Revision
		}
	}
	found, err := a.Store.OrdersByID(ctx, r.Branch.ID, c.OrderID)
	if err == nil && len(found) == 0 && c.OrderID == in.Order {
		err = store.ErrNoOrder
	}
	for _, o := range found {
		c.Revision, opened.Number, opened.Status = o.Revision, o.Number, string(o.Status)
		if o.Revision != callsRevision { // or else the call's cart has it all, with any change that was not yet placed
			c.Lines, c.Name, c.Phone, c.Allergies = o.Lines, o.Name, o.Phone, web.List(o.Allergies)
			c.Handover = handoverOf(r.Branch.Branch, o)
		}
	}
	return opened, err
}

func (a area) call(ctx context.Context, branchID, id string) (store.CallSoFar, error) {
	found, err := a.Store.CallsSoFar(ctx, branchID, id)
	if len(found) == 0 {
		return store.CallSoFar{}, cmp.Or(err, store.ErrNoCall)
	}
	return found[0], nil
}

func (a area) agent(r *web.Request) (*dialog.Agent, error) {
	version := r.Branch.MenuVersion
	if version == "" {
		return nil, web.Fail(http.StatusConflict, "this branch has no menu")
	}
	if agent, ok := a.agents.Get(version); ok {
		return agent, nil
	}
	m, err := a.Store.Menu(r.Context(), version)
	if err != nil {
		return nil, err
	}
	agent := dialog.NewAgent(m)
	a.agents.Add(version, agent)
	return agent, nil
}

type apiEdit struct {
	Lines    []order.Line `json:"lines" jsonschema:"maxItems=50"`
	Turns    []string     `json:"turns,omitempty" jsonschema:"maxItems=10" jsonschema_description:"Words as a caller would say them. To answer a question, send the same lines and turns again, with the answer added."`
	Placed   bool         `json:"placed,omitempty" jsonschema_description:"The lines are an order's, which may hold the last of something. Stock is then checked only on placing."`
	OrderID  string       `json:"order_id,omitempty" jsonschema:"maxLength=100" jsonschema_description:"The cart's. An order that is placed keeps the promotions of its hour."`
	Handover *apiHandover `json:"handover,omitempty"`
}

type apiEdited struct {
	Lines     []order.Line       `json:"lines"`
	Ticket    []order.TicketLine `json:"ticket" jsonschema_description:"One for each of lines."`
	Total     string             `json:"total"`
	Price     string             `json:"total_text" jsonschema_description:"The total with its currency's sign."`
	Refusals  string             `json:"refusals" jsonschema_description:"What could not be done, in words."`
	Question  string             `json:"question" jsonschema_description:"What must be settled first, if anything."`
	Allergies []string           `json:"allergies" jsonschema_description:"Any that the last turn stated."`
	Charges   []orders.Charge    `json:"charges"`
	Rows      []board.Row        `json:"charges_text" jsonschema_description:"The charges as a page shows them."`
	Unfit     string             `json:"handover_fault" jsonschema_description:"Why the handover cannot be had, if it cannot. The total then leaves that part out."`
}

func (a area) edit(r *web.Request, in apiEdit) (apiEdited, error) {
	agent, err := a.agent(r)
	if err != nil {
		return apiEdited{}, err
	}
	was, err := a.current(r, in.OrderID)
	if err != nil {
		return apiEdited{}, err
	}
	t, unfit := termsOf(r.Branch.Branch, in.Handover, was)
	soldOut := r.Branch.SoldOutAt(t.wanted)
	if in.Placed {
		soldOut = nil
	}
	m, draft := agent.Menu(), agent.Draft(in.Lines, soldOut, in.Turns)
	bill := t.bill(m, draft.Lines)
	out := apiEdited{
		Lines: draft.Lines, Ticket: []order.TicketLine{}, Total: m.Currency.Format(bill.Total), Price: web.Money(m.Currency, bill.Total),
		Refusals: draft.Refusals, Question: draft.Question, Allergies: web.List(draft.Allergies),
		Charges: orders.ChargesOf(m.Currency, bill.Charges), Rows: board.Rows(m.Currency, bill.Charges),
	}
	if unfit != nil {
		out.Unfit = web.Sentence(unfit.Error())
	}
	for _, line := range draft.Lines {
		out.Ticket = append(out.Ticket, order.Ticket(m, []order.Line{line})...)
	}
	return out, nil
}
