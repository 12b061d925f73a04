package rulebook

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"voiced/internal/branch"
	"voiced/order"
)

// Week is the usual opening hours.
var Week = &Form{
	About: About{ID: "hours", Title: "Opening hours", Intro: "Write each day's times, such as 11am-2pm, 5pm-10pm. A closing may be past midnight. Leave a closed day empty."},
	fields: fields[branch.Branch]{
		written(Field{Name: "always", Label: "Always open"}, Toggle,
			func(_ Locale, b *branch.Branch) string { return strconv.FormatBool(len(b.Hours) == 0) },
			func(l Locale, _ *branch.Branch, text string) error {
				_, err := readToggle(l, text) // finish acts on it, once the days are read.
				return err
			}),
		day(time.Monday), day(time.Tuesday), day(time.Wednesday), day(time.Thursday), day(time.Friday), day(time.Saturday), day(time.Sunday),
	},
	finish: func(b *branch.Branch, given Values) error {
		if always, _ := strconv.ParseBool(given.Get("always")); always {
			b.Hours = nil
		} else if len(b.Hours) == 0 && len(given) > 0 {
			return errors.New("give at least one day's times, or choose always open; to close for a while, add a holiday")
		}
		return nil
	},
}

func day(weekday time.Weekday) field[branch.Branch] {
	f := Field{Name: strings.ToLower(weekday.String()), Label: weekday.String(), Placeholder: "Closed"}
	return written(f, Line, func(l Locale, b *branch.Branch) string {
		var windows []branch.Window
		for _, s := range b.Hours {
			if s.Day == weekday {
				windows = append(windows, branch.Window{Open: s.Open, Close: s.Close})
			}
		}
		return l.sayWindows(windows)
	}, func(l Locale, b *branch.Branch, text string) error {
		windows, err := readWindows(l, text)
		b.Hours = slices.DeleteFunc(slices.Clone(b.Hours), func(s branch.Span) bool { return s.Day == weekday })
		for _, w := range windows {
			b.Hours = append(b.Hours, branch.Span{Day: weekday, Open: w.Open, Close: w.Close})
		}
		slices.SortStableFunc(b.Hours, func(x, y branch.Span) int { return cmp.Compare((x.Day+6)%7, (y.Day+6)%7) })
		return err
	})
}

// Ordering is how late and how far ahead orders are taken.
var Ordering = &Form{
	About: About{ID: "ordering", Title: "Last orders and orders for later", Intro: "When you are closed, the agent says when you open, and can take an order for then."},
	fields: fields[branch.Branch]{
		number(Field{Name: "last-orders", Label: "Last orders, in minutes before closing", Placeholder: "0"}, 1, branch.MaxLastOrders,
			func(b *branch.Branch) *int { return &b.Calendar.LastOrders }),
		written(Field{Name: "later-days", Label: "Take orders for later", Choices: laterChoices()}, OneOf,
			func(_ Locale, b *branch.Branch) string { return strconv.Itoa(max(0, cmp.Or(b.Calendar.LaterDays, 1))) },
			func(_ Locale, b *branch.Branch, text string) error {
				days, err := strconv.Atoi(cmp.Or(text, "1"))
				if err != nil || days < 0 || days > branch.MaxLaterDays {
					return fmt.Errorf("write a number of days from 1 to %d, or 0 for no orders for later", branch.MaxLaterDays)
				}
				b.Calendar.LaterDays = cmp.Or(days, -1)
				return nil
			}),
	},
}

func laterChoices() []Choice {
	choices := []Choice{{"0", "Never"}, {"1", "For today and tomorrow"}}
	for days := 2; days <= branch.MaxLaterDays; days++ {
		choices = append(choices, Choice{strconv.Itoa(days), fmt.Sprintf("Up to %d days ahead", days)})
	}
	return choices
}

