package rulebook

import (
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"voiced/internal/branch"
	"voiced/menu"
)

func testLocale(t testing.TB, country string) Locale {
	m, err := menu.Parse([]byte(`{"name": "x", "currency": "USD", "country": "` + country + `", "items": [
		{"sku": "EGG", "name": "fried egg", "category": "Breakfast", "base_price": 1}, {"sku": "TEA", "name": "tea", "category": "Drinks", "base_price": 1}]}`))
	if err != nil {
		t.Fatal(err)
	}
	return LocaleOf(m, time.Date(2027, 6, 1, 12, 0, 0, 0, time.UTC))
}

// form reads "name=text|name=text".
func form(text string) Values {
	v := Values{}
	for pair := range strings.SplitSeq(text, "|") {
		name, value, _ := strings.Cut(pair, "=")
		v[name] = append(v[name], value)
	}
	return v
}

func FuzzReadMoney(f *testing.F) {
	const refused = -1
	for currency, cases := range map[menu.Currency]map[string]menu.Money{
		"USD": {
			"3.5": 350, "$3.50": 350, " 3,50 ": 350, ".5": 50, "1,200": 120000, "$ 1,200.50": 120050, "12 usd": 1200, "Free": 0, "1,00,000": 10000000,
			"1.200": refused, "0.255": refused, "50c": refused, "€3": refused, "-1": refused, "1e3": refused, "$": refused, "1,2,3": refused, "1,200,5": refused, "99999999999": refused,
		},
		"EUR": {"1.200,50 €": 120050, "1 200,5": 120050},
		"JPY": {"¥1,200": 1200, "1.5": refused, "1.200": refused},
		"KWD": {"1.250": 1250, "0,250": 250, "1,250": refused},
	} {
		for text, want := range cases {
			if got, err := (Locale{Currency: currency}).ReadMoney(text); (err != nil) != (want == refused) || err == nil && got != want {
				f.Errorf("%q in %s gave %d, %v, want %d", text, currency, got, err, want)
			}
		}
	}
	f.Add("$1,200.50")
	f.Fuzz(func(t *testing.T, text string) {
		for _, currency := range []menu.Currency{"JPY", "USD", "KWD"} {
			l := Locale{Currency: currency}
			if got, err := l.ReadMoney(text); err == nil {
				if again, err := l.ReadMoney(currency.Format(got)); got < 0 || again != got || err != nil {
					t.Errorf("%q in %s gave %d, which reads back as %d, %v", text, currency, got, again, err)
				}
			}
		}
	})
}

func FuzzReadHours(f *testing.F) {
	for text, want := range map[string]string{
		"Weekdays 11am-2:30pm and 5 – 10 PM": "mon-fri 11:00-14:30 17:00-22:00", "Monday to Friday 11-2pm": "mon-fri 11:00-14:00",
		"weekends noon to midnight": "sat-sun 12:00-00:00", "fri 5 p.m. - 1 a.m.": "fri 17:00-01:00", "7am-11am": "mon-sun 07:00-11:00",
		"Tuesdays 11.30-22": "tue 11:30-22:00", "sat 10-2am": "sat 22:00-02:00", "sun all day": "sun 00:00-00:00", "mon 09:00-05:00": "mon 09:00-05:00",
		"Monday: Closed\nTuesday: 5–10 PM": "tue 17:00-22:00", "sun, mon closed; tue-sat 5-10pm": "tue-sat 17:00-22:00", "5-10pm, closed on Mondays": "tue-sun 17:00-22:00",
		"mon closed tue 5-10pm wed closed": "tue 17:00-22:00", "mon-sun closed": "", "closed": "",
		"mon 9-5": "", "mon 11:00-9:00": "", "mon 5pm-1": "", "mon 13am-2pm": "", "mon 11:75-22:00": "", "mon": "",
	} {
		if hours, err := readHours(text, true); (err != nil) != (want == "") || err == nil && hours.String() != want {
			f.Errorf("%q gave %v, %v, want %q", text, hours, err, want)
		}
		f.Add(text)
	}
	f.Add("mon 11:00-10:30; tue 12:00-12:00")
	locales := []Locale{{Country: "US"}, {Country: "GB"}}
	f.Fuzz(func(t *testing.T, text string) {
		hours, err := ReadHours(text)
		if strict, refused := branch.ParseHours(text); refused == nil && len(text) <= 1000 && (err != nil || !slices.Equal(strict, hours)) {
			t.Errorf("%q gave %v, %v, and is strictly %v", text, hours, err, strict)
		}
		for _, l := range locales {
			if again, refused := readHours(l.sayHours(hours), true); err == nil && (refused != nil || !slices.Equal(again, hours)) {
				t.Errorf("%q is shown as %q, which reads back as %v, %v", text, l.sayHours(hours), again, refused)
			}
		}
	})
}

