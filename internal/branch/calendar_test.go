package branch

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"voiced/menu"
	"voiced/order"
)

const stamp = "2006-01-02 15:04 MST"

func hoursOf(t *testing.T, text string) Hours {
	t.Helper()
	hours, err := ParseHours(text)
	if err != nil {
		t.Fatal(err)
	}
	return hours
}

func chicago(t *testing.T, hours string) Branch {
	return Branch{ID: "main", TimeZone: "America/Chicago", Hours: hoursOf(t, hours)}
}

func on(t *testing.T, b Branch, text string) time.Time {
	t.Helper()
	at, err := time.ParseInLocation(stamp[:len(text)], text, b.Local(time.Time{}).Location())
	if err != nil {
		t.Fatal(err)
	}
	return at
}

func TestInstantIsWhenTheClockFirstGetsThere(t *testing.T) {
	// These change by an hour, by half an hour, at midnight, and by a whole day.
	for name, dates := range map[string][]string{
		"America/Chicago": {"2027-03-14", "2027-11-07"}, "Europe/London": {"2027-03-28", "2027-10-31"}, "Australia/Lord_Howe": {"2027-04-04", "2027-10-03"},
		"America/Santiago": {"2025-04-05", "2025-09-07"}, "Pacific/Apia": {"2011-12-30"},
	} {
		zone := Branch{TimeZone: name}.Local(time.Time{}).Location()
		for _, text := range dates {
			date, _ := time.Parse(time.DateOnly, text)
			want := date.Add(-48 * time.Hour).In(zone)
			for minute := -minutesADay; minute < 2*minutesADay; minute += 15 {
				for want.Format(time.DateTime) < date.Add(time.Duration(minute)*time.Minute).Format(time.DateTime) {
					want = want.Add(15 * time.Minute)
				}
				if got := instant(date, minute, zone); !got.Equal(want) {
					t.Errorf("%s: minute %d of %s is %v, want %v", name, minute, text, got, want)
				}
			}
		}
	}
}

func TestOrdersAndBusinessDays(t *testing.T) {
	b := chicago(t, "tue-thu 11:00-14:00 17:00-22:00; fri-sun 17:00-02:30")
	b.Calendar = Calendar{LastOrders: 30, Holidays: []Holiday{
		{Date: "12-24", Through: "01-02"}, {Date: "12-31", Open: []Window{{20 * 60, 25 * 60}}},
		{Date: "2027-12-31", Open: []Window{{12 * 60, 15 * 60}}}, {Date: "2027-07-01", Through: "2027-08-31"},
	}}
	for _, tc := range []struct {
		at           string
		taken        bool
		change, day  string
		businessEnds string
	}{
		{"2027-01-05 13:29", true, "2027-01-05 13:30 CST", "01-05", "01-06 00:00"},
		{"2027-01-05 13:30", false, "2027-01-05 17:00 CST", "01-05", "01-06 00:00"},
		{"2027-01-09 01:00", true, "2027-01-09 02:00 CST", "01-08", "01-09 04:30"},
		{"2027-01-11 12:00", false, "2027-01-12 11:00 CST", "01-11", "01-12 00:00"},
		{"2027-03-14 01:00", true, "2027-03-14 01:30 CST", "03-13", "03-14 04:30"}, // It closes as 02:00 becomes 03:00.
		{"2027-11-07 01:45 CST", true, "2027-11-07 02:00 CST", "11-06", "11-07 04:30"},
		{"2026-12-23 21:45", false, "2026-12-31 20:00 CST", "12-23", "12-24 00:00"},
		{"2027-01-01 00:15", true, "2027-01-01 00:30 CST", "12-31", "01-01 03:00"},
		{"2027-01-01 18:00", false, "2027-01-03 17:00 CST", "01-01", "01-02 00:00"},
		{"2027-12-31 09:00", false, "2027-12-31 12:00 CST", "12-31", "01-01 00:00"},
		{"2027-07-02 18:00", false, "2027-09-01 11:00 CDT", "07-02", "07-03 00:00"},
	} {
		at := on(t, b, tc.at).UTC()
		taken, change := b.OrdersAt(at)
		day, end := b.BusinessDay(at)
		if taken != tc.taken || b.OpenAt(at) != taken || change.Format(stamp) != tc.change || day.Format(yearly) != tc.day || end.Format("01-02 15:04") != tc.businessEnds {
			t.Errorf("%+v: got %t until %v, on the day %v that ends %v", tc, taken, change, day, end)
		}
	}

	b.Pause.Until = on(t, b, "2026-12-23 21:40")
	if at := on(t, b, "2026-12-23 21:00"); !b.PausedAt(at) || b.Resumes().Format(stamp) != "2026-12-31 20:00 CST" || !b.NextOpening(at).Equal(b.Resumes()) {
		t.Errorf("a pause past last orders, before a holiday, ends %v", b.Resumes())
	}
}

