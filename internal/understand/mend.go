package understand

import (
	"fmt"
	"slices"
	"strings"

	"voiced/internal/english"
	"voiced/menu"
	"voiced/order"
	"voiced/retrieval"
)

// soundsLikeNumber holds the words that a recogniser writes for a quantity.
var soundsLikeNumber = map[string]int{"to": 2, "too": 2, "for": 4, "fore": 4, "won": 1, "ate": 8, "tree": 3, "free": 3}

// mendNumbers reads "can I get to pizzas" as two: such a word, where a
// quantity is due, and soon followed by a plural. It also reads "half a" as "a half".
func (t *turn) mendNumbers() {
	for i, tok := range t.tokens {
		if tok.Text == "half" && i+2 < len(t.tokens) && t.tokens[i+1].Text == "a" && t.tokens[i+2].Text != "dozen" {
			t.tokens[i].Text, t.tokens[i+1].Text = "a", "half"
			t.tokens[i].Raw, t.tokens[i+1].Raw = "a", "half"
		}
		n := soundsLikeNumber[tok.Text]
		if n == 0 || i+1 == len(t.tokens) || english.Ordinary(t.tokens[i+1].Text) || t.tokens[i+1].Number >= 0 {
			continue
		}
		if i > 0 && !beforeQuantity.has(t.tokens[i-1].Text) {
			continue
		}
		rest := english.Texts(t.tokens[i+1 : min(i+6, len(t.tokens))])
		counted := some(t.index.Spot(rest), func(m retrieval.Match) bool {
			named := m.Entries[0].Item != nil && !m.Headless && (m.Missing == 0 || m.Misheard == 0) && !some(rest[:m.Start], english.Ordinary)
			return named && (n == 1 || english.Plural(rest[m.End-1]))
		})
		if counted && (tok.Text != "for" || len(t.Cart) == 0 || i > 0 && t.tokens[i-1].Text != "and") {
			t.tokens[i].Text, t.tokens[i].Number = fmt.Sprint(n), n
		}
	}
}

// mendCues reads "a pit of cream" as "a bit of": a word that means nothing here, and sounds all but the same.
func (t *turn) mendCues() {
	const farthest = 0.45
	for i, tok := range t.tokens {
		if tok.Number >= 0 || english.Ordinary(tok.Text) {
			continue
		}
		sound := english.Sound(tok.Text)
		if t.word(i-1) == "a" && t.word(i+1) == "of" && strings.HasPrefix(sound, "l") && english.Skeleton(sound) == "lt" {
			t.tokens[i].Text = "lot"
			continue
		}
		at := slices.IndexFunc(weightyWords, func(w string) bool { return english.Distance(sound, english.Sound(w)) <= farthest })
		if at < 0 || !distinctive(tok) {
			continue
		}
		near := english.Texts(t.tokens[max(0, i-1):min(i+2, len(t.tokens))])
		here := min(i, 1)
		if !some(t.index.Spot(near), func(m retrieval.Match) bool { return m.Start <= here && here < m.End && m.Misheard < 0.1 }) {
			t.tokens[i].Text = weightyWords[at]
		}
	}
}

// mendBig reads "a big lemonade" as a large one, if it comes so and "big" is in no name there.
func (t *turn) mendBig() {
	isLarge := func(o *menu.Option) bool { return strings.EqualFold(o.Name, "large") }
	comesLarge := func(e retrieval.Entry) bool {
		return e.Item != nil && some(e.Item.Groups, func(g *menu.Group) bool { return some(g.Options, isLarge) })
	}
	for i, tok := range t.tokens {
		if tok.Text != "big" {
			continue
		}
		found := keep(t.index.Spot(english.Texts(t.tokens[i:min(i+1+longestName, len(t.tokens))])), func(m retrieval.Match) bool { return m.Misheard == 0 })
		named := some(found, func(m retrieval.Match) bool { return m.Start == 0 })
		if !named && some(found, func(m retrieval.Match) bool { return m.Start == 1 && some(m.Entries, comesLarge) }) {
			t.tokens[i].Text = "large"
		}
	}
}

// mendNone reads "none", in answer to a choice that lists "no beans", as that option.
func (t *turn) mendNone() {
	at := slices.IndexFunc(t.menu.Groups, func(g *menu.Group) bool { return g.ID == t.Asked.Group })
	if at < 0 || !nones.has(t.word(0)) || !every(t.tokens[1:], func(tok english.Token) bool { return courtesies.has(tok.Text) }) {
		return
	}
	for _, o := range t.menu.Groups[at].Options {
		if name := english.Tokenize(o.Name); len(name) > 0 && nones.has(name[0].Text) {
			t.tokens = name
			return
		}
	}
}

// closings are the usual answers to "anything else?", as they sound.
var closings = []string{english.Sound("thatsall"), english.Sound("thatsit"), english.Sound("nothingelse"), english.Sound("thatlbeall"), english.Sound("thatlbeit")}

// soundsDone reports "that solve" for "that's all". The read-back is still to
// come, so the guess is safe; no words are ever mended into a yes.
func (t *turn) soundsDone() bool {
	const farthest = 0.3
	words := keep(english.Texts(t.tokens), func(w string) bool { return !courtesies.has(w) && !leadIns.has(w) })
	sound := english.Sound(strings.Join(words, ""))
	return t.asked(order.AskMore) && some(closings, func(closing string) bool {
		return english.Distance(sound, closing) <= farthest*float64(len(closing))
	})
}
