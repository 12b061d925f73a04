package understand

import (
	"cmp"
	"strings"

	"voiced/internal/english"
	"voiced/order"
	"voiced/retrieval"
)

var addressLinks = wordClass("address_link")

// doorstep reads where a delivery goes, part by part, with the caller's corrections.
type doorstep struct {
	*handover
	// known is the address so far, and said what this turn has added.
	known, said envelope
	postcode    string
	// expected is true if an address was asked for or announced, and coded if a postcode was.
	expected, coded bool
	// repairing is true after "no" or "sorry", when a lone number replaces the part that was said last.
	repairing bool
	last      *string
	// ending is how finished the last part sounds.
	ending Completeness
}

// takeAddress takes out an address, a postcode, or a correction to either.
func (h *handover) takeAddress() {
	asked := h.asked(order.AskAddress, order.AskAddressRight, order.AskPostcode)
	// Pickup may be on offer for a postcode that was misheard.
	asked = asked || h.asked(order.AskPickup) && some(h.tokens, func(tok english.Token) bool { return tok.Number >= 0 })
	if !asked && !some(h.phrases, func(p hit) bool { return p.kind == "address" || p.kind == "postcode" }) && !some(h.tokens, marksAddress) {
		return
	}
	known := readEnvelope(h.Address)
	if p, ok := h.phrases.first("numberless"); ok && asked && known.street != "" && (p.detail != "asked" || h.asked(order.AskAddress)) {
		h.take(span{h.clauseStart(p.from), p.to}, saying(order.IntentAddress, h.Address))
		return
	}
	for from := range h.tokens {
		intro, introduced := h.phraseAt(from, "address")
		_, coded := h.phraseAt(from, "postcode")
		if h.isTaken(from) || !introduced && !coded && (!asked || !h.opens(from)) && !h.mayBeginAddress(from) || !h.meant(from) {
			continue
		}
		d := doorstep{handover: h, known: known, coded: h.asked(order.AskPostcode) || asked && h.asked(order.AskPickup)}
		d.expected = asked && h.opens(from) || introduced && (intro.detail == "" || asked)
		d.repairing = h.asked(order.AskAddressRight) || asked && h.word(from-1) == "no"
		if introduced && intro.detail == "number" && h.Delivering && !h.inMenuName(intro.to) { // Or it would be a quantity.
			d.expected, d.repairing, d.coded = true, true, false
		}
		end := d.read(max(from, intro.to))
		if d.said != (envelope{}) || d.postcode != "" {
			if before := h.word(from - 1); !introduced && (before == "to" || before == "at" || before == "for") {
				from--
			}
			for clauseLeads.has(h.word(from)) && from < end-1 { // A yes stays, for the question that it answers.
				from++
			}
			d.conclude(span{from, end})
			return
		}
		if d.ending == Unfinished || introduced && intro.to == len(h.tokens) {
			h.endsAs(Unfinished)
		}
	}
}

func marksAddress(tok english.Token) bool {
	return streetKinds[tok.Text] != "" || unitNames[tok.Text] != "" || tok.Text != "" && capitalised(tok.Raw) && weakStreetKinds.has(tok.Text)
}

// mayBeginAddress is for an address that was not asked for or announced.
func (h *handover) mayBeginAddress(at int) bool {
	return (h.count(at) >= 0 && h.count(at-1) < 0 || unitNames[h.word(at)] != "") && (h.ledUpTo(at) || h.word(at-1) == "to" || h.word(at-1) == "at" || h.delivers())
}

func (h *handover) delivers() bool {
	return h.Address != "" || h.Delivering || h.asked(order.AskHandover) || some(h.phrases, func(p hit) bool { return p.kind == "delivery" })
}

func (d *doorstep) conclude(s span) {
	d.take(s)
	if d.said != (envelope{}) {
		whole := d.known.with(d.said)
		intent := saying(order.IntentAddress, whole.String())
		// A street that is given twice with no number has none.
		if intent.Lacks = whole.lacks(); intent.Lacks == order.AddressNumber && whole == d.known {
			intent.Lacks = ""
		}
		if d.found = append(d.found, intent); intent.Lacks == order.AddressStreet {
			d.ending = Unfinished
		}
	}
	if d.postcode != "" {
		d.found = append(d.found, saying(order.IntentPostcode, d.postcode))
	}
	if s.to == len(d.tokens) {
		d.endsAs(d.ending)
	}
}