func TestAlwaysOpenButForAHoliday(t *testing.T) {
	b := chicago(t, "always")
	b.Calendar = Calendar{LastOrders: 15, Holidays: []Holiday{{Date: "12-25"}}}
	for at, want := range map[string]string{"2027-06-01 23:59": "", "2027-12-24 10:00": "2027-12-24 23:45 CST", "2027-12-25 10:00": "2027-12-26 00:00 CST"} {
		if taken, change := b.OrdersAt(on(t, b, at)); taken == strings.Contains(at, "12-25") || change.IsZero() != (want == "") || want != "" && change.Format(stamp) != want {
			t.Errorf("at %s: %t until %v", at, taken, change)
		}
	}
	b.Calendar.Holidays[0] = Holiday{Date: "01-01", Through: "12-31"}
	if now := on(t, b, "2027-06-01 12:00"); !b.NextOpening(now).IsZero() || !b.Resolve(order.When{Opening: true}, now, 0).At.IsZero() {
		t.Error("a branch that never opens does")
	}
}

func TestResolve(t *testing.T) {
	said := func(day string, hour, minute int) order.When {
		return order.When{Timed: true, Day: day, Hour: hour, Minute: minute}
	}
	exact := func(day string, hour, minute int) order.When {
		return order.When{Timed: true, Exact: true, Day: day, Hour: hour, Minute: minute}
	}
	const usual, late = "tue-sun 11:00-22:00", "daily 07:00-02:00"
	for _, tc := range []struct {
		hours, now string // The 8th is a Friday.
		when       order.When
		want       string
	}{
		{usual, "08 12:00", said("", 6, 15), "08 18:15"},
		{usual, "08 18:10", said("", 6, 15), "08 18:25 now soon"},
		{usual, "08 18:20", said("", 6, 15), "08 18:35 now soon"},
		{usual, "08 20:00", said("", 11, 0), "08 22:00 closed"},
		{usual, "08 21:00", said("", 0, 0), "09 12:00"},
		{usual, "08 23:00", said("", 6, 0), "09 18:00"},
		{usual, "08 09:00", said("", 11, 0), "08 11:15 soon"},
		{usual, "08 09:00", said("", 10, 30), "08 11:15 closed"},
		{usual, "08 09:00", order.When{Opening: true}, "08 11:15"},
		{usual, "08 09:00", order.When{Now: true}, "08 11:15 closed"},
		{usual, "08 12:00", order.When{Now: true}, "08 12:15 now"},
		{usual, "08 12:00", order.When{In: 45}, "08 12:45"},
		{usual, "08 12:00", order.When{In: 15}, "08 12:15 now"},
		{usual, "08 12:00", order.When{In: 5}, "08 12:15 now soon"},
		{usual, "08 12:00", order.When{Day: "tomorrow", Opening: true}, "09 11:15"},
		{usual, "08 12:00", said("sunday", 6, 0), "09 22:00 far"},
		{usual, "08 12:00", said("---09", 6, 0), "09 18:00"},
		{usual, "08 12:00", said("---07", 6, 0), "09 22:00 far"},
		{usual, "08 12:00", said("next friday", 6, 0), "09 22:00 far"},
		{usual, "08 15:00", exact("today", 12, 0), "08 15:15 now soon"},
		{usual, "10 12:00", said("tomorrow", 6, 0), "10 22:00 closed"},
		{usual, "09 00:30", exact("tomorrow", 12, 0), "09 12:00"},
		{usual, "09 00:30", order.When{Day: "tomorrow"}, "09 11:15"},
		{late, "08 23:00", said("", 0, 30), "09 00:30"},
		{late, "08 23:00", said("today", 1, 0), "09 01:00"},
		{late, "08 12:00", exact("friday", 0, 0), "09 00:00"},
		{late, "09 00:10", exact("today", 0, 45), "09 00:45"},
		{late, "09 00:10", said("friday", 1, 0), "09 01:00"},
		{late, "08 12:00", said("tomorrow", 7, 30), "09 19:30"},
		{late, "08 12:00", said("tomorrow", 9, 0), "09 09:00"},
		{late, "08 06:00", said("", 7, 30), "08 07:30"},
		{"always", "08 20:00", said("", 7, 0), "09 07:00"},
	} {
		b := chicago(t, tc.hours)
		slot := b.Resolve(tc.when, on(t, b, "2027-01-"+tc.now).UTC(), 15*time.Minute)
		got := slot.At.Format("02 15:04") + map[bool]string{true: " now"}[slot.Now] + " " + string(slot.Miss)
		if strings.TrimSpace(got) != tc.want {
			t.Errorf("%+v: got %s", tc, got)
		}
	}

	b := chicago(t, late)
	if slot := b.Resolve(said("", 1, 15), on(t, b, "2027-11-07 01:50 CDT"), 15*time.Minute); slot.At.Format(stamp) != "2027-11-07 01:15 CST" || slot.Miss != "" {
		t.Errorf("a time in the repeated hour gives %+v", slot)
	}
	b.Calendar.LaterDays = -1
	if slot := b.Resolve(said("", 6, 0), on(t, b, "2027-01-08 12:00"), 15*time.Minute); slot.Miss != MissNoLater || !slot.Now {
		t.Errorf("with no orders for later: %+v", slot)
	}
}

