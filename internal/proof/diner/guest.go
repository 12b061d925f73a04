package diner

import (
	"math/rand/v2"
	"strings"
)

// Guest is a caller who knows nothing but what they hear. They want one order,
// and call again until they hear of it.
type Guest struct {
	Name string
	// Meal is what they ask for, a turn at a time.
	Meal []string
	// Wishes are what they ask for once there is an order, on this call or another.
	Wishes []string
	// Hesitant guests sometimes turn down a read-back or an earlier cart.
	Hesitant *rand.Rand
	// Forgetful guests ask for their first dish again when they call back. Only
	// the Hungry ones mean to have a second order.
	Forgetful, Hungry bool

	// Knows is true once they have heard that they have an order, and GaveUp once they want none.
	Knows, GaveUp bool

	course, starts int
	again          bool
}

const goodbye = "goodbye"

// Meal returns what a guest might order. Its first dish never runs out.
func Meal(r *rand.Rand) []string {
	meal := []string{pick(r, "a hamburger", "two hamburgers", "a hamburger with no onions", "three hamburgers with bacon", "five hamburgers", "a lemonade")}
	for range r.IntN(3) {
		meal = append(meal, pick(r, "a brownie", "two brownies", "a cookie", "two cookies and a lemonade", "a hamburger with bacon"))
	}
	return meal
}

// Wish returns what a guest might ask of an order that is placed.
func Wish(r *rand.Rand) string {
	return pick(r, "add a brownie to my order", "add a cookie to my order", "add four hamburgers to my order", "cancel my order")
}

func pick(r *rand.Rand, words ...string) string { return words[r.IntN(len(words))] }

// Dial begins a call.
func (g *Guest) Dial() { g.course, g.starts, g.again = 0, 0, false }

// Answer returns what the guest says to a reply.
func (g *Guest) Answer(heard string) string {
	g.Hear(heard)
	asked := func(question string) bool { return strings.HasSuffix(heard, question) }
	switch {
	case asked("What can I get you?"), asked("What would you like to order?"):
		if g.starts++; g.Knows || g.starts > 2 {
			g.GaveUp, g.Wishes = !g.Knows, nil
			return goodbye
		}
		g.course = 1
		return g.Meal[0]
	case asked("Anything else?"):
		if g.course++; g.course <= len(g.Meal) && !g.Knows {
			return g.Meal[g.course-1]
		}
		return "that's all"
	case asked("under?"):
		return g.Name
	case asked("Shall I place the order?"), asked("Shall I update the order?"):
		if g.hesitates(12) {
			return pick(g.Hesitant, "no", "yes, but add a lemonade", "how long will it take?")
		}
		return "yes"
	case asked("What should I change?"):
		return "add a lemonade"
	case asked("cancel the whole order?"):
		return "yes"
	case asked("go on with that?"):
		if g.course = len(g.Meal); g.hesitates(3) {
			return "no"
		}
		return "yes"
	case asked("a second one as well?") && g.Hungry:
		g.Hungry, g.Wishes = false, nil
		return "yes"
	case asked("order something new?") && g.Forgetful && !g.again:
		g.Forgetful, g.again = false, true
		return g.Meal[0]
	case asked("order something new?"), asked("Anything else I can help with?"):
		if len(g.Wishes) == 0 || g.again || !asked("new?") && g.hesitates(2) {
			return goodbye
		}
		wish := g.Wishes[0]
		g.Wishes = g.Wishes[1:]
		return wish
	}
	return "no"
}

// Hear takes in a reply, or the part of one that played.
func (g *Guest) Hear(heard string) {
	g.Knows = g.Knows || strings.Contains(heard, "Your order number is") || strings.Contains(heard, "Your order, number")
}

func (g *Guest) hesitates(oneIn int) bool { return g.Hesitant != nil && g.Hesitant.IntN(oneIn) == 0 }
