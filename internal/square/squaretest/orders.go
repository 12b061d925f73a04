package squaretest

import (
	"cmp"
	"regexp"
	"slices"
	"time"
)

// Money is an amount in minor units.
type Money struct {
	Amount   int64  `json:"amount"`
	Currency string `json:"currency"`
}

func (m *Money) check(field string) *refusal {
	switch {
	case m == nil:
		return require(false, field)
	case m.Currency != Currency:
		return invalid("CURRENCY_MISMATCH", field)
	case m.Amount < 0:
		return invalid("VALUE_TOO_LOW", field)
	}
	return nil
}

// Order is an order as the API has it.
type Order struct {
	ID          string `json:"id,omitempty"`
	Version     int    `json:"version,omitempty"`
	State       string `json:"state,omitempty"`
	LocationID  string `json:"location_id"`
	ReferenceID string `json:"reference_id,omitempty"`
	TicketName  string `json:"ticket_name,omitempty"`
	Source      struct {
		Name string `json:"name"`
	} `json:"source"`
	Pricing struct {
		AutoApplyTaxes bool `json:"auto_apply_taxes"`
	} `json:"pricing_options"`
	Lines          []Line        `json:"line_items,omitempty"`
	Discounts      []Charge      `json:"discounts,omitempty"`
	ServiceCharges []Charge      `json:"service_charges,omitempty"`
	Fulfillments   []Fulfillment `json:"fulfillments,omitempty"`
	Tenders        []object      `json:"tenders,omitempty"`
	Tax            *Money        `json:"total_tax_money,omitempty"`
	Total          *Money        `json:"total_money,omitempty"`
}

// Line is a line item, or one of its modifiers.
type Line struct {
	CatalogID string `json:"catalog_object_id,omitempty"`
	Name      string `json:"name,omitempty"`
	Quantity  int64  `json:"quantity,string,omitempty"`
	BasePrice *Money `json:"base_price_money,omitempty"`
	Note      string `json:"note,omitempty"`
	Modifiers []Line `json:"modifiers,omitempty"`
}

// Charge is a discount, which has a Scope, or a service charge, which has a Phase.
type Charge struct {
	Name   string `json:"name"`
	Amount *Money `json:"amount_money"`
	Scope  string `json:"scope,omitempty"`
	Phase  string `json:"calculation_phase,omitempty"`
}

// Fulfillment is how an order is handed over.
type Fulfillment struct {
	UID      string   `json:"uid,omitempty"`
	Type     string   `json:"type,omitempty"`
	State    string   `json:"state,omitempty"`
	Pickup   *Details `json:"pickup_details,omitempty"`
	Delivery *Details `json:"delivery_details,omitempty"`
}

// Details are those of a pickup or a delivery.
type Details struct {
	Recipient struct {
		Name    string `json:"display_name"`
		Phone   string `json:"phone_number,omitempty"`
		Address struct {
			Line string `json:"address_line_1"`
		} `json:"address,omitzero"`
	} `json:"recipient"`
	Schedule  string    `json:"schedule_type,omitempty"`
	PrepTime  string    `json:"prep_time_duration,omitempty"`
	PickupAt  time.Time `json:"pickup_at,omitzero"`
	DeliverAt time.Time `json:"deliver_at,omitzero"`
	Note      string    `json:"note,omitempty"`
}

// Details returns those of the order's one fulfillment.
func (o Order) Details() *Details {
	return cmp.Or(o.Fulfillments[0].Pickup, o.Fulfillments[0].Delivery)
}

var duration = regexp.MustCompile(`^PT\d+M$`)

