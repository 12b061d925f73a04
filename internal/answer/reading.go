package answer

import (
	"cmp"
	"slices"
	"strings"

	"voiced/internal/english"
	"voiced/menu"
	"voiced/order"
	"voiced/retrieval"
)

// reading is a question with each of its words put down to something, or left over.
type reading struct {
	*Desk
	Question
	words, terms []string
	// used marks the words that name something on the menu, or an allergen.
	used []bool

	items    []*menu.Item
	options  []optionName
	groups   []*menu.Group
	category string
	// groupIsCategory is true when one word named both, as "sides" may.
	groupIsCategory bool
	tags            []string
	allergens       []allergenName

	// offMenu is the SKUs that are not served now, sorted.
	offMenu []string
}

// optionName is the options that share a name which the caller said.
type optionName struct {
	options        []*menu.Option
	without, extra bool
}

// label is what some words stand for, other than an item or an option.
type label struct {
	category, tag string
	groups        []*menu.Group
}

// labels are keyed by their terms, joined with spaces.
type labels map[string]label

const longestLabel = 4

func newLabels(m *menu.Menu) labels {
	all := labels{}
	set := func(text string, change func(*label)) {
		key := strings.Join(terms(text), " ")
		l := all[key]
		change(&l)
		all[key] = l
	}
	for _, item := range m.Items {
		for _, name := range namesOf(item.Category) {
			set(name, func(l *label) { l.category = cmp.Or(l.category, item.Category) })
		}
		for _, tag := range item.Tags {
			set(tag, func(l *label) { l.tag = cmp.Or(l.tag, tag) })
		}
	}
	for _, g := range m.Groups {
		for _, name := range namesOf(g.Name) {
			set(name, func(l *label) { l.groups = append(l.groups, g) })
		}
	}
	return all
}

// namesOf is a heading and its last word: "salad dressing" is also "dressing".
func namesOf(heading string) []string {
	words := slices.DeleteFunc(english.Words(strings.ReplaceAll(heading, "_", " ")), empty)
	if len(words) < 2 {
		return words
	}
	return []string{heading, words[len(words)-1]}
}

// claim is one way to read the words from start up to end. Longer claims go
// first, and of those the lower rank.
type claim struct {
	start, end, rank int
	take             func()
}

const (
	rankAllergen = iota
	rankName
	rankLabel
	rankPartOfName
)

func (d *Desk) read(q Question) *reading {
	r := &reading{Desk: d, Question: q, words: english.Words(q.Words), offMenu: q.Branch.OffMenuAt(d.menu, q.Now)}
	r.used = make([]bool, len(r.words))
	for _, w := range r.words {
		r.terms = append(r.terms, term(w))
	}
	claims := slices.Concat(r.nameClaims(), r.labelClaims(), r.allergenClaims())
	slices.SortStableFunc(claims, func(a, b claim) int {
		return cmp.Or(cmp.Compare(b.end-b.start, a.end-a.start), cmp.Compare(a.rank, b.rank))
	})
	claims = slices.DeleteFunc(claims, func(c claim) bool {
		if slices.Contains(r.used[c.start:c.end], true) {
			return true
		}
		for i := c.start; i < c.end; i++ {
			r.used[i] = true
		}
		return false
	})
	slices.SortFunc(claims, func(a, b claim) int { return cmp.Compare(a.start, b.start) })
	for _, c := range claims {
		c.take()
	}
	r.inherit()
	return r
}

func (r *reading) nameClaims() []claim {
	// Matches of the same words are one claim: "chicken" may be part of several names.
	type key struct{ start, end, rank int }
	var keys []key
	entries := map[key][]retrieval.Entry{}
	matches := r.index.Spot(r.words)
	hasWhole := slices.ContainsFunc(matches, func(m retrieval.Match) bool {
		return !m.Headless && m.Misheard == 0 && m.Entries[0].Item != nil
	})
	for _, m := range matches {
		k := key{m.Start, m.End, rankName}
		if m.Missing > 0 || m.Misheard > 0 {
			k.rank = rankPartOfName
		}
		for _, e := range m.Entries {
			if !r.believes(m, e, hasWhole) {
				continue
			}
			if entries[k] == nil {
				keys = append(keys, k)
			}
			entries[k] = append(entries[k], e)
		}
	}
	var claims []claim
	for _, k := range keys {
		claims = append(claims, claim{k.start, k.end, k.rank, func() { r.takeEntries(k.start, entries[k]) }})
	}
	return claims
}

// mostMisheard is stricter than for an order, since a question may hold any word: "sodium" is not "medium".
const mostMisheard = 0.12

