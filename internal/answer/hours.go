package answer

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"voiced/internal/branch"
	"voiced/internal/english"
	"voiced/internal/phrase"
	"voiced/menu"
	"voiced/order"
)

// hours tells the hours of the days that were named, or else how things stand now.
func (r *reading) hours() []string {
	days := r.daysNamed()
	switch {
	case days == nil:
		return []string{phrase.Hours(r.Branch.Branch, r.Now)}
	case len(r.Branch.Hours) == 0 && !slices.ContainsFunc(days, r.isHoliday):
		if open, _ := r.Branch.DoorsAt(r.Now); !open {
			return []string{phrase.Hours(r.Branch.Branch, r.Now)}
		}
		return []string{"We're open now, but I don't know the hours for each day."}
	}
	var said []string
	for _, date := range days {
		if r.isHoliday(date) && len(r.Branch.Hours) > 0 && r.says(strings.ToLower(date.Weekday().String())+"s") {
			usual := branch.Branch{Hours: r.Branch.Hours}
			said = append(said, openOn(date.Weekday().String()+"s", usual.HoursOn(date), ""))
		}
		said = append(said, r.hoursOn(date))
	}
	return said
}

// today is noon, so that adding days to it never meets a clock change.
func (r *reading) today() time.Time {
	now := r.Branch.Local(r.Now)
	return time.Date(now.Year(), now.Month(), now.Day(), 12, 0, 0, 0, now.Location())
}

// daysNamed is the dates in the week ahead that the question names.
func (r *reading) daysNamed() (dates []time.Time) {
	for ahead := range 7 {
		date := r.today().AddDate(0, 0, ahead)
		name := strings.ToLower(date.Weekday().String())
		weekend := date.Weekday() == time.Saturday || date.Weekday() == time.Sunday
		if r.says(name, name+"s") || r.says("tomorrow") && ahead == 1 || weekend && r.says("weekend", "weekends") ||
			ahead == 0 && r.says("what time", "when") && r.says("open") && !r.says("until", "tomorrow") && !r.namesDay() && !r.overForToday() {
			dates = append(dates, date)
		}
	}
	return dates
}

// overForToday reports a branch that is closed, and does not open again before tomorrow.
func (r *reading) overForToday() bool {
	open, change := r.Branch.DoorsAt(r.Now)
	return !open && !change.IsZero() && phrase.DayOf(r.Branch.Local(change), r.Branch.Local(r.Now)) != ""
}

func (r *reading) namesDay() bool {
	return slices.ContainsFunc(r.words, func(w string) bool {
		w = strings.TrimSuffix(w, "s")
		return w == "weekend" || w != "today" && strings.HasSuffix(w, "day")
	})
}

func (r *reading) isHoliday(date time.Time) bool {
	_, is := r.Branch.Calendar.HolidayOn(date)
	return is
}

// hoursOn names a date in full if it is a holiday or over a week away.
func (r *reading) hoursOn(date time.Time) string {
	day := date.Weekday().String()
	holiday, is := r.Branch.Calendar.HolidayOn(date)
	if is || !date.Before(r.today().AddDate(0, 0, 7)) {
		day += ", " + dateName(date)
	}
	return openOn(day, r.Branch.HoursOn(date), holiday.Name)
}

func dateName(date time.Time) string { return date.Month().String() + " " + phrase.Ordinal(date.Day()) }

func openOn(day string, windows []branch.Window, holiday string) string {
	if holiday != "" {
		day += ", for " + holiday
	}
	if len(windows) == 0 {
		return "We're closed on " + day + "."
	}
	if strings.Contains(day, ",") {
		day += ","
	}
	return "On " + day + " we're open " + times(windows) + "."
}

func times(windows []branch.Window) string {
	clock := func(minute int) string { return phrase.Clock(time.Time{}.Add(time.Duration(minute) * time.Minute)) }
	var spans []string
	for _, w := range windows {
		if w.Close-w.Open == 24*60 {
			spans = append(spans, "all day")
		} else {
			spans = append(spans, "from "+clock(w.Open)+" to "+clock(w.Close))
		}
	}
	return phrase.List(spans, "and")
}

