// Package order holds the words that the rest of voiced shares: cart lines and
// their prices, what a caller means (Intent), what the agent asks (Question),
// what happened (Event), and what the kitchen is sent (Placement).
//
// Values are not changed once they are shared: copy a Line with Clone first.
// Their JSON form is what the event log stores.
package order

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"voiced/menu"
)

// MaxQuantity is the most of one line that can be ordered, identical lines added up.
const MaxQuantity = 20

// Line is some of one item, all made the same way.
type Line struct {
	SKU       string     `json:"sku"`
	Quantity  int        `json:"quantity"`
	Modifiers []Modifier `json:"modifiers,omitempty"`
	Notes     []Note     `json:"notes,omitempty"`
}

// Modifier is an option that the caller chose or refused.
type Modifier struct {
	ID      string `json:"id"`
	Amount  Amount `json:"amount,omitempty"`
	Part    Part   `json:"part,omitempty"`
	Without bool   `json:"without,omitempty"`
	// Count is the number of portions; 0 reads as 1.
	Count     int        `json:"count,omitempty"`
	Modifiers []Modifier `json:"modifiers,omitempty"`
}

// Amount is how much of an option. Empty is the usual amount.
type Amount string

// The amounts.
const (
	Light Amount = "light"
	Extra Amount = "extra"
)

// Part is where an option goes. Empty is the whole item.
type Part string

// The parts.
const (
	FirstHalf  Part = "first_half"
	SecondHalf Part = "second_half"
	Side       Part = "side"
)

// IsHalf reports whether the part is one of the two halves.
func (p Part) IsHalf() bool { return p == FirstHalf || p == SecondHalf }

// Portions is Count, with its default filled in.
func (m Modifier) Portions() int { return max(1, m.Count) }

// Clone returns a copy that shares nothing with l.
func (l Line) Clone() Line {
	l.Modifiers, l.Notes = cloneModifiers(l.Modifiers), slices.Clone(l.Notes)
	return l
}

func cloneModifiers(mods []Modifier) []Modifier {
	mods = slices.Clone(mods)
	for i := range mods {
		mods[i].Modifiers = cloneModifiers(mods[i].Modifiers)
	}
	return mods
}

// Key is equal for two lines just when they are the same food. It ignores the
// quantity, the order of modifiers and notes, plain defaults and plain includes.
func (l Line) Key(m *menu.Menu) string {
	var top level
	if item := m.Item(l.SKU); item != nil {
		top = levelOf(item)
	}
	key := fmt.Sprintf("%q%s", l.SKU, top.key(l.Modifiers))
	if len(l.Notes) > 0 { // Stored digests hold the keys of lines with none.
		key += fmt.Sprintf("%q", slices.Sorted(slices.Values(l.Notes)))
	}
	return key
}

func (lv level) key(mods []Modifier) string {
	var keys []string
	for _, mod := range mods {
		var below level
		o := lv.groups.Option(mod.ID)
		if o != nil {
			below.groups = o.Groups
		}
		nested := below.key(mod.Modifiers)
		if o != nil && mod.plain() && nested == "[]" && lv.implies(o, mods) {
			continue
		}
		keys = append(keys, fmt.Sprintf("%q/%s/%s/%t/%d%s", mod.ID, mod.Amount, mod.Part, mod.Without, mod.Portions(), nested))
	}
	slices.Sort(keys)
	return "[" + strings.Join(keys, ",") + "]"
}

func (m Modifier) plain() bool {
	return m.Amount == "" && m.Part == "" && !m.Without && m.Count <= 1
}

// Merge adds up identical lines, each at the place where it first stood.
func Merge(m *menu.Menu, lines []Line) []Line {
	merged := []Line{}
	at := map[string]int{}
	for _, l := range lines {
		key := l.Key(m)
		if i, seen := at[key]; seen {
			merged[i].Quantity += l.Quantity
			continue
		}
		at[key] = len(merged)
		merged = append(merged, l)
	}
	return merged
}

// Equal reports whether two carts are the same food.
func Equal(m *menu.Menu, a, b []Line) bool {
	sorted := func(lines []Line) []Line {
		return slices.SortedFunc(slices.Values(Merge(m, lines)), func(x, y Line) int { return cmp.Compare(x.Key(m), y.Key(m)) })
	}
	return slices.EqualFunc(sorted(a), sorted(b), func(x, y Line) bool { return x.Quantity == y.Quantity && x.Key(m) == y.Key(m) })
}

// LineID names a line for as long as it is in a cart. The first is 1.
type LineID int

// Entry is a line in a cart.
type Entry struct {
	ID LineID `json:"id"`
	Line
}

// Cart is the lines in the order that the caller named them. Identical lines
// stay apart, so that "no onions on that" can mean only the last.
type Cart []Entry

// Index finds a line's place in the cart, or returns -1.
func (c Cart) Index(id LineID) int {
	return slices.IndexFunc(c, func(e Entry) bool { return e.ID == id })
}

// Lines returns the lines without their ids.
func (c Cart) Lines() []Line {
	lines := make([]Line, len(c))
	for i, e := range c {
		lines[i] = e.Line
	}
	return lines
}