// read takes parts for as long as they come, and returns the end of the last.
func (d *doorstep) read(at int) (end int) {
	for end = at; at < len(d.tokens) && !d.isTaken(at); {
		word := d.word(at)
		if p, ok := d.phraseAt(at, "postcode"); ok {
			if at, d.coded = p.to, true; at == len(d.tokens) || at == len(d.tokens)-1 && d.word(at) == "is" {
				d.ending = Unfinished
				return len(d.tokens)
			}
			continue
		}
		if word == "not" { // "Fourteen, not forty."
			denied := *d
			denied.repairing, denied.expected = true, true
			to := denied.part(at + 1)
			if to == at+1 {
				break
			}
			at, end, d.repairing = to, to, true
			continue
		}
		if to := d.part(at); to > at {
			at, end, d.repairing, d.expected = to, to, false, true
			continue
		}
		if !addressLinks.has(word) || !d.expected && !d.coded {
			break
		}
		d.repairing = d.repairing || repairs.has(word) || word == "meant"
		at++
	}
	return end
}

// part reads one part of an address, and returns its end.
func (d *doorstep) part(at int) int {
	if at >= len(d.tokens) {
		return at
	}
	for _, read := range []func(int) int{d.unitPart, d.namedStreetPart, d.postcodePart, d.kindPart, d.spellingPart, d.townPart, d.plainStreetPart, d.numberPart} {
		if end := read(at); end > at {
			return end
		}
	}
	return at
}

func (d *doorstep) set(part *string, text string, ending Completeness) {
	*part, d.last, d.ending = text, part, ending
}

func never(int) bool { return false }

// numberAndStreet reads a street, with the number before it if there is one.
func (d *doorstep) numberAndStreet(at int) (number string, from int, name streetName) {
	number, from = d.houseNumberAt(at, never)
	if number != "" && d.word(from) == "on" {
		from++
	}
	if number == "" && d.word(from) == "the" || from < len(d.tokens) && number != "" && d.tokens[from].Pause == english.Stop && !d.expected {
		return "", at, streetName{}
	}
	return number, from, d.streetAt(from)
}

// namedStreetPart reads a street that ends in "Street" or the like, or the name of a building.
func (d *doorstep) namedStreetPart(at int) int {
	number, from, name := d.numberAndStreet(at)
	if name.kind == 0 || d.inMenuName(name.kind) {
		return at
	}
	proper := capitalised(d.tokens[name.kind].Raw) || some(d.tokens[from:name.kind], distinctive)
	kind := streetKinds[d.word(name.kind)]
	code, _, _ := d.postcodeAt(name.end)
	switch {
	case !name.sure && !proper && (number == "" || !d.asked(order.AskAddress)):
		return at
	case d.said.street != "" && !d.repairing && number == "" && !name.sure && !name.building: // A town, such as Oak Park.
		return at
	case d.expected:
	case number == "", code == "" && !d.ends(name.end) && !marksAddress(d.tokens[name.end]) && !d.delivers() && !timeLinks.has(d.word(name.end)):
		return at
	case !d.delivers() && d.word(at-1) != "to" && d.word(at-1) != "at" && kind != "Street" && kind != "Avenue": // "Two rocky road".
		return at
	}
	text := strings.Join(name.words, " ")
	if name.building {
		d.set(&d.said.building, strings.TrimSpace(text), Open)
		if number != "" {
			d.said.unit = "flat " + number
		}
		return name.end
	}
	d.setStreet(number, text, Open)
	return name.end
}

func (d *doorstep) setStreet(number, street string, ending Completeness) {
	d.said.number = cmp.Or(number, d.said.number)
	if d.said.street != "" {
		street = envelope{street: d.said.street}.with(envelope{street: street}).street
	}
	d.said.street, d.last, d.ending = street, &d.said.number, ending
}

// plainStreetPart reads a street such as "350 Broadway", which must not be an order.
func (d *doorstep) plainStreetPart(at int) int {
	number, from, name := d.numberAndStreet(at)
	if !d.expected || len(name.words) == 0 || name.kind > 0 || d.said.street != "" && !d.repairing {
		return at
	}
	words := d.tokens[from:name.end]
	begun := number != "" && name.end == len(d.tokens) && (directions[d.raw(from)] != "" || name.words[0][0] <= '9')
	proper := some(words, distinctive) && (!english.Plural(lastOf(words).Text) || capitalised(lastOf(words).Raw)) ||
		number != "" && capitalised(words[0].Raw) && !d.breaksAt(from)
	cued := len(cues.at(d.tokens, from)) > 0 || some(d.phrases, func(p hit) bool { return p.overlaps(span{from, name.end}) })
	corrects := d.repairing && (d.word(name.end) == "not" || at > 0)
	if !begun && (!proper || cued || len(d.menuNames(span{from, name.end})) > 0 || number == "" && !corrects && !d.asked(order.AskAddress)) {
		if number != "" && name.end == len(d.tokens) && !cued && len(d.menuNames(span{from, name.end})) == 0 {
			d.ending = Unfinished
		}
		return at
	}
	d.setStreet(number, strings.Join(name.words, " "), Unfinished)
	return name.end
}

