package squarepos

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"voiced/internal/square"
	"voiced/kitchen/delivery"
	"voiced/menu"
	"voiced/order"
)

// pricing is whose prices an order is sent at.
type pricing int

const (
	// atCatalog leaves the prices of what has an id to Square, atOurs overrides them, and adHoc uses no ids.
	atCatalog pricing = iota
	atOurs
	adHoc
)

// payment is how an order in Square is paid for.
type payment int

const (
	paidOnCollection payment = iota
	paidByLink
	// paidBefore stands in for an order that a link made, which has booked the sale.
	paidBefore
)

// draft is an order that is ready to be priced in any of those ways.
type draft struct {
	head     square.Order
	lines    []line
	charges  []order.Charge
	total    menu.Money
	currency menu.Currency
	// taxed is true if tax is added to the prices.
	taxed bool
	// feeTax is the part of that which is on fees. Square's own taxes are only on items.
	feeTax menu.Money
	// overflow is the order's note, if it is too long for its own place.
	overflow string
}

// line is a line of the ticket, and what of it the catalog has.
type line struct {
	order.TicketLine
	each menu.Money
	// variation is empty if the item has no id. base is what it costs here.
	variation string
	base      menu.Money
	modifiers []order.Choice
	// known are the rows of the ticket that the ids already say.
	known []string
}

func (a *Account) draft(dishes *menu.Menu, m delivery.Message, paid payment) (d draft, err error) {
	o := m.Order
	d.currency = menu.Currency(o.Currency)
	parse := func(decimal string) menu.Money {
		amount, bad := d.currency.Parse(decimal)
		err = errors.Join(err, bad)
		return amount
	}
	d.head, d.overflow = a.head(m, paid)
	if paid == paidBefore { // With no ids, Square counts neither the sales nor the stock again.
		for _, t := range o.Ticket {
			d.lines = append(d.lines, line{TicketLine: t})
		}
		if a.unpaid == unpaidCash || a.unpaid == unpaidExternal {
			d.total = parse(cmp.Or(o.Balance, o.Total))
		}
		d.charges = []order.Charge{{Kind: order.ChargeFee, Name: "Balance of a changed order", Amount: d.total}}
		return d, err
	}
	d.total = parse(o.Total)
	for _, c := range o.Charges {
		d.charges, d.taxed = append(d.charges, order.Charge{Kind: c.Kind, Name: c.Name, Amount: parse(c.Amount)}), d.taxed || c.Kind == order.ChargeTax
	}
	merged := order.Merge(dishes, o.Lines)
	for i, t := range o.Ticket {
		l := line{TicketLine: t, each: parse(t.Price) / menu.Money(max(t.Quantity, 1))}
		if len(merged) == len(o.Ticket) {
			l.identify(dishes, merged[i])
		}
		d.lines = append(d.lines, l)
	}
	return d, err
}

// identify finds the line's ids. A choice that Square has no way to say, such as a half or a refusal, is left to the note.
func (l *line) identify(dishes *menu.Menu, cart order.Line) {
	item := dishes.Item(cart.SKU)
	if item == nil {
		return
	}
	l.variation, l.base = item.SquareVariation, item.Price
	for _, c := range cart.Choices(dishes) {
		text := c.Option.Name
		switch {
		case c.Without || c.Included || c.Amount != "" || c.Part != "" || len(c.Nested) > 0:
			continue
		case c.Option.SquareVariation != "":
			l.variation, l.base = c.Option.SquareVariation, item.Price+c.Option.Price
		case c.Option.SquareModifier != "" && c.Option.Price >= 0:
			l.modifiers = append(l.modifiers, c)
		default:
			continue
		}
		if c.Count > 1 {
			text = fmt.Sprintf("%d x %s", c.Count, text)
		}
		l.known = append(l.known, text)
	}
}

// rest is what the line costs beyond its variation and its modifiers.
func (l line) rest() menu.Money {
	rest := l.each - l.base
	for _, c := range l.modifiers {
		rest -= c.Option.Price * menu.Money(c.Portions())
	}
	return rest
}

func (l line) inCatalog() bool { return l.variation != "" && l.base+l.rest() >= 0 }

// taxOnFees is about what a branch's taxes add to the order's fees.
func (d draft) taxOnFees(taxes []order.Tax) (due menu.Money) {
	var fees menu.Money
	for _, c := range d.charges {
		if c.Kind == order.ChargeDelivery || c.Kind == order.ChargeFee {
			fees += c.Amount
		}
	}
	for _, tax := range taxes {
		if tax.OnFees {
			due += tax.Rate.Of(fees)
		}
	}
	return due
}

func (d draft) money(amount menu.Money) *square.Money {
	return &square.Money{Amount: amount, Currency: d.currency}
}

func (d draft) item(l line, how pricing) square.LineItem {
	if how == adHoc || !l.inCatalog() {
		return square.LineItem{Name: clip(l.Name, square.MaxName), Quantity: l.Quantity, BasePrice: d.money(l.each), Note: details(l.Details, nil)}
	}
	item := square.LineItem{CatalogID: l.variation, Quantity: l.Quantity, Note: details(l.Details, l.known)}
	for _, c := range l.modifiers {
		modifier := square.LineModifier{CatalogID: c.Option.SquareModifier, Quantity: c.Portions()}
		if how == atOurs {
			modifier.BasePrice = d.money(c.Option.Price)
		}
		item.Modifiers = append(item.Modifiers, modifier)
	}
	rest := l.rest()
	if rest > 0 {
		item.Modifiers = append(item.Modifiers, square.LineModifier{Name: "Extras, as noted", BasePrice: d.money(rest)})
	}
	if rest < 0 || how == atOurs {
		item.BasePrice = d.money(l.base + min(rest, 0))
	}
	return item
}

func details(rows []order.Detail, known []string) string {
	var said []string
	for _, row := range rows {
		switch {
		case row.Without:
			said = append(said, strings.ToUpper(row.Text))
		case row.Note || row.Depth > 0 || !slices.Contains(known, row.Text):
			said = append(said, row.Text)
		}
	}
	return strings.Join(said, ", ")
}

func (d draft) order(how pricing) square.Order {
	o := d.head
	// Square taxes only what is in its catalog. Otherwise our tax goes as a charge, since Square takes no tax by amount.
	o.Pricing.AutoApplyTaxes = how == atCatalog && !slices.ContainsFunc(d.lines, func(l line) bool { return !l.inCatalog() })
	for i, l := range d.lines {
		item := d.item(l, how)
		if i == 0 {
			item.Note = strings.TrimSpace(item.Note + "\n" + d.overflow)
		}
		item.Note = clip(item.Note, square.MaxLineNote)
		o.LineItems = append(o.LineItems, item)
	}
	for _, c := range d.charges {
		if c.Kind != order.ChargeTaxIncluded && (c.Kind != order.ChargeTax || !o.Pricing.AutoApplyTaxes) {
			d.charge(&o, c.Name, c.Amount)
		}
	}
	return o
}

func (d draft) charge(o *square.Order, name string, amount menu.Money) {
	if name = clip(name, square.MaxName); amount < 0 {
		o.Discounts = append(o.Discounts, square.Discount{Name: name, Amount: *d.money(-amount), Scope: "ORDER"})
	} else if amount > 0 {
		o.ServiceCharges = append(o.ServiceCharges, square.ServiceCharge{Name: name, Amount: *d.money(amount), Phase: "SUBTOTAL_PHASE"})
	}
}
