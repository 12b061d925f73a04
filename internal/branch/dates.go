package branch

import (
	"strconv"
	"strings"
	"time"
)

// datesOf is the dates that a When's Day may mean, the likeliest first.
func datesOf(day string, now time.Time) []time.Time {
	today := dateOf(now)
	tomorrow := today.AddDate(0, 0, 1)
	if from, more, counted := strings.Cut(day, "+"); counted {
		days, _ := strconv.Atoi(more)
		return []time.Time{datesOf(from, now)[0].AddDate(0, 0, days)}
	}
	if name, ok := strings.CutPrefix(day, "next "); ok {
		return []time.Time{onOrAfter(tomorrow, weekday(name))}
	}
	if name, ok := strings.CutSuffix(day, " next week"); ok {
		return []time.Time{onOrAfter(onOrAfter(tomorrow, time.Monday), weekday(name))}
	}
	switch named := weekday(day); {
	case strings.HasPrefix(day, "--"):
		return []time.Time{nextDate(today, day)}
	case day == "today", day == "tomorrow" && now.Hour() < smallHours:
		return []time.Time{today}
	case day == "tomorrow":
		return []time.Time{tomorrow}
	case named == today.Weekday():
		return []time.Time{today, today.AddDate(0, 0, week)}
	case named >= 0:
		return []time.Time{onOrAfter(today, named)}
	}
	return []time.Time{today, tomorrow}
}

func onOrAfter(date time.Time, day time.Weekday) time.Time {
	return date.AddDate(0, 0, int(day-date.Weekday()+week)%week)
}

// nextDate finds "--12-31" or "---28". It looks a year ahead, which is further than any order is taken.
func nextDate(date time.Time, day string) time.Time {
	layout := "--01-02"
	if strings.HasPrefix(day, "---") {
		layout = "---02"
	}
	for end := date.AddDate(1, 0, 0); date.Before(end) && date.Format(layout) != day; {
		date = date.AddDate(0, 0, 1)
	}
	return date
}
