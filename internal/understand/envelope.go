package understand

import (
	"cmp"
	"slices"
	"strings"

	"voiced/order"
)

// envelope is a street address in its parts.
type envelope struct{ building, number, street, unit, floor, town string }

// String writes it as "Rose House, 12 Elm Street, flat 4B, 2nd floor, Leeds".
func (e envelope) String() string {
	parts := []string{e.building, strings.TrimSpace(e.number + " " + e.street), e.unit, e.floor, e.town}
	return strings.Join(slices.DeleteFunc(parts, func(p string) bool { return p == "" }), ", ")
}

// readEnvelope undoes String.
func readEnvelope(text string) (e envelope) {
	for part := range strings.SplitSeq(text, ", ") {
		first, rest, _ := strings.Cut(part, " ")
		switch {
		case part == "":
		case floorWords[first] != "" || strings.HasSuffix(part, " floor"):
			e.floor = part
		case unitNames[first] != "":
			e.unit = part
		case e.street != "" || e.number != "":
			e.town = strings.TrimPrefix(e.town+", "+part, ", ")
		case part[0] <= '9' && !writtenOrdinal(first):
			e.number, e.street = first, rest
		case e.building == "" && buildings.has(strings.ToLower(lastOf(strings.Fields(part)))):
			e.building = part
		default:
			e.street = part
		}
	}
	return e
}

func writtenOrdinal(word string) bool {
	return len(word) > 2 && ordinalEndings.has(word[len(word)-2:])
}

// with adds to an address or corrects it. One that differs in both number and street replaces it.
func (e envelope) with(said envelope) envelope {
	if kind := kindAt(strings.Fields(e.street)); said.street != "" && kind > 0 && kindAt(strings.Fields(said.street)) < 0 {
		// "No, 14 Elm" is still Elm Street.
		if old := strings.Fields(e.street); said.number == "" || said.street == strings.Join(old[:kind], " ") {
			said.street += " " + strings.Join(old[kind:], " ")
		}
	}
	differs := func(a, b string) bool { return a != "" && b != "" && a != b }
	if differs(e.number, said.number) && differs(e.street, said.street) {
		return said
	}
	return envelope{
		cmp.Or(said.building, e.building), cmp.Or(said.number, e.number), cmp.Or(said.street, e.street),
		cmp.Or(said.unit, e.unit), cmp.Or(said.floor, e.floor), cmp.Or(said.town, e.town),
	}
}

// kindAt finds the word such as "Street" in a street's name, or gives -1.
func kindAt(words []string) int {
	for i := len(words) - 1; i > 0; i-- {
		if word := strings.ToLower(words[i]); streetKinds[word] != "" || weakStreetKinds.has(word) {
			return i
		}
	}
	return -1
}

func (e envelope) lacks() order.AddressPart {
	switch {
	case e.street == "":
		return order.AddressStreet
	case e.number == "" && e.building == "":
		return order.AddressNumber
	}
	return ""
}
