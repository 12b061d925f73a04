package reports

import (
	"voiced/internal/store"
	"voiced/menu"
	"voiced/order"
)

// Takings are the parts of a revenue: food − discounts + delivery fees + other fees + added tax.
type Takings struct {
	Food         string `json:"food" jsonschema_description:"At the menu's prices, before discounts."`
	Discounts    string `json:"discounts" jsonschema_description:"What promotions took off, as a positive amount."`
	DeliveryFees string `json:"delivery_fees"`
	OtherFees    string `json:"other_fees"`
	TaxAdded     string `json:"tax_added"`
	TaxIncluded  string `json:"tax_included" jsonschema_description:"The tax that is inside the prices."`
	Net          string `json:"revenue_before_tax" jsonschema_description:"The revenue less both kinds of tax."`
}

// takingsColumns head the cells.
var takingsColumns = []string{"food", "discounts", "delivery_fees", "other_fees", "tax_added", "tax_included", "revenue_before_tax"}

func (t Takings) cells() []string {
	return []string{t.Food, t.Discounts, t.DeliveryFees, t.OtherFees, t.TaxAdded, t.TaxIncluded, t.Net}
}

type takings struct{ revenue, food, discounts, delivery, fees, added, included, net menu.Money }

func takingsOf(revenue menu.Money, c store.Charged) takings {
	t := takings{
		revenue: revenue, discounts: -c[order.ChargeDiscount], delivery: c[order.ChargeDelivery], fees: c[order.ChargeFee],
		added: c[order.ChargeTax], included: c[order.ChargeTaxIncluded],
	}
	t.food, t.net = revenue+t.discounts-t.delivery-t.fees-t.added, revenue-t.added-t.included
	return t
}

func (t takings) in(c menu.Currency) Takings {
	f := c.Format
	return Takings{f(t.food), f(t.discounts), f(t.delivery), f(t.fees), f(t.added), f(t.included), f(t.net)}
}

// rows is empty for a revenue that is all food.
func (t takings) rows(c menu.Currency) (rows []tile) {
	if t == takingsOf(t.revenue, nil) {
		return nil
	}
	add := func(label, sign string, m menu.Money) {
		if m != 0 {
			rows = append(rows, tile{Label: label, Value: sign + amount(c, m)})
		}
	}
	add("Food", "", t.food)
	add("Discounts", "−", t.discounts)
	add("Delivery fees", "", t.delivery)
	add("Other fees", "", t.fees)
	add("Tax added", "", t.added)
	add("Revenue", "", t.revenue)
	add("Tax included in prices", "", t.included)
	if t.net != t.revenue {
		add("Revenue before tax", "", t.net)
	}
	return rows
}
