package rulebook

import (
	"slices"

	"voiced/internal/branch"
	"voiced/order"
)

// Answering says who gets a call first.
var Answering = &Form{
	About: About{ID: "answering", Title: "Who answers", Intro: "Calls can go to your staff only if the branch has a staff number."},
	fields: fields[branch.Branch]{
		oneOf(Field{Name: "answer", Label: "The agent answers"}, func(b *branch.Branch) *branch.AnswerMode { return &b.Answering.Mode },
			Choice{string(branch.AnswerAlways), "Always"}, Choice{string(branch.AnswerMissed), "Only when staff do not"}, Choice{string(branch.AnswerNever), "Never"}),
		number(Field{Name: "ring-seconds", Label: "Seconds to ring the staff first", Placeholder: "15", Hint: "If it answers only when they do not."}, 5, 60,
			func(b *branch.Branch) *int { return &b.Answering.RingSeconds }),
		toggle(Field{Name: "needs-kitchen", Label: "Send calls to the staff while no kitchen screen or receiver is working"},
			func(b *branch.Branch) *bool { return &b.Answering.NeedsKitchen }),
	},
}

// Counter is how callers are treated.
var Counter = &Form{
	About: About{ID: "counter", Title: "Greeting and limits"},
	fields: fields[branch.Branch]{
		line(Field{Name: "greeting", Label: "Greeting", Placeholder: "The usual one", Hint: "It replaces the agent's first sentence."}, 200,
			func(b *branch.Branch) *string { return &b.Counter.Greeting }),
		number(Field{Name: "max-open", Label: "Open orders from one number", Placeholder: "No limit", Hint: "A caller with this many unfinished orders cannot place another."}, 1, 100,
			func(b *branch.Branch) *int { return &b.Counter.MaxOpen }),
	},
}

// Upsells are what the agent may suggest.
var Upsells = &List{
	About: About{ID: "upsell", Title: "Suggestions", Intro: "A call gets one at most: the first that fits, for an order that has nothing of that item's category."},
	Noun:  "suggestion", None: "The agent suggests nothing.", Limit: 20,
	entries: listOf[branch.Upsell]{
		in: func(b *branch.Branch) *[]branch.Upsell { return &b.Counter.Upsells },
		fields: fields[branch.Upsell]{
			picked(Field{Name: "offer", Label: "Offer", Kind: Item, Required: true},
				func(_ Locale, u *branch.Upsell) []string { return filled([]string{u.SKU}) },
				func(_ Locale, u *branch.Upsell, skus []string) { u.SKU = skus[0] }, Locale.sku),
			picked(Field{Name: "category", Label: "With", Hint: "With nothing ticked, it is offered with any order.", Kind: Categories},
				func(l Locale, u *branch.Upsell) []string { return l.scopeOf(u).Categories },
				func(l Locale, u *branch.Upsell, names []string) { u.With = slices.Concat(names, l.scopeOf(u).SKUs) }, Locale.category),
			picked(Field{Name: "item", Kind: Items},
				func(l Locale, u *branch.Upsell) []string { return l.scopeOf(u).SKUs },
				func(l Locale, u *branch.Upsell, skus []string) { u.With = slices.Concat(l.scopeOf(u).Categories, skus) }, Locale.sku),
		},
		say: func(l Locale, u branch.Upsell) (string, []string) {
			return l.sayItem(u.SKU), []string{"with " + when(len(u.With) == 0, "any order") + l.sayScope(l.scopeOf(&u))}
		},
	},
}

// scopeOf sorts what an upsell goes with into items and categories.
func (l Locale) scopeOf(u *branch.Upsell) (s order.Scope) {
	for _, name := range u.With {
		if l.Menu != nil && l.Menu.Item(name) != nil {
			s.SKUs = append(s.SKUs, name)
		} else {
			s.Categories = append(s.Categories, name)
		}
	}
	return s
}
