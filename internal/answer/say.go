package answer

import (
	"slices"
	"strings"

	"voiced/internal/english"
	"voiced/internal/phrase"
	"voiced/menu"
)

const (
	// mostListed is how many names a caller can take in at once.
	mostListed = 6
	// mostTold is how many items get a sentence each.
	mostTold = 3
)

// short lists names, and counts those past mostListed.
func short(names []string, conjunction string) string {
	names = distinct(names)
	if extra := len(names) - mostListed; extra > 1 {
		names = append(names[:mostListed:mostListed], phrase.Number(extra)+" more")
	}
	return phrase.List(names, conjunction)
}

func distinct(names []string) []string {
	seen := map[string]bool{}
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		again := seen[name]
		seen[name] = true
		return again
	})
}

func itemNames(items []*menu.Item) []string {
	names := make([]string, len(items))
	for i, item := range items {
		names[i] = item.Name
	}
	return names
}

func optionNames(options []*menu.Option) []string {
	names := make([]string, len(options))
	for i, o := range options {
		names[i] = o.Name
	}
	return names
}

// the makes a subject and its verb agree: "the soup contains", "the fries contain".
func the(name, singular, plural string) string {
	head, _, _ := strings.Cut(name, " with ")
	head, _, _ = strings.Cut(head, " of ")
	if words := english.Words(head); len(words) > 0 && english.Plural(words[len(words)-1]) {
		return "the " + name + " " + plural
	}
	return "the " + name + " " + singular
}

// spoken is a tag, an allergen or a heading as it is said.
func spoken(label string) string { return strings.ReplaceAll(label, "_", " ") }

func (r *reading) price(amount menu.Money) string { return phrase.Price(r.menu.Currency, amount) }

func (r *reading) isSoldOut(item *menu.Item) bool { return slices.Contains(r.Branch.SoldOut, item.SKU) }

// inStock reports that an item can be had now: it is neither sold out nor outside its mealtime.
func (r *reading) inStock(item *menu.Item) bool {
	_, off := slices.BinarySearch(r.offMenu, item.SKU)
	return !off && !r.isSoldOut(item)
}

// lacking says why items cannot be had.
func (r *reading) lacking(items ...*menu.Item) (said []string) {
	if gone := where(items, r.isSoldOut); gone != nil {
		said = append(said, soldOut(short(itemNames(gone), "and")))
	}
	if off := where(items, func(item *menu.Item) bool { return !r.isSoldOut(item) }); off != nil {
		said = append(said, r.notServed(off))
	}
	return said
}

func (r *reading) optionInStock(o *menu.Option) bool {
	return !slices.Contains(r.Branch.SoldOut, o.Group.ID+"/"+o.ID)
}

// where returns the elements that pass a test, and leaves all as it is.
func where[T any](all []T, test func(T) bool) []T {
	var some []T
	for _, one := range all {
		if test(one) {
			some = append(some, one)
		}
	}
	return some
}
