package understand

import (
	"slices"
	"strings"

	"voiced/internal/english"
	"voiced/order"
	"voiced/retrieval"
)

// takeAllergies takes out "I'm allergic to…" and "my son has a nut allergy".
func (t *turn) takeAllergies() {
	for {
		all := signals.all(t.tokens)
		if none := all.of("no_allergy"); len(none) > 0 {
			t.found = append(t.found, order.Intent{Kind: order.IntentChat})
			t.cut(t.widenOverTalk(span{none[0].from, t.allergensAfter(none[0].to)}))
			continue
		}
		// "I can't eat onions" is a refusal, and "I can't eat gluten" an allergy.
		found := keep(all.of("allergy"), func(h hit) bool {
			return t.word(h.from) != "can" || some(all.of("allergen"), func(a hit) bool { return a.from == h.to })
		})
		if len(found) == 0 {
			return
		}
		marker := found[0].span
		s := span{marker.from, t.allergensAfter(marker.to)}
		if s == marker {
			s.from = t.allergensBefore(marker.from)
		}
		t.noteAllergy(s, marker)
	}
}

func (t *turn) isAllergen(at int) bool {
	_, known := t.signalAt(at, "allergen")
	return known
}

// mayBeAllergen reports a word that could name something to be allergic to.
func (t *turn) mayBeAllergen(at int) bool {
	return t.isAllergen(at) || distinctive(t.tokens[at]) && !severities.has(t.word(at))
}

// allergensAfter returns where a list such as "to nuts, eggs and kiwi" ends.
func (t *turn) allergensAfter(at int) int {
	if t.word(at) == "to" {
		at++
	} else if t.word(at-1) != "to" && t.word(at-2) != "not" {
		return at
	}
	end := at
	for ; at < len(t.tokens) && t.tokens[at].Pause != english.Stop; at++ {
		switch word := t.word(at); {
		case word == "and" || word == "or" || allergenLinks.has(word):
		case t.mayBeAllergen(at):
			end = at + 1
		default:
			return end
		}
	}
	return end
}

// allergensBefore returns where a list such as "nut and sesame" begins, before the word "allergy".
func (t *turn) allergensBefore(end int) int {
	from := end
	for at := end - 1; at >= 0 && !t.breaksAt(at+1); at-- {
		switch word := t.word(at); {
		case word == "and" || word == "or":
		case t.isAllergen(at), at == end-1 && t.mayBeAllergen(at):
			from = at
		default:
			return from
		}
	}
	return from
}

// noteAllergy records the allergens in a span, and takes it out of the turn.
func (t *turn) noteAllergy(s, marker span) {
	named := t.allergensIn(s, marker)
	if len(named) == 0 {
		named = t.allergensIn(t.lastRefused(s.from), marker) // "No peanuts, I'm allergic."
	}
	if len(named) == 0 {
		// An allergy to something unnamed cannot be checked here.
		named = []order.Intent{{Kind: order.IntentPerson, Reason: order.HandoffAllergy}}
	}
	t.found = append(t.found, named...)
	// What no menu lists as an allergen cannot be checked either, but may be an option to leave off.
	if list := (span{marker.to + 1, s.to}); list.from < list.to && named[0].Allergen == "" && t.namesOption(list) {
		s = t.widenOverTalk(span{s.from, list.from})
		t.tokens = slices.Replace(t.tokens, s.from, list.from, english.Token{Text: "without", Number: -1, Pause: english.Comma})
		return
	}
	t.cut(t.widenOverTalk(s))
}

func (t *turn) namesOption(s span) bool {
	return some(t.index.Spot(english.Texts(t.tokens[s.from:s.to])), func(m retrieval.Match) bool {
		return m.Start == 0 && m.Missing == 0 && m.Misheard == 0 && lastOf(m.Entries).Option != nil
	})
}

// lastRefused finds the words after the last "no" or "without" before a token.
func (t *turn) lastRefused(before int) span {
	for at := before - 1; at >= 0; at-- {
		if denials.has(t.word(at)) || t.word(at) == "hold" {
			s := span{at + 1, at + 1}
			for s.to < before && (t.mayBeAllergen(s.to) || allergenLinks.has(t.word(s.to)) || t.joinsAllergen(s.to, before)) {
				s.to++
			}
			return s
		}
	}
	return span{}
}

// joinsAllergen reports the "or" of "no peanuts or shrimp".
func (t *turn) joinsAllergen(at, end int) bool {
	return at+1 < end && (t.word(at) == "or" || t.word(at) == "and") && t.isAllergen(at+1)
}

// allergensIn returns an intent for each allergen in a span. The marker, such as "allergic", may itself be one: "celiac".
func (t *turn) allergensIn(s, marker span) []order.Intent {
	var all []order.Intent
	unlisted := func(at int) bool {
		return t.mayBeAllergen(at) && !t.isAllergen(at) && !marker.overlaps(span{at, at + 1})
	}
	for at := s.from; at < s.to; at++ {
		if h, known := t.signalAt(at, "allergen"); known {
			for _, allergen := range t.menuAllergens(h.detail) {
				words := t.text(h.span)
				if strings.Contains(h.detail, " ") || marker.overlaps(h.span) {
					words = strings.ReplaceAll(allergen, "_", " ")
				}
				all = append(all, allergy(words, allergen))
			}
			at = h.to - 1
		} else if unlisted(at) {
			word := span{at, at + 1}
			for ; word.to < s.to && !t.breaksAt(word.to) && unlisted(word.to); at++ {
				word.to++
			}
			own := keep(t.allergens, func(a string) bool { return slices.Equal(stems(a), t.stemsOf(word)) })
			all = append(all, allergy(t.text(word), lastOf(own)))
		}
	}
	return all
}

func allergy(words, allergen string) order.Intent {
	intent := saying(order.IntentAllergy, strings.ToLower(words))
	intent.Allergen = allergen
	return intent
}

// widenOverTalk takes in the everyday words around a span: "just so you know, my son is…".
func (t *turn) widenOverTalk(s span) span {
	talk := func(tok english.Token) bool {
		return severities.has(tok.Text) || english.Ordinary(tok.Text) && !answering.has(tok.Text)
	}
	for s.from > 0 && t.tokens[s.from].Pause == english.NoPause && talk(t.tokens[s.from-1]) {
		s.from--
	}
	for s.to < len(t.tokens) && severities.has(t.tokens[s.to].Text) {
		s.to++
	}
	return s
}

// menuAllergens gives allergens the names that this menu uses for them.
func (t *turn) menuAllergens(standard string) []string {
	var all []string
	for name := range strings.FieldsSeq(standard) {
		own := keep(t.allergens, func(a string) bool {
			found := signals.all(english.Tokenize(a)).of("allergen")
			return len(found) > 0 && slices.Contains(strings.Fields(found[0].detail), name)
		})
		if len(own) == 0 {
			own = []string{name}
		}
		for _, a := range own {
			if !slices.Contains(all, a) {
				all = append(all, a)
			}
		}
	}
	return all
}
