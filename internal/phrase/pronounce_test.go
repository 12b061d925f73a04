package phrase

import (
	"testing"

	"voiced/menu"
)

func TestPronounceRespellsWholeNames(t *testing.T) {
	m, err := menu.Parse([]byte(`{"name": "Çiya", "pronunciation": "chee-ya",
	 "modifier_groups": [{"id": "sauce", "options": [{"id": "t", "name": "tzatziki", "pronunciation": "tsah-zeeky"}]}],
	 "items": [
	  {"sku": "G", "name": "Gyro", "base_price": 1, "pronunciation": "yeero"},
	  {"sku": "P", "name": "Gyro Pita", "base_price": 1, "pronunciation": "yeero peeta"},
	  {"sku": "F", "name": "12. The Pho", "base_price": 1, "pronunciation": "fuh"}]}`))
	if err != nil {
		t.Fatal(err)
	}
	for text, want := range map[string]string{
		"Hi, thanks for calling Çiya.":          "Hi, thanks for calling chee-ya.",
		"Two Gyros with no tzatziki.":           "Two yeeros with no tsah-zeeky.",
		"Tzatziki for the Gyro Pita, or gyro?":  "tsah-zeeky for the yeero peeta, or yeero?",
		"One Pho. Your phone has a gyroscope é": "One fuh. Your phone has a gyroscope é",
	} {
		if got := NewPronouncer(m).Pronounce(text); got != want {
			t.Errorf("%q became %q", text, got)
		}
	}
}
