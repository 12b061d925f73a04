package understand

import (
	"slices"
	"strconv"
	"strings"

	"voiced/internal/english"
	"voiced/menu"
)

// weightsOf holds the words before "pound" in the names on a menu.
func weightsOf(m *menu.Menu) map[string]bool {
	all := map[string]bool{}
	add := func(name string) {
		if lower := strings.ToLower(name); strings.Contains(lower, "pound") || strings.Contains(lower, "lb") {
			words := stems(name)
			if at := slices.Index(words, "pound"); at > 0 {
				all[words[at-1]] = true
			}
		}
	}
	for _, item := range m.Items {
		add(item.Name)
	}
	for _, g := range m.Groups {
		for _, o := range g.Options {
			add(o.Name)
		}
	}
	return all
}

// mendWeights says a weight as the menu sells it: "two pounds of ham" is "two 1 pound ham".
func (t *turn) mendWeights() {
	for at := 1; len(t.weights) > 0 && at < len(t.tokens); at++ {
		if english.Stem(t.word(at)) != "pound" || t.breaksAt(at) {
			continue
		}
		from, to := at-1, at+1
		halfAt := func(i int) bool { return t.word(i) == "and" && t.word(i+1) == "a" && t.word(i+2) == "half" }
		half := true
		switch {
		case halfAt(to) && (t.word(to+3) == "of" || t.breaksAt(to+3)):
			to += 3
		case halfAt(at-3) && t.count(at-4) > 0:
			from = at - 4
		default:
			half = false
		}
		of := t.word(to) == "of"
		if of {
			to++
		}
		n := t.count(from)
		if t.word(from) == "a" {
			n = 1
		}
		var said string
		switch food := t.foodFrom(to); {
		case !half && t.weights[t.word(from)] && of && food != "":
			said = t.word(from) + " pound"
		case n < 1 || !t.weights["1"] || !half && t.weights[t.word(from)], half && (!t.weights["half"] || food == ""):
			continue
		case half:
			said = strconv.Itoa(n) + " 1 pound " + food + " and a half pound"
		case food == "" && len(t.Cart) > 0 && t.breaksAt(to) && slices.Contains(t.lastLineStems(), "pound") && slices.Contains(t.lastLineStems(), "1"):
			said = strconv.Itoa(n) // "Make that two pounds."
		case food == "":
			continue
		default:
			said = strconv.Itoa(n) + " 1 pound"
		}
		at = from + t.reword(span{from, to}, said) - 1
	}
}

// foodFrom returns the longest part of an item's name that begins at a token.
func (t *turn) foodFrom(at int) string {
	to := at
	for _, m := range t.menuNames(span{at, min(at+longestName, len(t.tokens))}) {
		if m.Start == at && m.Entries[0].Item != nil && !m.Reordered {
			to = max(to, m.End)
		}
	}
	return strings.Join(english.Texts(t.tokens[at:to]), " ")
}

func (t *turn) lastLineStems() []string {
	if at := t.Cart.Index(lastOf(t.Focus)); at >= 0 {
		return t.names[t.menu.Item(t.Cart[at].SKU)]
	}
	return nil
}
