package understand

import (
	"slices"

	"voiced/internal/english"
	"voiced/menu"
	"voiced/order"
)

// named returns the rows that a name could mean: by the name itself, else by a part of theirs or their category.
func (r *reader) named(c *chunk) []*row {
	words := r.stemsOf(c.span)
	exact := keep(r.live(), func(w *row) bool {
		return some(tied(c.items), func(f fit[*menu.Item]) bool {
			return some(w.lines, func(l order.Line) bool { return l.SKU == f.entry.SKU })
		})
	})
	if len(exact) > 0 && c.wholeItem() && !labelled(c.items[0].entry.Category, words) {
		return exact
	}
	byName := some(r.live(), func(w *row) bool { return c.namesItem(w.line().SKU) })
	return keep(r.live(), func(w *row) bool {
		item := r.item(w)
		// Not everything under "Noodles & Rice" is rice.
		mixed := byName && slices.Contains(english.Words(item.Category), "and")
		compound := len(words) == 1 && some(r.names[item], func(stem string) bool { return endsWith(stem, words[0]) })
		return c.namesItem(item.SKU) || !mixed && labelled(item.Category, words) || compound
	})
}

// referents returns the rows that a mention could mean. It takes out of the
// mention the options that only say which: "the large pizza".
func (r *reader) referents(m *mention) []*row {
	var rows []*row
	switch {
	case m.head != nil:
		rows = r.named(m.head)
		if !m.definite() && !r.negated && r.verb != cueRemove && r.verb != cueChange {
			rows = keep(rows, func(w *row) bool { return slices.Contains(r.candidates(m), r.item(w)) })
		} else if len(m.hints) > 0 {
			rows = prefer(rows, func(w *row) bool { return slices.Contains(r.candidates(m), r.item(w)) })
		}
	case m.label != nil:
		rows = r.named(m.label)
	case m.marked(cuePicked):
		return keep(r.live(), func(w *row) bool { return w.picked })
	case m.marked(cueOrdinal, cueOther, cueThe):
		rows = r.fitting(m, r.live())
	default:
		return r.pronoun(m)
	}
	rows = r.described(m, rows)
	switch {
	case len(rows) == 0:
	case m.marked(cueOrdinal) && m.quantity > 1 && m.quantity <= len(rows) && !m.marked(cueOf): // "The last two."
		n := m.quantity
		if m.quantity = 0; m.ordinal < 0 {
			return rows[len(rows)-n:]
		}
		return rows[:n]
	case m.marked(cueOrdinal):
		return r.nth(rows, m.ordinal)
	case m.marked(cueOther):
		if r.pool != nil && r.parts > 0 && !r.pool.gone {
			return []*row{r.pool}
		}
		others := prefer(rows, func(w *row) bool { return !slices.Contains(r.scope, w) })
		sameKind := func(w *row) bool { return len(r.scope) > 0 && w.line().SKU == r.scope[0].line().SKU }
		one := some(r.tokens[m.from:min(m.to+1, len(r.tokens))], func(t english.Token) bool { return t.Text == "1" })
		if others = prefer(others, sameKind); one && len(others) == 2 && slices.Equal(others, r.scope) {
			others = prefer(others, func(w *row) bool { return isRestOf(w, others[0]) || isRestOf(w, others[1]) })
		}
		return r.oneOf(others, !one)
	case m.head == nil && m.label == nil:
		return r.oneOf(rows, false)
	}
	return rows
}

// isRestOf reports the row that was left as it was when some of a line were changed.
func isRestOf(rest, changed *row) bool {
	a, b := rest.line(), changed.line()
	return a.SKU == b.SKU && len(a.Notes)+len(a.Modifiers) < len(b.Notes)+len(b.Modifiers) &&
		every(a.Notes, func(n order.Note) bool { return slices.Contains(b.Notes, n) }) &&
		every(a.Modifiers, func(m order.Modifier) bool {
			return some(b.Modifiers, func(o order.Modifier) bool { return o.ID == m.ID })
		})
}

// fitting prefers the rows that can take the options said with a mention.
func (r *reader) fitting(m *mention, rows []*row) []*row {
	for _, x := range slices.Concat(m.wishes, r.pending, r.wishesAfter(m)) {
		rows = prefer(rows, func(w *row) bool { return r.takes(w, x) })
	}
	return rows
}

