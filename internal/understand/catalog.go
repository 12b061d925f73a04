package understand

import (
	"slices"
	"strings"

	"voiced/internal/english"
	"voiced/internal/linenote"
	"voiced/menu"
)

// catalog is what the parser works out from a menu, beyond its names.
type catalog struct {
	// labels holds the stems of the words in the names of categories and groups.
	labels map[string]bool
	// owners gives the item that a group's options imply when none is named:
	// "a large with olives". It is the only item with the group, or the plain one of its kind.
	owners map[*menu.Group]*menu.Item
	// names holds the stems of each item's name.
	names map[*menu.Item][]string
	// compounds lists, under a word of a category, its items with a word that ends so.
	compounds map[string][]*menu.Item
	// endings holds the last word of each item's name.
	endings map[string]bool
	// codes holds the menu numbers as they are written.
	codes map[string][]english.Token
	packs packs
	// weights holds the numbers of pounds that things are sold by.
	weights map[string]bool
	// position is each item's place on the menu.
	position   map[*menu.Item]int
	categories []string
	tags       []string
	allergens  []string
	book       *linenote.Book
}

func newCatalog(m *menu.Menu) catalog {
	c := catalog{
		labels: map[string]bool{}, owners: map[*menu.Group]*menu.Item{}, names: map[*menu.Item][]string{},
		compounds: map[string][]*menu.Item{}, position: map[*menu.Item]int{}, endings: map[string]bool{}, book: linenote.New(m), codes: menuCodes(m),
		packs: newPacks(m), weights: weightsOf(m),
	}
	users := map[*menu.Group][]*menu.Item{}
	for i, item := range m.Items {
		c.names[item], c.position[item] = stems(item.Name), i
		var last string
		if name := c.names[item]; len(name) > 0 {
			last = name[len(name)-1]
		}
		c.endings[last] = true
		for _, kind := range stems(item.Category) {
			if endsWith(last, kind) {
				c.compounds[kind] = append(c.compounds[kind], item)
			}
		}
		c.categories = append(c.categories, item.Category)
		c.tags = append(c.tags, item.Tags...)
		c.allergens = append(c.allergens, item.Allergens...)
		for _, g := range item.Groups {
			users[g] = append(users[g], item)
		}
	}
	labels := slices.Clone(c.categories)
	for _, g := range m.Groups {
		labels = append(labels, g.Name)
		c.owners[g] = c.plainest(users[g])
		for _, o := range g.Options {
			c.allergens = append(c.allergens, o.Allergens...)
		}
	}
	for _, list := range []*[]string{&c.categories, &c.tags, &c.allergens, &labels} {
		slices.Sort(*list)
		*list = slices.Compact(*list)
	}
	for _, label := range labels {
		for _, stem := range stems(label) {
			c.labels[stem] = true
		}
	}
	return c
}

// plainest returns the item whose name is a part of all the others', if there is one.
func (c catalog) plainest(items []*menu.Item) *menu.Item {
	if len(items) == 0 {
		return nil
	}
	shortest := slices.MinFunc(items, func(a, b *menu.Item) int { return len(c.names[a]) - len(c.names[b]) })
	for _, item := range items {
		if shared(c.names[shortest], c.names[item]) < len(c.names[shortest]) {
			return nil
		}
	}
	return shortest
}

func stems(text string) []string {
	var all []string
	for _, w := range english.Words(text) {
		if w != "and" && w != "of" && w != "the" && w != "with" {
			all = append(all, english.Stem(w))
		}
	}
	return all
}

// shared counts the words of a that b has too.
func shared(a, b []string) int {
	n := 0
	for _, w := range a {
		if slices.Contains(b, w) {
			n++
		}
	}
	return n
}

func (t *turn) stemsOf(s span) []string {
	return stems(strings.Join(english.Texts(t.tokens[s.from:s.to]), " "))
}

// labelled reports whether some words could be the name of a category or a group.
func labelled(label string, words []string) bool {
	own := stems(label)
	return len(words) > 0 && shared(words, own) == len(words) || drinkWords.in(words) && drinkWords.in(own)
}

var dozens = map[string]int{"half dozen": 6, "half a dozen": 6, "dozen": 12, "a dozen": 12, "1 dozen": 12, "2 dozen": 24}

// pieces returns the number in an option such as "12 piece", or 0.
func pieces(o *menu.Option) int {
	tokens := english.Tokenize(o.Name)
	if n := dozens[strings.Join(english.Texts(tokens), " ")]; n > 0 && o.Group.Max == 1 {
		return n
	}
	if len(tokens) == 0 || len(tokens) > 2 || tokens[0].Number <= 0 || o.Group.Max != 1 {
		return 0
	}
	if name := stems(o.Name); !sizeWords.in(name) && (pieceWords.in(name) || tallyWords.in(stems(o.Group.Name))) {
		return tokens[0].Number
	}
	return 0
}

// endsWith reports a compound such as "milkshake", whose last part is a word of its own.
func endsWith(compound, word string) bool {
	return len(word) > 3 && len(compound) > len(word)+2 && strings.HasSuffix(compound, word)
}

// usualSize returns the size that a caller means by "regular", or nil.
func usualSize(g *menu.Group) *menu.Option {
	if !sizes(g) {
		return nil
	}
	if i := slices.IndexFunc(g.Options, func(o *menu.Option) bool { return strings.EqualFold(o.Name, "medium") }); g.Default == nil && i >= 0 {
		return g.Options[i]
	}
	return g.Default
}

// sizeByRank returns what "small", "medium" or "large" means among two or three sizes with other names, such as 12 and 16 ounce.
func sizeByRank(g *menu.Group, word string) *menu.Option {
	if len(g.Options) < 2 || len(g.Options) > 3 || !sizes(g) || word == "medium" && len(g.Options) == 2 {
		return nil
	}
	ranked := slices.SortedStableFunc(slices.Values(g.Options), func(a, b *menu.Option) int { return int(a.Price - b.Price) })
	o := ranked[map[string]int{"medium": 1, "large": len(ranked) - 1}[word]]
	name := stems(o.Name)
	if ranked[0].Price == ranked[1].Price || shared([]string{"small", "medium", "large"}, name) > 0 || word == "large" && slices.Contains(name, "regular") {
		return nil
	}
	return o
}

// sizes reports a group that chooses how big an item is.
func sizes(g *menu.Group) bool {
	return g.Max == 1 && (slices.Contains(stems(g.Name), "size") || sizeWords.in(stems(g.Options[0].Name)))
}

// pieceOption returns the option that makes an item n pieces, if it has one.
func pieceOption(item *menu.Item, n int) *menu.Option {
	for _, g := range item.Groups {
		for _, o := range g.Options {
			if n > 0 && g.Max == 1 && pieces(o) == n {
				return o
			}
		}
	}
	return nil
}

var countWords = map[string]int{"single": 1, "double": 2, "triple": 3, "quad": 4}

// countIn returns 2 for an option such as "double shot".
func countIn(o *menu.Option) int {
	for _, stem := range stems(o.Name) {
		if n := countWords[stem]; n > 0 {
			return n
		}
	}
	return 0
}

func containsFold(text, part string) bool {
	return strings.Contains(strings.ToLower(text), strings.ToLower(part))
}
