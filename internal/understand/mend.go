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

// mend puts the words as the menu and the grammar have them.
func (t *turn) mend() {
	t.mendWhatElse()
	t.mendPauses()
	t.mendAfterthought()
	t.mendCondition()
	t.mendCodes()
	t.mendNone()
	t.mendNumbers()
	t.mendWeights()
	t.mendTwice()
	t.mendCues()
	t.mendSizes()
	t.mendCourse()
	t.mendServedOn()
	t.mendFootlong()
	t.mendEverything()
}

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

// mendPauses puts in the commas of "hold on, can you add…" and "no, add a…", without which they refuse what follows.
func (t *turn) mendPauses() {
	for at := 2; at < len(t.tokens); at++ {
		word := t.word(at)
		counts := t.count(at) > 0 || word == "a" || word == "an" || word == "another"
		switch first, second := t.word(at-2), t.word(at-1); {
		case first == "hold" && second == "on" && (counts || requests.has(word) || afterHoldOn.has(word)) && !moments.has(t.word(at+1)):
			t.tokens[at].Pause = max(t.tokens[at].Pause, english.Comma)
		case first == "no" && second == "add" && counts:
			t.tokens[at-1].Pause = max(t.tokens[at-1].Pause, english.Comma)
		}
	}
}

// mendWhatElse takes out the "what else" that callers ask themselves before they order more.
func (t *turn) mendWhatElse() {
	for at := 0; at < len(t.tokens); at++ {
		if t.word(at) != "what" {
			continue
		}
		if h, ok := t.signalAt(at, "musing"); ok {
			if _, orders := t.signalAt(min(h.to, len(t.tokens)-1), "ordering_on"); orders && h.to < len(t.tokens) {
				t.cut(h.span)
			}
		}
	}
}

// mendServedOn reads "falafel over rice" and "a doner in a pita" as one name, if an item has the words in that order.
func (t *turn) mendServedOn() {
	for at := 1; at+1 < len(t.tokens); at++ {
		if word := t.word(at); word != "over" && word != "on" && word != "in" || t.breaksAt(at) || !distinctive(t.tokens[at-1]) || beforeTopping.has(t.word(at-2)) {
			continue
		}
		link := span{at, at + 1}
		if t.word(link.to) == "a" {
			link.to++
		}
		joins := func(words ...string) bool {
			return some(t.index.Spot(words), func(m retrieval.Match) bool {
				return m.End-m.Start == len(words) && m.Misheard == 0 && !m.Reordered && m.Entries[0].Item != nil
			})
		}
		if before, after := t.word(at-1), t.word(link.to); after != "" && after != "side" && joins(before, after) && !joins(before, t.word(at), after) {
			t.tokens = slices.Delete(t.tokens, link.from, link.to)
		}
	}
}

// mendAfterthought reads "two colas, actually" as "actually, two colas", if the cart has a cola.
func (t *turn) mendAfterthought() {
	last := len(t.tokens) - 1
	if t.word(last) != "actually" || last < 2 || len(t.Cart) == 0 || !t.inMenuName(last-1) && !distinctive(t.tokens[last-1]) || t.clauseStart(last-1) > 0 {
		return
	}
	again := some(t.menuNames(span{0, last}), func(m retrieval.Match) bool {
		return some(m.Entries, func(e retrieval.Entry) bool {
			return e.Item != nil && some(t.Cart, func(l order.Entry) bool { return l.SKU == e.Item.SKU })
		})
	})
	if again && (t.count(0) > 0 || t.word(0) == "just" || t.word(0) == "only") {
		t.tokens = slices.Concat(t.tokens[last:], t.tokens[:last])
	}
}

// mendCondition reads "if it has onions, leave them off" as "no onions". Otherwise "them" could be the items.
func (t *turn) mendCondition() {
	for at, tok := range t.tokens {
		if tok.Text != "if" {
			continue
		}
		h, ok := t.signalAt(at, "if_it_has")
		if !ok {
			continue
		}
		for to := h.to + 1; to <= min(h.to+longestName, len(t.tokens)-1); to++ {
			if off, ok := t.signalAt(to, "leave_it_off"); ok {
				t.reword(span{h.from, off.to}, "no "+t.text(span{h.to, to}))
				return
			}
		}
	}
}

