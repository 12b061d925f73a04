package printer

import (
	"fmt"
	"slices"

	"voiced/kitchen/delivery"
	"voiced/order"
)

// changes lists what differs from the ticket that the kitchen has.
func (s sheet) changes(before delivery.Order) {
	gone, added := missing(before.Ticket, s.Ticket), missing(s.Ticket, before.Ticket)
	var others []string
	for _, c := range []struct {
		differs bool
		words   string
	}{
		{before.Delivery != s.Delivery, "Now " + mode(s.Order)},
		{!before.WantedAt.Equal(s.WantedAt), "New time"},
		{s.Delivery && before.Delivery && before.Address != s.Address, "New address"},
		{!slices.Equal(before.Allergies, s.Allergies), "ALLERGIES changed"},
		{before.Note != s.Note && s.Note != "", "New note"},
		{before.Note != s.Note && s.Note == "", "Note taken off"},
		{before.Name != s.Name, "New name"},
		{before.Phone != s.Phone, "New phone number"},
	} {
		if c.differs {
			others = append(others, c.words)
		}
	}
	if len(gone)+len(added)+len(others) == 0 {
		return
	}
	s.Rule('=')
	s.Line(centred, "WHAT CHANGED")
	s.changed("DROP ", gone)
	s.changed("ADD  ", added)
	for _, words := range others {
		s.Line(strong, words)
	}
	s.Rule('=')
	s.Line(centred, "THE WHOLE ORDER NOW")
}

func (s sheet) changed(verb string, lines []order.TicketLine) {
	for _, l := range lines {
		s.Row(strong, verb, fmt.Sprint(l.Quantity, " ", l.Name), "")
		s.details(l.Details)
	}
}

// missing returns what one ticket has more of than another.
func missing(from, in []order.TicketLine) []order.TicketLine {
	var more []order.TicketLine
	in = slices.Clone(in)
	for _, l := range from {
		for i := range in {
			if in[i].Name == l.Name && slices.Equal(in[i].Details, l.Details) {
				both := min(l.Quantity, in[i].Quantity)
				l.Quantity, in[i].Quantity = l.Quantity-both, in[i].Quantity-both
			}
		}
		if l.Quantity > 0 {
			more = append(more, l)
		}
	}
	return more
}
