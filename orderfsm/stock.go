package orderfsm

import (
	"slices"

	"voiced/menu"
	"voiced/order"
)

func (st *step) soldOut(key string) bool { return slices.Contains(st.in.SoldOut, key) }

// optionGone spares an option that the placed order has, and may have used up itself.
func (st *step) optionGone(o *menu.Option) bool {
	return st.soldOut(o.Group.ID+"/"+o.ID) && (st.Placed == nil || !slices.ContainsFunc(st.Placed.cart, func(e order.Entry) bool {
		_, found := st.withoutOptions(e.Line, func(other *menu.Option) bool { return other == o })
		return len(found) > 0
	}))
}

// dropSoldOut takes out of an unplaced cart what has sold out since it went in.
func (st *step) dropSoldOut() {
	if len(st.in.SoldOut) > 0 && st.Placed == nil {
		st.drop(order.RefusedSoldOut, st.soldOut, st.optionGone)
	}
}

// trim cuts an item down to the portions that are left. The lines named first keep theirs.
func (st *step) trim(short order.Refusal) {
	st.refuse(short)
	left := short.Left
	for _, entry := range st.Cart {
		if entry.SKU != short.SKU {
			continue
		}
		line := entry.Line
		line.Quantity = min(line.Quantity, left)
		left -= line.Quantity
		if line.Quantity == 0 {
			st.replace(entry.ID, nil)
		} else if line.Quantity < entry.Quantity {
			st.replace(entry.ID, []order.Line{line})
		}
	}
}

func (st *step) drop(why order.RefusalReason, itemGone func(sku string) bool, optionGone func(*menu.Option) bool) {
	for _, entry := range st.Cart {
		if itemGone(entry.SKU) {
			st.refuse(order.Refusal{Reason: why, SKU: entry.SKU})
			st.replace(entry.ID, nil)
			continue
		}
		if line, refusals := st.withoutOptions(entry.Line, optionGone); len(refusals) > 0 {
			for _, r := range refusals {
				st.refuse(r)
			}
			if st.tooMany([]order.Edit{{Target: entry.ID, Lines: []order.Line{line}}})[0] != "" {
				st.refuse(order.Refusal{Reason: order.RefusedQuantity, SKU: entry.SKU})
				st.replace(entry.ID, nil)
				continue
			}
			st.replace(entry.ID, []order.Line{line})
		}
	}
}

// withoutOptions takes the options that are gone off a line. One that would
// come unasked becomes a refusal, so the ticket shows it and, if its choice is
// required, the caller is asked for another.
func (st *step) withoutOptions(line order.Line, gone func(*menu.Option) bool) (order.Line, []order.Refusal) {
	var refusals []order.Refusal
	var strip func(mods []order.Modifier, choices []order.Choice) []order.Modifier
	strip = func(mods []order.Modifier, choices []order.Choice) []order.Modifier {
		for _, c := range choices {
			at := slices.IndexFunc(mods, func(m order.Modifier) bool { return m.ID == c.ID && m.Part == c.Part && !m.Without })
			switch {
			case c.Without:
			case gone(c.Option):
				refusals = append(refusals, order.Refusal{Reason: order.RefusedSoldOut, SKU: line.SKU, Option: c.ID, Group: c.Option.Group.ID})
				mods = slices.DeleteFunc(mods, func(m order.Modifier) bool { return m.ID == c.ID })
				if c.Included || c.Option == c.Option.Group.Default {
					mods = append(mods, order.Modifier{ID: c.ID, Without: true})
				}
			case at >= 0:
				mods[at].Modifiers = strip(mods[at].Modifiers, c.Nested)
			default:
				if nested := strip(nil, c.Nested); nested != nil {
					mods = append(mods, order.Modifier{ID: c.ID, Modifiers: nested})
				}
			}
		}
		return mods
	}
	// A second pass catches a default that came back when its rival went.
	for found := -1; found < len(refusals); {
		found = len(refusals)
		line.Modifiers = strip(line.Clone().Modifiers, line.Choices(st.menu))
	}
	return line, refusals
}