// mendTwice reads "cod and chips twice" as "times two".
func (t *turn) mendTwice() {
	for at := 1; at < len(t.tokens); at++ {
		ends := t.breaksAt(at+1) || t.word(at+1) == "and" || t.word(at+1) == "with" || courtesies.has(t.word(at+1))
		if t.word(at) == "twice" && ends && (t.count(at-1) > 0 || distinctive(t.tokens[at-1]) || t.inMenuName(at-1)) {
			t.reword(span{at, at + 1}, "times 2")
		}
	}
}

// otherSizeNames holds what a menu may call the size that a caller says.
var otherSizeNames = map[string]string{"big": "large", "whole": "full", "full": "whole"}

// mendSizes reads "a big lemonade" as a large one, if it comes so and "big" is in no name there.
func (t *turn) mendSizes() {
	for i, tok := range t.tokens {
		size := otherSizeNames[tok.Text]
		if size == "" {
			continue
		}
		isSize := func(o *menu.Option) bool {
			return strings.EqualFold(o.Name, size) || strings.EqualFold(o.Name, size+" "+t.word(i+1))
		}
		comesSo := func(e retrieval.Entry) bool {
			return e.Item != nil && some(e.Item.Groups, func(g *menu.Group) bool { return some(g.Options, isSize) })
		}
		found := t.menuNames(span{i, min(i+1+longestName, len(t.tokens))})
		named := some(found, func(m retrieval.Match) bool { return m.Start == i })
		asked := some(t.menu.Groups, func(g *menu.Group) bool { return g.ID == t.Asked.Group && some(g.Options, isSize) })
		if !named && (asked || some(found, func(m retrieval.Match) bool {
			return (m.Start == i+1 || m.Start == i+3 && t.word(i+2) == "of") && some(m.Entries, comesSo)
		})) {
			t.tokens[i].Text = size
		}
	}
}

// mendCourse reads "the chicken tikka as a main" as "Chicken Tikka (Main)".
func (t *turn) mendCourse() {
	for at := 1; at+2 < len(t.tokens); at++ {
		if course := t.word(at + 2); t.word(at) != "as" || t.word(at+1) != "a" || course != "main" && course != "starter" {
			continue
		}
		if some(t.index.Spot([]string{t.word(at - 1), t.word(at + 2)}), func(m retrieval.Match) bool { return m.End-m.Start == 2 && m.Misheard == 0 }) {
			t.tokens = slices.Delete(t.tokens, at, at+2)
		}
	}
}

// mendFootlong reads "footlong" as twelve inches, on a menu that does not have the word.
func (t *turn) mendFootlong() {
	for at := 0; at < len(t.tokens); at++ {
		s := span{at, at + 1}
		if t.word(at) == "foot" && t.word(at+1) == "long" {
			s.to++
		} else if t.word(at) != "footlong" {
			continue
		}
		if len(t.menuNames(s)) == 0 && some(t.index.Spot([]string{"12", "inch"}), func(m retrieval.Match) bool { return m.End-m.Start == 2 }) {
			t.reword(s, "12 inch")
		}
	}
}

// mendEverything reads "make everything mild" and "no onions on anything" as about all the lines.
func (t *turn) mendEverything() {
	for at := 0; t.menu.Notes && at < len(t.tokens); at++ {
		if word := t.word(at); word != "everything" && word != "anything" {
			continue
		}
		manner := !t.breaksAt(at+1) && t.word(at-1) != "with" && longestHit(notePatterns.at(t.tokens, at+1), "manner", "leading").pattern != nil
		if manner && len(t.Cart)+len(t.menuNames(span{0, at})) > 0 || (t.word(at-1) == "on" || t.word(at-1) == "in") && t.breaksAt(at+1) && at > 1 && distinctive(t.tokens[at-2]) {
			t.reword(span{at, at + 1}, "them all")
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

// reword puts other words in the place of some, and returns how many tokens they make.
func (t *turn) reword(s span, words string) int {
	tokens := english.Tokenize(words)
	for i := range tokens {
		tokens[i].Asked = t.tokens[s.from].Asked
	}
	tokens[0].Pause = t.tokens[s.from].Pause
	t.tokens = slices.Replace(t.tokens, s.from, s.to, tokens...)
	return len(tokens)
}
