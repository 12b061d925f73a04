// Package guest is what a load test's callers want, and what they say to each
// question. It knows the menu and the words that it hears, and nothing of the server.
package guest

import (
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"voiced/menu"
	"voiced/order"
)

// Kind is the sort of a caller's turn. Each is reported apart.
type Kind string

// The kinds of turn.
const (
	// Item orders or corrects something, and so may have more after it.
	Item Kind = "item"
	// Answer is any other reply to a question.
	Answer Kind = "answer"
	// Model names an item in words that only the language model knows.
	Model Kind = "model"
	// Search is a question about the restaurant, which is searched for by meaning.
	Search Kind = "search"
	// Paused stops where no sentence can end, and then goes on.
	Paused Kind = "paused"
)

// Line is one turn.
type Line struct {
	Kind Kind
	Text string
	// Rest follows Text after a Pause.
	Rest  string
	Pause time.Duration
}

// Mix is how callers behave. Each is a chance from 0 to 1.
type Mix struct {
	// These are for each item.
	Model, Search, Pause, Correct, Interrupt float64
	// HangUp is for each call.
	HangUp float64
}

// Usual is the mix of a run that sets none.
var Usual = Mix{Model: 0.08, Search: 0.06, Pause: 0.08, Correct: 0.12, Interrupt: 0.3, HangUp: 0.05}

// Crowd makes guests for one menu.
type Crowd struct {
	menu *menu.Menu
	mix  Mix
	// items are those that can be ordered, and plain those of them with no choice to make.
	items, plain []*menu.Item
}

// nicknames mean nothing, so no parser knows them.
var nicknames = []string{"zorblat", "quindle", "vorpix", "glimtrax", "yubnik", "drazzle"}

var names = []string{"Maria", "James", "Priya", "Daniel", "Sofia", "Kevin", "Laura", "Thomas", "Nina", "Oscar"}

// NewCrowd fails if the menu has nothing that a guest can order.
func NewCrowd(m *menu.Menu, mix Mix) (*Crowd, error) {
	c := &Crowd{menu: m, mix: mix}
	count := map[string]int{}
	for _, item := range m.Items {
		count[strings.ToLower(item.Name)]++
	}
	for _, item := range m.Items {
		gaps := order.Line{SKU: item.SKU, Quantity: 1}.Gaps(m)
		if count[strings.ToLower(item.Name)] > 1 || slices.ContainsFunc(gaps, func(g order.Gap) bool {
			return len(g.Path) > 0 || g.Group.Min > 1 || len(simple(g.Group)) == 0
		}) {
			continue
		}
		if c.items = append(c.items, item); len(gaps) == 0 {
			c.plain = append(c.plain, item)
		}
	}
	if len(c.items) == 0 {
		return nil, errors.New("the menu has no item with a name of its own and simple choices, so the callers cannot order")
	}
	return c, nil
}

// simple returns a group's options that lead to no further question.
func simple(g *menu.Group) []*menu.Option {
	return slices.DeleteFunc(slices.Clone(g.Options), func(o *menu.Option) bool {
		return slices.ContainsFunc(o.Groups, func(g *menu.Group) bool { return g.Min > 0 && g.Default == nil })
	})
}

// Nicknames gives the SKU that each made-up word stands for.
func (c *Crowd) Nicknames() map[string]string {
	skus := map[string]string{}
	for i := range min(len(nicknames), len(c.plain)) {
		skus[nicknames[i]] = c.nicknamed(i).SKU
	}
	return skus
}

func (c *Crowd) nicknamed(i int) *menu.Item {
	return c.plain[i*len(c.plain)/min(len(nicknames), len(c.plain))]
}

// wish is something that a guest says when asked what they want.
type wish struct {
	Line
	// choices answer the questions that it leads to.
	choices []choice
	// plainly is what to say if a nickname is not understood.
	plainly string
	// interrupt has the next wish said over the reply to this one.
	interrupt bool
	// takesOff is true if it undoes the item before it.
	takesOff bool
}

type choice struct{ group, option string }

