// Package orders is the API of a branch's confirmed orders.
package orders

import (
	"net/http"
	"time"

	"voiced/internal/auth"
	"voiced/internal/dashboard/web"
	"voiced/internal/store"
	"voiced/order"
)

type area struct{ *web.Area }

// Mount adds the area.
func Mount(site *web.Site) {
	a := area{site.Area("orders", nil)}
	web.Enum(a.Area, store.StatusNew, store.StatusPreparing, store.StatusReady, store.StatusDone, store.StatusCancelled)
	web.Enum(a.Area, order.ChargeDiscount, order.ChargeDelivery, order.ChargeFee, order.ChargeTax, order.ChargeTaxIncluded)
	web.Enum(a.Area, order.Light, order.Extra)
	web.Enum(a.Area, order.FirstHalf, order.SecondHalf, order.Side)
	web.API(a.Area, web.Route{
		Method: http.MethodGet, Path: web.Branch + "/orders", Role: auth.Kitchen,
		ID: "listOrders", Summary: "Confirmed orders, each once at its latest revision, newest first",
	}, a.list)
	web.API(a.Area, web.Route{
		Method: http.MethodPost, Path: web.Branch + "/orders/{order}/advance", Role: auth.Kitchen,
		ID: "advanceOrder", Summary: "Give an order another status",
		Description: "It may go back, to undo a slip, but a cancelled order stays cancelled.",
		Faults:      map[int]string{409: "The order has changed since that version, or was cancelled."},
	}, a.advance)
}

type apiOrderPage struct {
	Orders []Order `json:"orders"`
	web.Paged
}

// Order is an order as the API shows it.
type Order struct {
	ID        string             `json:"id"`
	CallID    string             `json:"call_id"`
	Number    int                `json:"number" jsonschema_description:"The ticket's number. It starts again each day at each branch."`
	Status    store.Status       `json:"status"`
	Revision  int                `json:"revision" jsonschema_description:"Starts at 1, and rises when the caller changes the order."`
	Version   int                `json:"version" jsonschema_description:"Rises with every change, of status too."`
	Lines     []apiLine          `json:"lines"`
	Ticket    []order.TicketLine `json:"ticket" jsonschema_description:"The lines as a cook reads them, with names and prices."`
	Total     string             `json:"total" jsonschema:"pattern=^-?[0-9]+(\\.[0-9]+)?$"`
	Currency  string             `json:"currency" jsonschema_description:"An ISO 4217 code."`
	Name      string             `json:"name"`
	Phone     string             `json:"phone"`
	Allergies []string           `json:"allergies"`
	PlacedAt  time.Time          `json:"placed_at"`
	ReadyAt   time.Time          `json:"ready_at" jsonschema_description:"When the food is due: at the door, for a delivery."`
	Terms
}

// apiLine differs from order.Line in that its modifiers are never left out.
type apiLine struct {
	SKU       string           `json:"sku"`
	Quantity  int              `json:"quantity"`
	Modifiers []order.Modifier `json:"modifiers"`
	Notes     []order.Note     `json:"notes,omitempty"`
}

type apiAdvance struct {
	Status  store.Status `json:"status"`
	Version int          `json:"version" jsonschema:"minimum=1,maximum=2147483647" jsonschema_description:"The order's version as last read. If it has changed since, the answer is 409."`
}

// Of returns an order as the API shows it.
func Of(o store.Order) Order {
	lines := []apiLine{}
	for _, l := range o.Lines {
		lines = append(lines, apiLine{l.SKU, l.Quantity, web.List(l.Modifiers), l.Notes})
	}
	return Order{
		ID: o.ID, CallID: o.CallID, Number: o.Number, Status: o.Status, Revision: o.Revision, Version: o.Version,
		Lines: lines, Ticket: web.List(o.Ticket), Total: o.Currency.Format(o.Total), Currency: string(o.Currency),
		Name: o.Name, Phone: o.Phone, Allergies: web.List(o.Allergies), PlacedAt: o.PlacedAt, ReadyAt: o.ReadyAt, Terms: TermsOf(o),
	}
}

func (a area) list(r *web.Request, in web.Paging) (apiOrderPage, error) {
	orders, cursor, err := a.Store.Orders(r.Context(), r.Branch.ID, in.Cursor, in.Size())
	page := apiOrderPage{[]Order{}, r.Next(cursor)}
	for _, o := range orders {
		page.Orders = append(page.Orders, Of(o))
	}
	return page, err
}

func (a area) advance(r *web.Request, in apiAdvance) (Order, error) {
	ctx := r.Context()
	o, err := a.Store.Order(ctx, r.Branch.ID, r.Param("order"))
	if err == nil {
		err = a.Kitchen.Advance(ctx, r.Branch.ID, o.ID, in.Version, in.Status, r.Who.Actor)
	}
	if err == nil {
		o, err = a.Store.Order(ctx, r.Branch.ID, o.ID)
	}
	r.Detail = string(in.Status)
	return Of(o), err
}
