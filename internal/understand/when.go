package understand

import (
	"cmp"
	"slices"
	"strings"

	"voiced/internal/english"
	"voiced/order"
	"voiced/retrieval"
)

var timeLinks = wordClass("time_link")

// dayHalf is what "am", "pm", "in the morning" and "tonight" say of an hour.
type dayHalf uint8

const (
	morning dayHalf = iota + 1
	afternoon
	night
)

var dayHalves = map[string]dayHalf{"morning": morning, "afternoon": afternoon, "evening": afternoon, "night": night, "tonight": night}

// timePhrase is a run of words about a time: "tomorrow at about six thirty pm".
type timePhrase struct {
	span
	when order.When
	clock
	half dayHalf
	// link is the word that led to the clock or the day, such as "at".
	link string
	// dated is true if the day is a date, and loose if that may be the place of a line: "the second".
	dated, loose bool
}

// takeTime takes out the time that the order is wanted for. Of several, the last that is not denied stands.
func (h *handover) takeTime() {
	var chosen timePhrase
	for at := 0; at < len(h.tokens); at++ {
		if !h.mayBeginTime(at) || h.isTaken(at) {
			continue
		}
		p := h.timeAt(at)
		if p.to == at {
			continue
		}
		again := chosen.to > 0 && every(h.tokens[chosen.to:at], func(tok english.Token) bool {
			return repairs.has(tok.Text) || handoverLeads.has(tok.Text) || h.word(chosen.from) == "between"
		})
		if again && h.ends(p.to) || h.isTime(p) {
			denied := h.word(at-1) == "not" || h.word(at-1) == "of" || h.word(at-1) == "from" || again && h.word(at-1) == "and"
			if h.take(p.span); again {
				h.take(span{chosen.to, at})
				p.half, p.when.Day = cmp.Or(p.half, chosen.half), cmp.Or(p.when.Day, chosen.when.Day)
			}
			if !denied {
				chosen = p
			}
		}
		at = p.to - 1
	}
	if chosen.to > 0 {
		h.found = append(h.found, order.Intent{Kind: order.IntentTime, When: chosen.resolved()})
	}
	h.weighTime(chosen)
}

// mayBeginTime keeps the search off the words of an ordinary turn.
func (h *handover) mayBeginTime(at int) bool {
	switch word := h.word(at); word {
	case "in", "within", "half", "quarter", "noon", "midday", "midnight", "on", "this", "next", "an":
		return true
	case "a":
		return h.word(at+1) == "quarter" || h.mayBeginDate(at) || h.asked(order.AskTime, order.AskLater) || len(h.phrases) > 0
	default:
		_, phrase := h.phraseAt(at, "time")
		_, rough := roughHour(word)
		return phrase || rough || '0' <= word[0] && word[0] <= '9' || timeLinks.has(word) || isDay(word) || h.mayBeginDate(at)
	}
}

func isDay(word string) bool {
	switch word {
	case "today", "tonight", "tomorrow", "monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday":
		return true
	}
	return false
}

func isMeal(word string) bool {
	return slices.Contains([]string{"breakfast", "lunch", "dinner", "supper", "tea"}, strings.TrimSuffix(word, "time"))
}

// timeAt reads as much as it can of a time. The phrase is empty if none begins there.
func (h *handover) timeAt(from int) timePhrase {
	p := timePhrase{span: span{from, from}}
	for p.to < len(h.tokens) && (p.to == from || h.tokens[p.to].Pause != english.Stop) {
		at, link := p.to, ""
		for timeLinks.has(h.word(at)) {
			if link == "" || link == "for" || link == "like" {
				link = h.word(at)
			}
			at++
		}
		end := at
		if !h.isTaken(at) {
			end = h.timePart(&p, at, link)
		}
		if end == at {
			break
		}
		if p.to = end; p.link == "" || p.end == end && (link == "at" || link == "by") {
			p.link = link
		}
	}
	return p
}

