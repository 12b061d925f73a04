package phrase

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// List joins words as in "a, b and c", with "and" or "or".
func List(words []string, conjunction string) string {
	if len(words) < 2 {
		return strings.Join(words, "")
	}
	last := len(words) - 1
	return strings.Join(words[:last], ", ") + " " + conjunction + " " + words[last]
}

// Sentence starts text with a capital, and ends it with a full stop if it has no ending.
func Sentence(text string) string {
	if text = strings.TrimSpace(text); text == "" {
		return ""
	}
	first, size := utf8.DecodeRuneInString(text)
	text = string(unicode.ToUpper(first)) + text[size:]
	if !strings.ContainsAny(text[len(text)-1:], ".?!,:") {
		text += "."
	}
	return text
}

func wordsOf(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// hasWord reports whether text has any word of a space-separated list.
func hasWord(text, list string) bool {
	wanted := strings.Fields(list)
	return slices.ContainsFunc(wordsOf(text), func(w string) bool { return slices.Contains(wanted, w) })
}

const massNouns = "bacon beef bread broccoli calamari cheese chicken chili coleslaw corn fish guacamole lamb pasta pork rice salmon shrimp slaw spaghetti spinach sushi toast tofu"

// countable reports whether a name takes a number and a plural "s". One that
// does not ("fries", "mac and cheese") is counted in orders.
func countable(name string) bool {
	words := wordsOf(name)
	if len(words) == 0 {
		return false
	}
	last := words[len(words)-1]
	end, _ := utf8.DecodeLastRuneInString(name)
	plural := strings.HasSuffix(last, "s") && !strings.HasSuffix(last, "ss")
	return unicode.IsLetter(end) && !plural && !hasWord(last, massNouns) && !hasWord(name, "with in on")
}

func plural(name string) string {
	if head, tail, found := strings.Cut(name, " of "); found {
		return plural(head) + " of " + tail
	}
	lower := strings.ToLower(name)
	switch {
	case slices.ContainsFunc([]string{"s", "x", "ch", "sh", "tato", "mato"}, func(end string) bool { return strings.HasSuffix(lower, end) }):
		return name + "es"
	case len(lower) > 1 && strings.HasSuffix(lower, "y") && !strings.ContainsAny(lower[len(lower)-2:], "aeiou"):
		return name[:len(name)-1] + "ies"
	}
	return name + "s"
}

// quoted shortens a caller's words for saying back, and keeps only letters and
// digits, so that they cannot carry markup to the voice.
func quoted(text string) string {
	words := strings.FieldsFunc(text, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r) && r != '\'' && r != '-'
	})
	return strings.Join(words[:min(len(words), 8)], " ")
}
