package order

import (
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"voiced/menu"
)

// Tariff is a branch's taxes, fees and promotions as they stand at one time.
// With the zero Tariff, an order costs what the menu says.
type Tariff struct {
	Taxes []Tax `json:"taxes,omitempty"`
	// TaxIncluded says that the taxes are already in the prices and fees.
	TaxIncluded bool        `json:"tax_included,omitempty"`
	Fees        []Fee       `json:"fees,omitempty"`
	Promotions  []Promotion `json:"promotions,omitempty"`
}

// Tax is charged on the items of its Scope, or with an empty one on all.
type Tax struct {
	Name string `json:"name"`
	Rate Rate   `json:"rate"`
	Scope
	// Except turns the Scope into what is not taxed.
	Except bool `json:"except,omitempty"`
	// OnFees taxes the delivery fee and the other fees too.
	OnFees bool `json:"on_fees,omitempty"`
}

// On reports whether the item is taxed.
func (t Tax) On(item *menu.Item) bool { return t.Empty() || t.Has(item) != t.Except }

// Fee is an Amount for each order, or a Rate of its food after discounts.
type Fee struct {
	Name   string     `json:"name"`
	Amount menu.Money `json:"amount,omitempty"`
	Rate   Rate       `json:"rate,omitempty"`
	For    Service    `json:"for,omitempty"`
}

// Promotion is a discount on the items of its Scope, or with an empty one on the order.
// Just one of Rate, Amount and Price is set.
type Promotion struct {
	Name string `json:"name"`
	Rate Rate   `json:"rate,omitempty"`
	// Amount comes off each such item, or off the order once.
	Amount menu.Money `json:"amount,omitempty"`
	// Price replaces an item's base price, if it is lower. Options cost what they did.
	Price menu.Money `json:"price,omitempty"`
	Scope
	// Minimum is the least that the food must come to, before discounts.
	Minimum menu.Money `json:"minimum,omitempty"`
	For     Service    `json:"for,omitempty"`
}

// Scope names part of a menu.
type Scope struct {
	Categories []string `json:"categories,omitempty"`
	SKUs       []string `json:"skus,omitempty"`
}

// Empty reports whether nothing is named.
func (s Scope) Empty() bool { return len(s.Categories)+len(s.SKUs) == 0 }

// Has reports whether the item or its category, in any letter case, is named.
func (s Scope) Has(item *menu.Item) bool {
	return slices.Contains(s.SKUs, item.SKU) || slices.ContainsFunc(s.Categories, func(c string) bool { return strings.EqualFold(c, item.Category) })
}

// Service limits a rule to pickup or to delivery. Empty is both.
type Service string

// The services.
const (
	ForPickup   Service = "pickup"
	ForDelivery Service = "delivery"
)

// Covers reports whether the rule holds for a delivery, or else for a pickup.
func (s Service) Covers(delivery bool) bool { return s == "" || (s == ForDelivery) == delivery }

// Rate is a share in millionths: 8.875% is 88,750.
type Rate int64

// Whole is 100%.
const Whole Rate = 1_000_000

// Of is that share of an amount, to the nearest minor unit. Halves go up.
func (r Rate) Of(amount menu.Money) menu.Money { return scale(amount, int64(r), int64(Whole)) }

// String writes the rate in percent, without the sign: "8.875".
func (r Rate) String() string {
	const percent = Whole / 100
	decimals := strconv.FormatInt(int64(percent+r%percent), 10)[1:]
	return strings.TrimSuffix(strconv.FormatInt(int64(r/percent), 10)+"."+strings.TrimRight(decimals, "0"), ".")
}

// scale is amount × part ÷ whole, with halves going up. The product has 128 bits, and
// the result is never more than the amount, so nothing overflows.
func scale(amount menu.Money, part, whole int64) menu.Money {
	if amount <= 0 || part <= 0 {
		return 0
	}
	hi, lo := bits.Mul64(uint64(amount), uint64(min(part, whole)))
	quotient, rest := bits.Div64(hi, lo, uint64(whole))
	if 2*rest >= uint64(whole) {
		quotient++
	}
	return menu.Money(quotient)
}
