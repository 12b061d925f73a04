// Package english knows the language and nothing of menus: it splits speech
// into tokens, reads numbers, and says how words are inflected and how they sound.
package english

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// Token is a word or a number.
type Token struct {
	// Text is in lower case with no accents or apostrophes. A number is in digits.
	Text string
	// Raw is the word as it was written.
	Raw string
	// Number is the value of a whole number, and -1 for any other token.
	Number int
	// Money marks a number that was written with a currency sign.
	Money bool
	// Pause is the punctuation before the token.
	Pause Pause
	// Dashed is true if that punctuation is a dash.
	Dashed bool
	// Asked marks the tokens of a sentence that ends in a question mark.
	Asked bool
	// Joined is true if the token touches the one before, as the "B" of "4B" does.
	Joined bool
}

// Pause is how strong a break is.
type Pause uint8

// The pauses.
const (
	NoPause Pause = iota
	Comma
	Stop
)

// Tokenize splits text into words and numbers. It spells contractions out,
// joins number words ("twenty one") and drops the stumps of stutters.
func Tokenize(text string) []Token {
	s := scanner{text: []rune(norm.NFKC.String(trademarks.Replace(text)))}
	for s.at < len(s.text) {
		before := s.peek(s.at - 1)
		s.joined = isDigit(before) || unicode.IsLetter(before)
		switch r := s.text[s.at]; {
		case isDigit(r):
			s.number()
		case unicode.IsLetter(r):
			s.word()
		default:
			s.mark(r)
			s.at++
		}
	}
	return joinNumbers(rewrite(s.tokens))
}

// trademarks would become letters when the text is normalised.
var trademarks = strings.NewReplacer("™", "", "℠", "")

// Words returns the Text of each token of text.
func Words(text string) []string { return Texts(Tokenize(text)) }

// Texts returns the Text of each token.
func Texts(tokens []Token) []string {
	texts := make([]string, len(tokens))
	for i, t := range tokens {
		texts[i] = t.Text
	}
	return texts
}

type scanner struct {
	dashed bool
	joined bool
	text   []rune
	at     int
	tokens []Token
	pause  Pause
	// sentence is the first token of the sentence being read.
	sentence int
}

func (s *scanner) peek(i int) rune {
	if i < 0 || i >= len(s.text) {
		return ' '
	}
	return s.text[i]
}

func (s *scanner) emit(text, raw string) *Token {
	s.tokens = append(s.tokens, Token{Text: text, Raw: raw, Number: -1, Pause: s.pause, Dashed: s.dashed && s.pause == Comma, Joined: s.joined})
	s.pause, s.dashed, s.joined = NoPause, false, false
	return &s.tokens[len(s.tokens)-1]
}

var signs = map[rune]string{'&': "and", '+': "and", '%': "percent", '#': "number", '@': "at"}

func (s *scanner) mark(r rune) {
	switch {
	case signs[r] != "":
		s.emit(signs[r], string(r))
	case r == '"' && isDigit(s.peek(s.at-1)):
		s.emit("inch", `"`)
	case r == '.' && (s.peek(s.at+1) == '.' || s.peek(s.at-1) == '.'):
		s.pause = max(s.pause, Comma)
	case r == '.' && s.afterAbbreviation():
	case strings.ContainsRune(".!?;\n", r):
		for i := s.sentence; i < len(s.tokens); i++ {
			s.tokens[i].Asked = r == '?'
		}
		s.pause, s.sentence = Stop, len(s.tokens)
	case strings.ContainsRune(",:()[]—–", r), r == '-' && s.peek(s.at+1) == ' ':
		s.pause, s.dashed = max(s.pause, Comma), strings.ContainsRune("—–-", r)
	}
}

func (s *scanner) afterAbbreviation() bool {
	if len(s.tokens) == 0 {
		return false
	}
	last := s.tokens[len(s.tokens)-1]
	return abbreviations[last.Text] || len(last.Text) == 1 && last.Number < 0
}

func isDigit(r rune) bool      { return '0' <= r && r <= '9' }
func isApostrophe(r rune) bool { return r == '\'' || r == '’' || r == '`' }

func (s *scanner) wordEnd(i int) int {
	for unicode.IsLetter(s.peek(i)) || unicode.IsMark(s.peek(i)) || isApostrophe(s.peek(i)) && unicode.IsLetter(s.peek(i+1)) {
		i++
	}
	return i
}

func (s *scanner) word() {
	end := s.wordEnd(s.at)
	raw := string(s.text[s.at:end])
	s.at = end
	text := fold(raw)
	if s.peek(end) == '-' && s.stutters(text, end) {
		s.at++
		return
	}
	spelled, ok := contractions[text]
	if !ok {
		spelled = s.unclitic(text)
	}
	for part := range strings.FieldsSeq(spelled) {
		s.emit(strings.ReplaceAll(part, "'", ""), raw)
	}
}

// stutters reports a stump that the next whole word begins with: "lar- large", "t-t-two".
func (s *scanner) stutters(stump string, at int) bool {
	const mostStumps = 5
	for range mostStumps {
		spaced := s.peek(at+1) == ' '
		if at++; spaced {
			at++
		}
		end := s.wordEnd(at)
		next := fold(string(s.text[min(at, len(s.text)):min(end, len(s.text))]))
		if next != stump || s.peek(end) != '-' {
			begins := len(next) > len(stump) && strings.HasPrefix(next, stump)
			return begins && (spaced || len(stump) <= 2) || spaced && len(stump) <= 3 && !Ordinary(stump) && numberWords[stump] == 0
		}
		at = end
	}
	return false
}

var clitics = [][2]string{{"n't", " not"}, {"'ll", " will"}, {"'d", " would"}, {"'re", " are"}, {"'ve", " have"}}

func (s *scanner) unclitic(text string) string {
	for _, c := range clitics {
		if host, ok := strings.CutSuffix(text, c[0]); ok {
			return host + c[1]
		}
	}
	if host, ok := strings.CutSuffix(text, "'s"); ok && s.peek(s.at) == ' ' {
		switch strings.ToLower(string(s.text[min(s.at+1, len(s.text)):min(s.wordEnd(s.at+1), len(s.text))])) {
		case "a", "an", "the", "for", "not", "going", "gonna", "fine", "good", "allergic", "got", "supposed", "having":
			return host + " is"
		}
	}
	return text
}

var letters = strings.NewReplacer("’", "'", "`", "'", "ø", "o", "æ", "ae", "œ", "oe", "ß", "ss", "đ", "d", "ł", "l", "ı", "i")

// fold puts a word in lower case and strips its accents.
func fold(word string) string {
	word = strings.ToLower(word)
	if !strings.ContainsFunc(word, func(r rune) bool { return r > unicode.MaxASCII || r == '`' }) {
		return word
	}
	return letters.Replace(strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) {
			return -1
		}
		return r
	}, norm.NFD.String(word)))
}

// rewrite joins the sounds that are written as two words, such as "uh huh".
func rewrite(tokens []Token) []Token {
	out := tokens[:0]
	for i := 0; i < len(tokens); i++ {
		t := tokens[i]
		if i+1 < len(tokens) && tokens[i+1].Pause == NoPause {
			if joined, ok := compounds[t.Text+" "+tokens[i+1].Text]; ok {
				t.Text, t.Raw = joined, t.Raw+" "+tokens[i+1].Raw
				i++
			}
		}
		out = append(out, t)
	}
	return out
}
