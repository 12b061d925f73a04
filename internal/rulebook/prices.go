package rulebook

import (
	"cmp"
	"slices"
	"time"

	"voiced/internal/branch"
	"voiced/menu"
	"voiced/order"
)

// TaxMode says whether tax is added.
var TaxMode = &Form{
	About: About{ID: "tax-mode", Title: "Tax in your prices", OwnersOnly: true},
	fields: fields[branch.Branch]{
		toggle(Field{Name: "tax-included", Label: "My prices and fees already include tax", Hint: "The ticket then shows the tax, and nothing is added."},
			func(b *branch.Branch) *bool { return &b.Pricing.TaxIncluded }),
	},
}

// Taxes are the rates of tax.
var Taxes = &List{
	About: About{ID: "tax", Title: "Taxes", Intro: "Tax is worked out after discounts. Where two taxes cover an item, it pays both.", OwnersOnly: true},
	Noun:  "tax", None: "No tax is charged.", Limit: branch.MaxTaxes,
	entries: listOf[order.Tax]{
		in: func(b *branch.Branch) *[]order.Tax { return &b.Pricing.Taxes },
		fields: slices.Concat(fields[order.Tax]{
			name("Sales tax", func(t *order.Tax) *string { return &t.Name }),
			bound(Field{Name: "rate", Label: "Rate", Placeholder: "8.875%", Required: true}, Line, func(t *order.Tax) *order.Rate { return &t.Rate },
				func(_ Locale, r order.Rate) string { return when(r != 0, r.String()+"%") }, readRate),
			toggle(Field{Name: "on-fees", Label: "Charge it on delivery and other fees too"}, func(t *order.Tax) *bool { return &t.OnFees }),
		}, scope("What is taxed", "With nothing ticked, the whole menu is.", func(t *order.Tax) *order.Scope { return &t.Scope }), fields[order.Tax]{
			toggle(Field{Name: "except", Label: "Tax everything except what is ticked"}, func(t *order.Tax) *bool { return &t.Except }),
		}),
		check: branch.CheckTax,
		say: func(l Locale, t order.Tax) (string, []string) {
			return t.Name, []string{t.Rate.String() + "% on " + when(t.Except, "all but ") + cmp.Or(l.sayScope(t.Scope), "the whole menu"), when(t.OnFees, "on fees too")}
		},
	},
}

// Fees are what is added to an order besides delivery and tax.
var Fees = &List{
	About: About{ID: "fee", Title: "Fees", Intro: "Added to each order. The fee for a delivery is set with its zone.", OwnersOnly: true},
	Noun:  "fee", None: "No fee is added.", Limit: branch.MaxFees,
	entries: listOf[order.Fee]{
		in: func(b *branch.Branch) *[]order.Fee { return &b.Pricing.Fees },
		fields: fields[order.Fee]{
			name("Bag fee", func(f *order.Fee) *string { return &f.Name }),
			amountOrRate(Field{Name: "amount", Label: "Amount or percentage", Placeholder: "0.25 or 3%", Hint: "A percentage is of the food, after discounts.", Required: true},
				func(f *order.Fee) (*menu.Money, *order.Rate) { return &f.Amount, &f.Rate }),
			service(func(f *order.Fee) *order.Service { return &f.For }),
		},
		check: branch.CheckFee,
		say: func(l Locale, f order.Fee) (string, []string) {
			return f.Name, []string{l.sayShare(f.Amount, f.Rate), sayService(f.For)}
		},
	},
}

func (l Locale) sayShare(amount menu.Money, rate order.Rate) string {
	return when(rate != 0, rate.String()+"%") + when(amount != 0, l.sayMoney(amount))
}

func sayService(s order.Service) string { return when(s != "", string(s)+" only") }

// Promotions are the discounts.
var Promotions = &List{
	About: About{ID: "promotion", Title: "Promotions", Intro: "They come off by themselves. Each item gets its best promotion, and then the order gets its best."},
	Noun:  "promotion", None: "Everything costs what the menu says.", Limit: branch.MaxDeals,
	entries: listOf[branch.Deal]{
		in: func(b *branch.Branch) *[]branch.Deal { return &b.Pricing.Deals },
		fields: append(fields[branch.Deal]{
			name("Happy hour", func(d *branch.Deal) *string { return &d.Name }),
			weekly(Field{Name: "hours", Label: "When", Placeholder: "Any time", Hint: "Such as Tuesday, or Mon-Fri 3pm-6pm."}, func(d *branch.Deal) *branch.Hours { return &d.Hours }),
			amountOrRate(Field{Name: "off", Label: "Take off", Placeholder: "20% or 2.00", Hint: "An amount comes off each ticked item, or off the order once."},
				func(d *branch.Deal) (*menu.Money, *order.Rate) { return &d.Amount, &d.Rate }),
			amount(Field{Name: "price", Label: "Or a special price", Hint: "For each ticked item. Options cost what they did."}, func(d *branch.Deal) *menu.Money { return &d.Price }),
			amount(Field{Name: "minimum", Label: "Minimum order", Placeholder: "None"}, func(d *branch.Deal) *menu.Money { return &d.Minimum }),
			service(func(d *branch.Deal) *order.Service { return &d.For }),
			bound(Field{Name: "from", Label: "First day", Hint: "Empty starts it now."}, Date, func(d *branch.Deal) *string { return &d.From }, asIs, readDate),
			bound(Field{Name: "through", Label: "Last day", Hint: "Empty keeps it going."}, Date, func(d *branch.Deal) *string { return &d.Through }, asIs, readDate),
		}, scope("What it is on", "With nothing ticked, it is on the whole order.", func(d *branch.Deal) *order.Scope { return &d.Scope })...),
		check: branch.Deal.Validate,
		say: func(l Locale, d branch.Deal) (string, []string) {
			what := l.sayShare(d.Amount, d.Rate) + " off " + cmp.Or(l.sayScope(d.Scope), "the order")
			if d.Price != 0 {
				what = l.sayScope(d.Scope) + " for " + l.sayMoney(d.Price)
			}
			return d.Name, []string{
				what, l.sayHours(d.Hours), when(d.Minimum != 0, "minimum "+l.sayMoney(d.Minimum)), sayService(d.For),
				when(d.From != "", "from "+sayDate(d.From)), when(d.Through != "", "through "+sayDate(d.Through)),
				when(d.Through != "" && d.Through < l.Now.Format(time.DateOnly), "over"),
			}
		},
	},
}

// Payment says which orders are paid by link.
var Payment = &Form{
	About: About{
		ID: "payment", Title: "Payment by link", OwnersOnly: true,
		Intro: "Callers pay when they get their food, unless you ask for payment first by a texted link. That needs a Square receiver and an SMS receiver; without them, such orders wait for a manager.",
	},
	fields: fields[branch.Branch]{
		amount(Field{Name: "pay-over", Label: "Ask for it on orders over", Placeholder: "Never"}, func(b *branch.Branch) *menu.Money { return &b.Payment.Over }),
		number(Field{Name: "pay-minutes", Label: "Minutes to pay", Placeholder: "15", Hint: "After that the order is dropped."}, 1, 240,
			func(b *branch.Branch) *int { return &b.Payment.Minutes }),
		toggle(Field{Name: "pay-always", Label: "Ask for it on every order"}, func(b *branch.Branch) *bool { return &b.Payment.Always }),
	},
}