// timePart reads one part of a time into p, and returns its end.
func (h *handover) timePart(p *timePhrase, at int, link string) int {
	word := h.word(at)
	if d, ok := h.dateAt(at); ok && !p.dated {
		p.when.Day, p.dated, p.loose = d.day, true, d.loose
		return d.end
	}
	if end := h.dayPart(p, at); end > at {
		return end
	}
	if p.when.Timed {
		switch {
		case word == "oclock", word == "o" && h.word(at+1) == "clock":
			p.plain = true
			if word == "o" {
				at++
			}
			return at + 1
		case word == "am" || word == "pm", (word == "a" || word == "p") && h.word(at+1) == "m":
			if p.plain, p.half = true, afternoon; word[0] == 'a' {
				p.half = morning
			}
			return at + 3 - len(word)
		}
	}
	if p.when.Timed || p.when.In > 0 || p.when.Now || p.when.Opening {
		switch {
		case word == "ish", word == "sharp", word == "time" && p.when.In > 0:
			return at + 1
		case word == "or" && h.word(at+1) == "so", word == "from" && h.word(at+1) == "now":
			p.plain = p.plain || word == "from"
			return at + 2
		}
		return at
	}
	if set, ok := h.phraseAt(at, "time"); ok && set.detail == "same" {
		if !h.Due.Timed {
			return at
		}
		p.when.Timed, p.hour, p.minute, p.exact, p.plain = true, h.Due.Hour, h.Due.Minute, true, true
		return set.to
	} else if ok {
		p.when.Opening, p.when.Now, p.plain = set.detail == "opening", set.detail != "opening", set.detail != "asked"
		return set.to
	}
	if c, ok := h.offsetClockAt(at); ok {
		p.clock, p.when.Timed = c, true
		return c.end
	}
	if end := h.lengthPart(p, at); end > at {
		return end
	}
	// "Tomorrow, two pizzas" has no time in it.
	if c, ok := h.clockAt(at); ok && (at == p.from || link != "" || c.plain || h.ends(c.end) || h.halfFollows(c.end)) {
		p.clock, p.when.Timed = c, true
		return c.end
	}
	return at
}

func (h *handover) halfFollows(at int) bool {
	return slices.Contains([]string{"am", "pm", "p", "oclock"}, h.word(at))
}

// lengthPart reads "in twenty minutes", "in twenty" or "twenty minutes".
func (h *handover) lengthPart(p *timePhrase, from int) int {
	at := from
	in := h.word(at) == "in" || h.word(at) == "within"
	if in {
		for at++; timeLinks.has(h.word(at)) || h.word(at) == "another"; {
			at++
		}
	}
	minutes, end := h.lengthAt(at)
	if p.plain = in && minutes > 0; minutes == 0 && in && h.count(at) >= shortestWait && h.count(at) <= 90 && h.ends(at+1) {
		minutes, end = h.count(at), at+1
	}
	if minutes == 0 || !in && minutes < shortestWait {
		return from
	}
	p.when.In = minutes
	return end
}

// shortestWait is in minutes. "Two minutes" asks the agent to hold on.
const shortestWait = 5

// dayPart reads "tomorrow", "on Friday", "this evening" or "in the morning".
func (h *handover) dayPart(p *timePhrase, from int) int {
	at, lead := from, h.word(from)
	switch {
	case lead == "in" && h.word(at+1) == "the":
		at += 2
	case lead == "on" || lead == "this" || lead == "next":
		at++
	}
	word := h.word(at)
	half := dayHalves[word]
	switch {
	case isMeal(word) && (p.when.Day != "" || isDay(h.word(at+1)) || h.word(at+1) == "on" && isDay(h.word(at+2))): // "For lunch tomorrow."
		if h.word(at+1) == "time" {
			at++
		}
	case isDay(word) && word != "tonight":
		p.when.Day = word
	case half == 0, word != "tonight" && lead != "this" && p.to == p.from:
		return from
	case word == "tonight" || lead == "this":
		p.when.Day = "today"
	}
	if p.half == 0 {
		p.half = half
	}
	return at + 1
}

// isTime tells the time of the order from a quantity, a price, and a time that is only spoken of.
func (h *handover) isTime(p timePhrase) bool {
	if !p.plain && !h.ends(p.to) || !h.meant(p.from) || h.inMenuName(p.to-1) {
		return false
	}
	if h.isDigits(p) || p.loose && !p.when.Timed && !h.asked(order.AskTime, order.AskLater) && !h.isTaken(p.from-1) {
		return false
	}
	clause := span{h.clauseStart(p.from), p.from}
	follows := func(kind string) bool {
		return some(h.phrases, func(o hit) bool { return o.kind == kind && clause.from <= o.from && o.from < p.from && o.to >= p.from })
	}
	for _, o := range h.phrases.of("time_intro") {
		if o.to == p.from || o.to == p.from+1 && p.link != "" {
			h.take(o.span)
			return true
		}
	}
	asked, arriving := h.asked(order.AskTime, order.AskLater), follows("arriving")
	beside := h.isTaken(p.from-1) || h.isTaken(p.to)
	led := h.ledUpTo(p.from) || arriving
	promises := arriving || some(h.tokens[clause.from:clause.to], func(tok english.Token) bool { return tok.Text == "will" })
	switch {
	case asked && (led || h.word(p.from-2) == "give"):
		h.take(clause)
		return true
	case promises && (h.Placed || p.when.In > 0 && (h.asked(order.AskConfirm) || arriving && !h.asked(order.AskHandover))):
		return false // "Great, I'll be there in ten minutes" changes nothing.
	case led && h.movesHour(p):
		return true
	case h.namesOrdersDay(p, clause) && (!promises || !slices.Contains(english.Texts(h.tokens[clause.from:clause.to]), "the")): // But not "I'll get the pie tomorrow".
		return true
	case !led && !beside && (len(h.menuNames(clause)) == 0 || p.link == "" && !p.plain):
		return false
	}
	ok := h.soundsLikeTime(p, beside || arriving || h.word(p.from-1) == "ready")
	if ok && arriving {
		if h.take(clause); h.asked(order.AskHandover) && len(h.found) == 0 {
			h.found = append(h.found, order.Intent{Kind: order.IntentPickup})
		}
	}
	return ok
}

