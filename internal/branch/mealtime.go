package branch

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"voiced/menu"
	"voiced/order"
)

// Mealtime limits part of the menu to some hours. An item in several is served during any of them, and one in none always.
type Mealtime struct {
	Name string `json:"name"`
	order.Scope
	Hours Hours `json:"hours"`
}

// MaxMealtimes is how many a branch may have.
const MaxMealtimes = 20

// FinishWithin is how long after last orders, or after its mealtime has ended, a caller may finish an order for now.
const FinishWithin = 15 * time.Minute

// Validate names what is wrong.
func (m Mealtime) Validate() error {
	switch {
	case m.Empty():
		return errors.New("it needs a category or an item")
	case len(m.Hours) == 0:
		return errors.New("it needs hours")
	}
	return cmp.Or(checkName(m.Name), checkScope(m.Scope), checkWeek(m.Hours))
}

// OffMenuAt lists the SKUs that are not served at t, sorted.
func (b Branch) OffMenuAt(m *menu.Menu, t time.Time) []string {
	var on, off []Mealtime
	for _, meal := range b.Calendar.Mealtimes {
		if served, _ := meal.Hours.At(b.Local(t)); served {
			on = append(on, meal)
		} else {
			off = append(off, meal)
		}
	}
	if off == nil {
		return nil
	}
	var skus []string
	for _, item := range m.Items {
		has := func(meal Mealtime) bool { return meal.Has(item) }
		if slices.ContainsFunc(off, has) && !slices.ContainsFunc(on, has) {
			skus = append(skus, item.SKU)
		}
	}
	slices.Sort(skus)
	return skus
}

// NextServed is the first instant from t on at which the item is served and orders are taken,
// on the branch's clock. It is zero if there is none within two weeks.
func (b Branch) NextServed(item *menu.Item, t time.Time) time.Time {
	var hours Hours
	for _, meal := range b.Calendar.Mealtimes {
		if meal.Has(item) {
			hours = append(hours, meal.Hours...)
		}
	}
	for limit := t.AddDate(0, 0, 2*week); t.Before(limit); {
		if t = b.NextOpening(t); t.IsZero() {
			break
		}
		served, change := hours.At(t)
		if served {
			return t
		}
		if t = change; t.IsZero() {
			break
		}
	}
	return time.Time{}
}
