package digits

import "testing"

func TestNumber(t *testing.T) {
	for in, want := range map[string]string{
		"+12025550142": "+12025550142", "+1 (202) 555-0142": "+12025550142", "555.0142": "5550142",
		"": "", "+": "", "anonymous": "", "client:sam": "", "555014": "", "1234567890123456": "",
		"1202+5550142": "", "++12025550142": "", "202<Hangup/>5550142": "", "٢٠٢٥٥٥٠": "",
	} {
		if got := Number(in); got != want {
			t.Errorf("Number(%q) = %q, want %q", in, got, want)
		}
	}
}
