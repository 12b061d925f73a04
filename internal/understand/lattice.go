package understand

import (
	"math"
	"slices"
	"strconv"

	"voiced/internal/english"
	"voiced/menu"
	"voiced/retrieval"
)

// lattice holds every chunk that could begin at each token.
type lattice struct {
	*turn
	edges [][]chunk
	// matches are the menu's, by span. They are spelled out only for chunks that are used.
	matches     map[span][]*retrieval.Match
	distinctive []bool
}

func (t *turn) newLattice(talkedOf []span) *lattice {
	l := &lattice{turn: t, edges: make([][]chunk, len(t.tokens)), matches: map[span][]*retrieval.Match{}}
	found := t.index.Spot(english.Texts(t.tokens))
	t.notePlay(found)
	notes := t.spotNotes(found, talkedOf)
	for i := range t.tokens {
		l.addCues(i)
		l.distinctive = append(l.distinctive, distinctive(t.tokens[i]) || portionWords.has(t.word(i)) && t.describesNext(i))
	}
	for i := range found {
		l.addMatch(&found[i])
	}
	l.addNotes(notes)
	return l
}

// notePlay finds the groups whose options the turn is likely to name.
func (t *turn) notePlay(found []retrieval.Match) {
	t.inPlay = map[*menu.Group]bool{}
	var add func(menu.Groups)
	add = func(groups menu.Groups) {
		for _, g := range groups {
			if !t.inPlay[g] {
				t.inPlay[g] = true
				for _, o := range g.Options {
					add(o.Groups)
				}
			}
		}
	}
	for _, line := range t.knownLines() {
		if item := t.menu.Item(line.SKU); item != nil {
			add(item.Groups)
		}
	}
	for _, m := range found {
		for _, e := range m.Entries {
			if e.Item != nil && !m.Headless {
				add(e.Item.Groups)
			}
		}
	}
}

func (l *lattice) add(c chunk) { l.edges[c.from] = append(l.edges[c.from], c) }

func (l *lattice) addCues(i int) {
	t := l.tokens[i]
	if t.Text == pickedWord {
		l.add(chunk{span: span{i, i + 1}, cue: cuePicked})
		return
	}
	for _, h := range cues.at(l.tokens, i) {
		n, _ := strconv.Atoi(h.detail)
		// Of two cues with the same words, the later in the file is the more particular.
		c := chunk{span: h.span, cue: cue(h.kind), detail: h.detail, number: n, cost: costCue - float64(h.rank)/1e6}
		if h.slots[len(h.slots)-1].choices[0][0] == "$" {
			c.cost -= 1e-3 // One that fills its clause is more particular still.
		}
		if c.is(cueWillHave) {
			c.cue, c.detail = cueWant, string(cueWillHave)
		}
		if c.is(cueChange) && c.oneWord() && l.endings[t.Text] && (articles.has(l.word(i-1)) || l.word(i-1) == "my") {
			continue // "The sub."
		}
		if h.detail != "named" || l.namesAt(h.to) || l.word(h.to) == "the" && l.namesAt(h.to+1) {
			l.add(c)
		}
	}
	word := chunk{span: span{i, i + 1}, cue: cueUnknown, cost: costUnknown}
	switch {
	case t.Number == 0 && i > 0 && l.distinctive[i-1] && t.Pause == english.NoPause: // A part of some name.
	case t.Number >= 0:
		word.cue, word.number, word.cost = cueNumber, t.Number, costCue
	case english.Ordinary(t.Text):
		word.cue, word.cost = cueOrdinary, costOrdinary
	case l.labels[english.Stem(t.Text)]:
		word.cue, word.cost = cueKind, costUnknown/1.5
	}
	l.add(word)
	if i > 0 && l.tokens[i-1].Text == t.Text && t.Number < 0 && t.Pause != english.Stop {
		l.add(chunk{span: word.span, cue: cueEcho, cost: costEcho})
	}
}

func (l *lattice) addMatch(m *retrieval.Match) {
	s := span{m.Start, m.End}
	words := l.tokens[s.from:s.to]
	if some(words, func(t english.Token) bool { return t.Text == pickedWord }) {
		return
	}
	if m.Misheard > 0 && len(words) > 1 && denials.has(words[0].Text) && m.Entries[0].Item != nil {
		return // "Not pastrami" is never hot pastrami.
	}
	if m.Reordered && m.Entries[0].Item != nil && (m.Misheard > 0 && english.Ordinary(lastOf(words).Text) ||
		m.Missing > 0 && some(words[1:], func(t english.Token) bool { return t.Pause != english.NoPause }) && l.wholeBefore(m)) {
		return // "Chips, salt and vinegar" is not the salt and pepper chips.
	}
	l.matches[s] = append(l.matches[s], m)
	cost := costName + flaws(m)
	switch asked, busy := l.use(m); {
	case asked && m.Misheard == 0:
		cost = min(cost, costCue-0.02+flaws(m)/100)
	case m.Missing > 0 && !m.Headless && m.Misheard == 0 && len(words) > 2 && words[0].Number > 1 && m.Entries[0].Item != nil:
		cost -= costIdle // "A two piece dinner" has only everyday words.
	case m.Missing > 0 && !slices.Contains(l.distinctive[s.from:s.to], true):
		return
	case !busy:
		cost += costIdle
	}
	for i, t := range words[1:] {
		if (t.Text == "can" || t.Text == "bottle") && s.from+i+2 == s.to && l.breaksAt(s.to) { // "A cola, can."
			continue
		}
		// The stop of "No. 7" is no pause, nor is the dash of "Madras - Chicken".
		if (words[i].Text != "no" || t.Number < 0) && (!t.Dashed || m.Missing > 0 || m.Misheard > 0 || m.Reordered) {
			cost += costPause * float64(t.Pause)
		}
	}
	if m.Misheard > 0 && len(words) > 1 && !l.distinctive[s.from] {
		cost += costName // A guess gains nothing by swallowing the "a" before it.
	}
	if l.countsItems(m) {
		cost += costCue + costReworded
	}
	at := slices.IndexFunc(l.edges[s.from], func(c chunk) bool { return c.span == s && c.cue == cueMenu })
	if at < 0 {
		l.add(chunk{span: s, cue: cueMenu, cost: cost})
	} else {
		l.edges[s.from][at].cost = min(l.edges[s.from][at].cost, cost)
	}
}

