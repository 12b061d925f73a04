package understand

import (
	"strconv"
	"strings"

	"voiced/internal/english"
)

var (
	streetStops     = wordClass("street_stop")
	weakStreetKinds = wordClass("weak_street")
	buildings       = wordClass("building")
	townLeads       = wordClass("town_lead")
	ordinalEndings  = class{"st", "nd", "rd", "th"}

	// streetKinds are the words that surely end a street's name, written out so that a voice can read them.
	streetKinds = map[string]string{
		"street": "Street", "st": "Street", "avenue": "Avenue", "ave": "Avenue", "av": "Avenue", "road": "Road", "rd": "Road",
		"boulevard": "Boulevard", "blvd": "Boulevard", "drive": "Drive", "dr": "Drive", "lane": "Lane", "ln": "Lane", "ct": "Court",
		"pl": "Place", "parkway": "Parkway", "pkwy": "Parkway", "highway": "Highway", "hwy": "Highway", "route": "Route",
		"cres": "Crescent", "sq": "Square", "cir": "Circle", "ter": "Terrace",
	}
	directions = map[string]string{
		"n": "North", "s": "South", "e": "East", "w": "West", "ne": "Northeast", "nw": "Northwest", "se": "Southeast", "sw": "Southwest",
		"north": "North", "south": "South", "east": "East", "west": "West",
		"northeast": "Northeast", "northwest": "Northwest", "southeast": "Southeast", "southwest": "Southwest",
	}
	unitNames  = map[string]string{"apartment": "apartment", "apt": "apartment", "flat": "flat", "unit": "unit", "suite": "suite", "ste": "suite", "room": "room"}
	floorWords = map[string]string{"floor": "floor", "building": "building", "block": "block", "basement": "basement", "upstairs": "upstairs", "downstairs": "downstairs"}
	ordinals   = map[string]int{
		"first": 1, "second": 2, "third": 3, "fourth": 4, "fifth": 5, "sixth": 6, "seventh": 7, "eighth": 8, "ninth": 9, "tenth": 10,
		"eleventh": 11, "twelfth": 12, "thirteenth": 13, "fourteenth": 14, "fifteenth": 15, "sixteenth": 16, "seventeenth": 17,
		"eighteenth": 18, "nineteenth": 19, "twentieth": 20, "thirtieth": 30, "fortieth": 40, "fiftieth": 50, "sixtieth": 60,
		"seventieth": 70, "eightieth": 80, "ninetieth": 90,
	}
)

// raw is a token as it was written, in lower case: the "N" of "12 N Main" is not "and".
func (t *turn) raw(at int) string {
	if at < 0 || at >= len(t.tokens) {
		return ""
	}
	return strings.ToLower(t.tokens[at].Raw)
}

// ordinalAt reads "42nd" or "forty second".
func (t *turn) ordinalAt(at int) (text string, end int) {
	n, end := ordinals[t.word(at)], at+1
	if tens := t.count(at); tens > 0 && !t.breaksAt(end) {
		unit := ordinals[t.word(end)]
		switch {
		case t.joinedAt(end) && ordinalEndings.has(t.word(end)):
			n, end = tens, end+1
		case tens >= 20 && tens%10 == 0 && unit > 0 && unit < 10 && t.raw(at) > "9" && t.raw(end) > "9":
			n, end = tens+unit, end+1
		}
	}
	if n == 0 {
		return "", at
	}
	ending := "th"
	if n%10 >= 1 && n%10 <= 3 && n%100/10 != 1 {
		ending = ordinalEndings[n%10-1]
	}
	return strconv.Itoa(n) + ending, end
}

// houseNumberAt reads "12", "twelve thirty four", "four oh five" or "221B". It stops at a token for which stop is true.
func (t *turn) houseNumberAt(from int, stop func(at int) bool) (number string, end int) {
	const longest = 7
	for end = from; end < len(t.tokens) && len(number) < longest && (end == from || !stop(end)); end++ {
		tok, n := t.tokens[end], t.count(end)
		singles := n < 10 && t.count(end-1) < 10 && tok.Pause == english.Comma && t.count(end+1) >= 0 // "One, two, three".
		if _, after := t.ordinalAt(end); after > end && (end > from || t.joinedAt(end+1)) || end > from && t.breaksAt(end) && !singles {
			break
		}
		switch {
		case n >= 0 && tok.Raw == "": // The minutes of "12:34".
		case n >= 10 && end > from && t.raw(end) < ":" && len(t.raw(end-1)) > 1 && t.raw(end-1) < ":":
			number += "-" + tok.Raw
		case n >= 0:
			number += strings.ReplaceAll(writtenOrSaid(tok), ":", "")
		case number != "" && (tok.Text == "oh" || tok.Text == "o"):
			number += "0"
		case repeatWords[tok.Text] > 0 && (t.count(end+1) >= 0 && t.count(end+1) < 10 || number != "" && t.word(end+1) == "oh"):
			number += strings.Repeat(strconv.Itoa(max(0, t.count(end+1))), repeatWords[tok.Text]-1)
		case tok.Text == "and" && strings.HasSuffix(number, "00") && t.raw(end-1) > "9" && t.count(end+1) > 0 && t.count(end+1) < 100:
			end++
			number = number[:len(number)-len(t.word(end))] + t.word(end)
		case number == "" && tok.Text == "a" && t.count(end+1) >= 100:
		default:
			return t.withLetter(number, from, end)
		}
	}
	return t.withLetter(number, from, end)
}

