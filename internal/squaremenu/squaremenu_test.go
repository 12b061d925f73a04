package squaremenu_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"voiced/internal/menuedit"
	"voiced/internal/square/squaretest"
	"voiced/internal/squaremenu"
	"voiced/internal/squarepos/shoptest"
	"voiced/internal/store"
	"voiced/internal/store/storetest"
	"voiced/menu"
)

var must = storetest.Must

func variation(id, name string, cents int, more string) string {
	return fmt.Sprintf(`{"type": "ITEM_VARIATION", "id": %q, "item_variation_data": {"name": %q, "price_money": {"amount": %d, "currency": "USD"}%s}}`, id, name, cents, more)
}

func item(name, outer, inner string, variations ...string) string {
	return fmt.Sprintf(`{"type": "ITEM", "id": %q%s, "item_data": {"name": %[1]q%[3]s, "variations": [%s]}}`, name, outer, inner, strings.Join(variations, ","))
}

const sauces = `{"type": "MODIFIER_LIST", "id": "SAUCE", "modifier_list_data": {"name": "Sauce", "min_selected_modifiers": 1, "max_selected_modifiers": 1, "modifiers": [
	{"id": "HOT", "modifier_data": {"name": "Hot", "price_money": {"amount": 50, "currency": "USD"},
		"location_overrides": [{"location_id": "L1", "price_money": {"amount": 75, "currency": "USD"}}]}},
	{"id": "MILD", "modifier_data": {"name": "Mild", "on_by_default": true}},
	{"id": "RANCH", "absent_at_location_ids": ["L1"], "modifier_data": {"name": "Ranch"}}]}},
	{"type": "MODIFIER_LIST", "id": "WORDS", "modifier_list_data": {"name": "Message", "modifier_type": "TEXT"}},
	{"type": "CATEGORY", "id": "K", "category_data": {"name": "Fryer", "category_type": "KITCHEN_CATEGORY"}},
	{"type": "CATEGORY", "id": "C", "category_data": {"name": "Starters"}}`

func describe(m *menu.Menu) (all []string) {
	for _, i := range m.Items {
		text := fmt.Sprintf("%s/%s %d %s", i.Category, i.Name, i.Price, i.SquareVariation)
		for _, g := range i.Groups {
			text += fmt.Sprintf("|%s %d-%d:", g.Name, g.Min, g.Max)
			for _, o := range g.Options {
				text += fmt.Sprintf(" %s+%d", o.SquareVariation+o.SquareModifier, o.Price)
				if o == g.Default || slices.Contains(i.Includes, o.ID) {
					text += "*"
				}
			}
		}
		all = append(all, text)
	}
	return all
}

