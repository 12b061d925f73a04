// Package linenote says what a note on a line may be. A note is stored in the
// clear, with the food, so it is never a caller's free text: it is a set phrase
// from manners.txt, or a food in one of a few frames ("no …", "… on the side").
// A food is made of words from words.txt and from the menu. No name, number or
// address fits, and so erasing a caller leaves nothing of theirs in a line.
package linenote

import (
	_ "embed"
	"slices"
	"strings"

	"voiced/internal/english"
	"voiced/menu"
	"voiced/order"
)

var (
	//go:embed words.txt
	wordText string
	//go:embed manners.txt
	mannerText string

	classes = readClasses()
	topics  = readTopics()
)

// LongestFood is in words.
const LongestFood = 4

// Class is a set of the kinds of word in words.txt.
type Class uint16

// The classes. Described is a word that only the menu's descriptions or options have.
const (
	Free Class = 1 << iota
	Condiment
	Garnish
	Costly
	Dish
	Described
	kind
	ending
	drink
	savory
	topping

	listed = Free | Condiment | Garnish | Costly | Dish
)

// Is reports whether the sets share a class.
func (c Class) Is(other Class) bool { return c&other != 0 }

func eachLine(text string, visit func(label, rest string)) {
	for line := range strings.Lines(text) {
		if label, rest, found := strings.Cut(strings.TrimSpace(line), ": "); found && line[0] != '#' {
			visit(label, rest)
		}
	}
}

func readClasses() map[string]Class {
	named := map[string]Class{
		"free": Free, "condiment": Condiment, "garnish": Garnish, "costly": Costly, "dish": Dish,
		"kind": kind, "ending": ending, "drink": drink, "savory": savory, "topping": topping,
	}
	all := map[string]Class{}
	eachLine(wordText, func(label, words string) {
		for word := range strings.FieldsSeq(words) {
			all[english.Stem(word)] |= named[label]
		}
	})
	return all
}

func readTopics() map[order.Note]string {
	all := map[order.Note]string{}
	eachLine(mannerText, func(topic, phrases string) {
		for phrase := range strings.SplitSeq(phrases, ", ") {
			all[order.Note(phrase)] = "(" + topic + ")"
		}
	})
	return all
}

// Book is the notes that one menu allows. It is safe for concurrent use.
type Book struct{ described map[string]bool }

// New reads a menu's words.
func New(m *menu.Menu) *Book {
	b := &Book{map[string]bool{}}
	if !m.Notes {
		return b
	}
	add := func(text string) {
		for _, t := range english.Tokenize(text) {
			if t.Number < 0 && len(t.Text) > 2 && !english.Ordinary(t.Text) && !english.Adjective(t.Text) {
				b.described[english.Stem(t.Text)] = true
			}
		}
	}
	for _, item := range m.Items {
		add(item.Description)
	}
	for _, g := range m.Groups {
		for _, o := range g.Options {
			add(o.Name)
		}
	}
	return b
}

func (b *Book) class(word string) Class {
	c := classes[english.Stem(word)]
	if !c.Is(listed|kind) && b.described[english.Stem(word)] {
		c |= Described
	}
	return c
}

// Food returns the class of the food that some words name, or 0 if they name
// none: "onions", "red onions", "garlic sauce". The words are in lower case.
func (b *Book) Food(words []string) Class {
	if len(words) == 0 || len(words) > LongestFood {
		return 0
	}
	last := len(words) - 1
	for i, word := range words[:last] {
		c := b.class(word)
		next := b.class(words[i+1])
		compound := c.Is(listed|Described) && !english.Plural(word) && next.Is(ending) && !(c & next).Is(topping)
		if !c.Is(kind) && !compound {
			return 0
		}
	}
	c := b.class(words[last]) & (listed | Described)
	if c.Is(Free) && (last > 0 && words[0] != "black" && words[0] != "brown" || words[last] == "peppers") { // "Red pepper".
		return Garnish
	}
	return c
}

// frames are what may stand before a food, the longest first.
var frames = []string{"add extra ", "no extra ", "add ", "no ", "light ", "extra ", "with ", "only ", ""}

// Places are what may stand after a food.
var Places = map[order.Part]string{order.Side: " on the side", order.FirstHalf: " on one half", order.SecondHalf: " on the other half"}

func split(n order.Note) (frame string, food []string, side bool) {
	text := string(n)
	for part, place := range Places {
		if rest, found := strings.CutSuffix(string(n), place); found {
			text, side = rest, part == order.Side
		}
	}
	frame = frames[slices.IndexFunc(frames, func(f string) bool { return strings.HasPrefix(text, f) })]
	return frame, strings.Split(text[len(frame):], " "), side
}

// Reads reports whether a text is a note at all.
func (b *Book) Reads(n order.Note) bool {
	frame, food, side := split(n)
	return topics[n] != "" || len(n) <= order.MaxNoteLength && b.Food(food) != 0 && (frame != "" || side)
}

// Allows reports a note that an item can have. One that asks for more food must say so, by "add".
func (b *Book) Allows(item *menu.Item, n order.Note) bool {
	if !b.Reads(n) {
		return false
	}
	switch frame, food, side := split(n); {
	case topics[n] != "":
		return true
	case frame == "extra " || frame == "with ":
		return b.Food(food).Is(Free) || frame == "with " && Has(item.Description, food)
	case frame == "only ", side && !n.Adds() && !n.Refuses():
		return b.costsNothing(item, food)
	}
	return true
}

// costsNothing reports a food that an item is likely to have, so that to put it on the side adds none.
func (b *Book) costsNothing(item *menu.Item, food []string) bool {
	return b.Food(food).Is(Free|Condiment|Garnish) || Has(item.Name+", "+item.Description, food)
}

// Has reports whether a text has each word of a food.
func Has(text string, food []string) bool {
	words := english.Words(text)
	return !slices.ContainsFunc(food, func(f string) bool {
		return !slices.ContainsFunc(words, func(w string) bool { return english.Stem(w) == english.Stem(f) })
	})
}

// Topic is the same for two notes of which a line can have only one: "mild" and "hot", "no onions" and "add onion".
func Topic(n order.Note) string {
	if topic := topics[n]; topic == "(sugar)" { // It takes the place of "no sugar".
		return english.Stem("sugar")
	} else if topic != "" {
		return topic
	}
	_, food, _ := split(n)
	for i, word := range food {
		food[i] = english.Stem(word)
	}
	return strings.Join(food, " ")
}

// IsManner reports a note that names no food.
func IsManner(n order.Note) bool { return topics[n] != "" }

// IsDiet reports a note that only the kitchen can say whether it can meet.
func IsDiet(n order.Note) bool {
	return slices.Contains([]string{"(gluten)", "(dairy)", "(diet)"}, topics[n])
}

// Suits is false for a note that cannot be meant for an item: "no onions" or "mild" for a drink.
func Suits(item *menu.Item, n order.Note) bool {
	name := english.Words(item.Name)
	words := append(english.Words(item.Category), name[max(0, len(name)-2):]...)
	if !slices.ContainsFunc(words, func(w string) bool { return classes[english.Stem(w)].Is(drink) }) ||
		slices.ContainsFunc(name, func(w string) bool { return classes[english.Stem(w)].Is(savory) }) {
		return true
	}
	if topic := topics[n]; topic != "" {
		return slices.Contains([]string{"(warmth)", "(sweetness)", "(sugar)", "(caffeine)", "(milk)"}, topic) || IsDiet(n) || n == "hot" || n == "extra hot"
	}
	_, food, _ := split(n)
	return !classes[english.Stem(food[len(food)-1])].Is(savory)
}
