package understand

import (
	"slices"
	"strings"

	"voiced/internal/english"
	"voiced/order"
	"voiced/retrieval"
)

// offMenuSignals are the turn's signals, less those whose words are a name on the menu.
func (t *turn) offMenuSignals(kind string) hits {
	found := signals.all(t.tokens).of(kind)
	if len(found) == 0 {
		return nil
	}
	names := keep(t.index.Spot(english.Texts(t.tokens)), func(m retrieval.Match) bool { return m.Missing == 0 && m.Misheard == 0 })
	return keep(found, func(h hit) bool {
		return !slices.ContainsFunc(names, func(m retrieval.Match) bool { return m.Start < h.to && h.to <= m.End && m.End-m.Start > 1 })
	})
}

// needsPerson reports a request for staff, or a matter that is theirs.
func (t *turn) needsPerson() (order.HandoffReason, bool) {
	found := keep(t.offMenuSignals("person"), func(h hit) bool {
		before := " " + strings.Join(english.Texts(t.tokens[max(0, h.from-4):h.from]), " ") + " "
		wondering := strings.Contains(before, " are you ") || strings.Contains(before, " is this ") || strings.Contains(before, " am i ") || strings.HasSuffix(before, " my ")
		declined := strings.Contains(before, " not need ") || strings.Contains(before, " no need ") || strings.HasSuffix(before, " do not ") && t.tokens[h.from].Text != "want"
		return h.detail != string(order.HandoffAsked) || !wondering && !declined
	})
	h, ok := hits(found).first("person")
	if !ok {
		return "", false
	}
	return order.HandoffReason(h.detail), true
}

// clauseAround widens a span to its clause.
func (t *turn) clauseAround(s span) span {
	for s.from > 0 && t.tokens[s.from].Pause == english.NoPause && !slices.Contains([]string{"and", "but", "so"}, t.tokens[s.from].Text) {
		s.from--
	}
	for s.to < len(t.tokens) && t.tokens[s.to].Pause == english.NoPause && !slices.Contains([]string{"and", "but", "so"}, t.tokens[s.to].Text) {
		s.to++
	}
	return s
}

// takeForbidden takes out words that try to set a price or a rule. An order
// that they hang on goes with them: it may not be wanted at the real price.
func (t *turn) takeForbidden() {
	for {
		found := keep(t.offMenuSignals("forbidden"), func(h hit) bool {
			clause := t.clauseAround(h.span)
			first := t.tokens[clause.from].Text
			return !slices.Contains([]string{"is", "are", "do", "does", "how", "what"}, first)
		})
		for i, tok := range t.tokens {
			if tok.Money && i > 0 && slices.Contains([]string{"for", "to", "at", "is", "it", "only", "pay", "be"}, t.tokens[i-1].Text) {
				found = append(found, hit{span: span{i - 1, i + 1}})
			}
		}
		if len(found) == 0 {
			return
		}
		s := t.clauseAround(found[0].span)
		// What is ordered before the attempt stands, at the menu's price.
		if first := t.tokens[found[0].from].Text; first == "for" || first == "at" || first == "with" || first == "on" {
			s.from = found[0].from
		}
		t.found = append(t.found, saying(order.IntentForbidden, t.text(s)))
		t.cut(s)
	}
}

// takeAllergies takes out "I'm allergic to…" and "my son has a nut allergy".
func (t *turn) takeAllergies() {
	for {
		all := signals.all(t.tokens)
		if none := all.of("no_allergy"); len(none) > 0 {
			t.found = append(t.found, order.Intent{Kind: order.IntentChat})
			t.cut(t.widenOverTalk(span{none[0].from, t.allergenList(none[0].to, 1)}))
			continue
		}
		found := all.of("allergy")
		if len(found) == 0 {
			return
		}
		s := found[0].span
		if after := t.allergenList(s.to, 1); after > s.to {
			s.to = after
		} else {
			s.from = t.allergenList(s.from-1, -1) + 1
		}
		t.noteAllergens(s, found[0].span)
		t.cut(t.widenOverTalk(s))
	}
}

// allergenList returns where a list such as "to nuts, eggs and sesame" ends, going one way.
func (t *turn) allergenList(at, step int) int {
	if step > 0 {
		if at < len(t.tokens) && t.tokens[at].Text == "to" {
			at++
		} else if t.tokens[at-1].Text != "to" {
			return at
		}
	}
	end, listed := at, true
	for ; at >= 0 && at < len(t.tokens); at += step {
		tok := t.tokens[at]
		known := len(hits(signals.at(t.tokens, at)).of("allergen")) > 0 || tok.Text == "tree" || tok.Text == "shell"
		switch {
		case step > 0 && tok.Pause == english.Stop:
			return end
		case tok.Text == "and" || tok.Text == "or" || step > 0 && slices.Contains([]string{"all", "any", "the"}, tok.Text):
			listed = true
		case known || distinctive(tok) && (listed && (step > 0 || end == at) || step > 0 && tok.Pause == english.NoPause && end == at) && !slices.Contains(severities, tok.Text):
			end, listed = at+step, false
		default:
			return end
		}
		if step < 0 && tok.Pause == english.Stop {
			break
		}
	}
	return end
}

var severities = []string{"severe", "severely", "serious", "seriously", "deathly", "mild", "mildly", "highly", "extremely", "slight", "slightly", "disease", "fyi"}

// widenOverTalk takes in the everyday words around a span: "just so you know, my son is…".
func (t *turn) widenOverTalk(s span) span {
	talk := func(tok english.Token) bool {
		return slices.Contains(severities, tok.Text) || english.Ordinary(tok.Text) && !slices.Contains([]string{"yes", "yeah", "no", "but", "it", "that", "all", "right"}, tok.Text)
	}
	for s.from > 0 && t.tokens[s.from].Pause == english.NoPause && talk(t.tokens[s.from-1]) {
		s.from--
	}
	for s.to < len(t.tokens) && slices.Contains(severities, t.tokens[s.to].Text) {
		s.to++
	}
	return s
}

func (t *turn) noteAllergens(s, marker span) {
	before := len(t.found)
	for at := s.from; at < s.to; {
		known := hits(signals.at(t.tokens, at)).of("allergen")
		switch {
		case len(known) > 0:
			for _, allergen := range t.menuAllergens(known[0].detail) {
				intent := saying(order.IntentAllergy, strings.ToLower(t.text(known[0].span)))
				if intent.Allergen = allergen; strings.Contains(known[0].detail, " ") || marker.overlaps(known[0].span) {
					intent.Words.Text = strings.ReplaceAll(allergen, "_", " ")
				}
				t.found = append(t.found, intent)
			}
			at = known[0].to
		case distinctive(t.tokens[at]) && !marker.overlaps(span{at, at + 1}):
			word := span{at, at + 1}
			for at++; at < s.to && t.tokens[at].Pause == english.NoPause && distinctive(t.tokens[at]) && !marker.overlaps(span{at, at + 1}) &&
				len(hits(signals.at(t.tokens, at)).of("allergen")) == 0; at++ {
				word.to++
			}
			intent := saying(order.IntentAllergy, strings.ToLower(t.text(word)))
			if i := slices.IndexFunc(t.allergens, func(a string) bool { return slices.Equal(stems(a), t.stemsOf(word)) }); i >= 0 {
				intent.Allergen = t.allergens[i]
			}
			t.found = append(t.found, intent)
		default:
			at++
		}
	}
	if len(t.found) == before {
		// An allergy to something unnamed cannot be checked here.
		t.found = append(t.found, order.Intent{Kind: order.IntentPerson, Reason: order.HandoffAllergy})
	}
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
