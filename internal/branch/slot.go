package branch

import (
	"cmp"
	"slices"
	"time"

	"voiced/order"
)

// Slot is the answer to a caller who asks for their food at some time. Its times are on the branch's clock.
type Slot struct {
	// Asked is the instant that the caller meant.
	Asked time.Time
	// At is Asked if that can be had, and otherwise the nearest time that can. It is zero if none can.
	At time.Time
	// Now says that At is as soon as possible, so that the order is not one for later.
	Now bool
	// Miss is why Asked cannot be had. It is empty if it can.
	Miss Miss
}

// Miss is why a time cannot be had.
type Miss string

// The reasons.
const (
	// MissSoon is a time that has passed, or by which the food cannot be ready.
	MissSoon Miss = "soon"
	// MissClosed is outside the hours, after last orders, or in a pause.
	MissClosed Miss = "closed"
	// MissFar is further ahead than orders are taken.
	MissFar Miss = "far"
	// MissNoLater is for a branch that takes no orders for later.
	MissNoLater Miss = "no_later"
)

const (
	// justPast is how long after a time a caller who names it still means that one.
	justPast = 30 * time.Minute
	// justClosed is how far past tonight's closing a caller may aim and still mean tonight.
	justClosed = time.Hour
	// smallHours is the hour until which "tomorrow" may mean after some sleep.
	smallHours = 4
	// roundTo is the step of the times that are offered.
	roundTo = 5 * time.Minute
)

// Resolve makes an instant of a time as it was said, and fits it to the hours. The lead is
// how long the order takes: the wait, and for a delivery the journey too.
func (b Branch) Resolve(w order.When, now time.Time, lead time.Duration) Slot {
	now = b.Local(now)
	switch {
	case w.Timed:
		return b.Fit(b.meant(w, now, lead), now, lead)
	case w.In > 0:
		asked := now.Add(time.Duration(min(w.In, 366*minutesADay)) * time.Minute)
		if asked.Sub(now) > lead {
			asked = roundUp(asked, time.Minute)
		}
		return b.Fit(asked, now, lead)
	}
	// What is left asks for the first time there is: now, or on a day.
	from := now
	if w.Day != "" {
		from = latest(now, b.DayEnd(datesOf(w.Day, now)[0].AddDate(0, 0, -1)))
	}
	opens := b.NextOpening(from)
	if opens.IsZero() {
		return Slot{Asked: from, Miss: MissClosed}
	}
	first := opens.Add(lead)
	if opens.After(now) {
		first = roundUp(first, roundTo)
	}
	slot := b.Fit(first, now, lead)
	if day, _ := b.BusinessDay(opens); w.Day != "" && !day.Equal(datesOf(w.Day, now)[0]) && opens.After(from) ||
		w.Day == "" && !w.Opening && opens.After(now) {
		slot.Asked, slot.Miss = from, MissClosed
	}
	return slot
}

// Fit says whether food can be had at an instant. The kitchen starts no sooner than it opens
// and no later than last orders, and a time that is asked for is never after closing.
func (b Branch) Fit(asked, now time.Time, lead time.Duration) Slot {
	asked, now = b.Local(asked), b.Local(now)
	slot := Slot{Asked: asked}
	open, soonest := b.OpenAt(now), now.Add(lead)
	if open {
		slot.At, slot.Now = soonest, true
		if !asked.After(soonest) {
			if soonest.Sub(asked) >= time.Minute {
				slot.Miss = MissSoon
			}
			return slot
		}
	}
	if b.Calendar.LaterDays < 0 {
		slot.Miss = MissNoLater
		return slot
	}
	days := max(1, b.Calendar.LaterDays)
	horizon := b.DayEnd(dateOf(now).AddDate(0, 0, days))
	slot.Miss = MissClosed
	for _, p := range periods(b.HoursOn, now, days+2) {
		start, end := latest(p.from, latest(now, b.Pause.Until)), horizon
		if !p.to.IsZero() {
			end = earliest(end, p.to.Add(min(0, lead-b.Calendar.lastOrders())))
		}
		first := start.Add(lead)
		switch {
		case first.After(end):
			continue
		case !asked.Before(first) && !asked.After(end):
			return Slot{Asked: asked, At: asked}
		case !asked.Before(start) && asked.Before(first):
			slot.Miss = MissSoon
		}
		near := end
		if asked.Before(first) {
			near = earliest(end, roundUp(first, roundTo))
		}
		if slot.At.IsZero() || near.Sub(asked).Abs() < slot.At.Sub(asked).Abs() {
			slot.At, slot.Now = b.Local(near), false
		}
	}
	if asked.After(horizon) {
		slot.Miss = MissFar
	}
	return slot
}

func roundUp(t time.Time, step time.Duration) time.Time { return t.Add(step - 1).Truncate(step) }

// readings lists the instants that a time of day may mean, the likeliest first.
func (b Branch) readings(w order.When, now time.Time) []time.Time {
	var all []time.Time
	minute := w.Hour*60 + w.Minute
	// After midnight it is still tonight, and still Friday night.
	if tonight := w.Day == "today" || weekday(w.Day) == (now.Weekday()+6)%week; tonight && now.Hour() < smallHours && w.Hour < smallHours {
		all = append(all, instant(dateOf(now), minute, now.Location()))
	}
	for _, date := range datesOf(w.Day, now) {
		minutes := []int{minute}
		if !w.Exact {
			minute %= 12 * 60
			minutes = []int{minute, minute + 12*60}
			// "Tomorrow at seven" is dinner, and "tomorrow at nine" is breakfast.
			if (w.Day == "tomorrow" || w.Day != "" && date.After(dateOf(now))) && minute < 8*60 {
				slices.Reverse(minutes)
			}
		}
		// "Friday at half past midnight" is Friday night.
		if night := minute + minutesADay; w.Day != "" && minute < smallHours*60 {
			minutes = append(minutes, night)
			if w.Exact && minute < 60 {
				slices.Reverse(minutes)
			}
		}
		for _, m := range minutes {
			t := instant(date, m, now.Location())
			// While an hour is repeated, a time in it that has passed comes again.
			if again := t.Add(time.Hour); t.Before(now) && again.Hour() == t.Hour() {
				t = again
			}
			all = append(all, t)
		}
	}
	return all
}

// meant picks the reading that suits the hours.
func (b Branch) meant(w order.When, now time.Time, lead time.Duration) time.Time {
	all := b.readings(w, now)
	ahead := slices.DeleteFunc(slices.Clone(all), func(t time.Time) bool { return t.Before(now.Add(-justPast)) })
	if len(ahead) == 0 {
		return slices.MaxFunc(all, time.Time.Compare)
	}
	openNow, closes := b.DoorsAt(now)
	for _, t := range ahead {
		open, _ := b.DoorsAt(t)
		closing, _ := b.DoorsAt(t.Add(-time.Minute))
		if (open || closing) && (openNow || t.After(now)) || openNow && t.After(now) && t.Before(closes.Add(justClosed+time.Minute)) {
			return t
		}
	}
	// Of those that miss by little, the likeliest is meant.
	missesBy := func(t time.Time) time.Duration { return max(justClosed+lead, b.Fit(t, now, lead).At.Sub(t).Abs()) }
	return slices.MinFunc(ahead, func(x, y time.Time) int { return cmp.Compare(missesBy(x), missesBy(y)) })
}
