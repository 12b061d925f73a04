package orderfsm

import (
	"slices"

	"voiced/order"
)

func (st *step) addAllergy(intent order.Intent) {
	for _, known := range st.Allergies {
		if known.Words.Ref == intent.Words.Ref && known.Allergen == intent.Allergen {
			return
		}
	}
	if len(st.Allergies) >= maxAllergies {
		st.refuse(order.Refusal{Reason: order.RefusedUnclear, Words: intent.Words})
		return
	}
	st.emit(order.Event{Kind: order.EventAllergy, Words: intent.Words, Allergen: intent.Allergen})
}

// risk is what the menu says of one allergen in one line.
type risk uint8

const (
	notListed risk = iota
	notKnown
	contains
)

func (st *step) risk(line order.Line, allergen string) risk {
	known, complete := line.Allergens(st.menu)
	switch {
	case slices.Contains(known, allergen):
		return contains
	case allergen == "" || !complete:
		return notKnown
	}
	return notListed
}

// checkAllergies warns of every line for a new allergy, and of each line that
// this turn made riskier for an earlier one. It reports whether a person should
// be offered.
func (st *step) checkAllergies() (offer bool) {
	for _, allergy := range st.Allergies {
		allergen := allergy.Allergen
		isNew := slices.ContainsFunc(st.events, func(e order.Event) bool {
			return e.Kind == order.EventAllergy && e.Words.Ref == allergy.Words.Ref
		})
		var risky []order.Entry
		for _, entry := range st.Cart {
			was := notListed
			if at := st.before.Cart.Index(entry.ID); !isNew && at >= 0 && st.before.Cart[at].SKU == entry.SKU {
				was = st.risk(st.before.Cart[at].Line, allergen)
			}
			if now := st.risk(entry.Line, allergen); now > was {
				risky = append(risky, entry)
			}
		}
		if len(risky) > 0 {
			st.emit(order.Event{Kind: order.EventWarned, Entries: risky, Allergen: allergen, Words: allergy.Words})
		}
		offer = offer || isNew || len(risky) > 0
	}
	return offer
}