// A caller who says yes to the time that they are offered must get it.
func TestWhatIsOfferedCanBeHad(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	for range 2000 {
		b := Branch{TimeZone: "America/Chicago", Calendar: Calendar{LastOrders: r.IntN(3) * 20, LaterDays: r.IntN(4), Holidays: []Holiday{{Date: "03-16"}, {Date: "11-09"}}}}
		for range r.IntN(12) {
			open := r.IntN(48) * 30
			b.Hours = append(b.Hours, Span{time.Weekday(r.IntN(7)), open, open + 30 + r.IntN(30)*30})
		}
		now := on(t, b, []string{"2027-03-12 00:00", "2027-11-05 00:00"}[r.IntN(2)]).Add(time.Duration(r.IntN(4*86400)) * time.Second)
		b.Pause.Until = now.Add(time.Duration(r.IntN(400)-300) * time.Minute)
		lead := time.Duration(5+r.IntN(60)) * time.Minute
		when := order.When{Timed: r.IntN(4) > 0, Hour: r.IntN(12), Minute: r.IntN(60), In: r.IntN(2) * r.IntN(300), Day: []string{"", "today", "tomorrow", "sunday"}[r.IntN(4)]}
		slot := b.Resolve(when, now, lead)
		if slot.At.IsZero() {
			if slot.Miss == "" || b.OpenAt(now) {
				t.Fatalf("%+v at %v, %+v: %+v", b, now, when, slot)
			}
			continue
		}
		start := slot.At.Add(-lead)
		if slot.Now && !start.Equal(now) || start.Before(now) || !b.OpenAt(start) && !b.OpenAt(start.Add(-time.Second)) || b.Fit(slot.At, now, lead).Miss != "" {
			t.Fatalf("%v %+v at %v, with a lead of %v, %+v: %+v", b.Hours, b.Calendar, now, lead, when, slot)
		}
	}
}

