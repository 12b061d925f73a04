package squaretest

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// priced is a variation or a modifier, as Location sells it.
type priced struct {
	name     string
	price    *Money
	modifier bool
	// taxes are in hundredths of a percent.
	taxes []int64
}

type catalogObject struct {
	Type, ID string
	Item     struct {
		Name       string
		TaxIDs     []string `json:"tax_ids"`
		Variations []catalogObject
	} `json:"item_data"`
	List      struct{ Modifiers []catalogObject } `json:"modifier_list_data"`
	Variation priceData                           `json:"item_variation_data"`
	Modifier  priceData                           `json:"modifier_data"`
	Tax       struct {
		Percentage float64 `json:"percentage,string"`
	} `json:"tax_data"`
}

type priceData struct {
	Name      string
	Price     *Money `json:"price_money"`
	Overrides []struct {
		LocationID string `json:"location_id"`
		Price      *Money `json:"price_money"`
	} `json:"location_overrides"`
}

func (d priceData) here() *Money {
	for _, o := range d.Overrides {
		if o.LocationID == Location && o.Price != nil {
			return o.Price
		}
	}
	return d.Price
}

// SetCatalog replaces the catalog with a JSON array of objects as the API gives
// them, and makes an event of that. A TAX is added to the price of the items that name it.
func (s *Server) SetCatalog(t testing.TB, objects string) {
	t.Helper()
	s.mu.Lock()
	defer s.mu.Unlock()
	var read []catalogObject
	s.catalog, s.priced = nil, map[string]priced{}
	for _, into := range []any{&s.catalog, &read} {
		if err := json.Unmarshal([]byte(objects), into); err != nil {
			t.Fatal(err)
		}
	}
	for _, o := range read {
		var taxes []int64
		for _, tax := range read {
			if slices.Contains(o.Item.TaxIDs, tax.ID) {
				taxes = append(taxes, int64(tax.Tax.Percentage*100+0.5))
			}
		}
		for _, v := range o.Item.Variations {
			s.priced[v.ID] = priced{name: o.Item.Name, price: v.Variation.here(), taxes: taxes}
		}
		for _, m := range o.List.Modifiers {
			s.priced[m.ID] = priced{name: m.Modifier.Name, price: m.Modifier.here(), modifier: true}
		}
	}
	s.announce("catalog.version.updated", "catalog_version", object{})
}

func (s *Server) listCatalog(r request) (object, *refusal) {
	const page = 100
	query := r.URL.Query()
	listed := slices.DeleteFunc(slices.Clone(s.catalog), func(raw json.RawMessage) bool {
		var o struct{ Type string }
		return json.Unmarshal(raw, &o) != nil || !slices.Contains(strings.Split(query.Get("types"), ","), o.Type)
	})
	from := 0
	if query.Has("cursor") {
		var err error
		if from, err = strconv.Atoi(strings.TrimPrefix(query.Get("cursor"), "at+")); err != nil || from < 0 || from > len(listed) {
			return nil, invalid("INVALID_CURSOR", "cursor")
		}
	}
	reply := object{}
	if from < len(listed) {
		reply["objects"] = listed[from:min(from+page, len(listed))]
	}
	if from+page < len(listed) {
		reply["cursor"] = "at+" + strconv.Itoa(from+page)
	}
	return reply, nil
}

// Pizzeria is a small catalog. Every item has a tax of 10%.
const Pizzeria = `[
 {"type": "TAX", "id": "TAX", "tax_data": {"name": "Sales tax", "percentage": "10"}},
 {"type": "CATEGORY", "id": "MAINS", "category_data": {"name": "Pizzas", "category_type": "REGULAR_CATEGORY"}},
 {"type": "MODIFIER_LIST", "id": "TOPS", "modifier_list_data": {"name": "Toppings", "modifier_type": "LIST", "min_selected_modifiers": -1, "max_selected_modifiers": -1,
  "modifiers": [
   {"type": "MODIFIER", "id": "OLIVES", "modifier_data": {"name": "Olives", "price_money": {"amount": 150, "currency": "USD"}, "location_overrides": []}},
   {"type": "MODIFIER", "id": "BASIL", "modifier_data": {"name": "Basil", "on_by_default": true}}]}},
 {"type": "ITEM", "id": "PIZZA", "item_data": {"name": "Pizza", "categories": [{"id": "MAINS"}], "tax_ids": ["TAX"],
  "modifier_list_info": [{"modifier_list_id": "TOPS", "min_selected_modifiers": -1, "max_selected_modifiers": -1}],
  "variations": [
   {"type": "ITEM_VARIATION", "id": "SMALL", "item_variation_data": {"name": "Small", "pricing_type": "FIXED_PRICING", "price_money": {"amount": 1000, "currency": "USD"}, "location_overrides": []}},
   {"type": "ITEM_VARIATION", "id": "LARGE", "item_variation_data": {"name": "Large", "pricing_type": "FIXED_PRICING", "price_money": {"amount": 1400, "currency": "USD"}, "location_overrides": []}}]}},
 {"type": "ITEM", "id": "PIE", "item_data": {"name": "Apple Pie", "tax_ids": ["TAX"], "variations": [
   {"type": "ITEM_VARIATION", "id": "SLICE", "item_variation_data": {"name": "Regular", "pricing_type": "FIXED_PRICING", "price_money": {"amount": 405, "currency": "USD"}, "location_overrides": []}}]}}]`
