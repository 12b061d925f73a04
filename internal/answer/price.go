package answer

import (
	"cmp"
	"slices"

	"voiced/internal/phrase"
	"voiced/menu"
	"voiced/order"
)

func (r *reading) asksPrice() bool {
	return r.Topic == order.TopicPrice || r.says("cheapest", "expensive", "priciest", "upcharge", "surcharge", "cost", "price", "prices")
}

func (r *reading) prices() []string {
	items := r.items
	if len(items) == 0 && (r.category != "" || len(r.options)+len(r.groups) == 0) {
		items = where(r.filtered(), r.inStock)
	}
	byPrice := func(a, b *menu.Item) int { return cmp.Compare(r.least(r.lineOf(a)), r.least(r.lineOf(b))) }
	switch {
	case !r.hasSubject() && slices.ContainsFunc(r.rest(), func(i int) bool { return !priceWords[r.terms[i]] }):
		return nil
	case len(items) == 0 && len(r.options) == 0, len(r.groups) > 0 && !r.groupIsCategory && len(r.options) == 0:
		return r.groupPrices()
	case len(items) == 0:
		return r.optionPrices(nil)
	case r.says("cheapest", "cheaper", "least expensive"):
		items = []*menu.Item{slices.MinFunc(items, byPrice)}
	case r.says("most expensive", "priciest"):
		items = []*menu.Item{slices.MaxFunc(items, byPrice)}
	case !r.hasSubject():
		return []string{whichItem}
	case len(items) > mostTold:
		low, high := slices.MinFunc(items, byPrice), slices.MaxFunc(items, byPrice)
		return []string{"It depends which.", r.linePrice(r.lineOf(low)), r.linePrice(r.lineOf(high))}
	}
	var said []string
	for _, item := range items {
		said = append(said, r.optionPrices(item)...)
		said = append(said, r.linePrice(r.lineOf(item)))
		if !r.inStock(item) {
			said = append(said, r.lacking(item)...)
		} else {
			said = append(said, r.dealsOn(item)...)
		}
	}
	return distinct(said)
}

// lineOf is one of an item, with the options that the question names.
func (r *reading) lineOf(item *menu.Item) order.Line {
	line := order.Line{SKU: item.SKU, Quantity: 1}
	for _, name := range r.options {
		o := name.on(item)
		// "Small or large" is no line: the price of each is told instead.
		if o != nil && (o.Group.Max != 1 || len(where(r.options, func(n optionName) bool { return n.on(item) != nil && n.on(item).Group == o.Group })) == 1) {
			mod := order.Modifier{ID: o.ID, Without: name.without}
			if name.extra {
				mod.Amount = order.Extra
			}
			line.Modifiers = append(line.Modifiers, mod)
		}
	}
	return line
}

// least is a line's price with the cheapest of each choice that it lacks.
func (r *reading) least(line order.Line) menu.Money {
	price := line.Price(r.menu)
	for _, gap := range line.Gaps(r.menu) {
		price += cheapest(gap.Group)
	}
	return max(0, price)
}

func cheapest(g *menu.Group) menu.Money {
	var prices []menu.Money
	for _, o := range g.Options {
		price := o.Price
		for _, below := range o.Groups {
			if below.Default != nil {
				price += below.Default.Price
			} else if below.Min > 0 {
				price += cheapest(below)
			}
		}
		prices = append(prices, price)
	}
	return slices.Min(prices) * menu.Money(g.Min)
}

// linePrice tells a price, or one for each size.
func (r *reading) linePrice(line order.Line) string {
	var open []*menu.Group
	for _, gap := range line.Gaps(r.menu) {
		if slices.ContainsFunc(gap.Group.Options, func(o *menu.Option) bool { return o.Price != gap.Group.Options[0].Price || len(o.Groups) > 0 }) {
			open = append(open, gap.Group)
		}
	}
	what := phrase.Line(r.menu, line)
	if len(open) == 0 {
		return "It's " + r.price(r.least(line)) + " for " + what + "."
	}
	var each []string
	prices := map[menu.Money]bool{}
	if g := open[0]; len(open) == 1 && g.Min == 1 && len(g.Options) <= 4 && slices.Contains(r.menu.Item(line.SKU).Groups, g) {
		for _, o := range where(g.Options, r.optionInStock) {
			sized := line.Clone()
			sized.Modifiers = append(sized.Modifiers, order.Modifier{ID: o.ID})
			each, prices[r.least(sized)] = append(each, o.Name+" is "+r.price(r.least(sized))), true
		}
	}
	if len(each) == 0 || len(prices) < len(each) {
		return "It starts at " + r.price(r.least(line)) + " for " + what + "."
	}
	return "For " + what + ", " + phrase.List(each, "and") + "."
}

// optionPrices tells what the named options add to an item, or to any if item is nil.
func (r *reading) optionPrices(item *menu.Item) []string {
	var said []string
	for _, name := range r.options {
		options := name.options
		if item != nil {
			o := name.on(item)
			if o == nil {
				said = append(said, notOffered(options[0], item))
			}
			// A size is part of the item's own price.
			if o == nil || name.without || o.Group.Min > 0 && o.Group.Default == nil || !name.extra && slices.Contains(item.Includes, o.ID) {
				continue
			}
			options = []*menu.Option{o}
		}
		cost, what := func(o *menu.Option) menu.Money { return o.Price }, options[0].Name
		if name.extra {
			what = "extra " + what
			cost = func(o *menu.Option) menu.Money {
				if item == nil || slices.Contains(item.Includes, o.ID) {
					return o.ExtraPrice
				}
				return o.Cost(1, true, false)
			}
		}
		said = append(said, r.adds(what, options, cost))
	}
	return said
}

func (r *reading) adds(what string, options []*menu.Option, cost func(*menu.Option) menu.Money) string {
	low, high := cost(options[0]), cost(options[0])
	for _, o := range options {
		low, high = min(low, cost(o)), max(high, cost(o))
	}
	switch {
	case low == 0 && high > 0:
		return "For " + what + ", it's up to " + r.price(high) + " more."
	case low != high:
		return "For " + what + ", it's from " + r.price(low) + " to " + r.price(high) + " more."
	case low == 0:
		return "There's no charge for " + what + "."
	case low < 0:
		return "For " + what + ", it's " + r.price(low) + "."
	}
	return "For " + what + ", it's " + r.price(low) + " more."
}

func (r *reading) groupPrices() []string {
	var said []string
	for _, g := range r.namedGroups() {
		if len(g.Options) > mostTold {
			said = append(said, r.adds(spoken(g.Name), g.Options, func(o *menu.Option) menu.Money { return o.Price }))
			continue
		}
		for _, o := range g.Options {
			said = append(said, r.adds(o.Name, []*menu.Option{o}, func(o *menu.Option) menu.Money { return o.Price }))
		}
	}
	if said = distinct(said); len(said) > mostListed {
		return []string{whichItem}
	}
	return said
}
