package orderfsm

import (
	"slices"
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"voiced/internal/linenote"
	"voiced/menu"
	"voiced/order"
)

// guard checks proposed lines against JSON Schemas made from the menu. Parser,
// model and staff all pass through it, so none can put on a ticket what the
// menu does not sell.
type guard struct {
	menu  *menu.Menu
	line  *jsonschema.Schema
	notes *linenote.Book
	// modifiers holds a schema for each list of groups, made when first needed.
	modifiers sync.Map
}

func newGuard(m *menu.Menu) *guard {
	return &guard{menu: m, line: lineSchema(m), notes: linenote.New(m)}
}

func (g *guard) refusesLine(l order.Line) (order.Refusal, bool) {
	switch bad := faults(g.line, object{"sku": object{l.SKU: nil}, "quantity": l.Quantity}); {
	case bad == nil:
		return order.Refusal{}, false
	case bad["sku"]:
		return order.Refusal{Reason: order.RefusedSKU, SKU: l.SKU}, true
	}
	return order.Refusal{Reason: order.RefusedQuantity, SKU: l.SKU}, true
}

// admitModifiers returns a line of a known item with only the modifiers and
// notes that it allows, and a refusal for each of the others.
func (g *guard) admitModifiers(l order.Line) (order.Line, []order.Refusal) {
	item := g.menu.Item(l.SKU)
	var refusals []order.Refusal
	refuse := func(r order.Refusal) {
		r.SKU = l.SKU
		refusals = append(refusals, r)
	}
	l.Modifiers, l.Notes = g.admit(item.Groups, item.Includes, l.Modifiers, refuse), g.admitNotes(item, l.Notes, refuse)
	return l, refusals
}

func (g *guard) admit(groups menu.Groups, includes []string, proposed []order.Modifier, refuse func(order.Refusal)) []order.Modifier {
	var allowed []order.Modifier
	for _, mod := range proposed {
		nested := mod.Modifiers
		mod.Modifiers = nil
		if bad := faults(g.schemaFor(groups), asJSON(mod)); bad != nil {
			refuse(order.Refusal{Reason: reasonFor(bad, mod), Option: mod.ID})
			continue
		}
		if mod.Count == 1 || mod.Without {
			mod.Count = 0
		}
		if !mod.Without {
			mod.Modifiers = g.admit(groups.Option(mod.ID).Groups, nil, nested, refuse)
		}
		allowed = append(slices.DeleteFunc(allowed, func(earlier order.Modifier) bool { return overrides(mod, earlier) }), mod)
	}

	var kept []order.Modifier
	portions := map[*menu.Group]int{}
	for _, mod := range allowed {
		group, adds := groups.Option(mod.ID).Group, mod.Portions()
		if mod.Without {
			adds = 0
		} else if group.Max != 1 && slices.Contains(includes, mod.ID) {
			adds-- // naming what comes on it anyway adds nothing
		}
		if group.Max > 0 && portions[group]+adds > group.Max {
			refuse(order.Refusal{Reason: order.RefusedGroupMax, Option: mod.ID, Group: group.ID})
			continue
		}
		portions[group] += adds
		kept = append(kept, mod)
	}
	return kept
}

func reasonFor(bad map[string]bool, mod order.Modifier) order.RefusalReason {
	switch {
	case bad["id"]:
		return order.RefusedModifier
	case bad["part"] && mod.Part.IsHalf():
		return order.RefusedHalf
	case bad["count"] && mod.Count > 0:
		return order.RefusedGroupMax
	}
	return order.RefusedInvalid
}

// overrides reports whether mod restates or contradicts an earlier modifier.
// "Cheese, but no extra cheese" and "none on it, some on the side" do neither.
func overrides(mod, earlier order.Modifier) bool {
	if mod.ID != earlier.ID || mod.Part != earlier.Part {
		return false
	}
	refusal := mod
	if earlier.Without {
		refusal = earlier
	}
	return mod.Amount == earlier.Amount || !refusal.Without || refusal.Amount == "" && mod.Without != earlier.Without
}

func (g *guard) schemaFor(groups menu.Groups) *jsonschema.Schema {
	var key strings.Builder
	for _, group := range groups {
		key.WriteString(group.ID)
		key.WriteByte(0)
	}
	schema, made := g.modifiers.Load(key.String())
	if !made {
		schema, _ = g.modifiers.LoadOrStore(key.String(), modifierSchema(groups))
	}
	return schema.(*jsonschema.Schema)
}
