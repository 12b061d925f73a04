package branch

import (
	"slices"
	"time"
)

// period is an unbroken stretch of time. Its end is zero if none is in sight.
type period struct{ from, to time.Time }

func (p period) endsAfter(t time.Time) bool { return p.to.IsZero() || p.to.After(t) }

// dateOf is the date that t's clock shows, as midnight in UTC, where every day is as long as the next.
func dateOf(t time.Time) time.Time {
	year, month, day := t.Date()
	return time.Date(year, month, day, 0, 0, 0, 0, time.UTC)
}

// instant is when a zone's clock first reaches a minute of a date. So a time that comes twice is the first
// of the two, and one that is skipped is the moment of the jump. time.Date promises neither.
func instant(date time.Time, minute int, zone *time.Location) time.Time {
	wall := date.Add(time.Duration(minute) * time.Minute)
	_, offset := wall.Add(-24 * time.Hour).In(zone).Zone()
	t := wall.Add(-time.Duration(offset) * time.Second).In(zone)
	_, changed := t.Zone()
	if changed == offset {
		return t
	}
	jump, _ := t.ZoneBounds()
	return latest(jump, wall.Add(-time.Duration(changed)*time.Second).In(zone))
}

// periods joins the windows of the days from two before t's date until some after, in order.
func periods(on func(date time.Time) []Window, t time.Time, days int) []period {
	var all []period
	today := dateOf(t)
	for day := -2; day <= days; day++ {
		date := today.AddDate(0, 0, day)
		for _, w := range on(date) {
			if p := (period{instant(date, w.Open, t.Location()), instant(date, w.Close, t.Location())}); p.to.After(p.from) {
				all = append(all, p)
			}
		}
	}
	slices.SortFunc(all, func(a, b period) int { return a.from.Compare(b.from) })
	joined := all[:0]
	for _, p := range all {
		if last := len(joined) - 1; last >= 0 && !p.from.After(joined[last].to) {
			joined[last].to = latest(joined[last].to, p.to)
		} else {
			joined = append(joined, p)
		}
	}
	// The day after the last might carry it on.
	if last := len(joined) - 1; last >= 0 && !joined[last].to.Before(instant(today, (days+1)*minutesADay, t.Location())) {
		joined[last].to = time.Time{}
	}
	return joined
}

// standing reports whether t is in a period, and when that changes.
func standing(all []period, t time.Time) (in bool, change time.Time) {
	for _, p := range all {
		if p.from.After(t) {
			return false, p.from
		}
		if p.endsAfter(t) {
			return true, p.to
		}
	}
	return false, time.Time{}
}

func latest(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}

func earliest(a, b time.Time) time.Time {
	if b.Before(a) {
		return b
	}
	return a
}
