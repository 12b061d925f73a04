package kitchen

import (
	"context"
	"slices"

	"voiced/internal/branch"
	"voiced/internal/orderbook"
	"voiced/internal/store"
)

// overCap reports a new order from a caller who has as many open ones as the
// branch allows. It needs the branch's lock, so that two calls cannot both take
// the last place. The number on an order and the one that its call came from both
// count, unless many people share them.
func (p *placing) overCap(ctx context.Context, tx orderbook.Tx, o store.OrderState, b branch.Branch) (bool, error) {
	if _, staff := p.log.(staffLog); staff || b.Counter.MaxOpen == 0 || o.Version > 0 {
		return false, nil
	}
	caller, open, err := tx.OpenNumbers(ctx, p.Branch, p.CallID)
	if err != nil {
		return false, err
	}
	own := func(number string) bool {
		return b.Personal(number) && (branch.SameNumber(number, caller) || branch.SameNumber(number, p.Phone.Text))
	}
	count := 0
	for _, numbers := range open {
		if slices.ContainsFunc(numbers, own) {
			count++
		}
	}
	return count >= b.Counter.MaxOpen, nil
}
