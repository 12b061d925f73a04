package understand

import (
	"slices"
	"strings"
	"unicode"

	"voiced/internal/english"
	"voiced/order"
	"voiced/retrieval"
)

// longestName is the most words in a name.
const longestName = 3

// takeName takes out the caller's name, with the words that introduce, correct and spell it.
func (t *turn) takeName() {
	at, from, sure := t.nameStart()
	if at < 0 {
		return
	}
	words, end := t.nameWords(at, sure)
	for len(words) > 0 || t.spelledAt(at) > at {
		next := t.afterNameTalk(end)
		if last := t.spelledAt(next); last > next {
			words, end = respell(words, t.tokens[next:last]), last
			continue
		}
		repaired := slices.ContainsFunc(t.tokens[end:next], func(tok english.Token) bool {
			return slices.Contains([]string{"no", "sorry", "mean", "actually", "wait", "last"}, tok.Text)
		})
		more, last := t.nameWords(next, false)
		if !repaired || len(more) == 0 {
			break
		}
		if !slices.ContainsFunc(t.tokens[end:next], func(tok english.Token) bool { return tok.Text == "last" }) {
			words = nil
		}
		words, end = append(words, more...), last
	}
	if len(words) == 0 {
		return
	}
	// "Kris with a K".
	if end+2 < len(t.tokens) && t.tokens[end].Text == "with" && len(t.tokens[end+2].Text) == 1 && t.tokens[end+2].Number < 0 {
		end += 3
	}
	t.found = append(t.found, saying(order.IntentName, strings.Join(words, " ")))
	t.cut(span{from, end})
}

// nameStart finds where a name would begin, and the start of the words that lead up to it.
func (t *turn) nameStart() (at, from int, sure bool) {
	intros := signals.all(t.tokens).of("name")
	for _, h := range intros {
		if h.detail == "strong" {
			return h.to, h.from, true
		}
	}
	for _, h := range intros {
		word := t.tokens[h.from].Text
		if t.asked(order.AskName) || word == "this" || word == "order" || (word == "i" || word == "it" && len(t.Cart) == 0) && !t.Named || t.asked(order.AskConfirm, order.AskChange) && h.to < len(t.tokens) && capitalised(t.tokens[h.to].Raw) {
			if words, _ := t.nameWords(h.to, false); len(words) > 0 {
				return h.to, h.from, false
			}
		}
	}
	if !t.asked(order.AskName) {
		return -1, 0, false
	}
	lead := []string{"oh", "yes", "yeah", "sure", "okay", "well", "just", "for", "put", "use", "hi", "so", "it", "is", "that", "would", "be", "the", "name"}
	for at+1 < len(t.tokens) && slices.Contains(lead, t.tokens[at].Text) {
		at++
	}
	return at, 0, false
}

func capitalised(word string) bool {
	return word != "" && unicode.IsUpper([]rune(word)[0])
}

// nameWords reads a name. Unless it is sure that one comes, the words must not be English or the menu's.
func (t *turn) nameWords(at int, sure bool) (words []string, end int) {
	if t.spelledAt(at) > at {
		return nil, at
	}
	var names []retrieval.Match
	if at < len(t.tokens) {
		names = t.index.Spot(english.Texts(t.tokens[at:min(at+2*longestName, len(t.tokens))]))
	}
	for end = at; end < len(t.tokens) && end < at+longestName; end++ {
		tok := t.tokens[end]
		if end > at && (tok.Pause != english.NoPause || t.spelledAt(end) > end) || tok.Number >= 0 || !unicode.IsLetter([]rune(tok.Raw + " ")[0]) {
			break
		}
		given := len(hits(signals.at(t.tokens, end)).of("given_name")) > 0
		onMenu := slices.ContainsFunc(names, func(m retrieval.Match) bool {
			whole := m.Missing == 0 && m.Misheard == 0
			return m.Start <= end-at && end-at < m.End && (m.End-m.Start > 1 && m.Misheard < 0.1 || whole && !given || !t.asked(order.AskName) && m.Misheard == 0 && !given)
		})
		isEnglish := !distinctive(tok) || len(cues.at(t.tokens, end)) > 0
		alone := end+1 == len(t.tokens) || t.tokens[end+1].Pause != english.NoPause || t.tokens[end+1].Text == "please" || distinctive(t.tokens[end+1])
		initial := end > at && len(tok.Text) == 1 && tok.Text != "i" && tok.Text != "a"
		if (!sure || end > at || len(cues.at(t.tokens, end)) > 0) && (onMenu || isEnglish && (!given || !alone) && !initial) {
			break
		}
		if !sure && !t.asked(order.AskName) && end == at && (strings.HasSuffix(tok.Text, "ing") || strings.HasSuffix(tok.Text, "ed") || at > 1 && t.tokens[at-2].Text != "this") && !capitalised(tok.Raw) {
			break
		}
		words = append(words, capitalise(tok.Raw))
	}
	return words, end
}

func capitalise(word string) string {
	letters := []rune(word)
	if strings.ToUpper(word) == word && len(letters) > 2 {
		letters = []rune(strings.ToLower(word))
	}
	letters[0] = unicode.ToUpper(letters[0])
	return string(letters)
}

// afterNameTalk passes over "that's spelled" and "no, sorry, make it".
func (t *turn) afterNameTalk(at int) int {
	talk := []string{"that", "it", "is", "spelled", "spelt", "spell", "you", "no", "sorry", "mean", "actually", "wait", "make", "put", "under", "last", "name", "my"}
	for at < len(t.tokens) && (slices.Contains(talk, t.tokens[at].Text) || t.tokens[at].Text == "i" && t.spelledAt(at) == at) {
		at++
	}
	return at
}

// spelledAt returns the end of a spelling such as "A double N A", or at if there is none.
func (t *turn) spelledAt(at int) int {
	end, letters := at, 0
	for i := at; i < len(t.tokens); i++ {
		switch {
		case isLetter(t.tokens[i]):
			letters++
			if i+3 < len(t.tokens) && t.tokens[i+1].Text == "as" && t.tokens[i+2].Text == "in" {
				i += 3
			}
			end = i + 1
		case t.tokens[i].Text != "double":
			i = len(t.tokens)
		}
	}
	if letters < 2 || letters == 2 && end < len(t.tokens) && t.tokens[end].Pause == english.NoPause {
		return at
	}
	return end
}

func isLetter(tok english.Token) bool {
	return len(tok.Raw) == 1 && unicode.IsLetter(rune(tok.Raw[0]))
}

// respell puts spelled letters in the place of the word that they spell.
func respell(words []string, tokens []english.Token) []string {
	var letters string
	for i, tok := range tokens {
		if isLetter(tok) {
			letters += strings.ToLower(tok.Raw)
			if i > 0 && tokens[i-1].Text == "double" {
				letters += strings.ToLower(tok.Raw)
			}
		}
	}
	distance := func(word string) float64 {
		return english.Distance(english.Sound(strings.ToLower(word)), english.Sound(letters))
	}
	if len(words) == 0 {
		return []string{capitalise(letters)}
	}
	nearest := slices.MinFunc(words, func(a, b string) int { return int(10 * (distance(a) - distance(b))) })
	if len(words) > 1 && distance(strings.Join(words, "")) < distance(nearest) {
		return words
	}
	words[slices.Index(words, nearest)] = capitalise(letters)
	return words
}
