package squarepos

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"voiced/internal/square"
	"voiced/kitchen/delivery"
)

// head is an order without its food: who it is for, when, and what staff must know.
// If that note does not fit in its place, head also returns the whole of it.
func (a *Account) head(m delivery.Message, paid payment) (head square.Order, overflow string) {
	o := m.Order
	var said []string
	if m.Type == delivery.Revised || paid == paidBefore {
		said = append(said, fmt.Sprintf("CHANGED: replaces the earlier #%d", o.Number))
	}
	switch due := collect(o); {
	case paid == paidBefore && due == "":
		said = append(said, "PAID by link")
	case paid == paidBefore && o.Paid != "":
		said = append(said, "PART PAID by link: collect "+due)
	case paid != paidByLink && due != "":
		said = append(said, "NOT PAID: collect "+due)
	}
	note := strings.Join(append(said, warnings(o)...), "\n")
	if len(note) > square.MaxFulfillmentNote {
		overflow = note
	}
	h := &square.Handover{
		Recipient: square.Recipient{Name: clip(cmp.Or(o.Name, fmt.Sprintf("Order %d", o.Number)), square.MaxName)},
		Note:      clip(note, square.MaxFulfillmentNote),
	}
	if len(o.Phone) <= square.MaxPhone {
		h.Recipient.Phone = o.Phone
	}
	f, made := square.Fulfillment{Type: "PICKUP", State: "PROPOSED", Pickup: h}, o.ReadyAt
	if !o.LeaveAt.IsZero() {
		made = o.LeaveAt
	}
	// Square refuses a delivery that lacks either, and one that is erased or withheld does.
	if o.Delivery && a.deliveries == deliveryPartner && h.Recipient.Phone != "" && o.Address != "" {
		f.Type, f.Pickup, f.Delivery = "DELIVERY", nil, h
		h.Recipient.Address.Line = clip(o.Address, square.MaxAddressLine)
	}
	switch {
	case o.WantedAt.IsZero():
		h.Schedule, h.PrepTime = "ASAP", fmt.Sprintf("PT%dM", max(made.Sub(m.At).Round(time.Minute)/time.Minute, 1))
	case f.Delivery != nil:
		h.Schedule, h.DeliverAt = "SCHEDULED", o.ReadyAt.Format(time.RFC3339)
	default:
		h.Schedule, h.PickupAt = "SCHEDULED", made.Format(time.RFC3339)
	}
	return square.Order{
		LocationID: a.LocationID, ReferenceID: clip(o.ID, square.MaxReference), Source: square.Source{Name: "Phone"},
		TicketName: clip(strings.TrimSpace(fmt.Sprintf("#%d %s", o.Number, o.Name)), square.MaxTicketName), Fulfillments: []square.Fulfillment{f},
	}, overflow
}

// collect is what is left to pay, or empty if nothing is.
func collect(o delivery.Order) string {
	due := cmp.Or(o.Balance, o.Total)
	if strings.Trim(due, "0.") == "" {
		return ""
	}
	return due + " " + o.Currency
}

// warnings are the gravest first, since a long note is cut short.
func warnings(o delivery.Order) (said []string) {
	if len(o.Allergies) > 0 {
		said = append(said, "ALLERGY: "+strings.Join(o.Allergies, ", "))
	}
	if o.Delivery {
		said = append(said, "DELIVERY to "+cmp.Or(o.Address, "an address that was erased"))
	}
	if o.Note != "" {
		said = append(said, o.Note)
	}
	return said
}

// changeNote is a whole ticket, for an order whose lines Square will not change.
func changeNote(o delivery.Order) string {
	said := append([]string{"CHANGED: make this, not the items shown. Due " + o.ReadyAt.Format("Mon 15:04")}, warnings(o)...)
	if due := collect(o); due != "" {
		said = append(said, "Collect "+due)
	}
	for _, l := range o.Ticket {
		said = append(said, strings.TrimSuffix(fmt.Sprintf("%d x %s: %s", l.Quantity, l.Name, details(l.Details, nil)), ": "))
	}
	return strings.Join(said, "\n")
}

// clip counts bytes, which is safe whether Square's limits are in those or in characters.
func clip(text string, most int) string {
	if len(text) <= most {
		return text
	}
	return strings.ToValidUTF8(text[:most-len("…")], "") + "…"
}