func want(t *testing.T, got []string, want ...string) {
	t.Helper()
	if !slices.EqualFunc(got, want, strings.HasPrefix) {
		t.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func TestSync(t *testing.T) {
	town := shoptest.NewTown(t)

	town.Run("reads what the location sells", func(s *shoptest.Shop) {
		s.Square.SetCatalog(s.T, "["+strings.Join([]string{
			sauces,
			item("Wings w/ Dip", "", `, "categories": [{"id": "K"}, {"id": "C"}], "modifier_list_info": [
				{"modifier_list_id": "SAUCE", "min_selected_modifiers": -1, "max_selected_modifiers": -1}, {"modifier_list_id": "WORDS"}]`,
				variation("W6", "6 pc", 700, ""), variation("W12", "12 pc", 1200, `, "location_overrides": [
					{"location_id": "L2", "price_money": {"amount": 1, "currency": "USD"}}, {"location_id": "L1", "price_money": {"amount": 1300, "currency": "USD"}}]`)),
			item("Fries", "", `, "category_id": "C", "modifier_list_info": [{"modifier_list_id": "SAUCE", "min_selected_modifiers": 0, "max_selected_modifiers": 0}]`,
				variation("F", "Regular", 300, "")),
			item("Soup", "", `, "modifier_list_info": [{"modifier_list_id": "SAUCE", "enabled": false}]`,
				variation("CUP", "Cup", 400, ""), variation("POT", "Pot", 0, `, "pricing_type": "VARIABLE_PRICING"`)),
			item("Here", `, "present_at_all_locations": false, "present_at_location_ids": ["L1"]`, "", variation("H", "", 100, "")),
			item("There", `, "present_at_all_locations": false`, "", variation("T", "", 100, "")),
			item("Old", "", `, "is_archived": true`, variation("O", "", 100, "")),
		}, ",")+"]")
		synced := s.Sync()
		want(s.T, describe(synced.Menu),
			"Starters/Wings with Dip 700 |size 1-1: W6+0 W12+600|Sauce 1-1: HOT+75 MILD+0*",
			"Starters/Fries 300 F|Sauce 0-0: HOT+75 MILD+0*",
			"/Soup (Cup) 400 CUP",
			"/Here 100 H")
		want(s.T, synced.Warnings, `"Message" is left out: it is a box`, `"Soup, Pot" is left out: its price is variable`,
			`"There" is left out: this location`, `"Old" is left out: it is archived`, "few items are on the menu")
	})

	town.Run("follows pages through the rate limit, and previews", func(s *shoptest.Shop) {
		var items []string
		for i := range 205 {
			items = append(items, item(fmt.Sprintf("Dish %c%c", 'a'+i/26, 'a'+i%26), "", "", variation(fmt.Sprint("V", i), "", 100, "")))
		}
		s.Square.SetCatalog(s.T, "["+strings.Join(items, ",")+"]")
		s.Square.Fail(squaretest.ListCatalog, squaretest.RateLimit)
		synced, err := s.Menus.Sync(s.T.Context(), s.ID, squaremenu.Options{Preview: true})
		must(s.T, err)
		if b, _ := s.Store.Snapshot(s.T.Context(), s.ID); len(synced.Menu.Items) != 205 || b.MenuVersion != synced.Old.Version() {
			s.T.Errorf("it read %d items, and the branch has menu %s", len(synced.Menu.Items), b.MenuVersion)
		}
	})

	town.Run("keeps what the owner added, through a change of name", func(s *shoptest.Shop) {
		f, err := menuedit.Open(s.Sync().Menu)
		must(s.T, err)
		f.Item("pizza").Aliases, f.Item("pizza").Allergens = []string{"za"}, &[]string{"gluten"}
		f.Group("toppings").Options[0].Aliases, f.Facts = []string{"kalamata"}, []menuedit.Fact{{Topic: "parking", Text: "Behind."}}
		m, err := f.Build()
		must(s.T, err)
		must(s.T, s.Store.SaveMenu(s.T.Context(), s.ID, m))
		if again := s.Sync().Menu; again.Version() != m.Version() {
			s.T.Error("a sync of the same catalog changed the menu")
		}
		s.Square.SetCatalog(s.T, strings.NewReplacer(`"Pizza"`, `"Margherita"`, "1400", "1600").Replace(squaretest.Pizzeria))
		m = s.Sync().Menu
		i := m.Item("pizza")
		want(s.T, []string{describe(m)[0], fmt.Sprint(i.Aliases, i.Allergens, i.Groups[1].Options[0].Aliases, m.Facts)},
			"Pizzas/Margherita 1000 |size 1-1: SMALL+0 LARGE+600|", "[za] [gluten] [kalamata] [{parking Behind.}]")
	})

	town.Run("sold-out flags follow Square", func(s *shoptest.Shop) {
		const out, none = `[{"location_id": "L1", "sold_out": true}]`, `[]`
		lapsed := fmt.Sprintf(`[{"location_id": "L1", "sold_out": true, "sold_out_valid_until": %q}]`, time.Now().Add(-time.Minute).Format(time.RFC3339))
		follow := func(again bool, soldOut ...string) {
			s.T.Helper()
			next, err := s.Menus.Follow(s.T.Context(), store.Timer{OrderID: s.ID})
			must(s.T, err)
			if b, _ := s.Store.Snapshot(s.T.Context(), s.ID); !slices.Equal(b.SoldOut, soldOut) || next.IsZero() == again {
				s.T.Errorf("sold out are %q, and it comes back at %v; want %q", b.SoldOut, next, soldOut)
			}
		}
		flag := func(olives, small, large, pie any) {
			s.Square.SetCatalog(s.T, fmt.Sprintf(strings.ReplaceAll(squaretest.Pizzeria, `"location_overrides": []`, `"location_overrides": %s`), olives, small, large, pie))
		}
		flag(out, out, lapsed, `[{"location_id": "L2", "sold_out": true}]`)
		follow(true, "pizza:size/small", "toppings/toppings.olives")

		must(s.T, s.Store.SetStock(s.T.Context(), s.ID, store.Stock{Entry: "SLICE"})) // by staff, which Square does not undo
		flag(none, out, out, none)
		follow(true, "SLICE", "pizza", "pizza:size/large", "pizza:size/small")
		s.Square.Fail(squaretest.ListCatalog, squaretest.Revoked)
		follow(true, "SLICE", "pizza", "pizza:size/large", "pizza:size/small")

		must(s.T, s.Store.RemoveReceiver(s.T.Context(), s.ID, "square", "owner"))
		follow(false, "SLICE")
	})
}
