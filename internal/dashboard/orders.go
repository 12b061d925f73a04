package dashboard

import (
	"fmt"
	"math"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"github.com/go-chi/chi/v5"

	"voiced/internal/dashboard/problem"
	"voiced/internal/store"
	"voiced/order"
)

const (
	defaultPage = 50
	// actor is who the log says acted. The one credential names nobody.
	actor = "staff"
)

type apiOrderPage struct {
	Orders []apiOrder `json:"orders"`
	Next   *string    `json:"next" jsonschema:"nullable" jsonschema_description:"The path of the next page, or null after the last."`
}

type apiOrder struct {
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
	ReadyAt   time.Time          `json:"ready_at" jsonschema_description:"When the food is due."`
}

// apiLine differs from order.Line in that its modifiers are never left out.
type apiLine struct {
	SKU       string           `json:"sku"`
	Quantity  int              `json:"quantity"`
	Modifiers []order.Modifier `json:"modifiers"`
}

type apiAdvance struct {
	Status  store.Status `json:"status"`
	Version int          `json:"version" jsonschema:"minimum=1,maximum=2147483647" jsonschema_description:"The order's version as last read. If it has changed since, the answer is 409."`
}

func orderOf(o store.Order) apiOrder {
	lines := []apiLine{}
	for _, l := range o.Lines {
		lines = append(lines, apiLine{l.SKU, l.Quantity, list(l.Modifiers)})
	}
	return apiOrder{
		ID: o.ID, CallID: o.CallID, Number: o.Number, Status: o.Status, Revision: o.Revision, Version: o.Version,
		Lines: lines, Ticket: list(o.Ticket), Total: o.Currency.Format(o.Total), Currency: string(o.Currency),
		Name: o.Name, Phone: o.Phone, Allergies: list(o.Allergies), PlacedAt: o.PlacedAt, ReadyAt: o.ReadyAt,
	}
}

// list keeps an empty slice from being written as null.
func list[T any](items []T) []T { return append([]T{}, items...) }

func ordersPath(branchID string) string {
	return "/api/v1/branches/" + url.PathEscape(branchID) + "/orders"
}

// param returns a part of the path, which chi leaves escaped if any of it is unusual.
func param(r *http.Request, name string) string {
	value := chi.URLParam(r, name)
	if plain, err := url.PathUnescape(value); r.URL.RawPath != "" && err == nil {
		return plain
	}
	return value
}

func (d *Dashboard) listOrders(w http.ResponseWriter, r *http.Request) {
	query, err := url.ParseQuery(r.URL.RawQuery)
	if err != nil { // Dropping a mangled cursor would give the first page again.
		problem.Write(w, http.StatusBadRequest, "the query is malformed: "+err.Error())
		return
	}
	limit, next := defaultPage, url.Values{}
	if query.Has("limit") {
		if limit, err = strconv.Atoi(query.Get("limit")); err != nil || limit < 1 || limit > store.MaxPage {
			problem.Write(w, http.StatusBadRequest, fmt.Sprintf("limit must be a whole number from 1 to %d", store.MaxPage))
			return
		}
		next.Set("limit", strconv.Itoa(limit))
	}
	branchID := param(r, "branch")
	orders, cursor, err := d.store.Orders(r.Context(), branchID, query.Get("cursor"), limit)
	if err != nil {
		d.fail(w, r, err)
		return
	}
	page := apiOrderPage{Orders: []apiOrder{}}
	for _, o := range orders {
		page.Orders = append(page.Orders, orderOf(o))
	}
	if cursor != "" {
		next.Set("cursor", cursor)
		page.Next = new(ordersPath(branchID) + "?" + next.Encode())
	}
	writeJSON(w, page)
}

func (d *Dashboard) advanceOrder(w http.ResponseWriter, r *http.Request) {
	var change apiAdvance
	if !readJSON(w, r, &change) {
		return
	}
	if !change.Status.Valid() {
		problem.Write(w, http.StatusBadRequest, fmt.Sprintf("status must be one of %q", statuses))
		return
	}
	if change.Version < 1 || change.Version > math.MaxInt32 {
		problem.Write(w, http.StatusBadRequest, "version must be the order's version, as last read")
		return
	}
	ctx, branchID := r.Context(), param(r, "branch")
	o, err := d.store.Order(ctx, branchID, param(r, "order"))
	if err == nil {
		err = d.kitchen.Advance(ctx, branchID, o.ID, change.Version, change.Status, actor)
	}
	if err == nil {
		o, err = d.store.Order(ctx, branchID, o.ID)
	}
	if err != nil {
		d.fail(w, r, err)
		return
	}
	writeJSON(w, orderOf(o))
}
