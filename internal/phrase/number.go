package phrase

import (
	"strings"
	"time"

	"voiced/menu"
)

var (
	small = strings.Fields("zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen")
	tens  = strings.Fields("- - twenty thirty forty fifty sixty seventy eighty ninety")
)

// Number spells a number out, so that no voice can misread it.
func Number[N ~int | ~int64](n N) string {
	join := func(head string, rest N, separator string) string {
		if rest == 0 {
			return head
		}
		return head + separator + Number(rest)
	}
	switch {
	case n < 0:
		return "minus " + Number(-n)
	case n < 20:
		return small[n]
	case n < 100:
		return join(tens[n/10], n%10, "-")
	case n < 1000:
		return join(small[n/100]+" hundred", n%100, " ")
	case n < 1_000_000:
		return join(Number(n/1000)+" thousand", n%1000, " ")
	}
	return join(Number(n/1_000_000)+" million", n%1_000_000, " ")
}

// units holds the singular and plural of each currency's major and minor unit.
var units = func() map[menu.Currency][]string {
	all := map[menu.Currency][]string{}
	for codes, names := range map[string]string{
		"USD CAD AUD NZD SGD HKD": "dollar dollars cent cents",
		"EUR":                     "euro euros cent cents",
		"GBP":                     "pound pounds penny pence",
		"CHF":                     "franc francs centime centimes",
		"DKK NOK":                 "krone kroner øre øre",
		"SEK":                     "krona kronor öre öre",
		"MXN PHP":                 "peso pesos centavo centavos",
		"INR":                     "rupee rupees paisa paise",
		"ZAR":                     "rand rand cent cents",
		"AED":                     "dirham dirhams fils fils",
		"KWD BHD JOD":             "dinar dinars fils fils",
		"JPY":                     "yen yen",
		"KRW":                     "won won",
	} {
		for code := range strings.FieldsSeq(codes) {
			all[menu.Currency(code)] = strings.Fields(names)
		}
	}
	return all
}()

// Price says an amount as a person would: "twelve dollars and fifty cents".
func Price(c menu.Currency, amount menu.Money) string {
	if amount < 0 {
		return Price(c, -amount) + " off"
	}
	unit := menu.Money(1)
	for range c.Decimals() {
		unit *= 10
	}
	major, minor, names := amount/unit, amount%unit, units[c]
	if names == nil {
		said := Number(major)
		if _, decimals, _ := strings.Cut(c.Format(amount), "."); minor != 0 {
			said += " point " + digits(decimals)
		}
		return said + " " + strings.Join(strings.Split(string(c), ""), " ")
	}
	switch {
	case minor == 0:
		return counted(major, names[0], names[1])
	case major == 0:
		return counted(minor, names[2], names[3])
	}
	return counted(major, names[0], names[1]) + " and " + counted(minor, names[2], names[3])
}

func counted[N ~int | ~int64](n N, one, many string) string {
	if n == 1 {
		return "one " + one
	}
	return Number(n) + " " + many
}

func digits(s string) string {
	var words []string
	for _, r := range s {
		if r >= '0' && r <= '9' {
			words = append(words, small[r-'0'])
		}
	}
	return strings.Join(words, " ")
}

// phoneNumber reads digits in threes, and the last four together.
func phoneNumber(number string) string {
	all := strings.Fields(digits(number))
	var groups []string
	for size := 4; len(all) > 0; size = 3 {
		from := max(0, len(all)-size)
		groups = append([]string{strings.Join(all[from:], " ")}, groups...)
		all = all[:from]
	}
	return strings.Join(groups, ", ")
}

// Clock says a time of day: "nine thirty in the evening".
func Clock(t time.Time) string {
	hour, minute := t.Hour(), t.Minute()
	if minute == 0 && hour%12 == 0 {
		return []string{"midnight", "noon"}[hour/12]
	}
	said := Number((hour+11)%12 + 1)
	switch {
	case minute >= 10:
		said += " " + Number(minute)
	case minute > 0:
		said += " oh " + Number(minute)
	}
	switch {
	case hour < 12:
		return said + " in the morning"
	case hour < 17:
		return said + " in the afternoon"
	}
	return said + " in the evening"
}

// Minutes says a wait: "about fifteen minutes".
func Minutes(d time.Duration) string {
	return "about " + counted(max(1, int(d.Round(time.Minute)/time.Minute)), "minute", "minutes")
}