// described narrows rows by the options in and after a mention that some of them have.
func (r *reader) described(m *mention, rows []*row) []*row {
	if !m.definite() && r.verb != cueRemove && r.verb != cueInsteadOf && !r.negated || m.marked(cueOrdinal, cueOther) && m.head == nil {
		return rows
	}
	m.wishes = slices.DeleteFunc(m.wishes, func(x wish) bool {
		having := keep(rows, func(w *row) bool { return r.has(w, x) })
		if len(having) > 0 {
			rows = having
		}
		return len(having) > 0
	})
	if m.head == nil && len(m.wishes) > 0 && m.label == nil {
		return nil
	}
	for link := r.chunk(m.next); link.is(cueWith, cueWithout) && m.next == r.at; link = r.chunk(m.next) {
		at := m.next + 1
		if r.chunk(at).is(cueThe, cueNo) {
			at++
		}
		x, next, ok := r.wishAt(at)
		lacks := link.is(cueWithout) || r.chunk(at-1).is(cueNo)
		having := keep(rows, func(w *row) bool { return ok && r.has(w, x) != lacks })
		if len(having) == 0 || len(having) == len(rows) && r.verb != cueRemove || r.verb != cueRemove && !r.orderFollowsFrom(next) {
			break
		}
		rows, m.next, r.at = having, next, next
	}
	return rows
}

func (r *reader) orderFollowsFrom(at int) bool {
	return len(r.pending) > 0 || some(r.chunks[at:], func(c chunk) bool { return c.is(cueMenu, cueNumber, cueCombo, cueSize) })
}

// pronoun returns the rows that "it", "them", "both" or "all" stands for.
func (r *reader) pronoun(m *mention) []*row {
	rows := r.inScope()
	if len(rows) == 0 {
		rows = r.live()
	}
	if r.lost || len(rows) == 0 {
		return nil
	}
	last := lastOf(rows)
	if !m.marked(cueThem, cueBoth, cueAll) {
		if !last.touched {
			rows = r.fitting(m, rows)
		}
		return onlyLast(rows)
	}
	if len(rows) == 1 && !last.fresh && !m.marked(cueBoth, cueAll) && (last.touched || english.Plural(lastOf(english.Words(r.item(last).Name)))) {
		return rows // "The ribs, cancel those."
	}
	if last.fresh || len(rows) == 1 || m.marked(cueAll) {
		rows = prefer(r.live(), isFresh)
	}
	rows = r.fitting(m, rows)
	several := keep(rows, func(w *row) bool { return w.quantity() > 1 })
	lastAlone := slices.Contains(several, last)
	switch {
	case m.marked(cueOf) && m.quantity > 0 && r.pool != nil && !r.pool.gone && r.parts > 0:
		return []*row{r.pool}
	case m.marked(cueBoth) && lastAlone && (len(several) == 1 || r.asked(order.AskChoice)), lastAlone && !m.marked(cueBoth, cueAll):
		return []*row{last}
	case m.marked(cueBoth) && len(rows) > 2:
		return rows[len(rows)-2:]
	}
	return rows
}

// nth returns the row at a place, counting each of "two pizzas" if there are no others.
func (r *reader) nth(rows []*row, n int) []*row {
	if n < 0 {
		return rows[len(rows)-1:]
	}
	if r.pool != nil && r.parts > 0 && r.pool.quantity() > 0 && !r.pool.gone {
		return []*row{r.split(r.pool, 1)}
	}
	switch {
	case len(rows) == 1 && rows[0].quantity() >= n && rows[0].quantity() > 1:
		r.pool = rows[0]
		r.parts++
		return []*row{r.split(rows[0], 1)}
	case n <= len(rows):
		return rows[n-1 : n]
	}
	return nil
}

// someOf returns rows that hold n of the items, the latest first.
func (r *reader) someOf(rows []*row, n int) []*row {
	var taken []*row
	for _, w := range slices.Backward(rows) {
		if n <= 0 {
			break
		}
		part := r.split(w, n)
		if r.pool = nil; part != w {
			r.pool = w
		}
		n -= part.quantity()
		taken = append(taken, part)
	}
	r.parts++
	return taken
}

// oneOf settles which of several rows is meant. Rows of the same food count as
// one. If it is in doubt, each choice gets a reading of its own.
func (r *reader) oneOf(rows []*row, all bool) []*row {
	if all || len(rows) < 2 {
		return rows
	}
	if last := rows[len(rows)-1]; last.fresh {
		return []*row{last}
	}
	var kinds [][]*row
	for _, w := range rows {
		key := w.line().Key(r.menu)
		if i := slices.IndexFunc(kinds, func(k []*row) bool { return k[0].line().Key(r.menu) == key }); i >= 0 {
			kinds[i] = append(kinds[i], w)
		} else {
			kinds = append(kinds, []*row{w})
		}
	}
	if len(kinds) > 1 && r.asked(order.AskChoice) {
		kinds = prefer(kinds, func(k []*row) bool { return k[0].origin == r.Asked.Line })
	}
	return kinds[r.pick(len(kinds))]
}

// toldApart returns the rows that a required choice picks out from others of the same item.
func (r *reader) toldApart(m *mention) []*row {
	if len(m.wishes) != 1 || !m.wishes[0].isChoice() || m.wishes[0].group().Min == 0 {
		return nil
	}
	x := m.wishes[0]
	return keep(r.holding(r.live(), x), func(w *row) bool {
		return some(r.live(), func(other *row) bool { return r.item(other) == r.item(w) && !r.has(other, x) })
	})
}
