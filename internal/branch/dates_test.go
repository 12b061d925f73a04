package branch

import (
	"testing"
	"time"
)

func TestDatesOf(t *testing.T) {
	friday := time.Date(2027, time.January, 29, 12, 0, 0, 0, time.UTC)
	for day, want := range map[string]string{
		"friday": "2027-01-29", "next friday": "2027-02-05", "next saturday": "2027-01-30", "saturday next week": "2027-02-06",
		"monday next week": "2027-02-01", "today+2": "2027-01-31", "monday+7": "2027-02-08",
		"---29": "2027-01-29", "---02": "2027-02-02", "---28": "2027-02-28", "--01-30": "2027-01-30", "--01-28": "2028-01-28",
	} {
		if got := datesOf(day, friday)[0].Format(time.DateOnly); got != want {
			t.Errorf("%q is %s, want %s", day, got, want)
		}
	}
}
