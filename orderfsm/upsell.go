package orderfsm

import (
	"slices"
	"strings"

	"voiced/order"
)

// upsell returns the call's one offer, which takes the place of an "anything
// else?". So it never follows a no to that, or a "that's all".
func (st *step) upsell() (order.Question, bool) {
	if len(st.Terms.Upsells) == 0 || st.upsold || st.Placed != nil || len(st.Allergies) > 0 ||
		!st.did(order.EventEdited, order.EventPlanned) || st.did(order.EventRefused) || st.said(order.IntentNo) || len(st.Cart) < len(st.before.Cart) {
		return order.Question{}, false
	}
	for _, u := range st.Terms.Upsells {
		item := st.menu.Item(u.SKU)
		if item == nil || st.soldOut(u.SKU) || slices.Contains(st.Terms.OffMenu, u.SKU) || st.hasHad(u.SKU) ||
			st.holds(item.Category) || len(u.With) > 0 && !slices.ContainsFunc(u.With, st.holds) {
			continue
		}
		return order.Question{Kind: order.AskUpsell, Readings: []order.Edit{{Lines: []order.Line{{SKU: u.SKU, Quantity: 1}}}}}, true
	}
	return order.Question{}, false
}

// holds reports whether the cart has an item with this SKU, or of this category.
func (st *step) holds(name string) bool {
	return name != "" && slices.ContainsFunc(st.Cart, func(e order.Entry) bool {
		return e.SKU == name || strings.EqualFold(st.menu.Item(e.SKU).Category, name)
	})
}

// hasHad reports an item that is in the cart, or that the caller took out of it.
func (st *step) hasHad(sku string) bool {
	return slices.ContainsFunc(append(slices.Clip(st.undo), st.Cart), func(c order.Cart) bool { return slices.Contains(items(c.Lines()), sku) })
}

// takeUpsell adds the offered item to the turn's edits after a yes, unless they name it.
func (st *step) takeUpsell(edits []order.Edit) []order.Edit {
	asked := st.before.Asked
	if asked.Kind != order.AskUpsell || !st.said(order.IntentYes) || st.said(order.IntentNo) ||
		slices.ContainsFunc(edits, func(e order.Edit) bool { return answers(e, asked.Readings) }) {
		return edits
	}
	return slices.Concat(asked.Readings, edits)
}