// Holidays are the dates with hours of their own.
var Holidays = &List{
	About: About{ID: "holiday", Title: "Holidays and special hours", Intro: "These replace the usual hours on their dates."},
	Noun:  "holiday", None: "Every week is the same.", Limit: branch.MaxHolidays,
	entries: listOf[branch.Holiday]{
		in: func(b *branch.Branch) *[]branch.Holiday { return &b.Calendar.Holidays },
		fields: fields[branch.Holiday]{
			line(Field{Name: "name", Label: "Name", Placeholder: "Christmas", Hint: "Callers can ask about it by this name."}, branch.MaxName,
				func(h *branch.Holiday) *string { return &h.Name }),
			bound(Field{Name: "hours", Label: "Open", Placeholder: "Closed all day", Hint: "Such as 11am-4pm. Leave it empty if you are closed."}, Line,
				func(h *branch.Holiday) *[]branch.Window { return &h.Open }, Locale.sayWindows, readWindows),
			holidayDate(Field{Name: "date", Label: "Date", Required: true}, func(h *branch.Holiday) *string { return &h.Date }),
			holidayDate(Field{Name: "through", Label: "Last day", Hint: "If it is more than one day."}, func(h *branch.Holiday) *string { return &h.Through }),
			written(Field{Name: "yearly", Label: "On the same dates every year"}, Toggle,
				func(_ Locale, h *branch.Holiday) string { return strconv.FormatBool(h.Yearly()) },
				func(l Locale, h *branch.Holiday, text string) error {
					yearly, err := readToggle(l, text)
					if *h = l.dated(*h); yearly {
						h.Date, h.Through = monthDay(h.Date), monthDay(h.Through)
					}
					return err
				}),
		},
		check: branch.Holiday.Validate,
		say: func(l Locale, h branch.Holiday) (string, []string) {
			dates := sayDate(h.Date) + when(h.Through != "", " to "+sayDate(h.Through)) + when(h.Yearly(), ", every year")
			over := !h.Yearly() && cmp.Or(h.Through, h.Date) < l.Now.Format(time.DateOnly)
			return cmp.Or(h.Name, dates), []string{when(h.Name != "", dates), cmp.Or(l.sayWindows(h.Open), "closed"), when(over, "over")}
		},
	},
}

func monthDay(date string) string { return date[max(0, len(date)-len("01-02")):] }

// dated gives a yearly holiday the dates on which it next falls, as a date picker needs a year.
func (l Locale) dated(h branch.Holiday) branch.Holiday {
	if h.Yearly() {
		h.Date = l.next(h.Date, "")
		h.Through = when(h.Through != "", l.next(h.Through, h.Date))
	}
	return h
}

func holidayDate(f Field, in func(*branch.Holiday) *string) field[branch.Holiday] {
	return written(f, Date, func(l Locale, h *branch.Holiday) string {
		dated := l.dated(*h)
		return *in(&dated)
	}, func(l Locale, h *branch.Holiday, text string) error {
		if first, err := time.Parse(time.DateOnly, h.Date); err == nil && in(h) == &h.Through {
			l.Now = first // A last day with no year follows the first.
		}
		date, err := readDate(l, text)
		if h.Yearly() {
			date = monthDay(date)
		}
		*in(h) = date
		return err
	})
}

// Mealtimes are the parts of the menu that have hours.
var Mealtimes = &List{
	About: About{ID: "mealtime", Title: "Menus by time of day", Intro: "What you put in a mealtime can be ordered only for those hours."},
	Noun:  "mealtime", None: "The whole menu is served whenever you are open.", Limit: branch.MaxMealtimes,
	entries: listOf[branch.Mealtime]{
		in: func(b *branch.Branch) *[]branch.Mealtime { return &b.Calendar.Mealtimes },
		fields: append(fields[branch.Mealtime]{
			name("Breakfast", func(m *branch.Mealtime) *string { return &m.Name }),
			weekly(Field{Name: "hours", Label: "Served", Placeholder: "Mon-Fri 7am-11am", Hint: "Such as 7am-11am, or Mon-Fri 7am-11am; weekends 8am-1pm.", Required: true},
				func(m *branch.Mealtime) *branch.Hours { return &m.Hours }),
		}, scope("What is served only then", "", func(m *branch.Mealtime) *order.Scope { return &m.Scope })...),
		check: branch.Mealtime.Validate,
		say: func(l Locale, m branch.Mealtime) (string, []string) {
			return m.Name, []string{l.sayHours(m.Hours), l.sayScope(m.Scope)}
		},
	},
}
