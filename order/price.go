package order

import "voiced/menu"

// Price is what the whole line costs. Reductions never take it below zero.
func (l Line) Price(m *menu.Menu) menu.Money {
	item := m.Item(l.SKU)
	if item == nil {
		return 0
	}
	return (max(0, item.Price+cost(l.Choices(m))) + m.AdditionPrice*menu.Money(l.additions())) * menu.Money(l.Quantity)
}

func cost(choices []Choice) menu.Money {
	var sum menu.Money
	for _, c := range choices {
		if c.Without {
			continue
		}
		paid := c.Portions()
		if c.Included {
			paid--
		}
		sum += c.Option.Cost(paid, c.Amount == Extra, c.Part.IsHalf()) + cost(c.Nested)*menu.Money(c.Portions())
	}
	return sum
}

// Total is what the lines cost together.
func Total(m *menu.Menu, lines []Line) menu.Money {
	var sum menu.Money
	for _, l := range lines {
		sum += l.Price(m)
	}
	return sum
}
