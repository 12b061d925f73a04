package branch

import (
	"slices"
	"testing"
)

func FuzzParseHours(f *testing.F) {
	for text, want := range map[string]string{
		"":                  "always",
		"Daily 0:00-24:00":  "mon-sun 00:00-00:00",
		"fri-mon 9:30-1:00": "mon 09:30-01:00; fri-sun 09:30-01:00",
		"Sat, Sunday 12:00 – 23:00; tues 17:00-22:00, 11:00-14:00": "tue 11:00-14:00 17:00-22:00; sat-sun 12:00-23:00",
		"mon": "", "11:00-22:00": "", "mon 11-10": "", "mon 25:00-26:00": "", "mon 11:00-22:00 sun closed": "",
	} {
		if hours, err := ParseHours(text); (err != nil) != (want == "") || err == nil && hours.String() != want {
			f.Errorf("%q gave %v, %v, want %q", text, hours, err, want)
		}
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		hours, err := ParseHours(text)
		if err != nil {
			return
		}
		if again, err := ParseHours(hours.String()); err != nil || !slices.Equal(again, hours) || hours.validate() != nil {
			t.Errorf("%q gave %#v, which reads back as %#v, %v", text, hours, again, err)
		}
	})
}
