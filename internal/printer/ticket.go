package printer

import (
	"fmt"
	"strings"
	"time"

	"voiced/internal/escpos"
	"voiced/kitchen/delivery"
	"voiced/order"
)

// What a cook reads is at least twice the ordinary height.
var (
	small   = escpos.Style{}
	centred = escpos.Style{Centred: true}
	tall    = escpos.Style{Height: 2}
	strong  = escpos.Style{Height: 2, Bold: true}
	heading = escpos.Style{Height: 2, Bold: true, Centred: true}
	banner  = escpos.Style{Width: 2, Height: 2, Bold: true, Centred: true}
	huge    = escpos.Style{Width: 4, Height: 4, Bold: true, Centred: true}
)

// sheet is a ticket being set.
type sheet struct {
	*escpos.Paper
	options
	delivery.Order
}

// ticket returns the bytes that print a message.
func (o options) ticket(m delivery.Message) []byte {
	s := sheet{escpos.NewPaper(o.columns, o.page), o, m.Order}
	if m.Type == delivery.Test {
		s.test(m.At)
		return s.End(o.cut)
	}
	if m.Again {
		s.notice("REPRINT", "You may have this one already.")
	}
	switch m.Type {
	case delivery.Voided:
		s.notice("CANCELLED", "Do not make this order.")
	case delivery.Revised:
		s.notice("CHANGED", fmt.Sprintf("Replaces the last ticket #%d.", s.Number))
	}
	s.Line(huge, fmt.Sprint("#", s.Number))
	if m.Type == delivery.Voided {
		s.void()
	} else {
		s.handover()
		s.allergies()
		if m.Type == delivery.Revised && m.Before != nil {
			s.changes(*m.Before)
		}
		s.lines()
		s.caller()
		s.bill()
	}
	s.Rule('-')
	if s.BranchName != "" {
		s.Line(centred, s.BranchName)
	}
	s.Line(centred, "Ordered "+s.PlacedAt.Format("Mon Jan 2, "+o.clock))
	if s.Revision > 1 {
		s.Line(centred, fmt.Sprint("Version ", s.Revision, ", ", m.At.In(s.PlacedAt.Location()).Format(o.clock)))
	}
	return s.End(o.cut)
}

func (s sheet) notice(title, meaning string) {
	s.Rule('*')
	s.Line(banner, title)
	s.Line(centred, meaning)
	s.Rule('*')
}

// test shows whether the width and the code page are set right.
func (s sheet) test(at time.Time) {
	s.notice("TEST", "Do not make anything.")
	s.Line(small, "This should fit on one line:")
	s.Line(small, "<"+strings.Repeat("-", s.columns-2)+">")
	s.Line(small, "These should be letters:")
	s.Line(tall, "Crème brûlée, jalapeño")
	s.Line(centred, at.Format("Mon Jan 2, "+s.clock))
}

func (s sheet) void() {
	if s.Name != "" {
		s.Line(heading, s.Name)
	}
	s.Rule('-')
	for _, l := range s.Ticket {
		s.Row(small, "VOID ", fmt.Sprint(l.Quantity, " ", l.Name), "")
	}
}

func mode(o delivery.Order) string {
	if o.Delivery {
		return "DELIVERY"
	}
	return "PICKUP"
}

func (s sheet) handover() {
	s.Line(banner, mode(s.Order))
	if s.WantedAt.IsZero() {
		s.Line(heading, "ASAP, by "+s.time(s.ReadyAt))
	} else {
		s.Line(banner, "FOR "+s.time(s.WantedAt))
	}
	if !s.LeaveAt.IsZero() {
		s.Line(heading, "Leave by "+s.time(s.LeaveAt))
	}
}

// time names the day too, unless it is the one on which the order was placed.
func (s sheet) time(at time.Time) string {
	if at.Format(time.DateOnly) != s.PlacedAt.Format(time.DateOnly) {
		return at.Format("Mon " + s.clock)
	}
	return at.Format(s.clock)
}

func (s sheet) allergies() {
	if len(s.Allergies) == 0 {
		return
	}
	s.Rule('!')
	s.Line(banner, "ALLERGY")
	for _, allergy := range s.Allergies {
		s.Line(banner, strings.ToUpper(allergy))
	}
	s.Rule('!')
}

func (s sheet) lines() {
	for _, l := range s.Ticket {
		s.Rule('-')
		s.Row(strong, fmt.Sprintf("%-2d ", l.Quantity), l.Name, l.Price)
		s.details(l.Details)
	}
	if s.Note != "" {
		s.Rule('-')
		s.Row(strong, "NOTE: ", s.Note, "")
	}
}

func (s sheet) details(details []order.Detail) {
	for _, d := range details {
		indent := strings.Repeat("  ", min(max(d.Depth, 0), 3))
		switch {
		case d.Without:
			s.Row(strong, indent+"** ", strings.ToUpper(d.Text)+" **", "")
		case d.Note:
			s.Row(strong, indent+" > ", d.Text, "")
		default:
			s.Row(tall, indent+"   ", d.Text, "")
		}
	}
}

func (s sheet) caller() {
	s.Rule('=')
	for _, text := range []string{s.Name, s.Phone, s.Address} {
		if text != "" {
			s.Line(tall, text)
		}
	}
}

func (s sheet) bill() {
	s.Rule('-')
	for _, c := range s.Charges {
		if c.Kind == order.ChargeTaxIncluded {
			c.Name += " (included)"
		}
		s.Row(small, "", c.Name, c.Amount)
	}
	s.Row(tall, "", "Total "+s.Currency, s.Total)
	if s.Paid == "" {
		s.Row(strong, "", "TO COLLECT", s.Total)
		return
	}
	s.Row(small, "", "Paid", s.Paid)
	if owed, overpaid := strings.CutPrefix(s.Balance, "-"); strings.Trim(owed, "0.") == "" || overpaid {
		s.Line(banner, "PAID")
	} else {
		s.Row(strong, "", "TO COLLECT", s.Balance)
	}
}