// wholeBefore reports a match whose words before a pause are the whole name of an item.
func (l *lattice) wholeBefore(m *retrieval.Match) bool {
	to := m.Start + 1
	for !l.breaksAt(to) {
		to++
	}
	return some(l.menuNames(span{m.Start, to}), func(o retrieval.Match) bool {
		return o.Start == m.Start && o.End == to && o.Missing == 0 && o.Entries[0].Item != nil
	})
}

// distinctive reports a word that is enough to stand for a longer name.
func distinctive(t english.Token) bool {
	if t.Number >= 0 || english.Ordinary(t.Text) {
		return false
	}
	return !some(cues.at([]english.Token{t}, 0), func(h hit) bool { return cue(h.kind) != cueKind && cue(h.kind) != cuePraise })
}

// use reports whether a match answers the open question, and whether it is of any use to the order.
func (l *lattice) use(m *retrieval.Match) (asked, busy bool) {
	for _, e := range m.Entries {
		if e.Option == nil {
			busy = true
			continue
		}
		g := e.Option.Group
		busy = busy || l.inPlay[g] || l.owners[g] != nil
		asked = asked || g.ID == l.Asked.Group && l.answersWith(m)
	}
	return asked, busy
}

// answersWith keeps "a", "and" and "one" from being taken for parts of the asked options' names.
func (l *lattice) answersWith(m *retrieval.Match) bool {
	if m.Missing == 0 {
		return true
	}
	next := m.End
	for next < len(l.tokens) && (l.tokens[next].Text == "please" || l.tokens[next].Text == "1") {
		next++
	}
	ends := next == len(l.tokens) || l.tokens[next].Pause != english.NoPause
	first := l.tokens[m.Start]
	return first.Text != "1" && (ends || distinctive(first) || first.Number > 1)
}

// countsItems reports a name that begins with a number which is more likely a
// quantity: "four cheese pizzas", but not "two four cheese pizzas".
func (l *lattice) countsItems(m *retrieval.Match) bool {
	if l.tokens[m.Start].Number < 2 || m.Entries[0].Item == nil || !m.Reworded || !english.Plural(l.tokens[m.End-1].Text) {
		return false
	}
	for i := m.Start - 1; i >= max(0, m.Start-3) && l.tokens[i].Text != "and"; i-- {
		if l.tokens[i].Number >= 0 {
			return false
		}
	}
	return true
}

// cheapest returns the chunks that cover the turn at the least cost, with no name at the span avoid.
func (l *lattice) cheapest(avoid span) (path []chunk, cost float64) {
	n := len(l.tokens)
	costs, next := make([]float64, n+1), make([]*chunk, n)
	for i := n - 1; i >= 0; i-- {
		costs[i] = math.Inf(1)
		for j := range l.edges[i] {
			c := &l.edges[i][j]
			total := c.cost + costs[c.to]
			// A tie goes to the longer first chunk.
			better := total < costs[i]-1e-9 || total < costs[i]+1e-9 && c.to > next[i].to
			if better && (c.span != avoid || c.cue != cueMenu) {
				costs[i], next[i] = total, c
			}
		}
	}
	for i := 0; i < n; i = next[i].to {
		if next[i].cue != cueEcho {
			path = append(path, l.spellOut(*next[i]))
		}
	}
	path = l.shortNames(path)
	for i := 1; i < len(path); i++ {
		l.checkAdjective(&path[i-1], path[i])
		if i > 1 && path[i-1].is(cueAnd, cueOr) {
			l.shareNoun(&path[i-2], path[i])
		}
	}
	return path, costs[0]
}

// describesNext reports a word that stands before a noun: the "lunch" of "a lunch pizza", but not of "for lunch".
func (t *turn) describesNext(at int) bool {
	return t.word(at-1) != "for" && t.word(at-1) != "my" && !t.breaksAt(at+1) && distinctive(t.tokens[at+1])
}

// beginsLongerName reports a chunk whose first word also begins a longer name.
func (l *lattice) beginsLongerName(c chunk) bool {
	return some(l.edges[c.from], func(other chunk) bool { return other.is(cueMenu) && other.to > c.to })
}

// namesAt reports a token that begins a name on the menu, and is no word for a kind of thing.
func (t *turn) namesAt(at int) bool {
	if at >= len(t.tokens) || some(cues.at(t.tokens, at), func(h hit) bool { return cue(h.kind) == cueKind }) {
		return false
	}
	rest := t.tokens[at:min(at+longestName, len(t.tokens))]
	return some(t.index.Spot(english.Texts(rest)), func(m retrieval.Match) bool {
		return m.Start == 0 && m.Misheard < 0.1 && (m.Missing == 0 || distinctive(rest[0]))
	})
}
