package square

import (
	"context"
	"encoding/json"
	"net/http"
	"net/url"
)

// The longest texts that Square takes.
const (
	MaxReference       = 40
	MaxTicketName      = 30
	MaxName            = 255
	MaxLineNote        = 2000
	MaxFulfillmentNote = 500
	MaxPhone           = 17
	MaxAddressLine     = 500
)

// The states that orders, fulfillments, payments and refunds share.
const (
	Completed = "COMPLETED"
	Canceled  = "CANCELED"
)

// Order is an order as it is sent, or as Square has it.
type Order struct {
	ID             string          `json:"id,omitempty"`
	Version        int             `json:"version,omitempty"`
	State          string          `json:"state,omitempty"`
	LocationID     string          `json:"location_id"`
	ReferenceID    string          `json:"reference_id,omitempty"`
	TicketName     string          `json:"ticket_name,omitempty"`
	Source         Source          `json:"source,omitzero"`
	Pricing        Pricing         `json:"pricing_options,omitzero"`
	LineItems      []LineItem      `json:"line_items,omitempty"`
	Discounts      []Discount      `json:"discounts,omitempty"`
	ServiceCharges []ServiceCharge `json:"service_charges,omitempty"`
	Fulfillments   []Fulfillment   `json:"fulfillments,omitempty"`
	Tenders        []Tender        `json:"tenders,omitempty"`
	Total          Money           `json:"total_money,omitzero"`
}

// Source is where staff see that an order came from.
type Source struct {
	Name string `json:"name"`
}

// Pricing says which of the catalog's rules apply.
type Pricing struct {
	AutoApplyTaxes bool `json:"auto_apply_taxes"`
}

// LineItem is a variation from the catalog, or an ad hoc line with a Name. BasePrice overrides the catalog's.
type LineItem struct {
	CatalogID string         `json:"catalog_object_id,omitempty"`
	Name      string         `json:"name,omitempty"`
	Quantity  int            `json:"quantity,string"`
	BasePrice *Money         `json:"base_price_money,omitempty"`
	Note      string         `json:"note,omitempty"`
	Modifiers []LineModifier `json:"modifiers,omitempty"`
}

// LineModifier is a modifier from the catalog, or an ad hoc one.
type LineModifier struct {
	CatalogID string `json:"catalog_object_id,omitempty"`
	Name      string `json:"name,omitempty"`
	Quantity  int    `json:"quantity,string,omitempty"`
	BasePrice *Money `json:"base_price_money,omitempty"`
}

// Discount is an amount off the whole order, before tax.
type Discount struct {
	Name   string `json:"name"`
	Amount Money  `json:"amount_money"`
	Scope  string `json:"scope"`
}

// ServiceCharge is an amount added to the order.
type ServiceCharge struct {
	Name   string `json:"name"`
	Amount Money  `json:"amount_money"`
	Phase  string `json:"calculation_phase"`
}

// Fulfillment is how an order is handed over. It is what Point of Sale shows.
type Fulfillment struct {
	UID      string    `json:"uid,omitempty"`
	Type     string    `json:"type,omitempty"`
	State    string    `json:"state,omitempty"`
	Pickup   *Handover `json:"pickup_details,omitempty"`
	Delivery *Handover `json:"delivery_details,omitempty"`
}

// Handover is the details of a pickup or a delivery.
type Handover struct {
	Recipient Recipient `json:"recipient,omitzero"`
	Schedule  string    `json:"schedule_type,omitempty"`
	PrepTime  string    `json:"prep_time_duration,omitempty"`
	PickupAt  string    `json:"pickup_at,omitempty"`
	DeliverAt string    `json:"deliver_at,omitempty"`
	Note      string    `json:"note,omitempty"`
}

// Recipient is who gets an order.
type Recipient struct {
	Name    string  `json:"display_name"`
	Phone   string  `json:"phone_number,omitempty"`
	Address Address `json:"address,omitzero"`
}

// Address is where a delivery goes.
type Address struct {
	Line string `json:"address_line_1"`
}

// Tender is a payment toward an order. Its ID is the payment's.
type Tender struct {
	ID string `json:"id"`
}

type orderRequest struct {
	Key   string `json:"idempotency_key,omitempty"`
	Order Order  `json:"order"`
}

// Calculate prices an order, and creates nothing.
func (c *Client) Calculate(ctx context.Context, o Order) (Order, error) {
	return fetch[Order](ctx, c, http.MethodPost, "/v2/orders/calculate", orderRequest{Order: o}, "order")
}

// OrderRequest is the body that CreateOrder and CreateLink take. Square
// refuses a key with any other body, so a caller keeps it until it is answered.
func OrderRequest(key string, o Order) (json.RawMessage, error) {
	return json.Marshal(orderRequest{key, o})
}

// CreateOrder makes an order, or returns the one that the same request made.
func (c *Client) CreateOrder(ctx context.Context, request json.RawMessage) (Order, error) {
	return fetch[Order](ctx, c, http.MethodPost, "/v2/orders", request, "order")
}

// Order returns an order as it stands.
func (c *Client) Order(ctx context.Context, id string) (Order, error) {
	return fetch[Order](ctx, c, http.MethodGet, "/v2/orders/"+url.PathEscape(id), nil, "order")
}

// versionTries is how often Change reads an order whose version Square has raised meanwhile.
const versionTries = 3

// Change reads an order and sends the fields that change gives, unless it gives nil. It returns the order as it then stands.
func (c *Client) Change(ctx context.Context, id string, change func(Order) *Order) (Order, error) {
	for try := 1; ; try++ {
		o, err := c.Order(ctx, id)
		if err != nil {
			return o, err
		}
		fields := change(o)
		if fields == nil {
			return o, nil
		}
		fields.LocationID, fields.Version = o.LocationID, o.Version
		o, err = fetch[Order](ctx, c, http.MethodPut, "/v2/orders/"+url.PathEscape(id), orderRequest{Order: *fields}, "order")
		if !Has(err, CodeVersionMismatch) || try == versionTries {
			return o, err
		}
	}
}
