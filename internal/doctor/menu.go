package doctor

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"voiced/internal/menucheck"
	"voiced/menu"
	"voiced/order"
)

// leastShare of a menu's items must be orderable for the menu not to fail.
const leastShare = 0.9

// menu checks a branch's menu, and the rules that name parts of it. Branches that share a menu share its findings.
func (d *doctor) menu(ctx context.Context, b *examined, findings map[string][]menucheck.Finding) Report {
	var m *menu.Menu
	score := d.check(ctx, b.ID+": menu", func(ctx context.Context) Result {
		load := "Load one with " + b.command("menu import FILE") + "."
		if b.MenuVersion == "" {
			return failed("there is none, so nothing can be ordered", load)
		}
		var err error
		if m, err = d.store.Menu(ctx, b.MenuVersion); err != nil {
			return failed("it could not be read: "+d.cause(err), load)
		}
		found, known := findings[b.MenuVersion]
		if !known {
			if found, err = menucheck.Check(ctx, m); err != nil {
				return skipped(fmt.Sprintf("its %d items could not all be tried: %s", len(m.Items), d.cause(err)), "Run "+b.command("menu check")+", which has no time limit.")
			}
			findings[b.MenuVersion] = found
		}
		return judgeMenu(b, len(m.Items), found)
	})
	if m == nil {
		return Report{score}
	}
	return append(Report{score}, staleRules(b, m)...)
}

func judgeMenu(b *examined, items int, findings []menucheck.Finding) Result {
	var lost, alike []string
	for _, f := range findings {
		if f.Said != "" {
			lost = append(lost, f.Item.Name)
		} else {
			alike = append(alike, f.Item.Name)
		}
	}
	share := float64(items-len(lost)) / float64(items)
	found := fmt.Sprintf("%d of %d items (%.1f%%) can be ordered by name", items-len(lost), items, 100*share)
	fix := b.command("menu check") + " lists them, with aliases to add."
	switch {
	case share < leastShare:
		return failed(found+"; not "+some(lost), fix)
	case len(lost) > 0:
		return warning(found+"; not "+some(lost), fix)
	case len(alike) > 0:
		return warning(found+", but some sound alike: "+some(alike), fix)
	}
	return ok(found)
}

// staleRules finds the rules that name an item or a category which the menu does not have.
func staleRules(b *examined, m *menu.Menu) (report Report) {
	name := b.ID + ": menu rules"
	isCategory := func(category string) bool {
		return slices.ContainsFunc(m.Items, order.Scope{Categories: []string{category}}.Has)
	}
	rules := 0
	check := func(kind string, i int, title string, scope order.Scope) {
		if scope.Empty() {
			return
		}
		rules++
		gone := slices.Concat(
			slices.DeleteFunc(slices.Clone(scope.SKUs), func(sku string) bool { return m.Item(sku) != nil }),
			slices.DeleteFunc(slices.Clone(scope.Categories), isCategory),
		)
		if len(gone) > 0 {
			report = append(report, warning(
				fmt.Sprintf("%s names what is no longer on the menu: %s", strings.TrimSpace(fmt.Sprintf("%s %d %s", kind, i+1, title)), some(gone)),
				"Remove it with "+b.command(fmt.Sprintf("branch %s remove %d", kind, i+1))+", and add it again with today's names.",
			).of(name))
		}
	}
	for i, u := range b.Counter.Upsells {
		// With holds both SKUs and categories.
		check("upsell", i, "", order.Scope{SKUs: append([]string{u.SKU}, slices.DeleteFunc(slices.Clone(u.With), isCategory)...)})
	}
	for i, meal := range b.Calendar.Mealtimes {
		check("mealtime", i, "("+meal.Name+")", meal.Scope)
	}
	for i, deal := range b.Pricing.Deals {
		check("promotion", i, "("+deal.Name+")", deal.Scope)
	}
	for i, tax := range b.Pricing.Taxes {
		check("tax", i, "("+tax.Name+")", tax.Scope)
	}
	if report == nil && rules > 0 {
		return Report{ok("all that they name is on the menu").of(name)}
	}
	return report
}
