package square

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"time"
)

// Object is anything in a catalog. One of its data members is set.
type Object struct {
	ID         string   `json:"id"`
	Everywhere *bool    `json:"present_at_all_locations"`
	PresentAt  []string `json:"present_at_location_ids"`
	AbsentAt   []string `json:"absent_at_location_ids"`

	Item      *Item         `json:"item_data"`
	Variation *Priced       `json:"item_variation_data"`
	List      *ModifierList `json:"modifier_list_data"`
	Modifier  *Priced       `json:"modifier_data"`
	Category  *Category     `json:"category_data"`
}

// At reports whether a location has the object.
func (o Object) At(location string) bool {
	if o.Everywhere == nil || *o.Everywhere {
		return !slices.Contains(o.AbsentAt, location)
	}
	return slices.Contains(o.PresentAt, location)
}

// Item is a dish. What is sold is one of its variations.
type Item struct {
	Name        string `json:"name"`
	Description string `json:"description_plaintext"`
	Archived    bool   `json:"is_archived"`
	Categories  []struct {
		ID string `json:"id"`
	} `json:"categories"`
	// CategoryID is what older items have in place of Categories.
	CategoryID string     `json:"category_id"`
	Variations []Object   `json:"variations"`
	Lists      []ListInfo `json:"modifier_list_info"`
}

// Bounds are how many modifiers may be chosen. Nil and -1 are unset, and a Max of 0 is no limit.
type Bounds struct {
	Min *int `json:"min_selected_modifiers"`
	Max *int `json:"max_selected_modifiers"`
}

// ListInfo is how one item uses a modifier list.
type ListInfo struct {
	ListID  string `json:"modifier_list_id"`
	Enabled *bool  `json:"enabled"`
	Bounds
	Overrides []struct {
		ModifierID  string `json:"modifier_id"`
		OnByDefault *bool  `json:"on_by_default"`
	} `json:"modifier_overrides"`
}

// ModifierList is one choice. Its Type is LIST, or TEXT for a box to type in.
type ModifierList struct {
	Name      string `json:"name"`
	Type      string `json:"modifier_type"`
	Selection string `json:"selection_type"`
	Bounds
	Modifiers []Object `json:"modifiers"`
}

// Category is a heading. Its Type tells those of the library from those of a menu or a kitchen.
type Category struct {
	Name string `json:"name"`
	Type string `json:"category_type"`
}

// Priced is a variation or a modifier.
type Priced struct {
	Name        string     `json:"name"`
	PricingType string     `json:"pricing_type"`
	Price       *Money     `json:"price_money"`
	OnByDefault bool       `json:"on_by_default"`
	Overrides   []Override `json:"location_overrides"`
}

// Override is what differs at one location.
type Override struct {
	LocationID   string    `json:"location_id"`
	PricingType  string    `json:"pricing_type"`
	Price        *Money    `json:"price_money"`
	SoldOut      bool      `json:"sold_out"`
	SoldOutUntil time.Time `json:"sold_out_valid_until"`
}

func (p Priced) at(location string) Override {
	if i := slices.IndexFunc(p.Overrides, func(o Override) bool { return o.LocationID == location }); i >= 0 {
		return p.Overrides[i]
	}
	return Override{}
}

// PriceAt returns the price at a location, or nil if it has none or is typed in at each sale.
func (p Priced) PriceAt(location string) *Money {
	const variable = "VARIABLE_PRICING"
	switch here := p.at(location); {
	case here.PricingType == variable:
		return nil
	case here.Price != nil:
		return here.Price
	case p.PricingType == variable:
		return nil
	}
	return p.Price
}

// SoldOutAt reports whether a location has run out.
func (p Priced) SoldOutAt(location string, now time.Time) bool {
	here := p.at(location)
	return here.SoldOut && (here.SoldOutUntil.IsZero() || now.Before(here.SoldOutUntil))
}

// MaxPages bounds a catalog, at 100 objects a page.
const MaxPages = 200

// pageTries is how often Catalog asks for one page. A long catalog is likely to meet the rate limit.
const pageTries = 4

// Catalog returns the account's items, modifier lists and categories.
func (c *Client) Catalog(ctx context.Context) (objects []Object, err error) {
	query := url.Values{"types": {"ITEM,MODIFIER_LIST,CATEGORY"}}
	for range MaxPages {
		var page struct {
			Objects []Object
			Cursor  string
		}
		for try := 1; ; try++ {
			if err = c.do(ctx, http.MethodGet, "/v2/catalog/list?"+query.Encode(), nil, &page); err == nil {
				break
			} else if Lasting(err) || try == pageTries {
				return nil, err
			}
			select {
			case <-ctx.Done():
				return nil, err
			case <-time.After(25 * time.Millisecond << (2 * try)):
			}
		}
		if objects = append(objects, page.Objects...); page.Cursor == "" {
			return objects, nil
		}
		query.Set("cursor", page.Cursor)
	}
	return nil, fmt.Errorf("the catalog has more than %d items, modifier lists and categories", MaxPages*100)
}