// kindPart reads the "Avenue" of "Elm Street, sorry, Avenue", and the "Street" that follows a pause.
func (d *doorstep) kindPart(at int) int {
	kind, words := streetKinds[d.word(at)], strings.Fields(cmp.Or(d.said.street, d.known.street))
	if kind == "" && weakStreetKinds.has(d.word(at)) && capitalised(d.tokens[at].Raw) && at > 0 {
		kind = capitalise(d.word(at))
	}
	if kind == "" || len(words) == 0 || !d.expected || !d.ends(at+1) || d.word(at-1) == "the" || d.word(at+1) == "is" {
		return at
	}
	if i := kindAt(words); i < 0 {
		words = append(words, kind)
	} else if d.repairing || d.said.street == "" {
		words[i] = kind
	} else {
		return at
	}
	d.said.street, d.ending = strings.Join(words, " "), Open
	return at + 1
}

// spellingPart reads "E L M", which replaces the word of the street that it sounds like.
func (d *doorstep) spellingPart(at int) int {
	end, words := d.spelledAt(at), strings.Fields(cmp.Or(d.said.street, d.known.street))
	if end-at < 3 || len(words) == 0 || !d.expected || d.count(end) >= 0 || d.coded {
		return at
	}
	name := len(words)
	if kind := kindAt(words); kind > 0 {
		name = kind
	}
	respell(words[:name], d.tokens[at:end])
	d.said.street, d.ending = strings.Join(words, " "), Open
	return end
}

// unitPart reads "apartment 4B", "#12" or "second floor".
func (d *doorstep) unitPart(at int) int {
	word, next := d.word(at), at+1
	hasStreet := d.said.street != "" || d.known.street != "" || d.Delivering
	if level, end := d.ordinalAt(at); d.expected && (level != "" || word == "ground" || word == "top") && d.word(max(end, next)) == "floor" {
		d.set(&d.said.floor, cmp.Or(level, word)+" floor", Open)
		if end = max(end, next) + 1; unitNames[d.word(end)] != "" && d.count(end+1) < 0 {
			end++
		}
		return end
	}
	part, name := &d.said.unit, unitNames[word]
	switch {
	case floorWords[word] != "" && d.expected:
		if part, name = &d.said.floor, word; word != "floor" && word != "building" && word != "block" {
			d.set(part, word, Open)
			return next
		}
	case word == "number" && d.said.street != "" && d.said.number != "" && !d.repairing && d.word(at-1) != "a":
		name = "unit"
	case name == "":
		return at
	}
	for d.word(next) == "number" || d.word(next) == "is" {
		next++
	}
	if next == len(d.tokens) && d.expected {
		d.ending = Unfinished
		return next
	}
	label, end := d.unitLabelAt(next)
	if label == "" || !d.expected && !hasStreet && d.streetAfter(end) == 0 || word == "number" && !d.ends(end) {
		return at
	}
	d.set(part, name+" "+label, Open)
	return end
}

// streetAfter is the token that ends the name of a street, if one comes next with its number.
func (d *doorstep) streetAfter(at int) int {
	if number, _, name := d.numberAndStreet(at); number != "" {
		return name.kind
	}
	return 0
}

// unitLabelAt reads "4B", "three oh four" or "C2".
func (d *doorstep) unitLabelAt(at int) (label string, end int) {
	if at < len(d.tokens) && isLetter(d.tokens[at]) && !d.contracted(min(at+1, len(d.tokens)-1)) {
		if label, at = strings.ToUpper(d.raw(at)), at+1; d.breaksAt(at) || d.count(at) < 0 || !d.joinedAt(at) && d.streetAfter(at) > 0 {
			return label, at
		}
	}
	number, end := d.houseNumberAt(at, func(next int) bool {
		code, _, _ := d.postcodeAt(next)
		return code != "" || d.said.street == "" && d.streetAfter(next) > 0
	})
	if number != "" && end < len(d.tokens) && !d.breaksAt(end) && directions[d.raw(end)] != "" && isLetter(d.tokens[end]) {
		if code, _, _ := d.postcodeAt(end); code == "" {
			number, end = number+strings.ToUpper(d.raw(end)), end+1
		}
	}
	return label + number, end
}