// withLetter adds the letter of "221 B Baker Street", but not that of "12 K Street" or "12 N Main".
func (t *turn) withLetter(number string, from, end int) (string, int) {
	if number == "" {
		return "", from
	}
	if end < len(t.tokens) && isLetter(t.tokens[end]) && !t.breaksAt(end) {
		last := t.breaksAt(end + 1)
		apart := directions[t.raw(end)] != "" || streetKinds[t.word(end+1)] != "" || t.raw(end) == "i" || t.tokens[end].Raw == "a" && t.inMenuName(end+1)
		if t.joinedAt(end) || last || !apart {
			return strings.ToUpper(number + t.raw(end)), end + 1
		}
	}
	return strings.ToUpper(number), end
}

// streetName is the name of a street or a building.
type streetName struct {
	words []string
	end   int
	// kind is the token of the word such as "Street", or 0. It is sure if that word means little else.
	kind           int
	sure, building bool
}

// streetAt reads words up to the one that ends a street's name, or as far as a name could go.
func (t *turn) streetAt(from int) streetName {
	const longest = 5
	var all, best streetName
	for at := from; at < len(t.tokens) && len(all.words) < longest && (at == from || !t.breaksAt(at)); at = all.end {
		word, named := t.word(at), len(all.words) > 0
		text, end := t.ordinalAt(at)
		kind := streetKinds[word]
		saint := word == "st" && (!named || len(all.words) == 1 && directions[t.raw(from)] != "" && !t.breaksAt(at+1) && !streetStops.has(t.word(at+1)))
		if best.sure && (kind == "" || word == "st" || word == "dr") {
			break
		}
		switch {
		case text != "":
		case !named && (kind == "Avenue" || kind == "Highway" || kind == "Route") && !t.breaksAt(at+1) && (t.count(at+1) > 0 || isLetter(t.tokens[at+1])):
			return streetName{words: []string{kind, strings.ToUpper(writtenOrLetter(t.tokens[at+1]))}, end: at + 2, kind: at + 1, sure: true}
		case isLetter(t.tokens[at]) && streetKinds[t.word(at+1)] != "" && t.tokens[at].Raw != "a":
			text, end = strings.ToUpper(t.raw(at)), at+1
		case !named && directions[t.raw(at)] != "":
			text, end = directions[t.raw(at)], at+1
		case t.count(at) > 0 && streetKinds[t.word(at+1)] != "" && named:
			text, end = word, at+1
		case t.tokens[at].Raw == "" || word[0] <= '9' || streetStops.has(word) || unitNames[word] != "" || word == "number" || t.contracted(at+min(1, len(t.tokens)-1-at)):
			all.end = len(t.tokens)
			continue
		case kind != "" && !saint:
			text, end = kind, at+1
		case named && (word == "of" || word == "the"):
			text, end = word, at+1
		default:
			text, end = capitalise(t.tokens[at].Raw), at+1
		}
		all.words, all.end = append(all.words, text), end
		switch {
		case named && kind != "" && !saint:
			best = streetName{words: all.words, end: end, kind: at, sure: true}
		case named && (weakStreetKinds.has(word) || buildings.has(word)):
			best = streetName{words: all.words, end: end, kind: at, building: buildings.has(word)}
		case best.kind == 0:
			best = all
		}
	}
	if d := directions[t.raw(best.end)]; d != "" && best.kind > 0 && !t.breaksAt(best.end) && !t.joinedAt(best.end+1) {
		if _, end, _ := t.postcodeAt(best.end); end == best.end && (t.breaksAt(best.end+1) || !distinctive(t.tokens[best.end+1]) || unitNames[t.word(best.end+1)] != "") {
			best.words, best.end = append(best.words[:len(best.words):len(best.words)], d), best.end+1
		}
	}
	return best
}

func writtenOrLetter(tok english.Token) string {
	if tok.Number >= 0 {
		return tok.Text
	}
	return tok.Raw
}