// weekly says a rule's hours, with the days that share their times together.
func weekly(hours branch.Hours) string {
	var all []string
	days := map[string][]time.Weekday{}
	for i := range 7 {
		day := time.Weekday((i + 1) % 7)
		var windows []branch.Window
		for _, s := range hours {
			if s.Day == day {
				windows = append(windows, branch.Window{Open: s.Open, Close: s.Close})
			}
		}
		if windows == nil {
			continue
		}
		said := times(windows)
		if days[said] = append(days[said], day); len(days[said]) == 1 {
			all = append(all, said)
		}
	}
	for i, said := range all {
		var names []string
		for _, day := range days[said] {
			names = append(names, day.String())
		}
		switch n := len(names); {
		case n == 7:
			all[i] = said + " every day"
		case n > 2 && int(days[said][n-1]-days[said][0]+7)%7 == n-1:
			all[i] = names[0] + " to " + names[n-1] + " " + said
		default:
			all[i] = "on " + phrase.List(names, "and") + " " + said
		}
	}
	return phrase.List(all, "and")
}

// fixedHolidays are those that callers name and that have the same date wherever they are kept.
var fixedHolidays = [][2]string{
	{"christmas eve", "12-24"}, {"christmas", "12-25"}, {"boxing day", "12-26"}, {"new years eve", "12-31"}, {"new years", "01-01"},
	{"valentines", "02-14"}, {"halloween", "10-31"},
}

var aroundHoliday = termsOf("holiday bank public upcoming special year next")

// aboutHoliday answers a question about the hours that names a holiday or a date, or a day that is a holiday.
func (r *reading) aboutHoliday() []string {
	if r.branchTopic() != order.TopicHours {
		return nil
	}
	holidays := r.Branch.Calendar.Holidays
	if date, ok := r.dateNamed(); ok && (r.isHoliday(date) || len(r.Branch.Hours) > 0 && !r.titled(r.rest())) {
		return []string{r.hoursOn(date)}
	}
	if len(holidays) == 0 || r.says("after", "before") && r.namesDay() {
		return nil
	}
	holiday, places := named(r, holidays, func(h branch.Holiday) string { return h.Name })
	fixed, fixedPlaces := named(r, fixedHolidays, func(h [2]string) string { return h[0] })
	var days []time.Time
	switch {
	case len(fixedPlaces) > len(places) && r.onlyAbout(fixedPlaces, aroundHoliday):
		days = where(r.ahead(func(date time.Time) bool { return date.Format("01-02") == fixed[1] }), r.isHoliday)
	case places != nil && r.onlyAbout(places, aroundHoliday) && (!r.says("eve") || len(places) > 1):
		days = r.ahead(func(date time.Time) bool {
			h, is := r.Branch.Calendar.HolidayOn(date)
			return is && strings.EqualFold(h.Name, holiday.Name)
		})
	case r.says("holiday", "holidays") && r.onlyAbout(nil, aroundHoliday):
		days = r.ahead(r.isHoliday)
	case !r.strange() && slices.ContainsFunc(r.daysNamed(), r.isHoliday), !r.strange() && r.daysNamed() == nil && r.isHoliday(r.today()):
		return r.hours()
	}
	return r.tellHolidays(days)
}

// ahead is the dates of the next year that pass a test.
func (r *reading) ahead(test func(time.Time) bool) (dates []time.Time) {
	for date, end := r.today(), r.today().AddDate(1, 0, 0); date.Before(end); date = date.AddDate(0, 0, 1) {
		if test(date) {
			dates = append(dates, date)
		}
	}
	return dates
}