func TestEntriesReadBackAsTheyAreShown(t *testing.T) {
	l := testLocale(t, "US")
	for _, tc := range [][3]string{
		{"holiday", "date=Dec 24|through=2 January|yearly=true|hours=11-4pm", "Dec 24 to Jan 2, every year: 11am-4pm"},
		{"holiday", "name=Leap|date=02-29|yearly=true", "Leap: Feb 29, every year · closed"},
		{"holiday", "name=Party|date=Jan 10", "Party: Jan 10, 2028 · closed"},
		{"holiday", "name=Fourth|date=4th of July|through=July 5th|yearly=true", "Fourth: Jul 4 to Jul 5, every year · closed"},
		{"holiday", "name=Snow|date=today|through=Tomorrow", "Snow: Jun 1, 2027 to Jun 2, 2027 · closed"},
		{"mealtime", "name=Breakfast|hours=7-11am|category=breakfast|item=Tea", "Breakfast: Daily 7am-11am · Breakfast, tea"},
		{"zone", "postcodes=60614 60657;sw1 sw3\ne1 6, m5v 2t6|fee=$3", "60614, 60657, SW1, SW3, E1 6, M5V 2T6: fee $3.00 · 20 minutes' journey"},
		{"tax", "name=Tax|rate=8,875 %|category=Drinks|except=true|on-fees=true", "Tax: 8.875% on all but Drinks · on fees too"},
		{"fee", "name=Service|amount=3 percent|for=Delivery", "Service: 3% · delivery only"},
		{"promotion", "name=Eggs|price=0.5|item=fried egg|hours=Tuesdays|through=2027-05-01", "Eggs: fried egg for $0.50 · Tue all day · through May 1, 2027 · over"},
		{"promotion", "name=Five|off=5|minimum=30", "Five: $5.00 off the order · minimum $30.00"},
		{"upsell", "offer=tea|category=Breakfast|item=EGG", "tea: with Breakfast, fried egg"},
	} {
		b, list := branch.Branch{ID: "main"}, ListNamed(tc[0])
		if _, err := list.Put(l, &b, "", form(tc[1])); err != nil {
			t.Errorf("%s: %v", tc[1], err)
			continue
		}
		e, before := list.Entries(l, b)[0], b
		if got := e.Title + ": " + e.Summary; got != tc[2] {
			t.Errorf("%s is shown as %q", tc[1], got)
		}
		if _, err := list.Put(l, &b, e.Key, e.Values); err != nil || !reflect.DeepEqual(b, before) {
			t.Errorf("saving %v untouched gave %+v, %v", e.Values, b, err)
		}
		if _, err := list.Put(l, &b, "", e.Values); err == nil || !strings.Contains(err.Error(), "already") {
			t.Errorf("adding %v twice gave %v", e.Values, err)
		}
	}
}

func TestFaultsNameTheirField(t *testing.T) {
	l := testLocale(t, "US")
	for _, tc := range [][3]string{
		{"holiday", "date=03/04/2027", "date"}, {"holiday", "name=x", "date"}, {"holiday", "date=Dec 25|hours=tue 9am-5pm", "hours"},
		{"mealtime", "name=x|hours=7-11am|item=toast", "item"}, {"mealtime", "name= |hours=7-11am", "name"},
		{"zone", "postcodes=60601-60610", "postcodes"}, {"zone", "postcodes=N1|minutes=181", "minutes"},
		{"tax", "name=x|rate=101", "rate"}, {"tax", "name=x|rate=8.87501", "rate"}, {"fee", "name=x|amount=1|for=post", "for"}, {"upsell", "offer=", "offer"},
	} {
		_, err := ListNamed(tc[0]).Put(l, &branch.Branch{ID: "main"}, "", form(tc[1]))
		if fault, ok := errors.AsType[*FieldError](err); !ok || fault.Field != tc[2] {
			t.Errorf("%s %s gave %v", tc[0], tc[1], err)
		}
	}
}

func TestAnItemThatLeftTheMenuCanStay(t *testing.T) {
	l, b := testLocale(t, "US"), branch.Branch{ID: "main"}
	b.Counter.Upsells = []branch.Upsell{{SKU: "PIE"}}
	e := Upsells.Entries(l, b)[0]
	if _, err := Upsells.Put(l, &b, e.Key, form("offer=PIE|item=tea")); err != nil || e.Title != "PIE"+Gone || !slices.Equal(b.Counter.Upsells[0].With, []string{"TEA"}) {
		t.Errorf("%+v became %+v, %v", e, b.Counter.Upsells, err)
	}
}

func TestTheWeekIsNeverOpenedByAccident(t *testing.T) {
	l := testLocale(t, "GB")
	always := branch.Branch{ID: "main"}
	monday := always
	if _, err := Week.Save(l, &monday, always, form("always=false|monday=9am-5pm")); err != nil || Week.Values(l, monday).Get("monday") != "09:00-17:00" {
		t.Fatalf("got %v, %v", monday.Hours, err)
	}
	now := monday
	if _, err := Week.Save(l, &now, monday, form("always=false|monday=closed")); err == nil {
		t.Error("closing every day was taken for always open")
	}
	if _, err := Week.Save(l, &now, monday, form("always=true|monday=09:00-17:00")); err != nil || now.Hours != nil {
		t.Errorf("always open gave %v, %v", now.Hours, err)
	}
}
