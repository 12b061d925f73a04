package answer

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"voiced/internal/branch"
	"voiced/internal/phrase"
	"voiced/menu"
	"voiced/order"
)

// percent says a rate: "eight point eight seven five percent".
func percent(rate order.Rate) string {
	said := phrase.Number(rate / (order.Whole / 100))
	if _, decimals, ok := strings.Cut(rate.String(), "."); ok {
		said += " point " + phrase.Spelled(decimals)
	}
	return said + " percent"
}

func (r *reading) share(amount menu.Money, rate order.Rate) string {
	if rate > 0 {
		return percent(rate)
	}
	return r.price(amount)
}

// scope names the part of the menu that a rule covers. It is empty if none of that is on the menu.
func (r *reading) scope(s order.Scope) string {
	var names []string
	for _, category := range s.Categories {
		if slices.ContainsFunc(r.menu.Items, order.Scope{Categories: []string{category}}.Has) {
			names = append(names, spoken(category))
		}
	}
	for _, sku := range s.SKUs {
		if item := r.menu.Item(sku); item != nil {
			names = append(names, "the "+item.Name)
		}
	}
	if names == nil {
		return ""
	}
	return short(names, "and")
}

var taxWords = termsOf("tax taxes taxed vat gst hst")

func (r *reading) aboutTax() []string {
	p := r.Branch.Pricing
	if len(p.Taxes) == 0 || !taxWords.hasAny(r.terms) || r.says("exempt", "id", "number", "receipt") {
		return nil
	}
	said := []string{"Tax is added to our prices, and is in the total that I read back."}
	if p.TaxIncluded {
		said = []string{"Our prices include tax."}
	}
	if len(r.items) > 0 && r.asksPrice() {
		return append(r.prices(), said...)
	}
	for _, tax := range p.Taxes[:min(len(p.Taxes), mostTold)] {
		rate := tax.Name + " is " + percent(tax.Rate)
		switch on := r.scope(tax.Scope); {
		case on != "" && tax.Except:
			said = append(said, rate+" on everything but "+on+".")
		case on != "":
			said = append(said, rate+" on "+on+".")
		case tax.Empty() || tax.Except:
			said = append(said, rate+".")
		}
	}
	return said
}

var aroundFees = termsOf("fee charge surcharge service extra additional hidden cost price add pickup pick")

func (r *reading) aboutFees() []string {
	fee, places := named(r, r.Branch.Pricing.Fees, func(f order.Fee) string { return f.Name })
	if r.hasSubject() && !r.says("fee", "fees") || !r.onlyAbout(places, aroundFees) {
		return nil
	}
	if places != nil {
		return r.fees(func(f order.Fee) bool { return f.Name == fee.Name })
	}
	return r.fees(func(order.Fee) bool { return r.says("fee", "fees", "charges", "service charge", "surcharge") })
}

func (r *reading) fees(test func(order.Fee) bool) (said []string) {
	for _, f := range where(r.Branch.Pricing.Fees, test) {
		said = append(said, "The "+f.Name+" is "+r.share(f.Amount, f.Rate)+onlyFor(f.For)+".")
	}
	return said
}

func onlyFor(s order.Service) string {
	if s == "" {
		return ""
	}
	return ", for " + string(s) + " only"
}

var aroundDeal = termsOf("time hour start end begin finish stop until long work day special deal promotion discount")

// aboutDeal tells of a promotion that is asked for by name, whether or not it holds now.
func (r *reading) aboutDeal() []string {
	date, _ := r.Branch.BusinessDay(r.Now)
	day := date.Format(time.DateOnly)
	running := where(r.Branch.Pricing.Deals, func(d branch.Deal) bool { return day >= d.From && day <= cmp.Or(d.Through, day) })
	deal, places := named(r, running, func(d branch.Deal) string { return d.Name })
	// A deal called "Wings" or "Tuesday" is not what every question with that word is about.
	distinctive := slices.ContainsFunc(places, func(i int) bool {
		return !r.used[i] && !topicWords[order.TopicHours][r.terms[i]] && !topicWords[order.TopicSpecials][r.terms[i]] && !aroundDelivery[r.terms[i]]
	})
	if !distinctive && (len(places) < 2 || r.Topic != order.TopicSpecials) || !r.onlyAbout(places, aroundDeal) {
		return nil
	}
	said := r.deals(where(running, func(d branch.Deal) bool { return d.Name == deal.Name }))
	if said != nil && len(deal.Hours) > 0 {
		said = append(said, "It runs "+weekly(deal.Hours)+".")
	}
	return said
}

// deals gives the first few a sentence each, and leaves out those on what cannot be had.
func (r *reading) deals(all []branch.Deal) (said []string) {
	for _, d := range all {
		if !d.Empty() && !slices.ContainsFunc(r.menu.Items, func(item *menu.Item) bool { return d.Has(item) && !r.isSoldOut(item) }) {
			continue
		}
		what := r.share(d.Amount, d.Rate) + " off " + cmp.Or(r.scope(d.Scope), "your order")
		if d.Price > 0 {
			what = r.scope(d.Scope) + " for " + r.price(d.Price)
		}
		if d.Minimum > 0 {
			what += " when you spend " + r.price(d.Minimum) + " or more"
		}
		said = append(said, d.Name+" is "+what+onlyFor(d.For)+".")
	}
	return said[:min(len(said), mostListed)]
}

// dealsOn tells the promotions that now change an item's price.
func (r *reading) dealsOn(item *menu.Item) []string {
	return r.deals(where(r.Branch.DealsAt(r.Now), func(d branch.Deal) bool { return d.Has(item) }))
}
