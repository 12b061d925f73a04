package squaremenu

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"voiced/internal/pricelist"
	"voiced/internal/square"
)

// catalog is what one location sells, and why the rest is left out.
type catalog struct {
	location   square.Location
	byID       map[string]square.Object
	variations []pricelist.Variation
	warnings   []string
	warned     map[string]bool
}

func readCatalog(objects []square.Object, location square.Location) *catalog {
	c := &catalog{location: location, byID: map[string]square.Object{}, warned: map[string]bool{}}
	for _, o := range objects {
		c.byID[o.ID] = o
	}
	for _, o := range objects {
		switch {
		case o.Item == nil:
		case o.Item.Archived:
			c.leaveOut(o.Item.Name, "it is archived")
		case !o.At(location.ID):
			c.leaveOut(o.Item.Name, "this location does not sell it")
		case strings.TrimSpace(o.Item.Name) == "" || len(o.Item.Variations) == 0:
			c.leaveOut(cmp.Or(o.Item.Name, o.ID), "it has no name or no variation")
		default:
			c.item(o.Item)
		}
	}
	return c
}

func (c *catalog) leaveOut(name, why string) {
	if warning := fmt.Sprintf("%.80q is left out: %s", name, why); !c.warned[warning] {
		c.warnings, c.warned[warning] = append(c.warnings, warning), true
	}
}

func (c *catalog) item(item *square.Item) {
	var lists []pricelist.ModifierList
	for _, info := range item.Lists {
		if l, has := c.list(info); has && !slices.ContainsFunc(lists, func(other pricelist.ModifierList) bool { return other.ID == l.ID }) {
			lists = append(lists, l)
		}
	}
	var sold []pricelist.Variation
	for _, o := range item.Variations {
		if o.Variation == nil {
			continue
		}
		name, price := item.Name, o.Variation.PriceAt(c.location.ID)
		if len(item.Variations) > 1 {
			name += ", " + o.Variation.Name
		}
		switch {
		case !o.At(c.location.ID):
			c.leaveOut(name, "this location does not sell it")
		case price == nil:
			c.leaveOut(name, "its price is variable: give it a fixed one in Square")
		case price.Currency != c.location.Currency || price.Amount < 0:
			c.leaveOut(name, "its price is negative, or not in the location's currency")
		default:
			sold = append(sold, pricelist.Variation{
				ID: o.ID, Item: item.Name, Size: o.Variation.Name, Category: c.category(item), Description: item.Description, Price: price.Amount, Lists: lists,
			})
		}
	}
	// The last size that is left must say which it is, or "a large one" would be taken at the price of a small.
	if len(sold) == 1 && len(item.Variations) > 1 && !strings.EqualFold(cmp.Or(sold[0].Size, "regular"), "regular") {
		sold[0].Item, sold[0].Size = sold[0].Item+" ("+sold[0].Size+")", ""
	}
	c.variations = append(c.variations, sold...)
}

// category prefers a category of the item library to one of an online menu. One that routes tickets is never said.
func (c *catalog) category(item *square.Item) (name string) {
	var ids []string
	for _, ref := range item.Categories {
		ids = append(ids, ref.ID)
	}
	for _, id := range append(ids, item.CategoryID) {
		switch category := c.byID[id].Category; {
		case category == nil:
		case cmp.Or(category.Type, "REGULAR_CATEGORY") == "REGULAR_CATEGORY":
			return category.Name
		case category.Type == "MENU_CATEGORY":
			name = cmp.Or(name, category.Name)
		}
	}
	return name
}

func (c *catalog) list(info square.ListInfo) (l pricelist.ModifierList, has bool) {
	o := c.byID[info.ListID]
	if o.List == nil || info.Enabled != nil && !*info.Enabled || !o.At(c.location.ID) {
		return l, false
	}
	if o.List.Type == "TEXT" {
		c.leaveOut(o.List.Name, "it is a box to type in, and a caller's words go in the line's note")
		return l, false
	}
	l = pricelist.ModifierList{ID: o.ID, Name: cmp.Or(o.List.Name, "choice")}
	least, most := bound(info.Min), bound(info.Max)
	if least < 0 && most < 0 {
		least, most = bound(o.List.Min), bound(o.List.Max)
	}
	if most < 0 && o.List.Selection == "SINGLE" {
		most = 1
	}
	l.Min, l.Max = max(least, 0), max(most, 0)
	for _, m := range o.List.Modifiers {
		if m.Modifier == nil || !m.At(c.location.ID) {
			continue
		}
		price := cmp.Or(m.Modifier.PriceAt(c.location.ID), &square.Money{Currency: c.location.Currency})
		if price.Currency != c.location.Currency || strings.TrimSpace(m.Modifier.Name) == "" {
			c.leaveOut(l.Name+", "+m.Modifier.Name, "it has no name, or its price is not in the location's currency")
			continue
		}
		modifier := pricelist.Modifier{ID: m.ID, Name: m.Modifier.Name, Price: price.Amount, Default: m.Modifier.OnByDefault}
		for _, override := range info.Overrides {
			if override.ModifierID == m.ID && override.OnByDefault != nil {
				modifier.Default = *override.OnByDefault
			}
		}
		l.Modifiers = append(l.Modifiers, modifier)
	}
	if len(l.Modifiers) == 0 {
		c.leaveOut(l.Name, "it has no modifiers at this location")
	}
	return l, len(l.Modifiers) > 0
}

func bound(n *int) int {
	if n == nil {
		return -1
	}
	return *n
}
