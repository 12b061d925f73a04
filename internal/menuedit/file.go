// Package menuedit opens a menu for changing, and says how two menus differ.
// It checks nothing itself: menu.Parse does, when the file is built again.
package menuedit

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"voiced/menu"
)

// File is a menu in its file format. A test keeps these types in step with menu.Schema.
type File struct {
	Details
	Groups []Group `json:"modifier_groups,omitempty"`
	Items  []Item  `json:"items"`
	Facts  []Fact  `json:"facts,omitempty"`
}

// Details are the fields of the menu as a whole.
type Details struct {
	Name          string `json:"name,omitempty"`
	Currency      string `json:"currency,omitempty"`
	Country       string `json:"country,omitempty"`
	Pronunciation string `json:"pronunciation,omitempty"`
	Notes         *bool  `json:"notes,omitempty"`
	Additions     string `json:"additions,omitempty" jsonschema:"enum=warn,enum=refuse,enum=charge"`
	AdditionPrice string `json:"addition_price,omitempty"`
}

// TakesNotes reports whether lines may have notes.
func (d Details) TakesNotes() bool { return d.Notes != nil && *d.Notes }

// Item is a menu.Item as the file has it.
type Item struct {
	SKU           string    `json:"sku,omitempty"`
	Name          string    `json:"name"`
	Aliases       []string  `json:"aliases,omitempty"`
	Category      string    `json:"category,omitempty"`
	BasePrice     string    `json:"base_price"`
	Description   string    `json:"description,omitempty"`
	Allergens     *[]string `json:"allergens,omitempty" jsonschema_description:"Absent means not known. An empty list means none."`
	Tags          []string  `json:"tags,omitempty"`
	Groups        []string  `json:"modifier_groups,omitempty"`
	Includes      []string  `json:"includes,omitempty"`
	Combo         string    `json:"combo,omitempty"`
	Pronunciation string    `json:"pronunciation,omitempty"`

	SquareVariation string `json:"square_variation,omitempty"`
}

// Group is a menu.Group as the file has it.
type Group struct {
	ID      string   `json:"id,omitempty"`
	Name    string   `json:"name,omitempty"`
	Min     int      `json:"min,omitempty" jsonschema:"minimum=0,maximum=2147483647"`
	Max     *int     `json:"max,omitempty" jsonschema:"minimum=1,maximum=2147483647"`
	Default string   `json:"default,omitempty"`
	Halves  bool     `json:"halves,omitempty"`
	Options []Option `json:"options,omitempty"`
}

// Option is a menu.Option as the file has it.
type Option struct {
	ID            string    `json:"id,omitempty"`
	Name          string    `json:"name"`
	Aliases       []string  `json:"aliases,omitempty"`
	Price         string    `json:"price,omitempty"`
	ExtraPrice    string    `json:"extra_price,omitempty"`
	HalfPrice     string    `json:"half_price,omitempty"`
	Allergens     *[]string `json:"allergens,omitempty" jsonschema_description:"Absent means not known. An empty list means none."`
	Groups        []string  `json:"modifier_groups,omitempty"`
	Pronunciation string    `json:"pronunciation,omitempty"`

	SquareVariation string `json:"square_variation,omitempty"`
	SquareModifier  string `json:"square_modifier,omitempty"`
}

// Fact is a menu.Fact as the file has it.
type Fact struct {
	Topic string `json:"topic"`
	Text  string `json:"text"`
}

// Open returns a copy of a menu that may be changed. It fails rather than drop a field that it does not know.
func Open(m *menu.Menu) (*File, error) {
	text, err := m.MarshalJSON()
	if err != nil {
		return nil, err
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	f := new(File)
	return f, decoder.Decode(f)
}

// Build makes the file a menu again. Its error is menu.Parse's.
func (f *File) Build() (*menu.Menu, error) {
	text, err := json.Marshal(f)
	if err != nil {
		return nil, err
	}
	return menu.Parse(text)
}

// Item finds an item, or returns nil.
func (f *File) Item(sku string) *Item {
	return find(f.Items, func(i Item) bool { return i.SKU == sku })
}

// Group finds a group, or returns nil.
func (f *File) Group(id string) *Group {
	return find(f.Groups, func(g Group) bool { return g.ID == id })
}

// Option finds an option, or returns nil, as it does of a nil group.
func (g *Group) Option(id string) *Option {
	if g == nil {
		return nil
	}
	return find(g.Options, func(o Option) bool { return o.ID == id })
}

// Title is what the group is called.
func (g Group) Title() string { return cmp.Or(g.Name, strings.ReplaceAll(g.ID, "_", " ")) }

// Aliases finds those of an item by its SKU, or of an option as "group id/option id". It returns nil for neither.
func (f *File) Aliases(entry string) *[]string {
	if item := f.Item(entry); item != nil {
		return &item.Aliases
	}
	for i, g := range f.Groups {
		if id, within := strings.CutPrefix(entry, g.ID+"/"); within {
			if o := f.Groups[i].Option(id); o != nil {
				return &o.Aliases
			}
		}
	}
	return nil
}

func find[T any](list []T, is func(T) bool) *T {
	if i := slices.IndexFunc(list, is); i >= 0 {
		return &list[i]
	}
	return nil
}

// NewSKU makes a SKU from a name.
func (f *File) NewSKU(name string) string {
	return unused(strings.ToUpper(slug(name, "item")), func(id string) bool { return f.Item(id) != nil })
}

// NewGroupID makes a group's id from a name.
func (f *File) NewGroupID(name string) string {
	return unused(slug(name, "choice"), func(id string) bool { return f.Group(id) != nil })
}

// NewOptionID makes an id that no group has, so that any two groups can go on one item.
func (f *File) NewOptionID(name string) string {
	return unused(slug(name, "option"), func(id string) bool {
		return slices.ContainsFunc(f.Groups, func(g Group) bool { return g.Option(id) != nil })
	})
}

var (
	marks    = regexp.MustCompile(`[\pM'’]`)
	notPlain = regexp.MustCompile(`[^a-z0-9]+`)
)

func slug(name, fallback string) string {
	id := notPlain.ReplaceAllString(marks.ReplaceAllString(norm.NFD.String(strings.ToLower(name)), ""), "_")
	return cmp.Or(strings.Trim(id[:min(len(id), 40)], "_"), fallback)
}

func unused(stem string, taken func(string) bool) string {
	id := stem
	for n := 2; taken(id); n++ {
		id = fmt.Sprintf("%s_%d", stem, n)
	}
	return id
}