func (f Fulfillment) check() *refusal {
	d := map[string]*Details{"PICKUP": f.Pickup, "DELIVERY": f.Delivery}[f.Type]
	if d == nil {
		return require(false, "fulfillments.details")
	}
	at, delivery := d.PickupAt, f.Type == "DELIVERY"
	if delivery {
		at = d.DeliverAt
	}
	return cmp.Or(
		require(d.Recipient.Name != "", "recipient.display_name"), limit(d.Recipient.Name, 255, "recipient.display_name"),
		limit(d.Recipient.Phone, 17, "recipient.phone_number"), limit(d.Note, 500, "fulfillments.note"),
		require(!delivery || d.Recipient.Phone != "" && d.Recipient.Address.Line != "", "recipient.address"),
		require(d.Schedule == "ASAP" || !at.IsZero(), "pickup_at"), require(d.Schedule != "ASAP" || duration.MatchString(d.PrepTime), "prep_time_duration"),
	)
}

// each is the price of one of a line with its modifiers. It fills in what the catalog knows.
func (s *Server) each(l *Line, modifier bool) (int64, *refusal) {
	if l.CatalogID != "" {
		p, found := s.priced[l.CatalogID]
		if !found || p.modifier != modifier {
			return 0, notFound("catalog_object_id")
		}
		l.Name, l.BasePrice = p.name, cmp.Or(l.BasePrice, p.price)
		if modifier {
			l.BasePrice = cmp.Or(l.BasePrice, &Money{0, Currency})
		}
	}
	if refused := cmp.Or(
		require(l.Name != "", "name"), limit(l.Name, 255, "name"), limit(l.Note, 2000, "note"),
		l.BasePrice.check("base_price_money"), require(modifier || l.Quantity > 0, "quantity"),
	); refused != nil {
		return 0, refused
	}
	sum := l.BasePrice.Amount
	for i := range l.Modifiers {
		price, refused := s.each(&l.Modifiers[i], true)
		if refused != nil {
			return 0, refused
		}
		sum += price * max(1, l.Modifiers[i].Quantity)
	}
	return sum, nil
}

// price checks an order and fills in its totals. A tax is rounded once for the order, halves to even.
func (s *Server) price(o *Order) *refusal {
	if o.LocationID != Location {
		return notFound("location_id")
	}
	refused := cmp.Or(limit(o.ReferenceID, 40, "reference_id"), limit(o.TicketName, 30, "ticket_name"), require(len(o.Lines) > 0, "line_items"))
	if len(o.Fulfillments) > 1 {
		return invalid("ARRAY_LENGTH_TOO_LONG", "fulfillments")
	}
	for _, f := range o.Fulfillments {
		refused = cmp.Or(refused, f.check())
	}
	var gross, off, added, tax int64
	taxed := map[int64]int64{}
	for i := range o.Lines {
		l := &o.Lines[i]
		price, bad := s.each(l, false)
		refused, gross = cmp.Or(refused, bad), gross+price*l.Quantity
		for _, rate := range s.priced[l.CatalogID].taxes {
			taxed[rate] += price * l.Quantity
		}
	}
	for _, c := range o.Discounts {
		if refused = cmp.Or(refused, c.Amount.check("discounts"), limit(c.Name, 255, "name"), require(c.Scope == "ORDER", "scope")); refused == nil {
			off = min(gross, off+c.Amount.Amount)
		}
	}
	for _, c := range o.ServiceCharges {
		if refused = cmp.Or(refused, c.Amount.check("service_charges"), limit(c.Name, 255, "name"), require(c.Phase != "", "calculation_phase")); refused == nil {
			added += c.Amount.Amount
		}
	}
	for rate, amount := range taxed {
		if o.Pricing.AutoApplyTaxes && gross > 0 {
			tax += halfEven(amount*(gross-off)*rate, gross*10000)
		}
	}
	o.Tax, o.Total = &Money{tax, Currency}, &Money{gross - off + added + tax, Currency}
	return refused
}

func halfEven(n, d int64) int64 {
	q, twice := n/d, n%d*2
	if twice > d || twice == d && q%2 == 1 {
		q++
	}
	return q
}

func (s *Server) readOrder(r request) (*Order, *refusal) {
	var body struct {
		keyed
		Order Order `json:"order"`
	}
	if refused := r.read(&body); refused != nil {
		return nil, refused
	}
	return &body.Order, nil
}

