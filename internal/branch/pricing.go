package branch

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"voiced/order"
)

// Pricing is the branch's taxes, fees and promotions.
type Pricing struct {
	Taxes []order.Tax `json:"taxes,omitempty"`
	// TaxIncluded says that the taxes are already in the prices and fees.
	TaxIncluded bool        `json:"tax_included,omitempty"`
	Fees        []order.Fee `json:"fees,omitempty"`
	Deals       []Deal      `json:"deals,omitempty"`
}

// Deal is a promotion, and when it holds.
type Deal struct {
	order.Promotion
	// Hours are empty for all week.
	Hours Hours `json:"hours,omitempty"`
	// From and Through, where set, are the first and last business day, as 2026-12-25.
	From    string `json:"from,omitempty"`
	Through string `json:"through,omitempty"`
}

// The limits of Pricing.
const (
	MaxTaxes = 10
	MaxFees  = 10
	MaxDeals = 50
)

// TariffAt is the Pricing that holds at t.
func (b Branch) TariffAt(t time.Time) order.Tariff {
	p := b.Pricing
	tariff := order.Tariff{Taxes: p.Taxes, TaxIncluded: p.TaxIncluded && len(p.Taxes) > 0, Fees: p.Fees}
	for _, d := range b.DealsAt(t) {
		tariff.Promotions = append(tariff.Promotions, d.Promotion)
	}
	return tariff
}

// DealsAt lists the deals that hold at t.
func (b Branch) DealsAt(t time.Time) []Deal {
	if len(b.Pricing.Deals) == 0 {
		return nil
	}
	date, _ := b.BusinessDay(t)
	day := date.Format(time.DateOnly)
	var deals []Deal
	for _, d := range b.Pricing.Deals {
		if on, _ := d.Hours.At(b.Local(t)); on && day >= d.From && day <= cmp.Or(d.Through, day) {
			deals = append(deals, d)
		}
	}
	return deals
}

func (p Pricing) validate() error {
	return cmp.Or(checkEach(p.Taxes, "taxes", MaxTaxes, CheckTax), checkEach(p.Fees, "fees", MaxFees, CheckFee),
		checkEach(p.Deals, "promotions", MaxDeals, Deal.Validate))
}

// CheckTax names what is wrong with a tax.
func CheckTax(t order.Tax) error {
	switch {
	case t.Rate == 0:
		return errors.New("it needs a rate")
	case t.Except && t.Empty():
		return errors.New("it needs the categories or items that are not taxed")
	}
	return cmp.Or(checkName(t.Name), checkRate(t.Rate), checkScope(t.Scope))
}

// CheckFee names what is wrong with a fee.
func CheckFee(f order.Fee) error {
	if (f.Amount == 0) == (f.Rate == 0) {
		return errors.New("it needs either an amount or a percentage")
	}
	return cmp.Or(checkName(f.Name), checkRate(f.Rate), checkAmounts(f.Amount), checkService(f.For))
}

// Validate names what is wrong.
func (d Deal) Validate() error {
	kinds := 0
	for _, set := range []bool{d.Rate != 0, d.Amount != 0, d.Price != 0} {
		if set {
			kinds++
		}
	}
	for _, date := range []string{d.From, d.Through} {
		if _, err := time.Parse(time.DateOnly, date); date != "" && err != nil {
			return fmt.Errorf("%.20q is not a date such as 2026-12-25", date)
		}
	}
	switch {
	case kinds != 1:
		return errors.New("it needs just one of a percentage off, an amount off and a special price")
	case d.Price != 0 && d.Empty():
		return errors.New("a special price needs a category or an item")
	case d.Through != "" && d.Through < d.From:
		return fmt.Errorf("the last day, %s, is before the first, %s", d.Through, d.From)
	}
	return cmp.Or(checkName(d.Name), checkRate(d.Rate), checkAmounts(d.Amount, d.Price, d.Minimum), checkScope(d.Scope), checkService(d.For), checkWeek(d.Hours))
}

func checkRate(r order.Rate) error {
	if r < 0 || r > order.Whole {
		return errors.New("a percentage must be from 0 to 100")
	}
	return nil
}

func checkService(s order.Service) error {
	if s != "" && s != order.ForPickup && s != order.ForDelivery {
		return fmt.Errorf("%.20q is neither pickup nor delivery", s)
	}
	return nil
}
