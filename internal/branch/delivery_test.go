package branch

import (
	"testing"

	"voiced/menu"
)

func FuzzZoneOf(f *testing.F) {
	d := Delivery{Zones: []Zone{
		{Fee: 1, Postcodes: []string{"606*", "SW1", "N*", "M5V", "1012", "D02", "E1 6"}},
		{Fee: 2, Postcodes: []string{"60614", "sw1a 1aa", "EC1A", "02139", "W1 0"}},
		{Fee: 3, Postcodes: []string{"60614-1234"}},
	}}
	for code, want := range map[string]menu.Money{
		"60657": 1, "60614": 2, " 6 0 6 1 4": 2, "60614-9999": 2, "60614 1234": 3, "021391234": 2, "021390": 0, "2139": 0, "60714": 0, "": 0, "*": 0,
		"sw1 1aa": 1, "SW1P 3BU": 1, "SW1A1AA": 2, "SW1": 1, "SW10": 0, "SW10 9AB": 0, "SW11AA": 1, "N16 8JN": 1, "NW1 4RY": 0, "EC1A 1BB": 2, "EC1V 1BB": 0,
		"E1 6AN": 1, "E1 7AN": 0, "E16 1AA": 0, "E1": 0, "W10 5AA": 0, "m5v 2t6": 1, "M5W 2T6": 0, "1012 AB": 1, "10123": 0, "D02 X285": 1,
	} {
		if zone, ok := d.ZoneOf(code); zone.Fee != want || ok != (want != 0) {
			f.Errorf("%q is in zone %d, want %d", code, zone.Fee, want)
		}
	}
	f.Add("SW1A 1AA")
	f.Add("60614-1234")
	f.Fuzz(func(t *testing.T, code string) {
		d.ZoneOf(code)
		own := Delivery{Zones: []Zone{{Postcodes: []string{code}}}}
		if _, ok := own.ZoneOf(code); own.validate() == nil && code[len(code)-1] != '*' && !ok {
			t.Errorf("%q is not in its own zone", code)
		}
	})
}