// Guest makes the guest that a seed gives. A blind one does not understand
// replies, and says its lines in the order that they would be asked for.
func (c *Crowd) Guest(r *rand.Rand, blind bool) *Guest {
	g := &Guest{name: pick(r, names), blind: blind, leaveAt: -1}
	var had []*menu.Item
	for range 1 + r.IntN(4) {
		item, nickname := pick(r, c.items), ""
		if r.Float64() < c.mix.Model && len(c.plain) > 0 {
			i := r.IntN(min(len(nicknames), len(c.plain)))
			item, nickname = c.nicknamed(i), nicknames[i]
		}
		if slices.Contains(had, item) {
			continue
		}
		had = append(had, item)
		if nickname != "" {
			g.Want = append(g.Want, order.Line{SKU: item.SKU, Quantity: 1})
			g.wishes = append(g.wishes, wish{Line: Line{Kind: Model, Text: "Can I get a " + nickname}, plainly: "One " + item.Name})
		} else {
			c.order(g, r, item)
		}
		if r.Float64() < c.mix.Search {
			g.wishes = append(g.wishes, wish{Line: Line{Kind: Search, Text: pick(r, questions)}})
		}
	}
	if r.Float64() < c.mix.HangUp {
		g.leaveAt = 1 + r.IntN(len(g.wishes)+2)
	}
	return g
}

var questions = []string{"Is there somewhere to leave my car?", "Can I bring my dog along?", "Is there a way to get online there?"}

// order adds an item to what a guest wants, and perhaps a correction of it.
func (c *Crowd) order(g *Guest, r *rand.Rand, item *menu.Item) {
	line := order.Line{SKU: item.SKU, Quantity: pick(r, []int{1, 1, 1, 2, 2, 3})}
	w := wish{Line: Line{Kind: Item}}
	name := item.Name
	for _, gap := range line.Gaps(c.menu) {
		o := pick(r, simple(gap.Group))
		line.Modifiers = append(line.Modifiers, order.Modifier{ID: o.ID})
		if slices.Contains([]string{"small", "medium", "large"}, o.Name) && strings.Contains(gap.Group.Name, "size") && r.IntN(3) > 0 {
			name = o.Name + " " + name
		} else {
			w.choices = append(w.choices, choice{gap.Group.Name, o.Name})
		}
	}
	if extras := c.extras(item); len(extras) > 0 && r.IntN(2) == 0 {
		o := pick(r, extras)
		without := slices.Contains(item.Includes, o.ID)
		line.Modifiers = append(line.Modifiers, order.Modifier{ID: o.ID, Without: without})
		if name += " with "; without {
			name += "no "
		}
		name += o.Name
	}
	opener, count := pick(r, []string{"Can I get", "I'd like", "I'll have", "Let me get"}), counts[line.Quantity]
	w.Text = opener + " " + count + " " + name
	if r.Float64() < c.mix.Pause {
		w.Line = Line{Kind: Paused, Text: opener, Rest: count + " " + name, Pause: time.Duration(500+r.IntN(500)) * time.Millisecond}
	}
	// The echo of a short name is over too soon to be interrupted.
	w.interrupt = len(w.choices) == 0 && len(name) >= 16 && r.Float64() < c.mix.Interrupt
	g.wishes = append(g.wishes, w)

	if r.Float64() < c.mix.Correct {
		if len(g.Want) > 0 && r.IntN(2) == 0 {
			g.wishes = append(g.wishes, wish{Line: Line{Kind: Item, Text: "Actually, take off the " + item.Name}, takesOff: true})
			return
		}
		line.Quantity++
		g.wishes = append(g.wishes, wish{Line: Line{Kind: Item, Text: "Actually, make that " + counts[line.Quantity]}})
	}
	g.Want = append(g.Want, line)
}

var counts = []string{1: "one", 2: "two", 3: "three", 4: "four"}

// extras are the optional choices that can be named after "with" in one word, and are no dish themselves.
func (c *Crowd) extras(item *menu.Item) (options []*menu.Option) {
	for _, g := range item.Groups {
		for _, o := range g.Options {
			if g.Min == 0 && g.Default == nil && g.Max != 1 && len(o.Groups) == 0 && !strings.Contains(o.Name, " ") &&
				!slices.ContainsFunc(c.menu.Items, func(i *menu.Item) bool { return strings.EqualFold(i.Name, o.Name) }) {
				options = append(options, o)
			}
		}
	}
	return options
}

func pick[T any](r *rand.Rand, from []T) T { return from[r.IntN(len(from))] }
