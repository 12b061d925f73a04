// Package answer replies to a caller's questions from the menu, the branch's
// settings and the owner's own words. No model composes an answer, and none
// repeats the caller's words, so every sentence may be cached as audio.
//
// A question is answered from structured data only if that accounts for all of
// its words. With words left over it goes to the owner's facts and
// descriptions, and failing those the answer is that we do not know.
package answer

import (
	"context"
	"time"

	"voiced/internal/branch"
	"voiced/menu"
	"voiced/order"
	"voiced/retrieval"
)

// Desk answers questions about one menu. It is safe for concurrent use.
type Desk struct {
	menu    *menu.Menu
	index   *retrieval.Index
	labels  labels
	library library
	// tracked is the allergens that the menu lists anywhere. Of any other it says nothing.
	tracked allergen
}

// New returns the desk for a menu and its index.
func New(m *menu.Menu, index *retrieval.Index) *Desk {
	return &Desk{menu: m, index: index, labels: newLabels(m), library: newLibrary(m), tracked: trackedBy(m)}
}

// Question is what a caller asked, and where their call stands.
type Question struct {
	order.Inquiry
	Words  string
	Branch branch.Snapshot
	Now    time.Time
	Cart   order.Cart
	// Allergies are those that the caller has stated, in their words.
	Allergies []order.Allergy
	// Placed is the kitchen's answer to the caller's order, if it has one.
	Placed *order.Outcome
	// Plan is how and when they are to get it, and ByLink whether it is to be paid first by a texted link.
	Plan   order.Plan
	ByLink bool
	// Finder, if set, is tried when no passage shares enough words with the question.
	Finder Finder
}

// Finder searches a menu's facts and descriptions by meaning.
type Finder interface {
	// Passages returns the nearest first, or none if it cannot tell in time.
	Passages(ctx context.Context, question string) []Passage
}

// Passage is a fact, or the description of an item. Just one of them is set.
type Passage struct {
	Fact *menu.Fact
	Item *menu.Item
	// Relevance is about 0 for an unrelated text, and 1 for the same text.
	Relevance float64
}

const (
	dontKnow  = "Sorry, I don't know that."
	askPerson = "You can ask for a person at any time."
	notOnMenu = "I don't see that on the menu."
	whichItem = "I don't know which item you mean. Please ask again with its name."
)

func unknown() []string { return []string{dontKnow, askPerson} }

// Answer returns the sentences to say. It has no effects.
func (d *Desk) Answer(ctx context.Context, q Question) []string {
	r := d.read(q)
	switch {
	case q.Topic == order.TopicAgent, q.Topic == order.TopicNumber:
		return r.aboutCall()
	case r.asksAllergens():
		return r.aboutAllergens(ctx)
	}
	if said := r.aboutRules(); said != nil {
		return said
	}
	if said := r.fromWords(); said != nil {
		return said
	}
	if said := r.aboutBranch(); said != nil {
		return said
	}
	if !r.strange() {
		if said := r.aboutMenu(); said != nil {
			return said
		}
	}
	if said := r.fromMeaning(ctx); said != nil {
		return said
	}
	if q.Topic == order.TopicHave && len(r.items) == 0 {
		return []string{notOnMenu, "Beyond that, I don't know.", askPerson}
	}
	return unknown()
}

// aboutMenu answers from the menu's fields, or returns nil.
func (r *reading) aboutMenu() []string {
	named := len(r.items) > 0
	switch {
	case r.asksPrice():
		return r.prices()
	case len(r.groups) > 0 && len(r.options) == 0 && (named || r.category == "" || r.groupsOf(r.inCategory()) != nil && !r.groupIsCategory):
		return r.listOptions()
	case named && len(r.tags) > 0 && r.Topic != order.TopicList:
		return r.tagged()
	case named && len(r.options) > 0:
		return r.optionsOnItems()
	case named && r.Topic == order.TopicList && r.category != "":
		return r.listItems()
	case named && (r.Topic == order.TopicHave || r.Topic == order.TopicList && len(r.items) > 1):
		return r.haveItems()
	case named && r.Topic == order.TopicList && r.groupsOf(r.items) != nil:
		return r.listOptions()
	case len(r.items) == 2 && r.says("come with", "comes with", "include"):
		return r.comesWith(r.items[0], r.items[1])
	case named && (len(r.rest()) == 0 || r.says("what", "tell", "describe")):
		return r.describe(r.items...)
	case named:
		return nil
	case len(r.options) > 0 && len(r.tags) == 0:
		return r.haveOptions()
	case len(r.options) == 0 && (r.category != "" || len(r.tags) > 0 || (r.Topic == order.TopicList || r.says("on the menu", "on your menu")) && len(r.rest()) == 0):
		return r.listItems()
	}
	return nil
}