// namesOrdersDay reports the day of "two pizzas tomorrow". A bare "Sunday" may be a sundae.
func (h *handover) namesOrdersDay(p timePhrase, before span) bool {
	weekday := p.when.Day != "" && p.when.Day != "today" && h.word(p.from) == "on"
	if p.dated {
		return h.word(p.from) == "on" && len(h.menuNames(before)) > 0
	}
	return (weekday || p.when.Day == "tomorrow") && some(h.menuNames(before), func(m retrieval.Match) bool { return !weekday || m.End == p.from })
}

// isDigits reports a quantity or a part of a phone number that a recogniser wrote as a time: "2:00 cookies".
func (h *handover) isDigits(p timePhrase) bool {
	if p.to != p.end || h.word(p.to - 1)[0] > '9' {
		return false
	}
	after := p.from > 0 && (h.count(p.from-1) >= 0 || h.tokens[p.from-1].Money) && !h.isTaken(p.from-1)
	return p.link == "" && (after || h.asked(order.AskPhone)) ||
		!h.breaksAt(p.to) && (h.inMenuName(p.to) && h.count(p.to) < 0 || h.count(p.to) >= 0 && !h.inMenuName(p.to+1))
}

// soundsLikeTime judges a time that was not asked for. It needs less beside talk of pickup or delivery.
func (h *handover) soundsLikeTime(p timePhrase, beside bool) bool {
	switch {
	case p.plain:
		return true
	case p.when.Now, p.when.In > 0:
		return beside
	case !p.when.Timed:
		if p.when.Day == "today" {
			return h.Early && p.half > morning && (beside || p.link == "for")
		}
		return beside || p.link == "for" || (p.dated || p.when.Day == "tomorrow") && h.opens(p.from) && h.breaksAt(p.to)
	case p.when.Day != "" || p.half != 0: // But not "dinner for four tonight".
		return beside || !p.bare || p.link != "for" || p.when.Day != "today"
	case h.asked(order.AskPhone, order.AskTicket):
		return false
	case p.link == "at" || p.link == "by":
		return p.hour <= 12 || !p.bare
	case p.bare:
		return beside && p.link != "" && p.hour <= 12 || p.link == "around" && !h.asked(order.AskChoice)
	}
	return beside || (p.link != "" || h.Due.Timed) && p.minute%5 == 0 || p.minute%15 == 0 && h.asked(order.AskConfirm, order.AskChange, order.AskHandover, order.AskAfter)
}

// resolved applies the half of the day to the clock.
func (p timePhrase) resolved() order.When {
	w := p.when
	if !w.Timed {
		return w
	}
	hour, day := p.hour, 24*60
	switch small := p.hour%12 < 4; {
	case p.exact:
	case p.half == morning, p.half == night && small:
		hour %= 12
	case p.half != 0:
		hour = hour%12 + 12
	default:
		day /= 2
	}
	minutes := (hour*60 + p.minute + day) % day
	w.Hour, w.Minute, w.Exact = minutes/60, minutes%60, day == 24*60
	if p.half == night && w.Day == "today" && w.Hour < 12 { // "One tonight" is tomorrow by the calendar.
		w.Day = ""
	}
	return w
}

// weighTime waits on a turn that ends partway through a time.
func (h *handover) weighTime(p timePhrase) {
	last := len(h.tokens) - 1
	word, before := h.word(last), h.word(last-1)
	expected := h.asked(order.AskTime, order.AskLater) || len(h.taken) > 0
	offset := before == "quarter" || before == "half" || isMinutes(before) || h.count(last-1) > 0
	switch {
	case p.to == len(h.tokens) && p.when.Timed && p.bare && p.hour == 20 && !p.plain:
		h.endsAs(Unfinished) // "Twenty…" minutes, or past.
	case p.to == len(h.tokens) && (h.count(last) >= 0 || !p.when.Timed && p.when.Day != "" || isHours(word)):
		h.endsAs(Open)
	case h.isTaken(last):
	case word == "past" && offset, word == "quarter" && (expected || timeLinks.has(before)), word == "half" && (expected || before == "at"),
		expected && (timeLinks.has(word) || word == "in" || word == "to" || word == "until" || word == "of"),
		(expected && (before == "in" || timeLinks.has(before)) || h.asked(order.AskTime)) && h.count(last) > 0,
		(word == "oh" || word == "o" || word == "p") && h.count(last-1) > 0 && (expected || timeLinks.has(h.word(last-2))):
		h.endsAs(Unfinished)
	}
}
