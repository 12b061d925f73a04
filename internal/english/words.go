package english

import (
	"embed"
	"strings"
)

//go:embed data/*.txt
var data embed.FS

var (
	ordinary      = wordSet("ordinary")
	adjectives    = wordSet("adjectives")
	foodLike      = wordSet("foodlike")
	fillers       = wordSet("fillers")
	abbreviations = wordSet("abbreviations")
	contractions  = wordMap("contractions")
	compounds     = wordMap("compounds")
	variants      = wordMap("variants")
	synonyms      = readSynonyms()
)

func lines(name string) []string {
	text, err := data.ReadFile("data/" + name + ".txt")
	if err != nil {
		panic(err)
	}
	var all []string
	for line := range strings.Lines(string(text)) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			all = append(all, line)
		}
	}
	return all
}

func wordSet(name string) map[string]bool {
	set := map[string]bool{}
	for _, line := range lines(name) {
		for word := range strings.FieldsSeq(line) {
			set[word] = true
		}
	}
	return set
}

// wordMap reads lines of the form "meaning = form, form".
func wordMap(name string) map[string]string {
	meanings := map[string]string{}
	for _, line := range lines(name) {
		meaning, forms, _ := strings.Cut(line, " = ")
		for form := range strings.SplitSeq(forms, ", ") {
			meanings[form] = meaning
		}
	}
	return meanings
}

func readSynonyms() map[string][]string {
	all := map[string][]string{}
	for _, line := range lines("synonyms") {
		written, said, _ := strings.Cut(line, " = ")
		all[written] = strings.Split(said, ", ")
	}
	return all
}

// Synonyms returns what people say for some words of a name: "coke" for "coca cola".
func Synonyms(words string) []string { return synonyms[words] }

// Ordinary reports an everyday word that by itself names nothing to eat or drink.
func Ordinary(word string) bool {
	if ordinary[word] {
		return true
	}
	if foodLike[word] {
		return false
	}
	for _, ending := range []string{"s", "ing", "ed", "ly"} {
		if base, ok := strings.CutSuffix(word, ending); ok && (len(base) > 3 && ordinary[base] || len(base) > 2 && ending != "s" && ordinary[base+"e"]) {
			return true
		}
	}
	return false
}

// Filler reports a sound of hesitation, such as "um".
func Filler(word string) bool { return fillers[word] }

// Stem is the same for a word's singular and plural, its spellings and its
// short forms. It need not be a word.
func Stem(word string) string {
	if v, ok := variants[word]; ok {
		word = v
	} else if v, ok := variants[strings.TrimSuffix(word, "s")]; ok {
		word = v
	}
	if Plural(word) {
		word = word[:len(word)-1]
	}
	switch n := len(word); {
	case n > 2 && word[n-1] == 'y':
		return word[:n-1] + "i"
	case n > 3 && hasAnySuffix(word, "ie", "oe", "che", "she", "sse", "xe"):
		return word[:n-1]
	}
	return word
}

// Plural reports a word that looks like a plural.
func Plural(word string) bool {
	return len(word) > 2 && word[len(word)-1] == 's' && !hasAnySuffix(word, "ss", "mus", "ous", "gus", "pus") && !notPlural[word]
}

var notPlural = map[string]bool{"yes": true, "has": true, "was": true, "his": true, "this": true, "does": true, "plus": true, "its": true}

func hasAnySuffix(word string, suffixes ...string) bool {
	for _, s := range suffixes {
		if strings.HasSuffix(word, s) {
			return true
		}
	}
	return false
}

// Adjective reports a word that says what food is like, and is no food itself.
func Adjective(word string) bool {
	return adjectives[word] || len(word) > 4 && strings.HasSuffix(word, "ed")
}