func (d *doorstep) postcodePart(at int) int {
	if !d.expected && !d.coded || d.word(at) == "oh" && d.breaksAt(at+1) && len(d.symbolsAt(at)) > 5 {
		return at
	}
	follows := d.said.street != "" && (!d.repairing || d.last == &d.postcode)
	code, end, begun := d.postcodeAt(at)
	switch {
	case code != "" && (d.coded || follows || code[0] > '9' || len(code) > 4 && d.known.number != ""):
		if d.set(&d.postcode, code, Complete); len(code) == 4 {
			d.ending = Open
		}
		return end
	case begun && (d.coded || follows && !d.repairing && d.word(at-1) != "and"):
		if d.ending = Unfinished; d.said.street != "" && !d.coded && d.count(at) >= 0 && end == at && len(d.symbolsAt(at)) <= 2 {
			return at
		}
		return len(d.tokens)
	}
	return at
}

// townPart reads the names that follow a street.
func (d *doorstep) townPart(at int) int {
	const longest = 3
	if d.said.street == "" && (d.known.street == "" || d.word(at-1) != "in") || d.repairing && d.word(at-1) != "in" || d.word(at-1) == "and" || d.word(at-1) == "a" || d.word(at-1) == "the" {
		return at
	}
	var words []string
	end := at
	for ; end < len(d.tokens) && end < at+longest && (end == at || !d.breaksAt(end)); end++ {
		tok := d.tokens[end]
		code, _, begun := d.postcodeAt(end)
		proper := capitalised(tok.Raw) && tok.Pause != english.Stop && !streetStops.has(tok.Text) && !isDay(tok.Text) && len(cues.at(d.tokens, end)) == 0
		leads := townLeads.has(tok.Text) && !d.breaksAt(end+1) && distinctive(d.tokens[end+1])
		if code != "" || begun && tok.Raw != strings.ToUpper(tok.Raw) || len(tok.Raw) < 2 || tok.Number >= 0 || d.joinedAt(end+1) || marksAddress(tok) && !leads && !weakStreetKinds.has(tok.Text) ||
			!proper && !leads && !distinctive(tok) || some(d.phrases, func(p hit) bool { return p.from == end }) || floorWords[tok.Text] != "" {
			break
		}
		words = append(words, capitalise(tok.Raw))
	}
	if end == at || d.word(at-1) != "in" && some(d.menuNames(span{at, min(end+1, len(d.tokens))}), func(m retrieval.Match) bool { return m.Missing == 0 && m.Start < end }) {
		return at
	}
	d.said.town, d.ending = strings.TrimPrefix(d.said.town+", "+strings.Join(words, " "), ", "), Open
	return end
}

// numberPart reads a number alone: the house's, or a correction of one that was given.
func (d *doorstep) numberPart(at int) int {
	number, end := d.houseNumberAt(at, never)
	if number == "" || !d.expected || !d.ends(end) || d.coded && d.word(at-1) != "number" {
		return at
	}
	if c, ok := d.clockAt(at); ok && c.end == end && c.hour <= 12 && c.minute%5 == 0 && d.word(at-1) == "at" && d.said == (envelope{}) &&
		strings.HasPrefix(d.word(at-2), "deliver") && !d.asked(order.AskAddress) {
		return at // "For delivery at four."
	}
	now := d.known.with(d.said)
	name, label, _ := strings.Cut(now.unit, " ")
	lettered := func(s string) bool { return s != "" && s[len(s)-1] > '9' }
	switch {
	case d.repairing && label != "" && d.word(at-1) != "number" && (d.last == &d.said.unit || d.deniesNumber(label) || lettered(number) && lettered(label)):
		d.set(&d.said.unit, name+" "+number, Open)
	case d.repairing && (now.number != "" || d.said.street != ""), now.number == "" && (d.asked(order.AskAddress) || d.said.street != "" || end == len(d.tokens)):
		d.set(&d.said.number, number, Open)
	case d.said.street != "" && now.unit == "" && lettered(number):
		d.set(&d.said.unit, "apartment "+number, Open)
	case d.said == envelope{} && d.asked(order.AskAddress):
		d.set(&d.said.number, number, Unfinished)
	default:
		return at
	}
	return end
}

// deniesNumber reports a "not" before a number, anywhere in the turn.
func (d *doorstep) deniesNumber(number string) bool {
	for at, tok := range d.tokens {
		if tok.Text == "not" {
			if denied, _ := d.houseNumberAt(at+1, never); denied == number {
				return true
			}
		}
	}
	return false
}
