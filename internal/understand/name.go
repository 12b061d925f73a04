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
		repaired := some(t.tokens[end:next], func(tok english.Token) bool {
			return repairs.has(tok.Text) || tok.Text == "last"
		})
		more, last := t.nameWords(next, false)
		if !repaired || len(more) == 0 {
			break
		}
		if !some(t.tokens[end:next], func(tok english.Token) bool { return tok.Text == "last" }) {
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
		if words, _ := t.nameWords(h.to, false); len(words) > 0 && t.introduces(h) {
			return h.to, h.from, false
		}
	}
	if !t.asked(order.AskName) {
		at, from = t.closingName()
		return at, from, false
	}
	for at+1 < len(t.tokens) && nameLeads.has(t.word(at)) {
		at++
	}
	return at, 0, false
}

// closingName finds the name that ends "that's all, Dana" or "pickup, it's for Dana", and the words that lead up to it.
func (t *turn) closingName() (at, from int) {
	end := len(t.tokens)
	for t.word(end-1) == "please" || t.word(end-1) == "thanks" {
		end--
	}
	for at = end; at > max(0, end-2) && distinctive(t.tokens[at-1]); {
		at--
	}
	if t.Named || at == end || len(t.Cart) == 0 {
		return -1, 0
	}
	for from = at; slices.Contains([]string{"it", "is", "for"}, t.word(from-1)) && (from == at || !t.breaksAt(from)) && t.word(from) != "it"; {
		if from == at && t.breaksAt(at) {
			break
		}
		from--
	}
	led, before := t.word(from) == "it" || t.word(from) == "for", t.tokens[:from]
	if !led && (!capitalised(t.tokens[at].Raw) || !t.breaksAt(at) && from > 0) { // An ordinary turn is searched no further.
		return -1, 0
	}
	done := some(cues.all(before), func(h hit) bool { return cue(h.kind) == cueDone && h.to == from })
	town := !led && some(t.found, func(i order.Intent) bool { return i.Kind == order.IntentDelivery || i.Kind == order.IntentAddress })
	handed := t.asked(order.AskHandover) && len(t.found) > 0 && !town || t.asked(order.AskAddressRight) && t.word(at-1) == "for"
	proper := capitalised(t.tokens[at].Raw) && t.tokens[at].Pause != english.Stop
	switch word := t.word(at); {
	case !done && (!handed || some(before, distinctive)):
	case !proper && (!led || english.Adjective(word) || strings.HasSuffix(word, "ing") || strings.HasSuffix(word, "ed")):
	case some(t.index.Spot(english.Texts(t.tokens[at:end])), func(m retrieval.Match) bool { return m.Misheard < 0.1 }):
	default:
		return at, from
	}
	return -1, 0
}

// introduces decides whether "this is", "I'm" or "it's" comes before a name, given a word that could be one.
func (t *turn) introduces(h hit) bool {
	first, next := t.word(h.from), t.tokens[h.to]
	switch {
	case t.asked(order.AskName):
		return true
	case h.detail == "asked":
		return false
	case first == "this" || first == "order":
		return capitalised(next.Raw) || !strings.HasSuffix(next.Text, "ing") && !strings.HasSuffix(next.Text, "ed")
	case !capitalised(next.Raw): // "I'm famished."
		return false
	}
	return t.asked(order.AskConfirm, order.AskChange) || !t.Named && (first == "i" || len(t.Cart) == 0 || t.closesBefore(h.from))
}

// closesBefore reports a "that's all" before a token, after which the name is what comes next.
func (t *turn) closesBefore(at int) bool {
	return some(cues.all(t.tokens[:at]), func(h hit) bool { return cue(h.kind) == cueDone })
}

func capitalised(word string) bool {
	return word != "" && unicode.IsUpper([]rune(word)[0])
}

// nameWords reads a name. Unless it is sure that one comes, the words must not be English or the menu's.
func (t *turn) nameWords(at int, sure bool) (words []string, end int) {
	for end = at; end < min(len(t.tokens), at+longestName); end++ {
		tok, first := t.tokens[end], end == at
		if tok.Number >= 0 || !unicode.IsLetter([]rune(tok.Raw + " ")[0]) || t.spelledAt(end) > end || !first && t.breaksAt(end) {
			break
		}
		taken := sure && first && len(cues.at(t.tokens, end)) == 0
		initial := !first && isLetter(tok) && tok.Text != "i" && tok.Text != "a"
		if !taken && !initial && !t.mayBeName(end) {
			break
		}
		words = append(words, capitalise(tok.Raw))
	}
	return words, end
}

// mayBeName reports a word that is neither English nor the menu's, or is a given name too.
func (t *turn) mayBeName(at int) bool {
	_, given := t.signalAt(at, "given_name")
	onMenu := some(t.index.Spot(english.Texts(t.tokens[at:min(at+longestName, len(t.tokens))])), func(m retrieval.Match) bool {
		if m.Start > 0 || m.End > 1 {
			return m.Start == 0 && m.Misheard < 0.1
		}
		return !given && m.Misheard == 0 && (m.Missing == 0 || !t.asked(order.AskName))
	})
	isEnglish := !distinctive(t.tokens[at]) || len(cues.at(t.tokens, at)) > 0
	alone := t.breaksAt(at+1) || t.word(at+1) == "please" || distinctive(t.tokens[at+1])
	return !onMenu && (!isEnglish || given && alone)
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
	for at < len(t.tokens) && (nameTalk.has(t.tokens[at].Text) || t.tokens[at].Text == "i" && t.spelledAt(at) == at) {
		if t.word(at) == "no" && !t.breaksAt(at+1) && isLetter(t.tokens[at+1]) && t.breaksAt(at+2) { // "Jon, no H."
			at++
		}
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
