package understand

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"voiced/internal/english"
	"voiced/order"
)

// traits are the stems that describe a line of the cart.
type traits struct {
	has, lacks []string
	// options are those of has that are not the item's own name.
	options []string
	// absent are the options that only the other lines in doubt have.
	absent []string
	// own leaves out aliases: a full description says them all.
	own []string
	// single are the words, as written, that take a plural if there are several.
	single  []string
	several bool
}

var (
	listNumber = regexp.MustCompile(`^#?\d+[.)] `)
	partWords  = map[order.Part]string{order.Side: "on side", order.FirstHalf: "on one half", order.SecondHalf: "on other half"}
)

func (d *traits) add(refused bool, name string, aliases ...string) {
	d.own = append(d.own, stems(name)...)
	words := stems(name + ", " + strings.Join(aliases, ", "))
	if refused {
		d.lacks = append(d.lacks, words...)
	} else {
		d.has = append(d.has, words...)
	}
}

func (d *traits) addChoices(choices []order.Choice) {
	for _, c := range keep(choices, func(c order.Choice) bool { return c.Named }) {
		d.add(c.Without, c.Option.Name, append([]string{c.Option.Group.Name}, c.Option.Aliases...)...)
		d.add(false, string(c.Amount)+" "+partWords[c.Part])
		if c.Count > 1 {
			d.add(false, strconv.Itoa(c.Count))
		} else {
			d.single = append(d.single, english.Words(c.Option.Name)...)
		}
		d.addChoices(c.Nested)
	}
}

func (t *turn) traitsOf(l order.Line) (d traits) {
	item := t.menu.Item(l.SKU)
	if item == nil {
		return d
	}
	d.addChoices(l.Choices(t.menu))
	for _, n := range l.Notes {
		_, food, _ := strings.Cut(string(n), " ")
		switch {
		case n.Refuses():
			d.add(true, food)
		case n.Adds():
			d.add(false, food, "added")
		default:
			d.add(false, string(n))
		}
	}
	name := listNumber.ReplaceAllString(item.Name, "")
	d.options, d.single, d.several = slices.Clone(d.has), append(d.single, english.Words(name)...), l.Quantity > 1
	d.add(false, name, append([]string{item.Name}, item.Aliases...)...)
	return d
}

// linesInDoubt returns the traits of each reading's line, if the question is which line is meant.
func (t *turn) linesInDoubt() (lines []traits) {
	if t.sameTargets() || some(t.Asked.Readings, func(e order.Edit) bool { return e.Target == 0 }) {
		return nil
	}
	var options, refused []string
	for _, e := range t.Asked.Readings {
		d := t.traitsOf(t.Cart[t.Cart.Index(e.Target)].Line)
		lines, options, refused = append(lines, d), append(options, d.options...), append(refused, d.lacks...)
	}
	for i, d := range lines {
		lines[i].absent = keep(options, func(word string) bool { return !slices.Contains(d.has, word) && !slices.Contains(refused, word) })
	}
	return lines
}

func (d *traits) allIn(said []english.Token) bool {
	refuses := some(said, func(tok english.Token) bool { return tok.Text == "no" || tok.Text == "without" })
	return (refuses || len(d.lacks) == 0) && every(d.own, func(stem string) bool {
		return some(said, func(tok english.Token) bool { return isOneOf(tok, []string{stem}) })
	})
}

func (d *traits) pluralIn(said []english.Token) bool {
	return some(said, func(tok english.Token) bool {
		return strings.HasSuffix(tok.Text, "s") && !slices.Contains(d.single, tok.Text) && isOneOf(tok, stems(strings.Join(d.single, ", ")))
	})
}

// isOneOf also knows the plurals that have no stem, such as "biryanis".
func isOneOf(tok english.Token, words []string) bool {
	if one, plural := strings.CutSuffix(tok.Text, "s"); plural && shared(stems(one), words) > 0 {
		return true
	}
	return slices.Contains(words, tok.Text) || among(tok, words)
}

