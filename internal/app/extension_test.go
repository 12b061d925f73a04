package app

import (
	"testing"

	"voiced/internal/branch"
	"voiced/telephony"
)

func TestOnlyAPBXIsGivenAnExtension(t *testing.T) {
	b := branch.Branch{ID: "demo", StaffNumber: "201"}
	for info, want := range map[telephony.Info]string{
		{Kind: "sip"}:                       "201",
		{Kind: "sip", From: "201"}:          "",
		{Kind: "sip", ForwardedFrom: "201"}: "",
		{Kind: "twilio"}:                    "",
	} {
		if got := new(App).staffAt(t.Context(), b, info); got != want {
			t.Errorf("a call %+v goes to %q, want %q", info, got, want)
		}
	}
	for number, valid := range map[string]bool{"20": true, "201201": true, "2": false, "2012012": false, "2x1": false} {
		if b.StaffNumber = number; (b.Validate() == nil) != valid {
			t.Errorf("the staff number %q gave %v", number, b.Validate())
		}
	}
}
