package rulebook

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"voiced/internal/branch"
)

const (
	clockPattern = `(\d{1,2})(?:[:.](\d\d))?(?:\s*([ap])(?:\.m\.?|m\b|\b))?`
	dayPattern   = `\b(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*`
)

var (
	timeRange = regexp.MustCompile(`\b` + clockPattern + `\s*-\s*` + clockPattern)
	through   = regexp.MustCompile(`\s+(to|till|until|through|thru)\s+|[–—]`)
	dayWords  = strings.NewReplacer("weekdays", "mon-fri", "weekends", "sat,sun", "weekend", "sat,sun", "every day", "daily", "days", "day",
		"all day", "00:00-24:00", "24 hours", "00:00-24:00", "noon", "12pm", "midday", "12pm", "midnight", "12am", " and ", ",", "&", ",")
	closed = regexp.MustCompile(`(?i)^(closed)?$`)
	// afterDay is the colon of "Monday: 9am-5pm", and closedDays is "sun, mon closed" or "closed mon".
	afterDay   = regexp.MustCompile(`([a-z]):`)
	closedDays = regexp.MustCompile(`(` + dayPattern + `[-, ]+)+closed\b|\bclosed( on)?([-, ]+` + dayPattern + `)+ *(;|\n|$)`)
	ordinal    = regexp.MustCompile(`(?i)(\d)(st|nd|rd|th)\b( of)?`)

	errWhichHalf = errors.New("could be morning or evening: add am and pm, or use the 24-hour clock, as in 09:00-21:00")
)

// ReadHours takes a week's hours as people write them, such as "Mon-Fri 11am-2:30pm, 5-10pm; weekends 12:00-01:00".
// Times with no day hold daily. It reads all that branch.ParseHours does, and in the same way.
func ReadHours(text string) (branch.Hours, error) { return readHours(text, false) }

// readHours, if it is wary, refuses 11:00-9:00, which is more often meant as 9pm than as the next morning.
func readHours(text string, wary bool) (hours branch.Hours, err error) {
	if len(text) > 1000 {
		return nil, errors.New("hours are limited to 1000 characters")
	}
	text = through.ReplaceAllString(dayWords.Replace(strings.ToLower(strings.TrimSpace(text))), "-")
	text = afterDay.ReplaceAllString(text, "$1 ")
	shut := closedDays.FindAllString(text, -1)
	text = strings.TrimLeft(closedDays.ReplaceAllString(text, ";"), "; \n")
	text = timeRange.ReplaceAllStringFunc(text, func(span string) string {
		p := timeRange.FindStringSubmatch(span)
		from, to := clock{p[1], p[2], p[3]}, clock{p[4], p[5], p[6]}
		if to.half != "" && from.half == "" && !from.exact() { // 5-10pm, and 11-2pm
			if from.half = to.half; from.minutes() >= to.minutes() {
				from.half = map[string]string{"a": "p", "p": "a"}[to.half]
			}
		}
		plain := from.half == "" && to.half == ""
		switch {
		case from.minutes() < 0 || to.minutes() < 0:
			err = cmp.Or(err, fmt.Errorf("%q is not a time of day to another", span))
		case plain && (from.minute == "" || to.minute == "") && !from.exact() && !to.exact(),
			!plain && to.half == "" && !to.exact(),
			plain && wary && !from.exact() && !to.exact() && to.minutes() < from.minutes():
			err = cmp.Or(err, fmt.Errorf("%q %w", span, errWhichHalf))
		}
		return fmt.Sprintf("%02d:%02d-%02d:%02d", from.minutes()/60, from.minutes()%60, to.minutes()/60, to.minutes()%60)
	})
	if err != nil {
		return nil, err
	}
	if text != "" && text[0] >= '0' && text[0] <= '9' {
		text = "daily " + text
	}
	if hours, err = branch.ParseHours(text); err != nil || shut == nil {
		return hours, err
	}
	return withoutDays(hours, shut)
}

// withoutDays takes out the days that each text, such as "closed on mon", names.
func withoutDays(hours branch.Hours, texts []string) (branch.Hours, error) {
	for _, text := range texts {
		days, err := branch.ParseHours(strings.NewReplacer("closed on", "", "closed", "").Replace(text) + " 00:00-24:00")
		if err != nil {
			return nil, err
		}
		hours = slices.DeleteFunc(hours, func(s branch.Span) bool {
			return slices.ContainsFunc(days, func(d branch.Span) bool { return d.Day == s.Day })
		})
	}
	if len(hours) == 0 { // which would mean always open
		return nil, errors.New("give the times of at least one open day")
	}
	return hours, nil
}

// clock is a time as it was written. Its half is "a", "p" or empty.
type clock struct{ hour, minute, half string }

// exact reports an hour that only the 24-hour clock has.
func (c clock) exact() bool { return c.hour[0] == '0' || len(c.hour) == 2 && c.hour > "12" }

