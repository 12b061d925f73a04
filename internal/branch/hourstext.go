package branch

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

var (
	dash     = regexp.MustCompile(`\s*[-–—]\s*`)
	openings = regexp.MustCompile(`^(\d{1,2}):([0-5]\d)-(\d{1,2}):([0-5]\d)$`)
)

// ParseHours reads hours such as "mon-fri 11:00-14:00 17:00-22:00; sat,sun
// 12:00-01:00", on the 24-hour clock. "always" and nothing are always open.
func ParseHours(text string) (Hours, error) {
	words := strings.FieldsFunc(dash.ReplaceAllString(strings.ToLower(text), "-"), func(r rune) bool { return strings.ContainsRune(",; \t\r\n", r) })
	if slices.Equal(words, []string{"always"}) {
		return nil, nil
	}
	var hours Hours
	var days []time.Weekday
	timed := true // the days so far have had their times
	for _, word := range words {
		if more, ok := parseDays(word); ok {
			if timed {
				days = nil
			}
			days, timed = append(days, more...), false
			continue
		}
		from, to, ok := parseOpening(word)
		if !ok || days == nil {
			return nil, fmt.Errorf("%.40q is out of place: write days and then times, as in mon-fri 11:00-22:00, and leave closed days out", word)
		}
		for _, day := range days {
			hours = append(hours, Span{day, from, to})
		}
		timed = true
	}
	if !timed {
		return nil, fmt.Errorf("%.40q has no times", words[len(words)-1])
	}
	slices.SortFunc(hours, func(a, b Span) int {
		return cmp.Or(cmp.Compare((a.Day+6)%7, (b.Day+6)%7), cmp.Compare(a.Open, b.Open), cmp.Compare(a.Close, b.Close))
	})
	return slices.Compact(hours), nil
}

func parseDays(word string) (days []time.Weekday, ok bool) {
	if word == "daily" {
		word = "mon-sun"
	}
	from, to, ranged := strings.Cut(word, "-")
	if !ranged {
		to = from
	}
	first, last := weekday(from), weekday(to)
	if first < 0 || last < 0 {
		return nil, false
	}
	for n := range (last-first+7)%7 + 1 {
		days = append(days, (first+n)%7)
	}
	return days, true
}

func weekday(name string) time.Weekday {
	for day := time.Sunday; day <= time.Saturday; day++ {
		if len(name) >= 3 && strings.HasPrefix(strings.ToLower(day.String()), name) {
			return day
		}
	}
	return -1
}

func parseOpening(word string) (from, to int, ok bool) {
	parts := openings.FindStringSubmatch(word)
	if parts == nil {
		return 0, 0, false
	}
	minute := func(hh, mm string) int { // both are digits
		h, _ := strconv.Atoi(hh)
		m, _ := strconv.Atoi(mm)
		return h*60 + m
	}
	from, to = minute(parts[1], parts[2]), minute(parts[3], parts[4])
	ok = from < minutesADay && to <= minutesADay
	if to <= from {
		to += minutesADay
	}
	return from, to, ok
}

// String writes hours as ParseHours reads them.
func (h Hours) String() string {
	if len(h) == 0 {
		return "always"
	}
	var times [7]string // from Monday
	for _, s := range h {
		times[(s.Day+6)%7] += fmt.Sprintf(" %02d:%02d-%02d:%02d", s.Open/60, s.Open%60, s.Close/60%24, s.Close%60)
	}
	name := func(i int) string { return strings.ToLower(time.Weekday((i + 1) % 7).String()[:3]) }
	var runs []string
	for first := 0; first < len(times); {
		last := first
		for last+1 < len(times) && times[last+1] == times[first] {
			last++
		}
		days := name(first)
		if last > first {
			days += "-" + name(last)
		}
		if times[first] != "" {
			runs = append(runs, days+times[first])
		}
		first = last + 1
	}
	return strings.Join(runs, "; ")
}
