package understand

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"voiced/internal/english"
)

// months holds each month under its name and its short forms.
var months = func() map[string]time.Month {
	all := map[string]time.Month{"sept": time.September}
	for m := time.January; m <= time.December; m++ {
		name := strings.ToLower(m.String())
		all[name], all[name[:3]] = m, m
	}
	return all
}()

// feasts are the named days that keep their date, the longest names first.
var feasts = []struct {
	words []string
	day   string
}{
	{english.Words("new year's eve"), "--12-31"}, {english.Words("new year's day"), "--01-01"},
	{english.Words("christmas eve"), "--12-24"}, {english.Words("christmas day"), "--12-25"}, {english.Words("boxing day"), "--12-26"},
	{english.Words("valentine's day"), "--02-14"}, {english.Words("halloween"), "--10-31"},
}

// date is a day that takes more to say than one word. Its day is in the form of order.When.
type date struct {
	day string
	end int
	// loose is for "the second", which is a date only if the words around it say so.
	loose bool
}

func isWeekday(word string) bool {
	return isDay(word) && strings.HasSuffix(word, "day") && word != "today"
}

// mayBeginDate keeps the search off the words of an ordinary turn.
func (t *turn) mayBeginDate(at int) bool {
	switch word, next := t.word(at), t.word(at+1); word {
	case "the":
		return ordinals[next] > 0 || t.count(at+1) > 0 || next == "day"
	case "a":
		return next == "week"
	case "day", "new", "christmas", "boxing", "valentines", "halloween":
		return true
	default:
		return months[word] > 0
	}
}

// dateAt reads "December 31st", "Friday the 28th", "next Friday" or "the day after tomorrow".
func (t *turn) dateAt(at int) (date, bool) {
	if t.word(at) == "on" || t.word(at) == "this" {
		at++
	}
	if isWeekday(t.word(at)) {
		if d, ok := t.calendarDateAt(at + 1); ok {
			d.loose = false
			return d, true
		}
	}
	if d, ok := t.countedDateAt(at); ok {
		return d, true
	}
	return t.calendarDateAt(at)
}

// countedDateAt reads a day that is counted from another.
func (t *turn) countedDateAt(at int) (date, bool) {
	says := func(from int, words ...string) bool {
		to := from + len(words)
		return to <= len(t.tokens) && slices.EqualFunc(words, t.tokens[from:to], func(w string, tok english.Token) bool { return w == tok.Text })
	}
	word := t.word(at)
	switch {
	case says(at, "the", "day", "after", "tomorrow"):
		return date{day: "today+2", end: at + 4}, true
	case says(at, "day", "after", "tomorrow"):
		return date{day: "today+2", end: at + 3}, true
	case word == "next" && isWeekday(t.word(at+1)):
		if d, ok := t.calendarDateAt(at + 2); ok {
			return date{day: d.day, end: d.end}, true
		}
		return date{day: "next " + t.word(at+1), end: at + 2}, true
	case isWeekday(word) && says(at+1, "next", "week"):
		return date{day: word + " next week", end: at + 3}, true
	case isWeekday(word) && says(at+1, "of", "next", "week"):
		return date{day: word + " next week", end: at + 4}, true
	case says(at, "next", "week", "on") && isWeekday(t.word(at+3)):
		return date{day: t.word(at+3) + " next week", end: at + 4}, true
	case says(at, "next", "week") && isWeekday(t.word(at+2)):
		return date{day: t.word(at+2) + " next week", end: at + 3}, true
	}
	in := word == "in"
	if in {
		at++
	}
	n := t.count(at)
	if t.word(at) == "a" {
		n = 1
	}
	days := min(n, mostHours) * map[string]int{"day": 1, "days": 1, "week": 7, "weeks": 7}[t.word(at+1)]
	from, end := "today", at+2
	if link := t.word(end); link == "from" || link == "on" {
		end++
	}
	switch word := t.word(end); {
	case days <= 0:
		return date{}, false
	case isDay(word) && word != "tonight":
		from, end = word, end+1
	case word == "now" || word == "time":
		end++
	case in:
		end = at + 2
	default:
		return date{}, false
	}
	return date{day: fmt.Sprintf("%s+%d", from, days), end: end}, true
}

// calendarDateAt reads a day of a month, with the month before it, after it or left out.
func (t *turn) calendarDateAt(at int) (date, bool) {
	for _, f := range feasts {
		if end, ok := matchWords(f.words, t.tokens, at, at); ok {
			return date{day: f.day, end: end}, true
		}
	}
	month := months[t.word(at)]
	if month > 0 {
		at++
	}
	definite := t.word(at) == "the"
	if definite {
		at++
	}
	ordinal, end := t.ordinalAt(at)
	n, _ := strconv.Atoi(strings.TrimRight(ordinal, "stndrh"))
	if ordinal == "" {
		n, end = t.count(at), at+1
	}
	if after := end; month == 0 && !t.breaksAt(after) {
		if t.word(after) == "of" {
			after++
		}
		// "Two may be enough" has no month in it.
		if month = months[t.word(after)]; month > 0 && (ordinal != "" || month != time.May && len(t.word(after)) > 3) {
			end = after + 1
		} else {
			month = 0
		}
	}
	const leapYear = 2000
	switch {
	case n < 1 || n > time.Date(leapYear, cmp.Or(month, time.January)+1, 0, 0, 0, 0, 0, time.UTC).Day():
		return date{}, false
	case month > 0:
		return date{day: fmt.Sprintf("--%02d-%02d", month, n), end: end}, true
	}
	// An order has a second line, but seldom a sixth.
	return date{day: fmt.Sprintf("---%02d", n), end: end, loose: n <= 5}, definite && ordinal != "" && (n > 5 || t.breaksAt(end) || t.count(end) < 0)
}
