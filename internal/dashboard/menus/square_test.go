package menus_test

import "testing"

func TestAnEditKeepsSquaresIDs(t *testing.T) {
	s := newSite(t)
	for _, fields := range [][2]string{{`, "square_variation": "V"`, `, "square_modifier": "M"`}, {`, "aliases": ["chips"]`, `, "price": "2.25"`}} {
		s.Call("PUT", api+"/menu/items/FRIES", based(current(t, s).Version(), `, "name": "fries", "base_price": "3.00"`+fields[0]), 200)
		s.Call("PUT", api+"/menu/groups/top/options/bacon", based(current(t, s).Version(), `, "name": "bacon"`+fields[1]), 200)
	}
	m := current(t, s)
	if fries, bacon := m.Item("FRIES"), m.Item("BURGER").Groups.Option("bacon"); fries.SquareVariation != "V" || bacon.SquareModifier != "M" {
		t.Errorf("got %+v and %+v", fries, bacon)
	}
}
