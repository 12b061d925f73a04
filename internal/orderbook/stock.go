package orderbook

import (
	"context"
	"fmt"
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

// Hold makes an order hold what claims need: it takes what the order lacks and
// gives back the rest. Or it changes nothing, and returns the first claim that
// is short. What the order already holds is never short. It needs the branch's lock.
func Hold(ctx context.Context, tx Tx, o *store.OrderState, claims []Claim, at time.Time) (*Claim, error) {
	limits, err := tx.Stock(ctx, o.Branch, at)
	if err != nil {
		return nil, err
	}
	left := map[string]int{}
	for _, limit := range limits {
		left[limit.Entry] = limit.Left
	}
	holds := map[string]store.Hold{}
	for _, c := range claims {
		old := o.Holds[c.entry]
		more := c.portions - old.Portions
		counted := old.Counted
		if n, limited := left[c.entry]; limited && more > n {
			c.Refusal.Left = old.Portions + n
			return &c, nil
		} else if limited || more < 0 {
			counted = max(0, counted+more)
		}
		holds[c.entry] = store.Hold{Portions: c.portions, Counted: counted}
	}
	back := map[string]int{}
	for entry := range left {
		if n := o.Holds[entry].Counted - holds[entry].Counted; n != 0 {
			back[entry] = n
		}
	}
	o.Holds = holds
	return nil, tx.AddStock(ctx, o.Branch, back)
}