// pickByLine finds a description that fits one of the lines in doubt further than it fits the others: "the small one with no onions".
// It takes the whole description, or its last words would be read as a change to the order.
func (t *turn) pickByLine(lines []traits) (span, []order.Edit) {
	readings := t.Asked.Readings
	var taken span // begins at the first "not the …"
	left := readings
	for from := 0; from < len(t.tokens); from++ {
		s, best := t.bestDescribed(from, lines)
		if len(best) == 0 {
			continue
		}
		from = s.to - 1
		chosen := readings[best[0]]
		if len(best) > 1 || t.choosesNothing(s) || t.namesAnother(s, t.Cart[t.Cart.Index(chosen.Target)].Line) {
			continue
		}
		refused := t.refusedAt(s.from)
		if refused {
			if s.from--; t.word(s.from) == "the" {
				s.from--
			}
			if t.word(s.from) != "not" {
				continue
			}
		}
		if len(left) < len(readings) {
			s.from = taken.from
		}
		if !refused {
			return s, []order.Edit{chosen}
		}
		taken, left = s, keep(left, func(e order.Edit) bool { return e.Target != chosen.Target })
	}
	if len(left) == 0 { // Read alone, each "not the …" would take its line off.
		t.tokens = slices.Replace(t.tokens, taken.from, taken.to, english.Token{Text: "neither", Number: -1})
	}
	if len(left) == 0 || len(left) == len(readings) {
		return span{}, nil
	}
	return taken, left
}

// bestDescribed returns the longest description that begins at a token, and the lines that it fits.
func (t *turn) bestDescribed(from int, lines []traits) (s span, best []int) {
	s = span{from, from}
	for i := range lines {
		if to := t.describesUpTo(from, &lines[i]); to > s.to {
			s.to, best = to, []int{i}
		} else if to == s.to && to > from {
			best = append(best, i)
		}
	}
	// "The cheeseburger", and no more, is not the cheeseburger with bacon.
	if (from == 0 || t.word(from-1) == "the") && (t.breaksAt(s.to) || courtesies.has(t.word(s.to))) {
		said := t.tokens[s.from:s.to]
		if whole := keep(best, func(i int) bool { return lines[i].allIn(said) }); len(whole) > 0 {
			best = prefer(whole, func(i int) bool { return lines[i].several == lines[i].pluralIn(said) })
		}
	}
	return s, best
}

// describesUpTo returns the end of the words that are true of a line.
func (t *turn) describesUpTo(from int, d *traits) (to int) {
	to = from
	refusing, listing := false, false
	for at := from; at < len(t.tokens); at++ {
		tok := t.tokens[at]
		has := isOneOf(tok, d.has)
		lacks := isOneOf(tok, d.lacks) || at > from && among(tok, d.absent) && !t.breaksAt(at-1)
		switch word := tok.Text; {
		case at > from && tok.Pause == english.Stop:
			return to
		case word == "no" || word == "without":
			if has { // An option's own name, as in "no sauce".
				refusing, listing = false, true
			} else if refusing, listing = true, false; at == from && t.word(at-1) != "the" {
				return to // "No bacon" alone is a wish.
			}
		case word == "1" && at == from:
			if t.word(at+1) != "with" && t.word(at+1) != "without" {
				return to
			}
		case at > from && (word == "and" || word == "or" || word == "with"):
			refusing, listing = refusing && word != "with", word != "with"
		case at > from && (word == "1" || word == "of" || word == "the" && slices.Contains([]string{"on", "of", "with", "without"}, t.word(at-1))):
		case (refusing || listing && t.word(at-1) == "no") && lacks:
			refusing, listing, to = true, true, at+1
		case has && (!refusing || listing) && (at > from || distinctive(tok) || isOneOf(tok, d.own)):
			if refusing = false; word != "on" {
				to = at + 1
			}
		default:
			return to
		}
	}
	return to
}

// withNoun takes in the "pizza" of "the second pizza", which orders no other.
func (t *turn) withNoun(s span, lines []traits) span {
	from := s.to
	for slices.Contains([]string{"of", "the", "those", "my"}, t.word(from)) {
		from++
	}
	if noun, fits := t.bestDescribed(from, lines); len(fits) > 0 && !t.breaksAt(s.to) {
		s.to = noun.to
	}
	return s
}