// tellHolidays gives the first few a sentence each. A run of days with the same hours counts as one.
func (r *reading) tellHolidays(days []time.Time) (said []string) {
	for len(days) > 0 && len(said) < mostTold {
		first, _ := r.Branch.Calendar.HolidayOn(days[0])
		n := 1
		for ; n < len(days) && days[n].Equal(days[0].AddDate(0, 0, n)); n++ {
			if next, _ := r.Branch.Calendar.HolidayOn(days[n]); next.Name != first.Name || !slices.Equal(next.Open, first.Open) {
				break
			}
		}
		if n == 1 {
			said = append(said, r.hoursOn(days[0]))
		} else {
			said = append(said, openOn("the days from "+dateName(days[0])+" to "+dateName(days[n-1]), first.Open, first.Name))
		}
		days = days[n:]
	}
	return said
}

// dateNamed finds "December 25th" or "the twenty-fifth of December" in the year ahead.
func (r *reading) dateNamed() (time.Time, bool) {
	text := " " + strings.Join(where(r.words, func(w string) bool { return !slices.Contains([]string{"the", "of", "st", "nd", "rd", "th"}, w) }), " ") + " "
	for month := time.January; month <= time.December; month++ {
		name := strings.ToLower(month.String())
		for day := 31; day > 0 && slices.Contains(r.words, name); day-- { // "Twenty-first" before "first".
			for _, number := range []string{strconv.Itoa(day), strings.Join(english.Words(phrase.Ordinal(day)), " ")} {
				if !strings.Contains(text, " "+name+" "+number+" ") && !strings.Contains(text, " "+number+" "+name+" ") {
					continue
				}
				if dates := r.ahead(func(d time.Time) bool { return d.Month() == month && d.Day() == day }); dates != nil {
					return dates[0], true
				}
			}
		}
	}
	return time.Time{}, false
}

func (r *reading) aboutLastOrders() []string {
	minutes := r.Branch.Calendar.LastOrders
	asked := r.says("last orders", "last call", "stop taking", "kitchen close", "kitchen closes", "kitchen open") ||
		r.says("last order") && !r.says("my", "our") || r.says("latest", "how late", "until when", "until what time") && r.says("order", "orders")
	if !asked || len(r.Branch.Hours) == 0 || minutes == 0 && r.titled(r.rest()) {
		return nil
	}
	switch {
	case r.Branch.OpenAt(r.Now) && r.daysNamed() == nil: // Today's hours say it.
		return r.hours()
	case minutes == 0:
		return append(r.hours(), "We take orders until we close.")
	}
	return append(r.hours(), "We take the last order "+phrase.Number(minutes)+" minutes before we close.")
}

var aroundMealtime = termsOf("hour time until start end stop finish late early begin serve long day")

// aboutMealtime tells when a mealtime or an item in one is served.
func (r *reading) aboutMealtime() []string {
	meals := r.Branch.Calendar.Mealtimes
	meal, places := named(r, meals, func(m branch.Mealtime) string { return m.Name })
	asksWhen := r.Topic == order.TopicHours || r.says("when", "still", "until", "all day")
	switch {
	case !r.onlyAbout(places, aroundMealtime):
		return nil
	case places != nil && (asksWhen || !r.hasSubject() && !r.asksPrice()):
		meals = []branch.Mealtime{meal}
	case len(r.items) == 1 && asksWhen:
		meals = where(meals, func(m branch.Mealtime) bool { return m.Has(r.items[0]) })
	default:
		return nil
	}
	var said []string
	for _, m := range meals[:min(len(meals), mostTold)] {
		said = append(said, "We serve "+m.Name+" "+weekly(m.Hours)+".")
	}
	return said
}

// notServed tells when an item that is off the menu is back.
func (r *reading) notServed(items []*menu.Item) string {
	said := "Sorry, we aren't serving the " + short(itemNames(items), "and")
	next := r.Branch.NextServed(items[0], r.Now)
	if next.IsZero() || len(items) > mostListed || slices.ContainsFunc(items[1:], func(item *menu.Item) bool { return !r.Branch.NextServed(item, r.Now).Equal(next) }) {
		return said + " right now."
	}
	day := strings.TrimPrefix(phrase.DayOf(next, r.Branch.Local(r.Now)), "on ")
	return said + " until " + cmp.Or(day, "today") + " at " + phrase.Clock(next) + "."
}