func TestMealtimesAndDeals(t *testing.T) {
	m, err := menu.Parse([]byte(`{"name": "x", "currency": "USD", "items": [{"sku": "TOAST", "name": "toast", "category": "Breakfast", "base_price": 1},
		{"sku": "EGG", "name": "egg", "category": "Breakfast", "base_price": 1}, {"sku": "TEA", "name": "tea", "base_price": 1}]}`))
	if err != nil {
		t.Fatal(err)
	}
	b := chicago(t, "daily 08:00-02:00")
	b.Calendar = Calendar{Holidays: []Holiday{{Date: "01-09"}}, Mealtimes: []Mealtime{
		{"Breakfast", order.Scope{Categories: []string{"breakfast"}}, hoursOf(t, "daily 07:00-11:00")},
		{"Night", order.Scope{SKUs: []string{"TOAST"}}, hoursOf(t, "fri 23:00-02:00")},
	}}
	b.Pricing.Deals = []Deal{
		{Promotion: order.Promotion{Name: "late"}, Hours: hoursOf(t, "fri 22:00-02:00")},
		{Promotion: order.Promotion{Name: "dated"}, From: "2027-01-08", Through: "2027-01-08"},
	}
	for at, want := range map[string]string{"07 10:59": "", "07 11:00": "EGG TOAST", "08 01:00": "EGG TOAST", "08 10:00": "dated", "09 01:00": "EGG late dated", "09 10:00": ""} {
		now := on(t, b, "2027-01-"+at).UTC()
		got := b.OffMenuAt(m, now)
		for _, p := range b.TariffAt(now).Promotions {
			got = append(got, p.Name)
		}
		if !slices.Equal(got, strings.Fields(want)) {
			t.Errorf("at %s: got %q, want %s", at, got, want)
		}
	}
	if got := b.NextServed(m.Item("EGG"), on(t, b, "2027-01-08 12:00")).Format(stamp); got != "2027-01-10 08:00 CST" {
		t.Errorf("eggs are next served %s", got)
	}
}

func TestRulesThatAreRefused(t *testing.T) {
	deal := func(p order.Promotion) Branch { return Branch{Pricing: Pricing{Deals: []Deal{{Promotion: p}}}} }
	holiday := func(h Holiday) Branch { return Branch{Calendar: Calendar{Holidays: []Holiday{h}}} }
	zone := Zone{Postcodes: []string{"N1"}}
	for want, b := range map[string]Branch{
		"not a date":         holiday(Holiday{Date: "02-30"}),
		"the same form":      holiday(Holiday{Date: "12-24", Through: "2027-01-02"}),
		"before the first":   holiday(Holiday{Date: "2027-12-24", Through: "2027-01-02"}),
		"limit of 100":       {Calendar: Calendar{Holidays: make([]Holiday, 101)}},
		"two delivery zones": {Delivery: Delivery{Zones: []Zone{zone, zone}}},
		"not a postcode":     {Delivery: Delivery{Zones: []Zone{{Postcodes: []string{"*"}}}}},
		"from 0 to 100":      {Pricing: Pricing{Taxes: []order.Tax{{Name: "t", Rate: order.Whole + 1}}}},
		"outside 0 to":       {Pricing: Pricing{Fees: []order.Fee{{Name: "f", Amount: -1}}}},
		"just one of":        deal(order.Promotion{Name: "p", Rate: 1, Amount: 1}),
		"needs a category":   deal(order.Promotion{Name: "p", Price: 1}),
		"plain text":         deal(order.Promotion{Name: "p\x1b", Rate: 1}),
	} {
		b.ID = "main"
		if err := b.Validate(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
