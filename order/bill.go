package order

import (
	"cmp"
	"maps"
	"slices"

	"voiced/menu"
)

// Bill is what an order comes to. Total is Subtotal plus every charge that is not ChargeTaxIncluded.
type Bill struct {
	Subtotal menu.Money `json:"subtotal"`
	Charges  []Charge   `json:"charges,omitempty"`
	Total    menu.Money `json:"total"`
}

// Charge is a row of a Bill below the food. A discount's Amount is negative.
type Charge struct {
	Kind   ChargeKind `json:"kind"`
	Name   string     `json:"name"`
	Amount menu.Money `json:"amount"`
}

// ChargeKind says what a Charge is.
type ChargeKind string

// The kinds, in the order in which a Bill lists them.
const (
	ChargeDiscount ChargeKind = "discount"
	ChargeDelivery ChargeKind = "delivery"
	ChargeFee      ChargeKind = "fee"
	ChargeTax      ChargeKind = "tax"
	// ChargeTaxIncluded is already in the prices, and is shown but not added.
	ChargeTaxIncluded ChargeKind = "tax_included"
)

// Bill prices an order. The fee is that of a delivery's zone.
//
// Each item gets the one promotion of those that name it that saves most. Then the one promotion on the whole order
// that saves most comes off what is left. Percentage fees and taxes are on the discounted amounts. Each charge is
// rounded once, to the nearest minor unit with halves going up, so neither the order of the lines nor how they are
// split changes a bill. An empty order costs nothing.
func (t Tariff) Bill(m *menu.Menu, lines []Line, delivery bool, fee menu.Money) Bill {
	b := Bill{Subtotal: Total(m, lines)}
	b.Total = b.Subtotal
	if len(lines) == 0 {
		return b
	}
	food := byItem(m, lines)
	offers := slices.DeleteFunc(slices.Clone(t.Promotions), func(p Promotion) bool { return b.Subtotal < p.Minimum || !p.For.Covers(delivery) })
	b.discountItems(m, food, offers)
	b.discountOrder(food, offers)

	discounted := b.Total
	if delivery {
		b.add(ChargeDelivery, "Delivery", max(0, fee))
	}
	for _, f := range t.Fees {
		if f.For.Covers(delivery) {
			b.add(ChargeFee, f.Name, f.Amount+f.Rate.Of(discounted))
		}
	}
	t.tax(&b, food, b.Total-discounted)
	return b
}

func (b *Bill) add(kind ChargeKind, name string, amount menu.Money) {
	if amount == 0 {
		return
	}
	b.Charges = append(b.Charges, Charge{kind, name, amount})
	if kind != ChargeTaxIncluded {
		b.Total += amount
	}
}

// itemTotal is an order's lines of one item, and what they cost after the discounts so far.
type itemTotal struct {
	item  *menu.Item
	lines []Line
	cost  menu.Money
}

func byItem(m *menu.Menu, lines []Line) []*itemTotal {
	bySKU := map[string]*itemTotal{}
	for _, l := range lines {
		item := m.Item(l.SKU)
		if item == nil || l.Quantity <= 0 {
			continue
		}
		total := cmp.Or(bySKU[l.SKU], &itemTotal{item: item})
		total.lines, total.cost = append(total.lines, l), total.cost+l.Price(m)
		bySKU[l.SKU] = total
	}
	return slices.SortedFunc(maps.Values(bySKU), func(a, b *itemTotal) int { return cmp.Compare(a.item.SKU, b.item.SKU) })
}

// saving is what a promotion that names the item would take off it.
func (f *itemTotal) saving(m *menu.Menu, p Promotion) menu.Money {
	if p.Rate > 0 {
		return p.Rate.Of(f.cost)
	}
	each := p.Amount
	if p.Price > 0 {
		each = f.item.Price - p.Price
	}
	var saved menu.Money
	for _, l := range f.lines {
		saved += min(max(0, each)*menu.Money(l.Quantity), l.Price(m))
	}
	return saved
}

func (b *Bill) discountItems(m *menu.Menu, food []*itemTotal, offers []Promotion) {
	won := make([][]*itemTotal, len(offers))
	for _, f := range food {
		best, most := -1, menu.Money(0)
		for i, p := range offers {
			if !p.Has(f.item) {
				continue
			}
			// A percentage that rounds to nothing on this item still counts toward the sum.
			if saved := f.saving(m, p); saved > most || best < 0 && p.Rate > 0 {
				best, most = i, saved
			}
		}
		if best >= 0 {
			won[best] = append(won[best], f)
		}
	}
	for i, p := range offers {
		var saved menu.Money
		if p.Rate > 0 {
			saved = p.Rate.Of(costOf(won[i]))
			spread(saved, won[i])
		} else {
			for _, f := range won[i] {
				off := f.saving(m, p)
				saved, f.cost = saved+off, f.cost-off
			}
		}
		b.add(ChargeDiscount, p.Name, -saved)
	}
}

func (b *Bill) discountOrder(food []*itemTotal, offers []Promotion) {
	left := costOf(food)
	name, most := "", menu.Money(0)
	for _, p := range offers {
		if saved := min(left, p.Amount+p.Rate.Of(left)); p.Empty() && saved > most {
			name, most = p.Name, saved
		}
	}
	spread(most, food)
	b.add(ChargeDiscount, name, -most)
}

func costOf(food []*itemTotal) (sum menu.Money) {
	for _, f := range food {
		sum += f.cost
	}
	return sum
}

// spread takes a discount off items in proportion to their cost. It rounds the running total, so the shares add up.
func spread(discount menu.Money, food []*itemTotal) {
	if discount == 0 {
		return
	}
	all := costOf(food)
	var passed, taken menu.Money
	for _, f := range food {
		passed += f.cost
		share := scale(passed, int64(discount), int64(all)) - taken
		f.cost, taken = f.cost-share, taken+share
	}
}

func (t Tariff) tax(b *Bill, food []*itemTotal, fees menu.Money) {
	kind := ChargeTax
	if t.TaxIncluded {
		kind = ChargeTaxIncluded
	}
	// gross is a price as a share of itself before tax. A price that includes tax includes all of its taxes.
	gross := func(applies func(Tax) bool) Rate {
		sum := Whole
		for _, tax := range t.Taxes {
			if t.TaxIncluded && applies(tax) {
				sum += max(0, tax.Rate)
			}
		}
		return sum
	}
	for _, tax := range t.Taxes {
		taxed := map[Rate]menu.Money{}
		for _, f := range food {
			if tax.On(f.item) {
				taxed[gross(func(other Tax) bool { return other.On(f.item) })] += f.cost
			}
		}
		if tax.OnFees {
			taxed[gross(func(other Tax) bool { return other.OnFees })] += fees
		}
		var due menu.Money
		for share, amount := range taxed {
			due += scale(amount, int64(tax.Rate), int64(share))
		}
		b.add(kind, tax.Name, due)
	}
}