func (s *Server) pricedOrder(r request) (*Order, *refusal) {
	o, refused := s.readOrder(r)
	if refused != nil {
		return nil, refused
	}
	return o, s.price(o)
}

func (s *Server) calculateOrder(r request) (object, *refusal) {
	o, refused := s.pricedOrder(r)
	return object{"order": o}, refused
}

func (s *Server) addOrder(r request, state string) (*Order, *refusal) {
	o, refused := s.pricedOrder(r)
	if refused != nil {
		return nil, refused
	}
	o.ID, o.Version, o.State = newID("order-"), 1, state
	for i := range o.Fulfillments {
		o.Fulfillments[i].UID, o.Fulfillments[i].State = newID("uid-"), "PROPOSED"
	}
	s.orders = append(s.orders, o)
	return o, nil
}

func (s *Server) createOrder(r request) (object, *refusal) {
	o, refused := s.addOrder(r, "OPEN")
	return object{"order": o}, refused
}

func (s *Server) order(id string) (*Order, *refusal) {
	if i := slices.IndexFunc(s.orders, func(o *Order) bool { return o.ID == id }); i >= 0 {
		return s.orders[i], nil
	}
	return nil, notFound("order_id")
}

func (s *Server) getOrder(r request) (object, *refusal) {
	o, refused := s.order(r.PathValue("id"))
	return object{"order": o}, refused
}

// updateOrder takes a fulfillment's state or note, or else the order's state: the two at once are not documented.
func (s *Server) updateOrder(r request) (object, *refusal) {
	o, missing := s.order(r.PathValue("id"))
	change, refused := s.readOrder(r)
	if refused = cmp.Or(missing, refused); refused != nil {
		return nil, refused
	}
	if r.fault == RaiseVersion {
		o.Version++
	}
	switch {
	case change.Version != o.Version:
		return nil, invalid("VERSION_MISMATCH", "order.version")
	case o.State == "COMPLETED" || o.State == "CANCELED":
		return nil, invalid("BAD_REQUEST", "order.state")
	case len(change.Lines) > 0:
		return nil, invalid("BAD_REQUEST", "order.line_items")
	case change.State != "" && (change.State != "CANCELED" || len(o.Tenders) > 0 || o.Fulfillments[0].State != "CANCELED"):
		return nil, invalid("INVALID_VALUE", "order.state")
	}
	for _, f := range change.Fulfillments {
		has := &o.Fulfillments[0]
		if f.UID != has.UID || has.State == "CANCELED" || f.Pickup != nil && has.Pickup == nil || f.Delivery != nil && has.Delivery == nil {
			return nil, invalid("INVALID_VALUE", "order.fulfillments")
		}
		if d := cmp.Or(f.Pickup, f.Delivery); d != nil {
			if refused := limit(d.Note, 500, "fulfillments.note"); refused != nil {
				return nil, refused
			}
			o.Details().Note = d.Note
		}
		has.State = cmp.Or(f.State, has.State)
	}
	o.State = cmp.Or(change.State, o.State)
	o.Version++
	return object{"order": o}, nil
}

// Orders returns every order, oldest first.
func (s *Server) Orders() []Order { return copies(s, &s.orders) }

// Partner gives the account the agreement under which it is shown deliveries.
func (s *Server) Partner() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.partner = true
}

// Shown returns the orders that Point of Sale has the kitchen make: paid, with a fulfillment that is open and not hidden.
func (s *Server) Shown() []Order {
	orders := s.Orders()
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.DeleteFunc(orders, func(o Order) bool {
		return len(o.Tenders) == 0 || len(o.Fulfillments) == 0 || o.Fulfillments[0].State != "PROPOSED" || o.Fulfillments[0].Type == "DELIVERY" && !s.partner
	})
}

// Complete closes an order, as staff do when they hand it over.
func (s *Server) Complete(id string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	o, _ := s.order(id)
	o.State, o.Fulfillments[0].State = "COMPLETED", "COMPLETED"
	o.Version++
}
