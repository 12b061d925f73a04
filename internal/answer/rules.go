package answer

import (
	"slices"

	"voiced/internal/english"
)

// aboutRules answers from the branch's rules, or returns nil. They are what an order
// will get, so they go before the owner's facts, which may be older.
func (r *reading) aboutRules() []string {
	for _, about := range []func() []string{r.aboutDeal, r.aboutHoliday, r.aboutLastOrders, r.aboutMealtime, r.aboutTax, r.aboutDelivery, r.aboutFees} {
		if said := about(); said != nil {
			return said
		}
	}
	return nil
}

var genericInName = termsOf("day menu")

// spot finds the places of a rule's name among the words. It returns nil unless all of the name is there.
func (r *reading) spot(name string) (places []int) {
	for _, word := range english.Words(name) {
		if at := slices.Index(r.terms, term(word)); at >= 0 {
			places = append(places, at)
		} else if !empty(word) && !genericInName[term(word)] {
			return nil
		}
	}
	if !slices.ContainsFunc(places, func(i int) bool { return !empty(r.words[i]) }) {
		return nil
	}
	return places
}

// named finds the rule with the longest name that the question has, and that name's places.
func named[T any](r *reading, rules []T, name func(T) string) (found T, places []int) {
	for _, rule := range rules {
		if at := r.spot(name(rule)); len(at) > len(places) {
			found, places = rule, at
		}
	}
	return found, places
}

// onlyAbout reports that no telling word is left over but those at some places and those of a set.
func (r *reading) onlyAbout(places []int, expected wordSet) bool {
	return !slices.ContainsFunc(r.rest(), func(i int) bool {
		return weight(r.words[i]) == 1 && !slices.Contains(places, i) && !expected[r.terms[i]]
	})
}
