package branch

import (
	"testing"
	"time"
)

func TestAPauseThatOutlastsTheDayEndsAtTheNextOpening(t *testing.T) {
	hours, err := ParseHours("mon-sun 11:00-22:00")
	if err != nil {
		t.Fatal(err)
	}
	b := Branch{TimeZone: "America/Chicago", Hours: hours}
	// The clocks go forward on the night of the 7th.
	at := func(day, hour int) time.Time {
		return time.Date(2026, time.March, day, hour, 0, 0, 0, b.Local(time.Now()).Location())
	}
	b.Pause.Until = at(7, 23)
	if b.OpenAt(at(7, 21)) || !b.PausedAt(at(7, 21)) || b.PausedAt(at(7, 22)) || !b.OpenAt(at(8, 11)) {
		t.Error("it should be paused at 21, closed at 22 and open the next day")
	}
	if got := b.Resumes(); !got.Equal(at(8, 11)) {
		t.Errorf("it resumes at %s", got)
	}
	if got := b.NextClock(at(7, 21).UTC(), 4, 0); got.Sub(at(7, 21)) != 6*time.Hour {
		t.Errorf("the next 4:00 is %s", got)
	}
}
