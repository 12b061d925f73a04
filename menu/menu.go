// Package menu is a restaurant's menu: its file format, its validation, and
// exact money. A Menu comes from Parse, never changes afterwards, and is safe
// to share between calls.
package menu

import (
	"slices"
	"strings"
)

// Menu is a validated menu. Treat it and all that it points to as read-only.
type Menu struct {
	Name     string
	Currency Currency
	// Country is the ISO 3166 code that governs phone numbers.
	Country string
	Groups  []*Group
	Items   []*Item
	Facts   []Fact
	// Pronunciation is Name spelled as it sounds, or empty. So it is for an item and an option.
	Pronunciation string
	// Notes lets a line take notes, such as "no onions", where it has no such option.
	Notes bool
	// AdditionPrice is zero unless Additions is AdditionsCharge.
	Additions     Additions
	AdditionPrice Money

	bySKU   map[string]*Item
	source  []byte
	version string
}

// Item is something that a caller can order.
type Item struct {
	SKU         string
	Name        string
	Aliases     []string
	Category    string
	Description string
	Price       Money
	// Allergens is nil when they are not known, and empty when there are none.
	Allergens []string
	Tags      []string
	Groups    Groups
	// Includes holds the ids of the options that come on the item at no charge.
	Includes []string
	// Combo is the item that "make it a combo" moves to, or nil.
	Combo         *Item
	Pronunciation string
	// SquareVariation is its id in Square's catalog, unless its sizes have them.
	SquareVariation string
}

// Group is one choice to make about an item or an option.
type Group struct {
	ID   string
	Name string
	Min  int
	// Max is 0 when there is no limit.
	Max int
	// Default is the option used when the caller says nothing, or nil.
	Default *Option
	// Halves allows an option on one half.
	Halves  bool
	Options []*Option
}

// Option is one answer to a Group.
type Option struct {
	ID      string
	Name    string
	Aliases []string
	// Price is for one portion, ExtraPrice is what "extra" adds to it, and
	// HalfPrice is for a portion on one half.
	Price, ExtraPrice, HalfPrice Money
	// Allergens is nil when they are not known, and empty when there are none.
	Allergens []string
	// Group is the group that lists this option.
	Group *Group
	// Groups are the further choices that this option opens.
	Groups        Groups
	Pronunciation string
	// SquareVariation is the id in Square's catalog of the item in this size, and SquareModifier that of any other option.
	SquareVariation, SquareModifier string
}

// Fact is something that the owner wants callers told, in the owner's words.
type Fact struct {
	Topic string
	Text  string
}

// Groups are the choices of one item or option. Option ids are unique in them.
type Groups []*Group

// Option finds an option by id, or returns nil. It does not look at nested choices.
func (gs Groups) Option(id string) *Option {
	for _, g := range gs {
		for _, o := range g.Options {
			if o.ID == id {
				return o
			}
		}
	}
	return nil
}

// Item finds an item by SKU, or returns nil.
func (m *Menu) Item(sku string) *Item { return m.bySKU[sku] }

// Version names the menu's content: two files that differ only in layout or
// encoding have the same version.
func (m *Menu) Version() string { return m.version }

// MarshalJSON returns the menu in its file format, which Parse reads back.
func (m *Menu) MarshalJSON() ([]byte, error) { return slices.Clone(m.source), nil }

// comboFor finds the item whose name or alias adds "combo" or "meal" to one of item's.
func comboFor(item *Item, byName map[string]*Item) *Item {
	for _, name := range append([]string{item.Name}, item.Aliases...) {
		for _, suffix := range []string{" combo", " meal", " combo meal"} {
			if combo := byName[strings.ToLower(name)+suffix]; combo != nil && combo != item {
				return combo
			}
		}
	}
	return nil
}
