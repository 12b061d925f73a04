package cart

import (
	"net/http"
	"slices"
	"strings"
	"time"

	"voiced/internal/branch"
	"voiced/internal/dashboard/web"
	"voiced/internal/store"
	"voiced/menu"
	"voiced/order"
)

type apiHandover struct {
	Delivery bool   `json:"delivery,omitempty"`
	Street   string `json:"street,omitempty" jsonschema:"maxLength=300" jsonschema_description:"A delivery's address, without its postcode."`
	Postcode string `json:"postcode,omitempty" jsonschema:"maxLength=20"`
	Time     string `json:"time,omitempty" jsonschema:"maxLength=16" jsonschema_description:"On the branch's clock, as 2026-03-06T18:15, and up to 8 days ahead. Absent for as soon as possible."`
	Note     string `json:"note,omitempty" jsonschema:"maxLength=500" jsonschema_description:"For the kitchen or the driver."`
}

const (
	timeLayout = "2006-01-02T15:04"
	furthest   = 8 * 24 * time.Hour
)

func handoverOf(b branch.Branch, o store.Order) *apiHandover {
	h := &apiHandover{Delivery: o.Delivery, Street: o.Address, Note: o.Note}
	if at := strings.LastIndex(o.Address, ", "); at >= 0 {
		h.Street, h.Postcode = o.Address[:at], o.Address[at+2:]
	}
	if !o.WantedAt.IsZero() {
		h.Time = b.Local(o.WantedAt).Format(timeLayout)
	}
	return h
}

// terms is a handover as the branch's rules make it.
type terms struct {
	apiHandover
	wanted  time.Time
	fee     menu.Money
	journey time.Duration
	tariff  order.Tariff
}

// termsOf works a handover out for the order was, which is zero for a new one.
// With no handover the order keeps its own. After an error the terms are those of the rest.
func termsOf(b branch.Branch, h *apiHandover, was store.Order) (t terms, err error) {
	old := handoverOf(b, was)
	if t.apiHandover = *old; h != nil {
		t.apiHandover = *h
	}
	unfit := func(why string) { err = web.Fail(http.StatusUnprocessableEntity, "%s", why) }
	now := time.Now()

	if t.wanted = was.WantedAt; t.Time != old.Time {
		t.wanted = time.Time{}
		switch at, unread := time.ParseInLocation(timeLayout, t.Time, b.Local(now).Location()); {
		case t.Time == "":
		case unread != nil:
			unfit("write the time as 2026-03-06T18:15")
		case at.Before(now):
			unfit("the time has passed: leave it empty for as soon as possible")
		case at.Sub(now) > furthest:
			unfit("the time is more than 8 days ahead")
		default:
			t.wanted = at
		}
	}
	// A correction keeps the deals of the hour at which the order was made.
	pricedAt := t.wanted
	if pricedAt.IsZero() && was.WantedAt.IsZero() {
		pricedAt = was.PlacedAt
	}
	if pricedAt.IsZero() {
		pricedAt = now
	}
	t.tariff = b.TariffAt(pricedAt)

	t.Postcode = strings.ToUpper(strings.TrimSpace(t.Postcode))
	switch zone, served := b.Delivery.ZoneOf(t.Postcode); {
	case !t.Delivery:
	case served:
		t.fee, t.journey = zone.Fee, zone.Journey()
	case was.Delivery && t.Postcode == old.Postcode: // its zone has gone since it was promised
		t.journey = was.Journey
		if at := slices.IndexFunc(was.Charges, func(c order.Charge) bool { return c.Kind == order.ChargeDelivery }); at >= 0 {
			t.fee = was.Charges[at].Amount
		}
	case !b.Delivery.Offered():
		unfit("this branch has no delivery zones")
	case t.Postcode == "":
		unfit("a delivery needs a postcode")
	default:
		unfit("that postcode is outside the delivery zones")
	}
	return t, err
}

func (t terms) bill(m *menu.Menu, lines []order.Line) order.Bill {
	return t.tariff.Bill(m, lines, t.Delivery, t.fee)
}

// apply gives a placement the terms, and the bill that they make of its lines.
func (t terms) apply(m *menu.Menu, p *order.Placement) error {
	bill := t.bill(m, p.Lines)
	p.Total, p.Charges, p.Note, p.Journey = bill.Total, bill.Charges, private(t.Note), t.journey
	if p.Handover = (order.Handover{Delivery: t.Delivery, At: t.wanted}); !t.Delivery {
		return nil
	}
	if private(t.Street).IsZero() {
		return web.Fail(http.StatusUnprocessableEntity, "a delivery needs an address")
	}
	p.Handover.Address = private(strings.TrimSpace(t.Street) + ", " + t.Postcode)
	return nil
}
