package english

import (
	"strconv"
	"strings"
	"unicode"
)

// hugeNumber stands for any number too large to mean anything.
const hugeNumber = 999_999_999

var numberWords = map[string]int{
	"zero": 0, "one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "seven": 7, "eight": 8, "nine": 9,
	"ten": 10, "eleven": 11, "twelve": 12, "thirteen": 13, "fourteen": 14, "fifteen": 15, "sixteen": 16,
	"seventeen": 17, "eighteen": 18, "nineteen": 19, "twenty": 20, "thirty": 30, "forty": 40, "fifty": 50,
	"sixty": 60, "seventy": 70, "eighty": 80, "ninety": 90, "hundred": 100, "thousand": 1000, "million": 1_000_000,
	"billion": hugeNumber,
}

// NumberWord returns the value of one word such as "twelve".
func NumberWord(word string) (int, bool) {
	n, ok := numberWords[word]
	return n, ok
}

var (
	ordinalDigits = map[string]string{"1st": "first", "2nd": "second", "3rd": "third", "4th": "fourth", "5th": "fifth"}
	fractions     = map[string]string{"1/2": "half", "1⁄2": "half", "1/4": "quarter", "1⁄4": "quarter"}
)

// number reads digits in any of the ways that a recogniser writes them.
func (s *scanner) number() {
	start := s.at
	if end := start + 3; end <= len(s.text) && !isDigit(s.peek(end)) {
		raw := strings.ToLower(string(s.text[start:end]))
		if word := ordinalDigits[raw] + fractions[raw]; word != "" {
			s.emit(word, raw)
			s.at = end
			return
		}
	}
	digits := s.digits()
	for s.peek(s.at) == ',' && isDigit(s.peek(s.at+1)) && isDigit(s.peek(s.at+2)) && isDigit(s.peek(s.at+3)) && !isDigit(s.peek(s.at+4)) {
		s.at++
		digits += s.digits()
	}
	var decimals, minutes string
	if mark := s.peek(s.at); (mark == '.' || mark == ':') && isDigit(s.peek(s.at+1)) {
		s.at++
		if rest := s.digits(); mark == '.' {
			decimals = strings.TrimRight(rest, "0")
		} else {
			minutes = strings.TrimLeft(rest, "0")
		}
	}
	t := s.emitNumber(digits, string(s.text[start:s.at]))
	t.Money = unicode.Is(unicode.Sc, s.peek(start-1))
	if decimals != "" {
		t.Text, t.Number = t.Text+"."+decimals, -1
	}
	if minutes != "" {
		s.emitNumber(minutes, "")
	}
}

func (s *scanner) digits() string {
	start := s.at
	for isDigit(s.peek(s.at)) {
		s.at++
	}
	return string(s.text[start:s.at])
}

func (s *scanner) emitNumber(digits, raw string) *Token {
	n, err := strconv.Atoi(digits)
	if err != nil || n > hugeNumber {
		n = hugeNumber
	}
	t := s.emit(strconv.Itoa(n), raw)
	t.Number = n
	return t
}

// joinNumbers turns each run of number words that makes one number into one token.
func joinNumbers(tokens []Token) []Token {
	out := tokens[:0]
	for i := 0; i < len(tokens); {
		t := tokens[i]
		if last := len(out) - 1; last >= 0 && out[last].Text == "number" {
			// "Two number twos."
			if single := strings.TrimSuffix(strings.Replace(t.Text, "xes", "x", 1), "s"); numberWords[single] > 0 {
				tokens[i].Text = single
			}
		} else if last >= 0 && out[last].Number >= 0 && t.Text == "s" && (t.Joined || last > 0 && out[last-1].Text == "number") {
			// "Two number 2s", but not "12 S Main Street".
			out[last].Raw += t.Raw
			i++
			continue
		}
		n, used := spokenNumber(tokens[i:])
		if used == 0 {
			out = append(out, t)
			i++
			continue
		}
		for _, more := range tokens[i+1 : i+used] {
			t.Raw += " " + more.Raw
		}
		t.Text, t.Number = strconv.Itoa(n), n
		if i += used; i+1 < len(tokens) && tokens[i].Text == "point" {
			if decimal, ok := numberWords[tokens[i+1].Text]; ok {
				t.Text, t.Number = t.Text+"."+strconv.Itoa(decimal), -1
				i += 2
			}
		}
		out = append(out, t)
	}
	return out
}

func spokenNumber(tokens []Token) (n, used int) {
	total, last := 0, 0
	for i, t := range tokens {
		v, ok := numberWords[t.Text]
		switch {
		case !ok || i > 0 && (t.Pause != NoPause || v == 0):
			return min(total+n, hugeNumber), i
		case i == 0:
			n = v
		case v == 100 && last < 100:
			n = min(n*v, hugeNumber)
		case v > 100 && total == 0:
			total, n = min(n*v, hugeNumber), 0
		case last >= 100 && v < 100, last >= 20 && last < 100 && v < 10:
			n += v
		default:
			return min(total+n, hugeNumber), i
		}
		last = v
	}
	return min(total+n, hugeNumber), len(tokens)
}
