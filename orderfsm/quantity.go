package orderfsm

import (
	"slices"

	"voiced/order"
)

// tooMany finds the edits that would take a food past the limit, identical
// lines added up, and returns that food's SKU for each; "" for the others.
//
// It judges the turn as a whole, because one wish can be several edits: "make
// it 25" changes one line and removes its twin, and neither may happen.
func (st *step) tooMany(edits []order.Edit) []string {
	type change struct {
		key, sku string
		by       int
	}
	changes := make([][]change, len(edits))
	for i, e := range edits {
		if at := st.Cart.Index(e.Target); at >= 0 {
			old := st.Cart[at]
			changes[i] = append(changes[i], change{old.Key(st.menu), old.SKU, -old.Quantity})
		}
		known := slices.DeleteFunc(slices.Clone(e.Lines), func(l order.Line) bool { return st.menu.Item(l.SKU) == nil })
		lines, _ := st.admitLines(known)
		for _, l := range lines {
			changes[i] = append(changes[i], change{l.Key(st.menu), l.SKU, min(max(l.Quantity, 0), order.MaxQuantity+1)})
		}
	}
	refused := make([]string, len(edits))
	// Refusing an edit keeps its old line, which may push another food over.
	for again := len(edits) > 0; again; {
		again = false
		sums := map[string]int{}
		for _, entry := range st.Cart {
			sums[entry.Key(st.menu)] += entry.Quantity
		}
		for i, e := range edits {
			if _, whole := st.refusesWhole(e); refused[i] == "" && (!whole || overLimit(e)) {
				for _, c := range changes[i] {
					sums[c.key] += c.by
				}
			}
		}
		for i := range edits {
			for _, c := range changes[i] {
				if refused[i] == "" && sums[c.key] > order.MaxQuantity {
					refused[i], again = c.sku, true
				}
			}
		}
	}
	return refused
}

func overLimit(e order.Edit) bool {
	return slices.ContainsFunc(e.Lines, func(l order.Line) bool { return l.Quantity > order.MaxQuantity })
}