// believes reports whether a match names an entry. A guess needs the parser's word for it too.
func (r *reading) believes(m retrieval.Match, e retrieval.Entry, hasWhole bool) bool {
	words := r.words[m.Start:m.End]
	described := func(sku string) bool { return r.library.descriptions[r.menu.Item(sku)].text[r.terms[m.Start]] }
	switch {
	case !slices.ContainsFunc(words, func(w string) bool { return !empty(w) }), m.Misheard > mostMisheard:
		return false
	case m.Missing == 0 && m.Misheard == 0:
		return true
	case len(words) == 1 && english.Ordinary(words[0]), m.Headless && hasWhole && (e.Item != nil || slices.ContainsFunc(r.SKUs, described)):
		return false
	}
	return m.Misheard == 0 && (!m.Headless || e.Item != nil) || r.parsed(e)
}

func (r *reading) parsed(e retrieval.Entry) bool {
	if e.Item != nil {
		return slices.Contains(r.SKUs, e.Item.SKU)
	}
	return slices.Contains(r.Options, e.Option.ID)
}

// takeEntries reads a name as an option if an item that the question is about
// has it, and otherwise as an item if it can.
func (r *reading) takeEntries(at int, entries []retrieval.Entry) {
	var items []*menu.Item
	var name optionName
	if at > 0 {
		before := r.words[at-1]
		name.without, name.extra = before == "no" || before == "without", before == "extra"
	}
	for _, e := range entries {
		if e.Item != nil {
			items = append(items, e.Item)
		} else {
			name.options = append(name.options, e.Option)
		}
	}
	offers := func(item *menu.Item) bool {
		return item != nil && !slices.Contains(items, item) && name.on(item) != nil
	}
	if len(items) == 0 || slices.ContainsFunc(r.items, offers) || slices.ContainsFunc(r.SKUs, func(sku string) bool { return offers(r.menu.Item(sku)) }) {
		r.options = append(r.options, name)
		return
	}
	for _, item := range items {
		if !slices.Contains(r.items, item) {
			r.items = append(r.items, item)
		}
	}
}

// on returns the option of this name that an item offers, or nil.
func (n optionName) on(item *menu.Item) *menu.Option {
	for _, o := range n.options {
		if slices.Contains(item.Groups, o.Group) {
			return o
		}
	}
	return nil
}

func (r *reading) labelClaims() []claim {
	var claims []claim
	for start := range r.terms {
		for end := start + 1; end <= min(len(r.terms), start+longestLabel); end++ {
			l, ok := r.labels[strings.Join(r.terms[start:end], " ")]
			// "Extra" in "how much extra?" is not the group "extras".
			if !ok || end == start+1 && (empty(r.words[start]) || slices.Contains([]string{"extra", "top"}, r.words[start])) {
				continue
			}
			claims = append(claims, claim{start, end, rankLabel, func() {
				r.category, r.groups = cmp.Or(r.category, l.category), append(r.groups, l.groups...)
				r.groupIsCategory = r.groupIsCategory || l.category != "" && l.groups != nil
				if l.tag != "" {
					r.tags = append(r.tags, l.tag)
				}
			}})
		}
	}
	return claims
}

// inherit takes from the parser what the words alone do not give, such as the item that "it" is.
func (r *reading) inherit() {
	if len(r.items) == 0 && r.category == "" {
		for _, sku := range r.SKUs {
			if item := r.menu.Item(sku); item != nil {
				r.items = append(r.items, item)
			}
		}
	}
	if len(r.items)+len(r.options)+len(r.groups) == 0 && r.category == "" {
		r.category = r.labels[strings.Join(terms(r.Category), " ")].category
		for _, g := range r.menu.Groups {
			if slices.Contains(r.Groups, g.ID) {
				r.groups = append(r.groups, g)
			}
		}
	}
}

func (r *reading) says(words ...string) bool {
	return slices.ContainsFunc(words, func(w string) bool {
		return strings.Contains(" "+strings.Join(r.words, " ")+" ", " "+w+" ")
	})
}

func (r *reading) hasSubject() bool {
	return len(r.items)+len(r.options)+len(r.groups)+len(r.tags) > 0 || r.category != ""
}

// rest is the places of the words that neither name anything nor belong to the kind of question.
func (r *reading) rest() []int {
	var rest []int
	topic, price, diet, subject := topicWords[r.branchTopic()], r.asksPrice(), r.asksAllergens(), r.hasSubject()
	for i, t := range r.terms {
		expected := topic[t] || price && subject && priceWords[t] || diet && (dietWords[t] || allergyWords[t]) ||
			menuWords[t] && (subject || diet || r.Topic == order.TopicList)
		if !r.used[i] && !empty(r.words[i]) && !expected {
			rest = append(rest, i)
		}
	}
	return rest
}

// strange reports a word left over that could be what the question is really
// about: "sodium" in "how much sodium is in the soup?".
func (r *reading) strange() bool {
	return slices.ContainsFunc(r.rest(), func(i int) bool { return weight(r.words[i]) == 1 })
}
