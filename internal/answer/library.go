package answer

import (
	"context"
	"maps"
	"math"
	"slices"
	"strings"
	"unicode"

	"voiced/internal/english"
	"voiced/menu"
	"voiced/order"
)

// library is the owner's facts and descriptions, searchable by their words.
type library struct {
	facts        []page
	descriptions map[*menu.Item]page
	// holding counts the facts that have a term.
	holding map[string]int
	// allergens are those that any fact speaks of.
	allergens allergen
}

// page is a passage as terms. The title is a fact's topic or an item's names.
type page struct {
	fact        *menu.Fact
	title, text wordSet
	// allergens are those that a fact speaks of.
	allergens allergen
}

func setOf(texts ...string) wordSet {
	set := wordSet{}
	for _, text := range texts {
		words := english.Words(strings.ReplaceAll(text, "_", " "))
		for _, w := range words {
			if !empty(w) {
				set[term(w)] = true
			}
		}
		// "Wi-Fi" is also "wifi".
		for w := range strings.FieldsSeq(text) {
			if joined := english.Words(strings.ReplaceAll(w, "-", "")); strings.Contains(w, "-") && len(joined) == 1 {
				set[term(joined[0])] = true
			}
		}
	}
	return set
}

func newLibrary(m *menu.Menu) library {
	l := library{descriptions: map[*menu.Item]page{}, holding: map[string]int{}, allergens: allergen{}}
	for i, f := range m.Facts {
		l.facts = append(l.facts, page{&m.Facts[i], setOf(f.Topic), setOf(f.Text), allergensIn(f.Topic + ". " + f.Text)})
		maps.Copy(l.allergens, l.facts[i].allergens)
		for t := range setOf(f.Topic, f.Text) {
			l.holding[t]++
		}
	}
	for _, item := range m.Items {
		l.descriptions[item] = page{title: setOf(append([]string{item.Name}, item.Aliases...)...), text: setOf(item.Description)}
	}
	return l
}

func (p page) has(term string) bool { return p.title[term] || p.text[term] }

// bears reports that a page is about a word. An everyday word in its text is there by chance.
func (p page) bears(word string) bool {
	t := term(word)
	return p.title[t] || p.text[t] && weight(word) == 1
}

// weight is how much a word says about the matter of a question.
func weight(word string) float64 {
	if english.Ordinary(word) && !telling[term(word)] || unicode.IsDigit(rune(word[0])) {
		return 0.4
	}
	return 1
}

// covers is the share of some of the question's words that a page has.
func (r *reading) covers(p page, places []int) float64 {
	var has, all float64
	for _, i := range places {
		w := weight(r.words[i])
		if p.title[r.terms[i]] {
			w = 1
		}
		if all += w; p.has(r.terms[i]) {
			has += w
		}
	}
	return has / max(all, math.SmallestNonzeroFloat64)
}

// content is the places of the words that say what the question is about.
func (r *reading) content() []int {
	var places []int
	for i, w := range r.words {
		if !empty(w) {
			places = append(places, i)
		}
	}
	return places
}

// leastCovered is the relevance floor for words. It is above a half, so that
// "senior discount" does not find "student discount".
const leastCovered = 0.55

// factByWords returns the fact that has most of the question's words and one of those at needed, or nil.
func (r *reading) factByWords(needed []int) *menu.Fact {
	var best *menu.Fact
	var bestScore float64
	content, topic := r.content(), topicWords[r.branchTopic()]
	for _, p := range r.library.facts {
		if !slices.ContainsFunc(needed, func(i int) bool { return p.bears(r.words[i]) }) {
			continue
		}
		// A fact that says "closed" answers a question that says "open".
		if r.covers(p, where(content, func(i int) bool { return !topic[r.terms[i]] || p.has(r.terms[i]) })) < leastCovered {
			continue
		}
		var score float64
		for _, i := range content {
			t := r.terms[i]
			rarity := math.Log(1 + float64(len(r.library.facts))/float64(max(1, r.library.holding[t])))
			if p.title[t] {
				score += rarity * (1 + 1/float64(len(p.title)))
			} else if p.text[t] {
				score += rarity
			}
		}
		if score > bestScore {
			best, bestScore = p.fact, score
		}
	}
	return best
}

// factOn returns the owner's fact whose whole topic is one of ours, or nil.
func (r *reading) factOn(topic order.Topic) *menu.Fact {
	for _, p := range r.library.facts {
		named, other := false, false
		for t := range p.title {
			named, other = named || topicNames[topic][t], other || !topicWords[topic][t]
		}
		if named && !other {
			return p.fact
		}
	}
	return nil
}

// fromWords answers with a passage that has the words left over, or returns nil.
func (r *reading) fromWords() []string {
	rest := r.rest()
	if len(rest) == 0 {
		return nil
	}
	for _, item := range r.items {
		if r.strange() && !r.asksPrice() && r.covers(r.library.descriptions[item], rest) >= 0.5 && item.Description != "" {
			return description(item)
		}
	}
	if len(r.items) == 0 && r.strange() && (r.browses() || r.asksPrice()) && !r.titled(rest) {
		found := slices.DeleteFunc(r.filtered(), func(item *menu.Item) bool { return r.covers(r.library.descriptions[item], rest) < 0.7 })
		if len(found) > 0 && r.asksPrice() {
			r.items = found
			return r.prices()
		} else if len(found) > 0 {
			return r.offer(found)
		}
	}
	if fact := r.factByWords(rest); fact != nil {
		return []string{fact.Text}
	}
	return nil
}

// browses reports a question about what there is to order.
func (r *reading) browses() bool { return r.Topic == order.TopicHave || r.Topic == order.TopicList }

// titled reports a fact whose topic has one of the words.
func (r *reading) titled(places []int) bool {
	return slices.ContainsFunc(r.library.facts, func(p page) bool { return r.covers(page{title: p.title}, places) > 0 })
}

// The relevance floors for meaning. Shared words raise the relevance of a
// passage whether or not it answers, so one that has some and lacks others needs more.
const (
	leastRelevant       = 0.43
	leastRelevantItem   = 0.47
	leastRelevantShared = 0.62
)

// fromMeaning answers with the passage that is nearest in meaning, or returns nil.
func (r *reading) fromMeaning(ctx context.Context) []string {
	if r.Finder == nil || len(r.content()) == 0 {
		return nil
	}
	found := r.Finder.Passages(ctx, r.Words)
	if len(found) == 0 {
		return nil
	}
	best := found[0]
	p := r.library.descriptions[best.Item]
	if best.Fact != nil {
		p = page{title: setOf(best.Fact.Topic), text: setOf(best.Fact.Text)}
	}
	floor, has, lacks := leastRelevant, false, false
	for _, i := range r.content() {
		has, lacks = has || p.bears(r.words[i]), lacks || !p.has(r.terms[i]) && weight(r.words[i]) == 1
	}
	if has && lacks || r.hasSubject() {
		floor = leastRelevantShared
	}
	switch {
	case best.Relevance < floor:
	case best.Fact != nil:
		return []string{best.Fact.Text}
	case best.Relevance >= leastRelevantItem && r.browses() && !r.hasSubject() && !r.asksAllergens() && r.inStock(best.Item):
		return []string{"The nearest that I can find is the " + best.Item.Name + ".", best.Item.Description}
	}
	return nil
}
