package orderbook

import (
	"context"
	"fmt"
	"maps"
	"time"

	"voiced/internal/store"
	"voiced/menu"
	"voiced/order"
)

// Claim is what a cart needs of one stock entry, and what to say if it is short.
type Claim struct {
	entry    string
	portions int
	Refusal  order.Refusal
}

// Claims lists what goes into the food, defaults and includes too, in the cart's order.
func Claims(m *menu.Menu, lines []order.Line) ([]Claim, error) {
	var claims []Claim
	index := map[string]int{}
	add := func(entry string, portions int, refusal order.Refusal) {
		i, seen := index[entry]
		if !seen {
			i, index[entry] = len(claims), len(claims)
			refusal.Reason = order.RefusedSoldOut
			claims = append(claims, Claim{entry: entry, Refusal: refusal})
		}
		claims[i].portions += portions
	}
	var addChoices func(sku string, choices []order.Choice, times int)
	addChoices = func(sku string, choices []order.Choice, times int) {
		for _, c := range choices {
			if !c.Without {
				add(store.OptionEntry(c.Option), times*c.Portions(), order.Refusal{SKU: sku, Group: c.Option.Group.ID, Option: c.Option.ID})
				addChoices(sku, c.Nested, times*c.Portions())
			}
		}
	}
	for _, l := range lines {
		if m.Item(l.SKU) == nil || l.Quantity < 1 || l.Quantity > order.MaxQuantity {
			return nil, fmt.Errorf("%d of %.70q cannot be ordered from menu %s", l.Quantity, l.SKU, m.Version())
		}
		add(l.SKU, l.Quantity, order.Refusal{SKU: l.SKU})
		addChoices(l.SKU, l.Choices(m), l.Quantity)
	}
	return claims, nil
}

// Hold makes an order that is wanted at a time, or with zero as soon as possible, hold what claims
// need: it takes what the order lacks and gives back the rest. Or it changes nothing, and returns the
// first claim that is short. What the order already holds is never short. A limit that lapses
// before the order's time is not the order's: tomorrow's pie does not come out of today's.
// It needs the branch's lock, and o.WantedAt as it was saved.
func Hold(ctx context.Context, tx Tx, o *store.OrderState, claims []Claim, wanted, at time.Time) (*Claim, error) {
	limits, err := tx.Stock(ctx, o.Branch, at)
	if err != nil {
		return nil, err
	}
	left, had, back := map[string]int{}, maps.Clone(o.Holds), map[string]int{}
	for _, limit := range limits {
		was, is := limit.Covers(o.WantedAt), limit.Covers(wanted)
		if is {
			left[limit.Entry] = limit.Left
		}
		if was {
			back[limit.Entry] = had[limit.Entry].Counted
		}
		if was != is {
			delete(had, limit.Entry)
		}
	}
	holds := map[string]store.Hold{}
	for _, c := range claims {
		old := had[c.entry]
		more := c.portions - old.Portions
		counted := old.Counted
		n, limited := left[c.entry]
		if limited && more > n {
			c.Refusal.Left = old.Portions + n
			return &c, nil
		} else if limited || more < 0 {
			counted = max(0, counted+more)
		}
		if holds[c.entry] = (store.Hold{Portions: c.portions, Counted: counted}); limited {
			back[c.entry] -= counted
		}
	}
	maps.DeleteFunc(back, func(_ string, n int) bool { return n == 0 })
	o.Holds = holds
	return nil, tx.AddStock(ctx, o.Branch, back)
}
