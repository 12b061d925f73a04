package understand

import (
	"slices"
	"strconv"
	"strings"

	"voiced/internal/english"
)

// clock is a time of day as it was said, before "pm" or "tonight" is applied.
type clock struct {
	// minute is below zero for "ten to".
	hour, minute int
	// exact is for a time that needs no "am" or "pm".
	exact bool
	// plain is for words that can only be a time, and bare for a lone number.
	plain, bare bool
	end         int
}

// count returns the whole number at a token, or -1.
func (t *turn) count(at int) int {
	if at < 0 || at >= len(t.tokens) || t.tokens[at].Money {
		return -1
	}
	return t.tokens[at].Number
}

// clockAt reads "6:15", "six oh five", "quarter to seven", "half six" or "noon".
func (t *turn) clockAt(at int) (clock, bool) {
	if c, ok := t.offsetClockAt(at); ok {
		return c, true
	}
	if c, ok := t.hourAt(at); ok && c.plain {
		return c, true
	}
	if at >= len(t.tokens) || t.tokens[at].Money {
		return clock{}, false
	}
	tok, n := t.tokens[at], t.count(at)
	c := clock{hour: n, end: at + 1}
	mark := strings.IndexAny(tok.Raw, ":.")
	switch next := t.count(at + 1); {
	case mark > 0 && len(tok.Raw) == mark+3:
		var hourErr, minuteErr error
		c.hour, hourErr = strconv.Atoi(tok.Raw[:mark])
		c.minute, minuteErr = strconv.Atoi(tok.Raw[mark+1:])
		if hourErr != nil || minuteErr != nil {
			return c, false
		}
		if c.plain = tok.Raw[mark] == ':'; next >= 0 && t.tokens[at+1].Raw == "" {
			c.end++
		}
	case n >= 100:
		c.hour, c.minute, c.bare = n/100, n%100, true
	case t.breaksAt(at + 1):
		c.bare = true
	case next >= 10 && next < 60:
		c.minute, c.end = next, at+2
	case (t.word(at+1) == "oh" || t.word(at+1) == "o" || next == 0) && t.count(at+2) >= 0 && t.count(at+2) < 10:
		c.minute, c.end = t.count(at+2), at+3
	default:
		c.bare = true
	}
	c.exact = c.hour > 12 || strings.HasPrefix(tok.Raw, "0")
	return c, (c.hour > 0 || c.hour == 0 && c.exact && !c.bare) && c.hour < 24 && c.minute < 60
}

// hourAt reads an hour alone.
func (t *turn) hourAt(at int) (clock, bool) {
	end, n := at+1, t.count(at)
	if next := t.word(at + 1); n == 12 && (next == "noon" || next == "midday" || next == "midnight") {
		at, end = at+1, end+1
	}
	if hour, ok := roughHour(t.word(at)); ok {
		return clock{hour: hour, plain: true, end: end}, true
	}
	switch t.word(at) {
	case "noon", "midday", "noontime":
		return clock{hour: 12, exact: true, plain: true, end: end}, true
	case "midnight":
		return clock{exact: true, plain: true, end: end}, true
	}
	return clock{hour: n, end: end}, 1 <= n && n <= 12
}

// roughHour reads "sevenish".
func roughHour(word string) (int, bool) {
	stem, rough := strings.CutSuffix(word, "ish")
	if !rough {
		return 0, false
	}
	hour, _ := english.NumberWord(stem)
	return hour, 1 <= hour && hour <= 12
}

// offsetClockAt reads a time that is some minutes past or to an hour.
func (t *turn) offsetClockAt(at int) (clock, bool) {
	if t.word(at) == "a" && t.word(at+1) == "quarter" {
		at++
	}
	word, minutes, plain := t.word(at), t.count(at), true
	switch {
	case word == "quarter":
		minutes = 15
	case word == "half":
		minutes = 30
	case minutes > 0 && minutes < 30 && isMinutes(t.word(at+1)):
		at++
	case minutes > 0 && minutes < 30 && minutes%5 == 0:
		plain = t.word(at+1) == "past" // "Ten to twelve" may be a number of wings.
	default:
		return clock{}, false
	}
	switch link := t.word(at + 1); {
	case link == "past" || link == "passed" || link == "after":
		at++
	case word != "half" && slices.Contains([]string{"to", "until", "before", "of"}, link):
		at, minutes = at+1, -minutes
	case word == "half":
		plain = false
	default:
		return clock{}, false
	}
	c, ok := t.hourAt(at + 1)
	c.minute, c.plain = minutes, plain
	return c, ok
}

func isMinutes(word string) bool {
	return word == "minutes" || word == "minute" || word == "mins" || word == "min"
}

func isHours(word string) bool {
	return word == "hours" || word == "hour" || word == "hr" || word == "hrs"
}

// lengths are the set ways to say a length of time, longest first.
var lengths = []struct {
	words   []string
	minutes int
}{
	{english.Words("three quarters of an hour"), 45}, {english.Words("a quarter of an hour"), 15}, {english.Words("quarter of an hour"), 15},
	{english.Words("a couple of hours"), 120}, {english.Words("a couple hours"), 120}, {english.Words("half an hour"), 30},
	{english.Words("a half hour"), 30}, {english.Words("half hour"), 30},
}

// lengthAt reads "twenty minutes" or "an hour and a half". It gives no minutes if there is none.
func (t *turn) lengthAt(at int) (minutes, end int) {
	for _, l := range lengths {
		if to, ok := matchWords(l.words, t.tokens, at, at); ok {
			return l.minutes, to
		}
	}
	n, end := t.count(at), at+1
	if link := t.word(end); n > 0 && (link == "to" || link == "or") && t.count(end+1) > n { // The food must be ready by the sooner.
		end += 2
	}
	switch word := t.word(at); {
	case word == "an" || word == "hour":
		if n = 1; word == "hour" {
			end = at
		}
	case strings.HasSuffix(word, ".5") && isHours(t.word(end)):
		whole, _ := strconv.Atoi(strings.TrimSuffix(word, ".5"))
		return min(whole, mostHours)*60 + 30, end + 1
	case n <= 0:
		return 0, at
	}
	if isMinutes(t.word(end)) {
		return min(n, mostHours*60), end + 1
	}
	fraction, end := t.andAFraction(end)
	if !isHours(t.word(end)) {
		return 0, at
	}
	if end++; fraction == 0 {
		fraction, end = t.andAFraction(end)
	}
	more := end
	if t.word(more) == "and" {
		more++
	}
	if m := t.count(more); fraction == 0 && m > 0 && m < 60 && (isMinutes(t.word(more+1)) || m >= 10 && t.breaksAt(more+1)) {
		if fraction, end = m, more+1; isMinutes(t.word(end)) {
			end++
		}
	}
	return min(n, mostHours)*60 + fraction, end
}

// mostHours bounds a length of time. No branch takes orders so far ahead.
const mostHours = 1000

func (t *turn) andAFraction(at int) (minutes, end int) {
	if t.word(at) == "and" && t.word(at+1) == "a" {
		switch t.word(at + 2) {
		case "half":
			return 30, at + 3
		case "quarter":
			return 15, at + 3
		}
	}
	return 0, at
}
