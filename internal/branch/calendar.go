package branch

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"
)

// Calendar is what changes the week's Hours, and what can be ordered when.
type Calendar struct {
	// LaterDays is how many days ahead an order may be for: 1 is until the end of tomorrow. Zero is the default, 1, and -1 allows no order for later.
	LaterDays int `json:"later_days,omitempty"`
	// LastOrders is how many minutes before each closing the last order is taken.
	LastOrders int        `json:"last_orders,omitempty"`
	Holidays   []Holiday  `json:"holidays,omitempty"`
	Mealtimes  []Mealtime `json:"mealtimes,omitempty"`
}

// Holiday replaces the openings that begin on some dates. The night before runs to its usual end.
type Holiday struct {
	Name string `json:"name,omitempty"`
	// Date is 2026-12-25, or 12-25 for every year. Through, if set, is the last date, in the same form.
	Date    string `json:"date"`
	Through string `json:"through,omitempty"`
	// Open is empty if the branch is closed.
	Open []Window `json:"open,omitempty"`
}

// The limits of a Calendar.
const (
	MaxHolidays   = 100
	MaxWindows    = 6
	MaxLastOrders = 240
	MaxLaterDays  = 7
)

const yearly = "01-02"

// Yearly reports whether the holiday comes every year.
func (h Holiday) Yearly() bool { return len(h.Date) == len(yearly) }

// Covers reports whether the holiday includes a date.
func (h Holiday) Covers(date time.Time) bool { return h.covers(date.Format(time.DateOnly)) }

func (h Holiday) covers(day string) bool {
	last := cmp.Or(h.Through, h.Date)
	if h.Yearly() {
		day = day[len(day)-len(yearly):]
	}
	if last < h.Date { // over the new year
		return day >= h.Date || day <= last
	}
	return day >= h.Date && day <= last
}

// Validate names what is wrong.
func (h Holiday) Validate() error {
	layout := time.DateOnly
	if h.Yearly() {
		layout = yearly
	}
	for _, date := range []string{h.Date, cmp.Or(h.Through, h.Date)} {
		if _, err := time.Parse(layout, date); err != nil {
			return fmt.Errorf("%.20q is not a date such as 2026-12-25, or 12-25 for every year; the first and last day need the same form", date)
		}
	}
	switch {
	case !h.Yearly() && h.Through != "" && h.Through < h.Date:
		return fmt.Errorf("the last day, %s, is before the first, %s", h.Through, h.Date)
	case len(h.Open) > MaxWindows:
		return tooMany(len(h.Open), "openings in a day", MaxWindows)
	case slices.ContainsFunc(h.Open, func(w Window) bool { return !w.valid() }):
		return errors.New("an opening must last from a minute to a day")
	case h.Name != "":
		return checkName(h.Name)
	}
	return nil
}

func (c Calendar) validate() error {
	if c.LaterDays < -1 || c.LaterDays > MaxLaterDays {
		return fmt.Errorf("taking orders %d days ahead is outside 1 to %d", c.LaterDays, MaxLaterDays)
	}
	if c.LastOrders < 0 || c.LastOrders > MaxLastOrders {
		return fmt.Errorf("last orders %d minutes before closing is outside 0 to %d", c.LastOrders, MaxLastOrders)
	}
	return cmp.Or(checkEach(c.Holidays, "holidays", MaxHolidays, Holiday.Validate), checkEach(c.Mealtimes, "mealtimes", MaxMealtimes, Mealtime.Validate))
}

// HolidayOn finds the holiday that rules a date. One for that year alone beats a yearly one,
// then a single day beats a run of days, and then the first listed wins.
func (c Calendar) HolidayOn(date time.Time) (found Holiday, ok bool) {
	if len(c.Holidays) == 0 {
		return found, false
	}
	breadth := func(h Holiday) (n int) {
		if h.Yearly() {
			n += 2
		}
		if h.Through != "" {
			n++
		}
		return n
	}
	day := date.Format(time.DateOnly)
	for _, h := range c.Holidays {
		if h.covers(day) && (!ok || breadth(h) < breadth(found)) {
			found, ok = h, true
		}
	}
	return found, ok
}

// HoursOn is the openings that begin on a date, holidays included. Only date's year, month and day are read.
func (b Branch) HoursOn(date time.Time) []Window {
	if h, ok := b.Calendar.HolidayOn(date); ok {
		return h.Open
	}
	return b.Hours.on(date)
}

// DoorsAt reports whether the branch is open at t, and when that changes, on its clock. The change
// is zero if the branch stays open for over a week, or closed for over a year.
func (b Branch) DoorsAt(t time.Time) (open bool, change time.Time) { return b.standingAt(t, 0) }

// OrdersAt is DoorsAt with each opening ended at last orders. It ignores a pause.
func (b Branch) OrdersAt(t time.Time) (taken bool, change time.Time) {
	return b.standingAt(t, b.Calendar.lastOrders())
}

func (c Calendar) lastOrders() time.Duration { return time.Duration(c.LastOrders) * time.Minute }

func (b Branch) standingAt(t time.Time, early time.Duration) (open bool, change time.Time) {
	if len(b.Hours) == 0 && len(b.Calendar.Holidays) == 0 {
		return true, time.Time{}
	}
	for _, days := range []int{week + 1, 370} {
		if open, change = standing(shorten(periods(b.HoursOn, b.Local(t), days), early), t); open || !change.IsZero() {
			break
		}
	}
	return open, change
}

// shorten ends each period early, and drops those of which nothing is left.
func shorten(all []period, by time.Duration) []period {
	var left []period
	for _, p := range all {
		if !p.to.IsZero() {
			p.to = p.to.Add(-by)
		}
		if p.endsAfter(p.from) {
			left = append(left, p)
		}
	}
	return left
}

// OpenAt reports whether the branch takes orders at t: it is open, before last orders, and not paused.
func (b Branch) OpenAt(t time.Time) bool {
	taken, _ := b.OrdersAt(t)
	return taken && !t.Before(b.Pause.Until)
}

// NextOpening is the first instant from t on at which OpenAt holds, on the branch's clock. It is zero if there is none within a year.
func (b Branch) NextOpening(t time.Time) time.Time {
	t = b.Local(latest(t, b.Pause.Until))
	if taken, change := b.OrdersAt(t); !taken {
		return change
	}
	return t
}

// windDown is how long a business day outlasts its last closing, for the orders still in hand.
const windDown = 2 * 60

// BusinessDay is the date, as midnight in UTC, whose trade t belongs to, and the instant at which that day ends.
func (b Branch) BusinessDay(t time.Time) (date, end time.Time) {
	for date = dateOf(b.Local(t)).AddDate(0, 0, -1); ; date = date.AddDate(0, 0, 1) {
		if end = b.DayEnd(date); end.After(t) {
			return date, end
		}
	}
}

// DayEnd is when a date's business day ends: two hours after its last closing, but no
// earlier than midnight and no later than the next day's first opening.
func (b Branch) DayEnd(date time.Time) time.Time {
	date = dateOf(date)
	end := minutesADay
	for _, w := range b.HoursOn(date) {
		end = max(end, w.Close+windDown)
	}
	for _, w := range b.HoursOn(date.AddDate(0, 0, 1)) {
		end = min(end, minutesADay+w.Open)
	}
	return instant(date, min(end, 2*minutesADay-1), b.Local(date).Location())
}