// minutes counts from midnight. It is negative for what is no time.
func (c clock) minutes() int {
	hour, _ := strconv.Atoi(c.hour) // Both are digits, or empty.
	minute, _ := strconv.Atoi(c.minute)
	switch {
	case minute > 59, hour*60+minute > 24*60, c.half == "a" && hour > 12, c.half == "p" && hour > 23:
		return -1
	case c.half == "p":
		hour = hour%12 + 12
	case c.half == "a":
		hour %= 12
	}
	return hour*60 + minute
}

// readWindows takes one day's openings. Empty is closed.
func readWindows(_ Locale, text string) (windows []branch.Window, err error) {
	if closed.MatchString(text) {
		return nil, nil
	}
	hours, err := readHours("mon "+text, true)
	if err != nil && !errors.Is(err, errWhichHalf) || slices.ContainsFunc(hours, func(s branch.Span) bool { return s.Day != time.Monday }) {
		return nil, fmt.Errorf("%.40q is not a day's times, such as 11am-2pm, 5pm-10pm or 11:00-22:00", text)
	}
	if len(hours) > branch.MaxWindows {
		return nil, fmt.Errorf("%d openings in a day are more than the limit of %d", len(hours), branch.MaxWindows)
	}
	for _, s := range hours {
		windows = append(windows, branch.Window{Open: s.Open, Close: s.Close})
	}
	return windows, err
}

var (
	twelveHour = []string{"US", "CA", "AU", "NZ", "IN", "PH"}
	onTheClock = regexp.MustCompile(`\d\d:\d\d`)
	dayName    = regexp.MustCompile(`[a-z]{3}`)
)

// local puts times of the 24-hour clock on the one that the country uses. Those that could be misread get am and pm anywhere.
func (l Locale) local(text string) string {
	if _, err := readHours(text, true); !slices.Contains(twelveHour, l.Country) && !errors.Is(err, errWhichHalf) {
		return text
	}
	return onTheClock.ReplaceAllStringFunc(text, func(hhmm string) string {
		t, _ := time.Parse("15:04", hhmm) // It was written so.
		return strings.Replace(t.Format("3:04pm"), ":00", "", 1)
	})
}

func (l Locale) sayWindows(windows []branch.Window) string {
	var texts []string
	for _, w := range windows {
		texts = append(texts, fmt.Sprintf("%02d:%02d-%02d:%02d", w.Open/60, w.Open%60, w.Close/60%24, w.Close%60))
	}
	return l.local(strings.Join(texts, ", "))
}

func (l Locale) sayHours(h branch.Hours) string {
	if len(h) == 0 {
		return ""
	}
	days := dayName.ReplaceAllStringFunc(h.String(), func(day string) string { return strings.ToUpper(day[:1]) + day[1:] })
	return l.local(strings.NewReplacer("Mon-Sun", "Daily", "00:00-00:00", "all day").Replace(days))
}

// weekly is the hours of a rule. Days with no times are whole days.
func weekly[T any](f Field, in func(*T) *branch.Hours) field[T] {
	return bound(f, Line, in, Locale.sayHours, func(_ Locale, text string) (branch.Hours, error) {
		hours, err := readHours(text, true)
		if err != nil && !strings.ContainsAny(text, "0123456789") {
			if whole, again := readHours(text+" all day", true); again == nil {
				return whole, nil
			}
		}
		return hours, err
	})
}

// readDate takes 2026-12-25, or a date whose month is named. With no year it is the next such date.
// It takes no 03/04, which is March in one country and April in the next.
func readDate(l Locale, text string) (string, error) {
	if text == "" {
		return "", nil
	}
	plain := strings.Join(strings.Fields(ordinal.ReplaceAllString(strings.ReplaceAll(text, ",", " "), "$1")), " ")
	if ahead := slices.Index([]string{"today", "tomorrow"}, strings.ToLower(plain)); ahead >= 0 {
		return l.Now.AddDate(0, 0, ahead).Format(time.DateOnly), nil
	}
	for _, layout := range []string{time.DateOnly, "Jan 2 2006", "January 2 2006", "2 Jan 2006", "2 January 2006", "01-02", "Jan 2", "January 2", "2 Jan", "2 January"} {
		if date, err := time.Parse(layout, plain); err == nil && date.Year() == 0 {
			return l.next(date.Format("01-02"), ""), nil
		} else if err == nil {
			return date.Format(time.DateOnly), nil
		}
	}
	return "", fmt.Errorf("%.30q is not a date such as 2026-12-25 or Dec 25", text)
}

// next is the first date with a month and day, as 12-25, from today or a later date on.
func (l Locale) next(monthDay, from string) string {
	from = max(from, l.Now.Format(time.DateOnly))
	for year := l.Now.Year(); ; year++ {
		date := fmt.Sprintf("%04d-%s", year, monthDay)
		if _, err := time.Parse(time.DateOnly, date); err == nil && date >= from || year > l.Now.Year()+8 {
			return date
		}
	}
}

func sayDate(text string) string {
	if date, err := time.Parse(time.DateOnly, text); err == nil {
		return date.Format("Jan 2, 2006")
	}
	if date, err := time.Parse("01-02", text); err == nil {
		return date.Format("Jan 2")
	}
	return text
}
