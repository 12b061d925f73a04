package phrase

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"voiced/menu"
	"voiced/order"
)

// A menu does not say where an option stands in a sentence, so its name and
// its group's name decide.
const (
	beforeGroups  = "size sizes flavor flavour flavors flavours roast pieces count temperature"
	beforeOptions = "small medium large regular"
	afterGroups   = "doneness cook cooked spice spiciness heat level preparation"
	containers    = "cup bowl bottle can glass pint quart slice pitcher"
	namedGroups   = "sauce dressing bun crust bread tortilla milk"
)

type place uint8

const (
	with place = iota
	before
	after
	container
)

func placeOf(c order.Choice) place {
	g := c.Option.Group
	switch {
	case c.Without || c.Amount != "" || c.Part != "" || c.Count > 1:
		return with
	case hasWord(g.Name, afterGroups):
		return after
	case g.Max != 1 || len(c.Option.Groups) > 0:
		return with
	case hasWord(g.Name, beforeGroups) && slices.Contains(strings.Fields(containers), strings.ToLower(c.Option.Name)):
		return container
	case hasWord(g.Name, beforeGroups), slices.Contains(strings.Fields(beforeOptions), strings.ToLower(c.Option.Name)):
		return before
	}
	return with
}

// description is a name with its named choices, sorted by where they are said.
type description struct {
	container     string
	before, after []string
	with, without []string
	halves        [2][]string
}

func describe(choices []order.Choice) description {
	var d description
	for _, c := range choices {
		if !c.Named {
			continue
		}
		switch where := placeOf(c); {
		case where == container:
			d.container = c.Option.Name
		case where == before:
			d.before = append(d.before, c.Option.Name)
		case where == after:
			d.after = append(d.after, c.Option.Name)
		case c.Part == order.FirstHalf:
			d.halves[0] = append(d.halves[0], choice(c))
		case c.Part == order.SecondHalf:
			d.halves[1] = append(d.halves[1], choice(c))
		case c.Without:
			d.without = append(d.without, choice(c))
		default:
			d.with = append(d.with, choice(c))
		}
	}
	return d
}

func (d description) head(name string) string {
	return strings.Join(append(slices.Clip(d.before), name), " ")
}

func (d description) tail() string {
	var clauses []string
	all := slices.Concat(d.with, d.without)
	if len(d.halves[0]) > 0 {
		clauses = append(clauses, List(d.halves[0], "and")+" on one half")
	}
	if len(d.halves[1]) > 0 {
		clauses = append(clauses, List(d.halves[1], "and")+" on the other half")
	}
	if len(all) > 0 {
		clauses = append([]string{List(all, "and")}, clauses...)
	}
	var said string
	if len(d.after) > 0 {
		said = ", " + strings.Join(d.after, ", ")
		if len(clauses) > 0 {
			said += ","
		}
	}
	if len(clauses) > 0 {
		said += " with " + strings.Join(clauses, ", and ")
	}
	return said
}

// choice says one option, with all that is nested under it.
func choice(c order.Choice) string {
	name, group := c.Option.Name, strings.ToLower(c.Option.Group.Name)
	if slices.Contains(strings.Fields(namedGroups), group) && c.Option.Group.Min > 0 && !hasWord(name, namedGroups+" wrap no none plain vinaigrette dish") {
		name += " " + group
	}
	if c.Count > 1 && countable(name) {
		name = plural(name)
	}
	d := describe(c.Nested)
	said := d.head(name) + d.tail()
	if c.Amount != "" {
		said = string(c.Amount) + " " + said
	}
	if c.Count > 1 {
		said = Number(c.Count) + " " + said
	}
	if c.Without {
		said = "no " + said
	}
	if c.Part == order.Side {
		said += " on the side"
	}
	return said
}

// Line says a line in full: "two large pizzas with olives and no cheese".
func Line(m *menu.Menu, l order.Line) string {
	name := itemName(m, l.SKU)
	d := describeLine(m, l)
	unit := d.container
	// "Two four cheese pizzas" is clear enough, but "two 6 piece wings" is not.
	if first := []rune(d.head(name))[0]; unit == "" && (!countable(name) || unicode.IsDigit(first)) {
		unit = "order"
	}
	switch {
	case unit != "":
		return counted(l.Quantity, unit, plural(unit)) + " of " + d.head(name) + d.tail()
	case l.Quantity != 1:
		name = plural(name)
	}
	return Number(l.Quantity) + " " + d.head(name) + d.tail()
}

func lines(m *menu.Menu, all []order.Line) []string {
	said := make([]string, len(all))
	for i, l := range all {
		said[i] = Line(m, l)
	}
	return said
}

// printedOnly matches a name's list number and article, which a count or our own "the" replaces.
var printedOnly = regexp.MustCompile(`^(?:#?\d+[.)] )?(?i:the )?(\S)`)

func itemName(m *menu.Menu, sku string) string {
	if item := m.Item(sku); item != nil {
		return printedOnly.ReplaceAllString(item.Name, "$1")
	}
	return "item"
}

// findOption looks in the item's own choices first, as ids repeat across a menu.
func findOption(m *menu.Menu, sku, id string) *menu.Option {
	if item := m.Item(sku); item != nil {
		if o := item.Groups.Option(id); o != nil {
			return o
		}
	}
	return menu.Groups(m.Groups).Option(id)
}

func findGroup(m *menu.Menu, id string) *menu.Group {
	if i := slices.IndexFunc(m.Groups, func(g *menu.Group) bool { return g.ID == id }); i >= 0 {
		return m.Groups[i]
	}
	return nil
}
